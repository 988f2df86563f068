//! Abstract values: what is known of a true value when only a few processes are named.

use std::rc::Rc;
use std::sync::Arc;

use crate::listing::symbol::Symbol;
use crate::listing::value::{Record, Shape};

/// The position of a named process in its view.
pub(super) type Slot = u8;
/// A named process, or else `None` for any that is not named.
pub(super) type Who = Option<Slot>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Value {
    None,
    Bool(bool),
    Infinity,
    Symbol(Symbol),
    Integer(i64),
    /// The number of a process.
    Process(Who),
    /// The id of a process, by its rank. The process in slot `s` has the rank `2s + 1`, and the even
    /// ranks stand for the unnamed ids before, between and after those.
    Id(u8),
    /// A positive integer, known only by its order among the other stamps.
    Stamp(u8),
    Count(Count),
    /// Some integer that is no less than this. The least `i8` says nothing.
    AtLeast(i8),
    Tuple(Rc<Tuple>),
    Many(Rc<Many>),
    Any,
}

/// An integer that is `offset` plus the size of a set of processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Count {
    pub(super) offset: i8,
    /// One bit for each named process in the set.
    pub(super) named: u8,
    pub(super) unnamed: Share,
}

/// How many of the unnamed processes are in a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Share {
    None,
    Unknown,
    All,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Tuple {
    pub(super) tag: Tag,
    pub(super) parts: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Tag {
    Plain,
    Record(Arc<Record>),
    /// A key of a map, and its value.
    Entry,
    /// The sender of a message of this kind, and its fields.
    Message(u32),
    /// The locals of a handler that waits at this point.
    Waiting(Thread),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Thread {
    pub(super) next: usize,
    /// Where the locals of the running routine begin.
    pub(super) base: usize,
    /// For each call that is open, the position to return to and the base of the caller's locals.
    pub(super) callers: Vec<(usize, usize)>,
}

/// A list, a set or a map. The members of a map are entries.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Many {
    pub(super) shape: Shape,
    /// Members that it certainly has. Each is [exact](Value::is_exact), and a list has them in this order.
    pub(super) sure: Vec<Value>,
    /// Each of its other members is covered by one of these. A view leaves them out, since its forms give them.
    pub(super) maybe: Vec<Value>,
    /// Whether it is a set that has every unnamed process.
    pub(super) has_unnamed: bool,
}

impl Many {
    pub(super) fn empty(shape: Shape) -> Self {
        Self { shape, sure: Vec::new(), maybe: Vec::new(), has_unnamed: false }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sure.is_empty() && self.maybe.is_empty()
    }

    /// Notes that it may have members that `pattern` covers.
    pub(super) fn allow(&mut self, pattern: Value) {
        if let Err(at) = self.maybe.binary_search(&pattern) {
            self.maybe.insert(at, pattern);
        }
    }

    /// Forgets which members it has, in what order and how often.
    pub(super) fn shuffled(mut self) -> Self {
        std::mem::take(&mut self.sure).into_iter().for_each(|member| self.allow(member));
        Self { has_unnamed: false, ..self }
    }
}

impl From<Many> for Value {
    fn from(many: Many) -> Self {
        Self::Many(Rc::new(many))
    }
}

/// Gives each named process a new slot, or makes it unnamed. The slots keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Naming {
    /// One bit for each slot that stays named.
    pub(super) kept: u8,
}

impl Naming {
    pub(super) const SAME: Self = Self { kept: u8::MAX };

    pub(super) fn without(slot: Slot) -> Self {
        Self { kept: !(1 << slot) }
    }

    pub(super) fn only(slot: Slot) -> Self {
        Self { kept: 1 << slot }
    }

    fn below(self, slot: Slot) -> Slot {
        (self.kept & ((1 << slot) - 1)).count_ones() as Slot
    }

    pub(super) fn of(self, slot: Slot) -> Who {
        (self.kept >> slot & 1 == 1).then(|| self.below(slot))
    }

    /// A set of slots, with one bit for each, under the new names.
    pub(super) fn of_bits(self, slots: u8) -> u8 {
        let members = (0..8).filter(|slot| slots >> slot & 1 == 1);
        members.filter_map(|slot| self.of(slot)).fold(0, |bits, slot| bits | 1 << slot)
    }
}

impl Value {
    pub(super) const NUMBER: Self = Self::AtLeast(i8::MIN);
    pub(super) const POSITIVE: Self = Self::AtLeast(1);
    pub(super) const OTHER: Self = Self::Process(None);

    pub(super) fn tuple(tag: Tag, parts: Vec<Self>) -> Self {
        Self::Tuple(Rc::new(Tuple { tag, parts }))
    }

    pub(super) fn id_of(slot: Slot) -> Self {
        Self::Id(2 * slot + 1)
    }

    /// The parts of a tuple. Any other value has none.
    pub(super) fn parts(&self) -> &[Self] {
        if let Self::Tuple(tuple) = self { &tuple.parts } else { &[] }
    }

