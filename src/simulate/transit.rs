//! The messages in transit, for a run that is observed or whose listing's properties read them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Job;
use crate::listing::{Interpreter, Message, Moment};
use crate::model::{Pid, PidSet, Site, System};
use crate::problem::Judgement;
use crate::trace::recording::Fate;

/// (sender, receiver, message); only a listing's message is kept.
type Letter = (Pid, Pid, Option<Message>);

#[derive(Default)]
pub(super) struct Transit {
    /// By serial number.
    messages: BTreeMap<u32, Letter>,
    /// What each register holds, by (sender, receiver).
    registers: FxHashMap<(Pid, Pid), u32>,
    /// What has left the channels in the latest step.
    pub(super) left: Vec<(u32, Fate)>,
}

impl Transit {
    pub(super) fn post(&mut self, system: &System, serial: u32, letter: Letter, down: &PidSet) {
        let (from, to, _) = letter;
        self.messages.insert(serial, letter);
        if system.is_register(from, to) {
            let old = self.registers.insert((from, to), serial);
            old.into_iter().for_each(|old| self.remove(old, Fate::Overwritten));
        } else if down.contains(to) {
            self.remove(serial, Fate::Lost);
        }
    }

    pub(super) fn remove(&mut self, serial: u32, fate: Fate) {
        self.messages.remove(&serial);
        self.left.push((serial, fate));
    }

    pub(super) fn duplicate(&mut self, original: u32, copy: u32) {
        self.messages.insert(copy, self.messages[&original].clone());
    }

    /// Loses what is on its way to `process`, but for its registers.
    pub(super) fn crash(&mut self, system: &System, process: Pid) {
        let is_lost =
            |_: &u32, (from, to, _): &mut Letter| *to == process && !system.is_register(*from, *to);
        self.left
            .extend(self.messages.extract_if(.., is_lost).map(|(serial, _)| (serial, Fate::Lost)));
    }

    fn listed(&self) -> impl Iterator<Item = (Pid, Pid, &Message)> {
        self.messages
            .values()
            .filter_map(|(from, to, message)| Some((*from, *to, message.as_ref()?)))
    }

    /// Judges the listing's properties about the whole system that are due at `moment`.
    pub(super) fn judge<'a>(
        &self,
        job: &Job,
        moment: Moment,
        process: &dyn Fn(Pid) -> &'a Interpreter,
        crashed: &PidSet,
    ) -> Judgement {
        let Some(claims) = job.claims.as_ref().filter(|claims| claims.first(moment).is_some())
        else {
            return Ok(());
        };
        let read = self.listed().take(if claims.reads_channels() { usize::MAX } else { 0 });
        claims.judge(
            moment,
            &job.task.system,
            process,
            crashed,
            &read.map(|(.., message)| message).collect::<Vec<_>>(),
        )
    }

    /// What keeps each of `processes` from going on.
    pub(super) fn obstacles<'a>(
        &self,
        job: &Job,
        processes: impl Iterator<Item = &'a Interpreter>,
    ) -> Vec<Vec<String>> {
        let (system, mut inboxes) =
            (&job.task.system, BTreeMap::<Pid, Vec<(Pid, &Message)>>::new());
        for (from, to, message) in self.listed() {
            let inbox = inboxes.entry(to).or_default();
            if !system.is_fifo(from, to) || inbox.iter().all(|letter| letter.0 != from) {
                inbox.push((from, message));
            }
        }
        let obstacles = |(me, process): (Pid, &Interpreter)| {
            process.obstacles(Site::new(system, me), inboxes.remove(&me).into_iter().flatten())
        };
        system.network.processes().zip(processes).map(obstacles).collect()
    }
}
