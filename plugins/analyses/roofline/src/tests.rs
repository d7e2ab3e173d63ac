//! The analysis on an invented GPU with round ceilings, and kernels of 1,000 ns.

use rpc_plugin_api::advice::{Rule, RuleKind, RuleTest};
use rpc_plugin_api::analyses::KernelScope;
use rpc_plugin_api::data::MeasuredCeiling;
use rpc_plugin_api::rooflines::{Arithmetic, CountedCeiling, RoofKind, RoofMetrics};
use rpc_plugin_api::testing::Answer;
use rpc_plugin_api::values::{Cell, OptionValue, PluginOption, Statistic, Value};
use rpc_plugin_api::views::{Body, Finding, FindingKind, Position, Scatter};

use super::*;

/// Name, pipe and theoretical peak. The measured ceilings are half of these.
const ROOFS: [(&str, Option<&str>, f64); 7] = [
    ("FP32", Some("vector"), 20_000.0),
    ("FP64", Some("vector"), 5_000.0),
    ("FP16", Some("matrix"), 200_000.0),
    ("INT8", Some("matrix"), 400_000.0),
    ("HBM", None, 2_000.0),
    ("L2", None, 8_000.0),
    ("INT32", Some("vector"), 10_000.0),
];
const UNKNOWN: f64 = f64::NAN;

fn measured(name: &str, best: f64) -> MeasuredCeiling {
    MeasuredCeiling { device: 0, name: name.into(), best, low: None, high: None }
}

/// Each kernel is the amounts that are not 0. The whole workload is like its first kernel.
fn workload(kernels: &[&[(&str, f64)]]) -> Workload {
    let mut workload = Workload::default();
    for (name, pipe, peak) in ROOFS {
        let kind = pipe.map_or(RoofKind::Memory, |pipe| {
            let (integer, indexing) = (name.starts_with("INT"), (name == "INT32").then(|| "indexing".into()));
            RoofKind::Arithmetic(Arithmetic { data_type: name.into(), pipe: pipe.into(), integer, indexing })
        });
        let (amount, rate) = (format!("{name}.amount"), format!("{name}.rate"));
        for kernel in [None].into_iter().chain((0..kernels.len() as u32).map(Some)) {
            let amounts = kernels[kernel.unwrap_or(0) as usize];
            let value = amounts.iter().find(|(known, _)| *known == name).map_or(0.0, |(_, value)| *value);
            if !value.is_nan() {
                workload = workload.with_average(kernel, &amount, value).with_average(kernel, &rate, value / 1000.0);
            }
            workload = workload.with_average(kernel, "indexing", 50_000.0);
            workload.answers.push(Answer { kernel, metric: rate.clone(), statistic: Statistic::Peak, value: peak });
        }
        let metrics = Some(RoofMetrics { row: format!("{name} rate"), amount, rate });
        let (ceiling, name) = (name.to_owned(), name.to_owned());
        workload.measured_ceilings.push(measured(&name, peak / 2.0));
        workload.roofs.push(Roof { ceiling, name, kind, metrics, counted: None, caveat: None, before: None });
    }
    (0..kernels.len()).fold(workload, |workload, rank| workload.with_kernel(&format!("k{rank}"), 1, 1000.0))
}

struct Results(Vec<View>);

fn analyzed(workload: Workload) -> Results {
    Results(Roofline::analyze(&Session::of(vec![workload]), Scope::Workload(0), &Options::default()).unwrap().views)
}

impl Results {
    fn view(&self, id: &str) -> &View {
        self.0.iter().find(|view| view.id == id).unwrap_or_else(|| panic!("there is no view {id}"))
    }

    fn cells(&self, table: &str, row: &str) -> &[Cell] {
        let Body::Table(table) = &self.view(table).body else { panic!("{table} is no table") };
        &table.rows.iter().find(|known| known.name == row).unwrap().cells
    }

    fn numbers(&self, table: &str, row: &str) -> Vec<Option<f64>> {
        self.cells(table, row).iter().map(Cell::as_number).collect()
    }

    fn verdict(&self) -> &str {
        &self.view("4.6").title
    }

    fn finding(&self) -> &Finding {
        let Body::Finding(finding) = &self.view("4.6").body else { panic!("4.6 is no finding") };
        finding
    }

    fn chart(&self) -> &Scatter {
        let Body::Scatter(scatter) = &self.view("4.5").body else { panic!("4.5 is no chart") };
        scatter
    }

    fn primary_points(&self) -> Vec<(&str, f64, f64)> {
        let primary = self.chart().points.iter().filter(|point| point.primary);
        primary.map(|point| (point.tags[0].as_str(), point.at.x, point.at.y)).collect()
    }
}

