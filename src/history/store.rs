//! One key of a key-value store, which holds a text. A listing has no texts, so this object is written here.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::Value as Json;

use crate::listing::Signature;
use crate::problem::linearizability::Nature;

/// Stands for every text that is the beginning of none that the history reads. No reply can tell those apart.
const UNREAD: u32 = u32::MAX;

/// States and values are both texts, which are known by their numbers. The empty one is 0.
pub(super) struct Store {
    pub(super) operations: Vec<Signature>,
    texts: IndexSet<String, FxBuildHasher>,
    /// The texts that the history has, in order. Without them, every text is kept.
    pub(super) known: Option<Vec<u32>>,
}

impl Store {
    pub(super) fn new() -> Self {
        let operations = [
            ("get", 0, Nature::Reads),
            ("put", 1, Nature::Overwrites),
            ("append", 1, Nature::Other),
            ("cas", 2, Nature::Other),
        ];
        let signature = |(name, arity, nature): (&str, _, _)| Signature {
            name: name.to_owned(),
            arity,
            nature,
            has_result: arity != 1,
            is_test: name == "cas",
        };
        Self {
            operations: operations.map(signature).into(),
            texts: IndexSet::from_iter([String::new()]),
            known: None,
        }
    }

    pub(super) fn number(&mut self, value: &Json) -> u32 {
        let text = match value {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        self.texts.insert_full(text).0 as u32
    }

    pub(super) fn json(&self, text: u32) -> Json {
        self.texts[text as usize].as_str().into()
    }

    /// From now on, keeps only the texts that begin one of those that have a number.
    pub(super) fn close(&mut self) {
        let mut known = Vec::from_iter(0..self.texts.len() as u32);
        known.sort_unstable_by_key(|&text| &self.texts[text as usize]);
        self.known = Some(known);
    }

    /// The state after an operation, and its result.
    pub(super) fn apply(&mut self, state: u32, operation: usize, arguments: &[u32]) -> (u32, u32) {
        match (self.operations[operation].name.as_str(), arguments) {
            ("put", &[value]) => (value, 0),
            ("append", &[value]) if state != UNREAD => {
                let whole = [state, value].map(|text| self.texts[text as usize].as_str()).concat();
                let is_read = self.known.as_ref().is_none_or(|known| {
                    let next =
                        known.get(known.partition_point(|&text| self.texts[text as usize] < whole));
                    next.is_some_and(|&text| self.texts[text as usize].starts_with(&whole))
                });
                (if is_read { self.texts.insert_full(whole).0 as u32 } else { UNREAD }, 0)
            }
            ("cas", &[old, new]) => {
                (if state == old { new } else { state }, self.number(&(state == old).into()))
            }
            _ => (state, state),
        }
    }
}
