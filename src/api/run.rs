//! The result of one run.

use std::borrow::Cow;
use std::io::Write;

use super::Algorithm;
use super::writing_budget::Budget;
use crate::algorithm::Bounds;
use crate::error::{Error, Result, cannot_write, refuse};
use crate::model::limits::Limits;
use crate::model::step::not_deterministic;
use crate::model::{Scenario, System};
use crate::problem::{Outcome, Verdict, Violation};
use crate::simulate::{Ending, Job, Offer, Summary};
use crate::text::{Language, Phrase};
use crate::trace::schedule::ScheduleWriter;
use crate::trace::{Capped, History, MAX_MIB, Observer, Schedule};

/// One run: its verdict, its outcome and its costs.
///
/// A run keeps no record of its steps. Its schedule and its trace are made on demand, by
/// running it again; a handler that is not deterministic makes that an error.
///
/// ```
/// use jeton::{Algorithm, Scenario};
/// let (echo, scenario) = (Algorithm::named("echo")?, Scenario::new("ring:4".parse()?));
/// let run = echo.run(&scenario.clone().seed(3))?;
/// let again = echo.replay(&scenario, &run.schedule()?)?;
/// assert_eq!(again.outcome(), run.outcome());
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Run {
    pub(crate) algorithm: Algorithm,
    pub(crate) job: Job,
    pub(super) followed: Option<Schedule>,
    pub(crate) summary: Summary,
    /// The declared cost of a complete run on this system.
    pub(crate) textbook: Option<Bounds>,
    /// Whether real processes made the schedule, in which case the run has no simulated time.
    pub(crate) is_real: bool,
    /// The time and the memory that writing its trace, its schedule or a picture may take.
    pub(crate) trace_limits: Limits,
}

impl Algorithm {
    /// Simulates one run. An error means that the scenario does not suit the algorithm, or that it
    /// has a budget of faults, such as [`Scenario::losses`], which only a check can spend.
    pub fn run(&self, scenario: &Scenario) -> Result<Run, Error> {
        if let Some(fault) = scenario.faults.unspent_in_a_run() {
            // Any other flaw of the scenario is reported first.
            self.job(scenario)?;
            return Err(Error::new(say!("budget-in-run", option = fault.option()))
                .with_help(say!("budget-in-run-help")));
        }
        self.simulate(scenario)
    }

    /// Like `run`, but a budget of faults is no error, and only gets a note in the run's report.
    pub(crate) fn simulate(&self, scenario: &Scenario) -> Result<Run> {
        Run::new(self, scenario, None)
    }

    /// Follows `schedule`. An impossible step is an error.
    pub fn replay(&self, scenario: &Scenario, schedule: &Schedule) -> Result<Run, Error> {
        Run::new(self, scenario, Some(schedule))
    }
}

impl Run {
    fn new(
        algorithm: &Algorithm,
        scenario: &Scenario,
        schedule: Option<&Schedule>,
    ) -> Result<Self> {
        let mut job = algorithm.job(scenario)?;
        let twin = algorithm.twin(&job).filter(|_| schedule.is_none());
        let run = |job: &Job| match &twin {
            Some((engines, vocabulary)) => {
                engines.run(&Job { vocabulary: vocabulary.clone(), ..job.clone() }, None, None)
            }
            None => algorithm.trusted(algorithm.engines.run(job, schedule, None)),
        };
        let mut summary = run(&job)?;
        if summary.ending == Ending::Served && schedule.is_none() {
            // The messages never stopped, so run again and stop at the last exit.
            job.never_quiesces = true;
            summary = run(&job)?;
        }
        Self::ended(algorithm, job, schedule.cloned(), summary)
    }

    pub(super) fn ended(
        algorithm: &Algorithm,
        job: Job,
        followed: Option<Schedule>,
        summary: Summary,
    ) -> Result<Self> {
        let cost = algorithm.spec().cost_on(&job.task.system);
        let textbook = cost.map(|cost| cost.on(&job.task.system, summary.transfers)).transpose()?;
        let (algorithm, trace_limits) = (algorithm.clone(), job.scenario.limits.afresh());
        Ok(Self { algorithm, job, followed, summary, textbook, is_real: false, trace_limits })
    }

