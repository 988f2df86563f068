//! Message costs, as formulas that are both printed and evaluated.

use std::fmt;

use serde::Serialize;

use super::formula::evaluate;
use crate::error::{Error, Result};
use crate::model::System;
use crate::model::forest::Forest;
use crate::model::workload::Workload;
use crate::text::{self, Phrase};

const INPUT_LETTERS: [char; 3] = ['t', 'b', 'o'];

/// How many messages a complete run takes, as formulas such as `4m − 2(n − 1)`.
///
/// A formula is made of whole numbers, `+`, `-`, `*`, `/`, `²`, `√`, `log` (to base 2), brackets,
/// `⌈ ⌉`, `⌊ ⌋` and these letters:
///
/// | Letter | Stands for |
/// |---|---|
/// | `n`, `m` | the numbers of processes and of links |
/// | `k` | the number of initiators |
/// | `D` | the most links between the initiator and any process |
/// | `d` | the diameter of the [given tree](crate::Site::tree_parent), in links |
/// | `q`, `R` | the number of requesters, and the requests of each |
/// | `t`, `b`, `o` | the transfers, the broadcasts and the operations that the application made; each letter counts whichever the problem has |
///
/// ```
/// let cost = jeton::Cost::exactly("2(n − 1)").per_entry();
/// assert_eq!(cost.to_string(), "2(n − 1) an entry");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Cost {
    least: String,
    most: Option<String>,
    pub(crate) per_entry: bool,
    /// Whether each entry costs exactly one of the two bounds, and never a number in between.
    extremes_only: bool,
    /// What kind of figure it is, such as a worst case, an average or the paper's bound.
    pub(crate) remark: Option<Phrase>,
}

/// The average number of messages for n processes, if ids are random and everyone starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Average {
    pub(crate) formula: &'static str,
    pub(crate) at: fn(u64) -> f64,
}

/// A [`Cost`], worked out for one system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Bounds {
    /// For a program, so always in English.
    pub(crate) formula: String,
    /// The same for a person.
    #[serde(skip)]
    pub(crate) described: String,
    /// Whether the formula counts the messages of one entry. The bounds are always for a whole run.
    #[serde(skip)]
    pub(crate) per_entry: bool,
    pub(crate) min: u64,
    pub(crate) max: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) remark: Option<String>,
    /// The values of its less usual letters, such as `k = 2 (initiators)`.
    #[serde(skip)]
    pub(crate) letters: Vec<String>,
}

impl Cost {
    /// A cost that is the same in every run.
    pub fn exactly(formula: &str) -> Self {
        Self::between(formula, formula)
    }

    /// A cost from `least` to `most`, both included.
    pub fn between(least: &str, most: &str) -> Self {
        Self { most: Some(most.to_owned()), ..Self::at_least(least) }
    }

    pub(crate) fn either(least: &str, most: &str) -> Self {
        Self { extremes_only: true, ..Self::between(least, most) }
    }

    /// A cost of `least` or more, with no upper bound.
    pub fn at_least(least: &str) -> Self {
        Self {
            least: least.to_owned(),
            most: None,
            per_entry: false,
            extremes_only: false,
            remark: None,
        }
    }

    /// The formulas count the messages for each entry into the critical section.
    pub fn per_entry(self) -> Self {
        Self { per_entry: true, ..self }
    }

    /// For a person. `Display` is for programs, so it is always in English.
    pub(crate) fn described(&self) -> String {
        let least = &self.least;
        let cost = match &self.most {
            Some(most) if most == least => most.clone(),
            Some(most) if self.extremes_only => say!("cost-either", least, most),
            Some(most) => say!("cost-between", least, most),
            None => say!("cost-at-least", least),
        };
        if self.per_entry { say!("cost-per-entry", cost) } else { cost }
    }

    pub(crate) fn with_remark(&self) -> String {
        self.described() + &self.remark.map(|remark| format!(" ({remark})")).unwrap_or_default()
    }

    pub(crate) fn remark(self, remark: Phrase) -> Self {
        Self { remark: Some(remark), ..self }
    }

