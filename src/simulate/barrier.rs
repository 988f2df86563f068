//! Holds a run to the rules of its rounds or its daemon, and judges it whenever all have taken their part of a step.

use itertools::Itertools;

use super::lockstep::{Lockstep, Movers};
use super::{Ending, World};
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::step::Step;
use crate::text::Phrase;

impl<P: Automaton> World<'_, P> {
    /// Whether no round, and no step of the daemon, is under way.
    pub(crate) fn is_between(&self) -> bool {
        match &self.lockstep {
            Lockstep::Free => true,
            Lockstep::Rounds(rounds) => rounds.is_between(),
            Lockstep::Daemon(movers) => movers.is_between(),
        }
    }

    /// Why the round or the daemon does not let `process` take `step` now, unless it does.
    pub(super) fn objection(&self, process: Pid, step: &Step<P::Message>) -> Option<Phrase> {
        match (&self.lockstep, step) {
            (Lockstep::Rounds(rounds), _) => {
                rounds.objection(process, &step.map(|message| self.execution.kind(message)))
            }
            (Lockstep::Daemon(movers), _) => movers.objection(self.execution.run.system, step),
            (Lockstep::Free, Step::Round) => Some(phrase!("objection-no-rounds")),
            (Lockstep::Free, Step::JointAction(_)) => Some(phrase!("objection-not-shared")),
            (Lockstep::Free, _) => None,
        }
    }

    /// Ends a round or a step of the daemon, if one is now complete, and judges the state that it leaves.
    pub(super) fn end_step(&mut self) -> Result<(), Ending> {
        let Some(clock) = self.lockstep.clock().filter(|_| self.is_between()) else {
            return Ok(());
        };
        self.publish()?;
        self.execution.judge_whole()?;
        self.note_quiet();
        match &self.lockstep {
            Lockstep::Daemon(movers) if movers.is_starting() => {}
            _ if self.execution.run.job.stabilises() => self.execution.note_legitimacy(clock),
            Lockstep::Rounds(rounds) => self.execution.run.time = Some(rounds.last_receipt),
            _ => self.execution.run.time = Some(clock),
        }
        Ok(())
    }

    /// Shows the processes that have moved to their neighbours, and finds out who is enabled now.
    fn publish(&mut self) -> Result<(), Ending> {
        let (Lockstep::Daemon(movers), execution) = (&mut self.lockstep, &mut self.execution)
        else {
            return Ok(());
        };
        let network = &execution.run.system.network;
        let affected =
            movers.moved.drain(..).flat_map(|mover| network.neighbours(mover).chain([mover]));
        let mut affected = affected.sorted_unstable().dedup().collect_vec();
        for &process in &affected {
            let neighbours = network
                .neighbours(process)
                .map(|neighbour| (neighbour, execution.process(neighbour)));
            execution.slots[process.index()].process =
                execution.process(process).seeing(neighbours);
        }
        // No guard is evaluated until all have started.
        if movers.is_starting() {
            movers.moved.append(&mut affected);
        }
        for process in affected {
            if execution.actions(process)?.is_empty() {
                movers.enabled.swap_remove(&process);
            } else {
                movers.enabled.entry(process).or_insert(movers.steps);
            }
        }
        Ok(())
    }

    /// The steps that `process` can take, before the daemon has its say.
    pub(super) fn moves(
        &self,
        movers: &Movers,
        process: Pid,
    ) -> Result<Vec<Step<P::Message>>, Ending> {
        if movers.is_starting() {
            return Ok(Vec::from_iter(self.execution.run.lifecycle(process).first_step()));
        }
        let actions = self.execution.actions(process)?.into_iter();
        Ok(actions.flat_map(|action| [Step::Action(action), Step::JointAction(action)]).collect())
    }

    /// Between two rounds, finds out whether the run has ended.
    fn note_quiet(&mut self) {
        let (Lockstep::Rounds(rounds), execution) = (&mut self.lockstep, &self.execution) else {
            return;
        };
        let run = &execution.run;
        let rests = |process: Pid| {
            let optional = || {
                let liars = run
                    .system
                    .network
                    .neighbours(process)
                    .filter(|&other| run.system.liars.contains(other));
                let lies = liars.flat_map(|from| {
                    execution
                        .alphabet()
                        .iter()
                        .map(move |lie| Step::Receive { from, message: lie.clone() })
                });
                lies.chain(run.inputs(process).into_iter().map(Step::Input)).collect()
            };
            run.down.contains(process)
                || execution.process(process).rests(execution.site(process), &optional)
        };
        rounds.is_quiet = rounds.number > 0
            && rounds.in_flight[1] == 0
            && run.system.network.processes().all(rests);
        // Any number of silent rounds may pass before the next lie.
        if rounds.is_quiet {
            rounds.lied.clear();
        }
    }
}
