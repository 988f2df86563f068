//! The cuts that `--cut` asks for, in terms of a recording's steps.

use std::ops::Range;

use crate::error::{Error, Result};

use crate::trace::recording::{Fate, Message, Recording};

pub(super) struct Cut {
    /// `C1`, `C2` and so on. A cut that is alone in its figure needs no name.
    pub(super) name: Option<String>,
    /// For each process, the positions of its last event inside and of its first event outside.
    pub(super) edges: Vec<[Option<usize>; 2]>,
    /// Whether the cut is consistent in the whole run, whichever steps are drawn.
    pub(super) is_consistent: bool,
}

impl Cut {
    /// For each cut, `all` says how many events of each process are inside. Each must pass every process
    /// within the `drawn` steps.
    pub(super) fn all(
        run: &Recording,
        all: &[Vec<usize>],
        drawn: &Range<usize>,
    ) -> Result<Vec<Self>> {
        let named = |number: usize| (all.len() > 1).then(|| format!("C{number}"));
        let cuts: Vec<Self> = all
            .iter()
            .zip(1..)
            .map(|(counts, number)| Self::new(run, named(number), counts))
            .collect();
        let Some(stray) = cuts.iter().find(|cut| cut.widened(drawn.clone()) != *drawn) else {
            return Ok(cuts);
        };
        let (first, last) = (drawn.start + 1, drawn.end);
        let needed = cuts.iter().fold(drawn.clone(), |steps, cut| cut.widened(steps));
        let steps = format!("{}..{}", needed.start + 1, needed.end);
        let error = Error::new(say!("figure-cut-outside", first, last)).with_help(say!(
            "figure-cut-outside-help",
            steps,
            n = cuts.len()
        ));
        Err(stray.name.iter().fold(error, Error::at))
    }

    fn new(run: &Recording, name: Option<String>, counts: &[usize]) -> Self {
        let (mut edges, mut left) = (vec![[None; 2]; counts.len()], counts.to_vec());
        for (position, step) in run.steps.iter().enumerate().filter(|(_, s)| s.kind.is_event()) {
            let [inside, outside] = &mut edges[step.process];
            if left[step.process] > 0 {
                left[step.process] -= 1;
                *inside = Some(position);
            } else {
                outside.get_or_insert(position);
            }
        }
        let cut = Self { name, edges, is_consistent: true };
        Self { is_consistent: !run.messages.iter().any(|message| cut.is_orphan(message)), ..cut }
    }

    /// The least range that holds `steps`, and within which the cut passes every process.
    fn widened(&self, steps: Range<usize>) -> Range<usize> {
        let start = self.edges.iter().filter_map(|edge| edge[1]).fold(steps.start, usize::min);
        start..self.edges.iter().filter_map(|edge| Some(edge[0]? + 1)).fold(steps.end, usize::max)
    }

    /// Whether `message` is received inside the cut and sent outside it.
    pub(super) fn is_orphan(&self, message: &Message) -> bool {
        let is_inside = |process: usize, step: usize| Some(step) <= self.edges[process][0];
        message.fate == Fate::Received
            && message.ended.is_some_and(|step| is_inside(message.to, step))
            && !is_inside(message.from, message.sent)
    }
}
