//! Gives a value the one form that views have for its place, or else widens that form.

use super::numbers::bounds;
use super::{Flow, Machine, Purpose, Stop};
use crate::listing::expression::Place;
use crate::listing::value::Shape;
use crate::listing::views::abstraction::{
    Abstraction, CollectionForm, Form, FormId, Reading, Rule,
};
use crate::listing::views::value::{Count, Many, Share, Tuple, Value};

/// A variable keeps at most this many integers as they are, and any other place the second number.
const MAX_INTEGERS: (usize, usize) = (4, 2);
/// A counter is at most this far from the size of its set.
const MAX_OFFSET: i64 = 2;
/// Nothing is kept of values that nest deeper than this, nor of a place that has more kinds of tuple.
const MAX_DEPTH: u8 = 5;
const MAX_TUPLES: usize = 32;

impl Machine<'_, '_> {
    /// Assigns to a local or a variable. A variable's integer gets its form at once, so that all its uses agree.
    pub(super) fn store(&mut self, place: Place, mut value: Value) -> Flow<()> {
        if let Place::Variable(slot) = place
            && value.is_number()
        {
            value = self.fit_part(self.code.first + slot, &value)?;
        }
        *self.slot(place) = self.bounded(value)?;
        Ok(())
    }

    /// Gives every variable its form.
    pub(super) fn refit(&mut self) -> Flow<()> {
        for position in 0..self.subject.matters.len() {
            let fitted = self.fit_part(position, &self.run.local[position].clone())?;
            self.run.local[position] =
                self.abstraction.opened(Abstraction::form_of(position), &fitted, self.layout.width);
        }
        Ok(())
    }

    /// Fits a part of the local state. That of an unnamed process is never kept, so it widens no form.
    pub(super) fn fit_part(&mut self, position: usize, value: &Value) -> Flow<Value> {
        match self.purpose {
            Purpose::Interference if value.is_number() => {
                match self.number(Abstraction::form_of(position), value)? {
                    Some(fitted) => Ok(fitted),
                    None => Ok(Value::NUMBER),
                }
            }
            Purpose::Interference => Ok(Value::Any),
            Purpose::Step | Purpose::Judgement => self.fit(Abstraction::form_of(position), value),
        }
    }

    /// If the variable at `position` is a counter, adds the process that causes the step to its set, or removes it.
    ///
    /// An unnamed process is taken to be missing from the set, or to be in it. The views that name it check that.
    pub(super) fn count(&mut self, position: usize, is_added: bool) -> Flow<bool> {
        let form = Abstraction::form_of(position);
        let counted = self.run.member.clone().unwrap_or(Value::Process(self.run.cause));
        match (self.abstraction.forms[form].reading, &mut self.run.local[position], counted) {
            (Reading::Exact, ..) if self.subject.tallies.contains(&position) => {
                self.reread(form, Reading::Counter)
            }
            (Reading::Process, ..) => self.reread(form, Reading::Counter),
            (Reading::Counter, Value::Count(_), Value::Process(None)) => Ok(true),
            (Reading::Counter, Value::Count(count), Value::Process(Some(slot)))
                if (count.named >> slot & 1 == 0) == is_added
                    || !self.abstraction.applies(Rule::DistinctSenders) =>
            {
                count.named = count.named & !(1 << slot) | u8::from(is_added) << slot;
                Ok(true)
            }
            (Reading::Counter, ..) => self.reread(form, Reading::Stamp),
            (Reading::Exact | Reading::Id | Reading::Stamp | Reading::Number, ..) => Ok(false),
        }
    }

    /// Moves the integers of `form` on to `reading`, or to the first later one that is allowed.
    fn reread<T>(&mut self, form: FormId, reading: Reading) -> Flow<T> {
        let keeps_stamps = self.abstraction.precision.keeps_stamps;
        if self.abstraction.forms[form].reading == Reading::Counter {
            // A count is no exact value, so collections may have stopped listing their members for its sake.
            self.abstraction
                .forms
                .iter_mut()
                .flat_map(|form| &mut form.collections)
                .for_each(|own| own.is_listed = true);
        }
        let form = &mut self.abstraction.forms[form];
        form.reading = match reading {
            _ if reading <= form.reading => Reading::Number,
            Reading::Counter if form.is_variable => reading,
            Reading::Counter | Reading::Stamp if keeps_stamps => Reading::Stamp,
            Reading::Counter | Reading::Stamp => Reading::Number,
            Reading::Exact | Reading::Process | Reading::Id | Reading::Number => reading,
        };
        form.constants.retain(|constant| !constant.is_number());
        Err(Stop::Restart)
    }

    /// Notes that `form` allows more. That changes no view, unless the form is that of a member.
    fn has_grown(&self, form: FormId) -> Flow<()> {
        if self.abstraction.forms[form].is_member { Err(Stop::Restart) } else { Ok(()) }
    }

    fn new_form(&mut self, outer: FormId, is_member: bool) -> FormId {
        let forms = &mut self.abstraction.forms;
        let (depth, is_member) = (forms[outer].depth + 1, is_member || forms[outer].is_member);
        forms.push(Form { depth, is_member, is_any: depth > MAX_DEPTH, ..Form::default() });
        forms.len() - 1
    }

    fn constant(&mut self, form: FormId, value: &Value) -> Flow<Value> {
        let constants = &mut self.abstraction.forms[form].constants;
        if !constants.contains(value) {
            constants.push(value.clone());
            self.has_grown(form)?;
        }
        Ok(value.clone())
    }

