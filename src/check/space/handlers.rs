//! What the search asks of an algorithm's code, with variables and messages as numbers.

use crate::check::finding::Halt;
use crate::check::witness::receipts::Firing;
use crate::check::witness::trail::{Trail, TrailEnd};
use crate::check::workers::Workers;
use crate::error::Result;
use crate::model::automaton::Prospect;
use crate::model::choice::Fork;
use crate::model::limits::Watch;
use crate::model::stamps::{Renaming, Sum};
use crate::model::step::Step;
use crate::model::term::Term;
use crate::model::timer::{Timer, TimerId};
use crate::model::value::Value;
use crate::model::{Announcement, Pid, PidSet, Site};
use crate::problem::GlobalState;
use crate::trace::Schedule;
use std::collections::BTreeSet;

/// The number of a process's variables, taken together.
pub(crate) type Variables = u32;
pub(crate) type MessageId = u32;

/// The effects of one way to take a step or to create a process, with interned variables and messages.
#[derive(Default, PartialEq)]
pub(crate) struct NumberedEffects {
    /// The position of each option taken.
    pub(crate) choices: Vec<u32>,
    /// The same choices with their odds, if the algorithm has coins.
    pub(crate) forks: Vec<Fork>,
    /// `None` if the code failed.
    pub(crate) variables: Option<Variables>,
    pub(crate) sent: Vec<(Pid, MessageId)>,
    pub(crate) announced: Vec<Announcement>,
    pub(crate) ghost_updates: Vec<Term>,
    pub(crate) timers: Vec<(TimerId, Timer)>,
    /// Whether an invariant about the whole system could notice the step.
    pub(crate) is_visible: bool,
    /// The additions that the handler computed, if the algorithm has stamps and requests are unbounded.
    pub(crate) sums: Vec<Sum>,
    /// The interpreter's units of work.
    pub(crate) work: u64,
}

/// What a search keeps beside the algorithm's own state, or leaves out of it.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Mode {
    #[default]
    Plain,
    /// Each process and each message has the length of the longest chain of messages that leads to it.
    Depths,
    /// No process counts messages, since the search does. Only the `remembered` rules note that they have fired.
    Quorums { remembered: BTreeSet<u32> },
}

/// Runs an algorithm's code. Rust code runs twice, and two different results are an error.
pub(crate) trait Handlers: Sync {
    /// `site` may be in another system than the job's, if the two differ only in their proposals.
    fn create(&mut self, site: Site) -> Result<Vec<NumberedEffects>, Halt>;
    fn restart(&mut self, process: Pid, crashed: Variables) -> Result<Vec<NumberedEffects>, Halt>;
    /// Whether no invariant about the whole system can tell these two apart.
    fn look_alike(&self, one: Variables, other: Variables) -> bool;
    fn take(
        &mut self,
        process: Pid,
        variables: Variables,
        step: &Step<MessageId>,
    ) -> Result<Vec<NumberedEffects>, Halt>;
    /// Like [`Handlers::take`] for each of `steps`, on several threads.
    fn take_all(
        &mut self,
        steps: &[(Pid, Variables, Step<MessageId>)],
        workers: &Workers,
    ) -> Result<Vec<Vec<NumberedEffects>>, Halt>;
    /// `None` if a guard failed.
    fn actions(&self, process: Pid, variables: Variables) -> Result<Option<Vec<u32>>, Halt>;
    /// The positions of the `deliveries` that the process declines. Each is a sender and a message.
    fn declined(
        &self,
        process: Pid,
        variables: Variables,
        deliveries: &[(Pid, MessageId)],
    ) -> Result<Vec<usize>, Halt>;
    /// Gives `judge` the whole state that these parts make up.
    fn with_state(
        &self,
        variables: &[Variables],
        in_transit: &[MessageId],
        crashed: &PidSet,
        shared: Option<&Term>,
        judge: &mut dyn FnMut(&GlobalState),
    );

    fn renamed(&mut self, variables: Variables, renaming: &mut Renaming) -> Variables;

    /// `variables`, with fixed values in those that can no longer matter.
    fn without_dead(&mut self, variables: Variables, prospect: Prospect) -> Variables;

    fn renamed_message(&mut self, message: MessageId, renaming: &mut Renaming) -> MessageId;

    fn mode(&self) -> &Mode;

    /// The longest chain of messages that leads to these variables, if the mode counts that.
    fn depth(&self, variables: Variables) -> u32;

    /// `variables`, together with a view of those of each neighbour.
    fn seeing(&mut self, variables: Variables, neighbours: &[(Pid, Variables)]) -> Variables;

    /// Whether no later round would change the process, which may still take the `optional` steps.
    fn rests(&self, process: Pid, variables: Variables, optional: &[Step<MessageId>]) -> bool;

    /// Each message that a liar may send `process`, with that liar.
    fn lies(&mut self, process: Pid) -> Vec<(Pid, MessageId)>;

    /// In rounds, whether each type of message can no longer matter to the process. The list may be short.
    fn ignored(&self, process: Pid, variables: Variables) -> &[bool];

    /// Whether the search counts this message to `process`, in place of delivering it.
    fn is_counted(&self, process: Pid, message: MessageId) -> bool;

    /// The steps by which rules of `process` may fire on the `counted` messages and on any lies, if their guards hold.
    fn quorums(&mut self, process: Pid, counted: &[(Pid, MessageId)]) -> Vec<Step<MessageId>>;

    /// What the [quorum](Step::Quorum) with this number stands for.
    fn quorum(&self, number: u32) -> &Firing<MessageId>;

    /// The position of the message's type in the vocabulary.
    fn kind(&self, message: MessageId) -> usize;

    /// Whether `schedule` replays, and breaks a property or ends in an overrun.
    fn is_counterexample(&self, schedule: &Schedule) -> bool;
    fn value(&self, variables: Variables) -> Value;
    #[cfg(test)]
    fn label(&self, message: MessageId) -> crate::model::message::Label;
    /// The schedule of `trail`, which is shrunk unless it ends in a cycle or must stay exact.
    fn schedule(
        &self,
        trail: &Trail<MessageId>,
        end: TrailEnd,
        watch: &mut Watch,
    ) -> Result<Schedule>;
}
