//! Analysis on many machines. `docs/guide/scale.md` is the manual.
//!
//! Each [`Shard`] reduces its share of a job's ranks to a [`Part`], and saves it in a shared folder. Parts merge into
//! parts, in any grouping, and the part of all shards becomes a workload without dispatches.

mod files;
mod part;

use std::ops::Range;
use std::str::FromStr;

pub use files::{merge_files, part_files};
pub use part::{Merged, Part};

/// One of `count` processes, from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// Which of so many items are this shard's.
    pub fn share(self, items: usize) -> Range<usize> {
        let boundary = |index: u32| items * index as usize / self.count as usize;
        boundary(self.index)..boundary(self.index + 1)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(index, count): (&str, &str)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.index < shard.count);
        shard.ok_or("write INDEX/COUNT, as in 0/8 to 7/8")
    }
}