    /// `value` as a view holds it in a place of this `form`.
    pub(super) fn fit(&mut self, form: FormId, value: &Value) -> Flow<Value> {
        self.operations += 1;
        match value {
            _ if self.abstraction.forms[form].is_any => Ok(Value::Any),
            Value::None | Value::Bool(_) | Value::Infinity | Value::Symbol(_) => {
                self.constant(form, value)
            }
            Value::Integer(_)
            | Value::Process(_)
            | Value::Id(_)
            | Value::Stamp(_)
            | Value::Count(_)
            | Value::AtLeast(_) => {
                if let Some(fitted) = self.number(form, value)? {
                    return Ok(fitted);
                }
                let reading = self.abstraction.forms[form].reading;
                let wanted = match value {
                    Value::Process(_) => Reading::Process,
                    Value::Id(_) => Reading::Id,
                    _ if *value == self.n() && reading == Reading::Exact => Reading::Process,
                    Value::Integer(_) | Value::Count(_) if reading < Reading::Counter => {
                        Reading::Counter
                    }
                    _ => Reading::Stamp,
                };
                self.reread(form, wanted)
            }
            Value::Tuple(tuple) => self.tuple(form, tuple),
            Value::Many(many) => self.many(form, many),
            Value::Any => self.give_up_on(form),
        }
    }

    fn give_up_on(&mut self, form: FormId) -> Flow<Value> {
        self.abstraction.forms[form].is_any = true;
        Err(Stop::Restart)
    }

    /// An integer under the reading of `form`, if that can hold it.
    fn number(&mut self, form: FormId, value: &Value) -> Flow<Option<Value>> {
        let Form { reading, ref constants, is_variable, .. } = self.abstraction.forms[form];
        let most = if is_variable { MAX_INTEGERS.0 } else { MAX_INTEGERS.1 };
        let has_room = constants.contains(value)
            || constants.iter().filter(|constant| constant.is_number()).count() < most;
        let counter = |count| Some(Value::Count(Count { unnamed: Share::Unknown, ..count }));
        let least = bounds(value).0;
        Ok(match (reading, value) {
            (Reading::Number, _) => Some(Value::NUMBER),
            (Reading::Counter, &Value::Integer(offset))
                if (-MAX_OFFSET..=MAX_OFFSET).contains(&offset) =>
            {
                counter(Count { offset: offset as i8, named: 0, unnamed: Share::None })
            }
            (Reading::Counter, &Value::Count(count))
                if i64::from(count.offset).abs() <= MAX_OFFSET =>
            {
                counter(count)
            }
            (Reading::Counter, _) => None,
            (Reading::Exact, Value::Integer(_)) | (_, Value::Integer(..=0)) if has_room => {
                Some(self.constant(form, value)?)
            }
            (Reading::Process, _)
                if matches!(value, Value::Process(_) | Value::Integer(1)) || *value == self.n() =>
            {
                self.numbered(value)?.map(Value::Process)
            }
            (Reading::Id, Value::Id(_)) | (Reading::Stamp, Value::Stamp(_)) => Some(value.clone()),
            (Reading::Stamp, &Value::Integer(amount @ 1..)) => {
                Some(self.stamp_above(None, Some(amount))?)
            }
            (Reading::Stamp, Value::Integer(_)) => None,
            (Reading::Stamp, _) if least == Some(0) && self.either() => {
                Some(self.constant(form, &Value::Integer(0))?)
            }
            (Reading::Stamp, _) if least >= Some(0) => Some(self.stamp_above(None, None)?),
            (Reading::Exact | Reading::Process | Reading::Id | Reading::Stamp, _) => None,
        })
    }

    fn tuple(&mut self, form: FormId, Tuple { tag, parts }: &Tuple) -> Flow<Value> {
        if self.abstraction.parts_of(form, tag, parts.len()).is_none() {
            if self.abstraction.forms[form].tuples.len() >= MAX_TUPLES
                && self.abstraction.forms[form].is_variable
            {
                return self.give_up_on(form);
            }
            let forms = parts.iter().map(|_| self.new_form(form, false)).collect();
            self.abstraction.forms[form].tuples.push((tag.clone(), forms));
            self.has_grown(form)?;
        }
        let mut fitted = Vec::with_capacity(parts.len());
        for (position, part) in parts.iter().enumerate() {
            let form =
                self.abstraction.parts_of(form, tag, parts.len()).expect("it has been added")
                    [position];
            fitted.push(self.fit(form, part)?);
        }
        Ok(Value::tuple(tag.clone(), fitted))
    }

    fn many(&mut self, form: FormId, many: &Many) -> Flow<Value> {
        let Some(own) = self.abstraction.collection_of(form, many.shape) else {
            let member = self.new_form(form, true);
            self.abstraction.forms[form].collections.push(CollectionForm {
                shape: many.shape,
                member,
                is_listed: true,
            });
            return self.has_grown(form).and_then(|()| self.many(form, many));
        };
        let unlisted = if own.is_listed { &[][..] } else { &many.sure };
        let mut may_miss_one = false;
        for pattern in many.maybe.iter().chain(unlisted) {
            may_miss_one |=
                self.every(|this| Ok(this.fit(own.member, pattern)?.is_exact()))?.contains(&true);
        }
        let mut fitted = Many::empty(many.shape);
        if own.is_listed {
            for member in &many.sure {
                fitted.sure.extend(Some(self.fit(own.member, member)?).filter(Value::is_exact));
            }
            if may_miss_one || fitted.sure.len() > usize::from(self.layout.width) + 2 {
                let forms = self.abstraction.forms[form].collections.iter_mut();
                forms
                    .filter(|other| other.shape == many.shape)
                    .for_each(|own| own.is_listed = false);
                return Err(Stop::Restart);
            }
        }
        if many.shape != Shape::List {
            fitted.sure.sort();
            fitted.sure.dedup_by(|a, b| a.key() == b.key());
        }
        Ok(fitted.into())
    }
}
