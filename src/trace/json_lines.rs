//! Writes a trace: JSON Lines, a header and then a step a line.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::{Cause, Clocks, Event, Observer, Transfer};
use crate::model::context::Timer;
use crate::model::network::Quantity;
use crate::model::value::Value;
use crate::model::{Pid, System};

/// Each step carries a vector clock, so a trace grows as steps × processes.
pub(crate) const MOST_TRACED_PROCESSES: usize = 10_000;

pub(crate) struct TraceWriter<'a> {
    output: &'a mut dyn Write,
    written: io::Result<()>,
    system: &'a System,
    time_decimals: u32,
    /// Held back until it has every process's first variables.
    header: Option<Json>,
    processes: Vec<Json>,
    clocks: Clocks,
    steps: u64,
}

impl<'a> TraceWriter<'a> {
    /// `header` says what was run and how it ended; the network is added to it.
    pub(crate) fn new(
        output: &'a mut dyn Write,
        system: &'a System,
        time_decimals: u32,
        header: Json,
    ) -> Self {
        let network = &system.network;
        let process = |process: Pid| {
            json!({
                "name": network.name(process),
                "label": network.label(process),
                "position": network.position(process),
                "id": system.id(process),
                "initiator": system.initiators.contains(process),
            })
        };
        Self {
            output,
            written: Ok(()),
            system,
            time_decimals,
            header: Some(header),
            processes: network.processes().map(process).collect(),
            clocks: Clocks::new(network.size()),
            steps: 0,
        }
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.write_header();
        self.written.and_then(|()| self.output.flush())
    }

    fn write_header(&mut self) {
        let Some(mut header) = self.header.take() else { return };
        let network = &self.system.network;
        let link = |(a, b, weight)| json!({ "ends": [network.name(a), network.name(b)], "weight": network.quantity(weight) });
        let links: Vec<Json> = network.links().map(link).collect();
        let processes = std::mem::take(&mut self.processes);
        let network = json!({ "title": network.title(), "nodes": network.size(), "edges": network.link_count(), "processes": processes, "links": links });
        header["network"] = network;
        self.write(&header);
    }

    fn write(&mut self, line: &Json) {
        if self.written.is_ok() {
            self.written = writeln!(self.output, "{line}");
        }
    }

    fn name(&self, process: Pid) -> Json {
        self.system.network.name(process).into()
    }

    fn values(&self, values: &[Value]) -> Json {
        values.iter().map(|value| value.json(&self.system.network)).collect()
    }

    fn transfer(&self, transfer: &Transfer) -> Json {
        json!({
            "id": transfer.serial,
            "from": self.name(transfer.from),
            "to": self.name(transfer.to),
            "type": transfer.label.kind,
            "fields": self.values(&transfer.label.fields),
            "text": transfer.label.text(&|process| self.system.shown(process)),
        })
    }

    /// Variables are always an object, even where the process is no struct.
    fn variables(&self, variables: &Value) -> Json {
        let fields = variables.fields().into_iter();
        fields.map(|(name, value)| (name, value.json(&self.system.network))).collect()
    }
}

impl Observer for TraceWriter<'_> {
    fn wants_variables(&self) -> bool {
        true
    }

    fn created(&mut self, process: Pid, choices: Vec<Value>, variables: Value) {
        self.processes[process.index()]["choices"] = self.values(&choices);
        self.processes[process.index()]["variables"] = self.variables(&variables);
    }

    fn event(&mut self, event: Event) {
        self.write_header();
        self.steps += 1;
        let mut line = json!({
            "step": self.steps,
            "time": Quantity { scaled: event.time_ticks, decimals: self.time_decimals },
            "process": self.name(event.process),
            "kind": event.cause.verb(),
        });
        match &event.cause {
            Cause::Receive(transfer) => line["received"] = self.transfer(transfer),
            Cause::Action(action) => line["action"] = (*action).into(),
            _ => {}
        }
        line["choices"] = self.values(&event.choices);
        line["sent"] = event.sent.iter().map(|sent| self.transfer(sent)).collect();
        line["announced"] =
            self.values(&event.announced.iter().map(Value::from).collect::<Vec<_>>());
        match event.timer {
            Some(Timer::Set { delay_ticks }) => line["timer"] = delay_ticks.into(),
            Some(Timer::Cancelled) => line["timer"] = "cancelled".into(),
            None => {}
        }
        if !event.lines.is_empty() {
            line["lines"] = event.lines.as_slice().into();
        }
        line["variables"] = self.variables(&event.variables);
        let (stamps, network) = (self.clocks.stamp(&event), &self.system.network);
        line["lamport"] = stamps.lamport.time().into();
        line["vector"] = stamps.vector.iter().map(|(&p, count)| (network.name(p), count)).collect();
        self.write(&line);
    }
}
