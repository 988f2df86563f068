//! Builds a recording from the lines of a trace, whether a run is making them or a file holds them.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value as Json;

use super::FORMAT;
use super::lines::{Header, MessageLine, ProcessLine, Sink, StepLine, TransferLine};
use super::recording::{Fate, Kind, Link, Message, Process, Property, Recording, Step, Words};
use super::roles::Roles;
use super::words::{self, Remarks};
use crate::error::{Error, Result, refuse};
use crate::model::input::TRANSFER;
use crate::problem::Problem;
use crate::text::{self, Language};

#[derive(Default)]
pub(crate) struct Recorder {
    recording: Recording,
    promised_steps: usize,
    by_name: FxHashMap<String, usize>,
    /// The position of each message that is in flight, by id.
    in_flight: FxHashMap<u32, usize>,
    roles: Roles,
    remarks: Remarks,
    /// Only a trace that is read from a file can be malformed.
    error: Option<Error>,
}

impl Sink for Recorder {
    const KEEPS_EVERYTHING: bool = false;

    fn header(&mut self, header: Json) {
        self.error = self.begin(&header).err();
    }

    fn step(&mut self, step: StepLine) {
        self.error = self.error.take().or_else(|| self.add(step).err());
    }
}

impl Recorder {
    pub(crate) fn finish(self) -> Result<Recording> {
        self.error.map_or(Ok(self.recording), Err)
    }

    /// Whether `text` opens as a trace does.
    pub(crate) fn recognises(text: &str) -> bool {
        let first = text.trim_start().lines().next().unwrap_or_default();
        first.starts_with('{') && first.contains("\"format\"") && first.contains("\"algorithm\"")
    }

    /// Reads the text of the trace in `file`.
    pub(crate) fn read(file: &str, text: &str) -> Result<Recording> {
        let mut recorder = Self::default();
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        for (position, (number, line)) in lines.enumerate() {
            let read = match position {
                0 => serde_json::from_str(line).map(|header| recorder.begin(&header)),
                _ => serde_json::from_str(line).map(|step| recorder.add(step)),
            };
            let read = read.unwrap_or_else(|cause| Err(malformed(cause)));
            read.map_err(|error| error.at(format_args!("{file}:{number}")))?;
        }
        let (found, promised) = (recorder.recording.steps.len(), recorder.promised_steps);
        if found != promised || recorder.recording.processes.is_empty() {
            let error = Error::new(say!("trace-cut-short", n = found, promised));
            return Err(error.with_help(say!("trace-cut-short-help")).at(file));
        }
        recorder.finish()
    }

    fn begin(&mut self, header: &Json) -> Result<()> {
        if let Some(format) = header["format"].as_u64() {
            Error::check_format("trace", format, FORMAT)?;
        }
        if header["network"]["processes"].is_null() {
            return Err(Error::new(say!("trace-is-report")).with_help(say!("trace-is-report-help")));
        }
        let Header {
            algorithm,
            problem,
            network,
            steps,
            cycle_from,
            verdicts,
            listing,
            show,
            lockstep,
        } = Header::deserialize(header).map_err(malformed)?;
        let problem = problem.parse().unwrap_or(Problem::Declared);
        let everyone_starts = network.processes.iter().all(|process| process.initiator);
        let process = |line: ProcessLine| Process {
            name: line.name,
            shown: line.shown.name,
            position: line.position,
            id: problem.descriptor().uses_ids.then_some(line.id),
            is_initiator: line.initiator && !everyone_starts,
            is_liar: line.liar,
            variables: named(line.shown.variables),
        };
        let processes: Vec<Process> = network.processes.into_iter().map(process).collect();
        self.by_name = processes.iter().map(|process| process.name.clone()).zip(0..).collect();
        let links = network.links.iter().map(|link| {
            let ends = [self.process(&link.ends[0])?, self.process(&link.ends[1])?];
            Ok(Link { ends, weight: network.weighted.then(|| link.weight.to_string()) })
        });
        let properties = verdicts.into_iter().map(|line| Property {
            name: line.name,
            claim: line.claim,
            is_safety: line.safety,
            verdict: line.verdict,
            violation: line.violation.map(|(after, sentence)| (after.min(steps), sentence)),
        });
        self.recording = Recording {
            title: say!("run-title", algorithm, network = network.title),
            links: links.collect::<Result<_>>()?,
            cycle_from: cycle_from.filter(|&from| from < steps),
            properties: properties.collect(),
            processes,
            listing,
            show,
            lockstep: lockstep.map(|unit| if unit == "rounds" { "round" } else { "step" }),
            ..Recording::default()
        };
        (self.promised_steps, self.roles) = (steps, Roles::new(problem, &self.recording));
        Ok(())
    }

    fn process(&self, name: &str) -> Result<usize> {
        let unknown = || Error::new(say!("trace-lacks-process", name = text::excerpt(name)));
        self.by_name.get(name).copied().ok_or_else(unknown)
    }

