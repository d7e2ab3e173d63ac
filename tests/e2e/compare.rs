//! `rpc analyze` with several workloads.

use serde_json::Value;

use crate::harness::{Scratch, assert_close, each, row};
use crate::two_kernels::{PMC_PERF, SYSINFO, two_kernels};

/// `w`, and beside it `new`, whose counters are those of `w` after `edits`.
pub fn edited(edits: &[(&str, &str)]) -> Scratch {
    let scratch = two_kernels();
    let counters = edits.iter().fold(PMC_PERF.to_owned(), |text, (old, new)| text.replace(old, new));
    scratch.write("new/sysinfo.csv", SYSINFO).write("new/pmc_perf.csv", counters);
    scratch
}

/// `solve` takes 13.2 us for 11, and hits in the L2 25% of the time for 100%.
pub const SLOWER_SOLVE: (&str, &str) = ("400,0,400,3000007,3011007", "100,300,400,3000007,3013207");

fn compared(scratch: &Scratch, words: &str) -> Value {
    scratch.rpc(&format!("analyze {words} --output-format json --output-name -")).json()
}

fn rows_of<'a>(document: &'a Value, id: &str) -> &'a Value {
    let tables = document["tables"].as_array().unwrap();
    &tables.iter().find(|table| table["id"] == id).unwrap_or_else(|| panic!("no table {id}"))["rows"]
}

#[test]
fn the_greatest_change_leads_with_the_metric_that_explains_it() {
    let document = compared(&edited(&[SLOWER_SOLVE]), "-p w -p new");
    let titles = ["The selected kernels take 11.0% more GPU time", "solve takes 20.0% more time for each dispatch"];
    assert_eq!(each(&document["findings"], "title"), titles);
    assert_eq!(document["findings"][1]["evidence"][2]["metric"], "l2.hit_rate");
    let solve = &rows_of(&document, "compare-1.kernels")[0]["values"];
    assert_close(&solve["change"], 2200.0);
    assert_close(&solve["relative"], 20.0);
    let hit_rate = &row(&document, "l2.hit_rate")["values"];
    assert_close(&hit_rate["change"], -75.0);
    assert_eq!([&solve["verdict"], &hit_rate["verdict"]], ["worse", "worse"]);
}

#[test]
fn a_change_smaller_than_the_scatter_between_dispatches_is_called_noise() {
    // From 1, 2 and 6 us to 1, 2 and 9: variances of 7 and 19, and 4 degrees of freedom.
    let document = compared(&edited(&[("4006009", "4009009")]), "-p w -p new -t us --kernel-name copy");
    let copy = &rows_of(&document, "compare-1.kernels")[0]["values"];
    assert_close(&copy["change"], 1.0);
    assert_close(&copy["noise"], 4.604 * (26.0f64 / 3.0).sqrt());
    assert_eq!(copy["verdict"], "within noise");
}

#[test]
fn a_renamed_kernel_is_new_and_vanished_until_it_is_paired() {
    let scratch = edited(&[SLOWER_SOLVE, ("solve", "solve_v2")]);
    let apart = compared(&scratch, "-p w -p new");
    assert_eq!(each(rows_of(&apart, "compare-1.new"), "name"), ["solve_v2(float*)"]);
    assert_eq!(each(rows_of(&apart, "compare-1.vanished"), "name"), ["solve(float*)"]);
    for pairing in ["--pair solve=solve_v2", "--alias s=solve"] {
        let paired = compared(&scratch, &format!("-p w -p new {pairing}"));
        assert_close(&rows_of(&paired, "compare-1.kernels")[0]["values"]["relative"], 20.0);
    }
    scratch.rpc("analyze -p w -p new --pair solve=v3").assert_refused(&["`v3`", "solve_v2"]);
}

#[test]
fn two_kernels_of_one_workload_compare() {
    let document = compared(&two_kernels(), "-p w -k 0 -p w -k 1 -b l2.hit_rate");
    assert_close(&rows_of(&document, "compare-1.kernels")[0]["values"]["change"], 3000.0 - 11000.0);
    assert_close(&row(&document, "l2.hit_rate")["values"]["new"], 100.0 / 3.0);
}

#[test]
fn report_diff_lists_only_what_changed_by_more() {
    let scratch = edited(&[SLOWER_SOLVE]);
    let shown = |percent: u32| {
        let document = compared(&scratch, &format!("-p w -p new --report-diff {percent}"));
        let metrics = each(rows_of(&document, "compare-1.metrics.0"), "metric");
        ["kernel.duration", "l2.hit_rate", "l2.requests"].map(|name| metrics.iter().any(|metric| metric == name))
    };
    assert_eq!([shown(19), shown(21)], [[true, true, false], [false, true, false]]);
    scratch.rpc("analyze -p w --report-diff 5").assert_refused(&["two workloads"]);
}

