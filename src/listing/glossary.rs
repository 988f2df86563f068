//! What each word of the language means, in a line, for an editor to show.

use super::keywords::Key;
use crate::model::announcement::ANNOUNCEMENTS;
use crate::model::input::InputKind;
use crate::problem::Problem;
use crate::text::Phrase;

type Table = &'static [(Key, Phrase)];

/// The words that begin or join declarations, statements and expressions.
#[rustfmt::skip]
pub(super) const GLOSSARY: Table = &[
    ("algorithm", phrase!("meaning-algorithm")),
    ("solves", phrase!("meaning-solves")),
    ("problem", phrase!("meaning-problem")),
    ("object", phrase!("meaning-object")),
    ("input", phrase!("meaning-input")),
    ("owed input", phrase!("meaning-owed-input")),
    ("announcement", phrase!("meaning-announcement")),
    ("operation", phrase!("meaning-operation")),
    ("uses", phrase!("meaning-uses")),
    ("as", phrase!("meaning-as")),
    ("role", phrase!("meaning-role")),
    ("record", phrase!("meaning-record")),
    ("shared", phrase!("meaning-shared")),
    ("may", phrase!("meaning-may")),
    ("assumes", phrase!("meaning-assumes")),
    ("tolerates", phrase!("meaning-tolerates")),
    ("waives", phrase!("meaning-waives")),
    ("enum", phrase!("meaning-enum")),
    ("message", phrase!("meaning-message")),
    ("const", phrase!("meaning-const")),
    ("var", phrase!("meaning-var")),
    ("stable", phrase!("meaning-stable")),
    ("ghost", phrase!("meaning-ghost")),
    ("show", phrase!("meaning-show")),
    ("function", phrase!("meaning-function")),
    ("procedure", phrase!("meaning-procedure")),
    ("invariant", phrase!("meaning-invariant")),
    ("finally", phrase!("meaning-finally")),
    ("eventually", phrase!("meaning-eventually")),
    ("whenever", phrase!("meaning-whenever")),
    ("leads to", phrase!("meaning-leads-to")),
    ("reachable", phrase!("meaning-reachable")),
    ("on", phrase!("meaning-on")),
    ("from", phrase!("meaning-from")),
    ("when", phrase!("meaning-when")),
    ("after", phrase!("meaning-after")),
    ("let", phrase!("meaning-let")),
    ("if", phrase!("meaning-if")),
    ("elif", phrase!("meaning-elif")),
    ("else", phrase!("meaning-else")),
    ("for", phrase!("meaning-for")),
    ("while", phrase!("meaning-while")),
    ("break", phrase!("meaning-break")),
    ("send", phrase!("meaning-send")),
    ("to", phrase!("meaning-to")),
    ("choose", phrase!("meaning-choose")),
    ("toss", phrase!("meaning-toss")),
    ("chance", phrase!("meaning-chance")),
    ("upon", phrase!("meaning-upon")),
    ("next round", phrase!("meaning-next-round")),
    ("await", phrase!("meaning-await")),
    ("announce", phrase!("meaning-announce")),
    ("assert", phrase!("meaning-assert")),
    ("set", phrase!("meaning-set")),
    ("cancel", phrase!("meaning-cancel")),
    ("return", phrase!("meaning-return")),
    ("skip", phrase!("meaning-skip")),
    ("and", phrase!("meaning-and")),
    ("or", phrase!("meaning-or")),
    ("not", phrase!("meaning-not")),
    ("in", phrase!("meaning-in")),
    ("mod", phrase!("meaning-mod")),
    ("true", phrase!("meaning-truth-value")),
    ("false", phrase!("meaning-truth-value")),
    ("none", phrase!("meaning-none")),
    ("infinity", phrase!("meaning-infinity")),
];

#[rustfmt::skip]
pub(super) const BUILT_INS: Table = &[
    ("me", phrase!("meaning-me")),
    ("n", phrase!("meaning-n")),
    ("processes", phrase!("meaning-processes")),
    ("id", phrase!("meaning-id")),
    ("initiator", phrase!("meaning-initiator")),
    ("neighbours", phrase!("meaning-neighbours")),
    ("successor", phrase!("meaning-successor")),
    ("predecessor", phrase!("meaning-predecessor")),
    ("proposal", phrase!("meaning-proposal")),
    ("vote", phrase!("meaning-vote")),
    ("suspected", phrase!("meaning-suspected")),
    ("losses", phrase!("meaning-losses")),
    ("crashed", phrase!("meaning-crashed")),
    ("liars", phrase!("meaning-liars")),
    ("round", phrase!("meaning-round")),
    ("in_transit", phrase!("meaning-in-transit")),
    ("weight", phrase!("meaning-weight")),
    ("size", phrase!("meaning-size")),
    ("min", phrase!("meaning-min")),
    ("max", phrase!("meaning-max")),
    ("sum", phrase!("meaning-sum")),
    ("all", phrase!("meaning-all")),
    ("any", phrase!("meaning-any")),
    ("abs", phrase!("meaning-abs")),
    ("head", phrase!("meaning-head")),
    ("tail", phrase!("meaning-tail")),
    ("last", phrase!("meaning-last")),
    ("sorted", phrase!("meaning-sorted")),
];

#[rustfmt::skip]
pub(super) const EVENTS: Table = &[
    ("start", phrase!("meaning-start")),
    ("timer", phrase!("meaning-timer")),
    ("recover", phrase!("meaning-recover")),
    ("suspect", phrase!("meaning-suspect")),
    ("trust", phrase!("meaning-trust")),
];

#[rustfmt::skip]
pub(super) const ASSUMPTIONS: Table = &[
    ("complete", phrase!("meaning-complete")),
    ("ring", phrase!("meaning-ring")),
    ("tree", phrase!("meaning-tree")),
    ("fifo", phrase!("meaning-fifo")),
    ("registers", phrase!("meaning-registers")),
    ("all-initiate", phrase!("meaning-all-initiate")),
    ("perfect-detector", phrase!("meaning-perfect-detector")),
    ("eventual-detector", phrase!("meaning-eventual-detector")),
    ("path", phrase!("meaning-path")),
    ("binary", phrase!("meaning-binary")),
    ("anonymous", phrase!("meaning-anonymous")),
    ("synchronous", phrase!("meaning-synchronous")),
    ("shared-state", phrase!("meaning-shared-state")),
    ("central-daemon", phrase!("meaning-central-daemon")),
    ("fair-daemon", phrase!("meaning-fair-daemon")),
    ("patient-timers", phrase!("meaning-patient-timers")),
];

/// The words that only the board has share one key, which no completion offers.
const BOARD: Table = &[("begin", phrase!("meaning-board-word"))];

pub(super) const TOLERATED: [Key; 5] = ["crashes", "restarts", "losses", "duplicates", "liars"];

pub(super) fn keys(table: Table) -> impl Iterator<Item = Key> {
    table.iter().map(|entry| entry.0)
}

pub(super) fn meaning(key: &str) -> Option<Phrase> {
    let mut entries = [GLOSSARY, BUILT_INS, EVENTS, ASSUMPTIONS, BOARD].into_iter().flatten();
    match entries.find(|entry| entry.0 == key) {
        Some(entry) => Some(entry.1),
        None if InputKind::named(key).is_some() => Some(phrase!("meaning-any-input")),
        None if ANNOUNCEMENTS.iter().any(|kind| kind.word == key) => {
            Some(phrase!("meaning-any-announcement"))
        }
        None => key.parse::<Problem>().ok().map(|_| phrase!("meaning-any-problem")),
    }
}
