//! Settles the timing and the liars of a system, and refuses the features that do not go together.

use rand::seq::IteratorRandom;

use super::{Assumption, Spec};
use crate::error::{Error, Result, bail};
use crate::model::random::Stream;
use crate::model::timing::{Daemon, Timing};
use crate::model::{Channels, Fault, PidSet, Scenario, System};
use crate::problem::Problem;

impl Spec {
    pub(crate) fn timing(&self, scenario: &Scenario) -> Timing {
        let assumes = |assumption| self.relies_on(assumption);
        let assumed = match () {
            () if assumes(Assumption::Synchronous) => Daemon::Synchronous,
            () if assumes(Assumption::CentralDaemon) => Daemon::Central,
            () => Daemon::Distributed,
        };
        match () {
            () if assumes(Assumption::SharedState) => Timing::SharedState {
                daemon: scenario.daemon.unwrap_or(assumed),
                is_fair: assumes(Assumption::FairDaemon),
            },
            () if assumes(Assumption::Synchronous) => Timing::Rounds,
            () => Timing::Asynchronous,
        }
    }

    /// `system` must have its roles and its detector already.
    pub(super) fn settle_model(&self, scenario: &Scenario, system: &mut System) -> Result<()> {
        let features = self.features.unwrap_or_default();
        (system.timing, system.has_coins) = (self.timing(scenario), features.tosses);
        system.has_starts = features.starts || system.timing.daemon().is_none();
        system.liars = liars(scenario, system)?;
        system.expects_liars =
            system.most_liars() > 0 || self.tolerances.iter().any(|known| known.0 == Fault::Liar);
        if scenario.daemon.is_some() && system.timing.daemon().is_none() {
            return Err(Error::new(format!("{} sends messages, so it has no daemon", self.name))
                .with_help(
                    "leave out --daemon, which is for a listing that `assumes shared-state`",
                ));
        }
        match self.clash(system) {
            Some((one, other, help)) => {
                Err(Error::new(format!("{one} cannot be combined with {other}")).with_help(help))
            }
            None => Ok(()),
        }
    }

    /// Two features of `system` that do not go together, and what to do about it.
    fn clash(&self, system: &System) -> Option<(&'static str, &'static str, &'static str)> {
        let (features, faults) = (self.features.unwrap_or_default(), system.faults.budgeted());
        let has = |fault| {
            faults.budget[fault] > 0 || self.tolerances.iter().any(|known| known.0 == fault)
        };
        let (is_any, is_rust) = (faults.unlimited.is_some(), self.features.is_none());
        let (has_detector, has_registers) =
            (system.detector.is_some(), system.channels == Channels::Registers);
        let is_about_liars = matches!(
            self.problem,
            Problem::Consensus | Problem::UniformConsensus | Problem::None | Problem::Declared
        );
        let (in_rust, budgets) =
            ("write it as a listing", "give budgets in its place, such as --crashes 1");
        let with_rounds = [
            (is_rust, "an algorithm in Rust", in_rust),
            (
                has(Fault::Restart),
                "restarts",
                "a process that has missed rounds cannot tell which one it is",
            ),
            (is_any, "--faults", budgets),
            (
                has_detector,
                "a failure detector",
                "in rounds, a crash shows as a message that does not come",
            ),
            (
                features.has_responses && (features.has_inputs || system.expects_liars),
                "`whenever`, if there are liars or inputs",
                "state it with `eventually`, or in a problem",
            ),
            (
                has_registers,
                "registers",
                "for variables that neighbours read, write `assumes shared-state`",
            ),
            (
                features.has_owed_inputs,
                "inputs that are owed, such as a release",
                "leave out `synchronous`",
            ),
        ];
        let with_shared_state = [
            (is_rust, "an algorithm in Rust", in_rust),
            (
                system.expects_liars,
                "liars",
                "its faults are its first states, which `var x in SET` gives",
            ),
            (
                is_any || Fault::ALL.into_iter().any(has),
                "faults",
                "its faults are its first states, which `var x in SET` gives",
            ),
            (
                has_detector,
                "a failure detector",
                "a process can read its neighbours, so it needs none",
            ),
            (has_registers, "registers", "it has no channels"),
            (
                features.has_inputs,
                "a problem that has inputs",
                "state what must hold with `eventually` or `invariant`",
            ),
            (
                features.has_history,
                "shared ghosts or a problem's shared variables",
                "processes that move together have no order; read `p.x`",
            ),
            (
                features.tosses
                    && features.chooses
                    && system.timing.daemon() != Some(Daemon::Central),
                "both `toss` and `choose`",
                "use only one of them, or assume `central-daemon`",
            ),
        ];
        let with_liars = [
            (is_rust, "an algorithm in Rust", in_rust),
            (is_any, "--faults", budgets),
            (
                has_detector,
                "a failure detector",
                "a detector cannot tell a liar from a correct process",
            ),
            (has_registers, "registers", "leave out `registers`"),
            (
                !is_about_liars,
                "this built-in problem",
                "it does not say what a liar may cause; solve `consensus`, `byzantine-broadcast` or a problem of your own",
            ),
        ];
        let with_rules = [(
            has_registers,
            "registers",
            "a register holds only its latest message, so nothing can be counted",
        )];
        let models: [(bool, &str, &[_]); 4] = [
            (system.timing == Timing::Rounds, "synchronous rounds", &with_rounds),
            (system.timing.daemon().is_some(), "shared state", &with_shared_state),
            (system.expects_liars, "liars", &with_liars),
            (features.has_rules, "quorum rules", &with_rules),
        ];
        models.into_iter().filter(|model| model.0).find_map(|(_, one, others)| {
            others.iter().find(|other| other.0).map(|&(_, other, help)| (one, other, help))
        })
    }
}

/// The liars that `scenario` names. If it gives only their number, they are drawn by its seed.
fn liars(scenario: &Scenario, system: &System) -> Result<PidSet> {
    let (network, most) = (&system.network, usize::from(scenario.faults.budget[Fault::Liar]));
    if scenario.faults.lying.as_ref().map_or(most, PidSet::len) >= network.size() {
        bail!("at least one process must be no liar");
    }
    let Some(named) = &scenario.faults.lying else {
        let possible = network
            .processes()
            .take_while(|_| most > 0)
            .filter(|&process| system.may_suffer(process, Fault::Liar));
        return Ok(possible
            .sample(&mut Stream::Faults.nth(scenario.seed, 1), most)
            .into_iter()
            .collect());
    };
    match named.iter().find(|&liar| !network.contains(liar)) {
        Some(stranger) => bail!("the liar {stranger} is not in the network"),
        None => Ok(named.clone()),
    }
}
