//! Interns an algorithm's variables and messages, so that the search is the same for every process type.

use super::handlers::{Handlers, MessageId, Mode, NumberedEffects, Variables};
use std::any::Any;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::check::finding::Halt;
use crate::check::witness::receipts::{Firing, with_receipts};
use crate::check::witness::schedule::schedule;
use crate::check::witness::trail::{Trail, TrailEnd};
use crate::error::Result;
use crate::model::automaton::{Automaton, Factory};
use crate::model::choice::Odometer;
use crate::model::context::Effects;
use crate::model::limits::{Limit, Limits, Watch};
use crate::model::stamps::Renaming;
use crate::model::step::{Step, not_deterministic};
use crate::model::term::Term;
use crate::model::value::Value;
use crate::model::{Pid, PidSet, Site};
use crate::problem::{Change, GlobalState, Moment};
use crate::simulate::{self, Job};
use crate::trace::Schedule;
use std::hash::Hash;
use std::ops::Index;

/// The most combinations of choices that one step may have.
const MAX_WAYS: usize = 100_000;

/// Numbers values, each with a depth.
struct Numbered<T>(IndexSet<(T, u32), FxBuildHasher>);

impl<T: Eq + Hash> Numbered<T> {
    fn number(&mut self, value: T, depth: u32) -> u32 {
        self.0.insert_full((value, depth)).0 as u32
    }

    fn depth(&self, number: u32) -> u32 {
        self.0[number as usize].1
    }
}

impl<T> Index<usize> for Numbered<T> {
    type Output = T;

    fn index(&self, number: usize) -> &T {
        &self.0[number].0
    }
}

pub(crate) struct Interned<'a, P: Automaton> {
    job: &'a Job,
    factory: &'a Factory<P>,
    /// Checks the limits during a step with very many choices, which the search cannot interrupt.
    watch: Watch,
    mode: Mode,
    variables: Numbered<P>,
    messages: Numbered<P::Message>,
    firings: IndexSet<Firing<MessageId>, FxBuildHasher>,
    /// Every message that a liar may send, once that has been asked.
    alphabet: Option<Vec<MessageId>>,
}

impl<'a, P: Automaton> Interned<'a, P> {
    pub(crate) fn new(job: &'a Job, factory: &'a Factory<P>, mode: Mode) -> Self {
        let watch = Watch::start(&Limits { progress: None, ..job.scenario.limits.clone() });
        let (variables, messages) = (Numbered(IndexSet::default()), Numbered(IndexSet::default()));
        Self {
            job,
            factory,
            watch,
            mode,
            variables,
            messages,
            firings: IndexSet::default(),
            alphabet: None,
        }
    }

    fn firing(&self, number: u32) -> Firing<P::Message> {
        self.firings[number as usize].map(|&message| self.messages[message as usize].clone())
    }

    fn alphabet(&mut self) -> Vec<MessageId> {
        let site = self.site(Pid::FIRST);
        let all = || {
            self.variables[0]
                .lies(site)
                .into_iter()
                .map(|lie| self.messages.number(lie, 0))
                .collect()
        };
        self.alphabet.get_or_insert_with(all).clone()
    }

    fn site(&self, process: Pid) -> Site<'a> {
        Site::new(&self.job.task.system, process)
    }

    /// Runs `code` under every combination of choices. `code` returns `None` if the handler failed. The process
    /// is then at the end of a chain of `depth` messages.
    fn ways(
        &mut self,
        (process, depth): (Pid, u32),
        code: impl Fn(&Self, &mut Effects<P::Message>, &mut Odometer) -> Option<P>,
    ) -> Result<Vec<NumberedEffects>, Halt> {
        let (mut odometer, mut ways) = (Odometer::default(), Vec::new());
        let [mut effects, mut again] = [(); 2].map(|()| Effects::default());
        loop {
            effects.sums = self.job.task.system.is_unbounded().then(Vec::new);
            let after = code(self, &mut effects, odometer.rewound());
            if odometer.overrun || ways.len() == MAX_WAYS {
                return Err(Limit::Choices(MAX_WAYS).into());
            }
            if !P::IS_DETERMINISTIC {
                let choices = odometer.used;
                let is_same = code(self, &mut again, odometer.rewound()) == after
                    && again.does_the_same_as(&effects);
                let chose_alike = !odometer.is_inconsistent
                    && [choices, odometer.used] == [odometer.digits.len(); 2];
                self.agree(process, is_same && chose_alike)?;
            }
            let is_sound =
                |after: &P| self.job.judge_alone(self.site(process), after.as_any()).is_ok();
            let (after, sent) = (after.filter(is_sound), effects.sent.drain(..));
            ways.push(NumberedEffects {
                choices: odometer.digits.iter().map(|(taken, _)| taken.position).collect(),
                forks: odometer
                    .digits
                    .iter()
                    .map(|digit| digit.0)
                    .filter(|_| self.job.task.system.has_coins)
                    .collect(),
                variables: after.map(|after| self.variables.number(after, depth)),
                sent: sent.map(|s| (s.to, self.messages.number(s.message, depth))).collect(),
                announced: std::mem::take(&mut effects.announced),
                ghost_updates: std::mem::take(&mut effects.ghost_updates),
                timers: std::mem::take(&mut effects.timers),
                is_visible: false,
                sums: effects.sums.take().unwrap_or_default(),
                work: effects.work,
            });
            if !odometer.advance() {
                return Ok(ways);
            }
            self.watch.look_again()?;
        }
    }

    /// Whether an invariant about the whole system could notice this way to take `step`.
    fn is_visible(&self, before: Variables, step: &Step<MessageId>, way: &NumberedEffects) -> bool {
        let Some(after) = way.variables.filter(|_| self.job.first_own(Moment::Always).is_some())
        else {
            return false;
        };
        let received = if let Step::Receive { message, .. } = step { Some(message) } else { None };
        let messages = way.sent.iter().map(|sent| &sent.1).chain(received);
        let change = Change {
            before: self.variables[before as usize].as_any(),
            after: self.variables[after as usize].as_any(),
            alters_variables: before != after,
            messages: &Vec::from_iter(messages.map(|&message| self.message(message))),
        };
        self.job.own.iter().any(|own| own.could_notice(&change))
    }

    fn message(&self, message: MessageId) -> &dyn Any {
        &self.messages[message as usize]
    }

    fn agree(&self, process: Pid, agreed: bool) -> Result<(), Halt> {
        if agreed {
            return Ok(());
        }
        let process = self.job.task.system.shown(process);
        Err(not_deterministic(&format!(
            "process {process} behaved in two ways from the same state"
        ))
        .into())
    }
}

