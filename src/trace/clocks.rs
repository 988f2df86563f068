//! The Lamport and vector stamps of a run's events. One step is one event.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Cause, Event};
use crate::model::{LamportClock, VectorClock};

#[derive(Clone, Debug, Default)]
pub(crate) struct Stamps {
    pub(crate) lamport: LamportClock,
    pub(crate) vector: VectorClock,
}

pub(crate) struct Clocks {
    /// Of each process's latest event.
    latest: Vec<Rc<Stamps>>,
    /// Of the send of each message in flight, by serial number.
    carried: FxHashMap<u32, Rc<Stamps>>,
}

impl Clocks {
    pub(crate) fn new(processes: usize) -> Self {
        Self {
            latest: std::iter::repeat_n(Rc::default(), processes).collect(),
            carried: FxHashMap::default(),
        }
    }

    /// The stamps of `event`, which must be the next in the run.
    pub(crate) fn stamp(&mut self, event: &Event) -> &Stamps {
        let latest = &mut self.latest[event.process.index()];
        let stamps = Rc::make_mut(latest);
        if let Cause::Receive(transfer) = &event.cause
            && let Some(sent) = self.carried.remove(&transfer.serial)
        {
            stamps.lamport.observe(sent.lamport.time());
            stamps.vector.merge(&sent.vector);
        }
        stamps.lamport.tick();
        stamps.vector.tick(event.process);
        self.carried.extend(event.sent.iter().map(|sent| (sent.serial, latest.clone())));
        latest
    }
}
