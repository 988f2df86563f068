//! Lists the scopes, and settles what they have in common: assumptions, symbols, and what problems declare.

use std::collections::HashMap;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Layer, Meaning, Names, Resolver, Scope};
use crate::algorithm::Assumption;
use crate::listing::assembly::Assembly;
use crate::listing::expression::{Expression, Form};
use crate::listing::impose::Linker;
use crate::listing::program::{Constant, Function};
use crate::listing::symbol::Symbol;
use crate::listing::syntax::Declaration;
use crate::model::role::{Group, Role};

impl<'a> Resolver<'a> {
    /// Adds the scope of an algorithm, then those of its roles, and then those of its layers.
    pub(super) fn open_scopes(
        &mut self,
        assembly: &'a Assembly,
        layer: Option<Layer<'a>>,
        role: Option<Group>,
        prefix: String,
    ) {
        let (own, declarations) = (self.scopes.len(), &assembly.tree.declarations);
        let scope = |declarations, outer, role| {
            let (names, imports, timers, handled) = Default::default();
            Scope {
                assembly,
                declarations,
                outer,
                role,
                layer,
                prefix: prefix.clone(),
                names,
                imports,
                timers,
                first_variable: 0,
                handled,
            }
        };
        self.scopes.push(scope(declarations, None, role));
        let roles = declarations.iter().filter_map(|declaration| match declaration {
            Declaration::Role(name, _, inner) => Some((name, inner)),
            _ => None,
        });
        for ((name, inner), &group) in roles.zip(&assembly.roles) {
            self.scopes.push(scope(inner, Some(own), Some(group)));
            self.resolved.roles.push(Role {
                name: name.text.clone(),
                group,
                inputs: Vec::new(),
                faults: Vec::new(),
            });
        }
        for user in own..self.scopes.len() {
            let Scope { declarations, role, .. } = self.scopes[user];
            for declaration in declarations {
                let Declaration::Uses(uses) = declaration else { continue };
                let Some(siblings) =
                    assembly.layers.iter().find(|layers| layers.name == uses.name.span)
                else {
                    continue;
                };
                self.resolved.layers.push(uses.algorithm.text.clone());
                for (instance, number) in
                    siblings.instances.iter().zip(siblings.numbers.clone().unwrap_or(0..=0))
                {
                    let index = siblings
                        .numbers
                        .as_ref()
                        .map(|_| format!("[{number}]"))
                        .unwrap_or_default();
                    let layer = Layer {
                        uses,
                        siblings,
                        number,
                        depth: layer.map_or(0, |layer| layer.depth) + 1,
                    };
                    self.open_scopes(
                        instance,
                        Some(layer),
                        role,
                        format!("{prefix}{}{index}.", uses.name.text),
                    );
                }
            }
        }
    }

    /// Makes the scope at `position` the current one.
    pub(super) fn enter(&mut self, position: usize) {
        let Scope { assembly, names, outer, .. } = &self.scopes[position];
        (self.current, self.tree) = (position, &assembly.tree);
        self.names = self.scopes[outer.unwrap_or(position)].imports.clone();
        self.names.extend(names.clone());
    }

    /// What a layer assumes, the whole assumes.
    pub(super) fn gather_assumptions(&mut self) {
        let processes =
            self.resolved.roles.iter().map(|role| role.group.count as usize).reduce(|a, b| a + b);
        self.resolved.size = processes;
        for position in 0..self.scopes.len() {
            let Scope { declarations, role, .. } = self.scopes[position];
            for declaration in declarations {
                let Declaration::Assumes(keys, size) = declaration else { continue };
                // The `n` of a layer within a role is the size of that role.
                let known = role.map(|role| role.count as usize).or(self.resolved.size);
                if let Some((size, known)) = size.zip(known).filter(|(size, known)| size != known) {
                    self.wrong(
                        keys[0].0,
                        say!("sizes-disagree", size, known),
                        say!("sizes-disagree-help"),
                    );
                }
                self.resolved.size = self.resolved.size.or(*size);
                self.resolved
                    .assumptions
                    .extend(keys.iter().flat_map(|(_, key)| key.parse::<Assumption>()));
            }
        }
        let assumed = &mut self.resolved.assumptions;
        assumed.extend(processes.map(|_| Assumption::Complete));
        let mut seen = Vec::new();
        let has_perfect = assumed.contains(&Assumption::PerfectDetector);
        // A perfect detector serves a layer that asks for less.
        assumed.retain(|&next| {
            !(seen.contains(&next) || has_perfect && next == Assumption::EventualDetector) && {
                seen.push(next);
                true
            }
        });
    }

