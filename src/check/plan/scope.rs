//! What a check covered, in words.

use itertools::Itertools;

use super::findings::Findings;
use super::further_cases::Networks;
use super::ladder::{self, Gap};
use crate::model::faults::Fault;
use crate::model::workload::{Workload, written_votes};
use crate::model::{Load, Pid, PidSet, System};
use crate::problem::{Runs, Verdict};
use crate::text;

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
        let mut conditions = Vec::new();
        if !system.requesters.is_empty() {
            let requests = system
                .requests
                .map_or_else(|| say!("scope-unbounded-requests"), |n| say!("n-requests", n));
            let by = by(system, system.requesters.iter().copied());
            conditions.push(if system.load == Load::Sequential {
                say!("scope-requests-in-turn", requests, by)
            } else {
                say!("scope-requests", requests, by)
            });
            conditions.extend(self.backlog.map(|n| say!("scope-backlog", n)));
        }
        conditions.extend(
            system.transfers.map(|n| say!("scope-up-to-each", count = say!("n-transfers", n))),
        );
        conditions.extend(self.workload());
        let settings =
            self.job.origin.iter().filter(|entry| entry.0 == "set" && system.parameters.is_empty());
        conditions.extend(settings.map(|entry| text::excerpt(&entry.1).into_owned()));
        conditions.extend(
            system
                .parameters
                .iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .filter(|_| self.networks == 1),
        );
        conditions.extend(
            system
                .faults
                .budget
                .entries()
                .map(|(fault, most)| say!("scope-up-to", count = fault.counted(most))),
        );
        let is_one_set = !self.tries_liars || self.counterexample.is_some();
        conditions.extend((is_one_set && !system.liars.is_empty()).then(|| {
            say!("scope-liars", names = system.shown_all(&system.liars), n = system.liars.len())
        }));
        conditions.extend(self.fault_model());
        if system.initiators.len() < system.network.size() {
            let (names, n) = (system.shown_all(&system.initiators), system.initiators.len());
            conditions.push(say!("scope-initiators", names, n));
        }
        if self.search.all_ids {
            conditions.push(say!("scope-all-ids"));
        } else if self.job.task.problem.uses_ids {
            conditions
                .push(say!("scope-ids", ids = text::excerpt(&self.job.scenario.ids.to_string())));
        }
        conditions.iter().map(|condition| format!(", {condition}")).join("")
    }

    /// The bounds and assumptions that a "holds" rests on, beyond those shown for the first case.
    pub(crate) fn rests_on(&self) -> Option<String> {
        let held = self.ladder.rungs.iter().filter(|rung| rung.verdict == Verdict::Holds);
        let largest = held
            .filter_map(|rung| rung.size)
            .max()
            .filter(|_| self.ladder.networks != Networks::First);
        let size = largest
            .map(|size| say!("scope-most-processes", n = size.max(self.system().network.size())));
        let constants = self
            .constants()
            .into_iter()
            .map(|(name, value)| format!("{name} = {}", text::excerpt(&value)));
        let (spec, spell) = (&self.algorithm.spec, |key| self.algorithm.spell(key));
        let assumed = spec.assumptions.iter().map(|assumption| spell(assumption.key()).to_owned());
        let assumed =
            assumed.chain(spec.size.map(|size| format!("{}({size})", spell("size")))).join(", ");
        let is_worth_saying = !self.ladder.rungs.is_empty() && !assumed.is_empty();
        let assumed = is_worth_saying.then(|| format!("`{} {assumed}`", spell("assumes")));
        let bounds = Vec::from_iter(size.into_iter().chain(constants).chain(assumed));
        (self.verdict() == Verdict::Holds && !bounds.is_empty())
            .then(|| say!("scope-rests-on", bounds = text::list(bounds, MAX_BOUNDS)))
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
        let none = claims_none
            .then(|| say!("gap-no-fault", tolerates = self.algorithm.spell("tolerates")));
        Gap::sentences(&self.gaps()).into_iter().chain(none).collect()
    }

    fn workload(&self) -> Option<String> {
        let system = self.system();
        let is_one_mix = !self.tries_mixes || self.counterexample.is_some();
        let everyone = |sources: &PidSet| sources.len() == system.network.size();
        Some(match &system.workload {
            Workload::Nothing => return None,
            Workload::Proposals(None) => say!("scope-proposing-ids"),
            Workload::Proposals(Some(values)) if is_one_mix => {
                say!("scope-proposals", values = text::excerpt(&itertools::join(values, ",")))
            }
            Workload::Proposals(_) => say!("scope-all-proposals"),
            Workload::Votes(votes) if is_one_mix => {
                say!("scope-votes", votes = text::excerpt(&written_votes(votes)))
            }
            Workload::Votes(_) => say!("scope-all-votes"),
            Workload::Broadcasts { each, senders } => say!(
                "scope-up-to-by",
                count = say!("n-broadcasts", n = each),
                by = by(system, senders)
            ),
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
                say!("scope-up-to-each", count = say!("n-inputs", n = each))
            }
            Workload::Inputs { each, clients } => {
                say!(
                    "scope-up-to-each-by",
                    count = say!("n-inputs", n = each),
                    by = by(system, clients)
                )
            }
            Workload::Operations { each, clients, writers } => {
                let count = say!("n-operations", n = each);
                let operations = say!("scope-up-to-by", count, by = by(system, clients));
                if everyone(writers) {
                    operations
                } else {
                    say!(
                        "scope-with-writers",
                        operations,
                        names = system.shown_all(writers),
                        n = writers.len()
                    )
                }
            }
        })
    }

    /// What is assumed of faults and timers, beside the budgets.
    fn fault_model(&self) -> Vec<String> {
        let (system, faults) = (self.system(), &self.system().faults);
        let detector = system.detector.map(|detector| match detector.suspicions() {
            0 => say!("scope-perfect-detector"),
            _ if faults.unlimited.is_some() => say!("scope-any-suspicions"),
            n => say!("scope-up-to", count = say!("n-false-suspicions", n)),
        });
        let loses = faults.loses_in_flight() && faults.budget[Fault::Crash] > 0;
        let fixed = [
            loses.then_some(phrase!("scope-crashes-lose")),
            (!faults.loses_in_flight() && faults.has_crashes())
                .then_some(phrase!("scope-crashes-lose-nothing")),
            faults.unlimited.map(|kinds| kinds.described()),
            system.has_patient_timers().then_some(phrase!("scope-patient-timers")),
        ];
        let down = faults.most_down.map(|most| say!("scope-most-down", most));
        let by_role = system.role_bounds().iter().filter_map(|&(group, most)| {
            let role = system.roles.iter().find(|role| role.group == group)?;
            Some(say!("scope-most-down-in-role", most, role = role.name))
        });
        fixed
            .into_iter()
            .flatten()
            .map(|phrase| phrase.to_string())
            .chain(down)
            .chain(by_role)
            .chain(detector)
            .collect()
    }
}

/// Says who gets the inputs: each process, or only these `sources`.
fn by(system: &System, sources: impl IntoIterator<Item = Pid>) -> String {
    let sources = Vec::from_iter(sources);
    match sources.len() {
        n if n == system.network.size() => say!("scope-each"),
        n => say!("scope-by", n, names = system.shown_all(sources)),
    }
}
