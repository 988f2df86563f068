//! Free choices: a handler offers the options, and the engine picks.

use rand::RngExt;
use serde::Serialize;

use super::guard::abandon;
use super::random::Random;
use super::value::Value;

/// An engine's way to settle choices: by a draw, by a schedule, or each in turn.
pub(crate) trait Chooser {
    /// The position of the option to take. There is at least one.
    fn pick(&mut self, options: &dyn Options) -> usize;
}

/// The options of one choice. They are only displayed if the chooser asks.
pub(crate) trait Options {
    fn count(&self) -> usize;
    fn value(&self, position: usize) -> Value;
    fn values(&self) -> Box<dyn Iterator<Item = Value> + '_>;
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
        abandon("had nothing to choose from");
    }
    let position = chooser.pick(&offered);
    offered.options.nth(position).expect("the options are the same each time they are listed")
}

impl Chooser for Random {
    fn pick(&mut self, options: &dyn Options) -> usize {
        self.random_range(0..options.count() as u64) as usize
    }
}

/// Notes what another chooser picks.
pub(crate) struct Noting<'a> {
    pub(crate) chooser: &'a mut dyn Chooser,
    pub(crate) chosen: Vec<Value>,
}

impl Chooser for Noting<'_> {
    fn pick(&mut self, options: &dyn Options) -> usize {
        let position = self.chooser.pick(options);
        self.chosen.push(options.value(position));
        position
    }
}
