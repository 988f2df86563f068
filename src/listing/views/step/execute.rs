//! Runs a handler's instructions, to its end or to an `await` that does not hold.

use super::numbers::{at_least, bounds};
use super::{Flow, MAX_CALLS, Machine, Purpose, Stop};
use crate::listing::code::Instruction;
use crate::listing::expression::{Expression, Place};
use crate::listing::program::Definition;
use crate::listing::syntax::Operator;
use crate::listing::value::Shape;
use crate::listing::views::abstraction::{Abstraction, Level, Reading};
use crate::listing::views::majorities::majority;
use crate::listing::views::subject::{Hidden, MAX_WAITING};
use crate::listing::views::value::{Count, Many, Slot, Tag, Thread, Value, Who};

/// The most messages that one step may send to named processes.
const MAX_SENDS: usize = 16;

/// A state in which a loop has begun a round.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Visit {
    thread: Thread,
    state: Value,
    marks: (u8, bool, bool, Option<usize>, Who),
}

impl Machine<'_, '_> {
    /// Runs `thread`, whose locals are on the stack, and gives any value that it returns.
    pub(super) fn execute(&mut self, mut thread: Thread) -> Flow<Option<Value>> {
        let (program, mut rounds) = (self.code.program, Vec::new());
        loop {
            self.spend()?;
            let (instruction, span) = &program.code[thread.next];
            self.span = Some(*span);
            thread.next += 1;
            match instruction {
                _ if let Some(fold) = self
                    .subject
                    .maxima
                    .folds
                    .get(&(thread.next - 1))
                    .filter(|_| self.is_in_algorithm()) =>
                {
                    thread.next = fold.next;
                    self.show(Place::Variable(fold.variable), fold.shown)?;
                }
                Instruction::Assign(place, ..) | Instruction::Update(place, ..)
                    if !self.is_followed(*place) => {}
                Instruction::Assign(place, keys, value) => {
                    let (value, keys) = (self.value(value)?, self.values(keys)?);
                    let old = self.slot(*place).clone();
                    self.assigned(&old, &keys, value).and_then(|new| self.store(*place, new))?;
                }
                Instruction::Update(place, operator, change) => {
                    self.update(*place, *operator, change)?
                }
                Instruction::Let(pattern, value) => {
                    self.value(value).and_then(|value| self.bind(pattern, value))?
                }
                Instruction::Choose(pattern, options, _) => {
                    let options =
                        self.value(options).and_then(|options| self.collection(&options))?;
                    self.member(&options).and_then(|member| self.bind(pattern, member))?;
                }
                Instruction::Jump(to) => {
                    let goes_back = *to < thread.next;
                    thread.next = *to;
                    if goes_back {
                        self.go_round(&thread, &mut rounds)?;
                    }
                }
                Instruction::JumpUnless(test, to) => {
                    if !self.tests(test)? {
                        thread.next = *to;
                    }
                }
                // The loop keeps the members that are still to come.
                Instruction::BeginLoop { slot, over } => {
                    let over = match self.value(over)? {
                        Value::Any => Value::Any,
                        over => Many { has_unnamed: false, ..self.collection(&over)? }.into(),
                    };
                    *self.slot(Place::Local(*slot)) = over;
                    *self.slot(Place::Local(slot + 1)) = Value::None;
                }
                Instruction::NextRound { slot, pattern, end } => {
                    let held = self.slot(Place::Local(*slot)).clone();
                    let mut rest = self.collection(&held)?;
                    if rest.is_empty() || rest.sure.is_empty() && self.either() {
                        (thread.next, self.run.member) = (*end, None);
                    } else {
                        let member = self.take(&mut rest, false)?;
                        self.run.member = Some(member.clone());
                        self.bind(pattern, member)?;
                        // A value whose shape is not known must not be given one, since another view may know it.
                        *self.slot(Place::Local(*slot)) =
                            if held == Value::Any { held } else { rest.into() };
                    }
                }
                Instruction::Send(kind, fields, to) => self.send(*kind, fields, to)?,
                Instruction::Signal(..) => return self.beyond(phrase!("proof-beyond-layers")),
                // A shared ghost cannot affect a process.
                Instruction::Branch { .. } | Instruction::Deferred(..) => {}
                // A step goes on as if every assertion holds, so that no proof rests on one.
                Instruction::Assert(..) => self.may_fail()?,
                Instruction::Await(condition) => {
                    if !self.tests(&condition.test)? {
                        self.run.stack[self.run.base + condition.live..].fill(Value::None);
                        return self
                            .suspend(Thread {
                                next: thread.next - 1,
                                base: self.run.base,
                                ..thread
                            })
                            .map(|()| None);
                    }
                }
                Instruction::Announce(what, value) => {
                    let value = value.as_ref().map(|value| self.value(value)).transpose()?;
                    self.announce(what, value.unwrap_or(Value::None))?;
                }
                Instruction::Call { routine, arguments, live } => {
                    let routine = &program.routines[*routine];
                    let Definition::Procedure { body, slots } = routine.definition else {
                        unreachable!("only procedures are called as statements")
                    };
                    if thread.callers.len() == MAX_CALLS {
                        return self.beyond(phrase!("proof-endless-recursion"));
                    }
                    let arguments = self.values(arguments)?;
                    self.run.stack[self.run.base + live..].fill(Value::None);
                    let outer = self.enter(slots, &routine.parameters, arguments)?;
                    thread.callers.push((
                        std::mem::replace(&mut thread.next, program.code.starts[body]),
                        outer,
                    ));
                }
                Instruction::SetTimer(timer, _) => {
                    self.set_part(Hidden::Timers, usize::from(*timer), Value::Bool(true))
                }
                Instruction::CancelTimer(timer) => {
                    self.set_part(Hidden::Timers, usize::from(*timer), Value::Bool(false))
                }
                Instruction::Return => {
                    let Some((next, outer)) = thread.callers.pop() else { return Ok(None) };
                    thread.next = next;
                    self.leave(outer);
                }
                Instruction::ReturnValue(value) => return self.value(value).map(Some),
            }
        }
    }

