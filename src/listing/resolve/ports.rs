//! Resolves the inputs, announcements and operations of a problem or an object, and an algorithm's use of them.

use super::names::write_call;
use super::{Resolver, Within};
use crate::listing::assembly::{Signature, Solved};
use crate::listing::expression::{Clause, Expression, Form, Place, Statement};
use crate::listing::program::{Function, Port};
use crate::listing::syntax::{self, Name};
use crate::listing::value::{Shape, Value};
use crate::model::announcement;
use crate::model::input::INPUTS;
use crate::model::role::Role;
use crate::problem::Problem;
use crate::text;

/// What may follow `on` in any algorithm, and so cannot name an input.
const EVENTS: [&str; 5] = ["start", "timer", "recover", "suspect", "trust"];

impl<'a> Resolver<'a> {
    pub(super) fn port(
        &mut self,
        port @ syntax::Port { key, heading, name, fields, .. }: &'a syntax::Port,
    ) {
        let (is_announcement, program) = (*key == "announcement", &self.resolved.program);
        let known = if is_announcement { &program.announcements } else { &program.inputs };
        if let Some(first) = known.iter().find(|known| known.word == name.text) {
            let line = self.sources.line(first.handler.heading);
            self.wrong(
                name.span,
                say!("name-already-declared", name = name.text, line),
                say!("join-two-help"),
            );
        } else if !is_announcement
            && (name.text.starts_with(char::is_uppercase)
                || EVENTS.contains(&&*name.text)
                || self.tree.language.find(&EVENTS, &name.text).is_some())
        {
            let message = say!("input-name-ambiguous", on = self.spell("on"), name = name.text);
            self.wrong(name.span, message, say!("input-name-ambiguous-help"));
        }
        let offers = (!is_announcement).then(|| self.offers(port));
        if let Some(condition) = fields
            .iter()
            .flat_map(|field| &field.1)
            .chain(&port.when)
            .next()
            .filter(|_| is_announcement)
        {
            let help = say!("announcement-constrained-help", keyword = self.spell("assert"));
            self.wrong(condition.span, say!("announcement-constrained"), help);
        }
        (self.locals, self.slots) = (Vec::new(), 0);
        self.within = if *key == "operation" { Within::Operation } else { Within::Problem };
        let parameters = fields.iter().map(|field| self.bind(&field.0, 0)).collect();
        let body = self.body(*heading, None, &port.block);
        let handler = self.plain_handler(*heading, parameters, body);
        let program = &mut self.resolved.program;
        let ports = if is_announcement { &mut program.announcements } else { &mut program.inputs };
        ports.push(Port {
            word: name.text.clone(),
            is_owed: *key == "owed input",
            offers,
            handler,
        });
    }

    /// The list of the tuples of fields that an input may have, as `[(a, b) for a in A for b in B if COND]`.
    fn offers(&mut self, syntax::Port { heading, fields, when, .. }: &'a syntax::Port) -> Function {
        let (mut clauses, mut parts) = (Vec::new(), Vec::new());
        self.depth = fields.len() as u32;
        for (name, domain) in fields {
            let domain =
                domain.as_ref().map(|domain| self.expression(domain)).unwrap_or_else(|| {
                    let code = format!("{} {} 1..2", name.text, self.spell("in"));
                    let help = say!("write-it-like", code);
                    self.wrong(name.span, say!("field-lacks-domain", name = name.text), help);
                    Expression { form: Form::Unresolved, span: name.span }
                });
            parts.push(Expression {
                form: Form::Read(Place::Local(self.locals.len())),
                span: heading.beginning(),
            });
            clauses.push(Clause::For(self.bind(name, 0), domain));
        }
        clauses.extend(when.iter().map(|test| Clause::If(self.expression(test))));
        self.depth = 0;
        let tuple =
            Expression { form: Form::Collection(Shape::Tuple, parts), span: heading.beginning() };
        let form = Form::Comprehension(Shape::List, vec![tuple], clauses);
        Function { body: Expression { form, span: *heading }, slots: self.slots }
    }

