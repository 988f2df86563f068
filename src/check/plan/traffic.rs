//! Who sends how many messages to whom, in each run of a case that comes to an end.

use rustc_hash::FxHashSet;

use super::cases::{Case, moved_to};
use super::definition::Definition;
use super::exhaustive::Conclusion;
use super::options::Search;
use crate::check::graph::traversal::Graph;
use crate::check::search::machine::Machine;
use crate::check::work;
use crate::check::workers::Workers;
use crate::model::faults::Faults;
use crate::model::limits::Watch;
use crate::model::step::Step;
use crate::model::{Input, Pid, Scenario};

/// The work that one case may take, which is a small part of that of a check.
const WORK: u64 = 60_000_000;
const MAX_PROCESSES: usize = 8;

/// The inputs and the messages of a run, counted.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Traffic {
    /// For each process, how many of the inputs it has had that a run may do without.
    inputs: Vec<u32>,
    /// By sender, and then by receiver.
    messages: Vec<u32>,
}

impl Traffic {
    pub(crate) fn new(processes: usize) -> Self {
        Self { inputs: vec![0; processes], messages: vec![0; processes * processes] }
    }

    pub(crate) fn add_input(&mut self, process: Pid, input: Input) {
        self.inputs[process.index()] += u32::from(input.kind().is_optional);
    }

    /// As in the costs, a message to oneself does not count.
    pub(crate) fn add_message(&mut self, from: Pid, to: Pid) {
        self.messages[from.index() * self.inputs.len() + to.index()] += u32::from(from != to);
    }

    pub(crate) fn messages(&self, (from, to): (Pid, Pid)) -> u32 {
        self.messages[from.index() * self.inputs.len() + to.index()]
    }

    pub(crate) fn has_inputs_of(&self, other: &Self) -> bool {
        self.inputs == other.inputs
    }

    fn after(&self, machine: &Machine, transition: u32) -> Self {
        let (mut after, transition) = (self.clone(), &machine.transitions[transition as usize]);
        let (process, step) = machine.locals.step(transition.step_id);
        if let Step::Input(input) = step {
            after.add_input(*process, *input);
        }
        let sends = &machine.sends[transition.sends.start as usize..];
        for &(to, _) in &sends[..transition.messages as usize] {
            after.add_message(*process, Pid::from_index(to as usize));
        }
        after
    }
}

impl Definition {
    /// The traffic of every run that ends, in `scenario` without its faults. If that case is too large, it is moved to
    /// a smaller network. Returns the case too, or `None` if no search is complete.
    pub(crate) fn traffic(&self, scenario: &Scenario) -> Option<(Scenario, Vec<Traffic>)> {
        let given = Scenario {
            faults: Faults { suspicions: scenario.faults.suspicions, ..Faults::default() },
            requests: scenario.requests.or(Some(1)),
            ..scenario.clone()
        };
        let smaller = [3, 2].into_iter().filter(|&size| size < given.network.size());
        let smaller = smaller
            .filter_map(|size| Some(moved_to(&given, format!("complete:{size}").parse().ok()?)));
        // Its own properties rule out no run, and would slow the search.
        let bare = Self { own: Vec::new(), ..self.without_goals() };
        let cases = [given.clone()].into_iter().chain(smaller);
        cases
            .filter(|case| case.network.size() <= MAX_PROCESSES)
            .find_map(|case| bare.traffic_in(&case).map(|traffic| (case, traffic)))
    }

    /// `None` unless the search is complete, the algorithm holds, and no run goes on for ever.
    ///
    /// The reduction only puts the steps of a run in another order, so it loses no traffic.
    fn traffic_in(&self, scenario: &Scenario) -> Option<Vec<Traffic>> {
        let job = &self.job(scenario).ok().filter(|job| !job.task.system.timing.is_lockstep())?;
        let mut limits = scenario.limits.clone();
        limits.work = Some(WORK);
        let (workers, watch) = (&Workers::new(limits.host, Some(1)), &mut Watch::start(&limits));
        // With costs, the search stores every state that it passes through.
        let search = &Search::new().costs();
        let case = Case { job, code: &*self.code, search, workers, max_states: u64::MAX };
        let mut exploration = case.exploration(case.may_reduce());
        let is_complete = matches!(case.conclude(&mut exploration, watch), Ok(Conclusion::Holds));
        let graph = Graph::new(&exploration, watch).ok().filter(|_| is_complete)?;
        graph.states(true).ok().filter(Vec::is_empty)?;

        let nothing = Traffic::new(scenario.network.size());
        let mut pending = Vec::from_iter(graph.roots().iter().map(|&root| (root, nothing.clone())));
        let (mut seen, mut ends) = (FxHashSet::default(), FxHashSet::default());
        while let Some((state, traffic)) = pending.pop() {
            if !seen.insert((state, traffic.clone())) {
                continue;
            }
            let edges = graph.edges(state).ok()?;
            graph.charge(edges.len() as u64 * work::CELL).ok()?;
            for edge in &edges {
                pending.push((edge.to?, traffic.after(&exploration.machine, edge.transition)));
            }
            if edges.is_empty() || graph.owes_nothing(state) {
                ends.insert(traffic);
            }
        }
        Some(Vec::from_iter(ends))
    }
}
