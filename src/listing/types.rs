//! Types. A type is a set of values, which holds every value that a name or an expression can have.

use std::fmt;
use std::sync::{Arc, LazyLock};

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::source::Span;
use super::value::Shape;
use crate::model::value::Processes;

/// A kind of value that has no parts.
///
/// Stamps, processes and ids are integers when a listing runs, and may stand wherever one can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Boolean,
    Integer,
    /// An integer of which the checker keeps only the order. The stamp analysis finds these.
    Stamp,
    /// The number of a process, from 1 to n.
    Process,
    /// The identifier that some process has for elections.
    Id,
    Infinity,
    Symbol,
    None,
}

impl Scalar {
    const INTEGERS: [Self; 4] = [Self::Integer, Self::Stamp, Self::Process, Self::Id];
    #[rustfmt::skip]
    const ALL: [Self; 8] = [
        Self::Boolean, Self::Integer, Self::Stamp, Self::Process, Self::Id, Self::Infinity,
        Self::Symbol, Self::None,
    ];
}

/// The collections of one shape and, for tuples, of one length.
#[derive(Clone, Debug)]
pub(super) struct CollectionType {
    pub(super) shape: Shape,
    /// A list or a set has one part, for its members. A map has two, for its keys and its values.
    /// A tuple has one for each position.
    pub(super) parts: Vec<Type>,
}

impl CollectionType {
    /// What a loop over such a collection gives.
    pub(super) fn members(&self) -> Type {
        let count = if self.shape == Shape::Map { 1 } else { self.parts.len() };
        self.parts[..count].iter().cloned().collect()
    }

    fn key(&self) -> (Shape, usize) {
        (self.shape, self.parts.len())
    }

    fn worded(&self, is_plural: bool) -> String {
        let shape = self.shape.key();
        match (self.shape, &self.parts[..]) {
            (Shape::Tuple, [only]) => format!("({only},)"),
            (Shape::Tuple, parts) => format!("({})", parts.iter().join(", ")),
            (_, parts) if parts[0].is_never() => say!("type-empty", shape, is_plural),
            (_, parts) => {
                let members = parts[0].worded_as_members();
                let has_vowel = members.starts_with(['a', 'e', 'i', 'o', 'u']);
                match parts.get(1).map(Type::worded_as_members) {
                    Some(values) => say!("type-map", members, values, is_plural, has_vowel),
                    None => say!("type-collection", shape, members, is_plural, has_vowel),
                }
            }
        }
    }
}

/// A union of scalars and collections, or else "any".
///
/// The default is the empty union, called "never". It is the type of code that never yields a
/// value, and of the members of a collection that is always empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Type {
    is_any: bool,
    /// One bit for each [`Scalar`].
    scalars: u8,
    /// These are sorted by their keys, which all differ.
    collections: Arc<[CollectionType]>,
    /// How many parts it has at all levels, and how many levels.
    size: u8,
    depth: u8,
}

impl Type {
    /// A type with more parts or more levels than these loses the detail of its inner collections.
    /// Without these bounds, the type of `x` in `x := [x]` would grow for ever.
    pub(super) const MAX_SIZE: usize = 64;
    const MAX_DEPTH: usize = 6;

    pub(super) fn never() -> Self {
        Self::default()
    }

    pub(super) fn any() -> Self {
        Self { is_any: true, ..Self::default() }
    }

    pub(super) fn collection(shape: Shape, parts: Vec<Self>) -> Self {
        Self::bounded(0, vec![CollectionType { shape, parts }])
    }

    pub(super) fn set_of(member: impl Into<Self>) -> Self {
        Self::collection(Shape::Set, vec![member.into()])
    }

    fn bounded(scalars: u8, mut collections: Vec<CollectionType>) -> Self {
        let parts = || collections.iter().flat_map(|collection| &collection.parts);
        let size = parts().map(|part| 1 + usize::from(part.size)).sum::<usize>();
        let depth = parts().map(|part| 1 + usize::from(part.depth)).max().unwrap_or(0);
        if size <= Self::MAX_SIZE && depth <= Self::MAX_DEPTH {
            let (size, depth) = (size as u8, depth as u8);
            return Self { is_any: false, scalars, collections: collections.into(), size, depth };
        }
        if parts().count() > Self::MAX_SIZE {
            return Self::any();
        }
        let parts = collections.iter_mut().flat_map(|collection| &mut collection.parts);
        parts.filter(|part| part.size > 0).for_each(|part| *part = Self::any());
        Self::bounded(scalars, collections)
    }

    pub(super) fn is_any(&self) -> bool {
        self.is_any
    }

    pub(super) fn is_never(&self) -> bool {
        !self.is_any && self.scalars == 0 && self.collections.is_empty()
    }

    /// The scalars of this union. "Any" lists none.
    pub(super) fn scalars(&self) -> impl Iterator<Item = Scalar> {
        Scalar::ALL.into_iter().filter(|&scalar| self.scalars >> scalar as u8 & 1 == 1)
    }

