//! The guard on simulated durations, with its rates of false alarms and of detection.

use std::f64::consts::TAU;

use rpc_plugin_api::data::{DispatchBatch, Durations};
use rpc_plugin_api::drift::{Limit, Threshold};
use rpc_plugin_api::views::{Body, Finding, FindingKind};

use super::*;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((bits ^ (bits >> 31)) >> 11) + 1) as f64 / (1u64 << 53) as f64
    }

    /// 30 normal durations with a deviation of 3%.
    fn durations(&mut self, mean: f64) -> Vec<f64> {
        let mut normal = || (-2.0 * self.uniform().ln()).sqrt() * (TAU * self.uniform()).cos();
        (0..30).map(|_| mean * (1.0 + 0.03 * normal())).collect()
    }
}

/// A kernel for each list of durations, with a limit of `percent` on time. `size` gives a dispatch's grid.
fn workload(kernels: &[Vec<f64>], percent: f64, size: fn(usize) -> u64) -> Workload {
    let limit = Limit { direction: None, relative: Some(percent), absolute: None, allow_noise: true };
    let threshold = Threshold { metric: Some(KERNEL_DURATION.into()), kernels: None, limit: Some(limit) };
    let mut workload = Workload { thresholds: vec![threshold], ..Workload::default() };
    for (rank, durations) in kernels.iter().enumerate() {
        let (mut sorted, count) = (durations.clone(), durations.len() as f64);
        sorted.sort_by(f64::total_cmp);
        let mean = sorted.iter().sum::<f64>() / count;
        let std_dev = Some((sorted.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt());
        let median = Some((sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0);
        workload = workload.with_kernel(&format!("k{rank}"), durations.len() as u64, mean);
        let kernel = &mut workload.kernels[rank];
        kernel.durations = kernel.durations.map(|it| Durations { median, std_dev, max: sorted.last().copied(), ..it });
    }
    let rows = kernels.iter().map(Vec::len).sum();
    workload.dispatches = Some(DispatchBatch {
        id: vec![String::new(); rows],
        kernel: kernels.iter().zip(0..).flat_map(|(durations, rank)| vec![rank; durations.len()]).collect(),
        process: vec![String::new(); rows],
        rank: vec![None; rows],
        gpu: vec![None; rows],
        queue: vec![None; rows],
        start_ns: vec![None; rows],
        duration_ns: kernels.concat().into_iter().map(Some).collect(),
        grid_size: (0..rows).map(|row| Some(size(row))).collect(),
        workgroup_size: vec![None; rows],
    });
    workload
}

fn findings(old: Workload, new: Workload) -> Vec<Finding> {
    let outcome = Check::analyze(&Session::of(vec![old, new]), Scope::Session, &Options::default()).unwrap();
    let finding = |body| if let Body::Finding(finding) = body { Some(finding) } else { None };
    outcome.views.into_iter().filter_map(|view| finding(view.body)).collect()
}

/// The ranks of the kernels that fail.
fn failing(old: &[Vec<f64>], new: &[Vec<f64>], percent: f64, size: fn(usize) -> u64) -> Vec<u32> {
    let all = findings(workload(old, percent, size), workload(new, percent, size));
    all.into_iter().filter(|it| it.kind == FindingKind::FailedCheck).filter_map(|it| Some(it.kernel?.rank)).collect()
}

/// The limit that users get, from the pack that all others extend.
fn default_percent() -> f64 {
    let pack = include_str!("../../../../arch-packs/amdgpu/drift.yaml");
    let (_, rest) = pack.split_once("{metric: kernel.duration, relative: ").unwrap();
    rest.split_once('}').unwrap().0.parse().unwrap()
}

/// With none in 500, a rate is under 1% with 99% confidence: 0.99^500 is 0.007.
const RUNS: usize = 500;

/// How many runs of 50 kernels end as `is_wrong` says, when one kernel takes `factor` times as long.
fn wrong_runs(seed: u64, factor: f64, is_wrong: fn(&[u32], u32) -> bool) -> usize {
    let mut random = Random(seed);
    let run = |run: &usize| {
        let slowed = run % 50;
        let mean = |kernel: usize| 2000.0 * 1.2f64.powi(kernel as i32);
        let old: Vec<_> = (0..50).map(|kernel| random.durations(mean(kernel))).collect();
        let new: Vec<_> =
            (0..50).map(|it| random.durations(mean(it) * if it == slowed { factor } else { 1.0 })).collect();
        is_wrong(&failing(&old, &new, default_percent(), |_| 64), slowed as u32)
    };
    (0..RUNS).filter(run).count()
}

#[test]
fn no_run_of_500_raises_a_false_alarm() {
    assert_eq!(wrong_runs(1, 1.0, |failed, _| !failed.is_empty()), 0);
}

#[test]
fn every_run_of_500_catches_a_slowdown_of_ten_percent_in_the_right_kernel() {
    assert_eq!(wrong_runs(2, 1.1, |failed, slowed| failed != [slowed]), 0);
}

#[test]
fn a_slow_first_launch_does_not_hide_a_slowdown() {
    let mut random = Random(3);
    let [mut old, mut new] = [1000.0, 1100.0].map(|mean| random.durations(mean));
    (old[0], new[0]) = (1e5, 1e5);
    assert_eq!(failing(&[old], &[new], 5.0, |_| 64), [0]);
}

#[test]
fn launches_of_different_sizes_are_not_taken_for_noise() {
    let mut random = Random(4);
    let [old, new] =
        [1e6, 1.1e6].map(|large| [random.durations(1e3), random.durations(1e3), random.durations(large)].concat());
    assert_eq!(failing(&[old], &[new], 5.0, |row| if row < 60 { 64 } else { 64_000 }), [0]);
}

#[test]
fn a_change_over_the_limit_and_within_the_noise_passes_with_a_warning() {
    let [old, new] = [vec![50.0, 100.0, 150.0], vec![60.0, 110.0, 160.0]].map(|it| workload(&[it], 5.0, |_| 64));
    let kinds: Vec<_> = findings(old, new).iter().map(|finding| finding.kind).collect();
    assert_eq!(kinds, [FindingKind::PassedCheck, FindingKind::DataWarning, FindingKind::PassedCheck]);
}

#[test]
fn a_kernel_that_is_gone_fails_unless_it_is_ignored_and_nothing_to_compare_is_no_pass() {
    let kinds = |ignored: Option<Vec<u32>>| {
        let [mut old, new] = [2, 1].map(|kernels| workload(&vec![vec![5.0, 5.0]; kernels], 5.0, |_| 64));
        old.thresholds.push(Threshold { metric: None, kernels: ignored, limit: None });
        findings(old, new).iter().map(|finding| finding.kind).collect::<Vec<_>>()
    };
    let (failed, passed) = (FindingKind::FailedCheck, FindingKind::PassedCheck);
    assert_eq!(kinds(Some(vec![])), [failed, failed, passed]);
    assert_eq!(kinds(Some(vec![1])), [passed, passed]);
    assert_eq!(kinds(None), [failed]);
}

#[test]
fn a_later_limit_on_a_kernel_replaces_the_earlier_one() {
    let [mut old, new] = [100.0, 120.0].map(|time| workload(&vec![vec![time; 2]; 2], 5.0, |_| 64));
    let limit = old.thresholds[0].limit.map(|limit| Limit { relative: Some(50.0), ..limit });
    old.thresholds.push(Threshold { kernels: Some(vec![0]), limit, ..old.thresholds[0].clone() });
    let failed = findings(old, new).into_iter().filter(|it| it.kind == FindingKind::FailedCheck);
    assert_eq!(failed.map(|it| it.kernel.map(|kernel| kernel.rank)).collect::<Vec<_>>(), [None, Some(1)]);
}

#[test]
fn a_metric_fails_if_it_drifts_or_goes_missing_and_is_unguarded_if_the_baseline_lacks_it() {
    let kinds = |values: [Option<f64>; 2]| {
        let [old, new] = values.map(|value| {
            let mut run = workload(&[vec![5.0, 5.0]], 5.0, |_| 64);
            run.metrics.push(rpc_plugin_api::data::MetricInfo { name: "a.b".into(), ..duration_info() });
            run.thresholds.push(Threshold { metric: Some("a.b".into()), ..run.thresholds[0].clone() });
            value.into_iter().fold(run, |run, value| run.with_average(Some(0), "a.b", value))
        });
        findings(old, new).iter().filter(|it| it.rule == "a.b").map(|it| it.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds([Some(10.0), Some(10.0)]), [FindingKind::PassedCheck]);
    assert_eq!(kinds([Some(10.0), Some(11.0)]), [FindingKind::FailedCheck]);
    assert_eq!(kinds([Some(10.0), None]), [FindingKind::FailedCheck]);
    assert_eq!(kinds([None, Some(11.0)]), []);
}

#[test]
fn several_slow_launches_do_not_hide_in_their_own_scatter_and_a_single_one_does() {
    let fails = |slow: usize| {
        let [old, mut new] = [5, 6].map(|seed| Random(seed).durations(1000.0));
        new[..slow].fill(1e5);
        !failing(&[old], &[new], 5.0, |_| 64).is_empty()
    };
    assert_eq!([0, 1, 2, 4].map(fails), [false, false, true, true]);
}

#[test]
fn more_launches_pass_with_a_warning() {
    let [old, new] = [2, 4].map(|launches| workload(&[vec![5.0; launches]], 5.0, |_| 64));
    let found: Vec<_> = findings(old, new).into_iter().map(|finding| (finding.rule, finding.kind)).collect();
    assert_eq!(
        found[..2],
        [("drift".into(), FindingKind::PassedCheck), ("launch-count".into(), FindingKind::DataWarning)]
    );
}

#[test]
fn under_multiplexing_only_a_set_s_launches_lessen_the_noise() {
    let mut run = workload(&[vec![5.0; 40]], 5.0, |_| 64).with_average(Some(0), "a.b", 1.0);
    let count =
        |run: &Workload| rpc_changes::Run::new(run).samples(run.kernels.iter(), &["a.b".into()]).unwrap()[&0][0].count;
    assert_eq!(count(&run), 40);
    run.facts.push(rpc_plugin_api::data::Fact { name: rpc_plugin_api::COUNTER_SETS.into(), value: Value::Integer(10) });
    assert_eq!(count(&run), 4);
}

#[test]
fn launches_that_all_differ_in_size_tell_nothing_of_the_noise() {
    let [old, new] = [1.0, 1.1].map(|factor| workload(&[vec![10.0 * factor, 90.0 * factor]], 5.0, |row| row as u64));
    let found = findings(old, new);
    assert_eq!(found[1].kind, FindingKind::FailedCheck);
    assert!(found[1].evidence.iter().all(|it| it.reading.label != "noise"));
}

/// What a limit of 5% on all GPU time, and no other, finds.
fn total_of(mut old: Workload, new: Workload) -> Finding {
    old.thresholds[0].metric = Some(totals::TOTAL_DURATION.into());
    findings(old, new).into_iter().find(|it| it.rule == totals::TOTAL_DURATION).unwrap()
}

#[test]
fn a_slow_first_launch_does_not_excuse_a_larger_total() {
    let [old, new] = [10, 20].map(|more| workload(&[[vec![100.0], vec![10.0; more]].concat()], 5.0, |_| 64));
    assert_eq!(total_of(old, new).kind, FindingKind::FailedCheck);
}

#[test]
fn launches_without_times_do_not_shrink_the_total() {
    let run = |kernels: usize| workload(&vec![vec![5.0; 4]; kernels], 5.0, |_| 64);
    let mut half_timed = run(1);
    half_timed.kernels[0].count = 8;
    half_timed.dispatches = workload(&[vec![5.0; 8]], 5.0, |_| 64).dispatches;
    half_timed.dispatches.as_mut().unwrap().duration_ns[4..].fill(None);
    assert_eq!(total_of(run(1), half_timed).kind, FindingKind::FailedCheck);

    let with_untimed = || {
        let mut both = run(2);
        both.kernels[1].durations = None;
        both
    };
    let unknown = total_of(run(1), with_untimed());
    assert!(unknown.kind == FindingKind::FailedCheck && unknown.detail.contains("k1 has no time"));
    let left_out = total_of(with_untimed(), run(2));
    assert!(left_out.kind == FindingKind::PassedCheck && left_out.detail.contains("leaves out 1 kernel"));
}
