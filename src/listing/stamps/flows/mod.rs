//! The one pass of the stamp analysis. It merges the classes of the places between which values
//! flow, and notes how each class is used.
//!
//! Each call is followed afresh, so one function can serve both stamps and process numbers without
//! mixing them. A method returns `None` if the program is too large or too deep to be followed.

mod expressions;

use super::classes::{Class, Classes};
use crate::listing::expression::{Block, Pattern, Place, Statement};
use crate::listing::program::{Definition, Function, Handler, Program};
use crate::listing::source::Span;
use crate::listing::stack;
use crate::listing::types::Type;

/// The pass gives up after this much work, or if calls nest deeper than this.
const MAX_WORK: usize = 500_000;
const MAX_CALLS: usize = 32;

/// The class of each local on a handler's stack. A slot without one holds no stamp.
pub(super) type Stack = Vec<Option<Class>>;

/// The class of each place that can hold a value.
#[derive(Debug, Default)]
pub(super) struct Flows {
    pub(super) classes: Classes,
    pub(super) variables: Vec<Class>,
    /// For each kind of message, the class of the tuple of its fields.
    pub(super) messages: Vec<Class>,
    /// For each way to reach an `await`, the calls that lead there and then the `await` itself,
    /// with the stack of a handler that is suspended there.
    pub(super) stacks: Vec<(Vec<Span>, Stack)>,
    /// The names and expressions that were visited. One in a routine has a class for each call.
    pub(super) visited: Vec<(Span, Class)>,
}

struct Pass<'a> {
    program: &'a Program,
    flows: Flows,
    /// The locals of the routines that are being followed. Those of the innermost begin at `base`.
    stack: Stack,
    base: usize,
    /// The calls of procedures that are being followed, and the depth of all calls.
    callers: Vec<Span>,
    depth: usize,
    work: usize,
    /// The line of the code that is being visited.
    line: u32,
    /// Whether this code runs within a step. The checker sees the additions of no other code.
    is_in_step: bool,
    /// The class of what the innermost function of several statements returns.
    result: Option<Class>,
}

pub(super) fn of(program: &Program) -> Option<Flows> {
    let mut classes = Classes::default();
    let variables = program.variables.iter().map(|_| classes.fresh()).collect();
    let messages = program.messages.iter().map(|_| classes.fresh()).collect();
    let mut pass = Pass {
        program,
        flows: Flows { classes, variables, messages, ..Flows::default() },
        stack: Vec::new(),
        base: 0,
        callers: Vec::new(),
        depth: 0,
        work: 0,
        line: 0,
        is_in_step: false,
        result: None,
    };
    pass.declarations().map(|()| pass.flows)
}

