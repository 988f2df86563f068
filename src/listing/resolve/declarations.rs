//! Goes through the declarations twice: first to learn their names, and then to resolve their code.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;

use super::layer_start::HIDDEN_VARIABLES;
use super::{Meaning, Resolver, Within};
use crate::listing::program::{Constant, Definition, MessageKind, Route, Routine, Variable};
use crate::listing::syntax::{Declaration, Name, Port, Trigger, Unit};
use crate::listing::value::Record;

/// How many constants, variables and routines have been declared. They are defined in the same order.
struct Counts([usize; 3]);

impl Counts {
    fn next(&mut self, kind: usize) -> usize {
        self.0[kind] += 1;
        self.0[kind] - 1
    }
}

const CONSTANTS: usize = 0;
const VARIABLES: usize = 1;
const ROUTINES: usize = 2;

impl<'a> Resolver<'a> {
    /// Why `declaration` cannot stand in the current scope, and what to do, unless it can.
    fn misplacement(&self, declaration: &Declaration) -> Option<(String, String)> {
        use Declaration::*;
        let (unit, spell) = (self.tree.unit, |key| self.spell(key));
        let owner = match declaration {
            Port(self::Port { key: "operation", .. }) => Unit::Object,
            Port(_) => Unit::Problem,
            Solves(_) | Assumes(..) | Waives(_) | Message(..) | Enum(_) | Record(..)
            | Constant(..) | Role(..) | Show(_)
                if self.scope().outer.is_some() =>
            {
                return Some((say!("declaration-in-role"), say!("declaration-in-role-help")));
            }
            Variable { is_shared: true, is_ghost: false, .. } if unit == Unit::Algorithm => {
                let help =
                    say!("variable-shared-help", shared = spell("shared"), ghost = spell("ghost"));
                return Some((say!("variable-shared"), help));
            }
            Variable { is_chosen: true, is_shared, .. }
                if *is_shared || unit != Unit::Algorithm =>
            {
                return Some((say!("first-value-chosen"), say!("first-value-chosen-help")));
            }
            OwnProperty("chance", ..) => Unit::Algorithm,
            OwnProperty(..) | Response { .. } if unit == Unit::Object => Unit::Problem,
            Handler(_, Trigger::Input { name, .. }, _)
                if unit == Unit::Problem
                    && self.tree.language.find(&["crash"], &name.text).is_some() =>
            {
                unit
            }
            Solves(_) | Uses(_) | Role(..) | Assumes(..) | Tolerates(_) | Waives(_) | Show(_)
            | Timers(_) | Message(..) | Handler(..) => Unit::Algorithm,
            _ => unit,
        };
        (owner != unit).then(|| {
            (
                say!("declaration-misplaced", owner = owner.key(), unit = unit.key()),
                say!("declaration-misplaced-help", keyword = spell(owner.key())),
            )
        })
    }

    fn declare(&mut self, name: &Name, meaning: Meaning) {
        match self.names.get(name.text.as_str()) {
            Some(&(_, first)) => {
                let message = say!(
                    "name-already-declared",
                    name = name.text,
                    line = self.sources.line(first)
                );
                self.wrong(name.span, message, say!("rename-one-help"));
            }
            None => _ = self.names.insert(name.text.clone(), (meaning, name.span)),
        }
    }

    pub(super) fn declare_all(&mut self) {
        let symbols = self.resolved.program.symbols.iter().map(|symbol| symbol.text().to_owned());
        let symbols = HashMap::from_iter(symbols.zip(0..));
        for position in 0..self.scopes.len() {
            self.enter(position);
            if self.scope().outer.is_none() {
                self.scopes[position].imports = self.import(&symbols);
            }
        }
        self.declare_suspected();
        let program = &self.resolved.program;
        let mut counts =
            Counts([program.constants.len(), program.variables.len(), program.routines.len()]);
        for position in 0..self.scopes.len() {
            self.enter(position);
            let outer = self.scope().outer.map(|outer| &self.scopes[outer]);
            (self.names, self.scopes[position].timers) =
                outer.map(|outer| (outer.names.clone(), outer.timers.clone())).unwrap_or_default();
            self.scopes[position].first_variable = counts.0[VARIABLES];
            counts.0[VARIABLES] += if self.starts_at_propose() { HIDDEN_VARIABLES } else { 0 };
            let mut roles = self.scope().assembly.roles.iter();
            for declaration in self.scope().declarations {
                match (self.misplacement(declaration), declaration) {
                    (Some((message, help)), _) => {
                        self.wrong(declaration.place().unwrap_or(self.tree.header), message, help)
                    }
                    (None, Declaration::Role(name, ..)) => roles
                        .next()
                        .into_iter()
                        .for_each(|&role| self.declare(name, Meaning::Role(role))),
                    (None, _) => self.declare_names(declaration, &symbols, &mut counts),
                }
            }
            self.scopes[position].names = std::mem::take(&mut self.names);
        }
    }