    /// The one of `signatures` that `name` means, with its position. They are those of `problem`.
    pub(super) fn signature(
        &mut self,
        name: &Name,
        problem: &Solved,
        signatures: Vec<Signature>,
    ) -> Option<(usize, Signature)> {
        let language = self.tree.language;
        let found = signatures
            .into_iter()
            .enumerate()
            .find(|(_, known)| language.means(&name.text, problem.language(), &known.word))?;
        let keys =
            announcement::ANNOUNCEMENTS.iter().map(|kind| kind.word).chain(["reply", "propose"]);
        self.resolved
            .keywords
            .extend(language.find(&Vec::from_iter(keys), &name.text).map(|key| (name.span, key)));
        let ports = problem.declared().into_iter().flat_map(|declared| declared.program.ports());
        let declared = ports
            .filter(|port| port.word == found.1.word)
            .map(|port| (name.span, port.handler.heading));
        self.resolved.references.extend(declared);
        Some(found)
    }

    /// The words of `signatures`, in the current language, as in "`a` and `b`".
    pub(super) fn listed(&self, problem: &Solved, signatures: &[Signature]) -> String {
        let spelt = |Signature { word, .. }: &Signature| {
            format!("`{}`", self.tree.language.translated(word, problem.language()))
        };
        text::list(signatures.iter().map(spelt), 8)
    }

    pub(super) fn check_fields(
        &mut self,
        name: &Name,
        Signature { fields, .. }: &Signature,
        given: usize,
    ) {
        if !fields.contains(&given) {
            let due = *fields.end();
            let message =
                say!("wrong-count", name = name.text, due = say!("n-values", n = due), given);
            self.wrong(name.span, message, write_call(name, due));
        }
    }

    /// The input that a handler is for, which names this many `fields`, and a receiver if it `is_addressed`.
    pub(super) fn input(
        &mut self,
        name: &Name,
        fields: usize,
        is_addressed: bool,
    ) -> Option<Signature> {
        let (problem, on) = (self.problem(), self.spell("on"));
        if let Some((_, signature)) = self.signature(name, problem, problem.inputs()) {
            if signature.is_addressed != is_addressed {
                let (message, rest) = if is_addressed {
                    (say!("input-has-no-receiver", name = name.text), "(…)".to_owned())
                } else {
                    (
                        say!("input-has-receiver", name = name.text),
                        format!("(v) {} j", self.spell("to")),
                    )
                };
                let code = format!("{on} {}{rest}:", name.text);
                self.wrong(name.span, message, say!("write-it-like", code));
            }
            self.check_fields(name, &signature, fields);
            return Some(signature);
        }
        let built_in = INPUTS
            .into_iter()
            .find(|kind| self.tree.language.find(&[kind.word], &name.text).is_some());
        let (message, help) = match built_in {
            _ if self.is_problem_unread() || self.is_in_unread_line(&name.text) => return None,
            Some(input) if problem.declared().is_none() => {
                let all = Problem::ALL.iter().map(|problem| problem.descriptor());
                let owners: Vec<_> = all.filter(|problem| problem.takes(input)).collect();
                let mut nouns: Vec<_> = owners.iter().map(|owner| owner.noun).collect();
                nouns.dedup();
                let (problems, name) = (text::list(nouns, owners.len()), self.spell(input.word));
                let (solves, problem) = (self.spell("solves"), self.spell(owners[0].name));
                (
                    say!(
                        "input-of-other-problem",
                        problems,
                        n = owners.len(),
                        key = input.word,
                        name
                    ),
                    say!("input-of-other-problem-help", solves, problem),
                )
            }
            _ if problem.declared().is_some() => {
                let inputs = problem.inputs();
                let (names, problem) = (self.listed(problem, &inputs), problem.name());
                (
                    say!("problem-lacks-input", problem, name = name.text),
                    say!("problem-lacks-input-help", names, n = inputs.len()),
                )
            }
            _ => self.tree.language.foreign(&name.text).unwrap_or_else(|| {
                let events = EVENTS[..2]
                    .iter()
                    .copied()
                    .chain(INPUTS.map(|kind| kind.word))
                    .chain(EVENTS[2..].iter().copied());
                let events =
                    text::list(events.map(|event| format!("`{}`", self.spell(event))), usize::MAX);
                (
                    say!("no-such-event", name = name.text),
                    say!("no-such-event-help", events, on, from = self.spell("from")),
                )
            }),
        };
        self.wrong(name.span, message, help);
        None
    }

