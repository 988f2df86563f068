//! Finds the round after which the number of the round makes no difference, but for its remainders.

use super::evaluator::Evaluator;
use super::hearing::Horizon;
use crate::listing::expression::{Expression, Fact, Form};
use crate::listing::syntax::Operator;
use crate::listing::walk::{self, Node, Walk};

impl Evaluator<'_> {
    /// `None` unless the code at `roots` only compares `round` with constants, or takes it modulo constants.
    /// A constant may be added first. If the code never reads `round`, the last round is -1.
    pub(super) fn horizon(&mut self, roots: Vec<Node>) -> Option<Horizon> {
        let nodes = Walk::new(self.program).reach(roots);
        let (mut horizon, mut unexplained) = (Horizon { last: -1, period: 1 }, 0);
        for whole in nodes.into_iter().filter_map(Node::expression) {
            let sides = match whole.form {
                Form::Compare(..) | Form::Binary(Operator::Modulo, _) => whole.operands(),
                Form::Fact(Fact::Round) => {
                    unexplained += 1;
                    continue;
                }
                _ => continue,
            };
            let Some((at, offset)) =
                sides.iter().enumerate().find_map(|(at, side)| Some((at, self.offset(side)?)))
            else {
                continue;
            };
            unexplained -= 1;
            for (_, other) in sides.iter().enumerate().filter(|side| side.0 != at) {
                let mut value = self.constant_size(other)?;
                if !matches!(whole.form, Form::Compare(..)) {
                    let divisor =
                        u32::try_from(value).ok().filter(|&divisor| at == 0 && divisor > 0)?;
                    if !horizon.period.is_multiple_of(divisor) {
                        horizon.period = horizon.period.checked_mul(divisor)?;
                    }
                    value = 0;
                }
                horizon.last = horizon.last.max(value.checked_add(offset)?);
            }
        }
        (unexplained == 0).then_some(horizon)
    }

    /// If `side` is `round` with constants added or subtracted, a bound on how far it is from `round`.
    fn offset(&mut self, side: &Expression) -> Option<i64> {
        let (mut side, mut offset) = (side, 0_i64);
        while let (Form::Binary(Operator::Add | Operator::Subtract, _), &[left, right]) =
            (&side.form, &side.operands()[..])
        {
            (side, offset) = (left, offset.checked_add(self.constant_size(right)?)?);
        }
        matches!(side.form, Form::Fact(Fact::Round)).then_some(offset)
    }

    /// The absolute value of `side`, if it is an integer that is the same everywhere and at all times.
    fn constant_size(&mut self, side: &Expression) -> Option<i64> {
        let mut parts =
            walk::within([Node::Expression(side)]).into_iter().filter_map(Node::expression);
        parts
            .all(|part| {
                matches!(
                    part.form,
                    Form::Literal(_) | Form::Constant(_) | Form::Binary(..) | Form::Fact(Fact::N)
                )
            })
            .then_some(())?;
        self.settle_constants()
            .and_then(|()| self.value(side, &[]))
            .ok()?
            .integer()
            .ok()?
            .checked_abs()
    }
}
