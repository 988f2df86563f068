//! What the liars of a run can send.

use std::ops::Range;

use itertools::iproduct;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Execution, World};
use crate::model::Pid;
use crate::model::automaton::Automaton;
use crate::model::random::Random;
use crate::model::step::Step;

impl<P: Automaton> Execution<'_, P> {
    /// Every message that a liar may send, by type.
    pub(super) fn alphabet(&self) -> &[P::Message] {
        self.alphabet.get_or_init(|| self.process(Pid::FIRST).lies(self.site(Pid::FIRST)))
    }

    pub(super) fn kind(&self, message: &P::Message) -> usize {
        P::measure(&self.run.job.vocabulary, message).0
    }

    /// Each neighbour of `liar` that is up, with the positions in the alphabet of each type that can matter to it.
    fn audience(&self, liar: Pid) -> impl Iterator<Item = (Pid, Range<usize>)> {
        let (alphabet, mut types) = (self.alphabet(), Vec::<(usize, Range<usize>)>::new());
        let mut start = 0;
        while let Some(first) = alphabet.get(start) {
            let kind = self.kind(first);
            let end = alphabet.partition_point(|lie| self.kind(lie) <= kind);
            types.push((kind, std::mem::replace(&mut start, end)..end));
        }
        let up = self.run.system.network.neighbours(liar).filter(|&to| !self.run.down.contains(to));
        up.flat_map(move |to| {
            let ignored = self.process(to).ignored(self.site(to));
            types
                .clone()
                .into_iter()
                .filter(move |(kind, _)| ignored.get(*kind) != Some(&true))
                .map(move |(_, positions)| (to, positions))
        })
    }

    /// Random lies, each with its liar and its receiver. Most links from a liar get one of each type.
    pub(super) fn drawn_lies(&self, random: &mut Random) -> Vec<(Pid, Pid, usize)> {
        let mut lies = Vec::new();
        for liar in &self.run.system.liars {
            for (to, positions) in self.audience(liar) {
                let position =
                    random.random_range(positions.start as u32..positions.end as u32) as usize;
                lies.extend(random.random_ratio(3, 4).then_some((liar, to, position)));
            }
        }
        lies
    }
}

impl<P: Automaton> World<'_, P> {
    /// A random lie, unless `liar` cannot tell it now.
    pub(crate) fn drawn_lie(&self, liar: Pid, random: &mut Random) -> Option<Step<P::Message>> {
        let (to, positions) = Vec::from_iter(self.execution.audience(liar)).choose(random)?.clone();
        let lie =
            Step::Lie { to, message: self.execution.alphabet()[positions].choose(random)?.clone() };
        self.objection(liar, &lie).is_none().then_some(lie)
    }

    /// The lies that `process` can tell now. There are none unless it is a liar.
    pub(crate) fn lies(&self, process: Pid) -> Vec<Step<P::Message>> {
        if !self.execution.run.system.liars.contains(process) {
            return Vec::new();
        }
        let run = &self.execution.run;
        let all = iproduct!(
            run.system.network.neighbours(process).filter(|&to| !run.down.contains(to)),
            self.execution.alphabet()
        );
        let lies = all.map(|(to, message)| Step::Lie { to, message: message.clone() });
        lies.filter(|lie| self.objection(process, lie).is_none()).collect()
    }
}
