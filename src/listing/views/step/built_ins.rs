//! The built-in values and functions.

use std::cmp::Ordering;

use super::numbers::{at_least, bounds};
use super::{Flow, Machine, Purpose, Stop};
use crate::listing::expression::{BuiltIn, Expression, Fact, Form};
use crate::listing::symbol::Symbol;
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::value::Shape;
use crate::listing::views::layout::Landmark;
use crate::listing::views::subject::{Hidden, Starters};
use crate::listing::views::value::{Many, Slot, Tag, Value};

/// A range of constants is listed if it has at most this many members.
const MAX_RANGE: i64 = 6;

impl Machine<'_, '_> {
    pub(super) fn range(&mut self, ends: &[Expression; 2]) -> Flow<Value> {
        let (low, high) = (self.value(&ends[0])?, self.value(&ends[1])?);
        let mut range = Many::empty(Shape::Set);
        match (&low, &high) {
            (&Value::Integer(low), &Value::Integer(high))
                if high.saturating_sub(low) < MAX_RANGE =>
            {
                range.sure.extend((low..=high).map(Value::Integer));
            }
            (Value::Integer(1), _) if high == self.n() => {
                return self.fact(Fact::Processes, self.me);
            }
            _ if let (Some(low), Some(high)) =
                (self.end(&ends[0], Operator::Add)?, self.end(&ends[1], Operator::Subtract)?)
                && [&low.0, &high.0].iter().any(|end| end.owner().is_some()) =>
            {
                for process in self.layout.slots().map(|slot| Value::Process(Some(slot))) {
                    let is_after = low == (Value::Integer(1), Comparison::AtMost)
                        || self.compare(low.1, &low.0, &process)?;
                    if is_after
                        && (high == (self.n(), Comparison::AtMost)
                            || self.compare(high.1, &process, &high.0)?)
                    {
                        range.sure.push(process);
                    }
                }
                range.allow(Value::OTHER);
            }
            _ if low.is_number() && high.is_number() => range.allow(at_least(bounds(&low).0)),
            _ => range.allow(self.may_fail().map(|()| Value::NUMBER)?),
        }
        Ok(range.into())
    }

    /// If the end of a range is a process, or is one step `inwards` from a process, returns that process and
    /// how the lower of it and any member compares with the higher.
    fn end(&mut self, end: &Expression, inwards: Operator) -> Flow<Option<(Value, Comparison)>> {
        let (end, comparison) = match &end.form {
            Form::Binary(operator, operands)
                if *operator == inwards && self.code.program.literal(&operands[1]) == Some(1) =>
            {
                (&operands[0], Comparison::Less)
            }
            _ => (end, Comparison::AtMost),
        };
        let end = self.value(end)?;
        let is_process = matches!(end, Value::Process(_) | Value::Integer(1)) || end == self.n();
        Ok(is_process.then_some((end, comparison)))
    }

    /// A set with any unnamed processes, and the named ones that `has` accepts.
    fn processes(
        &mut self,
        has_unnamed: bool,
        mut has: impl FnMut(&mut Self, Slot) -> bool,
    ) -> Value {
        let sure = self
            .layout
            .slots()
            .filter(|&slot| has(self, slot))
            .map(|slot| Value::Process(Some(slot)));
        Many { shape: Shape::Set, sure: sure.collect(), maybe: vec![Value::OTHER], has_unnamed }
            .into()
    }

    pub(super) fn is_root(&mut self, slot: Slot) -> Flow<bool> {
        let root = if self.subject.starters == Starters::All {
            Landmark::Number(1)
        } else {
            Landmark::Root
        };
        Ok(self.landmark(root)?.map_or_else(|| self.either(), |root| root == Some(slot)))
    }

    /// The value that `fact` has for the process in the slot `me`.
    pub(super) fn fact(&mut self, fact: Fact, me: Slot) -> Flow<Value> {
        let (subject, layout) = (self.subject, self.layout);
        Ok(match fact {
            Fact::N => self.n(),
            Fact::Processes | Fact::GhostOwners(None) => self.processes(true, |_, _| true),
            Fact::Crashed | Fact::Liars => Many::empty(Shape::Set).into(),
            Fact::Me => Value::Process(Some(me)),
            Fact::Id if subject.by_ids => Value::id_of(me),
            Fact::Id => Value::POSITIVE,
            Fact::Proposal => Value::AtLeast(0),
            Fact::Losses => self.one_of(&[Value::AtLeast(0), Value::Infinity])?,
            Fact::Fifo => Value::Bool(subject.is_fifo || self.either()),
            Fact::Vote => Value::Bool(self.is(Hidden::Vote)),
            Fact::Initiator => Value::Bool(self.is(Hidden::IsInitiator)),
            Fact::Neighbours if subject.is_complete => self.processes(true, |_, slot| slot != me),
            Fact::Neighbours if subject.is_ring => self.processes(false, |_, slot| {
                [layout.successor(me), layout.predecessor(me)].contains(&Some(slot))
            }),
            Fact::Neighbours | Fact::TreeChildren => {
                self.processes(false, |this, slot| slot != me && this.either())
            }
            Fact::Successor if subject.is_ring => Value::Process(layout.successor(me)),
            Fact::Predecessor if subject.is_ring => Value::Process(layout.predecessor(me)),
            Fact::TreeParent if self.is_root(me)? => Value::None,
            Fact::Successor | Fact::Predecessor | Fact::TreeParent => {
                self.may_fail()?;
                Value::Process(
                    Some(self.anyone()?).filter(|&other| other != Some(me)).ok_or(Stop::Dead)?,
                )
            }
            Fact::Role(_) | Fact::GhostOwners(Some(_)) => {
                return self.beyond(phrase!("proof-beyond-roles"));
            }
            Fact::Round | Fact::NextRound => {
                return self.beyond(phrase!("proof-beyond-rounds"));
            }
        })
    }

