//! Explains why a process cannot go on, for the report of a deadlock.

use itertools::Itertools;

use super::Interpreter;
use super::evaluator::Evaluator;
use crate::listing::code::Instruction;
use crate::listing::expression::Fact;
use crate::listing::expression::{Condition, Form, Place};
use crate::listing::message::Message;
use crate::listing::program::Handler;
use crate::listing::source::Span;
use crate::listing::syntax::Operator;
use crate::listing::value::Value;
use crate::listing::walk::{self, Node, Walk};
use crate::model::{Pid, Site};
use crate::text;

/// The variables among `nodes`, and the locals in the first `live` slots, each with where it is read.
fn reads(nodes: Vec<Node<'_>>, live: usize) -> impl Iterator<Item = (Span, Place)> {
    nodes.into_iter().filter_map(Node::expression).filter_map(move |read| match read.form {
        Form::Read(Place::Local(slot)) if slot >= live => None,
        Form::Read(place) => Some((read.span, place)),
        _ => None,
    })
}

/// Whether `action` belongs to a layer that has not started. Its guard then opens with a flag that nobody wrote.
fn awaits_its_layer(action: &Handler, variables: &[Value]) -> bool {
    let Some(Form::Binary(Operator::And, sides)) =
        action.guard.as_ref().map(|guard| &guard.test.form)
    else {
        return false;
    };
    sides[0].span.start == sides[0].span.end
        && matches!(sides[0].form, Form::Read(Place::Variable(slot)) if variables[slot] == Value::Bool(false))
}

impl Evaluator<'_> {
    /// Quotes the `condition` at `span`, with the values that it reads. Its own variables come first,
    /// then its locals, and then the variables of the functions that it calls.
    fn explained(&self, span: Span, condition: &Condition, variables: &[Value]) -> String {
        let (sources, test) = (&self.program.sources, Node::Expression(&condition.test));
        let values = reads(walk::within([test]), condition.live)
            .sorted_by_key(|read| matches!(read.1, Place::Local(_)))
            .chain(reads(Walk::new(self.program).reach(vec![test]), 0))
            .filter(|read| read.0.start < read.0.end)
            .unique_by(|read| sources.slice(read.0))
            .map(|(name, place)| {
                format!("{} = {}", sources.slice(name), self.read(place, variables))
            })
            .join(", ");
        let condition = text::excerpt(&condition.text);
        let blocked = match self.program.own_line(span) {
            Some(line) => say!("blocked-at-line", line, condition),
            None => say!("blocked-at-place", place = sources.place(span), condition),
        };
        if values.is_empty() { blocked } else { say!("blocked-with-values", blocked, values) }
    }
}

impl Interpreter {
    /// Explains each `await` at which a handler waits, and each guard that holds back an action or a
    /// message of `inbox`.
    pub(super) fn blocking_conditions(&self, site: Site, inbox: &[(Pid, &Message)]) -> Vec<String> {
        let (mut evaluator, variables, mut obstacles) =
            (Evaluator::new(&self.program, site), &self.variables, Vec::new());
        for waiting in &self.suspended {
            if let (Instruction::Await(condition), span) = &self.program.code[waiting.thread.next]
                && !matches!(condition.test.form, Form::Fact(Fact::NextRound))
            {
                evaluator.load(waiting);
                obstacles.push(evaluator.explained(*span, condition, variables));
            }
        }
        let deliveries =
            inbox.iter().filter(|_| !self.program.has_rounds).flat_map(|&(from, message)| {
                self.program
                    .receivers_of(message)
                    .iter()
                    .map(move |h| (h, message.arguments(from).collect_vec()))
            });
        let actions = (1..).zip(&self.program.actions).filter(|(number, action)| {
            !site.system.optional_actions.contains(number)
                && !awaits_its_layer(action, variables)
                && action.rule.is_none()
                && !self.program.has_shared_state
        });
        for (handler, arguments) in deliveries.chain(actions.map(|action| (action.1, Vec::new()))) {
            if handler.role.is_none_or(|role| role.contains(site.me()))
                && let (Ok(false), Some(guard)) =
                    (evaluator.admits(handler, arguments.into_iter(), variables), &handler.guard)
            {
                obstacles.push(evaluator.explained(handler.heading, guard, variables));
            }
        }
        obstacles.into_iter().unique().collect()
    }
}
