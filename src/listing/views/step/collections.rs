//! Compares any values, and works on lists, sets and maps.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use itertools::Itertools;

use super::numbers::at_least;
use super::{Flow, Machine, Stop};
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::value::Shape;
use crate::listing::views::value::{Count, Many, Share, Tag, Value};

/// A list that grows in a loop stops listing its members past this many.
const MAX_SURE: usize = 12;

impl Machine<'_, '_> {
    /// Whether `test` holds of the order of two integers.
    fn settles(&mut self, a: &Value, b: &Value, test: impl Fn(Ordering) -> bool) -> Flow<bool> {
        match self.orders(a, b)?.iter().map(|&order| test(order)).all_equal_value() {
            Ok(truth) => Ok(truth),
            Err(_) => Ok(self.either()),
        }
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Flow<bool> {
        match (a, b) {
            (Value::Any, _) | (_, Value::Any) => self.may_fail().map(|()| self.either()),
            _ if a.is_number() && b.is_number() => self.settles(a, b, Ordering::is_eq),
            (Value::Tuple(x), Value::Tuple(y)) if x.tag != y.tag => self.may_fail().map(|()| false),
            (Value::Tuple(x), Value::Tuple(y)) => self.all_equal(&x.parts, &y.parts),
            (Value::Many(x), Value::Many(y)) if x.shape != y.shape => {
                self.may_fail().map(|()| false)
            }
            (Value::Many(x), Value::Many(y)) if x.shape == Shape::List => {
                let is_longer =
                    |x: &Many, y: &Many| y.maybe.is_empty() && x.sure.len() > y.sure.len();
                match () {
                    () if x.maybe.is_empty() && y.maybe.is_empty() => {
                        self.all_equal(&x.sure, &y.sure)
                    }
                    () => Ok(!is_longer(x, y) && !is_longer(y, x) && self.either()),
                }
            }
            (Value::Many(x), Value::Many(y)) => {
                let has_same_keys = self.is_within(x, y)? && self.is_within(y, x)?;
                Ok(has_same_keys && (x.shape == Shape::Set || x.is_empty() || self.either()))
            }
            _ => Ok(a == b),
        }
    }

    fn all_equal(&mut self, a: &[Value], b: &[Value]) -> Flow<bool> {
        for (a, b) in a.iter().zip(b) {
            if !self.equal(a, b)? {
                return Ok(false);
            }
        }
        Ok(a.len() == b.len())
    }

    /// Whether some value that `pattern` covers may be equal to `value`.
    fn may_equal(&mut self, pattern: &Value, value: &Value) -> Flow<bool> {
        match (pattern, value) {
            _ if pattern.is_number() && value.is_number() => {
                Ok(self.orders(pattern, value)?.contains(&Equal))
            }
            (Value::Tuple(x), Value::Tuple(y))
                if x.tag == y.tag && x.parts.len() == y.parts.len() =>
            {
                x.parts
                    .iter()
                    .zip(&y.parts)
                    .try_fold(true, |all, (x, y)| Ok(all && self.may_equal(x, y)?))
            }
            (Value::Tuple(x), Value::Tuple(y)) if x.tag != y.tag => self.may_fail().map(|()| false),
            (Value::Any, _) | (_, Value::Any) => self.may_fail().map(|()| true),
            (Value::Many(_), Value::Many(_)) => Ok(true),
            _ => Ok(pattern == value),
        }
    }

    /// The order of two values. Two sets have none if neither includes the other.
    pub(super) fn order(&mut self, a: &Value, b: &Value) -> Flow<Option<Ordering>> {
        Ok(Some(match (a, b) {
            _ if a.is_number() && b.is_number() => {
                self.orders(a, b).and_then(|orders| self.one_of(orders))?
            }
            (Value::Infinity, Value::Infinity) => Equal,
            (Value::Infinity, _) if b.is_number() => Greater,
            (_, Value::Infinity) if a.is_number() => Less,
            (Value::Symbol(_), Value::Symbol(_)) | (Value::Bool(_), Value::Bool(_)) => a.cmp(b),
            (Value::Tuple(x), Value::Tuple(y)) => {
                for (x, y) in x.parts.iter().zip(&y.parts) {
                    let are_numbers = x.is_number() && y.is_number();
                    if are_numbers || !self.equal(x, y)? {
                        match self.order(x, y)? {
                            Some(Equal) if are_numbers => {}
                            order => return Ok(order),
                        }
                    }
                }
                x.parts.len().cmp(&y.parts.len())
            }
            (Value::Many(x), Value::Many(y)) if (x.shape, y.shape) == (Shape::Set, Shape::Set) => {
                match (self.is_within(x, y)?, self.is_within(y, x)?) {
                    (true, true) => Equal,
                    (true, false) => Less,
                    (false, true) => Greater,
                    (false, false) => return Ok(None),
                }
            }
            (Value::Any, _) | (_, Value::Any) | (Value::Many(_), Value::Many(_)) => {
                self.may_fail()?;
                return self.one_of(&[None, Some(Less), Some(Equal), Some(Greater)]);
            }
            _ => return Err(Stop::Fails),
        }))
    }

    pub(super) fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Flow<bool> {
        use Comparison::{AtLeast, AtMost, In, NotIn, Unequal};
        let holds = |order| comparison.of_order(order) == Some(true);
        match comparison {
            In | NotIn => {
                let whole = self.collection(b)?;
                Ok(self.contains(&whole, a)? == (comparison == In))
            }
            Comparison::Equal | Unequal => Ok(self.equal(a, b)? != (comparison == Unequal)),
            _ if a.is_number() && b.is_number() => self.settles(a, b, holds),
            Comparison::Less | AtMost | Comparison::Greater | AtLeast => {
                Ok(self.order(a, b)?.is_some_and(holds))
            }
        }
    }

    /// `value` as a collection. A tuple counts as a list.
    pub(super) fn collection(&mut self, value: &Value) -> Flow<Many> {
        match value {
            Value::Many(many) => Ok(Many::clone(many)),
            Value::Tuple(tuple) => {
                let mut list = Many::empty(Shape::List);
                tuple.parts.iter().try_for_each(|part| self.insert(&mut list, part.clone()))?;
                Ok(list)
            }
            Value::Any => self
                .may_fail()
                .map(|()| Many { maybe: vec![Value::Any], ..Many::empty(Shape::List) }),
            _ => Err(Stop::Fails),
        }
    }

    /// The position among the sure members of `whole` of the first whose key is `key`.
    fn locate(&mut self, whole: &Many, key: &Value) -> Flow<Option<usize>> {
        for (position, member) in whole.sure.iter().enumerate() {
            if self.equal(member.key(), key)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// The patterns of `whole` that may cover a member whose key is `key`.
    fn matching<'m>(&mut self, whole: &'m Many, key: &Value) -> Flow<Vec<&'m Value>> {
        let matches = whole
            .maybe
            .iter()
            .map(|pattern| Ok(self.may_equal(pattern.key(), key)?.then_some(pattern)));
        matches.flatten_ok().collect()
    }

    pub(super) fn contains(&mut self, whole: &Many, key: &Value) -> Flow<bool> {
        Ok(whole.has_unnamed && *key == Value::OTHER
            || self.locate(whole, key)?.is_some()
            || !self.matching(whole, key)?.is_empty() && self.either())
    }

    fn is_within(&mut self, part: &Many, whole: &Many) -> Flow<bool> {
        for member in &part.sure {
            if !self.contains(whole, member.key())? {
                return Ok(false);
            }
        }
        Ok(part.maybe.iter().all(|pattern| whole.has_unnamed && *pattern == Value::OTHER)
            || self.either())
    }

    /// Adds a member to a set, to the end of a list, or to a map in place of any with its key.
    pub(super) fn insert(&mut self, whole: &mut Many, member: Value) -> Flow<()> {
        let known =
            if whole.shape == Shape::List { None } else { self.locate(whole, member.key())? };
        match known {
            Some(at) if whole.shape == Shape::Map => {
                let entry = vec![whole.sure[at].key().clone(), member.parts()[1].clone()];
                whole.sure[at] = Value::tuple(Tag::Entry, entry);
            }
            Some(_) => {}
            None if member.is_exact() && whole.sure.len() < MAX_SURE => whole.sure.push(member),
            None => whole.allow(member),
        }
        Ok(())
    }

    /// Notes that `whole` may have been given members that `pattern` covers, any number of times.
    pub(super) fn insert_any(&mut self, whole: &mut Many, pattern: Value) -> Flow<()> {
        if whole.shape == Shape::Map {
            for at in 0..whole.sure.len() {
                if self.may_equal(pattern.key(), whole.sure[at].key())? {
                    return self.beyond(phrase!("proof-repeated-key"));
                }
            }
        }
        whole.allow(pattern);
        Ok(())
    }

    /// Any member of `whole`, or any key.
    pub(super) fn member(&mut self, whole: &Many) -> Flow<Value> {
        let at = self.pick(whole.sure.len() + whole.maybe.len())?;
        Ok(whole.sure.iter().chain(&whole.maybe).nth(at).expect("it is one of them").key().clone())
    }

    /// Takes the first member out of `whole`, or the last, and gives its key. `whole` must not be empty.
    pub(super) fn take(&mut self, whole: &mut Many, is_last: bool) -> Flow<Value> {
        let count = whole.sure.len();
        let are_numbered = !self.subject.by_ids
            && whole.sure.iter().all(|member| matches!(member.key(), Value::Process(_)));
        let are_ids = whole.sure.iter().all(|member| matches!(member.key(), Value::Id(_)));
        if whole.shape != Shape::List {
            whole.sure.sort();
        }
        let sure = match whole.shape == Shape::List || are_numbered || are_ids {
            true if is_last => count.saturating_sub(1)..count,
            true => 0..count.min(1),
            false => 0..count,
        };
        let option = self.pick(sure.len() + whole.maybe.len())?;
        whole.has_unnamed = false;
        Ok(match option.checked_sub(sure.len()) {
            None => whole.sure.remove(sure.start + option).key().clone(),
            Some(at) => whole.maybe[at].key().clone(),
        })
    }

    /// Notes that the code fails if `whole` is empty.
    pub(super) fn needs_member(&self, whole: &Many) -> Flow<()> {
        if whole.sure.is_empty() { self.may_fail() } else { Ok(()) }
    }

    /// The least member of `whole` if `wanted` is `Less`, and else the greatest.
    pub(super) fn extreme(&mut self, whole: &Many, wanted: Ordering) -> Flow<Value> {
        self.needs_member(whole)?;
        let keys = || whole.sure.iter().chain(&whole.maybe).map(Value::key);
        let is_total = keys().all(|key| key.is_number() || *key == Value::Infinity)
            || keys().all(|key| {
                matches!(key, Value::Tuple(_)) && key.parts().iter().all(Value::is_number)
            });
        let best = self.member(whole)?;
        if !is_total {
            return self.may_fail().map(|()| best);
        }
        for member in &whole.sure {
            if self.order(member.key(), &best)? == Some(wanted) {
                return Err(Stop::Dead);
            }
        }
        Ok(best)
    }

    pub(super) fn size(&mut self, whole: &Many) -> Value {
        let keys = || whole.sure.iter().chain(&whole.maybe).map(Value::key);
        let is_of_processes = whole.shape != Shape::List
            && keys().all(|key| key.owner().is_some())
            && keys().map(std::mem::discriminant).all_equal()
            && !whole.maybe.iter().any(Value::is_exact);
        let unnamed = match () {
            () if whole.has_unnamed => Share::All,
            () if whole.maybe.is_empty() => Share::None,
            () => Share::Unknown,
        };
        if is_of_processes {
            let named =
                keys().filter_map(|key| key.owner()?).fold(0, |bits, slot| bits | 1 << slot);
            Value::Count(Count { offset: 0, named, unnamed })
        } else if whole.maybe.is_empty() {
            Value::Integer(whole.sure.len() as i64)
        } else {
            at_least(Some(whole.sure.len() as i128))
        }
    }

    /// Applies any operator but `and`, `or` and `..`.
    pub(super) fn operate(&mut self, operator: Operator, a: &Value, b: &Value) -> Flow<Value> {
        use Operator::{Add, Multiply, Subtract};
        use Shape::{List, Map, Set};
        match (operator, a, b) {
            _ if a.is_number() && b.is_number() => self.arithmetic(operator, a, b),
            (_, Value::Any, _) | (_, _, Value::Any) => self.may_fail().map(|()| Value::Any),
            (Add | Subtract, Value::Infinity, _) if b.is_number() => Ok(Value::Infinity),
            (Add, _, Value::Infinity) if a.is_number() || *a == Value::Infinity => {
                Ok(Value::Infinity)
            }
            (Multiply, Value::Many(list), times) | (Multiply, times, Value::Many(list))
                if list.shape == List && times.is_number() =>
            {
                Ok(Many::clone(list).shuffled().into())
            }
            (Add, Value::Tuple(x), Value::Tuple(y)) => {
                Ok(Value::tuple(Tag::Plain, [&x.parts[..], &y.parts].concat()))
            }
            (_, Value::Many(x), Value::Many(y)) => {
                let mut result = Many::clone(x);
                match (operator, x.shape, y.shape) {
                    (Add, Set, Set) | (Add, List, List) => {
                        y.sure
                            .iter()
                            .try_for_each(|member| self.insert(&mut result, member.clone()))?;
                        y.maybe.iter().for_each(|pattern| result.allow(pattern.clone()));
                        result.has_unnamed |= y.has_unnamed;
                    }
                    (Multiply | Subtract, Set, Set) | (Subtract, List | Map, Set | List) => {
                        result.sure.clear();
                        for member in &x.sure {
                            if self.contains(y, member.key())? == (operator == Multiply) {
                                result.sure.push(member.clone());
                            }
                        }
                        let is_named = |member: &Value| matches!(member, Value::Process(Some(_)));
                        if operator == Multiply {
                            result.has_unnamed &= y.has_unnamed;
                            result.maybe.retain(|_| !y.is_empty());
                        } else {
                            result.has_unnamed &= y.sure.iter().chain(&y.maybe).all(is_named);
                        }
                    }
                    _ => return Err(Stop::Fails),
                }
                Ok(result.into())
            }
            _ => Err(Stop::Fails),
        }
    }

    /// The positions of a tuple that `key` may mean.
    fn position(&mut self, tag: &Tag, length: usize, key: &Value) -> Flow<usize> {
        match (key, tag) {
            (Value::Symbol(field), Tag::Record(record)) if field.is_field() => {
                record.fields.iter().position(|own| own == field.text()).ok_or(Stop::Fails)
            }
            (&Value::Integer(at), _) => {
                usize::try_from(at).ok().filter(|&at| at < length).ok_or(Stop::Fails)
            }
            _ if key.is_number() || *key == Value::Any => {
                self.may_fail().and_then(|()| self.pick(length))
            }
            _ => Err(Stop::Fails),
        }
    }

    /// The value of `whole[key]`.
    pub(super) fn part(&mut self, whole: &Value, key: &Value) -> Flow<Value> {
        match whole {
            Value::Any => self.may_fail().map(|()| Value::Any),
            Value::Tuple(tuple) => {
                Ok(tuple.parts[self.position(&tuple.tag, tuple.parts.len(), key)?].clone())
            }
            Value::Many(map) if map.shape == Shape::Map => {
                let entry = match self.locate(map, key)? {
                    Some(at) => &map.sure[at],
                    None => self
                        .may_fail()
                        .and_then(|()| self.matching(map, key))
                        .and_then(|entries| self.one_of(&entries))?,
                };
                Ok(entry.parts().get(1).cloned().unwrap_or(Value::Any))
            }
            Value::Many(list) if list.shape == Shape::List => match *key {
                Value::Integer(at) if list.maybe.is_empty() => usize::try_from(at)
                    .ok()
                    .and_then(|at| list.sure.get(at))
                    .cloned()
                    .ok_or(Stop::Fails),
                Value::Integer(0) => {
                    self.needs_member(list).and_then(|()| self.take(&mut Many::clone(list), false))
                }
                _ => self.may_fail().and_then(|()| self.member(list)),
            },
            _ => Err(Stop::Fails),
        }
    }

    /// `whole` after `whole[keys[0]][keys[1]]… := value`.
    pub(super) fn assigned(&mut self, whole: &Value, keys: &[Value], value: Value) -> Flow<Value> {
        let Some((key, deeper)) = keys.split_first() else { return Ok(value) };
        match whole {
            Value::Any => self.may_fail().map(|()| Value::Any),
            Value::Tuple(tuple) if matches!(key, Value::Symbol(_)) => {
                let (at, mut parts) =
                    (self.position(&tuple.tag, tuple.parts.len(), key)?, tuple.parts.clone());
                parts[at] = self.assigned(&parts[at], deeper, value)?;
                Ok(Value::tuple(tuple.tag.clone(), parts))
            }
            Value::Many(many) if many.shape != Shape::Set => {
                let old = if deeper.is_empty() { Value::None } else { self.part(whole, key)? };
                let (new, mut many) = (self.assigned(&old, deeper, value)?, Many::clone(many));
                if many.shape == Shape::Map {
                    self.insert(&mut many, Value::tuple(Tag::Entry, vec![key.clone(), new]))?;
                } else {
                    self.may_fail()?;
                    many = many.shuffled();
                    many.allow(new);
                }
                Ok(many.into())
            }
            _ => Err(Stop::Fails),
        }
    }
}
