//! Thread traces, in each form in which they can be passed, whole and damaged.

use std::fs;

use rpc_model::timeline::{Clock, Execution, Place, ThreadTrace, Times, WavePlace};
use rpc_model::{InstructionId, Measured, Workload};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::reading::{assert_says, durations, folder, notes, open, refusal};
use crate::recording::{Files, Recording, gzip};
use crate::traced_waves::{STATISTICS, output, wave};

const DECODED: &str = "ui_output_agent_9_dispatch_3";
const TOTALS: [&str; 4] = [
    "256 hits=2 idle=20 latency=16 stall=8",
    "264 hits=2 idle=0 latency=200 stall=200",
    "268 hits=2 idle=0 latency=8 stall=0",
    "272",
];

fn written(files: &Files) -> TempDir {
    folder(&files.iter().map(|(name, content)| (name.as_str(), content)).collect::<Vec<_>>())
}

/// Its odd dispatches are of `gemm`, and dispatch N takes 5000 + 10 N ns.
fn kernel_trace() -> Files {
    vec![("host/1_kernel_trace.csv".to_owned(), Recording::of(5).trace().into())]
}

fn totals(workload: &Workload) -> Vec<String> {
    let described = |(id, instruction): (u32, &rpc_model::Instruction)| {
        let measures = workload.code.measures(Measured::Instruction(InstructionId(id)));
        measures.fold(instruction.offset.unwrap().to_string(), |text, (name, value)| format!("{text} {name}={value}"))
    };
    (0..).zip(workload.code.instructions()).map(described).collect()
}

fn trace(workload: &Workload, number: usize) -> &ThreadTrace {
    workload.timelines[number].thread_trace.as_ref().unwrap()
}

#[test]
fn every_part_of_the_output_that_can_be_passed_gives_the_same_totals_and_the_traced_dispatch() {
    let output = written(&[output(3), kernel_trace()].concat());
    let parts = [DECODED, &format!("{DECODED}/code.json"), &format!("stats_{DECODED}.csv"), "host", ""];
    for part in parts.into_iter().chain(["host/1_9_shader_engine_0_3.att"]) {
        let workload = open(output.path().join(part));
        assert_eq!(totals(&workload), TOTALS, "{part}");
        let row = trace(&workload, 1).row.unwrap() as usize;
        assert_eq!((workload.dispatch_label(row).as_str(), durations(&workload)[row]), ("3", Some(5030.0)), "{part}");
        assert_eq!(workload.dispatches.len(), if ["host", ""].contains(&part) { 5 } else { 1 }, "{part}");
        assert_eq!(notes(&workload), "", "{part}");
    }
}

#[test]
fn a_wave_has_its_place_its_executions_and_its_states_with_like_neighbours_merged() {
    let output = written(&output(3));
    let workload = open(&output);
    let (timeline, trace) = (&workload.timelines[1], trace(&workload, 1));
    let second = timeline.ids().nth(1).unwrap();
    let place = WavePlace { gpu: None, shader_engine: 0, compute_unit: 1, simd: 1, slot: 0 };
    assert_eq!((timeline.clock, timeline.track_of(second).place), (Clock::Cycles, Place::Wave(place)));
    assert_eq!((timeline.get(second).start, timeline.get(second).end), (1050, Some(1172)));
    assert_eq!(trace.source.executions(1).unwrap()[1], Execution { after: 18, stall: 100, duration: 100, code: 2 });
    assert_eq!([2, 77].map(|code| trace.source.executed(code).0), [Some(InstructionId(1)), None]);
    let stays = trace.source.stays(1).unwrap();
    let stays: Vec<_> = stays.iter().map(|it| (timeline.dictionary.text(it.state), it.after, it.duration)).collect();
    assert_eq!(stays[2..], [("executing", 14, 4), ("waiting", 18, 100), ("executing", 118, 4)]);
    let sources: Vec<_> = workload.code.sources().iter().map(|it| (&*it.path, it.text.as_deref())).collect();
    assert_eq!(sources, [("/src/tile.h", None), ("/src/k.hip", Some("// one\n// two\n"))]);
}

#[test]
fn two_traced_dispatches_of_one_kernel_keep_their_own_totals() {
    let workload = open(written(&[output(3), output(5), kernel_trace()].concat()));
    assert_eq!(totals(&workload), [TOTALS, TOTALS].concat());
    let traces = [1, 2].map(|number| trace(&workload, number)).map(|it| (it.row, it.functions.clone()));
    assert_eq!(traces, [(Some(2), 0..1), (Some(4), 1..2)]);
}

#[test]
fn the_gaps_of_a_run_that_took_a_thread_trace_are_not_the_applications() {
    assert_eq!(open(written(&kernel_trace())).timelines[0].times, Times::Real);
    assert_eq!(open(written(&[output(3), kernel_trace()].concat())).timelines[0].times, Times::Serialised);
}

#[test]
fn a_trace_is_not_joined_to_a_dispatch_of_another_kernel() {
    let workload = open(written(&[output(2), kernel_trace()].concat()));
    assert_eq!(trace(&workload, 1).row, None);
    assert_says(&notes(&workload), &["not joined", "no dispatch 2 of the traced kernel"]);
}

