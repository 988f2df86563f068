//! Evaluates expressions.

use std::borrow::Cow;

use super::RunResult;
use super::evaluator::Evaluator;
use crate::listing::expression::{Clause, Expression, Fact, Form, Place};
use crate::listing::stack;
use crate::listing::syntax::Operator;
use crate::listing::value::{Parts, Shape, Value};

impl Evaluator<'_> {
    /// Tells any probe of values that go into a collection, or pick something out of one.
    #[inline(always)]
    pub(super) fn note_fixed(&mut self, values: &[Value]) {
        if let Some(probe) = &mut self.probe {
            probe.note_fixed(values);
        }
    }

    #[inline(always)]
    pub(super) fn variable<'v>(&self, slot: usize, variables: &'v [Value]) -> &'v Value {
        if let Some(probe) = &self.probe {
            probe.note_read(slot);
        }
        &variables[slot]
    }

    #[inline]
    pub(super) fn read<'v>(&'v self, place: Place, variables: &'v [Value]) -> &'v Value {
        match place {
            Place::Variable(slot) => self.variable(slot, variables),
            Place::Local(slot) => &self.stack[self.base + slot],
        }
    }

    #[inline]
    pub(super) fn values(
        &mut self,
        expressions: &[Expression],
        variables: &[Value],
    ) -> RunResult<Parts> {
        let mut values = Parts::new();
        for expression in expressions {
            values.push(self.value(expression, variables)?);
        }
        self.spend(values.len() as u64).map(|()| values)
    }

    #[inline(always)]
    pub(super) fn value(
        &mut self,
        expression: &Expression,
        variables: &[Value],
    ) -> RunResult<Value> {
        match &expression.form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Read(place) => Ok(self.read(*place, variables).clone()),
            _ if self.program.is_deep => self.compound_with_room(expression, variables),
            _ => self.compound(expression, variables),
        }
    }

    /// Whether a condition holds. The commonest conditions are tested without building a value.
    #[inline(always)]
    pub(super) fn holds(&mut self, condition: &Expression, variables: &[Value]) -> RunResult<bool> {
        match &condition.form {
            Form::Read(place) => return self.read(*place, variables).truth(),
            Form::Fact(Fact::Initiator) => {
                return self.spend(1).map(|()| self.site.is_initiator());
            }
            Form::Compare(left, rest)
                if self.probe.is_none()
                    && let [(comparison, right)] = &rest[..]
                    && let Some(left) = self.plain_integer(left, variables)
                    && let Some(right) = self.plain_integer(right, variables)
                    && let Some(holds) = comparison.of_order(left.cmp(&right)) =>
            {
                return self.spend(2).map(|()| holds);
            }
            _ => {}
        }
        self.value(condition, variables)?.truth()
    }

    /// The value of `expression`, if it is a literal or a name whose value is an integer.
    #[inline(always)]
    pub(super) fn plain_integer(
        &self,
        expression: &Expression,
        variables: &[Value],
    ) -> Option<i64> {
        let value = match &expression.form {
            Form::Literal(value) => value,
            Form::Read(place) => self.read(*place, variables),
            _ => return None,
        };
        if let Value::Integer(number) = *value { Some(number) } else { None }
    }

    /// Evaluates an expression that is only looked at. A literal or a variable is borrowed, which
    /// saves changing the reference count of a collection.
    #[inline]
    fn borrowed<'v>(
        &mut self,
        expression: &'v Expression,
        variables: &'v [Value],
    ) -> RunResult<Cow<'v, Value>> {
        match &expression.form {
            Form::Literal(value) => Ok(Cow::Borrowed(value)),
            Form::Read(Place::Variable(slot)) => Ok(Cow::Borrowed(self.variable(*slot, variables))),
            _ => self.value(expression, variables).map(Cow::Owned),
        }
    }

    #[cold]
    fn compound_with_room(
        &mut self,
        expression: &Expression,
        variables: &[Value],
    ) -> RunResult<Value> {
        stack::with_room(|| self.compound(expression, variables))
    }

    fn compound(&mut self, expression: &Expression, variables: &[Value]) -> RunResult<Value> {
        self.spend(1)?;
        match &expression.form {
            Form::Literal(_) | Form::Read(_) => unreachable!("these are not compound"),
            Form::Unresolved => unreachable!("a program with errors never runs"),
            Form::Constant(number) => Ok(self.shared().constants[*number]
                .get()
                .expect("a constant sees only those above it")
                .clone()),
            Form::Fact(fact) => self.fact(*fact),
            Form::BuiltIn(built_in, arguments) => self.built_in(*built_in, arguments, variables),
            Form::Call { routine, arguments, depth } => {
                self.call(*routine, arguments, *depth, variables)
            }
            Form::VariableOf(process, variable) => self
                .value(process, variables)
                .and_then(|p| self.variable_of(&p, *variable, variables)),
            Form::InTransit(kind) => self.in_transit(*kind),
            Form::Block(_) => self.block(expression.span, variables),
            Form::Record(record, parts) => {
                let record = Value::record(record.clone(), self.values(parts, variables)?);
                self.note_fixed(std::slice::from_ref(&record));
                self.check_limits(&record).map(|()| record)
            }
            Form::Index(operands) => {
                let whole = self.borrowed(&operands[0], variables)?;
                let key = self.value(&operands[1], variables)?;
                self.spend(key.weight())?;
                self.note_fixed(std::slice::from_ref(&key));
                if operands[1].is_range() && whole.shape() == Some(Shape::List) {
                    let positions = key.collection()?.members();
                    let slice = positions
                        .map(|position| whole.part(position).cloned())
                        .collect::<RunResult<_>>()?;
                    return self.collect(Shape::List, slice);
                }
                whole.part(&key).cloned()
            }
            Form::Not(operand) => Ok(Value::Bool(!self.holds(operand, variables)?)),
            Form::Negative(operand) => {
                let number = Value::Integer(self.value(operand, variables)?.integer()?);
                self.operate(Operator::Subtract, Value::Integer(0), &number)
            }
            Form::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let left = self.holds(&operands[0], variables)?;
                Ok(Value::Bool(if left == (*operator == Operator::Or) {
                    left
                } else {
                    self.holds(&operands[1], variables)?
                }))
            }
            Form::Binary(operator, operands) => {
                let mut left = self.value(&operands[0], variables)?;
                let right = self.operand(&operands[1], variables)?;
                self.combine(*operator, &mut left, right).map(|()| left)
            }
            Form::Compare(first, rest) => {
                let mut left = self.borrowed(first, variables)?;
                for (comparison, next) in rest {
                    let right = self.borrowed(next, variables)?;
                    if !self.compare(*comparison, &left, &right)? {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Ok(Value::Bool(true))
            }
            Form::If(parts) => {
                let holds = self.value(&parts[0], variables)?.truth()?;
                self.value(&parts[if holds { 1 } else { 2 }], variables)
            }
            Form::Collection(shape, parts) => {
                self.values(parts, variables).and_then(|parts| self.collect(*shape, parts))
            }
            Form::Comprehension(shape, parts, clauses) => {
                self.comprehension(*shape, parts, clauses, variables)
            }
        }
    }

    pub(super) fn collect(&mut self, shape: Shape, parts: Parts) -> RunResult<Value> {
        self.note_fixed(&parts);
        // Sorting compares the members, so they are paid for first.
        let weight = parts.iter().map(Value::weight).fold(0, u64::saturating_add);
        self.check_parts(weight)?;
        self.spend(if matches!(shape, Shape::Set | Shape::Map) { weight } else { 1 })?;
        let value = Value::collect(shape, parts);
        self.check_limits(&value).map(|()| value)
    }

    fn comprehension(
        &mut self,
        shape: Shape,
        parts: &[Expression],
        clauses: &[Clause],
        variables: &[Value],
    ) -> RunResult<Value> {
        let mut all = Parts::new();
        self.rounds(clauses, variables, &mut |this| {
            all.extend(this.values(parts, variables)?);
            Ok(true)
        })?;
        self.collect(shape, all)
    }

    /// Calls `round` for each binding that the clauses give, until it returns false. Returns whether
    /// every round returned true.
    pub(super) fn rounds(
        &mut self,
        clauses: &[Clause],
        variables: &[Value],
        round: &mut dyn FnMut(&mut Self) -> RunResult<bool>,
    ) -> RunResult<bool> {
        match clauses.split_first() {
            None => round(self),
            Some((Clause::If(test), rest)) => {
                Ok(!self.value(test, variables)?.truth()? || self.rounds(rest, variables, round)?)
            }
            Some((Clause::For(pattern, over), rest)) => {
                for member in self.value(over, variables)?.collection()?.members() {
                    self.spend(1)?;
                    self.bind(pattern, member.clone())?;
                    if !self.rounds(rest, variables, round)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }
}
