//! An `object` by itself, which takes operations one at a time, on values that come as JSON.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;

use super::json::{Texts, json};
use crate::error::{Error, Result};

use crate::listing::expression::{Expression, Form, Place, Statement};
use crate::listing::run::{Meter, Runnable};
use crate::listing::syntax::Operator;
use crate::listing::value::{Parts, Shape, Value};
use crate::listing::walk::{Node, Walk};
use crate::listing::{Compiled, Library};
use crate::model::failure::Failure;
use crate::model::{Pid, Scenario, Site, System};
use crate::problem::linearizability::Nature;

pub(crate) struct Signature {
    pub(crate) name: String,
    pub(crate) arity: usize,
    pub(crate) nature: Nature,
    pub(crate) has_result: bool,
    /// Whether it only says if it has succeeded.
    pub(crate) is_test: bool,
}

/// States, values and lists of arguments are known by their numbers. The first state is 0.
pub(crate) struct Sequential {
    pub(crate) operations: Vec<Signature>,
    program: Arc<Runnable>,
    system: Arc<System>,
    texts: Texts,
    states: IndexSet<Parts, FxBuildHasher>,
    values: IndexSet<Value, FxBuildHasher>,
}

fn signature(program: &Runnable, position: usize) -> Signature {
    let handler = &program.inputs[position].handler;
    let nodes = Walk::new(program).reach(program.roots_of_handler(handler));
    let statements = || {
        nodes
            .iter()
            .filter_map(|node| if let Node::Statement(_, own) = node { Some(*own) } else { None })
    };
    let own = crate::listing::walk::within(program.roots_of_handler(handler));
    let results = own.iter().filter_map(|node| {
        if let Node::Statement(_, Statement::ReturnValue(value)) = node {
            Some(value)
        } else {
            None
        }
    });
    let results: Vec<&Expression> = results.collect();
    let whole = |(_, statement): &(_, Statement)| match statement {
        Statement::Assign(Place::Variable(slot), keys, _) if keys.is_empty() => Some(*slot),
        _ => None,
    };
    let written: Option<BTreeSet<usize>> =
        program.bodies[handler.body].block.iter().map(whole).collect();
    let nature = match () {
        () if written.is_some_and(|written| written.len() == program.variables.len())
            && program.variables_read(program.roots_of_handler(handler)).is_empty() =>
        {
            Nature::Overwrites
        }
        // The statements of a function are not listed, and cannot assign a variable.
        () if !statements()
            .any(|statement| matches!(statement, Statement::Assign(Place::Variable(_), ..))) =>
        {
            Nature::Reads
        }
        () => Nature::Other,
    };
    let is_truth = |value: &&Expression| {
        matches!(
            value.form,
            Form::Literal(Value::Bool(_))
                | Form::Compare(..)
                | Form::Not(_)
                | Form::Binary(Operator::And | Operator::Or, _)
        )
    };
    let (name, arity) = (program.inputs[position].word.clone(), handler.parameters.len());
    Signature {
        name,
        arity,
        nature,
        has_result: !results.is_empty(),
        is_test: !results.is_empty() && results.iter().all(is_truth),
    }
}

/// Whether a `result` is the `recorded` value. A history may write a tuple, a record or a set as a list.
fn is_recorded_as(result: &Value, recorded: &Value) -> bool {
    let (Value::Collection(own), Value::Collection(other)) = (result, recorded) else {
        return result == recorded;
    };
    let has = |part| other.parts().iter().any(|candidate| is_recorded_as(part, candidate));
    own.parts().len() == other.parts().len()
        && match (own.shape, other.shape) {
            (Shape::Set, Shape::Set | Shape::List) => own.parts().iter().all(has),
            (Shape::Map, Shape::Map) | (Shape::List | Shape::Tuple, Shape::List | Shape::Tuple) => {
                own.parts()
                    .iter()
                    .zip(other.parts())
                    .all(|(part, other)| is_recorded_as(part, other))
            }
            _ => false,
        }
}

impl Sequential {
    /// The last object in `text`, which has been read from `file`.
    pub(crate) fn new(
        file: &str,
        text: &str,
        library: &dyn Library,
        settings: &[(String, String)],
    ) -> Result<Self> {
        let header = |line: &str| {
            Some(
                line.strip_prefix("object ")
                    .or(line.strip_prefix("objet "))?
                    .split('#')
                    .next()?
                    .trim()
                    .to_owned(),
            )
        };
        let no_object = || {
            Error::new(say!("sequential-no-object"))
                .with_help(say!("sequential-no-object-help"))
                .at(file)
        };
        let name = text.lines().rev().find_map(header).ok_or_else(no_object)?;
        let text = format!("{text}\nalgorithm recorded-history\nsolves {name}\n");
        let compiled = Compiled::new((file, &text, true), library, settings, None)?;
        let program = compiled
            .problem
            .declared()
            .filter(|declared| declared.is_object())
            .ok_or_else(no_object)?
            .program
            .clone();
        let system = compiled.spec.task(&Scenario::new("path:1".parse()?))?.system;
        let first = program.first_values(Site::new(&system, Pid::FIRST), true).map_err(failed)?;
        let operations =
            (0..program.inputs.len()).map(|position| signature(&program, position)).collect();
        let (texts, states) = (Texts::new(&program.symbols), IndexSet::from_iter([first]));
        Ok(Self { operations, program, system, texts, states, values: IndexSet::default() })
    }

    pub(crate) fn number(&mut self, value: &Json) -> u32 {
        self.values.insert_full(self.program.adopted(&self.texts.comparable(value))).0 as u32
    }

    pub(crate) fn json(&self, value: u32) -> Json {
        json(&self.values[value as usize])
    }

    pub(crate) fn is_recorded_as(&self, result: u32, recorded: u32) -> bool {
        result == recorded
            || is_recorded_as(&self.values[result as usize], &self.values[recorded as usize])
    }

    /// The state after an operation, and its result.
    pub(crate) fn apply(
        &mut self,
        state: u32,
        operation: usize,
        arguments: &[u32],
    ) -> Result<(u32, u32)> {
        let mut variables = self.states[state as usize].clone();
        let fields =
            Parts::from_iter(arguments.iter().map(|&value| self.values[value as usize].clone()));
        let (site, handler) =
            (Site::new(&self.system, Pid::FIRST), &self.program.inputs[operation].handler);
        let result = self
            .program
            .handle(site, handler, &fields, &mut variables, &Meter::default())
            .map_err(failed)?;
        Ok((self.states.insert_full(variables).0 as u32, self.values.insert_full(result).0 as u32))
    }
}

fn failed(failure: Failure) -> Error {
    Error::new(say!("sequential-failed", did = failure.text))
}
