//! The files of metrics' values, in rocprof-compute's form or the compact one.

use std::collections::BTreeMap;
use std::rc::Rc;

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::{Output, Result};
use rpc_tidy::compact::Texts;
use rpc_tidy::records::{Layout, remark};
use rpc_tidy::{MetricRow, fields};

use crate::file::{CsvFile, leading_cells};

const KERNEL_METRIC: Layout = Layout {
    name: "kernel_metric",
    columns: "workload_id workload_name kernel_uuid kernel_name metric_uuid metric_name metric_id description \
              table_name sub_table_name unit value_uuid value_name value stable_name remark",
};
const WORKLOAD_METRIC: Layout = Layout {
    name: "workload_metric",
    columns: "workload_id workload_name metric_uuid metric_name metric_id description table_name sub_table_name unit \
              value_uuid value_name value stable_name remark",
};
const COMPACT_KERNEL_METRIC: Layout = Layout {
    columns: "workload_id kernel_uuid metric_uuid metric_name metric_id unit value_name value stable_name remark_id",
    ..KERNEL_METRIC
};
const COMPACT_WORKLOAD_METRIC: Layout = Layout {
    columns: "workload_id metric_uuid metric_name metric_id unit value_name value stable_name remark_id",
    ..WORKLOAD_METRIC
};
const METRIC: Layout = Layout {
    name: "metric",
    columns: "metric_uuid workload_id metric_name metric_id description table_name sub_table_name stable_name",
};
const REMARK: Layout = Layout { name: "remark", columns: "remark_id remark" };

/// Whose values a row holds.
pub struct Owner<'a> {
    pub workload_id: usize,
    pub workload_name: &'a str,
    /// With its uuid. None is all kernels together.
    pub kernel: Option<(usize, &'a Kernel)>,
}

pub struct MetricFiles {
    of_kernels: CsvFile,
    of_workloads: CsvFile,
    /// By workload and row id.
    metric_uuids: BTreeMap<(usize, String), usize>,
    form: Form,
}

enum Form {
    Full { values_written: usize },
    Compact { metrics: CsvFile, remarks: Texts },
}

impl MetricFiles {
    pub fn create(output: &Output, compact: bool) -> Result<Self> {
        let (of_kernels, of_workloads, form) = if compact {
            let form = Form::Compact { metrics: CsvFile::create(output, &METRIC)?, remarks: Texts::default() };
            (COMPACT_KERNEL_METRIC, COMPACT_WORKLOAD_METRIC, form)
        } else {
            (KERNEL_METRIC, WORKLOAD_METRIC, Form::Full { values_written: 0 })
        };
        let (of_kernels, of_workloads) =
            (CsvFile::create(output, &of_kernels)?, CsvFile::create(output, &of_workloads)?);
        Ok(Self { of_kernels, of_workloads, metric_uuids: BTreeMap::new(), form })
    }

    pub fn add(&mut self, &Owner { workload_id, workload_name, kernel }: &Owner, rows: &[Rc<MetricRow>]) {
        let file = if kernel.is_some() { &mut self.of_kernels } else { &mut self.of_workloads };
        let owner = leading_cells(&[&match (&self.form, kernel) {
            (Form::Full { .. }, Some((uuid, kernel))) => fields![workload_id, workload_name, uuid, kernel.name],
            (Form::Full { .. }, None) => fields![workload_id, workload_name],
            (Form::Compact { .. }, Some((uuid, _))) => fields![workload_id, uuid],
            (Form::Compact { .. }, None) => fields![workload_id],
        }]);
        for row in rows {
            if row.values.is_empty() && matches!(self.form, Form::Compact { .. }) {
                continue;
            }
            let next = self.metric_uuids.len() + 1;
            let uuid = *self.metric_uuids.entry((workload_id, row.id.clone())).or_insert(next);
            let (named, described) = (fields![row.name, row.id], || fields![row.description, row.panel, row.table]);
            match &mut self.form {
                Form::Full { values_written } => {
                    let leading = owner.clone() + &leading_cells(&[&fields![uuid], &named, &described()]);
                    for it in &row.values {
                        *values_written += 1;
                        let measured = fields![it.unit, *values_written, it.name, it.cell.as_number()];
                        file.row_after(&leading, &[&measured, &fields![it.stable_name, remark(&it.cell)]]);
                    }
                }
                Form::Compact { metrics, remarks } => {
                    if uuid == next {
                        metrics.row(&[&fields![uuid, workload_id], &named, &described(), &fields![row.stable_name]]);
                    }
                    let leading = owner.clone() + &leading_cells(&[&fields![uuid], &named]);
                    for it in &row.values {
                        let remark_id = remark(&it.cell).map(|text| remarks.position(text) + 1);
                        let value = fields![it.unit, it.name, it.cell.as_number(), it.stable_name, remark_id];
                        file.row_after(&leading, &[&value]);
                    }
                }
            }
        }
    }

    pub fn finish(self, output: &Output) -> Result<()> {
        if let Form::Compact { metrics, remarks } = self.form {
            let mut file = CsvFile::create(output, &REMARK)?;
            (1_usize..).zip(remarks.in_order()).for_each(|(id, text)| file.row(&[&fields![id, text]]));
            file.finish().and(metrics.finish())?;
        }
        self.of_kernels.finish().and(self.of_workloads.finish())
    }
}
