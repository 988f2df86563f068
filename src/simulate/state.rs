//! The part of a run that does not depend on the algorithm's types: what each process may do next,
//! the problem's monitor, the counts and the limits. It is compiled once for all algorithms.

use super::transit::Transit;
use super::{Ending, Job, Summary, delays};
use crate::model::detection::Detection;
use crate::model::failure::Failure;
use crate::model::faults::ByFault;
use crate::model::lifecycle::Lifecycle;
use crate::model::limits::{Limit, Watch};
use crate::model::network::Quantity;
use crate::model::{Channels, Fault, Input, Pid, PidSet, System};
use crate::problem::{Inputs, Monitor, NO_ERROR, Observed, PathPoint};
use crate::trace::Observer;

/// To time a stabilisation, each step must be followed by a look at every process.
const MAX_TIMED_PROCESSES: usize = 200;

pub(crate) struct RunState<'a> {
    pub(crate) job: &'a Job,
    pub(crate) system: &'a System,
    pub(super) lifecycles: Vec<Lifecycle>,
    /// The processes whose lifecycle says that they are down. The liars are among them.
    pub(crate) down: PidSet,
    /// Empty if the processes have no failure detector and no patient timers.
    pub(crate) detections: Vec<Detection>,
    pub(crate) monitor: Box<dyn Monitor>,
    /// Whether `transit` is kept up to date. Only observers and properties about messages need it.
    pub(super) is_tracked: bool,
    pub(super) transit: Transit,
    pub(super) observer: Option<&'a mut dyn Observer>,
    pub(super) watch: Watch,
    /// The limits are checked again once the numbers of steps and sends add up to this.
    pub(super) next_look: u64,
    work_per_look: u64,
    /// The interpreter's units that a declared problem has spent.
    pub(crate) problem_work: u64,
    pub(super) max_steps: u64,
    /// The grace period: how many steps may follow once all requests are served, if the run may stop.
    grace: Option<u64>,
    /// The step at which the grace period ends.
    last_step: Option<u64>,
    pub(super) steps: u64,
    /// The rounds or the steps that count as the run's cost so far. `None` if they are not measured.
    pub(super) time: Option<u64>,
    /// The time of the latest step.
    pub(super) time_ticks: u64,
    /// How many messages were sent. Those to oneself count here, though in no cost.
    pub(super) sent: u64,
    /// How many of the messages sent were received or lost.
    pub(super) gone: u64,
    /// How many faults of each kind have happened.
    pub(super) faults: ByFault<u64>,
    requests_ended: u64,
    /// How many transfers, broadcasts or operations the application has made.
    transfers: u64,
    pub(super) messages_by_type: Vec<u64>,
    pub(super) bits: u64,
    cycle_from: Option<u64>,
    /// The number of steps taken at the latest point where only optional steps remained.
    pub(super) stuck_at: Option<u64>,
}

impl<'a> RunState<'a> {
    pub(super) fn new(
        job: &'a Job,
        observer: Option<&'a mut dyn Observer>,
        work_per_look: u64,
    ) -> Self {
        let system = &*job.task.system;
        let detecting = if system.has_detection() { system.network.size() } else { 0 };
        Self {
            job,
            system,
            lifecycles: system.network.processes().map(|p| Lifecycle::new(system, p)).collect(),
            down: system.liars.clone(),
            time: (system.timing.is_lockstep()
                || job.stabilises() && system.network.size() <= MAX_TIMED_PROCESSES)
                .then_some(0),
            detections: vec![Detection::default(); detecting],
            monitor: job.task.monitor(),
            problem_work: 0,
            is_tracked: observer.is_some() || job.own.iter().any(|own| own.reads_channels()),
            transit: Transit::default(),
            observer,
            watch: Watch::start(&job.scenario.limits),
            next_look: work_per_look,
            work_per_look,
            max_steps: job.max_steps(),
            grace: None,
            last_step: None,
            steps: 0,
            time_ticks: 0,
            sent: 0,
            gone: 0,
            faults: Fault::ALL
                .map(|fault| if fault == Fault::Liar { system.liars.len() as u64 } else { 0 }),
            requests_ended: 0,
            transfers: 0,
            messages_by_type: vec![0; job.vocabulary.names().len()],
            bits: 0,
            cycle_from: None,
            stuck_at: None,
        }
    }

    #[inline]
    pub(crate) fn lifecycle(&self, process: Pid) -> Lifecycle {
        self.lifecycles[process.index()]
    }

    /// Under a sequential load, who may ask next.
    pub(crate) fn turn(&self) -> Option<Pid> {
        self.system.turn(self.requests_ended)
    }

    /// The inputs that `process` may get now, if it is running.
    pub(crate) fn inputs(&self, process: Pid) -> Inputs {
        let mut inputs = self.monitor.inputs(process);
        inputs.retain(|input| !input.begins_request() || self.turn().is_none_or(|p| p == process));
        inputs
    }

