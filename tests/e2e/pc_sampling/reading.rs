//! Each format of samples, also as other programs save it again, and damaged.

use serde_json::{Value, json};

use super::recording::{results, rocpd, samples_csv, trace_csv, workload};
use super::{by_kernel, rows, table};
use crate::harness::Scratch;

fn read(name: &str, text: &str) -> Value {
    Scratch::new().write(name, text).analyze(&format!("-p {name} -b 21"))
}

fn expected(rounds: u64) -> Value {
    json!([["solve(float*)", 10 * rounds, 2 * rounds, 8 * rounds], ["copy(double*)", 2 * rounds, 2 * rounds, 0]])
}

#[test]
fn a_long_json_file_loses_no_sample_however_its_samples_are_laid_out() {
    // Enough for several chunks on several threads.
    let document = results("stochastic", 1000);
    let compact = document.to_string();
    let (early, late) = compact.split_at(compact.len() / 2);
    let changed_midway = early.to_owned() + &late.replace("\"wave_cnt\":8", "\"wave_cnt\": 8.0");
    for text in [&compact, &format!("{document:#}"), &changed_midway] {
        assert_eq!(by_kernel(&read("7_results.json", text)), expected(1000));
    }
}

#[test]
fn the_samples_of_two_processes_in_one_file_stay_with_their_dispatches() {
    let mut document = results("stochastic", 1);
    let mut second = results("stochastic", 2)["rocprofiler-sdk-tool"][0].take();
    second["metadata"]["pid"] = 78.into();
    document["rocprofiler-sdk-tool"].as_array_mut().unwrap().push(second);
    let scratch = Scratch::new();
    scratch.write("results.json", document.to_string());
    assert_eq!(by_kernel(&scratch.analyze("-p results.json")), expected(3));
    assert_eq!(by_kernel(&scratch.analyze("-p results.json --dispatch 1:3")), json!([["solve(float*)", 4, 0, 4]]));
}

#[test]
fn a_fault_among_the_samples_is_named_with_its_line() {
    let text = format!("{:#}", results("stochastic", 3));
    let (at, key) = text.match_indices("\"dispatch_id\": ").nth(25).unwrap();
    let scratch = Scratch::new();
    scratch.write("results.json", format!("{}{key}?{}", &text[..at], &text[at + key.len()..]));
    scratch.rpc("analyze -p results.json").assert_refused(&[&format!("line {},", text[..at].lines().count())]);
}

#[test]
fn json_that_is_cut_off_gives_its_whole_samples() {
    let mut document = results("stochastic", 2);
    let records =
        document["rocprofiler-sdk-tool"][0].as_object_mut().unwrap().remove("buffer_records").unwrap().to_string();
    let (fourteenth, _) = records.match_indices("\"exec_mask\"").nth(13).unwrap();
    let text =
        format!("{},\"buffer_records\":{}", document.to_string().strip_suffix("}]}").unwrap(), &records[..fourteenth]);
    let results = read("results.json", &text);
    assert_eq!(by_kernel(&results), expected(1));
    assert!(results["notes"].to_string().contains("cut off"));
}

#[test]
fn without_a_kernel_trace_a_dispatch_is_of_the_kernel_whose_code_it_ran() {
    let mut document = results("stochastic", 1);
    document["rocprofiler-sdk-tool"][0]["buffer_records"]["kernel_dispatch"] = json!([]);
    let results = read("results.json", &document.to_string());
    assert_eq!((by_kernel(&results), &results["arch"]), (expected(1), &json!("gfx942")));
}

#[test]
fn csv_gives_the_same_lines_as_json_and_takes_names_from_the_trace_beside_it() {
    let scratch = workload("stochastic");
    scratch.write("v3/7_pc_sampling_stochastic.csv", samples_csv()).write("v3/7_kernel_trace.csv", trace_csv());
    let lines =
        |path: &str| table(&scratch.analyze(&format!("-p {path}")), "21.3", "count issue_count stall_reason kernel");
    assert_eq!([lines("v3"), lines("v3/7_pc_sampling_stochastic.csv")], [lines("w"), lines("w")]);
    assert_eq!(by_kernel(&read("samples.csv", &samples_csv())), json!([["(unnamed kernels)", 12, 4, 8]]));
}

