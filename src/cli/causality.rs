//! `jeton causality`: what happened before what.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::logs::LogReading;
use super::{Status, output};
use crate::causality::{Cut, Events, Execution, Overtaking, Overtakings, Relation};
use crate::draw::style::{BAD, FAINT, GOOD, STRONG, UNSURE, paint};
use crate::draw::table;
use crate::error::{Error, Result};
use crate::report;
use crate::text::{self, printable};
use crate::trace::FORMAT;
use crate::trace::recording::Message;

const EXAMPLES: &str = r"Examples:
  jeton causality exam.diagram
  jeton causality exam.diagram --compare a f --history e --cut b,d
  jeton causality exam.diagram --cut b,d --cut a,e
  jeton causality run.trace --compare 1:2 3:4
  jeton causality server.log --json
  jeton causality akka.log --regex '\[(?<host>\w+)\] (?<clock>{.*}) (?<event>.*)'

An event goes by the name that a diagram gives it, or as PROCESS:N, a process's Nth event.";

/// Up to this many events, a report with no question lists their stamps and their order.
const MAX_LISTED: usize = 60;

/// Show what happened before what, in a trace, a log or a typed diagram
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Causality {
    /// A trace, a ShiViz or GoVector log, or a .diagram
    file: PathBuf,

    /// List each event's Lamport and vector stamps
    #[arg(long)]
    stamps: bool,

    /// List the events in Lamport's total order
    #[arg(long)]
    order: bool,

    /// List an event's past, its future, and what is concurrent with it
    #[arg(long, value_name = "EVENT")]
    history: Option<String>,

    /// Say whether two events are ordered or concurrent
    #[arg(long, value_name = "EVENT", num_args = 1..=2, action = clap::ArgAction::Set)]
    compare: Vec<String>,

    /// Say whether a cut is consistent. Give the last event of each process that has one inside,
    /// or how many events of every process are inside. Repeat it for several cuts
    #[arg(long, value_name = "EVENTS")]
    cut: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    logs: LogReading,
}

