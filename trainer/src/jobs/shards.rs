//! The parts of a run.

use evalsmith_engine::Error;
use std::str::FromStr;

/// Part `index`, from 0, of `count` parts of a run. It takes every `count`th item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The whole run.
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// All parts of a run that has so many.
    pub fn all(count: u64) -> impl Iterator<Item = Shard> {
        (0..count).map(move |index| Shard { index, count })
    }

    /// Its number, from 0.
    pub fn index(self) -> u64 {
        self.index
    }

    /// The number of parts.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Whether item number `item` of the run belongs to this part.
    pub fn has(self, item: u64) -> bool {
        item % self.count == self.index
    }

    /// How many of so many items belong to this part.
    pub fn share_of(self, items: u64) -> u64 {
        items.saturating_sub(self.index).div_ceil(self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard, Error> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Shard {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| shard.index < shard.count)
            .ok_or_else(|| Error::new("expected I/N with I from 0 to N-1, such as 0/4"))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
