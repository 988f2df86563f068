//! A listing as one more type of process.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use super::draws::choose;
use super::evaluator::Around;
use super::evaluator::Evaluator;
use super::foreign::{Foreign, Held};
use super::probe::Probe;
use super::quorums::Counts;
use super::thread::Suspended;
use super::{RunResult, Runnable};
use crate::listing::expression::Form;
use crate::listing::message::Message;
use crate::listing::program::Variable;
use crate::listing::value::{Parts, Value};
use crate::memory;
use crate::model::automaton::Quorum;
use crate::model::automaton::{Automaton, Factory, Prospect};
use crate::model::choice::Chooser;
use crate::model::context::Effects;
use crate::model::failure::Failure;
use crate::model::message::{Label, Vocabulary};
use crate::model::stamps::Renaming;
use crate::model::step::Step;
use crate::model::value::Value as Shown;
use crate::model::{Context, Pid, Site};

/// Asking a program in another language takes about as long as this many of the interpreter's units, on average over
/// the answers that are new and those that are remembered.
const FOREIGN_WORK: u64 = 500;

#[derive(Clone, Debug)]
pub(crate) struct Interpreter {
    pub(super) program: Arc<Runnable>,
    /// The first few variables are stored inline, which saves a large simulation a cache miss at each step.
    pub(super) variables: Parts,
    /// The handlers that wait at an `await`, oldest first.
    pub(super) suspended: VecDeque<Suspended>,
    /// The first process of its role, or 0 if there are no roles.
    role: u32,
    /// The number of the current round. It stays 0 if the listing never reads it.
    pub(super) round: i64,
    /// Once the round is past the [horizon](super::horizon), all that matters of it. It is 0 until then.
    pub(super) phase: u32,
    /// In shared state, what the process sees of its neighbours. A step uses it up.
    around: Option<Arc<Around>>,
    counts: Option<Arc<Counts>>,
    /// Its whole state, if a program in another language takes its steps.
    held: Option<Arc<Held>>,
}

impl Interpreter {
    /// Its variables, and for each waiting handler its position, its base, its callers and its locals.
    #[cfg(test)]
    pub(in crate::listing) fn parts(&self) -> (&[Value], Vec<Waiting<'_>>) {
        let waiting = self
            .suspended
            .iter()
            .map(|own| (own.thread.next, own.base, own.thread.callers.to_vec(), &own.stack[..]));
        (&self.variables, waiting.collect())
    }

    /// Equal for two rounds that the listing cannot tell apart.
    fn round_class(&self) -> i64 {
        if self.phase == 0 { self.round } else { -i64::from(self.phase) }
    }
}

#[cfg(test)]
pub(in crate::listing) type Waiting<'a> = (usize, usize, Vec<(usize, usize)>, &'a [Value]);

impl PartialEq for Interpreter {
    fn eq(&self, other: &Self) -> bool {
        (&self.variables, &self.suspended, self.role)
            == (&other.variables, &other.suspended, other.role)
            && (self.round_class(), &self.around, &self.counts)
                == (other.round_class(), &other.around, &other.counts)
            && self.held == other.held
    }
}

impl Eq for Interpreter {}

impl Hash for Interpreter {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (
            &self.variables,
            &self.suspended,
            self.round_class(),
            &self.around,
            &self.counts,
            &self.held,
        )
            .hash(hasher);
    }
}

/// Whether the processes of the role that begins with the process `role` have this variable.
fn is_own(variable: &Variable, role: u32) -> bool {
    !variable.is_shared && variable.role.is_none_or(|own| own.first == role)
}

