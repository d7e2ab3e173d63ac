//! The counters of joined runs, read in the order of the workload's dispatches.

use std::ops::Range;
use std::path::Path;

use rpc_model::{ColumnId, CounterBatch, CounterColumn, CounterSource, InputError, RowsDone};

use super::{Values, Wanted};
use crate::files::progress::Progress;

pub(super) struct JoinedRun {
    pub values: Values,
    /// The run's row for each of the workload's.
    pub rows: Vec<u32>,
}

#[derive(Default)]
pub(super) struct JoinedCounters {
    pub dispatch_count: usize,
    pub runs: Vec<JoinedRun>,
    pub columns: Vec<CounterColumn>,
    /// For each column, its run and its key there.
    pub origins: Vec<(usize, u32)>,
}

impl CounterSource for JoinedCounters {
    fn columns(&self) -> &[CounterColumn] {
        &self.columns
    }

    fn batches(&self) -> Vec<Range<usize>> {
        rpc_model::even_batches(self.dispatch_count, self.columns.len())
    }

    fn progress(&self) -> RowsDone {
        let bytes = self.dispatch_count * self.columns.len() * size_of::<f64>();
        let progress = Progress::new(Path::new("counters"), bytes as u64, self.dispatch_count as u64);
        Box::new(move |rows| progress.advance(rows as u64))
    }

    fn read(&self, rows: Range<usize>, wanted: &[ColumnId], into: &mut CounterBatch) -> Result<(), InputError> {
        into.reset(wanted.len(), rows.len());
        let mut by_run = vec![Vec::new(); self.runs.len()];
        for (position, column) in wanted.iter().enumerate() {
            let (run, key) = self.origins[column.0 as usize];
            by_run[run].push(Wanted { key, position });
        }
        for (run, wanted) in self.runs.iter().zip(&by_run).filter(|(_, wanted)| !wanted.is_empty()) {
            match &run.values {
                Values::Stored(values) => values.gather(&run.rows[rows.clone()], wanted, into)?,
                Values::InFiles(files) => files.gather(&run.rows[rows.clone()], wanted, into)?,
            }
        }
        Ok(())
    }
}
