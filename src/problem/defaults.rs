//! The descriptor from which each problem starts.

use super::rules::BuiltIn;
use super::{Descriptor, Runs, judge, monitor};
use crate::model::Initiators;
use crate::model::workload::Demand;

impl Descriptor {
    /// A problem with these rules, one initiator and no inputs, whose runs must end.
    pub(crate) const fn new<R: BuiltIn>(name: &'static str, french: &'static str) -> Self {
        Self {
            name,
            french,
            noun: phrase!("noun-any-problem"),
            is_stated: true,
            initiators: Initiators::One,
            allows_few_initiators: false,
            inputs: &[],
            transfers: None,
            announcements: &[],
            demand: Demand::Nothing,
            runs: Runs::MustEnd,
            waivable: &[],
            is_uniform: false,
            is_symmetric: false,
            builds_tree: false,
            needs_ring: false,
            measures_distances: false,
            uses_ids: false,
            uses_weights: false,
            outcomes: Some(phrase!("outcomes-distinct")),
            ordered_by: None,
            crash_caveat: None,
            properties: R::properties,
            monitor: |task| monitor::new(R::new(task)),
            judge: |task| judge::new(R::new(task)),
        }
    }

    /// Like `new`, but every process starts, and runs need not end.
    pub(crate) const fn fault_tolerant<R: BuiltIn>(
        name: &'static str,
        french: &'static str,
    ) -> Self {
        Self { initiators: Initiators::All, runs: Runs::Settle, ..Self::new::<R>(name, french) }
    }
}