#[test]
fn older_files_have_no_stall_and_no_idle_time() {
    let code = json!({"code": [["; gemm", 100, 0, "", 4, 256, 0, 0], ["s_endpgm", 0, 1, "", 4, 256, 2, 8]]});
    let table =
        "CodeObj, Vaddr, Instruction, Hitcount, Latency, Source\n4,256,\"; gemm\",0,0,\"\"\n4,256,\"s_endpgm\",2,8,\n";
    let old = [("code.json", code.to_string()), ("filenames.json", "{}".into()), ("att_output.csv", table.into())];
    let old = folder(&old);
    for part in ["", "att_output.csv"] {
        assert_eq!(totals(&open(old.path().join(part))), ["256 hits=2 latency=8"]);
    }
}

#[test]
fn a_wave_that_was_saved_again_indented_and_compressed_is_the_same() {
    let output = written(&output(3));
    let file = output.path().join(DECODED).join("se0_sm1_sl0_wv0.json");
    let plain = trace(&open(&output), 1).source.executions(1).unwrap();
    let indented = format!("{:#}", serde_json::from_str::<Value>(&wave(1)).unwrap());
    fs::remove_file(&file).unwrap();
    fs::write(file.with_extension("json.gz"), gzip(&indented)).unwrap();
    let workload = open(&output);
    assert_eq!(trace(&workload, 1).source.executions(1).unwrap(), plain);
    assert_eq!(trace(&workload, 1).sizes[1].executions as usize, indented.len() / "[0,0,0,0,0],".len());
}

#[test]
fn a_cut_off_wave_is_found_out_only_when_it_is_read_and_a_missing_one_keeps_its_times() {
    let output = written(&output(3));
    fs::write(output.path().join(DECODED).join("se0_sm0_sl0_wv0.json"), &wave(0)[..150]).unwrap();
    fs::remove_file(output.path().join(DECODED).join("se0_sm1_sl0_wv0.json")).unwrap();
    let workload = open(&output);
    assert_eq!((notes(&workload).as_str(), workload.timelines[1].len()), ("", 2));
    assert_eq!(trace(&workload, 1).sizes[1].executions, 0);
    let error = trace(&workload, 1).source.executions(0).unwrap_err().to_string();
    assert_says(&error, &["se0_sm0_sl0_wv0.json", "cut off"]);
}

#[test]
fn the_statistics_stand_in_for_damaged_code() {
    let output = written(&output(3));
    fs::write(output.path().join(DECODED).join("code.json"), r#"{"code":[["s_nop 0",0,1,"",3,"x",1,4]]}"#).unwrap();
    let workload = open(&output);
    assert_eq!(totals(&workload), TOTALS);
    assert_says(&notes(&workload), &["statistics are read in place", "code.json: row 1 of code"]);
    fs::remove_file(output.path().join(format!("stats_{DECODED}.csv"))).unwrap();
    assert_says(&refusal(&output), &["code.json: row 1 of code"]);
}

#[test]
fn statistics_that_are_there_twice_count_once() {
    let workload = open(folder(&[("twice.csv", STATISTICS.repeat(2))]).path().join("twice.csv"));
    assert_eq!(totals(&workload), TOTALS);
    assert_says(&notes(&workload), &["lists 3 addresses again"]);
}

#[test]
fn an_empty_or_undecoded_trace_is_explained_and_costs_only_itself() {
    let file = |name: &str, text: &str| vec![(name.to_owned(), text.as_bytes().to_vec())];
    let cases = [
        (file("host/1_9_shader_engine_0_3.att", "raw"), ["did not decode", "--att-library-path"]),
        (file(&format!("{DECODED}/code.json"), r#"{"code":null}"#), ["is empty", "--att-target-cu"]),
        (file(&format!("stats_{DECODED}.csv"), "CodeObj,Vaddr,Instruction,Hitcount,Latency\n"), ["is empty", "grid"]),
    ];
    for (files, words) in cases {
        assert_says(&refusal(written(&files)), &words);
        for (others, traces) in [(kernel_trace(), 0), (output(5), 1)] {
            let workload = open(written(&[files.clone(), others].concat()));
            assert_says(&notes(&workload), &words);
            assert_eq!(workload.timelines.len(), 1 + traces);
        }
    }
}

#[test]
fn a_database_without_dispatches_gives_the_gpu_and_alone_points_to_the_trace() {
    let output = written(&[output(3), vec![("host/1_results.db".to_owned(), Recording::of(0).rocpd(None))]].concat());
    let workload = open(&output);
    assert_eq!((workload.machine.arch(), notes(&workload).as_str()), (Some("gfx942"), ""));
    assert_says(&refusal(output.path().join("host/1_results.db")), &["A thread trace lies beside it"]);
}

#[test]
fn a_copy_of_a_source_that_links_out_of_the_folder_is_not_read() {
    let output = written(&output(3));
    let copy = output.path().join(DECODED).join("source_0_k.hip");
    fs::rename(&copy, output.path().join("private")).unwrap();
    std::os::unix::fs::symlink("../private", &copy).unwrap();
    assert!(open(&output).code.sources().iter().all(|source| source.text.is_none()));
}

#[test]
fn every_file_of_a_trace_is_a_recording_even_in_a_renamed_folder() {
    let files: Files = output(3).into_iter().map(|(name, text)| (name.replace(DECODED, "mine"), text)).collect();
    let output = written(&[files.clone(), vec![("mine/report.json".to_owned(), b"{}".to_vec())]].concat());
    assert!(files.iter().all(|(name, _)| rpc_import::is_recording(&output.path().join(name))));
    assert!(!rpc_import::is_recording(&output.path().join("mine/report.json")));
}
