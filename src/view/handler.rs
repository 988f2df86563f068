//! Answers the page's requests about one algorithm. `docs/view.md` lists the routes.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

use super::checked::Checked;
use super::{Scene, confine};
use crate::api::{Algorithm, Check, Run};
use crate::check::Search;
use crate::draw::figure::{Figure, Format, Options};
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::text::{self, Language};
use crate::trace::Schedule;

/// How many steps "Run on" adds to a run that does not seem to end.
const STEPS_WITHOUT_END: u64 = 100;

/// Seeds each "Run on", so that no two go the same way.
static RUNS_ON: AtomicU64 = AtomicU64::new(1);

#[derive(Clone)]
pub(crate) struct Handler {
    pub(crate) algorithm: Algorithm,
    pub(crate) scenario: Scenario,
    /// The options of the check that the page can start.
    pub(crate) search: Search,
    /// Notes for the user on how the options were read.
    pub(crate) notes: Vec<String>,
}

fn json(answer: impl Serialize) -> Result<String> {
    serde_json::to_string(&answer).map_err(|cause| Error::new(cause.to_string()))
}

impl Handler {
    fn checked(&self) -> Result<Check> {
        let scenario =
            Scenario { faults: self.scenario.faults.budgeted(), ..self.scenario.clone() };
        self.algorithm.check_with(&scenario, &self.search)
    }

    /// The JSON for the route `check`. It has the report of `--json` only if that is in the language spoken,
    /// since a check words its findings as it goes.
    pub(crate) fn check(&self, language_of_json: Language) -> Result<String> {
        json(Checked::new(&self.checked()?, &self.notes, language_of_json == Language::spoken())?)
    }

    /// The JSON for the route `check-json`: the same check, all in the language of its report for `--json`.
    #[cfg(feature = "cli")]
    pub(crate) fn check_in(&self, language: Language) -> Result<String> {
        // Any other thread would speak the program's language.
        let alone = Self { search: self.search.clone().threads(1), ..self.clone() };
        language.during(|| alone.check(language))
    }

    /// The JSON for any other `route`, whose `body` is a schedule.
    pub(crate) fn answer(&self, route: &str, body: &str) -> Result<String> {
        let schedule = &body.parse::<Schedule>()?;
        let (algorithm, scenario) = (&self.algorithm, &self.scenario_of(schedule)?);
        let replayed = || Scene::of(&algorithm.replay(scenario, schedule)?, Vec::new());
        match route.split_once('/').unwrap_or((route, "")) {
            ("offers", "") => json(algorithm.offers(scenario, schedule)?),
            ("replay", "") => json(replayed()?),
            ("resume", "") => json(self.resumed(scenario, schedule, Vec::new())?),
            ("run-on", "") => json(self.run_on(scenario, schedule)?),
            ("draw", file) => json(figure(&replayed()?, Path::new(file))?),
            _ => Err(Error::new(say!("viewer-no-route", route = text::excerpt(route)))),
        }
    }

    /// The run that the page opens on: along `schedule`, or else a simulated one.
    pub(crate) fn first_scene(&self, schedule: Option<&Schedule>) -> Result<Scene> {
        let (algorithm, mut scenario) = (&self.algorithm, self.scenario.clone());
        confine(&mut scenario)?;
        let run = match schedule {
            Some(schedule) => {
                let mut scene = self.resumed(&scenario, schedule, self.notes.clone())?;
                scene.followed = Some(schedule.to_string());
                return Ok(scene);
            }
            // With unbounded requests no simulation would end, so the user takes the steps.
            None if scenario.requests.is_none() => {
                algorithm.replay(&scenario, &algorithm.empty_schedule(&scenario)?)?
            }
            None => algorithm.simulate(&scenario)?,
        };
        Scene::of(&run, self.notes.clone())
    }

    /// The scenario in the header of `schedule`. A counterexample may be on another network, or
    /// have other options, than the first run. The header can never change the algorithm.
    fn scenario_of(&self, schedule: &Schedule) -> Result<Scenario> {
        let mut scenario = match schedule.network() {
            Some(network) => Scenario::new(network.clone()),
            None => self.scenario.clone(),
        };
        scenario.limits = self.scenario.limits.clone();
        schedule.apply_options(&mut scenario, |_| true)?;
        confine(&mut scenario).map(|()| scenario)
    }

    /// Follows as much of `schedule` as the algorithm now allows, and notes where it stopped.
    fn resumed(
        &self,
        scenario: &Scenario,
        schedule: &Schedule,
        mut notes: Vec<String>,
    ) -> Result<Scene> {
        let replay = |lines| self.algorithm.replay(scenario, &schedule.prefix(lines));
        let refusal = match self.algorithm.replay(scenario, schedule) {
            Ok(run) => return Scene::of(&run, notes),
            Err(refusal) => refusal,
        };
        let lengths = Vec::from_iter(1..=schedule.steps().count());
        let possible = lengths.partition_point(|&lines| replay(lines).is_ok());
        let (run, cause) = (replay(possible)?, schedule.cause(&refusal));
        notes.push(match possible == lengths.len() {
            true => say!("scene-cycle-broken", cause),
            false => say!("scene-stops-sooner", step = run.steps(), cause),
        });
        Scene::of(&run, notes)
    }

    /// Follows `schedule`, then takes random steps: to the end, or just a few if it does not end.
    fn run_on(&self, scenario: &Scenario, schedule: &Schedule) -> Result<Scene> {
        let (algorithm, seed) = (&self.algorithm, RUNS_ON.fetch_add(1, Ordering::Relaxed));
        let taken = algorithm.replay(scenario, schedule)?.steps();
        let for_at_most = |more: u64| -> Result<(Run, bool)> {
            let mut limited = scenario.clone();
            limited.limits.steps = limited.limits.steps.map(|most| most.min(taken + more));
            let run = algorithm.replay(scenario, &algorithm.run_on(&limited, schedule, seed)?)?;
            let is_cut = Some(run.steps()) == limited.limits.steps && !run.is_over();
            Ok((run, is_cut))
        };
        let ample = 10_000 + 100 * scenario.network.link_count() as u64;
        if scenario.requests.is_some()
            && let (run, false) = for_at_most(ample)?
        {
            return Scene::of(&run, Vec::new());
        }
        let (run, is_cut) = for_at_most(STEPS_WITHOUT_END)?;
        let added = run.steps().saturating_sub(taken);
        let note = is_cut.then(|| say!("scene-no-end", n = added));
        Scene::of(&run, Vec::from_iter(note))
    }
}

/// What `jeton draw -o FILE` writes, with `--network` if the file is called `network`.
fn figure(scene: &Scene, file: &Path) -> Result<String> {
    let options =
        Options { network: file.with_extension("") == Path::new("network"), ..Options::default() };
    let format = Format::of(file)?;
    if format == Format::Html {
        return Err(Error::new(say!("viewer-draws-no-page")));
    }
    let figure = Figure::new(&scene.recording, &scene.places, &options, format)?;
    Ok(figure.document(figure.frames().end - 1))
}
