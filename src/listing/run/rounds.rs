//! The step that begins a round, and whether any later round can matter to a process.
//!
//! A listing that reads `round` may be silent for a while, and then act. So a step is also tried far ahead, with a probe.

use std::collections::{BTreeSet, VecDeque};

use super::evaluator::{Evaluator, Shared};
use super::hearing::Hearing;
use super::probe::{FAR, MAX_PERIOD, Probe};
use super::thread::Suspended;
use super::{Interpreter, RunResult};
use crate::listing::code::Instruction;
use crate::listing::expression::{Fact, Form};
use crate::listing::message::Message;
use crate::listing::value::Value;
use crate::model::Site;
use crate::model::choice::Odometer;
use crate::model::context::{Context, Effects};
use crate::model::step::Step;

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

impl Interpreter {
    /// The probe of each way in which `step` can go this many rounds `ahead`. `None` unless they all do nothing.
    fn idle_trials(&self, site: Site, step: &Step<Message>, ahead: i64) -> Option<Vec<Probe>> {
        let (mut odometer, mut probes) = (Odometer::default(), Vec::new());
        loop {
            let (mut after, mut effects) = (self.clone(), Effects::default());
            after.round += ahead;
            probes.push(*after.take_probed(
                site,
                step,
                &mut effects,
                odometer.rewound(),
                Some(Box::default()),
            )?);
            (after.round, after.phase) = (self.round, self.phase);
            let Effects { sent, announced, ghost_updates, failure, .. } = effects;
            if sent.len() + announced.len() + ghost_updates.len() > 0
                || failure.is_some()
                || after != *self
            {
                return None;
            } else if !odometer.advance() {
                return Some(probes);
            }
        }
    }

    /// The variables that `step` reads, if it does nothing in this round or any later one.
    fn idle_reads(&self, site: Site, step: &Step<Message>) -> Option<BTreeSet<usize>> {
        let (mut read, mut period, mut ahead) = (BTreeSet::new(), 1, 0);
        while ahead < period {
            let near = self.idle_trials(site, step, ahead)?;
            read.extend(near.iter().flat_map(|probe| probe.read.take()));
            if !near.iter().any(|probe| probe.has_read_round) {
                break;
            }
            let far = self
                .idle_trials(site, step, ahead + FAR * period)
                .filter(|far| far.len() == near.len())?;
            let mut factors = near.iter().zip(&far).map(|(near, far)| near.missing_factor(far));
            (period, ahead) = match factors.find(|&factor| factor != Some(1)) {
                Some(factor) => {
                    (Some(period * factor?).filter(|&longer| longer <= MAX_PERIOD)?, ahead)
                }
                None => (period, ahead + 1),
            };
        }
        Some(read)
    }

    pub(super) fn hearing<'a>(&self, site: Site<'a>) -> &'a Hearing {
        Shared::of(&self.program, site.system).hearing.get_or_init(|| {
            Hearing::of(&self.program, |roots| Evaluator::new(&self.program, site).horizon(roots))
        })
    }

    /// While all processes rest, the number of the round stands still. So if the listing reads that number, it must not
    /// matter when one of the `optional` steps comes.
    pub(super) fn is_at_rest(&self, site: Site, optional: &dyn Fn() -> Vec<Step<Message>>) -> bool {
        let Some(read) = self.idle_reads(site, &Step::Round) else { return false };
        if !self.program.reads_round {
            return true;
        }
        let hearing = self.hearing(site);
        let is_deaf = read.is_disjoint(&hearing.written);
        let is_ignored = |step: &Step<Message>| matches!(step, Step::Receive { message, .. } if is_deaf && hearing.is_silent[message.kind as usize]);
        hearing.last_round_compared.is_none_or(|last| self.round > last)
            && (is_deaf && hearing.is_timeless
                || optional()
                    .iter()
                    .all(|step| is_ignored(step) || self.idle_reads(site, step).is_some()))
    }

    /// Whether each kind of message has ceased to matter. That takes rounds which do nothing, whatever is received.
    pub(super) fn kinds_ignored<'a>(&self, site: Site<'a>) -> &'a [bool] {
        match self.program.has_rounds.then(|| self.idle_reads(site, &Step::Round)).flatten() {
            Some(read) if read.is_disjoint(&self.hearing(site).written) => {
                &self.hearing(site).is_silent
            }
            _ => &[],
        }
    }
}