#[test]
fn a_streaming_kernel_is_bound_by_the_level_that_needs_longest() {
    let results = analyzed(workload(&[&[("FP32", 400e3), ("HBM", 800e3), ("L2", 1600e3)]]));
    assert_eq!(results.verdict(), "Memory-bound (HBM), at 80% of the measured roof");
    assert_eq!(results.numbers("4.1", "HBM rate"), [800.0, 1000.0, 2000.0, 1000.0, 80.0].map(Some));
    assert_eq!([results.numbers("4.2", "AI HBM"), results.numbers("4.2", "AI L2")], [[Some(0.5)], [Some(0.25)]]);
    assert_eq!(results.numbers("4.3", "L2 Traffic"), [Some(1600e3)]);
    assert_eq!(results.numbers("4.4", "k0")[2..], [Some(80.0), Some(1.25)]);
    assert_eq!(results.primary_points(), [("HBM", 0.5, 400.0)]);
    assert_eq!(results.finding().evidence[2].row.as_deref(), Some("4.1.4"));
    assert!((results.finding().gain.as_ref().unwrap().percent_of_gpu_time - 20.0).abs() < 1e-9);
}

#[test]
fn a_near_roof_is_called_the_bound_only_if_the_packs_verdict_names_its_unit() {
    let with_verdict = |name: &str| {
        let (title, detail, model, remedy, evidence, rests_on, weakens, blocks, sources) = Default::default();
        let (kind, test) = (RuleKind::Verdict, RuleTest::Metric("applies".into()));
        let (name, weight, least_gain) = (name.into(), None, 0.0);
        let rule = Rule {
            name,
            kind,
            test,
            weight,
            least_gain,
            title,
            detail,
            model,
            remedy,
            evidence,
            rests_on,
            weakens,
            blocks,
            sources,
        };
        let workload = Workload { rules: vec![rule], ..workload(&[&[("FP32", 400e3), ("HBM", 600e3)]]) };
        analyzed(workload.with_average(Some(0), "applies", 1.0).with_average(Some(0), "load.busiest", 95.0))
    };
    assert_eq!(with_verdict("bound/hbm").verdict(), "Memory-bound (HBM), at 60% of the measured roof");
    let elsewhere = with_verdict("bound/vector");
    assert_eq!(elsewhere.verdict(), "At 60% of its nearest roof, the measured HBM roof");
    assert_eq!(elsewhere.cells("4.4", "k0")[0], Cell::text("none"));
    assert!(elsewhere.finding().detail.contains("works in 95% of the cycles"));
    assert!((elsewhere.finding().gain.as_ref().unwrap().percent_of_gpu_time - 5.0).abs() < 1e-9);
}

#[test]
fn a_cache_can_be_the_limit_and_the_point_stands_there() {
    let results = analyzed(workload(&[&[("FP32", 400e3), ("HBM", 100e3), ("L2", 3200e3)]]));
    assert_eq!(results.verdict(), "Memory-bound (L2), at 80% of the measured roof");
    assert_eq!(results.primary_points(), [("L2", 0.125, 400.0)]);
}

#[test]
fn types_of_one_pipe_add_their_times_and_two_pipes_overlap() {
    // FP32 needs 300 ns and FP64 600 of the vector pipe; FP16 needs 500 of the matrix pipe.
    let results = analyzed(workload(&[&[("FP32", 3e6), ("FP64", 1.5e6), ("FP16", 50e6), ("HBM", 1e3)]]));
    assert_eq!(results.verdict(), "Compute-bound (FP64 + FP32), at 90% of the measured roof");
    assert_eq!(results.numbers("4.2", "Performance (GFLOPs)"), [Some(54_500.0)]);
    let sum = "100 × (1500.0 / 2500.0 GFLOP/s under the FP64 roof + 3000.0 / 10000 GFLOP/s under the FP32 roof)";
    assert_eq!(results.finding().sources[0], format!("Percent of roof = 100 × rate / roof = {sum}"));
}

#[test]
fn an_integer_kernel_has_its_point_under_the_integer_roof() {
    let results = analyzed(workload(&[&[("INT32", 4e6), ("FP32", 1e3), ("HBM", 1e3)]]));
    assert_eq!(results.verdict(), "Compute-bound (INT32), at 80% of the measured roof");
    assert_eq!(results.primary_points(), [("HBM", 4000.0, 4000.0)]);
    assert_eq!(results.chart().facets[1].initially_on, ["FP32", "FP16", "INT32"]);
}

#[test]
fn a_memory_bound_integer_gemm_is_not_plotted_by_its_float_epilogue() {
    let results = analyzed(workload(&[&[("INT8", 9e6), ("FP32", 1e3), ("HBM", 900e3)]]));
    assert_eq!(results.primary_points(), [("HBM", 10.0, 9000.0)]);
}

