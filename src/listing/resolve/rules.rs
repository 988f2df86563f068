//! Resolves quorum rules, and the domains of the fields of messages.

use super::{Meaning, Resolver};
use crate::listing::program::{Handler, Rule};
use crate::listing::source::Span;
use crate::listing::syntax::{self, Name, Pattern, Trigger};

impl<'a> Resolver<'a> {
    pub(super) fn domains(
        &mut self,
        name: &Name,
        fields: &'a [(Name, Option<syntax::Expression>)],
    ) {
        let domains = fields
            .iter()
            .map(|field| field.1.as_ref().map(|domain| self.function(domain)))
            .collect();
        if let Some(&(Meaning::Message { kind, .. }, declared)) = self.names.get(&name.text)
            && declared == name.span
        {
            self.resolved.program.messages[kind as usize].domains = domains;
        }
    }

    pub(super) fn rule(&mut self, heading: Span, trigger: &'a Trigger, block: &'a syntax::Block) {
        let Trigger::Rule { threshold, name, fields, quorum, when } = trigger else { return };
        let threshold = self.function(threshold);
        let is_named = |&position: &usize| !matches!(&fields[position], Pattern::Name(name) if name.text == "_");
        let named = Vec::from_iter((0..fields.len()).filter(is_named));
        let parameters = named
            .iter()
            .flat_map(|&position| self.patterns(&fields[position..=position]))
            .collect();
        let reader = quorum
            .as_ref()
            .zip(when.as_ref())
            .and_then(|(quorum, test)| self.mention(quorum, test));
        if let Some(span) = reader {
            let help = say!("guard-reads-quorum-help", keyword = self.spell("if"));
            self.wrong(span, say!("guard-reads-quorum"), help);
        }
        let mut guard =
            when.as_ref().filter(|_| reader.is_none()).map(|test| self.condition("when", test));
        self.hold_back(heading, trigger, &mut guard, &mut None);
        let quorum = quorum.as_ref().map(|quorum| self.bind(quorum, 0));
        let body = self.body(heading, None, block);
        let Some(kind) = self.message(name, fields.len()) else { return };
        let rule = Some(Box::new(Rule { kind, threshold, named, quorum }));
        let handler = Handler { guard, rule, ..self.plain_handler(heading, parameters, body) };
        self.add_action(handler, Some(&format!("{} {}", self.spell("upon"), name.text)), true);
    }

    /// The place of `test`, if it has the word `name`.
    fn mention(&self, name: &Name, test: &syntax::Expression) -> Option<Span> {
        let mut words = self
            .sources
            .slice(test.span)
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.any(|word| word == name.text).then_some(test.span)
    }

    /// Refuses a handler for a message that a rule counts.
    pub(super) fn check_counted(&mut self) {
        let program = &self.resolved.program;
        let clashes = program.rules().filter_map(|(_, counting, rule)| {
            let kind = &program.messages[rule.kind as usize];
            let heading = kind.handlers.first()?.heading;
            let message = say!(
                "counted-message-handled",
                line = self.sources.line(counting.heading),
                name = kind.name
            );
            let help =
                say!("counted-message-handled-help", upon = self.spell("upon"), name = kind.name);
            Some(heading.wrong(message, help))
        });
        let clashes = Vec::from_iter(clashes);
        self.diagnostics.extend(clashes);
    }
}
