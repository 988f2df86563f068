//! Lays out the bodies of a program as flat instructions, so that one number says where a handler is.

use rustc_hash::FxHashMap;

use super::expression::{Block, Condition, Expression, Form, Pattern, Place, Statement};
use super::program::{Definition, Program, Route};
use super::syntax::Draw;

use super::source::Span;
use super::stack;
use super::syntax::{Operator, Unit};
use super::walk::Node;
use crate::model::announcement::AnnouncementKind;
use crate::model::timer::TimerId;
use crate::model::wording::Wording;

/// An instruction that has the name of a [`Statement`] also has its meaning.
#[derive(Debug)]
// The interpreter branches faster on a separate tag than on one that is hidden in a field.
#[repr(u8)]
pub(super) enum Instruction {
    Assign(Place, Vec<Expression>, Expression),
    /// `x := x + E` or `x := x - E`, which need not copy `x`.
    Update(Place, Operator, Expression),
    Let(Pattern, Expression),
    Choose(Pattern, Expression, Draw),
    Jump(usize),
    JumpUnless(Expression, usize),
    /// Records that a branch of an `if` is taken. A branch that begins with `skip` or `assert` is
    /// not expected to be, so no report mentions that it never ran.
    Branch {
        is_expected: bool,
    },
    BeginLoop {
        slot: usize,
        over: Expression,
    },
    NextRound {
        slot: usize,
        pattern: Pattern,
        end: usize,
    },
    Send(u32, Vec<Expression>, Expression),
    /// Sends a message to another layer of the same process.
    Signal(u32, Vec<Expression>, Expression),
    /// An instruction about shared ghosts, with the slots of the variables that it reads. No process has
    /// those ghosts, so a step only hands over the instruction and the values, to be run where they are.
    Deferred(Box<Instruction>, Vec<usize>),
    Await(Condition),
    Announce(&'static AnnouncementKind, Option<Expression>),
    Assert(Expression, Wording),
    Call {
        routine: usize,
        arguments: Vec<Expression>,
        live: usize,
    },
    SetTimer(TimerId, Expression),
    CancelTimer(TimerId),
    Return,
    ReturnValue(Expression),
}

/// The positions to which the running calls return, followed by the position of the next instruction.
pub(super) type Path = Vec<usize>;

#[derive(Debug, Default)]
pub(super) struct Code {
    instructions: Vec<(Instruction, Span)>,
    /// The position at which each of the program's bodies starts.
    pub(super) starts: Vec<usize>,
    /// The position at which each function of several statements starts, under the span of its block.
    pub(super) functions: FxHashMap<Span, usize>,
}

impl std::ops::Deref for Code {
    type Target = [(Instruction, Span)];

    fn deref(&self) -> &Self::Target {
        &self.instructions
    }
}

impl Code {
    pub(super) fn of(program: &Program) -> Self {
        let mut code = Self::default();
        for body in &program.bodies {
            code.starts.push(code.len());
            code.body(body.heading, &body.block);
        }
        code.mark_messages_and_ghosts(program);
        for routine in &program.routines {
            if let Definition::Function(function) = &routine.definition
                && let Form::Block(block) = &function.body.form
            {
                code.functions.insert(function.body.span, code.len());
                code.body(function.body.span, block);
            }
        }
        code
    }

    fn body(&mut self, heading: Span, block: &Block) {
        self.block(block, &mut Vec::new());
        self.emit(heading, Instruction::Return);
    }

    /// Turns each `send` between layers into a signal, and defers what is about shared ghosts.
    fn mark_messages_and_ghosts(&mut self, program: &Program) {
        let has_ghosts = program.unit == Unit::Algorithm && program.has_shared();
        for (instruction, _) in &mut self.instructions {
            let (target, operands) = match &*instruction {
                Instruction::Send(kind, fields, layer)
                    if program.messages[*kind as usize].route != Route::Channel =>
                {
                    *instruction = Instruction::Signal(*kind, fields.clone(), layer.clone());
                    continue;
                }
                _ if !has_ghosts => continue,
                Instruction::Assign(Place::Variable(slot), keys, value) => {
                    (Some(*slot), keys.iter().chain([value]).collect())
                }
                Instruction::Update(Place::Variable(slot), _, value) => (Some(*slot), vec![value]),
                Instruction::Assert(test, _) => (None, vec![test]),
                _ => continue,
            };
            let read = program.variables_read(operands.into_iter().map(Node::Expression).collect());
            if read.iter().chain(&target).any(|&slot| program.variables[slot].is_shared) {
                let deferred = Box::new(std::mem::replace(instruction, Instruction::Return));
                *instruction = Instruction::Deferred(deferred, read.into_iter().collect());
            }
        }
    }

