//! Puts back into a trail the receipts that quorum rules need, which the search has not taken.

use itertools::Itertools;

use super::trail::{Trail, TrailEnd, Walk};
use crate::model::automaton::{Automaton, Factory, Quorum};
use crate::model::choice::{Chooser, Given, Odometer};
use crate::model::context::Effects;
use crate::model::step::Step;
use crate::model::term::Term;
use crate::model::{Announcement, Fault, Pid, Site, System};
use crate::simulate::{Ending, Job};

/// How many ways to fire a rule are tried, in looking for the one that the search took.
const MAX_WAYS: usize = 100_000;

/// A quorum rule, with messages on which it may fire.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Firing<M> {
    pub(crate) action: u32,
    /// The values on which the messages agree.
    pub(crate) key: Term,
    /// Each has its sender. They are made up if the rule cannot tell one quorum from another.
    messages: Vec<(Pid, M)>,
    /// If crashes lose messages, the rule is owed only while this many of these senders are up.
    pub(crate) needs_up: Option<(usize, Vec<Pid>)>,
}

impl<M: Copy + Ord> Firing<M> {
    /// The ways to fire on `quorum`, whose members are among `all`. Each says whether fairness owes it.
    pub(crate) fn of(system: &System, quorum: Quorum, all: &[(Pid, M)]) -> Vec<(Self, bool)> {
        let Quorum { action, threshold, members, key, is_bound } = quorum;
        let mut messages = members.into_iter().map(|position| all[position]).sorted().collect_vec();
        let senders = messages
            .iter()
            .map(|sent| sent.0)
            .filter(|&sender| !system.liars.contains(sender))
            .dedup()
            .collect_vec();
        if let Some(least) = messages.iter().map(|sent| sent.1).min().filter(|_| !is_bound) {
            messages =
                system.network.processes().take(threshold).map(|sender| (sender, least)).collect();
        }
        let (firing, is_owed) =
            (Self { action, key, messages, needs_up: None }, senders.len() >= threshold);
        if is_owed && system.faults.budget[Fault::Crash] > 0 && system.faults.loses_in_flight() {
            return vec![
                (Self { needs_up: Some((threshold, senders)), ..firing.clone() }, true),
                (firing, false),
            ];
        }
        vec![(firing, is_owed)]
    }
}

impl<M> Firing<M> {
    pub(crate) fn map<N>(&self, convert: impl Fn(&M) -> N) -> Firing<N> {
        let messages =
            self.messages.iter().map(|(from, message)| (*from, convert(message))).collect();
        Firing { action: self.action, key: self.key.clone(), messages, needs_up: None }
    }

    /// `process`, once it has received these messages.
    pub(crate) fn counted_by<P: Automaton<Message = M>>(&self, process: &P, site: Site) -> P
    where
        M: Clone,
    {
        let (mut process, mut effects) = (process.clone(), Effects::default());
        for (from, message) in self.messages.iter().cloned() {
            process.take(site, Step::Receive { from, message }, &mut effects, &mut Given(&[]));
        }
        process
    }
}

/// If some step cannot be taken, the result stops short there, and so is no counterexample.
pub(crate) fn with_receipts<P: Automaton>(
    trail: &Trail<P::Message>,
    end: TrailEnd,
    firing: &dyn Fn(u32) -> Firing<P::Message>,
    job: &Job,
    factory: &Factory<P>,
) -> (Trail<P::Message>, TrailEnd) {
    let job = &job.without_limits();
    let (mut walk, mut new_end) = (Walk::new(job, factory, None), end);
    let mut follow = || {
        walk.create(|process| {
            Given(trail.first_choices.get(process.index()).map_or(&[], Vec::as_slice))
        })?;
        for (position, taken) in trail.steps.iter().enumerate() {
            let is_in_cycle = matches!(end, TrailEnd::Cycle(start) if start <= position);
            if is_in_cycle
                || matches!(taken.step, Step::Timer(_)) && job.task.system.has_patient_timers()
            {
                walk.settle_counted()?;
            }
            if end == TrailEnd::Cycle(position) {
                new_end = TrailEnd::Cycle(walk.trail.steps.len());
            }
            match &taken.step {
                &Step::Quorum { number, .. } => {
                    walk.fire(taken.process, &firing(number), &taken.choices)?
                }
                Step::Receive { from, message } => {
                    walk.receive(*from, taken.process, message, &taken.choices)?
                }
                step if step.envelope().is_some_and(|(from, lost, older)| {
                    walk.world.find(from, taken.process, lost, older).is_none()
                }) =>
                {
                    return Err(Ending::Paused);
                }
                step => walk.take(taken.process, step.clone(), &mut Given(&taken.choices))?,
            }
        }
        if end == TrailEnd::Safety { Ok(()) } else { walk.settle_counted() }
    };
    let end = if follow().is_ok() { new_end } else { TrailEnd::Safety };
    (walk.trail, end)
}

/// What firing a rule does: the process without its counts, unless it fails, and what it sends and announces.
type Fired<P> = (Option<P>, Vec<(Pid, <P as Automaton>::Message)>, Vec<Announcement>, Vec<Term>);

fn fired<P: Automaton>(
    mut process: P,
    site: Site,
    action: u32,
    chooser: &mut dyn Chooser,
) -> Fired<P> {
    let mut effects = Effects::default();
    process.take(site, Step::Action(action), &mut effects, chooser);
    let sent = effects.sent.into_iter().map(|sent| (sent.to, sent.message)).collect();
    (
        effects.failure.is_none().then(|| process.without_counts(&|_| true)),
        sent,
        effects.announced,
        effects.ghost_updates,
    )
}

