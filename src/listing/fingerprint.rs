//! A number that two listings share if they have the same code, whatever their names and their layout.
//!
//! The code is read from its events on. Each name is numbered as it is first met, and its declaration is read
//! in that order. So the order of the text does not count, nor does anything that no handler leads to, such as
//! a property.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;

use indexmap::IndexSet;
use itertools::Itertools;

use super::expression::{Block, BuiltIn, Clause, Expression, Form, Pattern, Place, Statement};
use super::program::{Definition, Handler, Program, Variable};
use super::stack;
use super::symbol::Symbol;
use super::syntax::Comparison;
use super::types::{Scalar, Type};
use super::value::Value;
use crate::model::timer::TimerId;

/// Something whose name the author is free to choose.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named<'a> {
    Action(u32),
    Constant(usize),
    Field(&'a str),
    Message(u32),
    Record(&'a str),
    Routine(usize),
    Symbol(u32),
    Timer(TimerId),
    Variable(usize),
}

struct Reader<'a> {
    program: &'a Program,
    optional_actions: &'a BTreeSet<u32>,
    /// The symbols of the problem, which mean something by their names.
    given_symbols: &'a [Symbol],
    hasher: DefaultHasher,
    met: IndexSet<Named<'a>>,
    /// How many of those have had their declaration read.
    declared: usize,
    /// The slot of the sender in the handler that is being read, if it names one.
    sender: Option<usize>,
    /// Whether the code may depend on the order of the symbols.
    orders_symbols: bool,
    /// Whether the listing's own handlers do anything.
    has_statements: bool,
}

/// `None` for a skeleton, whose handlers are all empty.
pub(super) fn of(
    program: &Program,
    optional_actions: &BTreeSet<u32>,
    given_symbols: &[Symbol],
) -> Option<u64> {
    let mut reader = Reader {
        program,
        optional_actions,
        given_symbols,
        hasher: DefaultHasher::new(),
        met: IndexSet::new(),
        declared: 0,
        sender: None,
        orders_symbols: false,
        has_statements: false,
    };
    // The handlers of one event run in their order, which this sort keeps.
    for (word, handler) in program.events.iter().sorted_by_key(|event| &event.0) {
        reader.feed(word);
        reader.handler(handler);
    }
    reader.read_declarations();
    reader.read_in_any_order((1..=program.actions.len() as u32).map(Named::Action));
    let handled = (0..).zip(&program.messages).filter(|(_, kind)| !kind.handlers.is_empty());
    let timers = (1..).zip(&program.timers).filter(|(_, timer)| timer.1.is_some());
    reader.read_in_any_order(
        (handled.map(|(kind, _)| Named::Message(kind)))
            .chain(timers.map(|(timer, _)| Named::Timer(timer))),
    );
    if reader.orders_symbols {
        let symbols = (0..program.symbols.len() as u32).map(Named::Symbol);
        reader.feed(symbols.filter_map(|symbol| reader.met.get_index_of(&symbol)).collect_vec());
    }
    reader.has_statements.then(|| reader.hasher.finish())
}

impl<'a> Reader<'a> {
    fn feed(&mut self, part: impl Hash) {
        part.hash(&mut self.hasher);
    }

    /// Feeds a small value that holds no name.
    fn feed_plain(&mut self, part: impl Debug) {
        self.feed(format!("{part:?}"));
    }

    fn name(&mut self, named: Named<'a>) {
        let number = self.met.insert_full(named).0;
        self.feed((discriminant(&named), number));
    }

    fn read_declarations(&mut self) {
        while let Some(&named) = self.met.get_index(self.declared) {
            self.declared += 1;
            self.declaration(named);
        }
    }

    /// Reads those of `all` that no code has led to, in an order that depends only on what they hold.
    fn read_in_any_order(&mut self, all: impl Iterator<Item = Named<'a>>) {
        let mut left = all.filter(|named| !self.met.contains(named)).collect_vec();
        let (hasher, known) = (self.hasher.clone(), self.met.len());
        left.sort_by_cached_key(|&named| {
            self.declaration(named);
            self.met.truncate(known);
            std::mem::replace(&mut self.hasher, hasher.clone()).finish()
        });
        left.into_iter().for_each(|named| self.name(named));
        self.read_declarations();
    }

