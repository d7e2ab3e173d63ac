//! The tables of raw counters.

use serde_json::{Value, json};

use crate::harness::{Scratch, each};
use crate::two_kernels::{PMC_PERF, SYSINFO, two_kernels};

fn table<'a>(results: &'a Value, id: &str) -> Option<&'a Value> {
    results["tables"].as_array().unwrap().iter().find(|table| table["id"] == id).map(|table| &table["rows"])
}

/// The mean, minimum and maximum in the first row that `is_wanted` takes.
fn statistics(rows: Option<&Value>, is_wanted: impl Fn(&Value) -> bool) -> [f64; 3] {
    let row = rows.unwrap().as_array().unwrap().iter().find(|row| is_wanted(row)).unwrap();
    ["avg", "min", "max"].map(|key| row["values"][key].as_f64().unwrap())
}

fn without_a_pack() -> Scratch {
    let scratch = two_kernels();
    scratch.write("w/sysinfo.csv", SYSINFO.replace("gfx90a", "gfx777"));
    scratch
}

/// With 20 counters more, which no metric reads.
fn with_many_counters() -> String {
    let line = |(number, line): (usize, &str)| {
        let field = |extra| if number == 0 { format!(",OWN_{extra}X") } else { format!(",{extra}") };
        format!("{line}{}\n", (0..20).map(field).collect::<String>())
    };
    PMC_PERF.lines().enumerate().map(line).collect()
}

#[test]
fn a_gpu_without_a_pack_gives_times_and_each_kernels_counters() {
    let scratch = without_a_pack();
    scratch.rpc("analyze -p w").assert_ended(0, &["w/sysinfo.csv: unknown architecture `gfx777`", "raw counters"]);
    let workload = scratch.analyze("-p w --per-kernel");
    assert_eq!(json!([workload["pack"], workload["kernels"][0]["sum_ns"].as_f64()]), json!([null, 11000.0]));
    assert_eq!(statistics(table(&workload, "0.3"), |row| row["name"] == "TCC_HIT"), [150.0, 10.0, 400.0]);
    let of_copy = |row: &Value| row["name"] == "copy(double*)" && row["values"]["counter"] == "GRBM_GUI_ACTIVE";
    assert_eq!(statistics(table(&workload, "0.4"), of_copy), [3000.0, 1000.0, 6000.0]);
    assert_eq!(statistics(table(&workload["kernels"][0], "0.3"), |row| row["name"] == "SQ_WAVES"), [20.0; 3]);
}

#[test]
fn every_writer_of_tables_shows_raw_counters() {
    let scratch = without_a_pack();
    scratch.rpc("analyze -p w --output-format txt,markdown,html,csv,db --output-name out").text();
    for file in ["out.txt", "out.md", "out.html"] {
        assert!(scratch.read(file).replace('\\', "").contains("GRBM_GUI_ACTIVE"), "{file}");
    }
    let of_solve = |line: &&str| line.contains("solve") && line.contains("TCC_HIT") && line.contains(",Avg,400");
    assert_eq!(scratch.read("out/kernel_metric.csv").lines().filter(of_solve).count(), 1);
    let query = "SELECT value FROM compute_kernel_metric_view \
                 WHERE kernel_name = 'copy(double*)' AND metric_name = 'TCC_MISS' AND value_name = 'Max'";
    let database = rusqlite::Connection::open(scratch.path("out.db")).unwrap();
    assert_eq!(database.query_row(query, [], |row| row.get::<_, f64>(0)).unwrap(), 210.0);
}

#[test]
fn a_profile_of_panels_shows_its_counters_on_request_and_rocprofs_output_always() {
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", with_many_counters()).write("results.csv", with_many_counters());
    assert_eq!(table(&scratch.analyze("-p w"), "0.3"), None);
    let asked = scratch.analyze("-p w -b counters");
    assert_eq!(each(&asked["tables"], "id"), ["0.1", "0.2", "0.3", "0.4"]);
    assert_eq!(statistics(table(&asked, "0.3"), |row| row["name"] == "OWN_7X"), [7.0; 3]);
    assert_eq!(each(table(&scratch.analyze("-p w -b 0.3.1"), "0.3").unwrap(), "name"), ["GRBM_GUI_ACTIVE"]);
    let named = scratch.analyze("-p results.csv --specs-correction gpu_arch:gfx90a");
    assert_eq!(table(&named, "0.3"), table(&asked, "0.3"));
}

#[test]
fn a_trace_says_that_it_has_no_counters_to_show() {
    let scratch = Scratch::new();
    scratch.write("kernel_trace.csv", "Kernel_Name,Start_Timestamp,End_Timestamp\nk,100,200\n");
    scratch.rpc("analyze -p kernel_trace.csv -b counters").exits(0).prints("holds no raw counters");
}

#[test]
fn a_gpu_whose_name_has_a_suffix_keeps_its_pack() {
    let scratch = two_kernels();
    for name in ["gfx90a-strict", "gfx90a:sramecc+:xnack-"] {
        scratch.write("w/sysinfo.csv", SYSINFO.replace("gfx90a", name));
        let workload = scratch.analyze("-p w -b l2.hit_rate");
        assert_eq!(json!([workload["arch"], workload["pack"]]), json!([name, "gfx90a"]));
        assert_eq!(crate::harness::row(&workload, "l2.hit_rate")["values"]["avg"], 60.0);
    }
    let plan = |arch: &str| scratch.rpc(&format!("profile --dry-run --arch {arch} -b 2")).text().replace(arch, "");
    assert_eq!(plan("gfx1250-strict"), plan("gfx1250"));
}
