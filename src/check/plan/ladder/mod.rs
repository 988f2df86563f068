//! The ladder: further cases that a check takes after its first, within a budget of work.

mod advice;
mod comparison;
mod drawn_cases;
mod essential;
mod every_n;
mod faults;
mod first_case;
mod gaps;
mod random_runs;
mod rungs;
mod smallest;
mod space;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;
use std::time::Duration;

use self::faults::Tolerance;
pub(super) use self::first_case::first_case;
pub(super) use self::gaps::{Gap, gaps};
use self::rungs::Variation;
use self::space::Space;
use super::checked_prefix::CheckedPrefix;
use super::definition::Definition;
use super::findings::Findings;
use super::further_cases::{Ladder, Networks, Rung, Tried};
use super::options::{Effort, Search};
use super::symmetry::likeness;
use crate::check::work;
use crate::check::workers::Workers;
use crate::error::Result;
use crate::model::failure::Overrun;
use crate::model::faults::Unlimited;
use crate::model::limits::Limit;
use crate::model::{Fault, Scenario};
use crate::problem::{Class, Property, Verdict};

/// The work of the searches at normal effort, in units of about a nanosecond. With the random runs, a
/// check that holds then takes a few seconds, which is as long as a student will wait after an edit.
const NORMAL_WORK: u64 = 1_800_000_000;
/// One rung may take the budget divided by this, so that several can be out of reach before the budget
/// is spent. A series of random runs gets one or two such shares, on top of the budget.
const SHARES: u64 = 5;

/// A case that breaks a property.
struct Failure {
    check: Box<Findings>,
    /// The variation of the rung that failed; `None` if a random run found the failure.
    variation: Option<Variation>,
}

/// Why the climb ends early.
enum Stop {
    Violated(Failure),
    /// A limit that leaves the whole check incomplete. For an overrun, the text says where it happened.
    Limit(Limit, Option<String>),
}

impl Stop {
    /// The stop for a limit that must end the climb: time and memory depend on the machine, and a
    /// step that overruns may be an endless loop. Any other limit only means that one case is too large.
    fn at_limit_of(check: &Findings) -> Option<Self> {
        let network = check.system().network.title();
        match check.limit? {
            limit @ (Limit::Time(_) | Limit::Memory { .. } | Limit::Interrupted) => {
                Some(Self::Limit(limit, None))
            }
            limit @ Limit::Overrun(Overrun::Step) => {
                let place = check
                    .growth
                    .as_ref()
                    .map(|overrun| say!("overrun-on-network", overrun, network));
                Some(Self::Limit(limit, place))
            }
            _ => None,
        }
    }
}

struct Climb<'a> {
    first: &'a mut Findings,
    /// The algorithm without its `reachable` properties, which no single case has to satisfy.
    algorithm: &'a Definition,
    space: &'a Space<'a>,
    /// The time on the host's clock from which the limit on time counts.
    started: Duration,
    share: u64,
    ladder: Ladder,
    /// The rungs that have been taken, or given up.
    visited: Vec<(usize, Variation)>,
    /// Whether a case has failed. The climb then only looks for a smaller failure, and for advice.
    has_failed: bool,
    /// The handlers and branches that no case has run, with their lines.
    never_run: BTreeSet<(u32, &'static str)>,
    has_compared_unlike: bool,
    has_lacked_room: bool,
    /// By size, the properties that hold under any number of faults, and so under any budget.
    safe_under_any_faults: BTreeMap<usize, Vec<Property>>,
}

