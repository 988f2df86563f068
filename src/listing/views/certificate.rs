//! Confirms a proof, in one pass that shares no queue, index or shortcut with the search.

use super::judge::Judge;
use super::outsiders::Outsiders;
use super::search::Cover;
use super::space::{Sequel, Space};
use super::step::Flow;

/// Whether `cover` has the first views, is closed under every step, and is safe for each of the `goals`.
pub(super) fn confirms(space: &mut Space, cover: &Cover, goals: &[usize]) -> Flow<bool> {
    let (mut outsiders, mut judge) = (Outsiders::new(space), Judge::default());
    let (mut sequels, mut all_faces) = (Vec::new(), Vec::new());
    let mut is_proof = space.first_views()?.iter().all(|view| cover.views.contains(view));
    for view in &cover.views {
        for &goal in goals {
            is_proof &= !judge.may_break(space, view, goal)?;
        }
        let faces = outsiders.faces(space, view)?;
        space.kept_steps(view, &mut sequels)?;
        space.offered_steps(view, &cover.offers, 0, &mut sequels)?;
        for sequel in sequels.drain(..) {
            match sequel {
                Sequel::Outward(step) => outsiders.add(space, (view, &faces), step),
                other => is_proof &= has(cover, &other),
            }
        }
        all_faces.push(faces);
    }
    outsiders.end_round();
    for (view, faces) in cover.views.iter().zip(&all_faces) {
        outsiders.steps(space, (view, faces), 0, &mut sequels)?;
        is_proof &= sequels.drain(..).all(|sequel| has(cover, &sequel));
    }
    Ok(is_proof)
}

fn has(cover: &Cover, sequel: &Sequel) -> bool {
    match *sequel {
        Sequel::View(ref view, _) => cover.views.contains(view),
        Sequel::Offer(receiver, message) => cover.offers.contains(receiver, message),
        Sequel::Outward(..) => false,
    }
}
