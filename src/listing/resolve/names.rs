//! Binds locals, looks names up, and reports those that are unknown.

use itertools::Itertools;

use super::{Meaning, Resolver};
use crate::listing::built_in_names::built_in_keys;
use crate::listing::expression::Pattern;
use crate::listing::keywords::Key;
use crate::listing::syntax::{self, Name};
use crate::text::{self, Phrase};

/// Names from other languages, and what to write instead.
#[rustfmt::skip]
const FOREIGN_NAMES: [(&str, Key); 16] = [
    ("true", "true"), ("false", "false"), ("vrai", "true"), ("faux", "false"), ("none", "none"),
    ("null", "none"), ("nil", "none"), ("inf", "infinity"), ("len", "size"), ("length", "size"),
    ("taille", "size"), ("self", "me"), ("range", "a..b"), ("set", "{}"), ("list", "[]"),
    ("dict", "{:}"),
];

/// The help that shows how to write `name`, which takes this many `values`.
pub(super) fn write_call(name: &Name, values: usize) -> String {
    let brackets = if values == 0 { "" } else { "(…)" };
    say!("write-instead", code = format!("{}{brackets}", name.text))
}

impl<'a> Resolver<'a> {
    /// Declares a local. Its name must differ from those in the slots from `siblings` on, which are
    /// declared together with it.
    pub(super) fn bind(&mut self, name: &'a Name, siblings: usize) -> Pattern {
        if let Some(&(Meaning::Variable(_), declared)) = self.names.get(name.text.as_str()) {
            let message =
                say!("local-hides-variable", name = name.text, line = self.sources.line(declared));
            self.wrong(name.span, message, say!("local-hides-variable-help", name = name.text));
        } else if name.text != "_" && self.local(name).is_some_and(|slot| slot >= siblings) {
            self.wrong(name.span, say!("name-repeated", name = name.text), say!("rename-one-help"));
        }
        let slot = self.reserve(Some(name));
        self.resolved.locals.push(name.span);
        Pattern::Slot(slot, name.span)
    }

    pub(super) fn reserve(&mut self, name: Option<&'a Name>) -> usize {
        self.locals.push(name);
        self.slots = self.slots.max(self.locals.len());
        self.locals.len() - 1
    }

    fn pattern_among(&mut self, pattern: &'a syntax::Pattern, siblings: usize) -> Pattern {
        match pattern {
            syntax::Pattern::Name(name) => self.bind(name, siblings),
            syntax::Pattern::Tuple(parts) => Pattern::Tuple(
                parts.iter().map(|part| self.pattern_among(part, siblings)).collect(),
            ),
        }
    }

    pub(super) fn pattern(&mut self, pattern: &'a syntax::Pattern) -> Pattern {
        self.pattern_among(pattern, self.locals.len())
    }

    /// The parameters of a routine or a handler.
    pub(super) fn patterns(&mut self, patterns: &'a [syntax::Pattern]) -> Vec<Pattern> {
        patterns.iter().map(|pattern| self.pattern_among(pattern, 0)).collect()
    }

    pub(super) fn local(&self, name: &Name) -> Option<usize> {
        self.locals.iter().rposition(|local| local.is_some_and(|local| local.text == name.text))
    }

    /// The slot of the local called `name`. It also records this use, for editors.
    pub(super) fn used_local(&mut self, name: &Name) -> Option<usize> {
        let slot = self.local(name)?;
        self.resolved.references.extend(self.locals[slot].map(|local| (name.span, local.span)));
        Some(slot)
    }

    /// What `name` is declared as. It also records this use, for editors.
    pub(super) fn meaning(&mut self, name: &Name) -> Option<Meaning> {
        let &(meaning, declared) = self.names.get(name.text.as_str())?;
        self.resolved.references.push((name.span, declared));
        self.resolved.keywords.extend(self.is_suspected(name).then_some((name.span, "suspected")));
        Some(meaning)
    }

    /// The entry of `table` that `name` spells, in the listing's language.
    pub(super) fn built_in<T: Copy>(&mut self, name: &Name, table: &[(Key, T)]) -> Option<T> {
        let &(key, found) =
            table.iter().find(|(key, _)| self.tree.language.find(&[key], &name.text).is_some())?;
        self.resolved.keywords.push((name.span, key));
        Some(found)
    }

    /// Reports an unknown name, whose `kind` selects the wording. The help is `otherwise`, unless a known name
    /// is spelt much like it.
    pub(super) fn unknown(&mut self, kind: &str, name: &Name, otherwise: String) {
        if self.is_in_unread_line(&name.text)
            || self.diagnostics.len() > 10 * crate::listing::diagnostic::MAX_DIAGNOSTICS
        {
            return;
        }
        if let Some((_, role)) = self.variable_of_role(name) {
            let message = say!("variable-of-role", name = name.text, role);
            let help = say!("variable-of-role-help", name = name.text);
            return self.wrong(name.span, message, help);
        }
        let mut known: Vec<&str> = self
            .names
            .keys()
            .map(String::as_str)
            .chain(self.locals.iter().flatten().map(|local| local.text.as_str()))
            .collect();
        known.sort_unstable();
        known.extend(built_in_keys().map(|key| self.spell(key)));
        let foreign_syntax = FOREIGN_NAMES
            .iter()
            .find(|foreign_syntax| foreign_syntax.0 == name.text.to_lowercase());
        let help = match (
            foreign_syntax,
            text::nearest(&name.text, &known).filter(|near| **near != name.text),
        ) {
            (Some((_, instead)), _) => say!("write-instead", code = self.spell(instead)),
            (_, Some(near)) => say!("did-you-mean", name = near),
            _ => otherwise,
        };
        let is_built_in = |key: Key| built_in_keys().contains(&key);
        let other = self.tree.language.other();
        let is_foreign =
            other.reserved(&name.text).is_some() || other.own(&name.text).is_some_and(is_built_in);
        let foreign = self.tree.language.foreign(&name.text).filter(|_| is_foreign);
        let (message, help) =
            foreign.unwrap_or((say!("name-not-declared", kind, name = name.text), help));
        self.wrong(name.span, message, help);
    }

    pub(super) fn check_count(&mut self, name: &Name, noun: Phrase, due: usize, given: usize) {
        if due != given {
            let message = say!("wrong-count", name = name.text, due = noun.counted(due), given);
            let help = match self.names.get(name.text.as_str()) {
                Some(&(_, declared)) => {
                    say!("wrong-count-help", line = self.sources.line(declared))
                }
                None => write_call(name, due),
            };
            self.wrong(name.span, message, help);
        }
    }

    /// The kind of message called `name`. If `fields` is given, the message must have that many.
    pub(super) fn message(&mut self, name: &Name, fields: impl Into<Option<usize>>) -> Option<u32> {
        let fields = fields.into();
        let Some(&(Meaning::Message { kind, fields: due }, declared)) =
            self.names.get(name.text.as_str())
        else {
            let letters = ('a'..='z').take(fields.unwrap_or(0)).join(", ");
            let brackets = if letters.is_empty() { letters } else { format!("({letters})") };
            self.unknown("message", name, say!("declare-message-help", name = name.text, brackets));
            return None;
        };
        self.resolved.references.push((name.span, declared));
        self.check_count(name, phrase!("count-of-fields"), due, fields.unwrap_or(due));
        Some(kind)
    }
}
