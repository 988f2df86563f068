//! Compares integers and computes with them.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::{Flow, Machine, Stop};
use crate::listing::run::exact_arithmetic;
use crate::listing::syntax::Operator;
use crate::listing::views::layout::Landmark;
use crate::listing::views::value::{Count, Share, Value, Who};

/// The most stamps that one step may know of.
const MAX_STAMPS: usize = 32;
/// A lower bound is never raised above this, so that loops settle.
const MAX_BOUND: i128 = 4;

/// The orders in which two values may be.
pub(super) type Orders = &'static [Ordering];

fn certainly(order: Ordering) -> Orders {
    match order {
        Less => &[Less],
        Equal => &[Equal],
        Greater => &[Greater],
    }
}

/// The least and the greatest that an integer may be, where there is a bound.
type Bounds = (Option<i128>, Option<i128>);

/// The orders of two integers whose difference has these bounds.
fn of_difference((least, most): Bounds) -> Orders {
    let first = least.map_or(0, |least| least.signum() + 1) as usize;
    let last = most.map_or(2, |most| most.signum() + 1) as usize;
    &[Less, Equal, Greater][first..=last]
}

/// For an integer that depends only on a set of processes: its value if there is no unnamed process,
/// and the least and the most that each unnamed process adds.
fn linear(value: &Value) -> Option<(i128, i128, i128)> {
    match *value {
        Value::Integer(number) => Some((number.into(), 0, 0)),
        Value::Count(Count { offset, named, unnamed }) => Some((
            i128::from(offset) + i128::from(named.count_ones()),
            (unnamed == Share::All).into(),
            (unnamed != Share::None).into(),
        )),
        _ => None,
    }
}

pub(super) fn bounds(number: &Value) -> Bounds {
    match *number {
        _ if let Some((base, _, most)) = linear(number) => {
            (Some(base), (most == 0).then_some(base))
        }
        Value::Process(_) | Value::Id(_) | Value::Stamp(_) => (Some(1), None),
        Value::AtLeast(least) if least > i8::MIN => (Some(least.into()), None),
        _ => (None, None),
    }
}

fn difference(a: &Value, b: &Value) -> Bounds {
    if let (Some(a), Some(b)) = (linear(a), linear(b)) {
        return ((a.1 >= b.2).then_some(a.0 - b.0), (a.2 <= b.1).then_some(a.0 - b.0));
    }
    let (a, b) = (bounds(a), bounds(b));
    (a.0.zip(b.1).map(|(a, b)| a - b), a.1.zip(b.0).map(|(a, b)| a - b))
}

pub(super) fn at_least(least: Option<i128>) -> Value {
    least
        .filter(|&least| least >= 0)
        .map_or(Value::NUMBER, |least| Value::AtLeast(least.min(MAX_BOUND) as i8))
}

impl Machine<'_, '_> {
    /// The number of processes.
    pub(super) fn n(&self) -> Value {
        Value::Count(Count { offset: 0, named: (1 << self.layout.width) - 1, unnamed: Share::All })
    }

    /// The named process whose number is `value`, or `None` if it is no such number. The outer `None`
    /// means that the views do not say.
    pub(super) fn numbered(&mut self, value: &Value) -> Flow<Option<Who>> {
        match *value {
            Value::Process(who) => Ok(Some(who)),
            Value::Integer(number @ 1..) => self.landmark(Landmark::Number(number)),
            _ if *value == self.n() => self.landmark(Landmark::Last),
            _ => Ok(None),
        }
    }

    /// The process that `value` is the number of.
    pub(super) fn process(&mut self, value: &Value) -> Flow<Who> {
        match self.numbered(value)? {
            Some(who) => Ok(who),
            None if value.is_number() || *value == Value::Any => {
                self.may_fail().and_then(|()| self.anyone())
            }
            None => Err(Stop::Fails),
        }
    }

