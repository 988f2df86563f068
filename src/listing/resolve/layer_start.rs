//! When a layer starts, and what waits until then. One of consensus or of atomic commit starts at `propose`.

use std::collections::BTreeSet;
use std::convert::Infallible;

use super::layers::{binary, both, integer, membership, unwritten};
use super::{Layer, Resolver};
use crate::algorithm::Assumption;
use crate::listing::assembly::{Signature, Solved};
use crate::listing::expression::Clause;
use crate::listing::expression::{Condition, Fact, Form, Pattern, Place, Statement};
use crate::listing::program::{Body, Function, Handler, Variable};
use crate::listing::source::Span;
use crate::listing::syntax::Draw;
use crate::listing::syntax::{Comparison, Declaration, Name, Operator, Trigger};
use crate::listing::value::{Shape, Value};
use crate::listing::walk::{self, Node};
use crate::model::Initiators;
use crate::model::workload::Demand;

/// How many variables a layer that starts at `propose` has before its own.
pub(super) const HIDDEN_VARIABLES: usize = 3;

fn has_one_initiator(problem: &Solved) -> bool {
    matches!(problem.descriptor().initiators, Initiators::One | Initiators::OneByDefault)
}

impl<'a> Resolver<'a> {
    /// Whether the current scope is a layer of consensus or of atomic commit. Its first three variables then
    /// say whether it has been given a proposal, which, and what it has announced.
    pub(super) fn starts_at_propose(&self) -> bool {
        self.scope().layer.is_some() && self.problem().has_proposals()
    }

    /// Whether it is a layer with one initiator under an algorithm with several. Process 1 then starts it.
    pub(super) fn starts_at_first_process(&self) -> bool {
        self.scope().layer.is_some()
            && has_one_initiator(self.problem())
            && !has_one_initiator(&self.scopes[0].assembly.problem)
    }

    /// Adds to the `guard` and the `wait` of a layer's handler, so that it runs only once the layer has started.
    pub(super) fn hold_back(
        &self,
        heading: Span,
        trigger: &Trigger,
        guard: &mut Option<Condition>,
        wait: &mut Option<Condition>,
    ) {
        if self.starts_at_first_process() && matches!(trigger, Trigger::Event("start", _)) {
            *guard = Some(both(heading, self.fact_in_layer(Fact::Initiator, heading), None));
        }
        if let (Trigger::Event("suspect" | "trust", names), Some(role)) =
            (trigger, self.role_of_layer())
            && !names.is_empty()
        {
            let other = Form::Read(Place::Local(0));
            *guard = Some(both(heading, membership(heading, other, Comparison::In, role), None));
        }
        if !self.starts_at_propose() {
            return;
        }
        let proposed = || Form::Read(Place::Variable(self.scope().first_variable));
        let only_after = |condition: &mut Option<Condition>, first| {
            let text = format!("{}{}", self.scope().prefix, self.spell("propose"));
            let text = condition.as_ref().map_or(text, |own| own.text.clone());
            *condition = Some(Condition {
                text,
                live: self.locals.len(),
                ..both(heading, first, condition.take())
            });
        };
        let handlers_of = |kind: &Name| {
            let guards =
                self.scope().declarations.iter().filter_map(|declaration| match declaration {
                    Declaration::Handler(_, Trigger::Message { name, when, .. }, _)
                        if name.text == kind.text =>
                    {
                        Some(when.is_some())
                    }
                    _ => None,
                });
            Vec::from_iter(guards)
        };
        let needs_order = self.scope().declarations.iter().any(|declaration| matches!(declaration, Declaration::Assumes(keys, _) if keys.iter().any(|key| key.1 == "fifo")));
        let is_early = || {
            binary(
                heading,
                Operator::And,
                [Form::Not(Box::new(unwritten(heading, proposed()))), Form::Fact(Fact::Fifo)],
            )
        };
        match trigger {
            Trigger::Action { .. }
            | Trigger::Rule { .. }
            | Trigger::Event("start" | "recover", _) => only_after(guard, proposed()),
            // On a FIFO channel an early message would hold back those of other layers, so it is kept aside.
            // If it has a guard, it then waits there for that too, and later ones may overtake it.
            Trigger::Message { name, after: None, .. }
                if handlers_of(name) == [true] && !needs_order =>
            {
                only_after(guard, proposed());
                wait.clone_from(guard);
                if let Some(Condition { test, .. }) = guard {
                    *test = unwritten(
                        heading,
                        binary(heading, Operator::Or, [is_early(), test.form.clone()]),
                    );
                }
            }
            Trigger::Message { name, .. } if handlers_of(name).contains(&true) => {
                only_after(guard, proposed())
            }
            Trigger::Message { .. } => {
                only_after(
                    guard,
                    binary(heading, Operator::Or, [proposed(), Form::Fact(Fact::Fifo)]),
                );
                only_after(wait, proposed());
            }
            // The layer hears at its start of those that are suspected then.
            Trigger::Event("suspect" | "trust", _) if self.resolved.program.has_suspected => {
                only_after(guard, proposed())
            }
            _ => only_after(wait, proposed()),
        }
    }

