//! An algorithm as a check sees it: what it declares, its code, and its own properties.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use crate::algorithm::Spec;
use crate::check::Mode;
use crate::check::finding::Finding;
use crate::check::random::Growth;
use crate::check::space::handlers::Handlers;
use crate::error::{Error, Result};
use crate::listing::Compiled;
use crate::model::Fault;
use crate::model::Scenario;
use crate::model::limits::Watch;
use crate::model::message::Vocabulary;
use crate::problem::{Descriptor, OwnProperties};
use crate::simulate::{Job, Summary};
use crate::text;
use crate::trace::Schedule;

/// What a check does with an algorithm's code, whatever the type of its processes.
pub(crate) trait Code: Send + Sync {
    fn handlers<'a>(&'a self, job: &'a Job, mode: Mode) -> Box<dyn Handlers + 'a>;
    fn sample(&self, job: &Job, runs: Range<u64>, watch: &mut Watch) -> Result<Finding>;
    fn growth(&self, job: &Job) -> Option<Growth>;
    fn channels_grow(&self, job: &Job, watch: &mut Watch) -> bool;
    fn replay(&self, job: &Job, schedule: &Schedule) -> Result<Summary>;
}

#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) spec: Spec,
    pub(crate) code: Arc<dyn Code>,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) own: Vec<Arc<dyn OwnProperties>>,
    /// The condition of each `reachable` property, as if it were an invariant.
    pub(crate) reachable: Vec<Arc<dyn OwnProperties>>,
    /// The condition of each `chance`, in the same way.
    pub(crate) chances: Vec<Arc<dyn OwnProperties>>,
    /// `None` for an algorithm in Rust.
    pub(crate) listing: Option<Arc<Compiled>>,
    /// The algorithm that a listing is judged like.
    pub(crate) model: Option<Arc<Definition>>,
}

/// A schedule that a search has found, with the result of replaying it in the simulator.
#[derive(Clone, Debug)]
pub(crate) struct Replayed {
    pub(crate) job: Job,
    pub(crate) schedule: Schedule,
    pub(crate) summary: Summary,
}

impl Definition {
    pub(crate) fn new(spec: Spec, code: Arc<dyn Code>, vocabulary: Vocabulary) -> Self {
        let (own, reachable, chances, listing, model) = Default::default();
        Self { spec, code, vocabulary, own, reachable, chances, listing, model }
    }

    pub(crate) fn problem(&self) -> &'static Descriptor {
        self.spec.problem.descriptor()
    }

    pub(crate) fn uses_weights(&self) -> bool {
        self.problem().uses_weights
            || self.listing.as_ref().is_some_and(|listing| listing.reads_weights())
    }

    /// How its listing writes a keyword.
    pub(super) fn spell(&self, key: &'static str) -> &'static str {
        self.listing.as_ref().map_or(key, |listing| listing.spell(key))
    }

    /// The line by which its listing would state an assumption.
    pub(super) fn assumption(&self, key: &'static str) -> String {
        self.listing
            .as_ref()
            .map_or_else(|| format!("assumes {key}"), |listing| listing.assumption(key))
    }

    /// This algorithm without its `reachable` properties, which no single case has to satisfy, and its `chance`s.
    pub(super) fn without_goals(&self) -> Self {
        Self { reachable: Vec::new(), chances: Vec::new(), ..self.clone() }
    }

    /// The listing that says which faults are tolerated: its model's, or else its own.
    pub(super) fn claims(&self) -> Option<&Compiled> {
        self.model.as_deref().unwrap_or(self).listing.as_deref()
    }

    pub(crate) fn job(&self, scenario: &Scenario) -> Result<Job> {
        let mut task = self.spec.task(scenario)?;
        task.shared_ghosts = self.listing.as_ref().and_then(|listing| listing.shared_ghosts());
        if let Some(claims) = self.claims()
            && !self.spec.roles.is_empty()
        {
            task.system.share_crashes(claims.bounds_by_role(Fault::Crash, &task.system)?);
        }
        self.listing.iter().try_for_each(|listing| listing.check_domains(&task.system))?;
        let properties =
            self.own.iter().flat_map(|own| own.properties()).chain(task.properties()).collect_vec();
        let declared = self.spec.declaration.iter().flat_map(|problem| problem.reachable());
        let declared = declared.filter(|goal| self.spec.sought.as_deref() != Some(&goal.name));
        let reachable = self
            .reachable
            .iter()
            .flat_map(|condition| condition.properties())
            .chain(declared)
            .collect_vec();
        if let Some(name) =
            properties.iter().chain(&reachable).map(|property| &property.name).duplicates().next()
        {
            return Err(Error::new(say!("property-name-of-problem", name))
                .with_help(say!("property-name-of-problem-help")));
        }
        Ok(Job {
            origin: self.spec.origin.clone(),
            own: self.own.clone(),
            chances: Vec::new(),
            properties,
            task,
            scenario: scenario.clone(),
            vocabulary: self.vocabulary.clone(),
            stamps: self.listing.as_ref().map(|listing| listing.stamps()).unwrap_or_default(),
            never_quiesces: false,
            features: self.spec.features.unwrap_or_default(),
            symmetry: self.listing.as_ref().and_then(|listing| listing.symmetry.clone()),

            names_senders: self
                .listing
                .as_ref()
                .map(|listing| listing.names_senders())
                .unwrap_or_default(),
        })
    }

    pub(super) fn replay(&self, scenario: &Scenario, schedule: Schedule) -> Result<Replayed> {
        let job = self.job(scenario)?.without_limits();
        Ok(Replayed { summary: self.code.replay(&job, &schedule)?, job, schedule })
    }

    /// What a reader should know about `job`, whatever its verdict.
    pub(crate) fn notes(&self, job: &Job) -> Vec<String> {
        let system = &job.task.system;
        let (mut notes, network) = (self.spec.notes(system), &system.network);
        if !self.problem().is_stated {
            let judged =
                text::list(job.properties.iter().map(|property| format!("`{}`", property.name)), 6);
            notes.push(say!("note-no-problem", judged));
        }
        notes.extend(self.listing.iter().flat_map(|listing| listing.omissions()));
        let numbered = |number| say!("note-number-of", name = network.shown(number), number);
        if !system.roles.is_empty() && self.model.is_none() {
            notes.push(say!(
                "note-numbers",
                numbers = text::list(network.processes().map(numbered), 8)
            ));
        } else if self.listing.as_ref().is_some_and(|listing| !listing.names_processes())
            && let Some(named) = network.processes().find(|&p| network.shown(p) != p.to_string())
        {
            notes.push(say!("note-numbers", numbers = numbered(named)));
        }
        notes
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec.name.fmt(f)
    }
}
