//! Takes the steps that a scheduler picks.
//!
//! An execution holds the processes. The scheduler holds the messages in flight, and [`RunState`] holds
//! everything that does not depend on the algorithm's types.

use super::state::RunState;
use super::{Ending, Job, Summary};
use crate::memory;
use crate::model::automaton::{Automaton, Factory};
use crate::model::channel::Handling;
use crate::model::choice::Chooser;
use crate::model::context::Effects;
use crate::model::step::Step;
use crate::model::{Pid, Site};
use crate::problem::{GlobalState, Judgement, Moment, Observed, Response, UNHEARD};
use crate::trace::Observer;
use std::cell::OnceCell;

/// What is known of an event's causal past.
#[derive(Clone, Copy, Debug, Default)]
struct Past {
    /// The length of the longest chain of messages that leads to the event.
    depth: u32,
    /// Passed along causal chains: see [`PathPoint::known`](crate::problem::PathPoint::known).
    known: u32,
}

/// What a scheduler keeps with a message, and hands back with its delivery.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Header {
    past: Past,
    pub(super) serial: u32,
}

pub(super) struct Slot<P> {
    pub(super) process: P,
    past: Past,
}

pub(crate) struct Execution<'a, P: Automaton> {
    pub(crate) run: RunState<'a>,
    pub(super) factory: &'a Factory<P>,
    pub(super) slots: Vec<Slot<P>>,
    /// What the latest step did.
    pub(super) effects: Effects<P::Message>,
    /// For each `leads to`, whether it has been triggered and not yet answered.
    pub(super) pending: Vec<bool>,
    /// The interpreter's units of work, over all steps.
    pub(crate) work: u64,
    /// Every message that a liar may send, once that has been asked.
    pub(super) alphabet: OnceCell<Vec<P::Message>>,
}

impl<'a, P: Automaton> Execution<'a, P> {
    pub(crate) fn new(
        job: &'a Job,
        factory: &'a Factory<P>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Self {
        assert!(!P::PLAIN_RUNS_ONLY || observer.is_none() && job.is_plain());
        Self {
            run: RunState::new(job, observer, P::WORK_PER_LOOK),
            slots: memory::reserved(job.task.system.network.size()),
            factory,
            effects: Effects::default(),
            pending: Vec::new(),
            work: 0,
            alphabet: OnceCell::new(),
        }
    }

    /// Creates `process`, which must be the next in ascending order.
    #[inline]
    pub(crate) fn create(&mut self, process: Pid, chooser: &mut dyn Chooser) -> Result<(), Ending> {
        if u64::from(process.number()).is_multiple_of(P::WORK_PER_LOOK) {
            self.run.watch.look(0).map_err(Ending::Limit)?;
        }
        let created = if !P::PLAIN_RUNS_ONLY && self.run.observer.is_some() {
            self.create_observed(process, chooser)
        } else {
            (self.factory)(self.site(process), chooser)
        };
        let created = created.map_err(|failure| self.run.failed(process, &failure))?;
        self.slots.push(Slot { process: created, past: Past::default() });
        if !P::PLAIN_RUNS_ONLY && self.slots.len() == self.run.system.network.size() {
            self.run.monitor.begin().map_err(Ending::Violated)?;
        }
        self.judge_invariants(process)
    }

