//! Properties that are written in the language: those of an algorithm, and those of a declared problem.

use std::any::Any;
use std::sync::Arc;

use itertools::Itertools;

use super::evaluator::{Evaluator, View};
use super::{Interpreter, Meter, Runnable, evidence};
use crate::listing::message::Message;
use crate::listing::program::{Function, OwnProperty};
use crate::listing::term::Call;
use crate::listing::value::Parts;
use crate::model::{Pid, PidSet, Site, System};
use crate::problem::{
    Change, GlobalState, Judgement, Moment, OwnProperties, Property, Response, Violation,
};

/// Some of the properties of one listing.
#[derive(Debug)]
pub(in crate::listing) struct Properties {
    program: Arc<Runnable>,
    /// The position of each among the properties of the program.
    chosen: Vec<usize>,
    meter: Option<Meter>,
}

fn typed<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a listing's properties are about its own processes and messages")
}

impl OwnProperties for Properties {
    fn properties(&self) -> Vec<Property> {
        self.all().map(|own| own.property.clone()).collect()
    }

    fn first(&self, moment: Moment) -> Option<&Property> {
        self.global(moment).next().map(|own| &own.property)
    }

    fn reads_channels(&self) -> bool {
        self.all().any(|property| !property.messages.is_empty())
    }

    fn could_notice(&self, change: &Change) -> bool {
        let [before, after] =
            [change.before, change.after].map(|state| &typed::<Interpreter>(state).variables);
        let kinds = || change.messages.iter().map(|&message| typed::<Message>(message).kind);
        self.global(Moment::Always).any(|property| {
            property.variables.iter().any(|&slot| before[slot] != after[slot])
                || kinds().any(|kind| property.messages.contains(&(kind as usize)))
        })
    }

    fn judge_alone(&self, site: Site, process: &dyn Any) -> Judgement {
        let state = GlobalState {
            system: site.system,
            process: &|_| process,
            excused: &PidSet::new(),
            in_transit: &[],
            shared: None,
        };
        self.evaluating(site, Moment::Always, &state, |evaluator| {
            self.all()
                .filter(|property| property.is_local())
                .try_for_each(|local| self.test(local, evaluator))
        })
    }

    fn judge(&self, moment: Moment, state: &GlobalState) -> Judgement {
        self.evaluating(Site::new(state.system, Pid::FIRST), moment, state, |evaluator| {
            self.global(moment).try_for_each(|global| self.test(global, evaluator))
        })
    }

    fn hold(&self, moment: Moment, state: &GlobalState) -> bool {
        self.evaluating(Site::new(state.system, Pid::FIRST), moment, state, |evaluator| {
            self.global(moment).all(|own| self.truth(own, &own.test, None, evaluator) == Ok(true))
        })
    }

    fn responses(&self, state: &GlobalState) -> Result<Vec<Response>, Violation> {
        self.evaluating(
            Site::new(state.system, Pid::FIRST),
            Moment::InResponse,
            state,
            |evaluator| {
                let instances = self.instances(state.system.network.size());
                instances
                    .map(|(chosen, process)| self.respond(chosen, process, evaluator))
                    .collect()
            },
        )
    }

    fn unanswered(&self, system: &System) -> Vec<Violation> {
        let violation = |(property, process): (&OwnProperty, Option<Pid>)| {
            let shown = &property.property;
            let (name, place) = (&shown.name, self.program.sources.place(property.test.body.span));
            shown.broken(match process.map(|process| system.shown(process)) {
                Some(process) => say!("own-response-false-for", name, place, process),
                None => say!("own-response-false", name, place),
            })
        };
        self.instances(system.network.size()).map(violation).collect()
    }
}

impl Properties {
    /// Returns `None` if `program` has no property that is `wanted`.
    pub(in crate::listing) fn new(
        program: &Arc<Runnable>,
        wanted: impl Fn(&OwnProperty) -> bool,
    ) -> Option<Self> {
        let chosen = program.properties.iter().positions(wanted).collect_vec();
        (!chosen.is_empty()).then(|| Self { program: program.clone(), chosen, meter: None })
    }

    pub(in crate::listing) fn metered(self, meter: &Meter) -> Self {
        Self { meter: Some(meter.clone()), ..self }
    }

    /// The response of `state` to its only `leads to`, at `process` if that is demanded of each.
    pub(in crate::listing) fn response(
        &self,
        process: Pid,
        state: &GlobalState,
    ) -> Result<Response, Violation> {
        let only = &self.program.properties[self.chosen[0]];
        self.evaluating(Site::new(state.system, process), Moment::InResponse, state, |evaluator| {
            self.respond(only, only.process.as_ref().map(|_| process), evaluator)
        })
    }

