//! Gathers every member's clients for `--status`. One round at a time serves all who ask.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::Instant;

use super::wire::{Absence, Claim, Reply, Survey, framed};
use crate::cluster::Config;
use crate::model::{Pid, PidSet};

const ROUND_TIME: Duration = Duration::from_secs(2);

/// Takes a whole frame.
pub(super) type Enquirer = oneshot::Sender<Arc<[u8]>>;

#[derive(Default)]
pub(super) struct Surveys {
    /// Those who asked after the current round began.
    pub(super) next: Vec<Enquirer>,
    current: Option<Round>,
    rounds: u64,
}

struct Round {
    enquirers: Vec<Enquirer>,
    answers: Vec<Option<Vec<Claim>>>,
    deadline: Instant,
}

impl Surveys {
    /// Begins a round if one is due, and returns its number.
    pub(super) fn begin(&mut self, members: usize) -> Option<u64> {
        if self.current.is_some() || self.next.is_empty() {
            return None;
        }
        self.current = Some(Round {
            enquirers: mem::take(&mut self.next),
            answers: vec![None; members],
            deadline: Instant::now() + ROUND_TIME,
        });
        self.rounds += 1;
        Some(self.rounds)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.current.is_some() || !self.next.is_empty()
    }

    pub(super) fn record(&mut self, from: Pid, round: u64, claims: Vec<Claim>) {
        if let Some(current) = self.current.as_mut().filter(|_| round == self.rounds) {
            current.answers[from.index()] = Some(claims);
        }
    }

    /// Ends the round if all who are `linked` have answered, or if its time is up.
    pub(super) fn conclude(&mut self, config: &Config, linked: &PidSet, absent: &[Absence]) {
        let is_over = |round: &mut Round| {
            linked.iter().all(|member| round.answers[member.index()].is_some())
                || round.deadline <= Instant::now()
        };
        let Some(round) = self.current.take_if(is_over) else { return };
        let mut survey =
            Survey { member: config.name.clone(), answers: Vec::new(), unreachable: Vec::new() };
        for (member, answer) in config.members.iter().map(|m| m.name.clone()).zip(round.answers) {
            if let Some(claims) = answer {
                survey.answers.push((member, claims));
            } else {
                let known = absent.iter().find(|absence| absence.member == member).cloned();
                let cause = "it does not answer".to_owned();
                survey.unreachable.push(known.unwrap_or(Absence { member, cause }));
            }
        }
        let frame: Arc<[u8]> = framed(&Reply::Status(survey)).into();
        round.enquirers.into_iter().for_each(|enquirer| _ = enquirer.send(frame.clone()));
    }
}
