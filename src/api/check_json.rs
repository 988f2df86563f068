//! A check as the object that `jeton check --json` prints.

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::{Check, Run};
use crate::check::Extremes;
use crate::check::plan::measuring::Time;
use crate::error::Result;
use crate::listing::Claim;
use crate::model::faults::Fault;
use crate::model::limits::Limit;
use crate::problem::Verdict;
use crate::problem::Violation;
use crate::trace::Event;
use crate::trace::FORMAT;

impl Check {
    pub(crate) fn json(&self) -> Result<Json> {
        let (findings, system) = (&self.findings, self.findings.system());
        let network = &system.network;
        let properties =
            self.properties().map(|(name, verdict)| json!({ "name": name, "verdict": verdict }));
        let rungs = findings.ladder.rungs.iter().map(|rung| json!({ "covered": findings.ladder.covered(rung), "verdict": rung.verdict, "states": rung.states }));
        let proofs = &findings.ladder.proofs;
        let claim = |claim: &Claim| {
            let verdict = if claim.is_proved { "proved" } else { "unknown" };
            json!({ "property": claim.property, "verdict": verdict, "reason": proofs.reason(claim) })
        };
        let mut report = json!({
            "format": FORMAT,
            "algorithm": self.algorithm.name(),
            "problem": self.algorithm.problem_name(),
            "network": { "nodes": network.size(), "edges": network.link_count() },
            "networks": findings.networks,
            "cases": findings.cases,
            "channels": system.channels.to_string(),
            "requests": match system.requests {
                _ if system.requesters.is_empty() => Json::Null,
                requests => requests.map_or("unbounded".into(), Json::from),
            },
            "transfers": system.transfers,
            "faults": Fault::ALL.map(|fault| (fault.option(), system.faults.budget[fault])).into_iter().filter(|&entry| entry != ("liars", 0)).collect::<Json>(),
            "covered": findings.covered(),
            "verdict": self.verdict(),
            "properties": properties.collect::<Json>(),
            "unjudged": findings.unjudged().iter().map(|property| &*property.name).collect::<Json>(),
            "states": findings.states,
            "limit": findings.limit.map(Limit::name),
            "growth": findings.growth,
            "notes": self.notes(),
            "counterexample": self.counterexample().map(counterexample).transpose()?,
            "ladder": rungs.collect::<Json>(),
            "every_n": proofs.claims.iter().map(claim).collect::<Json>(),
        "warnings": self.warnings(),
            "constants": findings.constants().into_iter().collect::<Json>(),
            "unchecked_faults": findings.gaps(),
        });
        if let Some(words) = findings.assertion() {
            report["counterexample"]["assertion"] = words.into();
        }
        if let Some(advice) = &findings.ladder.advice {
            report["counterexample"]["ruled_out_by"] = advice.line.clone().into();
        }
        if let explanations @ [_, ..] = &findings.explanations()[..] {
            report["counterexample"]["explanations"] = explanations.into();
        }
        if let Some(states) = findings.trap.filter(|_| self.counterexample().is_some()) {
            report["counterexample"]["trap"] = states.into();
        }
        if let Some(kinds) = system.faults.unlimited {
            report["faults"]["unlimited"] = kinds.to_string().into();
        }
        report["faults"]["crash_loses"] = system.faults.crash_loses.to_string().into();
        if let Some(most) = system.faults.most_down {
            report["faults"]["down"] = most.into();
        }
        if let Some(detector) = system.detector {
            report["faults"]["suspicions"] = detector.suspicions().into();
        }
        if findings.search.explains {
            report["facts"] = proofs.facts.clone().into();
        }
        if let Some(backlog) = findings.backlog {
            report["backlog"] = backlog.into();
        }
        if !findings.algorithm.chances.is_empty() {
            let chances = findings.chances().into_iter().map(|(name, chance)| {
                let (min, max) = chance.rounded();
                json!({ "name": name, "min": min, "max": max })
            });
            report["chances"] = chances.collect();
        }
        if let Some(daemon) = system.timing.daemon() {
            report["daemon"] = daemon.to_string().into();
        }
        if findings.search.costs {
            let costs = self.costs();
            report["messages"] =
                json!(costs.map(
                    |costs| json!({ "min": costs.min_messages(), "max": costs.max_messages() })
                ));
            if let Some(expected) = findings.expected_messages.filter(|_| costs.is_some()) {
                report["messages"] = extremes(expected, true);
            }
            report["time"] = Json::Null;
            if let (Time::Known(time), Verdict::Holds) = (findings.time, self.verdict()) {
                report["time"] = extremes(time, system.has_coins);
                report["time"]["unit"] = findings.job.unit().into();
            }
            let count = |outcomes: u128| {
                u64::try_from(outcomes).map_or((outcomes as f64).into(), Json::from)
            };
            report["outcomes"] = json!(costs.map(|costs| count(costs.outcomes())));
            report["textbook"] = json!(findings.textbook());
        }
        Ok(report)
    }
}

/// Values that are not expectations are whole numbers.
fn extremes(values: Extremes, is_expected: bool) -> Json {
    let (min, max) = values.rounded();
    if is_expected {
        json!({ "min": min, "max": max, "expected": true })
    } else {
        json!({ "min": min as u64, "max": max.map(|max| max as u64) })
    }
}

impl Serialize for Check {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

fn counterexample(run: &Run) -> Result<Json> {
    let (system, schedule) = (run.system(), run.schedule()?);
    let network = &system.network;
    let steps: Vec<&str> = schedule.steps().collect();
    let inits = steps.len() as u64 - run.steps();
    let history = run.history()?;
    // Each of these lists has an entry for each of `steps`, of which the first may be no events.
    let by_step = |of: &dyn Fn(usize, &Event) -> Json| {
        let events = history.events.iter().enumerate().map(|(position, event)| of(position, event));
        Json::from_iter((0..inits).map(|_| Json::Null).chain(events))
    };
    let lines = run
        .algorithm
        .text()
        .map(|_| by_step(&|_, event| event.coverage.lines.first().copied().into()));
    let actions = by_step(&|_, event| {
        event.cause.action().and_then(|action| system.action_names.get(&action).cloned()).into()
    });
    let changes = by_step(&|position, _| {
        let changes = history
            .changes
            .get(position)
            .map(|changes| changes.iter().map(|change| (&change.name, change.new.json(network))));
        changes.map(Json::from_iter).into()
    });
    Ok(json!({
        "property": run.violation().map(Violation::property),
        "message": run.violation().map(Violation::message),
        "network": network.typed_links(),
        "on": network.title(),
        "ids": network.processes().map(|process| system.id(process)).collect::<Json>(),
        "steps": steps,
    "liars": system.liars.iter().map(|liar| network.name(liar)).collect::<Json>(),
        "lines": lines,
        "actions": actions,
        "changes": changes,
        "cycle_from": run.summary.cycle_from.map(|steps| steps + inits),
    }))
}
