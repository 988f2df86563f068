//! Runs one search of every schedule to its conclusion, including the passes over its graph.

use super::cases::Case;
use crate::check::Mode;
use crate::check::finding::{Answer, Finding, Halt};
use crate::check::graph::fairness::Path;
use crate::check::graph::measures;
use crate::check::graph::traversal::Graph;
use crate::check::graph::{acyclic, costs, fairness, response};
use crate::check::search::explore::{Exploration, Found, Progress};
use crate::check::search::explored::Explored;
use crate::check::search::machine::Machine;
use crate::check::search::reduction::{Proviso, Reduction};
use crate::check::search::stamps::abstraction::Abstraction;
use crate::check::search::store;
use crate::check::space::locals::Locals;
use crate::check::witness::trail::TrailEnd;
use crate::error::Result;
use crate::model::Fault;
use crate::model::limits::{Limit, Watch};
use crate::model::shortcut::Condition;
use crate::model::timing::Timing;
use crate::problem::Moment;
use crate::trace::Schedule;

/// The size of the plain search that looks for a shortest counterexample.
const PROBE_STATES: u64 = 100_000;
/// The search pauses at this many states, and then each time that they have grown eightfold.
pub(crate) const FIRST_PAUSE: u64 = 1 << 12;
/// From this many states on, a small plain search costs little compared with the reduced search.
const PROBE_PAUSE: u64 = 1 << 21;

/// With true stamps, a cycle may need this many turns before it repeats, and this many per repetition.
const MAX_TURNS_BEFORE: usize = 6;
const MAX_TURNS_WITHIN: usize = 3;

pub(crate) enum Conclusion {
    Holds,
    /// With coins, the number is that of the states among which a scheduler can keep the run.
    Violation(Box<Schedule>, Option<usize>),
    /// The reduced graph has a cycle, along which a step may have been postponed for ever, or processes exchanged.
    NeedsPlainSearch,
    /// The search has left something out, such as true stamps, and what it has found is not true without it.
    Spurious,
}

