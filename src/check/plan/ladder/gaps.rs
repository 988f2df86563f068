//! Finds the tolerated faults that a check has not fully covered on the smallest size where they matter.

use itertools::Itertools;
use serde::Serialize;

use super::faults::Tolerance;
use crate::check::plan::cases::moved_to;
use crate::check::plan::findings::Findings;
use crate::check::plan::further_cases::{Extent, Tried};
use crate::model::Fault;
use crate::model::faults::Unlimited;
use crate::model::workload::Demand;
use crate::problem::{Class, Verdict};
use crate::simulate::Job;
use crate::text;

/// With two processes, a crash leaves nobody to disagree with, and a lost message has no other route.
pub(super) const FIRST_SIZE: usize = 3;
/// Past this size, a bound such as `(n - 1) / 3` is taken to allow no fault at all.
const LAST_SIZE: usize = 12;

impl Tried {
    pub(super) fn in_case(job: &Job, has_few_sources: bool) -> Self {
        let faults = &job.task.system.faults;
        let has_liveness = job.properties.iter().any(|property| property.class == Class::Liveness);
        Self(Fault::ALL.map(|fault| match faults.unlimited {
            _ if fault == Fault::Liar => {
                if faults.budget[fault] > 0 {
                    Extent::Whole
                } else {
                    Extent::Never
                }
            }
            _ if !fault.is_of_channel() && faults.most_down == Some(0) => Extent::Never,
            Some(Unlimited::Channels) if !fault.is_of_channel() => Extent::Never,
            Some(_) if has_liveness => Extent::Safety,
            None if faults.budget[fault] == 0 => Extent::Never,
            _ if has_few_sources && job.task.problem.demand == Demand::Operations => {
                Extent::TwoClients
            }
            _ if has_few_sources => Extent::OneSender,
            _ => Extent::Whole,
        }))
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Gap {
    /// The fault's name, as it is written after `tolerates`.
    fault: &'static str,
    processes: usize,
    checked: Extent,
}

impl Gap {
    /// One sentence for each group of faults that have the same gap.
    pub(crate) fn sentences(gaps: &[Self]) -> Vec<String> {
        let kinds = gaps.iter().map(|gap| (gap.checked, gap.processes)).unique().sorted();
        let sentence = |(checked, n)| {
            let alike = gaps.iter().filter(|gap| (gap.checked, gap.processes) == (checked, n));
            let faults = text::list(alike.map(|gap| say!("gap-fault", fault = gap.fault)), 4);
            match checked {
                Extent::OneSender => say!("gap-one-sender", faults, n),
                Extent::TwoClients => say!("gap-two-clients", faults, n),
                Extent::Safety => say!("gap-safety", faults, n),
                _ => say!("gap-never", faults, n),
            }
        };
        kinds.map(sentence).collect()
    }
}

pub(crate) fn gaps(check: &Findings) -> Vec<Gap> {
    let (mut first, own_size) = (check.job.scenario.clone(), check.system().network.size());
    // What is given for each process would not fit another size.
    (first.workload.proposals, first.workload.votes, first.faults.lying, first.ids) =
        Default::default();
    let first = &first;
    let is_pinned = check.search.pinned.network && check.search.family.is_none()
        || check.algorithm.spec.size.is_some();
    let last = check.search.family.map_or(LAST_SIZE, |family| family.most);
    let sizes = if is_pinned { own_size..=own_size } else { FIRST_SIZE.min(last)..=last };
    let tolerance = |size: usize| {
        let mut networks = ["complete", "ring", "path"]
            .into_iter()
            .filter_map(|shape| Some(moved_to(first, format!("{shape}:{size}").parse().ok()?)));
        let own = (size == own_size).then(|| first.clone());
        own.into_iter()
            .chain(&mut networks)
            .find_map(|case| Tolerance::of(&check.algorithm, &case).ok())
    };
    let rungs = check.ladder.rungs.iter().filter(|rung| rung.verdict == Verdict::Holds);
    let held = rungs.filter_map(|rung| Some((rung.size?, rung.tried)));
    // Liars that are named stand for no other set of liars.
    let mut own = Tried::in_case(&check.job, false);
    own.0[Fault::Liar as usize] = if check.tries_liars { Extent::Whole } else { Extent::Never };
    let held = held.chain([(own_size, own)]).collect_vec();
    let gap = |fault: Fault| {
        let is_tolerated = |tolerance: Tolerance| tolerance.up_to(fault, 1) > 0;
        let processes = sizes.clone().find(|&size| tolerance(size).is_some_and(is_tolerated))?;
        let extents =
            held.iter().filter(|held| held.0 >= processes).map(|held| held.1.0[fault as usize]);
        let checked = extents.max().unwrap_or_default();
        (checked != Extent::Whole).then_some(Gap { fault: fault.option(), processes, checked })
    };
    let faults =
        [Fault::Crash, Fault::Restart, Fault::Lose, Fault::Duplicate, Fault::Liar].into_iter();
    faults.filter(|_| !check.algorithm.spec.tolerances.is_empty()).filter_map(gap).collect()
}
