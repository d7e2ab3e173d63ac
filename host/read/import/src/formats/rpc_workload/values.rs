//! Counter values that stay in the native tool's tables until a formula needs them.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rpc_model::{CounterBatch, InputError};
use rustc_hash::FxHashMap;

use crate::files::source::unreadable;
use crate::passes::{ABSENT, ValuesInFiles, Wanted};

const VALUE_BYTES: usize = size_of::<f64>();

/// What the values of some rows of one file mean.
struct Layout {
    file: usize,
    /// Ascending: a value's index in the row, and a column that it adds to.
    keys: Vec<(usize, u32)>,
}

#[derive(Default)]
pub struct TableValues {
    files: Vec<PathBuf>,
    layouts: Vec<Layout>,
    /// For each dispatch row, its layout or [`ABSENT`], and where its values start.
    layout_of_row: Vec<u32>,
    offset_of_row: Vec<u64>,
}

impl TableValues {
    /// Adds a file with the column keys of each of its layouts. Returns the number that its first layout is given.
    pub fn add_file(&mut self, path: PathBuf, layouts: Vec<Vec<(usize, u32)>>) -> u32 {
        let (file, first) = (self.files.len(), self.layouts.len() as u32);
        self.files.push(path);
        self.layouts.extend(layouts.into_iter().map(|keys| Layout { file, keys }));
        first
    }

    pub fn place(&mut self, row: usize, layout: u32, offset: u64) {
        let rows = self.layout_of_row.len().max(row + 1);
        self.layout_of_row.resize(rows, ABSENT);
        self.offset_of_row.resize(rows, 0);
        (self.layout_of_row[row], self.offset_of_row[row]) = (layout, offset);
    }
}

impl ValuesInFiles for TableValues {
    fn gather(&self, rows: &[u32], wanted: &[Wanted], into: &mut CounterBatch) -> Result<(), InputError> {
        let positions: FxHashMap<u32, usize> = wanted.iter().map(|wanted| (wanted.key, wanted.position)).collect();
        let mut plans: FxHashMap<u32, Vec<(usize, usize)>> = FxHashMap::default();
        let mut reads = Vec::with_capacity(rows.len());
        for (target, &row) in rows.iter().enumerate() {
            let Some(&layout) = self.layout_of_row.get(row as usize).filter(|&&layout| layout != ABSENT) else {
                continue;
            };
            let Layout { file, keys } = &self.layouts[layout as usize];
            let wanted_of = |(index, key): &(usize, u32)| Some((index * VALUE_BYTES, *positions.get(key)?));
            let plan = plans.entry(layout).or_insert_with(|| keys.iter().filter_map(wanted_of).collect());
            if let (Some((first, _)), Some((last, _))) = (plan.first(), plan.last()) {
                let start = self.offset_of_row[row as usize];
                let (from, to) = (start + *first as u64, start + (last + VALUE_BYTES) as u64);
                reads.push(Read { file: *file, from, to, start, layout, target });
            }
        }
        reads.sort_unstable_by_key(|read| (read.file, read.from));

        let mut bytes = Vec::new();
        for in_file in reads.chunk_by(|a, b| a.file == b.file) {
            let path = &self.files[in_file[0].file];
            let file = File::open(path).map_err(|error| unreadable(path, &error))?;
            // Reading through a gap of this size is cheaper than another system call.
            const GAP: u64 = 4096;
            for near in in_file.chunk_by(|a, b| b.from <= a.to + GAP) {
                let from = near[0].from;
                bytes.resize((near[near.len() - 1].to - from) as usize, 0);
                file.read_exact_at(&mut bytes, from).map_err(|error| unreadable(path, &error))?;
                for read in near {
                    for &(within, position) in &plans[&read.layout] {
                        let value = bytes[(read.start + within as u64 - from) as usize..].first_chunk();
                        let value = value.map_or(f64::NAN, |it| f64::from_le_bytes(*it));
                        let slot = &mut into.column_mut(position)[read.target];
                        *slot = if slot.is_nan() { value } else { *slot + value };
                    }
                }
            }
        }
        Ok(())
    }
}

/// The bytes that are needed of one dispatch's values, which begin at `start`.
struct Read {
    file: usize,
    from: u64,
    to: u64,
    start: u64,
    layout: u32,
    target: usize,
}
