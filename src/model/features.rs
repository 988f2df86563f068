//! What a listing uses, beyond what it assumes.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Features {
    pub(crate) starts: bool,
    pub(crate) tosses: bool,
    pub(crate) chooses: bool,
    pub(crate) has_rules: bool,
    /// Whether it has a `leads to` of its own.
    pub(crate) has_responses: bool,
    /// Whether it has a shared ghost, or its problem has a state that belongs to no process.
    pub(crate) has_history: bool,
    /// Whether its problem has inputs, and whether a fair run must give some of them.
    pub(crate) has_inputs: bool,
    pub(crate) has_owed_inputs: bool,
    /// Whether some variable may start at any of several values.
    pub(crate) starts_anywhere: bool,
}
