//! A run on real machines, which ends as a [`Run`] like any other.

use super::{Algorithm, Run};
use crate::cluster::Purpose;
use crate::error::{Error, Result};
use crate::model::{Pid, Scenario, Timers};
use crate::runtime::{self, Node, Reports};
use crate::simulate::{Ending, Job};

/// The default limit, since every step is written down and an endless run must stop soon.
const MAX_STEPS: u64 = 1_000_000;

#[derive(Clone)]
pub(crate) struct RealRun {
    pub(crate) algorithm: Algorithm,
    pub(crate) job: Job,
}

impl RealRun {
    pub(crate) fn new(algorithm: &Algorithm, scenario: &Scenario) -> Result<Self> {
        let mut job = algorithm.job(scenario)?;
        if job.task.system.timing.daemon().is_some() {
            return Err(Error::new(say!("real-run-of-shared-state"))
                .with_help(say!("real-run-of-shared-state-help")));
        } else if algorithm.is_foreign() {
            return Err(Error::new(say!("real-run-of-program"))
                .with_help(say!("leave-out-option", option = "over")));
        } else if job.task.system.most_liars() > 0 {
            return Err(
                Error::new(say!("real-run-with-liars")).with_help(say!("real-run-with-liars-help"))
            );
        }
        if job.task.system.has_patient_timers() {
            // No real process can know that no message is in flight, so real timers go by the clock.
            job = algorithm.job(&scenario.clone().timers(Timers::Any))?;
        }
        if scenario.faults.are_simulated() {
            return Err(Error::new(say!("real-run-with-faults"))
                .with_help(say!("real-run-with-faults-help")));
        }
        job.check_bounded()?;
        job.scenario.limits.steps.get_or_insert(MAX_STEPS);
        Ok(Self { algorithm: algorithm.clone(), job })
    }

    /// The header of its schedule, which gives its network and its options.
    pub(crate) fn header(&self) -> Result<String> {
        Ok(self.algorithm.empty_schedule(&self.job.scenario)?.to_string())
    }

    /// What the members must agree on. The listing's path and line endings may differ between them.
    pub(crate) fn purpose(&self) -> Result<Purpose> {
        let (header, listing) = (self.header()?, self.algorithm.text().unwrap_or_default());
        let header = header
            .lines()
            .filter(|line| !line.starts_with("#! algorithm") && !line.starts_with("#! title"));
        let revision = runtime::REVISION.to_string();
        let terms = header
            .chain(listing.lines())
            .chain(self.algorithm.files.iter().flat_map(|file| file.1.lines()))
            .chain([&*revision])
            .collect::<Vec<_>>()
            .join("\n");
        Ok(Purpose { name: self.algorithm.name().to_owned(), terms: runtime::hash(&terms) })
    }

    pub(crate) fn node(&self, process: Pid) -> Box<dyn Node + '_> {
        self.algorithm.engines.node(&self.job, process)
    }

    /// Follows the nodes' `reports` to the end.
    pub(crate) fn referee(&self, reports: &mut dyn Reports) -> Result<Run> {
        let gathered = self.algorithm.engines.referee(&self.job, reports)?;
        let scenario =
            Scenario { limits: self.job.scenario.limits.lifted(), ..self.job.scenario.clone() };
        let mut run = self.algorithm.replay(&scenario, &gathered.schedule)?;
        if let Some(limit) = gathered.limit.filter(|_| run.summary.ending == Ending::Paused) {
            run.summary.ending = Ending::Limit(limit);
        }
        Ok(Run { is_real: true, trace_limits: self.job.scenario.limits.afresh(), ..run })
    }
}