/// Climbs the ladder. Returns `first` with the rungs added, or the findings of a case that fails.
pub(super) fn climb(
    mut first: Findings,
    scenario: &Scenario,
    started: Duration,
) -> Result<Findings> {
    let whole = &first.algorithm.clone();
    let algorithm = &whole.without_goals();
    Tolerance::of(algorithm, &first.job.scenario)?;
    let (search, is_graded) = (&first.search.clone(), algorithm.model.is_some());
    let started = match first.limit {
        // For grading, small cases are still tried after the first case has run out of time.
        Some(Limit::Time(_)) if is_graded => scenario.limits.host.now(),
        Some(Limit::Time(_) | Limit::Interrupted | Limit::Overrun(Overrun::Step)) => {
            return Ok(first);
        }
        _ => started,
    };
    let space = &Space::new(whole, scenario, search);
    let work = search.effort.scaled(NORMAL_WORK);
    let listing = algorithm.listing.as_ref();
    let failure = first
        .counterexample
        .as_ref()
        .map(|_| Failure { check: first.clone().into(), variation: Some(space.plainest()) });
    let mut climb = Climb {
        never_run: listing.map(|listing| listing.never_run(first.system())).unwrap_or_default(),
        started,
        first: &mut first,
        algorithm,
        space,
        share: work / SHARES,
        ladder: Ladder { networks: space.networks(), ..Ladder::default() },
        visited: Vec::new(),
        has_failed: false,
        has_compared_unlike: false,
        has_lacked_room: false,
        safe_under_any_faults: BTreeMap::new(),
    };
    let mut stop = failure.map(Stop::Violated);
    if stop.is_none() {
        let prove = climb.prover();
        let workers = Workers::new(scenario.limits.host, search.threads);
        let (climbed, proofs) =
            workers.join(|| climb.search_rungs(&space.rungs(), work, |_| true), prove);
        (stop, climb.ladder.proofs) = (climbed?, proofs);
    }
    if stop.is_none() {
        stop = climb.sample()?;
    }
    if stop.is_none() {
        stop = climb.follow_suggestions()?;
    }
    Ok(match stop {
        Some(Stop::Violated(failure)) => {
            climb.has_failed = true;
            let failure = climb.smallest(failure)?;
            let ladder = Ladder {
                advice: climb.advice(&failure)?,
                proofs: Default::default(),
                ..climb.ladder
            };
            let mut failed = *failure.check;
            failed.search.costs = first.search.costs;
            Findings { algorithm: first.algorithm, goals: first.goals, ladder, ..failed }
        }
        Some(Stop::Limit(limit, place)) if climb.first.limit.is_none() => {
            Findings { ladder: climb.ladder, limit: Some(limit), growth: place, ..first }
        }
        Some(Stop::Limit(..)) => Findings { ladder: climb.ladder, ..first },
        None => {
            if climb.first.verdict() == Verdict::Holds {
                climb.ladder.warnings.extend(warnings::never_run(&climb.never_run));
                let case = &climb.first.job.scenario;
                climb.ladder.notes.extend(warnings::idle_traffic(algorithm, case, climb.share));
                // A row of marks does not list the cases, so it must say when they are this small.
                let rungs = climb.ladder.rungs.iter().filter(|rung| rung.size == Some(3));
                if is_graded
                    && case.network.size() < 3
                    && rungs.count() > 0
                    && !climb.has_held_on(3)
                {
                    climb.ladder.notes.push(say!("note-only-two-processes"));
                }
            }
            Findings { ladder: climb.ladder, ..first }
        }
    })
}

