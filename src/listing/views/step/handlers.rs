//! Makes the first local states, and finds and runs the handlers of one step.

use super::glue::Piece;
use super::{Flow, Machine, Stop};
use crate::listing::code::Instruction;
use crate::listing::expression::Place;
use crate::listing::program::Handler;
use crate::listing::source::Span;
use crate::listing::symbol::Symbol;
use crate::listing::value::Shape;
use crate::listing::views::abstraction::{self, Abstraction};
use crate::listing::views::subject::{Code, Hidden, Impulse, Starters};
use crate::listing::views::value::{Many, Naming, Slot, Tag, Thread, Value};
use crate::model::announcement::{AnnouncementKind, Constructor};
use crate::problem::Problem;

/// What makes a process take a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::listing::views) enum Trigger<M> {
    Own(Impulse),
    Receive(M),
}

impl<M> Trigger<M> {
    pub(in crate::listing::views) fn map<N>(self, change: impl FnOnce(M) -> N) -> Trigger<N> {
        match self {
            Self::Own(impulse) => Trigger::Own(impulse),
            Self::Receive(message) => Trigger::Receive(change(message)),
        }
    }
}

/// The last condition that the values did not settle. Two steps that differ only in this are the same.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::listing::views) struct Guess(pub(in crate::listing::views) Option<Span>);

impl PartialEq for Guess {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// What a step does beyond its own process.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::listing::views) struct Effects {
    /// Its messages to named processes.
    pub(in crate::listing::views) sends: Vec<(Slot, Value)>,
    /// One bit for each named process that it announces as the leader.
    pub(in crate::listing::views) leaders: u8,
    /// Whether a view that does not name its process could notice it.
    pub(in crate::listing::views) is_outward: bool,
    /// Whether such a view could notice it for what it does to the processes that are named here.
    pub(in crate::listing::views) is_telling: bool,
    pub(in crate::listing::views) guess: Guess,
}

/// The result of a step. Its stamps are ranks among those that it was given and those that it has made.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::listing::views) struct Outcome {
    /// The new local state, which is `None` for an unnamed process.
    pub(in crate::listing::views) local: Value,
    pub(in crate::listing::views) effects: Effects,
    /// One bit for each rank that is a stamp which the step was given.
    pub(in crate::listing::views) given: u64,
}

