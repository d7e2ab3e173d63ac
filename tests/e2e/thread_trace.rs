//! Thread traces, from their files to the report.

#[allow(dead_code, reason = "the importer's tests use the rest")]
#[path = "../../host/read/import/tests/import/traced_waves.rs"]
mod traced_waves;

use serde_json::Value;

use crate::harness::{Scratch, assert_close};

const KERNEL_TRACE: &str = "Kind,Agent_Id,Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp
KERNEL_DISPATCH,2,1,other,1000,9000
KERNEL_DISPATCH,2,3,gemm,10000,12000
KERNEL_DISPATCH,2,5,gemm,13000,15000
";

fn traced(dispatches: &[u64]) -> Scratch {
    let scratch = Scratch::new();
    for (name, content) in dispatches.iter().flat_map(|&dispatch| traced_waves::output(dispatch)) {
        scratch.write(&format!("out/{name}"), content);
    }
    scratch.write("out/host/1_kernel_trace.csv", KERNEL_TRACE);
    scratch
}

fn rows_of<'a>(workload: &'a Value, table: &str) -> Vec<&'a Value> {
    let tables = workload["tables"].as_array().unwrap().iter();
    let wanted = tables.filter(|it| it["id"] == format!("thread-trace.{table}"));
    wanted.flat_map(|table| table["rows"].as_array().unwrap()).collect()
}

#[test]
fn a_wait_is_charged_to_the_line_of_its_load_and_the_summary_names_both() {
    let scratch = traced(&[3]);
    let workload = scratch.analyze("-p out");
    let lines = rows_of(&workload, "lines");
    // Each wave has a SIMD to itself for 122 cycles. It idles for 10, stalls for 4 at the load, and waits for 100.
    assert_eq!(lines[0]["name"], "tile.h:2");
    assert_close(&lines[0]["values"]["exposed"], 100.0 * 14.0 / 122.0);
    assert_close(&lines[0]["values"]["blame"], 100.0 * 114.0 / 122.0);
    let summary = scratch.rpc("analyze -p out --summary").text().split_whitespace().collect::<Vec<_>>().join(" ");
    let wanted = "s_waitcnt vmcnt(0) at k.hip:8, with 82% of SIMD time. It waits for global_load_dword at tile.h:2";
    assert!(summary.contains(wanted), "{summary}");
}

#[test]
fn filters_choose_among_the_traced_dispatches() {
    let scratch = traced(&[3, 5]);
    let names = |words| {
        let workload = scratch.analyze(words);
        rows_of(&workload, "traces").iter().map(|row| row["values"]["trace"].to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("-p out"), r#""dispatch 3" "dispatch 5""#);
    assert_eq!(names("-p out --dispatch 5"), r#""dispatch 5""#);
    scratch.rpc("analyze -p out -k 0 --plugin thread-trace").prints("No selected dispatch has a thread trace");
}

#[test]
fn a_damaged_wave_is_read_only_by_the_analysis_that_needs_it_and_costs_only_its_simd() {
    let scratch = traced(&[3]);
    scratch.write("out/ui_output_agent_9_dispatch_3/se0_sm0_sl0_wv0.json", &traced_waves::wave(0)[..150]);
    assert!(!scratch.rpc("analyze -p out --plugin timeline").exits(0).stderr.contains("cut off"));
    scratch.rpc("analyze -p out").exits(0).says("se0_sm0_sl0_wv0.json: the file is cut off").prints("1 of 2 SIMDs");
}

#[test]
fn the_pack_knows_how_long_matrix_instructions_take() {
    // From the peak rates of AMD's data sheets: a shape's operations, over those of one SIMD in a cycle.
    let cases = [
        ("v_mfma_f32_32x32x8f16", 2 * 32 * 32 * 8 / 256),
        ("v_mfma_f32_32x32x8_f16", 2 * 32 * 32 * 8 / 512),
        ("v_mfma_f32_16x16x4_f32", 2 * 16 * 16 * 4 / 64),
        ("v_mfma_f32_16x16x32_bf16", 2 * 16 * 16 * 32 / 1024),
        ("v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3] cbsz:4", 2 * 16 * 16 * 128 / 2048),
        ("v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3] cbsz:4 blgp:4", 2 * 16 * 16 * 128 / 4096),
    ];
    let (scratch, code) = (traced(&[3]), "out/ui_output_agent_9_dispatch_3/code.json");
    let original = scratch.read(code);
    for (text, cycles) in cases {
        scratch.write(code, original.replace("global_load_dword v0, v1, s[4:5]", text));
        let workload = scratch.analyze("-p out --plugin thread-trace");
        assert_close(&rows_of(&workload, "traces")[0]["values"]["matrix_use"], 100.0 * f64::from(cycles) / 122.0);
    }
}