impl Pass<'_> {
    fn classes(&mut self) -> &mut Classes {
        &mut self.flows.classes
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MAX_WORK).then_some(())
    }

    fn go_to(&mut self, span: Span) {
        self.line = self.program.sources.line(span);
    }

    fn visit(&mut self, span: Span, class: Class) -> Option<Class> {
        self.flows.visited.push((span, class));
        self.spend(1).map(|()| class)
    }

    fn declarations(&mut self) -> Option<()> {
        let program = self.program;
        for (slot, variable) in program.variables.iter().enumerate() {
            let mut first = self.function(&variable.first, &[], Vec::new())?;
            if variable.is_chosen {
                first = self.classes().member(first);
            }
            self.flows.classes.merge(self.flows.variables[slot], first);
            self.visit(variable.span, first)?;
        }
        for property in &program.properties {
            for test in property.functions() {
                self.go_to(test.body.span);
                let process = vec![self.exact_integer()];
                self.function(test, property.process.as_slice(), process)?;
            }
        }
        for (kind, message) in program.messages.iter().enumerate() {
            let mut fields = Vec::new();
            for (position, &field) in message.fields.iter().enumerate() {
                let class = self.flows.classes.part(self.flows.messages[kind], position);
                fields.push(self.visit(field, class)?);
            }
            message
                .handlers
                .iter()
                .try_for_each(|handler| self.handler(handler, fields.clone()))?;
        }
        if program.has_suspected {
            let processes = self.exact_set();
            self.flows.classes.merge(self.flows.variables[0], processes);
        }
        program.other_handlers().try_for_each(|handler| self.handler(handler, Vec::new()))
    }

    /// Any parameter after the `fields` of a message is a process, or the value of an input.
    fn handler(&mut self, handler: &Handler, mut fields: Vec<Class>) -> Option<()> {
        self.go_to(handler.heading);
        self.is_in_step = false;
        fields.resize_with(handler.parameters.len(), || self.exact_integer());
        self.routine(handler.slots, &handler.parameters, fields, |this| {
            if let Some(guard) = &handler.guard {
                this.expression(&guard.test)?;
            }
            this.is_in_step = true;
            this.block(&this.program.bodies[handler.body].block)
        })
    }

    /// Follows `body` with `slots` new locals, of which `parameters` get the `arguments`.
    fn routine<T>(
        &mut self,
        slots: usize,
        parameters: &[Pattern],
        arguments: Vec<Class>,
        body: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.spend(slots).filter(|()| self.depth < MAX_CALLS)?;
        let (outer, line) = (std::mem::replace(&mut self.base, self.stack.len()), self.line);
        self.depth += 1;
        self.stack.resize(self.base + slots, None);
        parameters.iter().zip(arguments).try_for_each(|(pattern, of)| self.bind(pattern, of))?;
        let result = body(self);
        self.stack.truncate(self.base);
        (self.base, self.line, self.depth) = (outer, line, self.depth - 1);
        result
    }

    fn function(
        &mut self,
        function: &Function,
        parameters: &[Pattern],
        arguments: Vec<Class>,
    ) -> Option<Class> {
        self.routine(function.slots, parameters, arguments, |this| {
            this.go_to(function.body.span);
            this.expression(&function.body)
        })
    }

    fn bind(&mut self, pattern: &Pattern, of: Class) -> Option<()> {
        match pattern {
            Pattern::Slot(slot, span) => {
                self.stack[self.base + slot] = Some(self.visit(*span, of)?)
            }
            Pattern::Tuple(patterns) => {
                self.spend(patterns.len())?;
                for (position, pattern) in patterns.iter().enumerate() {
                    let part = self.classes().part(of, position);
                    self.bind(pattern, part)?;
                }
            }
        }
        Some(())
    }

    fn place(&self, place: Place) -> Option<Class> {
        match place {
            Place::Variable(slot) => Some(self.flows.variables[slot]),
            Place::Local(slot) => self.stack[self.base + slot],
        }
    }

    /// What follows a `return` in its block can never run, and is left out.
    fn block(&mut self, block: &Block) -> Option<()> {
        for (span, statement) in
            block.iter().take_while(|next| !matches!(next.1, Statement::Return))
        {
            self.spend(1)?;
            self.go_to(*span);
            stack::with_room(|| self.statement(*span, statement))?;
        }
        Some(())
    }

    fn statement(&mut self, span: Span, statement: &Statement) -> Option<()> {
        let program = self.program;
        match statement {
            Statement::Assign(place, keys, value) => {
                let mut target = self.visit(span, self.place(*place)?)?;
                let mut whole = program.types.of(span).clone();
                for key in keys {
                    target = self.index(target, &whole, key)?;
                    whole = whole.index(&Type::any(), None).unwrap_or_default();
                }
                let value = self.expression(value)?;
                self.classes().merge(target, value);
            }
            Statement::Let(pattern, value) => {
                self.expression(value).and_then(|of| self.bind(pattern, of))?
            }
            Statement::Choose(pattern, options, _) => {
                self.bind_member(pattern, options).map(drop)?
            }
            Statement::If(branches, otherwise) => {
                for (test, block) in branches {
                    self.go_to(test.span);
                    self.expression(test).and_then(|_| self.block(block))?;
                }
                self.block(otherwise)?;
            }
            Statement::For { slot, pattern, over, block } => {
                self.stack[self.base + slot] = Some(self.bind_member(pattern, over)?);
                self.stack[self.base + slot + 1] = None;
                self.block(block)?;
            }
            Statement::While(test, block) => {
                self.expression(test).and_then(|_| self.block(block))?
            }
            Statement::Send(kind, fields, to) => {
                for (position, field) in fields.iter().enumerate() {
                    let field = self.expression(field)?;
                    let part =
                        self.flows.classes.part(self.flows.messages[*kind as usize], position);
                    self.classes().merge(part, field);
                }
                self.exact_with_members(to)?;
            }
            Statement::Await(condition) => {
                self.expression(&condition.test)?;
                self.spend(self.stack.len())?;
                self.flows.stacks.push(([&self.callers[..], &[span]].concat(), self.stack.clone()));
            }
            Statement::Announce(_, Some(value)) | Statement::SetTimer(_, value) => {
                self.exact_with_members(value)?
            }
            Statement::ReturnValue(value) => {
                let (result, value) = (self.result?, self.expression(value)?);
                self.classes().merge(result, value);
            }
            Statement::Assert(test, _) => _ = self.expression(test)?,
            Statement::Call { routine, arguments, .. } => {
                let routine = &program.routines[*routine];
                let Definition::Procedure { body, slots } = routine.definition else { return None };
                let (arguments, block) =
                    (self.expressions(arguments)?, &program.bodies[body].block);
                self.callers.push(span);
                self.routine(slots, &routine.parameters, arguments, |this| this.block(block))?;
                self.callers.pop();
            }
            Statement::Announce(_, None)
            | Statement::CancelTimer(_)
            | Statement::Break
            | Statement::Return
            | Statement::Skip => {}
        }
        Some(())
    }
}
