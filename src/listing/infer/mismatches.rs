//! Words the mismatches: operations that fail on all values of their operands' types.

use itertools::Itertools;

use super::Inference;
use crate::listing::diagnostic::MAX_DIAGNOSTICS;
use crate::listing::expression::Expression;
use crate::listing::source::Span;
use crate::listing::syntax::Operator;
use crate::listing::types::{Scalar, Type};
use crate::listing::value::Shape;
use crate::text::{self, Phrase};

/// What a statement or an operator needs of one operand.
#[derive(Clone, Copy)]
pub(super) enum Need {
    Condition,
    Integer,
    IntegerOrNone,
    Collection,
    Process,
    /// A process, or a collection of them that is not a map.
    Receivers,
}

impl Need {
    fn may_be_met_by(self, found: &Type) -> bool {
        match self {
            Self::Condition => found.may_be(Scalar::Boolean),
            Self::Integer | Self::Process => found.may_be_integer(),
            Self::IntegerOrNone => found.may_be_integer() || found.may_be(Scalar::None),
            Self::Collection => found.may_be_collection(),
            Self::Receivers => {
                let shapes = [Shape::Tuple, Shape::List, Shape::Set];
                found.may_be_integer()
                    || shapes.into_iter().any(|shape| found.may_have_shape(shape))
            }
        }
    }

    /// What is needed, and what to write instead.
    fn words(self) -> (Phrase, Phrase) {
        match self {
            Self::Condition => (phrase!("needed-condition"), phrase!("needed-condition-help")),
            Self::Integer | Self::IntegerOrNone => {
                (phrase!("needed-integer"), phrase!("needed-integer-help"))
            }
            Self::Collection => (phrase!("needed-collection"), phrase!("needed-collection-help")),
            Self::Process => (phrase!("needed-process"), phrase!("needed-process-help")),
            Self::Receivers => (phrase!("needed-receiver"), phrase!("needed-receiver-help")),
        }
    }
}

/// An operation that can fail on the types of its operands.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// The operator, and where its right operand is.
    Binary(Operator, Span),
    Equality,
    Order,
    Membership,
    Index,
    /// An assignment to a part of a collection.
    Assignment,
    /// The unpacking of a value into this many names.
    Unpacking(usize),
    /// A call of a built-in function.
    BuiltIn,
}

impl Inference<'_> {
    /// Returns the type of `operand`, and marks it if it can never meet the `need`.
    pub(super) fn needing(&mut self, need: Need, operand: &Expression) -> Type {
        let found = self.expression(operand);
        if !need.may_be_met_by(&found) && self.should_mark(&[&found]) {
            let (needed, help) = need.words();
            let message = say!("type-needed", needed, found);
            self.mismatches.push(operand.span.wrong(message, help.to_string()));
        }
        found
    }

    /// Returns the `result` of an operation. If there is none, marks the operation at `span`.
    pub(super) fn checked(
        &mut self,
        span: Span,
        operation: Operation,
        operands: &[&Type],
        result: Option<Type>,
    ) -> Type {
        if result.is_none() && self.should_mark(operands) {
            let (message, help) = self.explain(span, operation, operands);
            self.mismatches.push(span.wrong(message, help));
        }
        result.unwrap_or_default()
    }

    /// An operand that never has a value is not reached, or has a mismatch of its own within it.
    fn should_mark(&self, operands: &[&Type]) -> bool {
        self.mismatches.len() < MAX_DIAGNOSTICS && !operands.iter().any(|found| found.is_never())
    }

    fn explain(&self, span: Span, operation: Operation, operands: &[&Type]) -> (String, String) {
        let (source, first) = (&self.program.sources[span.file], operands[0]);
        let all = text::list(operands.iter().map(|found| format!("`{found}`")).unique(), 4);
        match operation {
            Operation::Binary(operator, right) => {
                let member = text::excerpt(source.slice(right));
                let is_member = matches!(operator, Operator::Add | Operator::Subtract)
                    && !operands[1].may_have_shape(Shape::Set)
                    && !operands[1].may_have_shape(Shape::List);
                let help = if is_member && first.may_have_shape(Shape::List) {
                    say!("operand-needs-list-help", member)
                } else if is_member && first.may_have_shape(Shape::Set) {
                    say!("operand-needs-set-help", member)
                } else {
                    say!("operands-mismatch-help")
                };
                (say!("types-not-operands", operation = operator.symbol(), types = all), help)
            }
            Operation::Equality => {
                (say!("types-not-comparable", types = all), say!("types-not-comparable-help"))
            }
            Operation::Order => {
                (say!("types-not-ordered", types = all), say!("types-not-ordered-help"))
            }
            Operation::Membership => {
                (say!("type-has-no-members", found = operands[1]), say!("type-has-no-members-help"))
            }
            Operation::Index => {
                (say!("type-has-no-key", found = first), say!("type-has-no-key-help"))
            }
            Operation::Assignment => {
                (say!("type-not-assignable", found = first), say!("type-not-assignable-help"))
            }
            Operation::Unpacking(count) => (
                say!("type-not-unpacked", found = first, n = count),
                say!("type-not-unpacked-help"),
            ),
            Operation::BuiltIn => (
                say!(
                    "types-not-operands",
                    operation = source.slice(source.first_word(span)),
                    types = all
                ),
                say!("argument-mismatch-help"),
            ),
        }
    }
}
