//! Infers the type of every name and expression of a program.
//!
//! All types start empty. A pass over the program widens the type of each name to include whatever
//! is assigned, passed or sent to it, and passes are repeated until one changes nothing. The order
//! of statements and the outcome of tests are ignored, so a name has one type everywhere, and a
//! routine has one type for all its calls.

mod expressions;
mod mismatches;
mod operations;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::mismatches::{Need, Operation};
use super::diagnostic::Diagnostic;
use super::expression::{Block, Expression, Pattern, Place, Statement};
use super::program::Rule;
use super::program::{Definition, Handler, Program};
use super::source::Span;
use super::stack;
use super::types::{Scalar, Type, Types};
use super::value::Shape;
use crate::model::announcement::Constructor;
use crate::model::input::InputKind;

/// No further pass begins once this many names and expressions have been visited, and every type is
/// then "any". So inference costs a constant and one pass at most, whatever the listing.
const MAX_VISITS: usize = 1_000_000;

struct Inference<'a> {
    program: &'a Program,
    /// The types so far. One that is missing is still empty.
    types: FxHashMap<Span, Type>,
    /// Where the local in each slot is declared, in the code that is being visited.
    locals: FxHashMap<usize, Span>,
    /// The block of the function that is being visited, whose type is that of what it returns.
    function: Option<Span>,
    visits: usize,
    /// Whether the current pass has widened any type, and the mismatches that it has found.
    has_widened: bool,
    mismatches: Vec<Diagnostic>,
}

/// Fills in the types of `program`, and returns the operations that fail whenever they are evaluated.
pub(super) fn infer(program: &mut Program) -> Vec<Diagnostic> {
    let mut inference = Inference {
        program,
        types: FxHashMap::default(),
        locals: FxHashMap::default(),
        function: None,
        visits: 0,
        has_widened: true,
        mismatches: Vec::new(),
    };
    while std::mem::take(&mut inference.has_widened) {
        inference.mismatches.clear();
        if inference.visits > MAX_VISITS {
            inference.types.values_mut().for_each(|unsettled| *unsettled = Type::any());
            break;
        }
        inference.pass();
    }
    let Inference { types, mismatches, .. } = inference;
    program.types = Types(types);
    mismatches
}

