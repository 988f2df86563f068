//! What a process may do next. The simulator, the checker and the real runtime all ask this type.

use super::step::Step;
use super::timer::{Timer, TimerId};
use super::{Fault, Input, Pid, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// An initiator that has yet to take its start step.
    Unstarted,
    Running,
    /// The process has restarted, and has yet to run its recovery handler.
    Recovering,
    Down,
}

/// The part of a process's state that belongs to neither its algorithm nor its problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lifecycle {
    phase: Phase,
    /// The phase into which it restarts.
    after_restart: Phase,
    may_crash_unstarted: bool,
    /// Whether a check may crash it, and restart it. Its role may forbid either.
    may_crash: bool,
    may_restart: bool,
    /// One bit for each timer that is set.
    timers: u32,
}

impl Lifecycle {
    pub(crate) fn new(system: &System, process: Pid) -> Self {
        let phase = match () {
            // A liar runs no code, and nothing is demanded of it.
            () if system.liars.contains(process) => Phase::Down,
            () if system.has_starts && system.initiators.contains(process) => Phase::Unstarted,
            () => Phase::Running,
        };
        let after_restart = if system.recovers { Phase::Recovering } else { phase };
        Self {
            phase,
            after_restart,
            may_crash_unstarted: system.faults.loses_in_flight(),
            may_crash: system.may_suffer(process, Fault::Crash),
            may_restart: system.may_suffer(process, Fault::Restart) && phase != Phase::Down,
            timers: 0,
        }
    }

    /// Whether it must take its [first step](Self::first_step) before any other.
    pub(crate) fn is_unstarted(self) -> bool {
        matches!(self.phase, Phase::Unstarted | Phase::Recovering)
    }

    /// Its start or its recovery, if either is due.
    pub(crate) fn first_step<M>(self) -> Option<Step<M>> {
        match self.phase {
            Phase::Unstarted => Some(Step::Start),
            Phase::Recovering => Some(Step::Recover),
            _ => None,
        }
    }

    pub(crate) fn is_running(self) -> bool {
        self.phase == Phase::Running
    }

    pub(crate) fn is_down(self) -> bool {
        self.phase == Phase::Down
    }

    pub(crate) fn has_timer(self, timer: TimerId) -> bool {
        self.timers >> timer & 1 == 1
    }

    pub(crate) fn timers(self) -> impl Iterator<Item = TimerId> {
        (0..(u32::BITS - self.timers.leading_zeros()) as TimerId)
            .filter(move |&timer| self.has_timer(timer))
    }

    /// Whether `step` may come next, provided that its guard, its input or its message is there.
    ///
    /// Where a crash loses nothing, a search crashes only a running process. A schedule or a timed
    /// crash may always stop one before its start.
    pub(crate) fn allows<M>(self, step: &Step<M>) -> bool {
        match step {
            Step::Start => self.phase == Phase::Unstarted,
            Step::Recover => self.phase == Phase::Recovering,
            Step::Input(_)
            | Step::Receive { .. }
            | Step::Action(_)
            | Step::OptionalAction(_)
            | Step::JointAction(_)
            | Step::Round
            | Step::Misled { .. }
            | Step::Quorum { .. }
            | Step::Suspect { .. }
            | Step::Trust(_) => self.is_running(),
            Step::Crash => self.is_running() || self.may_crash_unstarted && self.is_unstarted(),
            Step::Timer(timer) => self.has_timer(*timer),
            Step::Restart | Step::Lie { .. } => self.is_down(),
            // These happen to a channel, whatever its receiver is doing.
            Step::Lose(_) | Step::Duplicate(_) => true,
        }
    }

    /// The step by which `fault` can strike the process now, if that is a fault of processes.
    pub(crate) fn struck_by<M>(self, fault: Fault) -> Option<Step<M>> {
        let steps =
            [self.may_crash.then_some(Step::Crash), self.may_restart.then_some(Step::Restart)];
        steps.into_iter().flatten().find(|step| step.fault() == Some(fault) && self.allows(step))
    }

    /// The steps that need no message and are no fault: a start, inputs, actions, then the timers.
    ///
    /// `offered` gives the inputs that the problem allows and the actions whose guards hold. It is
    /// called only for a running process, since no guard may be evaluated before the start.
    pub(crate) fn own_steps<M, I: IntoIterator<Item = Input>, E>(
        self,
        system: &System,
        offered: impl FnOnce() -> Result<(I, Vec<u32>), E>,
    ) -> Result<Vec<Step<M>>, E> {
        let mut steps = Vec::from_iter(self.first_step());
        if self.is_running() {
            let (inputs, actions) = offered()?;
            steps.extend(inputs.into_iter().map(Step::Input));
            steps.extend(actions.into_iter().map(|action| system.action(action)));
        }
        steps.extend(self.timers().map(Step::Timer));
        Ok(steps)
    }

    /// The lifecycle once `step` has begun, before the handler has changed any timer.
    #[inline]
    pub(crate) fn after<M>(self, step: &Step<M>) -> Self {
        match step {
            Step::Start | Step::Recover => Self { phase: Phase::Running, ..self },
            Step::Timer(timer) => Self { timers: self.timers & !(1 << timer), ..self },
            Step::Crash => Self { phase: Phase::Down, timers: 0, ..self },
            Step::Restart => Self { phase: self.after_restart, ..self },
            _ => self,
        }
    }

    /// The lifecycle after a handler has made these changes to the timers.
    #[inline]
    pub(crate) fn with_timers(self, changes: &[(TimerId, Timer)]) -> Self {
        let changed = |timers: u32, &(timer, change): &(TimerId, Timer)| match change {
            Timer::Set { .. } => timers | 1 << timer,
            Timer::Cancelled => timers & !(1 << timer),
        };
        Self { timers: changes.iter().fold(self.timers, changed), ..self }
    }
}