impl Interpreter {
    /// Makes a new process, or the replacement of a `crashed` one. A replacement keeps the stable
    /// variables and the ghosts. The other variables get first values, which may read those that are kept.
    pub(in crate::listing) fn new(
        program: &Arc<Runnable>,
        crashed: Option<&Self>,
        site: Site,
        chooser: &mut dyn Chooser,
    ) -> Result<Self, Failure> {
        let mut evaluator = Evaluator::new(program, site);
        let role =
            program.roles.iter().find(|role| role.contains(site.me())).map_or(0, |role| role.first);
        let mut create = || -> RunResult<Parts> {
            evaluator.settle_constants()?;
            let mut variables = Parts::with_capacity(program.variables.len());
            for (slot, variable) in
                program.variables.iter().enumerate().filter(|_| program.foreign.is_none())
            {
                let mut first = || {
                    let value = match &variable.first.body.form {
                        Form::Literal(value) => value.clone(),
                        _ => evaluator.function(&variable.first, &variables)?,
                    };
                    let chosen = if variable.is_chosen {
                        choose(&value, (program, variable.first.body.span), chooser)
                    } else {
                        Ok(value)
                    };
                    chosen.map_err(|run_error| run_error.on(variable.first.body.span))
                };
                let value = match crashed.filter(|_| variable.is_stable || variable.is_ghost) {
                    _ if !is_own(variable, role) => Value::None,
                    None => first()?,
                    Some(crashed) => {
                        // A schedule lists a choice for every `var x in S` at a restart, even if `x` is kept.
                        _ = variable.is_chosen.then(first);
                        crashed.variables[slot].clone()
                    }
                };
                variables.push(value);
            }
            Ok(variables)
        };
        let variables = create().map_err(|run_error| run_error.failure(program))?;
        if site.me() == Pid::FIRST {
            program.first_values(site, true)?;
        }
        if site.me() == Pid::FIRST && site.system.most_liars() > 0 {
            evaluator.lies().map_err(|run_error| run_error.failure(program))?;
        }
        let crashed = crashed.and_then(|crashed| crashed.held.as_deref());
        let held = program
            .foreign
            .as_ref()
            .map(|foreign| foreign.create(program, site, crashed, chooser))
            .transpose()?;
        Ok(Self {
            program: program.clone(),
            variables: held.as_ref().map_or(variables, |held| held.variables.clone()),
            held: held.map(Arc::new),
            suspended: VecDeque::new(),
            role,
            round: 0,
            phase: 0,
            around: None,
            counts: None,
        })
    }

    #[inline]
    fn foreign(&self) -> Option<(&dyn Foreign, &Held)> {
        let held = self.held.as_deref()?;
        Some((self.program.foreign.as_deref()?, held))
    }

    #[cold]
    fn take_foreign(
        &mut self,
        site: Site,
        step: &Step<Message>,
        effects: &mut Effects<Message>,
        chooser: &mut dyn Chooser,
    ) {
        let Some((foreign, held)) = self.foreign() else { return };
        effects.clear();
        match foreign.take(&self.program, held, step, &mut Context::new(site, effects, chooser)) {
            Ok(held) => (self.variables, self.held) = (held.variables.clone(), Some(held.into())),
            Err(failure) => effects.failure = Some(failure),
        }
        effects.work = FOREIGN_WORK;
    }

    /// Takes a step as [`Automaton::take`] does. If a `probe` is given, it comes back filled in.
    #[inline(always)]
    pub(super) fn take_probed(
        &mut self,
        site: Site,
        step: &Step<Message>,
        effects: &mut Effects<Message>,
        chooser: &mut dyn Chooser,
        probe: Option<Box<Probe>>,
    ) -> Option<Box<Probe>> {
        effects.clear();
        if self.program.reads_round && matches!(step, Step::Start | Step::Round) {
            self.round += 1;
            self.phase = self.hearing(site).horizon.map_or(0, |horizon| horizon.phase(self.round));
        }
        let Self { program, variables, suspended, round, around, counts, .. } = self;

        let around = around.take();
        let mut evaluator = Evaluator::new(program, site);
        (evaluator.sums, evaluator.probe) = (effects.sums.take(), probe);
        (evaluator.round, evaluator.around) = (*round, around.as_deref());
        let cx = &mut Context::new(site, effects, chooser);
        let ran = match *step {
            Step::Receive { from, ref message }
                if program.receivers_of(message).is_empty() && !program.has_rounds =>
            {
                Arc::make_mut(counts.get_or_insert_default()).add(from, message);
                Ok(())
            }
            Step::Action(number) if program.actions[number as usize - 1].rule.is_some() => {
                evaluator.fire(
                    number,
                    Arc::make_mut(counts.get_or_insert_default()),
                    (variables, suspended),
                    cx,
                )
            }
            _ => evaluator.take((variables, suspended), step, cx),
        };
        (effects.work, effects.sums) = (evaluator.work_done(), evaluator.sums.take());
        effects.failure = ran.err().map(|run_error| run_error.failure(program));
        evaluator.probe.take()
    }

