//! From the options to what is checked: one algorithm with its scenario, or several by name.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::options::Check;
use crate::api::Algorithm;
use crate::check::{Family, Search};
use crate::cli::choice::{Choice, PLACE};
use crate::cli::{draw, output};
use crate::error::{Error, Result, refuse};
use crate::grading::Roll;
use crate::grading::submissions::Finder;
use crate::model::Scenario;
use crate::model::limits::Limits;

pub(super) struct Plan<'a> {
    pub(super) name: &'a str,
    pub(super) algorithm: Algorithm,
    pub(super) scenario: Scenario,
    pub(super) search: Search,
    /// A note on how the network was read.
    pub(super) note: Option<String>,
}

pub(super) enum Subjects<'a> {
    One(Box<Plan<'a>>),
    Several(Roll),
}

impl Check {
    pub(super) fn plan(
        &self,
        algorithms: &[Algorithm],
        interrupted: &Arc<AtomicBool>,
    ) -> Result<Subjects<'_>> {
        let only = if let [only] = &self.algorithms[..] { only.to_str() } else { None };
        self.choice.follow(algorithms, only.unwrap_or_default());
        let outputs = [
            ("--save", &self.save),
            ("--trace", &self.trace),
            ("--draw", &self.draw),
            ("--save-worst", &self.save_worst),
            ("--witness", &self.witness),
        ];
        let inputs = [
            ("--on", self.on.as_ref().map(PathBuf::from)),
            ("the listing", self.algorithms.first().cloned()),
            ("--like", self.choice.like.as_ref().map(PathBuf::from)),
        ];
        output::check_distinct(&inputs, &outputs)?;
        self.draw.as_deref().map(draw::check_format).transpose()?;
        let (mut roll, mut wants_rows) =
            (Roll::default(), self.csv || self.feedback.is_some() && self.grade.is_none());
        let finder = Finder::new(self.feedback.as_deref(), self.algorithms.len() == 1);
        for name in &self.algorithms {
            let is_known =
                name.to_str().is_some_and(|name| Algorithm::find(algorithms, name).is_ok());
            let found = match &self.choice.exec {
                _ if self.grade.is_some() => false,
                Some(command) if !command.contains(PLACE) => false,
                Some(command) => {
                    finder.add_programs(name, command.contains(&format!("{PLACE}/")), &mut roll)?
                }
                None => !is_known && finder.add(name, &mut roll)?,
            };
            if found {
                wants_rows = true;
            } else {
                roll.add_named(name);
            }
        }
        if self.algorithms.is_empty() && wants_rows {
            refuse!("checking-rows-need-files", place = PLACE);
        }
        let (names @ ([] | [_]), false) = (self.algorithms.as_slice(), wants_rows) else {
            if let Some((flag, _)) = outputs.iter().find(|(_, path)| path.is_some()) {
                refuse!("checking-flag-takes-one", flag);
            }
            if roll.submissions.is_empty() {
                refuse!("checking-no-listing");
            }
            return self.choice.model(algorithms).map(|_| Subjects::Several(roll));
        };
        let unreadable = |name: &PathBuf| {
            Error::new(say!("checking-name-not-unicode"))
                .with_help(say!("checking-name-not-unicode-help"))
                .at(name.display())
        };
        let name =
            names.first().map_or(Ok(""), |name| name.to_str().ok_or_else(|| unreadable(name)))?;
        let limits = Limits { interrupted: Some(interrupted.clone()), ..self.limiting.limits() };
        let algorithm = Choice { is_quiet: self.grade.is_some(), ..self.choice.clone() }
            .algorithm(algorithms, name, &limits)?;
        self.plan_one(name, algorithm).map(|plan| Subjects::One(plan.into()))
    }

    fn plan_one<'a>(&self, name: &'a str, algorithm: Algorithm) -> Result<Plan<'a>> {
        let given = Search::given(|option| {
            self.setting.gives(option) || option == "on" && self.on.is_some()
        });
        let mut search = Search {
            costs: self.costs || self.save_worst.is_some(),
            explains: self.explain,
            plain: self.no_reduction,
            threads: self.threads.map(usize::from),
            max_states: self.max_states,
            random_runs: self.random,
            family: self.on.as_deref().map(Family::named).transpose()?.flatten(),
            effort: self.effort.unwrap_or(given.effort),
            backlog: self.backlog.map(usize::from),
            ..given
        };
        let description = (search.family.map(Family::stand_in))
            .or_else(|| self.on.clone())
            .unwrap_or_else(|| algorithm.spec().default_network());
        let loaded = self.reading.load(&description, self.setting.seed()?)?;
        let mut scenario = algorithm.spec().scenario(loaded.network);
        let mut setting = self.setting.clone();
        search.all_ids =
            setting.ids.take_if(|ids| ids.trim().eq_ignore_ascii_case("all")).is_some();
        setting.apply(&mut scenario)?;
        self.limiting.apply(&mut scenario);
        Ok(Plan { name, algorithm, scenario, search, note: loaded.note })
    }
}
