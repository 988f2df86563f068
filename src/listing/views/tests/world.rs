//! True states of a listing, from the ordinary interpreter and with no reduction.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::algorithm::Assumption;
use crate::check::plan::definition::Definition;
use crate::listing::Interpreter;
use crate::listing::message::Message;
use crate::listing::views::subject::{Starters, Subject};
use crate::model::automaton::Automaton;
use crate::model::choice::{Chooser, Odometer};
use crate::model::context::Effects;
use crate::model::random::Random;
use crate::model::step::Step;
use crate::model::timer::Timer;
use crate::model::{Announcement, Ids, Input, Network, Pid, PidSet, Scenario, Site, System};
use crate::problem::{GlobalState, Moment, Problem};
use crate::simulate::Job;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Process {
    pub(super) state: Interpreter,
    pub(super) has_started: bool,
    pub(super) is_asking: bool,
    pub(super) is_inside: bool,
    pub(super) has_committed: bool,
    pub(super) has_aborted: bool,
    pub(super) timers: BTreeSet<u8>,
    /// The messages from each sender, oldest first.
    pub(super) inbox: BTreeMap<Pid, Vec<Message>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub(super) processes: Vec<Process>,
    /// The ids that have been announced as the leader's.
    pub(super) leaders: BTreeSet<u64>,
}

/// A step of a process, and the position in its channel of any message that it receives.
type Move = (Pid, Step<Message>, usize);

pub(super) struct World<'a> {
    definition: &'a Definition,
    subject: &'a Subject<'a>,
    job: Job,
}

impl<'a> World<'a> {
    /// A system of `size` processes, with all that a proof leaves open drawn at random.
    pub(super) fn drawn(
        definition: &'a Definition,
        subject: &'a Subject,
        size: usize,
        random: &mut Random,
    ) -> Self {
        let mut numbers = (1..=size).collect_vec();
        numbers.shuffle(random);
        let network = match () {
            () if subject.is_ring => numbers
                .iter()
                .chain(&numbers[..1])
                .tuple_windows()
                .map(|(a, b)| format!("{a}-{b}"))
                .join(","),
            () if subject.is_complete || size < 3 => format!("complete:{size}"),
            () => format!("random:{size}:{size}"),
        };
        let mut scenario = Scenario::new(
            Network::generate(&network, random.random()).or_else(|_| network.parse()).unwrap(),
        );
        let mut ids = (1..=size as u32 + 2).collect_vec();
        ids.shuffle(random);
        scenario.ids = Ids::Listed(ids[..size].to_vec());
        let initiators = match subject.starters {
            Starters::All => size,
            Starters::One => 1,
            Starters::Any => random.random_range(1..=size),
        };
        scenario = scenario
            .initiators(numbers[..initiators].iter().map(|&number| Pid::new(number as u32)));
        if subject.problem == Problem::AtomicCommit {
            scenario = scenario
                .votes((0..size).map(|_| random.random_ratio(size as u32, size as u32 + 1)));
        }
        assert_eq!(subject.is_fifo, definition.spec.relies_on(Assumption::Fifo));
        Self { definition, subject, job: definition.job(&scenario).unwrap() }
    }

    pub(super) fn system(&self) -> &System {
        &self.job.task.system
    }

    fn first(&self, random: &mut Random) -> Option<State> {
        let factory = self.definition.listing.as_ref().unwrap().factory();
        let process = |pid| {
            Some(Process {
                state: factory(Site::new(self.system(), pid), random).ok()?,
                has_started: !(self.subject.has_start() && self.system().initiators.contains(pid)),
                is_asking: false,
                is_inside: false,
                has_committed: false,
                has_aborted: false,
                timers: BTreeSet::new(),

                inbox: BTreeMap::new(),
            })
        };
        Some(State {
            processes: self.system().network.processes().map(process).collect::<Option<_>>()?,
            leaders: BTreeSet::new(),
        })
    }

    fn moves(&self, state: &State) -> Vec<Move> {
        let mut moves = Vec::new();
        for (pid, process) in self.system().network.processes().zip(&state.processes) {
            if !process.has_started {
                moves.push((pid, Step::Start, 0));
                continue;
            }
            let site = Site::new(self.system(), pid);
            let input = if process.is_inside { Input::Release } else { Input::Request };
            let inputs = (self.subject.problem == Problem::MutualExclusion && !process.is_asking)
                .then_some(Step::Input(input));
            let actions = process
                .state
                .enabled_actions(site)
                .unwrap_or_default()
                .into_iter()
                .map(Step::Action);
            let timers = process.timers.iter().copied().map(Step::Timer);
            moves
                .extend(inputs.into_iter().chain(actions).chain(timers).map(|step| (pid, step, 0)));
            for (&from, channel) in &process.inbox {
                let heads = channel.iter().enumerate().take(if self.subject.is_fifo {
                    1
                } else {
                    usize::MAX
                });
                let heads =
                    heads.filter(|(_, message)| process.state.can_receive(site, from, message));
                moves.extend(heads.map(|(at, message)| {
                    (pid, Step::Receive { from, message: message.clone() }, at)
                }));
            }
        }
        moves
    }

