//! The values of a listing. A copy shares its parts, and a change copies them only if they are shared.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::symbol::Symbol;
use crate::model::Pid;
use crate::model::message::bit_length;
use crate::model::value::Value as Shown;
use crate::text;

pub(super) type Parts = SmallVec<[Value; 4]>;

/// The derived order is that of the members of a set.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// With a tag of a whole word, a move copies two aligned words. A tag of one byte makes moves slower.
#[repr(u64)]
pub(super) enum Value {
    #[default]
    None,
    Bool(bool),
    Integer(i64),
    Infinity,
    Symbol(Symbol),
    Collection(Arc<Collection>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Shape {
    Tuple,
    List,
    Set,
    Map,
}

impl Shape {
    /// The word by which a message selects its wording.
    pub(super) fn key(self) -> &'static str {
        ["tuple", "list", "set", "map"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Collection {
    pub(super) shape: Shape,
    /// The members of a set are in ascending order. In a map, ascending keys alternate with their values.
    parts: Parts,
    /// How many parts it has at all depths, shared or not. This measures the work of comparing,
    /// hashing or showing it.
    weight: u64,
    depth: u32,
    /// The names of its parts, if it is a tuple that was made as a record.
    pub(super) record: Option<Arc<Record>>,
}

/// What a `record` line declares. Two files that declare the same names mean the same record.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Clone)]
pub(super) struct Record {
    pub(super) name: String,
    pub(super) fields: Vec<String>,
}

/// Hashing the names would slow every check, and tell few values apart.
impl std::hash::Hash for Record {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Collection {
    pub(super) fn parts(&self) -> &[Value] {
        &self.parts
    }

    fn stride(&self) -> usize {
        if self.shape == Shape::Map { 2 } else { 1 }
    }

    pub(super) fn len(&self) -> usize {
        self.parts.len() / self.stride()
    }

    /// Its members, or a map's keys.
    pub(super) fn members(&self) -> impl ExactSizeIterator<Item = &Value> + Clone {
        self.parts.iter().step_by(self.stride())
    }

    /// The position of `member` among the parts of a set or a map. If it is missing, the error holds
    /// the position at which to insert it.
    pub(super) fn locate(&self, member: &Value) -> Result<usize, usize> {
        match self.shape {
            Shape::Map => {
                let entries = self.parts.as_chunks::<2>().0;
                entries
                    .binary_search_by(|[key, _]| key.cmp(member))
                    .map(|at| 2 * at)
                    .map_err(|at| 2 * at)
            }
            _ => self.parts.binary_search(member),
        }
    }

    pub(super) fn is_sorted(&self) -> bool {
        matches!(self.shape, Shape::Set | Shape::Map)
    }

    pub(super) fn contains(&self, member: &Value) -> bool {
        if self.is_sorted() { self.locate(member).is_ok() } else { self.parts.contains(member) }
    }

    pub(super) fn insert(&mut self, at: usize, part: Value) {
        self.weight = self.weight.saturating_add(part.weight());
        self.depth = self.depth.max(part.depth() + 1);
        self.parts.insert(at, part);
    }

    pub(super) fn remove(&mut self, at: usize) -> Value {
        let part = self.parts.remove(at);
        self.forget(&part);
        part
    }

    /// Takes the part at `at`, and leaves `part` there.
    pub(super) fn replace(&mut self, at: usize, part: Value) -> Value {
        self.weight = self.weight.saturating_add(part.weight());
        self.depth = self.depth.max(part.depth() + 1);
        let old = std::mem::replace(&mut self.parts[at], part);
        self.forget(&old);
        old
    }

    /// Updates the weight and the depth after `part` is removed. They must stay exact, because they
    /// take part in equality and hashing.
    fn forget(&mut self, part: &Value) {
        self.weight -= part.weight();
        if part.depth() > 0 && self.parts.iter().all(|other| other.depth() < part.depth()) {
            self.depth = self.parts.iter().map(Value::depth).max().unwrap_or(0) + 1;
        }
    }
}

impl Value {
    /// Builds a collection from `parts`, which need not be sorted. In a map, the last value for a key wins.
    pub(super) fn collect(shape: Shape, parts: Parts) -> Self {
        Self::build(shape, parts, None)
    }

    pub(super) fn record(record: Arc<Record>, parts: Parts) -> Self {
        Self::build(Shape::Tuple, parts, Some(record))
    }

    /// This value with `change` applied to each of its parts, which are given with their positions.
    pub(super) fn with_parts(&self, change: impl FnMut((usize, &Self)) -> Self) -> Self {
        let Self::Collection(whole) = self else { return self.clone() };
        Self::build(
            whole.shape,
            whole.parts.iter().enumerate().map(change).collect(),
            whole.record.clone(),
        )
    }

    /// Whether the two are equal, but for the names that records give to their parts.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let (Self::Collection(a), Self::Collection(b)) = (self, other) else {
            return self == other;
        };
        a.shape == b.shape
            && a.parts.len() == b.parts.len()
            && a.parts.iter().zip(&b.parts).all(|(a, b)| a.is_like(b))
    }

    pub(super) fn as_record(&self) -> Option<&Record> {
        if let Self::Collection(whole) = self { whole.record.as_deref() } else { None }
    }

    #[inline]
    fn build(shape: Shape, mut parts: Parts, record: Option<Arc<Record>>) -> Self {
        if shape == Shape::Set && !parts.is_sorted_by(|a, b| a < b) {
            parts.sort();
            parts.dedup();
        } else if shape == Shape::Map {
            let entries = parts.as_chunks_mut::<2>().0;
            entries.sort_by(|a, b| a[0].cmp(&b[0]));
            let latest = entries.chunk_by(|a, b| a[0] == b[0]).filter_map(<[_]>::last);
            parts = latest.flatten().cloned().collect();
        }
        let weight = parts.iter().map(Value::weight).fold(1, u64::saturating_add);
        let depth = parts.iter().map(Value::depth).max().unwrap_or(0) + 1;
        Self::Collection(Arc::new(Collection { shape, parts, weight, depth, record }))
    }

    pub(super) fn processes(processes: impl Iterator<Item = Pid>) -> Self {
        Self::collect(Shape::Set, processes.map(Self::from).collect())
    }

    pub(super) fn weight(&self) -> u64 {
        if let Self::Collection(collection) = self { collection.weight } else { 1 }
    }

    pub(super) fn depth(&self) -> u32 {
        if let Self::Collection(collection) = self { collection.depth } else { 0 }
    }

    pub(super) fn shape(&self) -> Option<Shape> {
        if let Self::Collection(collection) = self { Some(collection.shape) } else { None }
    }

    /// Converts the value to the form in which reports and traces show it.
    pub(super) fn shown(&self) -> Shown {
        let Collection { shape, parts, .. } = match self {
            Self::None => return Shown::None,
            Self::Bool(truth) => return Shown::Bool(*truth),
            Self::Integer(number) => return Shown::Integer((*number).into()),
            Self::Infinity => return Shown::Symbol("infinity".to_owned(), Vec::new()),
            Self::Symbol(symbol) => return Shown::Symbol(symbol.text().to_owned(), Vec::new()),
            Self::Collection(collection) => &**collection,
        };
        let all = || parts.iter().map(Self::shown).collect();
        match shape {
            _ if let Some(record) = self.as_record() => Shown::Record(
                record.fields.iter().cloned().zip(parts.iter().map(Self::shown)).collect(),
            ),
            Shape::List => Shown::List(all()),
            Shape::Set => Shown::Set(all()),
            Shape::Tuple => Shown::Tuple(all()),
            Shape::Map => Shown::Map(
                parts
                    .as_chunks()
                    .0
                    .iter()
                    .map(|[key, value]| (key.shown(), value.shown()))
                    .collect(),
            ),
        }
    }

    /// Its size in a message, by the same rule as for a Rust value.
    pub(super) fn bits(&self) -> u64 {
        match self {
            Self::None => 0,
            Self::Bool(_) | Self::Infinity => 1,
            Self::Integer(number) => bit_length((*number).into()),
            Self::Symbol(symbol) => bit_length(symbol.index().into()),
            Self::Collection(collection) => collection.parts.iter().map(Self::bits).sum(),
        }
    }

    /// Describes the value for use in a sentence, as in `the set {1, 2}`.
    pub(super) fn described(&self) -> String {
        match self {
            Self::Integer(_) => say!("the-integer", value = self),
            Self::Symbol(_) => say!("the-symbol", value = self),
            _ if let Some(record) = self.as_record() => {
                say!("the-record", record = record.name, value = self)
            }
            Self::Collection(collection) => {
                say!("the-collection", shape = collection.shape.key(), value = self)
            }
            _ => say!("the-plain-value", value = self),
        }
    }
}

impl From<Pid> for Value {
    fn from(process: Pid) -> Self {
        Self::Integer(process.number().into())
    }
}

/// The value as text, cut short if it is long.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::excerpt(&self.shown().abridged().text(&|process| process.to_string())))
    }
}
