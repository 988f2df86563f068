//! The timers and the failure detector that an algorithm gets by default.

use super::{Assumption, Spec, cost};
use crate::error::{Error, Result, refuse};
use crate::model::failure_detector::Detector;
use crate::model::faults::Unlimited;
use crate::model::timer::MAX_NAMED_TIMERS;
use crate::model::{Channels, Fault, Load, Scenario, System, Timers};
use crate::problem::Runs;

impl Spec {
    /// `scenario`, with the algorithm's defaults for the options on faults and timers it omits.
    pub(super) fn with_fault_model(&self, scenario: &Scenario) -> Result<Scenario> {
        self.check_claims()?;
        let scenario = scenario.clone();
        let patient = self.relies_on(Assumption::PatientTimers).then_some(Timers::Patient);
        let Some(kinds) = scenario.faults.unlimited else {
            return Ok(Scenario { timers: scenario.timers.or(patient), ..scenario });
        };
        let obstacles = [
            (
                scenario.channels.is_some_and(|kind| kind != Channels::Unordered),
                phrase!("unlimited-is-unordered"),
            ),
            (self.relies_on(Assumption::Registers), phrase!("register-has-no-faults")),
            (scenario.timers == Some(Timers::Patient), phrase!("unlimited-is-impatient")),
            (!scenario.faults.loses_in_flight(), phrase!("unlimited-loses-any")),
            (scenario.load == Load::Sequential, phrase!("unlimited-has-no-turns")),
            (scenario.requests.is_none(), phrase!("unlimited-bounds-requests")),
            (
                kinds == Unlimited::All
                    && self.detector(&scenario).is_some_and(|detector| detector.suspicions() == 0),
                phrase!("unlimited-hides-crashes"),
            ),
        ];
        if let Some((_, why)) = obstacles.iter().find(|obstacle| obstacle.0) {
            return Err(Error::new(say!("unlimited-clash", kinds, why))
                .with_help(say!("unlimited-clash-help")));
        }
        Ok(Scenario {
            timers: patient.map(|_| Timers::Any),
            ..scenario.channels(Channels::Unordered)
        })
    }

    /// Whether it tolerates any fault, or solves a problem of fault tolerance.
    pub(crate) fn is_fault_tolerant(&self) -> bool {
        !self.tolerances.is_empty() || self.problem.descriptor().runs == Runs::Settle
    }

    pub(super) fn detector(&self, scenario: &Scenario) -> Option<Detector> {
        match scenario.faults.suspicions {
            given if self.relies_on(Assumption::EventualDetector) => {
                Some(Detector::Eventual { suspicions: given.unwrap_or(1) })
            }
            _ if !self.relies_on(Assumption::PerfectDetector) => None,
            // Asking for false suspicions shows what breaks without a perfect detector.
            Some(suspicions @ 1..) => Some(Detector::Eventual { suspicions }),
            _ => Some(Detector::Perfect),
        }
    }

    /// Checks a Rust algorithm's declarations, as the compiler of listings does for a listing.
    fn check_claims(&self) -> Result<()> {
        if self.timer_names.len() > MAX_NAMED_TIMERS {
            refuse!("spec-has-too-many-timers", most = MAX_NAMED_TIMERS);
        }
        let waivable = self.problem.descriptor().waivable;
        match self
            .waived
            .iter()
            .find(|name| self.declaration.is_none() && !waivable.contains(&name.as_str()))
        {
            Some(name) => {
                refuse!("spec-cannot-waive", problem = self.problem, name)
            }
            None => Ok(()),
        }
    }

    /// The most faults of this kind that it tolerates in `system`.
    pub(crate) fn tolerance(&self, fault: Fault, system: &System) -> Result<u64> {
        match self.tolerances.iter().find(|tolerance| tolerance.0 == fault) {
            None => Ok(0),
            Some((_, None)) => Ok(u64::MAX),
            Some((_, Some(formula))) => cost::whole_value(formula, system),
        }
    }
}
