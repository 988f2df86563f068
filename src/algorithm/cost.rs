//! Message costs, as formulas that are both printed and evaluated.

use std::fmt;
use std::iter::Peekable;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::model::System;

/// How many messages a complete run takes, as formulas such as `4m − 2(n − 1)`.
///
/// A formula is made of whole numbers, `+`, `-`, `*`, `/`, brackets and these letters:
///
/// | Letter | Stands for |
/// |---|---|
/// | `n`, `m` | the numbers of processes and of links |
/// | `k` | the number of initiators |
/// | `D` | the most links between the initiator and any process |
/// | `q`, `R` | the number of requesters, and the requests of each |
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Cost {
    least: String,
    most: Option<String>,
    per_entry: bool,
    /// Whether each entry takes one bound or the other, and nothing between.
    extremes_only: bool,
}

/// A [`Cost`], worked out for one system.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Bounds {
    pub(crate) formula: String,
    pub(crate) min: u64,
    pub(crate) max: Option<u64>,
    /// The values of its less usual letters, such as `k = 2 (initiators)`.
    #[serde(skip)]
    pub(crate) letters: Vec<String>,
}

impl Cost {
    /// The same in every run.
    pub fn exactly(formula: &str) -> Self {
        Self::between(formula, formula)
    }

    /// From `least` to `most`, both included.
    pub fn between(least: &str, most: &str) -> Self {
        Self { most: Some(most.to_owned()), ..Self::at_least(least) }
    }

    pub(crate) fn either(least: &str, most: &str) -> Self {
        Self { extremes_only: true, ..Self::between(least, most) }
    }

    /// With no upper bound.
    pub fn at_least(least: &str) -> Self {
        Self { least: least.to_owned(), most: None, per_entry: false, extremes_only: false }
    }

    /// The formulas count the messages for each entry into the critical section.
    pub fn per_entry(self) -> Self {
        Self { per_entry: true, ..self }
    }

    pub(crate) fn on(&self, system: &System) -> Result<Bounds> {
        let (requesters, requests) =
            (system.requesters.len() as f64, system.requests.unwrap_or(0).into());
        let letter = |letter| match letter {
            'n' => Some(system.network.size() as f64),
            'm' => Some(system.network.link_count() as f64),
            'k' => Some(system.initiators.len() as f64),
            'D' => system.network.hops(system.root()).into_iter().max().map(f64::from),
            'q' => Some(requesters),
            'R' => Some(requests),
            _ => None,
        };
        let times = if self.per_entry { requesters * requests } else { 1.0 };
        let total = |formula: &String| match evaluate(formula, &letter) {
            Some(value) => Ok(value * times),
            None => Err(Error::new(format!("the cost `{formula}` is not a formula"))
                .with_help("use numbers, + - * /, brackets, and the letters n, m, k, D, q and R")),
        };
        let meanings = [('k', "initiators"), ('q', "requesters"), ('D', "eccentricity")];
        let used = meanings.into_iter().filter(|&(name, _)| {
            self.least.contains(name) || self.most.iter().any(|most| most.contains(name))
        });
        Ok(Bounds {
            letters: used
                .filter_map(|(name, meaning)| {
                    Some(format!("{name} = {} ({meaning})", letter(name)?))
                })
                .collect(),
            formula: self.to_string(),
            min: total(&self.least)?.ceil() as u64,
            max: self.most.as_ref().map(total).transpose()?.map(|most| most as u64),
        })
    }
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
    pub(crate) fn contains(&self, messages: u64) -> bool {
        self.min <= messages && self.max.is_none_or(|max| messages <= max)
    }
}

fn evaluate(formula: &str, letter: &dyn Fn(char) -> Option<f64>) -> Option<f64> {
    let rest = formula.chars().filter(|c| !c.is_whitespace()).peekable();
    let mut reader = Reader { rest, letter };
    reader.sum().filter(|value| value.is_finite() && reader.rest.next().is_none())
}

struct Reader<'a, I: Iterator> {
    rest: Peekable<I>,
    letter: &'a dyn Fn(char) -> Option<f64>,
}

impl<I: Iterator<Item = char>> Reader<'_, I> {
    fn sum(&mut self) -> Option<f64> {
        let mut sum = self.product()?;
        while let Some(sign) = self.rest.next_if(|c| "+-−".contains(*c)) {
            sum += self.product()? * if sign == '+' { 1.0 } else { -1.0 };
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        while self.rest.peek().is_some_and(|c| !"+-−)".contains(*c)) {
            match self.rest.next_if(|c| "*×/".contains(*c)) {
                Some('/') => product /= self.factor()?,
                _ => product *= self.factor()?,
            }
        }
        Some(product)
    }

    fn factor(&mut self) -> Option<f64> {
        let digits: String =
            std::iter::from_fn(|| self.rest.next_if(char::is_ascii_digit)).collect();
        if !digits.is_empty() {
            return digits.parse().ok();
        }
        match self.rest.next()? {
            '(' => self.sum().filter(|_| self.rest.next() == Some(')')),
            letter => (self.letter)(letter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_read_as_in_a_textbook() {
        let value = |formula| {
            evaluate(formula, &|c| [('n', 4.0), ('m', 6.0)].iter().find(|l| l.0 == c).map(|l| l.1))
        };
        assert_eq!(value("4m − 2(n − 1)"), Some(18.0));
        assert_eq!(value("n(n + 1)/2 + n"), Some(14.0));
        assert_eq!(value("10 - n - 2*m"), Some(-6.0));
        for wrong in ["", "2x", "(n", "n)", "n +", "n/0"] {
            assert_eq!(value(wrong), None, "{wrong}");
        }
    }
}