impl<'a, P: Automaton> Walk<'a, P> {
    fn site(&self, process: Pid) -> Site<'a> {
        Site::new(self.world.execution.run.system, process)
    }

    fn is_counted(&self, to: Pid, message: &P::Message) -> bool {
        self.world.execution.process(to).counts(self.site(to), message)
    }

    /// Receives `message`, after the counted ones that are ahead of it on a FIFO channel.
    fn receive(
        &mut self,
        from: Pid,
        to: Pid,
        message: &P::Message,
        choices: &[u32],
    ) -> Result<(), Ending> {
        let is_fifo = self.world.execution.run.system.channel(from, to).is_fifo();
        let position = self.world.find(from, to, message, 0).ok_or(Ending::Paused)?.0;
        let ahead = self
            .world
            .channel(from, to)
            .take(if is_fifo { position } else { 0 })
            .cloned()
            .collect_vec();
        for message in ahead {
            if !self.is_counted(to, &message) {
                return Err(Ending::Paused);
            }
            self.take(to, Step::Receive { from, message }, &mut Given(&[]))?;
        }
        self.take(to, Step::Receive { from, message: message.clone() }, &mut Given(choices))
    }

    /// Loses each counted message whose sender has crashed, and receives the others.
    fn settle_counted(&mut self) -> Result<(), Ending> {
        for to in self.world.execution.run.system.network.processes() {
            loop {
                let steps = [self.world.losses_due_to_crash(to), self.world.possible(to)?].concat();
                let is_counted = |step: &Step<_>| {
                    step.envelope().is_some_and(|(_, message, _)| self.is_counted(to, message))
                };
                let Some(step) = steps.into_iter().find(is_counted) else { break };
                self.take(to, step, &mut Given(&[]))?;
            }
        }
        Ok(())
    }

    /// Delivers messages of the quorum one by one, until the rule can do what it did in the search.
    fn fire(
        &mut self,
        process: Pid,
        firing: &Firing<P::Message>,
        choices: &[u32],
    ) -> Result<(), Ending> {
        let site = self.site(process);
        let counted = firing
            .counted_by(&self.world.execution.process(process).without_counts(&|_| true), site);
        let wanted = fired(counted, site, firing.action, &mut Given(choices));
        let mut candidates = self.candidates(process, firing).into_iter();
        loop {
            if let Some(choices) = self.way_to(process, firing.action, &wanted) {
                return self.take(process, Step::Action(firing.action), &mut Given(&choices));
            }
            let (from, message) = candidates.next().ok_or(Ending::Paused)?;
            if site.system.liars.contains(from) {
                let (before, lie) = (
                    self.world.execution.process(process),
                    Firing { messages: vec![(from, message.clone())], ..firing.clone() },
                );
                if lie.counted_by(before, site) == *before {
                    continue;
                }
                self.take(
                    from,
                    Step::Lie { to: process, message: message.clone() },
                    &mut Given(&[]),
                )?;
            }
            if self.world.find(from, process, &message, 0).is_some() {
                self.receive(from, process, &message, &[])?;
            }
        }
    }

    /// The messages that can still join the quorum: those of senders that are up, then of the crashed, and then lies.
    fn candidates(&self, process: Pid, firing: &Firing<P::Message>) -> Vec<(Pid, P::Message)> {
        let (run, own, site) =
            (&self.world.execution.run, self.world.execution.process(process), self.site(process));
        let can_come = |from| {
            let is_fifo = run.system.channel(from, process).is_fifo();
            let held = self
                .world
                .channel(from, process)
                .take_while(move |message| !is_fifo || self.is_counted(process, message));
            held.map(move |message| (from, message.clone()))
        };
        let mut all = run
            .system
            .network
            .processes()
            .sorted_by_key(|&from| run.down.contains(from))
            .flat_map(can_come)
            .collect_vec();
        let liars = run
            .system
            .network
            .neighbours(process)
            .filter(|&other| run.system.liars.contains(other));
        all.extend(liars.flat_map(|liar| own.lies(site).into_iter().map(move |lie| (liar, lie))));
        // With the firing's own messages, the group is sure to be large enough to be listed.
        let listed = all
            .iter()
            .chain(&firing.messages)
            .map(|(from, message)| (*from, message))
            .collect_vec();
        let quorum = own
            .quorums(site, &listed)
            .into_iter()
            .find(|quorum| (quorum.action, &quorum.key) == (firing.action, &firing.key));
        let is_needed = |sent: &(Pid, P::Message)| {
            quorum.as_ref().is_some_and(|quorum| !quorum.is_bound) || firing.messages.contains(sent)
        };
        quorum
            .iter()
            .flat_map(|quorum| &quorum.members)
            .filter_map(|&position| all.get(position).cloned())
            .filter(is_needed)
            .collect()
    }

    /// The choices with which `action` does what is `wanted`, if it can now.
    fn way_to(&self, process: Pid, action: u32, wanted: &Fired<P>) -> Option<Vec<u32>> {
        let (own, site, mut odometer) =
            (self.world.execution.process(process), self.site(process), Odometer::default());
        own.enabled_actions(site).ok().filter(|enabled| enabled.contains(&action))?;
        for _ in 0..MAX_WAYS {
            if fired(own.clone(), site, action, odometer.rewound()) == *wanted {
                return Some(odometer.digits.iter().map(|digit| digit.0.position).collect());
            }
            odometer.advance().then_some(())?;
        }
        None
    }
}
