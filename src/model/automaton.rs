//! The one way into an algorithm's code. Every engine goes through this trait.

use std::any::Any;
use std::hash::Hash;

use serde::Serialize;

use super::choice::Chooser;
use super::context::Effects;
use super::failure::Failure;
use super::message::{Label, Vocabulary};
use super::panics::catching_panics;
use super::stamps::Renaming;
use super::step::Step;
use super::term::Term;
use super::value::Value;
use super::{Context, Pid, Process, Site};

/// Makes a process of an algorithm.
pub(crate) type Factory<P> = dyn Fn(Site, &mut dyn Chooser) -> Result<P, Failure> + Send + Sync;

/// Some messages that agree as a quorum rule demands, from enough senders.
pub(crate) struct Quorum {
    /// The number of the rule among the actions.
    pub(crate) action: u32,
    pub(crate) threshold: usize,
    /// The positions of the messages among those counted.
    pub(crate) members: Vec<usize>,
    /// The values on which they agree.
    pub(crate) key: Term,
    /// Whether the rule sees which messages they are.
    pub(crate) is_bound: bool,
}

/// What may still happen to a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Prospect {
    Anything,
    /// It will get no further request, broadcast, read or write.
    NoInput,
    /// It is down, so it can only restart.
    Restart,
}

/// A process as the engines see it: a state machine whose failures are values.
///
/// Every Rust [`Process`] is one, with its panics caught. So is a listing's interpreter, which
/// never panics.
pub(crate) trait Automaton: Clone + Eq + Hash + Send + Sync + 'static {
    /// `Serialize` gives the form in which it crosses a real network.
    type Message: Clone + Eq + Hash + Serialize + Send + Sync + 'static;

    /// Whether the simulator uses this type only for runs with no observer, no faults and no properties
    /// of the algorithm's own. The code for those three is then not compiled for this type.
    const PLAIN_RUNS_ONLY: bool = false;

    /// Whether its handlers are sure to be deterministic, so that a check need not run them twice.
    const IS_DETERMINISTIC: bool = false;

    /// How many steps and sends may pass between two checks of the limits on time and memory.
    const WORK_PER_LOOK: u64 = 1024;

    /// Takes `step`, which must not be a fault, and replaces the content of `effects` with its effects.
    fn take<'a>(
        &mut self,
        site: Site<'a>,
        step: Step<Self::Message>,
        effects: &'a mut Effects<Self::Message>,
        chooser: &'a mut dyn Chooser,
    );

    /// A guard that fails counts as accepting. The failure then comes out of [`Automaton::take`],
    /// where it belongs to a step that a schedule can name.
    fn can_receive(&self, site: Site, from: Pid, message: &Self::Message) -> bool;

    /// The actions that it can take now, in ascending order, or else how a guard failed.
    fn enabled_actions(&self, site: Site) -> Result<Vec<u32>, Failure>;

    /// The process that replaces this one after a crash, with the same stable variables.
    fn restarted(
        &self,
        factory: &Factory<Self>,
        site: Site,
        chooser: &mut dyn Chooser,
    ) -> Result<Self, Failure>;

    fn variables(&self) -> Value;

    fn label(vocabulary: &Vocabulary, message: &Self::Message) -> Label;

    /// The position of the message's type in the vocabulary, and its size in bits.
    fn measure(vocabulary: &Vocabulary, message: &Self::Message) -> (usize, u64);

    /// The process as the type that the algorithm's own properties expect.
    fn as_any(&self) -> &dyn Any {
        self
    }

    /// A sentence for each condition that blocks the process, or makes it decline a message of `inbox`.
    fn obstacles(&self, _site: Site, _inbox: &[(Pid, &Self::Message)]) -> Vec<String> {
        Vec::new()
    }

    /// The same process with other values for its stamps, if it is known to have any.
    fn renamed(&self, _renaming: &mut Renaming) -> Self {
        self.clone()
    }

    /// A message of this algorithm with other values for its stamps.
    fn renamed_message(&self, message: &Self::Message, _renaming: &mut Renaming) -> Self::Message {
        message.clone()
    }

    /// The same process with fixed values in the variables that can no longer matter, unless it has them already.
    fn without_dead(&self, _prospect: Prospect) -> Option<Self> {
        None
    }

    /// In shared state, lets the next step read the variables of these `neighbours`, which are in ascending order.
    fn seeing<'a>(&self, _neighbours: impl Iterator<Item = (Pid, &'a Self)>) -> Self {
        self.clone()
    }

    /// In rounds, whether no later round would change the process if no message came. If it reads the number of
    /// the round, it must also not matter when one of the `optional` steps comes.
    fn rests(&self, _site: Site, _optional: &dyn Fn() -> Vec<Step<Self::Message>>) -> bool {
        true
    }

    /// In rounds, whether each type of message can no longer change what the process does. The list may be short.
    fn ignored<'a>(&self, _site: Site<'a>) -> &'a [bool] {
        &[]
    }

    /// Every message that a liar may send.
    fn lies(&self, _site: Site) -> Vec<Self::Message> {
        Vec::new()
    }

    /// Whether the process only counts this message, for its quorum rules.
    fn counts(&self, _site: Site, _message: &Self::Message) -> bool {
        false
    }

    /// The quorums among the `counted` messages, each of which has its sender.
    fn quorums(&self, _site: Site, _counted: &[(Pid, &Self::Message)]) -> Vec<Quorum> {
        Vec::new()
    }

    /// The same process, with no message counted. It remembers that a rule has fired only if that rule's action
    /// `is_remembered`.
    fn without_counts(&self, _is_remembered: &dyn Fn(u32) -> bool) -> Self {
        self.clone()
    }

    /// Prefetches the data that the process keeps `pointers` indirections away, which is 1 or 2.
    #[inline]
    fn prefetch(&self, _pointers: u8) {}
}

