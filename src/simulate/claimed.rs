//! What a run keeps for a listing: the messages in transit, which its properties may read.

use std::collections::BTreeMap;

use super::Job;
use crate::listing::{Interpreter, Message, Moment};
use crate::model::{Pid, Site};
use crate::problem::Judgement;

#[derive(Default)]
pub(super) struct Transit {
    /// By serial number, as (sender, receiver, message). Empty unless something reads it.
    pub(super) messages: BTreeMap<u32, (Pid, Pid, Message)>,
}

impl Transit {
    /// Judges the listing's properties about the whole system that are due at `moment`.
    pub(super) fn judge<'a>(
        &self,
        job: &Job,
        moment: Moment,
        process: &dyn Fn(Pid) -> &'a Interpreter,
    ) -> Judgement {
        let Some(claims) = job.claims.as_ref().filter(|claims| claims.first(moment).is_some())
        else {
            return Ok(());
        };
        let read =
            self.messages.values().take(if claims.reads_channels() { usize::MAX } else { 0 });
        claims.judge(
            moment,
            &job.task.system,
            process,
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
        for (from, to, message) in self.messages.values() {
            let inbox = inboxes.entry(*to).or_default();
            if !system.is_fifo(*from, *to) || inbox.iter().all(|letter| letter.0 != *from) {
                inbox.push((*from, message));
            }
        }
        let obstacles = |(me, process): (Pid, &Interpreter)| {
            process.obstacles(Site::new(system, me), inboxes.remove(&me).into_iter().flatten())
        };
        system.network.processes().zip(processes).map(obstacles).collect()
    }
}