impl<'a> Case<'a> {
    pub(crate) fn locals(&self, mode: Mode) -> Locals<'a> {
        let (mut locals, faults) = (
            Locals::new(self.job, self.code.handlers(self.job, mode)),
            &self.job.task.system.faults,
        );
        // Only a restart or the algorithm's own properties could read a crashed process's variables.
        locals.forgets_the_crashed = !self.search.plain
            && faults.loses_in_flight()
            && faults.budget[Fault::Restart] == 0
            && faults.unlimited.is_none()
            && !self.job.is_watched();
        // In lockstep a neighbour may read a variable. Time in steps counts those that change any variable.
        locals.forgets_the_dead = !self.search.plain
            && self.job.task.system.timing == Timing::Asynchronous
            && !(self.search.costs && self.job.stabilises());
        locals
    }

    pub(crate) fn exploration(&self, reduce: bool) -> Exploration<'a> {
        let reduction = reduce.then(|| Reduction::new(self.search.omitted));
        Exploration::new(Machine::new(self.locals(Mode::Plain), reduction))
    }

    /// `None` if the search must be done again in another way.
    pub(super) fn explore(
        &self,
        exploration: &mut Exploration,
        watch: &mut Watch,
    ) -> Result<Option<Finding>> {
        let concluded = self.conclude(exploration, watch);
        let (states, backlog) = (
            exploration.store.found(),
            exploration.abstraction.as_ref().and_then(Abstraction::binding_backlog),
        );
        Ok(self.finding(concluded, exploration, watch)?.map(|finding| Finding {
            states,
            backlog,
            ..finding
        }))
    }

    /// What a search has found, with the costs and the chances if it holds. `None` if it has come to no verdict.
    pub(super) fn finding(
        &self,
        concluded: Result<Conclusion, Halt>,
        explored: &mut dyn Explored,
        watch: &mut Watch,
    ) -> Result<Option<Finding>> {
        let mut finding = Finding::new(Answer::Holds);
        let concluded = concluded.and_then(|conclusion| {
            if matches!(conclusion, Conclusion::Holds) {
                self.measure(explored, watch, &mut finding)?;
            }
            Ok(conclusion)
        });
        (finding.answer, finding.trap) = match concluded {
            Ok(Conclusion::NeedsPlainSearch | Conclusion::Spurious) => return Ok(None),
            Ok(Conclusion::Holds) => (Answer::Holds, None),
            Ok(Conclusion::Violation(schedule, trap)) => (Answer::Violated(schedule), trap),
            Err(halt) => (Answer::halted(halt)?, None),
        };
        Ok(Some(finding))
    }

    pub(crate) fn conclude(
        &self,
        exploration: &mut Exploration,
        watch: &mut Watch,
    ) -> Result<Conclusion, Halt> {
        let max_states = self.max_states.min(store::MAX_STATES);
        let is_approximate = is_approximate(exploration);
        if let Some(found) = exploration.begin(max_states, watch)? {
            return violation(exploration, found, is_approximate, watch);
        }
        let first_pause = self.search.first_pause.unwrap_or(FIRST_PAUSE);
        let mut pause = first_pause;
        let mut may_probe = exploration.machine.reduction.is_some();
        loop {
            let progress = exploration.advance(pause.min(max_states), self.workers, watch);
            // A reduced search may miss the shortest counterexample, and on an endless path may postpone
            // the failing step for ever. A small plain search makes up for both.
            let is_over = exploration.store.found() > max_states;
            let wants_probe = match progress {
                Ok(Progress::Exhausted) => false,
                Ok(Progress::Paused) => is_over || pause >= PROBE_PAUSE,
                _ => true,
            };
            if wants_probe
                && std::mem::take(&mut may_probe)
                && let Some(found) = self.probe(watch)?
            {
                return Ok(found);
            }
            if !exploration.refiring().is_empty() {
                return Ok(Conclusion::Spurious);
            }
            let is_exhausted = match progress? {
                Progress::Violation(found) => {
                    return violation(exploration, found, is_approximate, watch);
                }
                progress => matches!(progress, Progress::Exhausted),
            };
            // An infinite graph may have a cycle too, so each pause looks for one in the part explored.
            if let Some(conclusion) = self.judge_cycles(exploration, watch)? {
                return Ok(conclusion);
            }
            if is_exhausted {
                // The bound on the backlog may hide a violation near the start, so probe without that bound.
                let has_withheld = exploration
                    .abstraction
                    .as_ref()
                    .and_then(Abstraction::binding_backlog)
                    .is_some();
                let found = if has_withheld { self.probe(watch)? } else { None };
                return Ok(found.unwrap_or(Conclusion::Holds));
            }
            if is_over {
                return Err(Limit::States(max_states).into());
            }
            exploration.repair(watch)?;
            // Chains start once most withdrawals are over. Costs need every state, so they use no chains.
            if pause == 8 * first_pause
                && exploration.machine.reduction.is_some()
                && !self.search.costs
            {
                exploration.restart_with_chains(watch)?;
            }
            pause *= 8;
        }
    }

    /// Judges `leads to` and fair cycles. Returns `None` if the graph so far gives no conclusion.
    fn judge_cycles(
        &self,
        exploration: &mut Exploration,
        watch: &mut Watch,
    ) -> Result<Option<Conclusion>, Halt> {
        let is_approximate = is_approximate(exploration);
        if let Some(path) = self.unanswered(exploration, watch)? {
            return broken_by(exploration, path, is_approximate, watch).map(Some);
        }
        let reduction = exploration.machine.reduction.as_ref();
        // The local graphs do not record the change to a normal form, so they cannot rule out its cycles.
        if reduction.is_some_and(|reduction| !reduction.demands(Proviso::NoCycle))
            || exploration.symmetry.is_some() && !Condition::NoSymmetricCycle.is_kept()
            || !exploration.keeps_edges() && acyclic::rules_out_cycles(&exploration.machine.locals)
        {
            return Ok(None);
        }
        let graph = Graph::new(exploration, watch)?;
        // With unbounded requests nearly every state is on a cycle, so a pass to find those would be wasted.
        let cyclic = match &exploration.abstraction {
            Some(_) => exploration.edges.sources(),
            None => graph.states(true)?,
        };
        if reduction.is_some() || exploration.symmetry.is_some() {
            return Ok((!cyclic.is_empty()).then_some(Conclusion::NeedsPlainSearch));
        }
        let Some(lasso) = fairness::lasso(&graph, &cyclic, self.workers)? else { return Ok(None) };
        broken_by(exploration, lasso, is_approximate, watch).map(Some)
    }

    /// A path that breaks a `leads to` of the algorithm's own.
    pub(super) fn unanswered(
        &self,
        explored: &dyn Explored,
        watch: &mut Watch,
    ) -> Result<Option<Path>, Halt> {
        match self.job.first_own(Moment::InResponse) {
            Some(_) => response::unanswered(&Graph::new(explored, watch)?),
            None => Ok(None),
        }
    }

    /// Looks for a violation with a small plain search.
    fn probe(&self, watch: &mut Watch) -> Result<Option<Conclusion>, Halt> {
        let width = self.job.task.system.network.size().max(8) as u64;
        let small = Self { max_states: (PROBE_STATES * 8 / width).min(self.max_states), ..*self };
        match small.conclude(&mut self.exploration(false), watch) {
            Ok(Conclusion::Holds) | Err(Halt::Limit(_)) => Ok(None),
            found => found.map(Some),
        }
    }

    fn measure(
        &self,
        explored: &mut dyn Explored,
        watch: &mut Watch,
        finding: &mut Finding,
    ) -> Result<(), Halt> {
        if !self.search.costs && self.job.chances.is_empty() {
            return Ok(());
        }
        let graph = Graph::new(explored, watch)?;
        finding.chances = self
            .job
            .chances
            .iter()
            .map(|condition| measures::chance(&graph, &**condition))
            .collect::<Result<_, _>>()?;
        if self.search.costs
            && self.job.task.system.has_coins
            && self.job.task.system.timing.daemon().is_none()
        {
            finding.expected_messages = measures::expected_messages(&graph)?;
        }
        let Some((costs, worst)) = self
            .search
            .costs
            .then(|| costs::costs(&graph, &mut finding.sends_in_cycle))
            .transpose()?
            .flatten()
        else {
            return Ok(());
        };

        if let Some((root, transitions)) = worst {
            let (trail, _) = explored.trail_through(root, &transitions, 0)?;
            finding.worst =
                Some(explored.locals().handlers.schedule(&trail, TrailEnd::Exact, watch)?);
        }
        finding.costs = Some(costs);
        Ok(())
    }
}

