//! The domains of the fields of messages, which say what a liar may send.

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::{RunError, RunResult, run_error};
use crate::listing::message::Message;
use crate::listing::program::{Function, Route};
use crate::listing::value::Value;
use crate::model::failure::Overrun;
use crate::text::grouped;

/// The most messages that a liar may have to pick from, since a search tries each in every state.
const MAX_LIES: u64 = 10_000;

impl<'a> Evaluator<'a> {
    /// For each kind of message, the domain of each field that has one. They are worked out once, and only under liars.
    fn domains(&self) -> RunResult<&'a [Vec<Option<Value>>]> {
        let work_out = || {
            let mut evaluator = Self::new(self.program, self.site);
            evaluator.settle_constants()?;
            let mut of = |domain: &Function| {
                let values = evaluator
                    .function(domain, &[])
                    .and_then(|values| values.collection().map(drop).map(|()| values));
                values.map_err(|mut error| {
                    // A domain that is too large only puts this case out of reach.
                    error.0.overrun = error.0.overrun.map(|_| Overrun::Case);
                    error.on(domain.body.span)
                })
            };
            let kinds = self.program.messages.iter();
            kinds
                .map(|kind| {
                    kind.domains
                        .iter()
                        .map(|domain| domain.as_ref().map(&mut of).transpose())
                        .collect()
                })
                .collect()
        };
        self.shared().domains.get_or_init(work_out).as_deref().map_err(RunError::clone)
    }

    /// Fails unless a message with these `fields` is within its domains. A liar could not mimic any other.
    #[cold]
    pub(super) fn check_domain(&self, kind: u32, fields: &[Value]) -> RunResult<()> {
        let declared = &self.program.messages[kind as usize];
        for ((field, domain), &span) in
            fields.iter().zip(&self.domains()?[kind as usize]).zip(&declared.fields)
        {
            if let Some(domain) = domain
                && !domain.collection()?.contains(field)
            {
                let name = self.program.sources.slice(span);
                run_error!(say!(
                    "sent-outside-domain",
                    message = declared.name,
                    field = name,
                    value = field,
                    domain
                ));
            }
        }
        Ok(())
    }

    /// Every message that is within its domains, by kind.
    pub(super) fn lies(&self) -> RunResult<Vec<Message>> {
        let mut lies = Vec::new();
        for ((kind, declared), domains) in (0..).zip(&self.program.messages).zip(self.domains()?) {
            let domains: Vec<_> = domains.iter().flatten().map(Value::collection).try_collect()?;
            let ways =
                domains.iter().fold(1u64, |ways, domain| ways.saturating_mul(domain.len() as u64));
            if ways.saturating_add(lies.len() as u64) > MAX_LIES {
                let (name, forms) = (&declared.name, grouped(ways));
                let text = say!("too-many-lies", name, forms, is_one = ways == 1, most = MAX_LIES);
                return Err(RunError::overrun(Overrun::Case, text).on(declared.span));
            }
            let all =
                domains.iter().map(|domain| domain.members().cloned()).multi_cartesian_product();
            lies.extend(
                all.filter(|_| declared.route == Route::Channel)
                    .map(|fields| Message { kind, fields: fields.into_iter().collect() }),
            );
        }
        Ok(lies)
    }
}
