//! Each kernel's registers, memory and occupancy, as the pack works them out from the compiler's counts.

use std::collections::BTreeMap;

use rpc_plugin_api::data::{Kernel, MetricInfo, Selection};
use rpc_plugin_api::queries::{Key, Query};
use rpc_plugin_api::values::{Cell, Value};
use rpc_plugin_api::{Result, Workload};

pub const VGPRS: &str = "launch.vgprs";
pub const AGPRS: &str = "launch.agprs";
pub const VGPR_SPILLS: &str = "code.vgpr_spills";
pub const SCRATCH: &str = "launch.scratch_bytes";
pub const OCCUPANCY: &str = "code.waves_per_simd";
pub const ALLOCATED: &str = "occupancy.vgprs";
pub const NEXT_VGPRS: &str = "code.next_vgprs";
pub const WAVE_SLOTS: &str = "occupancy.wave_slots";
const VGPR_LIMIT: &str = "occupancy.vgpr_limit";
const SGPR_LIMIT: &str = "occupancy.sgpr_limit";
const LDS_LIMIT: &str = "code.lds_limit";

/// The table's columns: a title and a metric.
pub const SHOWN: [(&str, &str); 9] = [
    ("VGPRs", VGPRS),
    ("AGPRs", AGPRS),
    ("SGPRs", "launch.sgprs"),
    ("LDS", "launch.lds_bytes"),
    ("Scratch", SCRATCH),
    ("VGPR Spills", VGPR_SPILLS),
    ("SGPR Spills", "code.sgpr_spills"),
    ("Workgroup", "launch.workgroup_size"),
    ("Occupancy", OCCUPANCY),
];
const FURTHER: [&str; 6] = [ALLOCATED, NEXT_VGPRS, WAVE_SLOTS, VGPR_LIMIT, SGPR_LIMIT, LDS_LIMIT];

/// Those of [`SHOWN`] that the GPU has, each with its title.
pub fn shown_metrics(workload: &Workload) -> Vec<(&'static str, MetricInfo)> {
    let infos = workload.metrics_named(&SHOWN.map(|(_, metric)| metric.to_owned()));
    SHOWN.iter().zip(infos).filter_map(|((title, _), info)| Some((*title, info?))).collect()
}

pub struct Resources {
    pub kernel: Kernel,
    cells: BTreeMap<&'static str, Cell>,
}

impl Resources {
    /// Of these kernels, in the same order.
    pub fn of(workload: &Workload, kernels: Vec<Kernel>) -> Result<Vec<Self>> {
        let metrics = || SHOWN.iter().map(|(_, metric)| *metric).chain(FURTHER);
        let ranks = Selection::Kernels(kernels.iter().map(|kernel| kernel.rank).collect());
        let groups = workload.query(Query::of(metrics()).over(ranks).by(Key::Kernel))?;
        let whole = |cell: Cell| match cell.value {
            Value::Number(number) if number.fract() == 0.0 => Cell { value: Value::Integer(number as i64), ..cell },
            _ => cell,
        };
        let mut by_rank: BTreeMap<_, _> =
            groups.iter().map(|group| (group.kernel(), metrics().zip(group.cells().map(whole)).collect())).collect();
        let with_cells = |kernel: Kernel| Some(Self { cells: by_rank.remove(&Some(kernel.rank))?, kernel });
        Ok(kernels.into_iter().filter_map(with_cells).collect())
    }

    pub fn cell(&self, metric: &str) -> Cell {
        self.cells.get(metric).cloned().unwrap_or_else(Cell::blank)
    }

    pub fn count(&self, metric: &str) -> Option<u64> {
        self.cells.get(metric)?.as_number().map(|number| number.round() as u64)
    }

    /// Its VGPRs and AGPRs together.
    pub fn registers(&self) -> Option<u64> {
        Some(self.count(VGPRS)? + self.count(AGPRS).unwrap_or(0))
    }

    pub fn is_limited_by_vgprs(&self) -> bool {
        self.limits().contains(&"VGPRs")
    }

    /// What keeps its occupancy below the most that a SIMD holds.
    pub fn limits(&self) -> Vec<&'static str> {
        let occupancy = self.count(OCCUPANCY).filter(|waves| Some(*waves) < self.count(WAVE_SLOTS));
        let all = [("VGPRs", VGPR_LIMIT), ("SGPRs", SGPR_LIMIT), ("LDS", LDS_LIMIT)].into_iter();
        let mut limits: Vec<_> =
            all.filter(|(_, limit)| occupancy.is_some() && self.count(limit) == occupancy).map(|it| it.0).collect();
        // Where something else limits a kernel, the compiler asks for more registers than it uses.
        if limits.len() > 1 && self.registers().is_some_and(|used| Some(used) <= self.count(NEXT_VGPRS)) {
            limits.retain(|limit| *limit != "VGPRs");
        }
        limits
    }

    /// What has scratch comes first, and then what has the most registers.
    pub fn concern(&self) -> impl Ord + use<> {
        std::cmp::Reverse((self.count(SCRATCH), self.count(ALLOCATED)))
    }
}
