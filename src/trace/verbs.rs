//! The words that a schedule keeps for steps which are no input.

#[rustfmt::skip]
pub(super) const VERBS: [&str; 14] = [
    "start", "receive", "action", "timer", "recover", "suspect", "trust", "lose", "duplicate", "crash",
    "restart", "init", "round", "lie",
];

/// Whether a schedule writes `input` before the input of a declared problem that is written `text`,
/// which would otherwise be read as another step.
pub(super) fn needs_prefix(text: &str) -> bool {
    VERBS.iter().chain(&["input", "transfer"]).any(|verb| verb.eq_ignore_ascii_case(text))
        || text.starts_with(char::is_uppercase)
}
