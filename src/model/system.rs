//! A scenario with every default and draw settled: what stays fixed during a run.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use indexmap::IndexSet;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::failure_detector::Detector;
use super::faults::Faults;
use super::input::Declared;
use super::random::Stream;
use super::role::Group;
use super::role::Role;
use super::step::Step;
use super::term::Term;
use super::timer::TimerId;
use super::timing::Timing;
use super::value::Value;
use super::workload::{Demand, Workload};
use super::{Channels, Fault, Ids, Input, Load, Network, Pid, PidSet, Scenario, Timers, name};
use crate::error::{Error, Result, refuse};
use crate::text;
use itertools::Itertools;

/// Transfers are bounded because each process's status lists all of its own.
const MAX_TRANSFERS: u32 = 1000;

#[derive(Debug)]
pub(crate) struct System {
    pub(crate) network: Arc<Network>,
    pub(crate) channels: Channels,
    /// Never empty.
    pub(crate) initiators: PidSet,
    /// Per requester; `None` is unbounded.
    pub(crate) requests: Option<u32>,
    /// In ascending order; empty if the problem has no requests.
    pub(crate) requesters: Vec<Pid>,
    pub(crate) load: Load,
    /// The most per process, if the problem has an underlying computation.
    pub(crate) transfers: Option<u32>,
    pub(crate) workload: Workload,
    pub(crate) faults: Faults,
    pub(crate) detector: Option<Detector>,
    pub(crate) timing: Timing,
    /// Whether the initiators take a start step. In shared state they do only if there is a handler for it.
    pub(crate) has_starts: bool,
    /// Whether the algorithm tosses coins.
    pub(crate) has_coins: bool,
    /// The Byzantine processes.
    pub(crate) liars: PidSet,
    /// Whether the algorithm is meant to stand liars, even if this system has none.
    pub(crate) expects_liars: bool,
    /// `None` stands for [`Timers::Any`], where neither the algorithm nor the scenario says anything.
    pub(crate) timers: Option<Timers>,
    /// Whether the algorithm has a handler for a restart.
    pub(crate) recovers: bool,
    pub(crate) timer_names: Vec<String>,
    /// The algorithm's parameters, by name.
    pub(crate) parameters: Vec<(String, u64)>,
    /// The names that the algorithm gives to some of its actions, by number.
    pub(crate) action_names: BTreeMap<u32, String>,
    /// The numbers of the actions that fairness does not owe.
    pub(crate) optional_actions: BTreeSet<u32>,
    /// Empty if all processes run the same code.
    pub(crate) roles: Vec<Role>,
    /// The roles in which fewer processes may be down at once than the budget of crashes would allow.
    role_bounds: OnceLock<Vec<(Group, u64)>>,
    /// The inputs of a declared problem that have been offered so far.
    terms: Mutex<IndexSet<Term>>,
    /// Whether the algorithm has read `losses`. If so, its behaviour depends on the budget of faults.
    pub(crate) has_read_losses: AtomicBool,
    /// Never `Random`: a shuffle has been turned into a list by now.
    ids: Ids,
    /// The process that has each id. This is filled in only for listed ids, since others can be computed.
    owners: FxHashMap<u32, Pid>,
    gives_tree: bool,
    successors: OnceLock<Option<Vec<Pid>>>,
    given_tree: OnceLock<Vec<Option<Pid>>>,
    shared: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// What a problem requires of a system.
pub(crate) struct Needs {
    pub(crate) initiators: Initiators,
    pub(crate) has_requests: bool,
    /// The default number of transfers, if the problem has an underlying computation.
    pub(crate) transfers: Option<u32>,
    pub(crate) gives_tree: bool,
    pub(crate) demand: Demand,
}

/// How many initiators a problem has. A single one is process 1, unless another is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Initiators {
    One,
    OneByDefault,
    AllByDefault,
    All,
}

