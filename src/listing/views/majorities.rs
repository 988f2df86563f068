//! Finds the conditions that can hold only if some set has a majority of the processes.
//!
//! Two majorities share a process. A property of two processes leaves a view of three with one name to
//! spare, so a view need not be judged unless it names such a process.

use crate::listing::expression::{BuiltIn, Expression, Fact, Form, Place};
use crate::listing::program::{Definition, Program};
use crate::listing::syntax::{Comparison, Operator};

/// Constants and functions are followed this deep.
const MAX_DEPTH: u8 = 8;

/// A variable whose size is more than n / 2 if `condition` holds, or else whose value is. The flag is
/// true for its size.
pub(super) fn majority(program: &Program, condition: &Expression) -> Option<(usize, bool)> {
    within(program, condition, MAX_DEPTH)
}

fn within(program: &Program, condition: &Expression, depth: u8) -> Option<(usize, bool)> {
    let depth = depth.checked_sub(1)?;
    match &condition.form {
        Form::Binary(Operator::And, operands) => {
            operands.iter().find_map(|operand| within(program, operand, depth))
        }
        Form::Call { .. } => within(program, definition(program, condition)?, depth),
        Form::Compare(left, rest) => {
            let (count, bound, is_strict) = match &rest[..] {
                [(Comparison::Greater, right)] => (&**left, right, true),
                [(Comparison::AtLeast | Comparison::Equal, right)] => (&**left, right, false),
                [(Comparison::Less, right)] => (right, &**left, true),
                [(Comparison::AtMost, right)] => (right, &**left, false),
                _ => return None,
            };
            let (count, factor) = match &count.form {
                Form::Binary(Operator::Multiply, operands) => {
                    let other =
                        operands.iter().position(|operand| program.literal(operand) == Some(2))?;
                    (&operands[1 - other], 2)
                }
                _ => (count, 1),
            };
            let (slope, offset) = doubled(program, bound, depth)?;
            let variable = |read: &Expression| {
                if let Form::Read(Place::Variable(slot)) = read.form { Some(slot) } else { None }
            };
            let found = match &count.form {
                Form::BuiltIn(BuiltIn::Size, arguments) => (variable(&arguments[0])?, true),
                _ => (variable(count)?, false),
            };
            (slope >= factor && offset + 2 * i128::from(is_strict) > 0).then_some(found)
        }
        _ => None,
    }
}

/// The expression that a constant, or a function with no parameter, stands for.
fn definition<'a>(program: &'a Program, name: &Expression) -> Option<&'a Expression> {
    match &name.form {
        Form::Constant(number) => Some(&program.constants[*number].value.body),
        Form::Call { routine, arguments, .. }
            if let Definition::Function(function) = &program.routines[*routine].definition =>
        {
            arguments.is_empty().then_some(&function.body)
        }
        _ => None,
    }
}

/// `(a, b)` such that twice the integer `bound` is at least `a * n + b`.
fn doubled(program: &Program, bound: &Expression, depth: u8) -> Option<(i128, i128)> {
    let depth = depth.checked_sub(1)?;
    match &bound.form {
        _ if let Some(number) = program.literal(bound) => Some((0, 2 * i128::from(number))),
        Form::Fact(Fact::N) => Some((2, 0)),
        Form::Binary(operator, operands) => {
            let ((slope, offset), right) =
                (doubled(program, &operands[0], depth)?, program.literal(&operands[1]));
            match (operator, right) {
                (Operator::Add, _) => doubled(program, &operands[1], depth)
                    .map(|other| (slope + other.0, offset + other.1)),
                (Operator::Subtract, Some(number)) => {
                    Some((slope, offset - 2 * i128::from(number)))
                }
                // Twice a half that is rounded down is at least the whole less one.
                (Operator::Divide, Some(2)) => {
                    Some((slope.div_euclid(2), offset.div_euclid(2) - 1))
                }
                _ => None,
            }
        }
        _ => doubled(program, definition(program, bound)?, depth),
    }
}
