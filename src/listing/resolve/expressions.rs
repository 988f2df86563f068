//! Resolves the names in expressions.

use super::{Meaning, Resolver};
use crate::listing::built_in_names::{BUILT_INS, FACTS};
use crate::listing::expression::Statement;
use crate::listing::expression::{BuiltIn, Clause, Condition, Expression, Fact, Form, Place};
use crate::listing::keywords::Key;
use crate::listing::walk::{self, Node};

use crate::listing::stack;
use crate::listing::syntax::{self, Form as Written, Name};
use crate::listing::value::Value;
use crate::model::workload::Demand;
use crate::problem::Problem;

impl<'a> Resolver<'a> {
    pub(super) fn condition(&mut self, keyword: Key, test: &'a syntax::Expression) -> Condition {
        let words: Vec<&str> = self.sources.slice(test.span).split_whitespace().collect();
        let text = format!("{} {}", self.spell(keyword), words.join(" "));
        Condition { test: self.expression(test), text, live: self.locals.len() }
    }

    pub(super) fn expressions(&mut self, expressions: &'a [syntax::Expression]) -> Vec<Expression> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    fn boxed<const N: usize>(
        &mut self,
        expressions: &'a [syntax::Expression; N],
    ) -> Box<[Expression; N]> {
        Box::new(expressions.each_ref().map(|expression| self.expression(expression)))
    }

    pub(super) fn expression(&mut self, expression: &'a syntax::Expression) -> Expression {
        let outer = self.depth;
        self.depth += 1;
        self.resolved.program.is_deep |= self.depth > stack::SHALLOW;
        let form = stack::with_room(|| self.form(&expression.form));
        self.depth = outer;
        // The span of a name leaves out any brackets around it, since messages quote it as the name.
        let span =
            if let Written::Name(name) = &expression.form { name.span } else { expression.span };
        Expression { form, span }
    }

    fn function_block(&mut self, written: &'a syntax::Block) -> Form {
        let known = self.diagnostics.len();
        let block = self.block(written);
        let nodes =
            walk::within(block.iter().map(|(span, statement)| Node::Statement(*span, statement)));
        let returns =
            nodes.iter().any(|node| matches!(node, Node::Statement(_, Statement::ReturnValue(_))));
        if let Some((last, _)) = block
            .last()
            .filter(|_| !returns && known == self.diagnostics.len() && self.tree.unread.is_empty())
        {
            let help = say!(
                "function-without-value-help",
                keyword = self.spell("return"),
                procedure = self.spell("procedure")
            );
            self.wrong(*last, say!("function-without-value"), help);
        }
        Form::Block(block)
    }

    fn form(&mut self, form: &'a Written) -> Form {
        match form {
            Written::Literal(value) => Form::Literal(value.clone()),
            Written::Name(name) => self.name(name),
            Written::Call(name, arguments) => self.call(name, arguments),
            Written::Field(owner, field) => self.field(owner, field),
            Written::Method(owner, name, arguments) => self.method(owner, name, arguments),
            Written::Key(field) => self.key(field),
            Written::Block(block) => self.function_block(block),
            Written::Index(parts) => Form::Index(self.boxed(parts)),
            Written::Not(operand) => Form::Not(Box::new(self.expression(operand))),
            Written::Negative(operand) => Form::Negative(Box::new(self.expression(operand))),
            Written::Binary(operator, operands) => Form::Binary(*operator, self.boxed(operands)),
            Written::Compare(first, rest) => {
                let first = Box::new(self.expression(first));
                Form::Compare(
                    first,
                    rest.iter()
                        .map(|(comparison, next)| (*comparison, self.expression(next)))
                        .collect(),
                )
            }
            Written::If(parts) => Form::If(self.boxed(parts)),
            Written::Collection(shape, parts) if parts.is_empty() => {
                Form::Literal(Value::collect(*shape, Default::default()))
            }
            Written::Collection(shape, parts) => Form::Collection(*shape, self.expressions(parts)),
            Written::Comprehension(shape, parts, clauses) => {
                let scope = self.locals.len();
                self.depth += clauses.len() as u32;
                let clauses = clauses.iter().map(|clause| self.clause(clause)).collect();
                let parts = self.expressions(parts);
                self.locals.truncate(scope);
                Form::Comprehension(*shape, parts, clauses)
            }
        }
    }

    fn clause(&mut self, clause: &'a syntax::Clause) -> Clause {
        match clause {
            syntax::Clause::If(test) => Clause::If(self.expression(test)),
            syntax::Clause::For(pattern, over) => {
                let over = self.expression(over);
                Clause::For(self.pattern(pattern), over)
            }
        }
    }

