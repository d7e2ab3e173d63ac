//! The host's side of `wit/samples.wit`.

use rpc_query::Report;
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::handles::WorkloadHandle;
use super::wit::samples;

type Workload = Resource<WorkloadHandle>;

impl samples::Host for Guest {
    fn sampling_of(&mut self, workload: Workload) -> Result<Option<samples::Sampling>> {
        self.ask(&workload, Report::sampling)
    }

    fn sampled_kernels(&mut self, workload: Workload) -> Result<Vec<samples::KernelTally>> {
        self.ask(&workload, Report::sampled_kernels)
    }

    fn sampled_code(&mut self, workload: Workload, kernel: u32) -> Result<Vec<samples::Function>> {
        self.ask(&workload, |report| report.sampled_code(kernel))
    }

    fn sampled_listings(&mut self, workload: Workload, kernel: u32) -> Result<Vec<samples::SampledListing>> {
        self.ask(&workload, |report| report.sampled_listings(kernel))
    }

    fn source_path(&mut self, workload: Workload, source: u32) -> Result<Option<String>> {
        self.ask(&workload, |report| report.source(source).map(|file| file.path.to_string()))
    }

    fn source_text(&mut self, workload: Workload, source: u32) -> Result<Option<String>> {
        self.ask(&workload, |report| report.source(source).and_then(|file| file.text.clone()))
    }
}