/// One answer in both forms: its JSON key and value, and its paragraph.
type Answer = (&'static str, Json, String);

impl Causality {
    pub(super) fn execute(&self) -> Result<Status> {
        let record = self.logs.record(&self.file)?;
        if self.has_question() && record.executions.len() > 1 {
            return Err(Error::new(say!(
                "causality-several-executions",
                n = record.executions.len()
            ))
            .with_help(say!("causality-several-executions-help")));
        }
        let (executions, reports): (Vec<Json>, Vec<String>) = record
            .executions
            .iter()
            .map(|execution| self.answer(execution))
            .collect::<Result<_>>()?;
        output::aside(&report::notes(&record.notes));
        match self.json {
            true => output::json(
                &json!({ "format": FORMAT, "executions": executions, "notes": record.notes }),
            ),
            false => output::text(&reports.join("\n")),
        }?;
        Ok(Status::Holds)
    }

    fn has_question(&self) -> bool {
        self.history.is_some() || !self.compare.is_empty() || !self.cut.is_empty()
    }

    fn answer(&self, execution: &Execution) -> Result<(Json, String)> {
        let Execution { label, recording, lists_messages } = execution;
        let events = Events::new(recording);
        let (hosts, pairs) = (recording.processes.len(), events.pairs());
        let mut json = json!({
            "hosts": hosts,
            "events": events.count(),
            "ordered_pairs": pairs.ordered,
            "concurrent_pairs": pairs.concurrent,
        });
        label.iter().for_each(|label| json["label"] = json!(label));
        let mut report = say!(
            "causality-summary",
            title = paint(STRONG, printable(&recording.title)),
            processes = say!("n-processes", n = hosts),
            events = say!("n-events", n = events.count()),
            ordered = pairs.ordered,
            concurrent = pairs.concurrent
        ) + "\n";
        let is_plain = !(self.json || self.stamps || self.order || self.has_question());
        let lists_all = is_plain && events.count() <= MAX_LISTED;
        if is_plain && !lists_all {
            report += &format!("{}\n", paint(FAINT, say!("causality-how-to-list")));
        }
        let answers = [
            (self.stamps || lists_all).then(|| Ok(stamps(&events))),
            (self.order || lists_all).then(|| Ok(order(&events))),
            self.history.as_ref().map(|event| history(&events, event)),
            (!self.compare.is_empty()).then(|| compare(&events, &self.compare)),
        ];
        for answer in answers.into_iter().flatten() {
            let (key, value, paragraph) = answer?;
            json[key] = value;
            report += &format!("\n{paragraph}");
        }
        if !self.cut.is_empty() {
            report += &format!("\n{}", cuts(&events, &self.cut, &mut json)?);
        }
        if is_plain || self.json {
            let paragraph = match lists_messages {
                true => delivery(&events, &mut json),
                false => unknown_delivery(&mut json),
            };
            report += &format!("\n{paragraph}");
        }
        Ok((json, report))
    }
}

fn stamps(events: &Events) -> Answer {
    let recording = events.recording;
    let (processes, all) = (&recording.processes, recording.stamps().collect_vec());
    let shown = processes.iter().map(|process| printable(&process.shown)).join(", ");
    let headings = [
        say!("stamps-event"),
        say!("stamps-process"),
        "Lamport".to_owned(),
        say!("stamps-vector", processes = shown),
        say!("stamps-does"),
    ];
    let (mut rows, mut list) = (vec![headings.map(|heading| paint(STRONG, heading))], Vec::new());
    for (event, stamps) in events.all().filter_map(|event| Some((event, all[event].as_ref()?))) {
        let (name, step) = (events.name(event), &recording.steps[event]);
        let vector = stamps.vector.iter().map(|(&at, count)| (&processes[at].name, count));
        list.push(json!({
            "event": name,
            "process": processes[step.process].name,
            "lamport": stamps.lamport.time(),
            "vector": vector.collect::<Json>(),
            "text": step.text,
        }));
        let vector = (0..processes.len()).map(|process| stamps.vector.get(&process)).join(", ");
        let cells = [
            &name,
            &processes[step.process].shown,
            &stamps.lamport.time().to_string(),
            &format!("[{vector}]"),
            &step.text,
        ];
        rows.push(cells.map(|cell| printable(cell).into_owned()));
    }
    ("stamps", list.into(), table::aligned(rows))
}

fn order(events: &Events) -> Answer {
    let names = events.total_order().into_iter().map(|event| events.name(event)).collect_vec();
    let heading = paint(STRONG, say!("causality-total-order"));
    let paragraph = format!("{heading}\n  {}\n", printable(&names.join(" < ")));
    ("order", names.into(), paragraph)
}

fn history(events: &Events, name: &str) -> Result<Answer> {
    let event = events.find(name)?;
    let (name, relations) = (events.name(event), events.relations(event));
    let mut json = json!({ "event": name });
    let kinds = [
        ("past", phrase!("causality-past"), Relation::Before),
        ("future", phrase!("causality-future"), Relation::After),
        ("concurrent", phrase!("causality-concurrent"), Relation::Concurrent),
    ];
    let rows = kinds.map(|(key, heading, relation)| {
        let related = events.all().filter(|&other| relations[other] == relation);
        let names = related.map(|other| events.name(other)).collect_vec();
        json[key] = json!(names);
        [heading.to_string(), printable(&text::list(&names, usize::MAX)).into_owned()]
    });
    let heading = paint(STRONG, say!("causality-history", event = printable(&name)));
    Ok(("history", json, format!("{heading}\n{}", table::aligned(rows))))
}

fn compare(events: &Events, names: &[String]) -> Result<Answer> {
    let wrong_count =
        || Error::new(say!("compare-takes-two")).with_help(say!("compare-takes-two-help"));
    let found = match names {
        [one] if !one.contains(',') => return Err(wrong_count()),
        [both] => events.find_all(&both.split(',').collect_vec())?,
        _ => names.iter().map(|name| events.find(name)).try_collect()?,
    };
    let [first, second] = found[..] else { return Err(wrong_count()) };
    let relation = events.relations(second)[first];
    let (a, b) = (events.name(first), events.name(second));
    let sentence = match relation {
        Relation::Before => say!("compare-before", a, b),
        Relation::After => say!("compare-before", a = b, b = a),
        Relation::Same => say!("compare-same", a),
        Relation::Concurrent => say!("compare-concurrent", a, b),
    };
    let json = json!({ "events": [a, b], "relation": relation });
    Ok(("compare", json, format!("{}\n", printable(&sentence))))
}

/// Adds the first cut to `json` as `cut`, and all of them as `cuts`. Returns their paragraphs.
fn cuts(events: &Events, edges: &[String], json: &mut Json) -> Result<String> {
    let all = events.cuts(edges)?;
    let named = |cut: &Cut| {
        let mut json = cut_json(events, cut);
        json["name"] = json!(cut.name);
        json
    };
    json["cut"] = cut_json(events, &all[0]);
    json["cuts"] = all.iter().map(named).collect();
    Ok(all.iter().map(|cut| cut_paragraph(events, cut, all.len() > 1)).join("\n"))
}

fn message_json(events: &Events, message: &Message) -> Json {
    let (sent, to) = (events.name(message.sent), &events.recording.processes[message.to].name);
    json!({ "message": message.text, "sent": sent, "to": to })
}

fn cut_json(events: &Events, cut: &Cut) -> Json {
    let names = events.recording.processes.iter().map(|process| &process.name);
    let described = |messages: &[&Message]| -> Json {
        messages.iter().map(|message| message_json(events, message)).collect()
    };
    json!({
        "counts": names.zip(cut.counts.clone()).collect::<Json>(),
        "consistent": cut.orphans.is_empty(),
        "orphans": described(&cut.orphans),
        "in_transit": described(&cut.in_transit),
    })
}

fn cut_paragraph(events: &Events, cut: &Cut, is_named: bool) -> String {
    let is_consistent = cut.orphans.is_empty();
    let (verdict, crossing) = match is_consistent {
        true => (paint(GOOD, say!("cut-consistent")), &cut.in_transit),
        false => (paint(BAD, say!("cut-inconsistent")), &cut.orphans),
    };
    let line = |crossing: &&Message| {
        let message =
            if crossing.text.is_empty() { &say!("cut-unnamed-message") } else { &crossing.text };
        let (sent, to) =
            (events.name(crossing.sent), &events.recording.processes[crossing.to].shown);
        let sentence = match is_consistent {
            true => say!("cut-in-transit", message, sent, to),
            false => say!("cut-orphan", message, sent, to),
        };
        format!("  {}\n", printable(&sentence))
    };
    let name = if is_named { format!("{} = ", cut.name) } else { String::new() };
    let heading =
        say!("cut-verdict", cut = format!("{name}[{}]", cut.counts.iter().join(", ")), verdict);
    format!("{heading}\n{}", crossing.iter().map(line).join(""))
}

/// Adds to `json` whether FIFO order and causal order hold. Returns the paragraph that says so.
fn delivery(events: &Events, json: &mut Json) -> String {
    let Overtakings { fifo, causal } = Overtakings::among(events);
    let orders = [
        ("fifo", fifo, say!("delivery-fifo", holds = fifo.is_none())),
        ("causal", causal, say!("delivery-causal", holds = causal.is_none())),
    ];
    let described = |message: &Message| {
        let mut json = message_json(events, message);
        json["received"] = json!(message.ended.map(|receipt| events.name(receipt)));
        json
    };
    let mut paragraph = String::new();
    for (key, witness, verdict) in orders {
        json[key] = json!(witness.is_none());
        paragraph += &format!("{}\n", paint(if witness.is_none() { GOOD } else { BAD }, verdict));
        if let Some(pair) = witness {
            json[format!("{key}_witness")] = json!([pair.earlier, pair.later].map(described));
            paragraph
                .extend(overtaking(events, pair).map(|line| format!("  {}\n", printable(&line))));
        }
    }
    paragraph
}

/// The order in which the two messages are sent, and that in which they are received.
fn overtaking(events: &Events, Overtaking { earlier, later }: Overtaking) -> [String; 2] {
    let [first, second] = [earlier, later].map(|message| match message.since == message.sent {
        true => message.text.clone(),
        false => say!("figure-copy", message = message.text),
    });
    let [first_at, second_at] = [earlier.sent, later.sent].map(|event| events.name(event));
    let sends = match earlier.sent == later.sent {
        true => say!("delivery-sent-together", first, second, at = first_at),
        false => say!("delivery-sent-before", first, first_at, second, second_at),
    };
    let process = &events.recording.processes[later.to].shown;
    let second_at = events.name(later.ended.expect("a message overtakes by being received"));
    let receipts = match earlier.ended.map(|receipt| events.name(receipt)) {
        Some(first_at) => {
            say!("delivery-received-after", process, second, second_at, first, first_at)
        }
        None => say!("delivery-still-in-transit", process, second, second_at, first),
    };
    [sends, receipts]
}

fn unknown_delivery(json: &mut Json) -> String {
    json["fifo"] = Json::Null;
    json["causal"] = Json::Null;
    format!("{}\n  {}\n", paint(UNSURE, say!("delivery-unknown")), say!("delivery-unknown-reason"))
}
