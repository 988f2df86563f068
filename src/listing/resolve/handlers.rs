//! Resolves handlers, and files each one under the event or the message that runs it.

use std::cmp::Reverse;

use super::layers;
use super::{Resolver, Within};
use crate::listing::expression::{Fact, Form, Pattern, Statement};
use crate::listing::program::Handler;
use crate::listing::program::ROUND;
use crate::listing::source::Span;
use crate::listing::syntax::Comparison;
use crate::listing::syntax::{self, Trigger};

/// The events and built-in inputs whose handlers may `await`. So may those of all declared inputs.
const MAY_AWAIT: [&str; 6] = ["start", "recover", "request", "broadcast", "read", "write"];

impl<'a> Resolver<'a> {
    /// A handler of the current scope that has no guard.
    pub(super) fn plain_handler(
        &self,
        heading: Span,
        parameters: Vec<Pattern>,
        body: usize,
    ) -> Handler {
        let (role, layer) = (self.scope().role, self.scope().layer.map_or(0, |layer| layer.number));
        Handler {
            heading,
            parameters,
            names_sender: false,
            guard: None,
            body,
            slots: self.slots,
            may_await: false,
            role,
            layer,
            rule: None,
        }
    }

    pub(super) fn handler(
        &mut self,
        heading: Span,
        trigger: &'a Trigger,
        block: &'a syntax::Block,
    ) {
        self.check_trigger(heading, trigger);
        let (fields, names, when, after): (&[_], Vec<_>, _, _) = match trigger {
            Trigger::Rule { .. } => return self.rule(heading, trigger, block),
            Trigger::Event(_, names) => (&[], names.iter().collect(), None, None),
            Trigger::NamedTimer(_) => (&[], Vec::new(), None, None),
            Trigger::Action { guard, .. } => (&[], Vec::new(), Some(guard), None),
            Trigger::Input { fields, to, .. } => (fields, to.iter().collect(), None, None),
            Trigger::Announcement { fields, after, .. } => {
                (fields, Vec::new(), None, after.as_ref())
            }
            Trigger::Message { fields, from, when, after, .. } => {
                (fields, from.iter().collect(), when.as_ref(), after.as_ref())
            }
        };
        let index =
            if let Trigger::Announcement { index, .. } = trigger { index.as_ref() } else { None };
        let mut parameters = Vec::from_iter(index.map(|index| self.bind(index, 0)));
        parameters.extend(self.patterns(fields));
        parameters.extend(names.into_iter().map(|name| self.bind(name, 0)));
        let keyword =
            if let Trigger::Action { is_owed: false, .. } = trigger { "may" } else { "when" };
        let mut guard = when.map(|test| self.condition(keyword, test));
        let mut wait = after.map(|test| self.condition("after", test));
        self.hold_back(heading, trigger, &mut guard, &mut wait);
        let (count, body) =
            (parameters.len(), self.body(heading, wait.map(Statement::Await), block));
        let names_sender = matches!(trigger, Trigger::Message { from: Some(_), .. });
        let mut handler =
            Handler { guard, names_sender, ..self.plain_handler(heading, parameters, body) };
        match trigger {
            Trigger::Action { name, is_owed, .. } => {
                self.add_action(handler, name.as_ref().map(|name| &*name.text), *is_owed)
            }
            Trigger::Rule { .. } => unreachable!("a rule is resolved apart"),
            Trigger::Input { name, .. } if self.is_round(name) => {
                self.resolved.keywords.push((name.span, "round"));
                self.check_count(name, phrase!("n-values"), 0, count);
                self.demand_rounds(heading, &format!("{} {}", self.spell("on"), name.text));
                self.note_handled("round", &name.text, heading);
                self.events.push((self.current, ROUND.to_owned(), handler));
            }
            Trigger::Event("timer", _) if self.scope().layer.is_some() => {
                self.add_timer_handler(None, handler)
            }
            Trigger::NamedTimer(name) => self.add_timer_handler(Some(name), handler),
            Trigger::Event(event, _) => {
                if matches!(*event, "suspect" | "trust") {
                    self.demand_detector(heading, event);
                }
                handler.may_await = MAY_AWAIT.contains(event);
                self.note_handled(event, self.spell(event), heading);
                self.events.push((self.current, (*event).to_owned(), handler));
            }
            // Nothing else stands here in a problem.
            Trigger::Input { name, .. } if self.within == Within::Problem => {
                self.resolved.keywords.push((name.span, "crash"));
                self.check_count(name, phrase!("n-values"), 0, count);
                self.note_handled("crash", &name.text, heading);
                self.events.push((self.current, "crash".to_owned(), handler));
            }
            Trigger::Input { name, to, .. } => {
                let input = self.input(name, count, to.is_some());
                handler.may_await = input.as_ref().is_none_or(|input| {
                    self.problem().declared().is_some() || MAY_AWAIT.contains(&&*input.word)
                });
                input.iter().for_each(|input| self.note_handled(&input.word, &name.text, heading));
                match input {
                    Some(input) if self.scope().layer.is_some() => {
                        self.add_layer_input(&input, handler)
                    }
                    // One that is unknown is kept too, so that an editor can still show its types.
                    _ => self.events.push((
                        self.current,
                        input.map(|input| input.word).unwrap_or_default(),
                        handler,
                    )),
                }
            }
            Trigger::Announcement { layer, index, name, fields, .. } => {
                self.add_layer_announcement((layer, index.is_some()), name, fields.len(), handler);
            }
            Trigger::Message { name, fields, .. } => {
                if let Some(kind) = self.message(name, fields.len()) {
                    self.resolved.program.messages[kind as usize].handlers.push(handler);
                }
            }
        }
    }

