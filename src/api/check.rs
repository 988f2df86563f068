//! The result of a check.

use super::{Algorithm, Run};
use crate::check::plan::definition::Replayed;
use crate::check::plan::findings::Findings;
use crate::check::{Costs, Search, Warning, plan};
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::model::limits::Limits;
use crate::problem::{Verdict, Violation};

/// The result of a check. It serialises as the object that `jeton check --json` prints.
///
/// ```
/// use jeton::{Algorithm, Channels, Scenario, Verdict};
/// let lamport = Algorithm::named("lamport-mutex")?;
/// let scenario = Scenario::new("complete:2".parse()?);
/// assert_eq!(lamport.check(&scenario)?.verdict(), Verdict::Holds);
///
/// let check = lamport.check(&scenario.channels(Channels::Unordered))?;
/// let run = check.counterexample().expect("Lamport's algorithm needs FIFO channels");
/// println!("{}", run.schedule()?);
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a check that ran is not a check that passed: look at its verdict"]
pub struct Check {
    pub(crate) algorithm: Algorithm,
    pub(crate) findings: Findings,
    counterexample: Option<Run>,
    worst: Option<Run>,
    /// For each of the goals among the findings, any run that reaches it.
    pub(crate) witnesses: Vec<Option<Run>>,
}

impl Algorithm {
    /// Checks every schedule. An error means that the scenario does not suit the algorithm,
    /// or that a handler is not deterministic.
    pub fn check(&self, scenario: &Scenario) -> Result<Check, Error> {
        self.check_with(scenario, &Search::new())
    }

    /// The same as [`Algorithm::check`], with the options of `search`.
    pub fn check_with(&self, scenario: &Scenario, search: &Search) -> Result<Check, Error> {
        Check::new(
            self,
            self.trusted(plan::check(&self.definition, scenario, search, &Default::default()))?,
        )
    }

    /// Like `check_with`, with the work shared between `ranks`. Only the first rank gets the result.
    #[cfg(feature = "cli")]
    pub(crate) fn check_across(
        &self,
        ranks: &crate::runtime::Ranks,
        scenario: &Scenario,
        search: &Search,
    ) -> Result<Option<Check>> {
        let prefix = self.definition.check_across_ranks(scenario, search, ranks);
        let rest = || {
            Check::new(
                self,
                self.trusted(plan::check(&self.definition, scenario, search, &prefix))?,
            )
        };
        ranks.is_first().then(rest).transpose()
    }
}

impl Check {
    fn new(algorithm: &Algorithm, findings: Findings) -> Result<Self> {
        // Writing a run that a check has found is limited only by the limits that the user has set.
        let given = &findings.job.scenario.limits;
        let (time, memory_bytes) =
            (given.time.or(given.lifted().time), given.memory_bytes.or(Some(u64::MAX)));
        let run = |replayed: &Option<Replayed>| {
            let run = replayed.clone().map(|Replayed { job, schedule, summary }| {
                let trace_limits = Limits { time, memory_bytes, ..given.lifted() };
                Ok(Run { trace_limits, ..Run::ended(algorithm, job, Some(schedule), summary)? })
            });
            run.transpose()
        };
        Ok(Self {
            algorithm: algorithm.clone(),
            counterexample: run(&findings.counterexample)?,
            worst: run(&findings.worst)?,
            witnesses: findings
                .goals
                .iter()
                .map(|goal| run(&goal.witness))
                .collect::<Result<_>>()?,
            findings,
        })
    }

    /// The verdict on all properties together.
    pub fn verdict(&self) -> Verdict {
        self.findings.verdict()
    }

    /// The name of each property, with its verdict. The first violation ends a check, and
    /// leaves the other properties incomplete.
    pub fn properties(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.findings.verdicts().into_iter().map(|(property, verdict)| (&*property.name, verdict))
    }

    /// What the ladder found that does not change the verdict.
    pub fn warnings(&self) -> &[Warning] {
        &self.findings.ladder.warnings
    }

    /// What went wrong, if anything did.
    pub fn violation(&self) -> Option<&Violation> {
        self.findings.violation()
    }

    /// A short run that breaks a property, as the simulator replayed it. A broken `reachable` has none.
    pub fn counterexample(&self) -> Option<&Run> {
        self.counterexample.as_ref()
    }

    /// How many states were stored. It may change as the search improves.
    pub fn states(&self) -> u64 {
        self.findings.states
    }

    /// The exact costs, if the search asked for them and every property holds.
    pub fn costs(&self) -> Option<Costs> {
        self.findings.costs()
    }

    /// A run with the most messages, if there are [`costs`](Check::costs) and messages are bounded.
    pub fn worst_run(&self) -> Option<&Run> {
        self.costs().and(self.worst.as_ref())
    }

    /// For a test: panics, with the counterexample or the limit, unless every property holds.
    #[track_caller]
    pub fn assert_holds(&self) {
        if let Some(run) = &self.counterexample {
            let schedule =
                run.schedule().map_or_else(|error| error.to_string(), |steps| steps.to_string());
            let violation = run.violation().map(Violation::to_string).unwrap_or_default();
            panic!(
                "{violation}\n{schedule}\nTo see it, give `jeton view` the file that `counterexample()` writes with `write_trace`."
            );
        }
        if let Some(unreached) = self.violation() {
            panic!("{unreached}");
        }
        if let Some(limit) = self.findings.limit {
            panic!(
                "The check is incomplete: it came to {limit}. {}",
                self.findings.growth.as_deref().unwrap_or("")
            );
        }
    }

    /// A run that reaches the state which the `reachable` property of this name asks for.
    pub fn witness(&self, property: &str) -> Option<&Run> {
        let position =
            self.findings.goals.iter().position(|goal| goal.property.name == property)?;
        self.witnesses[position].as_ref()
    }

    /// What a reader should know beyond the verdict, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        [self.findings.remarks(), self.findings.untried_faults()].concat()
    }
}
