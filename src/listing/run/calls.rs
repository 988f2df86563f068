//! Enters and leaves routines, and binds their locals.

use super::evaluator::Evaluator;
use super::{RunError, RunResult, run_error};
use crate::listing::expression::{Expression, Pattern};
use crate::listing::program::{Definition, Function};
use crate::listing::stack;
use crate::listing::value::{Parts, Value};

pub(super) const MAX_CALLS: usize = 200;
/// The deepest that expressions may nest, summed over all open calls. It bounds the room on the stack.
const MAX_DEPTH: u32 = 1000;

impl Evaluator<'_> {
    /// Begins the locals of a routine, with `values` in its `parameters`. Returns the old base.
    fn enter(
        &mut self,
        slots: usize,
        parameters: &[Pattern],
        mut values: impl Iterator<Item = Value>,
    ) -> RunResult<usize> {
        self.spend(1 + slots as u64)?;
        let outer = std::mem::replace(&mut self.base, self.stack.len());
        (0..slots).for_each(|_| self.stack.push(Value::None));
        for pattern in parameters {
            let Some(value) = values.next() else { break };
            self.bind(pattern, value)?;
        }
        Ok(outer)
    }

    /// Puts the arguments of a call on the stack, and returns the position of the first.
    #[inline]
    pub(super) fn push_arguments(
        &mut self,
        arguments: &[Expression],
        variables: &[Value],
    ) -> RunResult<usize> {
        let top = self.stack.len();
        for argument in arguments {
            let value = self.value(argument, variables)?;
            self.stack.push(value);
        }
        self.spend(arguments.len() as u64).map(|()| top)
    }

    /// Begins the locals of a routine whose arguments are on the stack from `top`. Returns the old base.
    #[inline(always)]
    pub(super) fn enter_at(
        &mut self,
        top: usize,
        slots: usize,
        parameters: &[Pattern],
    ) -> RunResult<usize> {
        let is_in_place = |(position, pattern): (usize, &Pattern)| matches!(pattern, Pattern::Slot(slot, _) if *slot == position);
        if !parameters.iter().enumerate().all(is_in_place) {
            let values: Parts = self.stack.drain(top..).collect();
            return self.enter(slots, parameters, values.into_iter());
        }
        self.spend(1 + slots as u64)?;
        (self.stack.len()..top + slots).for_each(|_| self.stack.push(Value::None));
        Ok(std::mem::replace(&mut self.base, top))
    }

    #[inline]
    pub(super) fn leave(&mut self, outer: usize) {
        self.stack.truncate(std::mem::replace(&mut self.base, outer));
    }

    #[inline]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> RunResult<()> {
        match pattern {
            Pattern::Slot(slot, _) => self.stack[self.base + slot] = value,
            Pattern::Tuple(patterns) => self.unpack(patterns, &value)?,
        }
        Ok(())
    }

    fn unpack(&mut self, patterns: &[Pattern], value: &Value) -> RunResult<()> {
        match value {
            Value::Collection(whole) if !whole.is_sorted() && whole.len() == patterns.len() => {
                patterns
                    .iter()
                    .zip(whole.members())
                    .try_for_each(|(pattern, part)| self.bind(pattern, part.clone()))?;
            }
            _ => {
                run_error!(say!(
                    "value-not-unpacked",
                    value = value.described(),
                    n = patterns.len()
                ))
            }
        }
        Ok(())
    }

    pub(super) fn function(
        &mut self,
        function: &Function,
        variables: &[Value],
    ) -> RunResult<Value> {
        self.apply(function, &[], &mut [], variables)
    }

    pub(super) fn apply(
        &mut self,
        function: &Function,
        parameters: &[Pattern],
        values: &mut [Value],
        variables: &[Value],
    ) -> RunResult<Value> {
        let outer =
            self.enter(function.slots, parameters, values.iter_mut().map(std::mem::take))?;
        self.finish(function, outer, variables)
    }

    /// Evaluates the body of a function that has been entered, and leaves it.
    #[inline]
    fn finish(
        &mut self,
        function: &Function,
        outer: usize,
        variables: &[Value],
    ) -> RunResult<Value> {
        let value = self
            .value(&function.body, variables)
            .map_err(|run_error| run_error.on(function.body.span));
        self.leave(outer);
        value
    }

    pub(super) fn call(
        &mut self,
        routine: usize,
        arguments: &[Expression],
        depth: u32,
        variables: &[Value],
    ) -> RunResult<Value> {
        let routine = &self.program.routines[routine];
        let Definition::Function(function) = &routine.definition else {
            unreachable!("only functions stand in expressions")
        };
        let top = self.push_arguments(arguments, variables)?;
        (self.calls, self.depth) = (self.calls + 1, self.depth + depth);
        if self.calls > MAX_CALLS || self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let value = stack::with_room(|| {
            let outer = self.enter_at(top, function.slots, &routine.parameters)?;
            self.finish(function, outer, variables)
        });
        (self.calls, self.depth) = (self.calls - 1, self.depth - depth);
        value
    }
}

pub(super) fn too_deep() -> RunError {
    RunError::new(say!("calls-too-deep", most = MAX_CALLS))
}