    /// The verdict on all properties together. After a schedule that stops short of the end,
    /// it covers safety alone.
    pub fn verdict(&self) -> Verdict {
        self.summary.verdict()
    }

    /// The name of each property that was judged, with its verdict.
    pub fn properties(&self) -> impl Iterator<Item = (&str, Verdict)> {
        let properties = self.summary.properties.iter();
        properties
            .filter_map(|property| Some((&*property.name, self.summary.verdict_on(property)?)))
    }

    /// What went wrong, if anything did.
    pub fn violation(&self) -> Option<&Violation> {
        self.summary.violations().next()
    }

    /// What the run achieved.
    pub fn outcome(&self) -> &Outcome {
        &self.summary.outcome
    }

    /// How many messages were sent. Those from a process to itself count in no cost.
    pub fn messages(&self) -> u64 {
        self.summary.messages()
    }

    /// Each type of message, with how many were sent.
    pub fn messages_by_type(&self) -> impl Iterator<Item = (&str, u64)> {
        let names = self.job.vocabulary.names().iter().map(String::as_str);
        names.zip(self.summary.messages_by_type.iter().copied())
    }

    /// Whether the messages were as many as the algorithm's [`Cost`](crate::Cost) declares;
    /// `None` if it declares none, or if the run is not complete.
    pub fn is_within_cost(&self) -> Option<bool> {
        self.textbook
            .as_ref()
            .filter(|_| self.is_complete())
            .map(|bounds| bounds.contains(self.messages()))
    }

    /// The size of all messages: for each, enough bits to tell the types apart, plus the bit
    /// length of each number that it carries.
    pub fn bits(&self) -> u64 {
        self.summary.bits
    }

    /// The length of the longest causal chain of messages.
    pub fn depth(&self) -> u64 {
        self.summary.depth.into()
    }

    /// How many steps were taken.
    pub fn steps(&self) -> u64 {
        self.summary.steps
    }

    /// The simulated time of the last step.
    pub fn elapsed(&self) -> f64 {
        self.summary.elapsed.to_f64()
    }

    /// The schedule that replays this run.
    pub fn schedule(&self) -> Result<Schedule, Error> {
        let mut text = Vec::new();
        self.write_steps(&mut text, &Budget::start(&self.job.scenario.limits.lifted()))?;
        String::from_utf8_lossy(&text).parse()
    }

    pub(crate) fn write_schedule(&self, output: &mut dyn Write) -> Result<()> {
        let mut output = Capped::new(output, MAX_MIB);
        let budget = Budget::for_writing(&self.trace_limits, &output);
        let written = self.write_steps(&mut output, &budget);
        let refusal = output.refusal("schedule");
        refusal.map_or(written, |error| Err(error.with_help(say!("long-schedule-help"))))
    }

    fn write_steps(&self, output: &mut dyn Write, budget: &Budget) -> Result<()> {
        let mut writer =
            ScheduleWriter::new(output, &self.job.origin, &self.job.scenario, self.system());
        let repeated = self.repeat(&mut writer, budget);
        // A write that fails stops the run, so its error is the cause.
        writer.finish().map_err(cannot_write).and(repeated)
    }

    pub(crate) fn history(&self) -> Result<History> {
        let mut history = History { is_stuck: self.summary.is_stuck, ..History::default() };
        self.repeat(&mut history, &Budget::start(&self.job.scenario.limits.lifted()))?;
        Ok(history)
    }

    pub(crate) fn system(&self) -> &System {
        &self.job.task.system
    }

    /// Whether no step but a fault is left to take, not even an optional request.
    pub(crate) fn is_over(&self) -> bool {
        match (&self.summary.ending, &self.followed) {
            (Ending::Paused | Ending::Limit(_), _) => false,
            (Ending::Finished, Some(schedule)) => {
                let offers = self.algorithm.engines.offers(&self.job, schedule);
                offers.is_ok_and(|offers| offers.iter().all(Offer::is_fault))
            }
            _ => true,
        }
    }

