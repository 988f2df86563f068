//! Shows a state of the search to the algorithm's own properties.

use smallvec::SmallVec;

use super::locals::{LocalId, Locals, StepId};
use crate::model::PidSet;
use crate::problem::StatusId;
use crate::problem::{GlobalState, HistoryId, Moment};

/// A state in which properties are judged.
pub(crate) struct Snapshot<'s> {
    /// The local state of each process, with its inbox.
    pub(crate) contents: SmallVec<[(LocalId, &'s [StepId]); 12]>,
    pub(crate) history: HistoryId,
}

impl Locals<'_> {
    pub(crate) fn statuses(&self, snapshot: &Snapshot) -> SmallVec<[StatusId; 16]> {
        snapshot.contents.iter().map(|&(local, _)| self.local(local).status).collect()
    }

    pub(crate) fn holds_in(&self, snapshot: &Snapshot, moment: Moment) -> bool {
        self.own_properties_hold(snapshot.contents.iter().copied(), snapshot.history, moment)
    }

    /// Whether the algorithm's own properties that are due at `moment` hold in `state`.
    pub(crate) fn own_properties_hold<'s>(
        &self,
        state: impl Iterator<Item = (LocalId, &'s [StepId])> + Clone,
        history: HistoryId,
        moment: Moment,
    ) -> bool {
        self.job.first_own(moment).is_none()
            || self
                .judged(state, history, |state| self.job.own_hold(moment, state).then_some(()))
                .is_some()
    }

    /// What `judge` says of `state`, which is each process's local state with its inbox.
    pub(crate) fn judged<'s, T>(
        &self,
        state: impl Iterator<Item = (LocalId, &'s [StepId])> + Clone,
        history: HistoryId,
        judge: impl Fn(&GlobalState) -> Option<T>,
    ) -> Option<T> {
        let locals = state.clone().map(|(local, _)| self.local(local));
        let variables: SmallVec<[_; 16]> = locals.clone().map(|local| local.variables).collect();
        let down: PidSet =
            locals.filter(|local| local.lifecycle.is_down()).map(|local| local.process).collect();
        let seen =
            state.flat_map(|(_, inbox)| inbox).filter(|&&sent| self.channel(sent).is_seen(&down));
        let in_transit: SmallVec<[_; 16]> = seen.filter_map(|&sent| self.message(sent)).collect();
        let mut judgement = None;
        self.handlers.with_state(
            &variables,
            &in_transit,
            &down,
            self.judge.ghosts(history),
            &mut |state| judgement = judge(state),
        );
        judgement
    }
}
