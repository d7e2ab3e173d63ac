//! Counter values that were parsed while reading: in memory up to a budget, and in a temporary file past it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use rpc_model::{CounterBatch, Dispatches, InputError};
use rustc_hash::FxHashMap;

use super::instances::{InstanceCounts, Uneven};
use super::{ABSENT, Wanted};
use crate::parallel::locked;

const PAGE_VALUES: usize = 1 << 14;
const MEMORY_BUDGET_VALUES: usize = (256 << 20) / size_of::<f64>();

/// The budget and the temporary file are the process's, since a workload may have thousands of runs.
static VALUES_IN_MEMORY: AtomicUsize = AtomicUsize::new(0);
static SPILL: Mutex<Weak<Spill>> = Mutex::new(Weak::new());

/// What a second value of one counter for one dispatch means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    /// It is another hardware instance's.
    Add,
    Replace,
}

/// A list of counters that many dispatches share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct LayoutId(u32);

/// Some of one dispatch's values, which lie together.
#[derive(Debug, Clone, Copy)]
struct Fragment {
    row: u32,
    layout: LayoutId,
    page: u32,
    offset: u32,
}

struct Spill {
    file: File,
    bytes: AtomicU64,
}

enum Page {
    InMemory(Vec<f64>),
    Spilled { spill: Arc<Spill>, offset: u64, count: usize },
}

impl Page {
    fn new(values: &[f64], budget: usize) -> io::Result<Self> {
        if VALUES_IN_MEMORY.load(Ordering::Relaxed) + values.len() <= budget {
            VALUES_IN_MEMORY.fetch_add(values.len(), Ordering::Relaxed);
            return Ok(Self::InMemory(values.to_vec()));
        }
        let mut shared = locked(&SPILL);
        let spill = match shared.upgrade() {
            Some(spill) => spill,
            None => Arc::new(Spill { file: tempfile::tempfile()?, bytes: AtomicU64::new(0) }),
        };
        *shared = Arc::downgrade(&spill);
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_ne_bytes()).collect();
        let offset = spill.bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        spill.file.write_all_at(&bytes, offset)?;
        Ok(Self::Spilled { spill, offset, count: values.len() })
    }

    fn values<'a>(&'a self, scratch: &'a mut Vec<f64>) -> io::Result<&'a [f64]> {
        match self {
            Self::InMemory(values) => Ok(values),
            Self::Spilled { spill, offset, count } => {
                let mut bytes = vec![0; count * size_of::<f64>()];
                spill.file.read_exact_at(&mut bytes, *offset)?;
                *scratch = bytes.as_chunks().0.iter().map(|value| f64::from_ne_bytes(*value)).collect();
                Ok(scratch)
            }
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        if let Self::InMemory(values) = self {
            VALUES_IN_MEMORY.fetch_sub(values.len(), Ordering::Relaxed);
        }
    }
}

/// One dispatch's values as they come in, with a counter's repeats combined.
#[derive(Default)]
pub struct RowValues {
    pub keys: Vec<u32>,
    pub values: Vec<f64>,
    /// Some counter came more than once, for this dispatch or an earlier one.
    pub had_repeats: bool,
    /// How many records each value came from.
    counts: Vec<u32>,
    /// For each key, where it was last put.
    places: Vec<usize>,
}

impl RowValues {
    /// Keys count up from 0.
    #[inline]
    pub fn add(&mut self, key: u32, value: f64, repeats: Repeats) {
        if self.places.len() <= key as usize {
            self.places.resize(key as usize + 1, 0);
        }
        let place = &mut self.places[key as usize];
        if self.keys.get(*place) == Some(&key) {
            self.values[*place] = if repeats == Repeats::Add { self.values[*place] + value } else { value };
            self.counts[*place] += 1;
            self.had_repeats = true;
        } else {
            *place = self.keys.len();
            self.keys.push(key);
            self.values.push(value);
            self.counts.push(1);
        }
    }

