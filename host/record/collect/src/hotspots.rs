//! Ranks a run's kernels by their total time, for `--top`.

use std::collections::HashMap;
use std::fmt;

use rpc_model::text::counted;
use rpc_model::{InputError, listed, printable};
use rpc_tool_protocol::rows::{Agent, Kernel};
use rpc_tool_protocol::{Process, ReadError, Selection};

use crate::folder::read_error;

#[derive(Debug, Clone, Default)]
pub(crate) struct Hotspot {
    pub symbol: String,
    launches: u64,
    /// The most launches in one process.
    last_occurrence: u64,
    total_ns: u64,
    percent: f64,
}

impl fmt::Display for Hotspot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let launches = counted(self.launches, "launch");
        let name = printable(&rpc_tool_protocol::demangle(&self.symbol));
        write!(f, "{name} ({launches}, {:.1}% of the time)", self.percent)
    }
}

/// The `count` hottest of the kernels that the selection can choose, on GPUs of this architecture.
pub(crate) fn hottest(
    trace: &[Process],
    selection: &Selection,
    architecture: &str,
    count: usize,
) -> Result<Vec<Hotspot>, InputError> {
    let filter =
        rpc_tool_protocol::KernelFilter::new(selection).map_err(|cause| InputError::new(cause, "Correct -k."))?;
    let mut kernels = ranking(trace, Some(architecture)).map_err(read_error)?;
    let any_ran = !kernels.is_empty();
    let earliest = selection.launches.iter().map(|range| range.first).min().unwrap_or(0);
    kernels.retain(|kernel| filter.matches(&kernel.symbol) && kernel.last_occurrence >= earliest);
    kernels.truncate(count);
    if kernels.is_empty() && any_ran { Err(nothing_selected(trace)) } else { Ok(kernels) }
}

/// Every kernel that was launched, or those on one architecture, the hottest first.
pub(crate) fn ranking(processes: &[Process], architecture: Option<&str>) -> Result<Vec<Hotspot>, ReadError> {
    let mut by_symbol: HashMap<String, Hotspot> = HashMap::new();
    for process in processes {
        let mut by_id: HashMap<u64, Hotspot> = HashMap::new();
        let mut others = process.all::<Agent>()?;
        others.retain(|agent| architecture.is_some_and(|wanted| agent.architecture != wanted));
        for dispatch in process.dispatches()? {
            let dispatch = dispatch?;
            if others.iter().any(|agent| agent.node_id == dispatch.launch.node_id) {
                continue;
            }
            let kernel = by_id.entry(dispatch.launch.kernel_id).or_default();
            kernel.launches += 1;
            kernel.last_occurrence = kernel.last_occurrence.max(dispatch.launch.occurrence);
            kernel.total_ns += dispatch.timing.map_or(0, |timing| timing.duration_ns);
        }
        for Kernel { id, symbol, .. } in process.all()? {
            if let Some(part) = by_id.remove(&id) {
                let whole = by_symbol.entry(symbol).or_default();
                whole.launches += part.launches;
                whole.last_occurrence = whole.last_occurrence.max(part.last_occurrence);
                whole.total_ns += part.total_ns;
            }
        }
    }
    let all_ns = by_symbol.values().map(|kernel| kernel.total_ns).sum::<u64>().max(1) as f64;
    let named =
        |(symbol, it): (String, Hotspot)| Hotspot { symbol, percent: 100.0 * it.total_ns as f64 / all_ns, ..it };
    let mut kernels: Vec<Hotspot> = by_symbol.into_iter().map(named).collect();
    kernels.sort_by(|a, b| b.total_ns.cmp(&a.total_ns).then_with(|| a.symbol.cmp(&b.symbol)));
    Ok(kernels)
}

pub(crate) fn nothing_selected(processes: &[Process]) -> InputError {
    let kernels = ranking(processes, None).unwrap_or_default();
    let remedy = format!("These kernels ran: {}. Change -k or --kernel-iteration-range.", listed(kernels, 8));
    InputError::new("the filters select no dispatch, so kernels were only timed", remedy)
}
