//! The choice of how to search a case. It is made here and nowhere else.

use std::ops::Range;

use super::cases::Case;
use super::lockstep::Stride;
use super::symmetry;
use crate::check::Mode;
use crate::check::finding::{Answer, Finding};
use crate::check::search::any_faults::{self, Reductions};
use crate::check::search::explore::Exploration;
use crate::check::search::machine::Machine;
use crate::check::search::reduction::Reduction;
use crate::check::search::stamps::abstraction::Abstraction;
use crate::check::search::symmetry::Symmetry;
use crate::check::search::tallies;
use crate::error::{Error, Result};
use crate::model::Fault;
use crate::model::limits::{Limit, Watch};
use crate::model::{Channels, Load, Pid, System};
use crate::problem::Moment;
use std::collections::BTreeSet;

/// The size of a state and its number of successors both grow with the processes, hence this limit.
const MAX_PROCESSES: usize = 2000;
/// The largest bound on exact gaps between stamps that is tried, to rule out spurious counterexamples.
const MAX_GAP: i64 = 4;
/// The bound on the backlog if channels grow and the user gives no bound.
const DEFAULT_BACKLOG: usize = 2;
/// How many random runs try causal exclusion, where the search of every schedule cannot judge it.
pub(super) const CAUSAL_RUNS: u64 = 64;

/// The full reduction needs finite local graphs, and nothing tells beforehand whether they are finite.
/// So it alternates with subsumption alone, and each attempt gets a much larger limit than the last.
const UNDER_ANY_FAULTS: [Method; 5] = [
    Method::AnyFaults { reductions: Reductions::Subsumption, max_states: 1000 },
    Method::AnyFaults { reductions: Reductions::All { work: 600_000_000 }, max_states: u64::MAX },
    Method::AnyFaults { reductions: Reductions::Subsumption, max_states: 20_000 },
    Method::AnyFaults { reductions: Reductions::All { work: 6_000_000_000 }, max_states: u64::MAX },
    Method::AnyFaults { reductions: Reductions::Subsumption, max_states: u64::MAX },
];

/// What a search that counts messages does to have fewer states.
#[derive(Clone, PartialEq)]
enum Saving {
    None,
    Reduction,
    /// Each process has the first that it is interchangeable with. The search gives up if its graph has a cycle.
    Symmetry(Vec<Pid>),
}

#[derive(Clone)]
enum Method {
    /// The random runs that have these numbers.
    Random(Range<u64>),
    /// Takes every step in every state.
    Plain,
    /// Uses partial-order reduction, and gives up if the reduced graph has a cycle.
    Reduced,
    /// Counts the messages of quorum rules in place of delivering them, and gives up if a counterexample is spurious.
    Quorums(Saving),
    /// Searches rounds, or the steps of a daemon.
    Lockstep(Stride),
    /// Keeps only the order of stamps, and gives up if it finds a spurious counterexample.
    Stamps { gap: i64, backlog: Option<usize> },
    /// Treats the network as a set of messages, and gives up past `max_states`.
    AnyFaults { reductions: Reductions, max_states: u64 },
}

