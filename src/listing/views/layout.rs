//! Where the named processes stand in the system: round a ring, and at any places that the listing singles out.

use itertools::Itertools;

use super::value::{Naming, Slot, Who};

/// A process that the listing singles out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Landmark {
    Number(i64),
    /// The process numbered n.
    Last,
    /// The first initiator.
    Root,
}

/// What never changes about a few named processes. Their slots are in the order of their ids if the
/// listing reads ids, and otherwise in the order of their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    pub(super) width: Slot,
    /// Who each landmark is.
    pub(super) landmarks: Vec<Who>,
    /// On a ring, the named process that comes next after each, and whether that is its successor.
    pub(super) ring: Vec<(Slot, bool)>,
}

impl Layout {
    /// Every layout that `width` processes can have.
    pub(super) fn all(
        width: Slot,
        landmarks: &[Landmark],
        is_ring: bool,
        by_ids: bool,
    ) -> Vec<Self> {
        let places = landmarks.iter().map(|_| [None].into_iter().chain((0..width).map(Some)));
        let is_possible = |places: &Vec<Who>| {
            let named = landmarks.iter().zip(places).filter_map(|(&mark, &who)| Some((mark, who?)));
            let numbered = named.clone().filter_map(|(mark, slot)| match mark {
                Landmark::Number(number) => Some((number, slot)),
                Landmark::Last | Landmark::Root => None,
            });
            let is_in_order = || {
                named.clone().all(|(mark, slot)| mark != Landmark::Last || slot == width - 1)
                    && numbered.clone().all(|(number, slot)| i64::from(slot) < number)
                    && numbered.clone().sorted().map(|(_, slot)| slot).is_sorted()
            };
            numbered.clone().map(|(_, slot)| slot).all_unique() && (by_ids || is_in_order())
        };
        let rings = if is_ring { rings(width) } else { vec![Vec::new()] };
        let all = places.multi_cartesian_product().filter(is_possible).cartesian_product(rings);
        all.map(|(landmarks, ring)| Self { width, landmarks, ring }).collect()
    }

    pub(super) fn slots(&self) -> std::ops::Range<Slot> {
        0..self.width
    }

    pub(super) fn successor(&self, slot: Slot) -> Who {
        let (next, is_adjacent) = self.ring[usize::from(slot)];
        is_adjacent.then_some(next)
    }

    pub(super) fn predecessor(&self, slot: Slot) -> Who {
        self.slots().find(|&other| self.successor(other) == Some(slot))
    }

    /// The layout of the processes that `naming` keeps.
    pub(super) fn projected(&self, naming: Naming) -> Self {
        let kept = self.slots().filter(|&slot| naming.of(slot).is_some());
        let next = |slot: Slot| {
            let (mut next, mut is_adjacent) = self.ring[usize::from(slot)];
            loop {
                match naming.of(next) {
                    Some(named) => return (named, is_adjacent),
                    None => (next, is_adjacent) = (self.ring[usize::from(next)].0, false),
                }
            }
        };
        Self {
            width: kept.clone().count() as Slot,
            landmarks: self.landmarks.iter().map(|who| naming.of((*who)?)).collect(),
            ring: kept.filter(|_| !self.ring.is_empty()).map(next).collect(),
        }
    }
}

/// Every way to stand round a ring, which has at least three processes.
fn rings(width: Slot) -> Vec<Vec<(Slot, bool)>> {
    let orders = (1..width).permutations(usize::from(width) - 1);
    let adjacencies = 0..(1u8 << width) - u8::from(width < 3);
    let ring = |(rest, adjacent): (Vec<Slot>, u8)| {
        let order = [&[0], &rest[..], &[0]].concat();
        let links = order.into_iter().tuple_windows().sorted();
        links.map(|(slot, next): (Slot, Slot)| (next, adjacent >> slot & 1 == 1)).collect()
    };
    orders.cartesian_product(adjacencies).map(ring).collect()
}
