//! Counts the records that were added up for each counter of each dispatch.
//!
//! A counter has as many hardware instances in every dispatch of a GPU, so another number shows a record that was lost
//! or repeated. Its sum would pass for a real count.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rpc_model::Dispatches;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Some counters' keys, each with its number of records.
type Pattern = Arc<[(u32, u32)]>;

/// Adjacent records of one dispatch.
#[derive(Clone, Copy)]
struct Stretch {
    row: u32,
    pattern: u32,
    digest: u64,
}

#[derive(Default)]
pub struct InstanceCounts {
    patterns: Vec<Pattern>,
    numbers: FxHashMap<Pattern, u32>,
    stretches: Vec<Stretch>,
}

/// A dispatch whose counters have an unusual number of records.
pub struct Uneven {
    pub row: u32,
    pub keys: Vec<u32>,
    /// Most dispatches agree on another number for each of them.
    pub is_outvoted: bool,
}

impl InstanceCounts {
    pub fn add(&mut self, row: u32, keys: &[u32], counts: &[u32], values: &[f64]) {
        let pairs = || keys.iter().copied().zip(counts.iter().copied());
        let last = self.stretches.last().map(|last| last.pattern);
        let same = last.filter(|&last| self.patterns[last as usize].iter().copied().eq(pairs()));
        let pattern = same.unwrap_or_else(|| self.number(pairs().collect()));
        let digest = values.iter().fold(0, |digest, value| FxBuildHasher.hash_one((digest, value.to_bits())));
        self.stretches.push(Stretch { row, pattern, digest });
    }

    fn number(&mut self, pattern: Pattern) -> u32 {
        *self.numbers.entry(pattern).or_insert_with_key(|pattern| {
            self.patterns.push(pattern.clone());
            self.patterns.len() as u32 - 1
        })
    }

    /// If every dispatch comes back with the very same records, forgets all but the first of them and says so.
    pub fn forget_copies(&mut self) -> bool {
        self.stretches.sort_by_key(|stretch| stretch.row);
        let are_copies = |own: &[Stretch]| {
            own.len() > 1 && own.iter().all(|it| (it.pattern, it.digest) == (own[0].pattern, own[0].digest))
        };
        let found = !self.stretches.is_empty() && self.stretches.chunk_by(|a, b| a.row == b.row).all(are_copies);
        if found {
            self.stretches.dedup_by_key(|stretch| stretch.row);
        }
        found
    }

    /// In the order of their rows.
    pub fn uneven(mut self, dispatches: &Dispatches) -> Vec<Uneven> {
        let mut stretches = std::mem::take(&mut self.stretches);
        stretches.sort_by_key(|stretch| stretch.row);
        let whole = |own: &[Stretch]| match own {
            [only] => (only.row, only.pattern),
            several => {
                let mut counts = BTreeMap::<u32, u32>::new();
                for &(key, count) in several.iter().flat_map(|it| &self.patterns[it.pattern as usize][..]) {
                    *counts.entry(key).or_default() += count;
                }
                (several[0].row, self.number(counts.into_iter().collect()))
            }
        };
        let rows: Vec<(u32, u32)> = stretches.chunk_by(|a, b| a.row == b.row).map(whole).collect();
        let gpu = |row: u32| (dispatches.launch(row as usize).process, dispatches.launch(row as usize).gpu);

        let mut of_pattern = FxHashMap::<_, u64>::default();
        rows.iter().for_each(|&(row, pattern)| *of_pattern.entry((gpu(row), pattern)).or_default() += 1);
        let mut votes = FxHashMap::<_, BTreeMap<u32, u64>>::default();
        for (&(gpu, pattern), &dispatches) in &of_pattern {
            for &(key, count) in &self.patterns[pattern as usize][..] {
                *votes.entry((gpu, key)).or_default().entry(count).or_default() += dispatches;
            }
        }
        if votes.values().all(|counts| counts.len() == 1) {
            return Vec::new();
        }
        let majority = |counts: BTreeMap<u32, u64>| {
            let all: u64 = counts.values().sum();
            counts.into_iter().find(|(_, dispatches)| 2 * dispatches > all).map(|(count, _)| count)
        };
        let usual: FxHashMap<_, _> = votes.into_iter().map(|(place, counts)| (place, majority(counts))).collect();
        let uneven = |(row, pattern): (u32, u32)| {
            let usual = |key: u32| usual[&(gpu(row), key)];
            let unusual = self.patterns[pattern as usize].iter().filter(|(key, count)| usual(*key) != Some(*count));
            let keys: Vec<u32> = unusual.map(|(key, _)| *key).collect();
            let is_outvoted = keys.iter().all(|&key| usual(key).is_some());
            (!keys.is_empty()).then_some(Uneven { row, keys, is_outvoted })
        };
        rows.into_iter().filter_map(uneven).collect()
    }
}
