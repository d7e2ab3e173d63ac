//! The kernels that the process has loaded. A framework loads many thousands, and launches few.

use crate::lock;
use crate::sdk::Gpu;
use rpc_tool_protocol::SdkVersion;
use rpc_tool_protocol::rows::{Agent, Kernel};
use rustc_hash::FxHashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Default)]
pub struct LoadedKernels {
    by_id: Mutex<FxHashMap<u64, Kernel>>,
    has_seen_accum_vgprs: AtomicBool,
}

impl LoadedKernels {
    pub fn add(&self, kernel: Kernel) {
        self.has_seen_accum_vgprs.fetch_or(kernel.accum_vgprs > Some(0), Relaxed);
        lock(&self.by_id).insert(kernel.id, kernel);
    }

    pub fn remove(&self, id: u64) {
        lock(&self.by_id).remove(&id);
    }

    /// The kernel's row, without what this SDK may have got wrong on the GPU that runs it.
    pub fn row(&self, id: u64, runs_on: &Agent, gpus: &[Gpu], sdk: SdkVersion) -> Option<Kernel> {
        let kernel = lock(&self.by_id).get(&id)?.clone();
        // Only some builds of SDK 1.3 and earlier have the fix. One that reports any accumulation register has it.
        let is_shown_right = self.has_seen_accum_vgprs.load(Relaxed)
            && gpus.iter().all(|gpu| gpu.agent.registers_may_be_misread_by(sdk));
        let is_suspect = runs_on.registers_may_be_misread_by(sdk);
        Some(if is_suspect && !is_shown_right {
            Kernel { arch_vgprs: None, accum_vgprs: None, ..kernel }
        } else {
            kernel
        })
    }
}
