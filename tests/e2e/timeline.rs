//! The timeline analysis, on invented traces.

use serde_json::{Value, json};

use crate::harness::{Scratch, assert_close, each};

const HEADER: &str = "Kind,Agent_Id,Queue_Id,Thread_Id,Dispatch_Id,Kernel_Id,Kernel_Name,Correlation_Id,\
                      Start_Timestamp,End_Timestamp";

/// Ten steps, in each of which these kernels run one after another for so many microseconds.
fn write_trace(scratch: &Scratch, name: &str, kernels: &[(&str, u64)]) {
    let (mut text, mut now) = (format!("{HEADER}\n"), 1_000_000);
    for (id, (at, (kernel, microseconds))) in (1..).zip((0..10).flat_map(|_| kernels.iter().enumerate())) {
        let end = now + 1000 * microseconds;
        text += &format!("KERNEL_DISPATCH,1,1,7,{id},{at},\"{kernel}\",{id},{now},{end}\n");
        now = end;
    }
    scratch.write(&format!("{name}/7_kernel_trace.csv"), text);
}

fn training(collective_us: u64) -> [(&'static str, u64); 3] {
    [("Cijk_Ailk_Bljk", 300), ("my_update", 100), ("ncclDevKernel_Generic", collective_us)]
}

fn table<'a>(results: &'a Value, id: &str) -> &'a Value {
    &results["tables"].as_array().unwrap().iter().find(|table| table["id"] == id).unwrap()["rows"]
}

#[test]
fn the_summary_opens_with_the_step_and_asks_for_counters_only_if_kernels_matter() {
    let scratch = Scratch::new();
    write_trace(&scratch, "waiting", &training(1600));
    write_trace(&scratch, "busy", &training(10));
    let waiting = scratch.rpc("analyze -p waiting --summary").prints("■ Bound by communication: a step takes 2.00 ms");
    assert!(!waiting.stdout.contains("rpc profile") && !waiting.stdout.contains("No verdict"), "{}", waiting.stdout);
    waiting.prints("Up to 80% of wall time").prints("--plugin timeline");
    scratch.rpc("analyze -p busy --summary").prints("■ Bound by kernels").prints("rpc profile --name NAME --top 3");
    scratch.rpc("analyze -p busy --plugin advisor").prints("has no counters");
}

#[test]
fn real_libraries_kernels_have_their_families() {
    let families = [
        ("Cijk_Alik_Bljk_BBS_BH", "gemm"),
        ("void mul_mat_vec_q<(ggml_type)12, 1>(void const*)", "gemm"),
        ("void paged_attention_ll4mi_reduce_kernel<float>()", "attention"),
        ("igemm_fwd_gtcx3_nhwc_bf16", "convolution"),
        ("void at::native::batch_norm_backward_kernel<float>()", "normalization"),
        ("void at::native::reduce_kernel<512, at::native::NormTwoOps<float>>()", "reduction"),
        ("void at::native::distribution_elementwise_grid_stride_kernel<normal_kernel>()", "elementwise"),
        ("convert_type(float*)", "other"),
        ("ncclKernel_AllReduce_RING", "communication"),
        ("void vllm::cross_device_reduce_1stage<float>()", "communication"),
        ("__amd_rocclr_copyBuffer", "copy"),
        ("__amd_rocclr_fillBufferAligned", "runtime"),
    ];
    let scratch = Scratch::new();
    // Each takes a power of two, so a family's time tells which are in it.
    let kernels: Vec<_> = (0..).zip(families).map(|(at, (name, _))| (name, 1 << at)).collect();
    write_trace(&scratch, "trace", &kernels);
    let results = scratch.analyze("-p trace --plugin timeline -t us");
    for row in table(&results, "timeline.families").as_array().unwrap() {
        let own = (0..).zip(families).filter(|(_, (_, family))| row["name"] == *family);
        assert_close(&row["values"]["time"], own.map(|(at, _)| f64::from(1 << at)).sum());
    }
}

