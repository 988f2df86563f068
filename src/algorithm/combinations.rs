//! Settles the timing and the liars of a system, and refuses the features that do not go together.

use rand::seq::IteratorRandom;

use super::{Assumption, Spec};
use crate::error::{Error, Result, refuse};
use crate::model::random::Stream;
use crate::model::timing::{Daemon, Timing};
use crate::model::{Channels, Fault, PidSet, Scenario, System};
use crate::problem::Problem;
use crate::text::Phrase;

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
            return Err(Error::new(say!("daemon-with-messages", name = self.name))
                .with_help(say!("daemon-with-messages-help")));
        }
        match self.clash(system) {
            Some((one, other, help)) => {
                Err(Error::new(say!("features-clash", one, other)).with_help(help.to_string()))
            }
            None => Ok(()),
        }
    }

    /// Two features of `system` that do not go together, and what to do about it.
    fn clash(&self, system: &System) -> Option<(Phrase, Phrase, Phrase)> {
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
        let (in_rust, budgets) = (phrase!("clash-rust-help"), phrase!("clash-unlimited-help"));
        let with_rounds = [
            (is_rust, phrase!("feature-rust"), in_rust),
            (
                has(Fault::Restart),
                phrase!("feature-restarts"),
                phrase!("clash-rounds-restarts-help"),
            ),
            (is_any, phrase!("feature-unlimited"), budgets),
            (has_detector, phrase!("feature-detector"), phrase!("clash-rounds-detector-help")),
            (
                features.has_responses && (features.has_inputs || system.expects_liars),
                phrase!("feature-whenever"),
                phrase!("clash-rounds-whenever-help"),
            ),
            (has_registers, phrase!("feature-registers"), phrase!("clash-rounds-registers-help")),
            (
                features.has_owed_inputs,
                phrase!("feature-owed-inputs"),
                phrase!("clash-rounds-owed-inputs-help"),
            ),
        ];
        let with_shared_state = [
            (is_rust, phrase!("feature-rust"), in_rust),
            (system.expects_liars, phrase!("feature-liars"), phrase!("clash-shared-faults-help")),
            (
                is_any || Fault::ALL.into_iter().any(has),
                phrase!("feature-faults"),
                phrase!("clash-shared-faults-help"),
            ),
            (has_detector, phrase!("feature-detector"), phrase!("clash-shared-detector-help")),
            (has_registers, phrase!("feature-registers"), phrase!("clash-shared-registers-help")),
            (features.has_inputs, phrase!("feature-inputs"), phrase!("clash-shared-inputs-help")),
            (
                features.has_history,
                phrase!("feature-history"),
                phrase!("clash-shared-history-help"),
            ),
            (
                features.tosses
                    && features.chooses
                    && system.timing.daemon() != Some(Daemon::Central),
                phrase!("feature-toss-and-choose"),
                phrase!("clash-shared-draws-help"),
            ),
        ];
        let with_liars = [
            (is_rust, phrase!("feature-rust"), in_rust),
            (is_any, phrase!("feature-unlimited"), budgets),
            (has_detector, phrase!("feature-detector"), phrase!("clash-liars-detector-help")),
            (has_registers, phrase!("feature-registers"), phrase!("clash-liars-registers-help")),
            (
                !is_about_liars,
                phrase!("feature-built-in-problem"),
                phrase!("clash-liars-problem-help"),
            ),
        ];
        let with_rules =
            [(has_registers, phrase!("feature-registers"), phrase!("clash-rules-registers-help"))];
        let models: [(bool, Phrase, &[_]); 4] = [
            (system.timing == Timing::Rounds, phrase!("feature-rounds"), &with_rounds),
            (system.timing.daemon().is_some(), phrase!("feature-shared-state"), &with_shared_state),
            (system.expects_liars, phrase!("feature-liars"), &with_liars),
            (features.has_rules, phrase!("feature-quorum-rules"), &with_rules),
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
        refuse!("all-are-liars");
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
        Some(stranger) => refuse!("liar-outside-network", stranger),
        None => Ok(named.clone()),
    }
}