    pub(super) fn announcement(
        &mut self,
        what: &Name,
        values: &'a [syntax::Expression],
    ) -> Option<Statement> {
        let (mut values, problem) = (self.expressions(values), self.problem());
        if let Some((position, signature)) = self.signature(what, problem, problem.announcements())
        {
            self.check_fields(what, &signature, values.len());
            if self.scope().layer.is_some() {
                return Some(self.announcement_to_layer(what.span, &signature, values));
            } else if let Some(&kind) = problem.descriptor().announcements.get(position) {
                self.resolved.announces_done |= kind.word == "done";
                return Some(Statement::Announce(kind, values.pop()));
            }
            let span = what.span.beginning();
            values.insert(
                0,
                Expression { form: Form::Literal(Value::Integer(position as i64)), span },
            );
            let tuple = Expression { form: Form::Collection(Shape::Tuple, values), span };
            return Some(Statement::Announce(&announcement::DECLARED, Some(tuple)));
        }
        let is_own = |key| problem.descriptor().announcements.iter().any(|kind| kind.word == key);
        let is_foreign = self.tree.language.other().own(&what.text).is_some_and(is_own);
        let (message, help) = match self.tree.language.foreign(&what.text).filter(|_| is_foreign) {
            _ if self.is_problem_unread() => return None,
            Some(foreign) => foreign,
            None if !problem.descriptor().is_stated => (
                say!("announcement-without-problem"),
                say!(
                    "announcement-without-problem-help",
                    solves = self.spell("solves"),
                    problem = self.spell("election")
                ),
            ),
            None => {
                let known = problem.announcements();
                let (names, problem) =
                    (self.listed(problem, &known), problem.name_in(self.tree.language));
                (
                    say!("problem-lacks-announcement", problem, name = what.text),
                    say!("problem-lacks-announcement-help", names, n = known.len()),
                )
            }
        };
        self.wrong(what.span, message, help);
        None
    }

    /// Notes the inputs that each role handles, and refuses an input that no process handles. It would
    /// never be given, and the algorithm would hold for doing nothing.
    pub(super) fn check_inputs(&mut self) {
        if self.scopes[0].assembly.tree.is_header {
            return;
        }
        for position in (0..self.scopes.len())
            .filter(|&position| self.scopes[position].outer.is_none())
            .collect::<Vec<_>>()
        {
            self.enter(position);
            let (problem, has_roles) = (self.problem(), !self.scope().assembly.roles.is_empty());
            let solves = self
                .tree
                .declarations
                .iter()
                .find(|declaration| matches!(declaration, syntax::Declaration::Solves(_)));
            let place = solves.and_then(syntax::Declaration::place).unwrap_or(self.tree.header);
            for Signature { word, fields, .. } in problem.inputs() {
                let own = self
                    .scopes
                    .iter()
                    .enumerate()
                    .filter(|(at, scope)| scope.outer.unwrap_or(*at) == position);
                let handlers = Vec::from_iter(
                    own.filter(|(_, scope)| scope.handled.contains_key(&word))
                        .map(|(_, scope)| scope.role),
                );
                let roles = self.resolved.roles.iter_mut().filter(|_| position == 0);
                let handles = |role: &&mut Role| {
                    handlers.iter().any(|own| own.is_none_or(|own| own == role.group))
                };
                roles.filter(handles).for_each(|role| role.inputs.push(word.clone()));
                let is_needed = problem.declared().is_some()
                    || has_roles && INPUTS.iter().any(|kind| kind.word == word && kind.is_optional);
                let spelt = self.tree.language.translated(&word, problem.language());
                if is_needed && handlers.is_empty() && !self.is_in_unread_line(spelt) {
                    let message = say!("input-never-handled", has_roles, name = spelt);
                    let brackets = if *fields.end() == 0 { "" } else { "(…)" };
                    self.wrong(
                        place,
                        message,
                        say!(
                            "add-handler-help",
                            on = self.spell("on"),
                            name = spelt,
                            fields = brackets
                        ),
                    );
                }
            }
        }
    }
}
