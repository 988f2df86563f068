//! Takes many random runs of one case, and keeps the shortest that breaks a property.

use std::ops::Range;

use super::priorities::Priorities;
use super::scheduler;
use super::swarm::{self, Swarm};
use crate::check::finding::{Answer, Finding};
use crate::check::witness::schedule::schedule;
use crate::check::witness::trail::{TrailEnd, Walk};
use crate::error::Result;
use crate::model::automaton::{Automaton, Factory};
use crate::model::limits::{Limit, Limits, Watch};
use crate::model::random::{Random, Stream};
use crate::simulate::{Ending, Job};

/// After a violation, this many more runs look for a shorter one, within this many steps.
const FURTHER_RUNS: u64 = 200;
const FURTHER_STEPS: u64 = 1_000_000;
/// Even where the swarm scheduler is suitable, one run in this many uses the scheduler of priorities.
const PRIORITIES_EVERY: u64 = 4;

/// Takes the random runs with these numbers, until a property is broken. Each run depends only on the
/// seed and its number.
pub(crate) fn sample<P: Automaton>(
    job: &Job,
    factory: &Factory<P>,
    runs: Range<u64>,
    watch: &mut Watch,
) -> Result<Finding> {
    let (system, mut each) = (&job.task.system, job.clone());
    let size = (system.network.size() + system.network.link_count()) as u64;
    let by_default = (100 * size)
        .saturating_mul(system.requests.unwrap_or(1).into())
        .max(if system.timing.daemon().is_some() { 0 } else { 10_000 });
    let max_steps = job.scenario.limits.steps.unwrap_or(by_default);
    each.scenario.limits =
        Limits { steps: Some(max_steps), progress: None, ..each.scenario.limits };

    let mut finding = Finding::new(Answer::Unknown(Limit::Runs(runs.end)));
    let (mut shortest, mut last_run) = (None, runs.end);
    for done in runs.start.. {
        if done == last_run {
            break;
        }
        let mut walk = Walk::new(&each, factory, None);
        let is_swarm = swarm::suits(job) && !done.is_multiple_of(PRIORITIES_EVERY);
        let random = &mut Stream::Delays.nth(job.scenario.seed, done);
        let ended = random_run(&mut walk, is_swarm, random, &mut |_, work| {
            watch.charge(work).and_then(|()| watch.look(done)).map_err(Ending::Limit)
        });
        let steps = walk.trail.steps.len() as u64;
        finding.states += steps;
        let is_stuck = ended.is_ok();
        let ended = ended.and_then(|()| walk.world.execution.in_the_end());
        if let Some(violation) = walk.violation(ended.clone()) {
            let end =
                if is_stuck && ended.is_err() { TrailEnd::Deadlock } else { TrailEnd::Safety };
            if violation.is_overrun() {
                shortest.get_or_insert((walk.trail, end));
                break;
            }
            if shortest.replace((walk.trail, end)).is_none() {
                last_run = done + 1 + FURTHER_RUNS.min(FURTHER_STEPS / (steps + size));
            }
            each.scenario.limits.steps = Some(steps.saturating_sub(1));
        } else if let Err(Ending::Limit(limit)) = ended {
            if !matches!(limit, Limit::Steps(_)) {
                finding.answer = Answer::Unknown(limit);
                break;
            }
            finding.cut_runs += u64::from(shortest.is_none());
        }
    }
    if let Some((trail, end)) = shortest {
        finding.answer = Answer::Violated(schedule(trail, job, factory, end, watch)?.into());
    }
    Ok(finding)
}

fn random_run<P: Automaton>(
    walk: &mut Walk<P>,
    is_swarm: bool,
    random: &mut Random,
    look: &mut scheduler::Look<P>,
) -> Result<(), Ending> {
    let system = walk.world.execution.run.system;
    walk.world.execution.run.stop_when_served();
    if is_swarm {
        let (mut swarm, mut injector) = Swarm::draw(walk.world.execution.run.job, random);
        return scheduler::run(walk, (&mut swarm, &mut injector), random, look);
    }
    let (mut priorities, mut injector) = Priorities::draw(system, random);
    scheduler::run(walk, (&mut priorities, &mut injector), random, look)
}
