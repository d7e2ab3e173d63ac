//! The files of release 0.1.

use serde_json::Value;

use super::{assert_has_fields_of, rpc_in, table};
use crate::analysis::Analysis;
use crate::harness::{Finished, assert_close, each, row};

fn rpc(words: &str) -> Finished {
    rpc_in("0.1", words)
}

fn document(words: &str) -> Value {
    rpc(&format!("analyze {words} --output-format json --output-name -")).json()
}

fn analyze(words: &str) -> Analysis {
    Analysis(document(words)["workloads"][0].take())
}

#[test]
fn a_workload_gives_its_counters_samples_and_ranges() {
    let workload = analyze("-p inputs/workload --kernel-name copy -b l2.hit_rate launch.waves l2_channel.hit_rate");
    assert_eq!([workload.average("l2.hit_rate"), workload.average("launch.waves")], [25.0, 16_000.0]);
    assert_eq!(table(&workload, "18.2").as_array().unwrap().len(), 128);
    let whole = analyze("-p inputs/workload -b 21 22");
    let (line, range) = (&table(&whole, "21.3")[0], &table(&whole, "22.2")[0]);
    assert_eq!((&line["name"], &line["values"]["count"]), (&"simulated.hip:1".into(), &26.into()));
    assert_eq!((&range["name"], &range["values"]["dispatches"]), (&"step".into(), &2.into()));
}

#[test]
fn ranks_give_their_multiplexed_counters_and_their_ceilings() {
    let job = analyze("-p inputs/ranks --plugin roofline");
    assert_eq!(job.0["dispatch_count"], 16);
    assert_close(&job.row("4.2", "AI HBM").unwrap()["values"]["value"], 128.0 / 768.0);
    assert!(job.row("4.1", "VALU FLOPs (F32)").unwrap()["values"]["peak_empirical"].is_number());
}

#[test]
fn a_saved_result_and_a_database_are_baselines_under_the_thresholds() {
    for baseline in ["inputs/baseline/baseline.json", "inputs/database/analysis.db"] {
        let saved = analyze(&format!("-p {baseline} --kernel-name copy --per-kernel"));
        assert_close(&row(&saved.0["kernels"][0], "l2.hit_rate")["values"]["avg"], 25.0);
        let check = |new| rpc(&format!("check --baseline {baseline} -p {new} --thresholds thresholds.yaml"));
        check("inputs/workload").exits(0).prints("2 checks passed");
        check("inputs/ranks").exits(1).prints("vector_copy is missing");
    }
}

#[test]
fn a_simulation_is_read() {
    assert_eq!(analyze("-p saxpy.simulation.yaml").average("ops.flops"), 2.0 * 65536.0);
}

#[test]
fn a_pack_is_read_as_yaml_and_as_a_component() {
    rpc("pack check pack.yaml").exits(0);
    for pack in ["--pack pack.yaml", "--plugin-dir components"] {
        let copy = analyze(&format!("-p inputs/workload --kernel-name copy -b l2.miss_share {pack}"));
        assert_eq!(copy.average("l2.miss_share"), 75.0);
    }
}

#[test]
fn an_analysis_and_a_writer_run_as_they_were_built() {
    let mut result = document("-p inputs/ranks --plugin roofline --plugin-dir components");
    let own = result["plugins"].as_array().unwrap().iter().filter(|plugin| plugin["built_in"] == false);
    assert_eq!(each(&own.cloned().collect(), "name"), ["released", "roofline", "json"]);
    let job = Analysis(result["workloads"][0].take());
    assert_close(&job.row("4.2", "AI HBM").unwrap()["values"]["value"], 128.0 / 768.0);
}

#[test]
fn the_same_command_gives_every_json_field_that_it_gave() {
    let today = document("-p inputs/workload -b launch.waves l2.hit_rate 21 22 --per-kernel");
    assert_has_fields_of(&today, "0.1/inputs/baseline/baseline.json");
}
