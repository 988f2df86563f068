//! The Lamport and vector stamps of a run's events. One step is one event.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Event;
use crate::model::Pid;

type Stamps = super::stamps::Stamps<Pid>;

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
        let heard = event.cause.received().and_then(|sent| self.carried.remove(&sent.serial));
        Rc::make_mut(latest).advance(event.process, heard);
        self.carried.extend(event.sent.iter().map(|sent| (sent.serial, latest.clone())));
        latest
    }
}
