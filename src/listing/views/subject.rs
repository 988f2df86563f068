//! What a proof is about: a listing, the model in which it runs, and the properties to prove.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::majorities::majority;
use super::maxima::Maxima;
use super::value::Slot;
use crate::algorithm::{Assumption, Spec};
use crate::listing::Compiled;
use crate::listing::code::Instruction;
use crate::listing::expression::{BuiltIn, Condition, Expression, Fact, Form, Place, Statement};
use crate::listing::program::{Handler, OwnProperty, Route};
use crate::listing::run::Runnable;
use crate::listing::source::Span;
use crate::listing::walk::{Node, Walk, within};
use crate::model::Initiators;
use crate::problem::{Moment, Problem};

/// A property to prove.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    Exclusion,
    OneLeader,
    OneDecision,
    Invariant(Code<'a>, &'a OwnProperty),
}

impl<'a> Goal<'a> {
    pub(super) fn name(self) -> &'a str {
        match self {
            Self::Exclusion => "exclusion",
            Self::OneLeader | Self::OneDecision => "agreement",
            Self::Invariant(_, own) => &own.property.name,
        }
    }
}

/// The program of the algorithm or of its problem, with the position of its first variable in a local state.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub(super) program: &'a Runnable,
    pub(super) first: usize,
}

/// Which processes initiate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Starters {
    All,
    One,
    Any,
}

/// A step that needs no message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Impulse {
    Start,
    Request,
    Release,
    /// Any other input of a built-in problem, by the position of its handler among the events.
    Event(usize),
    /// An input of a declared problem.
    Input(usize),
    Action(usize),
    Timer(usize),
    /// The handler at this position among those that wait goes on.
    Resume(usize),
}

/// A part of a local state that is no variable. They follow the variables, in this order.
#[derive(Clone, Copy)]
pub(super) enum Hidden {
    HasStarted,
    IsInitiator,
    Vote,
    IsAsking,
    IsInside,
    HasCommitted,
    HasAborted,
    /// A tuple of the handlers that wait, oldest first.
    Waiting,
    /// A tuple that says of each timer whether it is set.
    Timers,
    /// A map with each set that has been found to be a majority. Its key is the *occasion*, which is a
    /// tuple of the variables that hold a few constant integers, such as a term.
    Majorities,
    /// A tuple that says of each kind of message whether it has sent one.
    Sent,
}

/// The most handlers that may wait at once in one process.
pub(super) const MAX_WAITING: usize = 3;

pub(super) struct Subject<'a> {
    pub(super) algorithm: Code<'a>,
    pub(super) declared: Option<Code<'a>>,
    pub(super) goals: Vec<Goal<'a>>,
    pub(super) impulses: Vec<Impulse>,
    pub(super) problem: Problem,
    pub(super) starters: Starters,
    pub(super) is_complete: bool,
    pub(super) is_ring: bool,
    pub(super) is_fifo: bool,
    /// Whether every message goes to the successor, so that each process has one incoming channel.
    pub(super) is_one_way: bool,
    pub(super) by_ids: bool,
    pub(super) has_majorities: bool,

    /// For each kind of message, whether its handler has an `after`. If any has, such a message stays in
    /// its inbox until it is handled, and every waiting handler goes on in a step of its own.
    pub(super) is_kept_aside: Vec<bool>,
    /// For each variable, whether its value can matter to a goal.
    pub(super) matters: Vec<bool>,
    /// The variables that are compared with n or with a size, and so may count processes.
    pub(super) tallies: BTreeSet<usize>,
    pub(super) maxima: Maxima<'a>,
    pub(super) listing: &'a Compiled,
    spec: &'a Spec,
}

