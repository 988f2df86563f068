//! A problem that only a global history can judge, in a run and in a search.

use std::borrow::Cow;
use std::sync::Arc;

use crate::api::Listing;
use crate::check::Search;
use crate::check::finding::Answer;
use crate::model::limits::Watch;
use crate::model::wording::Wording;
use crate::model::{Announcement, Pid, PidSet, Scenario};
use crate::problem::rules::{BuiltIn, Rules};
use crate::problem::{Class, Descriptor, Judgement, Observed, Outcome, Property, Task};

const IN_ORDER: Property = Property {
    name: Cow::Borrowed("in-order"),
    description: Wording::Text(String::new()),
    class: Class::Safety,
};

/// No status remembers anything, so only the history tells two orders of announcements apart.
struct InOrder(Task);

impl BuiltIn for InOrder {
    fn new(task: Task) -> Self {
        Self(task)
    }

    fn properties(_: &Task) -> Vec<Property> {
        vec![IN_ORDER]
    }
}

impl Rules for InOrder {
    type Status = ();
    type Tally = ();
    /// The latest process to have announced.
    type History = Option<Pid>;

    fn task(&self) -> &Task {
        &self.0
    }

    fn announce(&self, _: Pid, (): &mut (), _: &Announcement) -> Judgement {
        Ok(())
    }

    fn record(&self, latest: &mut Option<Pid>, step: Observed) -> Judgement {
        match latest.replace(step.process) > Some(step.process) {
            true => Err(IN_ORDER.broken("A lower process came later.")),
            false => Ok(()),
        }
    }

    fn may_violate(&self, (): &()) -> bool {
        false
    }

    fn in_the_end(&self, _: &[()], _: &PidSet) -> Judgement {
        Ok(())
    }

    fn outcome(&self, _: &[()]) -> Outcome {
        Outcome::None
    }
}

/// The property that the search finds broken, as the simulator's replay of its schedule names it.
fn broken(handlers: &str) -> Option<String> {
    let text = format!("algorithm a\nsolves election\nmessage Go\n{handlers}");
    let algorithm = Listing::new(&text).compile().unwrap();
    let mut job = algorithm.job(&Scenario::new("path:3".parse().unwrap())).unwrap();
    let problem = &const { Descriptor::new::<InOrder>("in-order", "dans-l-ordre") };
    job.task = Task { problem, system: Arc::clone(&job.task.system), ..job.task };
    let watch = &mut Watch::start(&job.scenario.limits);
    let finding =
        super::case(&algorithm, &job, &Search::new().costs(), 1000).check(None, watch).unwrap();
    let Answer::Violated(schedule) = finding.answer else {
        assert_eq!(finding.costs.unwrap().max_messages(), Some(2));
        return None;
    };
    let replayed = algorithm.engines.run(&job, Some(&schedule), None).unwrap();
    Some(replayed.violations().next().unwrap().property().to_owned())
}

#[test]
fn a_global_history_is_part_of_each_state() {
    let relay = "on Go:\n announce leader(1)\n if me < n: send Go to me + 1\non start:\n if me = 1: send Go to 2";
    assert_eq!(broken(relay), None);
    assert_eq!(broken(&format!("{relay}\n if me = 1: announce leader(1)")), None);
    assert_eq!(broken("on start: announce leader(1)").as_deref(), Some("in-order"));
    let racing = "on Go: announce leader(1)\non start:\n if me = 2: send Go to neighbours";
    assert_eq!(broken(racing).as_deref(), Some("in-order"));
}
