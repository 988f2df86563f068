//! What happened in a run, free of the algorithm's Rust types.

use std::sync::Arc;

use super::recording::{Fate, Kind};
use super::words;
use crate::model::announcement::{Depiction, Role};
use crate::model::choice;
use crate::model::context::Coverage;
use crate::model::message::Label;
use crate::model::step::Step;
use crate::model::timer::{Timer, TimerId};
use crate::model::value::Value;
use crate::model::{Announcement, Input, Pid, System, name};

/// One step, and all that it did.
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(crate) process: Pid,
    pub(crate) time_ticks: u64,
    /// Whether the process has yet to start or recover. Only a fault's event can have this set.
    pub(crate) is_before_start: bool,
    pub(crate) cause: Cause,
    pub(crate) choices: Vec<Value>,
    /// The messages sent. For a duplication, this is the copy.
    pub(crate) sent: Vec<TracedMessage>,
    /// The messages that left their channels, by serial number. They may include some just sent.
    pub(crate) left: Vec<(u32, Fate)>,
    pub(crate) announced: Vec<Announcement>,
    pub(crate) timers: Vec<(TimerId, Timer)>,
    /// For a listing, which of its lines ran.
    pub(crate) coverage: Coverage,
    /// The variables after the step; `Value::None` unless the observer wants them.
    pub(crate) variables: Value,
}

impl Event {
    /// Its choices in words, such as `tosses 1`.
    pub(crate) fn choice_remarks(&self, shown: impl Fn(&Value) -> String) -> Vec<String> {
        choice::remarks(&self.choices, &self.coverage.tossed, shown).collect()
    }

    pub(crate) fn timer_remarks(&self, system: &System) -> Vec<String> {
        self.timers
            .iter()
            .map(|&(timer, change)| change.remark(&system.shown_timer(timer)))
            .collect()
    }

