//! The files of release 0.2.

use serde_json::Value;

use super::{assert_has_fields_of, rpc_in, table};
use crate::analysis::Analysis;
use crate::harness::{Finished, each, row};

fn rpc(words: &str) -> Finished {
    rpc_in("0.2", words)
}

fn document(words: &str) -> Value {
    rpc(&format!("analyze {words} --output-format json --output-name -")).json()
}

fn first_row(words: &str, id: &str) -> Value {
    table(&Analysis(document(words)["workloads"][0].take()), id)[0].clone()
}

#[test]
fn a_trace_gives_its_copy_and_the_call_that_made_it() {
    // The stand-in copies 32 bytes in a nanosecond.
    assert_eq!(first_row("-p inputs/calls", "timeline.gpus")["values"]["copy"], 64_000 / 32);
    let calls = Analysis(document("-p inputs/calls --plugin timeline")["workloads"][0].take());
    assert!(each(table(&calls, "timeline.launches"), "name").contains(&"hipMemcpy".to_owned()));
}

#[test]
fn a_thread_trace_gives_its_wait_and_the_load_behind_it() {
    let wait = &first_row("-p inputs/thread-trace --plugin thread-trace", "thread-trace.waits")["values"];
    assert_eq!((&wait["hits"], &wait["latency"]), (&16.into(), &(16 * 400).into()));
    assert_eq!(wait["waits_for"], "global_load_dword at simulated.hip:5");
}

#[test]
fn counters_and_their_database_give_the_hit_rate() {
    for input in ["inputs/counters", "inputs/analysis.db"] {
        let saved = document(&format!("-p {input} --kernel-name copy --per-kernel"));
        assert_eq!(row(&saved["workloads"][0]["kernels"][0], "l2.hit_rate")["values"]["avg"], 25.0);
    }
}

#[test]
fn a_saved_trace_is_a_baseline_for_the_step_and_keeps_its_fields() {
    rpc("check --baseline inputs/steps.json -p steps.simulation.yaml --step-time 1").exits(0);
    rpc("analyze -p inputs/steps.json --summary").exits(0).prints("a step takes 2.01 ms");
    assert_has_fields_of(&document("-p steps.simulation.yaml"), "0.2/inputs/steps.json");
}

#[test]
fn a_pack_sorts_kernels_as_yaml_and_as_a_component() {
    let communication =
        |flags| first_row(&format!("-p inputs/calls {flags}"), "timeline.gpus")["values"]["communication"].clone();
    assert_eq!(communication(""), 0);
    for pack in ["--pack pack.yaml", "--plugin-dir components"] {
        assert_eq!(communication(pack), 16_000, "the time of saxpy");
    }
}

#[test]
fn an_analysis_and_a_writer_of_contract_1_1_run_as_they_were_built() {
    let result = document("-p inputs/calls --plugin-dir components");
    let own = result["plugins"].as_array().unwrap().iter().filter(|plugin| plugin["built_in"] == false);
    assert_eq!(each(&own.cloned().collect(), "name"), ["released", "timeline"]);
    let trace = rpc("analyze -p inputs/calls --plugin-dir components --output-format perfetto --output-name -").json();
    assert!(each(&trace["traceEvents"], "name").contains(&"hipMemcpy".to_owned()));
}