    /// Whether the run came to its end with every request made, and no fault.
    pub(crate) fn is_complete(&self) -> bool {
        let system = self.system();
        let all_served = |entries: usize| {
            system.requests.is_some_and(|each| entries == each as usize * system.requesters.len())
        };
        let is_open = self.textbook.as_ref().is_some_and(|bounds| bounds.max.is_none());
        let has_ended = match self.summary.ending {
            Ending::Finished => true,
            Ending::Served | Ending::Cycling => is_open,
            _ => false,
        };
        has_ended
            && self.summary.faults().next().is_none()
            && !matches!(self.outcome(), Outcome::Entries(entries) if !all_served(entries.len()))
    }

    /// What a reader should know beyond the verdict, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.remarks();
        notes.extend(
            self.emptiness().map(|remark| remark.to_string()).or(self.summary.overrun.clone()),
        );
        notes
    }

    /// A remark if the run held to its end but achieved nothing.
    pub(crate) fn emptiness(&self) -> Option<Phrase> {
        let has_ended = matches!(self.summary.ending, Ending::Finished | Ending::Cycling);
        self.outcome().emptiness().filter(|_| has_ended && self.verdict() == Verdict::Holds)
    }

    /// The notes for a report, except those that are printed beside the verdict.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let mut notes = self.algorithm.definition.notes(&self.job);
        notes.extend(self.summary.caveat.clone());
        if self.summary.ending == Ending::Finished && self.summary.undelivered > 0 {
            notes.push(say!("note-never-accepted", n = self.summary.undelivered));
        }
        let is_scheduled = self.followed.is_some() && !self.is_real;
        if !is_scheduled && self.system().faults.unspent_in_a_run().is_some() {
            notes.push(say!("note-budget-unspent"));
        }
        notes
    }

    /// Repeats the run for `observer`, within what is left of `budget`.
    pub(super) fn repeat(&self, observer: &mut dyn Observer, budget: &Budget) -> Result<()> {
        self.repeat_in(Language::spoken(), observer, budget)
    }

    /// The same, for a run whose summary is worded in `language`.
    pub(super) fn repeat_in(
        &self,
        language: Language,
        observer: &mut dyn Observer,
        budget: &Budget,
    ) -> Result<()> {
        if self.summary_in(language, Some(observer), budget)? == self.summary {
            return Ok(());
        }
        Err(not_deterministic(&say!("run-not-repeatable", algorithm = self.algorithm.name())))
    }

    /// This run, with its summary worded in English. Only a repeat can word it again.
    pub(super) fn in_english(&self, budget: &Budget) -> Result<Cow<'_, Self>> {
        if Language::spoken() == Language::English {
            return Ok(Cow::Borrowed(self));
        }
        let summary = self.summary_in(Language::English, None, budget)?;
        Ok(Cow::Owned(Self { summary, ..self.clone() }))
    }

    /// Runs it again, and words the summary in `language`. An error is in the language spoken.
    fn summary_in(
        &self,
        language: Language,
        observer: Option<&mut dyn Observer>,
        budget: &Budget,
    ) -> Result<Summary> {
        let mut job = self.job.clone();
        let limited = self.summary.limit().is_some();
        let progress = job.scenario.limits.progress.take();
        let steps = Some(self.summary.steps + u64::from(!limited));
        job.scenario.limits = Limits { progress, steps, ..budget.left() };
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        let run = || self.algorithm.engines.run(&job, self.followed.as_ref(), observer);
        let mut again = self.algorithm.trusted(language.during(run))?;
        budget.check(again.limit())?;
        if let Some(overrun) = again.overrun.as_ref().filter(|_| self.summary.overrun.is_none()) {
            // A twin has no limit on one step, so it may have gone further than its listing can.
            refuse!("run-not-writable", overrun);
        }
        if limited && matches!(again.ending, Ending::Limit(_) | Ending::Paused) {
            again.ending = self.summary.ending.clone();
        }
        Ok(again)
    }
}
