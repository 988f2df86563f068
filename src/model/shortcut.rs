//! The conditions that keep the checker's shortcuts sound. A test leaves out each in turn, and requires a wrong result.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    /// No property reads a variable that is forgotten.
    Unjudged,
    /// A stable variable is never forgotten.
    Volatile,
    /// What a suspended handler will read is live.
    Suspended,
    /// The handler of an input is left out only once the process has had all its inputs.
    InputsSpent,
    /// To merge a value into a variable is a read, unless the types show that it cannot fail.
    CannotFail,
    /// A step that adds to the history is not silent.
    Unobserved,
    /// A step that sends a message which another process lacks is not silent.
    SendsNothingNew,
    /// A crash or a restart is not silent while the number of processes that are down has a bound.
    BoundOnCrashes,
    /// The properties are judged on every view that silent steps lead to.
    EveryView,
    /// A step stands for another only if silent steps lead from its target to the other's.
    ReachesTheSame,
    /// A step stands for another only if it sends all that the other does.
    SendsAsMuch,
    /// A process that the code names by its number is interchangeable with no other.
    Unnamed,
    /// No variable and no message holds a process.
    NotStored,
    /// Processes are only compared for equality.
    Unordered,
    /// Interchangeable processes are given the same: their links, their inputs and their faults.
    GivenTheSame,
    /// A cycle between normal forms sends the check to a search without symmetry.
    NoSymmetricCycle,
    /// A way to order a history is dropped only for one that has spent no other of the unanswered operations.
    SpentNoMore,
    /// One overwrite may follow another if a read comes between them.
    ReadInBetween,
    /// Only an operation that overwrites can be excused by another.
    OnlyOverwrites,
}

#[cfg(test)]
thread_local!(static OMITTED: std::cell::Cell<Option<Condition>> = const { std::cell::Cell::new(None) });

impl Condition {
    /// This is always true outside tests.
    #[inline(always)]
    pub(crate) fn is_kept(self) -> bool {
        #[cfg(test)]
        return OMITTED.get() != Some(self);
        #[cfg(not(test))]
        true
    }

    /// The result of `test` while this thread does without the condition.
    #[cfg(test)]
    pub(crate) fn without<T>(self, test: impl FnOnce() -> T) -> T {
        OMITTED.set(Some(self));
        let result = test();
        OMITTED.set(None);
        result
    }
}