impl<'a> Subject<'a> {
    pub(super) fn new(listing: &'a Compiled, spec: &'a Spec, is_fifo: bool) -> Self {
        let program = &*listing.program;
        let algorithm = Code { program, first: 0 };
        let declared = listing.problem.declared().filter(|declared| !declared.is_object());
        let declared = declared
            .map(|declared| Code { program: &declared.program, first: program.variables.len() });
        let codes = || [algorithm].into_iter().chain(declared);
        let built_in = match spec.problem {
            Problem::MutualExclusion => Some(Goal::Exclusion),
            Problem::Election => Some(Goal::OneLeader),
            Problem::AtomicCommit => Some(Goal::OneDecision),
            _ => None,
        };
        let invariants = codes()
            .flat_map(|code| invariants(code.program).map(move |own| Goal::Invariant(code, own)));
        let descriptor = spec.problem.descriptor();
        let starters = match descriptor.initiators {
            Initiators::One => Starters::One,
            _ if spec.relies_on(Assumption::AllInitiate) => Starters::All,
            Initiators::AllByDefault if descriptor.allows_few_initiators => Starters::Any,
            Initiators::OneByDefault => Starters::Any,
            Initiators::AllByDefault | Initiators::All => Starters::All,
        };
        let is_ring = spec.relies_on(Assumption::Ring);
        let goes_round = |statement: &Statement| match statement {
            Statement::Send(_, _, to) => matches!(to.form, Form::Fact(Fact::Successor)),
            _ => true,
        };
        let is_kept_aside = Vec::from_iter(
            program
                .messages
                .iter()
                .map(|kind| kind.handlers.iter().any(|handler| has_after(program, handler))),
        );
        let resumptions = if is_kept_aside.contains(&true) { MAX_WAITING } else { 0 };
        let events = program.events.iter().enumerate().filter(|(_, (word, _))| {
            spec.problem != Problem::MutualExclusion
                && descriptor.inputs.iter().any(|input| input.word == word)
        });
        let requests = [Impulse::Request, Impulse::Release];
        let impulses = [Impulse::Start]
            .into_iter()
            .chain(requests.into_iter().filter(|_| spec.problem == Problem::MutualExclusion))
            .chain(events.map(|(position, _)| Impulse::Event(position)))
            .chain((0..declared.map_or(0, |code| code.program.inputs.len())).map(Impulse::Input))
            .chain((0..program.actions.len()).map(Impulse::Action))
            .chain((0..=program.timers.len()).map(Impulse::Timer))
            .chain((0..resumptions).map(Impulse::Resume));
        Self {
            algorithm,
            declared,
            goals: built_in.into_iter().chain(invariants).collect(),
            impulses: impulses.collect(),
            problem: spec.problem,
            starters,
            is_complete: spec.relies_on(Assumption::Complete),
            is_ring,
            is_fifo,
            is_one_way: is_ring && program.statements().all(goes_round),
            has_majorities: conditions(program)
                .any(|condition| majority(program, condition).is_some()),
            by_ids: codes().any(|code| code.program.reads_id),

            is_kept_aside,
            matters: codes().flat_map(|code| matters(code.program)).collect(),
            tallies: tallies(program),
            maxima: Maxima::of(program),
            listing,
            spec,
        }
    }

    /// The position of `hidden` in a local state.
    pub(super) fn position(&self, hidden: Hidden) -> usize {
        self.matters.len() + hidden as usize
    }

    pub(super) fn codes(&self) -> impl Iterator<Item = Code<'a>> + use<'a> {
        [self.algorithm].into_iter().chain(self.declared)
    }

    /// For a variable that is held as the set of the values that it has been shown, which of them it is.
    pub(super) fn extreme(&self, position: usize) -> Option<Ordering> {
        self.maxima.variables.get(&position).copied()
    }

    /// The name of each variable of a local state.
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.codes().flat_map(|code| &code.program.variables).map(|variable| variable.name.as_str())
    }

    /// Whether `hidden` may be other than true.
    pub(super) fn varies(&self, hidden: Hidden) -> bool {
        match hidden {
            Hidden::Vote => self.problem == Problem::AtomicCommit,
            Hidden::IsInitiator => self.starters != Starters::All,
            _ => true,
        }
    }

    pub(super) fn has_start(&self) -> bool {
        self.algorithm.program.events.iter().any(|event| event.0 == "start")
    }

    pub(super) fn has_inputs(&self) -> bool {
        self.impulses.iter().any(|impulse| matches!(impulse, Impulse::Event(_) | Impulse::Input(_)))
    }

    /// The integers that are written in the algorithm.
    pub(super) fn integers(&self) -> Vec<i64> {
        let program = self.algorithm.program;
        let firsts = program.variables.iter().map(|variable| &variable.first);
        let values = firsts.chain(program.constants.iter().map(|constant| &constant.value));
        let roots = program.handlers().flat_map(|handler| program.roots_of_handler(handler));
        let nodes = Walk::new(program)
            .reach(roots.chain(values.map(|value| Node::Expression(&value.body))).collect());
        nodes.into_iter().filter_map(|node| program.literal(node.expression()?)).collect()
    }

    /// The fewest processes that a system can have.
    pub(super) fn fewest(&self) -> Slot {
        if self.is_ring { 3 } else { 1 }
    }

    /// Says why the model of this listing is beyond the method, if it is.
    pub(super) fn obstacle(&self) -> Option<String> {
        let (program, spec) = (self.algorithm.program, self.spec);
        let at = |what: String, span: Span| format!("{what} ({})", program.sources.place(span));
        let beyond = [
            (Assumption::Synchronous, "synchronous"),
            (Assumption::SharedState, "shared-state"),
            (Assumption::Registers, "registers"),
            (Assumption::PerfectDetector, "perfect-detector"),
            (Assumption::EventualDetector, "eventual-detector"),
        ];
        let assumed = beyond.into_iter().find(|&(assumption, _)| spec.relies_on(assumption));
        let is_layered = !self.listing.layers.is_empty()
            || program.messages.iter().any(|kind| kind.route != Route::Channel);
        let guarded_after = program.messages.iter().find_map(|kind| {
            let is_alone = kind.handlers.len() == 1;
            kind.handlers.iter().find(|handler| {
                has_after(program, handler) && !(is_alone && handler.guard.is_none())
            })
        });
        let spell = |key| self.listing.language.spell(key);
        let obstacles = [
            assumed.map(|(_, key)| {
                let code = self.listing.assumption(key);
                say!("proof-beyond-assumption", code)
            }),
            is_layered.then(|| say!("proof-beyond-layers")),
            (!program.roles.is_empty()).then(|| say!("proof-beyond-roles")),
            program
                .rules()
                .next()
                .map(|(_, rule, _)| at(say!("proof-beyond-quorum"), rule.heading)),
            guarded_after.map(|handler| {
                let (after, when) = (spell("after"), spell("when"));
                at(say!("proof-beyond-guarded-after", after, when), handler.heading)
            }),
            self.listing
                .problem
                .declared()
                .filter(|declared| declared.is_object())
                .map(|_| say!("proof-beyond-object")),
            self.declared
                .filter(|code| code.program.has_shared())
                .map(|_| say!("proof-beyond-shared")),
        ];
        obstacles.into_iter().flatten().next()
    }
}

