//! The object that a history is judged by, with its states, values and calls as numbers.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::Value as Json;
use smallvec::SmallVec;

use super::operations::{Recorded, written};
use super::store::Store;
use crate::error::{Error, Result, refuse};
use crate::listing::{Sequential, Signature};
use crate::problem::linearizability::{Nature, Operation};
use crate::text;

enum Kind {
    Listing(Box<Sequential>),
    Store(Store),
}

/// The position of an operation in its object, with its arguments.
type Request = (usize, SmallVec<[u32; 2]>);

pub(crate) struct Object {
    kind: Kind,
    requests: IndexSet<Request, FxBuildHasher>,
    /// The number of each request, with the reply that it must give.
    calls: IndexSet<(u32, Option<u32>), FxBuildHasher>,
    /// The state and the result that each request gives in each state.
    known: FxHashMap<(u32, u32), (u32, u32)>,
}

impl Object {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            requests: IndexSet::default(),
            calls: IndexSet::default(),
            known: FxHashMap::default(),
        }
    }

    pub(crate) fn of_listing(object: Sequential) -> Self {
        Self::new(Kind::Listing(object.into()))
    }

    pub(crate) fn store() -> Self {
        Self::new(Kind::Store(Store::new()))
    }

    pub(super) fn holds_texts(&self) -> bool {
        matches!(self.kind, Kind::Store(_))
    }

    fn signatures(&self) -> &[Signature] {
        match &self.kind {
            Kind::Listing(object) => &object.operations,
            Kind::Store(store) => &store.operations,
        }
    }

    fn number(&mut self, value: &Json) -> u32 {
        match &mut self.kind {
            Kind::Listing(object) => object.number(value),
            Kind::Store(store) => store.number(value),
        }
    }

    pub(super) fn json(&self, value: u32) -> Json {
        match &self.kind {
            Kind::Listing(object) => object.json(value),
            Kind::Store(store) => store.json(value),
        }
    }

    pub(super) fn signature(&self, recorded: &Recorded) -> Result<(usize, &Signature)> {
        let all = self.signatures();
        let exact = all.iter().position(|own| own.name == recorded.f);
        let position = exact.or_else(|| {
            all.iter().position(|own| own.name.eq_ignore_ascii_case(&recorded.f.replace('-', "_")))
        });
        let unknown = || {
            let message = say!("history-unknown-operation", name = text::excerpt(&recorded.f));
            Error::new(message).suggesting(&recorded.f, all.iter().map(|own| &own.name))
        };
        position.map(|position| (position, &all[position])).ok_or_else(unknown)
    }

    /// Whether the key of `recorded` is its first argument. If not, each key has an object of its own.
    pub(super) fn takes_key(&self, recorded: &Recorded) -> bool {
        let given = match &recorded.value {
            Json::Null => 0,
            Json::Array(parts) if parts.len() > 1 => parts.len(),
            _ => 1,
        };
        self.signatures().iter().all(|own| own.arity > 0)
            && self.signature(recorded).is_ok_and(|own| own.1.arity == given + 1)
    }

    pub(super) fn arguments<'r>(
        &self,
        recorded: &'r Recorded,
        takes_key: bool,
    ) -> Result<SmallVec<[&'r Json; 3]>> {
        let (arity, mut all) = (
            self.signature(recorded)?.1.arity,
            SmallVec::from_iter(takes_key.then_some(&recorded.key)),
        );
        match (arity.saturating_sub(all.len()), &recorded.value) {
            (0, _) => all.truncate(arity),
            (1, value) => all.push(value),
            (count, Json::Array(parts)) if parts.len() == count => all.extend(parts),
            (count, other) => refuse!(
                "history-other-arguments",
                operation = recorded.f,
                n = count,
                found = text::excerpt(&written(other))
            ),
        }
        Ok(all)
    }

    pub(super) fn operation(&mut self, recorded: &Recorded, takes_key: bool) -> Result<Operation> {
        let (position, &Signature { nature, has_result, is_test, .. }) =
            self.signature(recorded)?;
        let arguments = self
            .arguments(recorded, takes_key)?
            .into_iter()
            .map(|value| self.number(value))
            .collect();
        let reply = recorded.result(is_test).filter(|_| has_result);
        let (request, reply) = (
            self.requests.insert_full((position, arguments)).0 as u32,
            reply.map(|reply| self.number(reply)),
        );
        let call = self.calls.insert_full((request, reply)).0 as u32;
        Ok(Operation { call, nature, begins: recorded.begins, ends: recorded.ends })
    }

    /// The same call with another `reply`, or with any.
    pub(super) fn with_reply(&mut self, call: u32, reply: Option<u32>) -> u32 {
        self.calls.insert_full((self.calls[call as usize].0, reply)).0 as u32
    }

    /// Whether it may take for one state those that no reply of the history so far tells apart.
    pub(super) fn merge_states(&mut self, merges: bool) {
        if let Kind::Store(store) = &mut self.kind {
            if merges {
                store.close()
            } else {
                store.known = None
            }
            self.known.clear();
        }
    }

    /// The state that `call` leaves, and its result.
    pub(super) fn run(&mut self, state: u32, call: u32) -> Result<(u32, u32)> {
        let request = self.calls[call as usize].0;
        let (operation, arguments) = &self.requests[request as usize];
        let state =
            if self.signatures()[*operation].nature == Nature::Overwrites { 0 } else { state };
        if let Some(&known) = self.known.get(&(state, request)) {
            return Ok(known);
        }
        let found = match &mut self.kind {
            Kind::Listing(object) => object.apply(state, *operation, arguments)?,
            Kind::Store(store) => store.apply(state, *operation, arguments),
        };
        Ok(*self.known.entry((state, request)).or_insert(found))
    }

    /// The state that `call` leaves, if it gives its reply.
    pub(super) fn apply(&mut self, state: u32, call: u32) -> Result<Option<u32>> {
        let (after, result) = self.run(state, call)?;
        let suits = self.calls[call as usize].1.is_none_or(|reply| match &self.kind {
            Kind::Listing(object) => object.is_recorded_as(result, reply),
            Kind::Store(_) => result == reply,
        });
        Ok(suits.then_some(after))
    }
}