impl Inference<'_> {
    fn known(&self, span: Span) -> Type {
        self.types.get(&span).cloned().unwrap_or_default()
    }

    fn widen(&mut self, span: Span, by: &Type) {
        self.visits += 1;
        let known = self.types.entry(span).or_default();
        if !known.includes(by) {
            (*known, self.has_widened) = (known.or(by), true);
        }
    }

    fn declaration(&self, place: Place) -> Span {
        match place {
            Place::Variable(slot) => self.program.variables[slot].span,
            Place::Local(slot) => self.locals[&slot],
        }
    }

    /// Lets a value of the type `found` flow into the names of `pattern`.
    fn flow_into(&mut self, pattern: &Pattern, found: &Type) {
        match pattern {
            Pattern::Slot(_, span) => self.widen(*span, found),
            Pattern::Tuple(parts) => {
                for (position, part) in parts.iter().enumerate() {
                    self.flow_into(
                        part,
                        &found.unpacked(position, parts.len()).unwrap_or_default(),
                    );
                }
            }
        }
    }

    /// Brings the names of `pattern` into scope, and lets a value of the type `found` flow into them.
    fn bind(&mut self, pattern: &Pattern, found: &Type) {
        self.locals.extend(pattern.names());
        self.flow_into(pattern, found);
    }

    /// Lets the value of `expression` flow into `pattern`, and marks it if it can never be unpacked.
    fn pass_to(&mut self, pattern: &Pattern, expression: &Expression) {
        let found = self.expression(expression);
        if let Pattern::Tuple(parts) = pattern
            && !parts.is_empty()
        {
            let first = found.unpacked(0, parts.len());
            self.checked(expression.span, Operation::Unpacking(parts.len()), &[&found], first);
        }
        self.flow_into(pattern, &found);
    }

    fn call(&mut self, routine: usize, arguments: &[Expression]) {
        for (parameter, argument) in self.program.routines[routine].parameters.iter().zip(arguments)
        {
            self.pass_to(parameter, argument);
        }
    }

    fn pass(&mut self) {
        let program = self.program;
        for constant in &program.constants {
            let found = self.expression(&constant.value.body);
            self.widen(constant.span, &found);
        }
        if program.has_suspected {
            self.widen(program.variables[0].span, &Type::set_of(Scalar::Process));
        }
        for variable in &program.variables {
            let first = &variable.first.body;
            let found =
                if variable.is_chosen { self.members(first) } else { self.expression(first) };
            self.widen(variable.span, &found);
        }
        self.handlers();
        for routine in &program.routines {
            routine.parameters.iter().for_each(|parameter| self.bind(parameter, &Type::never()));
            match &routine.definition {
                Definition::Function(function) => {
                    let result = self.expression(&function.body);
                    self.widen(routine.span, &result);
                }
                Definition::Procedure { body, .. } => self.block(&program.bodies[*body].block),
            }
        }
        for most in program.tolerances.iter().flat_map(|tolerance| &tolerance.1) {
            self.expression(&most.body);
        }
        for property in &program.properties {
            property.process.iter().for_each(|process| self.bind(process, &Scalar::Process.into()));
            property.functions().for_each(|test| _ = self.needing(Need::Condition, &test.body));
        }
    }

    fn handlers(&mut self) {
        let (program, process) = (self.program, Type::from(Scalar::Process));
        for (event, handler) in &program.events {
            // An input brings a value and perhaps a receiver. The failure detector names a process.
            let arguments = match InputKind::named(event) {
                _ if matches!(event.as_str(), "suspect" | "trust") => vec![process.clone()],
                Some(_) if !program.has_declared_problem => {
                    vec![Scalar::Integer.into(), process.clone()]
                }
                _ => Vec::new(),
            };
            self.handler(handler, &arguments);
        }
        for port in program.ports() {
            port.offers.iter().for_each(|offers| _ = self.expression(&offers.body));
            self.handler(&port.handler, &[]);
        }
        for handler in program.timers.iter().flat_map(|timer| &timer.1).chain(&program.actions) {
            let named = handler.rule.as_ref().map(|rule| self.rule(rule)).unwrap_or_default();
            self.handler(handler, &named);
        }
        for message in &program.messages {
            message.fields.iter().for_each(|&field| self.widen(field, &Type::never()));
            for (&field, domain) in message.fields.iter().zip(&message.domains) {
                let lies =
                    domain.as_ref().map(|domain| self.members(&domain.body)).unwrap_or_default();
                self.widen(field, &lies);
            }
            let fields = message.fields.iter().map(|&field| self.known(field));
            let arguments = Vec::from_iter(fields.chain([process.clone()]));
            message.handlers.iter().for_each(|handler| self.handler(handler, &arguments));
        }
    }

    /// Gives the quorum of `rule` its type, and returns the types of the fields that the rule names.
    fn rule(&mut self, rule: &Rule) -> Vec<Type> {
        self.needing(Need::Integer, &rule.threshold.body);
        let fields = Vec::from_iter(
            self.program.messages[rule.kind as usize].fields.iter().map(|&field| self.known(field)),
        );
        let named = rule
            .named
            .iter()
            .map(|&position| fields.get(position).cloned().unwrap_or_default())
            .collect();
        let map = Type::collection(
            Shape::Map,
            vec![Scalar::Process.into(), Type::collection(Shape::Tuple, fields)],
        );
        rule.quorum.iter().for_each(|quorum| self.bind(quorum, &map));
        named
    }

    fn handler(&mut self, handler: &Handler, arguments: &[Type]) {
        for (position, parameter) in handler.parameters.iter().enumerate() {
            // The fields of a declared problem may be of any type.
            self.bind(parameter, arguments.get(position).unwrap_or(&Type::any()));
        }
        handler.guard.iter().for_each(|guard| _ = self.needing(Need::Condition, &guard.test));
        self.block(&self.program.bodies[handler.body].block);
    }

    fn block(&mut self, block: &Block) {
        self.visits += block.len();
        for (span, statement) in block {
            stack::with_room(|| self.statement(*span, statement));
        }
    }

    fn statement(&mut self, span: Span, statement: &Statement) {
        match statement {
            Statement::Assign(place, keys, value) => {
                let (keys, value) = (self.expressions(keys), self.expression(value));
                let declaration = self.declaration(*place);
                let whole = self.known(declaration);
                let operands = Vec::from_iter([&whole].into_iter().chain(&keys));
                let result = whole.assigned(&keys, &value);
                let result = self.checked(span, Operation::Assignment, &operands, result);
                self.widen(declaration, &result);
                self.widen(span, &whole);
            }
            Statement::Let(pattern, value) => {
                self.pass_to(pattern, value);
                self.locals.extend(pattern.names());
            }
            Statement::Choose(pattern, options, _) => {
                let member = self.members(options);
                self.bind(pattern, &member);
            }
            Statement::If(branches, otherwise) => {
                for (test, block) in branches {
                    self.needing(Need::Condition, test);
                    self.block(block);
                }
                self.block(otherwise);
            }
            Statement::For { pattern, over, block, .. } => {
                let member = self.members(over);
                self.bind(pattern, &member);
                self.block(block);
            }
            Statement::While(test, block) => {
                self.needing(Need::Condition, test);
                self.block(block);
            }
            Statement::Send(kind, values, to) => {
                let fields = &self.program.messages[*kind as usize].fields;
                for (&field, found) in fields.iter().zip(self.expressions(values)) {
                    self.widen(field, &found);
                }
                self.needing(Need::Receivers, to);
            }
            Statement::Await(condition) => _ = self.needing(Need::Condition, &condition.test),
            Statement::Assert(test, _) => _ = self.needing(Need::Condition, test),
            Statement::Announce(kind, Some(value)) => {
                _ = match kind.constructor {
                    Constructor::Declared => self.expression(value),
                    Constructor::Processes(_) => self.needing(Need::Collection, value),
                    Constructor::Number(_) => self.needing(Need::Integer, value),
                    _ => self.needing(Need::IntegerOrNone, value),
                }
            }
            Statement::Call { routine, arguments, .. } => self.call(*routine, arguments),
            Statement::ReturnValue(value) => {
                let result = self.expression(value);
                self.function.into_iter().for_each(|block| self.widen(block, &result));
            }
            Statement::SetTimer(_, delay) => _ = self.needing(Need::Integer, delay),
            Statement::Announce(_, None)
            | Statement::CancelTimer(_)
            | Statement::Break
            | Statement::Return
            | Statement::Skip => {}
        }
    }
}
