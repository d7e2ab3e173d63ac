//! The host's side of `wit/gpu-work.wit` and `wit/kept-tables.wit`.

use rpc_model::KeptTable;
use rpc_query::Report;
use rpc_query::gpu_work::WorkBatch;
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::handles::WorkloadHandle;
use super::wit::{gpu_work, kept_tables};

type Workload = Resource<WorkloadHandle>;

impl gpu_work::Host for Guest {
    fn devices(&mut self, of: Workload) -> Result<Vec<gpu_work::Device>> {
        self.ask(&of, Report::devices)
    }

    fn kinds(&mut self, of: Workload, offset: u32, limit: u32) -> Result<Vec<gpu_work::WorkKind>> {
        self.ask(&of, |report| report.work_kinds(offset, limit))
    }

    /// The columns are moved, since converting would copy them once more.
    fn work(&mut self, of: Workload, device: u32, offset: u32, limit: u32) -> Result<gpu_work::WorkBatch> {
        let WorkBatch { kind, start, end, launcher } = self.report(&of)?.work(device, offset, limit);
        Ok(gpu_work::WorkBatch { kind, start, end, launcher })
    }

    fn ids(&mut self, of: Workload, device: u32, offset: u32, limit: u32) -> Result<Vec<u32>> {
        Ok(self.report(&of)?.work_ids(device, offset, limit))
    }

    fn unrecorded_dispatches(&mut self, of: Workload) -> Result<u64> {
        Ok(self.report(&of)?.workload().unrecorded_dispatches)
    }
}

impl kept_tables::Host for Guest {
    fn kept(&mut self, of: Workload) -> Result<Vec<Vec<kept_tables::KeptTable>>> {
        let own = |tables: &Vec<KeptTable>| {
            let own = tables.iter().filter(|table| self.plugin.manifest.keeps.contains(&table.id));
            own.map(|table| table.convert()).collect::<Vec<kept_tables::KeptTable>>()
        };
        Ok(self.report(&of)?.workload().kept_tables.iter().map(own).filter(|tables| !tables.is_empty()).collect())
    }
}