    /// Whether the condition of its only property is true. Of a `leads to`, that is the right side, at any process.
    pub(in crate::listing) fn is_met(&self, state: &GlobalState) -> bool {
        let only = &self.program.properties[self.chosen[0]];
        let mut up =
            state.system.network.processes().filter(|&process| !state.excused.contains(process));
        self.evaluating(Site::new(state.system, Pid::FIRST), only.moment, state, |evaluator| {
            let mut holds = |process| self.truth(only, &only.test, process, evaluator) == Ok(true);
            if only.process.is_some() {
                up.any(|process| holds(Some(process)))
            } else {
                holds(None)
            }
        })
    }

    fn respond(
        &self,
        own: &OwnProperty,
        process: Option<Pid>,
        evaluator: &mut Evaluator,
    ) -> Result<Response, Violation> {
        let is_down = process
            .zip(evaluator.view)
            .is_some_and(|(process, view)| view.crashed.contains(process));
        let mut holds = |test| self.truth(own, test, process, evaluator);
        Ok(match &own.trigger {
            _ if is_down || holds(&own.test)? => Response::Answered,
            Some(trigger) if holds(trigger)? => Response::Triggered,
            _ => Response::Neither,
        })
    }

    fn all(&self) -> impl Iterator<Item = &OwnProperty> {
        self.chosen.iter().map(|&position| &self.program.properties[position])
    }

    /// The properties that are due at `moment`, but for the invariants of each process alone.
    fn global(&self, moment: Moment) -> impl Iterator<Item = &OwnProperty> {
        self.all().filter(move |property| property.moment == moment && !property.is_local())
    }

    /// Each `leads to`, once for each process if it is demanded of each.
    fn instances(&self, processes: usize) -> impl Iterator<Item = (&OwnProperty, Option<Pid>)> {
        self.global(Moment::InResponse).flat_map(move |chosen| {
            let is_for_each = chosen.process.is_some();
            let indices = 0..if is_for_each { processes } else { 1 };
            indices.map(move |index| (chosen, is_for_each.then(|| Pid::from_index(index))))
        })
    }

    /// Gives `work` an evaluator that sees `state`, with one budget for all that it does.
    fn evaluating<T>(
        &self,
        site: Site,
        moment: Moment,
        state: &GlobalState,
        work: impl FnOnce(&mut Evaluator) -> T,
    ) -> T {
        // A problem's properties are shown statuses in place of processes.
        let variables = |process| {
            let process = (state.process)(process);
            &**process
                .downcast_ref::<Parts>()
                .unwrap_or_else(|| &typed::<Interpreter>(process).variables)
        };
        let is_first = state.shared.is_none() && self.all().any(|own| !own.shared.is_empty());
        // If the first values fail, the run has ended before any property is judged.
        let first = is_first
            .then(|| self.program.first_values(site, true).ok())
            .flatten()
            .unwrap_or_default();
        let shared = state.shared.map_or(&first, |shared| &Call::of(shared).fields);
        let (in_transit, crashed) = (state.in_transit, state.excused);
        let view = View {
            variables: &variables,
            shared,
            in_transit,
            crashed,
            is_invariant: moment == Moment::Always,
        };
        let mut evaluator = Evaluator::new(&self.program, site);
        evaluator.view = Some(&view);
        if self.program.reads_round {
            let rounds = state
                .system
                .network
                .processes()
                .map(|process| typed::<Interpreter>((state.process)(process)).round);
            evaluator.round = rounds.max().unwrap_or(0);
        }
        let result = work(&mut evaluator);
        self.meter.iter().for_each(|meter| meter.add(evaluator.work_done()));
        result
    }

    fn truth(
        &self,
        own: &OwnProperty,
        test: &Function,
        process: Option<Pid>,
        evaluator: &mut Evaluator,
    ) -> Result<bool, Violation> {
        let shared = evaluator.view.map_or(&[][..], |view| view.shared);
        let value = evaluator.settle_constants().and_then(|()| {
            evaluator.apply(
                test,
                own.process.as_slice(),
                &mut Parts::from_iter(process.map(Into::into)),
                shared,
            )
        });
        value.and_then(|value| value.truth()).map_err(|error| {
            let (failure, shown) = (error.on(test.body.span).failure(&self.program), &own.property);
            let sentence = say!("own-property-failed", name = shown.name, failure = failure.text);
            shown.broken(sentence).with_overrun(failure.overrun)
        })
    }

    fn test(&self, property: &OwnProperty, evaluator: &mut Evaluator) -> Judgement {
        let (site, shown) = (evaluator.site, &property.property);
        if self.truth(
            property,
            &property.test,
            property.is_local().then(|| site.me()),
            evaluator,
        )? {
            return Ok(());
        }
        if property.is_reachable {
            return Err(shown.broken(""));
        }
        let (name, place) = (&shown.name, self.program.sources.place(property.test.body.span));
        let sentence = match property.moment {
            Moment::Always if property.is_local() => {
                say!("own-invariant-false-of", name, place, process = site.system.shown(site.me()))
            }
            Moment::Always => say!("own-invariant-false", name, place),
            Moment::Finally => {
                say!("own-finally-false", name, place)
            }
            _ => say!("own-eventually-false", name, place),
        };
        Err(shown.broken(sentence + &evidence::values_read(property, evaluator)))
    }
}