    /// Whether a condition holds. If the values do not settle that, the step notes it.
    pub(super) fn tests(&mut self, condition: &Expression) -> Flow<bool> {
        let made = self.choices.made;
        let holds = self.holds(condition)?;
        if self.choices.made > made && self.is_in_algorithm() {
            self.run.effects.guess.0 = Some(condition.span);
        }
        let is_of_handler =
            self.purpose == Purpose::Step && self.run.calls == 0 && self.is_in_algorithm();
        if holds
            && is_of_handler
            && self.abstraction.keeps_majorities(self.subject)
            && let Some(found) = majority(self.code.program, condition)
        {
            self.note_majority(found)?;
        }
        Ok(holds)
    }

    /// Remembers the processes that a variable has, or else that it counts. If it is not known to stand
    /// for a set of processes, it is taken to have them all.
    fn note_majority(&mut self, (variable, is_sized): (usize, bool)) -> Flow<()> {
        let count = match (self.run.local[variable].clone(), is_sized) {
            _ if self.subject.extreme(variable).is_some() => Value::Any,
            (Value::Many(whole), true) => self.size(&whole),
            (count, false) => count,
            (_, true) => Value::Any,
        };
        let named = match count {
            Value::Count(Count { offset: ..=0, named, .. }) => named,
            Value::Count(Count { offset: 1, named, .. }) if named >> self.me & 1 == 0 => {
                named | 1 << self.me
            }
            _ => u8::MAX,
        };
        let members = self
            .layout
            .slots()
            .filter(|slot| named >> slot & 1 == 1)
            .map(|slot| Value::Process(Some(slot)));
        let is_constant = |position: usize| {
            self.abstraction.forms[Abstraction::form_of(position)].reading == Reading::Exact
        };
        let variables = self.run.local[..self.subject.matters.len()].iter().enumerate();
        let occasion = variables
            .filter(|&(position, value)| is_constant(position) && value.is_number())
            .map(|(_, value)| value.clone());
        let entry = vec![
            Value::tuple(Tag::Plain, occasion.collect()),
            Many { sure: members.collect(), ..Many::empty(Shape::Set) }.into(),
        ];
        let known = self.hidden(Hidden::Majorities).clone();
        let mut known = self.collection(&known)?;
        self.insert(&mut known, Value::tuple(Tag::Entry, entry))?;
        *self.hidden(Hidden::Majorities) = known.into();
        Ok(())
    }

