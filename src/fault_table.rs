//! What reordering, one loss, one duplicate and one crash do to an algorithm.

use crate::algorithm::Assumption;
use crate::api::{Algorithm, Check};
use crate::check::Search;
use crate::error::Result;
use crate::model::{Channels, Scenario};
use crate::text::Phrase;

pub(crate) const USUAL_NETWORK: &str = "complete:3";

/// Each column's heading, its key in JSON, and what it does to a scenario.
type Column = (Phrase, &'static str, fn(Scenario) -> Scenario);
pub(crate) const COLUMNS: [Column; 4] = [
    (phrase!("column-reordering"), "reordering", |scenario| scenario.channels(Channels::Unordered)),
    (phrase!("column-one-loss"), "loss", |scenario| scenario.losses(1)),
    (phrase!("column-one-duplicate"), "duplicate", |scenario| scenario.duplicates(1)),
    (phrase!("column-one-crash"), "crash", |scenario| scenario.crashes(1)),
];

pub(crate) struct Row<'a> {
    pub(crate) name: &'a str,
    pub(crate) network: &'a str,
    /// An option that keeps the row small, with its value.
    pub(crate) option: Option<(&'static str, &'static str)>,
    /// `None` where the fault does not apply.
    pub(crate) checks: [Option<Check>; 4],
}

impl<'a> Row<'a> {
    /// Unless a network is `given`, the algorithm may ask for a smaller case than the usual one.
    pub(crate) fn of(
        algorithm: &'a Algorithm,
        given: Option<&'a str>,
        scenario_on: impl Fn(&str) -> Result<Scenario>,
        search: &Search,
    ) -> Result<Self> {
        let spec = algorithm.spec();
        let usual = if spec.relies_on(Assumption::Path) { "path:3" } else { USUAL_NETWORK };
        let network = given.or(spec.fault_example).unwrap_or(usual);
        let (option, mut scenario) =
            (spec.fault_option.filter(|_| given.is_none()), scenario_on(network)?.transfers(1));
        option.into_iter().try_for_each(|(option, value)| scenario.set(option, value))?;
        let mut checks: [Option<Check>; 4] = Default::default();
        // Only the last column is about processes rather than channels.
        let first = match () {
            () if spec.relies_on(Assumption::SharedState) => COLUMNS.len(),
            () if spec.relies_on(Assumption::Registers) => COLUMNS.len() - 1,
            () => 0,
        };
        for (cell, (.., change)) in checks.iter_mut().zip(COLUMNS).skip(first) {
            *cell = Some(algorithm.check_with(&change(scenario.clone()), search)?);
        }
        Ok(Self { name: algorithm.name(), network, option, checks })
    }
}
