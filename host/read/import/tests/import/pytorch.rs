//! The traces of PyTorch's profiler.

use rpc_model::Workload;

use crate::reading::{ancestry, arguments, assert_says, folder, launch_paths, notes, open, refusal, rows, transfers};
use crate::recording::gzip;

pub const TRACE: &str = include_str!("pytorch_trace.json");
const ZERO_NS: u64 = 4_000_000_000_000_000;

fn open_text(text: impl AsRef<[u8]>) -> Workload {
    open(folder(&[("trace.json", text)]).path().join("trace.json"))
}

fn of_rank(rank: u32) -> String {
    TRACE.replace("\"rank\": 0", &format!("\"rank\": {rank}"))
}

#[test]
fn kernels_are_numbered_by_their_starts_and_keep_every_nanosecond() {
    for workload in [open_text(TRACE), open_text(gzip(TRACE)), open_text(TRACE.replace('\n', ""))] {
        let read: Vec<_> =
            rows(&workload).into_iter().map(|row| format!("{} {} {:?}", row.id, row.kernel, row.gpu)).collect();
        assert_eq!(read, ["1 earlier Some(2)", "2 gemm Some(2)", "3 ncclDevKernel_Generic Some(2)"]);
        assert_eq!(workload.kernel_interval(1), Some((ZERO_NS + 100_001, ZERO_NS + 120_501)));
        assert_eq!(workload.dispatches.launch(2).stream, Some(4));
    }
}

#[test]
fn a_grid_is_in_work_items_whichever_call_launched_it() {
    let sizes: Vec<_> =
        rows(&open_text(TRACE)).iter().map(|row| (row.shape.grid_size, row.shape.workgroup_size)).collect();
    assert_eq!(sizes, [(None, None), (Some(512 * 2), Some(256)), (Some(3 * 64), Some(64))]);
}

#[test]
fn the_work_of_the_gpu_leads_to_its_call_operator_module_and_step() {
    let workload = open_text(TRACE);
    let forward = "aten::mm < nn.Module: Linear_0 < ProfilerStep#4";
    assert_eq!(
        launch_paths(&workload),
        ["", &format!("hipExtModuleLaunchKernel < {forward}"), "hipLaunchKernel < MmBackward0"]
    );
    let times = format!("{} to {}", ZERO_NS + 610_000, ZERO_NS + 612_000);
    let copy = format!(
        "Memcpy DtoH < hipMemcpyAsync < ProfilerStep#4, GPU Some(2), {times}, bytes=64 direction=device_to_host"
    );
    assert_eq!(transfers(&workload), [copy]);

    let timeline = &workload.timelines[0];
    let [link] = timeline.links[..] else { panic!("{:?}", timeline.links) };
    assert_eq!([link.source, link.target].map(|id| ancestry(&workload, Some(id))), [forward, "MmBackward0"]);
    assert_eq!(
        arguments(&workload, timeline.get(link.source).arguments),
        r#"input_dims=[[8,4],[4,2]] input_types=["float","float"]"#
    );
    assert_eq!(
        arguments(&workload, timeline.kernel_arguments(2)),
        "collective=allreduce input_elements=16 data_type=Float"
    );
    assert_says(&notes(&workload), &["rank 0 of 2", "not read: cpu_instant_event."]);
}

#[test]
fn nothing_of_the_metadata_is_kept() {
    let workload = open_text(TRACE);
    assert!(!format!("{:?} {:?} {:?}", workload.timelines, workload.machine, workload.notes).contains("hf_not"));
}

#[test]
fn only_an_amd_gpu_gets_an_architecture() {
    let machine = open_text(TRACE).machine;
    assert_eq!((machine.arch(), machine.get("cu_per_gpu")), (Some("gfx942"), Some("304")));
    let other = open_text(TRACE.replace("AMD Instinct MI300X", "NVIDIA H100").replace("hip", "cuda"));
    assert_eq!(
        (other.machine.arch(), other.machine.get("gpu_model"), other.dispatches.len()),
        (None, Some("NVIDIA H100"), 3)
    );
}

#[test]
fn a_trace_that_is_cut_off_gives_its_whole_events() {
    let cut = |before: &str| &TRACE[..TRACE.find(before).unwrap()];
    let workload = open_text(cut("\"Collective name"));
    assert_eq!(workload.dispatches.len(), 2);
    assert_says(&notes(&workload), &["trace.json is cut off"]);
    assert_says(&refusal(folder(&[("trace.json", cut("gemm"))])), &["cut off before its first whole dispatch"]);
}

