//! Rounds, with the processes taken apart within each. `docs/checker.md` has the argument.
//!
//! A round is two moves. In the first, every process sends and some crash. It leads to a *menu*, which lists for each
//! process the ways in which its receipts can end. The second move picks one of those for each.

use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::model::{Label, Model, Resting, Sink, State, Steps, each_combination};
use super::receipts::{self, Outcome, Receipts, Source};
use crate::check::finding::Halt;
use crate::check::space::inbox::Inbox;
use crate::check::space::judging::Snapshot;
use crate::check::space::locals::{LocalId, LocalTransitionId, Locals, SentId};
use crate::check::work;
use crate::model::Pid;
use crate::model::choice::Fork;
use crate::problem::StatusId;

/// What kind of state it is. This is the last word of a state, and the word before it counts silent rounds.
const FIRST: u32 = 0;
const BETWEEN: u32 = 1;
const MENU: u32 = 2;
/// The menu of a round that only lies or inputs bring about.
const WAKING_MENU: u32 = 3;

/// All that can be told of a local state between two rounds, if no property reads variables.
type Signature = (Pid, StatusId, Vec<(Option<LocalId>, SentId, Vec<u32>, Vec<Fork>)>);

type Places = Vec<(LocalId, Inbox)>;

pub(crate) struct RoundAtATime {
    /// Each is a local state, with the messages that it will receive in the next round.
    places: IndexSet<(LocalId, Inbox), FxBuildHasher>,
    /// Each is the outcomes of one process.
    menus: IndexSet<Arc<[Outcome]>, FxBuildHasher>,
    /// By a local state, its inbox, and which of the senders there have crashed.
    menu_numbers: FxHashMap<(LocalId, Inbox, SmallVec<[Pid; 2]>), u32>,
    receipts: Receipts,
    resting: Resting,
    /// The first local state met with each signature, which stands for the others.
    signatures: FxHashMap<Signature, LocalId>,
    stand_ins: FxHashMap<LocalId, LocalId>,
    is_timed: bool,
    /// In the path that is being traced, each process's state and sources after the latest sends.
    traced: Vec<(LocalId, Vec<Source>)>,
}

impl RoundAtATime {
    /// `names_senders` says of each kind of message whether a handler can tell who sent it.
    pub(crate) fn new(names_senders: Vec<bool>, is_timed: bool) -> Self {
        let (places, menus, menu_numbers, resting, signatures, stand_ins, traced) =
            Default::default();
        Self {
            places,
            menus,
            menu_numbers,
            receipts: Receipts::new(names_senders),
            resting,
            signatures,
            stand_ins,
            is_timed,
            traced,
        }
    }

    fn between(&mut self, places: Places, silent: u32, kind: u32) -> State {
        places
            .into_iter()
            .map(|place| self.places.insert_full(place).0 as u32)
            .chain([silent, kind])
            .collect()
    }

    /// A local state that the next round cannot tell from `local`.
    fn stand_in(&mut self, locals: &mut Locals, local: LocalId) -> Result<LocalId, Halt> {
        if let Some(&known) = self.stand_ins.get(&local) {
            return Ok(known);
        }
        let round = locals
            .round_step(local)
            .filter(|_| !locals.job.is_watched() && !self.resting.rests(locals, local));
        let Some(round) = round else { return Ok(local) };
        let (own, ways) = (locals.local(local), locals.take(local, round)?);
        let ways = locals.transitions(ways).iter().map(|way| {
            (way.next, way.sent, locals.choices(way).to_vec(), locals.forks(way).to_vec())
        });
        let stand_in =
            *self.signatures.entry((own.process, own.status, ways.collect())).or_insert(local);
        Ok(*self.stand_ins.entry(local).or_insert(stand_in))
    }

    fn with_stand_in(&mut self, locals: &mut Locals, outcome: Outcome) -> Result<Outcome, Halt> {
        outcome.map(|(local, sent)| Ok((self.stand_in(locals, local)?, sent))).transpose()
    }

    fn sources(locals: &Locals, places: &Places, index: usize) -> Vec<Source> {
        receipts::sources(locals, places[index].0, &places[index].1, |sender| {
            locals.is_down(places[sender.index()].0)
        })
    }

