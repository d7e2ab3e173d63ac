//! Kernels by total time, with their durations' statistics and their short names.

use rayon::prelude::*;
use regex::Regex;
use rpc_metrics::quantile;
use rpc_model::{KernelId, KernelTotals, Workload};

use crate::answers::{Durations, Kernel};
use crate::short_names::short_names;

/// Fewer dispatches take less time than starting threads.
const LEAST_FOR_THREADS: usize = 100_000;

pub struct Ranking {
    pub kernels: Vec<Kernel>,
    /// By [`KernelId`], also of the kernels that the filters leave out.
    pub short_names: Vec<String>,
    /// By [`rpc_model::LaunchId`]. Meaningless for a kernel with no row.
    place_of_launch: Vec<u32>,
}

#[derive(Clone, Default)]
struct Launches {
    count: u64,
    counted: u64,
    durations: Option<Durations>,
}

impl Ranking {
    /// `aliases` name the kernels that their expressions match; the first match wins.
    pub fn new(workload: &Workload, rows: &[u32], aliases: &[(String, Regex)]) -> Self {
        let launches = launches_by_kernel(workload, rows);

        // Named over the whole workload, so that a kernel's short name does not change with the filters.
        let names: Vec<_> = (0..launches.len()).map(|id| workload.kernels.name(KernelId(id as u32))).collect();
        let short_names = display_names(&names, aliases);
        let named = launches.into_iter().zip(&names).zip(short_names.iter().cloned()).enumerate();
        let mut kernels: Vec<_> = named
            .filter(|(_, ((launches, _), _))| launches.count > 0)
            .map(|(id, ((Launches { count, counted, durations }, name), short_name))| {
                let name = (*name).to_owned();
                (id, Kernel { place: 0, name, short_name, count, counted, durations, percent: None })
            })
            .collect();
        let time = |kernel: &Kernel| kernel.durations.map_or(0.0, |durations| durations.sum);
        kernels.sort_by(|(_, a), (_, b)| {
            time(b).total_cmp(&time(a)).then(b.count.cmp(&a.count)).then(a.name.cmp(&b.name))
        });

        let total: f64 = kernels.iter().map(|(_, kernel)| time(kernel)).sum();
        let mut place_of_kernel = vec![0; names.len()];
        for (place, (id, kernel)) in kernels.iter_mut().enumerate() {
            kernel.place = place as u32;
            kernel.percent = kernel.durations.filter(|_| total > 0.0).map(|durations| durations.sum / total * 100.0);
            place_of_kernel[*id] = kernel.place;
        }
        let launches = workload.dispatches.launches().iter();
        let place_of_launch = launches.map(|launch| place_of_kernel[launch.kernel.0 as usize]).collect();
        Self { kernels: kernels.into_iter().map(|(_, kernel)| kernel).collect(), short_names, place_of_launch }
    }

    #[inline]
    pub fn place_of_row(&self, workload: &Workload, row: u32) -> u32 {
        self.place_of_launch[workload.dispatches.launch_id(row as usize).0 as usize]
    }
}

fn launches_by_kernel(workload: &Workload, rows: &[u32]) -> Vec<Launches> {
    let dispatches = &workload.dispatches;
    let kernel_of_launch: Vec<u32> = dispatches.launches().iter().map(|launch| launch.kernel.0).collect();
    let kernel_of = |row: usize| kernel_of_launch[dispatches.launch_id(row).0 as usize] as usize;
    let rows = rows.iter().map(|&row| (row as usize, kernel_of(row as usize)));
    let mut launches = vec![Launches::default(); workload.kernels.len()];
    for (row, kernel) in rows.clone() {
        launches[kernel].count += 1;
        launches[kernel].counted += u64::from(dispatches.counted(row));
    }
    // One allocation goes back to the system afterwards, which many small ones would not.
    let mut all = vec![0.0; rows.len()];
    let mut rest = all.as_mut_slice();
    let room = |kernel: &Launches| (rest.split_off_mut(..kernel.count as usize).unwrap_or_default(), 0);
    let mut durations: Vec<(&mut [f64], usize)> = launches.iter().map(room).collect();
    for (row, kernel) in rows {
        if let Some(duration) = dispatches.duration(row) {
            let (own, count) = &mut durations[kernel];
            own[*count] = duration.0;
            *count += 1;
        }
    }
    let summarise = |(kernel, (own, count)): (&mut Launches, (&mut [f64], usize))| {
        kernel.durations = statistics(&mut own[..count]);
    };
    match dispatches.len() {
        ..LEAST_FOR_THREADS => launches.iter_mut().zip(durations).for_each(summarise),
        _ => launches.par_iter_mut().zip(durations).for_each(summarise),
    }
    for &KernelTotals { kernel, count, counted, timed, sum, median, min, max, std_dev } in &workload.kernel_totals {
        let [median, min, max, std_dev] = [median, min, max, std_dev].map(|time| time.map(|time| time.0));
        // Files give one launch a deviation of 0.
        let std_dev = std_dev.filter(|_| timed > 1);
        let durations = Durations { sum: sum.0, mean: sum.0 / timed as f64, median, min, max, std_dev, timed };
        launches[kernel.0 as usize] = Launches { count, counted, durations: (timed > 0).then_some(durations) };
    }
    launches
}

/// An alias that fits several kernels is numbered, so that they stay distinct.
fn display_names(names: &[&str], aliases: &[(String, Regex)]) -> Vec<String> {
    let mut shown = short_names(names);
    let alias_of = |(name, short): (&&str, &String)| {
        aliases.iter().find(|(_, regex)| regex.is_match(name) || regex.is_match(short)).map(|(alias, _)| alias)
    };
    let chosen: Vec<_> = names.iter().zip(&shown).map(alias_of).collect();
    for (alias, _) in aliases {
        let kernels: Vec<_> = (0..names.len()).filter(|&kernel| chosen[kernel] == Some(alias)).collect();
        for (number, &kernel) in kernels.iter().enumerate() {
            shown[kernel] = if kernels.len() == 1 { alias.clone() } else { format!("{alias} #{}", number + 1) };
        }
    }
    shown
}

fn statistics(durations: &mut [f64]) -> Option<Durations> {
    let first = *durations.first()?;
    let add = |(min, max, sum): (f64, f64, f64), &next: &f64| (min.min(next), max.max(next), sum + next);
    let (count, (min, max, sum)) = (durations.len() as f64, durations.iter().fold((first, first, 0.0), add));
    let mean = sum / count;
    let squares: f64 = durations.iter().map(|duration| (duration - mean).powi(2)).sum();
    Some(Durations {
        sum,
        mean,
        median: Some(quantile(durations, 0.5)),
        min: Some(min),
        max: Some(max),
        std_dev: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()),
        timed: durations.len() as u64,
    })
}
