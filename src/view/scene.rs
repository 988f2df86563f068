//! All that the page is given about one run.

use serde::Serialize;

use crate::api::Run;
use crate::draw::layout;
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::model::limits::Limit;
use crate::problem::Verdict;
use crate::text::Language;
use crate::trace::Recording;

const MAX_PROCESSES: usize = 1000;
const MAX_LINKS: usize = 50_000;
const MAX_STEPS: usize = 200_000;
const MAX_MESSAGES: usize = 500_000;

#[derive(Serialize)]
pub(crate) struct Scene {
    #[serde(flatten)]
    pub(crate) recording: Recording,
    /// Each process's (x, y), from 0 to 1 with y downwards. Both must be scaled by the same factor.
    pub(crate) places: Vec<[f64; 2]>,
    /// The Lamport timestamp of each step, or 0 for a loss or a duplicate, which is not an event.
    lamport: Vec<u64>,
    /// Whether the run has come to its end, so that a verdict on it is final.
    is_over: bool,
    pub(crate) notes: Vec<String>,
    /// `None` for a run that was read from a file, which cannot branch.
    schedule: Option<Script>,
    /// The schedule that a first run was asked to follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) followed: Option<String>,
}

/// A schedule in parts. The header, followed by any prefix of the steps, is a valid schedule.
#[derive(Serialize)]
struct Script {
    /// The run's title in English. The page stores a digest of it, which must not change with the language.
    key: String,
    /// It includes the `init` lines, and each of its lines ends with a newline.
    header: String,
    /// One line for each step. The line `cycle` is left out.
    steps: Vec<String>,
}

impl Scene {
    pub(crate) fn new(recording: Recording, notes: Vec<String>) -> Result<Self> {
        let Recording { processes, links, steps, messages, .. } = &recording;
        check_size(processes.len(), links.len(), steps.len(), messages.len())?;
        let (places, lamport) = (layout::places(&recording), recording.lamport_times());
        let is_judged = |verdict| !matches!(verdict, None | Some(Verdict::Incomplete));
        let is_over = recording.properties.iter().all(|property| is_judged(property.verdict));
        Ok(Self { recording, places, lamport, is_over, notes, schedule: None, followed: None })
    }

    pub(crate) fn of(run: &Run, mut notes: Vec<String>) -> Result<Self> {
        let network = &run.system().network;
        let (steps, messages) = (run.steps() as usize, run.messages() as usize);
        check_size(network.size(), network.link_count(), steps, messages)?;
        notes.extend(run.notes());
        notes.extend(run.summary.limit().map(|limit| match limit {
            Limit::Steps(most) if most == MAX_STEPS as u64 => say!("scene-cut-short", n = most),
            limit => say!("scene-stopped", limit),
        }));
        // The recording is made first, since it is subject to the limits on time and memory.
        let (recording, schedule) = (run.recording()?, run.schedule()?);
        let lines: Vec<String> = schedule.steps().map(str::to_owned).collect();
        let (first_values, steps) = lines.split_at(lines.len() - steps);
        let header = schedule.header_lines().chain(first_values.iter().map(String::as_str));
        let header = header.map(|line| format!("{line}\n")).collect();
        let key = Language::English.during(|| {
            say!("run-title", algorithm = run.algorithm.name(), network = network.title())
        });
        let schedule = Some(Script { key, header, steps: steps.to_vec() });
        let scene = Self::new(recording, notes)?;
        Ok(Self { schedule, is_over: scene.is_over && run.is_over(), ..scene })
    }
}

/// Caps the steps of `scenario` at what the page can draw, and refuses too large a network.
pub(crate) fn confine(scenario: &mut Scenario) -> Result<()> {
    let steps = scenario.limits.steps.unwrap_or(u64::MAX);
    scenario.limits.steps = Some(steps.min(MAX_STEPS as u64));
    check_size(scenario.network.size(), scenario.network.link_count(), 0, 0)
}

fn check_size(processes: usize, links: usize, steps: usize, messages: usize) -> Result<()> {
    let sizes = [
        (processes, MAX_PROCESSES, phrase!("n-processes")),
        (links, MAX_LINKS, phrase!("n-links")),
        (steps, MAX_STEPS, phrase!("n-steps")),
        (messages, MAX_MESSAGES, phrase!("n-messages")),
    ];
    sizes.into_iter().find(|(size, most, _)| size > most).map_or(Ok(()), |(size, most, noun)| {
        let message = say!("scene-too-large", size = noun.counted(size), most);
        Err(Error::new(message).with_help(say!("scene-too-large-help")))
    })
}
