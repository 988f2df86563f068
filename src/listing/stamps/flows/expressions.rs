//! The class of each form of expression, and the uses that need an integer's exact value.

use super::Pass;
use crate::listing::expression::{BuiltIn, Clause, Expression, Form, Pattern};
use crate::listing::program::Definition;
use crate::listing::stack;
use crate::listing::stamps::classes::Class;
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::types::Type;
use crate::listing::value::{Shape, Value};

/// Adding a larger literal does not count as a raise, and a larger position does not count as fixed.
const MAX_LITERAL: i64 = 16;

impl Pass<'_> {
    /// Notes that the current line needs the exact value of the integers of this class.
    fn exact(&mut self, of: Class) -> Class {
        let line = self.line;
        self.classes().usage(of).exact_at.get_or_insert(line);
        of
    }

    pub(super) fn exact_integer(&mut self) -> Class {
        let fresh = self.classes().fresh();
        self.exact(fresh)
    }

    /// Visits a value that is used as a process or a number, or as a collection of those.
    pub(super) fn exact_with_members(&mut self, value: &Expression) -> Option<()> {
        let whole = self.expression(value)?;
        let member = self.classes().member(whole);
        self.exact(whole);
        self.exact(member);
        Some(())
    }

    fn collection_of(&mut self, member: Class) -> Class {
        let whole = self.classes().fresh();
        let members = self.classes().member(whole);
        self.classes().merge(members, member);
        whole
    }

    pub(super) fn exact_set(&mut self) -> Class {
        let member = self.exact_integer();
        self.collection_of(member)
    }

    /// Binds `pattern` to the members of `whole`, and returns the class of `whole`.
    pub(super) fn bind_member(&mut self, pattern: &Pattern, whole: &Expression) -> Option<Class> {
        let whole = self.expression(whole)?;
        let member = self.classes().member(whole);
        self.bind(pattern, member).map(|()| whole)
    }

    pub(super) fn expressions(&mut self, expressions: &[Expression]) -> Option<Vec<Class>> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn expression(&mut self, expression: &Expression) -> Option<Class> {
        let class = stack::with_room(|| self.form(&expression.form))?;
        self.visit(expression.span, class)
    }

    fn form(&mut self, form: &Form) -> Option<Class> {
        let program = self.program;
        Some(match form {
            Form::Literal(Value::Integer(number)) => self.constant(*number),
            Form::Negative(operand) if let Form::Literal(Value::Integer(number)) = operand.form => {
                self.constant(-number)
            }
            Form::Literal(_) => self.classes().fresh(),
            Form::Read(place) => self.place(*place)?,
            Form::Constant(number) => {
                // A constant is evaluated before any step, wherever it is read.
                let constant = &program.constants[*number];
                let was_in_step = std::mem::replace(&mut self.is_in_step, false);
                let class = self.function(&constant.value, &[], Vec::new())?;
                self.is_in_step = was_in_step;
                self.visit(constant.span, class)?
            }
            Form::Fact(fact) if fact.is_set_of_processes() => self.exact_set(),
            Form::Fact(_) => self.exact_integer(),
            Form::Call { routine, arguments, .. } => {
                let routine = &program.routines[*routine];
                let Definition::Function(function) = &routine.definition else { return None };
                let arguments = self.expressions(arguments)?;
                let result = self.function(function, &routine.parameters, arguments)?;
                self.visit(routine.span, result)?
            }
            Form::BuiltIn(built_in, arguments) => {
                self.expressions(arguments).map(|arguments| self.built_in(*built_in, &arguments))?
            }
            Form::VariableOf(owner, variable) => {
                let owner = self.expression(owner).map(|owner| self.exact(owner))?;
                let mut result = self.field(owner, program.variable_name(*variable));
                for slot in variable.iter().flat_map(|&slot| program.namesakes(slot)) {
                    result = self.flows.classes.merge(self.flows.variables[slot], result);
                }
                if variable.is_none() { self.exact(result) } else { result }
            }
            Form::Record(_, parts) => self.collection(Shape::Tuple, parts)?,
            Form::Block(block) => {
                let result = self.classes().fresh();
                let outer = self.result.replace(result);
                self.block(block)?;
                self.result = outer;
                result
            }
            Form::InTransit(kind) => self.collection_of(self.flows.messages[*kind as usize]),
            Form::Index(operands) => {
                let [whole, key] = &**operands;
                let class = self.expression(whole)?;
                self.index(class, program.types.of(whole.span), key)?
            }
            Form::Not(operand) => self.expression(operand).map(|_| self.classes().fresh())?,
            Form::Negative(operand) => self.expression(operand).map(|of| self.exact(of))?,
            Form::Binary(operator, operands) => self.binary(*operator, operands)?,
            Form::Compare(first, rest) => {
                let mut left = self.expression(first)?;
                for (comparison, next) in rest {
                    let right = self.expression(next)?;
                    let is_membership = matches!(comparison, Comparison::In | Comparison::NotIn);
                    let compared = if is_membership { self.classes().member(right) } else { right };
                    self.classes().merge(left, compared);
                    left = right;
                }
                self.classes().fresh()
            }
            Form::If(parts) => {
                self.expressions(&parts[..]).map(|of| self.classes().merge(of[1], of[2]))?
            }
            Form::Collection(shape, parts) => self.collection(*shape, parts)?,
            Form::Comprehension(shape, parts, clauses) => {
                for clause in clauses {
                    match clause {
                        Clause::For(pattern, over) => self.bind_member(pattern, over)?,
                        Clause::If(test) => self.expression(test)?,
                    };
                }
                self.collection(*shape, parts)?
            }
            Form::Unresolved => return None,
        })
    }

    fn constant(&mut self, number: i64) -> Class {
        let fresh = self.classes().fresh();
        self.classes().usage(fresh).largest_constant = Some(number);
        fresh
    }

    fn collection(&mut self, shape: Shape, parts: &[Expression]) -> Option<Class> {
        let whole = self.classes().fresh();
        for (position, part) in self.expressions(parts)?.into_iter().enumerate() {
            let place = match shape {
                Shape::Tuple => self.classes().part(whole, position),
                Shape::Map if position % 2 == 1 => self.classes().entry(whole),
                _ => self.classes().member(whole),
            };
            self.classes().merge(place, part);
        }
        Some(whole)
    }

    /// The class of a field of `whole`, wherever a record has a field of that name.
    fn field(&mut self, whole: Class, name: &str) -> Class {
        let mut result = self.classes().fresh();
        for (_, position) in self.program.field_positions(name) {
            let part = self.classes().part(whole, position);
            result = self.classes().merge(part, result);
        }
        result
    }

    /// The class of `whole[key]`. The key of a map is only compared with other keys, but a position
    /// in a list or a tuple is needed exactly. The type of `whole` tells which of these it may be.
    pub(super) fn index(&mut self, whole: Class, of: &Type, key: &Expression) -> Option<Class> {
        if let Some(name) = key.field() {
            return Some(self.field(whole, name));
        }
        let (is_slice, position, key) =
            (key.is_range(), self.small_literal(key), self.expression(key)?);
        let classes = self.classes();
        let result = classes.fresh();
        if of.may_have_shape(Shape::Map) {
            let (keys, entries) = (classes.member(whole), classes.entry(whole));
            classes.merge(keys, key);
            classes.merge(entries, result);
        }
        if of.may_have_shape(Shape::List) || of.may_have_shape(Shape::Tuple) {
            let part = match position {
                _ if is_slice => whole,
                Some(position) => classes.part(whole, position as usize),
                None => classes.member(whole),
            };
            classes.merge(part, result);
            self.exact(key);
        }
        Some(result)
    }

    fn built_in(&mut self, built_in: BuiltIn, arguments: &[Class]) -> Class {
        if matches!(
            built_in,
            BuiltIn::NeighboursOf
                | BuiltIn::SuccessorOf
                | BuiltIn::PredecessorOf
                | BuiltIn::WeightOf
        ) {
            arguments.iter().for_each(|&process| _ = self.exact(process));
            return if built_in != BuiltIn::NeighboursOf {
                self.exact_integer()
            } else {
                self.exact_set()
            };
        }
        let &[only] = arguments else {
            return arguments
                .iter()
                .fold(arguments[0], |all, &next| self.classes().merge(all, next));
        };
        match built_in {
            BuiltIn::Size => return self.exact_integer(),
            BuiltIn::Weight | BuiltIn::Abs => return self.exact(only),
            _ => {}
        }
        let member = self.classes().member(only);
        match built_in {
            BuiltIn::Sum => self.exact(member),
            BuiltIn::Tail => only,
            BuiltIn::Sorted => self.collection_of(member),
            _ => member,
        }
    }

    fn small_literal(&self, expression: &Expression) -> Option<i64> {
        self.program.literal(expression).filter(|number| (0..=MAX_LITERAL).contains(number))
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Expression; 2]) -> Option<Class> {
        let raise = [(left, right), (right, left)]
            .into_iter()
            .find_map(|(raised, by)| Some((raised, self.small_literal(by)?)));
        if let Some((raised, by)) = raise.filter(|_| operator == Operator::Add) {
            let raised = self.expression(raised)?;
            let usage = self.classes().usage(raised);
            usage.largest_raise = usage.largest_raise.max(Some(by));
            return Some(if self.is_in_step { raised } else { self.exact(raised) });
        }
        let (left, right) = (self.expression(left)?, self.expression(right)?);
        if matches!(operator, Operator::And | Operator::Or) {
            return Some(self.classes().fresh());
        }
        self.exact(left);
        self.exact(right);
        // On collections, these operators compare the members of both sides, or put them together.
        let members = [left, right].map(|side| self.classes().member(side));
        self.classes().merge(members[0], members[1]);
        Some(match operator {
            Operator::Range => self.exact_set(),
            Operator::Add | Operator::Multiply => self.classes().merge(left, right),
            _ => left,
        })
    }
}
