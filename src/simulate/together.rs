//! A random run in rounds, or under a daemon.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashMap;

use super::cycle::Cycle;
use super::faults::Outages;
use super::lockstep::Lockstep;
use super::settling::Settling;
use super::{Ending, World};
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::choice::{Chooser, Odds, Options};
use crate::model::random::{Random, Stream, among};
use crate::model::step::{Envelope, Step};
use crate::model::timing::Daemon;

struct Draws {
    random: Random,
    /// Whether the latest move had a toss, a fault or an input. No cycle through it shows that a run goes on for ever.
    is_singular: bool,
}

impl Chooser for Draws {
    fn pick(&mut self, options: &dyn Options) -> usize {
        self.is_singular |= options.odds() != Odds::Adversary && options.count() > 1;
        self.random.pick(options)
    }
}

struct Play<'w, 'a, P: Automaton> {
    world: &'w mut World<'a, P>,
    /// The crashes to come, of which the next is the last.
    outages: Outages<P::Message>,
    draws: Draws,
    cycle: Option<Cycle<P>>,
}

/// Runs until nothing more can happen, a state recurs, or the system has stayed legitimate for a while.
pub(super) fn play<P: Automaton>(
    world: &mut World<P>,
    outages: Outages<P::Message>,
) -> Result<Ending, Ending> {
    let random = Stream::Delays.seeded(world.execution.run.job.scenario.seed);
    let mut play =
        Play { world, outages, draws: Draws { random, is_singular: false }, cycle: None };
    // For each state, the move at which it was first met and the draws that followed.
    let (mut seen, mut settling) =
        (FxHashMap::<u64, (u64, u64, Random)>::default(), Settling::default());
    let mut was_singular = false;
    for moves in 0.. {
        if play.has_ended() {
            play.world.execution.in_the_end()?;
            if !play.wakes()? {
                break;
            }
        }
        play.advance()?;
        let is_singular = std::mem::take(&mut play.draws.is_singular) || !play.outages.is_empty();
        // A digest reads every process, so none is taken where every other move has a toss.
        if is_singular | std::mem::replace(&mut was_singular, is_singular) {
            seen.clear();
        } else if !play.has_ended() {
            let now = (moves, play.world.lockstep.clock().unwrap_or(0), play.draws.random.clone());
            let (first, clock, random) = seen.entry(play.world.digest()).or_insert(now).clone();
            if first < moves && play.has_been_fair_since(clock) {
                return play.repeat(moves - first, random);
            }
        }
        if !play.has_ended() && settling.has_lasted(play.world) && play.outages.is_empty() {
            return Ok(Ending::Settled);
        }
    }
    Ok(Ending::Finished)
}

impl<P: Automaton> Play<'_, '_, P> {
    fn take(&mut self, process: Pid, step: Step<P::Message>) -> Result<(), Ending> {
        let observed = self.cycle.is_some().then(|| step.clone());
        self.draws.is_singular |= step.fault().is_some() || matches!(step, Step::Input(_));
        self.world.take_oldest(process, step, &mut self.draws)?;
        self.cycle
            .iter_mut()
            .zip(observed)
            .try_for_each(|(cycle, step)| cycle.observe(process, &step, self.world))
    }

    fn has_ended(&self) -> bool {
        self.world.is_between()
            && match &self.world.lockstep {
                Lockstep::Rounds(rounds) => rounds.is_quiet,
                Lockstep::Daemon(movers) => movers.enabled.is_empty() && !movers.is_starting(),
                Lockstep::Free => true,
            }
    }

    /// Once nothing is owed, takes an input or a crash that is still to come. Returns whether there was one.
    fn wakes(&mut self) -> Result<bool, Ending> {
        let run = &self.world.execution.run;
        let mut live = run
            .system
            .network
            .processes()
            .filter(|&process| run.job.features.has_inputs && !run.down.contains(process));
        let input = live.find_map(|process| {
            Some((process, Step::Input(*run.inputs(process).choose(&mut self.draws.random)?)))
        });
        let Some((process, step)) =
            input.or_else(|| self.outages.pop().map(|(_, process, step)| (process, step)))
        else {
            return Ok(false);
        };
        self.take(process, step).map(|()| true)
    }

    fn has_been_fair_since(&self, clock: u64) -> bool {
        match &self.world.lockstep {
            Lockstep::Daemon(movers)
                if self.world.execution.run.system.timing.has_fair_daemon() =>
            {
                movers.enabled.values().all(|&since| since > clock)
            }
            _ => true,
        }
    }

    /// Makes the last `moves` again, with the draws that they had, and judges them as a cycle.
    fn repeat(&mut self, moves: u64, random: Random) -> Result<Ending, Ending> {
        self.world.execution.run.begin_cycle();
        (self.draws.random, self.cycle) = (random, Some(Cycle::begin(self.world)?));
        (0..moves).try_for_each(|_| self.advance())?;
        let cycle = self.cycle.take().expect("it has begun");
        Ok(cycle
            .judge(self.world, |_, _| String::new())
            .expect("equal states and draws give equal moves"))
    }

