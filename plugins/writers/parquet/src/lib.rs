//! The `parquet` writer: tidy tables for DuckDB, pandas, Polars or Spark. `docs/reference/exports.md` lists the columns.

mod columns;
mod partitions;
mod per_dispatch;

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::{Options, Output, ParquetTable, Result, Session, Writer};
use rpc_tidy::records::{Annex, Layout, Record, kernel_times, remark};
use rpc_tidy::{MetricRow, Shown, compact, each_scope, fields};

use columns::of_records;
use per_dispatch::PerDispatch;

const KERNELS: Layout = Layout {
    name: "kernels",
    columns: "workload_id:i kernel_rank:i kernel_name short_name dispatch_count:i duration_ns_sum:r duration_ns_min:r \
              duration_ns_max:r duration_ns_median:r duration_ns_mean:r",
};
const KERNEL_METRICS: Layout = Layout {
    name: "kernel_metrics",
    columns: "workload_id:i kernel_rank:i metric_id metric_name stable_name value_name value:r unit remark",
};
const ROWS_IN_A_GROUP: usize = 1 << 15;

pub struct ParquetWriter;

rpc_plugin_api::export_writer!(ParquetWriter);

fn create(output: &Output, layout: &Layout) -> Result<ParquetTable> {
    output.parquet(Some(&format!("{}.parquet", layout.name)))
}

fn values(workload: usize, kernel: Option<&Kernel>, row: &MetricRow) -> impl Iterator<Item = Record> {
    let rank = kernel.map(|kernel| kernel.rank);
    row.values.iter().map(move |it| {
        fields![
            workload,
            rank,
            row.id,
            row.name,
            it.stable_name,
            it.name,
            it.cell.as_number(),
            it.unit,
            remark(&it.cell)
        ]
    })
}

impl Writer for ParquetWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let (settings, compact) = (session.settings(), compact::is_wanted(options));
        let lists_stats = settings.top_count == u32::MAX;
        let shared = Annex::LAYOUTS.iter().map(|layout| create(output, layout)).collect::<Result<Vec<_>>>()?;
        let mut append =
            |table: usize, records: &[Record]| shared[table].append(&of_records(&Annex::LAYOUTS[table], records));
        let (mut annex, mut per_dispatch) = (Annex::new(compact, &mut append), PerDispatch::new(output));
        let (summaries, mut waiting, mut kernels) = (create(output, &KERNEL_METRICS)?, Vec::new(), Vec::new());
        for (id, workload) in (1..).zip(&session.workloads()) {
            let record = |it: &Kernel| [fields![id, it.rank, it.name, it.short_name], kernel_times(it)].concat();
            kernels.extend(workload.kernels().iter().map(record));
            per_dispatch.add_dispatches(id, workload)?;
            if !lists_stats && !options.flag("no-counters") {
                per_dispatch.add_counters(id, workload)?;
            }
            let metrics = Shown::dispatch_metrics(workload, settings.per_kernel)?;
            per_dispatch.add_metrics(
                id,
                workload,
                &metrics.into_iter().map(|(_, metric)| metric).collect::<Vec<_>>(),
            )?;
            each_scope(workload, settings.per_kernel, compact, |kernel, shown| {
                shown.others.iter().try_for_each(|view| annex.add_view(Some(id), view))?;
                if waiting.len() >= ROWS_IN_A_GROUP {
                    summaries.append(&of_records(&KERNEL_METRICS, &std::mem::take(&mut waiting)))?;
                }
                waiting.extend(shown.metrics.iter().flat_map(|row| values(id, kernel, row)));
                Ok(())
            })?;
            annex.add_workload(id, &workload.info(), &settings)?;
        }
        summaries.append(&of_records(&KERNEL_METRICS, &waiting))?;
        for view in session.views() {
            annex.add_view(None, &view?)?;
        }
        annex.finish()?;
        create(output, &KERNELS)?.append(&of_records(&KERNELS, &kernels))
    }
}
