//! Turns the events of a run into the lines of its trace.

use serde_json::{Map, Value as Json, json};

use super::lines::{
    LinkLine, MessageLine, NetworkLine, ProcessLine, ShownProcess, ShownStep, Sink, StepLine,
    TransferLine,
};
use super::recording::Fate;
use super::{Cause, Clocks, Event, Observer, TracedMessage};
use crate::model::network::Quantity;
use crate::model::timer::Timer;
use crate::model::timing::Timing;
use crate::model::value::Value;
use crate::model::{Announcement, Pid, System};
use crate::text::Language;

/// A value that is shown is cut after this many characters.
const MAX_SHOWN_CHARS: usize = 200;

pub(crate) struct TraceWriter<'a, S> {
    sink: &'a mut S,
    system: &'a System,
    time_decimals: u32,
    /// The header is held back until every process's first variables are known.
    header: Option<Json>,
    processes: Vec<ProcessLine>,
    /// The variables of each process, as last written.
    variables: Vec<Value>,
    clocks: Clocks,
    steps: usize,
}

impl<'a, S: Sink> TraceWriter<'a, S> {
    /// `header` says what was run and how it ended; the network is added to it.
    pub(crate) fn new(
        sink: &'a mut S,
        system: &'a System,
        time_decimals: u32,
        header: Json,
    ) -> Self {
        let network = &system.network;
        let process = |process: Pid| ProcessLine {
            name: network.name(process).into(),
            label: network.label(process).map(str::to_owned),
            position: network.position(process),
            id: system.id(process),
            initiator: system.initiators.contains(process),
            liar: system.liars.contains(process),
            choices: Vec::new(),
            variables: Map::new(),
            shown: ShownProcess { name: system.shown(process), variables: Vec::new() },
        };
        Self {
            sink,
            system,
            time_decimals,
            header: Some(header),
            processes: network.processes().map(process).collect(),
            variables: vec![Value::Tuple(Vec::new()); network.size()],
            clocks: Clocks::new(network.size()),
            steps: 0,
        }
    }

    pub(crate) fn finish(mut self) {
        self.send_header();
    }

    fn send_header(&mut self) {
        let Some(mut header) = self.header.take() else { return };
        let network = &self.system.network;
        let link = |(a, b, weight)| LinkLine {
            ends: [a, b].map(|end| self.name(end)),
            weight: json!(network.quantity(weight)),
        };
        header["network"] = json!(NetworkLine {
            title: network.title().to_owned(),
            nodes: network.size(),
            edges: network.link_count(),
            weighted: network.is_weighted(),
            links: network.links().map(link).collect(),
            processes: std::mem::take(&mut self.processes),
        });
        if self.system.timing.is_lockstep() {
            header["lockstep"] =
                if self.system.timing == Timing::Rounds { "rounds" } else { "steps" }.into();
        }
        self.sink.header(header);
    }

    fn name(&self, process: Pid) -> String {
        self.system.network.name(process).into()
    }

    fn values(&self, values: &[Value]) -> Vec<Json> {
        values.iter().map(|value| value.json(&self.system.network)).collect()
    }

    fn shown(&self, value: &Value) -> String {
        crate::text::cut(&value.text(&|process| self.system.shown(process)), MAX_SHOWN_CHARS).into()
    }

    fn message(&self, transfer: &TracedMessage) -> MessageLine {
        MessageLine {
            id: transfer.serial,
            from: self.name(transfer.from),
            to: self.name(transfer.to),
            kind: transfer.label.kind.clone(),
            fields: if S::KEEPS_EVERYTHING {
                self.values(&transfer.label.fields)
            } else {
                Vec::new()
            },
            text: self.shown(&transfer.label.value()),
        }
    }

    fn shown_step(
        &self,
        event: &Event,
        announced: &[Value],
        changes: Vec<(String, String)>,
    ) -> ShownStep {
        let shown = |value: &Value| self.shown(value);
        let remarks = [
            event.coverage.remarks(self.system, shown),
            event.choice_remarks(shown),
            event.timer_remarks(self.system),
        ];
        ShownStep {
            text: match event.cause {
                Cause::Lie(_) => say!("step-lies"),
                _ => event.cause.text(self.system, shown),
            },
            announced: announced.iter().map(shown).collect(),
            remarks: remarks.into_iter().flatten().collect(),
            changes,
        }
    }