    /// Whether the guard of some handler lets `message` in. A guard that fails counts as doing so.
    fn is_admitted(&self, site: Site, from: Pid, message: &Message) -> bool {
        let mut evaluator = Evaluator::new(&self.program, site);
        self.program.receivers_of(message).iter().any(|handler| {
            evaluator.admits(handler, message.arguments(from), &self.variables).unwrap_or(true)
        })
    }

    fn admitted_actions(&self, site: Site) -> Result<Vec<u32>, Failure> {
        let mut enabled = Vec::new();
        let (mut evaluator, nothing) = (Evaluator::new(&self.program, site), Counts::default());
        evaluator.around = self.around.as_deref();
        for (number, action) in (1..).zip(&self.program.actions) {
            let admits = match action.rule {
                Some(_) => evaluator
                    .ready(number, self.counts.as_deref().unwrap_or(&nothing), &self.variables)
                    .map(|ready| !ready.is_empty()),
                None => evaluator.admits(action, std::iter::empty(), &self.variables),
            };
            enabled.extend(
                admits.map_err(|run_error| run_error.failure(&self.program))?.then_some(number),
            );
        }
        Ok(enabled)
    }
}

impl Automaton for Interpreter {
    type Message = Message;

    const IS_DETERMINISTIC: bool = true;

    /// One step may take milliseconds and megabytes.
    const WORK_PER_LOOK: u64 = 16;

