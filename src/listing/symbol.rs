//! The symbols that an `enum` declares.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The symbols that stand for the texts and the fractions of a program or a history are numbered from here, as they are met.
pub(super) const FIRST_TEXT: u32 = 1 << 29;

/// A symbol holds its position among those of its listing, and its name. Only the position decides
/// order and equality.
#[derive(Clone, Debug)]
pub(super) struct Symbol(Arc<(u32, String)>);

impl Symbol {
    pub(super) fn new(index: u32, text: &str) -> Self {
        Self(Arc::new((index, text.to_owned())))
    }

    /// The key by which a field of a record is read or assigned. No listing can hold it as a value.
    pub(super) fn field(name: &str) -> Self {
        Self::new(u32::MAX, name)
    }

    pub(super) fn is_field(&self) -> bool {
        self.index() == u32::MAX
    }

    pub(super) fn is_text(&self) -> bool {
        self.index() & FIRST_TEXT != 0
    }

    pub(super) fn index(&self) -> u32 {
        self.0.0
    }

    pub(super) fn text(&self) -> &str {
        &self.0.1
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Eq for Symbol {}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> Ordering {
        self.index().cmp(&other.index())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.index().hash(hasher);
    }
}
