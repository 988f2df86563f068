//! The typed program: a listing whose names are all resolved, and whose blocks keep their structure.
//!
//! Every analysis reads this form. Only the interpreter needs the flat instructions in `code.rs`.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::expression::Place;
use super::expression::Statement;
use super::expression::{Block, Condition, Expression, Form, Pattern};
use super::keywords::{Key, Language};
use super::source::{FileId, Sources, Span};
use super::symbol::Symbol;
use super::syntax::Draw;
use super::syntax::Unit;
use super::types::Types;
use super::value::{Record, Value};
use crate::model::Fault;
use crate::model::role::Group;
use crate::model::wording::Wording;
use crate::problem::{Moment, Property};

/// The word under which `on round` is among the events. No input can have it.
pub(super) const ROUND: &str = "on round";

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub(super) sources: Sources,
    /// The listing's own file. Each layer is in a file of its own, even if that is a copy of this one.
    /// Properties that are imposed on it are in their model's file.
    pub(super) file: FileId,
    pub(super) unit: Unit,
    /// Whether its keywords are French.
    pub(super) is_french: bool,
    /// The type of each declared name and each expression. Inference fills it in.
    pub(super) types: Types,
    /// The messages that cross channels come first, and then those between layers.
    pub(super) messages: Vec<MessageKind>,
    pub(super) symbols: Vec<Symbol>,
    pub(super) records: Vec<Arc<Record>>,
    pub(super) roles: Vec<Group>,
    /// The inputs of a problem or the operations of an object, and the announcements of a problem.
    pub(super) inputs: Vec<Port>,
    pub(super) announcements: Vec<Port>,
    pub(super) has_declared_problem: bool,
    /// For an algorithm, the word of each announcement of its problem, if that is declared.
    pub(super) announced: Vec<String>,
    pub(super) constants: Vec<Constant>,
    /// The name of each constant that the listing itself declares, with its value as written.
    pub(super) written_constants: Vec<(String, String)>,
    pub(super) variables: Vec<Variable>,
    /// The names of the variables after `show`, in its order.
    pub(super) shown: Vec<String>,
    /// The functions and the procedures, which are numbered together.
    pub(super) routines: Vec<Routine>,
    /// The handlers of `start`, `timer`, the inputs and the other events, each with its word. Layers
    /// and roles may have several for one word. All of those run, in this order.
    pub(super) events: Vec<(String, Handler)>,
    /// Each named timer, with its handler.
    pub(super) timers: Vec<(String, Option<Handler>)>,
    pub(super) actions: Vec<Handler>,
    /// The statements of each handler and procedure, in the order of the text.
    pub(super) bodies: Vec<Body>,
    /// Each kind of fault that the listing tolerates, with how many, unless it tolerates any number, and
    /// with the role that says so, if any.
    pub(super) tolerances: Vec<(Fault, Option<Function>, Option<Group>)>,
    /// Whether the first variable is `suspected`, the failure detector's set.
    pub(super) has_suspected: bool,
    pub(super) properties: Vec<OwnProperty>,
    /// Whether some expression nests so deeply that the interpreter must watch the room on the stack.
    pub(super) is_deep: bool,
    /// Whether the listing reads any process's id.
    pub(super) reads_id: bool,
    pub(super) reads_weights: bool,
    pub(super) reads_round: bool,
    /// What it assumes, or its model does, about rounds, shared state and names.
    pub(super) has_rounds: bool,
    pub(super) has_shared_state: bool,
    pub(super) is_anonymous: bool,
    /// For each `assert` that gives a reason, that reason and the whole text of its failure.
    pub(super) assertions: Vec<(String, Wording)>,
}