    /// Whether it depends on how many transfers, broadcasts or operations a run has made.
    pub(crate) fn counts_transfers(&self) -> bool {
        INPUT_LETTERS.into_iter().any(|letter| self.uses(letter))
    }

    fn uses(&self, letter: char) -> bool {
        self.most
            .iter()
            .chain([&self.least])
            .any(|formula| formula.replace("log", "").contains(letter))
    }

    pub(crate) fn on(&self, system: &System, transfers: u64) -> Result<Bounds> {
        let letter = |name| {
            if INPUT_LETTERS.contains(&name) {
                Some(transfers as f64)
            } else {
                letter(system, name)
            }
        };
        let entries = system.requesters.len() as f64 * f64::from(system.requests.unwrap_or(0));
        let times = if self.per_entry { entries } else { 1.0 };
        let total = |formula: &String| match evaluate(formula, &letter) {
            Some(value) => Ok(value * times),
            None => Err(Error::new(say!("cost-not-a-formula", formula))
                .with_help(say!("cost-not-a-formula-help"))),
        };
        let meanings = [
            ('k', phrase!("letter-initiators")),
            ('q', phrase!("letter-requesters")),
            ('D', phrase!("letter-eccentricity")),
            ('d', phrase!("letter-diameter")),
            ('b', phrase!("letter-broadcasts")),
            ('o', phrase!("letter-operations")),
            (
                't',
                match system.workload {
                    Workload::Broadcasts { .. } => phrase!("letter-broadcasts"),
                    Workload::Operations { .. } => phrase!("letter-operations"),
                    _ => phrase!("letter-transfers"),
                },
            ),
        ];
        let used = meanings.into_iter().filter(|&(name, _)| self.uses(name));
        Ok(Bounds {
            letters: used
                .filter_map(|(name, meaning)| {
                    Some(format!("{name} = {} ({meaning})", letter(name)?))
                })
                .collect(),
            formula: self.to_string(),
            described: self.described(),
            per_entry: self.per_entry,
            remark: self.remark.map(|remark| remark.to_string()),
            min: total(&self.least)?.ceil() as u64,
            max: self.most.as_ref().map(total).transpose()?.map(|most| most as u64),
        })
    }
}

fn letter(system: &System, letter: char) -> Option<f64> {
    match letter {
        'n' => Some(system.network.size() as f64),
        'm' => Some(system.network.link_count() as f64),
        'k' => Some(system.initiators.len() as f64),
        'D' => system.network.hops(system.root()).into_iter().max().map(f64::from),
        'd' => {
            Some(Forest::new(system.network.breadth_first_parents(system.root())).diameter() as f64)
        }
        'q' => Some(system.requesters.len() as f64),
        'R' => Some(system.requests.unwrap_or(0).into()),
        _ => None,
    }
}

/// The value of a parameter's formula.
pub(super) fn whole_value(formula: &str, system: &System) -> Result<u64> {
    let value = evaluate(formula, &|name| letter(system, name));
    let value = value.filter(|&value| value.fract() == 0.0 && (0.0..=1e9).contains(&value));
    value.map(|value| value as u64).ok_or_else(|| {
        Error::new(say!("parameter-not-whole", formula = text::excerpt(formula)))
            .with_help(say!("parameter-not-whole-help"))
    })
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.most {
            Some(most) if *most == self.least => write!(f, "{most}"),
            Some(most) if self.extremes_only => write!(f, "{} or {most}", self.least),
            Some(most) => write!(f, "{} to {most}", self.least),
            None => write!(f, "at least {}", self.least),
        }?;
        f.write_str(if self.per_entry { " an entry" } else { "" })
    }
}

impl Bounds {
    /// Whether these bounds contain the range from `min` to `max`. `None` is an unbounded range.
    pub(crate) fn cover(&self, min: u64, max: Option<u64>) -> bool {
        self.contains(min) && self.contains(max.unwrap_or(u64::MAX))
    }

    pub(crate) fn contains(&self, messages: u64) -> bool {
        self.min <= messages && self.max.is_none_or(|max| messages <= max)
    }
}