#[test]
fn a_users_pattern_makes_a_family_that_can_be_selected() {
    let scratch = Scratch::new();
    write_trace(&scratch, "trace", &training(10));
    scratch.write("mine.yaml", "adds_to: amdgpu\nkernel_names:\n  mine: {match: '^my_', family: optimiser}\n");
    let chosen = scratch.analyze("-p trace --pack mine.yaml --select timeline:family=optimiser");
    assert_eq!(each(&chosen["kernels"], "name"), ["my_update"]);
    assert_eq!(scratch.analyze("-p trace --select timeline:step=2-4")["kernels"][0]["count"], 3);
    let grouped = scratch.rpc("query -p trace kernel.duration --step 3 --group-by step,family --output-format csv");
    assert!(grouped.text().contains("3,gemm,1,"), "{}", grouped.stdout);
    scratch.rpc("analyze -p trace --select timeline:step=10").assert_refused(&["no step `10`", "0 to 9"]);
}

#[test]
fn a_longer_step_is_explained_and_fails_the_check() {
    let scratch = Scratch::new();
    write_trace(&scratch, "before", &training(600));
    write_trace(&scratch, "after", &training(700));
    let compared = scratch.rpc("analyze -p before -p after").prints("A step takes 10.0% more time");
    assert!(compared.stdout.find("A step takes") < compared.stdout.find("Mean Time"), "{}", compared.stdout);
    compared.prints("exposed communication (+100 µs)");
    scratch.write("loose.yaml", "thresholds: [{metric: kernel.duration, relative: 50}]\n");
    let check = |percent: u32| {
        scratch.rpc(&format!("check --baseline before -p after --thresholds loose.yaml --step-time {percent}"))
    };
    check(11).exits(0);
    check(9).exits(1).prints("The step's time rose by 10.0%").prints("Exposed Communication added");
}

#[test]
fn a_saved_result_keeps_its_step_in_any_unit() {
    let scratch = Scratch::new();
    write_trace(&scratch, "before", &training(600));
    write_trace(&scratch, "after", &training(700));
    scratch.write("loose.yaml", "thresholds: [{metric: kernel.duration, relative: 50}]\n");
    let check = |percent: u32| {
        scratch.rpc(&format!("check --baseline saved.json -p after --thresholds loose.yaml --step-time {percent}"))
    };
    for flags in ["-t ms", "--per-kernel --compact"] {
        scratch.rpc(&format!("analyze -p before {flags} --output-format json --output-name saved")).exits(0);
        check(11).exits(0);
        check(9).exits(1).prints("The step's time rose by 10.0%").prints("Exposed Communication added");
        scratch.rpc("analyze -p saved.json -p after").prints("By family: communication (+100 µs)");
        scratch.rpc("analyze -p saved.json --summary").prints("■ Bound by communication: a step takes 1.00 ms");
    }
    scratch.rpc("analyze -p before --summary --output-format json --output-name saved").exits(0);
    check(5).assert_refused(&["no steps for --step-time"]);
}

#[test]
fn every_number_that_a_finding_cites_names_its_row() {
    let scratch = Scratch::new();
    write_trace(&scratch, "waiting", &training(1600));
    let results = scratch.analyze("-p waiting --plugin timeline");
    let findings = results["findings"].as_array().unwrap();
    let exposed = findings.iter().find(|finding| finding["rule"] == "exposed-communication").unwrap();
    assert_eq!(each(&exposed["evidence"], "row"), ["timeline.step.2", "timeline.step.2", "timeline.step.1"]);
    assert_eq!(table(&results, "timeline.step")[2]["metric"], "step.exposed_communication");
    write_trace(&scratch, "alone", &[("gemm", 300)]);
    scratch.rpc("explain step.computation -p alone").prints("300000 ns");
    scratch.rpc("analyze -p alone -b step.idle").assert_refused(&["--plugin timeline"]);
}

