//! What may go wrong: at random in a run, or within a budget in a check.

use std::fmt::Display;
use std::ops::{Index, IndexMut};

use super::PidSet;
use super::options::{whole, words};
use super::{Network, Pid, name};
use crate::error::{Error, Result, refuse};
use crate::text::{self, Phrase};

/// The most faults of one kind in a budget.
const MAX_FAULTS: u8 = 100;

/// A kind of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// A message is lost.
    Lose,
    /// A message is doubled.
    Duplicate,
    /// A process stops.
    Crash,
    /// A process that has crashed is made anew.
    Restart,
    /// A process is Byzantine: it runs no code, and may send anything.
    Liar,
}

words!(
    Fault,
    |name| say!("no-such-fault", name),
    Lose = "lose",
    Duplicate = "duplicate",
    Crash = "crash",
    Restart = "restart",
    Liar = "liar"
);

/// For each kind of fault, the option that sets its budget and its count in a report.
const ROWS: ByFault<(&str, Phrase)> = [
    ("losses", phrase!("n-losses")),
    ("duplicates", phrase!("n-duplicates")),
    ("crashes", phrase!("n-crashes")),
    ("restarts", phrase!("n-restarts")),
    ("liars", phrase!("n-liars")),
];

/// One value for each kind of fault, in the order of [`Fault::ALL`].
pub(crate) type ByFault<T> = [T; 5];

impl Fault {
    pub(crate) const ALL: ByFault<Self> =
        [Self::Lose, Self::Duplicate, Self::Crash, Self::Restart, Self::Liar];

    pub(crate) fn option(self) -> &'static str {
        ROWS[self as usize].0
    }

    /// Such as `2 crashes`.
    pub(crate) fn counted(self, times: impl Display) -> String {
        ROWS[self as usize].1.counted(times)
    }

    pub(crate) fn is_of_channel(self) -> bool {
        matches!(self, Self::Lose | Self::Duplicate)
    }
}

/// What a crash does to the messages that its process has sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrashLoses {
    /// They all arrive.
    Nothing,
    /// Each may arrive or not; on a FIFO channel, a prefix does. A process may also crash before it starts.
    #[default]
    InFlight,
}

words!(
    CrashLoses,
    |name| say!("no-such-crash-effect", name),
    Nothing = "nothing",
    InFlight = "in-flight"
);

/// The faults of which a check allows any number at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unlimited {
    /// Losses, duplicates and reorderings.
    Channels,
    /// Crashes and restarts as well.
    All,
}

words!(Unlimited, |name| say!("no-such-faults", name), All = "any", Channels = "channels");

impl Unlimited {
    pub(crate) fn described(self) -> Phrase {
        match self {
            Self::Channels => phrase!("unlimited-channel-faults"),
            Self::All => phrase!("unlimited-faults"),
        }
    }
}

/// A number of faults of each kind: allowed, or spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Budget(ByFault<u8>);

impl Budget {
    pub(crate) fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (Fault, u8)> {
        Fault::ALL.into_iter().zip(self.0).filter(|entry| entry.1 > 0)
    }

    pub(crate) fn of(entries: impl IntoIterator<Item = (Fault, u8)>) -> Self {
        let mut budget = Self::default();
        entries.into_iter().for_each(|(fault, most)| budget[fault] = most);
        budget
    }

    pub(crate) fn total(self) -> usize {
        self.0.into_iter().map(usize::from).sum()
    }

    pub(crate) fn less(self, spent: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].saturating_sub(spent.0[kind])))
    }
}

impl Index<Fault> for Budget {
    type Output = u8;

    fn index(&self, fault: Fault) -> &u8 {
        &self.0[fault as usize]
    }
}

impl IndexMut<Fault> for Budget {
    fn index_mut(&mut self, fault: Fault) -> &mut u8 {
        &mut self.0[fault as usize]
    }
}