    /// The number of each process's outcomes, once all have sent.
    fn menu(
        &mut self,
        locals: &mut Locals,
        places: &Places,
        sink: &mut dyn Sink,
    ) -> Result<State, Halt> {
        let mut menu = State::new();
        for (index, (local, inbox)) in places.iter().enumerate() {
            let crashed = inbox
                .iter()
                .map(|&delivery| locals.channel(delivery).from)
                .filter(|sender| locals.is_down(places[sender.index()].0));
            let key = (*local, inbox.clone(), crashed.collect());
            locals.work += work::CELL + 2 * work::MESSAGE * inbox.len() as u64;
            if !self.menu_numbers.contains_key(&key) {
                let bag = self.receipts.bag(locals, &Self::sources(locals, places, index));
                let outcomes = self.receipts.outcomes(locals, *local, bag, sink)?;
                let outcomes: Vec<_> = outcomes
                    .iter()
                    .map(|&outcome| self.with_stand_in(locals, outcome))
                    .try_collect()?;
                self.menu_numbers.insert(
                    key.clone(),
                    self.menus.insert_full(outcomes.into_iter().unique().collect()).0 as u32,
                );
            }
            menu.push(self.menu_numbers[&key]);
        }
        Ok(menu)
    }

    /// Gives `sink` the move that takes these transitions from `places`, and so comes to a menu.
    fn send(
        &mut self,
        locals: &mut Locals,
        (mut places, silent): (Places, u32),
        (taken, choice): (&[LocalTransitionId], u32),
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        let (is_waking, label) = (taken.is_empty(), Label::of(locals, choice, taken));
        let steps = |locals: &Locals| {
            taken.iter().map(|&transition| locals.chosen_step(transition)).collect_vec()
        };
        for transition in taken.iter().map(|&transition| &locals.transitions[transition as usize]) {
            let Some(next) = transition.next else {
                return Ok(sink.wants(None, label)?.then(|| steps(locals)));
            };
            places[locals.step(transition.step_id).0.index()].0 = next;
            for &delivery in locals.sent(transition) {
                locals.post(&mut places[locals.step(delivery).0.index()].1, delivery, false)?;
            }
        }
        places.iter_mut().filter(|place| locals.is_down(place.0)).for_each(|place| place.1.clear());
        let mut menu = self.menu(locals, &places, sink)?;
        if is_waking && menu.iter().all(|&own| self.menus[own as usize].len() == 1) {
            return Ok(None);
        }
        let (ticks, silent) = match () {
            () if is_waking || !self.is_timed => (0, silent),
            () if locals.job.stabilises() => (1, 0),
            () if places.iter().any(|place| !place.1.is_empty()) => (silent + 1, 0),
            () => (0, silent + 1),
        };
        menu.extend([silent, if is_waking { WAKING_MENU } else { MENU }]);
        if !sink.wants(
            Some(&menu),
            Label {
                is_optional: is_waking,
                is_lie: is_waking && !locals.job.features.has_inputs,
                ticks,
                ..label
            },
        )? {
            return Ok(None);
        }
        self.traced = (0..places.len())
            .map(|index| (places[index].0, Self::sources(locals, &places, index)))
            .collect();
        Ok(Some(steps(locals)))
    }

    /// Gives `sink` each way in which more processes, from the one at `first` on, crash after the steps `taken`.
    fn send_and_crash(
        &mut self,
        locals: &mut Locals,
        from: &(Places, u32),
        taken: &mut Vec<LocalTransitionId>,
        (first, down): (usize, &mut [bool]),
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        if let Some(steps) = self.send(locals, from.clone(), (taken, 0), sink)? {
            return Ok(Some(steps));
        }
        for position in first..from.0.iter().filter(|place| !locals.is_down(place.0)).count() {
            let Some(sender) = locals.transitions[taken[position] as usize].next else { continue };
            let Some(crash) = locals.crash_step(sender, down) else { continue };
            let index = locals.local(sender).process.index();
            taken.push(locals.take(sender, crash)?.start);
            down[index] = true;
            if let Some(steps) =
                self.send_and_crash(locals, from, taken, (position + 1, down), sink)?
            {
                return Ok(Some(steps));
            }
            down[index] = false;
            taken.pop();
        }
        Ok(None)
    }

