//! The first views, and the views that follow from one when a process takes a step.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Move, Outward, Postage, Sequel, Space};
use crate::listing::views::abstraction::{Holding, Level, Rule};
use crate::listing::views::offers::{Offers, Receiver};
use crate::listing::views::step::{Flow, Purpose, Stop, Trigger};
use crate::listing::views::value::{Naming, Slot};
use crate::listing::views::view::{self, Item, Letter, View};

/// The most letters of one kind that an inbox holds from one sender, before fewer of that kind are kept.
const MAX_LETTERS: usize = 4;
/// The work of making one view, in units of about a nanosecond.
const WORK_OF_VIEW: u64 = 200;

impl Space<'_, '_> {
    pub(in crate::listing::views) fn first_views(&mut self) -> Flow<Vec<View>> {
        let mut all = Vec::new();
        for (position, layout) in self.layouts.clone().iter().enumerate() {
            let locals = layout.slots().map(|_| Item::default()).collect();
            let mut views = vec![View {
                layout: position as u16,
                leaders: 0,
                locals,
                letters: SmallVec::new(),
            }];
            for me in layout.slots() {
                let mut sequels = Vec::new();
                for outcome in
                    self.interpret((layout, me), Purpose::Step, 0, |machine| machine.beginnings())?
                {
                    let beginning = self.stored(Trigger::Receive(0), &outcome);
                    views.iter().try_for_each(|view| {
                        self.apply(view, Some(me), 0, &beginning, &mut sequels)
                    })?;
                }
                views = sequels
                    .into_iter()
                    .filter_map(
                        |sequel| if let Sequel::View(view, _) = sequel { Some(view) } else { None },
                    )
                    .collect();
            }
            all.extend(views);
        }
        Ok(all)
    }

    /// The process in the slot `me` of `view`, as the receiver of any message or else in its present state.
    fn receiver(&mut self, view: &View, me: Slot, has_state: bool) -> Receiver {
        let state =
            has_state.then(|| self.blurred(view.locals[usize::from(me)].value, Naming::only(me)));
        Receiver { titles: self.titles[usize::from(view.layout)][usize::from(me)], state }
    }

    /// Gives the sequels of the steps that need no message, and of the deliveries of messages that `view` keeps.
    pub(in crate::listing::views) fn kept_steps(
        &mut self,
        view: &View,
        sequels: &mut Vec<Sequel>,
    ) -> Flow<()> {
        for me in 0..self.width() {
            self.take(view, me, None, sequels)?;
        }
        for at in view.deliverable() {
            let Letter { to, message, is_repeated, .. } = view.letters[at];
            let kind = self.postage[message.value as usize].kind as usize;
            if self.abstraction.levels[kind] != Level::Counted {
                sequels.push(Sequel::Offer(
                    self.receiver(view, to, true),
                    self.blurred(message.value, Naming::only(to)),
                ));
            }
            let mut rest = view.clone();
            if is_repeated && self.abstraction.applies(Rule::Copies) {
                self.take(view, to, Some(message), sequels)?;
                rest.letters[at].is_repeated = false;
            } else if self.abstraction.holdings[kind] != Holding::ForEver {
                rest.letters.remove(at);
            }
            self.take(&rest, to, Some(message), sequels)?;
        }
        Ok(())
    }

    /// Gives the sequels of the deliveries of messages that `view` does not keep, of those offered `since` then.
    pub(in crate::listing::views) fn offered_steps(
        &mut self,
        view: &View,
        offers: &Offers,
        since: usize,
        sequels: &mut Vec<Sequel>,
    ) -> Flow<()> {
        let takes_offers = self.abstraction.applies(Rule::UnkeptMessages);
        for (me, has_state) in
            (0..self.width()).filter(|_| takes_offers).cartesian_product([false, true])
        {
            for offer in offers.to(self.receiver(view, me, has_state), since) {
                for &value in self.lifted(me, offer)?.iter() {
                    self.take(view, me, Some(Item { value, stamps: 0 }), sequels)?;
                }
            }
        }
        self.charge(WORK_OF_VIEW)
    }

