//! Timelines, from a trace's file through the plugins that read them.

use serde_json::{Value, json};

use crate::harness::{Scratch, each};

const PYTORCH: &str = include_str!("../../host/read/import/tests/import/pytorch_trace.json");

fn traced() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("trace.json", PYTORCH);
    scratch
}

fn exported(scratch: &Scratch, arguments: &str, phase: &str) -> Value {
    let trace = scratch.rpc(&format!("analyze {arguments} --output-format perfetto --output-name -")).json();
    trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == phase).cloned().collect()
}

#[test]
fn kernels_that_ran_one_after_another_do_not_overlap_though_other_passes_were_slower() {
    let scratch = Scratch::new();
    for (pass, duration) in [(1, 1000), (2, 5000), (3, 5000)] {
        let row = |id: u64| format!("{id},1,k,{},{},SQ_PASS{pass},1\n", id * duration, (id + 1) * duration);
        let header = "Dispatch_Id,Queue_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value";
        scratch.write(&format!("w/pmc_{pass}/7_counter_collection.csv"), format!("{header}\n{}{}", row(1), row(2)));
    }
    let slices = exported(&scratch, "-p w", "X");
    assert_eq!((each(&slices, "ts"), each(&slices, "dur")), (vec!["0.0".into(), "1.0".into()], vec!["1.0".into(); 2]));
    assert_eq!(slices[0]["tid"], slices[1]["tid"]);
}

#[test]
fn perfetto_gets_every_slice_of_a_pytorch_trace_and_its_flows() {
    let slices = exported(&traced(), "-p trace.json", "X");
    let expected = "step python operator runtime operator runtime runtime copy kernel kernel kernel";
    assert_eq!(each(&slices, "cat").join(" "), expected);
    assert_eq!(slices[2]["args"]["input_dims"], "[[8,4],[4,2]]");
    assert_eq!(
        (&slices[9]["args"]["grid"], &slices[10]["args"]["collective"]),
        (&json!("512 x 2 x 1"), &json!("allreduce"))
    );
    let (starts, ends) = (exported(&traced(), "-p trace.json", "s"), exported(&traced(), "-p trace.json", "f"));
    assert_eq!(each(&starts, "name"), ["launch", "backward", "launch", "launch"]);
    assert_eq!(each(&starts, "ts"), ["600.0", "20.0", "30.0", "310.0"]);
    assert_eq!(each(&ends, "ts"), ["610.0", "300.0", "100.001", "400.0"]);
}

#[test]
fn an_operator_of_a_pytorch_trace_selects_its_kernels() {
    let slices = exported(&traced(), "-p trace.json --torch-operator aten::mm -O perfetto.no-ranges", "X");
    assert_eq!(each(&slices, "name"), ["Memcpy DtoH", "gemm"]);
}

#[test]
fn shards_add_up_the_traces_of_a_jobs_ranks() {
    let scratch = Scratch::new();
    for rank in 0..2 {
        scratch.write(&format!("job/{rank}.json"), PYTORCH.replace("\"rank\": 0", &format!("\"rank\": {rank}")));
    }
    (0..3).for_each(|shard| _ = scratch.rpc(&format!("analyze -p job --shard {shard}/3 --output-name job")).text());
    let merged = scratch.rpc("analyze -p job.parts --output-format json --output-name -").json();
    let kernels = &merged["workloads"][0]["kernels"];
    assert_eq!(each(kernels, "count"), ["2", "2", "2"]);
    assert_eq!(kernels[1]["sum_ns"].as_f64(), Some(2.0 * 20_500.0));
}
