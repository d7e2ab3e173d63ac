//! The tables with rows for each dispatch: `dispatches`, `counters` and `metrics`.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use rpc_plugin_api::data::{DispatchBatch, Kernel, MetricInfo};
use rpc_plugin_api::sinks::{ColumnValues, NamedColumn};
use rpc_plugin_api::{Output, Result, Workload};
use rpc_tidy::batches;

use crate::columns::{column, integers, runs};
use crate::partitions::Partitions;

const VALUES_IN_A_BATCH: usize = 1 << 20;
const LONGEST_BATCH: usize = 1 << 16;

pub struct PerDispatch<'a> {
    dispatches: Partitions<'a>,
    counters: Partitions<'a>,
    metrics: Partitions<'a>,
}

/// The dispatches of a batch that one rank ran.
struct Share<'a> {
    workload: u64,
    offset: u64,
    batch: &'a DispatchBatch,
    rows: Vec<usize>,
}

/// Visits each rank's share of each batch, with what `read` gives for the batch's offset and length.
fn each_share<T>(
    (id, workload): (usize, &Workload),
    width: usize,
    read: impl Fn(u64, u32) -> Result<T>,
    mut visit: impl FnMut(u32, &Share, &T) -> Result<()>,
) -> Result<()> {
    if width == 0 {
        return Ok(());
    }
    for (offset, batch) in batches(workload, (VALUES_IN_A_BATCH / width).clamp(1, LONGEST_BATCH)) {
        let values = read(offset, batch.id.len() as u32)?;
        let mut by_rank: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        for (row, rank) in batch.rank.iter().enumerate() {
            by_rank.entry(rank.unwrap_or(0)).or_default().push(row);
        }
        for (rank, rows) in by_rank {
            visit(rank, &Share { workload: id as u64, offset, batch: &batch, rows }, &values)?;
        }
    }
    Ok(())
}

impl Share<'_> {
    fn keys(&self, rows: &[usize]) -> Vec<NamedColumn> {
        vec![
            integers("workload_id", repeat_n(Some(self.workload), rows.len())),
            integers("dispatch", rows.iter().map(|&row| Some(self.offset + row as u64))),
            integers("kernel_rank", rows.iter().map(|&row| Some(self.batch.kernel[row].into()))),
        ]
    }

    fn dispatches(&self, kernels: &[Kernel]) -> Vec<NamedColumn> {
        let (batch, rows) = (self.batch, || self.rows.iter().copied());
        let kernel = |row: usize| &kernels[kernels.partition_point(|kernel| kernel.rank < batch.kernel[row])];
        let mut columns = self.keys(&self.rows);
        columns.extend([
            runs("short_name", rows().map(|row| (kernel(row).short_name.as_str(), 1))),
            runs("dispatch_id", rows().map(|row| (batch.id[row].as_str(), 1))),
            runs("process", rows().map(|row| (batch.process[row].as_str(), 1))),
            integers("gpu_id", rows().map(|row| batch.gpu[row].map(u64::from))),
            integers("queue", rows().map(|row| batch.queue[row])),
            integers("grid_size", rows().map(|row| batch.grid_size[row])),
            integers("workgroup_size", rows().map(|row| batch.workgroup_size[row])),
            integers("start_ns", rows().map(|row| batch.start_ns[row])),
            column("duration_ns", ColumnValues::Reals(rows().map(|row| batch.duration_ns[row]).collect())),
        ]);
        columns
    }

    /// A row for each value that is known. Each of `labels` is a column's name, and its text for each series.
    fn long(&self, labels: &[(&str, Vec<&str>)], series: &[Vec<Option<f64>>]) -> Vec<NamedColumn> {
        let (mut rows, mut values, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for one in series {
            let before = rows.len();
            rows.extend(self.rows.iter().filter(|&&row| one[row].is_some()));
            values.extend(rows[before..].iter().map(|&row: &usize| one[row]));
            lengths.push(rows.len() - before);
        }
        let mut columns = self.keys(&rows);
        columns
            .extend(labels.iter().map(|(name, texts)| runs(name, texts.iter().copied().zip(lengths.iter().copied()))));
        columns.push(column("value", ColumnValues::Reals(values)));
        columns
    }
}

impl<'a> PerDispatch<'a> {
    pub fn new(output: &'a Output) -> Self {
        let [dispatches, counters, metrics] =
            ["dispatches", "counters", "metrics"].map(|it| Partitions::new(output, it));
        Self { dispatches, counters, metrics }
    }

    pub fn add_dispatches(&mut self, id: usize, workload: &Workload) -> Result<()> {
        let kernels = workload.kernels();
        let append = |rank, share: &Share, _: &()| self.dispatches.append(rank, &share.dispatches(&kernels));
        each_share((id, workload), 1, |_, _| Ok(()), append)
    }

    pub fn add_counters(&mut self, id: usize, workload: &Workload) -> Result<()> {
        let columns = workload.counter_columns();
        let positions: Vec<u32> = (0..columns.len() as u32).collect();
        let (counters, passes) = columns.iter().map(|it| (it.counter.as_str(), it.pass.as_str())).unzip();
        let labels = [("counter", counters), ("pass", passes)];
        let read = |offset, length| workload.counters(&positions, offset, length);
        each_share((id, workload), columns.len(), read, |rank, share, values| {
            self.counters.append(rank, &share.long(&labels, values))
        })
    }

    pub fn add_metrics(&mut self, id: usize, workload: &Workload, metrics: &[MetricInfo]) -> Result<()> {
        let names: Vec<_> = metrics.iter().map(|metric| metric.name.clone()).collect();
        let (stable_names, units) = metrics.iter().map(|it| (it.name.as_str(), it.unit.label.as_str())).unzip();
        let labels = [("stable_name", stable_names), ("unit", units)];
        let read = |offset, length| workload.evaluate_dispatches(&names, offset, length);
        each_share((id, workload), names.len(), read, |rank, share, values| {
            self.metrics.append(rank, &share.long(&labels, values))
        })
    }
}
