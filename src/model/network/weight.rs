//! Link weights, which users write as decimals and algorithms see as exact integers.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::error::{Error, Result, refuse};
use crate::text;

/// All weights together stay below this, so that no distance overflows an `i64`.
const MAX_TOTAL: u128 = 1 << 62;
const MAX_DECIMALS: u32 = 30;
/// This many digits are enough for any `f64`, and still fit in a `u64`.
const MAX_DIGITS: u64 = 19;

/// A weight as it was written: `digits` × 10^`exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight {
    digits: u64,
    exponent: i32,
}

impl Weight {
    pub(crate) const ONE: Weight = Weight { digits: 1, exponent: 0 };

    /// The exact value of a positive number in `f64`'s syntax, with any digits beyond the first 19
    /// rounded half up.
    fn from_decimal(written: &str) -> Option<Self> {
        let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        let all = all.trim_start_matches(['+', '0']);
        let (kept, dropped) = all.split_at(all.len().min(MAX_DIGITS as usize));
        let mut digits = kept.parse::<u64>().ok()? + u64::from(dropped >= "5");
        let mut exponent =
            exponent.parse::<i32>().ok()? + dropped.len() as i32 - fraction.len() as i32;
        while digits.is_multiple_of(10) {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Some(Self { digits, exponent })
    }

    /// In units of 10^-`decimals`, rounded to the nearest; saturates.
    pub(super) fn scaled(self, decimals: u32) -> u128 {
        let digits = u128::from(self.digits);
        let shift = self.exponent + decimals as i32;
        let power = 10u128.saturating_pow(shift.unsigned_abs());
        if shift >= 0 { digits.saturating_mul(power) } else { (digits + power / 2) / power }
    }

    pub(super) fn lighter(self, other: Self) -> Self {
        let decimals = self.decimals().max(other.decimals());
        if other.scaled(decimals) < self.scaled(decimals) { other } else { self }
    }

    pub(super) fn decimals(self) -> u32 {
        self.exponent.min(0).unsigned_abs()
    }
}

impl From<Quantity> for Weight {
    fn from(quantity: Quantity) -> Self {
        Self { digits: quantity.scaled, exponent: -(quantity.decimals as i32) }
    }
}

impl FromStr for Weight {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        let written = written.trim();
        let shown = text::excerpt(written);
        // Parsing as `f64` first checks the syntax and the range, so the exponent is sure to be small.
        let exact = match written.parse::<f64>() {
            Ok(rough) if rough < 0.0 => refuse!("weight-negative", weight = shown),
            Ok(rough) if rough.is_nan() => None,
            Ok(rough) if rough >= MAX_TOTAL as f64 => refuse!("weight-too-large", weight = shown),
            Ok(0.0) => return Ok(Self { digits: 0, exponent: 0 }),
            Ok(_) if written.len() > 400 => refuse!("weight-too-many-digits", weight = shown),
            Ok(_) => Self::from_decimal(written),
            Err(_) => None,
        };
        exact.ok_or_else(|| Error::new(say!("weight-not-a-number", weight = shown)))
    }
}

/// The most decimals that the weights need and that leave their sum within bounds.
pub(super) fn common_decimals(weights: impl Iterator<Item = Weight> + Clone) -> Result<u32> {
    let needed = weights.clone().map(Weight::decimals).max().unwrap_or(0);
    let fits = |&decimals: &u32| {
        let scaled = weights.clone().map(|weight| weight.scaled(decimals));
        scaled.fold(0, u128::saturating_add) < MAX_TOTAL
    };
    (0..=needed.min(MAX_DECIMALS)).rev().find(fits).ok_or_else(|| {
        Error::new(say!("weights-too-large")).with_help(say!("weights-too-large-help"))
    })
}

/// A weight, a distance or a time, printed exactly in the user's unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quantity {
    pub(crate) scaled: u64,
    pub(crate) decimals: u32,
}

impl Quantity {
    pub(crate) fn to_f64(self) -> f64 {
        self.to_string().parse().expect("a quantity prints as a number")
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = format!("{:0width$}", self.scaled, width = self.decimals as usize + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.decimals as usize);
        match fraction.trim_end_matches('0') {
            "" => f.pad(whole),
            fraction => f.pad(&format!("{whole}.{fraction}")),
        }
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (scaled, unit) = (u128::from(self.scaled), 10u128.pow(self.decimals));
        if scaled.is_multiple_of(unit) {
            serializer.serialize_u64((scaled / unit) as u64)
        } else {
            serializer.serialize_f64(self.to_f64())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weight(text: &str) -> Weight {
        text.parse().unwrap()
    }

    #[test]
    fn decimals_scale_exactly() {
        let weights = [weight("0.1"), weight("2.50"), weight("1e-3"), weight("+4"), weight(".5")];
        assert_eq!(common_decimals(weights.into_iter()), Ok(3));
        assert_eq!(weights.map(|weight| weight.scaled(3)), [100, 2500, 1, 4000, 500]);
        assert_eq!(Quantity { scaled: 2500, decimals: 3 }.to_string(), "2.5");
        assert_eq!(Quantity { scaled: 1, decimals: 3 }.to_string(), "0.001");
    }

    #[test]
    fn nineteen_digits_are_kept_and_the_rest_rounded() {
        for (text, digits, exponent) in [
            ("00120.0", 12, 1),
            ("5.", 5, 0),
            ("+.050E+3", 5, 1),
            ("5e-324", 5, -324),
            ("0.12345678901234567894999", 1_234_567_890_123_456_789, -19),
            ("0.12345678901234567885", 1_234_567_890_123_456_789, -19),
            ("0.123456789012345678909", 1_234_567_890_123_456_789, -19),
            ("9.9999999999999999995", 1, 1),
        ] {
            assert_eq!(weight(text), Weight { digits, exponent }, "{text}");
        }
    }

    #[test]
    fn precision_gives_way_before_a_sum_overflows() {
        let weights = [weight("0.30000000000000004"), weight("1000000")];
        assert_eq!(common_decimals(weights.into_iter()), Ok(12));
        assert!(common_decimals([weight("4e18"); 2].into_iter()).is_err());
    }

    #[test]
    fn what_is_no_weight_is_refused() {
        for (text, cause) in [
            ("-1", "negative"),
            ("NaN", "not a number"),
            ("far", "not a number"),
            ("inf", "too large"),
            ("1e999999999", "too large"),
        ] {
            assert!(text.parse::<Weight>().unwrap_err().message().contains(cause), "{text}");
        }
    }
}
