//! The cases of the ladder's random runs, each of which is drawn.

use rand::RngExt;
use rand::seq::index;

use super::faults::Tolerance;
use super::space::{MAX_SIZE, Space, typed};
use crate::algorithm::Assumption;
use crate::check::plan::cases::{moved_to, tries_liars, tries_mixes};
use crate::model::network::Shape;
use crate::model::random::Stream;
use crate::model::workload::Demand;
use crate::model::{Channels, Ids, Initiators, Network, Pid, Proposals, Scenario};

impl Space<'_> {
    /// The case for one round of random runs, with `size` processes if the network may vary. If `is_harsh`,
    /// it may have unordered channels or only some initiators, where the algorithm's assumptions allow.
    pub(super) fn sampled(&self, round: u64, size: usize, is_harsh: bool) -> Scenario {
        let seed = self.first.seed.wrapping_add(round);
        let (spec, random) = (&self.algorithm.spec, &mut Stream::Ids.seeded(seed));
        let mut scenario = self.first.clone().seed(seed);
        if self.varies_network {
            let most = self.search.family.map_or(size, |family| family.most);
            let size = spec.size.unwrap_or(size.min(most));
            let links =
                random.random_range(size as u32 - 1..=(size * (size - 1) / 2).min(2 * size) as u32);
            let assumed = spec.shapes().next().map(|(shape, _)| shape);
            let shape = if self.has_only_trees() { Some(Shape::Tree) } else { assumed };
            let description = shape.map_or(format!("random:{size}:{links}"), |shape| {
                format!("{}:{size}", shape.word())
            });
            if let Ok(network) = Network::generate(&description, seed) {
                let is_weighted = self.algorithm.uses_weights();
                let is_drawn = is_weighted || matches!(shape, None | Some(Shape::Tree));
                scenario = moved_to(
                    &scenario,
                    if is_drawn { typed(&network, is_weighted.then_some(seed)) } else { network },
                );
            }
        }
        let size = scenario.network.size();
        if self.varies_ids {
            scenario.ids = Ids::Listed(
                index::sample(random, 3 * size, size).iter().map(|id| id as u32 + 1).collect(),
            );
        }
        if spec.problem.descriptor().initiators == Initiators::One && scenario.initiators.is_none()
        {
            scenario = scenario.initiators([Pid::new(random.random_range(1..=size as u32))]);
        }
        if let Some(tolerance) =
            Tolerance::of(self.algorithm, &scenario).ok().filter(|_| self.varies_faults)
        {
            tolerance.draw(&mut scenario, random);
        }
        if tries_mixes(self.algorithm, &scenario)
            && spec.problem.descriptor().demand == Demand::Proposals
            && spec.relies_on(Assumption::Binary)
        {
            scenario = scenario.proposals(Proposals::Listed(
                (0..size).map(|_| random.random_range(0..=1)).collect(),
            ));
        }
        if tries_liars(&scenario)
            && let Ok(job) = self.algorithm.job(&scenario)
        {
            scenario = scenario.lying(&job.task.system.liars);
        }
        if spec.problem.descriptor().demand == Demand::Votes && scenario.workload.votes.is_none() {
            let objector = random.random_range(0..2 * size as u32) as usize;
            scenario = scenario.votes((0..size).map(|process| process != objector));
        }
        if is_harsh && self.may_reorder() && random.random_ratio(1, 3) {
            scenario = scenario.channels(Channels::Unordered);
        }
        if is_harsh && self.may_skip_initiators() && size > 1 && random.random_ratio(1, 3) {
            let count = random.random_range(1..size as u32) as usize;
            scenario =
                scenario.initiators(index::sample(random, size, count).iter().map(Pid::from_index));
        }
        // Each broadcast or operation takes many messages, so a run gets fewer of them.
        let fewer = match spec.problem.descriptor().demand {
            Demand::Nothing => 1,
            Demand::Inputs => 2,
            _ => 4,
        };
        self.with_inputs(scenario, if size <= MAX_SIZE { 8 } else { 4 } / fewer)
    }
}
