//! The writers of tables and timelines, read back by other libraries than those that wrote them.

use std::collections::HashMap;

use parquet::file::reader::SerializedFileReader;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::harness::{Scratch, assert_close, each};
use crate::two_kernels::{PMC_PERF, two_kernels};

pub type Record = HashMap<String, String>;

pub fn export(scratch: &Scratch, format: &str, flags: &str) {
    scratch.rpc(&format!("analyze -p w --output-format {format} --output-name out {flags}")).text();
}

pub fn csv(scratch: &Scratch, name: &str) -> Vec<Record> {
    let mut reader = csv::Reader::from_path(scratch.path(&format!("out/{name}.csv"))).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

pub fn parquet(scratch: &Scratch, file: &str) -> Vec<Record> {
    let reader = SerializedFileReader::try_from(scratch.path(&format!("out.parquet/{file}")).as_path()).unwrap();
    let text = |field: &parquet::record::Field| field.to_string().trim_matches('"').to_owned();
    let rows = reader.into_iter().map(Result::unwrap);
    rows.map(|row| row.get_column_iter().map(|(name, field)| (name.clone(), text(field))).collect()).collect()
}

pub fn column(records: &[Record], name: &str, conditions: &[(&str, &str)]) -> Vec<String> {
    let matches = |record: &&Record| conditions.iter().all(|(name, value)| record[*name] == *value);
    records.iter().filter(matches).map(|record| record[name].clone()).collect()
}

pub fn sql<T: rusqlite::types::FromSql>(scratch: &Scratch, query: &str) -> Vec<T> {
    let connection = Connection::open(scratch.path("out.db")).unwrap();
    let mut statement = connection.prepare(query).unwrap();
    statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

pub fn events(scratch: &Scratch, phase: &str) -> Value {
    let trace: Value = serde_json::from_str(&scratch.read("out.perfetto.json")).unwrap();
    trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == phase).cloned().collect()
}

#[test]
fn csv_has_the_values_of_each_kernel_and_of_the_workload() {
    let scratch = two_kernels();
    export(&scratch, "csv", "");
    assert_eq!(column(&csv(&scratch, "kernel"), "duration_ns_median", &[]), ["11000", "2000"]);
    let average = [("metric_id", "2.1.18"), ("stable_name", "l2.hit_rate"), ("value_name", "Avg")];
    assert_eq!(column(&csv(&scratch, "workload_metric"), "value", &average), ["60"]);
    let by_kernel = column(&csv(&scratch, "kernel_metric"), "value", &average);
    assert_eq!(by_kernel[0], "100");
    assert_close(&by_kernel[1].parse().unwrap(), 100.0 / 3.0);
}

#[test]
fn a_missing_value_is_empty_and_has_its_reason() {
    let scratch = two_kernels();
    export(&scratch, "csv,db", "-b lds.latency");
    let values = csv(&scratch, "workload_metric");
    assert!(values[0]["value"].is_empty() && values[0]["remark"].contains("not collected"), "{values:?}");
    let query = "SELECT DISTINCT value IS NULL AND remark LIKE '%not collected%' FROM compute_kernel_metric_value";
    assert_eq!(sql::<bool>(&scratch, query), [true]);
}

#[test]
fn a_kernel_name_stays_text_in_every_format() {
    let name = "=cmd(\"a\",b);');DROP TABLE compute_kernel;--\\核";
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("solve(float*)", &format!("\"{}\"", name.replace('"', "\"\""))));
    export(&scratch, "csv,db,parquet,perfetto", "-b l2.hit_rate");
    assert_eq!(csv(&scratch, "kernel")[0]["kernel_name"], format!("'{name}"));
    assert_eq!(sql::<String>(&scratch, "SELECT kernel_name FROM compute_kernel_view")[0], name);
    assert_eq!(parquet(&scratch, "kernels.parquet")[0]["kernel_name"], name);
    assert_eq!(events(&scratch, "X")[2]["args"]["kernel_name"], name);
}

#[test]
fn list_stats_gives_kernels_and_dispatches_and_no_metric_in_every_format() {
    let scratch = two_kernels();
    export(&scratch, "csv,db,parquet,perfetto", "--list-stats");
    assert_eq!(column(&csv(&scratch, "dispatch"), "duration_ns", &[]), ["1000", "2000", "11000", "6000"]);
    assert!(csv(&scratch, "kernel_metric").is_empty());
    let durations = sql::<i64>(&scratch, "SELECT end_timestamp - start_timestamp FROM compute_dispatch");
    assert_eq!(durations, [1000, 2000, 11000, 6000]);
    assert_eq!(sql::<i64>(&scratch, "SELECT count(*) FROM compute_metric_definition"), [0]);
    assert_eq!(parquet(&scratch, "dispatches/rank=0/part-0.parquet").len(), 4);
    assert!(!scratch.path("out.parquet/counters").exists() && !scratch.path("out.parquet/metrics").exists());
    assert_eq!(each(&events(&scratch, "X"), "name"), ["copy", "copy", "solve", "copy"]);
}

