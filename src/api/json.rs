//! A run as JSON: the report of `jeton run --json`, and the header of a trace.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::Run;
use crate::model::faults::Fault;
use crate::model::forest::Forest;
use crate::model::network::Quantity;
use crate::model::{Network, Pid};
use crate::problem::Outcome;
use crate::trace::FORMAT;

/// Serialises as the object that `jeton run --json` prints.
impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (summary, scenario) = (&self.summary, &self.job.scenario);
        let properties =
            self.properties().map(|(name, verdict)| json!({ "name": name, "verdict": verdict }));
        let unjudged = summary.properties.iter().filter(|p| summary.verdict_on(p).is_none());
        let by_type: Json = self.messages_by_type().collect();
        let (nodes, edges) = (scenario.network.size(), scenario.network.link_count());

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", &FORMAT)?;
        map.serialize_entry("algorithm", self.algorithm.name())?;
        map.serialize_entry("problem", self.algorithm.problem_name())?;
        map.serialize_entry("network", &json!({ "nodes": nodes, "edges": edges }))?;
        map.serialize_entry("channels", &self.system().channels.to_string())?;
        map.serialize_entry("seed", &scenario.seed)?;
        map.serialize_entry("delay", &scenario.delay.to_string())?;
        map.serialize_entry("verdict", &self.verdict())?;
        map.serialize_entry("properties", &properties.collect::<Json>())?;
        map.serialize_entry("unjudged", &unjudged.map(|p| &*p.name).collect::<Json>())?;
        map.serialize_entry("violation", &self.violation())?;
        map.serialize_entry("limit", &summary.limit().map(|limit| limit.name()))?;
        map.serialize_entry("messages", &json!({ "total": self.messages(), "by_type": by_type }))?;
        map.serialize_entry("textbook", &self.textbook.as_ref().filter(|_| self.is_complete()))?;
        map.serialize_entry("bits", &self.bits())?;
        map.serialize_entry("depth", &self.depth())?;
        map.serialize_entry("time", &json!({ "unit": self.job.unit(), "value": summary.time }))?;
        map.serialize_entry("elapsed", &summary.elapsed)?;
        map.serialize_entry("steps", &self.steps())?;
        let faults: Json = Fault::ALL
            .map(Fault::option)
            .into_iter()
            .zip(summary.faults)
            .filter(|&entry| entry != ("liars", 0))
            .collect();
        map.serialize_entry("faults", &faults)?;
        map.serialize_entry(
            "crashed",
            &summary.crashed.iter().map(|p| scenario.network.name(p)).collect::<Vec<_>>(),
        )?;
        if self.system().most_liars() > 0 {
            map.serialize_entry(
                "liars",
                &Vec::from_iter(self.system().liars.iter().map(|p| scenario.network.name(p))),
            )?;
        }
        map.serialize_entry("cycle_from", &summary.cycle_from)?;
        map.serialize_entry("notes", &self.notes())?;
        map.serialize_entry("outcome", &OutcomeOf(self))?;
        map.end()
    }
}

struct OutcomeOf<'a>(&'a Run);

impl Serialize for OutcomeOf<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let network = &*self.0.system().network;
        let name = |process: Pid| network.name(process);
        let mut map = serializer.serialize_map(None)?;
        match self.0.outcome() {
            Outcome::Informed(count) => map.serialize_entry("informed", count)?,
            Outcome::Total(total) => map.serialize_entry("total", total)?,
            Outcome::Leader(leader) => map.serialize_entry("leader", &leader.map(name))?,
            Outcome::Entries(entries) => {
                map.serialize_entry(
                    "entries",
                    &entries.iter().copied().map(name).collect::<Vec<_>>(),
                )?;
            }
            Outcome::Parents(parents) => {
                map.serialize_entry(
                    "parents",
                    &ByName(network, |p: Pid| parents[p.index()].map(name)),
                )?;
                if let Some(distances) = self.0.distances() {
                    map.serialize_entry(
                        "distances",
                        &ByName(network, |p: Pid| distances[p.index()]),
                    )?;
                }
            }
            Outcome::Branches(branches) => {
                map.serialize_entry(
                    "branches",
                    &branches.iter().map(|&(a, b)| [name(a), name(b)]).collect::<Vec<_>>(),
                )?;
                map.serialize_entry("weight", &self.0.weight(branches))?;
            }
            Outcome::Snapshot { recorded, delivered, in_channels } => {
                let transfer = |&(from, to, value): &_| json!({ "from": name(from), "to": name(to), "value": value });
                map.serialize_entry("recorded", recorded)?;
                map.serialize_entry(
                    "delivered",
                    &delivered.iter().map(transfer).collect::<Json>(),
                )?;
                map.serialize_entry(
                    "in_channels",
                    &in_channels.iter().map(transfer).collect::<Json>(),
                )?;
            }
            Outcome::Detected(detected) => map.serialize_entry("detected", detected)?,
            Outcome::Privileged(holders) => {
                map.serialize_entry(
                    "privileged",
                    &holders.iter().copied().map(name).collect::<Vec<_>>(),
                )?;
            }
            Outcome::Decisions(decisions) => {
                map.serialize_entry("decisions", &ByName(network, |p: Pid| decisions[p.index()]))?
            }
            Outcome::Commits(commits) => {
                let word = |commits| if commits { "commit" } else { "abort" };
                map.serialize_entry(
                    "decisions",
                    &ByName(network, |p: Pid| commits[p.index()].map(word)),
                )?
            }
            Outcome::Deliveries(deliveries) => map
                .serialize_entry("deliveries", &ByName(network, |p: Pid| &deliveries[p.index()]))?,
            Outcome::Reads(reads) => map.serialize_entry(
                "reads",
                &reads.iter().map(|&(reader, value)| (name(reader), value)).collect::<Json>(),
            )?,
            Outcome::None => {}
        }
        map.end()
    }
}

/// A JSON object with an entry per process. It is streamed, since it may have millions of entries.
struct ByName<'a, F>(&'a Network, F);

impl<F: Fn(Pid) -> T, T: Serialize> Serialize for ByName<'_, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_map(self.0.processes().map(|process| (self.0.name(process), self.1(process))))
    }
}

impl Run {
    pub(crate) fn weight(&self, links: &[(Pid, Pid)]) -> Quantity {
        let network = &self.system().network;
        let channels = links.iter().filter_map(|&(a, b)| network.channel(a, b));
        network.quantity(channels.map(|channel| network.weight(channel)).sum())
    }

    /// Each process's distance from the root along the tree, if the problem is about distances.
    pub(crate) fn distances(&self) -> Option<Vec<Option<Quantity>>> {
        let (system, Outcome::Parents(parents)) = (self.system(), self.outcome()) else {
            return None;
        };
        let problem = Some(self.job.task.problem).filter(|problem| problem.measures_distances)?;
        let weights = problem.uses_weights.then_some(&*system.network);
        let quantity =
            |scaled| weights.map_or(Quantity { scaled, decimals: 0 }, |w| w.quantity(scaled));
        let distances = Forest::new(parents.clone()).distances(system.root(), weights);
        Some(distances.into_iter().map(|distance| distance.map(quantity)).collect())
    }
}
