//! The advisor on a stand-in workload with a few rules of its own.

use rpc_plugin_api::advice::{PassComparison, Premise};
use rpc_plugin_api::classes::{KernelTraits, Property};
use rpc_plugin_api::surveys::{CounterRange, PassMean, PassRange, SlowestLaunch, Survey};
use rpc_plugin_api::testing::{Dispatch, Metric};
use rpc_plugin_api::values::Unit;
use rpc_plugin_api::views::Finding;

use super::*;
use crate::placeholders::brief;

/// Its test is the metric of its own name, and its weight `NAME.weight`.
fn rule(name: &str, kind: RuleKind, rests_on: &[Premise], weakens: &[Premise]) -> Rule {
    Rule {
        name: name.into(),
        kind,
        test: RuleTest::Metric(name.into()),
        weight: Some(format!("{name}.weight")),
        least_gain: 5.0,
        title: format!("At {{{name}.weight}}%"),
        detail: String::new(),
        model: "A model.".into(),
        remedy: None,
        evidence: Vec::new(),
        rests_on: rests_on.to_vec(),
        weakens: weakens.to_vec(),
        blocks: vec!["12".into()],
        sources: Vec::new(),
    }
}

/// Two kernels with 75% and 25% of the time. `applying` gives a rank, a rule and its weight.
fn workload(applying: &[(u32, &str, f64)]) -> Workload {
    let mut comparison = rule("passes", RuleKind::DataCheck, &[], &[Premise::Cycles]);
    comparison.test = RuleTest::AcrossPasses(PassComparison { counters: vec!["C".into()], ratio: 2.0 });
    let rules = vec![
        rule("bad-cycles", RuleKind::DataCheck, &[], &[Premise::Cycles]),
        comparison,
        rule("memory/a", RuleKind::Verdict, &[Premise::Durations], &[]),
        rule("latency", RuleKind::Verdict, &[Premise::Cycles], &[]),
        rule("timed", RuleKind::Advice, &[Premise::Cycles], &[]),
        rule("shaped", RuleKind::Advice, &[Premise::Grid], &[]),
    ];
    let workload = Workload { path: "my run".into(), rules, ..Workload::default() };
    applying.iter().fold(
        workload.with_kernel("a", 3, 1e6).with_kernel("b", 1, 1e6),
        |workload, &(rank, name, weight)| {
            workload.with_average(Some(rank), name, 1.0).with_average(Some(rank), &format!("{name}.weight"), weight)
        },
    )
}

fn surveyed(mut workload: Workload, change: impl FnOnce(&mut Survey)) -> Workload {
    let mut survey = Survey {
        kernel: 0,
        grids_differ: false,
        resources_differ: false,
        slowest: None,
        durations_ns: None,
        counters: Vec::new(),
    };
    change(&mut survey);
    workload.surveys.push(survey);
    workload
}

fn range(low: f64, high: f64) -> PassRange {
    PassRange { low: PassMean { pass: "p".into(), mean: low }, high: PassMean { pass: "q".into(), mean: high } }
}

fn findings(workload: &Workload) -> Vec<Finding> {
    let finding = |view: RichView| if let Body::Finding(finding) = view.view.body { Some(finding) } else { None };
    advise(workload, 10, Depth::Overview).unwrap().into_iter().filter_map(finding).collect()
}

fn rules_of_top_kernel(workload: &Workload) -> Vec<String> {
    let is_top = |finding: &Finding| finding.kernel.as_ref().is_some_and(|kernel| kernel.rank == 0);
    findings(workload).into_iter().filter(is_top).map(|finding| finding.rule).collect()
}

#[test]
fn advice_is_ranked_by_gpu_time_and_small_gains_are_left_out() {
    let found = findings(&workload(&[(0, "timed", 20.0), (0, "shaped", 4.0), (1, "timed", 80.0)]));
    let gains: Vec<_> = found.iter().filter_map(|finding| Some(finding.gain.as_ref()?.percent_of_gpu_time)).collect();
    assert_eq!(gains, [0.8 * 25.0, 0.2 * 75.0]);
    assert_eq!(found[2].command.as_deref(), Some("rpc analyze -p 'my run' -k 1 --plugin advisor -b 12"));
}

