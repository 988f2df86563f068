//! Finds whether a program treats all processes alike, but for those that it names by their numbers.
//!
//! It does if a process is only ever sent to, compared for equality, or counted, and is never stored. Every use that
//! is not known to be harmless counts against the program.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::expression::{
    Block, BuiltIn, Clause, Expression, Fact, Form, Pattern, Place, Statement,
};
use super::program::{Definition, Handler, Program, Route};
use super::stack;
use super::syntax::{Comparison, Operator};
use super::types::{CollectionType, Scalar};
use super::value::{Shape, Value};
use super::walk::{Node, Walk};
use crate::model::role::Group;
use crate::model::shortcut::Condition;

/// A routine is followed once for each way to pass it processes, up to this many times in all.
const MAX_CALLS: usize = 1000;
/// The longest range of numbers that may stand for a set of processes.
const MAX_RANGE: i64 = 64;

/// How a value changes when processes are exchanged.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    /// It stays the same.
    Plain,
    Process,
    Processes,
    /// A map from processes to plain values, such as a quorum.
    ByProcess,
    /// A list of plain values, in the order of some processes.
    Shuffled,
}

/// Each of its methods returns `None` if the code may tell two processes apart without naming either.
struct Survey<'a> {
    program: &'a Program,
    named: BTreeSet<i64>,
    locals: FxHashMap<usize, Sort>,
    /// The sort of each call that has been followed.
    calls: FxHashMap<(usize, Vec<Sort>), Sort>,
    /// Whether some handler waits, and whether some local holds a process at an `await` or at a call.
    awaits: bool,
    keeps_process: bool,
}

impl Program {
    /// The numbers of the processes that it names, if it treats all the others alike.
    pub(super) fn named_processes(&self) -> Option<BTreeSet<i64>> {
        let (named, locals, calls) = Default::default();
        let mut survey =
            Survey { program: self, named, locals, calls, awaits: false, keeps_process: false };
        let constants = self.constants.iter().map(|constant| &constant.value);
        let firsts = self.variables.iter().map(|variable| &variable.first);
        let thresholds = self.rules().map(|(.., rule)| &rule.threshold);
        let offers = self.ports().flat_map(|port| &port.offers);
        for function in
            constants.chain(firsts).chain(thresholds).chain(offers).chain(self.domains())
        {
            survey.stored(&function.body)?;
        }
        self.handlers().try_for_each(|handler| survey.handler(handler))?;
        for property in &self.properties {
            property.process.iter().try_for_each(|process| survey.bind(process, Sort::Process))?;
            let is_demanded = !property.is_reachable && property.trigger.is_none();
            for test in property.functions() {
                if is_demanded { survey.demanded(&test.body)? } else { survey.plain(&test.body)? }
            }
        }
        let is_stored = self.has_suspected || survey.awaits && survey.keeps_process;
        (!is_stored).then_some(survey.named)
    }

    /// Whether the processes of `role`, or else all, run code that reads `proposal`.
    pub(super) fn reads_proposal(&self, role: Option<Group>) -> bool {
        let is_own = |own: Option<Group>| own.is_none() || own == role;
        let handlers = self.handlers().filter(|handler| is_own(handler.role));
        let mut roots = Vec::from_iter(handlers.flat_map(|handler| self.roots_of_handler(handler)));
        let firsts = self
            .variables
            .iter()
            .filter(|variable| is_own(variable.role))
            .map(|variable| &variable.first);
        let functions = firsts.chain(self.rules().map(|(.., rule)| &rule.threshold));
        let functions = functions.chain(self.properties.iter().flat_map(|own| own.functions()));
        roots.extend(functions.map(|function| Node::Expression(&function.body)));
        let mut reads = Walk::new(self).reach(roots).into_iter().filter_map(Node::expression);
        reads.any(|read| matches!(read.form, Form::Fact(Fact::Proposal)))
    }
}

