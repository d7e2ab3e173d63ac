//! `--compact`: the same numbers in less room, and files that read back as the full ones do.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::exports::{Record, column, csv, events, export, parquet, sql};
use crate::harness::{Scratch, assert_close, each, row, rows};
use crate::two_kernels::{PMC_PERF, SYSINFO, two_kernels};

const COPY_HIT_RATE: f64 = 100.0 * 200.0 / 600.0;

/// A kernel, a metric, a statistic, and the value or its remark.
type Values = BTreeSet<[String; 5]>;

fn values(records: &[Record], kernel: &str, remark: impl Fn(&Record) -> String) -> Values {
    let fields = |it: &Record| [kernel, "metric_id", "value_name", "value"].map(|name| it[name].replace("null", ""));
    let value = |record| {
        let [kernel, metric, statistic, value] = fields(record);
        [kernel, metric, statistic, value, remark(record)]
    };
    records.iter().map(value).collect()
}

fn values_in_each_format(scratch: &Scratch, flags: &str) -> [Values; 3] {
    export(scratch, "csv,db,parquet", flags);
    let remarks = if flags.contains("--compact") { csv(scratch, "remark") } else { Vec::new() };
    let of_csv = values(&csv(scratch, "kernel_metric"), "kernel_uuid", |record| match record.get("remark_id") {
        Some(id) => column(&remarks, "remark", &[("remark_id", id)]).concat(),
        None => record["remark"].clone(),
    });
    // The old memory chart's rows have no place of their own in table 3.1, so they go by their names.
    let query = "SELECT json_array(kernel_name, sub_table_name || metric_name, value_name, coalesce(value, '') || '', \
                 coalesce(remark, '')) FROM compute_kernel_metric_view";
    let of_db = sql::<String>(scratch, query).iter().map(|row| serde_json::from_str(row).unwrap()).collect();
    [of_csv, of_db, values(&parquet(scratch, "kernel_metrics.parquet"), "kernel_rank", |it| it["remark"].clone())]
}

#[test]
fn an_export_keeps_every_measured_value_and_remark_and_nothing_that_was_not_collected() {
    let scratch = two_kernels();
    let full = values_in_each_format(&scratch, "");
    for (full, compact) in full.iter().zip(values_in_each_format(&scratch, "--compact")) {
        assert_eq!(compact.difference(full).next(), None);
        assert!(compact.iter().any(|[.., value, _]| value == "100" || value == "100.0"));
        assert!(compact.iter().all(|[.., remark]| !remark.contains("not collected")));
        assert!(compact.len() * 5 < full.len(), "{} of {}", compact.len(), full.len());
        let is_measured = |[.., statistic, value, _]: &&[String; 5]| {
            !value.is_empty() && !statistic.starts_with("Peak") && statistic != "Roof"
        };
        assert_eq!(full.difference(&compact).find(is_measured), None);
    }
}

fn document(scratch: &Scratch, flags: &str) -> Value {
    scratch.rpc(&format!("analyze {flags} --output-format json --output-name -")).json()
}

/// A workload in which `solve` has more requests than the L2 can serve, and no hit or miss.
fn with_a_flag_and_a_reason() -> Scratch {
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("20,11000,400,0,400", "20,11000,0,0,9000000"));
    scratch
}

