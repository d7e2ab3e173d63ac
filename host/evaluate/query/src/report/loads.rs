//! How the kernels' time is spread over ranks and GPUs.

use super::query::{Key, KeyValue, Query};
use crate::Report;
use crate::answers::GpuLoad;

impl Report {
    /// Empty if one GPU of one rank ran everything.
    pub fn gpu_loads(&self) -> Vec<GpuLoad> {
        if self.is_alike_everywhere(&Key::Rank) && self.is_alike_everywhere(&Key::Gpu) {
            return Vec::new();
        }
        self.loads()
    }

    /// By rank, GPU and kernel. Empty for results that do not say where kernels ran.
    pub(crate) fn loads(&self) -> Vec<GpuLoad> {
        let query = Query { group_by: vec![Key::Rank, Key::Gpu, Key::Kernel], ..Query::default() };
        let Ok(answer) = self.query(&query) else { return Vec::new() };
        let load = |group: usize| match [0, 1, 2].map(|key| &answer.keys[key][group]) {
            [&KeyValue::Rank(rank), &KeyValue::Gpu(gpu), &KeyValue::Kernel(kernel)] => {
                Some(GpuLoad { rank, gpu, kernel, count: answer.timed_counts[group], sum_ns: answer.total_ns[group]? })
            }
            _ => None,
        };
        (0..answer.group_count()).filter_map(load).collect()
    }
}
