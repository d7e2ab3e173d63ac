//! Reading each GPU's work in order, and an analysis's own earlier tables. `wit/gpu-work.wit` and
//! `wit/kept-tables.wit` document them.

use crate::Workload;
use crate::gpu_work::WorkKind;
use crate::kept_tables::{KeptRow, KeptTable};

const KINDS_AT_ONCE: u32 = 1 << 14;

#[cfg(target_arch = "wasm32")]
impl Workload {
    pub fn devices(&self) -> Vec<crate::gpu_work::Device> {
        crate::gpu_work::devices(self)
    }

    pub fn work(&self, device: u32, offset: u32, limit: u32) -> crate::gpu_work::WorkBatch {
        crate::gpu_work::work(self, device, offset, limit)
    }

    pub fn work_ids(&self, device: u32, offset: u32, limit: u32) -> Vec<u32> {
        crate::gpu_work::ids(self, device, offset, limit)
    }

    pub fn unrecorded_dispatches(&self) -> u64 {
        crate::gpu_work::unrecorded_dispatches(self)
    }

    pub fn kept_tables(&self) -> Vec<Vec<KeptTable>> {
        crate::kept_tables::kept(self)
    }

    fn kind_batch(&self, offset: u32, limit: u32) -> Vec<WorkKind> {
        crate::gpu_work::kinds(self, offset, limit)
    }
}

impl Workload {
    pub fn work_kinds(&self) -> Vec<WorkKind> {
        let offsets = (0..u32::MAX).step_by(KINDS_AT_ONCE as usize);
        offsets.map(|offset| self.kind_batch(offset, KINDS_AT_ONCE)).take_while(|it| !it.is_empty()).flatten().collect()
    }
}

impl KeptTable {
    /// What one of its rows has in the column of this key.
    pub fn number(&self, row: &KeptRow, column: &str) -> Option<f64> {
        *row.numbers.get(self.columns.iter().position(|key| key == column)?)?
    }
}