    pub(super) fn add_action(&mut self, handler: Handler, name: Option<&str>, is_owed: bool) {
        self.resolved.program.actions.push(handler);
        let (number, prefix) =
            (self.resolved.program.actions.len() as u32, &self.scopes[self.current].prefix);
        let name = name.or((!prefix.is_empty()).then_some("action"));
        self.resolved.action_names.extend(name.map(|name| (number, format!("{prefix}{name}"))));
        self.resolved.optional_actions.extend((!is_owed).then_some(number));
    }

    /// Notes that the current scope has a handler for `word`, and refuses a second one.
    pub(super) fn note_handled(&mut self, word: &str, written: &str, heading: Span) {
        if let Some(first) = self.scopes[self.current].handled.insert(word.to_owned(), heading) {
            let message = say!("handler-repeated", name = written, line = self.sources.line(first));
            self.wrong(heading, message, say!("join-two-help"));
        }
    }

    fn add_timer_handler(&mut self, name: Option<&syntax::Name>, handler: Handler) {
        let (Some(timer @ 1..), heading) = (self.timer(name), handler.heading) else { return };
        let (name, known) = &mut self.resolved.program.timers[usize::from(timer) - 1];
        if let Some(first) = known.replace(handler) {
            let message = say!("handler-repeated", name, line = self.sources.line(first.heading));
            self.wrong(heading, message, say!("join-two-help"));
        }
    }

    /// Puts the handlers of events in the order in which they run, which is from the lowest layer up.
    pub(super) fn order_events(&mut self) {
        let mut events = std::mem::take(&mut self.events);
        // A role or a layer without a recovery handler starts again, as it would if no other had one.
        let recovers = |scope: usize| self.scopes[scope].handled.contains_key("recover");
        let restarts = events.iter().filter(|(scope, word, _)| {
            word == "start" && !recovers(*scope) && !self.scopes[*scope].outer.is_some_and(recovers)
        });
        let restarts = restarts.map(|(scope, _, start)| {
            let heading = start.heading;
            let inner = self
                .scopes
                .iter()
                .enumerate()
                .filter(|(inner, known)| known.outer == Some(*scope) && recovers(*inner));
            let elsewhere = inner.filter_map(|inner| inner.1.role).map(|role| {
                layers::membership(heading, Form::Fact(Fact::Me), Comparison::NotIn, role)
            });
            let guard = elsewhere
                .chain([Form::Fact(Fact::Initiator)])
                .fold(start.guard.clone(), |rest, first| Some(layers::both(heading, first, rest)));
            (*scope, "recover".to_owned(), Handler { guard, ..start.clone() })
        });
        if events.iter().any(|event| event.1 == "recover") {
            events.extend(Vec::from_iter(restarts));
        }
        events.sort_by_key(|event| {
            (Reverse(self.scopes[event.0].layer.map(|layer| layer.depth)), event.0)
        });
        self.resolved.program.events =
            events.into_iter().map(|(_, word, handler)| (word, handler)).collect();
    }

    /// Refuses each kind of message that is sent but has no handler.
    pub(super) fn check_sends(&mut self) {
        self.check_counted();
        for (kind, (name, scope)) in std::mem::take(&mut self.first_sends) {
            self.tree = &self.scopes[scope].assembly.tree;
            if self.resolved.program.messages[kind as usize].handlers.is_empty()
                && self.resolved.program.rules().all(|(.., rule)| rule.kind != kind)
                && !self.is_in_unread_line(&name.text)
            {
                let help =
                    say!("add-handler-help", on = self.spell("on"), name = name.text, fields = "…");
                self.wrong(name.span, say!("message-never-handled", name = name.text), help);
            }
        }
    }
}
