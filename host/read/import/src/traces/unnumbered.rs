//! The kernels of a tracer that gives them no dispatch ids, and takes their sizes from the calls that launched them.

use rpc_model::timeline::{ArgumentsId, SliceId};
use rpc_model::{Dimensions, DispatchId, LaunchId, Shape, Timing};

use crate::passes::Run;

/// These take the grid in work-items. Every other call takes it in workgroups.
const IN_WORK_ITEMS: [&str; 2] = ["hipExtModuleLaunchKernel", "hipHccModuleLaunchKernel"];

#[derive(PartialEq)]
pub struct UnnumberedKernel {
    pub launch: LaunchId,
    pub start_ns: u64,
    pub end_ns: u64,
    pub launcher: Option<SliceId>,
    pub arguments: Option<ArgumentsId>,
}

/// Gives them to the run, numbered from 1 in each process in the order of their starts.
pub fn add_in_start_order(run: &mut Run, mut kernels: Vec<UnnumberedKernel>) {
    let processes: Vec<_> = run.dispatches.launches().iter().map(|launch| launch.process).collect();
    let process = |kernel: &UnnumberedKernel| processes[kernel.launch.0 as usize];
    kernels.sort_by_key(|kernel| (process(kernel), kernel.start_ns, kernel.end_ns, kernel.launch.0));
    let recorded = kernels.len();
    // A coarse clock can give two short kernels the same times, but then no length.
    kernels.dedup_by(|a, b| a == b && a.start_ns < a.end_ns);
    run.notes.extend(crate::notes::repeated_events(recorded - kernels.len(), &run.name));
    for of_process in kernels.chunk_by(|a, b| process(a) == process(b)) {
        for (id, kernel) in (1..).map(DispatchId).zip(of_process) {
            let row = run.dispatches.len() as u32;
            run.dispatches.push_interned(id, kernel.launch, Timing::between(kernel.start_ns, kernel.end_ns), false);
            if let Some(launcher) = kernel.launcher {
                run.timeline.set_kernel_launcher(row, launcher);
            }
            run.timeline.set_kernel_arguments(row, kernel.arguments);
        }
    }
}

/// The sizes that the application passed to a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallSizes {
    pub grid: [u64; 3],
    pub workgroup: [u64; 3],
}

impl CallSizes {
    /// None if one is 0, as those of a graph's launch are.
    pub fn in_work_items(self, call: &str) -> Option<Dimensions> {
        let Self { grid, workgroup } = self;
        let scaled =
            |axis: usize| grid[axis].checked_mul(if IN_WORK_ITEMS.contains(&call) { 1 } else { workgroup[axis] });
        let grid = [scaled(0)?, scaled(1)?, scaled(2)?];
        (!grid.contains(&0) && !workgroup.contains(&0)).then_some(Dimensions { grid, workgroup })
    }
}

pub fn shape_of(dimensions: Option<Dimensions>) -> Shape {
    let product = |extents: [u64; 3]| extents.into_iter().try_fold(1, u64::checked_mul);
    Shape {
        grid_size: dimensions.and_then(|it| product(it.grid)),
        workgroup_size: dimensions.and_then(|it| product(it.workgroup)?.try_into().ok()),
        ..Shape::default()
    }
}