#[test]
fn a_folder_is_a_job_if_it_has_one_trace_of_each_rank() {
    let job = open(folder(&[("a.json", of_rank(1)), ("deeper/b.json", of_rank(0))]));
    assert_eq!(job.processes.iter().map(|process| process.rank).collect::<Vec<_>>(), [Some(0), Some(1)]);
    let (timeline, launcher) = (&job.timelines[0], |row| job.timelines[0].kernel_launcher(row).unwrap());
    assert_eq!([1, 4].map(|row| timeline.track_of(launcher(row)).process.0), [0, 1]);
    assert_eq!(
        (job.dispatch_label(4), launch_paths(&job)[4].clone()),
        ("1:2".to_owned(), launch_paths(&job)[1].clone())
    );

    let larger = |rank| of_rank(rank).replace("\"world_size\": 2", "\"world_size\": 4");
    let partial = open(folder(&[
        ("a.json", larger(0)),
        ("b.json", larger(1)),
        ("c.json", larger(2).replace("\"ph\":", "\"ph\"")),
    ]));
    assert_says(&notes(&partial), &["Only 2 of the job's 4 ranks", "One trace is left out", "c.json: line 9"]);
    let twice = refusal(folder(&[("before.json", TRACE), ("after.json", TRACE)]));
    assert_says(&twice, &["not one for each rank", "after.json", "before.json"]);
}

#[test]
fn a_trace_without_kernels_or_of_several_processes_is_refused_with_a_remedy() {
    let refused = |text: String| refusal(folder(&[("trace.json", text)]));
    assert_says(
        &refused(TRACE.replace("\"kernel\"", "\"other\"")),
        &["no kernel was recorded", "ProfilerActivity.CUDA"],
    );
    let merged = TRACE.replace("\"hipLaunchKernel\", \"pid\": 7", "\"hipLaunchKernel\", \"pid\": 8");
    assert_says(&refused(merged), &["the calls of 2 processes", "merged from"]);
}

/// 50,000 kernels of 5 MB, each on the line of its number. `odd` may write one in another way.
fn long_trace(odd: impl Fn(usize, String) -> Vec<u8>) -> Vec<u8> {
    let kernel = |line: usize| {
        let place = r#""pid": 0, "tid": 0, "args": {"device": 0}"#;
        odd(
            line,
            format!(r#"{{"ph": "X", "cat": "kernel", "name": "k{}", "ts": {line}, "dur": 1, {place}}}"#, line % 7),
        )
    };
    let events = (1..=50_000).map(kernel).collect::<Vec<_>>().join(&b",\n"[..]);
    [&br#"{"schemaVersion": 1, "deviceProperties": [], "traceEvents": ["#[..], &events, b"]}"].concat()
}

#[test]
fn a_long_trace_is_read_whole_whatever_stands_in_its_middle() {
    let nested = r#""list": [{"ph": 1}, {"ph": 2}], "device""#;
    for odd in ["\"device\"".as_bytes(), nested.as_bytes(), b"\"\xb5\": 1, \"device\""] {
        let workload = open_text(long_trace(|line, event| match event.split_once("\"device\"") {
            Some((before, after)) if line > 30_000 => [before.as_bytes(), odd, after.as_bytes()].concat(),
            _ => event.into(),
        }));
        let starts = (0..workload.dispatches.len()).map(|row| workload.kernel_interval(row).unwrap().0);
        assert!(starts.eq((1..=50_000).map(|line| 1000 * line)));
        assert_eq!(notes(&workload).contains("not valid text"), odd.contains(&0xb5));
    }
}

#[test]
fn a_fault_deep_in_a_long_trace_is_named_by_its_line() {
    let broken = long_trace(|line, event| if line == 41_234 { event.replace(':', "") } else { event }.into());
    assert_says(&refusal(folder(&[("trace.json", broken)])), &["line 41234, column 7"]);
}

#[test]
fn numbers_may_have_been_saved_with_a_point_or_as_text() {
    let expected = open_text(TRACE);
    for spelling in ["2.0", "\"2\""] {
        let respelled = TRACE.replace("\"device\": 2", &format!("\"device\": {spelling}"));
        let respelled = respelled.replace("\"world_size\": 2", &format!("\"world_size\": {spelling}"));
        let workload = open_text(format!("// Rank 0\n{}", respelled.replace("304", "304.0")));
        assert_eq!(workload.dispatches.launches(), expected.dispatches.launches());
        assert_eq!((workload.machine.get("cu_per_gpu"), notes(&workload)), (Some("304"), notes(&expected)));
    }
}