    fn add(&mut self, line: StepLine) -> Result<()> {
        let process = self.process(&line.process)?;
        let unnamed_action = unnamed_action(&line);
        let translation = (Language::spoken() != Language::English).then(|| self.translated(&line));
        if let Some(received) = &line.received {
            self.receive(received.id, process, line.kept)?;
        }
        let origin = match line.original {
            Some(id) => self.find(id).map(|original| (original.from, original.sent))?,
            None => (process, self.recording.steps.len()),
        };
        // A liar runs no code, so the messages to it are not drawn.
        let is_to_liar = |sent: &MessageLine| {
            self.process(&sent.to).is_ok_and(|to| self.recording.processes[to].is_liar)
        };
        let (ignored, sent): (Vec<_>, Vec<_>) = line.sent.into_iter().partition(is_to_liar);
        let ignored = FxHashSet::from_iter(ignored.into_iter().map(|sent| sent.id));
        sent.into_iter().try_for_each(|sent| self.send(origin, sent))?;
        line.lost
            .iter()
            .filter(|id| !ignored.contains(id))
            .try_for_each(|&id| self.take_out(id, Fate::Lost))?;
        line.overwritten.iter().try_for_each(|&id| self.take_out(id, Fate::Overwritten))?;
        let mut step = Step {
            process,
            kind: line.kind,
            round: line.round,
            unnamed_action,
            text: line.shown.text,
            announced_keys: line
                .shown
                .announced
                .iter()
                .map(|term| words::key(term).to_owned())
                .collect(),
            announced: line.shown.announced,
            remarks: line.shown.remarks,
            changes: named(line.shown.changes),
            lines: line.lines,
            branch_lines: line.branch_lines,
            waiting_lines: line.waiting_lines,
            ran_lines: line.ran_lines,
            ..Step::default()
        };
        step.untranslated = translation.map(|words| step.reword(words).into());
        self.roles.cast(&mut step, &line.announced, |name| self.by_name.get(name).copied());
        self.recording.steps.push(step);
        Ok(())
    }

    /// The words for the next step in the spoken language.
    fn translated(&self, line: &StepLine) -> Words {
        let shown = &line.shown;
        Words {
            text: self.cause(line).unwrap_or_else(|| shown.text.clone()),
            announced: shown.announced.iter().map(|term| words::announcement(term)).collect(),
            remarks: shown.remarks.iter().map(|remark| self.remarks.translated(remark)).collect(),
        }
    }

    /// What caused the next step, if the fields of its line say.
    fn cause(&self, line: &StepLine) -> Option<String> {
        let Recording { processes, messages, .. } = &self.recording;
        let shown = |name: &str| Some(&*processes[*self.by_name.get(name)?].shown);
        let argument = line.argument.as_ref().and_then(Json::as_str);
        let message = line.received.as_ref().map(|received| received.id).or(line.original);
        match line.kind {
            Kind::Receive | Kind::Lose | Kind::Duplicate => {
                let id = message.or(line.lost.first().copied())?;
                let Message { text, from, .. } = &messages[*self.in_flight.get(&id)?];
                words::cause(line.kind, Some(text), Some(&processes[*from].shown))
            }
            Kind::Transfer => {
                let TransferLine { to, value } = line.transfer.as_ref()?;
                words::cause(line.kind, Some(&format!("{}({value})", TRANSFER.word)), shown(to))
            }
            Kind::Suspect | Kind::Trust => words::cause(line.kind, None, shown(argument?)),
            Kind::Timer => words::cause(line.kind, argument, None),
            Kind::Lie => words::cause(line.kind, None, None),
            Kind::Action => unnamed_action(line).map(|action| say!("unnamed-action", action)),
            // The text of any other input is its term.
            kind => words::cause(kind, Some(&line.shown.text), None),
        }
    }

    /// Adds a message that `from` sent at step `sent`. That is the current step, except for a duplicate.
    fn send(&mut self, (from, sent): (usize, usize), line: MessageLine) -> Result<()> {
        let (id, to, since) = (line.id, self.process(&line.to)?, self.recording.steps.len());
        if self.in_flight.insert(id, self.recording.messages.len()).is_some() {
            refuse!("trace-id-repeated", id);
        }
        let (text, fate) = (line.text, Fate::InFlight);
        let message = Message { id, from, to, text, sent, since, ended: None, fate };
        self.recording.messages.push(message);
        Ok(())
    }

    fn find(&mut self, id: u32) -> Result<&mut Message> {
        match self.in_flight.get(&id) {
            Some(&position) => Ok(&mut self.recording.messages[position]),
            None => refuse!("trace-message-not-in-flight", id),
        }
    }

    /// A message that is `kept` in its register may be read again, which gives one more arrow.
    fn receive(&mut self, id: u32, receiver: usize, kept: bool) -> Result<()> {
        let now = self.recording.steps.len();
        let Some(message) = self.find(id).ok().filter(|message| message.to == receiver) else {
            refuse!("trace-message-elsewhere", id);
        };
        if message.ended.is_some() {
            let again = Message { since: now, ended: Some(now), ..message.clone() };
            self.recording.messages.push(again);
        } else {
            (message.ended, message.fate) = (Some(now), Fate::Received);
        }
        if kept { Ok(()) } else { self.take_out(id, Fate::Received) }
    }

    fn take_out(&mut self, id: u32, fate: Fate) -> Result<()> {
        let now = self.recording.steps.len();
        let message = self.find(id)?;
        if message.ended.is_none() {
            (message.ended, message.fate) = (Some(now), fate);
        }
        self.in_flight.remove(&id);
        Ok(())
    }
}

/// The number of the action of `line`, if that has no name.
fn unnamed_action(line: &StepLine) -> Option<u32> {
    let unnamed = |action| Language::English.during(|| say!("unnamed-action", action));
    line.action.filter(|&action| line.shown.text == unnamed(action))
}

/// Variables under their names, in place of their keys.
fn named(variables: Vec<(String, String)>) -> Vec<(String, String)> {
    variables.into_iter().map(|(key, value)| (words::variable(&key), value)).collect()
}

fn malformed(cause: serde_json::Error) -> Error {
    let cause = cause.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    Error::new(say!("trace-line-malformed", cause = text::excerpt(cause)))
}
