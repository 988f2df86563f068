//! Finds what each property reads, and which invariants can be checked at each process alone.

use std::collections::BTreeSet;

use crate::listing::expression::{BuiltIn, Clause, Fact, Form, Pattern, Place};
use crate::listing::program::{OwnProperty, Program};
use crate::listing::value::Shape;
use crate::listing::walk::{self, Node};
use crate::problem::Moment;

/// What a property or a function reads itself, apart from what the functions that it calls read.
#[derive(Default)]
struct Reads {
    callees: BTreeSet<usize>,
    variables: BTreeSet<usize>,
    messages: BTreeSet<usize>,
    shared: BTreeSet<usize>,
    /// Whether it has a `p.x` in which `p` is anything but its first local.
    reads_others: bool,
    /// How often it names `processes`, and whether it names `crashed` or a role. A crash changes those sets.
    processes: usize,
    reads_crashed: bool,
}

impl Reads {
    fn of<'a>(roots: impl IntoIterator<Item = Node<'a>>) -> Self {
        let mut reads = Self::default();
        for expression in walk::within(roots).into_iter().filter_map(Node::expression) {
            match &expression.form {
                Form::Call { routine, .. } => _ = reads.callees.insert(*routine),
                Form::VariableOf(process, Some(slot)) => {
                    reads.variables.insert(*slot);
                    reads.reads_others |= !process.is_read_of(Place::Local(0));
                }
                Form::InTransit(kind) => _ = reads.messages.insert(*kind as usize),
                Form::Fact(Fact::Processes) => reads.processes += 1,
                // A property can name no other variable than a shared one.
                Form::Read(Place::Variable(slot)) => _ = reads.shared.insert(*slot),
                Form::Fact(Fact::Crashed | Fact::Role(_)) => reads.reads_crashed = true,
                _ => {}
            }
        }
        reads
    }

    /// Adds what is read through calls, given what each of the `routines` reads itself.
    fn follow_calls(&mut self, routines: &[Self]) {
        let mut pending = Vec::from_iter(self.callees.iter().copied());
        while let Some(called) = pending.pop().map(|routine| &routines[routine]) {
            pending.extend(called.callees.iter().filter(|&&next| self.callees.insert(next)));
            self.variables.extend(&called.variables);
            self.messages.extend(&called.messages);
            self.shared.extend(&called.shared);
            self.reads_others |= !called.variables.is_empty();
            self.processes += called.processes;
            self.reads_crashed |= called.reads_crashed;
        }
    }
}

pub(super) fn note_reads(program: &mut Program) {
    let routines = (0..program.routines.len()).map(|routine| program.roots_of_routine(routine));
    let routines = Vec::from_iter(routines.map(Reads::of));
    let mut properties = std::mem::take(&mut program.properties);
    for property in &mut properties {
        let mut reads = Reads::of(property.functions().map(|test| Node::Expression(&test.body)));
        reads.follow_calls(&routines);
        let sees_system = reads.reads_others
            || reads.reads_crashed
            || !reads.messages.is_empty()
            || !reads.shared.is_empty();
        property.is_about_one = !sees_system && reads.processes == 0 && property.process.is_some();
        // In rounds, no invariant is judged in the middle of a round.
        if !sees_system && reads.processes == 1 && !program.has_rounds {
            localise(property);
        }
        property.variables =
            reads.variables.into_iter().flat_map(|slot| program.namesakes(slot)).collect();
        (property.messages, property.shared) = (reads.messages, reads.shared);
    }
    program.properties = properties;
}

/// If `property` is an invariant of the form `all(… for p in processes)`, turns `p` into its parameter.
fn localise(property: &mut OwnProperty) {
    if property.moment == Moment::Always
        && !property.is_reachable
        && let Form::BuiltIn(BuiltIn::All, arguments) = &mut property.test.body.form
        && let [only] = &mut arguments[..]
        && let Form::Comprehension(Shape::List, _, clauses) = &mut only.form
        && let Some(Clause::For(process @ Pattern::Slot(0, _), over)) = clauses.first()
        && let Form::Fact(Fact::Processes) = over.form
    {
        property.process = Some(process.clone());
        clauses.remove(0);
    }
}
