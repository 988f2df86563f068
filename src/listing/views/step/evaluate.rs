//! Evaluates expressions.

use super::{Flow, MAX_CALLS, Machine, Stop};
use crate::listing::expression::{Expression, Form, Pattern, Place};
use crate::listing::program::{Definition, Function};
use crate::listing::stack;
use crate::listing::syntax::Operator;
use crate::listing::value::{self, Shape};
use crate::listing::views::value::{Many, Tag, Thread, Value};

/// The most parts of a value, at all depths.
const MAX_SIZE: u64 = 600;

fn literal(value: &value::Value) -> Value {
    match value {
        value::Value::None => Value::None,
        &value::Value::Bool(truth) => Value::Bool(truth),
        &value::Value::Integer(number) => Value::Integer(number),
        value::Value::Infinity => Value::Infinity,
        value::Value::Symbol(symbol) => Value::Symbol(symbol.clone()),
        value::Value::Collection(whole) => {
            assert!(whole.parts().is_empty(), "a collection that is a literal is empty");
            if whole.shape == Shape::Tuple {
                Value::tuple(Tag::Plain, Vec::new())
            } else {
                Many::empty(whole.shape).into()
            }
        }
    }
}

impl Machine<'_, '_> {
    pub(super) fn slot(&mut self, place: Place) -> &mut Value {
        match place {
            Place::Variable(slot) => &mut self.run.local[self.code.first + slot],
            Place::Local(slot) => &mut self.run.stack[self.run.base + slot],
        }
    }

    pub(super) fn truth(&mut self, value: &Value) -> Flow<bool> {
        match *value {
            Value::Bool(truth) => Ok(truth),
            Value::Any => self.may_fail().map(|()| self.either()),
            _ => Err(Stop::Fails),
        }
    }

    pub(super) fn holds(&mut self, condition: &Expression) -> Flow<bool> {
        self.value(condition).and_then(|value| self.truth(&value))
    }

    pub(super) fn values(&mut self, expressions: &[Expression]) -> Flow<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Flow<Value> {
        self.spend()?;
        let value = stack::with_room(|| self.evaluate(expression))?;
        if let Form::Read(_) = expression.form { Ok(value) } else { self.bounded(value) }
    }

    /// Gives up if a new value is so large that it could go on doubling.
    pub(super) fn bounded(&mut self, value: Value) -> Flow<Value> {
        let size = value.size();
        self.operations += size / 16;
        if size > MAX_SIZE { self.beyond(phrase!("proof-large-value")) } else { Ok(value) }
    }

