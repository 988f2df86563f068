//! Turns syntax trees into one program: finds what each name means, and refuses what cannot run.
//!
//! An algorithm, each of its roles and each of its layers is a *scope*, with names of its own.

mod declarations;
mod expressions;
mod fault_claims;
mod fields;
mod ghosts;
mod handlers;
mod layer_start;
mod layers;
mod models;
mod names;
mod ports;
mod properties;
mod reach;
mod reads;
mod rules;
mod scopes;
mod statements;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::assembly::{Assembly, Layers, Solved};
use super::diagnostic::Diagnostic;
use super::expression::Statement;
use super::keywords::{Key, Language};
use super::program::{Body, Function, Handler, Program};
use super::source::{Sources, Span};
use super::syntax::{self, Declaration, Name, Tree, Uses};
use crate::algorithm::Assumption;
use crate::model::role::{Group, Role};
use crate::model::timer::TimerId;

/// A program, and what its listing declares about itself.
#[derive(Default)]
pub(super) struct Resolved {
    pub(super) program: Program,
    pub(super) assumptions: Vec<Assumption>,
    pub(super) size: Option<usize>,
    pub(super) roles: Vec<Role>,
    pub(super) action_names: BTreeMap<u32, String>,
    pub(super) optional_actions: BTreeSet<u32>,
    pub(super) announces_done: bool,
    pub(super) waived: Vec<String>,
    /// The name of each algorithm that it uses as a layer.
    pub(super) layers: Vec<String>,
    /// Where each built-in name is used, for colouring and translating the text.
    pub(super) keywords: Vec<(Span, Key)>,
    /// Each use of a name, with its declaration.
    pub(super) references: Vec<(Span, Span)>,
    /// Where each local is declared.
    pub(super) locals: Vec<Span>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Symbol(usize),
    Message { kind: u32, fields: usize },
    Constant(usize),
    Variable(usize),
    Routine { number: usize, parameters: usize, is_function: bool },
    Record(usize),
    Role(Group),
    Layer,
}

/// Each declared name, with where it is declared.
type Names = HashMap<String, (Meaning, Span)>;

struct Scope<'a> {
    assembly: &'a Assembly,
    declarations: &'a [Declaration],
    /// For a role, the position of the scope of its algorithm.
    outer: Option<usize>,
    /// The only processes that run it, if it is a role or a layer within one.
    role: Option<Group>,
    layer: Option<Layer<'a>>,
    /// What stands before its names in reports, such as `slot[1].`.
    prefix: String,
    names: Names,
    /// The names that it sees of problems, unless it has its own use for them.
    imports: Names,
    timers: Vec<(String, TimerId)>,
    /// The slot of its first variable.
    first_variable: usize,
    /// Where it has a handler for each event, input or announcement of a layer.
    handled: HashMap<String, Span>,
}

#[derive(Clone, Copy)]
struct Layer<'a> {
    uses: &'a Uses,
    siblings: &'a Layers,
    /// Its number among those, or 0 if it is alone.
    number: i64,
    /// How many algorithms stand on it.
    depth: usize,
}

/// What kind of code is being resolved, which limits the statements that it may have.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    Algorithm,
    Problem,
    Operation,
    Function,
    Property,
    /// The block under a line that could not be read, in which anything may stand.
    Unread,
}

struct Resolver<'a> {
    sources: &'a Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    resolved: Resolved,
    /// The first scope is the unit itself.
    scopes: Vec<Scope<'a>>,
    /// The position of the scope that is being resolved, its tree, and the names that it sees.
    current: usize,
    tree: &'a Tree,
    names: Names,
    within: Within,
    /// The local in each slot of the code that is being resolved. A `for` loop takes two slots that
    /// have no name.
    locals: Vec<Option<&'a Name>>,
    /// The most slots that this code has needed so far.
    slots: usize,
    /// How many expressions, and how many loops, enclose what is being resolved.
    depth: u32,
    loops: usize,
    /// For each kind of message that is sent, its name in the first `send`, and the scope of that.
    first_sends: HashMap<u32, (&'a Name, usize)>,
    shared_slots: BTreeSet<usize>,
    /// The kinds of the messages between layers, under the name of the layers and the message's own.
    signals: HashMap<(Span, String), u32>,
    /// The handlers of events, each with its scope and its word.
    events: Vec<(usize, String, Handler)>,
    /// How many spans have been made up for names that are not written.
    made_up: usize,
}