    /// Call this before the declarations of the current scope are defined.
    pub(super) fn begin_layer(&mut self) {
        let Some(Layer { uses, .. }) = self.scope().layer else { return };
        if self.scope().role.is_some_and(|role| role.first > 1) {
            let help = say!("layer-in-later-role-help");
            self.wrong(uses.algorithm.span, say!("layer-in-later-role"), help);
        }
        let is_vote = self.problem().descriptor().demand == Demand::Votes;
        let proposal =
            if is_vote { ("vote", Value::Bool(true)) } else { ("proposal", Value::Integer(0)) };
        let nothing = Value::collect(Shape::Set, Default::default());
        // A process keeps its proposal through a restart, as it does without layers. The algorithm above may
        // have forgotten the decision then, so it is told again.
        let hidden = [
            (("proposed", Value::Bool(false)), true),
            (proposal, true),
            (("announced", nothing), false),
        ];
        for ((name, first), is_stable) in
            Vec::from_iter(hidden.into_iter().filter(|_| self.starts_at_propose()))
        {
            let span = self.made_up_span();
            self.resolved.program.variables.push(Variable {
                name: format!("{}{name}", self.scope().prefix),
                span,
                first: Function {
                    body: unwritten(self.tree.header, Form::Literal(first)),
                    slots: 0,
                },
                is_chosen: false,
                is_ghost: false,
                is_stable,
                is_shared: false,
                role: self.scopes[self.current].role,
            });
        }
    }

    /// Call this once they are defined.
    pub(super) fn end_layer(&mut self) {
        let Some(layer) = self.scope().layer else { return };
        let start = self.events.iter().find(|event| event.0 == self.current && event.1 == "start");
        let (start, top) = (start.map(|event| event.2.clone()), &self.scopes[0].assembly.problem);
        if self.starts_at_propose() {
            self.add_propose(layer, start);
            self.await_the_proposal();
        } else if start.is_some() && has_one_initiator(top) && !has_one_initiator(self.problem()) {
            let message = say!(
                "layer-starts-everywhere",
                layer = layer.uses.algorithm.text,
                problem = top.name_in(self.tree.language)
            );
            self.wrong(layer.uses.algorithm.span, message, say!("layer-starts-everywhere-help"));
        } else if start.is_some()
            && top.descriptor().allows_few_initiators
            && !self.resolved.assumptions.contains(&Assumption::AllInitiate)
        {
            self.resolved.assumptions.push(Assumption::AllInitiate);
        }
    }