impl<P: Process> Automaton for P {
    type Message = P::Message;

    const PLAIN_RUNS_ONLY: bool = true;

    #[inline(always)]
    fn take<'a>(
        &mut self,
        site: Site<'a>,
        step: Step<P::Message>,
        effects: &'a mut Effects<P::Message>,
        chooser: &'a mut dyn Chooser,
    ) {
        effects.clear();
        let result = catching_panics(|| {
            let cx = &mut Context::new(site, effects, chooser);
            match step {
                Step::Start => self.on_start(cx),
                Step::Input(input) => self.on_input(input, cx),
                Step::Receive { from, message } => {
                    assert!(self.accepts(from, &message, &site), "`accepts` changed its answer");
                    self.on_message(from, message, cx);
                }
                Step::Action(action) => self.on_action(action, cx),
                Step::Timer(0) => self.on_timer(cx),
                Step::Timer(timer) => self.on_named_timer(site.system.timer_name(timer), cx),
                Step::Recover => self.on_recover(cx),
                Step::Suspect { other, .. } => self.on_suspect(other, cx),
                Step::Trust(other) => self.on_trust(other, cx),
                _ => unreachable!("a fault has no handler"),
            }
        });
        if let Err(failure) = result {
            effects.failure.get_or_insert(failure.into());
        }
    }

    #[inline]
    fn can_receive(&self, site: Site, from: Pid, message: &P::Message) -> bool {
        catching_panics(|| self.accepts(from, message, &site)).unwrap_or(true)
    }

    #[inline]
    fn enabled_actions(&self, site: Site) -> Result<Vec<u32>, Failure> {
        let mut actions = catching_panics(|| self.actions(&site))?;
        actions.sort_unstable();
        actions.dedup();
        Ok(actions)
    }

    fn restarted(
        &self,
        factory: &Factory<Self>,
        site: Site,
        chooser: &mut dyn Chooser,
    ) -> Result<Self, Failure> {
        let mut fresh = factory(site, chooser)?;
        catching_panics(|| fresh.restore(self))?;
        Ok(fresh)
    }

    fn variables(&self) -> Value {
        Value::of(self)
    }

    fn label(vocabulary: &Vocabulary, message: &P::Message) -> Label {
        vocabulary.label(message)
    }

    #[inline]
    fn measure(vocabulary: &Vocabulary, message: &P::Message) -> (usize, u64) {
        vocabulary.measure(message)
    }
}
