//! A run's trace, for a file or for pictures.

use std::io::Write;

use serde_json::{Value as Json, json};

use super::Run;
use super::writing_budget::Budget;
use crate::error::{Error, Result, cannot_write};
use crate::problem::Property;
use crate::text::Language;
use crate::trace::{
    Capped, JsonLines, MAX_MIB, MAX_TRACED_PROCESSES, Recorder, Recording, Sink, TraceWriter,
    VerdictLine,
};

impl Run {
    /// Writes the trace: each step's messages, variables and clocks, as JSON Lines.
    ///
    /// It fails once the trace passes 1 GiB, which is the most that Jeton opens, or once the
    /// writing passes the scenario's limit on time or memory.
    pub fn write_trace(&self, output: impl Write) -> Result<(), Error> {
        self.write_capped_trace(Capped::new(output, MAX_MIB))
    }

    fn write_capped_trace(&self, mut output: Capped<impl Write>) -> Result<()> {
        Self::check_traceable(self.job.scenario.network.size())?;
        let budget = Budget::for_writing(&self.trace_limits, &output);
        let mut lines = JsonLines::new(&mut output);
        // A file is the same whatever language is spoken.
        let repeated = self
            .in_english(&budget)
            .and_then(|run| run.write_into(Language::English, &mut lines, &budget));
        // A write that fails stops the run, so its error is the cause.
        let written = lines.finish().map_err(cannot_write).and(repeated);
        output
            .refusal("trace")
            .map_or(written, |error| Err(error.with_help(say!("long-trace-help"))))
    }

    pub(crate) fn check_traceable(processes: usize) -> Result<()> {
        if processes <= MAX_TRACED_PROCESSES {
            return Ok(());
        }
        Err(Error::new(say!("too-wide-to-trace", n = MAX_TRACED_PROCESSES))
            .with_help(say!("too-wide-to-trace-help")))
    }

    /// The recording that writing the trace and reading it back would give, but with the properties
    /// and their violations in the language spoken.
    pub(crate) fn recording(&self) -> Result<Recording> {
        let mut recorder = Recorder::default();
        self.write_into(Language::spoken(), &mut recorder, &Budget::start(&self.trace_limits))?;
        recorder.finish()
    }

    /// `language` is that in which its summary is worded.
    fn write_into(&self, language: Language, sink: &mut impl Sink, budget: &Budget) -> Result<()> {
        let (header, decimals) = (language.during(|| self.header()), self.summary.elapsed.decimals);
        let mut trace_writer = TraceWriter::new(sink, self.system(), decimals, header);
        self.repeat_in(language, &mut trace_writer, budget)?;
        trace_writer.finish();
        Ok(())
    }

    fn header(&self) -> Json {
        let mut header = json!(self);
        header["verdicts"] = self.summary.properties.iter().map(|p| json!(self.line(p))).collect();
        header["listing"] = json!(self.algorithm.text());
        let listing = self.algorithm.definition.listing.as_ref();
        if let Some(shown) = listing.map(|listing| listing.shown()).filter(|all| !all.is_empty()) {
            header["show"] = json!(shown);
        }
        header
    }

    fn line(&self, property: &Property) -> VerdictLine {
        let mut violations = self.summary.dated_violations();
        let violation = violations.find(|(_, violation)| violation.property() == property.name);
        VerdictLine {
            name: property.name.to_string(),
            claim: property.description.to_string(),
            safety: property.is_safety(),
            verdict: self.summary.verdict_on(property),
            violation: violation.map(|(steps, broken)| (steps as usize, broken.message().into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Algorithm, Scenario};

    #[test]
    fn a_trace_past_its_size_is_refused_and_no_more_of_it_is_written() {
        let scenario = Scenario::new("complete:60".parse().unwrap());
        let run = Algorithm::named("echo").unwrap().run(&scenario).unwrap();
        let (mut whole, mut part) = (Vec::new(), Vec::new());
        run.write_trace(&mut whole).unwrap();
        let error = run.write_capped_trace(Capped::new(&mut part, 1)).unwrap_err();
        assert_eq!(
            error.message(),
            "the trace would be larger than 1 MiB, the most that Jeton opens"
        );
        assert!(part.len() <= 1 << 20 && whole.starts_with(&part));
    }
}