    pub fn holds(&self, key: u32) -> bool {
        self.places.get(key as usize).is_some_and(|&place| self.keys.get(place) == Some(&key))
    }

    /// Moves the values to `stored`, and says whether any is known.
    pub fn store(&mut self, row: u32, stored: &mut StoredValues) -> Result<bool, InputError> {
        let any_known = self.values.iter().any(|value| !value.is_nan());
        stored.push(row, &self.keys, &self.values)?;
        if stored.repeats == Repeats::Add {
            stored.instances.add(row, &self.keys, &self.counts, &self.values);
        }
        self.counts.clear();
        self.keys.clear();
        self.values.clear();
        Ok(any_known)
    }
}

pub struct StoredValues {
    repeats: Repeats,
    budget: usize,
    layouts: Vec<Arc<[u32]>>,
    layout_ids: FxHashMap<Arc<[u32]>, LayoutId>,
    pages: Vec<Page>,
    open_page: Vec<f64>,
    fragments: Vec<Fragment>,
    instances: InstanceCounts,
}

impl StoredValues {
    pub fn new(repeats: Repeats) -> Self {
        let (layouts, layout_ids, pages, open_page, fragments, instances) = Default::default();
        Self { repeats, budget: MEMORY_BUDGET_VALUES, layouts, layout_ids, pages, open_page, fragments, instances }
    }

    /// Records a value of the dispatch in `row` for each of `keys`. A row may come back at any time.
    pub fn push(&mut self, row: u32, keys: &[u32], values: &[f64]) -> Result<(), InputError> {
        let last = self.fragments.last().map(|last| last.layout);
        let layout = last.filter(|last| *self.layouts[last.0 as usize] == *keys).unwrap_or_else(|| self.layout(keys));
        self.fragments.push(Fragment {
            row,
            layout,
            page: self.pages.len() as u32,
            offset: self.open_page.len() as u32,
        });
        self.open_page.extend_from_slice(values);
        if self.open_page.len() >= PAGE_VALUES { self.close_page() } else { Ok(()) }
    }

    fn layout(&mut self, keys: &[u32]) -> LayoutId {
        self.layout_ids.get(keys).copied().unwrap_or_else(|| {
            let id = LayoutId(self.layouts.len() as u32);
            self.layouts.push(keys.into());
            self.layout_ids.insert(self.layouts[id.0 as usize].clone(), id);
            id
        })
    }

    fn close_page(&mut self) -> Result<(), InputError> {
        self.pages.push(Page::new(&self.open_page, self.budget).map_err(spill_failure)?);
        self.open_page.clear();
        Ok(())
    }

    /// Call it after the last [`Self::push`].
    pub fn finish(&mut self) -> Result<(), InputError> {
        self.close_page()?;
        self.open_page = Vec::new();
        self.fragments.sort_by_key(|fragment| fragment.row);
        Ok(())
    }

    /// After [`Self::finish`]: if all dispatches' records are there several times over, keeps one copy and says so.
    pub fn drop_copies(&mut self) -> bool {
        let found = self.instances.forget_copies();
        if found {
            self.fragments.dedup_by_key(|fragment| fragment.row);
        }
        found
    }

    /// After [`Self::finish`]: the sums of an unusual number of records. Those that are surely wrong become unknown.
    pub fn void_uneven_sums(&mut self, dispatches: &Dispatches) -> Result<Vec<Uneven>, InputError> {
        let uneven = std::mem::take(&mut self.instances).uneven(dispatches);
        if uneven.iter().any(|it| it.is_outvoted) {
            for Uneven { row, keys, .. } in uneven.iter().filter(|it| it.is_outvoted) {
                self.push(*row, keys, &vec![f64::NAN; keys.len()])?;
            }
            self.finish()?;
        }
        Ok(uneven)
    }