    fn take<'a>(
        &mut self,
        site: Site<'a>,
        step: Step<Message>,
        effects: &'a mut Effects<Message>,
        chooser: &'a mut dyn Chooser,
    ) {
        if self.held.is_some() {
            return self.take_foreign(site, &step, effects, chooser);
        }
        self.take_probed(site, &step, effects, chooser, None);
    }

    #[inline]
    fn can_receive(&self, site: Site, from: Pid, message: &Message) -> bool {
        if let Some((foreign, held)) = self.foreign() {
            return foreign.accepts(&self.program, held, site, from, message);
        }
        let handlers = self.program.receivers_of(message);
        handlers.first().is_some_and(|first| first.guard.is_none() && first.role.is_none())
            // In rounds no message can wait, so one that no handler accepts is dropped.
|| self.program.has_rounds || self.is_admitted(site, from, message) || self.counts(site, message)
    }

    #[inline]
    fn enabled_actions(&self, site: Site) -> Result<Vec<u32>, Failure> {
        if let Some(held) = &self.held {
            Ok(held.actions.clone())
        } else if self.program.actions.is_empty()
            || self.program.has_shared_state && self.around.is_none()
        {
            Ok(Vec::new())
        } else {
            self.admitted_actions(site)
        }
    }

    fn restarted(
        &self,
        _: &Factory<Self>,
        site: Site,
        chooser: &mut dyn Chooser,
    ) -> Result<Self, Failure> {
        Self::new(&self.program, Some(self), site, chooser)
    }

    /// The lines at which handlers wait and the messages that rules have counted come last, if there are any.
    fn variables(&self) -> Shown {
        if let Some((foreign, held)) = self.foreign() {
            return foreign.shown(held);
        }
        let named = self
            .program
            .variables
            .iter()
            .zip(&self.variables)
            .filter(|named| is_own(named.0, self.role));
        let shown =
            |at, value: &Value| value.shown().with_processes(&self.program.processes_at(at));
        let mut fields = named
            .map(|(variable, value)| (variable.name.clone(), shown(variable.span, value)))
            .collect_vec();
        let lines =
            self.suspended.iter().filter_map(|waiting| self.program.line_at(waiting.thread.next));
        let lines = lines.map(|line| Shown::Integer(line.into())).collect_vec();
        fields.extend((!lines.is_empty()).then(|| ("suspended at".to_owned(), Shown::List(lines))));
        fields.extend(self.counts.iter().flat_map(|counts| counts.shown(&self.program)));
        Shown::Record(fields)
    }

    fn label(vocabulary: &Vocabulary, message: &Message) -> Label {
        let kind = vocabulary.names()[message.kind as usize].clone();
        let fields = message.fields.iter().zip(&vocabulary.processes[message.kind as usize]);
        Label { kind, fields: fields.map(|(field, at)| field.shown().with_processes(at)).collect() }
    }

    #[inline]
    fn measure(vocabulary: &Vocabulary, message: &Message) -> (usize, u64) {
        let fields: u64 = message.fields.iter().map(Value::bits).sum();
        (message.kind as usize, vocabulary.type_bits() + fields)
    }

    fn renamed(&self, renaming: &mut Renaming) -> Self {
        let (layout, mut renamed) = (&self.program.layout, self.clone());
        layout.rename_variables(&mut renamed.variables, renaming);
        for waiting in &mut renamed.suspended {
            layout.rename_stack(&waiting.path(), &mut waiting.stack, renaming);
        }
        renamed
    }

    fn without_dead(&self, prospect: Prospect) -> Option<Self> {
        let Runnable { program, code, liveness, .. } = &*self.program;
        let mut reduced = (prospect == Prospect::Restart).then(|| Self {
            suspended: VecDeque::new(),
            counts: None,
            ..self.clone()
        });
        let suspended = self.suspended.iter().map(Suspended::path);
        for (slot, value) in liveness.dead((program, code), &self.variables, suspended, prospect) {
            if self.variables[slot] != *value {
                reduced.get_or_insert_with(|| self.clone()).variables[slot] = value.clone();
            }
        }
        reduced
    }

    fn renamed_message(&self, message: &Message, renaming: &mut Renaming) -> Message {
        self.program.layout.renamed_message(message, renaming)
    }

    fn seeing<'a>(&self, neighbours: impl Iterator<Item = (Pid, &'a Self)>) -> Self {
        let around =
            neighbours.map(|(neighbour, seen)| (neighbour, seen.variables.clone())).collect();
        Self { around: Some(Arc::new(around)), ..self.clone() }
    }

    fn rests(&self, site: Site, optional: &dyn Fn() -> Vec<Step<Message>>) -> bool {
        self.is_at_rest(site, optional)
    }

    fn ignored<'a>(&self, site: Site<'a>) -> &'a [bool] {
        self.kinds_ignored(site)
    }

    /// If the domains fail, so has the creation of the first process.
    fn lies(&self, site: Site) -> Vec<Message> {
        Evaluator::new(&self.program, site).lies().unwrap_or_default()
    }

    fn counts(&self, site: Site, message: &Message) -> bool {
        self.program
            .rules_counting(message.kind)
            .any(|rule| rule.role.is_none_or(|role| role.contains(site.me())))
    }

    fn quorums(&self, site: Site, counted: &[(Pid, &Message)]) -> Vec<Quorum> {
        Evaluator::new(&self.program, site).quorums(counted)
    }

    fn without_counts(&self, is_remembered: &dyn Fn(u32) -> bool) -> Self {
        let counts = self.counts.as_ref().and_then(|counts| counts.only_fired(is_remembered));
        Self { counts: counts.map(Arc::new), ..self.clone() }
    }

    #[inline]
    fn prefetch(&self, pointers: u8) {
        if pointers == 1 {
            return memory::prefetch_whole(&self.variables[..self.variables.len().min(8)]);
        }
        for value in self.variables.iter().take(8) {
            if let Value::Collection(collection) = value {
                memory::prefetch_whole(&**collection);
            }
        }
    }

    fn obstacles(&self, site: Site, inbox: &[(Pid, &Message)]) -> Vec<String> {
        self.blocking_conditions(site, inbox)
    }
}