#[test]
fn the_heaviest_verdict_stands_under_its_stable_name() {
    let workload = workload(&[(0, "latency", 1.0), (0, "memory/a", 61.4)]);
    assert_eq!(rules_of_top_kernel(&workload), ["memory"]);
    assert_eq!(advise(&workload, 1, Depth::Overview).unwrap()[0].title, "At 61%");
}

#[test]
fn a_failed_check_silences_only_what_rests_on_it() {
    let workload = workload(&[(0, "bad-cycles", 0.0), (0, "latency", 1.0), (0, "timed", 50.0), (0, "shaped", 50.0)]);
    assert_eq!(rules_of_top_kernel(&workload), ["no-verdict", "bad-cycles", "shaped"]);
    assert!(findings(&workload)[2].detail.contains("weakens utilizations"));
}

#[test]
fn rules_about_the_grid_are_left_out_where_grids_differ_and_cannot_be_told_apart() {
    let workload = surveyed(workload(&[(0, "shaped", 50.0)]), |survey| survey.grids_differ = true);
    assert_eq!(rules_of_top_kernel(&workload), ["no-verdict"]);
}

#[test]
fn a_wild_launch_withholds_the_verdict_and_points_to_a_usual_one() {
    let with = |duration_ns, median_ns| {
        let slowest = SlowestLaunch { id: "4".into(), duration_ns, median_id: "7".into(), median_ns, alike: 3 };
        surveyed(workload(&[(0, "memory/a", 60.0)]), |survey| survey.slowest = Some(slowest))
    };
    assert_eq!(rules_of_top_kernel(&with(2e6, 0.5e6)), ["memory"]);
    assert_eq!(rules_of_top_kernel(&with(2.5e6, 0.25e6)), ["no-verdict", "wild-dispatch"]);
    assert!(findings(&with(2.5e6, 0.25e6))[2].command.as_ref().unwrap().ends_with("--dispatch 7"));
}

#[test]
fn passes_are_called_different_only_beyond_their_ratio() {
    let with = |high| {
        rules_of_top_kernel(&surveyed(workload(&[]), |survey| {
            survey.durations_ns = Some(range(1e6, high));
            survey.counters = vec![CounterRange { counter: "C".into(), range: range(1e6, high) }];
        }))
    };
    assert_eq!(with(1.9e6), ["no-verdict"]);
    assert_eq!(with(2.1e6), ["no-verdict", "passes", "durations-differ-between-passes"]);
}

#[test]
fn tiny_launches_add_up_over_kernels_and_need_no_pack() {
    let gain = |count| {
        let workload = Workload::default().with_kernel("long", 1, 400e3).with_kernel("x", count, 8e3);
        findings(&workload.with_kernel("y", 50, 4e3)).pop()?.gain.map(|gain| gain.percent_of_gpu_time.round())
    };
    // 50 × 5 µs + 50 × 4 µs of 1,000 µs.
    assert_eq!((gain(49), gain(50)), (None, Some(45.0)));
}

#[test]
fn numbers_in_texts_are_brief() {
    assert_eq!(
        [0.0, 0.205, 0.05, 2.0, 2.25, 9.99, 170.4, -1.5].map(brief),
        ["0", "0.21", "0.05", "2", "2.3", "10", "170", "-1.5"]
    );
}

#[test]
fn a_trace_names_its_top_three_kernels_and_a_verdict_says_if_only_some_launches_were_counted() {
    let mut trace = workload(&[]).with_kernel("c", 1, 9e5).with_kernel("d", 1, 8e5);
    trace.kernels.iter_mut().for_each(|kernel| kernel.counted = 0);
    let named: Vec<_> = findings(&trace).into_iter().map(|finding| finding.kernel.map(|kernel| kernel.rank)).collect();
    assert_eq!(named, [None, Some(0), Some(1), Some(2)]);

    let mut partly = workload(&[(0, "latency", 1.0)]);
    assert_eq!(findings(&partly)[0].detail, "");
    partly.kernels[0].counted = 2;
    assert!(findings(&partly)[0].detail.starts_with("Only 2 of its 3 launches"));
}