#[test]
fn a_copy_has_a_bandwidth_verdict_and_no_point_for_its_indexing() {
    let results = analyzed(workload(&[&[("INT32", 40e3), ("HBM", 900e3)]]));
    assert_eq!(results.verdict(), "Memory-bound (HBM), at 90% of the measured roof");
    assert!(results.chart().points.is_empty() && results.finding().detail.contains("no arithmetic beyond indexing"));
    assert_eq!(results.numbers("4.2", "AI HBM"), [Some(0.0)]);
    assert_eq!(results.numbers("4.2", "AI L2"), [None]);
}

#[test]
fn a_kernel_that_does_nothing_has_no_verdict() {
    let results = analyzed(workload(&[&[]]));
    assert!(
        matches!(&results.cells("4.4", "k0")[0].value, Value::Missing(why) if why.reason.contains("moved no data"))
    );
    assert!(results.0.iter().all(|view| view.id != "4.6"));
}

#[test]
fn without_measurements_the_roofs_are_theoretical_and_say_so() {
    let results = analyzed(Workload { measured_ceilings: Vec::new(), ..workload(&[&[("HBM", 800e3)]]) });
    assert_eq!(results.verdict(), "At 40% of its nearest roof, the theoretical HBM roof");
    assert_eq!(results.numbers("4.1", "HBM rate")[1], None);
    assert!(results.view("4.1").notes[0].contains("theoretical"));
    assert!(results.chart().lines.iter().all(|line| line.dashed));
}

#[test]
fn a_gpu_that_counts_no_operations_still_gets_a_bandwidth_verdict() {
    let unknown = ["FP32", "FP64", "FP16", "INT8", "INT32"].map(|name| (name, UNKNOWN));
    let results = analyzed(workload(&[&[&unknown[..], &[("HBM", 800e3)]].concat()]));
    assert_eq!(results.verdict(), "Memory-bound (HBM), at 80% of the measured roof; not known: arithmetic");
    assert_eq!(results.numbers("4.2", "AI HBM"), [None]);
}

#[test]
fn a_type_that_was_not_collected_makes_a_flagged_lower_bound_but_never_a_zero() {
    let some = analyzed(workload(&[&[("FP32", 400e3), ("FP16", UNKNOWN), ("HBM", 800e3)]]));
    assert_eq!(some.numbers("4.2", "AI HBM"), [Some(0.5)]);
    assert_eq!(some.cells("4.2", "AI HBM")[0].flag.as_deref(), Some("a lower bound: it lacks the FP16 operations"));
    assert!(some.verdict().ends_with("; not known: FP16"));
    assert_eq!(analyzed(workload(&[&[("FP16", UNKNOWN), ("HBM", 800e3)]])).numbers("4.2", "AI HBM"), [None]);
}

#[test]
fn with_a_level_unknown_only_a_near_roof_makes_a_verdict() {
    let far = analyzed(workload(&[&[("FP32", 1e6), ("HBM", UNKNOWN)]]));
    assert!(matches!(&far.cells("4.4", "k0")[0].value, Value::Missing(why) if why.reason.contains("HBM.amount")));
    let near = analyzed(workload(&[&[("FP32", 9e6), ("HBM", UNKNOWN)]]));
    assert_eq!(near.verdict(), "Compute-bound (FP32), at 90% of the measured roof; not known: HBM");
}

#[test]
fn without_durations_the_intensities_and_the_limit_are_still_known() {
    let mut untimed = workload(&[&[("FP32", 400e3), ("HBM", 800e3)]]);
    untimed.answers.retain(|answer| answer.statistic == Statistic::Peak || !answer.metric.ends_with(".rate"));
    let results = analyzed(untimed);
    assert_eq!((results.verdict(), results.numbers("4.2", "AI HBM")), ("Memory-bound (HBM)", vec![Some(0.5)]));
    assert!(results.chart().points.is_empty());
}

#[test]
fn a_kernel_above_its_roof_is_flagged_and_promises_no_gain() {
    let results = analyzed(workload(&[&[("HBM", 1250e3)]]));
    assert_eq!(results.cells("4.4", "k0")[2], Cell { flag: Some("above its roof".into()), ..Cell::number(125.0) });
    assert_eq!((&results.finding().gain, results.numbers("4.4", "k0")[3]), (&None, None));
}

#[test]
fn a_kernel_far_from_its_roof_on_either_side_is_not_called_bound_by_it() {
    let [below, beyond] = [35e3, 50e6].map(|bytes| analyzed(workload(&[&[("HBM", bytes)]])));
    assert_eq!(below.verdict(), "Far below every roof: at 3% of the nearest, the measured HBM roof");
    assert_eq!(beyond.verdict(), "No verdict: it counts 50 times the measured HBM roof");
    assert_eq!(beyond.finding().kind, FindingKind::DataWarning);
}

