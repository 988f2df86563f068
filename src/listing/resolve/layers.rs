//! Joins a layer to the algorithm above it. Its inputs and announcements become messages that stay in the process.

use super::{Layer, Meaning, Resolver};
use crate::listing::assembly::{Layers, Signature, Solved};
use crate::listing::expression::{Condition, Expression, Fact, Form, Place, Statement};
use crate::listing::program::{Handler, MessageKind, Route};
use crate::listing::source::Span;
use crate::listing::syntax::{self, Comparison, Name, Operator};
use crate::listing::value::{Shape, Value};
use crate::model::role::Group;

/// An expression that stands at `place` without being written.
pub(super) fn unwritten(place: Span, form: Form) -> Expression {
    Expression { form, span: place.beginning() }
}

pub(super) fn integer(place: Span, number: i64) -> Expression {
    unwritten(place, Form::Literal(Value::Integer(number)))
}

pub(super) fn binary(place: Span, operator: Operator, operands: [Form; 2]) -> Form {
    Form::Binary(operator, Box::new(operands.map(|form| unwritten(place, form))))
}

/// The test that `process` is in `role`, or is not.
pub(super) fn membership(place: Span, process: Form, comparison: Comparison, role: Group) -> Form {
    Form::Compare(
        Box::new(unwritten(place, process)),
        vec![(comparison, unwritten(place, Form::Fact(Fact::Role(role))))],
    )
}

/// The condition that `first` holds, and then `rest` if there is one.
pub(super) fn both(place: Span, first: Form, rest: Option<Condition>) -> Condition {
    let first = unwritten(place, first);
    match rest {
        Some(rest) => Condition {
            test: unwritten(place, Form::Binary(Operator::And, Box::new([first, rest.test]))),
            ..rest
        },
        None => Condition { test: first, text: String::new(), live: 0 },
    }
}

impl<'a> Resolver<'a> {
    /// What a built-in value means in the current scope, which may be a layer.
    pub(super) fn fact_in_layer(&self, fact: Fact, place: Span) -> Form {
        match (fact, self.role_of_layer()) {
            (Fact::Proposal | Fact::Vote, _) if self.starts_at_propose() => {
                Form::Read(Place::Variable(self.scope().first_variable + 1))
            }
            (Fact::Initiator, _) if self.starts_at_first_process() => Form::Compare(
                Box::new(unwritten(place, Form::Fact(Fact::Me))),
                vec![(Comparison::Equal, integer(place, 1))],
            ),
            (Fact::N, Some(role)) => Form::Literal(Value::Integer(role.count.into())),
            (Fact::Processes, Some(role)) => Form::Fact(Fact::Role(role)),
            (Fact::Neighbours, Some(role)) => binary(
                place,
                Operator::Multiply,
                [Fact::Neighbours, Fact::Role(role)].map(Form::Fact),
            ),
            (Fact::Crashed, Some(role)) => {
                let members = Form::Literal(Value::processes(role.processes()));
                binary(place, Operator::Multiply, [Form::Fact(fact), members])
            }
            (Fact::TreeChildren, Some(role)) => {
                binary(place, Operator::Multiply, [fact, Fact::Role(role)].map(Form::Fact))
            }
            (Fact::Successor | Fact::Predecessor, Some(Group { count, .. })) => {
                let number = |number: u32| Form::Literal(Value::Integer(number.into()));
                let ahead = if fact == Fact::Successor { 0 } else { 2 * count - 2 };
                let index = binary(place, Operator::Add, [Form::Fact(Fact::Me), number(ahead)]);
                let index = binary(place, Operator::Modulo, [index, number(count)]);
                binary(place, Operator::Add, [index, number(1)])
            }
            _ => Form::Fact(fact),
        }
    }

    /// What a variable means in the current scope. A layer within a role suspects only processes of that role.
    pub(super) fn variable_in_layer(&self, slot: usize, place: Span) -> Form {
        let read = Form::Read(Place::Variable(slot));
        match self.role_of_layer().filter(|_| slot == 0 && self.resolved.program.has_suspected) {
            Some(role) => binary(place, Operator::Multiply, [read, Form::Fact(Fact::Role(role))]),
            None => read,
        }
    }

    pub(super) fn role_of_layer(&self) -> Option<Group> {
        self.scope().role.filter(|_| self.scope().layer.is_some())
    }

    /// The kind of message for an input of `layers`, or for an announcement if it goes `up`. An announcement
    /// of numbered layers has the number as its first field.
    pub(super) fn signal(
        &mut self,
        layers: &Layers,
        Signature { word, fields, .. }: &Signature,
        is_up: bool,
    ) -> u32 {
        let key = (layers.name, format!("{word} {is_up}"));
        if let Some(&known) = self.signals.get(&key) {
            return known;
        }
        let (first, last) = layers.numbers.clone().unwrap_or(0..=0).into_inner();
        let fields = (0..fields.end() + usize::from(is_up && layers.numbers.is_some()))
            .map(|_| self.made_up_span())
            .collect();
        let (name, route) = (
            format!("{}.{word}", self.sources.slice(layers.name)),
            if is_up { Route::Up } else { Route::Down { first, last } },
        );
        let (span, messages) = (self.made_up_span(), &mut self.resolved.program.messages);
        messages.push(MessageKind {
            name,
            span,
            fields,
            domains: Vec::new(),
            handlers: Vec::new(),
            route,
        });
        *self.signals.entry(key).or_insert(messages.len() as u32 - 1)
    }

    pub(super) fn add_layer_input(&mut self, input: &Signature, handler: Handler) {
        let kind =
            self.signal(self.scope().layer.expect("the scope is a layer").siblings, input, false);
        self.resolved.program.messages[kind as usize].handlers.push(handler);
    }

