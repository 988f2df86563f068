//! Finds and runs the handlers of one step.

use std::collections::VecDeque;

use itertools::Itertools;

use super::RunResult;
use super::evaluator::Evaluator;
use super::operators::Operand;
use super::thread::{Suspended, Thread};
use crate::listing::code::Instruction;
use crate::listing::expression::Pattern;
use crate::listing::message::Message;
use crate::listing::program::ROUND;
use crate::listing::program::{Handler, Program};
use crate::listing::syntax::Operator;
use crate::listing::term::Call;
use crate::listing::value::{Parts, Shape, Value};
use crate::model::step::Step;
use crate::model::value::Value as Shown;
use crate::model::{Context, Pid};

impl Program {
    pub(super) fn receivers_of(&self, message: &Message) -> &[Handler] {
        &self.messages[message.kind as usize].handlers
    }
}

impl Evaluator<'_> {
    /// Runs the handlers of `step`. Then it runs those for what the layers have announced, and every
    /// suspended one that can go on.
    #[inline]
    pub(super) fn take(
        &mut self,
        (variables, suspended): (&mut [Value], &mut VecDeque<Suspended>),
        step: &Step<Message>,
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let Step::Receive { from, message } = step else {
            if *step == Step::Round {
                self.resume_for_round(variables, suspended, cx)?;
            }
            self.handle_event(step, variables, cx)?;
            return self.go_on(variables, suspended, cx);
        };
        for handler in self.program.receivers_of(message) {
            if !self.admits(handler, message.arguments(*from), variables)? {
                continue;
            }
            self.begin(handler, variables, cx)?;
            if self
                .waiting
                .first()
                .is_some_and(|own| own.thread.next == self.program.code.starts[handler.body])
            {
                // No variable has changed, so no other handler can have become ready.
                cx.coverage().is_postponed = true;
                self.suspend(suspended, cx);
                return Ok(());
            }
            break;
        }
        if suspended.is_empty() && self.waiting.is_empty() && self.announced.is_empty() {
            return Ok(());
        }
        self.go_on(variables, suspended, cx)
    }

    /// Runs the handlers of any step but a delivery.
    fn handle_event(
        &mut self,
        step: &Step<Message>,
        variables: &mut [Value],
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let (program, integer) = (self.program, |value| Value::Integer(value as i64));
        let term = if let Step::Input(input) = step { self.site.system.term(*input) } else { None };
        let (mut only, mut arguments) = (None, Parts::new());
        let event = match *step {
            _ if let Some(Call { word, fields, .. }) = term.as_ref().map(Call::of) => {
                arguments.extend(fields.iter().map(|field| program.adopted(field)));
                word.as_str()
            }
            Step::Input(input) => {
                arguments.extend(input.value().map(integer));
                arguments.extend(input.address().map(|(_, to)| Value::from(to)));
                input.kind().word
            }
            Step::Suspect { other, .. } | Step::Trust(other) => {
                let (operator, event) = if let Step::Trust(_) = step {
                    (Operator::Subtract, "trust")
                } else {
                    (Operator::Add, "suspect")
                };
                if program.has_suspected {
                    self.combine(operator, &mut variables[0], Operand::SetOf(other.into()))?;
                }
                arguments.push(other.into());
                event
            }
            Step::Start => "start",
            Step::Round => "",
            Step::Recover => "recover",
            Step::Timer(0) => "timer",
            Step::Timer(timer) => {
                only = program.timers[usize::from(timer) - 1].1.as_ref();
                ""
            }
            Step::Action(action) | Step::OptionalAction(action) | Step::JointAction(action) => {
                only = Some(&program.actions[action as usize - 1]);
                ""
            }
            _ => unreachable!("a fault has no handler"),
        };
        let handlers = |event| {
            program.events.iter().filter(move |known| known.0 == event).map(|known| &known.1)
        };
        let of_round = matches!(step, Step::Start | Step::Round)
            .then(|| handlers(ROUND))
            .into_iter()
            .flatten();
        for handler in handlers(event).chain(of_round).chain(only) {
            if self.admits(handler, arguments.iter().cloned(), variables)? {
                self.begin(handler, variables, cx)?;
            }
        }
        Ok(())
    }

    /// Ends a step: handles the layers' announcements, and resumes suspended handlers, oldest first.
    pub(super) fn go_on(
        &mut self,
        variables: &mut [Value],
        suspended: &mut VecDeque<Suspended>,
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let (program, mut oldest_untried) = (self.program, 0);
        loop {
            while let Some((kind, fields)) = self.announced.pop_front() {
                for handler in &program.messages[kind as usize].handlers {
                    if self.admits(handler, fields.iter().cloned(), variables)? {
                        self.begin(handler, variables, cx)?;
                    }
                }
            }
            self.suspend(suspended, cx);
            let Some(waiting) = suspended.get(oldest_untried) else { return Ok(()) };
            let (Instruction::Await(condition), span) = &program.code[waiting.thread.next] else {
                unreachable!("a handler is suspended only at an `await`")
            };
            self.load(waiting);
            let tested =
                self.spend(1).and_then(|()| self.value(&condition.test, variables)?.truth());
            if !tested.map_err(|run_error| run_error.on(*span))? {
                oldest_untried += 1;
                continue;
            }
            self.resume(oldest_untried, variables, suspended, cx)?;
            oldest_untried = 0;
        }
    }

    /// Runs on the handler at this `position` among the `suspended`, whose locals have been loaded.
    pub(super) fn resume(
        &mut self,
        position: usize,
        variables: &mut [Value],
        suspended: &mut VecDeque<Suspended>,
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let thread = suspended[position].thread.clone();
        if cx.coverage().is_wanted {
            cx.coverage().lines.extend(self.program.line_at(thread.next));
            cx.coverage().resumed.extend(self.kept_message(&thread));
        }
        match self.execute(thread, variables, cx)? {
            Some(again) => {
                self.note_waiting(&again, cx);
                suspended[position] = again;
            }
            None => _ = suspended.remove(position),
        }
        Ok(())
    }

    /// Puts the handlers that have begun to wait with those that were `suspended` before.
    fn suspend(&mut self, suspended: &mut VecDeque<Suspended>, cx: &mut Context<Message>) {
        self.waiting.iter().for_each(|waiting| self.note_waiting(waiting, cx));
        suspended.extend(self.waiting.drain(..));
    }

    fn note_waiting(&self, waiting: &Suspended, cx: &mut Context<Message>) {
        if cx.coverage().is_wanted {
            // Each call returns to the instruction after it.
            let calls = waiting.thread.callers.iter().map(|caller| caller.0 - 1);
            let lines =
                calls.chain([waiting.thread.next]).filter_map(|at| self.program.line_at(at));
            cx.coverage().waiting.extend(lines);
        }
    }

    /// The value that was bound to `pattern`, among the locals.
    fn bound_to(&self, pattern: &Pattern) -> Value {
        match pattern {
            Pattern::Slot(slot, _) => self.stack[self.base + slot].clone(),
            Pattern::Tuple(parts) => {
                Value::collect(Shape::Tuple, parts.iter().map(|part| self.bound_to(part)).collect())
            }
        }
    }

    /// If `thread` waits at an `after`, returns the message that it keeps aside, and the sender if the
    /// handler names that. The locals of `thread` must be loaded.
    fn kept_message(&self, thread: &Thread) -> Option<(Shown, Option<Pid>)> {
        let (kind, handler) = self.program.messages.iter().find_map(|message| {
            let starts_here =
                |handler: &&Handler| self.program.code.starts[handler.body] == thread.next;
            Some((message, message.handlers.iter().find(starts_here)?))
        })?;
        let mut fields = handler.parameters.iter().map(|field| self.bound_to(field)).collect_vec();
        let from = fields.pop_if(|_| handler.names_sender).and_then(|j| self.process(&j).ok());
        let shown = |(field, &span): (&Value, _)| {
            field.shown().with_processes(&self.program.processes_at(span))
        };
        Some((
            Shown::Symbol(kind.name.clone(), fields.iter().zip(&kind.fields).map(shown).collect()),
            from,
        ))
    }
}
