//! A run as JSON: the report of `jeton run --json`, and the header of a trace.

use serde_json::{Map, Value as Json, json};

use super::Run;
use crate::model::Pid;
use crate::model::forest::Forest;
use crate::model::network::Quantity;
use crate::problem::{Outcome, Problem};
use crate::simulate::Ending;
use crate::trace::FORMAT;

impl Run {
    /// The report that `jeton run --json` prints.
    pub fn to_json(&self) -> String {
        let network = &self.system().network;
        let mut report = self.trace_header();
        report.insert("network".into(), json!({ "nodes": network.size(), "edges": network.link_count() }));
        Json::from(report).to_string()
    }

    /// The report, but for its network.
    pub(super) fn trace_header(&self) -> Map<String, Json> {
        let (summary, scenario) = (&self.summary, &self.job.scenario);
        let properties = self.properties().map(|(name, verdict)| json!({ "name": name, "verdict": verdict }));
        let unjudged = summary.properties.iter().filter(|property| summary.verdict_on(property).is_none());
        let violation = self.violation().map(|v| json!({ "property": v.property(), "message": v.message() }));
        let limit = match summary.ending {
            Ending::Limit(limit) => Some(limit.name()),
            _ => None,
        };
        let report = json!({
            "format": FORMAT,
            "algorithm": self.algorithm.name(),
            "problem": self.algorithm.problem().to_string(),
            "network": null,
            "channels": self.system().channels.to_string(),
            "seed": scenario.seed,
            "delay": scenario.delay.to_string(),
            "verdict": self.verdict(),
            "properties": properties.collect::<Json>(),
            "unjudged": unjudged.map(|property| property.name).collect::<Json>(),
            "violation": violation,
            "limit": limit,
            "messages": { "total": self.messages(), "by_type": self.messages_by_type().collect::<Json>() },
            "textbook": self.textbook.as_ref().filter(|_| self.is_complete()),
            "bits": self.bits(),
            "depth": self.depth(),
            "steps": self.steps(),
            "cycle_from": summary.cycle_from,
            "elapsed": summary.elapsed,
            "notes": self.notes(),
        });
        let Json::Object(mut report) = report else { unreachable!("it is written as an object") };
        report.insert("outcome".into(), self.outcome_json());
        report
    }

    fn outcome_json(&self) -> Json {
        let network = &self.system().network;
        let name = |process: Pid| network.name(process);
        match self.outcome() {
            Outcome::Informed(count) => json!({ "informed": count }),
            Outcome::Total(total) => json!({ "total": total }),
            Outcome::Entries(entries) => json!({ "entries": entries.iter().copied().map(name).collect::<Json>() }),
            Outcome::Leader(leader) => json!({ "leader": leader.map(name) }),
            Outcome::None => json!({}),
            Outcome::Parents(parents) => {
                let names = || network.processes().map(name);
                let mut outcome = json!({});
                outcome["parents"] = names().zip(parents.iter().map(|parent| parent.map(name))).collect();
                if let Some(distances) = self.distances() {
                    outcome["distances"] = names().zip(distances.iter().map(|d| json!(d))).collect();
                }
                outcome
            }
        }
    }

    /// Where the problem is about distances, each process's along the tree, if it is in it.
    pub(crate) fn distances(&self) -> Option<Vec<Option<Quantity>>> {
        let (system, Outcome::Parents(parents)) = (self.system(), self.outcome()) else { return None };
        let weights = match self.algorithm.problem() {
            Problem::BreadthFirstTree => None,
            Problem::ShortestPathTree => Some(&*system.network),
            _ => return None,
        };
        let quantity = |scaled| weights.map_or(Quantity { scaled, decimals: 0 }, |w| w.quantity(scaled));
        let distances = Forest::new(parents.clone()).distances(system.root(), weights);
        Some(distances.into_iter().map(|distance| distance.map(quantity)).collect())
    }
}
