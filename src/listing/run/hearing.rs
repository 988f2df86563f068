//! Which messages can still matter to a process whose rounds have nothing left to do.
//!
//! A handler that only counts would let a liar make new states for ever, long after the algorithm has ended.

use std::collections::BTreeSet;

use crate::listing::expression::{Place, Statement};
use crate::listing::program::{Handler, Program, ROUND};
use crate::listing::walk::{Node, Walk};

pub(super) struct Hearing {
    /// The variables that a message or an input can change.
    pub(super) written: BTreeSet<usize>,
    /// For each kind of message, whether its handlers only assign variables which nothing but a round can reveal.
    pub(super) is_silent: Vec<bool>,
}

/// What some handlers do, themselves or through the routines that they call.
struct Footprint {
    read: BTreeSet<usize>,
    written: BTreeSet<usize>,
    only_assigns: bool,
}

impl Footprint {
    fn of<'a>(program: &'a Program, handlers: impl Iterator<Item = &'a Handler>) -> Self {
        let roots = Vec::from_iter(handlers.flat_map(|handler| program.roots_of_handler(handler)));
        let mut footprint = Self {
            read: program.variables_read(roots.clone()),
            written: BTreeSet::new(),
            only_assigns: true,
        };
        for node in Walk::new(program).reach(roots) {
            match node {
                Node::Statement(_, Statement::Assign(Place::Variable(slot), ..)) => {
                    footprint.written.insert(*slot);
                    footprint.only_assigns &= !program.variables[*slot].is_shared;
                }
                Node::Statement(
                    _,
                    Statement::Send(..)
                    | Statement::Announce(..)
                    | Statement::Assert(..)
                    | Statement::Await(_),
                ) => footprint.only_assigns = false,
                _ => {}
            }
        }
        footprint
    }
}

impl Hearing {
    pub(super) fn of(program: &Program) -> Self {
        let kinds = Vec::from_iter(
            program.messages.iter().map(|kind| Footprint::of(program, kind.handlers.iter())),
        );
        let inputs = program.events.iter().filter(|event| event.0 != "start" && event.0 != ROUND);
        let inputs = Footprint::of(program, inputs.map(|event| &event.1));
        let mut revealed = inputs.read;
        revealed.extend(program.properties.iter().flat_map(|property| &property.variables));
        let mut is_silent = vec![true; kinds.len()];
        while let Some(loud) = (0..kinds.len()).find(|&kind| {
            is_silent[kind]
                && !(kinds[kind].only_assigns && kinds[kind].written.is_disjoint(&revealed))
        }) {
            is_silent[loud] = false;
            revealed.extend(&kinds[loud].read);
        }
        Self {
            written: kinds
                .into_iter()
                .flat_map(|kind| kind.written)
                .chain(inputs.written)
                .collect(),
            is_silent,
        }
    }
}
