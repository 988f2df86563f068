//! Problems and objects that are written in the language.

mod object;
mod problem;
mod slice;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::object::Object;
use self::problem::Statuses;
use super::code::Code;
use super::diagnostic::Diagnostic;

use super::keywords::Language;
use super::program::{OwnProperty, Program};
use super::run::{Part, Runnable};
use super::source::Span;
use super::syntax::{Tree, Unit};

use crate::problem::{
    COMPLETED, Declaration, Judge, LINEARIZABLE, Moment, Monitor, Property, Task, judge, monitor,
};

#[derive(Debug)]
pub(super) struct Declared {
    name: String,
    pub(super) header: Span,
    pub(super) language: Language,
    pub(super) program: Arc<Runnable>,
    /// The same problem as each process can follow it alone, if that leaves anything out.
    local: Option<Arc<Runnable>>,
    /// Its constants that are plain numbers, which may count an algorithm's layers and processes.
    pub(super) numbers: BTreeMap<String, i64>,
    pub(super) has_errors: bool,
}

fn runnable(program: Program, part: Part) -> Arc<Runnable> {
    let (code, layout) = (Code::of(&program), Default::default());
    Arc::new(Runnable {
        program,
        code,
        layout,
        liveness: Default::default(),
        foreign: None,
        names_processes: false,
        part,
    })
}

impl Declared {
    /// `program` has been resolved from `tree`, and has added any errors to `diagnostics`.
    pub(super) fn new(
        tree: &Tree,
        program: Program,
        numbers: BTreeMap<String, i64>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let is_global = |own: &OwnProperty| own.moment == Moment::InResponse && !own.is_about_one;
        let needs_history = program.has_shared() || program.properties.iter().any(is_global);
        let local = needs_history
            .then(|| runnable(slice::local_part(&program, diagnostics), Part::LocalProblem));
        Self {
            name: tree.name.clone(),
            header: tree.header,
            language: tree.language,
            program: runnable(program, Part::Problem),
            local,
            numbers,
            has_errors: !diagnostics.is_empty(),
        }
    }

    /// Whether it has a state that belongs to no process.
    pub(super) fn has_history(&self) -> bool {
        self.local.is_some() || self.is_object()
    }

    pub(super) fn is_object(&self) -> bool {
        self.program.unit == Unit::Object
    }

    fn stated(&self, are_reachable: bool) -> Vec<Property> {
        let stated = self.program.properties.iter().filter(|own| own.is_reachable == are_reachable);
        stated.map(|own| own.property.clone()).collect()
    }
}

impl Declaration for Declared {
    fn name(&self) -> &str {
        &self.name
    }

    fn properties(&self) -> Vec<Property> {
        if self.is_object() { vec![LINEARIZABLE, COMPLETED] } else { self.stated(false) }
    }

    fn reachable(&self) -> Vec<Property> {
        self.stated(true)
    }

    fn inputs(&self) -> Vec<&str> {
        self.program.inputs.iter().map(|input| input.word.as_str()).collect()
    }

    fn judges_the_end(&self) -> bool {
        self.program
            .properties
            .iter()
            .any(|own| matches!(own.moment, Moment::Finally | Moment::Eventually))
    }

    fn monitor(&self, task: Task) -> Box<dyn Monitor> {
        match self.is_object() {
            true => monitor::new(Object::new(task, &self.program)),
            false => monitor::new(Statuses::new(task, &self.program, self.local.as_ref())),
        }
    }

    fn judge(&self, task: Task) -> Box<dyn Judge> {
        match self.is_object() {
            true => judge::new(Object::new(task, &self.program)),
            false => judge::new(Statuses::new(task, &self.program, self.local.as_ref())),
        }
    }
}
