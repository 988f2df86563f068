//! The simulator's scheduler for runs that have no delays: on registers, in stabilisation, and in lockstep.
//!
//! The first few rounds are random. Then the processes take turns in ascending order, until nothing can
//! happen or a state recurs. The steps from that state to its next return are a fair cycle.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashSet;

use super::cycle::Cycle;
use super::execution::Execution;
use super::faults::Outages;
use super::settling::Settling;
use super::together;
use super::world::World;
use super::{Ending, Job, Summary, faults};
use crate::error::{Error, Result};
use crate::model::automaton::{Automaton, Factory};
use crate::model::random::{Random, Stream};
use crate::model::step::Step;
use crate::model::{Channels, Pid};
use crate::trace::Observer;

const RANDOM_ROUNDS: usize = 3;

pub(crate) fn goes_in_turns(job: &Job) -> bool {
    job.task.system.channels == Channels::Registers
        || job.task.stabilises()
        || job.task.system.timing.is_lockstep()
}

pub(crate) fn in_turns<'a, P: Automaton>(
    job: &'a Job,
    factory: &'a Factory<P>,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Summary> {
    if job.task.system.faults.are_drawn() && !job.task.system.timing.is_lockstep() {
        return Err(
            Error::new(say!("run-faults-endless")).with_help(say!("run-faults-endless-help"))
        );
    }
    let (mut world, mut choices) = (
        World::new(Execution::new(job, factory, observer)),
        Stream::Choices.seeded(job.scenario.seed),
    );
    let mut run = || {
        job.task.system.network.processes().try_for_each(|p| world.create(p, &mut choices))?;
        world.execution.run.stop_when_served();
        play(&mut world, faults::outages(job))
    };
    let (Ok(ending) | Err(ending)) = run();
    Ok(world.execution.summary(ending))
}

pub(super) fn play<P: Automaton>(
    world: &mut World<P>,
    mut outages: Outages<P::Message>,
) -> Result<Ending, Ending> {
    let (system, seed) = (world.execution.run.system, world.execution.run.job.scenario.seed);
    outages.reverse();
    if system.timing.is_lockstep() {
        return together::play(world, outages);
    }
    let mut turns = Turns { world, outages, random: Stream::Delays.seeded(seed), cycle: None };
    for process in &system.initiators {
        turns.take_due_outages()?;
        if let Some(first) = turns.world.execution.run.lifecycle(process).first_step() {
            turns.world.take_oldest(process, first, &mut turns.random)?;
        }
    }
    let mut order = system.network.processes().collect_vec();
    for _ in 0..RANDOM_ROUNDS {
        order.shuffle(&mut turns.random);
        order.iter().try_for_each(|&process| turns.step_once(process))?;
    }
    let (mut seen, mut settling) = (FxHashSet::default(), Settling::default());
    loop {
        let awaits_restart = turns.outages.iter().any(|outage| outage.2 == Step::Restart);
        if !awaits_restart && turns.world.owed()?.is_empty() {
            turns.world.execution.in_the_end()?;
        }
        if system.has_coins {
            // A cycle through a toss shows nothing, since the coin will not fall the same way for ever.
            if !turns.round()? && turns.outages.is_empty() {
                return Ok(Ending::Finished);
            }
            if turns.outages.is_empty() && settling.has_lasted(turns.world) {
                return Ok(Ending::Settled);
            }
            if !turns.outages.is_empty() && turns.world.owed()?.is_empty() {
                turns.next_outage()?;
            }
            continue;
        }
        // Equal states must have equal futures, so every round draws the same choices.
        turns.random = Stream::Delays.seeded(seed);
        let has_stepped = turns.round()?;
        if let Some(cycle) = turns.cycle.take_if(|cycle| cycle.is_closed(turns.world)) {
            return Ok(cycle
                .judge(turns.world, |_, _| String::new())
                .expect("whole rounds are fair"));
        }
        if has_stepped
            && (turns.cycle.is_some() || seen.insert((turns.world.digest(), turns.outages.len())))
        {
            continue;
        }
        if !turns.outages.is_empty() {
            seen.clear();
            turns.next_outage()?;
        } else if has_stepped {
            turns.world.execution.run.begin_cycle();
            turns.cycle = Some(Cycle::begin(turns.world)?);
        } else {
            return Ok(Ending::Finished);
        }
    }
}

struct Turns<'w, 'a, P: Automaton> {
    world: &'w mut World<'a, P>,
    /// In reverse order, so that the next one is popped from the end.
    outages: Outages<P::Message>,
    random: Random,
    cycle: Option<Cycle<P>>,
}

impl<P: Automaton> Turns<'_, '_, P> {
    fn step_once(&mut self, process: Pid) -> Result<(), Ending> {
        self.take_due_outages()?;
        let step = self.world.possible(process)?.choose(&mut self.random).cloned();
        step.map_or(Ok(()), |step| self.world.take_oldest(process, step, &mut self.random))
    }

    /// Has each process take the steps that are possible at the start of its turn, unless an earlier
    /// step disables them. Returns whether any process took a step.
    fn round(&mut self) -> Result<bool, Ending> {
        let mut has_stepped = false;
        for process in self.world.execution.run.system.network.processes() {
            has_stepped |= self.take_due_outages()?;
            for step in self.world.possible(process)? {
                if self.world.possible(process)?.contains(&step) {
                    has_stepped = true;
                    self.world.take_oldest(process, step.clone(), &mut self.random)?;
                    self.cycle
                        .iter_mut()
                        .try_for_each(|cycle| cycle.observe(process, &step, self.world))?;
                }
            }
        }
        Ok(has_stepped)
    }

    fn take_due_outages(&mut self) -> Result<bool, Ending> {
        let before = self.outages.len();
        while self.outages.last().is_some_and(|next| next.0 <= self.world.execution.run.time_ticks)
        {
            self.next_outage()?;
        }
        Ok(self.outages.len() < before)
    }

    fn next_outage(&mut self) -> Result<(), Ending> {
        let (time, process, step) = self.outages.pop().expect("there is one");
        let time = time.max(self.world.execution.run.time_ticks);
        self.world.take(process, step, 0, time, &mut self.random)?;
        if let Some(first) = self.world.execution.run.lifecycle(process).first_step() {
            self.world.take(process, first, 0, time, &mut self.random)?;
        }
        Ok(())
    }
}
