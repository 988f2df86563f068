//! A run over MPI. The processes are dealt out to the ranks. In each round, every rank has its
//! processes take some steps, and then all ranks exchange what was sent. The referee is on rank 0.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::record::{Permit, Record};
use super::{Node, Ranks, Reports};
use crate::error::{Error, Result};
use crate::model::{Pid, System};

/// The most steps that one process takes between two exchanges.
const MAX_STEPS_PER_ROUND: usize = 16;
/// How long a rank sleeps in a round in which it has nothing to send.
const IDLE_SLEEP: Duration = Duration::from_micros(50);

/// One item that a rank sends to another.
#[derive(Serialize, Deserialize)]
enum Envelope {
    Message { from: Pid, to: Pid, message: Vec<u8> },
    Permit(Pid, Permit),
    Step(Pid, Record),
    Failure(String),
    End,
}

pub(crate) struct MpiRun<'a> {
    ranks: &'a Ranks,
    system: &'a System,
    nodes: Vec<Box<dyn Node + 'a>>,
    /// The processes of this rank that may have a step to take.
    ready: BTreeSet<Pid>,
    /// What the next exchange will send to each rank.
    outbox: Vec<Vec<Envelope>>,
    reports: VecDeque<Result<(Pid, Record)>>,
    has_ended: bool,
}

impl<'a> MpiRun<'a> {
    pub(crate) fn new(
        ranks: &'a Ranks,
        system: &'a System,
        node: impl Fn(Pid) -> Box<dyn Node + 'a>,
    ) -> Self {
        let own = system.network.processes().skip(ranks.own).step_by(ranks.count);
        Self {
            ranks,
            system,
            nodes: own.clone().map(node).collect(),
            ready: own.collect(),
            outbox: (0..ranks.count).map(|_| Vec::new()).collect(),
            reports: VecDeque::new(),
            has_ended: false,
        }
    }

    /// Takes part in rounds until rank 0 ends the run. Every other rank calls this.
    pub(crate) fn serve(mut self) {
        while !self.has_ended {
            self.round();
        }
    }

    /// Ends the run at every rank. Only rank 0 calls this.
    pub(crate) fn finish(mut self) {
        self.outbox.iter_mut().for_each(|envelopes| *envelopes = vec![Envelope::End]);
        self.exchange();
    }

    fn node(&mut self, process: Pid) -> &mut (dyn Node + 'a) {
        &mut *self.nodes[process.index() / self.ranks.count]
    }

    fn send(&mut self, to: Pid, envelope: Envelope) {
        self.outbox[to.index() % self.ranks.count].push(envelope);
    }

    fn fail(&mut self, process: Pid, error: &Error) {
        self.send(
            Pid::FIRST,
            Envelope::Failure(say!(
                "node-failed",
                process = self.system.shown(process),
                did = error
            )),
        );
    }

    fn round(&mut self) {
        for process in std::mem::take(&mut self.ready) {
            match self.take_steps(process) {
                Ok(has_more) => self.ready.extend(has_more.then_some(process)),
                Err(error) => self.fail(process, &error),
            }
        }
        if self.outbox.iter().all(Vec::is_empty) {
            std::thread::sleep(IDLE_SLEEP);
        }
        self.exchange();
    }

    /// Has `process` take its steps for this round. Returns whether it may have more to take even
    /// if no message arrives.
    fn take_steps(&mut self, process: Pid) -> Result<bool> {
        for _ in 0..MAX_STEPS_PER_ROUND {
            let Some(stepped) = self.node(process).step()? else {
                return Ok(self.node(process).timer_deadline().is_some());
            };
            self.send(Pid::FIRST, Envelope::Step(process, stepped.record));
            for (to, message) in stepped.sent {
                self.send(to, Envelope::Message { from: process, to, message });
            }
        }
        Ok(true)
    }

    fn exchange(&mut self) {
        let received: Vec<Vec<Envelope>> =
            self.ranks.exchange(self.outbox.iter_mut().map(std::mem::take));
        for envelope in received.into_iter().flatten() {
            match envelope {
                Envelope::Message { from, to, message } => {
                    self.node(to)
                        .arrive(from, message)
                        .unwrap_or_else(|error| self.fail(to, &error));
                    self.ready.insert(to);
                }
                Envelope::Permit(to, permit) => {
                    self.node(to).permit(permit);
                    self.ready.insert(to);
                }
                Envelope::Step(process, record) => self.reports.push_back(Ok((process, record))),
                Envelope::Failure(reason) => self.reports.push_back(Err(Error::new(reason))),
                Envelope::End => self.has_ended = true,
            }
        }
    }
}

impl Reports for MpiRun<'_> {
    fn next(&mut self) -> Result<Option<(Pid, Record)>> {
        if self.reports.is_empty() {
            self.round();
        }
        self.reports.pop_front().transpose()
    }

    fn permit(&mut self, to: Pid, permit: Permit) {
        self.send(to, Envelope::Permit(to, permit));
    }
}
