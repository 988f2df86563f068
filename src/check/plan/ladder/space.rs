//! The cases that the ladder may take: the first one, varied along each dimension that is not pinned.

use std::sync::Arc;

use itertools::{Either, Itertools};
use rand::RngExt;

use super::faults::{self, Tolerance};
use super::rungs::Variation;
use crate::algorithm::Assumption;
use crate::check::plan::cases::tries_liars;
use crate::check::plan::cases::{assignments, scenarios};
use crate::check::plan::definition::Definition;
use crate::check::plan::further_cases::Networks;
use crate::check::{Effort, Family, Search};
use crate::model::faults::{Budget, Fault, Unlimited};
use crate::model::network::Shape;
use crate::model::random::Stream;
use crate::model::timing::Timing;
use crate::model::workload::Demand;
use crate::model::{Channels, Ids, Initiators, Network, Proposals, Scenario};
use crate::text::Phrase;

/// The largest size at normal effort. There are 58 rooted networks of five processes, and 407 of six.
pub(super) const MAX_SIZE: usize = 5;

/// How many random assignments of weights each network gets, and the largest weight.
const WEIGHINGS: u64 = 6;
const MAX_WEIGHT: u32 = 5;

/// The first case, and the dimensions along which it may vary.
pub(super) struct Space<'a> {
    pub(super) algorithm: &'a Definition,
    pub(super) first: &'a Scenario,
    pub(super) search: &'a Search,
    /// Whether other networks than the first may be tried.
    pub(super) varies_network: bool,
    varies_requests: bool,
    /// The count of the problem's inputs other than requests, if their number may vary.
    varied_input: Option<Phrase>,
    varies_sources: bool,
    pub(super) varies_faults: bool,
    pub(super) varies_ids: bool,
}

impl<'a> Space<'a> {
    pub(super) fn new(algorithm: &'a Definition, first: &'a Scenario, search: &'a Search) -> Self {
        let problem = algorithm.problem();
        let fits_any_network =
            scenarios(algorithm, first, Some(Family { most: 2, only_trees: false })).is_ok();
        let reads_id = problem.uses_ids
            || algorithm.listing.as_ref().is_some_and(|listing| listing.reads_id());
        Self {
            algorithm,
            first,
            search,
            varies_network: search.family.is_some() || !search.pinned.network && fits_any_network,
            varies_requests: problem.has_requests()
                && !search.pinned.requests
                && first.requests == Some(1),
            varied_input: match problem.demand {
                Demand::Broadcasts => {
                    first.workload.broadcasts.is_none().then_some(phrase!("n-broadcasts"))
                }
                Demand::Operations => {
                    first.workload.operations.is_none().then_some(phrase!("n-operations"))
                }
                Demand::Inputs => (first.workload.inputs.is_none()
                    && algorithm
                        .listing
                        .as_ref()
                        .is_some_and(|listing| listing.has_optional_inputs()))
                .then_some(phrase!("n-inputs")),
                _ => (problem.transfers.is_some() && first.transfers.is_none())
                    .then_some(phrase!("n-transfers")),
            },
            varies_sources: match problem.demand {
                Demand::Broadcasts => first.workload.senders.is_none(),
                Demand::Operations => {
                    first.requesters.is_none() && first.workload.writers.is_none()
                }
                _ => false,
            },
            varies_faults: !first.faults.are_checked()
                && !search.pinned.faults
                && !algorithm.spec.tolerances.is_empty(),
            varies_ids: reads_id
                && !search.pinned.ids
                && !search.all_ids
                && first.ids == Ids::default(),
        }
    }