/// Whether the search leaves out something that a counterexample may turn out to need.
fn is_approximate(exploration: &Exploration) -> bool {
    exploration.abstraction.is_some() || exploration.machine.tallies.is_some()
}

pub(super) fn broken_by(
    explored: &mut dyn Explored,
    path: Path,
    is_approximate: bool,
    watch: &mut Watch,
) -> Result<Conclusion, Halt> {
    let locals = explored.locals();
    // A replay shows that the cycle is fair, and cannot show that the other sides of its coins are.
    if path.trap.is_some()
        && matches!(locals.handlers.mode(), Mode::Quorums { .. })
        && locals.system.faults.are_checked()
    {
        return Ok(Conclusion::Spurious);
    }
    let mark = if let TrailEnd::Cycle(start) = path.end { start } else { 0 };
    let (trail, before) = explored.trail_through(path.from, &path.transitions, mark)?;
    let end = if let TrailEnd::Cycle(_) = path.end { TrailEnd::Cycle(before) } else { path.end };
    Ok(match violation(explored, (trail, end), is_approximate, watch)? {
        Conclusion::Violation(schedule, _) => Conclusion::Violation(schedule, path.trap),
        other => other,
    })
}

pub(super) fn violation(
    explored: &dyn Explored,
    (trail, end): Found,
    is_approximate: bool,
    watch: &mut Watch,
) -> Result<Conclusion, Halt> {
    let Locals { handlers, forgets_the_dead, .. } = explored.locals();
    if !(is_approximate || *forgets_the_dead && matches!(end, TrailEnd::Cycle(_))) {
        return Ok(Conclusion::Violation(handlers.schedule(&trail, end, watch)?.into(), None));
    }
    // In the true system, a cycle may need several turns before it repeats exactly.
    let turns = itertools::iproduct!(1..=MAX_TURNS_WITHIN, 0..=MAX_TURNS_BEFORE);
    for (within, before) in turns.take(if let TrailEnd::Cycle(_) = end { usize::MAX } else { 1 }) {
        let (trail, end) = trail.unrolled(end, before, within);
        let schedule = handlers.schedule(&trail, end, watch)?;
        if handlers.is_counterexample(&schedule) {
            return Ok(Conclusion::Violation(schedule.into(), None));
        }
    }
    Ok(Conclusion::Spurious)
}