    fn declare_names(
        &mut self,
        declaration: &'a Declaration,
        symbols: &HashMap<String, usize>,
        counts: &mut Counts,
    ) {
        match declaration {
            Declaration::Enum(names) => names
                .iter()
                .for_each(|name| self.declare(name, Meaning::Symbol(symbols[&name.text]))),
            Declaration::Message(name, fields) => {
                let kind = self.resolved.program.messages.len() as u32;
                self.resolved.program.messages.push(MessageKind {
                    name: format!("{}{}", self.scope().prefix, name.text),
                    span: name.span,
                    fields: fields.iter().map(|field| field.0.span).collect(),
                    domains: Vec::new(),
                    handlers: Vec::new(),
                    route: Route::Channel,
                });
                self.declare(name, Meaning::Message { kind, fields: fields.len() });
            }
            Declaration::Record(name, fields) => {
                for field in fields.iter().duplicates_by(|field| &field.text) {
                    self.wrong(
                        field.span,
                        say!("name-repeated", name = field.text),
                        say!("rename-one-help"),
                    );
                }
                self.declare(name, Meaning::Record(self.resolved.program.records.len()));
                let fields = fields.iter().map(|field| field.text.clone()).collect();
                self.resolved
                    .program
                    .records
                    .push(Arc::new(Record { name: name.text.clone(), fields }));
            }
            Declaration::Constant(name, _) => {
                self.declare(name, Meaning::Constant(counts.next(CONSTANTS)))
            }
            Declaration::Variable { name, is_shared, .. } => {
                let slot = counts.next(VARIABLES);
                self.shared_slots
                    .extend((*is_shared || self.tree.unit == Unit::Object).then_some(slot));
                self.declare(name, Meaning::Variable(slot));
            }
            Declaration::Function(name, parameters, _)
            | Declaration::Procedure(name, parameters, _) => {
                let (number, is_function) =
                    (counts.next(ROUTINES), matches!(declaration, Declaration::Function(..)));
                self.declare(
                    name,
                    Meaning::Routine { number, parameters: parameters.len(), is_function },
                );
            }
            Declaration::Uses(uses) => self.declare(&uses.name, Meaning::Layer),
            Declaration::Timers(names) => names.iter().for_each(|name| self.declare_timer(name)),
            _ => {}
        }
    }

    pub(super) fn define_all(&mut self) {
        for position in 0..self.scopes.len() {
            self.enter(position);
            self.begin_layer();
            for declaration in self.scope().declarations {
                if self.misplacement(declaration).is_none() {
                    self.define(declaration);
                }
            }
            self.end_layer();
        }
    }

    fn define(&mut self, declaration: &'a Declaration) {
        (self.locals, self.slots) = (Vec::new(), 0);
        self.within =
            if self.tree.unit == Unit::Algorithm { Within::Algorithm } else { Within::Problem };
        let (prefix, is_layer) = (self.scope().prefix.clone(), self.scope().layer.is_some());
        match declaration {
            Declaration::Constant(name, value) => {
                let constant = Constant {
                    name: format!("{prefix}{}", name.text),
                    span: name.span,
                    value: self.function(value),
                };
                // All the layers of one range have the same constants, and a setting names them together.
                let shown = constant.name.split(['[', ']']).step_by(2).collect::<String>();
                let written = self.sources.slice(value.span).split_whitespace().join(" ");
                let program = &mut self.resolved.program;
                program.constants.push(constant);
                if !is_layer || program.written_constants.iter().all(|known| known.0 != shown) {
                    program.written_constants.push((shown, written));
                }
            }
            // These are claims about the layer's own problem, which is not judged.
            Declaration::Tolerates(_)
            | Declaration::Waives(_)
            | Declaration::Show(_)
            | Declaration::Response { .. }
                if is_layer => {}
            Declaration::OwnProperty(key, ..) if is_layer && *key != "invariant" => {}
            Declaration::Tolerates(all) => all.iter().for_each(|one| self.tolerance(one)),
            Declaration::Waives(names) => names.iter().for_each(|name| self.waive(name)),
            Declaration::Show(names) => names.iter().for_each(|name| self.show(name)),
            Declaration::Variable { name, value, is_chosen, is_ghost, is_stable, .. } => {
                let (first, slot) = (self.function(value), self.resolved.program.variables.len());
                self.resolved.program.variables.push(Variable {
                    name: format!("{prefix}{}", name.text),
                    span: name.span,
                    first,
                    is_chosen: *is_chosen,
                    is_ghost: *is_ghost,
                    is_stable: *is_stable,
                    is_shared: self.shared_slots.contains(&slot),
                    role: self.scopes[self.current].role,
                });
            }
            Declaration::Function(name, parameters, value) => {
                self.within = Within::Function;
                let parameters = self.patterns(parameters);
                let definition = Definition::Function(self.function(value));
                self.resolved.program.routines.push(Routine {
                    span: name.span,
                    parameters,
                    definition,
                });
            }
            Declaration::Procedure(name, parameters, block) => {
                let parameters = self.patterns(parameters);
                let body = self.body(name.span, None, block);
                let definition = Definition::Procedure { body, slots: self.slots };
                self.resolved.program.routines.push(Routine {
                    span: name.span,
                    parameters,
                    definition,
                });
            }
            Declaration::OwnProperty(key, name, test) => self.property(key, name, test),
            Declaration::Response { name, process, trigger, answer } => {
                self.response(name, process.as_ref(), trigger, answer)
            }
            Declaration::Handler(span, trigger, block) => self.handler(*span, trigger, block),
            Declaration::Port(port) => self.port(port),
            Declaration::Message(name, fields) => self.domains(name, fields),
            Declaration::Unread(block) => {
                self.within = Within::Unread;
                self.loop_block(block);
            }
            _ => {}
        }
    }

    /// Resolves one name after `show`.
    fn show(&mut self, name: &Name) {
        let text = &name.text;
        match self
            .meaning(name)
            .or_else(|| self.variable_of_role(name).map(|found| Meaning::Variable(found.0)))
        {
            Some(Meaning::Variable(_)) if self.resolved.program.shown.contains(text) => {
                self.wrong(
                    name.span,
                    say!("variable-shown-twice", name = text),
                    say!("keep-one-help"),
                );
            }
            Some(Meaning::Variable(_)) => self.resolved.program.shown.push(text.clone()),
            Some(_) => self.wrong(
                name.span,
                say!("not-a-variable", name = text),
                say!("show-no-variable-help"),
            ),
            None => self.unknown("variable", name, say!("declare-shown-help", name = text)),
        }
    }
}
