//! How the kernels' time is spread over ranks and GPUs.

use std::collections::BTreeMap;

use crate::answers::GpuLoad;

use crate::Report;

impl Report {
    /// Empty if one GPU of one rank ran everything.
    pub fn gpu_loads(&self) -> Vec<GpuLoad> {
        if let Some(loads) = &self.loads_of_parts {
            return loads.clone();
        }
        let launches = self.workload.dispatches.launches();
        let place = |launch: &rpc_model::Launch| (self.workload.processes[launch.process.0 as usize].rank, launch.gpu);
        if launches.iter().all(|launch| place(launch) == place(&launches[0])) {
            return Vec::new();
        }
        self.loads_of_dispatches()
    }

    pub(crate) fn loads_of_dispatches(&self) -> Vec<GpuLoad> {
        let dispatches = &self.workload.dispatches;
        let mut of_launch: Vec<Option<GpuLoad>> = vec![None; dispatches.launches().len()];
        for &row in &self.rows {
            let Some(duration) = dispatches.duration(row as usize) else { continue };
            let load = of_launch[dispatches.launch_id(row as usize).0 as usize].get_or_insert_with(|| {
                let (launch, kernel) = (dispatches.launch(row as usize), self.ranking.rank_of_row(&self.workload, row));
                let rank = self.workload.processes[launch.process.0 as usize].rank;
                GpuLoad { rank, gpu: launch.gpu, kernel, count: 0, sum_ns: 0.0 }
            });
            load.count += 1;
            load.sum_ns += duration.0;
        }
        combined(of_launch.into_iter().flatten())
    }
}

/// One load for each rank, GPU and kernel, in that order.
pub fn combined(loads: impl Iterator<Item = GpuLoad>) -> Vec<GpuLoad> {
    let mut sums = BTreeMap::new();
    for load in loads {
        let sum = sums.entry((load.rank, load.gpu, load.kernel)).or_insert(GpuLoad { count: 0, sum_ns: 0.0, ..load });
        sum.count += load.count;
        sum.sum_ns += load.sum_ns;
    }
    sums.into_values().collect()
}