    /// Variables are always an object, even where the process is no struct.
    fn object(&self, variables: &Value) -> Map<String, Json> {
        let fields = variables.fields().into_iter().filter(|_| S::KEEPS_EVERYTHING);
        fields.map(|(name, value)| (name.to_owned(), value.json(&self.system.network))).collect()
    }

    /// Notes the variables of `process`, and shows those that have changed.
    fn changes(&mut self, process: Pid, variables: Value) -> Vec<(String, String)> {
        let (old, new) = (self.variables[process.index()].fields(), variables.fields());
        // A listing has `suspended at` only while a handler waits.
        let gone = old.iter().filter(|field| new.iter().all(|kept| kept.0 != field.0));
        let changed = new
            .iter()
            .enumerate()
            .filter(|&(at, field)| old.get(at) != Some(field) && !old.contains(field));
        let changes = changed
            .map(|(_, (name, value))| (name.to_string(), self.shown(value)))
            .chain(gone.map(|(name, _)| (name.to_string(), self.shown(&Value::None))))
            .collect();
        self.variables[process.index()] = variables;
        changes
    }
}

impl<S: Sink> Observer for TraceWriter<'_, S> {
    fn wants_variables(&self) -> bool {
        true
    }

    fn created(&mut self, process: Pid, choices: Vec<Value>, variables: Value) {
        let (choices, object) = (self.values(&choices), self.object(&variables));
        let shown = self.changes(process, variables);
        let line = &mut self.processes[process.index()];
        (line.choices, line.variables, line.shown.variables) = (choices, object, shown);
    }

    fn event(&mut self, mut event: Event) {
        self.send_header();
        self.steps += 1;
        let variables = self.object(&event.variables);
        let changes =
            self.changes(event.process, std::mem::replace(&mut event.variables, Value::None));
        let network = &self.system.network;
        let stamps = if S::KEEPS_EVERYTHING { self.clocks.stamp(&event) } else { None };
        let lamport = stamps.map(|stamps| stamps.lamport.time());
        let vector = stamps.map(|stamps| {
            stamps.vector.iter().map(|(&p, n)| (network.name(p).into(), n.into())).collect()
        });
        let left = |fate: Fate| {
            event.left.iter().filter(|left| left.1 == fate).map(|left| left.0).collect::<Vec<_>>()
        };
        let announced: Vec<Value> = event.announced.iter().map(Announcement::value).collect();

        let timers = event.timers.iter().map(|&(timer, change)| match change {
            Timer::Set { delay_ticks } => (timer, Json::from(delay_ticks)),
            Timer::Cancelled => (timer, "cancelled".into()),
        });
        let line = StepLine {
            step: self.steps,
            time: json!(Quantity { scaled: event.time_ticks, decimals: self.time_decimals }),
            process: self.name(event.process),
            kind: event.cause.kind(),
            round: self.system.timing.is_lockstep().then_some(event.time_ticks),
            received: event.cause.received().map(|transfer| self.message(transfer)),
            action: event.cause.action(),
            transfer: match event.cause {
                Cause::Input(input) if let Some((value, to)) = input.address() => {
                    Some(TransferLine { to: self.name(to), value })
                }
                _ => None,
            },
            original: if let Cause::Duplicate(original) = &event.cause {
                Some(original.serial)
            } else {
                None
            },
            kept: event.cause.received().is_some() && left(Fate::Received).is_empty(),
            lost: left(Fate::Lost),
            overwritten: left(Fate::Overwritten),
            choices: self.values(&event.choices),
            sent: event.sent.iter().map(|sent| self.message(sent)).collect(),
            announced: self.values(&announced),
            timer: timers.clone().find(|timer| timer.0 == 0).map(|timer| timer.1),
            timers: timers
                .filter(|timer| timer.0 > 0)
                .map(|(timer, change)| (self.system.timer_name(timer).to_owned(), change))
                .collect(),
            argument: match event.cause {
                Cause::Timer(timer @ 1..) => Some(self.system.timer_name(timer).into()),
                Cause::Suspect(other) | Cause::Trust(other) => Some(self.name(other).into()),
                Cause::Input(input) if let Some(term) = self.system.shown_input(input) => {
                    Some(term.json(network))
                }
                Cause::Input(input) if input.address().is_none() => input.value().map(Json::from),
                _ => None,
            },
            variables,
            shown: Language::English.during(|| self.shown_step(&event, &announced, changes)),
            lines: event.coverage.lines,
            branch_lines: event.coverage.branches,
            waiting_lines: event.coverage.waiting,
            ran_lines: event.coverage.ran,
            lamport,
            vector,
        };
        self.sink.step(line);
    }
}
