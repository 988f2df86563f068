//! The simple statements that facts are made of, and their words.

/// A statement about a process, written `{p}`, and perhaps another, written `{j}`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Statement {
    /// Statements of one topic exclude each other for a plain reason, as the values of one variable do.
    pub(super) topic: String,
    subject: String,
    predicate: Predicate,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Predicate {
    Equals(String),
    /// The sign that relates the subject to this other term, and the opposite sign.
    Compares([&'static str; 2], String),
    IsTrue,
    CountsOther,
    IsIn(String),
    IsInside,
    IsAsking,
    HasCommitted,
    HasAborted,
    VotesYes,
    IsInitiator,
    IsLeader,
    IsRoot,
    /// The subject is the process of this number, which may be `n`.
    IsProcess(String),
    /// The subject is a message to `{p}`.
    WasSent,
    IsOnItsWay,
}

impl Statement {
    pub(super) fn new(topic: &str, subject: &str, predicate: Predicate) -> Self {
        Self { topic: topic.to_owned(), subject: subject.to_owned(), predicate }
    }

    pub(super) fn says_zero(&self) -> bool {
        matches!(&self.predicate, Predicate::Equals(value) if value == "0")
    }

    /// Its words, or those of its opposite, with these names for its two processes.
    pub(super) fn text(&self, truth: bool, [p, j]: [&str; 2]) -> String {
        let subject = &self.subject;
        let text = match &self.predicate {
            Predicate::Equals(value) => {
                format!("{subject} {} {value}", if truth { "=" } else { "!=" })
            }
            Predicate::Compares(signs, other) => {
                format!("{subject} {} {other}", signs[usize::from(!truth)])
            }
            Predicate::IsTrue => say!("fact-is-true", subject, truth),
            Predicate::CountsOther => say!("fact-counts", subject, truth, j),
            Predicate::IsIn(whole) => say!("fact-is-in", subject, truth, whole),
            Predicate::IsInside => say!("fact-is-inside", subject, truth),
            Predicate::IsAsking => say!("fact-is-asking", subject, truth),
            Predicate::HasCommitted => say!("fact-has-committed", subject, truth),
            Predicate::HasAborted => say!("fact-has-aborted", subject, truth),
            Predicate::VotesYes => say!("fact-votes-yes", subject, truth),
            Predicate::IsInitiator => say!("fact-is-initiator", subject, truth),
            Predicate::IsLeader => say!("fact-is-leader", subject, truth),
            Predicate::IsRoot => say!("fact-is-root", subject, truth),
            Predicate::IsProcess(number) => say!("fact-is-process", subject, truth, number),
            Predicate::WasSent => say!("fact-was-sent", subject, truth, p),
            Predicate::IsOnItsWay => say!("fact-is-on-its-way", subject, truth, p),
        };
        text.replace("{p}", p).replace("{j}", j)
    }
}
