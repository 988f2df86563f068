//! Refuses what a listing cannot have in rounds, in shared state, or without names.

use super::{Resolver, Within};
use crate::algorithm::Assumption;
use crate::listing::expression::{Expression, Fact, Form, Statement};
use crate::listing::infer;
use crate::listing::program::Route;
use crate::listing::source::Span;
use crate::listing::syntax::{self, Declaration, Name, Operator, Trigger, Unit};
use crate::listing::value::{Shape, Value};
use crate::listing::walk::{self, Node, Walk};

impl<'a> Resolver<'a> {
    pub(super) fn settle_model(&mut self, imposed: Option<&[Assumption]>) {
        let assumed = imposed.unwrap_or(&self.resolved.assumptions);
        let [is_synchronous, has_shared_state, is_anonymous] =
            [Assumption::Synchronous, Assumption::SharedState, Assumption::Anonymous]
                .map(|one| assumed.contains(&one));
        let program = &mut self.resolved.program;
        (program.has_rounds, program.has_shared_state) =
            (is_synchronous && !has_shared_state, has_shared_state);
        program.is_anonymous = is_anonymous;
        let written = self.tree.declarations.iter().flat_map(|declaration| match declaration {
            Declaration::Assumes(keys, _) => &keys[..],
            _ => &[],
        });
        for &(span, key) in written.filter(|_| imposed.is_none()) {
            if key.ends_with("daemon") && !has_shared_state {
                let help = format!("add `{}`", self.spell("shared-state"));
                self.wrong(span, "only shared state has a daemon", help);
            } else if key == "central-daemon" && is_synchronous {
                self.wrong(
                    span,
                    "a daemon cannot be both central and synchronous",
                    "keep one of them",
                );
            }
        }
    }

    /// Whether `on name:` is the handler of each round. Without rounds, a problem may have an input of that name.
    pub(super) fn is_round(&self, name: &Name) -> bool {
        let is_input = self.problem().inputs().iter().any(|input| input.word == name.text);
        self.within == Within::Algorithm
            && !is_input
            && self.tree.language.find(&["round"], &name.text).is_some()
    }

    /// Refuses what is `written` at `span`, unless there are rounds.
    pub(super) fn demand_rounds(&mut self, span: Span, written: &str) {
        let [assumes, synchronous] = ["assumes", "synchronous"].map(|key| self.spell(key));
        let help = match () {
            () if self.resolved.program.has_rounds || self.is_in_unread_line(assumes) => return,
            () if self.resolved.program.has_shared_state || self.tree.unit != Unit::Algorithm => {
                "count in a variable of your own".to_owned()
            }
            () => format!("add `{assumes} {synchronous}`, or count in a variable of your own"),
        };
        self.wrong(span, format!("`{written}` needs synchronous rounds"), help);
    }

    /// Whether the model has a place for `statement`. If not, this reports it.
    pub(super) fn suits_model(&mut self, span: Span, statement: &syntax::Statement) -> bool {
        use syntax::Statement::{Await, CancelTimer, Send, SetTimer};
        let program = &self.resolved.program;
        let (message, help) = match statement {
            Send(..) if program.has_shared_state => (
                "there are no messages in shared state",
                "assign a variable, which a neighbour reads as `j.x`".to_owned(),
            ),
            Await(_) if program.has_shared_state => (
                "nothing waits in shared state",
                format!("put the condition in the guard of a `{}`", self.spell("when")),
            ),
            SetTimer(..) | CancelTimer(_) if program.is_lockstep() => self.no_timers(),
            _ => return true,
        };
        self.wrong(span, message, help);
        false
    }

    fn no_timers(&self) -> (&'static str, String) {
        match self.resolved.program.has_rounds {
            true => (
                "there are no timers in synchronous rounds",
                format!("write `{} {}`", self.spell("await"), self.spell("next round")),
            ),
            false => (
                "there are no timers in shared state",
                format!("write a `{}`, which the daemon may delay", self.spell("when")),
            ),
        }
    }

