//! What a check covered, in words.

use itertools::Itertools;

use super::findings::Findings;
use super::further_cases::Networks;
use super::ladder::{self, Gap};
use crate::model::faults::Fault;
use crate::model::workload::{Workload, written_votes};
use crate::model::{Load, PidSet};
use crate::problem::{Runs, Verdict};
use crate::text::{self, count};

/// The most bounds, such as constants, that are named beside a verdict.
const MAX_BOUNDS: usize = 12;

impl Findings {
    /// Names the network, the channels and the other conditions of the check.
    pub(crate) fn covered(&self) -> String {
        let system = self.system();
        let network = self
            .search
            .family
            .map_or_else(|| system.network.title().to_owned(), |family| family.title());
        format!("{}, {}{}", text::excerpt(&network), system.medium(), self.conditions())
    }

    /// The other conditions that the verdict depends on, each preceded by a comma.
    pub(crate) fn conditions(&self) -> String {
        let system = self.system();
        let size = system.network.size();
        let mut conditions = Vec::new();
        if !system.requesters.is_empty() {
            let requests =
                system.requests.map_or("unbounded requests".to_owned(), |r| count(r, "request"));
            let by = match system.requesters.len() {
                all if all == size => "each".to_owned(),
                _ => format!("by {}", system.shown_all(system.requesters.iter().copied())),
            };
            let turns = if system.load == Load::Sequential { " in turn" } else { "" };
            conditions.push(format!(", {requests} {by}{turns}"));
            conditions.extend(self.backlog.map(|most| {
                format!(
                    ", none while a channel from the requester holds {}",
                    count(most, "message")
                )
            }));
        }
        conditions.extend(
            system.transfers.map(|most| format!(", up to {} each", count(most, "transfer"))),
        );
        conditions.extend(self.workload().map(|workload| format!(", {workload}")));
        let settings =
            self.job.origin.iter().filter(|entry| entry.0 == "set" && system.parameters.is_empty());
        conditions.extend(settings.map(|entry| format!(", {}", text::excerpt(&entry.1))));
        conditions.extend(
            system
                .parameters
                .iter()
                .map(|(name, value)| format!(", {name} = {value}"))
                .filter(|_| self.networks == 1),
        );
        conditions.extend(
            system
                .faults
                .budget
                .entries()
                .map(|(fault, most)| format!(", up to {}", fault.counted(most))),
        );
        let is_one_set = !self.tries_liars || self.counterexample.is_some();
        conditions.extend((is_one_set && !system.liars.is_empty()).then(|| {
            format!(
                ", with {} as {}",
                system.shown_all(&system.liars),
                if system.liars.len() == 1 { "the liar" } else { "the liars" }
            )
        }));
        conditions.extend(self.fault_model().into_iter().map(|condition| format!(", {condition}")));
        if system.initiators.len() < size {
            conditions.push(format!(", started by {}", system.shown_all(&system.initiators)));
        }
        if self.search.all_ids {
            conditions.push(", all ids from 1 to n + 1".to_owned());
        } else if self.job.task.problem.uses_ids {
            conditions.push(format!(", ids {}", text::excerpt(&self.job.scenario.ids.to_string())));
        }
        conditions.concat()
    }

    /// The bounds and assumptions that a "holds" rests on, beyond those shown for the first case.
    pub(crate) fn rests_on(&self) -> Option<String> {
        let held = self.ladder.rungs.iter().filter(|rung| rung.verdict == Verdict::Holds);
        let largest = held
            .filter_map(|rung| rung.size)
            .max()
            .filter(|_| self.ladder.networks != Networks::First);
        let size = largest.map(|size| {
            format!("at most {}", count(size.max(self.system().network.size()), "process"))
        });
        let constants = self
            .constants()
            .into_iter()
            .map(|(name, value)| format!("{name} = {}", text::excerpt(&value)));
        let spec = &self.algorithm.spec;
        let assumed = spec.assumptions.iter().map(ToString::to_string);
        let assumed = assumed.chain(spec.size.map(|size| format!("size({size})"))).join(", ");
        let is_worth_saying = !self.ladder.rungs.is_empty() && !assumed.is_empty();
        let assumed = is_worth_saying.then(|| format!("`assumes {assumed}`"));
        let bounds = Vec::from_iter(size.into_iter().chain(constants).chain(assumed));
        (self.verdict() == Verdict::Holds && !bounds.is_empty())
            .then(|| format!("it rests on {}", text::list(bounds, MAX_BOUNDS)))
    }