    fn name(&mut self, name: &Name) -> Form {
        if let Some(slot) = self.used_local(name) {
            return Form::Read(Place::Local(slot));
        }
        let (message, help) = match self.meaning(name) {
            Some(Meaning::Symbol(number)) => {
                return Form::Literal(Value::Symbol(self.resolved.program.symbols[number].clone()));
            }
            Some(Meaning::Constant(number)) => return Form::Constant(number),
            Some(Meaning::Variable(slot)) => return self.variable_in_layer(slot, name.span),
            Some(Meaning::Message { .. }) => {
                (say!("message-as-value", name = name.text), say!("message-as-value-help"))
            }
            Some(Meaning::Role(role)) => return Form::Fact(Fact::Role(role)),
            Some(Meaning::Record(_)) => (
                say!("record-as-value", name = name.text),
                say!("record-as-value-help", name = name.text),
            ),
            Some(Meaning::Layer) => {
                (say!("layer-as-value", name = name.text), say!("layer-as-value-help"))
            }
            None if self.tree.language.find(&["suspected"], &name.text).is_some() => {
                self.demand_detector(name.span, "suspected");
                return Form::Unresolved;
            }
            None if let Some(fact) = self.built_in(name, &FACTS) => {
                let needed = match fact {
                    Fact::Proposal => Some(Demand::Proposals),
                    Fact::Vote => Some(Demand::Votes),
                    _ => None,
                };
                let mut problems = Problem::ALL.iter().map(|problem| problem.descriptor());
                if let Some(owner) = problems.find(|owner| Some(owner.demand) == needed)
                    && owner.demand != self.problem().descriptor().demand
                    && !self.is_problem_unread()
                {
                    let help = say!(
                        "fact-of-other-problem-help",
                        solves = self.spell("solves"),
                        problem = self.spell(owner.name)
                    );
                    self.wrong(
                        name.span,
                        say!(
                            "fact-of-other-problem",
                            problem = self.spell(owner.name),
                            name = name.text
                        ),
                        help,
                    );
                }
                self.resolved.program.reads_id |= fact == Fact::Id;
                if fact == Fact::Round {
                    self.resolved.program.reads_round = true;
                    self.demand_rounds(name.span, &name.text);
                }
                return self.fact_in_layer(fact, name.span);
            }
            None if self.built_in(name, &[("all", ())]).is_some() => (
                say!("function-as-value", name = name.text),
                say!("send-to-all-help", neighbours = self.spell("neighbours")),
            ),
            None if self.built_in(name, &BUILT_INS).is_none() => {
                let help = match name.text.as_str() {
                    "i" => say!("own-name-help", me = self.spell("me")),
                    text => say!("declare-name-help", name = text, keyword = self.spell("enum")),
                };
                self.unknown("name", name, help);
                return Form::Unresolved;
            }
            Some(Meaning::Routine { .. }) | None => (
                say!("routine-as-value", name = name.text),
                say!("routine-as-value-help", name = name.text),
            ),
        };
        self.wrong(name.span, message, help);
        Form::Unresolved
    }

    fn call(&mut self, name: &Name, written: &'a [syntax::Expression]) -> Form {
        let meaning = self.meaning(name);
        let is_free = meaning.is_none() && self.local(name).is_none();
        if is_free && self.built_in(name, &[("in_transit", ())]).is_some() {
            return self.in_transit(name, written);
        }
        let arguments = self.expressions(written);
        let (message, help) = match meaning {
            Some(Meaning::Routine { number, parameters, is_function: true })
                if self.local(name).is_none() =>
            {
                self.check_count(name, phrase!("count-of-arguments"), parameters, arguments.len());
                return Form::Call { routine: number, arguments, depth: self.depth };
            }
            Some(Meaning::Record(number)) if self.local(name).is_none() => {
                let record = self.resolved.program.records[number].clone();
                self.check_count(
                    name,
                    phrase!("count-of-fields"),
                    record.fields.len(),
                    arguments.len(),
                );
                return Form::Record(record, arguments);
            }
            Some(Meaning::Routine { is_function: false, .. }) => {
                (say!("procedure-as-value", name = name.text), say!("procedure-as-value-help"))
            }
            Some(Meaning::Message { .. }) => {
                (say!("message-as-value", name = name.text), say!("message-called-help"))
            }
            _ if !is_free => {
                (say!("not-a-function", name = name.text), say!("not-a-function-help"))
            }
            _ if let Some(built_in) = self.built_in(name, &BUILT_INS) => {
                let takes_several =
                    matches!(built_in, BuiltIn::Min | BuiltIn::Max) && arguments.len() > 1;
                self.check_count(
                    name,
                    phrase!("count-of-arguments"),
                    if takes_several { arguments.len() } else { 1 },
                    arguments.len(),
                );
                self.resolved.program.reads_weights |= built_in == BuiltIn::Weight;
                return Form::BuiltIn(built_in, arguments);
            }
            _ if self.built_in(name, &FACTS).is_some() => {
                (say!("fact-called", name = name.text), say!("fact-called-help"))
            }
            _ => {
                self.unknown(
                    "function",
                    name,
                    say!(
                        "declare-function-help",
                        keyword = self.spell("function"),
                        name = name.text
                    ),
                );
                return Form::Unresolved;
            }
        };
        self.wrong(name.span, message, help);
        Form::Unresolved
    }

    fn in_transit(&mut self, name: &Name, written: &[syntax::Expression]) -> Form {
        let [syntax::Expression { form: Written::Name(message), .. }] = written else {
            self.wrong(
                name.span,
                say!("transit-needs-message", name = name.text),
                say!("transit-needs-message-help", name = name.text),
            );
            return Form::Unresolved;
        };
        let Some(kind) = self.message(message, None) else { return Form::Unresolved };
        Form::InTransit(kind)
    }
}
