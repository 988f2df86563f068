//! Free choices: a handler offers the options, and the engine picks.

use rand::RngExt;
use serde::Serialize;

use super::panics::abandon;
use super::random::Random;
use super::value::Value;

/// An engine's way to settle choices: by a draw, by a schedule, or each in turn.
pub(crate) trait Chooser {
    /// The position of the option to take. There is at least one.
    fn pick(&mut self, options: &dyn Options) -> usize;

    /// Whether the step has made more choices than it may, and must be ended.
    fn is_overrun(&self) -> bool {
        false
    }
}

/// The options of one choice. They are only displayed if the chooser asks.
pub(crate) trait Options {
    fn count(&self) -> usize;
    fn value(&self, position: usize) -> Value;
    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_>;

    fn odds(&self) -> Odds<'_> {
        Odds::Adversary
    }
}

/// What settles a choice.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Odds<'a> {
    Adversary,
    /// A coin, whose sides are equally likely.
    Even,
    /// A coin with these weights. All are above zero, and their sum fits.
    Weighted(&'a [u64]),
}

/// One choice as it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fork {
    pub(crate) position: u32,
    /// For a toss, the weight of this side and that of all sides.
    pub(crate) odds: Option<(u64, u64)>,
}

struct Offered<I> {
    options: I,
    count: usize,
}

impl<I: Iterator<Item: Serialize> + Clone> Options for Offered<I> {
    fn count(&self) -> usize {
        self.count
    }

    fn value(&self, position: usize) -> Value {
        Value::of(&self.options.clone().nth(position))
    }

    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        Box::new(self.options.clone().map(|option| Value::of(&option)))
    }
}

pub(super) fn choose<I>(chooser: &mut dyn Chooser, options: I) -> I::Item
where
    I: Iterator<Item: Serialize> + Clone,
{
    let mut offered = Offered { count: options.clone().count(), options };
    if offered.count == 0 {
        abandon(say!("had-nothing-to-choose"));
    }
    let position = chooser.pick(&offered);
    if chooser.is_overrun() {
        abandon(say!("made-too-many-choices"));
    }
    offered.options.nth(position).expect("the options are the same each time they are listed")
}

impl Chooser for Random {
    fn pick(&mut self, options: &dyn Options) -> usize {
        let Odds::Weighted(weights) = options.odds() else {
            return self.random_range(0..options.count() as u64) as usize;
        };
        let mut drawn = self.random_range(0..weights.iter().sum::<u64>());
        weights
            .iter()
            .take_while(|&&weight| drawn.checked_sub(weight).map(|rest| drawn = rest).is_some())
            .count()
    }
}

/// Records what another chooser picks.
pub(crate) struct Noting<'a> {
    chooser: &'a mut dyn Chooser,
    pub(crate) chosen: Vec<Value>,
    /// The positions in `chosen` of the tosses.
    pub(crate) tossed: Vec<usize>,
}

impl<'a> Noting<'a> {
    pub(crate) fn new(chooser: &'a mut dyn Chooser) -> Self {
        Self { chooser, chosen: Vec::new(), tossed: Vec::new() }
    }
}

impl Chooser for Noting<'_> {
    fn pick(&mut self, options: &dyn Options) -> usize {
        let position = self.chooser.pick(options);
        self.tossed.extend((options.odds() != Odds::Adversary).then_some(self.chosen.len()));
        self.chosen.push(options.value(position));
        position
    }

    fn is_overrun(&self) -> bool {
        self.chooser.is_overrun()
    }
}

/// Each choice in words, such as `tosses 1`. `tossed` are the positions of the tosses among those `chosen`.
pub(crate) fn remarks(
    chosen: &[Value],
    tossed: &[usize],
    shown: impl Fn(&Value) -> String,
) -> impl Iterator<Item = String> {
    chosen.iter().enumerate().map(move |(position, value)| {
        let value = shown(value);
        if tossed.contains(&position) {
            say!("remark-tosses", value)
        } else {
            say!("remark-chooses", value)
        }
    })
}

/// Picks these positions in turn, or the last option if one is too large. After them, picks the first.
pub(crate) struct Given<'a>(pub(crate) &'a [u32]);

impl Chooser for Given<'_> {
    fn pick(&mut self, options: &dyn Options) -> usize {
        self.0.split_off_first().map_or(0, |&position| (position as usize).min(options.count() - 1))
    }
}

/// Records the positions that another chooser picks.
pub(crate) struct Counting<'a>(pub(crate) &'a mut dyn Chooser, pub(crate) &'a mut Vec<u32>);

impl Chooser for Counting<'_> {
    fn pick(&mut self, options: &dyn Options) -> usize {
        let position = self.0.pick(options);
        self.1.push(position as u32);
        position
    }
}

/// The most choices that an [`Odometer`] lets one step make.
const MAX_CHOICES: usize = 1000;

/// Counts through every combination of a handler's choices, the last choice turning fastest.
#[derive(Default)]
pub(crate) struct Odometer {
    /// Each choice, with its number of options.
    pub(crate) digits: Vec<(Fork, usize)>,
    pub(crate) used: usize,
    /// Whether the same earlier choices led to a different number of options than before.
    pub(crate) is_inconsistent: bool,
    pub(crate) overrun: bool,
}

impl Odometer {
    /// Rewinds to the first choice of the current combination.
    pub(crate) fn rewound(&mut self) -> &mut Self {
        (self.used, self.overrun) = (0, false);
        self
    }

    /// Turns to the next combination, if there is one.
    pub(crate) fn advance(&mut self) -> bool {
        while let Some((taken, options)) = self.digits.pop() {
            if taken.position as usize + 1 < options {
                self.digits.push((Fork { position: taken.position + 1, ..taken }, options));
                return true;
            }
        }
        false
    }
}

impl Chooser for Odometer {
    fn pick(&mut self, options: &dyn Options) -> usize {
        if self.used == MAX_CHOICES {
            self.overrun = true;
            return 0;
        }
        if self.used == self.digits.len() {
            self.digits.push((Fork { position: 0, odds: None }, options.count()));
        }
        let (taken, expected) = &mut self.digits[self.used];
        self.used += 1;
        self.is_inconsistent |= *expected != options.count();
        let position = (taken.position as usize).min(options.count() - 1);
        taken.odds = match options.odds() {
            Odds::Adversary => None,
            Odds::Even => Some((1, options.count() as u64)),
            Odds::Weighted(weights) => Some((weights[position], weights.iter().sum())),
        };
        position
    }

    fn is_overrun(&self) -> bool {
        self.overrun
    }
}
