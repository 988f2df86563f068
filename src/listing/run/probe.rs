//! Notes how the number of the round, and which variables, could have decided what a step did.
//!
//! A step is tried in some round, and again many periods later. Suppose that each integer in it grows by a fixed amount
//! in each period. Then a comparison that goes the same way both times goes that way in between too. The marks show that
//! this is so: what is divided grows by a multiple of the divisor, and any other use is of a value that does not change.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use itertools::Itertools;

use crate::listing::syntax::{Comparison, Operator};
use crate::listing::value::Value;

/// How many periods later the second trial is.
pub(super) const FAR: i64 = 1 << 31;
/// A process whose rounds repeat less often than this is never taken to rest.
pub(super) const MAX_PERIOD: i64 = 1000;

#[derive(PartialEq)]
enum Mark {
    Order(Ordering),
    Division { dividend: i64, divisor: i64 },
    Fixed(Value),
}

#[derive(Default)]
pub(super) struct Probe {
    pub(super) has_read_round: bool,
    marks: Vec<Mark>,
    /// The slots of the variables that the step has read.
    pub(super) read: RefCell<BTreeSet<usize>>,
}

impl Probe {
    #[cold]
    pub(super) fn note_read(&self, slot: usize) {
        self.read.borrow_mut().insert(slot);
    }

    #[cold]
    pub(super) fn note_comparison(&mut self, comparison: Comparison, a: &Value, b: &Value) {
        match (comparison, b) {
            (Comparison::In | Comparison::NotIn, Value::Collection(whole)) => {
                self.marks.extend(whole.members().map(|member| Mark::Order(a.cmp(member))));
            }
            _ => self.marks.push(Mark::Order(a.cmp(b))),
        }
    }

    /// Notes the order of the arguments of `min` or its kin, among themselves and against zero.
    pub(super) fn note_operands(&mut self, values: &[Value]) {
        let zero = [Value::Integer(0)];
        self.marks.extend(
            values.iter().chain(&zero).array_combinations().map(|[a, b]| Mark::Order(a.cmp(b))),
        );
    }

    #[cold]
    pub(super) fn note_arithmetic(&mut self, operator: Operator, a: i64, b: i64) {
        match operator {
            Operator::Divide | Operator::Modulo => {
                self.marks.push(Mark::Division { dividend: a, divisor: b })
            }
            Operator::Multiply => {
                self.note_fixed(&[Value::Integer(if a.unsigned_abs() < b.unsigned_abs() {
                    a
                } else {
                    b
                })])
            }
            _ => {}
        }
    }

    /// Notes values that go into a collection, or pick something out of one.
    #[cold]
    pub(super) fn note_fixed(&mut self, values: &[Value]) {
        self.marks.extend(values.iter().filter(|_| self.has_read_round).cloned().map(Mark::Fixed));
    }

    /// By how much the period must be multiplied, for this trial and the `far` one to stand for all between.
    /// That is 1 if they do already, and `None` if they differ in some other way.
    pub(super) fn missing_factor(&self, far: &Self) -> Option<i64> {
        for pair in self.marks.iter().zip_longest(&far.marks) {
            match pair.both()? {
                (
                    &Mark::Division { dividend, divisor },
                    &Mark::Division { dividend: later, divisor: same },
                ) if divisor == same => {
                    let growth = (i128::from(later) - i128::from(dividend)) / i128::from(FAR);
                    let factor = (1..=MAX_PERIOD).find(|&times| {
                        (growth * i128::from(times)).checked_rem(divisor.into()) == Some(0)
                    })?;
                    if factor > 1 {
                        return Some(factor);
                    }
                }
                (near, far) => (near == far).then_some(())?,
            }
        }
        Some(1)
    }
}
