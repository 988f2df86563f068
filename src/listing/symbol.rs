//! Names that values and messages carry with them: of symbols, message types and variables.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// A name, and its place among those of its kind, which alone decides order and equality.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    index: u32,
    text: String,
}

/// Serde wants names that live for ever. Each distinct one is kept once, so reading a listing
/// again and again takes no more memory.
static ENTRIES: Mutex<BTreeSet<&'static Entry>> = Mutex::new(BTreeSet::new());

#[derive(Clone, Copy, Debug)]
pub(super) struct Symbol(&'static Entry);

impl Symbol {
    pub(super) fn new(index: usize, text: &str) -> Self {
        let entry = Entry { index: index as u32, text: text.to_owned() };
        let mut entries = ENTRIES.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = entries.get(&entry).copied().unwrap_or_else(|| Box::leak(Box::new(entry)));
        entries.insert(kept);
        Self(kept)
    }

    pub(super) fn index(self) -> u32 {
        self.0.index
    }

    pub(super) fn text(self) -> &'static str {
        &self.0.text
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Eq for Symbol {}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.index().cmp(&other.index())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl std::hash::Hash for Symbol {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.index().hash(hasher);
    }
}
