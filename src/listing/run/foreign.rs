//! What the interpreter needs of a program in another language, which then takes every step in its place.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use super::Runnable;
use crate::error::Error;
use crate::listing::message::Message;
use crate::listing::value::Parts;
use crate::model::choice::Chooser;
use crate::model::failure::Failure;
use crate::model::step::Step;
use crate::model::value::Value as Shown;
use crate::model::{Context, Pid, Site};

/// The state of a process of such a program.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::listing) struct Held {
    /// A JSON object, with its keys sorted.
    pub(in crate::listing) state: String,
    /// The values in it of the variables that the header declares, which properties may read.
    pub(in crate::listing) variables: Parts,
    /// The actions that are enabled, in ascending order.
    pub(in crate::listing) actions: Vec<u32>,
}

pub(in crate::listing) trait Foreign:
    Debug + Send + Sync + RefUnwindSafe
{
    fn create(
        &self,
        program: &Runnable,
        site: Site,
        crashed: Option<&Held>,
        chooser: &mut dyn Chooser,
    ) -> Result<Held, Failure>;
    fn take(
        &self,
        program: &Runnable,
        held: &Held,
        step: &Step<Message>,
        cx: &mut Context<Message>,
    ) -> Result<Held, Failure>;
    fn accepts(
        &self,
        program: &Runnable,
        held: &Held,
        site: Site,
        from: Pid,
        message: &Message,
    ) -> bool;
    fn shown(&self, held: &Held) -> Shown;
    /// How the program has broken the protocol, if it has. No result is then to be trusted.
    fn fault(&self) -> Option<&Error>;
}

#[cfg(feature = "cli")]
mod effects {
    use super::super::RunError;
    use super::super::evaluator::Evaluator;
    use super::*;
    use crate::listing::message::Fields;
    use crate::listing::value::Value;
    use crate::model::announcement::AnnouncementKind;

    /// No line of the header is to blame, so the failure has no place.
    fn failure(run_error: RunError) -> Failure {
        say!("listing-failed", cause = run_error.0.text).into()
    }

    impl Runnable {
        /// The constants must have been worked out, as they are once a process has been made.
        pub(in crate::listing) fn constants_at(&self, site: Site) -> Vec<Value> {
            Evaluator::new(self, site)
                .shared()
                .constants
                .iter()
                .filter_map(|value| value.get().cloned())
                .collect()
        }

        pub(in crate::listing) fn send_for(
            &self,
            kind: u32,
            fields: Fields,
            to: i64,
            cx: &mut Context<Message>,
        ) -> Result<(), Failure> {
            Evaluator::new(self, **cx).send(kind, &fields, &Value::Integer(to), cx).map_err(failure)
        }

        pub(in crate::listing) fn announce_for(
            &self,
            what: &AnnouncementKind,
            value: &Value,
            cx: &mut Context<Message>,
        ) -> Result<(), Failure> {
            Evaluator::new(self, **cx)
                .announcement(what, value)
                .map(|what| cx.announce(what))
                .map_err(failure)
        }
    }
}
