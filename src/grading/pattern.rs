//! Looks for a run of a submission whose pattern of messages no run of the model has.
//!
//! The remark casts doubt on a student, so it rests on evidence alone: one whole run of the submission, against a
//! complete search of the model in the same case.

use std::cmp::Reverse;
use std::time::Duration;

use itertools::{Itertools, iproduct};

use crate::api::Algorithm;
use crate::check::plan::traffic::Traffic;
use crate::model::limits::Watch;
use crate::model::value::Value;
use crate::model::{Pid, Scenario, System};
use crate::simulate::{Ending, Job};
use crate::text;
use crate::trace::{Cause, Event, Observer};

/// How many runs of the submission are tried, and how long each and all may be.
const RUNS: u64 = 16;
const MAX_STEPS: u64 = 2000;
const MAX_TIME: Duration = Duration::from_secs(2);

/// A sender and a receiver.
type Channel = (Pid, Pid);

impl Observer for Traffic {
    fn wants_variables(&self) -> bool {
        false
    }

    fn created(&mut self, _: Pid, _: Vec<Value>, _: Value) {}

    fn event(&mut self, event: Event) {
        if let Cause::Input(input) = event.cause {
            self.add_input(event.process, input);
        }
        event.sent.iter().for_each(|message| self.add_message(message.from, message.to));
    }
}

/// A sentence on how the messages of `submission` differ from its model's, if they are shown to.
pub(super) fn remark(submission: &Algorithm, scenario: &Scenario) -> Option<String> {
    let (mut case, of_model) = submission.definition.model.as_ref()?.traffic(scenario)?;
    (case.limits.steps, case.limits.time) = (Some(MAX_STEPS), Some(MAX_TIME));
    let (job, mut watch) = (submission.job(&case).ok()?, Watch::start(&case.limits));
    for seed in 0..RUNS {
        watch.look_again().ok()?;
        // The system keeps the ids and the proposals that the scenario's own seed gave it.
        let job = Job { scenario: case.clone().seed(seed), ..job.clone() };
        let mut own = Traffic::new(case.network.size());
        let run = submission.engines.run(&job, None, Some(&mut own)).ok();
        run.filter(|run| run.ending == Ending::Finished && !run.has_failed())?;
        let comparable = of_model.iter().filter(|other| other.has_inputs_of(&own)).collect_vec();
        if !comparable.is_empty() && !comparable.contains(&&own) {
            return Some(difference(&job.task.system, &own, &comparable));
        }
    }
    None
}

/// Says what sets `own` apart from all of `others`.
fn difference(system: &System, own: &Traffic, others: &[&Traffic]) -> String {
    let network = text::excerpt(system.network.title());
    let processes = system.network.processes().collect_vec();
    let mut channels = iproduct!(processes.clone(), processes).collect_vec();
    let sending = |channel @ (from, to): Channel| {
        let (from, to) = (system.shown(from), system.shown(to));
        say!("pattern-sends", from, to, n = own.messages(channel))
    };
    let ranges = channels.iter().filter_map(|&channel| {
        let (least, most) =
            others.iter().map(|other| other.messages(channel)).minmax().into_option()?;
        let sent = own.messages(channel);
        Some((sent.abs_diff(sent.clamp(least, most)), channel, least, most))
    });
    if let Some((1.., channel, least, most)) = ranges.min_by_key(|range| Reverse(range.0)) {
        let sends = sending(channel);
        return match least == most {
            true => say!("pattern-against-number", network, sends, n = most),
            false => say!("pattern-against-range", network, sends, least, most),
        };
    }
    // No number is out of its range, so keep as few channels as are impossible together.
    for position in (0..channels.len()).rev() {
        let channel = channels.remove(position);
        let agrees =
            |other: &&Traffic| channels.iter().all(|&one| other.messages(one) == own.messages(one));
        if others.iter().any(agrees) {
            channels.insert(position, channel);
        }
    }
    let sends = text::list(channels.into_iter().map(sending), usize::MAX);
    say!("pattern-against-all", network, sends)
}
