//! The host's side of `wit/ranges.wit`.

use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::handles::WorkloadHandle;
use super::wit::ranges;

type Workload = Resource<WorkloadHandle>;

impl ranges::Host for Guest {
    fn passes(&mut self, of: Workload) -> Result<Vec<ranges::MarkedPass>> {
        Ok(self.report(&of)?.marked_passes().convert())
    }

    fn processes(&mut self, of: Workload) -> Result<Vec<ranges::MarkedProcess>> {
        Ok(self.report(&of)?.marked_processes().convert())
    }

    fn batch(&mut self, of: Workload, pass: u32, offset: u32, limit: u32) -> Result<ranges::RangeBatch> {
        Ok(self.report(&of)?.range_batch(pass, offset, limit).convert())
    }

    fn messages(&mut self, of: Workload, numbers: Vec<u32>) -> Result<Vec<String>> {
        Ok(self.report(&of)?.range_messages(&numbers).into_iter().map(str::to_owned).collect())
    }

    fn innermost(&mut self, of: Workload, pass: u32, offset: u64, limit: u32) -> Result<Vec<Option<u32>>> {
        Ok(self.report(&of)?.innermost_ranges(pass, offset, limit))
    }
}