    /// A variable whose first value comes from the proposal holds `none` until there is one. An invariant that
    /// reads such a variable goes through only the processes that have proposed.
    fn await_the_proposal(&mut self) {
        let (heading, proposed) = (self.tree.header, self.scope().first_variable);
        let (program, mut waiting) = (&mut self.resolved.program, BTreeSet::from([proposed + 1]));
        let at = |form| unwritten(heading, form);
        for slot in proposed + HIDDEN_VARIABLES..program.variables.len() {
            let read =
                program.variables_read(vec![Node::Expression(&program.variables[slot].first.body)]);
            if read.is_disjoint(&waiting) {
                continue;
            }
            waiting.insert(slot);
            let Variable { first: Function { body, .. }, is_chosen, .. } =
                &mut program.variables[slot];
            let none = at(Form::Literal(Value::None));
            let none = if *is_chosen { at(Form::Collection(Shape::Set, vec![none])) } else { none };
            *body = at(Form::If(Box::new([
                at(Form::Read(Place::Variable(proposed))),
                body.clone(),
                none,
            ])));
        }
        for test in program.properties.iter_mut().map(|property| &mut property.test.body) {
            let mut parts =
                walk::within([Node::Expression(test)]).into_iter().filter_map(Node::expression);
            if !parts.any(|part| matches!(&part.form, Form::VariableOf(_, Some(slot)) if waiting.contains(slot))) { continue; }
            let Ok(()) = test.rewrite(|form| {
                let Form::Comprehension(_, _, clauses) = form else {
                    return Ok::<_, Infallible>(());
                };
                for position in (0..clauses.len()).rev() {
                    if let Clause::For(Pattern::Slot(slot, _), over) = &clauses[position]
                        && let Form::Fact(Fact::Processes | Fact::Role(_)) = over.form
                    {
                        let process = Box::new(at(Form::Read(Place::Local(*slot))));
                        clauses.insert(
                            position + 1,
                            Clause::If(at(Form::VariableOf(process, Some(proposed)))),
                        );
                    }
                }
                Ok(())
            });
        }
    }

    /// Adds the handler of `propose`. The first proposal gives the variables their first values, and starts the layer.
    fn add_propose(&mut self, layer: Layer<'a>, start: Option<Handler>) {
        let (heading, proposed) = (self.tree.header, self.scope().first_variable);
        let assign = |slot, form| {
            Statement::Assign(Place::Variable(slot), Vec::new(), unwritten(heading, form))
        };
        let local = || Form::Read(Place::Local(0));
        let mut block =
            vec![assign(proposed, Form::Literal(Value::Bool(true))), assign(proposed + 1, local())];
        self.slots = 1;
        for slot in proposed + HIDDEN_VARIABLES..self.resolved.program.variables.len() {
            let Variable { first, is_chosen, is_shared, .. } =
                self.resolved.program.variables[slot].clone();
            self.slots = self.slots.max(first.slots);
            match first.body.form {
                _ if is_shared => {}
                _ if is_chosen => block.extend([
                    Statement::Choose(
                        Pattern::Slot(0, self.made_up_span()),
                        first.body,
                        Draw::Choose,
                    ),
                    assign(slot, local()),
                ]),
                Form::Literal(_) => {}
                _ => block.push(Statement::Assign(Place::Variable(slot), Vec::new(), first.body)),
            }
        }
        if let Some(start) = start {
            let kind = self.signal(layer.siblings, &Signature::new("start", 0), false);
            self.resolved.program.messages[kind as usize].handlers.push(start);
            block.push(Statement::Send(kind, Vec::new(), integer(heading, layer.number)));
        }
        let suspect =
            self.events.iter().find(|event| event.0 == self.current && event.1 == "suspect");
        if let Some(handler) =
            suspect.map(|event| event.2.clone()).filter(|_| self.resolved.program.has_suspected)
        {
            let kind = self.signal(layer.siblings, &Signature::new("suspect", 1), false);
            self.resolved.program.messages[kind as usize].handlers.push(handler);
            let tell = Statement::Send(
                kind,
                vec![unwritten(heading, local())],
                integer(heading, layer.number),
            );
            let (pattern, over) = (
                Pattern::Slot(0, self.made_up_span()),
                unwritten(heading, Form::Read(Place::Variable(0))),
            );
            block.push(Statement::For { slot: 1, pattern, over, block: vec![(heading, tell)] });
            self.slots = self.slots.max(3);
        }
        let block = block.into_iter().map(|statement| (heading, statement)).collect();
        self.resolved.program.bodies.push(Body { heading, block });
        let (parameters, body) =
            (vec![Pattern::Slot(0, self.made_up_span())], self.resolved.program.bodies.len() - 1);
        let is_new = Form::Not(Box::new(unwritten(heading, Form::Read(Place::Variable(proposed)))));
        let handler = Handler {
            guard: Some(both(heading, is_new, None)),
            ..self.plain_handler(heading, parameters, body)
        };
        self.add_layer_input(&Signature::new("propose", 1), handler);
    }
}