    /// The collections of this union. "Any" lists none.
    pub(super) fn collections(&self) -> &[CollectionType] {
        &self.collections
    }

    pub(super) fn may_be(&self, scalar: Scalar) -> bool {
        self.is_any || self.scalars >> scalar as u8 & 1 == 1
    }

    /// Whether it may be an integer of any kind, but for `infinity`.
    pub(super) fn may_be_integer(&self) -> bool {
        Scalar::INTEGERS.into_iter().any(|scalar| self.may_be(scalar))
    }

    /// Whether it can only be an integer or `infinity`.
    pub(super) fn is_number(&self) -> bool {
        !self.may_be_collection()
            && [Scalar::Boolean, Scalar::Symbol, Scalar::None]
                .into_iter()
                .all(|kind| !self.may_be(kind))
    }

    pub(super) fn may_be_collection(&self) -> bool {
        self.is_any || !self.collections.is_empty()
    }

    pub(super) fn may_have_shape(&self, shape: Shape) -> bool {
        self.is_any || self.collections.iter().any(|collection| collection.shape == shape)
    }

    /// Whether every value of `other` is a value of this type.
    pub(super) fn includes(&self, other: &Self) -> bool {
        let has = |wanted: &CollectionType| {
            let mut alike = self.collections.iter().filter(|own| own.key() == wanted.key());
            alike.any(|own| own.parts.iter().zip(&wanted.parts).all(|(a, b)| a.includes(b)))
        };
        self.is_any
            || !other.is_any
                && other.scalars & !self.scalars == 0
                && (Arc::ptr_eq(&self.collections, &other.collections)
                    || other.collections.iter().all(has))
    }

    /// A type that includes both.
    pub(super) fn or(&self, other: &Self) -> Self {
        if self.includes(other) {
            return self.clone();
        } else if other.includes(self) {
            return other.clone();
        }
        let pairs = self
            .collections
            .iter()
            .merge_join_by(&*other.collections, |a, b| a.key().cmp(&b.key()));
        let collections = pairs.map(|pair| match pair {
            EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => only.clone(),
            EitherOrBoth::Both(a, b) => {
                let parts = a.parts.iter().zip(&b.parts).map(|(a, b)| a.or(b)).collect();
                CollectionType { shape: a.shape, parts }
            }
        });
        Self::bounded(self.scalars | other.scalars, collections.collect())
    }

    /// Whether it is known that its values, or some of their parts, may be processes.
    pub(super) fn holds_processes(&self) -> bool {
        let mut parts = self.collections.iter().flat_map(|collection| &collection.parts);
        self.scalars().contains(&Scalar::Process) || parts.any(Self::holds_processes)
    }

    /// Where its values hold integers that can only be processes.
    pub(super) fn processes(&self) -> Processes {
        let integers = Scalar::INTEGERS.into_iter().filter(|&scalar| self.may_be(scalar));
        match &*self.collections {
            _ if integers.eq([Scalar::Process]) => Processes::Itself,
            [only] => Processes::Parts(only.parts.iter().map(Self::processes).collect()),
            _ => Processes::None,
        }
    }

    /// The type in words. It `is_plural` where it describes the members of a collection.
    fn worded(&self, is_plural: bool) -> String {
        if self.is_any {
            return say!("type-any", is_plural);
        }
        let scalars = self.scalars().map(|scalar| {
            say!("type-scalar", kind = format!("{scalar:?}").to_lowercase(), is_plural)
        });
        // With the collections last, `none or set of id` cannot be misread as a set that holds `none`.
        let all = scalars.chain(self.collections.iter().map(|whole| whole.worded(is_plural)));
        let union = all.reduce(|first, second| say!("type-union", first, second));
        union.unwrap_or_else(|| say!("type-never"))
    }

    /// The type in words after a word such as `of`, where a union needs brackets.
    fn worded_as_members(&self) -> String {
        let is_union = self.scalars().count() + self.collections.len() > 1;
        if is_union { format!("({self})") } else { self.worded(true) }
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self { scalars: 1 << scalar as u8, ..Self::default() }
    }
}

/// Collecting types gives their union.
impl FromIterator<Type> for Type {
    fn from_iter<I: IntoIterator<Item = Type>>(types: I) -> Self {
        types.into_iter().reduce(|union, next| union.or(&next)).unwrap_or_default()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(false))
    }
}

/// The types of a program. That of an expression is kept under its span, and that of a variable, a
/// constant, a field, a local or a function's result under the span of its name where it is declared.
#[derive(Clone, Debug, Default)]
pub(super) struct Types(pub(super) FxHashMap<Span, Type>);

impl Types {
    /// The type at `span`, which is "any" if none has been inferred.
    pub(super) fn of(&self, span: Span) -> &Type {
        static ANY: LazyLock<Type> = LazyLock::new(Type::any);
        self.0.get(&span).unwrap_or(&ANY)
    }
}