impl<'s> Machine<'_, 's> {
    /// The local states in which the process may begin.
    pub(in crate::listing::views) fn beginnings(&mut self) -> Flow<Vec<Outcome>> {
        self.every(|this| {
            let (subject, program) = (this.subject, this.subject.algorithm.program);
            let is_initiator = match subject.starters {
                Starters::All => true,
                Starters::One => this.is_root(this.me)?,
                Starters::Any => this.either(),
            };
            let vote = !subject.varies(Hidden::Vote) || this.either();
            let flags = [
                !(is_initiator && subject.has_start()),
                is_initiator,
                vote,
                false,
                false,
                false,
                false,
            ];
            let remembered =
                if this.abstraction.precision.keeps_sent { program.messages.len() } else { 0 };
            let tuples = [
                Vec::new(),
                vec![Value::Bool(false); 1 + program.timers.len()],
                vec![Value::Bool(false); remembered],
            ];
            this.run.local = vec![Value::Any; subject.matters.len()];
            this.run.local.extend(flags.map(Value::Bool));
            this.run.local.extend(tuples.map(|parts| Value::tuple(Tag::Plain, parts)));
            this.run
                .local
                .insert(subject.position(Hidden::Majorities), Many::empty(Shape::Map).into());
            for code in subject.codes() {
                this.code = code;
                let variables = code.program.variables.iter().enumerate();
                for (slot, variable) in variables.filter(|(slot, variable)| {
                    subject.matters[code.first + slot] && !variable.is_shared
                }) {
                    this.span = Some(variable.span);
                    let mut first = this.apply(&variable.first, &[], Vec::new())?;
                    if variable.is_chosen {
                        first =
                            this.collection(&first).and_then(|options| this.member(&options))?;
                    }
                    if subject.extreme(code.first + slot).is_some() {
                        let mut shown = Many::empty(Shape::Set);
                        this.insert(&mut shown, first)?;
                        first = shown.into();
                    }
                    this.store(Place::Variable(slot), first)?;
                }
            }
            this.outcome(&[], &[])
        })
    }

    /// For each of the `triggers`, the steps of a named process whose state is `local`.
    pub(in crate::listing::views) fn steps(
        &mut self,
        local: &Value,
        triggers: &[Trigger<Value>],
        is_kept: bool,
    ) -> Flow<Vec<Vec<Outcome>>> {
        let opened = self.opened(local);
        self.run.local = opened.clone();
        let step =
            |this: &mut Self, trigger: &Trigger<Value>| {
                match trigger {
                    Trigger::Own(impulse) => this.follow(*impulse)?,
                    Trigger::Receive(message) if is_kept => this.receive(
                        &this.abstraction.opened(Abstraction::MESSAGES, message, this.layout.width),
                    )?,
                    Trigger::Receive(message) => {
                        let message =
                            this.glued(Abstraction::MESSAGES, &[(message, Naming::SAME)], false)?;
                        this.with_stamps(&message).and_then(|message| this.receive(&message))?;
                    }
                }
                this.outcome(&opened, local.parts())
            };
        triggers.iter().map(|trigger| self.every(|this| step(this, trigger))).collect()
    }

    /// Every message that the process would see as `message`, if it alone were named.
    pub(in crate::listing::views) fn lifted(&mut self, message: &Value) -> Flow<Vec<Value>> {
        self.every(|this| {
            Ok(this
                .glued(Abstraction::MESSAGES, &[(message, Naming::only(this.me))], false)?
                .emptied())
        })
    }

    /// `message` with a place among the stamps for each field that is one, so that all its uses agree.
    fn with_stamps(&mut self, message: &Value) -> Flow<Value> {
        let parts = message.parts().iter().map(|part| {
            if *part == Value::POSITIVE { self.stamp_above(None, None) } else { Ok(part.clone()) }
        });
        Ok(Value::tuple(
            Tag::Message(abstraction::kind(message) as u32),
            parts.collect::<Flow<_>>()?,
        ))
    }

    /// The steps of a process whose state and trigger are shown by several views.
    pub(in crate::listing::views) fn interferences(
        &mut self,
        locals: &[Piece],
        trigger: Trigger<&[Piece]>,
    ) -> Flow<Vec<Outcome>> {
        self.every(|this| {
            let parts = (0..locals[0].0.parts().len()).map(|position| {
                this.glued_part(Abstraction::form_of(position), locals, position, true)
            });
            this.run.local = parts.collect::<Flow<_>>()?;
            match trigger {
                Trigger::Own(impulse) => this.follow(impulse)?,
                Trigger::Receive(pieces) => this
                    .glued(Abstraction::MESSAGES, pieces, false)
                    .and_then(|message| this.receive(&message))?,
            }
            let (naming, effects) = (Naming::without(this.me), &mut this.run.effects);
            let sends = effects
                .sends
                .iter()
                .filter_map(|(to, message)| Some((naming.of(*to)?, message.projected(naming))));
            effects.sends = sends.filter(|sent| this.abstraction.keeps(&sent.1)).collect();
            effects.leaders = naming.of_bits(effects.leaders);
            Ok(this.ranked(Value::None))
        })
    }

    pub(super) fn opened(&self, local: &Value) -> Vec<Value> {
        let parts = local.parts().iter().enumerate();
        parts
            .map(|(position, part)| {
                self.abstraction.opened(Abstraction::form_of(position), part, self.layout.width)
            })
            .collect()
    }

    /// Ends a step. A part of the state that is still as it was `opened` is `stored` as before.
    fn outcome(&mut self, opened: &[Value], stored: &[Value]) -> Flow<Outcome> {
        let mut local = std::mem::take(&mut self.run.local);
        for (position, part) in local.iter_mut().enumerate() {
            let is_unchanged = opened.get(position) == Some(part);
            *part = if is_unchanged {
                stored[position].clone()
            } else {
                self.fit_part(position, part)?
            };
        }
        Ok(self.ranked(Value::tuple(Tag::Plain, local)))
    }

    /// The rank of each stamp among those that are `used`, which has one bit for each.
    pub(super) fn ranks(&self, used: u64) -> [u8; 64] {
        let mut ranks = [0; 64];
        let stamps = self.run.stamps.iter().filter(|&&stamp| used >> stamp & 1 == 1);
        (0..).zip(stamps).for_each(|(rank, &stamp)| ranks[usize::from(stamp)] = rank);
        ranks
    }

    fn ranked(&mut self, mut local: Value) -> Outcome {
        let (mut effects, given) = (std::mem::take(&mut self.run.effects), self.given);
        let used = effects
            .sends
            .iter()
            .fold(local.stamps() | ((1 << given) - 1), |used, sent| used | sent.1.stamps());
        let ranks = self.ranks(used);
        for value in effects
            .sends
            .iter_mut()
            .map(|sent| &mut sent.1)
            .chain([&mut local])
            .filter(|_| used != 0)
        {
            *value = value.restamped(|stamp| ranks[usize::from(stamp)]);
        }
        Outcome {
            local,
            effects,
            given: (0..given).fold(0, |bits, stamp| bits | 1 << ranks[usize::from(stamp)]),
        }
    }

    /// Gives `handler` its locals, and says whether its guard holds.
    fn admits(&mut self, handler: &Handler, arguments: &[Value]) -> Flow<bool> {
        self.span = Some(handler.heading);
        (self.run.stack, self.run.base) = (Vec::new(), 0);
        self.enter(handler.slots, &handler.parameters, arguments.to_vec())?;
        handler.guard.as_ref().map_or(Ok(true), |guard| self.tests(&guard.test))
    }

    fn begin(&mut self, handler: &Handler) -> Flow<()> {
        let next = self.code.program.code.starts[handler.body];
        self.execute(Thread { next, base: 0, callers: Vec::new() }).map(drop)
    }

    fn handle(&mut self, word: &str, arguments: &[Value]) -> Flow<()> {
        for (_, handler) in self.code.program.events.iter().filter(|event| event.0 == word) {
            if self.admits(handler, arguments)? {
                self.begin(handler)?;
            }
        }
        Ok(())
    }

    fn receive(&mut self, message: &Value) -> Flow<()> {
        let (program, kind) = (self.code.program, abstraction::kind(message));
        let (sender, fields) = message.parts().split_first().expect("a message has a sender");
        if !self.is(Hidden::HasStarted) {
            return Err(Stop::Dead);
        }
        self.run.cause = sender.owner().expect("a sender is a process");
        let arguments = [fields, std::slice::from_ref(sender)].concat();
        for handler in &program.messages[kind].handlers {
            if self.admits(handler, &arguments)? {
                let start = Thread {
                    next: program.code.starts[handler.body],
                    base: 0,
                    callers: Vec::new(),
                };
                if !self.subject.is_kept_aside[kind] {
                    self.execute(start)?;
                } else if !self.passes(start)? {
                    return Err(Stop::Dead);
                }
                return self.go_on();
            }
        }
        Err(Stop::Dead)
    }

    fn follow(&mut self, impulse: Impulse) -> Flow<()> {
        let (subject, program) = (self.subject, self.code.program);
        let is_enabled = match impulse {
            Impulse::Start => !self.is(Hidden::HasStarted),
            _ if !self.is(Hidden::HasStarted) => false,
            Impulse::Request => !self.is(Hidden::IsAsking) && !self.is(Hidden::IsInside),
            Impulse::Release => self.is(Hidden::IsInside),
            Impulse::Timer(timer) => {
                self.hidden(Hidden::Timers).parts()[timer] == Value::Bool(true)
            }
            Impulse::Action(action) => self.admits(&program.actions[action], &[])?,
            Impulse::Resume(position) => position < self.hidden(Hidden::Waiting).parts().len(),
            Impulse::Event(_) | Impulse::Input(_) => true,
        };
        match impulse {
            _ if !is_enabled => return Err(Stop::Dead),
            Impulse::Start => {
                *self.hidden(Hidden::HasStarted) = Value::Bool(true);
                self.handle("start", &[])?;
            }
            Impulse::Request | Impulse::Release => {
                *self.hidden(Hidden::IsAsking) = Value::Bool(impulse == Impulse::Request);
                *self.hidden(Hidden::IsInside) = Value::Bool(false);
                self.handle(if impulse == Impulse::Request { "request" } else { "release" }, &[])?;
            }
            // Such an input has a number, and perhaps a neighbour.
            Impulse::Event(position) => {
                self.handle(&program.events[position].0, &[Value::AtLeast(0), Value::POSITIVE])?
            }
            Impulse::Input(position) => {
                let problem = subject.declared.expect("only a declared problem has such inputs");
                let input = &problem.program.inputs[position];
                let fields = self.within(problem, |this| {
                    let offers = this.apply(
                        input.offers.as_ref().expect("an input has offers"),
                        &[],
                        Vec::new(),
                    )?;
                    let fields =
                        this.collection(&offers).and_then(|offers| this.member(&offers))?;
                    this.admits(&input.handler, fields.parts())?;
                    this.begin(&input.handler).map(|()| fields)
                })?;
                self.handle(&input.word, adopted(subject.algorithm, &fields).parts())?;
            }
            Impulse::Action(action) => self.begin(&program.actions[action])?,
            Impulse::Timer(timer) => {
                self.set_part(Hidden::Timers, timer, Value::Bool(false));
                match timer.checked_sub(1).map(|named| &program.timers[named].1) {
                    None => self.handle("timer", &[])?,
                    Some(Some(handler)) if self.admits(handler, &[])? => self.begin(handler)?,
                    Some(_) => {}
                }
            }
            Impulse::Resume(position) => {
                return self.resume(position)?.then_some(()).ok_or(Stop::Dead);
            }
        }
        self.go_on()
    }

    /// Runs the code of the problem, and then comes back to that of the algorithm.
    fn within<T>(&mut self, problem: Code<'s>, work: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let outer = (self.code, std::mem::take(&mut self.run.stack), self.run.base, self.span);
        self.code = problem;
        let result = work(self)?;
        (self.code, self.run.stack, self.run.base, self.span) = outer;
        Ok(result)
    }

    /// Ends a step by resuming the handlers that can go on, oldest first.
    fn go_on(&mut self) -> Flow<()> {
        let mut oldest_untried = 0;
        while oldest_untried < self.hidden(Hidden::Waiting).parts().len()
            && !self.subject.is_kept_aside.contains(&true)
        {
            oldest_untried = if self.resume(oldest_untried)? { 0 } else { oldest_untried + 1 };
        }
        Ok(())
    }

    /// Lets the handler at this `position` among those that wait go on, if its condition holds.
    fn resume(&mut self, position: usize) -> Flow<bool> {
        let before = self.hidden(Hidden::Waiting).parts().len();
        let waiting = self.hidden(Hidden::Waiting).parts()[position].clone();
        let Value::Tuple(waiting) = &waiting else { unreachable!("a waiting handler is a tuple") };
        let Tag::Waiting(thread) = &waiting.tag else {
            unreachable!("its tag says where it waits")
        };
        (self.run.stack, self.run.base, self.run.resumed) =
            (waiting.parts.clone(), thread.base, Some(position));
        if !self.passes(thread.clone())? {
            return Ok(false);
        }
        // If it waits again, it keeps its place.
        let mut all = self.hidden(Hidden::Waiting).parts().to_vec();
        _ = if all.len() > before { all.swap_remove(position) } else { all.remove(position) };
        *self.hidden(Hidden::Waiting) = Value::tuple(Tag::Plain, all);
        Ok(true)
    }

    /// Runs `thread` on from its `await`, if the condition holds.
    fn passes(&mut self, thread: Thread) -> Flow<bool> {
        let (Instruction::Await(condition), span) = &self.code.program.code[thread.next] else {
            unreachable!("a handler waits only at an `await`")
        };
        self.span = Some(*span);
        let holds = self.tests(&condition.test)?;
        if holds {
            self.execute(Thread { next: thread.next + 1, ..thread })?;
        }
        Ok(holds)
    }

    pub(super) fn announce(&mut self, what: &AnnouncementKind, value: Value) -> Flow<()> {
        match (self.subject.problem, what.word) {
            (_, _)
                if let (Constructor::Declared, Some(problem)) =
                    (&what.constructor, self.subject.declared) =>
            {
                let value = adopted(problem, &value);
                let [Value::Integer(position), fields @ ..] = value.parts() else {
                    unreachable!("an announcement begins with its position")
                };
                let handler = &problem.program.announcements[*position as usize].handler;
                self.within(problem, |this| {
                    this.admits(handler, fields).and_then(|_| this.begin(handler))
                })?;
            }
            // A process that enters unasked counts as inside, so that no proof rests on `asked`.
            (Problem::MutualExclusion, "inside") => {
                *self.hidden(Hidden::IsAsking) = Value::Bool(false);
                *self.hidden(Hidden::IsInside) = Value::Bool(true);
            }
            (Problem::AtomicCommit, "commit") => {
                *self.hidden(Hidden::HasCommitted) = Value::Bool(true)
            }
            (Problem::AtomicCommit, "abort") => {
                *self.hidden(Hidden::HasAborted) = Value::Bool(true)
            }
            (Problem::Election, "leader") if self.abstraction.odd_leader.is_none() => {
                if !matches!(value, Value::Id(_)) {
                    self.abstraction.odd_leader = self.span;
                    return Err(Stop::Restart);
                }
                self.run.effects.is_outward = true;
                self.run.effects.leaders |= value.owner().flatten().map_or(0, |slot| 1 << slot);
                self.run.effects.is_telling |= self.run.effects.leaders & !(1 << self.me) != 0;
            }
            // No goal reads any other announcement, and an announcement changes no variable.
            _ => {}
        }
        Ok(())
    }
}

/// `value` with the symbols that the program of `code` has for the same names.
fn adopted(code: Code, value: &Value) -> Value {
    value.mapped(&|leaf| match leaf {
        Value::Symbol(symbol) => {
            let own = code.program.symbols.iter().find(|own| own.text() == symbol.text()).cloned();
            Value::Symbol(
                own.unwrap_or_else(|| Symbol::new(symbol.index() | 1 << 30, symbol.text())),
            )
        }
        other => other.clone(),
    })
}