#[test]
fn the_example_has_a_simulated_timeline_whose_steps_add_up() {
    let scratch = Scratch::new();
    let results = scratch.analyze("--example --plugin timeline");
    let steps = table(&results, "timeline.steps");
    assert_eq!(each(steps, "name"), ["0", "1", "2", "3", "4"]);
    let sum = steps.as_array().unwrap().iter().map(|step| step["values"]["total"].as_f64().unwrap()).sum();
    assert_close(&table(&results, "timeline.gpus")[0]["values"]["total"], sum);
    assert_close(&steps[0]["values"]["exposed_copy"], 40_000.0);
    scratch.rpc("analyze --example --plugin timeline").prints("Timeline (simulated)");
}

/// A PyTorch trace of one of two simulated ranks. In each of four steps of 1 ms, it multiplies two matrices of
/// 4096 x 4096 for `product_us`, and then reduces 1 MB until the step ends.
fn write_rank(scratch: &Scratch, rank: u64, product_us: u64) {
    let event = |category: &str, name: &str, start: u64, duration: u64, args: Value| {
        let pid = if category == "kernel" { 0 } else { 100 + rank };
        json!({"ph": "X", "cat": category, "name": name, "pid": pid, "tid": 1, "ts": start, "dur": duration, "args": args})
    };
    let mut events = Vec::new();
    for step in 0..4 {
        let (now, product, collective) = (1000 * (step + 1), 2 * step + 1, 2 * step + 2);
        let shapes = json!({"Input Dims": [[4096, 4096], [4096, 4096]], "Input type": ["c10::Half", "c10::Half"]});
        let reduction = json!({"device": 0, "stream": 1, "correlation": collective, "Collective name": "allreduce",
            "In msg nelems": 250_000, "dtype": "Float", "Group size": 2, "Process Group Name": "0"});
        events.extend([
            event("user_annotation", &format!("ProfilerStep#{step}"), now - 50, 40, json!({})),
            event("cpu_op", "aten::mm", now - 45, 10, shapes),
            event("cuda_runtime", "hipLaunchKernel", now - 42, 5, json!({"correlation": product})),
            event("cuda_runtime", "hipLaunchKernel", now - 30, 5, json!({"correlation": collective})),
            event("kernel", "product", now, product_us, json!({"device": 0, "stream": 1, "correlation": product})),
            event("kernel", "ncclDevKernel_Generic", now + product_us, 1000 - product_us, reduction),
        ]);
    }
    let device = json!({"name": "AMD Instinct MI300X", "computeMajor": 9, "computeMinor": 4, "numSms": 304});
    let trace = json!({"deviceProperties": [device], "distributedInfo": {"rank": rank, "world_size": 2}, "traceEvents": events});
    scratch.write(&format!("job/rank{rank}.pt.trace.json"), trace.to_string());
}

#[test]
fn the_rank_with_more_work_is_the_one_that_the_other_waits_for() {
    let scratch = Scratch::new();
    write_rank(&scratch, 0, 200);
    write_rank(&scratch, 1, 900);
    let results = scratch.analyze("-p job --plugin timeline -t us");
    let collective = &table(&results, "timeline.collectives")[0]["values"];
    assert_eq!(
        ["latency", "start_skew", "bus_bandwidth"].map(|key| collective[key].as_f64()),
        [100.0, 700.0, 10.0].map(Some)
    );
    scratch.rpc("analyze -p job --summary").prints("The other ranks wait for rank 1");
}

