//! Which messages can still matter to a process whose rounds have nothing left to do.
//!
//! A handler that only counts would let a liar make new states for ever, long after the algorithm has ended.

use std::collections::BTreeSet;

use crate::listing::expression::{Expression, Fact, Form, Place, Statement};
use crate::listing::program::{Handler, Program, ROUND};
use crate::listing::walk::{Node, Walk};
use crate::problem::Moment;

/// After the `last` round, some code cannot tell two rounds that are a `period` apart.
#[derive(Clone, Copy)]
pub(super) struct Horizon {
    pub(super) last: i64,
    pub(super) period: u32,
}

impl Horizon {
    /// 0 up to the last round. After it, the place of `round` in the period, from 1.
    pub(super) fn phase(self, round: i64) -> u32 {
        if round > self.last { 1 + (round % i64::from(self.period)) as u32 } else { 0 }
    }
}

pub(super) struct Hearing {
    /// The variables that a message or an input can change.
    pub(super) written: BTreeSet<usize>,
    /// For each kind of message, whether its handlers only assign variables which nothing but a round can reveal.
    pub(super) is_silent: Vec<bool>,
    /// Whether no handler of a message or an input sends or reads `round`, and no property reads that either.
    pub(super) is_timeless: bool,
    /// The last round that a property may single out, if any reads `round`.
    pub(super) last_round_compared: Option<i64>,
    /// Where the handlers and the properties cease to tell rounds apart, if they do.
    pub(super) horizon: Option<Horizon>,
}

/// What some handlers do, themselves or through the routines that they call.
struct Footprint {
    read: BTreeSet<usize>,
    written: BTreeSet<usize>,
    only_assigns: bool,
    sends_or_reads_round: bool,
}

impl Footprint {
    fn of<'a>(program: &'a Program, handlers: impl Iterator<Item = &'a Handler>) -> Self {
        let roots = Vec::from_iter(handlers.flat_map(|handler| program.roots_of_handler(handler)));
        let mut footprint = Self {
            read: program.variables_read(roots.clone()),
            written: BTreeSet::new(),
            only_assigns: true,
            sends_or_reads_round: false,
        };
        for node in Walk::new(program).reach(roots) {
            footprint.sends_or_reads_round |= matches!(
                node,
                Node::Statement(_, Statement::Send(..))
                    | Node::Expression(Expression { form: Form::Fact(Fact::Round), .. })
            );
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
    /// `horizon_of` finds the horizon of some code.
    pub(super) fn of(
        program: &Program,
        mut horizon_of: impl FnMut(Vec<Node>) -> Option<Horizon>,
    ) -> Self {
        // A property sees the greatest round of any process. One that has crashed is behind, so a remainder will not do.
        let mut of_properties = |with_finally: bool| {
            let properties = program
                .properties
                .iter()
                .filter(|own| with_finally || own.moment != Moment::Finally);
            let tests =
                properties.flat_map(|own| own.functions()).map(|test| Node::Expression(&test.body));
            horizon_of(tests.collect()).filter(|horizon| horizon.period == 1)
        };
        let last_round_compared =
            Some(of_properties(false).map_or(i64::MAX, |horizon| horizon.last))
                .filter(|&last| last >= 0);
        let horizon = of_properties(true).and_then(|properties| {
            let handlers = horizon_of(
                program.handlers().flat_map(|handler| program.roots_of_handler(handler)).collect(),
            )?;
            Some(Horizon { last: handlers.last.max(properties.last).max(0), ..handlers })
        });

        let kinds = Vec::from_iter(
            program.messages.iter().map(|kind| Footprint::of(program, kind.handlers.iter())),
        );
        let inputs = program.events.iter().filter(|event| event.0 != "start" && event.0 != ROUND);
        let inputs = Footprint::of(program, inputs.map(|event| &event.1));
        let is_timeless = last_round_compared.is_none()
            && !kinds.iter().chain([&inputs]).any(|own| own.sends_or_reads_round);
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
            is_timeless,
            last_round_compared,
            horizon,
        }
    }
}
