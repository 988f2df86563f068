//! The words for a step, in the language that is spoken. A trace has them in English, whatever that is.

use super::recording::Kind;
use crate::model::announcement::AnnouncementKind;
use crate::model::input::InputKind;
use crate::text::Language;

/// The key under which a listing's variables have the lines where its handlers wait.
pub(crate) const SUSPENDED: &str = "suspended at";
/// How the key begins under which they have the senders that a rule has counted.
const SENDERS: &str = "senders of ";

/// What caused a step that is no action. `what` is its message, its input or the name of its timer, and
/// `other` is the process that it is about.
pub(crate) fn cause(kind: Kind, what: Option<&str>, other: Option<&str>) -> Option<String> {
    Some(match (kind, what, other) {
        (Kind::Start, ..) => say!("step-start"),
        (Kind::Round, ..) => say!("step-round"),
        (Kind::Recover, ..) => say!("step-recover"),
        (Kind::Crash, ..) => say!("step-crash"),
        (Kind::Restart, ..) => say!("step-restart"),
        (Kind::Timer, Some(name), _) => say!("step-named-timer", name),
        (Kind::Timer, ..) => say!("unnamed-timer"),
        (Kind::Suspect, _, Some(other)) => say!("step-suspects", other),
        (Kind::Trust, _, Some(other)) => say!("step-trusts", other),
        (Kind::Receive, Some(message), Some(sender)) => say!("event-receives", message, sender),
        (Kind::Lose, Some(message), Some(sender)) => say!("step-loses", message, sender),
        (Kind::Duplicate, Some(message), Some(sender)) => say!("step-duplicates", message, sender),
        (Kind::Lie, Some(message), Some(receiver)) => say!("step-lies-to", message, receiver),
        (Kind::Lie, ..) => say!("step-lies"),
        (Kind::Transfer, Some(term), Some(receiver)) => {
            say!("step-addressed", input = input(term), receiver)
        }
        (_, term, _) => input(term?),
    })
}

/// The word that a term such as `decide(1)` begins with.
pub(super) fn key(term: &str) -> &str {
    term.split_once('(').map_or(term, |(word, _)| word)
}

/// An input such as `write(1)`, as a listing in the spoken language would write it.
pub(crate) fn input(term: &str) -> String {
    let kind = InputKind::named(key(term)).filter(|_| Language::spoken() == Language::French);
    kind.map_or_else(|| term.to_owned(), |kind| term.replacen(kind.word, kind.french, 1))
}

/// The same for an announcement.
pub(crate) fn announcement(term: &str) -> String {
    let kind = AnnouncementKind::named(key(term));
    kind.map_or_else(|| term.to_owned(), |kind| term.replacen(kind.word, kind.spoken(), 1))
}

/// The name of the variable that has this key.
pub(crate) fn variable(key: &str) -> String {
    match key.strip_prefix(SENDERS) {
        Some(message) => say!("variable-senders-of", message),
        None if key == SUSPENDED => say!("variable-suspended-at"),
        None => key.to_owned(),
    }
}

/// Words a remark, given its first and its second part.
type Remark = fn(&str, &str) -> String;

/// The remarks that a trace may have. The first that fits is meant.
const REMARKS: [Remark; 9] = [
    |_, _| say!("remark-keeps-aside"),
    |message, from| say!("remark-resumes-from", message, from),
    |message, _| say!("remark-resumes", message),
    |value, _| say!("remark-tosses", value),
    |value, _| say!("remark-chooses", value),
    |delay_ticks, _| say!("remark-timer-set", name = say!("unnamed-timer"), delay_ticks),
    |_, _| say!("remark-timer-cancelled", name = say!("unnamed-timer")),
    |name, delay_ticks| say!("remark-timer-set", name, delay_ticks),
    |name, _| say!("remark-timer-cancelled", name),
];

/// Translates the remarks of a trace. No field says what they are about, so they are known by their wording.
pub(super) struct Remarks([String; REMARKS.len()]);

/// It stands for a part in a remark's English.
const GAP: &str = "\0";

impl Default for Remarks {
    fn default() -> Self {
        Self(Language::English.during(|| REMARKS.map(|remark| remark(GAP, GAP))))
    }
}

impl Remarks {
    /// One that is worded in no known way stays as it is.
    pub(super) fn translated(&self, english: &str) -> String {
        let translated = |(pattern, remark): (&String, Remark)| {
            let Some((opening, rest)) = pattern.split_once(GAP) else {
                return (pattern == english).then(|| remark("", ""));
            };
            let (middle, ending) = rest.split_once(GAP).unwrap_or(("", rest));
            let parts = english.strip_prefix(opening)?.strip_suffix(ending)?;
            parts.rsplit_once(middle).map(|(first, second)| remark(first, second))
        };
        self.0.iter().zip(REMARKS).find_map(translated).unwrap_or_else(|| english.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_is_translated_with_its_parts() {
        let remarks = Remarks::default();
        for (english, french) in [
            ("keeps it aside", "le met de côté"),
            ("resumes Ask(1) from 2", "reprend Ask(1) de 2"),
            ("resumes Ask(1)", "reprend Ask(1)"),
            ("chooses {1, 2}", "choisit {1, 2}"),
            ("timer set to 3", "minuterie armée à 3"),
            ("election cancelled", "election annulée"),
            ("hums", "hums"),
        ] {
            assert_eq!(Language::French.during(|| remarks.translated(english)), french);
        }
    }
}
