//! A process with its type erased, so that an engine is compiled once for all Rust algorithms.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::context::Effects;
use super::step::{self, Step};
use super::{Context, Input, Pid, Process, Site};

/// A process type that can stand in for `P`, and behaves just as it does.
pub(crate) trait StandIn<P: Process>: Process {
    fn process(original: P) -> Self;
    fn message(original: P::Message) -> Self::Message;
}

#[derive(Debug)]
pub(crate) struct Erased(Box<dyn AnyProcess>);

#[derive(Clone, Debug)]
pub(crate) struct ErasedMessage(Arc<dyn AnyValue>);

impl<P: Process> StandIn<P> for Erased {
    fn process(original: P) -> Self {
        Self(Box::new(original))
    }

    fn message(original: P::Message) -> ErasedMessage {
        ErasedMessage(Arc::new(original))
    }
}

/// `process` as its own type, whether that was erased or not.
pub(crate) fn original(process: &dyn Any) -> &dyn Any {
    process.downcast_ref::<Erased>().map_or(process, |erased| &*erased.0)
}

trait AnyValue: Any + Debug + erased_serde::Serialize + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Debug + Eq + Hash + Serialize + Send + Sync> AnyValue for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

trait AnyProcess: AnyValue {
    fn copy(&self) -> Erased;
    fn take(&mut self, step: Step<ErasedMessage>, cx: &mut Context<ErasedMessage>);
    fn would_accept(&self, from: Pid, message: &ErasedMessage, site: &Site) -> bool;
    fn possible_actions(&self, site: &Site) -> Vec<u32>;
}

impl<P: Process> AnyProcess for P {
    fn copy(&self) -> Erased {
        Erased(Box::new(self.clone()))
    }

    fn take(&mut self, step: Step<ErasedMessage>, cx: &mut Context<ErasedMessage>) {
        let (step, mut effects) =
            (step.map(|message| message.typed::<P::Message>().clone()), Effects::default());
        let (site, erased, chooser) = cx.parts();
        step::take(self, site, step, &mut effects, chooser);
        *erased = effects.map(<Erased as StandIn<P>>::message);
    }

    fn would_accept(&self, from: Pid, message: &ErasedMessage, site: &Site) -> bool {
        self.accepts(from, message.typed(), site)
    }

    fn possible_actions(&self, site: &Site) -> Vec<u32> {
        self.actions(site)
    }
}

impl ErasedMessage {
    fn typed<M: Any>(&self) -> &M {
        (&*self.0 as &dyn Any).downcast_ref().expect("an algorithm has one type of message")
    }
}

impl Process for Erased {
    type Message = ErasedMessage;

    fn on_start(&mut self, cx: &mut Context<ErasedMessage>) {
        (*self.0).take(Step::Start, cx);
    }

    fn on_message(&mut self, from: Pid, message: ErasedMessage, cx: &mut Context<ErasedMessage>) {
        (*self.0).take(Step::Receive { from, message }, cx);
    }

    fn accepts(&self, from: Pid, message: &ErasedMessage, site: &Site) -> bool {
        (*self.0).would_accept(from, message, site)
    }

    fn on_input(&mut self, input: Input, cx: &mut Context<ErasedMessage>) {
        (*self.0).take(Step::Input(input), cx);
    }

    fn actions(&self, site: &Site) -> Vec<u32> {
        (*self.0).possible_actions(site)
    }

    fn on_action(&mut self, action: u32, cx: &mut Context<ErasedMessage>) {
        (*self.0).take(Step::Action(action), cx);
    }

    fn on_timer(&mut self, cx: &mut Context<ErasedMessage>) {
        (*self.0).take(Step::Timer, cx);
    }
}

impl Clone for Erased {
    fn clone(&self) -> Self {
        (*self.0).copy()
    }
}

macro_rules! like_the_original {
    ($($type:ty),*) => {$(
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                (*self.0).equals(&*other.0)
            }
        }

        impl Eq for $type {}

        impl Hash for $type {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                (*self.0).feed(hasher);
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                erased_serde::serialize(&*self.0, serializer)
            }
        }
    )*};
}

like_the_original!(Erased, ErasedMessage);

/// Bytes do not say which type they are of, so they are read as the original and then erased.
impl<'de> Deserialize<'de> for ErasedMessage {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(de::Error::custom("its type is erased"))
    }
}
