//! Puts together one value from what views with fewer names hold of it.

use super::{Flow, Machine, Stop};
use crate::listing::value::Shape;
use crate::listing::views::abstraction::{CollectionForm, FormId};
use crate::listing::views::value::{Count, Many, Naming, Tag, Value};

/// What one view holds of a value, with no stamps, and which of the machine's processes that view names.
pub(in crate::listing::views) type Piece<'v> = (&'v Value, Naming);

impl Machine<'_, '_> {
    /// Any value of `form` that all the `pieces` show, ready for use. If they are not `listed`, the members
    /// of their collections have been left out.
    pub(super) fn glued(
        &mut self,
        form: FormId,
        pieces: &[Piece],
        are_listed: bool,
    ) -> Flow<Value> {
        let (width, first) = (self.layout.width, pieces[0].0);
        let shows =
            |whole: &Value| pieces.iter().all(|&(piece, naming)| whole.projected(naming) == *piece);
        self.operations += 1;
        let candidates: Vec<Value> = match first {
            Value::Process(_) => {
                (0..width).map(Some).chain([None]).map(Value::Process).filter(shows).collect()
            }
            Value::Id(_) => (0..=2 * width).map(Value::Id).filter(shows).collect(),
            &Value::Count(count) => (0..1 << width)
                .map(|named| Value::Count(Count { named, ..count }))
                .filter(shows)
                .collect(),
            Value::Tuple(tuple) => {
                let is_alike = |piece: &Piece| matches!(piece.0, Value::Tuple(other) if other.tag == tuple.tag && other.parts.len() == tuple.parts.len());
                let forms = self.abstraction.parts_of(form, &tuple.tag, tuple.parts.len());
                let forms =
                    forms.filter(|_| pieces.iter().all(is_alike)).ok_or(Stop::Dead)?.to_vec();
                let parts = forms
                    .into_iter()
                    .enumerate()
                    .map(|(position, form)| self.glued_part(form, pieces, position, are_listed));
                return Ok(Value::tuple(tuple.tag.clone(), parts.collect::<Flow<_>>()?));
            }
            Value::Many(many) => {
                let form =
                    self.abstraction.collection_of(form, many.shape).expect("it has this form");
                return self.glued_collection(form, pieces, are_listed).map(Value::from);
            }
            Value::Stamp(_) => unreachable!("the pieces have no stamps"),
            Value::None
            | Value::Bool(_)
            | Value::Infinity
            | Value::Symbol(_)
            | Value::Integer(_)
            | Value::AtLeast(_)
            | Value::Any => {
                return Some(first.clone()).filter(shows).ok_or(Stop::Dead);
            }
        };
        self.one_of(&candidates)
    }

    pub(super) fn glued_part(
        &mut self,
        form: FormId,
        pieces: &[Piece],
        position: usize,
        are_listed: bool,
    ) -> Flow<Value> {
        let parts = pieces.iter().map(|&(piece, naming)| (&piece.parts()[position], naming));
        self.glued(form, &parts.collect::<smallvec::SmallVec<[Piece; 4]>>(), are_listed)
    }

    /// Only a set or a map whose keys are plain names or constants keeps its members. Some view shows each of those.
    fn glued_collection(
        &mut self,
        form: CollectionForm,
        pieces: &[Piece],
        are_listed: bool,
    ) -> Flow<Many> {
        let width = self.layout.width;
        let bag = self.abstraction.unlisted(CollectionForm { is_listed: false, ..form }, width);
        let is_plain = |key: &Value| {
            !matches!(key, Value::Tuple(_) | Value::Many(_) | Value::AtLeast(_) | Value::Any)
        };
        let is_by_name = bag.maybe.iter().map(Value::key).all(is_plain);
        if !(are_listed && form.is_listed && is_by_name && form.shape != Shape::List) {
            return Ok(bag);
        }
        let mut whole = self.abstraction.unlisted(form, width);
        let mut keys =
            Vec::from_iter(bag.maybe.iter().map(Value::key).filter(|key| key.is_exact()));
        keys.dedup();
        for key in keys {
            let shown = pieces.iter().filter_map(|&(piece, naming)| {
                let (Value::Many(many), key) = (piece, key.projected(naming)) else {
                    return Some(None);
                };
                key.is_exact().then(|| {
                    many.sure
                        .iter()
                        .find(|member| *member.key() == key)
                        .map(|member| (member, naming))
                })
            });
            let shown = Vec::from_iter(shown);
            match shown.iter().copied().collect::<Option<Vec<Piece>>>() {
                // The views that show a collection within a map may all leave this key unnamed.
                Some(_) if shown.is_empty() => return Ok(bag),
                None if shown.iter().any(Option::is_some) => return Err(Stop::Dead),
                None => {}
                Some(_) if form.shape == Shape::Set => whole.sure.push(key.clone()),
                Some(entries) => {
                    let value = self
                        .abstraction
                        .parts_of(form.member, &Tag::Entry, 2)
                        .expect("a map has entries")[1];
                    let value = self.glued_part(value, &entries, 1, true)?;
                    whole.sure.push(Value::tuple(Tag::Entry, vec![key.clone(), value]));
                }
            }
        }
        Ok(whole)
    }
}
