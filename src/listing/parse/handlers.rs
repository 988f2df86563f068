//! Reads the headings of handlers.

use super::{Parsed, Parser};
use crate::listing::keywords::EVENTS;
use crate::listing::lexer::{Kind, Line};
use crate::listing::syntax::{Declaration, Name, Trigger};
use crate::model::input::INPUTS;
use crate::text::Phrase;

const HANDLER: Phrase = phrase!("example-handler");

impl<'a> Parser<'a> {
    pub(super) fn handler(&mut self, line: &'a Line, trigger: Trigger) -> Parsed<Declaration> {
        Ok(Declaration::Handler(line.tokens[0].span.to(self.last), trigger, self.body(line)?))
    }

    /// Reads what follows `when` or `may`.
    pub(super) fn action(&mut self, is_owed: bool) -> Parsed<Trigger> {
        let is_named = self.kind(0) == Some(Kind::Text);
        let name = is_named.then(|| self.quoted(phrase!("example-action"))).transpose()?;
        // `may "ask":` can always be taken.
        let guard =
            if is_named && !is_owed && self.sees(":") { self.truth() } else { self.expression()? };
        Ok(Trigger::Action { name, guard, is_owed })
    }

    /// Reads what follows `upon`.
    pub(super) fn rule(&mut self) -> Parsed<Trigger> {
        let (example, opening) = (phrase!("example-rule"), self.last);
        let threshold = self.expression().ok();
        let Some(threshold) = threshold.filter(|_| self.text(0).starts_with(char::is_uppercase))
        else {
            let help = say!(
                "rule-without-threshold-help",
                rule = self.example(example),
                handler = self.example(HANDLER)
            );
            return Err(opening.wrong(say!("rule-without-threshold"), help));
        };
        let (name, fields) =
            (self.name(phrase!("a-message"), example)?, self.bracketed(Self::pattern)?);
        if self.sees("from") {
            let help = self.example(phrase!("rule-with-sender-help"));
            return Err(self.here().wrong(say!("rule-with-sender"), help));
        }
        let quorum =
            self.eat("as").then(|| self.name(phrase!("a-quorum-name"), example)).transpose()?;
        let when = self.eat("when").then(|| self.expression()).transpose()?;
        Ok(Trigger::Rule { threshold, name, fields, quorum, when })
    }

    /// Reads what follows `on`.
    pub(super) fn trigger(&mut self) -> Parsed<Trigger> {
        let is_word = self.kind(0) == Some(Kind::Word);
        if is_word && matches!(self.kind(1), Some(Kind::Symbol("." | "["))) {
            return self.announcement_of_layer();
        }
        match self.eat_any(&EVENTS) {
            Some(event @ ("suspect" | "trust")) => {
                let process = self.name(phrase!("a-process-name"), "<on> <suspect> j:")?;
                return Ok(Trigger::Event(event, vec![process]));
            }
            Some(event) => return Ok(Trigger::Event(event, Vec::new())),
            None if is_word && self.timers.contains(&self.text(0)) => {
                return Ok(Trigger::NamedTimer(
                    self.word(phrase!("a-timer"), phrase!("example-timer-handler"))?,
                ));
            }
            None if is_word && !self.text(0).starts_with(char::is_uppercase) => {
                return self.input();
            }
            None => {}
        }
        let (name, fields) =
            (self.name(phrase!("an-event"), HANDLER)?, self.bracketed(Self::pattern)?);
        let from =
            self.eat("from").then(|| self.name(phrase!("a-sender-name"), HANDLER)).transpose()?;
        let when = self.eat("when").then(|| self.expression()).transpose()?;
        let after = self.eat("after").then(|| self.expression()).transpose()?;
        Ok(Trigger::Message { name, fields, from, when, after })
    }

    /// Only the problem says which inputs there are, so any word in lower case is read as one.
    fn input(&mut self) -> Parsed<Trigger> {
        let name = Name { text: self.text(0).to_owned(), span: self.here() };
        if self.eat_any(&INPUTS.map(|kind| kind.word)).is_none() {
            self.take(1);
        }
        let fields = self.bracketed(Self::pattern)?;
        let to = self
            .eat("to")
            .then(|| self.name(phrase!("a-receiver-name"), "<on> <transfer>(v) <to> j:"));
        Ok(Trigger::Input { name, fields, to: to.transpose()? })
    }

    fn announcement_of_layer(&mut self) -> Parsed<Trigger> {
        let example = phrase!("example-layer-handler");
        let (layer, mut index) = (self.name(phrase!("a-layer"), example)?, None);
        if self.eat("[") {
            index = Some(self.name(phrase!("a-layer-number-name"), example)?);
            self.expect("]", example)?;
        }
        self.expect(".", example)?;
        let (name, fields) =
            (self.word(phrase!("an-announcement"), example)?, self.bracketed(Self::pattern)?);
        if self.sees("when") {
            let help = self.example(phrase!("guarded-announcement-help"));
            return Err(self.here().wrong(say!("guarded-announcement"), help));
        }
        let after = self.eat("after").then(|| self.expression()).transpose()?;
        Ok(Trigger::Announcement { layer, index, name, fields, after })
    }

    pub(super) fn timer_name(&mut self) -> Parsed<Name> {
        let name = self.name(phrase!("the-timer-name"), phrase!("example-timer"))?;
        if name.text.starts_with(char::is_uppercase)
            || self
                .language
                .find(&[&EVENTS[..], &INPUTS.map(|kind| kind.word)].concat(), &name.text)
                .is_some()
        {
            let message = say!("ambiguous-timer", on = self.spell("on"), name = name.text);
            return Err(name.span.wrong(message, say!("ambiguous-timer-help")));
        }
        Ok(name)
    }
}