impl System {
    pub(crate) fn new(scenario: &Scenario, needs: Needs) -> Result<Self> {
        let network = &scenario.network;
        network.check_connected()?;
        let members = |role: &str, chosen: &Option<PidSet>, default: usize| {
            let members =
                chosen.clone().unwrap_or_else(|| network.processes().take(default).collect());
            match members.iter().find(|&member| !network.contains(member)) {
                Some(stranger) => refuse!("member-outside-network", role, stranger),
                None if members.is_empty() => refuse!("nobody-in-role", role),
                None => Ok(members),
            }
        };
        let starters = match needs.initiators {
            Initiators::One | Initiators::OneByDefault => 1,
            Initiators::AllByDefault | Initiators::All => network.size(),
        };
        let initiators = members("initiator", &scenario.initiators, starters)?;
        let mut requesters = Vec::new();
        if needs.has_requests {
            requesters.extend(&members("requester", &scenario.requesters, network.size())?);
            if scenario.requests.is_none() && scenario.load == Load::Sequential {
                refuse!("sequential-load-unbounded");
            }
        }
        let transfers = needs.transfers.map(|default| scenario.transfers.unwrap_or(default));
        if transfers > Some(MAX_TRANSFERS) {
            refuse!("too-many-for-one-process", most = say!("n-transfers", n = MAX_TRANSFERS));
        }
        let (channels, faults) = (scenario.channels.unwrap_or_default(), &scenario.faults);
        faults.check(network)?;
        let tampers = faults.budgeted().budget.entries().any(|(fault, _)| fault.is_of_channel());
        if tampers && channels == Channels::Registers {
            refuse!("register-has-no-faults");
        }
        let mut ids = scenario.ids.clone();
        if ids == Ids::Random {
            let mut shuffled: Vec<u32> = network.processes().map(Pid::number).collect();
            shuffled.shuffle(&mut Stream::Ids.seeded(scenario.seed));
            ids = Ids::Listed(shuffled);
        }
        Ok(Self {
            network: network.clone(),
            channels,
            initiators,
            requests: scenario.requests,
            requesters,
            load: scenario.load,
            transfers,
            workload: scenario.workload.settled(
                needs.demand,
                network,
                &scenario.requesters,
                scenario.seed,
            )?,
            faults: faults.clone(),
            detector: None,
            timing: Timing::default(),
            has_starts: true,
            has_coins: false,
            liars: PidSet::new(),
            expects_liars: false,
            timers: scenario.timers,
            recovers: false,
            timer_names: Vec::new(),
            parameters: Vec::new(),
            action_names: BTreeMap::new(),
            optional_actions: BTreeSet::new(),
            role_bounds: OnceLock::new(),
            roles: Vec::new(),
            terms: Mutex::default(),
            has_read_losses: AtomicBool::new(false),
            owners: owners(&ids, network).map_err(|error| error.at("ids"))?,
            ids,
            gives_tree: needs.gives_tree,
            successors: OnceLock::new(),
            given_tree: OnceLock::new(),
            shared: OnceLock::new(),
        })
    }

    /// The step that takes the action with this number.
    pub(crate) fn action<M>(&self, number: u32) -> Step<M> {
        if self.optional_actions.contains(&number) {
            Step::OptionalAction(number)
        } else {
            Step::Action(number)
        }
    }

    pub(crate) fn role(&self, process: Pid) -> Option<&Role> {
        self.roles.iter().find(|role| role.group.contains(process))
    }

    /// Whether the role of `process`, if it has one, handles the input called `word`.
    pub(crate) fn handles(&self, process: Pid, word: &str) -> bool {
        self.role(process).is_none_or(|role| role.inputs.iter().any(|input| input == word))
    }

    /// Shares out the crashes by the `bounds` of the roles, unless more are asked for than those add up to.
    pub(crate) fn share_crashes(&self, mut bounds: Vec<(Group, u64)>) {
        let faults = &self.faults;
        let budget = if faults.unlimited.is_some() { u8::MAX } else { faults.budget[Fault::Crash] };
        let at_once = u64::from(budget.min(faults.most_down.unwrap_or(u8::MAX)));
        let is_within = at_once <= bounds.iter().map(|bound| bound.1).sum();
        bounds.retain(|&(role, most)| is_within && most < at_once.min(role.count.into()));
        _ = self.role_bounds.set(bounds);
    }

    pub(crate) fn role_bounds(&self) -> &[(Group, u64)] {
        self.role_bounds.get().map_or(&[], Vec::as_slice)
    }

    /// Whether the role of `process` lets one more of its processes crash.
    #[inline]
    pub(crate) fn role_allows_crash(&self, process: Pid, is_down: impl Fn(Pid) -> bool) -> bool {
        let mut own = self.role_bounds().iter().filter(|bound| bound.0.contains(process));
        own.all(|&(role, most)| {
            (role.processes().filter(|&other| is_down(other) && !self.liars.contains(other)).count()
                as u64)
                < most
        })
    }

    /// The most liars. The messages of such a system must keep to their domains.
    pub(crate) fn most_liars(&self) -> usize {
        self.liars.len().max(self.faults.budget[Fault::Liar].into())
    }

    /// The channels, or what takes their place, in a few words.
    pub(crate) fn medium(&self) -> String {
        match self.timing {
            Timing::Asynchronous => self.channels.described().to_string(),
            Timing::Rounds if self.channels == Channels::Fifo => {
                say!("medium-fifo-rounds")
            }
            Timing::Rounds => say!("medium-rounds"),
            Timing::SharedState { daemon, is_fair } => say!("medium-shared-state", daemon, is_fair),
        }
    }

