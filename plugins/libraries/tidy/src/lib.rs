//! Results as flat rows, for the writers that export tables.
//!
//! [`Shown`] sorts a stream of views into rows of metrics and everything else. `records` lays out what the exports have
//! in common, as lists of fields under named columns. `compact` decides what `--compact` leaves out, and `json` sets
//! `serde_json` up for all of them.

pub mod compact;
pub mod json;
mod metrics;
pub mod records;

use rpc_plugin_api::Workload;
use rpc_plugin_api::data::{DispatchBatch, Fact, WorkloadInfo};
use rpc_plugin_api::values::Value;

pub use metrics::{MetricRow, MetricValue, Shown, each_scope};

/// Builds a row of fields from values of mixed types.
#[macro_export]
macro_rules! fields {
    ($($value:expr),* $(,)?) => { Vec::from([$($crate::records::ToField::to_field(&$value)),*]) };
}

/// A workload's two names: the last two parts of its path.
pub fn workload_names(info: &WorkloadInfo) -> (String, String) {
    let mut parts = info.path.rsplit('/').filter(|part| !["", ".", ".."].contains(part));
    let last = parts.next().unwrap_or("workload");
    let label = if info.simulated { " (simulated)" } else { "" };
    (format!("{}{label}", parts.next().unwrap_or(last)), last.to_owned())
}

/// Where there is room for only one of them: the first, if the last is only the GPU's model or a rank.
pub fn workload_name(workload: &Workload) -> String {
    let info = workload.info();
    let (first, last) = workload_names(&info);
    let is_model =
        |fact: &Fact| matches!(&fact.value, Value::Text(model) if fact.name == "gpu_model" && *model == last);
    match last.parse::<u32>().is_ok() || workload.facts().iter().any(is_model) {
        true => first,
        false => last + if info.simulated { " (simulated)" } else { "" },
    }
}

/// The dispatches in batches, each with its offset. A workload that holds only totals has none.
pub fn batches(workload: &Workload, length: usize) -> impl Iterator<Item = (u64, DispatchBatch)> {
    rpc_plugin_api::dispatch_batches(workload, length as u32).take_while(|(_, batch)| !batch.id.is_empty())
}
