//! What an algorithm declares: its problem, its assumptions and its cost.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Average, Cost, cost};
use crate::error::{Error, Result};
use crate::model::Proposals;
use crate::model::features::Features;
use crate::model::network::Shape;
use crate::model::options::words;
use crate::model::role::{self, Role};
use crate::model::timing::Timing;
use crate::model::wording::Wording;
use crate::model::{Channels, Fault, Initiators, Network, PidSet, Scenario, System};
use crate::problem::{Declaration, Problem, Runs, Task};
use crate::text::{self, Phrase};

/// Something that an algorithm relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// Every two processes are neighbours. Other networks are refused.
    Complete,
    /// The network is a ring. Other networks are refused.
    Ring,
    /// The network is a tree. Other networks are refused.
    Tree,
    /// Channels keep order. Unordered ones are allowed, with a note, to show what breaks.
    Fifo,
    /// Channels are registers, as they then are by default. Others are allowed, with a note.
    Registers,
    /// Every process is an initiator. A run with fewer is allowed, to show what breaks.
    AllInitiate,
    /// A perfect failure detector: each process eventually [suspects](crate::Process::on_suspect)
    /// every crashed process, and never one that is up.
    PerfectDetector,
    /// An eventually perfect failure detector: it may make a few false suspicions, and undoes them.
    EventualDetector,
    /// A timer expires only when just optional steps remain. The shortest timer goes first.
    PatientTimers,
    /// The network is a path. Other networks are refused.
    Path,
    /// The proposals of a consensus are 0 and 1, as they then are by default.
    Binary,
    /// A process knows neither its number nor its id.
    Anonymous,
    /// Processes go in rounds or, in shared state, all move together. Only a listing can assume this and the next three.
    Synchronous,
    /// There are no messages. A process reads its neighbours' variables.
    SharedState,
    /// In shared state, one process moves at a time.
    CentralDaemon,
    /// In shared state, a process that stays enabled moves at last.
    FairDaemon,
}

words!(
    Assumption,
    |name| say!("no-such-assumption", name),
    Complete = "complete",
    Ring = "ring",
    Tree = "tree",
    Fifo = "fifo",
    Registers = "registers",
    AllInitiate = "all-initiate",
    PerfectDetector = "perfect-detector",
    EventualDetector = "eventual-detector",
    PatientTimers = "patient-timers",
    Path = "path",
    Binary = "binary",
    Anonymous = "anonymous",
    Synchronous = "synchronous",
    SharedState = "shared-state",
    CentralDaemon = "central-daemon",
    FairDaemon = "fair-daemon"
);

impl Assumption {
    /// The shape of network that it demands, if any, and that shape's name in a sentence.
    fn shape(self) -> Option<(Shape, Phrase)> {
        match self {
            Self::Complete => Some((Shape::Complete, phrase!("needed-complete"))),
            Self::Ring => Some((Shape::Ring, phrase!("needed-ring"))),
            Self::Tree => Some((Shape::Tree, phrase!("needed-tree"))),
            Self::Path => Some((Shape::Path, phrase!("needed-path"))),
            _ => None,
        }
    }
}

/// What an algorithm declares about itself.
///
/// ```
/// use jeton::{Assumption, Cost, Problem, Spec};
/// let spec = Spec::new("lap", Problem::Broadcast)
///     .idea("One lap of a ring.")
///     .assumes(Assumption::Ring)
///     .announces_done()
///     .costs(Cost::exactly("n"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) problem: Problem,
    /// What the problem says, if it is [declared](Problem::Declared).
    pub(crate) declaration: Option<Arc<dyn Declaration>>,
    pub(crate) roles: Vec<Role>,
    pub(crate) idea: Wording,
    pub(crate) assumptions: Vec<Assumption>,
    /// The one number of processes that it works for, if there is one.
    pub(crate) size: Option<usize>,
    pub(crate) action_names: BTreeMap<u32, String>,
    pub(crate) optional_actions: BTreeSet<u32>,
    pub(crate) timer_names: Vec<String>,
    pub(crate) recovers: bool,
    /// What its listing uses, if it has one.
    pub(crate) features: Option<Features>,
    /// Each kind of fault that it tolerates, with a formula for the bound if there is one.
    pub(crate) tolerances: Vec<(Fault, Option<String>)>,
    /// The liveness properties that it gives up.
    pub(crate) waived: Vec<String>,
    /// A waived property whose success is reported as a violation, so that a search finds a run.
    pub(crate) sought: Option<String>,
    pub(crate) promises_done: bool,
    must_end: bool,
    /// Each parameter's name and formula.
    pub(crate) parameters: Vec<(String, String)>,
    /// The network to take when none is named.
    pub(crate) example: Option<&'static str>,
    /// The network for its row in the table of faults, if not the usual one.
    pub(crate) fault_example: Option<&'static str>,
    /// An option that keeps that row small, with its value.
    pub(crate) fault_option: Option<(&'static str, &'static str)>,
    /// The lines of a schedule's header that identify the algorithm, so that it can be replayed.
    pub(crate) origin: Vec<(&'static str, String)>,
    pub(crate) cost: Option<Cost>,
    special_cost: fn(&System) -> Option<Cost>,
    pub(crate) average: Option<Average>,
}

