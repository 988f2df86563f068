//! Finds the variables that only ever hold the greatest id that they have been shown, or the least.
//!
//! A view holds such a variable as the set of those ids, and a read takes the extreme of the set. So it
//! remembers which named ids have come by, and need not say where an unnamed one stands among them.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::listing::code::Instruction;
use crate::listing::expression::{BuiltIn, Expression, Form, Place};
use crate::listing::run::Runnable;
use crate::listing::syntax::Comparison;
use crate::listing::types::Scalar;

/// Code that shows a value to such a variable: `x := max(x, k)`, or `if k > x: x := k`.
#[derive(Clone, Copy)]
pub(super) struct Fold<'a> {
    pub(super) variable: usize,
    pub(super) shown: &'a Expression,
    /// `Greater` for a maximum.
    wanted: Ordering,
    /// The position of the assignment, and that of the instruction after this code.
    assignment: usize,
    pub(super) next: usize,
}

#[derive(Default)]
pub(super) struct Maxima<'a> {
    /// Each such variable, with `Greater` for a maximum and `Less` for a minimum.
    pub(super) variables: FxHashMap<usize, Ordering>,
    /// The folds of those variables, each under the position at which it begins.
    pub(super) folds: FxHashMap<usize, Fold<'a>>,
}

impl<'a> Maxima<'a> {
    pub(super) fn of(program: &'a Runnable) -> Self {
        let mut folds = FxHashMap::from_iter(
            (0..program.code.len()).filter_map(|at| Some((at, fold(program, at)?))),
        );
        let mut variables =
            FxHashMap::from_iter(folds.values().map(|fold| (fold.variable, fold.wanted)));
        let by_assignment =
            FxHashMap::from_iter(folds.values().map(|fold| (fold.assignment, fold.wanted)));
        for (at, (instruction, _)) in program.code.iter().enumerate() {
            if let Instruction::Assign(Place::Variable(slot), ..)
            | Instruction::Update(Place::Variable(slot), ..) = instruction
                && by_assignment.get(&at) != variables.get(slot)
            {
                variables.remove(slot);
            }
        }
        variables
            .retain(|&slot, _| program.types.of(program.variables[slot].span).may_be(Scalar::Id));
        folds.retain(|_, fold| variables.contains_key(&fold.variable));
        Self { variables, folds }
    }
}

fn fold(program: &Runnable, at: usize) -> Option<Fold<'_>> {
    use Instruction::{Assign, Branch, Jump, JumpUnless};
    match &program.code[at..] {
        [(Assign(place @ Place::Variable(variable), keys, value), _), ..] if keys.is_empty() => {
            let Form::BuiltIn(built_in @ (BuiltIn::Max | BuiltIn::Min), arguments) = &value.form
            else {
                return None;
            };
            let shown = match &arguments[..] {
                [old, shown] | [shown, old] if old.is_read_of(*place) => shown,
                _ => return None,
            };
            let wanted = if *built_in == BuiltIn::Max { Ordering::Greater } else { Ordering::Less };
            Some(Fold { variable: *variable, shown, wanted, assignment: at, next: at + 1 })
        }
        [
            (JumpUnless(test, otherwise), _),
            (Branch { .. }, _),
            (Assign(place @ Place::Variable(variable), keys, shown), _),
            (Jump(end), _),
            ..,
        ] if keys.is_empty() && *otherwise == at + 4 && *end == at + 4 => {
            let (Form::Compare(left, rest), &Form::Read(read)) = (&test.form, &shown.form) else {
                return None;
            };
            let (order, right) = match &rest[..] {
                [(Comparison::Greater | Comparison::AtLeast, right)] => (Ordering::Greater, right),
                [(Comparison::Less | Comparison::AtMost, right)] => (Ordering::Less, right),
                _ => return None,
            };
            let wanted = match () {
                () if left.is_read_of(read) && right.is_read_of(*place) => order,
                () if left.is_read_of(*place) && right.is_read_of(read) => order.reverse(),
                () => return None,
            };
            Some(Fold { variable: *variable, shown, wanted, assignment: at + 2, next: at + 4 })
        }
        _ => None,
    }
}
