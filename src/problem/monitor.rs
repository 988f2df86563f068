//! Follows one run, and judges it by a problem's rules.

use super::{Judgement, NO_ERROR, Outcome, Property, Rules, TERMINATION, Task, WithRules};
use crate::memory;
use crate::model::{Announcement, Input, Pid};

/// The statuses of all processes, under any problem's rules.
pub(crate) trait Monitor {
    fn properties(&self) -> Vec<Property>;
    fn next_input(&self, process: Pid) -> Option<Input>;
    /// Takes in one step: its input, if it is one, then its announcements.
    fn observe(
        &mut self,
        process: Pid,
        input: Option<Input>,
        announced: &[Announcement],
    ) -> Judgement;
    fn in_the_end(&self) -> Judgement;
    fn outcome(&self) -> Outcome;
    fn prefetch(&self, process: Pid);
}

impl Task {
    pub(crate) fn monitor(&self) -> Box<dyn Monitor> {
        struct Build;
        impl WithRules for Build {
            type Output = Box<dyn Monitor>;

            fn apply<R: Rules>(self, rules: R) -> Box<dyn Monitor> {
                Box::new(Statuses::new(rules))
            }
        }
        self.with_rules(Build)
    }
}

struct Statuses<R: Rules> {
    rules: R,
    statuses: Vec<R::Status>,
    tally: R::Tally,
}

impl<R: Rules> Statuses<R> {
    fn new(rules: R) -> Self {
        let statuses = memory::filled(R::Status::default(), rules.system().network.size());
        Self { rules, statuses, tally: R::Tally::default() }
    }
}

impl<R: Rules> Monitor for Statuses<R> {
    fn properties(&self) -> Vec<Property> {
        let mut properties = self.rules.properties();
        let must_end = self.rules.task().must_end && !self.rules.system().is_unbounded();
        properties.extend(must_end.then_some(TERMINATION));
        properties.push(NO_ERROR);
        properties
    }

    fn next_input(&self, process: Pid) -> Option<Input> {
        self.rules.next_input(process, &self.statuses[process.index()])
    }

    fn observe(
        &mut self,
        process: Pid,
        input: Option<Input>,
        announced: &[Announcement],
    ) -> Judgement {
        let status = &mut self.statuses[process.index()];
        let old = status.clone();
        self.rules.fold(process, status, input, announced)?;
        if *status != old && self.rules.tally(&mut self.tally, &old, status) {
            return self.rules.always(&self.statuses);
        }
        Ok(())
    }

    fn in_the_end(&self) -> Judgement {
        if self.rules.is_settled(&self.tally) {
            Ok(())
        } else {
            self.rules.in_the_end(&self.statuses)
        }
    }

    fn prefetch(&self, process: Pid) {
        memory::prefetch(&self.statuses, process.index());
    }

    fn outcome(&self) -> Outcome {
        self.rules.outcome(&self.statuses)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::RngExt;

    use super::*;
    use crate::model::random::{Random, Stream};
    use crate::model::{Scenario, System};
    use crate::problem::Problem;

    /// Feeds a monitor random events, and says whether they broke `always`.
    struct AgainstPlain(Random);

    impl WithRules for AgainstPlain {
        type Output = bool;

        fn apply<R: Rules>(mut self, rules: R) -> bool {
            let mut monitor = Statuses::new(rules);
            for _ in 0..40 {
                let [process, other] = [(); 2].map(|()| Pid::new(self.0.random_range(1..=3)));
                let input = monitor.next_input(process).filter(|_| self.0.random());
                let announced = [
                    Announcement::Informed,
                    Announcement::Done,
                    Announcement::Parent(other),
                    Announcement::Parent(Pid::FIRST),
                    Announcement::Children([other].into_iter().collect()),
                    Announcement::Inside,
                    Announcement::Leader(other.number().into()),
                ];
                let what = &announced[self.0.random_range(0..7u8) as usize];
                let mut status = monitor.statuses[process.index()].clone();
                input.into_iter().for_each(|input| monitor.rules.input(&mut status, input));
                if monitor.rules.announce(process, &mut status, what).is_err() {
                    continue;
                }
                let judged = monitor.observe(process, input, std::slice::from_ref(what));
                assert_eq!(judged, monitor.rules.always(&monitor.statuses));
                if judged.is_err() {
                    return true;
                }
                assert_eq!(monitor.in_the_end(), monitor.rules.in_the_end(&monitor.statuses));
            }
            false
        }
    }

    #[test]
    fn tallies_hide_nothing_that_the_plain_predicates_see() {
        for problem in [
            Problem::Broadcast,
            Problem::BreadthFirstTree,
            Problem::MutualExclusion,
            Problem::Election,
        ] {
            let scenario = Scenario::new("complete:3".parse().unwrap()).requests(3);
            let system = Arc::new(System::new(&scenario, problem.needs()).unwrap());
            let task = Task { problem, system, promises_done: true, must_end: true };
            let broken = |&seed: &u64| task.with_rules(AgainstPlain(Stream::Choices.seeded(seed)));
            assert!((0..500).filter(broken).count() > 50, "{problem}");
        }
    }
}