#[test]
fn a_measurement_beyond_the_hardware_is_shown_but_not_used() {
    let mut bogus = workload(&[&[("FP64", 4e6)]]);
    bogus.measured_ceilings[1].best = 8000.0;
    let results = analyzed(bogus);
    assert_eq!(results.numbers("4.1", "FP64 rate"), [4000.0, 8000.0, 5000.0, 5000.0, 80.0].map(Some));
    assert!(results.view("4.1").notes.iter().any(|note| note.contains("more than the hardware can do")));
}

#[test]
fn kernels_are_held_against_the_ceiling_as_the_counters_would_show_it() {
    let roof_of = |scale, more: &[MeasuredCeiling]| {
        let mut packed = workload(&[&[("FP32", 3e6)]]).with_average(None, "counted", 6000.0);
        let (ceiling, peak) = (Some("Fp32Counted".into()), "counted".into());
        packed.roofs[0].counted = Some(CountedCeiling { ceiling, scale, peak, why: "Packed.".into() });
        packed.measured_ceilings.extend_from_slice(more);
        analyzed(packed).numbers("4.1", "FP32 rate")[3]
    };
    assert_eq!(roof_of(1.0, &[measured("FP32COUNTED", 5500.0)]), Some(5500.0));
    assert_eq!(roof_of(1.0, &[]), Some(6000.0));
    assert_eq!(roof_of(0.5, &[]), Some(5000.0));
}

#[test]
fn the_lines_meet_at_their_ridges_and_a_roof_without_counters_is_only_a_line() {
    let mut with_mall = workload(&[&[("FP32", 400e3), ("HBM", 800e3)]]);
    let mall = Roof { ceiling: "MALLBw".into(), name: "MALL".into(), metrics: None, ..with_mall.roofs[4].clone() };
    with_mall.roofs.push(mall);
    with_mall.measured_ceilings.push(measured("MALLBw", 2000.0));
    let results = analyzed(with_mall);
    let line = |label| &results.chart().lines.iter().find(|line| line.label == label).unwrap().through;
    assert_eq!(line("MALL")[..], [Position { x: 0.01, y: 20.0 }, Position { x: 100.0, y: 200_000.0 }]);
    assert_eq!(line("FP32")[..], [Position { x: 2.5, y: 10_000.0 }, Position { x: 1000.0, y: 10_000.0 }]);
    assert_eq!(results.chart().facets[0].tags, ["HBM", "L2", "MALL"]);
    assert_eq!(results.chart().facets[1].initially_on, ["FP32", "FP16"]);
}

#[test]
fn the_chart_has_every_kernel_and_the_verdicts_are_of_the_top_ones() {
    let kernel: &[(&str, f64)] = &[("FP32", 400e3), ("HBM", 800e3)];
    let results = analyzed(workload(&[kernel; 12]));
    assert_eq!((results.primary_points().len(), results.0.iter().filter(|view| view.id == "4.6").count()), (12, 10));
}

#[test]
fn one_kernel_has_its_own_tables_and_verdict() {
    let session = Session::of(vec![workload(&[&[("HBM", 800e3)], &[("FP32", 7e6), ("HBM", 1e3)]])]);
    let scope = Scope::Kernel(KernelScope { workload: 0, kernel: 1 });
    let results = Results(Roofline::analyze(&session, scope, &Options::default()).unwrap().views);
    assert_eq!(results.verdict(), "Compute-bound (FP32), at 70% of the measured roof");
    assert_eq!(results.numbers("4.2", "AI HBM"), [Some(7000.0)]);
}

#[test]
fn the_device_option_picks_the_measurements() {
    let mut two = workload(&[&[("HBM", 800e3)]]);
    two.measured_ceilings.push(MeasuredCeiling { device: 1, ..measured("HBM", 1600.0) });
    let on = |device| {
        let options = vec![PluginOption { name: "device".into(), value: OptionValue::Integer(device) }].into();
        Roofline::analyze(&Session::of(vec![two.clone()]), Scope::Workload(0), &options).map(|it| Results(it.views))
    };
    assert_eq!(on(1).unwrap().verdict(), "Memory-bound (HBM), at 50% of the measured roof");
    assert_eq!(on(2).err().unwrap(), "roofline.csv has no device 2; it has [0, 1]");
}

#[test]
fn a_pack_without_roofs_has_no_roofline() {
    assert!(analyzed(Workload::default().with_kernel("k", 1, 1.0)).0.is_empty());
}
