//! Copies a model's properties into the listing that is judged like it, and a problem's constants into an
//! algorithm.
//!
//! They are then part of its program, so every analysis sees what they read. Variables, messages and
//! symbols are matched by name. The model's constants and functions are copied too. Spans are not
//! changed, so they still point into the model's file, which must be among the listing's sources.

use std::collections::{BTreeMap, BTreeSet};

use super::expression::BuiltIn;
use super::expression::Fact;
use super::expression::{Form, Place};
use super::program::{Definition, Function, OwnProperty, Program, Variable};
use super::stack;
use super::value::Value;
use crate::error::{Error, Result};
use crate::model::wording::Wording;

/// The kind and the name of something that the model has and the listing lacks. The kind selects the wording.
type Lack = (&'static str, String);

const GHOST: &str = "ghost";
const SHARED: &str = "shared";

pub(super) fn impose(model: &Program, program: &mut Program) -> Result<()> {
    program.records.extend(model.records.iter().cloned());
    let mut linker = Linker::new(model, program);
    // The invariants of the model's layers are about how the model is built, which a listing need not copy.
    for property in model.properties.iter().filter(|property| !property.is_of_layer) {
        linker.add(property).map_err(|(kind, name)| {
            let property = &property.property.name;
            let [shared, ghost] = [SHARED, GHOST].map(|key| linker.program.spell(key));
            let code = match kind {
                GHOST => format!("{ghost} var {name}"),
                SHARED => format!("{shared} {ghost} var {name}"),
                "variable" => format!("var {name}"),
                _ => name.clone(),
            };
            Error::new(say!("model-reads-missing", property, kind, name))
                .with_help(say!("model-reads-missing-help", code))
                .at(&linker.program.sources[linker.program.file].name)
        })?;
    }
    Ok(())
}

pub(super) struct Linker<'a> {
    model: &'a Program,
    pub(super) program: &'a mut Program,
    /// For each constant and each function of the model that has been copied, its new number.
    constants: BTreeMap<usize, usize>,
    routines: BTreeMap<usize, usize>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(model: &'a Program, program: &'a mut Program) -> Self {
        program.is_deep |= model.is_deep;
        Self { model, program, constants: BTreeMap::new(), routines: BTreeMap::new() }
    }

    fn add(&mut self, original: &OwnProperty) -> Result<(), Lack> {
        let mut copy = original.clone();
        let shown = &mut copy.property;
        if self.program.properties.iter().any(|own| own.property.name == shown.name) {
            shown.name = format!("{} (model)", shown.name).into();
        }
        shown.description =
            Wording::in_both(|| say!("property-of-model", description = shown.description));
        let slots = |slots: &BTreeSet<usize>| {
            slots.iter().map(|&slot| self.variable(slot)).collect::<Result<BTreeSet<_>, _>>()
        };
        copy.variables = slots(&original.variables)?
            .into_iter()
            .flat_map(|slot| self.program.namesakes(slot))
            .collect();
        copy.shared = slots(&original.shared)?;
        copy.messages =
            original.messages.iter().map(|&kind| self.message(kind)).collect::<Result<_, _>>()?;
        for function in copy.trigger.iter_mut().chain([&mut copy.test]) {
            self.link(function)?;
        }
        self.program.properties.push(copy);
        Ok(())
    }

    /// Gives every name in `function` the number that it has in the listing.
    fn link(&mut self, function: &mut Function) -> Result<(), Lack> {
        stack::with_room(|| {
            function.body.rewrite(|form| {
                match form {
                    Form::Constant(number) => *number = self.constant(*number)?,
                    Form::Call { routine, .. } => *routine = self.routine(*routine)?,
                    Form::VariableOf(_, Some(slot)) | Form::Read(Place::Variable(slot)) => {
                        *slot = self.variable(*slot)?
                    }
                    Form::VariableOf(_, None) => self.program.reads_id = true,
                    Form::Fact(Fact::Round) => self.program.reads_round = true,
                    Form::BuiltIn(BuiltIn::WeightOf, _) => self.program.reads_weights = true,
                    Form::InTransit(kind) => *kind = self.message(*kind as usize)? as u32,
                    Form::Literal(Value::Symbol(symbol)) if !symbol.is_field() => {
                        let own =
                            self.program.symbols.iter().find(|own| own.text() == symbol.text());
                        *symbol = own.ok_or_else(|| ("symbol", symbol.text().to_owned()))?.clone();
                    }
                    _ => {}
                }
                Ok(())
            })
        })
    }

    fn variable(&self, slot: usize) -> Result<usize, Lack> {
        // `suspected` is always in slot 0. It is not matched by name, which differs in French.
        if slot == 0 && self.model.has_suspected && self.program.has_suspected {
            return Ok(0);
        }
        // Both must be ghosts, or neither. A ghost would keep a value through a crash that the model
        // expects the algorithm to store, and a plain variable would lose the history in a ghost.
        let Variable { name, is_ghost, is_shared, .. } = &self.model.variables[slot];
        let is_same = |own: &Variable| {
            (&own.name, own.is_ghost, own.is_shared) == (name, *is_ghost, *is_shared)
        };
        let own = self.program.variables.iter().position(is_same);
        own.ok_or_else(|| {
            (
                if *is_shared {
                    SHARED
                } else if *is_ghost {
                    GHOST
                } else {
                    "variable"
                },
                name.clone(),
            )
        })
    }

    fn message(&self, kind: usize) -> Result<usize, Lack> {
        let name = &self.model.messages[kind].name;
        let own = self.program.messages.iter().position(|own| own.name == *name);
        own.ok_or_else(|| ("message", name.clone()))
    }

    /// A constant is put after those that it needs, since they are worked out in order.
    pub(super) fn constant(&mut self, number: usize) -> Result<usize, Lack> {
        if !self.constants.contains_key(&number) {
            let mut copy = self.model.constants[number].clone();
            self.link(&mut copy.value)?;
            self.constants.insert(number, self.program.constants.len());
            self.program.constants.push(copy);
        }
        Ok(self.constants[&number])
    }

    /// A function gets its number before its body is linked, since it may call itself.
    fn routine(&mut self, number: usize) -> Result<usize, Lack> {
        if !self.routines.contains_key(&number) {
            let (mut copy, own) =
                (self.model.routines[number].clone(), self.program.routines.len());
            self.routines.insert(number, own);
            self.program.routines.push(copy.clone());
            if let Definition::Function(function) = &mut copy.definition {
                self.link(function)?;
            }
            self.program.routines[own] = copy;
        }
        Ok(self.routines[&number])
    }
}