#[test]
fn the_database_defines_a_tables_rows_without_gaps() {
    let scratch = two_kernels();
    export(&scratch, "db", "-b 17.1.2");
    let ids = sql::<String>(&scratch, "SELECT metric_id FROM compute_metric_definition");
    assert_eq!(ids, ["17.1.0", "17.1.1", "17.1.2"]);
    assert_eq!(sql::<String>(&scratch, "SELECT DISTINCT metric_id FROM compute_kernel_metric_view"), ["17.1.2"]);
}

#[test]
fn two_selections_of_one_workload_are_two_workloads_of_the_database() {
    let scratch = two_kernels();
    export(&scratch, "db", "-k 0 -p w -k 1 -b l2.hit_rate");
    let query = "SELECT workload_id || ' ' || short_name || ' ' || dispatch_count FROM compute_kernel_view";
    assert_eq!(sql::<String>(&scratch, query), ["1 solve 1", "2 copy 3"]);
}

#[test]
fn parquet_has_a_row_for_each_dispatch_and_counter_or_metric() {
    let scratch = two_kernels();
    export(&scratch, "parquet", "-b l2.hit_rate");
    let counters = parquet(&scratch, "counters/rank=0/part-0.parquet");
    assert_eq!(counters.len(), 4 * 5);
    assert_eq!(column(&counters, "value", &[("counter", "TCC_HIT")]), ["10.0", "100.0", "400.0", "90.0"]);
    let metrics = parquet(&scratch, "metrics/rank=0/part-0.parquet");
    assert_eq!(column(&metrics, "value", &[("stable_name", "l2.hit_rate")]), ["10.0", "50.0", "100.0", "30.0"]);
}

#[test]
fn the_timeline_starts_at_zero_and_its_slices_carry_their_metrics() {
    let scratch = two_kernels();
    export(&scratch, "perfetto", "-O perfetto.plot=l2.hit_rate");
    let slices = events(&scratch, "X");
    assert_eq!((&slices[1]["ts"], &slices[1]["dur"]), (&json!(1000.002), &json!(2.0)));
    assert_eq!(slices[1]["args"]["l2.hit_rate (Percent)"], 50);
    assert!(slices[0]["tid"] == slices[3]["tid"] && slices[0]["tid"] != slices[2]["tid"]);
    assert_eq!(events(&scratch, "C")[2]["args"]["value"], 100);
}

#[test]
fn dispatches_that_overlap_get_a_track_each() {
    let scratch = two_kernels();
    scratch.write("w/pmc_perf.csv", PMC_PERF.replace("2000003,2002003", "1000503,1002503"));
    export(&scratch, "perfetto", "");
    let slices = events(&scratch, "X");
    assert_ne!(slices[0]["tid"], slices[1]["tid"]);
}

#[test]
fn a_writer_that_fails_leaves_the_earlier_file() {
    let scratch = two_kernels();
    scratch.write("out.perfetto.json", "earlier");
    let finished = scratch.rpc("analyze -p w --output-format perfetto --output-name out -O perfetto.plot=nothing");
    finished.assert_ended(3, &["no metric `nothing`"]);
    assert_eq!(scratch.read("out.perfetto.json"), "earlier");
}

#[test]
fn every_format_says_that_the_example_is_simulated() {
    let scratch = Scratch::new();
    scratch.rpc("analyze --example --list-stats --output-format csv,db,parquet,perfetto --output-name out").text();
    assert_eq!(csv(&scratch, "kernel")[0]["workload_name"], "example (simulated)");
    assert_eq!(sql::<String>(&scratch, "SELECT name FROM compute_workload"), ["example (simulated)"]);
    assert_eq!(parquet(&scratch, "workloads.parquet")[0]["simulated"], "1");
    assert!(events(&scratch, "M")[0]["args"]["name"].as_str().unwrap().contains("(simulated)"));
}

#[test]
fn the_roofline_has_a_point_for_each_of_more_kernels_than_one_query_serves() {
    let results = crate::two_kernels::many_kernels(1001).analyze("-p w -b 4");
    let ranks: Vec<_> = (0..1001).map(|rank| rank.to_string()).collect();
    assert_eq!(each(&results["scatters"][0]["points"], "kernel_rank"), ranks);
    let limits = results["tables"].as_array().unwrap().iter().find(|table| table["id"] == "4.4").unwrap();
    assert!(limits["notes"][0].as_str().unwrap().starts_with("The first 10 of 1001 kernels"));
}
