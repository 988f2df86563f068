//! Judges a history of registers with the `porcupine-rs` crate: `peer-porcupine FILE SECONDS`. The file has one JSON event a line.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use porcupine_rs::{CheckResult, Model, Operation, check_operations_timeout};
use serde::Deserialize;
use serde_json::Value;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Deserialize)]
struct Event<'a> {
    process: u32,
    r#type: &'a str,
    f: &'a str,
    key: u32,
    value: Value,
}

#[derive(Clone, Debug)]
enum Call {
    Read(Option<i64>),
    Write(Option<i64>),
    Cas { old: Option<i64>, new: Option<i64>, is_answered: bool },
}

#[derive(Clone)]
struct Registers;

impl Model for Registers {
    type State = Option<i64>;
    type Op = (u32, Call);
    type Metadata = ();

    fn partition_operations(history: &[Operation<Self>]) -> Vec<Vec<Operation<Self>>> {
        let mut parts = BTreeMap::<u32, Vec<_>>::new();
        history.iter().for_each(|own| parts.entry(own.op.0).or_default().push(own.clone()));
        parts.into_values().collect()
    }

    fn init() -> Option<i64> {
        None
    }

    fn step(&state: &Option<i64>, (_, call): &(u32, Call)) -> (bool, Option<i64>) {
        match *call {
            Call::Read(value) => (value == state, state),
            Call::Write(value) => (true, value),
            Call::Cas { old, new, .. } if old == state => (true, new),
            Call::Cas { is_answered, .. } => (!is_answered, state),
        }
    }
}

fn operations(text: &str) -> Vec<Operation<Registers>> {
    let (mut invoked, mut all) = (HashMap::new(), Vec::new());
    for (time, line) in (0..).zip(text.lines()) {
        let Event { process, r#type, f, key, value } = serde_json::from_str(line).unwrap();
        let is_answered = r#type == "ok";
        let call = match (r#type, f) {
            ("invoke", _) => {
                invoked.insert(process, time);
                continue;
            }
            ("fail", _) | ("info", "read") => continue,
            (_, "read") => Call::Read(value.as_i64()),
            (_, "write") => Call::Write(value.as_i64()),
            _ => Call::Cas { old: value[0].as_i64(), new: value[1].as_i64(), is_answered },
        };
        all.push(Operation {
            client_id: Some(process),
            call_time: invoked[&process],
            return_time: if is_answered { time } else { i64::MAX },
            op: (key, call),
            metadata: None,
        });
    }
    all
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let history = operations(&std::fs::read_to_string(&arguments[1]).unwrap());
    let patience = Duration::from_secs(arguments[2].parse().unwrap());
    let verdict = match check_operations_timeout(&history, patience) {
        CheckResult::Ok => "holds",
        CheckResult::Illegal => "violated",
        CheckResult::Unknown => "incomplete",
    };
    println!(r#"{{"verdict": "{verdict}"}}"#);
    // To free what the search has stored would count against it.
    std::process::exit(0);
}
