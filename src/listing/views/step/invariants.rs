//! Judges an invariant on a view.
//!
//! If `all(… for p in processes)` is false, some one process shows it. The view that names that witness
//! finds the failure, so a view need only try its named processes, as long as it has a name for each witness.

use super::{Flow, Machine, Stop};
use crate::listing::expression::{BuiltIn, Clause, Expression, Form};
use crate::listing::program::{Definition, OwnProperty};
use crate::listing::stack;
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::value::Shape;
use crate::listing::views::subject::Code;
use crate::listing::views::value::{Slot, Tag, Value};
use crate::listing::walk::{Node, within};

/// The named processes that may be witnesses, and how many more times one may be taken to be among them.
struct Names<'w> {
    witnesses: &'w [Slot],
    left: usize,
}

impl<'s> Machine<'_, 's> {
    /// Whether `invariant` may be false, or may fail, where the named processes have these local states.
    /// The processes that show it are taken from `witnesses`.
    pub(in crate::listing::views) fn may_break(
        &mut self,
        code: Code<'s>,
        invariant: &OwnProperty,
        locals: &[Value],
        witnesses: &[Slot],
    ) -> Flow<bool> {
        (self.code, self.span) = (code, Some(invariant.test.body.span));
        self.sites = locals.iter().map(|local| self.opened(local)).collect();
        let broken = self.every(|this| {
            let mut names =
                Names { witnesses, left: if this.layout.width == 1 { 2 } else { witnesses.len() } };
            let mut process = Vec::new();
            if invariant.process.is_some() {
                process.push(Value::Process(Some(this.one_of(witnesses)?)));
                names.left -= 1;
            }
            this.enter(invariant.test.slots, invariant.process.as_slice(), process)?;
            this.witness(&invariant.test.body, false, &mut names)
        });
        match broken {
            Err(Stop::Fails) => Ok(true),
            other => Ok(!other?.is_empty()),
        }
    }

    /// Goes on only if `test` is `wanted`.
    fn witness(&mut self, test: &Expression, wanted: bool, names: &mut Names) -> Flow<()> {
        self.spend()?;
        match &test.form {
            Form::Not(operand) => self.witness(operand, !wanted, names),
            Form::Binary(operator @ (Operator::And | Operator::Or), operands)
                if wanted == (*operator == Operator::And) =>
            {
                operands.iter().try_for_each(|operand| self.witness(operand, wanted, names))
            }
            Form::Binary(Operator::And | Operator::Or, operands) if self.either() => {
                self.witness(&operands[0], wanted, names)
            }
            Form::Binary(Operator::And | Operator::Or, operands) => {
                // The left side guards the right, unless it has witnesses of its own.
                if !has_rounds(&operands[0]) && self.holds(&operands[0])? == wanted {
                    return Err(Stop::Dead);
                }
                self.witness(&operands[1], wanted, names)
            }
            Form::BuiltIn(built_in @ (BuiltIn::All | BuiltIn::Any), arguments)
                if wanted == (*built_in == BuiltIn::Any)
                    && let [
                        Expression {
                            form: Form::Comprehension(Shape::List, parts, clauses), ..
                        },
                    ] = &arguments[..] =>
            {
                self.round(clauses, names)?;
                self.witness(&parts[0], wanted, names)
            }
            Form::Compare(size, rest)
                if let Form::BuiltIn(BuiltIn::Size, arguments) = &size.form
                    && let [
                        Expression {
                            form:
                                Form::Comprehension(shape @ (Shape::List | Shape::Set), parts, clauses),
                            ..
                        },
                    ] = &arguments[..]
                    && let [(comparison, bound)] = &rest[..]
                    && let Some(least) = self
                        .code
                        .program
                        .literal(bound)
                        .and_then(|bound| least_size(*comparison, bound, wanted)) =>
            {
                self.distinct_rounds(*shape, &parts[0], clauses, least, names)
            }
            Form::Call { routine, arguments, .. }
                if let routine = &self.code.program.routines[*routine]
                    && let Definition::Function(function) = &routine.definition =>
            {
                let arguments = self.values(arguments)?;
                self.call(function, &routine.parameters, arguments, |this| {
                    stack::with_room(|| this.witness(&function.body, wanted, names))
                })
            }
            _ => (self.holds(test)? == wanted).then_some(()).ok_or(Stop::Dead),
        }
    }

    /// Binds the names of any one round of a comprehension, and gives the member taken by each `for`.
    /// With each is whether that comes from a set or a map, whose members all differ.
    fn round(&mut self, clauses: &[Clause], names: &mut Names) -> Flow<Vec<(Value, bool)>> {
        let mut members = Vec::new();
        for clause in clauses {
            match clause {
                Clause::If(test) => self.witness(test, true, names)?,
                Clause::For(pattern, over) => {
                    let over = self.value(over).and_then(|over| self.collection(&over))?;
                    let member = self.member(&over)?;
                    if let (Some(who), 1..) = (member.owner(), names.left) {
                        who.filter(|slot| names.witnesses.contains(slot)).ok_or(Stop::Dead)?;
                        names.left -= 1;
                    }
                    members.push((member.clone(), over.shape != Shape::List));
                    self.bind(pattern, member)?;
                }
            }
        }
        Ok(members)
    }

    /// Goes on only if a comprehension has at least `count` members.
    fn distinct_rounds(
        &mut self,
        shape: Shape,
        part: &Expression,
        clauses: &[Clause],
        count: i64,
        names: &mut Names,
    ) -> Flow<()> {
        let mut earlier = Vec::new();
        for _ in 0..count {
            let (members, value) = (self.round(clauses, names)?, self.value(part)?);
            let mark = match shape {
                Shape::Set => value,
                _ if members.iter().all(|member| member.1) => {
                    Value::tuple(Tag::Plain, members.into_iter().map(|member| member.0).collect())
                }
                _ => continue,
            };
            for other in &earlier {
                if self.equal(other, &mark)? {
                    return Err(Stop::Dead);
                }
            }
            earlier.push(mark);
        }
        Ok(())
    }
}

/// If `size(…) comparison bound` is `wanted` just when the size is at least some positive number, returns that.
fn least_size(comparison: Comparison, bound: i64, wanted: bool) -> Option<i64> {
    let least = match (comparison, wanted) {
        (Comparison::AtMost, false) | (Comparison::Greater, true) => bound.checked_add(1),
        (Comparison::Less, false) | (Comparison::AtLeast, true) => Some(bound),
        (Comparison::Equal, false) | (Comparison::Unequal, true) if bound == 0 => Some(1),
        _ => None,
    };
    least.filter(|&least| least > 0)
}

/// Whether `test` has a comprehension or a call, and so may range over processes.
fn has_rounds(test: &Expression) -> bool {
    let nodes = within([Node::Expression(test)]);
    nodes
        .into_iter()
        .filter_map(|node| node.expression())
        .any(|part| matches!(part.form, Form::Comprehension(..) | Form::Call { .. }))
}
