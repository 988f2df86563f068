//! The states in which each process can begin.

use super::handlers::{MessageId, Variables};
use super::locals::{Local, LocalId, LocalTransition, Locals};
use crate::check::finding::Halt;
use crate::check::witness::trail::{ChosenStep, Trail};
use crate::model::Pid;
use crate::model::lifecycle::Lifecycle;
use crate::model::limits::Watch;
use crate::model::step::Step;
use crate::model::{Site, System};

pub(crate) struct First {
    pub(crate) local: LocalId,
    /// The search's own number for this state with an empty inbox: a cell or a node. The search sets it.
    pub(crate) number: u32,
    choices: Vec<u32>,
}

/// For each process, all the ways to create it.
pub(crate) type FirstStates = Vec<Vec<First>>;

impl Locals<'_> {
    /// The inner error is a run in which creating a process fails. `system` may differ from the job's in its proposals.
    pub(crate) fn first_states(
        &mut self,
        system: &System,
        watch: &mut Watch,
    ) -> Result<Result<FirstStates, Trail<MessageId>>, Halt> {
        let mut all = FirstStates::new();
        for process in self.system.network.processes() {
            let mut own = Vec::new();
            // The variables of a liar are never read.
            let ways = if system.liars.contains(process) { 1 } else { usize::MAX };
            for created in self.handlers.create(Site::new(system, process))?.into_iter().take(ways)
            {
                let local = created.variables.map(|variables| self.first_state(process, variables));
                let Some(local) = local.transpose()?.flatten() else {
                    let earlier = all.iter().map(|own| own[0].choices.clone());
                    return Ok(Err(Trail::from_choices(
                        earlier.chain([created.choices]).collect(),
                    )));
                };
                own.push(First { local, number: 0, choices: created.choices });
            }
            all.push(own);
            watch.look_again()?;
        }
        Ok(Ok(all))
    }

    /// A start that changes nothing is taken at once, since no process can tell when it happens.
    fn first_state(&mut self, process: Pid, variables: Variables) -> Result<Option<LocalId>, Halt> {
        let lifecycle = Lifecycle::new(self.system, process);
        let (status, requests_ended, detection) = Default::default();
        let local = self.without_dead(Local {
            process,
            variables,
            status,
            requests_ended,
            lifecycle,
            detection,
        });
        let first = self.intern(local, 1)?;
        let Some(waiting) =
            first.filter(|_| lifecycle.is_unstarted() && !self.system.timing.is_lockstep())
        else {
            return Ok(first);
        };
        let transitions = self.take(waiting, self.facts[waiting as usize].spontaneous[0])?;
        let started = Local { lifecycle: lifecycle.after(&Step::<()>::Start), ..local };
        Ok(match self.transitions(transitions) {
            [only @ LocalTransition { next: Some(next), sent: 0, observation: None, .. }]
                if self.choices(only).is_empty() && self.local(*next) == started =>
            {
                Some(*next)
            }
            _ => first,
        })
    }

    /// The trail that creates the processes in these ways, and takes the starts that change nothing.
    pub(crate) fn trail_from(&self, firsts: &[&First]) -> Trail<MessageId> {
        let mut trail =
            Trail::from_choices(firsts.iter().map(|first| first.choices.clone()).collect());
        for Local { process, lifecycle, .. } in firsts.iter().map(|first| self.local(first.local)) {
            if lifecycle.is_running() && Lifecycle::new(self.system, process).is_unstarted() {
                trail.steps.push(ChosenStep { process, step: Step::Start, choices: Vec::new() });
            }
        }
        trail
    }
}