    /// Whether the roles let `fault` strike `process` in a check.
    pub(crate) fn may_suffer(&self, process: Pid, fault: Fault) -> bool {
        let mut victims = self.roles.iter().filter(|role| role.faults.contains(&fault)).peekable();
        victims.peek().is_none() || victims.any(|role| role.group.contains(process))
    }

    /// The input that stands for `term` in this system.
    pub(crate) fn declared_input(&self, term: Term, is_owed: bool) -> Input {
        let number = self.terms.lock().expect("nothing panics here").insert_full(term).0 as u32;
        Input::Declared(Declared { number, is_owed })
    }

    /// The term that `input` stands for, if it is an input of a declared problem.
    pub(crate) fn term(&self, input: Input) -> Option<Term> {
        let Input::Declared(Declared { number, .. }) = input else { return None };
        Some(self.terms.lock().expect("nothing panics here")[number as usize].clone())
    }

    /// The first input that was offered with the word of `input`. Fairness owes that word, with any fields.
    pub(crate) fn owed_for(&self, input: Input) -> Input {
        let Input::Declared(Declared { number, is_owed: true }) = input else { return input };
        let terms = self.terms.lock().expect("nothing panics here");
        let first = terms.iter().position(|term| term.word() == terms[number as usize].word());
        Input::Declared(Declared {
            number: first.map_or(number, |first| first as u32),
            is_owed: true,
        })
    }

    /// The word and the fields of `input`, if it is an input of a declared problem.
    pub(crate) fn shown_input(&self, input: Input) -> Option<Value> {
        self.term(input).as_ref().map(Term::shown)
    }

    /// The lowest-numbered initiator.
    pub(crate) fn root(&self) -> Pid {
        self.initiators.iter().next().expect("there is an initiator")
    }

    #[inline]
    pub(crate) fn id(&self, process: Pid) -> u64 {
        match &self.ids {
            Ids::Listed(ids) => ids[process.index()].into(),
            Ids::Descending => (self.network.size() - process.index()) as u64,
            _ => process.number().into(),
        }
    }

    pub(crate) fn proposal(&self, process: Pid) -> u64 {
        match &self.workload {
            Workload::Proposals(Some(values)) => values[process.index()].into(),
            _ => self.id(process),
        }
    }

    /// The value that all but the liars propose, if they agree.
    pub(crate) fn unanimous_proposal(&self) -> Option<u64> {
        let correct = self.network.processes().filter(|&process| !self.liars.contains(process));
        correct.map(|process| self.proposal(process)).all_equal_value().ok()
    }

    /// Whether any process may get inputs other than requests and releases.
    #[inline]
    pub(crate) fn has_other_inputs(&self) -> bool {
        self.transfers.is_some() || self.workload.each().is_some()
    }

    #[inline]
    pub(crate) fn has_patient_timers(&self) -> bool {
        self.timers == Some(Timers::Patient)
    }

    pub(crate) fn has_detection(&self) -> bool {
        self.detector.is_some() || self.has_patient_timers()
    }

    /// The most false suspicions in one run.
    pub(crate) fn suspicions(&self) -> u8 {
        self.detector.map_or(0, Detector::suspicions)
    }

    /// Whether a step of one process may enable or disable one of another, other than by a message.
    pub(crate) fn has_preconditions(&self) -> bool {
        let may_crash = self.faults.budget[Fault::Crash] > 0;
        self.has_patient_timers()
            || self.suspicions() > 0
            || may_crash && (self.detector.is_some() || self.faults.loses_in_flight())
    }

    pub(crate) fn timer_name(&self, timer: TimerId) -> &str {
        usize::from(timer).checked_sub(1).map_or("timer", |position| &self.timer_names[position])
    }

    /// The name of `timer` for a person.
    pub(crate) fn shown_timer(&self, timer: TimerId) -> String {
        if timer == 0 { say!("unnamed-timer") } else { self.timer_name(timer).to_owned() }
    }

    pub(crate) fn owner(&self, id: u64) -> Option<Pid> {
        let id = u32::try_from(id).ok()?;
        let rank = (id as usize).checked_sub(1).filter(|&rank| rank < self.network.size());
        match self.ids {
            Ids::Listed(_) => self.owners.get(&id).copied(),
            Ids::Descending => Some(Pid::from_index(self.network.size() - 1 - rank?)),
            _ => rank.map(Pid::from_index),
        }
    }