#[test]
fn merged_shards_keep_each_ranks_step_and_the_verdict() {
    let scratch = Scratch::new();
    write_rank(&scratch, 0, 200);
    write_rank(&scratch, 1, 700);
    for shard in 0..2 {
        scratch.rpc(&format!("analyze -p job --shard {shard}/2 --output-name merged")).exits(0);
    }
    for path in ["job", "merged.parts"] {
        let results = scratch.analyze(&format!("-p {path} -t us"));
        let (step, ranks) = (table(&results, "timeline.step"), table(&results, "timeline.typical"));
        assert_close(&step[1]["values"]["time"], 450.0);
        assert_close(&step[2]["values"]["time"], 550.0);
        assert_eq!(each(ranks, "name"), ["rank 1, GPU 0", "rank 0, GPU 0"]);
        assert_close(&ranks[0]["values"]["computation"], 700.0);
        scratch.rpc(&format!("analyze -p {path} --summary")).prints("■ Bound by communication: a step takes 1.00 ms");
    }
}

#[test]
fn a_trace_of_another_vendors_gpu_is_not_sent_on_to_rpc_profile() {
    let scratch = Scratch::new();
    write_rank(&scratch, 0, 900);
    scratch.rpc("analyze -p job").prints("rpc profile");
    let file = "job/rank0.pt.trace.json";
    let trace = std::fs::read_to_string(scratch.path(file)).unwrap();
    scratch.write(file, trace.replace("AMD Instinct MI300X", "NVIDIA H100").replace("hipLaunch", "cudaLaunch"));
    for (flags, verdict) in [("", "Bound by kernels"), ("--plugin advisor", "has no counters")] {
        let report = scratch.rpc(&format!("analyze -p job {flags}")).prints(verdict);
        assert!(!report.stdout.contains("rpc profile"), "{}", report.stdout);
    }
}

#[test]
fn a_product_is_held_against_the_published_peak_with_no_counters() {
    let scratch = Scratch::new();
    write_rank(&scratch, 0, 200);
    let results = scratch.analyze("-p job --plugin operators");
    let (product, flops) = (&table(&results, "operators.rates")[0]["values"], 2.0 * 4096_f64.powi(3));
    assert_eq!(["m", "n", "k", "count"].map(|key| product[key].as_u64()), [4096, 4096, 4096, 4].map(Some));
    // An MI300X is specified with 1307.4 TFLOP/s in half precision.
    let percent = product["percent_of_peak"].as_f64().unwrap();
    assert!((percent - 100.0 * flops / 200e-6 / 1307.4e12).abs() < 0.01, "{product}");
}

#[test]
fn a_writer_built_for_the_first_contract_gets_bars_as_a_table_and_wall_time_as_evidence() {
    let scratch = Scratch::new();
    write_trace(&scratch, "waiting", &training(1600));
    scratch.write("old/json.wasm", include_bytes!("../released/0.1/components/writer.wasm"));
    let results = scratch.analyze("-p waiting --plugin timeline --plugin-dir old");
    assert_eq!(table(&results, "timeline.steps")[0]["values"]["total"], 2_000_000.0);
    let findings = results["findings"].as_array().unwrap();
    let exposed = findings.iter().find(|finding| finding["rule"] == "exposed-communication").unwrap();
    assert_eq!((&exposed["gain"], &exposed["evidence"][0]["label"]), (&Value::Null, &json!("Wall time at stake")));
    assert_close(&exposed["evidence"][0]["value"], 80.0);
}

#[test]
fn a_trace_that_lacks_most_dispatch_ids_is_not_called_idle() {
    let scratch = Scratch::new();
    for (stride, verdict) in [(1, "The GPU mostly waits"), (10, "No kernel was recorded for 171 of 191")] {
        let row = |at: u64| {
            let (id, start) = (1 + stride * at, 1_000_007 * (at + 1));
            format!("KERNEL_DISPATCH,1,1,7,{id},1,gemm,{id},{start},{}\n", start + 50_000)
        };
        scratch.write("trace/7_kernel_trace.csv", format!("{HEADER}\n{}", (0..20).map(row).collect::<String>()));
        let summary = scratch.rpc("analyze -p trace --summary").exits(0).prints(verdict);
        assert_eq!(summary.stdout.contains("[gpu-idle]"), stride == 1, "{}", summary.stdout);
    }
}
