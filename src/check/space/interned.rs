//! Interns an algorithm's variables and messages, so that the search is the same for every process type.

use super::handlers::{Handlers, MessageId, Mode, NumberedEffects, Variables};
use std::any::Any;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::check::finding::Halt;
use crate::check::witness::receipts::{Firing, with_receipts};
use crate::check::witness::schedule::schedule;
use crate::check::witness::trail::{Trail, TrailEnd};
use crate::check::workers::Workers;
use crate::error::Result;
use crate::model::automaton::{Automaton, Factory, Prospect};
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
use std::sync::Mutex;

/// The most combinations of choices that one step may have.
const MAX_WAYS: usize = 100_000;

type Found<T> = Result<u32, (T, u32)>;

/// One way to take a step, whose variables and messages may still lack a number.
struct Way<P: Automaton> {
    effects: NumberedEffects,
    after: Option<Found<P>>,
    sent: Vec<(Pid, Found<P::Message>)>,
}

/// Numbers values, each with a depth.
struct Numbered<T>(IndexSet<(T, u32), FxBuildHasher>);

impl<T: Eq + Hash> Numbered<T> {
    fn number(&mut self, value: T, depth: u32) -> u32 {
        self.0.insert_full((value, depth)).0 as u32
    }

    /// The number of `value`, or else the value itself, to be [settled](Self::settle) once the table may change.
    fn find(&self, value: T, depth: u32) -> Found<T> {
        let entry = (value, depth);
        self.0.get_index_of(&entry).map(|number| number as u32).ok_or(entry)
    }

    fn settle(&mut self, found: Found<T>) -> u32 {
        found.unwrap_or_else(|(value, depth)| self.number(value, depth))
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
    watch: Mutex<Watch>,
    mode: Mode,
    variables: Numbered<P>,
    messages: Numbered<P::Message>,
    firings: IndexSet<Firing<MessageId>, FxBuildHasher>,
    /// Every message that a liar may send, once that has been asked.
    alphabet: Option<Vec<MessageId>>,
    without_dead: FxHashMap<(Variables, Prospect), Variables>,
}

impl<'a, P: Automaton> Interned<'a, P> {
    pub(crate) fn new(job: &'a Job, factory: &'a Factory<P>, mode: Mode) -> Self {
        let watch = Watch::start(&Limits { progress: None, ..job.scenario.limits.clone() }).into();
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
            without_dead: FxHashMap::default(),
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
        &self,
        (process, depth): (Pid, u32),
        code: impl Fn(&mut Effects<P::Message>, &mut Odometer) -> Option<P>,
        is_visible: impl Fn(&P, &Effects<P::Message>) -> bool,
    ) -> Result<Vec<Way<P>>, Halt> {
        let (mut odometer, mut ways) = (Odometer::default(), Vec::new());
        let [mut effects, mut again] = [(); 2].map(|()| Effects::default());
        loop {
            effects.sums = self.job.task.system.is_unbounded().then(Vec::new);
            let after = code(&mut effects, odometer.rewound());
            if odometer.overrun || ways.len() == MAX_WAYS {
                return Err(Limit::Choices(MAX_WAYS).into());
            }
            if !P::IS_DETERMINISTIC {
                let choices = odometer.used;
                let is_same = code(&mut again, odometer.rewound()) == after
                    && again.does_the_same_as(&effects);
                let chose_alike = !odometer.is_inconsistent
                    && [choices, odometer.used] == [odometer.digits.len(); 2];
                self.agree(process, is_same && chose_alike)?;
            }
            let is_sound =
                |after: &P| self.job.judge_alone(self.site(process), after.as_any()).is_ok();
            let after = after.filter(is_sound);
            let numbered = NumberedEffects {
                choices: odometer.digits.iter().map(|(taken, _)| taken.position).collect(),
                forks: odometer
                    .digits
                    .iter()
                    .map(|digit| digit.0)
                    .filter(|_| self.job.task.system.has_coins)
                    .collect(),
                is_visible: after.as_ref().is_some_and(|after| is_visible(after, &effects)),
                announced: std::mem::take(&mut effects.announced),
                ghost_updates: std::mem::take(&mut effects.ghost_updates),
                timers: std::mem::take(&mut effects.timers),
                sums: effects.sums.take().unwrap_or_default(),
                work: effects.work,
                ..NumberedEffects::default()
            };
            let sent = effects.sent.drain(..);
            ways.push(Way {
                effects: numbered,
                after: after.map(|after| self.variables.find(after, depth)),
                sent: sent.map(|sent| (sent.to, self.messages.find(sent.message, depth))).collect(),
            });
            if !odometer.advance() {
                return Ok(ways);
            }
            self.watch.lock().expect("a watch does not panic").look_again()?;
        }
    }

