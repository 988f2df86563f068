//! Reads the headings of handlers.

use super::{Parsed, Parser};
use crate::listing::keywords::Key;
use crate::listing::lexer::{Kind, Line};
use crate::listing::syntax::{Declaration, Name, Trigger};
use crate::model::input::INPUTS;

/// What may follow `on` in any listing, other than a message.
const EVENTS: [Key; 5] = ["start", "timer", "recover", "suspect", "trust"];
const HANDLER: &str = "<on> Request(k) <from> j:";

impl<'a> Parser<'a> {
    pub(super) fn handler(&mut self, line: &'a Line, trigger: Trigger) -> Parsed<Declaration> {
        Ok(Declaration::Handler(line.tokens[0].span.to(self.last), trigger, self.body(line)?))
    }

    /// Reads what follows `when` or `may`.
    pub(super) fn action(&mut self, is_owed: bool) -> Parsed<Trigger> {
        let is_named = self.kind(0) == Some(Kind::Text);
        let name = is_named.then(|| self.quoted("<when> \"retry\" waiting != {}:")).transpose()?;
        // `may "ask":` can always be taken.
        let guard =
            if is_named && !is_owed && self.sees(":") { self.truth() } else { self.expression()? };
        Ok(Trigger::Action { name, guard, is_owed })
    }

    /// Reads what follows `upon`.
    pub(super) fn rule(&mut self) -> Parsed<Trigger> {
        let (example, opening) = ("<upon> 2 * F + 1 Ready(v):", self.last);
        let is_receipt =
            ["rec", "réc", "event"].iter().any(|start| self.text(0).starts_with(start));
        let threshold = self.expression().ok().filter(|_| !is_receipt);
        let Some(threshold) = threshold.filter(|_| self.text(0).starts_with(char::is_uppercase))
        else {
            let help = format!(
                "write it like `{}`, or `{}` for one message",
                self.example(example),
                self.example(HANDLER)
            );
            return Err(
                opening.wrong("a quorum rule needs a number of senders, and then a message", help)
            );
        };
        let (name, fields) = (self.name("a message", example)?, self.bracketed(Self::pattern)?);
        if self.sees("from") {
            let help = self.example("write `<as> votes` for a map from each sender to its fields");
            return Err(self.here().wrong("a quorum has several senders", help));
        }
        let quorum =
            self.eat("as").then(|| self.name("a name for the quorum", example)).transpose()?;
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
                let process = self.name("a name for the process", "<on> <suspect> j:")?;
                return Ok(Trigger::Event(event, vec![process]));
            }
            Some(event) => return Ok(Trigger::Event(event, Vec::new())),
            None if is_word && self.timers.contains(&self.text(0)) => {
                return Ok(Trigger::NamedTimer(self.word("a timer", "<on> retry:")?));
            }
            None if is_word && !self.text(0).starts_with(char::is_uppercase) => {
                return self.input();
            }
            None => {}
        }
        let (name, fields) =
            (self.name("an event or a message", HANDLER)?, self.bracketed(Self::pattern)?);
        let from =
            self.eat("from").then(|| self.name("a name for the sender", HANDLER)).transpose()?;
        let when = self.eat("when").then(|| self.expression()).transpose()?;
        let after = self.eat("after").then(|| self.expression()).transpose()?;
        Ok(Trigger::Message { name, fields, from, when, after })
    }

    /// Only the problem says which inputs there are, so any word in lower case is read as one.
    fn input(&mut self) -> Parsed<Trigger> {
        let name = Name { text: self.text(0).to_owned(), span: self.here() };
        let is_receipt = ["rec", "réc"].iter().any(|start| name.text.starts_with(start));
        if is_receipt && self.kind(1) == Some(Kind::Word) {
            let help = format!("name the message directly, as in `{}`", self.example(HANDLER));
            return Err(name.span.wrong(format!("unknown event `{}`", name.text), help));
        }
        if self.eat_any(&INPUTS.map(|kind| kind.word)).is_none() {
            self.take(1);
        }
        let fields = self.bracketed(Self::pattern)?;
        let to = self
            .eat("to")
            .then(|| self.name("a name for the receiver", "<on> <transfer>(v) <to> j:"));
        Ok(Trigger::Input { name, fields, to: to.transpose()? })
    }

    fn announcement_of_layer(&mut self) -> Parsed<Trigger> {
        let example = "<on> slot[k].<decide>(v):";
        let (layer, mut index) = (self.name("a layer", example)?, None);
        if self.eat("[") {
            index = Some(self.name("a name for the layer's number", example)?);
            self.expect("]", example)?;
        }
        self.expect(".", example)?;
        let (name, fields) =
            (self.word("an announcement", example)?, self.bracketed(Self::pattern)?);
        if self.sees("when") {
            let help =
                self.example("write `<after>`, which keeps it aside until the condition holds");
            return Err(self.here().wrong("an announcement has no channel to wait in", help));
        }
        let after = self.eat("after").then(|| self.expression()).transpose()?;
        Ok(Trigger::Announcement { layer, index, name, fields, after })
    }

    pub(super) fn timer_name(&mut self) -> Parsed<Name> {
        let name = self.name("the timer's name", "<timer> retry")?;
        if name.text.starts_with(char::is_uppercase)
            || self
                .language
                .find(&[&EVENTS[..], &INPUTS.map(|kind| kind.word)].concat(), &name.text)
                .is_some()
        {
            let message = format!(
                "`{} {}:` would be taken for a message or an event",
                self.spell("on"),
                name.text
            );
            return Err(name.span.wrong(message, "give the timer another name, in lower case"));
        }
        Ok(name)
    }
}
