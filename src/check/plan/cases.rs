//! The cases of a check: each network of a family, and each way to give out ids.

use std::sync::Arc;

use itertools::Itertools;

use super::definition::{Code, Definition};
use super::family::Family;
use super::options::Search;
use crate::algorithm::Assumption;
use crate::check::workers::Workers;
use crate::error::{Error, Result};
use crate::model::Fault;
use crate::model::network::Shape;
use crate::model::workload::Demand;
use crate::model::{Ids, Network, Pid, PidSet, Proposals, Scenario};
use crate::simulate::Job;

/// One system to search, with the code, options and threads for the search.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub(crate) job: &'a Job,
    pub(crate) code: &'a dyn Code,
    pub(crate) search: &'a Search,
    pub(crate) workers: &'a Workers,
    /// What is left of the limit on states.
    pub(crate) max_states: u64,
}

/// `scenario` on each network of `family` that suits the algorithm. With no family, only `scenario`.
pub(super) fn scenarios<'a>(
    algorithm: &Definition,
    scenario: &'a Scenario,
    family: Option<Family>,
) -> Result<Box<dyn Iterator<Item = Scenario> + 'a>> {
    let Some(mut family) = family else { return Ok(Box::new([scenario.clone()].into_iter())) };
    let shapes = || algorithm.spec.shapes().map(|(shape, _)| shape);
    // These shapes have one network of each size.
    let generator = shapes().find(|&shape| shape != Shape::Tree).map(Shape::word);

    // A family puts only process 1 at every position, so no other process may be singled out.
    let is_everyone = |set: &PidSet| set.len() == scenario.network.size();
    let is_placed = |set: &PidSet| is_everyone(set) || set.iter().eq([Pid::FIRST]);
    let singles_out = [
        &scenario.initiators,
        &scenario.requesters,
        &scenario.workload.senders,
        &scenario.workload.writers,
    ]
    .into_iter()
    .flatten()
    .any(|set| !is_placed(set));
    let has_list = scenario.faults.lying.is_some()
        || scenario.workload.votes.is_some()
        || matches!(scenario.workload.proposals, Some(Proposals::Listed(_)));
    if has_list || matches!(scenario.ids, Ids::Listed(_)) || singles_out && generator.is_none() {
        return Err(Error::new(say!("family-with-list"))
            .with_help(say!("family-with-list-help"))
            .at(family.title()));
    }
    family.only_trees |= shapes().contains(&Shape::Tree);
    Ok(Box::new(family.networks(generator)?.map(|network| moved_to(scenario, network))))
}

/// `scenario` on another network. A set of all processes becomes the set of all the new processes.
pub(super) fn moved_to(scenario: &Scenario, network: Network) -> Scenario {
    let fit = |set: &PidSet| {
        if set.len() == scenario.network.size() {
            network.processes().collect()
        } else {
            set.clone()
        }
    };
    let (initiators, requesters) =
        (scenario.initiators.as_ref().map(fit), scenario.requesters.as_ref().map(fit));
    let mut workload = scenario.workload.clone();
    (workload.senders, workload.writers) =
        (workload.senders.as_ref().map(fit), workload.writers.as_ref().map(fit));
    Scenario { network: Arc::new(network), initiators, requesters, workload, ..scenario.clone() }
}

/// Whether a check of `scenario` tries every mix of binary proposals, or of votes.
pub(super) fn tries_mixes(algorithm: &Definition, scenario: &Scenario) -> bool {
    match algorithm.problem().demand {
        Demand::Proposals => scenario
            .workload
            .proposals
            .as_ref()
            .map_or(algorithm.spec.relies_on(Assumption::Binary), |given| {
                *given == Proposals::Binary
            }),
        Demand::Votes => scenario.workload.votes.is_none(),
        _ => false,
    }
}

/// Whether a check of `scenario` tries every set of liars.
pub(super) fn tries_liars(scenario: &Scenario) -> bool {
    scenario.faults.budget[Fault::Liar] > 0 && scenario.faults.lying.is_none()
}

/// `scenario` with each set of liars, each mix of proposals or votes, and each assignment of ids if `all_ids`.
pub(super) fn assignments(
    algorithm: &Definition,
    scenario: Scenario,
    all_ids: bool,
) -> impl Iterator<Item = Scenario> + use<> {
    let (size, tries_mixes) = (scenario.network.size(), tries_mixes(algorithm, &scenario));
    let demand = algorithm.problem().demand;
    let with_ids = move |scenario: Scenario| {
        id_assignments(&scenario, all_ids).map(move |ids| Scenario { ids, ..scenario.clone() })
    };
    with_liars(algorithm, scenario).flat_map(with_ids).flat_map(move |scenario| {
        // A liar proposes nothing, so one value stands for all.
        let is_liar = |index| {
            scenario.faults.lying.iter().any(|liars| liars.contains(Pid::from_index(index)))
        };
        let values = (0..if tries_mixes { size } else { 0 })
            .map(|index| &[true, false][usize::from(is_liar(index))..])
            .collect_vec();
        values.into_iter().map(|own| own.iter().copied()).multi_cartesian_product().map(
            move |mix| match demand {
                _ if mix.is_empty() => scenario.clone(),
                Demand::Votes => scenario.clone().votes(mix),
                _ => scenario
                    .clone()
                    .proposals(Proposals::Listed(mix.into_iter().map(u32::from).collect())),
            },
        )
    })
}

/// `scenario` with each set of liars that its budget and the roles allow, smallest first.
fn with_liars(algorithm: &Definition, scenario: Scenario) -> Box<dyn Iterator<Item = Scenario>> {
    let Some(job) = tries_liars(&scenario).then(|| algorithm.job(&scenario).ok()).flatten() else {
        return Box::new([scenario].into_iter());
    };
    let (system, most) = (&job.task.system, usize::from(scenario.faults.budget[Fault::Liar]));
    let possible = system
        .network
        .processes()
        .filter(|&process| system.may_suffer(process, Fault::Liar))
        .collect_vec();
    let mut bounds = algorithm
        .claims()
        .and_then(|claims| claims.bounds_by_role(Fault::Liar, system).ok())
        .unwrap_or_default();
    // The bounds of the roles hold unless more liars are asked for than they add up to.
    if most as u64 > bounds.iter().map(|bound| bound.1).sum() {
        bounds.clear();
    }
    let is_within = move |liars: &Vec<Pid>| {
        bounds.iter().all(|&(role, most)| {
            liars.iter().filter(|&&liar| role.contains(liar)).count() as u64 <= most
        })
    };
    let sets = (0..=most)
        .flat_map(move |count| possible.clone().into_iter().combinations(count))
        .filter(is_within);
    Box::new(sets.map(move |liars| scenario.clone().lying(liars)))
}

fn id_assignments(scenario: &Scenario, all: bool) -> Box<dyn Iterator<Item = Ids>> {
    let size = scenario.network.size();
    match all {
        true => Box::new((1..size as u32 + 2).permutations(size).map(Ids::Listed)),
        false => Box::new([scenario.ids.clone()].into_iter()),
    }
}
