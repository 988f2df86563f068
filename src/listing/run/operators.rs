//! What the operators do to values.

use std::cmp::Ordering;
use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{RunResult, run_error};
use crate::listing::expression::{Expression, Form};
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::value::{Collection, Parts, Shape, Value};

use crate::model::stamps::Sum;

/// Up to this many members are added or removed one by one, in place.
const FEW: usize = 4;

impl Value {
    #[inline]
    pub(super) fn truth(&self) -> RunResult<bool> {
        if let Self::Bool(truth) = *self { Ok(truth) } else { self.is_no_condition() }
    }

    #[cold]
    fn is_no_condition(&self) -> RunResult<bool> {
        run_error!(say!("value-no-condition", value = self.described()))
    }

    pub(super) fn integer(&self) -> RunResult<i64> {
        match self {
            Self::Integer(number) => Ok(*number),
            other => run_error!(say!("value-no-integer", value = other.described())),
        }
    }

    pub(super) fn collection(&self) -> RunResult<&Collection> {
        match self {
            Self::Collection(collection) => Ok(collection),
            other => {
                run_error!(say!("value-no-collection", value = other.described()))
            }
        }
    }

    /// The position of `self[key]` among the collection's parts. If a map lacks the key, the inner
    /// `Err` holds the position at which to insert it.
    fn place(&self, key: &Value) -> RunResult<Result<usize, usize>> {
        let whole = match (self, key) {
            (Self::Collection(whole), _) => whole,
            (_, Self::Symbol(field)) if field.is_field() => {
                run_error!(say!("value-no-record", value = self.described(), field = field.text()))
            }
            _ => self.collection()?,
        };
        match (whole.shape, key) {
            (_, Value::Symbol(field)) if field.is_field() => {
                let fields = self.as_record().map_or(&[][..], |record| &record.fields);
                match fields.iter().position(|own| own == field.text()) {
                    Some(position) => Ok(Ok(position)),
                    None => run_error!(say!(
                        "value-lacks-field",
                        value = self.described(),
                        field = field.text()
                    )),
                }
            }
            (Shape::Set, _) => {
                run_error!(say!("set-indexed", value = self.described()))
            }
            (Shape::Map, _) => Ok(whole.locate(key).map(|at| at + 1)),
            (_, &Self::Integer(index)) if (0..whole.len() as i64).contains(&index) => {
                Ok(Ok(index as usize))
            }
            _ => run_error!(say!("value-lacks-position", value = self.described(), position = key)),
        }
    }

    pub(super) fn part(&self, key: &Value) -> RunResult<&Value> {
        match self.place(key)? {
            Ok(at) => Ok(&self.collection()?.parts()[at]),
            Err(_) => run_error!(say!("value-lacks-key", value = self.described(), key)),
        }
    }

    /// Performs `self[keys[0]][keys[1]]… := value`.
    pub(super) fn assign(&mut self, keys: &[Value], value: Value) -> RunResult<()> {
        let Some((key, deeper)) = keys.split_first() else {
            *self = value;
            return Ok(());
        };
        match (self.place(key)?, &mut *self) {
            (Ok(at), Self::Collection(whole))
                if whole.shape != Shape::Tuple || matches!(key, Self::Symbol(_)) =>
            {
                let whole = Arc::make_mut(whole);
                let mut part = whole.replace(at, Self::None);
                let assigned = part.assign(deeper, value);
                whole.replace(at, part);
                assigned?;
            }
            (Err(at), Self::Collection(map)) if deeper.is_empty() => {
                Arc::make_mut(map).insert(at, value);
                Arc::make_mut(map).insert(at, key.clone());
            }
            (Ok(_), _) => run_error!(say!("tuple-changed", value = self.described())),
            (Err(_), _) => run_error!(say!("value-lacks-key", value = self.described(), key)),
        }
        Ok(())
    }
}

/// The order of two values of one kind. Two sets have none if neither includes the other.
pub(super) fn order(a: &Value, b: &Value) -> RunResult<Option<Ordering>> {
    use Value::{Bool, Infinity, Integer, Symbol};
    match (a, b) {
        (Symbol(x), Symbol(y)) if x.is_text() || y.is_text() => {
            run_error!(say!("texts-not-ordered", a, b))
        }
        (Integer(_) | Infinity, Integer(_) | Infinity)
        | (Symbol(_), Symbol(_))
        | (Bool(_), Bool(_)) => Ok(Some(a.cmp(b))),
        (Value::Collection(x), Value::Collection(y))
            if x.shape == y.shape && x.shape != Shape::Map =>
        {
            if x.shape == Shape::Set {
                let (small, large) = if x.len() <= y.len() { (x, y) } else { (y, x) };
                return Ok(small
                    .members()
                    .all(|member| large.contains(member))
                    .then(|| x.len().cmp(&y.len())));
            }
            match x.members().zip(y.members()).find(|(p, q)| p != q) {
                Some((p, q)) => order(p, q),
                None => Ok(Some(x.len().cmp(&y.len()))),
            }
        }
        _ => run_error!(say!("values-not-ordered", left = a.described(), right = b.described())),
    }
}

