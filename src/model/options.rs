//! The options of a scenario, and how they are written on a command line or in a file.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, refuse};
use crate::text::{self, Phrase};

/// The longest delay that may be asked for, in ticks.
const MAX_TICKS: u64 = 1_000_000_000;

/// How a channel delivers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channels {
    /// In the order sent.
    #[default]
    Fifo,
    /// In any order.
    Unordered,
    /// It holds the latest message alone: a send overwrites, and a read does not consume.
    Registers,
}

/// How requests for the critical section are spread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Load {
    /// Each process asks when it likes.
    #[default]
    Concurrent,
    /// The requesters take turns in ascending order, each asking after the last has left.
    Sequential,
}

/// Implements `Display` and a case-insensitive `FromStr` for an enum without fields.
/// `$unknown` gives the message for any other word.
macro_rules! words {
    ($type:ty, $unknown:expr, $($variant:ident = $word:literal),+) => {
        impl $type {
            /// The word that stands for it in an option, or in an English listing.
            pub(crate) fn key(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.key())
            }
        }

        impl ::std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(word: &str) -> ::std::result::Result<Self, $crate::Error> {
                match word.trim().to_lowercase().as_str() {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::model::options::unknown($unknown, word, [$($word),+])),
                }
            }
        }
    };
}
pub(crate) use words;

/// The error for a `word` that is not one of those `known`.
pub(crate) fn unknown<S: AsRef<str>>(
    message: fn(&str) -> String,
    word: &str,
    known: impl IntoIterator<Item = S>,
) -> Error {
    Error::new(message(&text::excerpt(word))).suggesting(word, known)
}

words!(
    Channels,
    |name| say!("no-such-channels", name),
    Fifo = "fifo",
    Unordered = "unordered",
    Registers = "registers"
);
impl Channels {
    pub(crate) fn described(self) -> Phrase {
        match self {
            Self::Fifo => phrase!("medium-fifo"),
            Self::Unordered => phrase!("medium-unordered"),
            Self::Registers => phrase!("medium-registers"),
        }
    }
}

words!(
    Load,
    |name| say!("no-such-load", name),
    Concurrent = "concurrent",
    Sequential = "sequential"
);

/// When a timer may expire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timers {
    /// In a run, after its delay; in a check, at any moment.
    #[default]
    Any,
    /// Only when fairness owes no other step, and then the timer with the shortest delay first.
    Patient,
}

words!(Timers, |name| say!("no-such-timers", name), Any = "any", Patient = "patient");

/// How the identifiers for elections are given out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ids {
    /// Each process's id is its number.
    #[default]
    Ascending,
    /// From n at process 1 down to 1.
    Descending,
    /// 1 to n, shuffled by the seed.
    Random,
    /// One for each process, in order; all distinct.
    Listed(Vec<u32>),
}

impl fmt::Display for Ids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ascending => f.write_str("ascending"),
            Self::Descending => f.write_str("descending"),
            Self::Random => f.write_str("random"),
            Self::Listed(ids) => {
                f.write_str(&ids.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
            }
        }
    }
}

impl FromStr for Ids {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "ascending" => Ok(Self::Ascending),
            "descending" => Ok(Self::Descending),
            "random" => Ok(Self::Random),
            word if word.starts_with(char::is_alphabetic) => Err(unknown(
                |name| say!("no-such-order-of-ids", name),
                text,
                ["ascending", "descending", "random"],
            )),
            list => {
                let ids = list.split([',', ';', ' ']).filter(|id| !id.is_empty());
                let ids = ids.map(|id| Ok(whole(id, u32::MAX.into())? as u32));
                ids.collect::<Result<_>>().map(Self::Listed)
            }
        }
    }
}

/// How long a simulated message takes, in ticks.
///
/// Read it from text: `uniform:1..10` (the default), `unit`, `exponential:MEAN` or `weights`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delay(pub(crate) Law);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Law {
    Uniform { least: u32, most: u32 },
    Exponential { mean: f64 },
    Weights,
}

impl Default for Delay {
    fn default() -> Self {
        Self(Law::Uniform { least: 1, most: 10 })
    }
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Law::Uniform { least: 1, most: 1 } => f.write_str("unit"),
            Law::Uniform { least, most } => write!(f, "uniform:{least}..{most}"),
            Law::Exponential { mean } => write!(f, "exponential:{mean}"),
            Law::Weights => f.write_str("weights"),
        }
    }
}

impl FromStr for Delay {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let (name, rest) = text.split_once(':').unwrap_or((&text, ""));
        let like = |example: &str| {
            Error::new(say!("not-a-delay", text = text::excerpt(&text)))
                .with_help(say!("write-it-like", code = example))
        };
        Ok(Self(match name {
            "unit" | "weights" if !rest.is_empty() => return Err(like(name)),
            "unit" => Law::Uniform { least: 1, most: 1 },
            "weights" => Law::Weights,
            "uniform" => {
                let (least, most) = rest.split_once("..").ok_or_else(|| like("uniform:1..10"))?;
                let (least, most) =
                    (whole(least, MAX_TICKS)? as u32, whole(most, MAX_TICKS)? as u32);
                if least > most || most == 0 {
                    refuse!("range-without-delay", least, most);
                }
                Law::Uniform { least, most }
            }
            "exponential" => match rest.trim().parse() {
                Ok(mean) if mean > 0.0 && mean <= MAX_TICKS as f64 => Law::Exponential { mean },
                Ok(_) => {
                    refuse!("mean-out-of-range", most = text::grouped(MAX_TICKS))
                }
                Err(_) => return Err(like("exponential:5")),
            },
            _ => {
                let known = ["uniform:1..10", "unit", "exponential:5", "weights"];
                return Err(unknown(|name| say!("no-such-delay", name), &text, known));
            }
        }))
    }
}

/// A whole number from 0 to `most`; `1_000_000` may be written so.
pub(crate) fn whole(written: &str, most: u64) -> Result<u64> {
    match written.trim().replace('_', "").parse() {
        Ok(number) if number <= most => Ok(number),
        _ => refuse!(
            "not-a-whole-number-up-to",
            text = text::excerpt(written.trim()),
            most = text::grouped(most)
        ),
    }
}