    fn numbered(&mut self, ways: Vec<Way<P>>) -> Vec<NumberedEffects> {
        let number = |Way { effects, after, sent }| NumberedEffects {
            variables: after.map(|after| self.variables.settle(after)),
            sent: sent.into_iter().map(|(to, sent)| (to, self.messages.settle(sent))).collect(),
            ..effects
        };
        ways.into_iter().map(number).collect()
    }

    /// Runs the handler of `step`. This changes no table, so threads can share the work.
    fn run(
        &self,
        process: Pid,
        variables: Variables,
        step: &Step<MessageId>,
    ) -> Result<Vec<Way<P>>, Halt> {
        let mut depth = self.variables.depth(variables);
        let (before, site) = (&self.variables[variables as usize], self.site(process));
        let (prepared, taken) = match step.map(|&message| self.messages[message as usize].clone()) {
            Step::Misled { from, message } => (None, Step::Receive { from, message }),
            Step::Quorum { number, .. } => {
                let firing = self.firing(number);
                let prepared = firing.counted_by(before, site);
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
        let code = |effects: &mut Effects<P::Message>, chooser: &mut Odometer| {
            let mut state = prepared.as_ref().unwrap_or(before).clone();
            state.take(site, taken.clone(), effects, chooser);
            if let (Mode::Quorums { remembered }, Some(_)) = (&self.mode, &prepared) {
                state = state.without_counts(&|action| remembered.contains(&action));
            }
            effects.failure.is_none().then_some(state)
        };
        self.ways((process, depth), code, |after, effects| {
            let received = if let Step::Receive { message, .. } = *step {
                Some(self.message(message))
            } else {
                None
            };
            let sent = effects.sent.iter().map(|sent| &sent.message as &dyn Any);
            self.could_notice(before, after, sent.chain(received))
        })
    }

    /// Whether an invariant about the whole system could notice a step that sends or receives these `messages`.
    fn could_notice<'m>(
        &self,
        before: &P,
        after: &P,
        messages: impl Iterator<Item = &'m dyn Any>,
    ) -> bool {
        self.job.first_own(Moment::Always).is_some() && {
            let change = Change {
                before: before.as_any(),
                after: after.as_any(),
                alters_variables: before != after,
                messages: &Vec::from_iter(messages),
            };
            self.job.own.iter().any(|own| own.could_notice(&change))
        }
    }

    fn message(&self, message: MessageId) -> &dyn Any {
        &self.messages[message as usize]
    }

    fn agree(&self, process: Pid, agreed: bool) -> Result<(), Halt> {
        if agreed {
            return Ok(());
        }
        let process = self.job.task.system.shown(process);
        Err(not_deterministic(&say!("process-behaved-two-ways", process)).into())
    }
}

impl<P: Automaton> Handlers for Interned<'_, P> {
    fn create(&mut self, site: Site) -> Result<Vec<NumberedEffects>, Halt> {
        let ways = self.ways(
            (site.me(), 0),
            |_, chooser| (self.factory)(site, chooser).ok(),
            |_, _| false,
        )?;
        Ok(self.numbered(ways))
    }

    fn restart(&mut self, process: Pid, crashed: Variables) -> Result<Vec<NumberedEffects>, Halt> {
        let (crashed, site) = (&self.variables[crashed as usize], self.site(process));
        let ways = self.ways(
            (process, 0),
            |_, chooser| crashed.restarted(self.factory, site, chooser).ok(),
            |_, _| false,
        )?;
        Ok(self.numbered(ways))
    }

    fn look_alike(&self, one: Variables, other: Variables) -> bool {
        let [one, other] = [one, other].map(|number| &self.variables[number as usize]);
        !self.could_notice(one, other, std::iter::empty())
    }

    fn take(
        &mut self,
        process: Pid,
        variables: Variables,
        step: &Step<MessageId>,
    ) -> Result<Vec<NumberedEffects>, Halt> {
        self.run(process, variables, step).map(|ways| self.numbered(ways))
    }

    fn take_all(
        &mut self,
        steps: &[(Pid, Variables, Step<MessageId>)],
        workers: &Workers,
    ) -> Result<Vec<Vec<NumberedEffects>>, Halt> {
        let all = workers
            .map(steps, 64, |(process, variables, step)| self.run(*process, *variables, step));
        all.into_iter().map(|ways| Ok(self.numbered(ways?))).collect()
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

    fn without_dead(&mut self, variables: Variables, prospect: Prospect) -> Variables {
        *self.without_dead.entry((variables, prospect)).or_insert_with(|| {
            let reduced = self.variables[variables as usize].without_dead(prospect);
            let depth = self.variables.depth(variables);
            reduced.map_or(variables, |reduced| self.variables.number(reduced, depth))
        })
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