    /// The statement by which the current layer announces something to the algorithm above it.
    pub(super) fn announcement_to_layer(
        &mut self,
        place: Span,
        signature: &Signature,
        mut fields: Vec<Expression>,
    ) -> Statement {
        let Layer { siblings, number, .. } = self.scope().layer.expect("the scope is a layer");
        fields.resize(*signature.fields.end(), unwritten(place, Form::Literal(Value::None)));
        let word = unwritten(place, Form::Literal(Value::Bool(signature.word == "commit")));
        let decision = fields.first().cloned().unwrap_or(word);
        fields.splice(0..0, siblings.numbers.iter().map(|_| integer(place, number)));
        let send =
            Statement::Send(self.signal(siblings, signature, true), fields, integer(place, 0));
        if !self.starts_at_propose() {
            return send;
        }
        // A process may repeat its decision, and the algorithm above expects to hear it once.
        let announced = Place::Variable(self.scope().first_variable + 2);
        let is_new = Form::Compare(
            Box::new(decision.clone()),
            vec![(Comparison::NotIn, unwritten(place, Form::Read(announced)))],
        );
        let more = binary(
            place,
            Operator::Add,
            [Form::Read(announced), Form::Collection(Shape::Set, vec![decision])],
        );
        let noting = Statement::Assign(announced, Vec::new(), unwritten(place, more));
        Statement::If(
            vec![(unwritten(place, is_new), vec![(place, noting), (place, send)])],
            Vec::new(),
        )
    }

    /// The layers called `name`, which is written with a number if it `is_indexed`, and the problem that they solve.
    fn layers(&mut self, name: &Name, is_indexed: bool) -> Option<(&'a Layers, &'a Solved)> {
        let Some(Meaning::Layer) = self.meaning(name) else {
            let help = say!(
                "declare-layer-help",
                uses = self.spell("uses"),
                keyword = self.spell("as"),
                name = name.text
            );
            self.unknown("layer", name, help);
            return None;
        };
        let declared = self.names[&name.text].1;
        let layers = self.scope().assembly.layers.iter().find(|layers| layers.name == declared)?;
        let problem = Some(&layers.instances.first()?.problem)
            .filter(|problem| !matches!(problem, Solved::Unknown))?;
        match (layers.numbers.is_some(), is_indexed) {
            (true, false) => self.wrong(
                name.span,
                say!("layer-needs-number", name = name.text),
                say!("layer-needs-number-help", name = name.text),
            ),
            (false, true) => self.wrong(
                name.span,
                say!("layer-has-no-number", name = name.text),
                say!("layer-has-no-number-help"),
            ),
            _ => return Some((layers, problem)),
        }
        None
    }

    /// The one of a layer's `signatures` that `name` means. Their `kind` is "input" or "announcement".
    fn port_of_layer(
        &mut self,
        (layer, name): (&Name, &Name),
        kind: &str,
        problem: &Solved,
        signatures: Vec<Signature>,
    ) -> Option<Signature> {
        let (names, n) = (self.listed(problem, &signatures), signatures.len());
        let found = self.signature(name, problem, signatures).map(|found| found.1);
        if found.is_none() {
            let problem = problem.name_in(self.tree.language);
            let help = say!("layer-lacks-port-help", problem, names, n);
            self.wrong(
                name.span,
                say!("layer-lacks-port", layer = layer.text, kind, name = name.text),
                help,
            );
        }
        found
    }

    /// Files the handler of `layer.name(fields)`.
    pub(super) fn add_layer_announcement(
        &mut self,
        (layer, is_indexed): (&Name, bool),
        name: &Name,
        fields: usize,
        handler: Handler,
    ) {
        let Some((layers, problem)) = self.layers(layer, is_indexed) else { return };
        let Some(signature) =
            self.port_of_layer((layer, name), "announcement", problem, problem.announcements())
        else {
            return;
        };
        self.check_fields(name, &signature, fields);
        self.note_handled(
            &format!("{}.{}", layer.text, signature.word),
            &name.text,
            handler.heading,
        );
        let kind = self.signal(layers, &signature, true);
        self.resolved.program.messages[kind as usize].handlers.push(handler);
    }

    /// Resolves `owner.name(arguments)` as a statement, which gives a layer an input.
    pub(super) fn input_to_layer(
        &mut self,
        owner: &'a syntax::Expression,
        name: &Name,
        arguments: &'a [syntax::Expression],
    ) -> Option<Statement> {
        let (whole, index) = match &owner.form {
            syntax::Form::Index(parts) => (&parts[0], Some(&parts[1])),
            _ => (owner, None),
        };
        let layer = match &whole.form {
            syntax::Form::Name(layer)
                if self.local(layer).is_none()
                    && self
                        .names
                        .get(&layer.text)
                        .is_none_or(|known| matches!(known.0, Meaning::Layer)) =>
            {
                layer
            }
            _ => {
                self.no_method(name);
                return None;
            }
        };
        let (number, arguments) =
            (index.map(|index| self.expression(index)), self.expressions(arguments));
        let (layers, problem) = self.layers(layer, index.is_some())?;
        let mut inputs = problem.inputs();
        inputs.extend(problem.has_proposals().then(|| Signature::new("propose", 1)));
        let signature = self.port_of_layer((layer, name), "input", problem, inputs)?;
        self.check_fields(name, &signature, arguments.len());
        Some(Statement::Send(
            self.signal(layers, &signature, false),
            arguments,
            number.unwrap_or(integer(name.span, 0)),
        ))
    }
}