    pub(super) fn check_trigger(&mut self, heading: Span, trigger: &Trigger) {
        let program = &self.resolved.program;
        let [on, round, when] = ["on", "round", "when"].map(|key| self.spell(key));
        let (message, help) = match trigger {
            Trigger::Event("timer", _) | Trigger::NamedTimer(_) if program.is_lockstep() => {
                self.no_timers()
            }
            Trigger::Action { .. } if program.has_rounds => (
                "in synchronous rounds, no action can come at any moment",
                format!("test the condition in `{on} {round}:`"),
            ),
            Trigger::Rule { .. } if program.has_rounds => (
                "quorum rules cannot be combined with synchronous rounds",
                "count the messages in their handler; their order adds no states in a round"
                    .to_owned(),
            ),
            Trigger::Message { .. } | Trigger::Rule { .. } if program.has_shared_state => (
                "there are no messages in shared state",
                format!("read a neighbour's variable, as in `{when} j.x != x:`"),
            ),
            Trigger::Action { is_owed: false, .. } if program.has_shared_state => (
                "in shared state, the daemon decides which actions are taken",
                format!("write `{when}`"),
            ),
            _ => return,
        };
        self.wrong(heading, message, help);
    }

    /// Refuses a weight of a coin that is written as zero or less.
    pub(super) fn check_weights(&mut self, sides: &syntax::Expression) {
        let syntax::Form::Collection(Shape::Map, parts) = &sides.form else { return };
        for weight in parts.iter().skip(1).step_by(2) {
            let is_literal =
                |weight: &syntax::Expression| matches!(weight.form, syntax::Form::Literal(_));
            let is_wrong = match &weight.form {
                syntax::Form::Literal(value) => !matches!(value, Value::Integer(1..)),
                syntax::Form::Negative(number) => is_literal(number),
                syntax::Form::Binary(Operator::Divide, sides) => sides.iter().all(is_literal),
                _ => false,
            };
            if is_wrong {
                self.wrong(weight.span, "a weight is a whole number above zero", "write `{0: 1, 1: 3}` for 1/4 and 3/4, and leave out a side that never comes up");
            }
        }
    }

    /// Refuses, in an anonymous algorithm, what would tell a process who it is.
    pub(super) fn check_anonymity(&mut self) {
        if !self.resolved.program.is_anonymous {
            return;
        }
        let mut program = self.resolved.program.clone();
        infer::infer(&mut program);
        let firsts = program.variables.iter().filter(|variable| !variable.is_ghost);
        let mut roots =
            Vec::from_iter(firsts.map(|variable| Node::Expression(&variable.first.body)));
        roots.extend(program.handlers().flat_map(|handler| program.roots_of_handler(handler)));
        let is_for_properties = |node: Node| match node {
            Node::Statement(_, Statement::Assign(place, ..)) => program.is_ghost(*place),
            node => matches!(node, Node::Statement(_, Statement::Assert(..))),
        };
        let is_name = |read: &&Expression| {
            matches!(read.form, Form::Fact(Fact::Me | Fact::Id) | Form::VariableOf(_, None))
                && read.span.start < read.span.end
        };
        let help = format!(
            "break the symmetry with `{}`, or leave out `{}`",
            self.spell("toss"),
            self.spell("anonymous")
        );
        for node in Walk::new(&program).reach_except(roots, &is_for_properties) {
            if let Some(read) = node.expression().filter(is_name) {
                self.wrong(
                    read.span,
                    format!("an anonymous process has no `{}`", self.sources.slice(read.span)),
                    &help,
                );
            }
            let Node::Statement(_, Statement::Send(kind, fields, _)) = node else { continue };
            let is_reported = |field: &Expression| {
                walk::within([Node::Expression(field)])
                    .into_iter()
                    .any(|part| part.expression().filter(is_name).is_some())
            };
            for field in
                fields.iter().filter(|_| program.messages[*kind as usize].route == Route::Channel)
            {
                if program.types.of(field.span).holds_processes() && !is_reported(field) {
                    self.wrong(
                        field.span,
                        "an anonymous process cannot send the number of a process",
                        "a neighbour's number only names the link to it",
                    );
                }
            }
        }
    }
}
