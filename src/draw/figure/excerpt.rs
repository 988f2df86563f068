//! The part of a run that `--steps` picks.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, Result, refuse};

use crate::trace::recording::{Fate, Message, Recording};

/// A range of steps as the user writes it: counted from 1, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StepRange {
    pub(super) first: u64,
    /// `u64::MAX` if the range goes on to the end of the run.
    pub(super) last: u64,
}

impl FromStr for StepRange {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let (first, last) = written.split_once("..").unwrap_or((written, written));
        let end = |end: &str, default| match end.trim() {
            "" if written.contains("..") => Ok(default),
            end => {
                end.replace('_', "").parse().map_err(|_| Error::new(say!("figure-steps-malformed")))
            }
        };
        match (end(first, 1)?, end(last, u64::MAX)?) {
            (0, _) => refuse!("figure-steps-from-one"),
            (first, last) if first > last => refuse!("figure-steps-empty", first, last),
            (first, last) => Ok(Self { first, last }),
        }
    }
}

impl StepRange {
    /// The positions of these steps in a run of `length` steps. The range may pass its end.
    pub(super) fn positions(self, length: usize) -> Result<Range<usize>> {
        if self.first > length as u64 {
            refuse!("figure-steps-past-end", steps = say!("n-steps", n = length));
        }
        Ok(self.first as usize - 1..self.last.min(length as u64) as usize)
    }
}

/// `run` as it stands after `steps`, without the messages that had arrived before them.
///
/// The earlier steps stay, so that positions keep their meaning and roles can be worked out.
pub(super) fn recording<'a>(run: &'a Recording, steps: &Range<usize>) -> Cow<'a, Recording> {
    if steps.len() == run.steps.len() {
        return Cow::Borrowed(run);
    }
    let as_it_stands = |message: &Message| match message.ended {
        _ if message.since >= steps.end => None,
        Some(ended) if ended < steps.start => None,
        Some(ended) if ended < steps.end => Some(message.clone()),
        _ => Some(Message { ended: None, fate: Fate::InFlight, ..message.clone() }),
    };
    let mut properties = run.properties.clone();
    for property in &mut properties {
        property.violation.take_if(|(after, _)| *after > steps.end);
    }
    Cow::Owned(Recording {
        lockstep: run.lockstep,
        title: run.title.clone(),
        processes: run.processes.clone(),
        links: run.links.clone(),
        steps: run.steps[..steps.end].to_vec(),
        messages: run.messages.iter().filter_map(as_it_stands).collect(),
        // A band around part of a cycle would say that this part alone repeats.
        cycle_from: run
            .cycle_from
            .filter(|from| steps.contains(from) && steps.end == run.steps.len()),
        properties,
        listing: None,
        show: run.show.clone(),
    })
}