impl Comparison {
    /// Whether the comparison holds of two values that are in this order. Order does not settle `in`.
    #[inline]
    pub(in crate::listing) fn of_order(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::In | Self::NotIn => return None,
        })
    }
}

#[inline]
fn arithmetic(operator: Operator, a: i64, b: i64) -> RunResult<Value> {
    let rounds_up = |remainder: i64| remainder != 0 && (remainder < 0) != (b < 0);
    let result = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        _ if b == 0 => run_error!(say!("integer-divided-by-zero", a)),
        Operator::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(rounds_up(a % b))),
        _ => Some(a.wrapping_rem(b) + if rounds_up(a.wrapping_rem(b)) { b } else { 0 }),
    };
    match result {
        Some(result) => Ok(Value::Integer(result)),
        None => run_error!(say!("integer-overflows", a, b)),
    }
}

/// The result of an arithmetic operator on two integers, unless that fails.
pub(in crate::listing) fn exact_arithmetic(operator: Operator, a: i64, b: i64) -> Option<i64> {
    arithmetic(operator, a, b).ok()?.integer().ok()
}

/// The right side of an operator. `{x}` is so common there that it is not built as a set.
pub(super) enum Operand {
    Whole(Value),
    SetOf(Value),
}

/// Adds `member` to `set` if the operator is `+`, and removes it if the operator is `-`.
fn change_member(set: &mut Arc<Collection>, operator: Operator, member: &Value) {
    match (set.locate(member), operator) {
        (Err(at), Operator::Add) => Arc::make_mut(set).insert(at, member.clone()),
        (Ok(at), Operator::Subtract) => _ = Arc::make_mut(set).remove(at),
        _ => {}
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn operand(
        &mut self,
        expression: &Expression,
        variables: &[Value],
    ) -> RunResult<Operand> {
        match &expression.form {
            Form::Collection(Shape::Set, only) if only.len() == 1 => {
                self.value(&only[0], variables).map(Operand::SetOf)
            }
            _ => self.value(expression, variables).map(Operand::Whole),
        }
    }

    /// Replaces `a` by `a operator b`. If the operator does not work on them, `a` is left as it was.
    #[inline]
    pub(super) fn combine(
        &mut self,
        operator: Operator,
        a: &mut Value,
        b: Operand,
    ) -> RunResult<()> {
        match (operator, &mut *a, b) {
            (
                Operator::Add | Operator::Subtract,
                Value::Collection(set),
                Operand::SetOf(member),
            ) if set.shape == Shape::Set => {
                self.spend(member.weight() + set.len() as u64 / 8)?;
                self.note_fixed(std::slice::from_ref(&member));
                change_member(set, operator, &member);
                self.check_limits(a)
            }
            (_, _, Operand::SetOf(member)) => {
                let b = self.collect(Shape::Set, Parts::from_iter([member]))?;
                self.update(operator, a, &b)
            }
            (_, _, Operand::Whole(b)) => self.update(operator, a, &b),
        }
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        a: &Value,
        b: &Value,
    ) -> RunResult<bool> {
        self.spend(a.weight().min(b.weight()))?;
        if let Some(probe) = &mut self.probe {
            probe.note_comparison(comparison, a, b);
        }
        match comparison {
            Comparison::Equal | Comparison::Unequal => match (a.shape(), b.shape()) {
                (Some(x), Some(y)) if x != y && x != Shape::Tuple && y != Shape::Tuple => {
                    run_error!(say!("shapes-compared", left = a.described(), right = b.described()))
                }
                _ => {
                    check_records(a, b)?;
                    Ok((a == b) == (comparison == Comparison::Equal))
                }
            },
            Comparison::In | Comparison::NotIn => {
                let whole = b.collection()?;
                self.spend(if whole.is_sorted() { 1 } else { b.weight() })?;
                whole.members().next().map_or(Ok(()), |member| check_records(a, member))?;
                Ok(whole.contains(a) == (comparison == Comparison::In))
            }
            _ => Ok(order(a, b)?.and_then(|order| comparison.of_order(order)) == Some(true)),
        }
    }

    /// Applies any operator but `and` and `or`.
    pub(super) fn operate(
        &mut self,
        operator: Operator,
        mut a: Value,
        b: &Value,
    ) -> RunResult<Value> {
        self.update(operator, &mut a, b).map(|()| a)
    }

    #[inline]
    fn update(&mut self, operator: Operator, a: &mut Value, b: &Value) -> RunResult<()> {
        match (&*a, b) {
            (&Value::Integer(x), &Value::Integer(y)) if operator != Operator::Range => {
                self.arithmetic(operator, x, y).map(|result| *a = result)
            }
            _ => self.update_slowly(operator, a, b).and_then(|()| self.check_limits(a)),
        }
    }

    #[inline]
    pub(super) fn arithmetic(&mut self, operator: Operator, a: i64, b: i64) -> RunResult<Value> {
        if let (Some(sums), Operator::Add) = (&mut self.sums, operator) {
            sums.push(Sum { operand: a.max(b), result: a.saturating_add(b) });
        }
        if let Some(probe) = &mut self.probe {
            probe.note_arithmetic(operator, a, b);
        }
        arithmetic(operator, a, b)
    }

    fn update_slowly(&mut self, operator: Operator, a: &mut Value, b: &Value) -> RunResult<()> {
        use Operator::{Add, Multiply, Range, Subtract};
        use Shape::{List, Set, Tuple};
        if self.probe.is_some() {
            self.note_fixed(&[a.clone(), b.clone()]);
        }
        let shapes = (a.shape(), b.shape());
        *a = match (operator, &mut *a, b) {
            (Add | Subtract, Value::Infinity, Value::Integer(_))
            | (Add, Value::Integer(_) | Value::Infinity, Value::Infinity) => Value::Infinity,
            (Range, &mut Value::Integer(low), &Value::Integer(high)) => {
                self.make_room(if low > high { 0 } else { high.abs_diff(low) })?;
                Value::collect(Set, (low..=high).map(Value::Integer).collect())
            }
            (Multiply, Value::Integer(_), _) if shapes.1 == Some(List) => {
                self.operate(operator, b.clone(), a)?
            }
            (Multiply, Value::Collection(list), &Value::Integer(times)) if list.shape == List => {
                let length = (list.len() as u64).saturating_mul(times.max(0) as u64);
                self.make_room(length)?;
                Value::collect(
                    List,
                    list.members().cycle().take(length as usize).cloned().collect(),
                )
            }
            (Add | Subtract, Value::Collection(x), Value::Collection(y))
                if shapes == (Some(Set), Some(Set)) && y.len() <= FEW =>
            {
                self.spend(b.weight() + x.len() as u64 / 8)?;
                y.members().for_each(|member| change_member(x, operator, member));
                return Ok(());
            }
            (Add, Value::Collection(x), Value::Collection(y))
                if matches!(shapes, (Some(List), Some(List)) | (Some(Tuple), Some(Tuple))) =>
            {
                self.spend(b.weight() + x.len() as u64 / 8)?;
                let joined = Arc::make_mut(x);
                joined.record = None;
                y.members().for_each(|member| joined.insert(joined.len(), member.clone()));
                return Ok(());
            }
            _ => self.rebuild(operator, a, b)?,
        };
        Ok(())
    }

    fn rebuild(&mut self, operator: Operator, a: &Value, b: &Value) -> RunResult<Value> {
        use Shape::{List, Map, Set};
        self.spend(a.weight() + b.weight())?;
        let parts: Parts = match (operator, a.shape(), b.shape()) {
            (Operator::Add, Some(Set), Some(Set)) => {
                a.collection()?.members().chain(b.collection()?.members()).cloned().collect()
            }
            (Operator::Multiply, Some(Set), Some(Set))
            | (Operator::Subtract, Some(Set), Some(Set))
            | (Operator::Subtract, Some(List | Map), Some(Set | List)) => {
                let (whole, others) = (
                    a.collection()?,
                    Value::collect(Set, b.collection()?.members().cloned().collect()),
                );
                let others = others.collection()?;
                let entries = whole.parts().chunks(if whole.shape == Map { 2 } else { 1 });
                entries
                    .filter(|entry| others.contains(&entry[0]) == (operator == Operator::Multiply))
                    .flatten()
                    .cloned()
                    .collect()
            }
            (_, first, second) => {
                let (symbol, left, right) = (operator.symbol(), a.described(), b.described());
                run_error!(match (first, second) {
                    (Some(Set), None) => say!("operand-needs-set", symbol, left, right, member = b),
                    (Some(List), None) =>
                        say!("operand-needs-list", symbol, left, right, member = b),
                    _ => say!("values-not-operands", symbol, left, right),
                })
            }
        };
        Ok(Value::collect(a.collection()?.shape, parts))
    }
}

/// Refuses to compare a record with a plain tuple. They are never equal, though they may look it.
#[inline]
fn check_records(a: &Value, b: &Value) -> RunResult<()> {
    if (a.shape(), b.shape()) == (Some(Shape::Tuple), Some(Shape::Tuple))
        && let (Some(record), None) | (None, Some(record)) = (a.as_record(), b.as_record())
    {
        run_error!(say!(
            "record-compared-with-tuple",
            left = a.described(),
            right = b.described(),
            record = record.name
        ))
    }
    Ok(())
}
