//! A writer: a line for each of the top kernels.

#[cfg(test)]
mod tests;

use rpc_plugin_api::text::escape_controls;
use rpc_plugin_api::{Options, Output, Result, Session, TextSink, Writer};

pub struct KernelList;

rpc_plugin_api::export_writer!(KernelList);

impl Writer for KernelList {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let top = options.integer("top").and_then(|top| top.try_into().ok()).unwrap_or(usize::MAX);
        let mut file = TextSink::new(output.bytes(None)?);
        writeln!(file, "# {}", session.settings().made_by());
        file.line("workload\tsimulated\tkernel\tlaunches\ttotal_ns");
        for workload in session.workloads() {
            let info = workload.info();
            for kernel in workload.kernels().iter().take(top) {
                let (path, name) = (escape_controls(&info.path), escape_controls(&kernel.short_name));
                let total = kernel.durations.map_or("N/A".into(), |times| format!("{:.0}", times.sum));
                writeln!(file, "{path}\t{}\t{name}\t{}\t{total}", info.simulated, kernel.count);
            }
        }
        file.finish()
    }
}
