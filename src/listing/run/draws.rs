//! Offers the members of a collection to a chooser, for `choose`, `toss` and `var x in S`.

use super::evaluator::Evaluator;
use super::{RunResult, Runnable, run_error};
use crate::listing::expression::{Expression, Form};
use crate::listing::source::Span;
use crate::listing::syntax::{Draw, Operator};
use crate::listing::value::{Collection, Shape, Value};
use crate::model::choice::{Chooser, Odds, Options};
use crate::model::value::{Processes, Value as Shown};

/// The most sides of a coin. A choice is recorded as a position in 32 bits.
const MAX_SIDES: u64 = u32::MAX as u64;

enum Members<'a> {
    Of(&'a Collection),
    /// A range that is not built, since a coin may have very many sides.
    Range {
        first: i64,
        count: usize,
    },
}

struct Offer<'a> {
    members: Members<'a>,
    odds: Odds<'a>,
    /// Where the members have processes that are written by name.
    processes: &'a dyn Fn() -> Processes,
}

impl Offer<'_> {
    fn member(&self, position: usize) -> Value {
        match self.members {
            Members::Of(whole) => whole.members().nth(position).cloned().unwrap_or_default(),
            Members::Range { first, .. } => Value::Integer(first + position as i64),
        }
    }

    fn picked(&self, chooser: &mut dyn Chooser) -> RunResult<Value> {
        let member = self.member(chooser.pick(self));
        if chooser.is_overrun() {
            run_error!(say!("listing-too-many-choices"));
        }
        Ok(member)
    }
}

impl Options for Offer<'_> {
    fn count(&self) -> usize {
        match self.members {
            Members::Of(whole) => whole.len(),
            Members::Range { count, .. } => count,
        }
    }

    fn value(&self, position: usize) -> Shown {
        match (self.processes)() {
            Processes::Parts(parts) => self.member(position).shown().with_processes(&parts[0]),
            _ => self.member(position).shown(),
        }
    }

    fn values(&self) -> Box<dyn Iterator<Item = Shown> + '_> {
        Box::new((0..self.count()).map(|position| self.value(position)))
    }

    fn odds(&self) -> Odds<'_> {
        self.odds
    }
}

/// The member of `options` that `chooser` picks. The program has the expression that gave them at `span`.
pub(super) fn choose(
    options: &Value,
    (program, span): (&Runnable, Span),
    chooser: &mut dyn Chooser,
) -> RunResult<Value> {
    pick(options, Odds::Adversary, &|| program.processes_at(span), chooser)
}

pub(super) fn pick(
    options: &Value,
    odds: Odds,
    processes: &dyn Fn() -> Processes,
    chooser: &mut dyn Chooser,
) -> RunResult<Value> {
    let members = options.collection()?;
    if members.len() == 0 {
        run_error!(say!("choice-is-empty", value = options.described()));
    }
    Offer { members: Members::Of(members), odds, processes }.picked(chooser)
}

/// The values of a map, which must be fit to weigh the sides of a coin.
fn weights(sides: &Collection) -> RunResult<Vec<u64>> {
    let mut total = 0u64;
    let weight = |[side, weight]: &[Value; 2]| match *weight {
        Value::Integer(weight @ 1..) if let Some(sum) = total.checked_add(weight as u64) => {
            total = sum;
            Ok(weight as u64)
        }
        Value::Integer(1..) => run_error!(say!("coin-weights-overflow")),
        _ => run_error!(say!("coin-weight-computed", side, weight)),
    };
    sides.parts().as_chunks().0.iter().map(weight).collect()
}

impl Evaluator<'_> {
    pub(super) fn draw(
        &mut self,
        options: &Expression,
        draw: Draw,
        variables: &[Value],
        chooser: &mut dyn Chooser,
    ) -> RunResult<Value> {
        let program = self.program;
        let processes = &|| program.processes_at(options.span);
        if let (Draw::Toss, Form::Binary(Operator::Range, ends)) = (draw, &options.form) {
            let (first, last) = (
                self.value(&ends[0], variables)?.integer()?,
                self.value(&ends[1], variables)?.integer()?,
            );
            if first > last {
                run_error!(say!("choice-is-empty", value = format!("{first}..{last}")));
            } else if last.abs_diff(first) >= MAX_SIDES {
                run_error!(say!("coin-too-many-sides", most = MAX_SIDES));
            }
            let members = Members::Range { first, count: last.abs_diff(first) as usize + 1 };
            return Offer { members, odds: Odds::Even, processes }.picked(chooser);
        }
        let options = self.value(options, variables)?;
        match (draw, options.shape()) {
            (Draw::Choose, _) => pick(&options, Odds::Adversary, processes, chooser),
            (Draw::Toss, Some(Shape::Map)) => {
                pick(&options, Odds::Weighted(&weights(options.collection()?)?), processes, chooser)
            }
            (Draw::Toss, _) => pick(&options, Odds::Even, processes, chooser),
        }
    }
}