    fn declaration(&mut self, named: Named) {
        let program = self.program;
        self.sender = None;
        match named {
            Named::Action(number) => {
                self.feed(self.optional_actions.contains(&number));
                self.handler(&program.actions[number as usize - 1]);
            }
            Named::Constant(number) => self.expression(&program.constants[number].value.body),
            Named::Message(kind) => {
                let kind = &program.messages[kind as usize];
                self.feed_plain((kind.route, kind.fields.len(), kind.handlers.len()));
                for domain in &kind.domains {
                    self.optional(domain.as_ref().map(|domain| &domain.body));
                }
                kind.handlers.iter().for_each(|handler| self.handler(handler));
            }
            Named::Routine(number) => {
                self.patterns(&program.routines[number].parameters);
                match &program.routines[number].definition {
                    Definition::Function(function) => self.expression(&function.body),
                    Definition::Procedure { body, .. } => self.body(*body),
                }
            }
            Named::Symbol(index) => {
                let text = program.symbols[index as usize].text();
                self.feed(self.given_symbols.iter().position(|given| given.text() == text));
            }
            Named::Timer(0) => self.feed("unnamed"),
            Named::Timer(timer) => {
                let handler = &program.timers[usize::from(timer) - 1].1;
                self.feed(handler.is_some());
                handler.iter().for_each(|handler| self.handler(handler));
            }
            Named::Variable(slot) => {
                let Variable { first, is_chosen, is_ghost, is_stable, is_shared, role, .. } =
                    &program.variables[slot];
                let is_suspected = slot == 0 && program.has_suspected;
                self.feed((is_chosen, is_ghost, is_stable, is_shared, role, is_suspected));
                self.expression(&first.body);
            }
            Named::Field(_) | Named::Record(_) => {}
        }
    }

    fn handler(&mut self, handler: &'a Handler) {
        let (fields, sender) = (handler.parameters)
            .split_at(handler.parameters.len() - usize::from(handler.names_sender));
        self.sender = sender.iter().flat_map(Pattern::names).map(|(slot, _)| slot).next();
        self.feed((handler.role, handler.layer, handler.rule.is_some()));
        self.patterns(fields);
        if let Some(rule) = &handler.rule {
            self.name(Named::Message(rule.kind));
            self.feed(&rule.named);
            self.expression(&rule.threshold.body);
            self.patterns(rule.quorum.as_slice());
        }
        self.optional(handler.guard.as_ref().map(|guard| &guard.test));
        self.body(handler.body);
    }

    fn body(&mut self, number: usize) {
        let body = &self.program.bodies[number];
        // A skeleton keeps its layers, and the `after` of a heading, which stands in the block.
        self.has_statements |= body.block.iter().any(|(span, statement)| {
            let is_written = !span.is_empty() && *span != body.heading;
            is_written && span.file == self.program.file && !matches!(statement, Statement::Skip)
        });
        self.block(&body.block);
    }

    fn block(&mut self, block: &'a Block) {
        for (_, statement) in block.iter().filter(|(_, own)| !matches!(own, Statement::Skip)) {
            stack::with_room(|| self.statement(statement));
        }
        self.feed("end");
    }

    fn statement(&mut self, statement: &'a Statement) {
        self.feed(discriminant(statement));
        match statement {
            Statement::Assign(place, ..) => self.place(*place),
            Statement::Let(pattern, _) => self.pattern(pattern),
            Statement::Choose(pattern, _, draw) => {
                self.feed(*draw as u8);
                self.pattern(pattern);
            }
            Statement::For { pattern, over, .. } => self.walk(pattern, over),
            Statement::Send(kind, ..) => self.name(Named::Message(*kind)),
            Statement::Announce(kind, _) => self.feed(kind.word),
            Statement::Call { routine, .. } => self.name(Named::Routine(*routine)),
            Statement::SetTimer(timer, _) | Statement::CancelTimer(timer) => {
                self.name(Named::Timer(*timer))
            }
            Statement::If(..)
            | Statement::While(..)
            | Statement::Await(_)
            | Statement::Assert(..)
            | Statement::Break
            | Statement::Return
            | Statement::ReturnValue(_)
            | Statement::Skip => {}
        }
        let (expressions, blocks) = statement.parts();
        self.expressions(expressions);
        blocks.into_iter().for_each(|block| self.block(block));
    }