    fn evaluate(&mut self, expression: &Expression) -> Flow<Value> {
        let program = self.code.program;
        Ok(match &expression.form {
            Form::Literal(value) => literal(value),
            Form::Read(place @ Place::Local(_)) => self.slot(*place).clone(),
            Form::Read(Place::Variable(slot)) if program.variables[*slot].is_shared => {
                return self.beyond(phrase!("proof-shared-ghosts"));
            }
            Form::Read(place @ Place::Variable(slot)) => {
                let held = self.slot(*place).clone();
                self.read(*slot, held)?
            }
            Form::Constant(number) => self.constant_of(&program.constants[*number].value)?,
            Form::Fact(fact) => self.fact(*fact, self.me)?,
            Form::Call { routine, arguments, .. } => {
                let routine = &program.routines[*routine];
                let Definition::Function(function) = &routine.definition else {
                    unreachable!("only functions stand in expressions")
                };
                let arguments = self.values(arguments)?;
                self.apply(function, &routine.parameters, arguments)?
            }
            Form::BuiltIn(built_in, arguments) => self.built_in(*built_in, arguments)?,
            Form::VariableOf(owner, variable) => {
                let owner = self.value(owner)?;
                self.variable_of(&owner, *variable)?
            }
            Form::InTransit(_) => {
                return self.beyond(phrase!("proof-all-messages"));
            }
            Form::Index(operands) => match (self.value(&operands[0])?, self.value(&operands[1])?) {
                (Value::Many(list), _) if list.shape == Shape::List && operands[1].is_range() => {
                    self.may_fail().map(|()| Many::clone(&list).shuffled().into())?
                }
                (whole, key) => self.part(&whole, &key)?,
            },
            Form::Not(operand) => Value::Bool(!self.holds(operand)?),
            Form::Negative(operand) => {
                let operand = self.value(operand)?;
                self.operate(Operator::Subtract, &Value::Integer(0), &operand)?
            }
            Form::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let left = self.holds(&operands[0])?;
                Value::Bool(if left == (*operator == Operator::Or) {
                    left
                } else {
                    self.holds(&operands[1])?
                })
            }
            Form::Binary(Operator::Range, ends) => self.range(ends)?,
            Form::Binary(operator, operands) => {
                let (a, b) = (self.value(&operands[0])?, self.value(&operands[1])?);
                self.operate(*operator, &a, &b)?
            }
            Form::Compare(first, rest) => {
                let mut left = self.value(first)?;
                for (comparison, next) in rest {
                    let right = self.value(next)?;
                    if !self.compare(*comparison, &left, &right)? {
                        return Ok(Value::Bool(false));
                    }
                    left = right;
                }
                Value::Bool(true)
            }
            Form::If(parts) => {
                let holds = self.holds(&parts[0])?;
                self.value(&parts[if holds { 1 } else { 2 }])?
            }
            Form::Collection(Shape::Tuple, parts) => Value::tuple(Tag::Plain, self.values(parts)?),
            Form::Record(record, parts) => {
                Value::tuple(Tag::Record(record.clone()), self.values(parts)?)
            }
            Form::Collection(shape, parts) => {
                let mut whole = Many::empty(*shape);
                for parts in parts.chunks(if *shape == Shape::Map { 2 } else { 1 }) {
                    self.built(parts).and_then(|member| self.insert(&mut whole, member))?;
                }
                whole.into()
            }
            Form::Comprehension(shape, parts, clauses) => {
                self.comprehension(*shape, parts, clauses)?.into()
            }
            Form::Block(_) => {
                let next = program.code.functions[&expression.span];
                self.execute(Thread { next, base: self.run.base, callers: Vec::new() })?
                    .ok_or(Stop::Fails)?
            }
            Form::Unresolved => unreachable!("a program with errors never runs"),
        })
    }

    /// The value of a variable, given what the local state holds for it.
    pub(super) fn read(&mut self, variable: usize, held: Value) -> Flow<Value> {
        match (self.subject.extreme(self.code.first + variable), &held) {
            (Some(wanted), Value::Many(shown)) => self.extreme(shown, wanted),
            _ => Ok(held),
        }
    }

    /// A constant has one value in a whole run.
    fn constant_of(&mut self, definition: &Function) -> Flow<Value> {
        if let Form::Literal(value) = &definition.body.form {
            return Ok(literal(value));
        } else if let Some((_, known)) =
            self.run.constants.iter().find(|known| std::ptr::eq(known.0, definition))
        {
            return Ok(known.clone());
        }
        let value = self
            .every(|this| this.apply(definition, &[], Vec::new()))
            .and_then(|values| self.one_of(&values))?;
        self.run.constants.push((definition, value.clone()));
        Ok(value)
    }

    /// Begins the locals of a routine, and returns the base of those of its caller.
    pub(super) fn enter(
        &mut self,
        slots: usize,
        parameters: &[Pattern],
        values: Vec<Value>,
    ) -> Flow<usize> {
        let outer = std::mem::replace(&mut self.run.base, self.run.stack.len());
        self.run.stack.resize(self.run.base + slots, Value::None);
        parameters.iter().zip(values).try_for_each(|(pattern, value)| self.bind(pattern, value))?;
        Ok(outer)
    }

    pub(super) fn leave(&mut self, outer: usize) {
        self.run.stack.truncate(std::mem::replace(&mut self.run.base, outer));
    }

    pub(super) fn apply(
        &mut self,
        function: &Function,
        parameters: &[Pattern],
        values: Vec<Value>,
    ) -> Flow<Value> {
        self.call(function, parameters, values, |this| this.value(&function.body))
    }

    /// Does `work` among the locals of a call of `function`.
    pub(super) fn call<T>(
        &mut self,
        function: &Function,
        parameters: &[Pattern],
        values: Vec<Value>,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        if self.run.calls == MAX_CALLS {
            return self.beyond(phrase!("proof-endless-recursion"));
        }
        self.run.calls += 1;
        let (outer, member) =
            (self.enter(function.slots, parameters, values)?, self.run.member.take());
        let value = work(self)?;
        self.leave(outer);
        self.run.member = member;
        self.run.calls -= 1;
        Ok(value)
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Value) -> Flow<()> {
        match (pattern, &value) {
            (Pattern::Slot(slot, _), _) => *self.slot(Place::Local(*slot)) = value,
            (Pattern::Tuple(patterns), Value::Tuple(tuple))
                if tuple.parts.len() == patterns.len() =>
            {
                patterns
                    .iter()
                    .zip(&tuple.parts)
                    .try_for_each(|(pattern, part)| self.bind(pattern, part.clone()))?;
            }
            (Pattern::Tuple(patterns), Value::Many(_) | Value::Any) => {
                let list = self.may_fail().and_then(|()| self.collection(&value))?;
                for pattern in patterns {
                    self.member(&list).and_then(|member| self.bind(pattern, member))?;
                }
            }
            (Pattern::Tuple(_), _) => return Err(Stop::Fails),
        }
        Ok(())
    }
}