    /// Each rung as its number of processes and its variation.
    pub(super) fn rungs(&self) -> Vec<(usize, Variation)> {
        let (spec, problem) = (&self.algorithm.spec, self.algorithm.problem());
        let counts = if self.varies_requests || self.varied_input.is_some() { 3 } else { 1 };
        let mut variations = Vec::from_iter((1..=counts).map(Variation::Inputs));
        let has_one_initiator =
            matches!(problem.initiators, Initiators::One | Initiators::OneByDefault);
        let may_reorder = self.may_reorder();
        // Unlimited faults include unlimited false suspicions, which would exceed a given bound.
        let has_detector = [Assumption::PerfectDetector, Assumption::EventualDetector]
            .into_iter()
            .any(|detector| spec.relies_on(detector));
        let may_be_unlimited = self.varies_faults
            && may_reorder
            && !(has_detector && self.first.faults.suspicions > Some(0));
        let others = [
            (self.varies_requests && self.first.load == Default::default(), Variation::Unbounded),
            (self.varies_ids, Variation::Ids),
            (has_one_initiator && self.first.initiators.is_none(), Variation::Initiator),
            (self.algorithm.uses_weights() && self.varies_network, Variation::Weights),
            (may_reorder, Variation::Unordered(1)),
            (may_reorder && counts > 1, Variation::Unordered(2)),
            (self.may_skip_initiators(), Variation::SomeInitiate),
            (
                problem.demand == Demand::Proposals
                    && self.first.workload.proposals.is_none()
                    && !spec.relies_on(Assumption::Binary),
                Variation::BinaryProposals,
            ),
            (may_be_unlimited, Variation::Unlimited(Unlimited::Channels)),
            (may_be_unlimited, Variation::Unlimited(Unlimited::All)),
        ];
        // In rounds, each further crash can cost a round, and the cases stay within reach.
        let most_crashes = if spec.timing(self.first) == Timing::Rounds { 3 } else { 2 };
        let budgets = faults::budgets()
            .filter(|budget| self.varies_faults && budget[Fault::Crash] <= most_crashes);
        variations.extend(budgets.clone().map(Variation::Faults));
        if self.varies_sources {
            let few_sources = |inputs, is_unordered, faults| Variation::FewSources {
                inputs,
                is_unordered,
                faults,
            };
            variations.extend(
                budgets
                    .filter(|budget| budget.entries().count() == 1 || budget[Fault::Restart] > 0)
                    .map(|budget| few_sources(1, false, budget)),
            );
            variations.extend((counts > 1).then(|| few_sources(2, false, Budget::default())));
            variations.extend(
                (counts > 1 && may_reorder).then(|| few_sources(2, true, Budget::default())),
            );
        }
        variations.extend(
            others.into_iter().filter_map(|(applies, variation)| applies.then_some(variation)),
        );
        let largest = MAX_SIZE + usize::from(self.search.effort == Effort::Thorough);
        let sizes = match spec.size {
            None if self.varies_network => {
                2..=self.search.family.map_or(largest, |family| family.most.min(largest))
            }
            Some(size) => size..=size,
            None => self.first.network.size()..=self.first.network.size(),
        };
        // It goes on to the first two sizes at which a liar is tolerated, however large they are.

        let further = self.sizes_with_a_liar().into_iter().filter(|&size| {
            size > largest && spec.size.is_none() && spec.shapes().next().is_some()
        });
        let rungs = sizes
            .cartesian_product(variations)
            .chain(further.map(|size| (size, Variation::one_liar())));
        rungs.sorted_by_key(|&(size, variation)| variation.rank(size)).collect()
    }

    /// The variation that has the options of the first case.
    pub(super) fn plainest(&self) -> Variation {
        let transfers = self.algorithm.problem().transfers;
        Variation::Inputs(transfers.filter(|_| self.varied_input.is_some()).unwrap_or(1))
    }

    /// Whether `case`, of a rung of `variation`, is among those that the check took before the ladder.
    pub(super) fn is_first(&self, case: &Scenario, variation: Variation) -> bool {
        variation == self.plainest()
            && (self.search.family.is_some()
                || !self.varies_network
                || case.network.typed_links() == self.first.network.typed_links())
    }

    /// Whether further cases have unordered channels.
    pub(super) fn may_reorder(&self) -> bool {
        let assumes = |assumption| self.algorithm.spec.relies_on(assumption);
        self.first.channels.is_none()
            && self.first.faults.unlimited.is_none()
            && !assumes(Assumption::Fifo)
            && !assumes(Assumption::Registers)
            && !self.algorithm.spec.timing(self.first).is_lockstep()
    }

    /// Whether further cases have only some of the processes initiate.
    pub(super) fn may_skip_initiators(&self) -> bool {
        let spec = &self.algorithm.spec;
        spec.problem.descriptor().allows_few_initiators
            && !spec.relies_on(Assumption::AllInitiate)
            && self.first.initiators.is_none()
    }

    /// Whether the algorithm's assumptions alone limit the networks, and no option does.
    pub(super) fn varies_shape_or_size(&self) -> bool {
        self.varies_network && self.search.family.is_none()
    }

    /// Whether the problem has requests, and no option says who makes them or how.
    pub(super) fn varies_requesters(&self) -> bool {
        self.varies_requests && self.first.requesters.is_none()
    }