#[test]
fn json_has_each_description_reason_and_flag_once() {
    let scratch = with_a_flag_and_a_reason();
    let [full, compact] = ["", "--compact"].map(|flag| document(&scratch, &format!("-p w --per-kernel {flag}")));
    assert_eq!((&full["settings"]["compact"], &full["texts"]), (&Value::Null, &Value::Null));
    assert!(!compact.to_string().contains("not-collected"));
    let texts = compact["texts"].as_array().unwrap();
    assert_eq!(texts.iter().map(Value::to_string).collect::<BTreeSet<_>>().len(), texts.len());

    let text = |position: &Value| &texts[position.as_u64().unwrap() as usize];
    let [full, compact] = [&full, &compact].map(|document| &document["workloads"][0]["kernels"][0]);
    let hit_rate = row(compact, "l2.hit_rate");
    assert_eq!(text(&hit_rate["missing"]["avg"]["reason"]), "division by zero");
    assert_eq!(text(&hit_rate["description"]), &row(full, "l2.hit_rate")["description"]);
    let flagged = rows(compact).find(|row| row["flags"]["avg"].is_number()).unwrap();
    assert!(text(&flagged["flags"]["avg"]).as_str().unwrap().starts_with("above"), "{flagged}");
}

#[test]
fn channels_are_left_out_unless_they_are_asked_for_and_a_note_says_so() {
    let scratch = Scratch::new();
    let channels = |results: &Value| rows(results).filter(|row| row["name"] == "Channel 7").count();
    assert!(channels(&scratch.analyze("--example")) > 0);
    let compact = scratch.analyze("--example --compact");
    assert_eq!(channels(&compact), 0);
    assert!(each(&compact["notes"], "text").concat().contains("single channels"));
    assert_eq!(channels(&scratch.analyze("--example --compact -b l2_channel.hit_rate")), 1);
}

#[test]
fn a_metric_that_was_asked_for_and_not_collected_is_named() {
    let finished = two_kernels().rpc("analyze -p w -b lds.latency l2.hit_rate --compact");
    finished.prints("60.00").says("not collected: 1 metric (lds.latency)").exits(0);
}

#[test]
fn a_long_name_is_written_once() {
    let (scratch, name) = (two_kernels(), format!("copy<{}>(double*)", "Tile, ".repeat(100)));
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("copy(double*)", &format!("\"{name}\"")));
    export(&scratch, "json,csv,db,perfetto", "--per-kernel --compact");
    let count =
        |file: &str| String::from_utf8_lossy(&std::fs::read(scratch.path(file)).unwrap()).matches(&name).count();
    assert_eq!(["out.json", "out.db", "out.perfetto.json"].map(count), [1, 1, 1]);
    assert_eq!(scratch.list("out").iter().map(|file| count(&format!("out/{file}"))).sum::<usize>(), 1);
    assert_eq!(events(&scratch, "X").as_array().unwrap().len(), 4);
}

#[test]
fn a_compact_file_reads_back_as_the_full_one_does() {
    let scratch = with_a_flag_and_a_reason();
    for format in ["json", "db"] {
        let [full, compact] = ["", "--compact"].map(|flag| {
            export(&scratch, format, &format!("--per-kernel {flag}"));
            let mut read = document(&scratch, &format!("-p out.{format} --per-kernel"));
            read["workloads"][0]["kernels"].take()
        });
        assert_close(&row(&compact[1], "l2.hit_rate")["values"]["avg"], COPY_HIT_RATE);
        assert_eq!(row(&compact[0], "l2.hit_rate")["missing"]["avg"]["reason"], "division by zero");
        for kernel in 0..2 {
            let [full, compact] = [&full, &compact].map(|kernels| {
                let measured = rows(&kernels[kernel]).filter(|row| row["values"]["avg"].is_number());
                measured.map(|row| (&row["id"], &row["values"], &row["flags"])).collect::<Vec<_>>()
            });
            assert_eq!(compact, full, "{format}");
        }
        // The full file has each reason for every kernel, though it is kept in memory for the first alone.
        let reason = |kernels: &Value| row(&kernels[1], "lds.latency")["missing"]["avg"]["reason"].to_string();
        assert!(reason(&full).contains("SQ_"), "{}", reason(&full));
        assert!(reason(&compact).contains("--compact left it out"), "{}", reason(&compact));
    }
}