    /// Whether requests keep coming, so that a run need not end.
    pub(crate) fn is_unbounded(&self) -> bool {
        self.requests.is_none() && !self.requesters.is_empty()
    }

    pub(crate) fn is_requester(&self, process: Pid) -> bool {
        self.requesters.binary_search(&process).is_ok()
    }

    /// Under a sequential load, the one process that may ask after this many releases.
    pub(crate) fn turn(&self, releases: u64) -> Option<Pid> {
        let turn = releases.checked_rem(self.requesters.len() as u64)?;
        (self.load == Load::Sequential).then(|| self.requesters[turn as usize])
    }

    /// What the algorithm keeps once for all its processes, such as a listing's constants.
    pub(crate) fn shared<T: Any + Send + Sync>(&self, make: impl FnOnce() -> T) -> &T {
        self.shared
            .get_or_init(|| Box::new(make()))
            .downcast_ref()
            .expect("a system serves one algorithm")
    }

    pub(crate) fn successors(&self) -> Option<&[Pid]> {
        self.successors.get_or_init(|| self.network.successors()).as_deref()
    }

    pub(crate) fn given_tree(&self) -> Option<&[Option<Pid>]> {
        let build = || self.network.breadth_first_parents(self.root());
        self.gives_tree.then(|| self.given_tree.get_or_init(build).as_slice())
    }

    /// The name of `process` in reports. An algorithm may have made up a process that does not exist.
    pub(crate) fn shown(&self, process: Pid) -> String {
        if self.network.contains(process) {
            self.network.shown(process)
        } else {
            format!("#{process}")
        }
    }

    pub(crate) fn shown_action(&self, action: u32) -> String {
        let name = self.action_names.get(&action).filter(|name| !name.is_empty());
        name.map_or_else(
            || say!("unnamed-action", action),
            |name| text::printable(&text::excerpt(name)).into_owned(),
        )
    }

    /// `a, b and c`, cut short if they are many.
    pub(crate) fn shown_all(&self, processes: impl IntoIterator<Item = Pid>) -> String {
        text::list(processes.into_iter().map(|process| self.shown(process)), 6)
    }

    /// The name of `process` as one word of a schedule, even if an algorithm made it up.
    pub(crate) fn word(&self, process: Pid) -> String {
        if !self.network.contains(process) {
            return format!("?{process}");
        }
        name::quoted(&self.network.name(process)).into_owned()
    }

    /// The options that give this system again, whatever the seed, for [`Scenario::set`].
    pub(crate) fn options(&self) -> Vec<(&'static str, String)> {
        let list = |members: Vec<Pid>| match members.len() {
            all if all == self.network.size() => "all".to_owned(),
            _ => members.into_iter().map(|p| self.word(p)).collect::<Vec<_>>().join(","),
        };
        let mut options = vec![
            ("channels", self.channels.to_string()),
            ("initiators", list(self.initiators.iter().collect())),
            ("ids", self.ids.to_string()),
        ];
        if !self.requesters.is_empty() {
            options.extend([
                ("requests", self.requests.map_or("unbounded".to_owned(), |r| r.to_string())),
                ("requesters", list(self.requesters.clone())),
                ("load", self.load.to_string()),
            ]);
        }
        options.extend(self.transfers.map(|most| ("transfers", most.to_string())));
        options.extend(self.workload.options(list));
        options.extend(self.timers.map(|timers| ("timers", timers.to_string())));
        if let Some(Detector::Eventual { suspicions }) = self.detector {
            options.push(("suspicions", suspicions.to_string()));
        }
        options.extend(self.timing.daemon().map(|daemon| ("daemon", daemon.to_string())));
        options.extend(self.faults.options(|process| self.word(process)));
        let liars = if self.liars.is_empty() {
            "none".to_owned()
        } else {
            list(self.liars.iter().collect())
        };
        options.extend((self.most_liars() > 0).then_some(("lying", liars)));
        options
    }
}

fn owners(ids: &Ids, network: &Network) -> Result<FxHashMap<u32, Pid>> {
    let mut owners = FxHashMap::default();
    let Ids::Listed(ids) = ids else { return Ok(owners) };
    if ids.len() != network.size() {
        let given = say!("n-ids", n = ids.len());
        let message = say!("not-one-for-each", given, n = network.size());
        return Err(Error::new(message).with_help(say!("one-id-each-help")));
    }
    for (process, &id) in network.processes().zip(ids) {
        if let Some(first) = owners.insert(id, process) {
            let (first, second) = (network.shown(first), network.shown(process));
            return Err(Error::new(say!("ids-repeated", first, second, id))
                .with_help(say!("ids-repeated-help")));
        }
    }
    Ok(owners)
}