    /// Whether a rung may have several networks.
    pub(super) fn has_several_shapes(&self) -> bool {
        let shape = self.algorithm.spec.shapes().next();
        self.varies_shape_or_size() && matches!(shape, None | Some((Shape::Tree, _)))
    }

    /// Describes what is special about the rung of `variation`. `case` is one of that rung's cases.
    pub(super) fn condition(&self, variation: Variation, case: &Scenario) -> String {
        let inputs = |count| match (self.varies_requests, self.varied_input) {
            (true, _) => Some(say!("rung-requests-each", n = count)),
            (_, Some(inputs)) => Some(say!("scope-up-to-each", count = inputs.counted(count))),
            _ => None,
        };
        match variation {
            Variation::Inputs(count) => inputs(count).unwrap_or_else(|| say!("rung-same-options")),
            Variation::Unbounded => say!("scope-unbounded-requests"),
            Variation::Ids => say!("scope-all-ids"),
            Variation::Initiator => say!("rung-other-initiators"),
            Variation::Weights => say!("rung-weights", n = WEIGHINGS),
            Variation::Unordered(count) => {
                [say!("medium-unordered")].into_iter().chain(inputs(count)).join(", ")
            }
            Variation::SomeInitiate => say!("rung-any-initiators"),
            Variation::BinaryProposals => say!("scope-all-proposals"),
            Variation::Faults(budget) => say!("scope-up-to", count = faults::described(budget)),
            Variation::Unlimited(kinds) => {
                let down = case.faults.most_down.map(|most| say!("scope-most-down", most));
                [say!("rung-safety-under", faults = kinds.described())]
                    .into_iter()
                    .chain(down)
                    .join(", ")
            }
            Variation::FewSources { inputs, is_unordered, faults } => {
                let (channels, faults) = (
                    is_unordered.then(|| say!("medium-unordered")),
                    (!faults.is_empty()).then(|| self.condition(Variation::Faults(faults), case)),
                );
                let (sources, inputs) = match self.algorithm.problem().demand {
                    Demand::Broadcasts => (
                        say!("rung-one-sender"),
                        (inputs > 1).then(|| say!("n-broadcasts", n = inputs)),
                    ),
                    _ => (
                        say!("rung-two-clients"),
                        (inputs > 1).then(|| {
                            say!("scope-up-to-each", count = say!("n-operations", n = inputs))
                        }),
                    ),
                };
                [Some(sources), inputs, channels, faults].into_iter().flatten().join(", ")
            }
        }
    }

    pub(super) fn networks(&self) -> Networks {
        match self.algorithm.spec.shapes().next() {
            _ if !self.varies_network || self.algorithm.spec.size > Some(MAX_SIZE) => {
                Networks::First
            }
            Some((shape, _)) => Networks::Shaped(shape),
            None if self.has_only_trees() => Networks::Shaped(Shape::Tree),
            None => Networks::Connected,
        }
    }

    pub(super) fn has_only_trees(&self) -> bool {
        self.search.family.is_some_and(|family| family.only_trees)
    }