    /// The named process that a property reads, as in `p.x`.
    fn observed(&mut self, process: &Value) -> Flow<Slot> {
        match self.process(process)? {
            Some(slot) => Ok(slot),
            None => self.beyond(phrase!("proof-unnamed-processes")),
        }
    }

    /// The value of `owner.x`, or of `owner.id` if there is no `variable`.
    pub(super) fn variable_of(&mut self, owner: &Value, variable: Option<usize>) -> Flow<Value> {
        if self.purpose != Purpose::Judgement || matches!(owner, Value::Tuple(_)) {
            let field = Symbol::field(self.code.program.variable_name(variable));
            return self.part(owner, &Value::Symbol(field));
        }
        let slot = self.observed(owner)?;
        match variable {
            Some(variable) => self
                .read(variable, self.sites[usize::from(slot)][self.code.first + variable].clone()),
            None => self.fact(Fact::Id, slot),
        }
    }

    pub(super) fn built_in(&mut self, built_in: BuiltIn, arguments: &[Expression]) -> Flow<Value> {
        let decides = built_in == BuiltIn::Any;
        if let (
            BuiltIn::All | BuiltIn::Any,
            [Expression { form: Form::Comprehension(Shape::List, parts, clauses), .. }],
        ) = (built_in, arguments)
        {
            return Ok(Value::Bool(self.some_round(&parts[0], clauses, decides)? == decides));
        }
        let values = self.values(arguments)?;
        let (first, wanted) =
            (&values[0], if built_in == BuiltIn::Min { Ordering::Less } else { Ordering::Greater });
        Ok(match built_in {
            BuiltIn::Min | BuiltIn::Max if values.len() > 1 => {
                let mut best = first;
                for next in &values[1..] {
                    if self.order(next, best)? == Some(wanted) {
                        best = next;
                    }
                }
                best.clone()
            }
            BuiltIn::Min | BuiltIn::Max => {
                self.collection(first).and_then(|whole| self.extreme(&whole, wanted))?
            }
            BuiltIn::Weight | BuiltIn::WeightOf => self.may_fail().map(|()| Value::AtLeast(0))?,
            BuiltIn::NeighboursOf => {
                self.observed(first).and_then(|slot| self.fact(Fact::Neighbours, slot))?
            }
            BuiltIn::SuccessorOf => {
                self.observed(first).and_then(|slot| self.fact(Fact::Successor, slot))?
            }
            BuiltIn::PredecessorOf => {
                self.observed(first).and_then(|slot| self.fact(Fact::Predecessor, slot))?
            }
            BuiltIn::Abs
                if *first == Value::Infinity || first.is_number() && bounds(first).0 >= Some(0) =>
            {
                first.clone()
            }
            BuiltIn::Abs if first.is_number() => Value::AtLeast(0),
            BuiltIn::Abs => self.may_fail().map(|()| Value::Any)?,
            BuiltIn::Size => self.collection(first).map(|whole| self.size(&whole))?,
            BuiltIn::Sum => {
                let whole = self.collection(first)?;
                let mut members = whole.sure.iter().chain(&whole.maybe).map(Value::key);
                match () {
                    () if !members.clone().all(Value::is_number) => {
                        self.may_fail().map(|()| Value::Any)?
                    }
                    () if members.all(|member| bounds(member).0 >= Some(0)) => Value::AtLeast(0),
                    () => Value::NUMBER,
                }
            }
            BuiltIn::All | BuiltIn::Any => {
                let whole = self.collection(first)?;
                if whole
                    .sure
                    .iter()
                    .chain(&whole.maybe)
                    .any(|member| !matches!(member.key(), Value::Bool(_)))
                {
                    self.may_fail()?;
                }
                Value::Bool(self.contains(&whole, &Value::Bool(decides))? == decides)
            }
            BuiltIn::Head | BuiltIn::Last | BuiltIn::Tail => {
                let mut whole = self.collection(first)?;
                self.needs_member(&whole)?;
                match (built_in, first) {
                    _ if whole.shape == Shape::Map => return Err(Stop::Fails),
                    (BuiltIn::Tail, Value::Any) => Value::Any,
                    (BuiltIn::Tail, Value::Tuple(tuple)) => {
                        Value::tuple(Tag::Plain, tuple.parts.iter().skip(1).cloned().collect())
                    }
                    (BuiltIn::Tail, _) => self.take(&mut whole, false).map(|_| whole.into())?,
                    _ => self.take(&mut whole, built_in == BuiltIn::Last)?,
                }
            }
            BuiltIn::Sorted => {
                let mut rest = self.collection(first)?;
                let mut sorted = Many::empty(Shape::List);
                std::mem::take(&mut rest.maybe)
                    .iter()
                    .for_each(|pattern| sorted.allow(pattern.key().clone()));
                if !sorted.maybe.iter().all(Value::is_number) {
                    self.may_fail()?;
                }
                while !rest.is_empty() {
                    let least = self.extreme(&rest, Ordering::Less)?;
                    let at = rest
                        .sure
                        .iter()
                        .position(|member| *member.key() == least)
                        .expect("it is one of them");
                    rest.sure.remove(at);
                    sorted.sure.push(least);
                }
                sorted.into()
            }
        })
    }
}
