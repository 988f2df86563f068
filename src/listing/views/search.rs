//! Adds views until no step gives a new one.

use super::judge::Judge;
use super::offers::Offers;
use super::outsiders::{BySlot, Outsiders};
use super::space::{Sequel, Space};
use super::step::{Flow, Stop};
use super::view::{Table, View};
use crate::listing::source::Span;
use crate::model::limits::Limit;

/// The limits on time and memory are looked at once in so many views.
const VIEWS_PER_LOOK: usize = 1024;

/// Why a goal is not proved.
#[derive(Clone, Debug)]
pub(super) enum Doubt {
    /// A view may break it. The span is the last condition on the way there that the values did not settle.
    BadView(Option<Span>),
    Beyond(String),
    Limit(Limit),
}

/// Views and offers that claim to cover every reachable state.
#[derive(Default)]
pub(super) struct Cover {
    pub(super) views: Table<View>,
    pub(super) offers: Offers,
}

/// What has been done with a view.
struct Progress {
    guess: Option<Span>,
    faces: BySlot,
    /// How many offers there were when it last took those, and the first round of outsiders that it has not met.
    offers: usize,
    round: u32,
}

struct Search<'r, 'a, 's> {
    space: &'r mut Space<'a, 's>,
    doubts: &'r mut [Option<Doubt>],
    cover: Cover,
    progress: Vec<Progress>,
    outsiders: Outsiders,
    judge: Judge,
}

/// Finds the cover, and a doubt for each goal that it does not prove. It stops early once all are in doubt.
pub(super) fn search(space: &mut Space, doubts: &mut [Option<Doubt>]) -> Flow<Cover> {
    let (outsiders, (cover, progress, judge)) = (Outsiders::new(space), Default::default());
    let mut search = Search { space, doubts, cover, progress, outsiders, judge };
    match search.run() {
        Ok(()) | Err(Stop::Dead) => Ok(search.cover),
        Err(stop) => Err(stop),
    }
}

impl Search<'_, '_, '_> {
    fn run(&mut self) -> Flow<()> {
        for view in self.space.first_views()? {
            self.add(view, None)?;
        }
        let (mut expanded, mut sequels) = (0, Vec::new());
        loop {
            // Each sweep takes the new views too, so it ends with every view expanded.
            let (mut at, offers) = (0, self.cover.offers.len());
            while at < self.cover.views.len() {
                let (view, offers) = (&self.cover.views[at], &self.cover.offers);
                if at == expanded {
                    self.space.kept_steps(view, &mut sequels)?;
                    expanded += 1;
                }
                let since = std::mem::replace(&mut self.progress[at].offers, offers.len());
                if since < offers.len() {
                    self.space.offered_steps(view, offers, since, &mut sequels)?;
                }
                self.absorb(at, &mut sequels)?;
                at += 1;
            }
            let round = self.outsiders.end_round();
            for at in 0..expanded {
                let Progress { faces, round: since, .. } = &mut self.progress[at];
                let since = std::mem::replace(since, round + 1);
                self.outsiders.steps(
                    self.space,
                    (&self.cover.views[at], faces),
                    since,
                    &mut sequels,
                )?;
                self.absorb(at, &mut sequels)?;
            }
            if (self.cover.views.len(), self.cover.offers.len()) == (expanded, offers) {
                return Ok(());
            }
        }
    }

    /// Adds the `sequels` of the view at this position.
    fn absorb(&mut self, at: usize, sequels: &mut Vec<Sequel>) -> Flow<()> {
        if at.is_multiple_of(VIEWS_PER_LOOK) {
            self.space.watch.look_again().map_err(Stop::Limit)?;
        }
        for sequel in sequels.drain(..) {
            match sequel {
                Sequel::View(view, guess) => self.add(view, guess.or(self.progress[at].guess))?,
                Sequel::Offer(receiver, message) => self.cover.offers.add(receiver, message),
                Sequel::Outward(step) => {
                    self.outsiders.add(
                        self.space,
                        (&self.cover.views[at], &self.progress[at].faces),
                        step,
                    );
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, view: View, guess: Option<Span>) -> Flow<()> {
        let (at, true) = self.cover.views.insert_full(view) else { return Ok(()) };
        let view = &self.cover.views[at];
        self.progress.push(Progress {
            guess,
            faces: self.outsiders.faces(self.space, view)?,
            offers: 0,
            round: 0,
        });
        for (goal, doubt) in self.doubts.iter_mut().enumerate().filter(|(_, doubt)| doubt.is_none())
        {
            *doubt = match self.judge.may_break(self.space, view, goal) {
                Err(Stop::Unknown(reason)) => Some(Doubt::Beyond(reason)),
                may_break => may_break?.then_some(Doubt::BadView(guess)),
            };
        }
        if self.doubts.iter().all(Option::is_some) { Err(Stop::Dead) } else { Ok(()) }
    }
}