    /// The cases of one rung. Some may not suit the algorithm.
    pub(super) fn cases(
        &self,
        size: usize,
        variation: Variation,
    ) -> impl Iterator<Item = Scenario> + '_ {
        let is_family = self.networks() != Networks::First;
        let family = is_family.then_some(Family { most: size, only_trees: self.has_only_trees() });
        let networks = scenarios(self.algorithm, self.first, family).into_iter().flatten();
        let networks = networks.filter(move |scenario| {
            scenario.network.size() == size
                && Tolerance::suits(self.algorithm, self.first, scenario)
        });
        networks.flat_map(move |scenario| self.varied(scenario, variation)).flat_map(
            move |scenario| {
                let all_ids = self.search.all_ids
                    || self.varies_ids
                        && matches!(variation, Variation::Ids | Variation::SomeInitiate);
                let has_liars = tries_liars(&scenario);
                let cases = assignments(self.algorithm, scenario, all_ids);
                // The case with no liar is the largest, and smaller rungs have had its like, so it comes last.
                let is_honest = |case: &Scenario| {
                    case.faults.lying.as_ref().is_some_and(|liars| liars.is_empty())
                };
                if has_liars && !all_ids {
                    Either::Left(cases.sorted_by_key(is_honest))
                } else {
                    Either::Right(cases)
                }
            },
        )
    }

    fn varied(
        &self,
        scenario: Scenario,
        variation: Variation,
    ) -> Box<dyn Iterator<Item = Scenario>> {
        let (scenario, processes) =
            (self.with_inputs(scenario.clone(), 1), scenario.network.processes().collect_vec());
        let only = |scenario| Box::new([scenario].into_iter());
        let tolerance = Tolerance::of(self.algorithm, &scenario).ok();
        let with_faults = |mut scenario: Scenario, budget: Budget| {
            scenario.faults.budget =
                if budget.is_empty() { scenario.faults.budget } else { budget };
            let may_be_spent =
                scenario.faults.most_down.is_none_or(|most| budget[Fault::Crash] <= most);
            (may_be_spent && tolerance.as_ref()?.covers(budget)).then_some(scenario)
        };
        match variation {
            Variation::Inputs(count) => only(self.with_inputs(scenario, count)),
            Variation::Unbounded => only(scenario.unbounded_requests()),
            Variation::Ids => only(scenario),
            Variation::BinaryProposals => only(scenario.proposals(Proposals::Binary)),
            Variation::Faults(budget) => Box::new(with_faults(scenario, budget).into_iter()),
            Variation::Unlimited(kinds) => {
                let case = tolerance
                    .and_then(|tolerance| tolerance.unlimited(self.algorithm, scenario, kinds));
                Box::new(case.into_iter())
            }
            Variation::FewSources { inputs, is_unordered, faults } => {
                let mut scenario = self.with_inputs(scenario, inputs);
                scenario.channels =
                    scenario.channels.or(is_unordered.then_some(Channels::Unordered));
                let cases = with_faults(scenario, faults).into_iter();
                if self.algorithm.problem().demand == Demand::Broadcasts {
                    return Box::new(
                        cases
                            .cartesian_product(processes)
                            .map(|(scenario, sender)| scenario.senders([sender])),
                    );
                }
                let pairs = processes
                    .iter()
                    .copied()
                    .array_combinations::<2>()
                    .filter(|_| processes.len() > 2);
                Box::new(
                    cases
                        .cartesian_product(pairs.collect_vec())
                        .map(|(scenario, clients)| scenario.requesters(clients)),
                )
            }
            Variation::Unordered(count) => {
                only(self.with_inputs(scenario, count).channels(Channels::Unordered))
            }
            Variation::Initiator => Box::new(
                processes.into_iter().skip(1).map(move |one| scenario.clone().initiators([one])),
            ),
            Variation::SomeInitiate => {
                let size = processes.len();
                let sets = processes
                    .into_iter()
                    .powerset()
                    .filter(move |set| (1..size).contains(&set.len()));
                Box::new(sets.map(move |set| scenario.clone().initiators(set)))
            }
            Variation::Weights => Box::new((0..WEIGHINGS).map(move |seed| Scenario {
                network: Arc::new(typed(&scenario.network, Some(seed))),
                ..scenario.clone()
            })),
        }
    }

    pub(super) fn with_inputs(&self, scenario: Scenario, count: u32) -> Scenario {
        match self.algorithm.problem().demand {
            _ if self.varies_requests => scenario.requests(count),
            _ if self.varied_input.is_none() => scenario,
            Demand::Broadcasts => scenario.broadcasts(count),
            Demand::Operations => scenario.operations(count),
            Demand::Inputs => scenario.inputs(count),
            _ => scenario.transfers(count),
        }
    }

    pub(super) fn varies_faults(&self) -> bool {
        self.varies_faults
    }

    /// Whether `case` has unordered channels or only some initiators, unlike the first case.
    pub(super) fn is_harsh(&self, case: &Scenario) -> bool {
        self.may_reorder() && case.channels == Some(Channels::Unordered)
            || self.may_skip_initiators() && case.initiators.is_some()
    }

    /// Whether random runs would have any case that no rung has.
    pub(super) fn is_worth_sampling(&self) -> bool {
        self.varies_network
            || self.varies_requests
            || self.varied_input.is_some()
            || self.varies_faults
            || self.varies_ids
    }
}

/// `network` with its list of links as its title, so a user can type it. A seed adds random weights.
pub(super) fn typed(network: &Network, seed: Option<u64>) -> Network {
    let mut random = seed.map(|seed| Stream::Network.seeded(seed));
    let mut links = network.links().map(|(a, b, _)| match &mut random {
        Some(random) => format!("{a}-{b}={}", random.random_range(1..=MAX_WEIGHT)),
        None => format!("{a}-{b}"),
    });
    links.join(",").parse().unwrap_or_else(|_| network.clone())
}