/// A crash in a simulated run, at times in the unit of the reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outage {
    pub(crate) process: Pid,
    pub(crate) crash: u64,
    pub(crate) restart: Option<u64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Faults {
    /// The chance that a simulated message is lost and, if not, that it is doubled.
    pub(crate) lose: f64,
    pub(crate) duplicate: f64,
    pub(crate) outages: Vec<Outage>,
    pub(crate) budget: Budget,
    pub(crate) unlimited: Option<Unlimited>,
    pub(crate) crash_loses: CrashLoses,
    /// The most processes that may be down at once in a check, if that is bounded.
    pub(crate) most_down: Option<u8>,
    /// The most false suspicions of an eventual detector, if that is not the default.
    pub(crate) suspicions: Option<u8>,
    /// The processes that lie, if they are named. Otherwise a check tries every set, and a run draws one.
    pub(crate) lying: Option<PidSet>,
}

impl Faults {
    /// Whether a simulated message may be lost or doubled.
    #[inline]
    pub(crate) fn are_drawn(&self) -> bool {
        self.lose > 0.0 || self.duplicate > 0.0
    }

    /// Whether a simulated run has faults, by chance or at a time.
    pub(crate) fn are_simulated(&self) -> bool {
        self.are_drawn() || !self.outages.is_empty()
    }

    /// Whether a check may inject any fault.
    pub(crate) fn are_checked(&self) -> bool {
        !self.budget.is_empty()
            || self.unlimited.is_some()
            || self.lying.as_ref().is_some_and(|liars| !liars.is_empty())
    }

    pub(crate) fn loses_in_flight(&self) -> bool {
        self.crash_loses == CrashLoses::InFlight
    }

    /// Whether a check may crash one more process while this many are down.
    pub(crate) fn allows_crash(&self, down: usize) -> bool {
        self.most_down.is_none_or(|most| down < most.into())
    }

    /// Whether a run or a check has crashes. A schedule written by hand may have some even if not.
    pub(crate) fn has_crashes(&self) -> bool {
        self.budgeted().budget[Fault::Crash] > 0 || self.unlimited == Some(Unlimited::All)
    }

    /// Whether messages to a process that is down stay in flight, so that each may be lost or may arrive
    /// after a restart. Otherwise they are all lost at once.
    pub(crate) fn spares_inbox(&self) -> bool {
        let may_restart = self.budget[Fault::Restart] > 0 || self.unlimited == Some(Unlimited::All);
        self.loses_in_flight() && may_restart && !self.are_simulated()
    }

    /// A kind of fault that has a budget but no chance or time, so that a simulated run never has it.
    pub(crate) fn unspent_in_a_run(&self) -> Option<Fault> {
        let simulated = Self { budget: Budget::default(), ..self.clone() }.budgeted().budget;
        self.budget
            .entries()
            .map(|(fault, _)| fault)
            .find(|&fault| simulated[fault] == 0 && fault != Fault::Liar)
    }

    /// These faults as a check takes them: each kind that a run may have gets a budget of at least 1.
    pub(crate) fn budgeted(&self) -> Self {
        let restarts = self.outages.iter().any(|outage| outage.restart.is_some());
        let met =
            [self.lose > 0.0, self.duplicate > 0.0, !self.outages.is_empty(), restarts, false];
        let budget = Budget(std::array::from_fn(|kind| self.budget.0[kind].max(met[kind].into())));
        Self {
            budget,
            lose: 0.0,
            duplicate: 0.0,
            outages: Vec::new(),
            lying: self.lying.clone(),
            ..*self
        }
    }

    /// The most messages that may be lost; `None` if there is no bound.
    pub(crate) fn losses(&self) -> Option<u32> {
        let is_bounded = |&most: &u32| self.unlimited.is_none() && (most > 0 || self.lose == 0.0);
        Some(self.budget[Fault::Lose].into()).filter(is_bounded)
    }