    /// `None` if the step fails.
    fn after(
        &self,
        state: &State,
        (pid, step, at): &Move,
        chooser: &mut dyn Chooser,
    ) -> Option<State> {
        let (mut state, mut effects) = (state.clone(), Effects::default());
        let process = &mut state.processes[pid.index()];
        match step {
            Step::Start => process.has_started = true,
            Step::Input(input) => {
                (process.is_asking, process.is_inside) = (*input == Input::Request, false)
            }
            Step::Timer(timer) => _ = process.timers.remove(timer),
            Step::Receive { from, .. } => _ = process.inbox.get_mut(from)?.remove(*at),
            _ => {}
        }
        process.inbox.retain(|_, channel| !channel.is_empty());
        process.state.take(Site::new(self.system(), *pid), step.clone(), &mut effects, chooser);
        for &(timer, change) in &effects.timers {
            _ = if change == Timer::Cancelled {
                process.timers.remove(&timer)
            } else {
                process.timers.insert(timer)
            };
        }
        for what in &effects.announced {
            match what {
                Announcement::Inside => (process.is_asking, process.is_inside) = (false, true),
                Announcement::Commit => process.has_committed = true,
                Announcement::Abort => process.has_aborted = true,
                Announcement::Leader(id) => _ = state.leaders.insert(*id),
                _ => {}
            }
        }

        for sent in effects.sent {
            state.processes[sent.to.index()].inbox.entry(*pid).or_default().push(sent.message);
        }
        effects.failure.is_none().then_some(state)
    }

    /// The first `most` states in breadth-first order, or all if there are fewer.
    pub(super) fn nearest(&self, most: usize, random: &mut Random) -> Vec<State> {
        let (mut states, mut at) = (IndexSet::<_>::from_iter(self.first(random)), 0);
        while let Some(state) = states.get_index(at).filter(|_| states.len() < most).cloned() {
            for step in self.moves(&state) {
                let mut odometer = Odometer::default();
                states.extend(self.after(&state, &step, odometer.rewound()));
                while odometer.advance() {
                    states.extend(self.after(&state, &step, odometer.rewound()));
                }
            }
            at += 1;
        }
        states.into_iter().collect()
    }

    /// The states of a random run, in which some processes are much slower than others.
    pub(super) fn walk(&self, steps: usize, random: &mut Random) -> Vec<State> {
        let speeds = self
            .system()
            .network
            .processes()
            .map(|_| *[1, 4, 16].choose(random).unwrap())
            .collect_vec();
        let mut states = Vec::from_iter(self.first(random));
        for _ in 0..steps {
            let Some(state) = states.last() else { break };
            let moves = self.moves(state);
            let Ok(step) = moves.choose_weighted(random, |step| speeds[step.0.index()]) else {
                break;
            };
            states.extend(self.after(state, step, random));
        }
        states
    }

    /// The name of a property that `state` breaks, among those that a proof may be about.
    pub(super) fn broken(&self, state: &State) -> Option<String> {
        let count = |flag: fn(&Process) -> bool| {
            state.processes.iter().filter(|process| flag(process)).count()
        };
        if count(|process| process.is_inside) > 1 {
            return Some("exclusion".to_owned());
        } else if state.leaders.len() > 1
            || count(|process| process.has_committed) * count(|process| process.has_aborted) > 0
        {
            return Some("agreement".to_owned());
        }
        let (system, own) = (self.system(), self.definition.own.first()?);
        let process = &|pid: Pid| &state.processes[pid.index()].state as &dyn std::any::Any;
        let whole =
            GlobalState { system, process, excused: &PidSet::new(), in_transit: &[], shared: None };
        let alone = system
            .network
            .processes()
            .try_for_each(|pid| own.judge_alone(Site::new(system, pid), process(pid)));
        alone
            .and_then(|()| own.judge(Moment::Always, &whole))
            .err()
            .map(|violation| violation.property().to_owned())
    }
}