    /// The keys that have values, ascending.
    pub fn keys(&self) -> Vec<u32> {
        let mut keys: Vec<u32> = self.layouts.iter().flat_map(|layout| layout.iter().copied()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub fn change_keys(&mut self, change: impl Fn(u32) -> u32) {
        self.layout_ids.clear();
        self.layouts.iter_mut().for_each(|layout| *layout = layout.iter().map(|&key| change(key)).collect());
    }

    /// Takes in another finished run's values, whose rows follow this one's from `first_row`.
    pub fn append(&mut self, mut other: Self, first_row: u32) {
        let layouts: Vec<_> = other.layouts.iter().map(|keys| self.layout(keys)).collect();
        self.fragments.extend(other.fragments.iter().map(|fragment| Fragment {
            row: fragment.row + first_row,
            layout: layouts[fragment.layout.0 as usize],
            page: fragment.page + self.pages.len() as u32,
            offset: fragment.offset,
        }));
        self.pages.append(&mut other.pages);
        if other.repeats == Repeats::Add {
            self.repeats = Repeats::Add;
        }
    }

    /// Fills the batch's row `n` from this run's row `rows[n]`.
    pub fn gather(&self, rows: &[u32], wanted: &[Wanted], into: &mut CounterBatch) -> Result<(), InputError> {
        let mut needed = Vec::with_capacity(rows.len());
        let mut next = 0;
        for (target, &row) in rows.iter().enumerate().filter(|(_, row)| **row != ABSENT) {
            if next == 0 || self.fragments.get(next).is_none_or(|fragment| fragment.row != row) {
                next = self.fragments.partition_point(|fragment| fragment.row < row);
            }
            while let Some(fragment) = self.fragments.get(next).filter(|fragment| fragment.row == row) {
                needed.push((*fragment, target));
                next += 1;
            }
        }
        needed.sort_by_key(|(fragment, _)| fragment.page);
        let positions: FxHashMap<u32, usize> = wanted.iter().map(|wanted| (wanted.key, wanted.position)).collect();
        let mut plans: FxHashMap<LayoutId, Vec<(usize, usize)>> = FxHashMap::default();
        let mut scratch = Vec::new();
        for on_page in needed.chunk_by(|a, b| a.0.page == b.0.page) {
            let page = self.pages[on_page[0].0.page as usize].values(&mut scratch).map_err(spill_failure)?;
            for (fragment, target) in on_page {
                let plan = plans.entry(fragment.layout).or_insert_with(|| {
                    let keys = self.layouts[fragment.layout.0 as usize].iter().enumerate();
                    keys.filter_map(|(index, key)| Some((index, *positions.get(key)?))).collect()
                });
                for &(index, position) in plan.iter() {
                    let (value, slot) =
                        (page[fragment.offset as usize + index], &mut into.column_mut(position)[*target]);
                    *slot = if self.repeats == Repeats::Add && !slot.is_nan() { *slot + value } else { value };
                }
            }
        }
        Ok(())
    }
}

fn spill_failure(error: io::Error) -> InputError {
    let cause =
        format!("its counters need a temporary file in {}, which failed: {error}", std::env::temp_dir().display());
    InputError::new(cause, "Set TMPDIR to a folder with more room.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_past_the_memory_budget_come_back_from_disk() {
        let mut stored = StoredValues { budget: 0, ..StoredValues::new(Repeats::Add) };
        for row in (0..30_000).chain([7]) {
            stored.push(row, &[4, 9], &[f64::from(row), 0.5]).unwrap();
        }
        stored.finish().unwrap();
        assert!(stored.pages.iter().all(|page| matches!(page, Page::Spilled { .. })));
        let mut batch = CounterBatch::default();
        batch.reset(1, 3);
        stored.gather(&[29_999, ABSENT, 7], &[Wanted { key: 4, position: 0 }], &mut batch).unwrap();
        assert_eq!(format!("{:?}", batch.column(0)), "[29999.0, NaN, 14.0]");
    }
}