impl Spec {
    /// An algorithm called `name` that solves `problem`, on any network and any channels.
    pub fn new(name: &str, problem: Problem) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            problem,
            idea: String::new().into(),
            assumptions: Vec::new(),
            size: None,
            action_names: BTreeMap::new(),
            optional_actions: BTreeSet::new(),
            declaration: None,
            roles: Vec::new(),
            timer_names: Vec::new(),
            recovers: false,
            features: None,
            tolerances: Vec::new(),
            waived: Vec::new(),
            sought: None,
            promises_done: false,
            must_end: problem.descriptor().runs == Runs::MustEnd,
            parameters: Vec::new(),
            example: None,
            fault_example: None,
            fault_option: None,
            origin: vec![("algorithm", name.to_owned())],
            cost: None,
            special_cost: |_| None,
            average: None,
        }
    }

    /// How it works, in a sentence.
    pub fn idea(self, idea: &str) -> Self {
        Self { idea: idea.to_owned().into(), ..self }
    }

    pub(crate) fn with_idea(self, idea: Phrase) -> Self {
        Self { idea: Wording::Phrase(idea), ..self }
    }

    /// Adds an assumption.
    pub fn assumes(mut self, assumption: Assumption) -> Self {
        self.assumptions.push(assumption);
        self
    }

    /// It works for this many processes only. Other networks are refused.
    pub fn assumes_size(self, processes: usize) -> Self {
        Self { size: Some(processes), ..self }
    }

    /// Names an [action](crate::Process::actions) in diagrams and the viewer. Schedules keep its number.
    pub fn names_action(mut self, action: u32, name: &str) -> Self {
        self.action_names.insert(action, name.to_owned());
        self
    }

    /// Declares a timer for [`Context::set_named_timer`](crate::Context::set_named_timer); at most 31.
    pub fn timer(mut self, name: &str) -> Self {
        self.timer_names.push(name.to_owned());
        self
    }

    /// After a restart it runs [`on_recover`](crate::Process::on_recover), in place of its start.
    pub fn recovers(self) -> Self {
        Self { recovers: true, ..self }
    }

    /// It stays correct under any number of faults of this kind, so further cases include them.
    pub fn tolerates(mut self, fault: Fault) -> Self {
        self.tolerances.push((fault, None));
        self
    }

    /// It tolerates up to `most` such faults: a formula as in a [`Cost`], such as `⌊(n − 1)/2⌋`.
    pub fn tolerates_up_to(mut self, fault: Fault, most: &str) -> Self {
        self.tolerances.push((fault, Some(most.to_owned())));
        self
    }

    /// Gives up a liveness property of its problem. A check demands instead that some run achieves it.
    pub fn waives(mut self, property: &str) -> Self {
        self.waived.push(property.to_owned());
        self
    }

    /// It announces `Done`, so a run in which that never comes is a violation.
    pub fn announces_done(self) -> Self {
        Self { promises_done: true, ..self }
    }

    /// Every fair run must end. Mutual exclusion, stabilisation, the problems of fault tolerance
    /// and [`Problem::None`] do not demand this by themselves.
    pub fn terminates(self) -> Self {
        Self { must_end: true, ..self }
    }

    /// Adds a whole number that processes read with [`Site::parameter`](crate::Site::parameter),
    /// and that `--set` changes. `default` is a formula, as in a [`Cost`].
    pub fn parameter(mut self, name: &str, default: &str) -> Self {
        self.parameters.push((name.to_owned(), default.to_owned()));
        self
    }

    /// Its default network, where the usual one is too large to check or shows too little.
    pub(crate) fn shown_on(self, network: &'static str) -> Self {
        Self { example: Some(network), ..self }
    }

    /// Its network in the table of `jeton faults`, where the usual one does not suit.
    pub(crate) fn tried_with_faults_on(self, network: &'static str) -> Self {
        Self { fault_example: Some(network), ..self }
    }

    pub(crate) fn tried_with_faults_under(self, option: &'static str, value: &'static str) -> Self {
        Self { fault_option: Some((option, value)), ..self }
    }

    /// Its cost in messages, which reports print beside the number that the run took.
    pub fn costs(self, cost: Cost) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// A formula that replaces the general one on the systems for which it is given.
    pub(crate) fn costs_in_special_cases(self, special_cost: fn(&System) -> Option<Cost>) -> Self {
        Self { special_cost, ..self }
    }

    pub(crate) fn costs_on_average(self, average: Average) -> Self {
        Self { average: Some(average), ..self }
    }

    pub(crate) fn without_costs(self) -> Self {
        Self { cost: None, special_cost: |_| None, average: None, ..self }
    }

    pub(crate) fn also_called(mut self, alias: &str) -> Self {
        self.aliases.push(alias.to_owned());
        self
    }

    pub(crate) fn cost_on(&self, system: &System) -> Option<Cost> {
        (self.special_cost)(system).or_else(|| self.cost.clone())
    }

    pub(crate) fn problem_name(&self) -> &str {
        self.declaration.as_deref().map_or(self.problem.descriptor().name, Declaration::name)
    }

    /// A scenario on `network`, whose options may name a process by its role, as in `server1`.
    pub(crate) fn scenario(&self, network: Network) -> Scenario {
        Scenario::new(role::labelled(&network, &self.roles).unwrap_or(network))
    }

    /// Labels the processes of `scenario` by their roles. By default, inputs go to the roles that handle them.
    fn assign_roles(&self, scenario: &mut Scenario) {
        let Some(network) = role::labelled(&scenario.network, &self.roles) else { return };
        scenario.network = Arc::new(network);
        let handling = |is_meant: &dyn Fn(&str) -> bool| {
            let roles =
                self.roles.iter().filter(|role| role.inputs.iter().any(|word| is_meant(word)));
            Some(PidSet::from_iter(roles.flat_map(|role| role.group.processes())))
                .filter(|set| !set.is_empty())
        };
        let asks = |word: &str| self.declaration.is_some() || word != "release";
        let Scenario { requesters, workload, .. } = scenario;
        *requesters = requesters.take().or_else(|| handling(&asks));
        workload.senders =
            workload.senders.take().or_else(|| handling(&|word| word == "broadcast"));
        workload.writers = workload.writers.take().or_else(|| handling(&|word| word == "write"));
    }

    pub(crate) fn default_network(&self) -> String {
        match (self.size, self.shapes().next()) {
            (None, _) => self.usual_network().to_owned(),
            (Some(size), Some((Shape::Ring, _))) => format!("ring:{size}"),
            (Some(size), Some((Shape::Tree | Shape::Path, _))) => format!("path:{size}"),
            (Some(size), _) => format!("complete:{size}"),
        }
    }

    fn usual_network(&self) -> &'static str {
        let has_transfers = self.problem.descriptor().needs().transfers.is_some();
        // Every process makes transfers to any neighbour, so five are too many to check.
        self.example.unwrap_or(match self.shapes().next() {
            Some((Shape::Complete, _)) => "complete:3",
            Some((Shape::Ring, _)) if has_transfers => "ring:3",
            Some((Shape::Ring, _)) if self.relies_on(Assumption::SharedState) => "ring:4",
            Some((Shape::Ring, _)) => "ring:5",
            Some((Shape::Path, _)) => "path:4",
            Some((Shape::Tree, _)) if has_transfers => "1-2,1-3",
            Some((Shape::Tree, _)) => "1-2,1-3,2-4,2-5",
            None if has_transfers
                || self.relies_on(Assumption::SharedState)
                || matches!(self.problem.descriptor().runs, Runs::Stabilise | Runs::Settle) =>
            {
                "complete:3"
            }
            None => "grid:2x3",
        })
    }

    /// Whether it, or its problem, relies on `assumption`.
    pub(crate) fn relies_on(&self, assumption: Assumption) -> bool {
        self.assumptions.contains(&assumption)
            || assumption == Assumption::Ring && self.problem.descriptor().needs_ring
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = (Shape, Phrase)> {
        let shapes = [Assumption::Complete, Assumption::Ring, Assumption::Path, Assumption::Tree]
            .into_iter();
        shapes.filter(|&shape| self.relies_on(shape)).filter_map(Assumption::shape)
    }

    /// The algorithm's problem applied to `scenario`. Fails if the scenario does not suit it.
    pub(crate) fn task(&self, scenario: &Scenario) -> Result<Task> {
        let registers = self.relies_on(Assumption::Registers).then_some(Channels::Registers);
        let mut scenario = self.with_fault_model(scenario)?;
        scenario.channels = scenario.channels.or(registers);
        if self.timing(&scenario) == Timing::Rounds && !self.relies_on(Assumption::Fifo) {
            scenario.channels.get_or_insert(Channels::Unordered);
        }
        if self.relies_on(Assumption::Binary) {
            scenario.workload.proposals.get_or_insert(Proposals::Binary);
        }
        if self.problem == Problem::Declared && self.declaration.is_none() {
            return Err(Error::new(say!("declared-needs-listing")));
        }
        self.assign_roles(&mut scenario);
        let mut system = System::new(&scenario, self.problem.descriptor().needs())?;
        (system.detector, system.recovers) = (self.detector(&scenario), self.recovers);
        system.timer_names = self.timer_names.clone();
        for (shape, needed) in self.shapes() {
            if let Some(lack) = system.network.lacks(shape) {
                let (name, title) = (&self.name, text::excerpt(system.network.title()));
                let message = say!("network-of-wrong-shape", name, needed, title, lack);
                return Err(Error::new(message)
                    .with_help(say!("try-on-network", network = self.default_network())));
            }
        }
        if let Some(size) = self.size.filter(|&size| size != system.network.size()) {
            let (title, found) = (text::excerpt(system.network.title()), system.network.size());
            let message = say!("network-of-wrong-size", name = self.name, n = size, title, found);
            return Err(Error::new(message)
                .with_help(say!("try-on-network", network = self.default_network())));
        }
        system.action_names = self.action_names.clone();
        (system.optional_actions, system.roles) =
            (self.optional_actions.clone(), self.roles.clone());
        self.settle_model(&scenario, &mut system)?;
        let (problem, initiators) = (self.problem_name(), system.initiators.len());
        match self.problem.descriptor().needs().initiators {
            Initiators::One if initiators > 1 => {
                let message = say!("one-initiator-only", problem, initiators);
                return Err(Error::new(message).with_help(say!("one-initiator-only-help")));
            }
            Initiators::All if initiators < system.network.size() => {
                let message = say!("all-must-start", problem);
                return Err(
                    Error::new(message).with_help(say!("leave-out-option", option = "initiators"))
                );
            }
            _ => {}
        }
        for (name, formula) in &self.parameters {
            let value = cost::whole_value(formula, &system).map_err(|error| error.at(name))?;
            system.parameters.push((name.clone(), value));
        }
        Ok(Task {
            problem: self.problem.descriptor(),
            declaration: self.declaration.clone(),
            shared_ghosts: None,
            system: Arc::new(system),
            promises_done: self.promises_done,
            waived: self.waived.clone(),
            sought: self.sought.clone(),
            must_end: self.must_end,
            is_fault_tolerant: self.is_fault_tolerant(),
        })
    }

    /// The kind of channels that it assumes, if `system` has another.
    pub(crate) fn unmet_channels(&self, system: &System) -> Option<Channels> {
        let assumed =
            [(Assumption::Fifo, Channels::Fifo), (Assumption::Registers, Channels::Registers)];
        let mut kinds = assumed.into_iter().filter(|assumed| self.relies_on(assumed.0));
        kinds.find(|assumed| assumed.1 != system.channels).map(|assumed| assumed.1)
    }

    /// What a reader should know about running the algorithm on `system`.
    pub(crate) fn notes(&self, system: &System) -> Vec<String> {
        let dropped = self.unmet_channels(system).map(|kind| {
            say!(
                "channels-not-as-assumed",
                name = self.name,
                assumed = kind.described(),
                given = system.channels
            )
        });
        let network = &system.network;
        let weights = match network.quantity(1) {
            _ if !self.problem.descriptor().uses_weights
                || network.recipe().is_some() && !network.is_weighted() =>
            {
                None
            }
            _ if !network.is_weighted() => Some(say!("links-without-weights")),
            unit => (unit.decimals > 0).then(|| say!("weights-are-scaled", unit)),
        };
        let is_impatient =
            self.relies_on(Assumption::PatientTimers) && !system.has_patient_timers();
        let impatient = is_impatient.then(|| say!("timers-not-as-assumed", name = self.name));
        dropped.into_iter().chain(impatient).chain(weights).collect()
    }
}