    fn optional(&mut self, expression: Option<&'a Expression>) {
        self.expressions(Vec::from_iter(expression));
    }

    fn expressions(&mut self, expressions: Vec<&'a Expression>) {
        self.feed(expressions.len());
        expressions.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &'a Expression) {
        self.feed(discriminant(&expression.form));
        match &expression.form {
            Form::Literal(Value::Symbol(key)) if key.is_field() => {
                self.name(Named::Field(key.text()))
            }
            Form::Literal(Value::Symbol(symbol)) => self.name(Named::Symbol(symbol.index())),
            Form::Literal(value) => self.feed(value),
            Form::Read(place) => self.place(*place),
            Form::Constant(number) => self.name(Named::Constant(*number)),
            Form::Fact(fact) => self.feed_plain(fact),
            Form::Call { routine, .. } => self.name(Named::Routine(*routine)),
            Form::BuiltIn(function, arguments) => {
                self.feed(*function as u8);
                if matches!(function, BuiltIn::Min | BuiltIn::Max | BuiltIn::Sorted) {
                    arguments.iter().for_each(|argument| self.note_ordered(argument));
                }
            }
            Form::VariableOf(_, Some(slot)) => self.name(Named::Variable(*slot)),
            Form::VariableOf(_, None) => self.feed("id"),
            Form::InTransit(kind) => self.name(Named::Message(*kind)),
            Form::Binary(operator, _) => self.feed(*operator as u8),
            Form::Compare(_, rest) => {
                use Comparison::{AtLeast, AtMost, Greater, Less};
                self.feed(rest.iter().map(|(comparison, _)| *comparison as u8).collect_vec());
                if rest.iter().any(|next| matches!(next.0, Less | AtMost | Greater | AtLeast)) {
                    expression.operands().into_iter().for_each(|side| self.note_ordered(side));
                }
            }
            Form::Collection(shape, _) => self.feed(shape),
            Form::Comprehension(shape, _, clauses) => {
                self.feed((shape, clauses.iter().map(discriminant).collect_vec()));
                for clause in clauses {
                    if let Clause::For(pattern, over) = clause {
                        self.walk(pattern, over);
                    }
                }
            }
            Form::Record(record, _) => {
                self.name(Named::Record(&record.name));
                record.fields.iter().for_each(|field| self.name(Named::Field(field)));
            }
            Form::Block(block) => return self.block(block),
            Form::Index(_) | Form::Not(_) | Form::Negative(_) | Form::If(_) | Form::Unresolved => {}
        }
        stack::with_room(|| self.expressions(expression.operands()));
    }

    /// The head of a `for`, which takes the members of a set in their order.
    fn walk(&mut self, pattern: &Pattern, over: &Expression) {
        self.pattern(pattern);
        self.note_ordered(over);
    }

    fn note_ordered(&mut self, expression: &Expression) {
        self.orders_symbols |= holds_symbols(self.program.types.of(expression.span));
    }

    fn patterns(&mut self, patterns: &[Pattern]) {
        self.feed(patterns.len());
        patterns.iter().for_each(|pattern| self.pattern(pattern));
    }

    fn pattern(&mut self, pattern: &Pattern) {
        self.feed(discriminant(pattern));
        match pattern {
            Pattern::Slot(slot, _) => self.place(Place::Local(*slot)),
            Pattern::Tuple(parts) => self.patterns(parts),
        }
    }

    fn place(&mut self, place: Place) {
        self.feed(discriminant(&place));
        match (place, self.sender) {
            (Place::Variable(slot), _) => self.name(Named::Variable(slot)),
            // To name a sender that is never read changes nothing, though it moves the later locals up.
            (Place::Local(slot), Some(sender)) if slot == sender => self.feed(usize::MAX),
            (Place::Local(slot), Some(sender)) if slot > sender => self.feed(slot - 1),
            (Place::Local(slot), _) => self.feed(slot),
        }
    }
}

fn holds_symbols(values: &Type) -> bool {
    let mut parts = values.collections().iter().flat_map(|collection| &collection.parts);
    values.may_be(Scalar::Symbol) || parts.any(holds_symbols)
}