    /// Sets `option` from its written form. Returns false if it is not an option about faults.
    pub(super) fn set(&mut self, option: &str, value: &str, network: &Network) -> Result<bool> {
        match (option, Fault::ALL.into_iter().find(|fault| fault.option() == option)) {
            (_, Some(fault)) => self.budget[fault] = whole(value, MAX_FAULTS.into())? as u8,
            ("faults", _) => self.unlimited = Some(value.parse()?),
            ("crash-loses", _) => self.crash_loses = value.parse()?,
            ("down", _) => self.most_down = Some(whole(value, MAX_FAULTS.into())? as u8),
            ("suspicions", _) => self.suspicions = Some(whole(value, MAX_FAULTS.into())? as u8),
            ("lose", _) => self.lose = chance(value)?,
            ("duplicate", _) => self.duplicate = chance(value)?,
            ("crash", _) => {
                let outages = name::split(value, |c| c == ',')?.into_iter();
                self.outages = outages.map(|text| outage(text, network)).collect::<Result<_>>()?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The options that are not at their default, and `crash-loses` if there are crashes.
    pub(super) fn options(&self, word: impl Fn(Pid) -> String) -> Vec<(&'static str, String)> {
        let outage = |Outage { process, crash, restart }: &Outage| {
            let restart = restart.map(|time| format!("..{time}")).unwrap_or_default();
            format!("{}@{crash}{restart}", word(*process))
        };
        let outages = self.outages.iter().map(outage).collect::<Vec<_>>().join(",");
        let loses =
            Some(self.crash_loses).filter(|_| self.has_crashes() || !self.loses_in_flight());
        let chances = [("lose", self.lose), ("duplicate", self.duplicate)].into_iter();
        chances
            .filter(|entry| entry.1 > 0.0)
            .map(|(option, chance)| (option, chance.to_string()))
            .chain((!outages.is_empty()).then_some(("crash", outages)))
            .chain(self.budget.entries().map(|(fault, most)| (fault.option(), most.to_string())))
            .chain(self.unlimited.map(|kinds| ("faults", kinds.to_string())))
            .chain(self.most_down.map(|most| ("down", most.to_string())))
            .chain(loses.map(|loses| ("crash-loses", loses.to_string())))
            .collect()
    }

    pub(super) fn check(&self, network: &Network) -> Result<()> {
        if ![self.lose, self.duplicate].iter().all(|chance| (0.0..=1.0).contains(chance)) {
            refuse!("chance-out-of-range");
        }
        if self.budget.entries().any(|(_, most)| most > MAX_FAULTS) {
            refuse!("budget-too-large", most = MAX_FAULTS);
        }
        if let Some((kinds, (fault, _))) = self.unlimited.zip(self.budget.entries().next()) {
            return Err(Error::new(say!("unlimited-with-budget", kinds))
                .with_help(say!("leave-out-option", option = fault.option())));
        }
        if self.budget[Fault::Restart] > self.budget[Fault::Crash] {
            return Err(Error::new(say!("more-restarts-than-crashes"))
                .with_help(say!("more-restarts-than-crashes-help")));
        }
        let mut outages = self.outages.clone();
        outages.sort_by_key(|outage| (outage.process, outage.crash));
        for (position, Outage { process, crash, restart }) in outages.iter().copied().enumerate() {
            if !network.contains(process) {
                refuse!("crash-outside-network", process);
            }
            let next = outages.get(position + 1).filter(|next| next.process == process);
            if restart.is_some_and(|restart| restart <= crash) {
                refuse!("restart-before-crash", process = network.shown(process), crash);
            }
            if let Some(next) = next.filter(|next| restart.is_none_or(|time| time >= next.crash)) {
                refuse!("crash-while-down", process = network.shown(process), time = next.crash);
            }
        }
        Ok(())
    }
}

/// Reads a probability, written as `0.1` or as `10%`.
fn chance(written: &str) -> Result<f64> {
    let (number, whole) = written.trim().strip_suffix('%').map_or((written, 1.0), |n| (n, 100.0));
    let chance = number.trim().parse::<f64>().ok().map(|number| number / whole);
    chance.filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(|| {
        Error::new(say!("not-a-chance", text = text::excerpt(written.trim())))
            .with_help(say!("not-a-chance-help"))
    })
}

fn outage(written: &str, network: &Network) -> Result<Outage> {
    let Some((name, times)) = written.rsplit_once('@') else {
        return Err(Error::new(say!("crash-without-time", text = text::excerpt(written.trim())))
            .with_help(say!("crash-without-time-help")));
    };
    let time = |written| whole(written, u32::MAX.into());
    let (crash, restart) = times.split_once("..").map_or((times, None), |(a, b)| (a, Some(b)));
    Ok(Outage {
        process: network.process(&name::unquoted(name.trim())?)?,
        crash: time(crash)?,
        restart: restart.map(time).transpose()?,
    })
}
