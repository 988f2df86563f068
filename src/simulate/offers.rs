//! What a person who plays the scheduler can do next.

use rand::seq::{IndexedRandom, SliceRandom};
use serde::Serialize;

use super::world::World;
use super::{Ending, Job, replay, turns};
use crate::error::Result;
use crate::model::automaton::{Automaton, Factory};
use crate::model::choice;
use crate::model::choice::{Noting, Odometer};
use crate::model::context::Effects;
use crate::model::faults::Fault;
use crate::model::random::Stream;
use crate::model::step::Step;
use crate::model::{Pid, Site};
use crate::trace::recording::Kind;
use crate::trace::schedule::BEFORE_START;
use crate::trace::schedule::WITH_NEXT;
use crate::trace::{Cause, Observer, Schedule, TracedMessage};

/// One step is offered with at most this many combinations of its choices.
const MAX_OFFERS_PER_STEP: usize = 1000;

/// A possible step.
#[derive(Debug, Serialize)]
pub(crate) struct Offer {
    /// The index of the step's process, from 0.
    process: usize,
    kind: Kind,
    /// The step in words, for a person.
    text: String,
    /// The number of its action, if that has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    unnamed_action: Option<u32>,
    /// The step as a line of a schedule.
    line: String,
    /// The serial number of the message that it is about.
    message: Option<u32>,
    /// Whether it suspects a process that is up.
    is_mistaken: bool,
    /// Whether its step can choose in further ways, which are not offered.
    has_more: bool,
}

impl Offer {
    pub(crate) fn is_fault(&self) -> bool {
        self.is_mistaken
            || matches!(
                self.kind,
                Kind::Lie | Kind::Lose | Kind::Duplicate | Kind::Crash | Kind::Restart
            )
    }
}

/// Every step that is possible after `schedule`; none if that ends in a violation.
pub(crate) fn offers<P: Automaton>(
    job: &Job,
    factory: &Factory<P>,
    schedule: &Schedule,
) -> Result<Vec<Offer>> {
    let mut offers = Vec::new();
    if let Some(world) = replay::world_after(job, factory, schedule, None)? {
        for process in job.task.system.network.processes() {
            let steps = world.possible(process).unwrap_or_default();
            steps.iter().enumerate().for_each(|(position, step)| {
                let older_copies = steps[..position].iter().filter(|&other| other == step).count();
                offers.extend(offers_for(&world, process, step, older_copies));
            });
            let faults = Fault::ALL.into_iter().flat_map(|fault| world.faults(process, fault));
            for step in faults.chain(world.execution.run.false_suspicions(process)) {
                offers.extend(offers_for(
                    &world,
                    process,
                    &step,
                    step.envelope().map_or(0, |envelope| envelope.2),
                ));
            }
        }
    }
    Ok(offers)
}

/// An offer for each way in which `step` can choose.
fn offers_for<P: Automaton>(
    world: &World<P>,
    process: Pid,
    step: &Step<P::Message>,
    older_copies: usize,
) -> Vec<Offer> {
    let (job, system) = (world.execution.run.job, world.execution.run.system);
    let cause = Cause::of(step, |from, message| TracedMessage {
        serial: world.find(from, process, message, older_copies).map_or(0, |found| found.1),
        from,
        to: process,
        label: P::label(&job.vocabulary, message).into(),
    });
    // Two equal messages need telling apart only on a FIFO channel, and if another lies between them.
    let is_apart = |&(from, message, _): &(Pid, &P::Message, usize)| {
        let place = |copy| world.find(from, process, message, copy).map(|found| found.0);
        system.channel(from, process).is_fifo()
            && place(older_copies - 1).map(|at| at + 1) != place(older_copies)
    };
    let copy = step.envelope().filter(|_| older_copies > 0).filter(is_apart);
    let copy = copy.map(|_| say!("offer-copy", number = older_copies + 1));
    let is_early =
        matches!(step, Step::Crash) && world.execution.run.lifecycle(process).is_unstarted();
    let is_joint = matches!(step, Step::JointAction(_));
    let when = if is_early {
        BEFORE_START
    } else if is_joint {
        WITH_NEXT
    } else {
        ""
    };
    let unnamed_action = cause
        .action()
        .filter(|action| system.action_names.get(action).is_none_or(String::is_empty));
    let (mut odometer, mut offers) = (Odometer::default(), Vec::new());
    loop {
        let mut state = world.execution.process(process).clone();
        let mut noting = Noting::new(odometer.rewound());
        let site = Site::new(system, process);
        match step.fault() {
            _ if matches!(step, Step::Lie { .. }) => {}
            None => state.take(site, step.clone(), &mut Effects::default(), &mut noting),
            Some(Fault::Restart) => {
                drop(state.restarted(world.execution.factory, site, &mut noting))
            }
            Some(_) => {}
        }
        let shown = |value: &crate::model::value::Value| value.text(&|p| system.shown(p));
        let mut clauses = vec![cause.text(system, shown)];
        clauses.extend(copy.clone());
        clauses.extend(choice::remarks(&noting.chosen, &noting.tossed, shown));
        clauses.extend(is_joint.then(|| say!("step-joint")));
        let offer = offers.push_mut(Offer {
            process: process.index(),
            kind: cause.kind(),
            text: clauses.join(", "),
            unnamed_action,
            line: cause.line(system, process, Some(older_copies), &noting.chosen) + when,
            message: cause.message().map(|transfer| transfer.serial),
            is_mistaken: matches!(step, Step::Suspect { is_false: true, .. }),
            has_more: false,
        });
        offer.has_more = odometer.advance();
        if !offer.has_more || offers.len() == MAX_OFFERS_PER_STEP {
            offers.iter_mut().rev().skip(1).for_each(|offer| offer.has_more = false);
            return offers;
        }
    }
}

/// Follows `schedule`, and then takes random steps for as long as possible. `observer` sees them all.
pub(crate) fn run_on<'a, P: Automaton>(
    job: &'a Job,
    factory: &'a Factory<P>,
    schedule: &Schedule,
    observer: &'a mut dyn Observer,
) -> Result<()> {
    let Some(mut world) = replay::world_after(job, factory, schedule, Some(observer))? else {
        return Ok(());
    };
    world.execution.run.stop_when_served();
    if turns::goes_in_turns(job) {
        // The ending is ignored, since a replay of the recorded schedule will find it again.
        let _ = turns::play(&mut world, Vec::new());
        return Ok(());
    }
    let mut random = Stream::Delays.seeded(job.scenario.seed);
    let mut processes: Vec<Pid> = job.task.system.network.processes().collect();
    let mut round = || -> Result<bool, Ending> {
        let mut moved = false;
        processes.shuffle(&mut random);
        for &process in &processes {
            if let Some(step) = world.possible(process)?.choose(&mut random) {
                world.take_oldest(process, step.clone(), &mut random)?;
                moved = true;
            }
        }
        Ok(moved)
    };
    while round() == Ok(true) {}
    Ok(())
}