impl Climb<'_> {
    /// Takes `rungs` in order, with this much work in all, up to the first failure that `counts`.
    fn search_rungs(
        &mut self,
        rungs: &[(usize, Variation)],
        mut work_left: u64,
        counts: impl Fn(&Findings) -> bool,
    ) -> Result<Option<Stop>> {
        let mut out_of_reach = Vec::<(usize, Variation)>::new();
        let essential = if self.has_failed { Vec::new() } else { self.space.essential_rungs() };
        for &(size, variation) in rungs {
            let is_hopeless = out_of_reach
                .iter()
                .any(|&(smaller, other)| smaller <= size && variation.includes(other));
            let own = essential.iter().find(|rung| rung.0 == (size, variation));
            let allowed = match own {
                Some((_, shares)) => shares * self.share,
                None if is_hopeless => 0,
                None => self.share.min(work_left),
            };
            let mut left = allowed;
            self.visited.push((size, variation));
            match self.search_rung(size, variation, &mut left)? {
                Some(Stop::Violated(failure)) if !counts(&failure.check) => {}
                Some(stop) => return Ok(Some(stop)),
                None => {}
            }
            work_left -= if own.is_some() { 0 } else { allowed - left };
            out_of_reach.extend((left == 0).then_some((size, variation)));
        }
        Ok(None)
    }

    /// Sets `work_left` to 0 if the rung is too large to finish.
    fn search_rung(
        &mut self,
        size: usize,
        variation: Variation,
        work_left: &mut u64,
    ) -> Result<Option<Stop>> {
        let (mut rung, mut stop, mut backlog) = (None, None, None);
        let (mut properties, mut judges_all, mut seen) = (Vec::new(), true, BTreeSet::new());
        for case in self.space.cases(size, variation) {
            let Ok(job) = self.algorithm.job(&case) else { continue };
            let search = Search { costs: self.compares(&job, variation), ..self.search() };
            let is_first = self.first.verdict() == Verdict::Holds
                && self.space.is_first(&case, variation)
                && !search.costs;
            if is_first && self.ladder.networks == Networks::First {
                break;
            }
            let row = rung.get_or_insert_with(|| Rung {
                size: Some(size),
                description: self.space.condition(variation, &case),
                verdict: Verdict::Holds,
                states: 0,
                tried: Tried::in_case(&job, variation.has_few_sources()),
            });
            if is_first
                || search.skips_alike() && likeness(&job).is_some_and(|like| !seen.insert(like))
            {
                continue;
            }
            if variation.is_within_unlimited()
                && self.safe_under_any_faults.get(&size) == Some(&job.properties)
            {
                break;
            }
            let Some(check) = self.check(&case, &search, work_left)? else {
                row.verdict = Verdict::Incomplete;
                break;
            };
            // With unlimited faults, a listing reads `losses` as infinite. That case is fair to the
            // algorithm only if it tolerates any number of losses.
            let has_read_losses = check.system().has_read_losses.load(Ordering::Relaxed);
            if has_read_losses
                && matches!(variation, Variation::Unlimited(_))
                && !Tolerance::of(self.algorithm, &case)?.is_endless(Fault::Lose)
            {
                return Ok(None);
            }
            (row.states, row.verdict) = (row.states + check.states, check.verdict());
            if row.verdict != Verdict::Holds {
                stop = match check.limit {
                    Some(limit) => {
                        *work_left = 0;
                        if limit == Limit::Overrun(Overrun::Case) {
                            self.lacks_room(&check, &case)?
                        } else {
                            Stop::at_limit_of(&check)
                        }
                    }
                    None => Some(Stop::Violated(Failure {
                        check: check.into(),
                        variation: Some(variation),
                    })),
                };
                break;
            }
            backlog = backlog.or(check.backlog);
            properties = job.properties;
            judges_all &= !has_read_losses
                && properties.iter().all(|own| matches!(own.class, Class::Safety | Class::Waived));
            self.seek_witnesses(&case, &self.search(), self.share + 2 * check.work)?;
            if search.costs {
                self.compare_messages(&check, &case, work_left)?;
            }
        }
        let Some(mut rung) = rung else { return Ok(stop) };
        if rung.verdict == Verdict::Holds {
            if let Some(n) = backlog {
                rung.description = say!("rung-with-backlog", conditions = rung.description, n);
            }
            if judges_all && variation == Variation::Unlimited(Unlimited::All) {
                self.safe_under_any_faults.insert(size, properties);
            }
        }
        self.ladder.rungs.push(rung);
        Ok(stop)
    }

    /// Notes that `case` needs more layers than the listing has, or the like. A student must not pass by
    /// leaving room only for the smallest cases, so the climb ends if the model holds in this one.
    fn lacks_room(&mut self, check: &Findings, case: &Scenario) -> Result<Option<Stop>> {
        let of_model = self.model_check(case, &self.search(), &mut self.share.clone())?;
        if !self.has_failed && of_model.is_some_and(|model| model.verdict() == Verdict::Holds) {
            return Ok(Some(Stop::Limit(Limit::Overrun(Overrun::Case), check.growth.clone())));
        }
        let note = check
            .growth
            .iter()
            .map(|place| say!("note-cases-given-up", overrun = place.trim_end_matches('.')));
        self.ladder.notes.extend(note.filter(|_| !self.has_lacked_room && !self.has_failed));
        self.has_lacked_room = true;
        Ok(None)
    }

    /// Looks in a case that holds for each witness that is still lacking.
    fn seek_witnesses(&mut self, case: &Scenario, search: &Search, work: u64) -> Result<()> {
        if self.has_failed {
            return Ok(());
        }
        let (case, prefix) = self.bounded(case, work);
        self.first.seek_witnesses(&case, search, &prefix)
    }

    /// The options of the first search, adapted to a single further case.
    fn search(&self) -> Search {
        let search = self.first.search.clone();
        Search {
            costs: false,
            skips_time: true,
            all_ids: false,
            family: None,
            effort: Effort::Quick,
            ..search
        }
    }

    /// `case` limited to this much work, and a prefix that records the time already spent.
    fn bounded(&self, case: &Scenario, work: u64) -> (Scenario, CheckedPrefix) {
        let (mut case, elapsed) = (case.clone(), case.limits.host.now() - self.started);
        case.limits.work = Some(work);
        (case, CheckedPrefix::after(elapsed))
    }

    /// Checks `case` and deducts the work. Returns `None` if no work is left.
    fn check(
        &mut self,
        case: &Scenario,
        search: &Search,
        work_left: &mut u64,
    ) -> Result<Option<Findings>> {
        let check = self.check_of(self.algorithm, case, search, work_left)?;
        if let Some((listing, check)) = self.algorithm.listing.as_ref().zip(check.as_ref()) {
            self.never_run = &self.never_run & &listing.never_run(check.system());
        }
        Ok(check)
    }

    /// Checks `case` with the model that the algorithm is judged like, if it has one that suits the case.
    fn model_check(
        &self,
        case: &Scenario,
        search: &Search,
        work_left: &mut u64,
    ) -> Result<Option<Findings>> {
        let model = self.algorithm.model.as_deref().filter(|model| model.job(case).is_ok());
        let Some(model) = model else { return Ok(None) };
        self.check_of(&model.without_goals(), case, search, work_left)
    }

    fn check_of(
        &self,
        algorithm: &Definition,
        case: &Scenario,
        search: &Search,
        work_left: &mut u64,
    ) -> Result<Option<Findings>> {
        *work_left = work_left.saturating_sub(work::case(case.network.size()));
        if *work_left == 0 {
            return Ok(None);
        }
        let (case, prefix) = self.bounded(case, *work_left);
        let check = Findings::of_cases(algorithm, &case, search, &prefix)?;
        *work_left = work_left.saturating_sub(check.work);
        Ok(Some(check))
    }
}