    /// How a picture shows its process from then on, where the step alone decides that.
    pub(crate) fn role(&self) -> Option<Role> {
        let announced = self.announced.iter().rev().find_map(|what| match what.kind().depiction {
            Depiction::Role(role) => Some(role),
            _ => None,
        });
        announced.or(match self.cause {
            Cause::Input(input) => input.kind().role,
            Cause::Crash => Some(Role::Crashed),
            Cause::Restart => Some(Role::Plain),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Start,
    Input(Input),
    Receive(TracedMessage),
    Action(u32),
    /// An action that is taken at the same instant as the next step.
    JointAction(u32),
    Round,
    /// The message goes from the step's process.
    Lie(TracedMessage),
    Timer(TimerId),
    Recover,
    Suspect(Pid),
    Trust(Pid),
    Crash,
    Restart,
    Lose(TracedMessage),
    Duplicate(TracedMessage),
}

impl Cause {
    /// `transfer` describes the message that the step is about, given its sender.
    pub(crate) fn of<M>(step: &Step<M>, transfer: impl FnOnce(Pid, &M) -> TracedMessage) -> Self {
        match step {
            Step::Start => Self::Start,
            Step::Input(input) => Self::Input(*input),
            Step::Receive { from, message } => Self::Receive(transfer(*from, message)),
            Step::Action(action) | Step::OptionalAction(action) => Self::Action(*action),
            Step::JointAction(action) => Self::JointAction(*action),
            Step::Round => Self::Round,
            Step::Lie { to, message } => {
                let backwards = transfer(*to, message);
                Self::Lie(TracedMessage { from: backwards.to, to: *to, ..backwards })
            }
            Step::Misled { .. } | Step::Quorum { .. } => unreachable!("only a search takes these"),
            Step::Timer(timer) => Self::Timer(*timer),
            Step::Recover => Self::Recover,
            Step::Suspect { other, .. } => Self::Suspect(*other),
            Step::Trust(other) => Self::Trust(*other),
            Step::Crash => Self::Crash,
            Step::Restart => Self::Restart,
            Step::Lose(envelope) => Self::Lose(transfer(envelope.from, &envelope.message)),
            Step::Duplicate(envelope) => {
                Self::Duplicate(transfer(envelope.from, &envelope.message))
            }
        }
    }

    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Start => Kind::Start,
            Self::Input(Input::Request) => Kind::Request,
            Self::Input(Input::Release) => Kind::Release,
            Self::Receive(_) => Kind::Receive,
            Self::Action(_) | Self::JointAction(_) => Kind::Action,
            Self::Round => Kind::Round,
            Self::Lie(_) => Kind::Lie,
            Self::Input(Input::Transfer { .. }) => Kind::Transfer,
            Self::Input(Input::Idle) => Kind::Idle,
            Self::Input(Input::Broadcast(_)) => Kind::Broadcast,
            Self::Input(Input::Read) => Kind::Read,
            Self::Input(Input::Write(_)) => Kind::Write,
            Self::Input(Input::Declared(_)) => Kind::Input,
            Self::Timer(_) => Kind::Timer,
            Self::Recover => Kind::Recover,
            Self::Suspect(_) => Kind::Suspect,
            Self::Trust(_) => Kind::Trust,
            Self::Crash => Kind::Crash,
            Self::Restart => Kind::Restart,
            Self::Lose(_) => Kind::Lose,
            Self::Duplicate(_) => Kind::Duplicate,
        }
    }

    pub(super) fn message_mut(&mut self) -> Option<&mut TracedMessage> {
        match self {
            Self::Receive(transfer) | Self::Lose(transfer) | Self::Duplicate(transfer) => {
                Some(transfer)
            }
            _ => None,
        }
    }

    pub(crate) fn action(&self) -> Option<u32> {
        if let Self::Action(action) | Self::JointAction(action) = self {
            Some(*action)
        } else {
            None
        }
    }

    pub(crate) fn received(&self) -> Option<&TracedMessage> {
        if let Self::Receive(transfer) = self { Some(transfer) } else { None }
    }

    /// The message that it receives, loses or doubles.
    pub(crate) fn message(&self) -> Option<&TracedMessage> {
        match self {
            Self::Receive(transfer) | Self::Lose(transfer) | Self::Duplicate(transfer) => {
                Some(transfer)
            }
            _ => None,
        }
    }

    /// For a person: `request`, or `receives Ack(2) from 3`.
    pub(crate) fn text(&self, system: &System, shown: impl Fn(&Value) -> String) -> String {
        let (what, other) = match self {
            Self::Action(action) | Self::JointAction(action) => {
                return system.shown_action(*action);
            }
            _ if let Some(sent) = self.message() => {
                (Some(shown(&sent.label.value())), Some(sent.from))
            }
            Self::Lie(sent) => (Some(shown(&sent.label.value())), Some(sent.to)),
            Self::Input(input) if let Some(term) = system.shown_input(*input) => {
                (Some(shown(&term)), None)
            }
            Self::Input(input) => {
                let value = input.value().map(|value| format!("({value})")).unwrap_or_default();
                (Some(format!("{input}{value}")), input.address().map(|address| address.1))
            }
            Self::Timer(timer @ 1..) => (Some(system.timer_name(*timer).to_owned()), None),
            Self::Suspect(other) | Self::Trust(other) => (None, Some(*other)),
            _ => (None, None),
        };
        let other = other.map(|other| system.shown(other));
        words::cause(self.kind(), what.as_deref(), other.as_deref()).unwrap_or_default()
    }

    /// The step as a schedule writes it. Its message is named only if `older_copies` is given, which is
    /// the number of equal messages ahead of it in its channel.
    pub(crate) fn line(
        &self,
        system: &System,
        process: Pid,
        older_copies: Option<usize>,
        choices: &[Value],
    ) -> String {
        let word = |process| system.word(process);
        if let Self::Input(input) = self
            && let Some(term) = system.shown_input(*input)
        {
            let text = term.text(&word);
            let prefix = if super::verbs::needs_prefix(&text) { "input " } else { "" };
            return format!("{} {prefix}{text}{}", word(process), chosen(system, choices));
        }
        let argument = match (self, self.message(), older_copies) {
            (_, Some(transfer), None) => format!(" {}", word(transfer.from)),
            (_, Some(TracedMessage { from, label, .. }), Some(older)) => {
                let copy = if older == 0 { String::new() } else { format!(" copy {}", older + 1) };
                format!(" {} {}{copy}", word(*from), label.text(&word))
            }
            (Self::Action(action) | Self::JointAction(action), ..) => format!(" {action}"),
            (Self::Lie(TracedMessage { label, to, .. }), ..) => {
                format!(" {} {}", word(*to), label.text(&word))
            }
            (Self::Timer(timer @ 1..), ..) => {
                format!(" {}", name::quoted(system.timer_name(*timer)))
            }
            (Self::Suspect(other) | Self::Trust(other), ..) => format!(" {}", word(*other)),
            (Self::Input(input), ..) if let Some((_, to)) = input.address() => {
                format!(" {}", word(to))
            }
            _ => String::new(),
        };
        format!("{} {}{argument}{}", word(process), self.verb(), chosen(system, choices))
    }

    /// Its word in schedules and traces.
    fn verb(&self) -> String {
        match self {
            Self::Start => "start".to_owned(),
            Self::Input(input) => input.to_string(),
            Self::Receive(_) => "receive".to_owned(),
            Self::Action(_) | Self::JointAction(_) => "action".to_owned(),
            Self::Round => "round".to_owned(),
            Self::Lie(_) => "lie".to_owned(),
            Self::Timer(_) => "timer".to_owned(),
            Self::Recover => "recover".to_owned(),
            Self::Suspect(_) => "suspect".to_owned(),
            Self::Trust(_) => "trust".to_owned(),
            Self::Crash => "crash".to_owned(),
            Self::Restart => "restart".to_owned(),
            Self::Lose(_) => "lose".to_owned(),
            Self::Duplicate(_) => "duplicate".to_owned(),
        }
    }
}

/// Choices as a schedule writes them, each after a space.
pub(super) fn chosen(system: &System, choices: &[Value]) -> String {
    let text = |choice: &Value| choice.text(&|process| system.word(process));
    choices.iter().map(|choice| format!(" choose {}", text(choice))).collect()
}

#[derive(Clone, Debug)]
pub(crate) struct TracedMessage {
    /// Counts the run's messages from 1, in the order sent.
    pub(crate) serial: u32,
    pub(crate) from: Pid,
    pub(crate) to: Pid,
    /// Copies of a message that one step sends share their label, since it may be large.
    pub(crate) label: Arc<Label>,
}

/// An observer is told all that happens in a run. A run without an observer pays nothing for this.
pub(crate) trait Observer {
    /// Whether it is to be given a process's variables after each step.
    fn wants_variables(&self) -> bool;

    /// Whether it is to be told where each process stands after the last step.
    fn wants_final_states(&self) -> bool {
        false
    }
    /// Called for each process in turn, before any event.
    fn created(&mut self, process: Pid, choices: Vec<Value>, variables: Value);
    fn event(&mut self, event: Event);
    /// The events from here on form a cycle.
    fn cycle(&mut self) {}
    /// Each process's variables, [abridged](Value::abridged), and for a listing its `await`s and
    /// guards that do not hold.
    fn ended(&mut self, _variables: Vec<Value>, _obstacles: Vec<Vec<String>>) {}
}
