//! A listing as it is written, before its names are resolved.

use std::sync::Arc;

use super::keywords::{Key, Language};
use super::lexer::Line;
use super::source::{Source, Span};
use super::value::{Shape, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unit {
    #[default]
    Algorithm,
    Problem,
    Object,
}

impl Unit {
    pub(super) const ALL: [Self; 3] = [Self::Algorithm, Self::Problem, Self::Object];

    /// The keyword of its header.
    pub(super) fn key(self) -> Key {
        ["algorithm", "problem", "object"][self as usize]
    }
}

/// One unit of a file: a header, and the declarations up to the next header.
pub(super) struct Tree {
    pub(super) source: Arc<Source>,
    pub(super) unit: Unit,
    /// Where its header stands, and where the whole of it does.
    pub(super) header: Span,
    pub(super) extent: Span,
    pub(super) language: Language,
    pub(super) name: String,
    pub(super) declarations: Vec<Declaration>,
    /// The words of the lines that could not be read. They may have declared anything.
    pub(super) unread: Vec<String>,
    /// Where each keyword stands, for colouring and translating the text.
    pub(super) keywords: Vec<(Span, Key)>,
    /// Whether it has declarations only, and a program has its handlers.
    pub(super) is_header: bool,
    /// If it is in the board's notation, the lines of the ordinary listing that it stands for.
    pub(super) rewritten: Option<Vec<Line>>,
}

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) text: String,
    pub(super) span: Span,
}

pub(super) enum Declaration {
    Solves(Name),
    Uses(Uses),
    /// Its name, its number of processes, and what only they have.
    Role(Name, Expression, Vec<Declaration>),
    Record(Name, Vec<Name>),
    Port(Port),
    /// The assumptions, and the number of processes if one of them is `size(…)`.
    Assumes(Vec<(Span, Key)>, Option<usize>),
    Tolerates(Vec<Tolerance>),
    Waives(Vec<Name>),
    /// The variables that pictures put first.
    Show(Vec<Name>),
    Timers(Vec<Name>),
    Enum(Vec<Name>),
    /// Each field may have its domain.
    Message(Name, Vec<(Name, Option<Expression>)>),
    Constant(Name, Expression),
    /// A variable `is_chosen` if it is declared with `in`, and so starts at any member of `value`.
    Variable {
        name: Name,
        value: Expression,
        is_chosen: bool,
        is_ghost: bool,
        is_stable: bool,
        is_shared: bool,
    },
    Function(Name, Vec<Pattern>, Expression),
    Procedure(Name, Vec<Pattern>, Block),
    OwnProperty(Key, Name, Expression),
    /// `whenever "name" for p in processes: trigger leads to answer`.
    Response {
        name: Name,
        process: Option<Name>,
        trigger: Expression,
        answer: Expression,
    },
    Handler(Span, Trigger, Block),
    /// The block under a line that could not be read.
    Unread(Block),
}

impl Tree {
    /// Its declarations, with those inside its roles.
    pub(super) fn all_declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().flat_map(|declaration| {
            let inner =
                if let Declaration::Role(_, _, inner) = declaration { &inner[..] } else { &[] };
            [declaration].into_iter().chain(inner)
        })
    }
}

impl Declaration {
    /// A place to mark if the whole declaration is out of place.
    pub(super) fn place(&self) -> Option<Span> {
        match self {
            Self::Assumes(keys, _) => Some(keys.first()?.0),
            Self::Tolerates(all) => Some(all.first()?.span),
            Self::Waives(names) | Self::Show(names) | Self::Timers(names) => {
                Some(names.first()?.span)
            }
            Self::Solves(name)
            | Self::Message(name, _)
            | Self::OwnProperty(_, name, _)
            | Self::Response { name, .. } => Some(name.span),
            Self::Port(Port { heading, .. }) | Self::Handler(heading, ..) => Some(*heading),
            other => Some(other.names().first()?.span),
        }
    }

