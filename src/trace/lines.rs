//! The lines of a trace, as `docs/files.md` describes them.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::recording::Kind;
use crate::problem::Verdict;

/// Each step carries a vector clock, so a trace grows as steps × processes.
pub(crate) const MAX_TRACED_PROCESSES: usize = 10_000;

/// The part of the first line that pictures need.
#[derive(Deserialize)]
pub(crate) struct Header {
    pub(super) algorithm: String,
    pub(super) problem: String,
    pub(super) network: NetworkLine,
    pub(super) steps: usize,
    pub(super) cycle_from: Option<usize>,
    pub(super) verdicts: Vec<VerdictLine>,
    pub(super) listing: Option<String>,
    #[serde(default)]
    pub(super) show: Vec<String>,
    /// `rounds` or `steps`, if the processes go in lockstep.
    pub(super) lockstep: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NetworkLine {
    pub(super) title: String,
    pub(super) nodes: usize,
    pub(super) edges: usize,
    pub(super) weighted: bool,
    pub(super) processes: Vec<ProcessLine>,
    pub(super) links: Vec<LinkLine>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ProcessLine {
    pub(super) name: String,
    pub(super) label: Option<String>,
    pub(super) position: Option<[f64; 2]>,
    pub(super) id: u64,
    pub(super) initiator: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) liar: bool,
    pub(super) choices: Vec<Json>,
    pub(super) variables: Map<String, Json>,
    pub(super) shown: ShownProcess,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ShownProcess {
    pub(super) name: String,
    pub(super) variables: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LinkLine {
    pub(super) ends: [String; 2],
    pub(super) weight: Json,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct VerdictLine {
    pub(crate) name: String,
    pub(crate) claim: String,
    pub(crate) safety: bool,
    pub(crate) verdict: Option<Verdict>,
    /// After how many steps the property was broken, and a sentence that says how.
    pub(crate) violation: Option<(usize, String)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StepLine {
    pub(super) step: usize,
    pub(super) time: Json,
    pub(super) process: String,
    pub(super) kind: Kind,
    /// In lockstep, the number of the round or of the daemon's step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) round: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) received: Option<MessageLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) action: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) transfer: Option<TransferLine>,
    /// The id of the message that is doubled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) original: Option<u32>,
    /// Whether the message received stays in its register.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) kept: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lost: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) overwritten: Vec<u32>,
    pub(super) choices: Vec<Json>,
    pub(super) sent: Vec<MessageLine>,
    pub(super) announced: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) timer: Option<Json>,
    /// What it did to each named timer.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub(super) timers: serde_json::Map<String, Json>,
    /// The named timer that expires, the process that is suspected or trusted, or the value of a broadcast or a write.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) argument: Option<Json>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) lines: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) branch_lines: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) waiting_lines: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) ran_lines: Vec<u32>,
    #[serde(skip_deserializing)]
    pub(super) variables: Map<String, Json>,
    pub(super) shown: ShownStep,
    #[serde(skip_deserializing)]
    pub(super) lamport: Option<u64>,
    #[serde(skip_deserializing)]
    pub(super) vector: Option<Map<String, Json>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TransferLine {
    pub(super) to: String,
    pub(super) value: u64,
}

/// A step in the words of a picture. They are in English, whatever language is spoken.
#[derive(Serialize, Deserialize)]
pub(super) struct ShownStep {
    pub(super) text: String,
    pub(super) announced: Vec<String>,
    pub(super) remarks: Vec<String>,
    pub(super) changes: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MessageLine {
    pub(super) id: u32,
    pub(super) from: String,
    pub(super) to: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) fields: Vec<Json>,
    pub(super) text: String,
}

/// Takes the lines of a trace as they are made.
pub(crate) trait Sink {
    /// Whether the sink reads `variables` and the stamps, which cost the most to make.
    const KEEPS_EVERYTHING: bool;

    fn header(&mut self, header: Json);
    fn step(&mut self, step: StepLine);
}

/// Writes JSON Lines: the header, and then a step a line.
pub(crate) struct JsonLines<W> {
    output: W,
    written: io::Result<()>,
}

impl<W: Write> JsonLines<W> {
    pub(crate) fn new(output: W) -> Self {
        Self { output, written: Ok(()) }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.written.and_then(|()| self.output.flush())
    }

    fn write(&mut self, line: &impl Serialize) {
        if self.written.is_ok() {
            let written = serde_json::to_writer(&mut self.output, line).map_err(io::Error::from);
            self.written = written.and_then(|()| writeln!(self.output));
        }
    }
}

impl<W: Write> Sink for JsonLines<W> {
    const KEEPS_EVERYTHING: bool = true;

    fn header(&mut self, header: Json) {
        self.write(&header);
    }

    fn step(&mut self, step: StepLine) {
        self.write(&step);
    }
}