    /// The name of each constant of a listing, with its value as written.
    pub(crate) fn constants(&self) -> Vec<(String, String)> {
        let written = self.algorithm.listing.iter().flat_map(|listing| listing.constants());
        let parameters = &self.algorithm.spec.parameters;
        written
            .map(|own| parameters.iter().find(|set| set.0 == own.0).unwrap_or(own).clone())
            .collect()
    }

    /// The tolerated faults that a "holds" has not covered, on the first size where they matter.
    pub(crate) fn gaps(&self) -> Vec<Gap> {
        if self.verdict() == Verdict::Holds { ladder::gaps(self) } else { Vec::new() }
    }

    /// Sentences on the gaps, and a warning if a problem of fault tolerance was checked without faults.
    pub(crate) fn untried_faults(&self) -> Vec<String> {
        let claims_none = self.job.task.problem.runs == Runs::Settle
            && self.algorithm.spec.tolerances.is_empty()
            && !self.system().faults.are_checked()
            && self.verdict() == Verdict::Holds;
        let none = claims_none.then(|| {
            "no fault was tried, since it does not say that it `tolerates` any".to_owned()
        });
        Gap::sentences(&self.gaps()).into_iter().chain(none).collect()
    }

    fn workload(&self) -> Option<String> {
        let system = self.system();
        let is_one_mix = !self.tries_mixes || self.counterexample.is_some();
        let everyone = |sources: &PidSet| sources.len() == system.network.size();
        Some(match &system.workload {
            Workload::Nothing => return None,
            Workload::Proposals(None) => "each proposing its id".to_owned(),
            Workload::Proposals(Some(values)) if is_one_mix => {
                format!("proposals {}", text::excerpt(&itertools::join(values, ",")))
            }
            Workload::Proposals(_) => "every mix of binary proposals".to_owned(),
            Workload::Votes(votes) if is_one_mix => {
                format!("votes {}", text::excerpt(&written_votes(votes)))
            }
            Workload::Votes(_) => "every mix of votes".to_owned(),
            Workload::Broadcasts { each, senders } if everyone(senders) => {
                format!("up to {} each", count(*each, "broadcast"))
            }
            Workload::Broadcasts { each, senders } => {
                format!("up to {} by {}", count(*each, "broadcast"), system.shown_all(senders))
            }
            Workload::Inputs { .. }
                if self
                    .algorithm
                    .listing
                    .as_ref()
                    .is_some_and(|listing| !listing.has_optional_inputs()) =>
            {
                return None;
            }
            Workload::Inputs { each, clients } if everyone(clients) => {
                format!("up to {} each", count(*each, "input"))
            }
            Workload::Inputs { each, clients } => {
                format!("up to {} each by {}", count(*each, "input"), system.shown_all(clients))
            }
            Workload::Operations { each, clients, writers } => {
                let by = |set: &PidSet| {
                    (!everyone(set)).then(|| format!("by {}", system.shown_all(set)))
                };
                let writes = by(writers).map(|by| format!(", writes {by}")).unwrap_or_default();
                format!(
                    "up to {} {}{writes}",
                    count(*each, "operation"),
                    by(clients).as_deref().unwrap_or("each")
                )
            }
        })
    }

    /// What is assumed of faults and timers, beside the budgets.
    fn fault_model(&self) -> Vec<String> {
        let (system, faults) = (self.system(), &self.system().faults);
        let detector = system.detector.map(|detector| match detector.suspicions() {
            0 => "a perfect detector".to_owned(),
            _ if faults.unlimited.is_some() => "any number of false suspicions".to_owned(),
            most => format!("up to {}", count(most, "false suspicion")),
        });
        let loses = faults.loses_in_flight() && faults.budget[Fault::Crash] > 0;
        let unlimited = faults.unlimited.map(|kinds| kinds.described().to_string());
        let fixed = [
            loses.then_some("crashes losing what is in flight"),
            (!faults.loses_in_flight() && faults.has_crashes()).then_some("crashes losing nothing"),
            unlimited.as_deref(),
            system.has_patient_timers().then_some("patient timers"),
        ];
        let down = faults.most_down.map(|most| format!("at most {most} down at once"));
        let by_role = system.role_bounds().iter().filter_map(|&(group, most)| {
            let role = system.roles.iter().find(|role| role.group == group)?;
            Some(format!("at most {most} of `{}` down", role.name))
        });
        fixed
            .into_iter()
            .flatten()
            .map(str::to_owned)
            .chain(down)
            .chain(by_role)
            .chain(detector)
            .collect()
    }
}
