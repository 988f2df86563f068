//! A run as it is drawn and analysed, whether it comes from an engine, a trace, someone's log or
//! a typed diagram.
//!
//! Processes, steps and messages refer to each other by position, from 0. All text is the user's.
//! It serialises as what the viewer's page reads, which is no promised format.

use std::mem::replace;

use serde::{Deserialize, Serialize};

pub(crate) use crate::model::announcement::Role;
use crate::problem::Verdict;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Recording {
    /// `echo on ring:5`, a file's name, or the label of one execution in a log.
    pub(crate) title: String,
    pub(crate) processes: Vec<Process>,
    /// For a log or a typed diagram, the pairs that exchange messages.
    pub(crate) links: Vec<Link>,
    /// Each step comes after its process's earlier steps, and after the sends of the messages it receives.
    pub(crate) steps: Vec<Step>,
    /// In the order of `since`.
    pub(crate) messages: Vec<Message>,
    /// The steps from this one to the last repeat for ever.
    pub(crate) cycle_from: Option<usize>,
    pub(crate) properties: Vec<Property>,
    /// The pseudo-code that the steps' `lines` point into.
    pub(crate) listing: Option<String>,
    /// The variables that the listing asks to have shown first.
    pub(crate) show: Vec<String>,
    /// If the processes go in lockstep, what one step of them all is called: `round` or `step`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) lockstep: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Process {
    /// As options, schedules and JSON write it.
    pub(crate) name: String,
    /// As a person should see it.
    pub(crate) shown: String,
    /// As (east, north), in any unit.
    #[serde(skip)]
    pub(crate) position: Option<[f64; 2]>,
    /// The process's id, if the problem is about ids.
    pub(crate) id: Option<u64>,
    /// Whether the process is an initiator. This is false for all if every process is one.
    pub(crate) is_initiator: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_liar: bool,
    /// Before any step, as (name, value).
    pub(crate) variables: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Link {
    pub(crate) ends: [usize; 2],
    /// In the user's unit, if the network has weights.
    pub(crate) weight: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Step {
    /// The step's process. For a fault of a channel, this is the receiver.
    pub(crate) process: usize,
    pub(crate) kind: Kind,
    /// In lockstep, the number of its round or of the daemon's step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) round: Option<u64>,
    /// What a typed diagram calls it, such as `a`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) name: Option<String>,
    /// What caused it, such as `request` or `receives Ack(2) from 3`; in a log, the event's text.
    pub(crate) text: String,
    /// The number of its action, if that has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unnamed_action: Option<u32>,
    /// Such as `inside` or `parent(2)`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) announced: Vec<String>,
    /// The word of each announcement as a trace has it, which is the same in every language.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) announced_keys: Vec<String>,
    /// Its choices and what it did to its timer, such as `chooses 3`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) remarks: Vec<String>,
    /// The words that its trace has, if those above are translated from them.
    #[serde(skip)]
    pub(crate) untranslated: Option<Box<Words>>,
    /// The variables that it changed, as (name, new value).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) changes: Vec<(String, String)>,
    /// Lines of the listing, counted from 1: the step's handler, then each `await` that it resumed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) lines: Vec<u32>,
    /// Likewise, the first line of each branch that it took.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) branch_lines: Vec<u32>,
    /// Likewise, each line at which it left a handler waiting.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) waiting_lines: Vec<u32>,
    /// Likewise, the first line of each statement that it ran. Some traces do not say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) ran_lines: Vec<u32>,
    /// Each process whose role it changed, with the new role: nearly always just its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) roles: Vec<(usize, Role)>,
    /// Its process's parent from here on. A process that names itself has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) parent: Option<usize>,
    /// The neighbours whose links to this process the step has added to an unrooted tree.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) branches: Vec<usize>,
    /// Where a snapshot's cut crosses its process's line, if it does here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cut: Option<Side>,
}

/// The fields of a [`Step`] that tell it in words.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Words {
    pub(super) text: String,
    pub(super) announced: Vec<String>,
    pub(super) remarks: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Start,
    Request,
    Release,
    /// The underlying computation hands over something to carry to a neighbour.
    Transfer,
    /// The underlying computation goes idle.
    Idle,
    Broadcast,
    Read,
    Write,
    /// An input of a declared problem.
    Input,
    Receive,
    Action,
    Round,
    Lie,
    Timer,
    Recover,
    Suspect,
    Trust,
    Crash,
    Restart,
    Lose,
    Duplicate,
    /// This and `Local` come from logs and typed diagrams alone.
    Send,
    #[default]
    Local,
}

impl Recording {
    /// A copy in which the steps of a run have the words of its trace, whatever language is spoken.
    pub(crate) fn untranslated(&self) -> Self {
        let mut copy = self.clone();
        for step in &mut copy.steps {
            if let Some(words) = step.untranslated.take() {
                step.reword(*words);
            }
        }
        copy
    }
}

impl Process {
    pub(crate) fn first_role(&self) -> Role {
        if self.is_liar { Role::Liar } else { Role::Plain }
    }
}

impl Step {
    /// Gives it these words, and returns those that it had.
    pub(super) fn reword(&mut self, words: Words) -> Words {
        Words {
            text: replace(&mut self.text, words.text),
            announced: replace(&mut self.announced, words.announced),
            remarks: replace(&mut self.remarks, words.remarks),
        }
    }

    /// Whether it is drawn in one column with the others of its round that are.
    pub(crate) fn is_aligned(&self) -> bool {
        self.round.is_some() && matches!(self.kind, Kind::Start | Kind::Round | Kind::Action)
    }
}

impl Kind {
    /// Whether the step happens to its process and advances its clocks, unlike a fault of a channel.
    pub(crate) fn is_event(self) -> bool {
        !matches!(self, Self::Lose | Self::Duplicate)
    }
}

/// Just before a step, or just after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Before,
    After,
}

/// An arrow. In a log, one step may receive several.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Message {
    /// In a run, the message's serial number. All reads of one write to a register share it.
    pub(crate) id: u32,
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// Such as `Request(2)`; empty in a log.
    pub(crate) text: String,
    /// The step that sent it.
    pub(crate) sent: usize,
    /// The step after which it is in flight: `sent`, or for a duplicate the step that copied it.
    /// A register that is read again gives one more arrow, with `since` equal to `ended`.
    pub(crate) since: usize,
    /// The step that took it out of its channel, unless it is still `InFlight`.
    pub(crate) ended: Option<usize>,
    pub(crate) fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fate {
    InFlight,
    Received,
    /// `ended` is then the loss, the receiver's crash, or the send if the receiver was already down.
    Lost,
    /// The register was written again before this message was read. `ended` is the step that wrote it.
    Overwritten,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Property {
    pub(crate) name: String,
    /// What it says, such as `never two inside`.
    pub(crate) claim: String,
    /// Whether it can be judged before the end, and so holds until the step that breaks it.
    pub(crate) is_safety: bool,
    /// After the last step; `None` if the run stops before it can be judged.
    pub(crate) verdict: Option<Verdict>,
    /// If it is violated: after how many steps, and what went wrong.
    pub(crate) violation: Option<(usize, String)>,
}