#[test]
fn blanks_do_not_tell_instructions_apart_and_a_missing_column_is_named() {
    let results = read("samples.csv", &samples_csv().replacen("s_waitcnt vmcnt", "s_waitcnt\u{a0} vmcnt", 2));
    assert_eq!(table(&results, "21.4", "count")[0], json!(["s_waitcnt vmcnt(0)", 6]));
    for column in ["Exec_Mask", "Dispatch_Id", "Wave_Count"] {
        let scratch = Scratch::new();
        scratch
            .write("samples.csv", samples_csv().replace(column, "Other"))
            .rpc("analyze -p samples.csv")
            .assert_refused(&[column]);
    }
}

#[test]
fn a_rocpd_database_gives_the_same_instructions_as_json() {
    let scratch = workload("stochastic");
    rocpd(&scratch.path("77_results.db"));
    let [database, json] = ["77_results.db", "w"].map(|path| scratch.analyze(&format!("-p {path}")));
    let instructions = |results| table(results, "21.4", "offset source count issue_count stall_reason kernel");
    assert_eq!(instructions(&database), instructions(&json));
    assert_eq!(rows(&database, "21.1")[0]["values"]["active_thread_percent"], 90);
}

#[test]
fn json_is_read_in_place_of_the_csv_files_of_its_process() {
    let scratch = Scratch::new();
    scratch.write("v3/7_pc_sampling_stochastic.csv", samples_csv()).write("v3/7_kernel_trace.csv", trace_csv());
    let results = scratch.write("v3/7_results.json", results("stochastic", 1).to_string()).analyze("-p v3");
    assert_eq!((by_kernel(&results), &rows(&results, "21.4")[0]["values"]["offset"]), (expected(1), &json!("0x10c")));
}

#[test]
fn masks_that_were_rounded_cost_only_the_share_of_active_threads() {
    let rounded = |text: String| text.replace(&u64::MAX.to_string(), "1.84467E+19");
    for (name, text) in [("samples.csv", samples_csv()), ("results.json", results("stochastic", 1).to_string())] {
        let results = read(name, &rounded(text));
        let top = &rows(&results, "21.1")[0];
        assert!(top["missing"]["active_thread_percent"].to_string().contains("rounded"), "{top}");
        assert_eq!(top["values"]["stall_count"], 8);
    }
}

#[test]
fn source_is_read_only_from_the_copies_in_the_workload() {
    let scratch = workload("stochastic");
    scratch.write("private.h", "not for reports");
    std::os::unix::fs::symlink(scratch.path("private.h"), scratch.path("w/src/app/square.h")).unwrap();
    assert!(!scratch.analyze("-p w").to_string().contains("not for reports"));
    let map = json!({"source_paths": {"/app/square.h": "/real/square.h"}}).to_string();
    scratch.write("w/src/77_source_map.json", map).write("w/src/real/square.h", "return v * v;");
    assert_eq!(rows(&scratch.analyze("-p w"), "21.3")[1]["values"]["source_line"], "return v * v;");
}

#[test]
fn the_samples_of_two_methods_are_shown_apart() {
    let mut trapped = results("host_trap", 3);
    trapped["rocprofiler-sdk-tool"][0]["metadata"]["pid"] = 6.into();
    let scratch = Scratch::new();
    scratch
        .write("two/6_results.json", trapped.to_string())
        .write("two/77_results.json", results("stochastic", 1).to_string());
    scratch.write("one/7_pc_sampling_stochastic.csv", samples_csv()).write("one/7_results.json", trapped.to_string());
    for folder in ["two", "one"] {
        let results = scratch.analyze(&format!("-p {folder} -b 21"));
        assert_eq!(by_kernel(&results), expected(1), "{folder}");
        assert_eq!(table(&results, "21.11", "count"), json!([["solve(float*)", 30], ["copy(double*)", 6]]));
    }
    scratch.rpc("analyze -p two -b 21.14").exits(0).prints("Hottest Instructions (host-trap samples)");
}
