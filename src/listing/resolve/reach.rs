//! Refuses code that reaches, directly or through the routines that it calls, what it may not use.

use super::{Meaning, Resolver};
use crate::listing::diagnostic::Diagnostic;
use crate::listing::expression::{BuiltIn, Expression, Fact, Form, Place, Statement};
use crate::listing::syntax::Unit;
use std::collections::BTreeSet;

use crate::listing::program::{Function, OwnProperty};
use crate::listing::source::Span;
use crate::listing::value::Value;
use crate::listing::walk::{Node, Walk};

fn roots<'p>(functions: impl IntoIterator<Item = &'p Function>) -> Vec<Node<'p>> {
    functions.into_iter().map(|function| Node::Expression(&function.body)).collect()
}

fn expressions(nodes: Vec<Node<'_>>) -> impl Iterator<Item = &Expression> {
    nodes.into_iter().filter_map(Node::expression)
}

impl Resolver<'_> {
    pub(super) fn check_reach(&mut self) {
        let found = [
            self.check_locality(),
            self.check_shared(),
            self.check_sharing(),
            self.check_awaits(),
            self.check_order(),
        ];
        self.diagnostics.extend(found.into_iter().flatten());
    }

    /// Refuses an algorithm that reads what only properties may: ghosts, and the rest of the system.
    fn check_locality(&self) -> Vec<Diagnostic> {
        let (program, mut found) = (&self.resolved.program, Vec::new());
        let first_values = |are_ghosts: bool| {
            let variables = program.variables.iter().filter(move |one| one.is_ghost == are_ghosts);
            variables.map(|variable| &variable.first)
        };
        let mut algorithm = roots(
            first_values(false)
                .chain(self.constants())
                .chain(self.bounds())
                .chain(program.domains())
                .chain(self.thresholds()),
        );
        algorithm.extend(roots(program.inputs.iter().flat_map(|input| &input.offers)));
        algorithm.extend(program.handlers().flat_map(|handler| program.roots_of_handler(handler)));

        let is_ghost = |place| program.is_ghost(place);
        let is_for_ghosts = |node: Node| match node {
            Node::Statement(_, Statement::Assign(place, ..)) => is_ghost(*place),
            node => matches!(node, Node::Statement(_, Statement::Assert(..))),
        };
        for read in expressions(Walk::new(program).reach_except(algorithm.clone(), &is_for_ghosts))
        {
            let place = match read.form {
                Form::Read(place) => Some(place),
                Form::VariableOf(_, slot) if program.has_shared_state => slot.map(Place::Variable),
                _ => None,
            };
            if place.is_some_and(is_ghost) {
                let name = self.sources.slice(read.span);
                found.push(read.span.wrong(
                    say!("algorithm-reads-ghost", name),
                    say!("algorithm-reads-ghost-help"),
                ));
            }
        }

        algorithm.extend(roots(first_values(true)));
        // In shared state a step sees the neighbours, which do not exist yet when the first values are worked out.
        let early = roots(
            program
                .variables
                .iter()
                .map(|variable| &variable.first)
                .chain(self.constants())
                .chain(self.bounds()),
        );
        let early =
            BTreeSet::from_iter(expressions(Walk::new(program).reach(early)).map(|read| read.span));
        for read in expressions(Walk::new(program).reach(algorithm)) {
            let span = match read.form {
                Form::VariableOf(..) if program.has_shared_state && !early.contains(&read.span) => {
                    continue;
                }
                Form::VariableOf(_, variable)
                    if program.field_positions(program.variable_name(variable)).is_empty() =>
                {
                    read.span
                }
                Form::Fact(Fact::Crashed | Fact::Liars)
                | Form::BuiltIn(
                    BuiltIn::NeighboursOf
                    | BuiltIn::SuccessorOf
                    | BuiltIn::PredecessorOf
                    | BuiltIn::WeightOf,
                    _,
                ) => read.span,
                Form::InTransit(_) => self.sources.first_word(read.span),
                _ => continue,
            };
            found.push(span.wrong(
                say!("algorithm-reads-system", code = self.sources.slice(span)),
                say!("algorithm-reads-system-help"),
            ));
        }
        found
    }

    /// Refuses a variable of one process that would need a shared one, where that is not at hand.
    fn check_shared(&self) -> Vec<Diagnostic> {
        let program = &self.resolved.program;
        let is_shared =
            |place| matches!(place, Place::Variable(slot) if program.variables[slot].is_shared);
        let own = program.variables.iter().filter(|variable| !variable.is_shared);
        let mut code = roots(own.map(|variable| &variable.first));
        for statement in program.statements().filter(|_| program.unit == Unit::Algorithm) {
            if let Statement::Assign(place @ Place::Variable(slot), ..) = statement
                && program.variables[*slot].is_ghost
                && !is_shared(*place)
            {
                code.extend(statement.parts().0.into_iter().map(Node::Expression));
            }
        }
        let reads = expressions(Walk::new(program).reach(code))
            .filter(|read| matches!(read.form, Form::Read(place) if is_shared(place)));
        let refuse = |read: &Expression| {
            let message = say!("own-reads-shared", name = self.sources.slice(read.span));
            read.span.wrong(message, say!("own-reads-shared-help"))
        };
        reads.map(refuse).collect()
    }

    fn constants(&self) -> impl Iterator<Item = &Function> {
        self.resolved.program.constants.iter().map(|constant| &constant.value)
    }

    fn thresholds(&self) -> impl Iterator<Item = &Function> {
        self.resolved.program.rules().map(|(.., rule)| &rule.threshold)
    }

    /// The numbers of faults that the listing tolerates.
    fn bounds(&self) -> impl Iterator<Item = &Function> {
        self.resolved.program.tolerances.iter().flat_map(|tolerance| &tolerance.1)
    }

    /// Refuses what differs between processes in code that belongs to no process.
    fn check_sharing(&self) -> Vec<Diagnostic> {
        let (program, mut found) = (&self.resolved.program, Vec::new());
        let mut refuse =
            |roots, sees_shared: bool, message: fn(&str) -> String, help: &dyn Fn() -> String| {
                for read in expressions(Walk::new(program).reach(roots)) {
                    let span = match read.form {
                        Form::Read(Place::Variable(slot))
                            if !(sees_shared && program.variables[slot].is_shared) =>
                        {
                            read.span
                        }
                        Form::Fact(Fact::Round) if sees_shared => continue,
                        Form::Fact(fact) if !fact.is_global() => read.span,
                        Form::BuiltIn(BuiltIn::Weight, _) => self.sources.first_word(read.span),
                        _ => continue,
                    };
                    found.push(span.wrong(message(self.sources.slice(span)), help()));
                }
            };
        let [all, each, among, processes] =
            ["all", "for", "in", "processes"].map(|key| self.spell(key));
        let with_processes = || say!("use-constants-help", fact = processes);

        refuse(
            roots(program.properties.iter().flat_map(OwnProperty::functions)),
            true,
            |name| say!("property-reads-own", name),
            &|| say!("property-reads-own-help", all, each, among, processes),
        );
        refuse(
            roots(
                program
                    .variables
                    .iter()
                    .filter(|variable| variable.is_shared)
                    .map(|variable| &variable.first),
            ),
            true,
            |name| say!("shared-reads-own", name),
            &with_processes,
        );
        refuse(roots(self.constants()), false, |name| say!("constant-reads-own", name), &|| {
            say!("constant-reads-own-help")
        });
        refuse(roots(self.bounds()), false, |name| say!("tolerance-reads-own", name), &|| {
            say!("tolerance-reads-own-help")
        });
        refuse(
            roots(program.domains()),
            false,
            |name| say!("domain-reads-own", name),
            &with_processes,
        );
        for read in expressions(Walk::new(program).reach(roots(self.thresholds()))) {
            if matches!(read.form, Form::Read(Place::Variable(_))) {
                found.push(
                    read.span.wrong(
                        say!("quorum-reads-variable"),
                        say!("use-constants-help", fact = "n"),
                    ),
                );
            }
        }
        found
    }

    /// Refuses an `await` in a handler that must run to its end.
    fn check_awaits(&self) -> Vec<Diagnostic> {
        let (program, mut found) = (&self.resolved.program, Vec::new());
        let [on, wait, after, when] = ["on", "await", "after", "when"].map(|key| self.spell(key));
        let mut walk = Walk::new(program);
        for handler in program.handlers().filter(|handler| !handler.may_await) {
            let line = self.sources.line(handler.heading);
            for node in walk.reach(program.roots_of_handler(handler)) {
                // An `after` is allowed. It has become an `await` with the span of the heading.
                if let Node::Statement(span, Statement::Await(_)) = node
                    && span != handler.heading
                {
                    found.push(span.wrong(
                        say!("handler-cannot-await", line, wait),
                        say!("handler-cannot-await-help", on, after, when),
                    ));
                }
            }
        }
        found
    }

    /// Refuses a constant or a first value that needs a name which is not declared above it.
    fn check_order(&self) -> Vec<Diagnostic> {
        let (program, source, mut found) = (&self.resolved.program, self.sources, Vec::new());
        let constants = program.constants.iter().map(|constant| (constant.span, &constant.value));
        let variables = program.variables.iter().map(|variable| (variable.span, &variable.first));
        let mut values: Vec<(Span, &Function)> = constants.chain(variables).collect();
        // A function that suits one value also suits all those below, so it is checked only once.
        values.sort_by_key(|value| value.0);
        let mut walk = Walk::new(program);
        for (name, value) in values {
            let Some(scope) =
                self.scopes.iter().find(|scope| scope.assembly.tree.extent.contains(name))
            else {
                continue;
            };
            for used in expressions(walk.reach(roots([value]))) {
                let declared = match &used.form {
                    // On the board, a variable's type declares symbols after its name.
                    Form::Literal(Value::Symbol(symbol))
                        if !symbol.is_field()
                            && scope.assembly.tree.rewritten.is_none()
                            && let Some((Meaning::Symbol(_), span)) =
                                scope.names.get(symbol.text()) =>
                    {
                        *span
                    }
                    Form::Constant(number) => program.constants[*number].span,
                    Form::Read(Place::Variable(slot)) => program.variables[*slot].span,
                    Form::Call { routine, .. } => program.routines[*routine].span,
                    _ => continue,
                };
                if declared < name || !scope.assembly.tree.extent.contains(declared) {
                    continue;
                }
                let span = source.first_word(used.span);
                let message = say!(
                    "first-value-too-early",
                    name = source.slice(name),
                    needed = source.slice(span)
                );
                let help = if declared == name {
                    say!("first-value-circular-help")
                } else {
                    say!(
                        "first-value-too-early-help",
                        later = source.line(declared),
                        line = source.line(name)
                    )
                };
                found.push(span.wrong(message, help));
            }
        }
        found
    }
}