    /// Takes a round or a step of the daemon, or the rest of one.
    fn advance(&mut self) -> Result<(), Ending> {
        match self.world.execution.run.system.timing.daemon() {
            Some(daemon) => self.move_together(daemon),
            None => self.begin_round().and_then(|()| self.receive()),
        }
    }

    fn move_together(&mut self, daemon: Daemon) -> Result<(), Ending> {
        let (system, Lockstep::Daemon(movers)) =
            (self.world.execution.run.system, &self.world.lockstep)
        else {
            return Ok(());
        };
        if movers.is_starting() {
            let unstarted = system
                .initiators
                .iter()
                .filter(|&process| self.world.execution.run.lifecycle(process).is_unstarted());
            return unstarted
                .collect_vec()
                .into_iter()
                .try_for_each(|process| self.take(process, Step::Start));
        }
        let (enabled, random) = (
            movers.enabled.keys().copied().sorted_unstable().collect_vec(),
            &mut self.draws.random,
        );
        let mut chosen = enabled.clone();
        chosen.retain(|_| {
            daemon == Daemon::Synchronous || daemon == Daemon::Distributed && random.random()
        });
        chosen.extend((chosen.is_empty() && !enabled.is_empty()).then(|| among(random, &enabled)));
        for (position, &process) in chosen.iter().enumerate() {
            let action = among(&mut self.draws.random, &self.world.execution.actions(process)?);
            self.take(
                process,
                if position + 1 < chosen.len() {
                    Step::JointAction(action)
                } else {
                    Step::Action(action)
                },
            )?;
        }
        Ok(())
    }

    /// Has each process send, and then those crash whose time has come.
    fn begin_round(&mut self) -> Result<(), Ending> {
        let network = &self.world.execution.run.system.network;
        self.crash_by(0)?;
        for process in network.processes() {
            let lifecycle = self.world.execution.run.lifecycle(process);
            let step = lifecycle.first_step().unwrap_or(Step::Round);
            if !lifecycle.is_down() && self.world.objection(process, &step).is_none() {
                self.take(process, step)?;
            }
        }
        self.crash_by(self.world.lockstep.clock().unwrap_or(0))
    }

    fn crash_by(&mut self, round: u64) -> Result<(), Ending> {
        while let Some((_, process, crash)) = self.outages.pop_if(|next| next.0 <= round) {
            self.take(process, crash)?;
            for to in self.world.execution.run.system.network.neighbours(process) {
                let losses = self
                    .world
                    .losses_due_to_crash(to)
                    .into_iter()
                    .filter(|loss| loss.envelope().is_some_and(|lost| lost.0 == process));
                // The last copies go first, so that the others keep their numbers.
                for loss in losses.rev().filter(|_| self.draws.random.random()).collect_vec() {
                    self.take(to, loss)?;
                }
            }
        }
        Ok(())
    }

    /// Lets the liars lie, and then gives each process its messages in a random order, and perhaps an input.
    fn receive(&mut self) -> Result<(), Ending> {
        let system = self.world.execution.run.system;
        for (liar, to, position) in self.world.execution.drawn_lies(&mut self.draws.random) {
            let lie = Step::Lie { to, message: self.world.execution.alphabet()[position].clone() };
            if self.world.objection(liar, &lie).is_none() {
                self.take(liar, lie)?;
            }
        }
        for process in system.network.processes() {
            let mut senders = self.world.due(process).map(|(from, _)| from).collect_vec();
            senders.shuffle(&mut self.draws.random);
            senders.into_iter().try_for_each(|from| self.deliver(from, process))?;
            let run = &self.world.execution.run;
            if run.job.features.has_inputs
                && !run.down.contains(process)
                && let Some(&input) = run.inputs(process).choose(&mut self.draws.random)
                && self.draws.random.random()
            {
                self.take(process, Step::Input(input))?;
            }
        }
        Ok(())
    }

    /// Receives a message of this round from `from`, unless it is lost. It may also come twice.
    fn deliver(&mut self, from: Pid, to: Pid) -> Result<(), Ending> {
        let (system, random) = (self.world.execution.run.system, &mut self.draws.random);
        let (channel, faults) = (system.channel(from, to), &system.faults);
        let due = self.world.due_from(from, to).take(channel.reach()).collect_vec();
        let message = among(random, &due).clone();
        let is_exposed = faults.are_drawn() && channel.can_fail();
        // A run with faults by chance has no cycle, even while none strikes.
        self.draws.is_singular |= is_exposed;
        if is_exposed && random.random_bool(faults.lose) {
            return self.take(to, Step::Lose(Envelope::new(from, message)));
        }
        if is_exposed && random.random_bool(faults.duplicate) {
            self.take(to, Step::Duplicate(Envelope::new(from, message.clone())))?;
            self.take(to, Step::Receive { from, message: message.clone() })?;
        }
        self.take(to, Step::Receive { from, message })
    }
}