impl Program {
    /// How the listing writes the keyword `key`.
    pub(super) fn spell(&self, key: Key) -> &'static str {
        if self.is_french { Language::French } else { Language::English }.spell(key)
    }

    pub(super) fn handlers(&self) -> impl Iterator<Item = &Handler> {
        self.messages.iter().flat_map(|message| &message.handlers).chain(self.other_handlers())
    }

    /// The handlers of events, of named timers and of actions.
    pub(super) fn other_handlers(&self) -> impl Iterator<Item = &Handler> {
        let events = self.events.iter().map(|event| &event.1);
        let ports = self.ports().map(|port| &port.handler);
        events
            .chain(self.timers.iter().flat_map(|timer| &timer.1))
            .chain(&self.actions)
            .chain(ports)
    }

    pub(super) fn ports(&self) -> impl Iterator<Item = &Port> {
        self.inputs.iter().chain(&self.announcements)
    }

    pub(super) fn is_ghost(&self, place: Place) -> bool {
        matches!(place, Place::Variable(slot) if self.variables[slot].is_ghost)
    }

    pub(super) fn is_lockstep(&self) -> bool {
        self.has_rounds || self.has_shared_state
    }

    /// Each quorum rule, with its number among the actions.
    pub(super) fn rules(&self) -> impl Iterator<Item = (u32, &Handler, &Rule)> {
        (1..)
            .zip(&self.actions)
            .filter_map(|(number, handler)| Some((number, handler, handler.rule.as_deref()?)))
    }

    pub(super) fn has_rules(&self) -> bool {
        self.rules().next().is_some()
    }

    /// The domain of each field that has one.
    pub(super) fn domains(&self) -> impl Iterator<Item = &Function> {
        self.messages.iter().flat_map(|kind| kind.domains.iter().flatten())
    }

    /// Whether some statement makes a draw of this kind.
    pub(super) fn draws(&self, kind: Draw) -> bool {
        self.statements()
            .any(|statement| matches!(statement, Statement::Choose(_, _, draw) if *draw == kind))
    }

    pub(super) fn has_shared(&self) -> bool {
        self.variables.iter().any(|variable| variable.is_shared)
    }

    /// The variable in `slot`, and those of the same name in other roles. `p.x` may be any of them.
    pub(super) fn namesakes(&self, slot: usize) -> Vec<usize> {
        let Variable { name, role, .. } = &self.variables[slot];
        let is_namesake = |&other: &usize| self.variables[other].name == *name;
        if role.is_some() {
            (0..self.variables.len()).filter(is_namesake).collect()
        } else {
            vec![slot]
        }
    }

    /// What is written after the dot of a [`Form::VariableOf`].
    pub(super) fn variable_name(&self, variable: Option<usize>) -> &str {
        variable.map_or("id", |slot| &self.variables[slot].name)
    }

    /// For each record that has this field, its number of fields and the position of this one.
    pub(super) fn field_positions(&self, field: &str) -> Vec<(usize, usize)> {
        let position = |record: &Arc<Record>| {
            Some((record.fields.len(), record.fields.iter().position(|own| own == field)?))
        };
        self.records.iter().filter_map(position).collect()
    }

    /// `value`, which comes from an algorithm or its problem, with the symbols that the other has for
    /// the same names. A symbol that this program lacks is ordered after all of its own.
    pub(super) fn adopted(&self, value: &Value) -> Value {
        let Value::Symbol(symbol) = value else {
            return value.with_parts(|(_, part)| self.adopted(part));
        };
        let own = self.symbols.iter().find(|own| own.text() == symbol.text()).cloned();
        Value::Symbol(own.unwrap_or_else(|| Symbol::new(symbol.index() | 1 << 30, symbol.text())))
    }

    /// The value of `expression`, if it is an integer literal or a constant that is declared as one.
    pub(super) fn literal(&self, expression: &Expression) -> Option<i64> {
        let written = match expression.form {
            Form::Constant(number) => &self.constants[number].value.body,
            _ => expression,
        };
        if let Form::Literal(Value::Integer(number)) = written.form { Some(number) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct MessageKind {
    pub(super) name: String,
    pub(super) span: Span,
    /// Where each field is declared.
    pub(super) fields: Vec<Span>,
    /// The values that each field can hold, if it says. This is empty for a message between layers.
    pub(super) domains: Vec<Option<Function>>,
    /// The handlers, in the order in which they are tried.
    pub(super) handlers: Vec<Handler>,
    pub(super) route: Route,
}

/// How a kind of message gets to its handlers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    Channel,
    /// It is an input of layers with the numbers `first..=last`. One of them handles it at once.
    Down {
        first: i64,
        last: i64,
    },
    /// It is a layer's announcement. It is handled later in the same step, once no handler is running.
    Up,
}

/// An input, an announcement or an operation.
#[derive(Clone, Debug)]
pub(super) struct Port {
    pub(super) word: String,
    pub(super) is_owed: bool,
    /// For an input or an operation, the list of the tuples of fields that it may have now.
    pub(super) offers: Option<Function>,
    pub(super) handler: Handler,
}

/// An expression that is evaluated by itself, with the number of slots that its locals need.
#[derive(Clone, Debug)]
pub(super) struct Function {
    pub(super) body: Expression,
    pub(super) slots: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Constant {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) value: Function,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) first: Function,
    /// Whether it starts at any member of `first`, and not at `first` itself.
    pub(super) is_chosen: bool,
    /// Whether it is for properties only.
    pub(super) is_ghost: bool,
    pub(super) is_stable: bool,
    /// Whether there is one for the whole system. A process then has `none` in its slot.
    pub(super) is_shared: bool,
    /// The only processes that have it, if it is declared in a role.
    pub(super) role: Option<Group>,
}