    /// What a loop over a collection gives for this member: the key of an entry, or else the member itself.
    pub(super) fn key(&self) -> &Self {
        match self {
            Self::Tuple(entry) if entry.tag == Tag::Entry => &entry.parts[0],
            member => member,
        }
    }

    pub(super) fn is_message(&self) -> bool {
        matches!(self, Self::Tuple(tuple) if matches!(tuple.tag, Tag::Message(_)))
    }

    pub(super) fn is_number(&self) -> bool {
        use Value::{AtLeast, Count, Id, Integer, Process, Stamp};
        matches!(self, Integer(_) | Process(_) | Id(_) | Stamp(_) | Count(_) | AtLeast(_))
    }

    /// The process whose number or id this is.
    pub(super) fn owner(&self) -> Option<Who> {
        match *self {
            Self::Process(who) => Some(who),
            Self::Id(rank) => Some((rank % 2 == 1).then_some(rank / 2)),
            _ => None,
        }
    }

    /// Whether it stands for just one true value. For an entry, only the key counts.
    pub(super) fn is_exact(&self) -> bool {
        match self.key() {
            Self::None | Self::Bool(_) | Self::Infinity | Self::Symbol(_) => true,
            Self::Integer(_) | Self::Stamp(_) => true,
            name @ (Self::Process(_) | Self::Id(_)) => name.owner() != Some(None),
            Self::Tuple(tuple) => tuple.parts.iter().all(Self::is_exact),
            Self::Count(_) | Self::AtLeast(_) | Self::Many(_) | Self::Any => false,
        }
    }

    /// How many parts it has at all depths, with itself.
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Many(many) => {
                1 + many.sure.iter().chain(&many.maybe).map(Self::size).sum::<u64>()
            }
            other => 1 + other.parts().iter().map(Self::size).sum::<u64>(),
        }
    }

    fn visit(&self, see: &mut impl FnMut(&Self)) {
        match self {
            Self::Tuple(tuple) => tuple.parts.iter().for_each(|part| part.visit(see)),
            Self::Many(many) => {
                many.sure.iter().chain(&many.maybe).for_each(|part| part.visit(see))
            }
            leaf => see(leaf),
        }
    }

    /// This value with `change` applied to each of its leaves, and `finish` to each of its collections.
    fn rebuilt(&self, change: &impl Fn(&Self) -> Self, finish: &impl Fn(Many) -> Many) -> Self {
        let all = |parts: &[Self]| parts.iter().map(|part| part.rebuilt(change, finish)).collect();
        match self {
            Self::Tuple(tuple) => Self::tuple(tuple.tag.clone(), all(&tuple.parts)),
            Self::Many(many) => {
                let mut new = Many { sure: all(&many.sure), maybe: all(&many.maybe), ..**many };
                new.maybe.sort();
                new.maybe.dedup();
                if new.shape != Shape::List {
                    new.sure.sort();
                }
                finish(new).into()
            }
            leaf => change(leaf),
        }
    }

    /// This value with `change` applied to each leaf. A member that is then not exact becomes a pattern.
    pub(super) fn mapped(&self, change: &impl Fn(&Self) -> Self) -> Self {
        self.rebuilt(change, &|mut many| {
            let inexact = Vec::from_iter(many.sure.extract_if(.., |member| !member.is_exact()));
            inexact.into_iter().for_each(|member| many.allow(member));
            many
        })
    }

    /// One bit for each stamp in it.
    pub(super) fn stamps(&self) -> u64 {
        let mut stamps = 0;
        self.visit(&mut |leaf| {
            if let Self::Stamp(stamp) = leaf {
                stamps |= 1 << stamp;
            }
        });
        stamps
    }

    pub(super) fn restamped(&self, new: impl Fn(u8) -> u8) -> Self {
        self.mapped(&|leaf| match *leaf {
            Self::Stamp(stamp) => Self::Stamp(new(stamp)),
            _ => leaf.clone(),
        })
    }

    /// This value, with each stamp as just some positive integer.
    pub(super) fn unstamped(&self) -> Self {
        self.mapped(&|leaf| if let Self::Stamp(_) = leaf { Self::POSITIVE } else { leaf.clone() })
    }

    /// A value of a view, as a view with the fewer names of `naming` holds it.
    pub(super) fn projected(&self, naming: Naming) -> Self {
        let change = |leaf: &Self| match *leaf {
            Self::Process(who) => Self::Process(who.and_then(|slot| naming.of(slot))),
            Self::Id(rank) => {
                let is_named = rank % 2 == 1 && naming.of(rank / 2).is_some();
                Self::Id(2 * naming.below(rank / 2) + u8::from(is_named))
            }
            Self::Count(count) => {
                Self::Count(Count { named: naming.of_bits(count.named), ..count })
            }
            _ => leaf.clone(),
        };
        self.rebuilt(&change, &|mut many| {
            many.sure.retain(Self::is_exact);
            Many { maybe: Vec::new(), ..many }
        })
    }

    /// A value of a view, without the members of its collections.
    pub(super) fn emptied(&self) -> Self {
        self.rebuilt(&Self::clone, &|many| Many::empty(many.shape))
    }
}
