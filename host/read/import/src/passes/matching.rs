//! Finds the same dispatch in two runs.

use rpc_model::{Dispatches, Launch, ProcessId, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ABSENT, Run};

/// Numbers a run's processes in start order, which is the same in each pass while pids are not.
pub(super) fn number_processes(run: &mut Run) {
    let processes = run.names.processes();
    if processes.len() < 2 {
        return;
    }
    let mut first_gpus = vec![None; processes.len()];
    for launch in run.dispatches.launches() {
        first_gpus[launch.process.0 as usize].get_or_insert(launch.gpu);
    }
    let lost: FxHashSet<_> = run.lost.iter().collect();
    for (_, first_gpu) in processes.iter().zip(&mut first_gpus).filter(|(key, _)| lost.contains(key)) {
        first_gpu.get_or_insert(None);
    }
    // A GUID says nothing of order, but the ranks of a job keep their GPUs.
    let mut order: Vec<usize> = (0..processes.len()).filter(|&process| first_gpus[process].is_some()).collect();
    order.sort_by_key(|&process| {
        let key = &processes[process];
        (key.stable.map(|it| (it.rank.is_none(), it)), key.place, key.pid, first_gpus[process])
    });
    let mut numbers = vec![ProcessId(0); processes.len()];
    for (number, &process) in order.iter().enumerate() {
        numbers[process] = ProcessId(number as u32);
    }
    super::timelines::renumber_processes(&mut run.timeline, |process| first_gpus[process].map(|_| numbers[process]));
    run.names.set_processes(order.iter().map(|&process| processes[process].clone()).collect());
    run.dispatches.change_launches(|launch| launch.process = numbers[launch.process.0 as usize]);
}

/// The rows by process and dispatch id, unless they are in that order already and no two have one id.
pub(super) fn launch_order(dispatches: &Dispatches) -> Option<Vec<u32>> {
    let key = |row: u32| (dispatches.launch(row as usize).process, dispatches.id(row as usize));
    let rows = 0..dispatches.len() as u32;
    (!rows.clone().map(key).is_sorted_by(|a, b| a < b)).then(|| {
        let mut order: Vec<u32> = rows.collect();
        order.sort_by_key(|&row| key(row));
        order
    })
}

/// For each row of `first`, the row of `other` that is the same dispatch, or [`ABSENT`].
pub(super) fn identical_rows(first: &Run, other: &Run) -> Vec<u32> {
    // Only what both runs record, and record alike, can tell launches apart. A trace does not round the LDS size.
    let both = |known: fn(&Shape) -> bool| {
        [first, other].iter().all(|run| run.dispatches.launches().iter().all(|launch| known(&launch.shape)))
    };
    let (by_grid, by_workgroup) =
        (both(|shape| shape.grid_size.is_some()), both(|shape| shape.workgroup_size.is_some()));
    let by_lds = both(|shape| shape.lds_bytes.is_some()) && !first.columns.is_empty() && !other.columns.is_empty();
    let by_process =
        [first, other].iter().all(|run| run.names.processes().iter().all(|key| *key != Default::default()));
    let by_gpu = first.gpus() == other.gpus();

    let mut groups = FxHashMap::default();
    let [first_groups, other_groups] = [first, other].map(|run| {
        let group_of = |launch: &Launch| {
            let stable = run.names.processes().get(launch.process.0 as usize).and_then(|key| key.stable);
            let identity = (
                run.names.kernels.name(launch.kernel),
                by_process.then_some(stable.ok_or(launch.process)),
                launch.gpu.filter(|_| by_gpu),
                launch.shape.grid_size.filter(|_| by_grid),
                launch.shape.workgroup_size.filter(|_| by_workgroup),
                launch.shape.lds_bytes.filter(|_| by_lds),
            );
            let next = groups.len();
            *groups.entry(identity).or_insert(next)
        };
        run.dispatches.launches().iter().map(group_of).collect::<Vec<_>>()
    });
    let in_order =
        |run: &Run| launch_order(&run.dispatches).unwrap_or_else(|| (0..run.dispatches.len() as u32).collect());
    let mut unclaimed = vec![Vec::new(); groups.len()];
    for row in in_order(other).into_iter().rev() {
        unclaimed[other_groups[other.dispatches.launch_id(row as usize).0 as usize]].push(row);
    }
    let mut rows = vec![ABSENT; first.dispatches.len()];
    for row in in_order(first) {
        let group = first_groups[first.dispatches.launch_id(row as usize).0 as usize];
        rows[row as usize] = unclaimed[group].pop().unwrap_or(ABSENT);
    }
    rows
}

/// [`identical_rows`] for runs that may number their dispatches alike. Ids tell more where one lacks some.
pub fn same_rows(first: &Run, other: &Run) -> Vec<u32> {
    fn identity(run: &Run, row: usize) -> (&str, Option<u64>) {
        let launch = run.dispatches.launch(row);
        (run.names.kernels.name(launch.kernel), launch.shape.grid_size)
    }
    let rows: FxHashMap<_, _> = (0..other.dispatches.len()).map(|row| (other.dispatches.id(row), row)).collect();
    let same = |row| {
        let own = *rows.get(&first.dispatches.id(row))?;
        (identity(first, row) == identity(other, own)).then_some(own as u32)
    };
    let by_id = (rows.len() == other.dispatches.len()).then(|| (0..first.dispatches.len()).map(same).collect());
    by_id.flatten().unwrap_or_else(|| identical_rows(first, other))
}