#[derive(Clone, Debug)]
pub(super) struct Routine {
    /// Where its name is declared. The type at that place is the type of a function's result.
    pub(super) span: Span,
    pub(super) parameters: Vec<Pattern>,
    pub(super) definition: Definition,
}

#[derive(Clone, Debug)]
pub(super) enum Definition {
    Function(Function),
    /// `body` is a position in [`Program::bodies`].
    Procedure {
        body: usize,
        slots: usize,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Handler {
    pub(super) heading: Span,
    /// For a message, these are its fields, followed by its sender if that is named.
    pub(super) parameters: Vec<Pattern>,
    pub(super) names_sender: bool,
    pub(super) guard: Option<Condition>,
    /// A position in [`Program::bodies`]. If the handler has an `after`, the body first awaits that.
    pub(super) body: usize,
    pub(super) slots: usize,
    pub(super) may_await: bool,
    /// The only processes that run it, if it is declared in a role.
    pub(super) role: Option<Group>,
    /// The number of its layer, if that is one of several under one name, and otherwise 0.
    pub(super) layer: i64,
    pub(super) rule: Option<Box<Rule>>,
}

/// What makes an action a quorum rule. The parameters of its handler are the fields on which the senders must agree.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// The kind of message that it counts.
    pub(super) kind: u32,
    pub(super) threshold: Function,
    /// The position of each field that is named. The others are written `_`.
    pub(super) named: Vec<usize>,
    /// The name after `as`.
    pub(super) quorum: Option<Pattern>,
}

#[derive(Clone, Debug)]
pub(super) struct Body {
    pub(super) heading: Span,
    pub(super) block: Block,
}

/// A property that a listing states itself, unlike those of its problem.
#[derive(Clone, Debug)]
pub(super) struct OwnProperty {
    pub(super) property: Property,
    pub(super) moment: Moment,
    /// For `A leads to B`, the test is B, and this is A.
    pub(super) trigger: Option<Function>,
    pub(super) test: Function,
    /// If the property is evaluated once for each process, the local that holds that process.
    pub(super) process: Option<Pattern>,
    /// Whether its test need only be true in some state of some run.
    pub(super) is_reachable: bool,
    /// Whether the probability of that is reported, and nothing is demanded.
    pub(super) is_chance: bool,
    /// The variables that it reads, and the kinds of message that it looks for in transit.
    pub(super) variables: BTreeSet<usize>,
    pub(super) messages: BTreeSet<usize>,
    /// The shared variables that it reads.
    pub(super) shared: BTreeSet<usize>,
    /// Whether it is evaluated once for each process, and reads only that process.
    pub(super) is_about_one: bool,
    pub(super) is_of_layer: bool,
}

impl OwnProperty {
    /// Whether this is an invariant that can be checked at each process alone.
    pub(super) fn is_local(&self) -> bool {
        self.moment == Moment::Always && self.process.is_some()
    }

    pub(super) fn functions(&self) -> impl Iterator<Item = &Function> {
        self.trigger.iter().chain([&self.test])
    }
}
