//! From marker ranges to the call tree, and to metrics of one operator.

use serde_json::Value;

use crate::harness::{Scratch, assert_close, each, row};

const WITHOUT_RANGES: &str = "kernels: [{name: k, shape: {grid_size: 64, workgroup_size: 64}}]";

/// One kernel, launched by the forward pass, by the backward pass's thread, by Triton, and outside any range.
fn traced() -> Scratch {
    let markers = "Domain,Function,Process_Id,Thread_Id,Correlation_Id,GUID,Start_Timestamp,End_Timestamp
MARKER_CORE_RANGE_API,step,7,7,1,g,1000,9000
MARKER_CORE_RANGE_API,nn.Module.Linear.forward:net.py:5|ltid=n/a|torch,7,7,2,g,1100,1900
MARKER_CORE_RANGE_API,\"aten::mm:n/a|seqNr=1|args=(float32[2x4], float32[4x8])|torch\",7,7,3,g,1200,1800
MARKER_CORE_RANGE_API,triton.JITFunction.norm:net.py:6|args=n/a|triton,7,7,4,g,2000,2500
MARKER_CORE_RANGE_API,torch.Tensor.backward:net.py:9|args=n/a|torch,7,7,5,g,3000,8000
MARKER_CORE_RANGE_API,aten::mm:n/a|seqNr=2|ltid=7|torch,7,8,6,g,3100,3900
";
    let mut counters =
        "GUID,Correlation_Id,Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value\n"
            .to_owned();
    for (id, (range, duration, hits)) in [(3, 100, 90), (4, 200, 50), (6, 300, 20), (9, 400, 0)].into_iter().enumerate()
    {
        let start = 10_000 + 1000 * id;
        for (counter, value) in [("TCC_HIT_sum", hits), ("TCC_MISS_sum", 100 - hits)] {
            counters += &format!("g,{range},{id},gemm,{start},{},{counter},{value}\n", start + duration);
        }
    }
    let scratch = Scratch::new();
    scratch
        .write("w/sysinfo.csv", "gpu_arch,cu_per_gpu,se_per_gpu,max_sclk,num_xcd\ngfx942,304,32,2100,8\n")
        .write("w/results_pmc_perf_0.csv", counters)
        .write("w/ml_api_trace_pmc_perf_0_marker_api_trace.csv", markers);
    scratch
}

#[test]
fn each_listing_follows_its_own_kind_and_accounts_for_every_dispatch() {
    let scratch = traced();
    let listed = scratch.rpc("analyze -p w --list-torch-operators");
    let line = |name| listed.text().lines().find(|line| line.contains(name)).unwrap_or_else(|| panic!("{listed:?}"));
    assert!(line("─ torch.Tensor.backward").contains("30.00") && line("─ torch.Tensor.backward").contains("net.py:9"));
    assert!(line("(outside any PyTorch operator)").contains("60.00") && !listed.text().contains("JITFunction"));
    let listed = scratch.rpc("analyze -p w --list-triton-operators");
    assert!(listed.text().contains("triton.JITFunction.norm") && !listed.text().contains("aten::mm"));
    assert_eq!(scratch.rpc("analyze -p w --list-operators triton").text(), listed.text());
    scratch.rpc("analyze -p w --list-operators").exits(0).prints("JITFunction").prints("aten::mm");
}

#[test]
fn the_tree_is_shown_unasked_only_where_there_are_ranges() {
    let scratch = traced();
    scratch.write("w/profiling_config.yaml", "filter_blocks: ['17']\n");
    assert!(scratch.rpc("analyze -p w").text().contains("22.1 Call Tree"));
    assert!(!scratch.rpc("analyze -p w -b 17").text().contains("Call Tree"));
    scratch.write("plain.simulation.yaml", WITHOUT_RANGES);
    assert!(
        scratch.rpc("analyze -p plain.simulation.yaml --list-torch-operators").text().contains("has no marker ranges")
    );
}

#[test]
fn metrics_are_those_of_the_selected_operators_dispatches() {
    let scratch = traced();
    for (flags, hit_rate) in [
        ("--torch-operator aten::mm", 55.0),
        ("--torch-operator *backward/aten::*", 20.0),
        ("--torch-operator *Linear* *backward", 55.0),
        ("--torch-operator aten::mm --dispatch 0,1", 90.0),
        ("--triton-operator", 50.0),
        ("--operator torch:*Linear* *backward", 55.0),
        ("--operator *norm torch:*Linear*", 70.0),
        ("--operator aten::mm", 55.0),
        ("--operator user:step", 160.0 / 3.0),
        ("--operator", 160.0 / 3.0),
        ("--range step", 160.0 / 3.0),
        ("--select operators:*Linear*", 90.0),
    ] {
        assert_close(
            &row(&scratch.analyze(&format!("-p w -b l2.hit_rate {flags}")), "l2.hit_rate")["values"]["avg"],
            hit_rate,
        );
    }
    let narrowed = scratch.rpc("analyze -p w --summary --torch-operator aten::mm");
    narrowed.assert_ended(0, &["selects 2 of 4 dispatches, with 40.0% of the GPU time"]);
    assert!(narrowed.text().contains("2 dispatches of 1 kernel"));
    let report = scratch.rpc("analyze -p w -b 0 --torch-operator aten::mm --output-format txt --output-name -");
    assert!(report.text().replace('\n', " ").contains("analysis operators 1.1.0"));
}

#[test]
fn a_selection_of_nothing_is_refused_with_what_there_is() {
    let scratch = traced();
    scratch.rpc("analyze -p w --torch-operator mm").assert_refused(&["matches `mm`", "such as aten::mm"]);
    scratch.rpc("analyze -p w --operator torch:aten::mm *norm").assert_refused(&["no PyTorch operator", "`*norm`"]);
    scratch.rpc("analyze -p w --torch-operator --triton-operator").assert_refused(&["no dispatch passes"]);
    scratch.rpc("analyze -p w --select imbalance:x").assert_refused(&["imbalance has no selection `x`"]);
    scratch.write("plain.simulation.yaml", WITHOUT_RANGES);
    scratch.rpc("analyze -p plain.simulation.yaml --range x").assert_refused(&["no marker ranges", "--torch-trace"]);
}

#[test]
fn a_timeline_has_each_range_on_its_thread_and_an_arrow_to_each_of_its_dispatches() {
    let timeline = traced().rpc("analyze -p w --output-format perfetto --output-name -").json();
    let events = |test: &dyn Fn(&Value) -> bool| -> Value {
        timeline["traceEvents"].as_array().unwrap().iter().filter(|event| test(event)).cloned().collect()
    };
    let products = events(&|event| event["name"] == "aten::mm");
    assert_eq!(
        (each(&products, "ts"), each(&products, "dur")),
        (vec!["0.2".into(), "2.1".into()], vec!["0.6".into(), "0.8".into()])
    );
    assert_eq!(products[0]["args"]["arguments"], "(float32[2x4], float32[4x8])");
    assert_ne!(products[0]["tid"], products[1]["tid"]);
    assert_eq!(each(&events(&|event| event["ph"] == "s"), "ts"), ["0.2", "1.0", "2.1"]);
    assert_eq!(each(&events(&|event| event["ph"] == "f"), "ts"), ["9.0", "10.0", "11.0"]);
}

#[test]
fn a_flat_export_names_each_node_by_its_path() {
    let scratch = traced();
    scratch.rpc("analyze -p w --plugin operators --output-format csv --output-name out").text();
    assert!(scratch.read("out/results.csv").contains(",step/torch.Tensor.backward/aten::mm,,Time,300,"));
}
