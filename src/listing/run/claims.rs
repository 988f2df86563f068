//! A listing's own properties. Unlike a problem's, they read variables and messages in transit.

use std::sync::Arc;

use super::evaluate::Evaluator;
use super::{Interpreter, Ran};
use crate::listing::message::Message;
use crate::listing::program::{Claim, Moment, Pattern, Program};
use crate::listing::symbol::Symbol;
use crate::listing::value::{Parts, Shape, Value};
use crate::model::{Pid, PidSet, Site, System};
use crate::problem::{Judgement, Property};

/// What a property sees.
pub(super) struct View<'a> {
    process: &'a dyn Fn(Pid) -> &'a Interpreter,
    in_transit: &'a [&'a Message],
    /// They are left out of `processes`.
    pub(super) crashed: &'a PidSet,
}

impl Evaluator<'_> {
    pub(super) fn peek(&mut self, process: &Value, variable: Option<usize>) -> Ran<Value> {
        let (process, view) = (self.process(process)?, self.view.expect("only properties peek"));
        Ok(match variable {
            Some(slot) => (view.process)(process).variables[slot].clone(),
            None => Value::Integer(self.site.system.id(process) as i64),
        })
    }

    /// Sorted, so that it does not tell apart two runs that fill the channels alike.
    pub(super) fn in_transit(&mut self, kind: Symbol) -> Ran<Value> {
        let messages = self.view.expect("only properties see the channels").in_transit;
        self.spend(messages.len() as u64)?;
        let fields = messages
            .iter()
            .filter(|message| message.kind == kind)
            .map(|message| message.fields.iter().cloned().collect());
        let mut tuples: Parts = fields.map(|fields| Value::collect(Shape::Tuple, fields)).collect();
        tuples.sort();
        self.collect(Shape::List, tuples)
    }
}

/// The properties of one listing.
#[derive(Clone, Debug)]
pub(crate) struct Claims(Arc<Program>);

impl Claims {
    pub(in crate::listing) fn of(program: &Arc<Program>) -> Option<Self> {
        (!program.claims.is_empty()).then(|| Self(program.clone()))
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = Property> {
        self.0.claims.iter().map(|claim| claim.property)
    }

    /// Those about the whole system, at `moment`.
    fn global(&self, moment: Moment) -> impl Iterator<Item = &Claim> {
        self.0.claims.iter().filter(move |claim| claim.moment == moment && !claim.is_local)
    }

    /// The first that is about the whole system, at `moment`.
    pub(crate) fn first(&self, moment: Moment) -> Option<Property> {
        self.global(moment).next().map(|claim| claim.property)
    }

    pub(crate) fn reads_channels(&self) -> bool {
        self.0.claims.iter().any(|claim| !claim.messages.is_empty())
    }

    /// Whether an invariant about the whole system could notice a step from `before` to `after`
    /// that receives and sends `messages`.
    pub(crate) fn could_notice(
        &self,
        before: &Interpreter,
        after: &Interpreter,
        messages: &[&Message],
    ) -> bool {
        self.global(Moment::Always).any(|claim| {
            claim.variables.iter().any(|&slot| before.variables[slot] != after.variables[slot])
                || messages
                    .iter()
                    .any(|message| claim.messages.contains(&(message.kind.index() as usize)))
        })
    }

    /// Judges the invariants that each process can check alone, at this one.
    pub(crate) fn judge_alone(&self, site: Site, process: &Interpreter) -> Judgement {
        let view = View { process: &|_| process, in_transit: &[], crashed: &PidSet::new() };
        self.test_all(self.0.claims.iter().filter(|claim| claim.is_local), site, &view)
    }

    /// Judges those about the whole system that are due at `moment`.
    pub(crate) fn judge<'a>(
        &self,
        moment: Moment,
        system: &System,
        process: &dyn Fn(Pid) -> &'a Interpreter,
        crashed: &PidSet,
        in_transit: &[&Message],
    ) -> Judgement {
        let view = View { process: &|pid| process(pid), in_transit, crashed };
        self.test_all(self.global(moment), Site::new(system, Pid::FIRST), &view)
    }

    /// They share one budget.
    fn test_all<'a>(
        &'a self,
        mut claims: impl Iterator<Item = &'a Claim>,
        site: Site<'a>,
        view: &'a View<'a>,
    ) -> Judgement {
        let mut evaluator = Evaluator::new(&self.0, site);
        evaluator.view = Some(view);
        claims.try_for_each(|claim| self.test(claim, &mut evaluator))
    }

    fn test(&self, claim: &Claim, evaluator: &mut Evaluator) -> Judgement {
        let site = evaluator.site;
        let parameters: &[Pattern] = if claim.is_local { &[Pattern::Slot(0)] } else { &[] };
        let value =
            evaluator.apply(&claim.test, parameters, Parts::from_iter([site.me().into()]), &[]);
        let (name, file, line) = (claim.property.name, &self.0.file, claim.test.line);
        let sentence = match value.and_then(|value| value.truth()) {
            Ok(true) => return Ok(()),
            Err(fault) => {
                format!("The property \"{name}\" failed {}.", fault.on(line).located(file))
            }
            Ok(false) => match claim.moment {
                Moment::Always if claim.is_local => {
                    format!(
                        "The invariant \"{name}\" ({file}:{line}) is false of process {}.",
                        site.system.shown(site.me())
                    )
                }
                Moment::Always => format!("The invariant \"{name}\" ({file}:{line}) is false."),
                Moment::Finally => {
                    format!("Nothing more can happen, and \"{name}\" ({file}:{line}) is false.")
                }
                Moment::Eventually => {
                    format!("The property \"{name}\" ({file}:{line}) never comes to stay true.")
                }
            },
        };
        Err(claim.property.broken(sentence))
    }
}
