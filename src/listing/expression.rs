//! The statements, expressions and patterns of the typed program.

use std::sync::Arc;

use super::source::Span;
use super::syntax::Draw;
use super::syntax::{Comparison, Operator};
use super::value::{Record, Shape, Value};
use crate::model::announcement::AnnouncementKind;
use crate::model::role::Group;
use crate::model::timer::TimerId;
use crate::model::wording::Wording;

/// Statements, each with the span of its first word.
pub(super) type Block = Vec<(Span, Statement)>;

#[derive(Clone, Debug)]
pub(super) enum Statement {
    /// `x[k][l] := E` has the place of `x`, the keys and the value.
    Assign(Place, Vec<Expression>, Expression),
    Let(Pattern, Expression),
    Choose(Pattern, Expression, Draw),
    /// Each condition with its block, and then the block of `else`, which may be empty.
    If(Vec<(Expression, Block)>, Block),
    /// The loop keeps its collection in `slot`, and its count of rounds in the next slot.
    For {
        slot: usize,
        pattern: Pattern,
        over: Expression,
        block: Block,
    },
    While(Expression, Block),
    /// The kind of message, its fields and its receivers. A message between layers has the number of the
    /// layer in place of receivers.
    Send(u32, Vec<Expression>, Expression),
    Await(Condition),
    Announce(&'static AnnouncementKind, Option<Expression>),
    /// The condition, and the words to report if it is false.
    Assert(Expression, Wording),
    /// `live` is how many slots hold locals that are in scope at the call.
    Call {
        routine: usize,
        arguments: Vec<Expression>,
        live: usize,
    },
    SetTimer(TimerId, Expression),
    CancelTimer(TimerId),
    Break,
    Return,
    ReturnValue(Expression),
    Skip,
}

/// The condition of a guard or of an `await`.
#[derive(Clone, Debug)]
pub(super) struct Condition {
    pub(super) test: Expression,
    /// The condition as it is written, with its keyword.
    pub(super) text: String,
    /// How many slots hold locals that are in scope here.
    pub(super) live: usize,
}

/// The program's table of types has the type of an expression under its span.
#[derive(Clone, Debug)]
pub(super) struct Expression {
    pub(super) form: Form,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
// The interpreter branches faster on a separate tag than on one that is hidden in a field.
#[repr(u8)]
pub(super) enum Form {
    /// The only collections among literals are the empty ones.
    Literal(Value),
    Read(Place),
    Constant(usize),
    Fact(Fact),
    /// `depth` is how deeply the call is nested in its expression, which bounds the stack it needs.
    Call {
        routine: usize,
        arguments: Vec<Expression>,
        depth: u32,
    },
    BuiltIn(BuiltIn, Vec<Expression>),
    /// `p.x` with the slot of `x`, or `p.id` with no slot. Only a property or code with shared state may have one,
    /// unless `x` is also a field and `p` turns out to be a record.
    VariableOf(Box<Expression>, Option<usize>),
    InTransit(u32),
    Index(Box<[Expression; 2]>),
    Not(Box<Expression>),
    Negative(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// A chain such as `a < b <= c`.
    Compare(Box<Expression>, Vec<(Comparison, Expression)>),
    /// The condition, then both values.
    If(Box<[Expression; 3]>),
    /// In a map, keys and values alternate.
    Collection(Shape, Vec<Expression>),
    /// The expressions are what each round adds: a member, or a key and its value.
    Comprehension(Shape, Vec<Expression>, Vec<Clause>),
    Record(Arc<Record>, Vec<Expression>),
    /// The statements of a function, which must end by returning a value.
    Block(Block),
    /// Stands in for an expression with an error. An editor analyses such a program, but it never runs.
    Unresolved,
}

#[derive(Clone, Debug)]
pub(super) enum Clause {
    For(Pattern, Expression),
    If(Expression),
}

/// The slot of a variable among those of its process, or of a local among those of its routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Variable(usize),
    Local(usize),
}

#[derive(Clone, Debug)]
pub(super) enum Pattern {
    /// The slot of a new local, and where it is declared.
    Slot(usize, Span),
    Tuple(Vec<Pattern>),
}

impl Pattern {
    /// The slot of each local that this pattern declares, with where it is declared.
    pub(super) fn names(&self) -> Vec<(usize, Span)> {
        match self {
            Self::Slot(slot, span) => vec![(*slot, *span)],
            Self::Tuple(parts) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}

/// Lists the expressions and the blocks that stand directly in a statement, by shared or by mutable reference.
macro_rules! parts {
    ($statement:expr, $iter:ident) => {
        match $statement {
            Statement::If(branches, otherwise) => {
                let (tests, mut blocks): (Vec<_>, Vec<_>) =
                    branches.$iter().map(|(test, block)| (test, block)).unzip();
                blocks.push(otherwise);
                (tests, blocks)
            }
            Statement::For { over: head, block, .. } | Statement::While(head, block) => {
                (vec![head], vec![block])
            }
            Statement::Assign(_, first, last) | Statement::Send(_, first, last) => {
                (first.$iter().chain([last]).collect(), Vec::new())
            }
            Statement::Call { arguments, .. } => (arguments.$iter().collect(), Vec::new()),
            Statement::Await(Condition { test: value, .. })
            | Statement::Let(_, value)
            | Statement::Choose(_, value, _)
            | Statement::Announce(_, Some(value))
            | Statement::Assert(value, _)
            | Statement::ReturnValue(value)
            | Statement::SetTimer(_, value) => (vec![value], Vec::new()),
            Statement::Announce(_, None)
            | Statement::CancelTimer(_)
            | Statement::Break
            | Statement::Return
            | Statement::Skip => Default::default(),
        }
    };
}

impl Statement {
    pub(super) fn parts(&self) -> (Vec<&Expression>, Vec<&Block>) {
        parts!(self, iter)
    }

    pub(super) fn blocks_mut(&mut self) -> Vec<&mut Block> {
        parts!(self, iter_mut).1
    }
}

/// Lists the operands of a form, by shared or by mutable reference.
macro_rules! operands {
    ($form:expr, $iter:ident $(, $mutable:tt)?) => {
        match $form {
            Form::Literal(_) | Form::Read(_) | Form::Constant(_) | Form::Fact(_) | Form::InTransit(_) | Form::Unresolved => Vec::new(),
            Form::Call { arguments: parts, .. } | Form::BuiltIn(_, parts) | Form::Collection(_, parts) | Form::Record(_, parts) => parts.$iter().collect(),
            Form::Block(block) => {
                let (mut found, mut blocks) = (Vec::new(), vec![block]);
                while let Some(block) = blocks.pop() {
                    for (_, statement) in block {
                        let (expressions, inner) = parts!(statement, $iter);
                        found.extend(expressions);
                        blocks.extend(inner);
                    }
                }
                found
            }
            Form::VariableOf(part, _) | Form::Not(part) | Form::Negative(part) => vec![part],
            Form::Index(parts) | Form::Binary(_, parts) => parts.$iter().collect(),
            Form::If(parts) => parts.$iter().collect(),
            Form::Compare(first, rest) => {
                [&$($mutable)? **first].into_iter().chain(rest.$iter().map(|(_, next)| next)).collect()
            }
            Form::Comprehension(_, parts, clauses) => {
                let clauses = clauses.$iter().map(|(Clause::For(_, part) | Clause::If(part))| part);
                clauses.chain(parts).collect()
            }
        }
    };
}

impl Expression {
    /// The expressions that stand directly within this one.
    pub(super) fn operands(&self) -> Vec<&Self> {
        operands!(&self.form, iter)
    }

    /// The name of the field, if this is the key of one.
    pub(super) fn field(&self) -> Option<&str> {
        if let Form::Literal(Value::Symbol(key)) = &self.form
            && key.is_field()
        {
            Some(key.text())
        } else {
            None
        }
    }

    /// Whether it is written `a..b`. As the key of a list, it then takes a slice.
    pub(super) fn is_range(&self) -> bool {
        matches!(self.form, Form::Binary(Operator::Range, _))
    }

    /// Whether this expression is just the name of what is in `place`.
    pub(super) fn is_read_of(&self, place: Place) -> bool {
        matches!(self.form, Form::Read(read) if read == place)
    }

    /// Lets `change` work on this expression and on every one within it, each before its operands.
    pub(super) fn rewrite<E>(
        &mut self,
        mut change: impl FnMut(&mut Form) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            change(&mut next.form)?;
            let operands: Vec<&mut Self> = operands!(&mut next.form, iter_mut, mut);
            pending.extend(operands.into_iter().rev());
        }
        Ok(())
    }
}

/// A built-in value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    N,
    Processes,
    /// The processes of a role.
    Role(Group),
    /// `processes` or a role, in a `for` that reads only ghosts. In an invariant it includes the crashed ones.
    GhostOwners(Option<Group>),
    /// Whether channels keep their order. No listing can name this.
    Fifo,
    Losses,
    Crashed,
    Liars,
    Round,
    /// The condition of `await next round`, which is true once in each round. No listing can name this.
    NextRound,
    Me,
    Id,
    Proposal,
    Vote,
    Neighbours,
    Initiator,
    Successor,
    Predecessor,
    TreeParent,
    TreeChildren,
}

impl Fact {
    /// Whether every process sees the same value.
    pub(super) fn is_global(self) -> bool {
        matches!(
            self,
            Self::N
                | Self::Processes
                | Self::Role(_)
                | Self::GhostOwners(_)
                | Self::Losses
                | Self::Crashed
                | Self::Liars
        )
    }

    pub(super) fn is_set_of_processes(self) -> bool {
        use Fact::{Crashed, GhostOwners, Liars, Neighbours, Processes, Role, TreeChildren};
        matches!(
            self,
            Processes | Role(_) | GhostOwners(_) | Crashed | Liars | Neighbours | TreeChildren
        )
    }
}

/// A built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BuiltIn {
    Weight,
    Size,
    Min,
    Max,
    Sum,
    All,
    Any,
    Abs,
    Head,
    Tail,
    Last,
    Sorted,
    /// `p.neighbours`, `p.successor`, `p.predecessor` and `p.weight(j)`, whose first argument is `p`. Only a
    /// property may have these.
    NeighboursOf,
    SuccessorOf,
    PredecessorOf,
    WeightOf,
}