#[test]
fn metrics_are_matched_by_name_across_architectures() {
    let scratch = edited(&[SLOWER_SOLVE]);
    scratch.write("new/sysinfo.csv", SYSINFO.replace("gfx90a", "gfx950"));
    let document = compared(&scratch, "-p w -p new --kernel-name solve -b 2");
    let ids = [0, 1].map(|workload| &row(&document["workloads"][workload], "l2.hit_rate")["id"]);
    assert_ne!(ids[0], ids[1]);
    assert_close(&row(&document, "l2.hit_rate")["values"]["relative"], -75.0);
}

/// A trace without counters or architecture, of one dispatch.
pub fn trace(nanoseconds: u64) -> String {
    let header = "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp";
    format!("{header}\nKERNEL_DISPATCH,1,1,1,step,1000001,{}\n", 1_000_001 + nanoseconds)
}

#[test]
fn plain_traces_compare_and_the_terminal_shows_only_the_comparison() {
    let scratch = Scratch::new();
    scratch.write("a_kernel_trace.csv", trace(4000)).write("b_kernel_trace.csv", trace(3000));
    let run = scratch.rpc("analyze -p a_kernel_trace.csv -p b_kernel_trace.csv");
    assert!(run.text().contains("step takes 25.0% less time"), "{}", run.stdout);
    assert!(!run.stdout.contains("Top Kernels"), "{}", run.stdout);
}

#[test]
fn a_renamed_kernel_moves_on_the_roofline_in_json_and_html() {
    let scratch = Scratch::new();
    for (name, fmas) in [("one", 1), ("four", 4)] {
        let shape = "shape: {grid_size: 16777216, workgroup_size: 256}";
        let parameters = format!("parameters: {{loads: 2, stores: 1, valu_fma_f32: {fmas}}}");
        scratch.write(
            &format!("{name}.simulation.yaml"),
            format!("kernels: [{{name: {name}, launches: 3, {shape}, {parameters}}}]"),
        );
    }
    scratch
        .rpc(
            "analyze -p one.simulation.yaml -p four.simulation.yaml --output-format json,html,markdown --output-name c",
        )
        .text();
    let document: Value = serde_json::from_str(&scratch.read("c.json")).unwrap();
    let point = &document["scatters"][0]["points"][0];
    let ratio = point["at"]["x"].as_f64().zip(point["came_from"]["x"].as_f64()).map(|(new, old)| new / old);
    assert!(ratio.is_some_and(|ratio| (ratio - 4.0).abs() < 0.1), "{point}");
    assert!(scratch.read("c.html").contains("\"cameFrom\":"));
    assert!(scratch.read("c.md").contains("Simulated data"));
}

#[test]
fn report_diff_looks_past_the_top_kernels() {
    let scratch = edited(&[SLOWER_SOLVE, ("10,90,100", "50,50,100"), ("90,210,300", "150,150,300")]);
    let document = compared(&scratch, "-p w -p new --report-diff 10 --max-stat-num 1");
    assert!(each(&document["tables"], "title").contains(&"Metrics of copy".to_owned()));
}

/// The titles of the findings that lead a comparison of two traces. Each kernel has a name and its launches' microseconds.
fn leading(before: &[(&str, &[u64])], after: &[(&str, &[u64])]) -> Vec<String> {
    let scratch = Scratch::new();
    for (file, kernels) in [("a_kernel_trace.csv", before), ("b_kernel_trace.csv", after)] {
        let mut csv = "Kind,Agent_Id,Queue_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n".to_owned();
        let launches = kernels.iter().flat_map(|(name, times)| times.iter().map(move |time| (name, time)));
        for (id, (name, microseconds)) in (1_u64..).zip(launches) {
            let start = id * 100_000_007;
            csv += &format!("KERNEL_DISPATCH,1,1,{id},{name},{start},{}\n", start + 1000 * microseconds);
        }
        scratch.write(file, csv);
    }
    each(&compared(&scratch, "-p a_kernel_trace.csv -p b_kernel_trace.csv --plugin compare")["findings"], "title")
}

#[test]
fn differences_lead_by_the_time_at_stake_and_a_trifle_never_does() {
    let titles = leading(
        &[("big", &[1000, 1000]), ("often", &[500]), ("tiny", &[1, 1]), ("once", &[2000])],
        &[("big", &[1100, 1100]), ("often", &[500, 500]), ("tiny", &[3, 3]), ("once", &[2080])],
    );
    assert_eq!(titles[1..], ["The launches of often went from 1 to 2", "big takes 10.0% more time for each dispatch"]);
}

#[test]
fn a_change_that_is_one_wild_launch_is_called_that() {
    let titles = leading(&[("step", &[100, 101, 99])], &[("step", &[1000, 101, 99])]);
    assert_eq!(titles, ["The selected kernels take 4.00 times as much GPU time, mostly from one launch of step"]);
}
