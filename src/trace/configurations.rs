//! The graph of all configurations of a system with shared state.

pub(crate) struct Configurations {
    pub(crate) title: String,
    /// The variables whose values the labels give.
    pub(crate) variables: Vec<String>,
    pub(crate) all: Vec<Configuration>,
    /// The configurations that can all reach each other form a group. No step leads to a later group.
    pub(crate) groups: Vec<Vec<usize>>,
}

pub(crate) struct Configuration {
    /// The values at each process in turn.
    pub(crate) label: String,
    pub(crate) is_legitimate: bool,
    pub(crate) successors: Vec<usize>,
}