impl Case<'_> {
    /// The methods to try, in order, until one does not give up.
    fn methods(&self, runs: Option<Range<u64>>, watch: &mut Watch) -> Result<Vec<Method>> {
        let (job, system) = (self.job, &self.job.task.system);
        if let Some(runs) = runs {
            return Ok(vec![Method::Random(runs)]);
        }
        if system.faults.unlimited.is_some() {
            if job.reads_channels() {
                return Err(Error::new(say!("unlimited-hides-transit"))
                    .with_help(say!("unlimited-hides-transit-help")));
            }
            let plain = Method::AnyFaults { reductions: Reductions::None, max_states: u64::MAX };
            return Ok(if self.search.plain { vec![plain] } else { UNDER_ANY_FAULTS.to_vec() });
        }
        if system.network.size() > MAX_PROCESSES {
            return Err(Error::new(say!("too-wide-to-check", n = MAX_PROCESSES))
                .with_help(say!("too-wide-to-check-help")));
        }
        if system.timing.is_lockstep() {
            return Ok(self.strides().iter().map(|&stride| Method::Lockstep(stride)).collect());
        }
        if self.may_abstract_stamps() {
            let by_default = || self.code.channels_grow(job, watch).then_some(DEFAULT_BACKLOG);
            let backlog = self.search.backlog.or_else(by_default);
            if backlog.is_some() || !job.stamps.classes.is_empty() {
                return Ok((1..=MAX_GAP).map(|gap| Method::Stamps { gap, backlog }).collect());
            }
        }
        let shortcuts = [
            (
                self.may_count() && self.may_reduce() && !system.faults.has_crashes(),
                Method::Quorums(Saving::Reduction),
            ),
            (self.may_count(), Method::Quorums(Saving::None)),
            (self.may_reduce(), Method::Reduced),
            (true, Method::Plain),
        ];
        let symmetric = (self.may_count() && self.may_reduce() && !self.search.costs)
            .then(|| symmetry::classes(job));
        let symmetric = symmetric.flatten().map(|firsts| Method::Quorums(Saving::Symmetry(firsts)));
        let others =
            shortcuts.into_iter().filter_map(|(applies, method)| applies.then_some(method));
        Ok(symmetric.into_iter().chain(others).collect())
    }

    /// Unbounded requests mean cycles, so a reduced search would be in vain. The argument for the reduction does not
    /// cover registers, `leads to` or probabilities.
    pub(super) fn may_reduce(&self) -> bool {
        let (job, system) = (self.job, &self.job.task.system);
        !self.search.plain
            && !system.is_unbounded()
            && system.channels != Channels::Registers
            && job.first_own(Moment::InResponse).is_none()
            && job.chances.is_empty()
            && !(system.has_coins && self.search.costs)
    }

    /// A message that is counted is never in transit, and stays counted. With faults, it is counted too generously
    /// for a probability to be exact.
    fn may_count(&self) -> bool {
        let (job, faults) = (self.job, &self.job.task.system.faults);
        job.features.has_rules
            && !self.search.plain
            && !job.reads_channels()
            && faults.budget.entries().all(|(fault, _)| matches!(fault, Fault::Crash | Fault::Liar))
            && (job.chances.is_empty() || !faults.are_checked())
    }

    /// Searches with no rule remembering that it has fired, and again with those that turn out to need it.
    fn count_quorums(&self, saving: &Saving, watch: &mut Watch) -> Result<Option<Finding>> {
        let mut remembered = BTreeSet::new();
        loop {
            let mut locals = self.locals(Mode::Quorums { remembered: remembered.clone() });
            if tallies::has_empty_quorum(&mut locals, watch) {
                return Ok(None);
            }
            let reduction = (*saving == Saving::Reduction).then(|| Reduction::new(None));
            let mut exploration = Exploration::new(Machine::new(locals, reduction));
            if let Saving::Symmetry(firsts) = saving {
                exploration.symmetry = Some(Symmetry::new(firsts.clone()));
            }
            let finding = self.explore(&mut exploration, watch)?;
            let refiring = exploration.refiring();
            if finding.is_some() || refiring.is_empty() {
                return Ok(finding);
            }
            remembered.extend(refiring);
        }
    }

    /// If messages can overtake and be declined, a type of message may stay deliverable although no
    /// single message does. Fairness cannot then be judged on renamed stamps.
    fn may_abstract_stamps(&self) -> bool {
        let (system, has_guards) = (&self.job.task.system, self.job.stamps.has_guards);
        !self.search.plain
            && system.is_unbounded()
            && !system.has_coins
            && self.job.chances.is_empty()
            && !self.job.features.has_rules
            && (system.channels == Channels::Fifo
                || system.channels == Channels::Unordered && !has_guards)
    }

    /// `None` if the method gives up.
    fn attempt(&self, method: &Method, watch: &mut Watch) -> Result<Option<Finding>> {
        match *method {
            Method::Random(ref runs) => self.code.sample(self.job, runs.clone(), watch).map(Some),
            Method::Plain => self.explore(&mut self.exploration(false), watch),
            Method::Reduced => self.explore(&mut self.exploration(true), watch),
            Method::Quorums(ref saving) => self.count_quorums(saving, watch),
            Method::Lockstep(stride) => self.search_in_lockstep(stride, watch),
            Method::Stamps { gap, backlog } => {
                let mut exploration = self.exploration(false);
                exploration.abstraction = Some(Abstraction::new(gap, backlog));
                self.explore(&mut exploration, watch)
            }
            Method::AnyFaults { reductions, max_states } => any_faults::search(
                self.locals(Mode::Plain),
                reductions,
                max_states.min(self.max_states),
                self.workers,
                watch,
            ),
        }
    }

    /// Takes these random `runs`, or else searches every schedule.
    pub(crate) fn check(&self, runs: Option<Range<u64>>, watch: &mut Watch) -> Result<Finding> {
        let mut states = 0;
        for method in self.methods(runs, watch)? {
            let Some(mut finding) = self.attempt(&method, watch)? else { continue };
            // An incomplete check reports the most states that any method has reached.
            states = finding.states.max(states);
            match (&finding.answer, method) {
                (Answer::Unknown(Limit::States(_)), Method::AnyFaults { max_states, .. })
                    if max_states < self.max_states =>
                {
                    continue;
                }
                (Answer::Unknown(_), _) => finding.states = states,
                (Answer::Holds, _) if takes_turns(&self.job.task.system) => {
                    if let violated @ Answer::Violated(_) =
                        self.check(Some(0..CAUSAL_RUNS), watch)?.answer
                    {
                        (finding.answer, finding.costs) = (violated, None);
                    }
                }
                _ => {}
            }
            return Ok(finding);
        }
        Ok(Finding::new(Answer::Unknown(Limit::Gap(MAX_GAP))))
    }

    /// Why the search of every schedule may have come to a limit, in a sentence or two.
    pub(super) fn growth(&self) -> Option<String> {
        let (job, stamps, system) = (self.job, &self.job.stamps, &self.job.task.system);
        // A limit on work marks a rung of the ladder, which needs no explanation if it is too large.
        let is_asked_for = self.search.random_runs.is_none()
            && !system.timing.is_lockstep()
            && system.faults.unlimited.is_none()
            && job.scenario.limits.work.is_none();
        let is_finite =
            self.may_abstract_stamps() && !stamps.classes.is_empty() && stamps.obstacles.is_empty();
        let growth = (is_asked_for && !is_finite).then(|| self.code.growth(job))??;
        let obstacle = stamps.obstacles.iter().find(|(name, _)| growth.names.contains(name));
        Some(match obstacle.filter(|_| system.is_unbounded()) {
            Some((name, line)) => say!("growth-kept-exact", growth = growth.sentence, line, name),
            None => growth.sentence,
        })
    }
}

pub(super) fn takes_turns(system: &System) -> bool {
    system.load == Load::Sequential && system.requesters.len() > 1
}