impl<P: Automaton> Handlers for Interned<'_, P> {
    fn create(&mut self, site: Site) -> Result<Vec<NumberedEffects>, Halt> {
        self.ways((site.me(), 0), |this, _, chooser| (this.factory)(site, chooser).ok())
    }

    fn restart(&mut self, process: Pid, crashed: Variables) -> Result<Vec<NumberedEffects>, Halt> {
        self.ways((process, 0), |this, _, chooser| {
            this.variables[crashed as usize]
                .restarted(this.factory, this.site(process), chooser)
                .ok()
        })
    }

    fn look_alike(&self, one: Variables, other: Variables) -> bool {
        !self.is_visible(
            one,
            &Step::Start,
            &NumberedEffects { variables: Some(other), ..NumberedEffects::default() },
        )
    }

    fn take(
        &mut self,
        process: Pid,
        variables: Variables,
        step: &Step<MessageId>,
    ) -> Result<Vec<NumberedEffects>, Halt> {
        let mut depth = self.variables.depth(variables);
        let (state, site) = (&self.variables[variables as usize], self.site(process));
        let (prepared, taken) = match step.map(|&message| self.messages[message as usize].clone()) {
            Step::Misled { from, message } => (None, Step::Receive { from, message }),
            Step::Quorum { number, .. } => {
                let firing = self.firing(number);
                let prepared = firing.counted_by(state, site);
                if prepared
                    .enabled_actions(site)
                    .is_ok_and(|enabled| !enabled.contains(&firing.action))
                {
                    return Ok(Vec::new());
                }
                (Some(prepared), Step::Action(firing.action))
            }
            other => (None, other),
        };
        if let (Mode::Depths, &Step::Receive { from, message }) = (&self.mode, step) {
            depth = depth.max(self.messages.depth(message) + u32::from(from != process));
        }
        let mut ways = self.ways((process, depth), |this, effects, chooser| {
            let mut state =
                prepared.as_ref().unwrap_or(&this.variables[variables as usize]).clone();
            state.take(site, taken.clone(), effects, chooser);
            if let (Mode::Quorums { remembered }, Some(_)) = (&this.mode, &prepared) {
                state = state.without_counts(&|action| remembered.contains(&action));
            }
            effects.failure.is_none().then_some(state)
        })?;
        ways.iter_mut().for_each(|way| way.is_visible = self.is_visible(variables, step, way));
        Ok(ways)
    }

    fn actions(&self, process: Pid, variables: Variables) -> Result<Option<Vec<u32>>, Halt> {
        let ask = || self.variables[variables as usize].enabled_actions(self.site(process)).ok();
        let actions = ask();
        self.agree(process, P::IS_DETERMINISTIC || actions == ask()).map(|()| actions)
    }

    fn declined(
        &self,
        process: Pid,
        variables: Variables,
        deliveries: &[(Pid, MessageId)],
    ) -> Result<Vec<usize>, Halt> {
        let (state, site) = (&self.variables[variables as usize], self.site(process));
        let declines = |&position: &usize| {
            let (from, message) = deliveries[position];
            !state.can_receive(site, from, &self.messages[message as usize])
        };
        let ask = || (0..deliveries.len()).filter(declines).collect::<Vec<_>>();
        let declined = ask();
        self.agree(process, P::IS_DETERMINISTIC || declined == ask()).map(|()| declined)
    }

    fn with_state(
        &self,
        variables: &[Variables],
        in_transit: &[MessageId],
        crashed: &PidSet,
        shared: Option<&Term>,
        judge: &mut dyn FnMut(&GlobalState),
    ) {
        let in_transit: SmallVec<[_; 16]> =
            in_transit.iter().map(|&message| self.message(message)).collect();
        let state = GlobalState {
            system: &self.job.task.system,
            process: &|process| self.variables[variables[process.index()] as usize].as_any(),
            excused: crashed,
            in_transit: &in_transit,
            shared,
        };
        judge(&state)
    }

    fn renamed(&mut self, variables: Variables, renaming: &mut Renaming) -> Variables {
        let renamed = self.variables[variables as usize].renamed(renaming);
        self.variables.number(renamed, 0)
    }

    fn renamed_message(&mut self, message: MessageId, renaming: &mut Renaming) -> MessageId {
        let renamed = self.variables[0].renamed_message(&self.messages[message as usize], renaming);
        self.messages.number(renamed, 0)
    }

    fn without_dead_stamps(&mut self, variables: Variables) -> Variables {
        let reduced = self.variables[variables as usize].without_dead_stamps();
        self.variables.number(reduced, 0)
    }

    fn mode(&self) -> &Mode {
        &self.mode
    }

    fn depth(&self, variables: Variables) -> u32 {
        self.variables.depth(variables)
    }

    fn seeing(&mut self, variables: Variables, neighbours: &[(Pid, Variables)]) -> Variables {
        let neighbours =
            neighbours.iter().map(|&(neighbour, seen)| (neighbour, &self.variables[seen as usize]));
        self.variables.number(self.variables[variables as usize].seeing(neighbours), 0)
    }

    fn rests(&self, process: Pid, variables: Variables, optional: &[Step<MessageId>]) -> bool {
        let typed = |step: &Step<MessageId>| match step
            .map(|&message| self.messages[message as usize].clone())
        {
            Step::Misled { from, message } => Step::Receive { from, message },
            other => other,
        };
        self.variables[variables as usize]
            .rests(self.site(process), &|| optional.iter().map(typed).collect())
    }

    fn lies(&mut self, process: Pid) -> Vec<(Pid, MessageId)> {
        let system = &self.job.task.system;
        let liars =
            system.liars.iter().filter(|&liar| system.network.channel(liar, process).is_some());
        liars.flat_map(|liar| self.alphabet().into_iter().map(move |lie| (liar, lie))).collect()
    }

    fn ignored(&self, process: Pid, variables: Variables) -> &[bool] {
        self.variables[variables as usize].ignored(self.site(process))
    }

    fn is_counted(&self, process: Pid, message: MessageId) -> bool {
        matches!(self.mode, Mode::Quorums { .. })
            && self.variables[0].counts(self.site(process), &self.messages[message as usize])
    }

    fn quorums(&mut self, process: Pid, counted: &[(Pid, MessageId)]) -> Vec<Step<MessageId>> {
        let all = [counted, &self.lies(process)].concat();
        let typed = Vec::from_iter(
            all.iter().map(|&(from, message)| (from, &self.messages[message as usize])),
        );
        let quorums = self.variables[0].quorums(self.site(process), &typed);
        let firings =
            quorums.into_iter().flat_map(|quorum| Firing::of(&self.job.task.system, quorum, &all));
        firings
            .map(|(firing, is_owed)| Step::Quorum {
                number: self.firings.insert_full(firing).0 as u32,
                is_owed,
            })
            .collect()
    }

    fn quorum(&self, number: u32) -> &Firing<MessageId> {
        &self.firings[number as usize]
    }

    fn kind(&self, message: MessageId) -> usize {
        P::measure(&self.job.vocabulary, &self.messages[message as usize]).0
    }

    fn is_counterexample(&self, schedule: &Schedule) -> bool {
        simulate::replay(&self.job.without_limits(), self.factory, schedule, None)
            .is_ok_and(|summary| summary.has_failed())
    }

    fn value(&self, variables: Variables) -> Value {
        self.variables[variables as usize].variables()
    }

    #[cfg(test)]
    fn label(&self, message: MessageId) -> crate::model::message::Label {
        P::label(&self.job.vocabulary, &self.messages[message as usize])
    }

    fn schedule(
        &self,
        trail: &Trail<MessageId>,
        end: TrailEnd,
        watch: &mut Watch,
    ) -> Result<Schedule> {
        let message = |&message: &MessageId| self.messages[message as usize].clone();
        let (mut trail, mut end) = trail.map(message).with_lies_told(end);
        if let Mode::Quorums { .. } = self.mode {
            (trail, end) =
                with_receipts(&trail, end, &|number| self.firing(number), self.job, self.factory);
        }
        schedule(trail, self.job, self.factory, end, watch)
    }
}