    fn moves_between(
        &mut self,
        locals: &mut Locals,
        state: &[u32],
        [silent, kind]: [u32; 2],
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        let places: Places =
            state.iter().map(|&place| self.places[place as usize].clone()).collect();
        let (mut down, from) =
            (places.iter().map(|place| locals.is_down(place.0)).collect_vec(), (places, silent));
        let is_quiet = kind == BETWEEN
            && from
                .0
                .iter()
                .all(|(local, inbox)| inbox.is_empty() && self.resting.rests(locals, *local));
        let found = if is_quiet {
            self.send(locals, from.clone(), (&[], 0), sink)?
        } else {
            let rounds = from
                .0
                .iter()
                .filter_map(|place| Some((place.0, locals.round_step(place.0)?)))
                .collect_vec();
            let ways: Vec<_> =
                rounds.into_iter().map(|(local, round)| locals.take(local, round)).try_collect()?;
            each_combination(&ways.iter().map(|ways| ways.len()).collect_vec(), |positions| {
                let mut taken = ways
                    .iter()
                    .zip(positions)
                    .map(|(ways, &position)| ways.start + position as u32)
                    .collect();
                sink.charge(std::mem::take(&mut locals.work))?;
                self.send_and_crash(locals, &from, &mut taken, (0, &mut down), sink)
            })?
        };
        for index in (0..state.len()).filter(|_| found.is_none()) {
            let Some(crash) = locals.crash_step(from.0[index].0, &down) else { continue };
            let (transition, mut places) =
                (locals.take(from.0[index].0, crash)?.start, from.0.clone());
            let to = locals.transitions[transition as usize].next.map(|next| {
                places[index] = (next, Inbox::new());
                self.between(places, silent, kind)
            });
            if sink.wants(to.as_deref(), Label { is_optional: true, ..Label::default() })? {
                return Ok(Some(vec![locals.chosen_step(transition)]));
            }
        }
        Ok(found)
    }

    fn moves_of_menu(
        &mut self,
        locals: &mut Locals,
        menu: &[u32],
        [silent, kind]: [u32; 2],
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        let (menus, mut choice) =
            (menu.iter().map(|&own| self.menus[own as usize].clone()).collect_vec(), 0);
        if let Some(index) = menus.iter().position(|outcomes| outcomes.contains(&None)) {
            return if sink.wants(None, Label::default())? {
                self.trace(locals, [(index, None)], sink).map(Some)
            } else {
                Ok(None)
            };
        }
        each_combination(&menus.iter().map(|outcomes| outcomes.len()).collect_vec(), |positions| {
            choice += 1;
            // The first way through a round that nothing has brought about is to do nothing.
            if kind == WAKING_MENU && choice == 1 {
                return Ok(None);
            }
            let picked =
                || menus.iter().zip(positions).map(|(outcomes, &position)| outcomes[position]);
            let mut places: Places =
                picked().flatten().map(|(local, _)| (local, Inbox::new())).collect();
            let mut label =
                Label { is_optional: kind == WAKING_MENU, ..Label::of(locals, choice, &[]) };
            for (index, (_, sent)) in picked().flatten().enumerate() {
                for &delivery in locals.sent_list(sent) {
                    let to = locals.step(delivery).0.index();
                    let (local, inbox) = &mut places[to];
                    label.messages += u32::from(to != index);
                    locals.post(inbox, delivery, locals.is_down(*local))?;
                }
            }
            let to = self.between(places, silent, BETWEEN);
            if sink.wants(Some(&to), label)? {
                self.trace(locals, picked().enumerate(), sink).map(Some)
            } else {
                Ok(None)
            }
        })
    }

    /// The steps by which each of these processes of the path that is being traced comes to its outcome.
    fn trace(
        &mut self,
        locals: &mut Locals,
        picked: impl IntoIterator<Item = (usize, Outcome)>,
        sink: &mut dyn Sink,
    ) -> Result<Steps, Halt> {
        let mut steps = Steps::new();
        for (index, wanted) in picked {
            // No path is being traced when the search first meets a violation.
            let Some((local, sources)) = self.traced.get(index).cloned() else { break };
            let bag = self.receipts.bag(locals, &sources);
            for &outcome in self.receipts.outcomes(locals, local, bag, sink)?.iter() {
                if self.with_stand_in(locals, outcome)? == wanted {
                    steps.extend(self.receipts.steps(locals, local, sources, outcome, sink)?);
                    break;
                }
            }
        }
        Ok(steps)
    }
}

impl Model for RoundAtATime {
    fn first(&mut self, locals: &[LocalId]) -> State {
        self.between(locals.iter().map(|&local| (local, Inbox::new())).collect(), 0, FIRST)
    }

    fn moves(
        &mut self,
        locals: &mut Locals,
        state: &[u32],
        sink: &mut dyn Sink,
    ) -> Result<Option<Steps>, Halt> {
        match state.split_last_chunk().expect("a state has two last words") {
            (places, &last @ [_, FIRST | BETWEEN]) => {
                self.moves_between(locals, places, last, sink)
            }
            (menu, &last) => self.moves_of_menu(locals, menu, last, sink),
        }
    }

    fn snapshot(&self, state: &[u32]) -> Option<Snapshot<'_>> {
        let (places, [_, FIRST | BETWEEN]) = state.split_last_chunk()? else { return None };
        let contents = places
            .iter()
            .map(|&place| &self.places[place as usize])
            .map(|(local, inbox)| (*local, &inbox[..]));
        Some(Snapshot { contents: contents.collect(), history: 0 })
    }

    fn has_given_up(&self) -> bool {
        self.receipts.has_tossed
    }
}