    fn is_followed(&self, place: Place) -> bool {
        !matches!(place, Place::Variable(slot) if !self.subject.matters[self.code.first + slot])
    }

    pub(super) fn set_part(&mut self, hidden: Hidden, position: usize, value: Value) {
        let mut parts = self.hidden(hidden).parts().to_vec();
        parts[position] = value;
        *self.hidden(hidden) = Value::tuple(Tag::Plain, parts);
    }

    fn suspend(&mut self, thread: Thread) -> Flow<()> {
        let mut waiting = self.hidden(Hidden::Waiting).parts().to_vec();
        if waiting.len() == MAX_WAITING {
            return self.beyond(phrase!("proof-waiting-handlers"));
        }
        waiting.push(Value::tuple(Tag::Waiting(thread), std::mem::take(&mut self.run.stack)));
        *self.hidden(Hidden::Waiting) = Value::tuple(Tag::Plain, waiting);
        Ok(())
    }

    /// Ends the run if a loop has come to a state from which all has been tried, or is being tried.
    /// `rounds` are the loop's earlier ones in this run. If they are many, integers are made vaguer.
    fn go_round(&mut self, thread: &Thread, rounds: &mut Vec<(Thread, Option<Visit>)>) -> Flow<()> {
        // What has been learnt of these would tell equal states apart.
        self.run.sums.clear();
        self.run.constants.clear();
        let head = &self.code.program.code[thread.next].0;
        if let Instruction::NextRound { slot, .. } = *head {
            self.run.stack[self.run.base + slot + 1..].fill(Value::None);
            self.run.member = None;
        }
        if rounds.iter().filter(|round| round.0 == *thread).count()
            > usize::from(self.layout.width) + 4
        {
            let vague = |leaf: &Value| match leaf {
                Value::Integer(_) | Value::Count(_) | Value::AtLeast(_) => {
                    at_least(bounds(leaf).0.map(|least| least.min(0)))
                }
                other => other.clone(),
            };
            let base = self.run.base;
            self.run.stack[base..].iter_mut().for_each(|local| *local = local.mapped(&vague));
            if self.run.calls == 0 {
                self.refit()?;
            }
        }
        // A function or a problem's block returns to a caller that holds values of its own. So its
        // states are compared only within one call.
        let is_handler = self.run.calls == 0 && self.is_in_algorithm();
        let is_new = if is_handler {
            rounds.push((thread.clone(), None));
            let is_replayed = self.choices.made < self.choices.script.len();
            is_replayed || {
                let visit = self.visit(thread, true);
                self.choices.visits.insert(visit)
            }
        } else {
            let round = (thread.clone(), Some(self.visit(thread, false)));
            let is_new = !rounds.contains(&round);
            rounds.push(round);
            is_new
        };
        match head {
            _ if is_new => Ok(()),
            Instruction::NextRound { .. } => Err(Stop::Dead),
            // A `while` loop that comes back to a state may never end.
            _ => self.may_fail().and(Err(Stop::Dead)),
        }
    }

