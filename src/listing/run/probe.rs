//! Notes how the number of the round, and which variables, could have decided what a step did.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use itertools::Itertools;

use crate::listing::syntax::Comparison;
use crate::listing::value::Value;

/// A process whose rounds repeat less often than this is never taken to rest.
pub(super) const MAX_PERIOD: i64 = 1000;

#[derive(Default, PartialEq)]
pub(super) struct Probe {
    pub(super) has_read_round: bool,
    orders: Vec<Ordering>,
    /// What was divided by after the number had been read. A step may repeat with any of these as its period.
    divisors: Vec<i64>,
    /// The slots of the variables that the step has read.
    pub(super) read: RefCell<BTreeSet<usize>>,
}

impl Probe {
    #[cold]
    pub(super) fn note_read(&self, slot: usize) {
        self.read.borrow_mut().insert(slot);
    }

    pub(super) fn note_comparison(&mut self, comparison: Comparison, a: &Value, b: &Value) {
        match (comparison, b) {
            (Comparison::In | Comparison::NotIn, Value::Collection(whole)) => {
                self.orders.extend(whole.members().map(|member| a.cmp(member)));
            }
            _ => self.orders.push(a.cmp(b)),
        }
    }

    /// Notes the order of the arguments of `min` or its kin, among themselves and against zero.
    pub(super) fn note_operands(&mut self, values: &[Value]) {
        let members = if let [Value::Collection(whole)] = values { whole.parts() } else { values };
        let zero = [Value::Integer(0)];
        self.orders.extend(members.iter().chain(&zero).array_combinations().map(|[a, b]| a.cmp(b)));
    }

    pub(super) fn note_divisor(&mut self, divisor: i64) {
        self.divisors.extend(self.has_read_round.then_some(divisor.saturating_abs().max(1)));
    }

    /// The least multiple of `period` with which the step repeats. Past the limit, it is only too large.
    pub(super) fn period(&self, period: i64) -> i64 {
        let multiple = |period: i64, &divisor: &i64| {
            (1..=MAX_PERIOD)
                .map(|times| period.saturating_mul(times))
                .find(|both| both % divisor == 0)
                .unwrap_or(i64::MAX)
        };
        self.divisors.iter().fold(period, multiple)
    }
}