    /// Gives the symbols of all scopes one order, in which those of each scope are as it wrote them.
    /// A name is the same symbol everywhere, so that layers and problems can exchange symbols.
    pub(super) fn merge_symbols(&mut self) {
        let mut order = IndexSet::<&str>::new();
        let problems = self.scopes.iter().filter_map(|scope| scope.assembly.problem.declared());
        let of_problems = problems.map(|problem| {
            Vec::from_iter(
                problem.program.symbols.iter().map(|symbol| (symbol.text(), problem.header)),
            )
        });
        let of_scopes = self.scopes.iter().map(|scope| {
            let enums = scope
                .declarations
                .iter()
                .filter(|declaration| matches!(declaration, Declaration::Enum(_)));
            Vec::from_iter(
                enums.flat_map(Declaration::names).map(|name| (name.text.as_str(), name.span)),
            )
        });
        for symbols in Vec::from_iter(of_problems.chain(of_scopes)) {
            let mut next = 0;
            for (symbol, span) in symbols.into_iter().unique_by(|symbol| symbol.0) {
                match order.get_index_of(symbol) {
                    Some(known) if known < next => {
                        let message = say!("symbols-disordered", symbol, other = order[next - 1]);
                        self.wrong(span, message, say!("symbols-disordered-help"));
                    }
                    Some(known) => next = known + 1,
                    None => next += usize::from(order.shift_insert(next, symbol)),
                }
            }
        }
        self.resolved.program.symbols =
            (0..).zip(order).map(|(index, text)| Symbol::new(index, text)).collect();
    }

    /// Lets the current scope see the constants, symbols and records of its problem, and the symbols and
    /// records of the problems of its layers.
    pub(super) fn import(&mut self, symbols: &HashMap<String, usize>) -> Names {
        let (assembly, program, mut imports) =
            (self.scope().assembly, &mut self.resolved.program, Names::new());
        let layers = assembly.layers.iter().flat_map(|layers| layers.instances.first());
        for problem in layers.chain([assembly]).filter_map(|user| user.problem.declared()) {
            for symbol in &problem.program.symbols {
                imports.insert(
                    symbol.text().to_owned(),
                    (Meaning::Symbol(symbols[symbol.text()]), problem.header),
                );
            }
            for record in &problem.program.records {
                imports.insert(
                    record.name.clone(),
                    (Meaning::Record(program.records.len()), problem.header),
                );
                program.records.push(record.clone());
            }
        }
        let Some(problem) = assembly.problem.declared() else { return imports };
        let mut linker = Linker::new(&problem.program, program);
        for (number, Constant { name, span, .. }) in problem.program.constants.iter().enumerate() {
            let own = (!problem.has_errors)
                .then(|| linker.constant(number).ok())
                .flatten()
                .unwrap_or_else(|| {
                    let value = Function {
                        body: Expression { form: Form::Unresolved, span: *span },
                        slots: 0,
                    };
                    linker.program.constants.push(Constant {
                        name: name.clone(),
                        span: *span,
                        value,
                    });
                    linker.program.constants.len() - 1
                });
            imports.insert(name.clone(), (Meaning::Constant(own), *span));
        }
        if self.current == 0 {
            program.written_constants.extend(problem.program.written_constants.iter().cloned());
            program.assertions.extend(problem.program.assertions.iter().cloned());
            program.reads_id |= problem.program.reads_id;
            program.reads_weights |= problem.program.reads_weights;
        }
        imports
    }
}