fn invariants(program: &Runnable) -> impl Iterator<Item = &OwnProperty> {
    program.properties.iter().filter(|own| own.moment == Moment::Always && !own.is_reachable)
}

/// The conditions of all branches, guards and waits.
fn conditions(program: &Runnable) -> impl Iterator<Item = &Expression> {
    let tests = program.code.iter().filter_map(|(instruction, _)| match instruction {
        Instruction::JumpUnless(test, _) | Instruction::Await(Condition { test, .. }) => Some(test),
        _ => None,
    });
    tests.chain(program.handlers().flat_map(|handler| &handler.guard).map(|guard| &guard.test))
}

fn tallies(program: &Runnable) -> BTreeSet<usize> {
    let nodes = Walk::new(program).reach(conditions(program).map(Node::Expression).collect());
    let comparisons = nodes.into_iter().filter(|node| {
        matches!(node, Node::Expression(Expression { form: Form::Compare(..), .. }))
    });
    let is_about_n = |&comparison: &Node| {
        within([comparison]).into_iter().filter_map(Node::expression).any(|part| match part.form {
            Form::Constant(_) => program.literal(part).is_none(),
            _ => matches!(
                part.form,
                Form::Fact(Fact::N) | Form::BuiltIn(BuiltIn::Size, _) | Form::Call { .. }
            ),
        })
    };
    program.variables_read(comparisons.filter(is_about_n).collect())
}

fn has_after(program: &Runnable, handler: &Handler) -> bool {
    matches!(program.code[program.code.starts[handler.body]].0, Instruction::Await(_))
}

/// Says of each variable whether an invariant or a step can depend on it. The others are not followed.
fn matters(program: &Runnable) -> Vec<bool> {
    // Each piece of code, with the variable that it only serves to compute, if any.
    let mut uses = Vec::<(Option<usize>, Vec<Node>)>::new();
    for statement in program.statements() {
        let operands = statement.parts().0.into_iter().map(Node::Expression).collect();
        match statement {
            Statement::Assert(..) => {}
            &Statement::Assign(Place::Variable(slot), ..) => uses.push((Some(slot), operands)),
            _ => uses.push((None, operands)),
        }
    }
    let firsts =
        program.variables.iter().map(|variable| vec![Node::Expression(&variable.first.body)]);
    uses.extend(firsts.enumerate().map(|(slot, first)| (Some(slot), first)));
    let guards = program.handlers().flat_map(|handler| &handler.guard).map(|guard| &guard.test);
    let offers = program.inputs.iter().flat_map(|input| &input.offers).map(|offers| &offers.body);
    uses.push((None, guards.chain(offers).map(Node::Expression).collect()));
    let mut matter = BTreeSet::from_iter(invariants(program).flat_map(|own| own.variables.clone()));
    let mut walk = Walk::new(program);
    loop {
        let due =
            uses.extract_if(.., |(target, _)| target.is_none_or(|slot| matter.contains(&slot)));
        let roots = Vec::from_iter(due.flat_map(|(_, roots)| roots));
        if roots.is_empty() {
            return (0..program.variables.len()).map(|slot| matter.contains(&slot)).collect();
        }
        for read in walk.reach(roots).into_iter().filter_map(Node::expression) {
            if let Form::Read(Place::Variable(slot)) = read.form {
                matter.insert(slot);
            }
        }
    }
}