    /// Whether every request has been made and served, and nothing else is to be judged.
    pub(crate) fn is_served(&self) -> bool {
        if self.job.task.declaration.is_some() {
            let is_content =
                |process| self.down.contains(process) || self.inputs(process).is_empty();
            return self.job.may_stop_when_served()
                && self.system.network.processes().all(is_content)
                && self.monitor.in_the_end().is_ok();
        }
        let all =
            self.system.requesters.len() as u64 * u64::from(self.system.requests.unwrap_or(0));
        let is_content = |&process: &Pid| {
            self.down.contains(process)
                || self.inputs(process).is_empty() && !self.monitor.is_pending((0, process))
        };
        (self.requests_ended >= all || self.faults[Fault::Crash as usize] > 0)
            && self.job.may_stop_when_served()
            && self.system.requesters.iter().all(is_content)
    }

    /// From now on, ends the run if its messages do not stop soon after every request is served.
    pub(crate) fn stop_when_served(&mut self) {
        let size = (self.system.network.size() + self.system.network.link_count()) as u64;
        self.grace = Some(if self.job.never_quiesces { 0 } else { 1000 + 10 * size });
        self.note_service();
    }

    /// Starts the grace period if every request is now served, and cancels it otherwise.
    pub(super) fn note_service(&mut self) {
        let in_flight = if self.job.never_quiesces { 0 } else { self.sent - self.gone };
        let grace = self.grace.filter(|_| self.is_served());
        self.last_step = grace.map(|grace| self.steps + grace + 10 * in_flight);
        if self.last_step.is_some() {
            self.next_look = 0;
        }
    }

    /// Counts messages that will never be delivered.
    pub(super) fn discard(&mut self, messages: usize) {
        self.gone += messages as u64;
    }

    /// Ends the run if it has reached a limit, or the end of its grace period.
    #[cold]
    pub(super) fn look(&mut self) -> Result<(), Ending> {
        if self.last_step.is_some_and(|last| self.steps >= last) {
            return Err(Ending::Served);
        }
        if self.steps == self.max_steps {
            return Err(Ending::Limit(Limit::Steps(self.max_steps)));
        }
        self.next_look = self.steps + self.sent + self.work_per_look;
        self.watch.look(self.steps).map_err(Ending::Limit)
    }

    /// Has the problem judge the latest step. `known` is its process's [`PathPoint::known`].
    pub(super) fn observe(&mut self, step: Observed, known: &mut u32) -> Result<(), Ending> {
        let point = PathPoint { steps: self.steps, known };
        let (judgement, input) = (self.monitor.observe(step, point), step.input);
        self.transfers += u64::from(
            input.is_some_and(|input| input.kind().is_optional && !input.begins_request()),
        );
        if input.is_some_and(Input::ends_request) {
            self.requests_ended += 1;
            self.note_service();
        } else if self.job.task.declaration.is_some() {
            let work = self.monitor.take_work();
            self.problem_work += work;
            self.look_sooner(work);
            if self.job.may_stop_when_served() {
                self.note_service();
            }
        }
        judgement.map_err(Ending::Violated)
    }

    /// Code in the language may take much time or memory in one step, so its `work` brings the next look at
    /// the limits nearer.
    #[inline]
    pub(super) fn look_sooner(&mut self, work: u64) {
        self.next_look = self.next_look.saturating_sub(work >> 12);
    }

    #[cold]
    pub(super) fn failed(&self, process: Pid, failure: &Failure) -> Ending {
        let sentence = say!(
            "run-process-failed",
            process = self.system.shown(process),
            failure = failure.text
        );
        Ending::Violated(NO_ERROR.broken(sentence).with_overrun(failure.overrun))
    }

    /// Marks the steps from here on as a cycle.
    pub(crate) fn begin_cycle(&mut self) {
        self.cycle_from = Some(self.steps);
        self.observer.iter_mut().for_each(|observer| observer.cycle());
    }

    /// `depth` is the length of the longest causal chain of messages.
    pub(super) fn summary(self, ending: Ending, depth: u32) -> Summary {
        let has_registers = self.system.channels == Channels::Registers;
        let (ending, overrun) = match ending {
            Ending::Violated(violation) if let Some(overrun) = violation.overrun() => {
                (Ending::Limit(Limit::Overrun(overrun)), Some(violation.message().to_owned()))
            }
            other => (other, None),
        };
        Summary {
            overrun,
            properties: self.job.properties.clone(),
            ending,
            causal_violation: self.monitor.causal_violation().cloned(),
            outcome: self.monitor.outcome(),
            messages_by_type: self.messages_by_type,
            bits: self.bits,
            depth,
            steps: self.steps,
            elapsed: Quantity {
                scaled: self.time_ticks,
                decimals: if self.system.timing.is_lockstep() {
                    0
                } else {
                    delays::tick(&self.job.scenario).0
                },
            },
            undelivered: if has_registers { 0 } else { self.sent - self.gone },
            faults: self.faults,
            transfers: self.transfers,
            crashed: self
                .down
                .iter()
                .filter(|&process| !self.system.liars.contains(process))
                .collect(),
            time: if self.job.unit() == "depth" { Some(depth.into()) } else { self.time },
            caveat: self.monitor.caveat(),
            is_stuck: self.stuck_at == Some(self.steps),
            cycle_from: self.cycle_from,
        }
    }
}