    #[inline]
    pub(super) fn site(&self, process: Pid) -> Site<'a> {
        Site::new(self.run.system, process)
    }

    #[inline]
    pub(super) fn prefetch(&self, process: Pid) {
        memory::prefetch_whole(&self.slots[process.index()]);
        self.run.monitor.prefetch(process);
    }

    pub(crate) fn process(&self, process: Pid) -> &P {
        &self.slots[process.index()].process
    }

    #[inline]
    pub(super) fn accepts(&self, process: Pid, from: Pid, message: &P::Message) -> bool {
        self.process(process).can_receive(self.site(process), from, message)
    }

    #[inline]
    pub(super) fn actions(&self, process: Pid) -> Result<Vec<u32>, Ending> {
        let actions = self.process(process).enabled_actions(self.site(process));
        actions.map_err(|failure| self.run.failed(process, &failure))
    }

    /// Takes a step. If the step is about a message, `header` is that message's header. Afterwards,
    /// [`Execution::posted`] gives the messages that the step sent.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        process: Pid,
        step: Step<P::Message>,
        header: Header,
        time_ticks: u64,
        chooser: &mut dyn Chooser,
    ) -> Result<(), Ending> {
        let run = &mut self.run;
        if run.steps == run.max_steps || run.steps + run.sent >= run.next_look {
            run.look()?;
        }
        run.steps += 1;
        run.time_ticks = time_ticks;
        if !P::PLAIN_RUNS_ONLY && step.fault().is_some() {
            return self.take_fault(process, &step, header, chooser);
        }
        if !P::PLAIN_RUNS_ONLY && matches!(step, Step::Lie { .. }) {
            return self.take_lie(process, step);
        }
        let (slot, mut input) = (&mut self.slots[process.index()], None);
        match step {
            Step::Receive { from, .. } => {
                let depth = header.past.depth.saturating_add((from != process).into());
                slot.past.depth = slot.past.depth.max(depth);
                slot.past.known = slot.past.known.max(header.past.known);
                let handling = run.system.channel(from, process).handling(&step);
                run.gone += u64::from(handling == Handling::Removes);
            }
            Step::Input(given) => input = Some(given),
            // Receipts and inputs change no lifecycle. Skipping this call saves a large run a cache miss.
            _ => run.begin(process, &step.map(|_| ())),
        }
        if !P::PLAIN_RUNS_ONLY && run.is_tracked {
            self.take_tracked(process, step, header, chooser)?;
        } else {
            slot.process.take(Site::new(run.system, process), step, &mut self.effects, chooser);
        }
        self.count_messages();
        let (run, effects) = (&mut self.run, &self.effects);
        if let Some(failure) = &effects.failure {
            return Err(run.failed(process, failure));
        }
        if !effects.timers.is_empty() {
            run.change_timers(process, &effects.timers);
        }
        let ghost_updates = if P::PLAIN_RUNS_ONLY { &[][..] } else { &effects.ghost_updates };
        if input.is_some() || !effects.announced.is_empty() || !ghost_updates.is_empty() {
            let known = &mut self.slots[process.index()].past.known;
            run.observe(
                Observed { ghost_updates, ..Observed::new(process, input, &effects.announced) },
                known,
            )?;
        }
        self.judge_invariants(process)
    }

    #[inline]
    fn count_messages(&mut self) {
        let run = &mut self.run;
        run.sent += self.effects.sent.len() as u64;
        for sent in self.effects.sent.iter().filter(|sent| sent.channel.is_some()) {
            let (kind, bits) = P::measure(&run.job.vocabulary, &sent.message);
            run.messages_by_type[kind] += 1;
            run.bits += bits;
        }
        if !P::PLAIN_RUNS_ONLY {
            run.look_sooner(self.effects.work);
            self.work += self.effects.work;
        }
    }

    /// Judges the algorithm's own invariants, now that `process` has been created or has taken a step.
    #[inline(always)]
    pub(super) fn judge_invariants(&mut self, process: Pid) -> Result<(), Ending> {
        if P::PLAIN_RUNS_ONLY || self.run.job.own.is_empty() {
            return Ok(());
        }
        let alone = self.run.job.judge_alone(self.site(process), self.process(process).as_any());
        let all_exist = self.slots.len() == self.run.system.network.size();
        alone
            .and_then(|()| {
                if all_exist && !self.run.system.timing.is_lockstep() {
                    self.judge_own(Moment::Always).and_then(|()| self.track_responses())
                } else {
                    Ok(())
                }
            })
            .map_err(Ending::Violated)
    }

    /// In lockstep, judges the state after a round or a step of the daemon.
    pub(super) fn judge_whole(&mut self) -> Result<(), Ending> {
        let judged = self.run.monitor.end_step().and_then(|()| self.judge_own(Moment::Always));
        judged.and_then(|()| self.track_responses()).map_err(Ending::Violated)
    }

    /// Takes note of the state after so many rounds or steps. If it is not legitimate, at least one more is needed.
    pub(super) fn note_legitimacy(&mut self, clock: u64) {
        if !self.is_legitimate() {
            self.run.time = Some(clock + 1);
        }
    }

    /// Whether all that must come to stay true is true now.
    pub(super) fn is_legitimate(&self) -> bool {
        let job = &self.run.job;
        let has_none = P::PLAIN_RUNS_ONLY || job.first_own(Moment::Eventually).is_none();
        self.run.monitor.eventually(None).is_ok()
            && (has_none || self.with_state(|state| job.own_hold(Moment::Eventually, state)))
    }

    fn track_responses(&mut self) -> Judgement {
        let job = self.run.job;
        if job.first_own(Moment::InResponse).is_some() {
            let responses = self.with_state(|state| job.responses(state))?;
            self.pending.resize(responses.len(), false);
            for (pending, response) in self.pending.iter_mut().zip(responses) {
                *pending =
                    response == Response::Triggered || *pending && response == Response::Neither;
            }
        }
        Ok(())
    }

    /// Judges the algorithm's own properties about the whole system that are due at `moment`.
    pub(super) fn judge_own(&self, moment: Moment) -> Judgement {
        if P::PLAIN_RUNS_ONLY || self.run.job.first_own(moment).is_none() {
            return Ok(());
        }
        self.with_state(|state| self.run.job.judge_own(moment, state))
    }

    /// Gives `judge` the whole system, as the algorithm's own properties see it.
    fn with_state<T>(&self, judge: impl FnOnce(&GlobalState) -> T) -> T {
        let run = &self.run;
        let is_read = run.job.own.iter().any(|own| own.reads_channels());
        let held = run.transit.messages().take_while(|_| is_read);
        let seen = held.filter(|&(from, to, _)| run.system.channel(from, to).is_seen(&run.down));
        let in_transit = Vec::from_iter(seen.map(|held| held.2));
        let state = GlobalState {
            system: run.system,
            process: &|process| self.process(process).as_any(),
            excused: &run.down,
            in_transit: &in_transit,
            shared: run.monitor.ghosts(),
        };
        judge(&state)
    }

    /// Drains the messages that the latest step sent, each as (receiver, channel, message, header).
    #[inline]
    pub(super) fn posted(
        &mut self,
        sender: Pid,
    ) -> impl Iterator<Item = (Pid, Option<u32>, P::Message, Header)> {
        let past = self.slots[sender.index()].past;
        let mut serial = (self.run.sent - self.effects.sent.len() as u64) as u32;
        self.effects.sent.drain(..).map(move |sent| {
            serial = serial.wrapping_add(1);
            (sent.to, sent.channel, sent.message, Header { past, serial })
        })
    }

    /// Whether the initiators have crashed before any survivor heard from them.
    fn is_unheard(&self) -> bool {
        let has_heard = |process: Pid| self.slots[process.index()].past.depth > 0;
        self.run.job.task.is_unheard(&self.run.down, has_heard)
    }

    /// Judges a state in which only optional steps remain.
    pub(crate) fn in_the_end(&mut self) -> Result<(), Ending> {
        self.run.stuck_at = Some(self.run.steps);
        let own =
            |()| self.judge_own(Moment::Finally).and_then(|()| self.judge_own(Moment::Eventually));
        let owed = if self.is_unheard() { Ok(()) } else { self.run.monitor.in_the_end() };
        owed.and_then(own).map_err(Ending::Violated)?;
        let unanswered = self.pending.iter().position(|&pending| pending);
        unanswered
            .map_or(Ok(()), |position| Err(Ending::Violated(self.run.job.unanswered(position))))
    }

    pub(super) fn summary(mut self, ending: Ending) -> Summary {
        if !P::PLAIN_RUNS_ONLY {
            self.report_final_states();
        }
        let depth = self.slots.iter().map(|slot| slot.past.depth).max().unwrap_or(0);
        let unheard = self.is_unheard().then(|| UNHEARD.to_string());
        let summary = self.run.summary(ending, depth);
        Summary { caveat: unheard.or(summary.caveat.clone()), ..summary }
    }
}
