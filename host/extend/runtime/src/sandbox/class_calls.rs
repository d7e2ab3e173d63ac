//! The host's side of `wit/classes.wit`.

use rpc_model::InputError;
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::handles::WorkloadHandle;
use super::wit::classes;

const LONGEST_BATCH: usize = 1 << 16;

type Workload = Resource<WorkloadHandle>;

fn of_pack(error: InputError) -> wasmtime::Error {
    wasmtime::Error::msg(format!("the pack has a fault: {error}"))
}

impl classes::Host for Guest {
    fn of_instructions(&mut self, of: Workload, texts: Vec<String>) -> Result<Vec<classes::InstructionTraits>> {
        let report = self.report(&of)?;
        let known = report.instruction_set().map_err(of_pack)?;
        Ok(texts.iter().take(LONGEST_BATCH).map(|text| known.traits_of(text).convert()).collect())
    }

    fn of_kernels(&mut self, of: Workload, names: Vec<String>) -> Result<Vec<classes::KernelTraits>> {
        let report = self.report(&of)?;
        let known = report.kernel_classes().map_err(of_pack)?;
        Ok(names.iter().take(LONGEST_BATCH).map(|name| known.traits_of(name).convert()).collect())
    }
}
