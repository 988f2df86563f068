//! Resolves blocks and statements. A statement with an error is reported, and left out of its block.

use super::{Meaning, Resolver, Within};
use crate::listing::built_in_names::FACTS;
use crate::listing::expression::{Block, Place, Statement};
use crate::listing::expression::{Condition, Expression, Fact, Form};
use crate::listing::syntax::Draw;
use crate::model::wording::Wording;

use crate::listing::source::Span;
use crate::listing::stack;
use crate::listing::syntax::{self, Name, Statement as Written};

use crate::text;

impl<'a> Resolver<'a> {
    pub(super) fn block(&mut self, block: &'a syntax::Block) -> Block {
        let scope = self.locals.len();
        let resolve = |(span, written): &'a (Span, Written)| {
            Some((*span, stack::with_room(|| self.statement(*span, written))?))
        };
        let block = block.iter().filter_map(resolve).collect();
        self.locals.truncate(scope);
        block
    }

    /// Resolves a block in which `break` is allowed.
    pub(super) fn loop_block(&mut self, block: &'a syntax::Block) -> Block {
        self.loops += 1;
        let block = self.block(block);
        self.loops -= 1;
        block
    }

    /// Why `statement` cannot stand in the code that is being resolved, and what to do, unless it can.
    fn objection(&self, statement: &Written) -> Option<(String, String)> {
        let acts = matches!(
            statement,
            Written::Send(..)
                | Written::Method(..)
                | Written::Announce(..)
                | Written::Await(_)
                | Written::AwaitRound
                | Written::Choose(..)
                | Written::SetTimer(..)
                | Written::CancelTimer(_)
        );
        let changes = acts
            || matches!(statement, Written::Call(..))
            || matches!(statement, Written::Assign(name, ..) if self.local(name).is_none() && self.names.contains_key(&name.text));
        let (function, procedure) = (self.spell("function"), self.spell("procedure"));
        match (self.within, statement) {
            (Within::Algorithm | Within::Problem, Written::ReturnValue(_)) => Some((
                say!("procedure-returns-value"),
                say!("procedure-returns-value-help", function),
            )),
            (Within::Function, Written::Return) => Some((
                say!("return-lacks-value"),
                say!("return-lacks-value-help", keyword = self.spell("return")),
            )),
            (Within::Function, _) if changes => {
                Some((say!("function-has-effect"), say!("function-has-effect-help", procedure)))
            }
            (Within::Problem | Within::Operation, _) if acts => {
                Some((say!("statement-needs-algorithm"), say!("statement-needs-algorithm-help")))
            }
            _ => None,
        }
    }

    fn statement(&mut self, span: Span, statement: &'a Written) -> Option<Statement> {
        if let Some((message, help)) = self.objection(statement) {
            // Its names are declared all the same, so that their uses give no further errors.
            if let Written::Choose(pattern, ..) = statement {
                self.patterns(std::slice::from_ref(pattern));
            }
            self.wrong(span, message, help);
            return None;
        }
        if !self.suits_model(span, statement) {
            return None;
        }
        Some(match statement {
            Written::If(branches, otherwise) => Statement::If(
                branches
                    .iter()
                    .map(|(test, block)| (self.expression(test), self.block(block)))
                    .collect(),
                otherwise.as_ref().map(|block| self.block(block)).unwrap_or_default(),
            ),
            Written::While(test, block) => {
                Statement::While(self.expression(test), self.loop_block(block))
            }
            Written::For(pattern, over, block) => {
                let (over, slot, _rounds) =
                    (self.expression(over), self.reserve(None), self.reserve(None));
                let (pattern, block) = (self.pattern(pattern), self.loop_block(block));
                self.locals.truncate(slot);
                Statement::For { slot, pattern, over, block }
            }
            Written::Break if self.loops == 0 => {
                let help = say!("break-outside-loop-help", keyword = self.spell("return"));
                self.wrong(span, say!("break-outside-loop"), help);
                return None;
            }
            Written::Break => Statement::Break,
            Written::Unread(block) => {
                // The line that could not be read may have opened a loop, so a `break` is let through.
                self.loop_block(block);
                return None;
            }
            Written::Skip => Statement::Skip,
            Written::Return => Statement::Return,
            Written::ReturnValue(value) => Statement::ReturnValue(self.expression(value)),
            Written::Method(owner, name, arguments) => {
                self.input_to_layer(owner, name, arguments)?
            }
            Written::CancelTimer(name) => Statement::CancelTimer(self.timer(name.as_ref())?),
            Written::SetTimer(name, delay) => {
                let delay = self.expression(delay);
                Statement::SetTimer(self.timer(name.as_ref())?, delay)
            }
            Written::Assign(name, keys, value) => {
                let (keys, value) = (self.expressions(keys), self.expression(value));
                Statement::Assign(self.assigned_place(name)?, keys, value)
            }
            Written::Let(pattern, value) => {
                let value = self.expression(value);
                Statement::Let(self.pattern(pattern), value)
            }
            Written::Choose(pattern, options, draw) => {
                if *draw == Draw::Toss {
                    self.check_weights(options);
                }
                let options = self.expression(options);
                Statement::Choose(self.pattern(pattern), options, *draw)
            }
            Written::AwaitRound => {
                let text = format!("{} {}", self.spell("await"), self.spell("next round"));
                self.demand_rounds(span, &text);
                let test =
                    Expression { form: Form::Fact(Fact::NextRound), span: self.made_up_span() };
                Statement::Await(Condition { test, text, live: self.locals.len() })
            }
            Written::Send(name, fields, to) => {
                let (fields, to) = (self.expressions(fields), self.expression(to));
                let kind = self.message(name, fields.len())?;
                self.first_sends.entry(kind).or_insert((name, self.current));
                Statement::Send(kind, fields, to)
            }
            Written::Await(test) => Statement::Await(self.condition("await", test)),
            Written::Assert(test, why) => {
                let condition = text::excerpt(self.sources.slice(test.span));
                let failure = Wording::in_both(|| {
                    let failure = say!("assertion-is-false", condition);
                    why.iter().fold(failure, |failure, why| format!("{why} ({failure})"))
                });
                if let Some(why) = why {
                    self.resolved.program.assertions.push((why.clone(), failure.clone()));
                }
                Statement::Assert(self.expression(test), failure)
            }
            Written::Announce(what, values) => self.announcement(what, values)?,
            Written::Call(name, arguments) => self.procedure_call(name, arguments)?,
        })
    }

    fn assigned_place(&mut self, name: &Name) -> Option<Place> {
        Some(match (self.used_local(name), self.meaning(name)) {
            (Some(slot), _) => Place::Local(slot),
            _ if self.is_suspected(name) => {
                self.wrong(
                    name.span,
                    say!("suspected-assigned", name = name.text),
                    say!("suspected-assigned-help"),
                );
                return None;
            }
            (_, Some(Meaning::Variable(slot))) => Place::Variable(slot),
            (_, Some(_)) => {
                self.wrong(
                    name.span,
                    say!("not-a-variable", name = name.text),
                    say!("assigned-no-variable-help"),
                );
                return None;
            }
            _ if self.built_in(name, &FACTS).is_some() => {
                self.wrong(
                    name.span,
                    say!("fact-assigned", name = name.text),
                    say!("fact-assigned-help"),
                );
                return None;
            }
            _ => {
                let help =
                    say!("declare-assigned-help", name = name.text, keyword = self.spell("let"));
                self.unknown("variable", name, help);
                return None;
            }
        })
    }

    fn procedure_call(
        &mut self,
        name: &Name,
        arguments: &'a [syntax::Expression],
    ) -> Option<Statement> {
        let arguments = self.expressions(arguments);
        let help = match self.meaning(name) {
            Some(Meaning::Routine { number, parameters, is_function: false }) => {
                self.check_count(name, phrase!("count-of-arguments"), parameters, arguments.len());
                return Some(Statement::Call {
                    routine: number,
                    arguments,
                    live: self.locals.len(),
                });
            }
            Some(Meaning::Message { .. }) => {
                let code =
                    format!("{} {}(…) {} …", self.spell("send"), name.text, self.spell("to"));
                say!("write-instead", code)
            }
            Some(_) => say!("use-value-help", name = name.text),
            None if name.text == "print" => {
                say!("print-needless-help")
            }
            None => {
                self.unknown(
                    "procedure",
                    name,
                    say!(
                        "declare-procedure-help",
                        keyword = self.spell("procedure"),
                        name = name.text
                    ),
                );
                return None;
            }
        };
        self.wrong(name.span, say!("not-a-procedure", name = name.text), help);
        None
    }
}
