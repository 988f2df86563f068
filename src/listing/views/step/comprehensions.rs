//! Evaluates comprehensions. The members that a collection is sure to have get a round each, and its
//! patterns stand for any number of other rounds.

use super::{Flow, Machine, Stop};
use crate::listing::expression::{Clause, Expression, Pattern};
use crate::listing::value::Shape;
use crate::listing::views::value::{Many, Tag, Value};

impl Machine<'_, '_> {
    /// The member that `parts` give: one value, or a key and its value.
    pub(super) fn built(&mut self, parts: &[Expression]) -> Flow<Value> {
        match parts {
            [only] => self.value(only),
            entry => Ok(Value::tuple(Tag::Entry, self.values(entry)?)),
        }
    }

    pub(super) fn comprehension(
        &mut self,
        shape: Shape,
        parts: &[Expression],
        clauses: &[Clause],
    ) -> Flow<Many> {
        let mut whole = Many::empty(shape);
        match clauses.split_first() {
            None => self.built(parts).and_then(|member| self.insert(&mut whole, member))?,
            Some((Clause::If(test), rest)) if self.holds(test)? => {
                return self.comprehension(shape, parts, rest);
            }
            Some((Clause::If(_), _)) => {}
            Some((Clause::For(pattern, over), rest)) => {
                let over = self.value(over).and_then(|over| self.collection(&over))?;
                let mut sure = Many { maybe: Vec::new(), ..over.clone() };
                while !sure.is_empty() {
                    // The order of the rounds cannot matter to a set.
                    let member = if shape == Shape::Set {
                        sure.sure.remove(0).key().clone()
                    } else {
                        self.take(&mut sure, false)?
                    };
                    self.bind(pattern, member)?;
                    let round = self.comprehension(shape, parts, rest)?;
                    round
                        .sure
                        .into_iter()
                        .try_for_each(|member| self.insert(&mut whole, member))?;
                    round
                        .maybe
                        .into_iter()
                        .try_for_each(|member| self.insert_any(&mut whole, member))?;
                }
                for member in self.any_round(pattern, &over, |this| this.any_member(parts, rest))? {
                    self.insert_any(&mut whole, member)?;
                }
            }
        }
        Ok(whole)
    }

    /// All that `round` may give, with `pattern` bound to a member of `over` that is not sure.
    fn any_round(
        &mut self,
        pattern: &Pattern,
        over: &Many,
        round: impl Fn(&mut Self) -> Flow<Value>,
    ) -> Flow<Vec<Value>> {
        self.every(|this| {
            let member = this.one_of(&over.maybe)?;
            this.bind(pattern, member.key().clone())?;
            round(this).map(|value| value.unstamped())
        })
    }

    /// What any one round of a comprehension adds.
    fn any_member(&mut self, parts: &[Expression], clauses: &[Clause]) -> Flow<Value> {
        for clause in clauses {
            match clause {
                Clause::If(test) if self.holds(test)? => {}
                Clause::If(_) => return Err(Stop::Dead),
                Clause::For(pattern, over) => {
                    let over = self.value(over).and_then(|over| self.collection(&over))?;
                    self.member(&over).and_then(|member| self.bind(pattern, member))?;
                }
            }
        }
        self.built(parts)
    }

    /// Whether some round of a comprehension gives `wanted`. Rounds are taken in any order.
    pub(super) fn some_round(
        &mut self,
        test: &Expression,
        clauses: &[Clause],
        wanted: bool,
    ) -> Flow<bool> {
        match clauses.split_first() {
            None => Ok(self.holds(test)? == wanted),
            Some((Clause::If(guard), rest)) => {
                Ok(self.holds(guard)? && self.some_round(test, rest, wanted)?)
            }
            Some((Clause::For(pattern, over), rest)) => {
                let over = self.value(over).and_then(|over| self.collection(&over))?;
                let round = |this: &mut Self| this.some_round(test, rest, wanted);
                let mut results =
                    self.any_round(pattern, &over, |this| round(this).map(Value::Bool))?;
                let mut is_certain = false;
                for member in &over.sure {
                    let of_member = self.every(|this| {
                        this.bind(pattern, member.key().clone())?;
                        round(this).map(Value::Bool)
                    })?;
                    is_certain |= of_member == [Value::Bool(true)];
                    results.extend(of_member);
                }
                Ok(is_certain || results.contains(&Value::Bool(true)) && self.either())
            }
        }
    }
}
