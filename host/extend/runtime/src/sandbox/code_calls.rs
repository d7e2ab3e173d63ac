//! The host's side of `wit/code.wit`.

use rpc_model::FunctionId;
use rpc_query::Report;
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::handles::WorkloadHandle;
use super::wit::code;

type Workload = Resource<WorkloadHandle>;

impl code::Host for Guest {
    fn counts(&mut self, of: Workload) -> Result<code::CodeCounts> {
        self.ask(&of, Report::code_counts)
    }

    fn object_numbered(&mut self, of: Workload, number: u32) -> Result<Option<code::CodeObject>> {
        self.ask(&of, |report| report.workload().code.objects().get(number as usize).cloned())
    }

    fn function_numbered(&mut self, of: Workload, number: u32) -> Result<Option<code::Function>> {
        self.ask(&of, |report| report.function(number))
    }

    fn instructions_of(&mut self, of: Workload, function: u32) -> Result<Vec<u32>> {
        Ok(self.report(&of)?.instructions_of(FunctionId(function)).iter().map(|id| id.0).collect())
    }

    fn instructions(&mut self, of: Workload, numbers: Vec<u32>) -> Result<code::InstructionBatch> {
        self.ask(&of, |report| report.instructions(&numbers))
    }

    fn source_path(&mut self, of: Workload, source: u32) -> Result<Option<String>> {
        Ok(self.report(&of)?.source(source).map(|file| file.path.to_string()))
    }

    fn source_text(&mut self, of: Workload, source: u32) -> Result<Option<String>> {
        Ok(self.report(&of)?.source(source).and_then(|file| file.text.clone()))
    }
}
