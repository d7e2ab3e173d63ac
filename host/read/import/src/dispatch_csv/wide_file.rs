//! Reads the counters of a wide table from its file, when they are asked for.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use rpc_model::{CounterBatch, InputError};

use crate::csv::{Header, Needed, Numbers, Record, Records};
use crate::passes::{ABSENT, ValuesInFiles, Wanted};

const READ_BYTES: u64 = 1 << 18;
const TILE_ROWS: usize = 8;

/// Where a record lies in the file's text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub start: u64,
    pub end: u64,
}

/// Counters that are still in their file. Only the columns that are asked for are parsed.
pub struct WideFile {
    pub(super) path: PathBuf,
    pub(super) file: File,
    pub(super) header: Header,
    pub(super) numbers: Numbers,
    pub(super) extents: Vec<Extent>,
}

impl WideFile {
    fn parse(&self, record: &Record, extent: &Extent, keys: &[u32], row: &mut [f64]) -> Result<(), InputError> {
        if record.width() < self.header.names.len() {
            return Err(self.changed());
        }
        self.numbers.reals(record, keys, row).map_err(|fault| fault.located(&self.path, &self.header, extent.start))
    }

    fn changed(&self) -> InputError {
        InputError::new("the file changed while it was being read", "Try again once nothing writes to it.")
            .in_file(&self.path)
    }
}

impl ValuesInFiles for WideFile {
    fn gather(&self, rows: &[u32], wanted: &[Wanted], into: &mut CounterBatch) -> Result<(), InputError> {
        let present = rows.iter().enumerate().filter(|(_, row)| **row != ABSENT);
        let mut needed: Vec<(Extent, usize)> =
            present.map(|(target, &row)| (self.extents[row as usize], target)).collect();
        needed.sort_unstable_by_key(|(extent, _)| extent.start);
        let fields = Needed::only(wanted.iter().map(|wanted| wanted.key as usize), self.header.names.len());
        let keys: Vec<_> = wanted.iter().map(|wanted| wanted.key).collect();
        let (mut buffer, mut rest, mut tile) = (Vec::new(), needed.as_slice(), RowTile::new(wanted));
        while let Some((first, _)) = rest.first() {
            let near;
            (near, rest) = rest.split_at(rest.partition_point(|(extent, _)| extent.start < first.start + READ_BYTES));
            buffer.resize((near[near.len() - 1].0.end - first.start) as usize, 0);
            self.file.read_exact_at(&mut buffer, first.start).map_err(|_| self.changed())?;
            let mut records = Records::new(&buffer, self.header.separator).needing(&fields);
            for (extent, target) in near {
                loop {
                    let record = records.advance().ok_or_else(|| self.changed())?;
                    if first.start + record.extent().start as u64 == extent.start {
                        break self.parse(&record, extent, &keys, tile.row_for(*target, into))?;
                    }
                }
            }
        }
        tile.empty(into);
        Ok(())
    }
}

/// Rows on their way into a batch's columns. Written one by one, each value would touch another cache line.
struct RowTile<'a> {
    wanted: &'a [Wanted],
    targets: Vec<usize>,
    values: Vec<f64>,
}

impl<'a> RowTile<'a> {
    fn new(wanted: &'a [Wanted]) -> Self {
        Self { wanted, targets: Vec::new(), values: vec![0.0; TILE_ROWS * wanted.len()] }
    }

    fn row_for(&mut self, target: usize, into: &mut CounterBatch) -> &mut [f64] {
        if self.targets.len() == TILE_ROWS {
            self.empty(into);
        }
        self.targets.push(target);
        &mut self.values[(self.targets.len() - 1) * self.wanted.len()..][..self.wanted.len()]
    }

    fn empty(&mut self, into: &mut CounterBatch) {
        let width = self.wanted.len();
        match self.targets[..] {
            [first, ..] if self.targets.iter().copied().eq(first..first + TILE_ROWS) => {
                let rows: [_; TILE_ROWS] = std::array::from_fn(|row| &self.values[row * width..][..width]);
                for (place, wanted) in self.wanted.iter().enumerate() {
                    into.column_mut(wanted.position)[first..][..TILE_ROWS].copy_from_slice(&rows.map(|row| row[place]));
                }
            }
            _ => {
                for (&target, row) in self.targets.iter().zip(self.values.chunks(width)) {
                    let values = self.wanted.iter().zip(row);
                    values.for_each(|(wanted, value)| into.column_mut(wanted.position)[target] = *value);
                }
            }
        }
        self.targets.clear();
    }
}