#[test]
fn a_compact_file_is_a_baseline() {
    let scratch = two_kernels();
    export(&scratch, "json,db", "--per-kernel --compact");
    let missing_more = PMC_PERF.replace("400,0,400", "100,300,400");
    scratch.write("worse/sysinfo.csv", SYSINFO).write("worse/pmc_perf.csv", missing_more);
    scratch.write("limits.yaml", "thresholds:\n  - {metric: l2.hit_rate, relative: 5}\n");
    for baseline in ["out.json", "out.db"] {
        let check = |new| scratch.rpc(&format!("check --baseline {baseline} -p {new} --thresholds limits.yaml"));
        check("w").exits(0);
        check("worse").exits(1).prints("fell by 75.0%");
        let compared = document(&scratch, &format!("-p {baseline} -p worse -b l2.hit_rate"));
        let changes: Vec<_> = rows(&compared).filter(|row| row["metric"] == "l2.hit_rate").collect();
        assert!(changes.iter().any(|row| row["values"].to_string().contains("-75")), "{changes:?}");
    }
}

#[test]
fn a_compact_file_can_be_made_from_a_saved_one() {
    let scratch = two_kernels();
    export(&scratch, "json", "--per-kernel");
    let again = document(&scratch, "-p out.json --per-kernel --compact");
    assert_close(&row(&again["workloads"][0]["kernels"][1], "l2.hit_rate")["values"]["avg"], COPY_HIT_RATE);
    assert!(!again.to_string().contains("lds.latency\""));
}

#[test]
fn a_position_that_no_text_has_is_refused() {
    let scratch = with_a_flag_and_a_reason();
    let mut saved = document(&scratch, "-p w --per-kernel --compact");
    saved["texts"] = Value::Array(Vec::new());
    scratch.write("cut.json", format!(r#"{{"rpc_version":"0",{}"#, &saved.to_string()[1..]));
    scratch.rpc("analyze -p cut.json").assert_refused(&["`texts` has no entry", "Save it again"]);
}

#[test]
fn the_database_defines_the_rows_that_only_a_later_kernel_has() {
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("20,11000,400,0,400", "20,11000,,,"));
    export(&scratch, "db", "--per-kernel --compact");
    let query = "SELECT DISTINCT short_name FROM compute_kernel_metric_view JOIN compute_kernel USING (kernel_uuid) \
                 WHERE stable_name = 'l2.hit_rate'";
    assert_eq!(sql::<String>(&scratch, query), ["copy"]);
    let ids = sql::<String>(&scratch, "SELECT metric_id FROM compute_metric_definition WHERE metric_id LIKE '2.1.%'");
    assert_eq!(ids, (0..ids.len()).map(|position| format!("2.1.{position}")).collect::<Vec<_>>());
}

#[test]
fn it_is_suggested_after_a_large_output_alone() {
    let scratch = two_kernels();
    let suggests =
        |flags: &str| scratch.rpc(&format!("analyze -p w {flags}")).exits(0).stderr.contains("With --compact");
    assert!(!suggests("--output-format csv"));
    // Each of the kernel's thousands of values repeats its name.
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("solve", &"s".repeat(20_000)));
    assert!(suggests("--output-format csv"));
    assert!(!suggests("--output-format csv --compact"));
}

#[test]
fn a_kernel_keeps_its_roofline_and_has_a_partial_memory_chart_only_on_request() {
    let scratch = crate::two_kernels::many_kernels(2);
    scratch.write("w/pmc_perf.csv", scratch.read("w/pmc_perf.csv").replace("SQ_WAVES", "SQ_INSTS_LDS"));
    let kernel = |flags: &str| scratch.analyze(&format!("-p w --per-kernel {flags}"))["kernels"][1].take();
    let charts = ["", "--compact", "--compact -b 3"].map(|flags| kernel(flags)["diagrams"].as_array().unwrap().len());
    assert_eq!(charts, [1, 0, 1]);
    assert_close(&row(&kernel("--compact"), "roofline.performance_gflops")["values"]["value"], 6400.0 / 1000.0);
}
