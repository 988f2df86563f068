//! The time and memory for writing down one run, shared by all the passes over that run.

use std::io::Write;
use std::time::Duration;

use crate::error::Result;
use crate::model::limits::{Limit, Limits};
use crate::trace::Capped;

pub(super) struct Budget {
    limits: Limits,
    /// A time on the host's clock.
    started: Duration,
}

impl Budget {
    pub(super) fn start(limits: &Limits) -> Self {
        Self { limits: limits.clone(), started: limits.host.now() }
    }

    /// A budget for passes that write to `output`. They stop as soon as a write fails.
    pub(super) fn for_writing(limits: &Limits, output: &Capped<impl Write>) -> Self {
        Self::start(&Limits { interrupted: Some(output.has_failed.clone()), ..limits.clone() })
    }

    /// The limits of a pass that begins at this moment.
    pub(super) fn left(&self) -> Limits {
        let spent = self.limits.host.now() - self.started;
        Limits { time: Some(self.limits.max_time().saturating_sub(spent)), ..self.limits.clone() }
    }

    /// Fails if a pass has been cut short by this budget. `limit` is what ended the pass.
    pub(super) fn check(&self, limit: Option<Limit>) -> Result<()> {
        let limit = match limit {
            Some(Limit::Time(_)) => Limit::Time(self.limits.max_time()),
            Some(limit @ (Limit::Memory { .. } | Limit::Interrupted)) => limit,
            _ => return Ok(()),
        };
        Err(limit.error(say!("limit-while-writing", limit)))
    }
}
