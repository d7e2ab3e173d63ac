//! The `csv` writer: a file for each view of the analysis database. `docs/reference/exports.md` lists the columns.

mod file;
mod metrics;
mod samples;

use rpc_plugin_api::{Options, Output, Result, Session, Workload, Writer};
use rpc_sampled_code::{ANALYSIS, is_shown};
use rpc_tidy::records::{Annex, Layout, Record, kernel_times};
use rpc_tidy::{batches, compact, each_scope, fields, workload_name};

use file::CsvFile;
use metrics::{MetricFiles, Owner};
use samples::SampleFiles;

const KERNEL: Layout = Layout {
    name: "kernel",
    columns: "kernel_uuid workload_id workload_name kernel_name short_name dispatch_count duration_ns_sum \
              duration_ns_min duration_ns_max duration_ns_median duration_ns_mean",
};
const DISPATCH: Layout = Layout {
    name: "dispatch",
    columns: "workload_id workload_name kernel_uuid short_name dispatch_id rank gpu_id grid_size workgroup_size \
              start_timestamp duration_ns",
};
const COMPACT_DISPATCH: Layout = Layout {
    columns: "workload_id kernel_uuid dispatch_id rank gpu_id grid_size workgroup_size start_timestamp duration_ns",
    ..DISPATCH
};

pub struct CsvWriter;

rpc_plugin_api::export_writer!(CsvWriter);

struct Files<'a> {
    kernel: CsvFile,
    dispatch: CsvFile,
    metrics: MetricFiles,
    annex: Annex<'a>,
    kernels_written: usize,
    compact: bool,
}

impl Writer for CsvWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let (settings, compact) = (session.settings(), compact::is_wanted(options));
        let shared = Annex::LAYOUTS.iter().map(|layout| CsvFile::create(output, layout));
        let mut shared = shared.collect::<Result<Vec<_>>>()?;
        let mut append = |table: usize, records: &[Record]| {
            records.iter().for_each(|record| shared[table].row(&[record]));
            Ok(())
        };
        let mut files = Files {
            kernel: CsvFile::create(output, &KERNEL)?,
            dispatch: CsvFile::create(output, if compact { &COMPACT_DISPATCH } else { &DISPATCH })?,
            metrics: MetricFiles::create(output, compact)?,
            annex: Annex::new(compact, &mut append),
            kernels_written: 0,
            compact,
        };
        let mut samples = is_shown(&settings, ANALYSIS).then(|| SampleFiles::create(output, compact)).transpose()?;
        for (id, workload) in (1..).zip(&session.workloads()) {
            if let Some(samples) = &mut samples {
                let (first_uuid, kernels) = (files.kernels_written + 1, workload.kernels());
                samples.add_workload(id, workload, |rank| first_uuid + kernels.partition_point(|it| it.rank < rank))?;
            }
            files.add_workload(id, workload, settings.per_kernel)?;
            files.annex.add_workload(id, &workload.info(), &settings)?;
        }
        samples.map_or(Ok(()), SampleFiles::finish)?;
        for view in session.views() {
            files.annex.add_view(None, &view?)?;
        }
        let Files { kernel, dispatch, metrics, annex, .. } = files;
        annex.finish()?;
        metrics.finish(output)?;
        shared.into_iter().chain([kernel, dispatch]).try_for_each(CsvFile::finish)
    }
}

impl Files<'_> {
    fn add_workload(&mut self, id: usize, workload: &Workload, per_kernel: bool) -> Result<()> {
        let (name, kernels) = (workload_name(workload), workload.kernels());
        let first_uuid = self.kernels_written + 1;
        self.kernels_written += kernels.len();
        let position = |rank: u32| kernels.partition_point(|kernel| kernel.rank < rank);
        for (uuid, kernel) in (first_uuid..).zip(&kernels) {
            self.kernel.row(&[&fields![uuid, id, name, kernel.name, kernel.short_name], &kernel_times(kernel)]);
        }
        for (_, batch) in batches(workload, 1 << 16) {
            for (row, kernel) in batch.kernel.iter().map(|&rank| position(rank)).enumerate() {
                let owner = match self.compact {
                    true => fields![id, first_uuid + kernel],
                    false => fields![id, name, first_uuid + kernel, kernels[kernel].short_name],
                };
                let which = fields![batch.id[row], batch.rank[row]];
                let launch = fields![batch.gpu[row], batch.grid_size[row], batch.workgroup_size[row]];
                let timing = fields![batch.start_ns[row], batch.duration_ns[row]];
                self.dispatch.row(&[&owner, &which, &launch, &timing]);
            }
        }
        each_scope(workload, per_kernel, self.compact, |kernel, shown| {
            let kernel = kernel.map(|kernel| (first_uuid + position(kernel.rank), kernel));
            self.metrics.add(&Owner { workload_id: id, workload_name: &name, kernel }, &shown.metrics);
            shown.others.iter().try_for_each(|view| self.annex.add_view(Some(id), view))
        })
    }
}
