//! What a user may ask of a figure, and how large one may be.

use std::path::Path;

use super::excerpt::StepRange;
use crate::error::{Error, Result, refuse};

use crate::trace::Recording;

const MAX_FRAMES: usize = 500;
/// The most processes in a space-time diagram. The next three limits are for that diagram too.
const MAX_LANES: usize = 200;
const MAX_STEPS: usize = 5_000;
const MAX_ARROWS: usize = 10_000;
const LONGEST_VECTOR: usize = 16;
/// The most links in a figure of the network.
const MAX_LINKS: usize = 10_000;
/// The limit on steps times processes in a ShiViz log.
const MAX_CLOCK_ENTRIES: usize = 20_000_000;
const MAX_VARIABLES: usize = 12;
/// Each cut has a pen of its own.
pub(super) const MAX_CUTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Svg,
    Tikz,
    Dot,
    Html,
    Log,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let help = match extension.as_str() {
            "svg" => return Ok(Self::Svg),
            "tex" | "tikz" => return Ok(Self::Tikz),
            "dot" | "gv" => return Ok(Self::Dot),
            "html" | "htm" => return Ok(Self::Html),
            "log" => return Ok(Self::Log),
            "pdf" => say!("figure-pdf-help"),
            "png" | "jpg" | "jpeg" => say!("figure-bitmap-help"),
            _ => say!("figure-extension-help"),
        };
        Err(Error::new(say!("figure-unknown-format")).with_help(help).at(path.display()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stamps {
    Lamport,
    Vector,
    Both,
    BlankLamport,
    BlankVector,
    Blank,
}

impl Stamps {
    pub(super) fn has_lamport(self) -> bool {
        !matches!(self, Self::Vector | Self::BlankVector)
    }

    pub(super) fn has_vector(self) -> bool {
        !matches!(self, Self::Lamport | Self::BlankLamport)
    }

    pub(super) fn is_blank(self) -> bool {
        matches!(self, Self::Blank | Self::BlankLamport | Self::BlankVector)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// Whether to draw the network, in place of the space-time diagram.
    pub(crate) network: bool,
    pub(crate) stamps: Option<Stamps>,
    /// The names of the variables to show.
    pub(crate) show: Vec<String>,
    /// Whether to write one figure for each step.
    pub(crate) frames: bool,
    pub(crate) title: Option<String>,
    pub(crate) steps: Option<StepRange>,
    /// The cuts to draw, each as the number of events inside it for each process.
    pub(crate) cuts: Vec<Vec<usize>>,
}

impl Options {
    /// Refuses an option that `format` would ignore.
    pub(crate) fn check(&self, format: Format) -> Result<()> {
        let given = [
            ("--network", self.network),
            ("--stamps", self.stamps.is_some()),
            ("--show", !self.show.is_empty()),
            ("--frames", self.frames),
            ("--title", self.title.is_some()),
            ("--steps", self.steps.is_some()),
            ("--cut", !self.cuts.is_empty()),
        ];
        let flag = given.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag));
        let is_network = self.network || format == Format::Dot;
        let refusal = match (format, flag) {
            (Format::Html, Some(flag)) => say!("figure-flag-not-for-page", flag),
            (Format::Log, Some(flag)) => say!("figure-flag-not-for-log", flag),
            _ if self.stamps.is_some() && is_network => {
                refuse!("figure-flag-not-for-network", flag = "--stamps")
            }
            _ if !self.cuts.is_empty() && is_network => {
                refuse!("figure-flag-not-for-network", flag = "--cut")
            }
            _ if self.show.len() > MAX_VARIABLES => {
                refuse!("figure-too-many-variables", most = MAX_VARIABLES)
            }
            _ if self.cuts.len() > MAX_CUTS => refuse!("figure-too-many-cuts", most = MAX_CUTS),
            _ => return Ok(()),
        };
        Err(Error::new(refusal).with_help(say!("figure-flag-help")))
    }

    /// Refuses a figure of `steps` steps of `recording` if it would pass a limit.
    pub(super) fn check_size(
        &self,
        format: Format,
        recording: &Recording,
        steps: usize,
    ) -> Result<()> {
        let processes = recording.processes.len();
        // Each size comes with the message that counts it.
        let (lanes, steps) = ((processes, phrase!("n-processes")), (steps, phrase!("n-steps")));
        let mut limits = Vec::new();
        if self.frames {
            limits.push((
                phrase!("figure-for-frames"),
                steps,
                MAX_FRAMES,
                phrase!("figure-fewer-frames"),
            ));
        }
        if format == Format::Log {
            let most = MAX_CLOCK_ENTRIES / processes.max(1);
            limits.push((phrase!("figure-for-log"), steps, most, phrase!("figure-stop-sooner")));
        } else if self.network && format != Format::Dot {
            let links = (recording.links.len(), phrase!("n-links"));
            limits.push((
                phrase!("figure-for-network"),
                links,
                MAX_LINKS,
                phrase!("figure-smaller-network"),
            ));
        } else if format != Format::Dot {
            let (diagram, fewer_steps) =
                (phrase!("figure-for-diagram"), phrase!("figure-fewer-steps"));
            let messages = (recording.messages.len(), phrase!("n-messages"));
            limits.push((diagram, lanes, MAX_LANES, phrase!("figure-draw-network")));
            limits.push((diagram, steps, MAX_STEPS, fewer_steps));
            limits.push((diagram, messages, MAX_ARROWS, fewer_steps));
        }
        if self.stamps.is_some_and(Stamps::has_vector) {
            limits.push((
                phrase!("figure-for-vectors"),
                lanes,
                LONGEST_VECTOR,
                phrase!("figure-take-lamport"),
            ));
        }
        let passed = limits.into_iter().find(|&(_, (size, _), most, _)| size > most);
        passed.map_or(Ok(()), |(purpose, (size, unit), most, help)| {
            let (size, is_part) = (unit.counted(size), self.steps.is_some());
            let message = say!("figure-run-too-large", is_part, purpose, size, most);
            Err(Error::new(message).with_help(help.to_string()))
        })
    }
}
