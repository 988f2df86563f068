//! Runs a handler's instructions, to its end or to an `await` that does not hold.

use super::RunError;
use super::calls::{MAX_CALLS, too_deep};
use super::evaluator::Evaluator;
use super::thread::{Suspended, Thread};
use super::{RunResult, run_error};
use crate::listing::code::Instruction;
use crate::listing::expression::{Expression, Place};
use crate::listing::message::{Fields, Message};
use crate::listing::program::{Definition, Handler, MessageKind, Route};
use crate::listing::source::Span;
use crate::listing::term::Call;
use crate::listing::value::{Parts, Shape, Value};
use crate::model::announcement::{AnnouncementKind, Constructor};
use crate::model::choice::Odometer;
use crate::model::context::Effects;
use crate::model::failure::Overrun;
use crate::model::timer::Timer;
use crate::model::{Announcement, Context};

enum Flow {
    Next,
    Finished,
    Waiting,
}

impl Evaluator<'_> {
    /// Restores the local variables of `suspended`.
    pub(super) fn load(&mut self, suspended: &Suspended) {
        self.stack.clear();
        self.stack.extend(suspended.stack.iter().cloned());
        self.base = suspended.base;
    }

    /// Runs `thread`, whose locals are on the stack.
    pub(super) fn execute(
        &mut self,
        mut thread: Thread,
        variables: &mut [Value],
        cx: &mut Context<Message>,
    ) -> RunResult<Option<Suspended>> {
        let is_covered = cx.coverage().is_wanted;
        loop {
            let position = thread.next;
            let (instruction, span) = &self.program.code[position];
            thread.next += 1;
            let flow = self.perform(instruction, &mut thread, variables, cx);
            if is_covered && !matches!(flow, Ok(Flow::Waiting)) {
                self.note_run(position, &mut cx.coverage().ran);
            }
            match flow.map_err(|run_error| run_error.on(*span))? {
                Flow::Next => {}
                Flow::Finished => return Ok(None),
                Flow::Waiting => {
                    thread.next -= 1;
                    return Ok(Some(Suspended {
                        thread,
                        stack: self.stack.to_vec(),
                        base: self.base,
                    }));
                }
            }
        }
    }

    /// Adds the line of the instruction at `position` to those that `ran`.
    #[cold]
    fn note_run(&self, position: usize, ran: &mut Vec<u32>) {
        let Some(line) = self.program.line_at(position) else { return };
        // The jump or the return that closes a block has the line of the block's heading. That line
        // is not added for it, because the heading may have run in an earlier step.
        let closes_block =
            matches!(self.program.code[position].0, Instruction::Jump(_) | Instruction::Return)
                && position
                    .checked_sub(1)
                    .is_some_and(|previous| Some(line) <= self.program.line_at(previous));
        if !closes_block && !ran.contains(&line) {
            ran.push(line);
        }
    }

    /// Lets `change` work on the value at `place`. The value is taken out meanwhile, so that a
    /// collection with no other owner is changed in place, and is put back even if that fails.
    #[inline]
    fn change(
        &mut self,
        place: Place,
        variables: &mut [Value],
        change: impl FnOnce(&mut Self, &mut Value) -> RunResult<()>,
    ) -> RunResult<()> {
        // The old value counts as read.
        self.read(place, variables);
        let mut value = std::mem::take(self.slot(place, variables));
        let changed = change(self, &mut value);
        *self.slot(place, variables) = value;
        changed
    }

    #[inline]
    fn slot<'v>(&'v mut self, place: Place, variables: &'v mut [Value]) -> &'v mut Value {
        match place {
            Place::Variable(slot) => &mut variables[slot],
            Place::Local(slot) => &mut self.stack[self.base + slot],
        }
    }

    #[inline]
    fn perform(
        &mut self,
        instruction: &Instruction,
        thread: &mut Thread,
        variables: &mut [Value],
        cx: &mut Context<Message>,
    ) -> RunResult<Flow> {
        self.spend(1)?;
        match instruction {
            Instruction::Assign(place, keys, value) if keys.is_empty() => {
                *self.slot(*place, variables) = self.value(value, variables)?;
            }
            Instruction::Assign(place, keys, value) => {
                let (value, keys) = (self.value(value, variables)?, self.values(keys, variables)?);
                self.note_fixed(&keys);
                self.note_fixed(std::slice::from_ref(&value));
                self.change(*place, variables, |this, whole| {
                    this.spend(whole.weight() / 8 + keys.iter().map(Value::weight).sum::<u64>())?;
                    whole.assign(&keys, value).and_then(|()| this.check_limits(whole))
                })?;
            }
            Instruction::Update(place, operator, change) => {
                if let Some(change) = self.plain_integer(change, variables)
                    && let Value::Integer(old) = *self.read(*place, variables)
                {
                    *self.slot(*place, variables) = self.arithmetic(*operator, old, change)?;
                    return Ok(Flow::Next);
                }
                let change = self.operand(change, variables)?;
                self.change(*place, variables, |this, old| this.combine(*operator, old, change))?;
            }
            Instruction::Let(pattern, value) => {
                self.value(value, variables).and_then(|value| self.bind(pattern, value))?
            }
            Instruction::Choose(pattern, options, draw) => {
                let member = self.draw(options, *draw, variables, cx.chooser())?;
                self.bind(pattern, member)?;
            }
            Instruction::Branch { .. } => {
                self.record_run(thread.next - 1);
                let coverage = cx.coverage();
                if coverage.is_wanted
                    && let Some(line) = self.program.line_at(thread.next - 1)
                    && !coverage.branches.contains(&line)
                {
                    coverage.branches.push(line);
                }
            }
            Instruction::Jump(to) => {
                if *to < thread.next {
                    let is_while = matches!(self.program.code[*to].0, Instruction::JumpUnless(..));
                    self.loops.go_round((thread.callers.len(), *to), is_while);
                } else {
                    self.loops.reach(&self.program.code, (thread.callers.len(), *to));
                }
                thread.next = *to;
            }
            Instruction::JumpUnless(test, to) => {
                if !self.holds(test, variables)? {
                    self.loops.reach(&self.program.code, (thread.callers.len(), *to));
                    thread.next = *to;
                }
            }
            Instruction::BeginLoop { slot, over } => {
                self.stack[self.base + slot] = self.value(over, variables)?;
                self.stack[self.base + slot + 1] = Value::Integer(0);
            }
            Instruction::NextRound { slot, pattern, end } => {
                let round = self.stack[self.base + slot + 1].integer()?;
                self.stack[self.base + slot + 1] = Value::Integer(round + 1);
                let member = self.stack[self.base + slot]
                    .collection()?
                    .members()
                    .nth(round as usize)
                    .cloned();
                match member {
                    Some(member) => self.bind(pattern, member)?,
                    None => thread.next = *end,
                }
            }
            Instruction::Send(kind, fields, to) => {
                let fields = match &fields[..] {
                    [] => Fields::None,
                    several => self.values(several, variables)?.into(),
                };
                let to = self.value(to, variables)?;
                self.send(*kind, &fields, &to, cx)?;
            }
            Instruction::Signal(kind, fields, layer) => {
                self.signal(*kind, fields, layer, variables, cx)?
            }
            Instruction::Deferred(_, read) => {
                let kept = |(slot, value): (usize, &Value)| {
                    if read.contains(&slot) { value.clone() } else { Value::None }
                };
                let (variables, locals) =
                    (variables.iter().enumerate().map(kept), &self.stack[self.base..]);
                let fields: Parts = variables.chain(locals.iter().cloned()).collect();
                self.spend(fields.len() as u64)?;
                cx.update_ghosts(Call::term("", thread.next - 1, fields));
            }
            Instruction::ReturnValue(value) => {
                self.result = Some(self.value(value, variables)?);
                return Ok(Flow::Finished);
            }
            Instruction::Await(condition) => {
                if !self.value(&condition.test, variables)?.truth()? {
                    // Locals that are out of scope are cleared, so that they tell no two states apart.
                    self.stack[self.base + condition.live..].fill(Value::None);
                    return Ok(Flow::Waiting);
                }
            }
            Instruction::Announce(what, value) => {
                let value =
                    value.as_ref().map_or(Ok(Value::None), |value| self.value(value, variables))?;
                cx.announce(self.announcement(what, &value)?);
            }
            Instruction::Assert(test, failure) => {
                if !self.value(test, variables)?.truth()? {
                    run_error!(failure.to_string());
                }
            }
            Instruction::Call { routine, arguments, live } => {
                let routine = &self.program.routines[*routine];
                let Definition::Procedure { body, slots } = routine.definition else {
                    unreachable!("only procedures are called as statements")
                };
                let top = self.push_arguments(arguments, variables)?;
                if thread.callers.len() == MAX_CALLS {
                    return Err(too_deep());
                }
                self.stack[self.base + live..top].fill(Value::None);
                let outer = self.enter_at(top, slots, &routine.parameters)?;
                let start = self.program.code.starts[body];
                thread.callers.push((std::mem::replace(&mut thread.next, start), outer));
            }
            Instruction::SetTimer(timer, delay) => match self.value(delay, variables)?.integer()? {
                delay @ ..0 => run_error!(say!("timer-delay-negative", delay)),
                delay => cx.change_timer(*timer, Timer::Set { delay_ticks: delay as u64 }),
            },
            Instruction::CancelTimer(timer) => cx.change_timer(*timer, Timer::Cancelled),
            Instruction::Return => {
                let Some((next, outer)) = thread.callers.pop() else { return Ok(Flow::Finished) };
                thread.next = next;
                self.loops.reach(&self.program.code, (thread.callers.len(), next));
                self.leave(outer);
            }
        }
        Ok(Flow::Next)
    }

    /// Gives `work` a context for code that neither sends, announces nor chooses.
    pub(super) fn quietly<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Context<Message>) -> T,
    ) -> T {
        let (mut effects, mut chooser, site) = (Effects::default(), Odometer::default(), self.site);
        work(self, &mut Context::new(site, &mut effects, &mut chooser))
    }

    /// Runs an instruction that a step has deferred, whose locals are on the stack.
    pub(super) fn perform_deferred(
        &mut self,
        position: usize,
        variables: &mut [Value],
    ) -> RunResult<()> {
        let (Instruction::Deferred(instruction, _), span) = &self.program.code[position] else {
            unreachable!("only such an instruction is handed over")
        };
        let performed = self.quietly(|this, cx| {
            this.perform(instruction, &mut Thread::at(position), variables, cx)
        });
        performed.map(drop).map_err(|run_error| run_error.on(*span))
    }

    /// The value of the function whose block is at `span`, and whose locals are on the stack.
    #[inline(never)]
    pub(super) fn block(&mut self, span: Span, variables: &[Value]) -> RunResult<Value> {
        let (start, loops) = (self.program.code.functions[&span], std::mem::take(&mut self.loops));
        self.spend(variables.len() as u64 / 4)?;
        self.quietly(|this, cx| this.execute(Thread::at(start), &mut Parts::from(variables), cx))?;
        self.loops = loops;
        let Some(result) = self.result.take() else {
            run_error!(say!("function-never-returns", keyword = self.program.spell("return")))
        };
        Ok(result)
    }

    /// Gives `handler` its locals, and says whether this process may run it now.
    #[inline(always)]
    pub(super) fn admits(
        &mut self,
        handler: &Handler,
        arguments: impl Iterator<Item = Value>,
        variables: &[Value],
    ) -> RunResult<bool> {
        if handler.role.is_some_and(|role| !role.contains(self.site.me())) {
            return Ok(false);
        }
        self.stack.clear();
        if !handler.parameters.is_empty() {
            arguments.take(handler.parameters.len()).for_each(|value| self.stack.push(value));
        }
        let entered = self.enter_at(0, handler.slots, &handler.parameters);
        let holds = match &handler.guard {
            Some(guard) => entered.and_then(|_| self.value(&guard.test, variables)?.truth()),
            None => entered.map(|_| true),
        };
        holds.map_err(|run_error| run_error.on(handler.heading))
    }

    /// Runs a handler that has just been admitted. If it comes to wait, it joins those that are `waiting`.
    #[inline(always)]
    pub(super) fn begin(
        &mut self,
        handler: &Handler,
        variables: &mut [Value],
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let start = self.program.code.starts[handler.body];
        self.record_run(start);
        if cx.coverage().is_wanted {
            cx.coverage().lines.extend(self.program.own_line(handler.heading));
        }
        if let Some(waiting) = self.execute(Thread::at(start), variables, cx)? {
            self.waiting.push(waiting);
        }
        Ok(())
    }

    /// Gives an input to a layer, or notes what a layer announces.
    #[inline(never)]
    fn signal(
        &mut self,
        kind: u32,
        fields: &[Expression],
        layer: &Expression,
        variables: &mut [Value],
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let (fields, layer) =
            (self.values(fields, variables)?, self.value(layer, variables)?.integer()?);
        let MessageKind { name, handlers, route, .. } = &self.program.messages[kind as usize];
        let Route::Down { first, last } = *route else {
            self.announced.push_back((kind, fields));
            return Ok(());
        };
        if !(first..=last).contains(&layer) {
            let name = name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0);
            let text = say!("layer-out-of-range", name, layer, first, last);
            // The end of the range only bounds the model, as the number of requests does.
            return Err(if layer > last {
                RunError::overrun(Overrun::Case, text)
            } else {
                RunError::new(text)
            });
        }
        let caller = (std::mem::take(&mut self.stack), self.base, std::mem::take(&mut self.loops));
        for handler in handlers.iter().filter(|handler| handler.layer == layer) {
            if self.admits(handler, fields.iter().cloned(), variables)? {
                self.begin(handler, variables, cx)?;
            }
        }
        (self.stack, self.base, self.loops) = caller;
        Ok(())
    }

    pub(super) fn send(
        &mut self,
        kind: u32,
        fields: &Fields,
        to: &Value,
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let receivers = match to {
            Value::Collection(several) if several.shape != Shape::Map => several.parts(),
            one => std::slice::from_ref(one),
        };
        let size = 4 + fields.iter().map(Value::weight).sum::<u64>() / 8;
        self.spend(size.saturating_mul(receivers.len() as u64))?;
        if self.site.system.most_liars() > 0 {
            self.check_domain(kind, fields)?;
        }
        for receiver in receivers {
            let to = self.process(receiver)?;
            let MessageKind { name, handlers, .. } = &self.program.messages[kind as usize];
            if !self.program.roles.is_empty()
                && handlers
                    .iter()
                    .chain(self.program.rules_counting(kind))
                    .all(|handler| handler.role.is_some_and(|role| !role.contains(to)))
            {
                run_error!(say!("sent-to-deaf-role", name, receiver = self.site.system.shown(to)));
            }
            if !cx.try_send(to, Message { kind, fields: fields.clone() }) {
                run_error!(say!("sent-to-stranger", name, receiver));
            }
        }
        Ok(())
    }

    pub(super) fn announcement(
        &mut self,
        what: &AnnouncementKind,
        value: &Value,
    ) -> RunResult<Announcement> {
        self.spend(4 + value.weight())?;
        Ok(match what.constructor {
            Constructor::Bare(make) => make(),
            Constructor::Declared => {
                let parts = value.collection()?.parts();
                let position = parts[0].integer()? as usize;
                Announcement::Declared(Call::term(
                    &self.program.announced[position],
                    position,
                    parts[1..].into(),
                ))
            }
            // The root has no parent, which it may announce as `none`.
            Constructor::Process(make)
                if what.word == "parent" && *value == Value::None && self.site.is_initiator() =>
            {
                make(self.site.me())
            }
            Constructor::Process(make) => make(self.process(value)?),
            Constructor::Processes(make) => make(
                value
                    .collection()?
                    .members()
                    .map(|member| self.process(member))
                    .collect::<RunResult<_>>()?,
            ),
            Constructor::Number(make) => make(natural(value)?),
            Constructor::NumberOrNone(make) => {
                make((*value != Value::None).then(|| natural(value)).transpose()?)
            }
        })
    }
}

fn natural(value: &Value) -> RunResult<u64> {
    match value.integer()? {
        number @ ..0 => run_error!(say!("negative-announced", number)),
        number => Ok(number as u64),
    }
}
