//! The differences between two runs that are worth a finding, by the GPU time that each gains or costs.

use rpc_changes::{Change, Pair, Run};
use rpc_plugin_api::Result;
use rpc_plugin_api::data::Kernel;

use crate::{Comparison, total_time};

/// A smaller share of the longer run's GPU time is a trifle, unless `--report-diff` asks for it.
const LEAST_PERCENT_OF_RUN: f64 = 1.0;
/// Where the noise is unknown, a smaller change may well be that of one launch from the next.
const LEAST_PERCENT_OF_ONE_LAUNCH: f64 = 5.0;
/// A launch is wild from this many times the median of those with its shape.
const WILD_RATIO: f64 = 5.0;
/// How many of the kernels that changed most are searched for a wild launch.
const SURVEYED_KERNELS: usize = 10;

#[derive(Clone, Copy)]
pub enum Difference<'a> {
    MeanTime(Pair<'a>, Change),
    Launches(Pair<'a>),
    Appeared(&'a Kernel),
    Vanished(&'a Kernel),
}

#[derive(Clone, Copy)]
pub struct Stake<'a> {
    pub difference: Difference<'a>,
    /// Positive where the new run takes longer.
    pub nanoseconds: f64,
}

/// A kernel whose change is mostly that of its slowest launch.
pub struct WildLaunch<'a> {
    pub pair: Pair<'a>,
    pub nanoseconds: f64,
}

/// For each kernel, the time that its wildest launch took beyond a usual one.
fn excesses(run: &Run, ranks: &[u32]) -> Result<Vec<f64>> {
    let surveys = run.workload.survey(ranks, &[])?;
    let excess = |rank: &u32| {
        let slowest = surveys.iter().find(|survey| survey.kernel == *rank)?.slowest.as_ref()?;
        (slowest.duration_ns >= WILD_RATIO * slowest.median_ns).then_some(slowest.duration_ns - slowest.median_ns)
    };
    Ok(ranks.iter().map(|rank| excess(rank).unwrap_or(0.0)).collect())
}

/// The greatest first.
pub fn wild_launches<'a>(comparison: &Comparison<'a>) -> Result<Vec<WildLaunch<'a>>> {
    let mut kernels: Vec<_> =
        comparison.kernels.iter().filter_map(|it| Some((it.pair, it.change_of_total()?))).collect();
    kernels.sort_by(|(_, a), (_, b)| b.abs().total_cmp(&a.abs()));
    kernels.truncate(SURVEYED_KERNELS);
    let (old, new): (Vec<_>, Vec<_>) = kernels.iter().map(|(pair, _)| (pair.old.rank, pair.new.rank)).unzip();
    let excesses = excesses(comparison.old, &old)?.into_iter().zip(excesses(comparison.new, &new)?);
    let wild = kernels.into_iter().zip(excesses).filter_map(|((pair, change), (before, after))| {
        (change != 0.0 && (after - before) / change > 0.5).then_some(WildLaunch { pair, nanoseconds: after - before })
    });
    Ok(wild.collect())
}

/// The greatest first. `changed` are the kernels whose mean time changed by more than the noise.
pub fn ranked<'a>(comparison: &Comparison<'a>, changed: &[(Pair<'a>, Change)], wild: &[WildLaunch]) -> Vec<Stake<'a>> {
    let is_filtered = comparison.report_diff.is_none();
    let is_credible = |(pair, change): &&(Pair, Change)| {
        let is_clear = change.noise.is_some() || !is_filtered || change.exceeds_percent(LEAST_PERCENT_OF_ONE_LAUNCH);
        is_clear && wild.iter().all(|wild| wild.pair.new.rank != pair.new.rank)
    };
    let stake = |difference, nanoseconds| Stake { difference, nanoseconds };
    let mut stakes = Vec::new();
    for &(pair, change) in changed.iter().filter(is_credible) {
        stakes.push(stake(Difference::MeanTime(pair, change), change.absolute() * pair.new.count as f64));
    }
    // Two kernels that were paired for their work need not have been launched equally often.
    for &pair in comparison.pairing.pairs.iter().filter(|pair| pair.old.name == pair.new.name) {
        let more = pair.new.count as f64 - pair.old.count as f64;
        stakes.extend(pair.old.durations.map(|it| stake(Difference::Launches(pair), more * it.mean)));
    }
    let pairing = comparison.pairing;
    stakes.extend(pairing.appeared.iter().filter_map(|&it| Some(stake(Difference::Appeared(it), total_time(it)?))));
    stakes.extend(pairing.vanished.iter().filter_map(|&it| Some(stake(Difference::Vanished(it), -total_time(it)?))));

    let longer_run = comparison.gpu_time().map_or(0.0, |total| total.old.max(total.new));
    let least = if is_filtered { LEAST_PERCENT_OF_RUN / 100.0 * longer_run } else { 0.0 };
    stakes.retain(|stake| stake.nanoseconds.abs() > least);
    stakes.sort_by(|a, b| b.nanoseconds.abs().total_cmp(&a.nanoseconds.abs()));
    stakes
}
