//! Kernels by total time, with their durations' statistics and their short names.

use regex::Regex;
use rpc_metrics::quantile;
use rpc_model::{KernelId, KernelTotals, Workload};

use crate::answers::{Durations, Kernel};
use crate::short_names::short_names;

pub struct Ranking {
    pub kernels: Vec<Kernel>,
    /// By [`KernelId`], also of the kernels that the filters leave out.
    pub short_names: Vec<String>,
    /// By [`KernelId`]. Meaningless for a kernel with no row.
    place_of_kernel: Vec<u32>,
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
        Self { kernels: kernels.into_iter().map(|(_, kernel)| kernel).collect(), short_names, place_of_kernel }
    }

    #[inline]
    pub fn place_of_row(&self, workload: &Workload, row: u32) -> u32 {
        self.place_of_kernel[workload.dispatches.launch(row as usize).kernel.0 as usize]
    }
}

fn launches_by_kernel(workload: &Workload, rows: &[u32]) -> Vec<Launches> {
    let dispatches = &workload.dispatches;
    let rows = rows.iter().map(|&row| (row as usize, dispatches.launch(row as usize).kernel.0 as usize));
    let mut launches = vec![Launches::default(); workload.kernels.len()];
    for (row, kernel) in rows.clone() {
        launches[kernel].count += 1;
        launches[kernel].counted += u64::from(dispatches.counted(row));
    }
    let mut durations: Vec<_> = launches.iter().map(|kernel| Vec::with_capacity(kernel.count as usize)).collect();
    for (row, kernel) in rows {
        durations[kernel].extend(dispatches.duration(row).map(|duration| duration.0));
    }
    launches.iter_mut().zip(durations).for_each(|(kernel, durations)| kernel.durations = statistics(durations));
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

fn statistics(mut durations: Vec<f64>) -> Option<Durations> {
    let (min, max) = (durations.iter().copied().reduce(f64::min)?, durations.iter().copied().reduce(f64::max)?);
    let (count, sum) = (durations.len() as f64, durations.iter().sum::<f64>());
    let mean = sum / count;
    let squares: f64 = durations.iter().map(|duration| (duration - mean).powi(2)).sum();
    Some(Durations {
        sum,
        mean,
        median: Some(quantile(&mut durations, 0.5)),
        min: Some(min),
        max: Some(max),
        std_dev: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()),
        timed: durations.len() as u64,
    })
}
