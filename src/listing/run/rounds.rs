//! The step that begins a round, and whether any later round can matter to a process.
//!
//! A listing that reads `round` may be silent for a while, and then act. So a step is tried both now and in a
//! round far ahead. If each of its comparisons has its two sides in the same order both times, the number has
//! passed all that it is compared with, and the rounds in between go the same way.

use std::collections::VecDeque;

use super::evaluator::{Evaluator, Shared};
use super::hearing::Hearing;
use super::probe::{MAX_PERIOD, Probe};
use super::thread::Suspended;
use super::{Interpreter, RunResult};
use crate::listing::code::Instruction;
use crate::listing::expression::{Fact, Form};
use crate::listing::message::Message;
use crate::listing::value::Value;
use crate::model::Announcement;
use crate::model::Site;
use crate::model::choice::Odometer;
use crate::model::context::Sent;
use crate::model::context::{Context, Effects};
use crate::model::step::Step;
use crate::model::term::Term;

/// How many periods ahead the far round is.
const FAR: i64 = 1 << 31;

impl Evaluator<'_> {
    /// Resumes, oldest first, each handler that awaits the next round.
    pub(super) fn resume_for_round(
        &mut self,
        variables: &mut [Value],
        suspended: &mut VecDeque<Suspended>,
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let mut position = 0;
        while let Some(waiting) = suspended.get(position) {
            let before = suspended.len();
            if matches!(&self.program.code[waiting.thread.next].0, Instruction::Await(condition) if matches!(condition.test.form, Form::Fact(Fact::NextRound)))
            {
                self.load(waiting);
                self.is_new_round = true;
                self.resume(position, variables, suspended, cx)?;
            }
            position += usize::from(suspended.len() == before);
        }
        Ok(())
    }
}

/// What a step did in one round, under one combination of its choices.
#[derive(PartialEq)]
struct Trial {
    after: Option<Interpreter>,
    sent: Vec<Sent<Message>>,
    announced: Vec<Announcement>,
    ghost_updates: Vec<Term>,
    probe: Probe,
}

impl Interpreter {
    /// Each way in which `step` can go if it is taken this many rounds `ahead`.
    fn trials(&self, site: Site, step: &Step<Message>, ahead: i64) -> Vec<Trial> {
        let (mut odometer, mut trials) = (Odometer::default(), Vec::new());
        loop {
            let (mut after, mut effects) = (self.clone(), Effects::default());
            after.round += ahead;
            let probe = after.take_probed(
                site,
                step,
                &mut effects,
                odometer.rewound(),
                Some(Box::default()),
            );
            after.round = self.round;
            let Effects { sent, announced, ghost_updates, failure, .. } = effects;
            let (after, probe) = (failure.is_none().then_some(after), *probe.unwrap_or_default());
            let trial = trials.push_mut(Trial { after, sent, announced, ghost_updates, probe });
            if *step == Step::Round && !trial.is_idle(self) || !odometer.advance() {
                return trials;
            }
        }
    }

    /// Whether `step` goes as `is_right` demands in the next rounds, and the same way in all later ones.
    fn has_settled(
        &self,
        site: Site,
        step: &Step<Message>,
        is_right: impl Fn(&[Trial], &[Trial]) -> bool,
    ) -> bool {
        let first = self.trials(site, step, 0);
        if !first.iter().any(|trial| trial.probe.has_read_round) {
            return is_right(&first, &first);
        }
        let (mut period, mut ahead) = (1, 0);
        while ahead < period {
            let near = self.trials(site, step, ahead);
            period = near.iter().fold(period, |period, trial| trial.probe.period(period));
            if period > MAX_PERIOD
                || !is_right(&first, &near)
                || near != self.trials(site, step, ahead + FAR * period)
            {
                return false;
            }
            ahead += 1;
        }
        true
    }

    pub(super) fn is_at_rest(&self, site: Site, optional: &dyn Fn() -> Vec<Step<Message>>) -> bool {
        let is_idle =
            |_: &[Trial], trials: &[Trial]| trials.iter().all(|trial| trial.is_idle(self));
        let are_steady = || {
            let ignored = self.kinds_ignored(site);
            let is_ignored = |step: &Step<Message>| matches!(step, Step::Receive { message, .. } if ignored.get(message.kind as usize) == Some(&true));
            optional().iter().all(|step| {
                is_ignored(step) || self.has_settled(site, step, |first, later| first == later)
            })
        };
        self.has_settled(site, &Step::Round, is_idle) && (!self.program.reads_round || are_steady())
    }

    /// Whether each kind of message has ceased to matter. That takes rounds which do nothing, whatever is received.
    pub(super) fn kinds_ignored<'a>(&self, site: Site<'a>) -> &'a [bool] {
        if !self.program.has_rounds {
            return &[];
        }
        let hearing = Shared::of(&self.program, site.system)
            .hearing
            .get_or_init(|| Hearing::of(&self.program));
        let is_deaf = |trial: &Trial| {
            trial.is_idle(self) && trial.probe.read.borrow().is_disjoint(&hearing.written)
        };
        if self.has_settled(site, &Step::Round, |_, trials| trials.iter().all(is_deaf)) {
            &hearing.is_silent
        } else {
            &[]
        }
    }
}

impl Trial {
    fn is_idle(&self, before: &Interpreter) -> bool {
        self.sent.len() + self.announced.len() + self.ghost_updates.len() == 0
            && self.after.as_ref() == Some(before)
    }
}