    fn visit(&mut self, thread: &Thread, ranks_stamps: bool) -> Visit {
        self.operations += 16;
        let run = &self.run;
        let sends = run
            .effects
            .sends
            .iter()
            .flat_map(|(to, message)| [Value::Process(Some(*to)), message.clone()]);

        let parts = run
            .local
            .iter()
            .chain(&run.stack)
            .chain(&run.member)
            .cloned()
            .chain((0..self.given).map(Value::Stamp));
        let mut state = Value::tuple(
            Tag::Plain,
            vec![
                Value::tuple(Tag::Plain, parts.collect()),
                Value::tuple(Tag::Plain, sends.collect()),
            ],
        );
        if ranks_stamps && !run.stamps.is_empty() {
            let ranks = self.ranks(state.stamps());
            state = state.restamped(|stamp| ranks[usize::from(stamp)]);
        }
        let marks = (
            run.effects.leaders,
            run.effects.is_outward,
            run.member.is_some(),
            run.resumed,
            run.cause,
        );
        Visit { thread: thread.clone(), state, marks }
    }

    fn is_in_algorithm(&self) -> bool {
        std::ptr::eq(self.code.program, self.subject.algorithm.program)
    }

    /// Adds a value to the set that stands for a maximum or a minimum.
    fn show(&mut self, place: Place, shown: &Expression) -> Flow<()> {
        if self.is_followed(place) {
            let (shown, set) = (self.value(shown)?, self.slot(place).clone());
            let mut set = self.collection(&set)?;
            self.insert(&mut set, shown)?;
            *self.slot(place) = set.into();
        }
        Ok(())
    }

    fn update(&mut self, place: Place, operator: Operator, change: &Expression) -> Flow<()> {
        let is_by_one = self.code.program.literal(change) == Some(1);
        if let Place::Variable(slot) = place
            && is_by_one
            && self.count(self.code.first + slot, operator == Operator::Add)?
        {
            return Ok(());
        }
        let (change, old) = (self.value(change)?, self.slot(place).clone());
        self.operate(operator, &old, &change).and_then(|new| self.store(place, new))
    }

    fn send(&mut self, kind: u32, fields: &[Expression], to: &Expression) -> Flow<()> {
        let parts = [vec![Value::Process(Some(self.me))], self.values(fields)?].concat();
        let to = self.value(to)?;
        self.run.effects.is_outward |= self.abstraction.levels[kind as usize] <= Level::ByFields;
        if self.abstraction.precision.keeps_sent {
            self.set_part(Hidden::Sent, kind as usize, Value::Bool(true));
        }
        let mut receivers = Vec::new();
        if let Value::Many(_) | Value::Tuple(_) | Value::Any = to {
            let several = self.collection(&to)?;
            for receiver in &several.sure {
                receivers.extend(self.process(receiver.key())?);
            }
            // A list may have a process several times, and two copies of a message stand for any more.
            let most = if several.shape == Shape::List { 2 } else { 1 };
            for slot in self.layout.slots() {
                if self.contains(
                    &Many { sure: Vec::new(), ..several.clone() },
                    &Value::Process(Some(slot)),
                )? {
                    receivers.extend(std::iter::repeat_n(slot, 1 + self.pick(most)?));
                }
            }
        } else {
            receivers.extend(self.process(&to)?);
        }
        if !receivers.is_empty() {
            let message =
                self.fit(Abstraction::MESSAGES, &Value::tuple(Tag::Message(kind), parts))?;
            receivers.into_iter().try_for_each(|to| self.post(to, &message))?;
        }
        Ok(())
    }

    fn post(&mut self, to: Slot, message: &Value) -> Flow<()> {
        self.run.effects.is_telling |=
            to != self.me && self.abstraction.is_telling(message, self.me);
        let sends = &mut self.run.effects.sends;
        let earlier = sends.iter().rev().filter(|sent| sent.0 == to).map(|sent| &sent.1);
        let is_enough = match self.abstraction.keeps(message) {
            true if self.subject.is_fifo => earlier.take_while(|&sent| sent == message).count() > 1,
            true => earlier.filter(|&sent| sent == message).count() > 1,
            false => earlier.filter(|&sent| sent == message).count() > 0,
        };
        if sends.len() == MAX_SENDS {
            return self.beyond(phrase!("proof-many-messages"));
        } else if !is_enough {
            // The order of messages to different processes cannot matter.
            sends.insert(sends.partition_point(|sent| sent.0 <= to), (to, message.clone()));
        }
        Ok(())
    }
}