#[test]
fn a_kernel_of_the_runtime_gets_a_verdict_and_no_advice() {
    let mut copying = workload(&[(0, "latency", 1.0), (0, "timed", 50.0)]);
    let kinds = |workload: &Workload| {
        let of_top = findings(workload).into_iter().filter(|it| it.kernel.as_ref().is_some_and(|it| it.rank == 0));
        of_top.map(|finding| finding.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(&copying), [FindingKind::Verdict, FindingKind::Advice]);
    copying.known_kernels.insert("a".into(), KernelTraits { owner: Some("the runtime".into()), ..Default::default() });
    assert!(findings(&copying)[0].detail.contains("It is the runtime's"));
    assert_eq!(kinds(&copying), [FindingKind::Verdict]);
}

#[test]
fn a_librarys_kernel_gets_advice_only_when_it_is_selected_alone() {
    let mut workload = workload(&[(0, "timed", 50.0)]);
    let properties = vec![Property { name: "library".into(), value: "BLAS".into() }];
    workload.known_kernels.insert("a".into(), KernelTraits { properties, ..Default::default() });
    assert_eq!(rules_of_top_kernel(&workload), ["no-verdict"]);
    workload.kernels.truncate(1);
    assert_eq!(rules_of_top_kernel(&workload), ["no-verdict", "timed"]);
}

#[test]
fn a_likely_gain_is_of_gpu_time_and_never_above_its_bound() {
    let likely = |of_kernel| {
        let workload = workload(&[(0, "timed", 40.0)]).with_average(Some(0), "timed.weight_likely", of_kernel);
        advise(&workload, 1, Depth::Overview).unwrap().pop().unwrap().likely_gain
    };
    assert_eq!([likely(20.0), likely(60.0)], [Some(0.2 * 75.0), Some(0.4 * 75.0)]);
}

#[test]
fn each_launch_shape_is_judged_on_its_own_and_weighs_by_its_time() {
    let names = ["memory/a", "memory/a.weight", "latency", "latency.weight", "shaped", "shaped.weight"];
    let launch = |grid, duration_ns, values: [f64; 6]| {
        let dispatch = Dispatch::of("a").lasting(duration_ns).with_shape(grid, 256, 0);
        names.into_iter().zip(values).fold(dispatch, |dispatch, (name, value)| dispatch.with(name, value))
    };
    let launches = [
        launch(1 << 20, 6e6, [1.0, 90.0, 0.0, 1.0, 0.0, 0.0]),
        launch(512, 3e6, [0.0, 5.0, 1.0, 1.0, 1.0, 80.0]),
        launch(256, 1e6, [0.0, 5.0, 1.0, 1.0, 1.0, 90.0]),
    ];
    let mixed = Workload { rules: workload(&[]).rules, ..Workload::default() }.with_dispatches(launches);
    let mixed =
        names.into_iter().fold(mixed, |workload, name| workload.with_metric(Metric::new(name, Unit::percent())));
    let found = findings(&surveyed(mixed, |survey| survey.grids_differ = true));
    assert_eq!(found.iter().map(|finding| finding.rule.as_str()).collect::<Vec<_>>(), ["memory", "shaped"]);
    assert!(found[0].detail.contains("Other shapes, with 40% of its time, differ"), "{}", found[0].detail);
    assert!(
        found[1].detail.contains("2 of its 3 launch shapes, with 40%") && found[1].detail.contains("a grid of 512")
    );
    assert!((found[1].gain.as_ref().unwrap().percent_of_gpu_time - (0.3 * 80.0 + 0.1 * 90.0)).abs() < 1e-9);
}

#[test]
fn a_collective_is_not_blamed_for_the_time_that_it_waits() {
    let mut workload = workload(&[(0, "latency", 1.0)]);
    let family = Some(KernelTraits::COMMUNICATION.into());
    workload.known_kernels.insert("a".into(), KernelTraits { family, ..Default::default() });
    assert!(advise(&workload, 1, Depth::Overview).unwrap()[0].title.ends_with("waiting for other GPUs"));
}
