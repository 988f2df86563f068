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
                let help = say!(
                    "daemon-without-shared-state-help",
                    assumption = self.spell("shared-state")
                );
                self.wrong(span, say!("daemon-without-shared-state"), help);
            } else if key == "central-daemon" && is_synchronous {
                self.wrong(span, say!("daemon-central-and-synchronous"), say!("keep-one-help"));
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
                say!("count-rounds-help")
            }
            () => say!("rounds-not-assumed-help", assumes, synchronous),
        };
        self.wrong(span, say!("rounds-not-assumed", code = written), help);
    }

    /// Whether the model has a place for `statement`. If not, this reports it.
    pub(super) fn suits_model(&mut self, span: Span, statement: &syntax::Statement) -> bool {
        use syntax::Statement::{Await, CancelTimer, Send, SetTimer};
        let program = &self.resolved.program;
        let (message, help) = match statement {
            Send(..) if program.has_shared_state => {
                (say!("message-in-shared-state"), say!("send-in-shared-state-help"))
            }
            Await(_) if program.has_shared_state => (
                say!("await-in-shared-state"),
                say!("await-in-shared-state-help", when = self.spell("when")),
            ),
            SetTimer(..) | CancelTimer(_) if program.is_lockstep() => self.no_timers(),
            _ => return true,
        };
        self.wrong(span, message, help);
        false
    }

    fn no_timers(&self) -> (String, String) {
        match self.resolved.program.has_rounds {
            true => (
                say!("timer-in-rounds"),
                say!(
                    "write-instead",
                    code = format!("{} {}", self.spell("await"), self.spell("next round"))
                ),
            ),
            false => (
                say!("timer-in-shared-state"),
                say!("timer-in-shared-state-help", when = self.spell("when")),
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
            Trigger::Action { .. } if program.has_rounds => {
                (say!("action-in-rounds"), say!("action-in-rounds-help", on, round))
            }
            Trigger::Rule { .. } if program.has_rounds => {
                (say!("rule-in-rounds"), say!("rule-in-rounds-help"))
            }
            Trigger::Message { .. } | Trigger::Rule { .. } if program.has_shared_state => {
                (say!("message-in-shared-state"), say!("receive-in-shared-state-help", when))
            }
            Trigger::Action { is_owed: false, .. } if program.has_shared_state => {
                (say!("optional-action-in-shared-state"), say!("write-instead", code = when))
            }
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
                self.wrong(
                    weight.span,
                    say!("coin-weight-written"),
                    say!("coin-weight-written-help"),
                );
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
        let help = say!(
            "anonymous-reads-name-help",
            toss = self.spell("toss"),
            anonymous = self.spell("anonymous")
        );
        for node in Walk::new(&program).reach_except(roots, &is_for_properties) {
            if let Some(read) = node.expression().filter(is_name) {
                self.wrong(
                    read.span,
                    say!("anonymous-reads-name", name = self.sources.slice(read.span)),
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
                        say!("anonymous-sends-process"),
                        say!("anonymous-sends-process-help"),
                    );
                }
            }
        }
    }
}