/// The trees of `assembly` have been read from `sources`. The assumptions of a model, which are `imposed`,
/// decide whether there are rounds or shared state.
pub(super) fn resolve(
    sources: &Sources,
    assembly: &Assembly,
    imposed: Option<&[Assumption]>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Resolved {
    let (tree, problem) = (&assembly.tree, &assembly.problem);
    let program = Program {
        sources: sources.clone(),
        file: tree.source.file,
        unit: tree.unit,
        is_french: tree.language == Language::French,
        roles: assembly.roles.clone(),
        has_declared_problem: problem.declared().is_some(),
        announced: problem.announcements().into_iter().map(|signature| signature.word).collect(),
        ..Program::default()
    };
    let mut resolver = Resolver {
        sources,
        diagnostics,
        resolved: Resolved { program, ..Resolved::default() },
        scopes: Vec::new(),
        current: 0,
        tree,
        names: Names::new(),
        within: Within::Algorithm,
        locals: Vec::new(),
        slots: 0,
        depth: 0,
        loops: 0,
        first_sends: HashMap::new(),
        shared_slots: BTreeSet::new(),
        signals: HashMap::new(),
        events: Vec::new(),
        made_up: 0,
    };
    resolver.open_scopes(assembly, None, None, String::new());
    resolver.gather_assumptions();
    resolver.settle_model(imposed);
    resolver.merge_symbols();
    resolver.declare_all();
    resolver.define_all();
    resolver.order_events();
    resolver.check_inputs();
    resolver.check_sends();
    resolver.enter(0);
    resolver.check_reach();
    resolver.check_anonymity();
    reads::note_reads(&mut resolver.resolved.program);
    ghosts::widen_quantifiers(&mut resolver.resolved.program);
    resolver.resolved
}

impl<'a> Resolver<'a> {
    fn wrong(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(span.wrong(message, help));
    }

    fn spell(&self, key: Key) -> &'static str {
        self.tree.language.spell(key)
    }

    fn scope(&self) -> &Scope<'a> {
        &self.scopes[self.current]
    }

    /// The problem that the current scope solves.
    fn problem(&self) -> &'a Solved {
        &self.scope().assembly.problem
    }

    /// Whether a line that could not be read holds `word`, and so may explain what seems wrong.
    fn is_in_unread_line(&self, word: &str) -> bool {
        self.tree.unread.iter().any(|unread| unread.to_lowercase() == word.to_lowercase())
    }

    /// Whether the line that names the problem has an error.
    fn is_problem_unread(&self) -> bool {
        matches!(self.problem(), Solved::Unknown) && self.tree.unit == syntax::Unit::Algorithm
    }

    /// A span that no text has, under which a name that is not written can have a type.
    fn made_up_span(&mut self) -> Span {
        self.made_up += 1;
        self.tree.source.span(usize::MAX - self.made_up..usize::MAX - self.made_up)
    }

    fn function(&mut self, value: &'a syntax::Expression) -> Function {
        Function { body: self.expression(value), slots: self.slots }
    }

    /// Adds a body that runs `first` and then `block`, and returns its number.
    fn body(&mut self, heading: Span, first: Option<Statement>, block: &'a syntax::Block) -> usize {
        let block =
            first.map(|first| (heading, first)).into_iter().chain(self.block(block)).collect();
        self.resolved.program.bodies.push(Body { heading, block });
        self.resolved.program.bodies.len() - 1
    }
}