    /// The names that it declares, other than those of messages and timers.
    pub(super) fn names(&self) -> &[Name] {
        match self {
            Self::Enum(names) => names,
            Self::Constant(name, _)
            | Self::Variable { name, .. }
            | Self::Record(name, _)
            | Self::Role(name, ..)
            | Self::Uses(Uses { name, .. })
            | Self::Function(name, ..)
            | Self::Procedure(name, ..) => std::slice::from_ref(name),
            _ => &[],
        }
    }
}

/// `uses algorithm as name[first..last]`.
pub(super) struct Uses {
    pub(super) algorithm: Name,
    pub(super) name: Name,
    pub(super) range: Option<Expression>,
}

/// An input, an announcement or an operation, with what the problem or the object does for it.
pub(super) struct Port {
    /// The keyword that begins it.
    pub(super) key: Key,
    pub(super) heading: Span,
    pub(super) name: Name,
    /// Each field, with the values that it may take.
    pub(super) fields: Vec<(Name, Option<Expression>)>,
    pub(super) when: Option<Expression>,
    pub(super) block: Block,
}

/// One kind of fault after `tolerates`.
pub(super) struct Tolerance {
    pub(super) span: Span,
    pub(super) key: Key,
    pub(super) most: Option<Expression>,
}

pub(super) enum Trigger {
    /// An event such as `start` or `suspect`, with the names that it binds.
    Event(Key, Vec<Name>),
    /// `name(fields) to receiver`.
    Input {
        name: Name,
        fields: Vec<Pattern>,
        to: Option<Name>,
    },
    /// `layer[index].name(fields) after condition`.
    Announcement {
        layer: Name,
        index: Option<Name>,
        name: Name,
        fields: Vec<Pattern>,
        after: Option<Expression>,
    },
    NamedTimer(Name),
    Message {
        name: Name,
        fields: Vec<Pattern>,
        from: Option<Name>,
        when: Option<Expression>,
        after: Option<Expression>,
    },
    /// `upon threshold Name(fields) as quorum when condition`.
    Rule {
        threshold: Expression,
        name: Name,
        fields: Vec<Pattern>,
        quorum: Option<Name>,
        when: Option<Expression>,
    },
    /// An action, which begins with `when` if it `is_owed`, and otherwise with `may`.
    Action {
        name: Option<Name>,
        guard: Expression,
        is_owed: bool,
    },
}

pub(super) enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>),
}

pub(super) type Block = Vec<(Span, Statement)>;

/// What picks a member of a collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Draw {
    Choose,
    Toss,
}

pub(super) enum Statement {
    /// A name, the keys or indices under it, and the value.
    Assign(Name, Vec<Expression>, Expression),
    Let(Pattern, Expression),
    Choose(Pattern, Expression, Draw),
    /// Each condition with its block, and the block of `else`.
    If(Vec<(Expression, Block)>, Option<Block>),
    For(Pattern, Expression, Block),
    While(Expression, Block),
    Send(Name, Vec<Expression>, Expression),
    Await(Expression),
    AwaitRound,
    Announce(Name, Vec<Expression>),
    Assert(Expression, Option<String>),
    Call(Name, Vec<Expression>),
    /// `owner.name(arguments)`, which gives a layer an input.
    Method(Expression, Name, Vec<Expression>),
    /// The timer's name, if it has one, and the delay.
    SetTimer(Option<Name>, Expression),
    CancelTimer(Option<Name>),
    Break,
    Return,
    ReturnValue(Expression),
    Skip,
    /// The block under a line that could not be read.
    Unread(Block),
}

pub(super) struct Expression {
    pub(super) span: Span,
    pub(super) form: Form,
}

pub(super) enum Form {
    Literal(Value),
    Name(Name),
    Call(Name, Vec<Expression>),
    Field(Box<Expression>, Name),
    Method(Box<Expression>, Name, Vec<Expression>),
    /// The field in `v.field := E`, among the keys of an assignment.
    Key(Name),
    /// The statements of a function.
    Block(Block),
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
}

pub(super) enum Clause {
    For(Pattern, Expression),
    If(Expression),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Operator {
    pub(super) fn symbol(self) -> &'static str {
        ["or", "and", "..", "+", "-", "*", "/", "mod"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}