    /// The possible orders of two integers.
    pub(super) fn orders(&mut self, a: &Value, b: &Value) -> Flow<Orders> {
        let rank = |stamp| self.run.stamps.iter().position(|&known| known == stamp);
        Ok(match (a, b) {
            (&Value::Stamp(a), &Value::Stamp(b)) => certainly(rank(a).cmp(&rank(b))),
            (Value::Id(x), Value::Id(y)) if x != y || a.is_exact() => certainly(x.cmp(y)),
            (Value::Process(_), _) | (_, Value::Process(_))
                if let (Some(x), Some(y)) = (self.numbered(a)?, self.numbered(b)?) =>
            {
                let is_first = |value: &Value| *value == Value::Integer(1);
                let may_be_less = !is_first(b) && *a != self.n();
                let may_be_greater = !is_first(a) && *b != self.n();
                match (x, y) {
                    (Some(x), Some(y)) if x == y || !self.subject.by_ids => certainly(x.cmp(&y)),
                    (None, None) => {
                        of_difference(((!may_be_less).then_some(0), (!may_be_greater).then_some(0)))
                    }
                    _ if !may_be_less => &[Greater],
                    _ if !may_be_greater => &[Less],
                    _ => &[Less, Greater],
                }
            }
            _ => of_difference(difference(a, b)),
        })
    }

    /// The stamp that is `amount` more than the stamp `base`, or than 0. With no amount, any that is more.
    pub(super) fn stamp_above(&mut self, base: Option<u8>, amount: Option<i64>) -> Flow<Value> {
        let known =
            self.run.sums.iter().find(|(sum, _)| Some(*sum) == amount.map(|amount| (base, amount)));
        if let Some(&(_, stamp)) = known {
            return Ok(Value::Stamp(stamp));
        }
        let count = self.run.stamps.len();
        let first =
            self.run.stamps.iter().position(|&known| Some(known) == base).map_or(0, |at| at + 1);
        // It is below each greater stamp or equal to it, or else above them all.
        let option = self.pick(2 * (count - first) + 1)?;
        let at = first + option / 2;
        if option % 2 == 0 {
            if count == MAX_STAMPS {
                return self.beyond(phrase!("proof-step-stamps"));
            }
            self.run.stamps.insert(at, count as u8);
        }
        let stamp = self.run.stamps[at];
        self.run.sums.extend(amount.map(|amount| ((base, amount), stamp)));
        Ok(Value::Stamp(stamp))
    }

    /// Applies `+`, `-`, `*`, `/` or `mod` to two integers.
    pub(super) fn arithmetic(&mut self, operator: Operator, a: &Value, b: &Value) -> Flow<Value> {
        use Operator::{Add, And, Divide, Modulo, Multiply, Or, Range, Subtract};
        let shifted = |count: Count, by: Option<i64>| {
            let offset = i8::try_from(by?.checked_add(count.offset.into())?).ok()?;
            Some(Value::Count(Count { offset, ..count }))
        };
        let (x, y) = (bounds(a).0, bounds(b).0);
        Ok(match (operator, a, b) {
            (_, &Value::Integer(a), &Value::Integer(b)) => {
                Value::Integer(exact_arithmetic(operator, a, b).ok_or(Stop::Fails)?)
            }
            (Add, Value::Integer(_), _) => return self.arithmetic(Add, b, a),
            (Add | Subtract, _, Value::Integer(0)) => a.clone(),
            (Add, &Value::Stamp(base), &Value::Integer(amount @ 1..)) => {
                self.stamp_above(Some(base), Some(amount))?
            }
            (Add, &Value::Count(count), &Value::Integer(by))
                if let Some(sum) = shifted(count, Some(by)) =>
            {
                sum
            }
            (Subtract, &Value::Count(count), &Value::Integer(by))
                if let Some(rest) = shifted(count, by.checked_neg()) =>
            {
                rest
            }
            (Add, ..) => at_least(x.zip(y).map(|(x, y)| x + y)),
            (Subtract, ..) => at_least(difference(a, b).0),
            (Multiply, ..) => {
                at_least(x.zip(y).filter(|&(x, y)| x >= 0 && y >= 0).map(|(x, y)| x * y))
            }
            (Divide | Modulo, ..) if y < Some(1) => self.may_fail().map(|()| Value::NUMBER)?,
            (Divide, ..) => at_least(x.map(|x| x.min(0))),
            (Modulo, ..) => Value::AtLeast(0),
            (And | Or | Range, ..) => unreachable!("these are not arithmetic"),
        })
    }
}