    /// Adds an instruction, and returns its position.
    fn emit(&mut self, span: Span, instruction: Instruction) -> usize {
        self.instructions.push((instruction, span));
        self.len() - 1
    }

    /// Makes the jump at `position` lead to the instruction that will be added next.
    fn patch_jump(&mut self, position: usize) {
        let next = self.len();
        if let Instruction::Jump(to)
        | Instruction::JumpUnless(_, to)
        | Instruction::NextRound { end: to, .. } = &mut self.instructions[position].0
        {
            *to = next;
        }
    }

    /// `breaks` collects the jumps that leave the innermost loop.
    fn block(&mut self, block: &Block, breaks: &mut Vec<usize>) {
        for (span, statement) in block {
            stack::with_room(|| self.statement(*span, statement, breaks));
        }
    }

    fn branch(&mut self, block: &Block, breaks: &mut Vec<usize>) {
        if let Some((span, first)) = block.first() {
            let is_expected = !matches!(first, Statement::Skip | Statement::Assert(..));
            self.emit(*span, Instruction::Branch { is_expected });
        }
        self.block(block, breaks);
    }

    /// Adds the block of a loop. The instruction at `head` begins each round, or leaves the loop.
    fn repeat(&mut self, span: Span, head: usize, block: &Block) {
        let mut exits = vec![head];
        self.block(block, &mut exits);
        self.emit(span, Instruction::Jump(head));
        exits.into_iter().for_each(|exit| self.patch_jump(exit));
    }

    fn jump_unless(&mut self, test: &Expression) -> usize {
        self.emit(test.span, Instruction::JumpUnless(test.clone(), 0))
    }

    fn statement(&mut self, span: Span, statement: &Statement, breaks: &mut Vec<usize>) {
        let instruction = match statement {
            Statement::If(branches, otherwise) => {
                let mut exits = Vec::new();
                for (test, block) in branches {
                    let skip = self.jump_unless(test);
                    self.branch(block, breaks);
                    exits.push(self.emit(span, Instruction::Jump(0)));
                    self.patch_jump(skip);
                }
                self.branch(otherwise, breaks);
                return exits.into_iter().for_each(|exit| self.patch_jump(exit));
            }
            Statement::While(test, block) => {
                let head = self.jump_unless(test);
                return self.repeat(span, head, block);
            }
            &Statement::For { slot, ref pattern, ref over, ref block } => {
                self.emit(span, Instruction::BeginLoop { slot, over: over.clone() });
                let pattern = pattern.clone();
                let head = self.emit(span, Instruction::NextRound { slot, pattern, end: 0 });
                return self.repeat(span, head, block);
            }
            Statement::Break => return breaks.push(self.emit(span, Instruction::Jump(0))),
            Statement::Skip => return,
            Statement::Return => Instruction::Return,
            Statement::ReturnValue(value) => Instruction::ReturnValue(value.clone()),
            Statement::Assign(place, keys, value) => match &value.form {
                Form::Binary(operator @ (Operator::Add | Operator::Subtract), operands)
                    if keys.is_empty() && operands[0].is_read_of(*place) =>
                {
                    Instruction::Update(*place, *operator, operands[1].clone())
                }
                _ => Instruction::Assign(*place, keys.clone(), value.clone()),
            },
            Statement::Let(pattern, value) => Instruction::Let(pattern.clone(), value.clone()),
            Statement::Choose(pattern, from, draw) => {
                Instruction::Choose(pattern.clone(), from.clone(), *draw)
            }
            Statement::Send(kind, fields, to) => {
                Instruction::Send(*kind, fields.clone(), to.clone())
            }
            Statement::Await(condition) => Instruction::Await(condition.clone()),
            Statement::Announce(kind, value) => Instruction::Announce(kind, value.clone()),
            Statement::Assert(test, failure) => Instruction::Assert(test.clone(), failure.clone()),
            &Statement::Call { routine, ref arguments, live } => {
                Instruction::Call { routine, arguments: arguments.clone(), live }
            }
            Statement::SetTimer(timer, delay) => Instruction::SetTimer(*timer, delay.clone()),
            Statement::CancelTimer(timer) => Instruction::CancelTimer(*timer),
        };
        self.emit(span, instruction);
    }
}
