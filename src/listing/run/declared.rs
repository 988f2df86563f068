//! Runs code that belongs to no process: that of a problem or an object, and that about shared ghosts.

use super::evaluator::Evaluator;
use super::{Meter, RunError, RunResult, Runnable};
use crate::listing::program::{Handler, Port};
use crate::listing::term::Call;
use crate::listing::value::{Parts, Value};
use crate::model::failure::{Failure, Overrun};
use crate::model::term::Term;
use crate::model::{Input, Site};
use crate::problem::{Inputs, NO_ERROR, SharedGhosts, Violation};

/// The most inputs that one process may have to pick from, since a search tries each in every state.
const MAX_OFFERS: usize = 1000;

impl Runnable {
    fn evaluating<T>(
        &self,
        site: Site,
        work: impl FnOnce(&mut Evaluator) -> RunResult<T>,
    ) -> Result<T, Failure> {
        let mut evaluator = Evaluator::new(self, site);
        let result = evaluator.settle_constants().and_then(|()| work(&mut evaluator));
        result.map_err(|run_error| run_error.failure(self))
    }

    /// The first values of the variables that `are_shared`, or of the others. All other slots hold `none`.
    pub(in crate::listing) fn first_values(
        &self,
        site: Site,
        are_shared: bool,
    ) -> Result<Parts, Failure> {
        self.evaluating(site, |evaluator| {
            let mut values = Parts::new();
            for variable in &self.variables {
                let is_wanted = variable.is_shared == are_shared;
                let value = is_wanted.then(|| evaluator.function(&variable.first, &values));
                values.push(value.transpose()?.unwrap_or_default());
            }
            Ok(values)
        })
    }

    /// Exchanges the shared slots of `variables` and `shared`.
    pub(in crate::listing) fn swap_shared(&self, variables: &mut [Value], shared: &mut [Value]) {
        for ((variable, own), shared) in self.variables.iter().zip(variables).zip(shared) {
            if variable.is_shared {
                std::mem::swap(own, shared);
            }
        }
    }

    /// Runs a handler of a problem or an object, and gives what it returns. `fields` come from the algorithm.
    pub(in crate::listing) fn handle(
        &self,
        site: Site,
        handler: &Handler,
        fields: &[Value],
        variables: &mut [Value],
        meter: &Meter,
    ) -> Result<Value, Failure> {
        self.evaluating(site, |evaluator| {
            evaluator.admits(handler, fields.iter().map(|field| self.adopted(field)), variables)?;
            evaluator.quietly(|this, cx| this.begin(handler, variables, cx))?;
            meter.add(evaluator.work_done());
            Ok(evaluator.result.take().unwrap_or_default())
        })
    }

    /// The inputs that the process at `site` may get with this status, after `count` that were not owed.
    pub(in crate::listing) fn offers(
        &self,
        site: Site,
        status: &[Value],
        count: u32,
    ) -> Result<Inputs, Failure> {
        let (system, process) = (site.system, site.me());
        let has_more = Some(count) < system.workload.each() && system.workload.is_client(process);
        self.evaluating(site, |evaluator| {
            let mut inputs = Vec::<Input>::new();
            for (position, Port { word, is_owed, offers, .. }) in self.inputs.iter().enumerate() {
                let is_given = (*is_owed || has_more) && system.handles(process, word);
                let Some(offers) = offers.as_ref().filter(|_| is_given) else { continue };
                let offered = evaluator.function(offers, status)?;
                let offered = offered.collection()?.parts();
                if inputs.len() + offered.len() > MAX_OFFERS {
                    let cause = say!("too-many-offers", most = MAX_OFFERS);
                    return Err(RunError::overrun(Overrun::Case, cause).on(offers.body.span));
                }
                for fields in offered {
                    let term = Call::term(word, position, fields.collection()?.parts().into());
                    inputs.push(system.declared_input(term, *is_owed));
                }
            }
            Ok(inputs.into())
        })
    }
}

impl SharedGhosts for Runnable {
    fn after(&self, site: Site, before: Option<&Term>, update: &Term) -> Result<Term, Violation> {
        let Call { position, fields, .. } = Call::of(update);
        let (variables, locals) = fields.split_at(self.variables.len());
        let after = || {
            let mut shared = match before {
                Some(before) => Call::of(before).fields.clone(),
                None => self.first_values(site, true)?,
            };
            let mut variables = Parts::from(variables);
            self.swap_shared(&mut variables, &mut shared);
            self.evaluating(site, |evaluator| {
                evaluator.stack.extend(locals.iter().cloned());
                evaluator.perform_deferred(*position, &mut variables)
            })?;
            self.swap_shared(&mut variables, &mut shared);
            Ok(Call::term("", 0, shared))
        };
        after().map_err(|Failure { text, overrun }| {
            NO_ERROR
                .broken(say!(
                    "ghost-update-failed",
                    process = site.system.shown(site.me()),
                    failure = text
                ))
                .with_overrun(overrun)
        })
    }
}
