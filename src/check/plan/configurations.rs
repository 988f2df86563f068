//! Lists the configurations of a small system with shared state, for a figure.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cases::Case;
use super::definition::Definition;
use super::lockstep::Stride;
use crate::check::Search;
use crate::check::finding::Halt;
use crate::check::graph::traversal::Graph;
use crate::check::search::explore::Progress;
use crate::check::workers::Workers;
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::model::limits::{Limit, Watch};
use crate::model::options;
use crate::trace::configurations::{Configuration, Configurations};

/// No figure can show more.
const MAX_CONFIGURATIONS: u64 = 5000;

impl Definition {
    /// The labels give the variables that are `shown`, or by default all of them.
    pub(crate) fn configurations(
        &self,
        scenario: &Scenario,
        shown: &[String],
    ) -> Result<Configurations> {
        let (job, workers) = (&self.job(scenario)?, &Workers::new(scenario.limits.host, Some(1)));
        let (Some(listing), Some(_)) = (&self.listing, job.task.system.timing.daemon()) else {
            return Err(Error::new(say!("configurations-with-messages", name = self.spec.name))
                .with_help(say!(
                    "configurations-with-messages-help",
                    line = self.assumption("shared-state")
                )));
        };
        let all = listing.variables().map(str::to_owned).collect_vec();
        if let Some(unknown) = shown.iter().find(|name| !all.contains(name)) {
            let message = |name: &str| say!("configurations-no-such-variable", name);
            return Err(options::unknown(message, unknown, &all).at("--show"));
        }
        let case = Case {
            job,
            code: &*self.code,
            search: &Search::new(),
            workers,
            max_states: MAX_CONFIGURATIONS,
        };
        case.configurations(if shown.is_empty() { all } else { shown.to_vec() }, &self.spec.name)
            .map_err(|halt| match halt {
                Halt::Refused(error) => error,
                Halt::Limit(Limit::States(n)) => Error::new(say!("configurations-too-many", n))
                    .with_help(say!("configurations-too-many-help")),
                Halt::Limit(limit) => Error::new(say!("configurations-at-limit", limit)),
            })
    }
}

impl Case<'_> {
    fn configurations(&self, variables: Vec<String>, name: &str) -> Result<Configurations, Halt> {
        let (system, watch) = (&self.job.task.system, &mut Watch::start(&self.job.scenario.limits));
        let mut recorded = self.recorded(Stride::Step, false);
        recorded.is_judged = false;
        if recorded.begin(system, self.max_states, watch)?.is_some()
            || !matches!(
                recorded.advance(u64::MAX, self.max_states, false, watch)?,
                Progress::Exhausted
            )
        {
            return Err(Error::new(say!("configurations-step-fails"))
                .with_help(say!("configurations-step-fails-help"))
                .into());
        }
        let (graph, locals) = (Graph::new(&recorded, watch)?, &recorded.locals);
        let parts = |state| {
            graph
                .snapshot(state)
                .into_iter()
                .flat_map(|snapshot| snapshot.contents)
                .map(|part| locals.local(part.0))
        };
        let has_started = |state| parts(state).all(|local| !local.lifecycle.is_unstarted());
        let states = (0..recorded.len() as u32).filter(|&state| has_started(state)).collect_vec();
        let positions: FxHashMap<u32, usize> = states.iter().copied().zip(0..).collect();
        let mut groups = Vec::new();
        graph.components(
            states.iter().copied(),
            |_| true,
            |members, _| {
                groups.push(members.iter().map(|member| positions[member]).collect());
                Ok(())
            },
        )?;
        let values = |own| {
            let own = locals.handlers.value(own);
            let shown = own
                .fields()
                .into_iter()
                .filter(|field| variables.iter().any(|name| name == field.0));
            shown.map(|field| field.1.text(&|process| system.shown(process))).join(",")
        };
        let configuration = |&state| {
            let targets =
                graph.edges(state)?.into_iter().filter_map(|edge| Some(positions[&edge.to?]));
            Ok(Configuration {
                label: parts(state).map(|local| values(local.variables)).join(" "),
                is_legitimate: self.job.stabilises() && graph.is_legitimate(state),
                successors: targets.unique().collect(),
            })
        };
        let all = states.iter().map(configuration).collect::<Result<_, Halt>>()?;
        let title = say!(
            "configurations-title",
            name,
            network = system.network.title(),
            daemon = system.timing.daemon().unwrap_or_default()
        );
        Ok(Configurations { title, variables, all, groups })
    }
}
