//! A parameter to tune, and its range.

use evalsmith_engine::Error;
use std::str::FromStr;

/// A range whose ends differ by this factor is searched by ratios.
const WIDE: f64 = 20.0;

/// A number to tune: `NAME=START:LOW:HIGH`.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    /// A search parameter, a `{name}` in an outside program's command, or a constant in its source.
    pub name: String,
    /// The first value.
    pub start: f64,
    /// The least value to try.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// Whether all three were written as whole numbers. An outside program then gets only such.
    pub is_whole: bool,
}

impl FromStr for Knob {
    type Err = Error;

    fn from_str(text: &str) -> Result<Knob, Error> {
        let (name, range) = text.split_once('=').unwrap_or_default();
        let numbers: Option<Vec<f64>> = range
            .split(':')
            .map(|number| {
                number
                    .trim()
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
            })
            .collect();
        let Some(&[start, low, high]) = numbers.as_deref().filter(|_| !name.trim().is_empty())
        else {
            return Err(Error::new(
                "expected NAME=START:LOW:HIGH, such as exploration=0.3:0.01:1",
            ));
        };
        if low >= high || !(low..=high).contains(&start) {
            return Err(Error::new(
                "LOW must be less than HIGH, and START between them",
            ));
        }
        let is_whole = !range.contains(['.', 'e', 'E']) && high - low > 1.0;
        Ok(Knob {
            name: name.trim().to_string(),
            start,
            low,
            high,
            is_whole,
        })
    }
}

impl Knob {
    fn is_wide(&self) -> bool {
        self.low > 0.0 && self.high / self.low >= WIDE
    }

    /// Where the start lies in the range, from 0 to 1.
    pub(super) fn first_place(&self) -> f64 {
        if self.is_wide() {
            (self.start / self.low).log(self.high / self.low)
        } else {
            (self.start - self.low) / (self.high - self.low)
        }
    }

    /// The value at a place, to four digits.
    pub(super) fn value(&self, place: f64, whole_numbers: bool) -> f64 {
        let value = if self.is_wide() {
            self.low * (self.high / self.low).powf(place)
        } else {
            self.low + place * (self.high - self.low)
        };
        let rounded = if self.is_whole && whole_numbers {
            value.round()
        } else {
            format!("{value:.3e}").parse().unwrap_or(value)
        };
        rounded.clamp(self.low, self.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_ranges_go_by_ratios() {
        let [narrow, wide] = ["a=2:0:10", "b=0.1:0.01:1"].map(|text| text.parse::<Knob>().unwrap());
        assert_eq!(
            [
                narrow.value(0.33, false),
                narrow.value(0.33, true),
                wide.value(0.5, true)
            ],
            [3.3, 3.0, 0.1]
        );
        assert!(
            ["a=5:0:1", "a=1:2", "=1:0:2", "a=1:1:1", "a=nan:0:1"]
                .iter()
                .all(|text| text.parse::<Knob>().is_err())
        );
    }
}