    /// Lets the process in the slot `me` receive `message`, or else take any step that needs none.
    fn take(
        &mut self,
        view: &View,
        me: Slot,
        message: Option<Item>,
        sequels: &mut Vec<Sequel>,
    ) -> Flow<()> {
        let local = view.locals[usize::from(me)];
        let own = local.stamps | message.map_or(0, |message| message.stamps);
        let moves = self.moves((
            view.layout,
            me,
            local.packed(own),
            message.map(|message| message.packed(own)),
        ))?;
        let is_unkept = message.is_some_and(|message| !self.keeps(message.value));
        let mut previous = None;
        for step in moves.iter() {
            let outward = Outward { slot: me, trigger: step.trigger, is_telling: step.is_telling };
            if step.is_outward && previous.replace(outward) != Some(outward) {
                sequels.push(Sequel::Outward(outward));
            }
            if !is_unkept
                || step.has_effect()
                || step.local != local.packed(own)
                || step.stamps.0 != own.count_ones()
            {
                self.apply(view, Some(me), own, step, sequels)?;
            }
        }
        self.charge(WORK_OF_VIEW / 4)
    }

    /// Gives the sequels of a `step` by the process `me`, which was given the stamps at the bits of `own`.
    pub(in crate::listing::views) fn apply(
        &mut self,
        view: &View,
        me: Option<Slot>,
        own: u32,
        step: &Move,
        sequels: &mut Vec<Sequel>,
    ) -> Flow<()> {
        let series = ((view.stamps() | own).count_ones(), own);
        let too_many = || Stop::Unknown(say!("proof-view-stamps"));
        if series.0 + step.stamps.0 - own.count_ones() >= u32::BITS {
            return Err(too_many());
        }
        let may_be_equal = self.abstraction.applies(Rule::EqualStamps);
        let mergers = match self.mergers.entry((series, step.stamps)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(
                view::mergers(series, step.stamps, may_be_equal).ok_or_else(too_many)?.into(),
            ),
        };
        for merger in mergers.clone().iter() {
            let mut next = View { leaders: view.leaders | step.leaders, ..view.clone() };
            next.restamp(|item| item.spread(merger.view));
            if let Some(me) = me {
                next.locals[usize::from(me)] = step.local.spread(merger.step);
            }
            for &(to, message) in &step.sends {
                self.send(&mut next, to, message.spread(merger.step), sequels)?;
            }
            let ranks = next.stamps();
            if ranks & (ranks + 1) != 0 {
                next.restamp(|item| item.packed(ranks));
            }
            sequels.push(Sequel::View(next, step.guess));
            self.charge(WORK_OF_VIEW)?;
        }
        Ok(())
    }

    fn send(
        &mut self,
        view: &mut View,
        to: Slot,
        message: Item,
        sequels: &mut Vec<Sequel>,
    ) -> Flow<()> {
        let Postage { kind, sender, is_kept, may_be_kept, .. } =
            self.postage[message.value as usize];
        if !may_be_kept {
            sequels.push(Sequel::Offer(
                self.receiver(view, to, false),
                self.blurred(message.value, Naming::only(to)),
            ));
        }
        let (kind, is_for_ever) =
            (kind as usize, self.abstraction.holdings[kind as usize] == Holding::ForEver);
        let is_copy =
            view.letters.iter().any(|letter| (letter.to, letter.message) == (to, message));
        if is_kept && !(is_copy && is_for_ever) {
            view.post(self.letter(to, message));
            let is_counted = self.abstraction.levels[kind] == Level::Counted;
            let inbox = view
                .letters
                .iter()
                .filter(|letter| letter.to == to)
                .map(|letter| self.postage[letter.message.value as usize]);
            let rivals = inbox.filter(|other| {
                other.kind as usize == kind && (is_counted || other.sender == sender)
            });
            if rivals.count() > (if is_counted { 1 } else { MAX_LETTERS })
                || is_copy && self.abstraction.refuses_copies(kind)
            {
                self.abstraction.lower(&self.values[message.value as usize]);
                return Err(Stop::Restart);
            }
        }
        Ok(())
    }
}