impl Survey<'_> {
    fn bind(&mut self, pattern: &Pattern, sort: Sort) -> Option<()> {
        self.locals.extend(pattern.names().into_iter().map(|(slot, _)| (slot, sort)));
        (sort == Sort::Plain || matches!(pattern, Pattern::Slot(..))).then_some(())
    }

    fn handler(&mut self, handler: &Handler) -> Option<()> {
        self.locals.clear();
        for (position, parameter) in handler.parameters.iter().rev().enumerate() {
            let is_sender = position == 0 && handler.names_sender;
            self.bind(parameter, if is_sender { Sort::Process } else { Sort::Plain })?;
        }
        let mut quorum = handler.rule.iter().flat_map(|rule| &rule.quorum);
        quorum.try_for_each(|quorum| self.bind(quorum, Sort::ByProcess))?;
        handler.guard.iter().try_for_each(|guard| self.plain(&guard.test))?;
        self.block(&self.program.bodies[handler.body].block)
    }

    fn block(&mut self, block: &Block) -> Option<()> {
        block.iter().try_for_each(|(_, statement)| stack::with_room(|| self.statement(statement)))
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        match statement {
            Statement::Assign(place, keys, value) => {
                let is_plain = !matches!(place, Place::Local(slot) if self.locals.get(slot) != Some(&Sort::Plain));
                keys.iter()
                    .chain([value])
                    .try_for_each(|part| self.stored(part))
                    .filter(|()| is_plain)
            }
            Statement::Let(pattern, value) => {
                self.sort(value).and_then(|sort| self.bind(pattern, sort))
            }
            Statement::Choose(pattern, options, _) => self.bind_member(pattern, options).map(drop),
            Statement::For { pattern, over, block, .. } => {
                let is_ordered = self.bind_member(pattern, over)?;
                (is_ordered || only_sends_to(pattern, block) || !Condition::Unordered.is_kept())
                    .then_some(())?;
                self.block(block)
            }
            Statement::Send(kind, fields, to) => {
                fields.iter().try_for_each(|field| self.stored(field))?;
                match self.program.messages[*kind as usize].route {
                    Route::Channel => {
                        self.sort(to).and_then(|sort| self.of_processes(to, sort)).map(drop)
                    }
                    _ => self.plain(to),
                }
            }
            &Statement::Call { routine, ref arguments, live } => {
                self.note_kept(live);
                self.call(routine, arguments).map(drop)
            }
            Statement::Await(_)
            | Statement::If(..)
            | Statement::While(..)
            | Statement::Announce(..)
            | Statement::Assert(..)
            | Statement::SetTimer(..)
            | Statement::CancelTimer(_)
            | Statement::Break
            | Statement::Return
            | Statement::ReturnValue(_)
            | Statement::Skip => {
                if let Statement::Await(condition) = statement {
                    self.awaits = true;
                    self.note_kept(condition.live);
                }
                let (expressions, blocks) = statement.parts();
                expressions.into_iter().try_for_each(|expression| self.plain(expression))?;
                blocks.into_iter().try_for_each(|block| self.block(block))
            }
        }
    }

    fn note_kept(&mut self, live: usize) {
        self.keeps_process |=
            self.locals.iter().any(|(&slot, &sort)| slot < live && sort != Sort::Plain);
    }

    /// Binds `pattern` to a member of `whole`, and says whether the order of the members is the same after an exchange.
    fn bind_member(&mut self, pattern: &Pattern, whole: &Expression) -> Option<bool> {
        let sort = self.sort(whole)?;
        let is_plain = matches!(sort, Sort::Plain | Sort::Shuffled);
        self.bind(pattern, if is_plain { Sort::Plain } else { Sort::Process })
            .map(|()| sort == Sort::Plain)
    }

    fn call(&mut self, routine: usize, arguments: &[Expression]) -> Option<Sort> {
        let sorts: Vec<_> =
            arguments.iter().map(|argument| self.sort(argument)).collect::<Option<_>>()?;
        let key = (routine, sorts.clone());
        if self.calls.contains_key(&key) || self.calls.len() == MAX_CALLS {
            return self.calls.get(&key).copied();
        }
        // A recursive call is taken to be plain, so every call must be.
        self.calls.insert(key, Sort::Plain);
        let (routine, outer) = (&self.program.routines[routine], std::mem::take(&mut self.locals));
        routine
            .parameters
            .iter()
            .zip(sorts)
            .try_for_each(|(parameter, sort)| self.bind(parameter, sort))?;
        match &routine.definition {
            Definition::Function(function) => self.plain(&function.body)?,
            Definition::Procedure { body, .. } => self.block(&self.program.bodies[*body].block)?,
        }
        self.locals = outer;
        Some(Sort::Plain)
    }

    fn plain(&mut self, expression: &Expression) -> Option<()> {
        (self.sort(expression)? == Sort::Plain).then_some(())
    }

    fn stored(&mut self, expression: &Expression) -> Option<()> {
        (self.sort(expression)? == Sort::Plain || !Condition::NotStored.is_kept()).then_some(())
    }

    /// The sort of `expression` where it stands for processes. If it is plain, it must name them.
    fn of_processes(&mut self, expression: &Expression, sort: Sort) -> Option<Sort> {
        let literal = |number| self.program.literal(number);
        let (numbers, sort) = match (&expression.form, sort) {
            (_, Sort::Process | Sort::Processes | Sort::ByProcess) => return Some(sort),
            (Form::Literal(Value::Collection(_)), _) => (Vec::new(), Sort::Processes),
            (Form::Collection(Shape::Set, parts), _) => {
                (parts.iter().map(literal).collect::<Option<_>>()?, Sort::Processes)
            }
            (Form::Binary(Operator::Range, ends), _) => {
                let (low, high) = (
                    literal(&ends[0])?.max(0),
                    literal(&ends[1]).filter(|&high| high <= MAX_RANGE)?,
                );
                (Vec::from_iter(low..=high), Sort::Processes)
            }
            _ => (vec![literal(expression)?], Sort::Process),
        };
        self.named.extend(numbers.into_iter().filter(|_| Condition::Unnamed.is_kept()));
        Some(sort)
    }

    /// The sorts of two operands. Either both are plain, or both stand for processes.
    fn pair(&mut self, both: [(&Expression, Sort); 2]) -> Option<[Sort; 2]> {
        if both.iter().all(|operand| operand.1 == Sort::Plain) {
            return Some([Sort::Plain; 2]);
        }
        let [left, right] = both.map(|(expression, sort)| self.of_processes(expression, sort));
        Some([left?, right?])
    }

    /// A property is broken alike by a member of an `all` that is false and by one that fails. So their order is of no account.
    fn demanded(&mut self, test: &Expression) -> Option<()> {
        stack::with_room(|| match &test.form {
            Form::Binary(Operator::Or, both) => {
                self.plain(&both[0]).and_then(|()| self.demanded(&both[1]))
            }
            Form::Binary(Operator::And, both) => {
                both.iter().try_for_each(|part| self.demanded(part))
            }
            Form::BuiltIn(BuiltIn::All, only)
                if let [
                    Expression { form: Form::Comprehension(Shape::List, parts, clauses), .. },
                ] = &only[..] =>
            {
                self.clauses(clauses).and_then(|_| self.demanded(&parts[0]))
            }
            _ => self.plain(test),
        })
    }

    /// Whether the rounds come in the same order after an exchange.
    fn clauses(&mut self, clauses: &[Clause]) -> Option<bool> {
        clauses.iter().try_fold(true, |is_ordered, clause| match clause {
            Clause::For(pattern, over) => Some(self.bind_member(pattern, over)? && is_ordered),
            Clause::If(test) => self.plain(test).map(|()| is_ordered),
        })
    }

    fn sort(&mut self, expression: &Expression) -> Option<Sort> {
        stack::with_room(|| self.form(expression))
    }

    fn form(&mut self, expression: &Expression) -> Option<Sort> {
        use Sort::{ByProcess, Plain, Process, Processes, Shuffled};
        match &expression.form {
            Form::Read(Place::Local(slot)) => self.locals.get(slot).copied(),
            Form::Fact(Fact::Me) => Some(Process),
            Form::Fact(Fact::N | Fact::Fifo | Fact::Losses | Fact::Initiator | Fact::Proposal) => {
                Some(Plain)
            }
            Form::Fact(fact) => {
                (fact.is_set_of_processes() && *fact != Fact::TreeChildren).then_some(Processes)
            }
            Form::Call { routine, arguments, .. } => self.call(*routine, arguments),
            Form::Block(block) => self.block(block).map(|()| Plain),
            Form::VariableOf(owner, variable) => {
                let sort = self.sort(owner)?;
                self.of_processes(owner, sort).and(*variable).map(|_| Plain)
            }
            Form::Index(both) => {
                let sorts = self.operands(both)?;
                matches!(sorts, [Plain, Plain] | [ByProcess, Process]).then_some(Plain)
            }
            Form::Binary(Operator::Range, ends)
                if matches!(
                    (&ends[0].form, &ends[1].form),
                    (Form::Literal(Value::Integer(1)), Form::Fact(Fact::N))
                ) =>
            {
                Some(Processes)
            }
            Form::Binary(operator, both) => match (operator, self.operands(both)?) {
                (_, [Plain, Plain]) => Some(Plain),
                (
                    Operator::Add | Operator::Subtract | Operator::Multiply,
                    [Processes, Processes],
                ) => Some(Processes),
                _ => None,
            },
            Form::Compare(first, rest) => {
                let mut left = (&**first, self.sort(first)?);
                for (comparison, next) in rest {
                    let right = (next, self.sort(next)?);
                    let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
                    let is_membership = matches!(comparison, Comparison::In | Comparison::NotIn);
                    let is_harmless = match self.pair([left, right])? {
                        [Plain, Plain] => true,
                        [Processes, Processes] => !is_membership,
                        [Process, Process] => is_equality || !Condition::Unordered.is_kept(),
                        [Process, Processes | ByProcess] => is_membership,
                        _ => false,
                    };
                    left = is_harmless.then_some(right)?;
                }
                Some(Plain)
            }
            Form::Collection(Shape::Set, parts) => {
                let sorts: Vec<_> =
                    parts.iter().map(|part| self.sort(part)).collect::<Option<_>>()?;
                let mut members = parts.iter().zip(sorts.iter().copied());
                if sorts.iter().all(|&sort| sort == Plain) {
                    return Some(Plain);
                }
                members
                    .all(|(part, sort)| self.of_processes(part, sort) == Some(Process))
                    .then_some(Processes)
            }
            Form::Comprehension(shape, parts, clauses) => {
                let is_ordered = self.clauses(clauses)?;
                let sorts: Vec<_> =
                    parts.iter().map(|part| self.sort(part)).collect::<Option<_>>()?;
                match (shape, &sorts[..]) {
                    (Shape::Set, [Process]) => Some(Processes),
                    (Shape::Set, [Plain]) => Some(Plain),
                    (Shape::List, [Plain]) if !is_ordered => Some(Shuffled),
                    _ => (is_ordered && sorts.iter().all(|&sort| sort == Plain)).then_some(Plain),
                }
            }
            Form::BuiltIn(built_in, arguments) => {
                let sorts: Vec<_> =
                    arguments.iter().map(|argument| self.sort(argument)).collect::<Option<_>>()?;
                let is_harmless = match (built_in, &sorts[..]) {
                    (
                        BuiltIn::Weight
                        | BuiltIn::WeightOf
                        | BuiltIn::NeighboursOf
                        | BuiltIn::SuccessorOf
                        | BuiltIn::PredecessorOf,
                        _,
                    ) => false,
                    (BuiltIn::Size, [Processes | ByProcess | Shuffled])
                    | (BuiltIn::Sum, [Shuffled]) => true,
                    (BuiltIn::Min | BuiltIn::Max, [Shuffled]) => {
                        self.is_totally_ordered(&arguments[0])
                    }
                    // These stop at the first member that settles them, and so may miss one that fails.
                    (BuiltIn::All | BuiltIn::Any, [Shuffled]) => {
                        self.cannot_fail(&arguments[0]) || !Condition::Unordered.is_kept()
                    }
                    _ => sorts.iter().all(|&sort| sort == Plain),
                };
                is_harmless.then_some(Plain)
            }
            Form::Literal(_)
            | Form::Read(_)
            | Form::Constant(_)
            | Form::InTransit(_)
            | Form::Not(_)
            | Form::Negative(_)
            | Form::If(_)
            | Form::Collection(..)
            | Form::Record(..) => expression
                .operands()
                .into_iter()
                .try_for_each(|operand| self.plain(operand))
                .map(|()| Plain),
            Form::Unresolved => None,
        }
    }

    fn operands(&mut self, [left, right]: &[Expression; 2]) -> Option<[Sort; 2]> {
        let both = [(left, self.sort(left)?), (right, self.sort(right)?)];
        self.pair(both)
    }

    /// Whether the members of `list` are numbers, or tuples of numbers. Two sets may have no order.
    fn is_totally_ordered(&self, list: &Expression) -> bool {
        let of = self.program.types.of(list.span);
        !of.is_any()
            && of.collections().iter().map(CollectionType::members).all(|member| {
                let mut parts =
                    member.collections().iter().map(|whole| (whole.shape, &whole.parts));
                member.is_number()
                    || !member.is_any()
                        && member.scalars().count() == 0
                        && parts.all(|(shape, parts)| {
                            shape == Shape::Tuple && parts.iter().all(|part| part.is_number())
                        })
            })
    }

    /// Whether a condition, or each of a list of conditions, is sure to have a truth value.
    fn cannot_fail(&self, test: &Expression) -> bool {
        let of = |part: &Expression| self.program.types.of(part.span);
        let is_name = |part: &Expression| match &part.form {
            Form::VariableOf(owner, Some(slot)) => {
                matches!(owner.form, Form::Read(Place::Local(local)) if self.locals.get(&local) == Some(&Sort::Process))
                    && self.program.variables[*slot].role.is_none()
            }
            form => {
                matches!(form, Form::Literal(_) | Form::Read(_) | Form::Constant(_) | Form::Fact(_))
            }
        };
        stack::with_room(|| match &test.form {
            Form::Comprehension(_, parts, clauses) => self.cannot_fail(&parts[0])
                && clauses.iter().enumerate().all(|(position, clause)| match clause {
                    Clause::For(_, over) => {
                        position == 0
                            || matches!(over.form, Form::Fact(fact) if fact.is_set_of_processes())
                    }
                    Clause::If(test) => self.cannot_fail(test),
                }),
            Form::Not(_) | Form::Binary(Operator::And | Operator::Or, _) => {
                test.operands().into_iter().all(|part| self.cannot_fail(part))
            }
            Form::Compare(left, rest) if let [(comparison, right)] = &rest[..] => {
                is_name(left)
                    && is_name(right)
                    && match comparison {
                        Comparison::Equal | Comparison::Unequal => {
                            !of(left).may_be_collection() || !of(right).may_be_collection()
                        }
                        Comparison::In | Comparison::NotIn => false,
                        _ => of(left).is_number() && of(right).is_number(),
                    }
            }
            _ => {
                is_name(test)
                    && !of(test).may_be_collection()
                    && of(test).scalars().all_equal_value() == Ok(Scalar::Boolean)
            }
        })
    }
}

/// Whether each round of a loop only sends to the member that `pattern` names, so that the order of the rounds is of no account.
fn only_sends_to(pattern: &Pattern, block: &Block) -> bool {
    block.iter().all(|(_, statement)| match (statement, pattern) {
        (Statement::Send(_, _, to), Pattern::Slot(slot, _)) => to.is_read_of(Place::Local(*slot)),
        (Statement::If(..), _) => statement
            .parts()
            .1
            .into_iter()
            .all(|inner| stack::with_room(|| only_sends_to(pattern, inner))),
        _ => matches!(statement, Statement::Skip),
    })
}
