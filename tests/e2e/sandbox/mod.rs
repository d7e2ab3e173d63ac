//! Plugins that really misbehave cost only their own result.

mod cache;
mod caps;
mod contract;
mod discovery;
pub mod guest;
mod install;
mod new;
mod versions;

use std::io::ErrorKind;
use std::net::TcpListener;

use crate::harness::{Finished, Scratch};
use crate::two_kernels::two_kernels;
use guest::{EMIT, plugin, writer};

const LOOP: &str = "(loop $again (br $again))";

/// Runs a writer between two good ones.
fn run_writer(to: &str, text: &str, behaviour: &str, flags: &str) -> (Scratch, Finished) {
    let scratch = two_kernels();
    scratch.write("plugins/bad.wasm", plugin(&writer("bad", to), text, behaviour));
    let words = "analyze -p w -b 17.1.2 --plugin-dir plugins --output-format json,bad,txt --output-name r";
    let finished = scratch.rpc(&format!("{words} {flags}"));
    (scratch, finished)
}

#[track_caller]
fn assert_skipped((scratch, finished): (Scratch, Finished), cause: &str) {
    finished.assert_ended(3, &["writer bad (plugins/bad.wasm) was skipped", cause]);
    assert_eq!(scratch.list(""), ["plugins", "r.json", "r.txt", "w"]);
    assert!(scratch.read("r.txt").contains("60.00"));
}

#[test]
fn a_writer_that_behaves_writes_its_file() {
    let (scratch, finished) = run_writer("file", "hello", EMIT, "");
    finished.assert_ended(0, &["wrote r.out"]);
    assert_eq!(scratch.read("r.out"), "hello");
}

#[test]
fn a_writer_that_traps_halfway_leaves_nothing() {
    assert_skipped(run_writer("file", "half", &format!("{EMIT} unreachable"), ""), "it crashed");
    assert_skipped(run_writer("file", "", "(call $behave)", ""), "call stack exhausted");
}

#[test]
fn a_writers_log_is_shown_if_it_fails_or_if_asked_for() {
    let log = "(call $log (i32.const 1024) (global.get $length))";
    assert_skipped(run_writer("file", "last words", &format!("{log} unreachable"), ""), "warning: bad: last words");
    let shown = |flags| run_writer("file", "remark", &format!("{log} {EMIT}"), flags).1.stderr.contains("bad: remark");
    assert_eq!((shown(""), shown("-V")), (false, true));
}

#[test]
fn a_writer_that_loops_is_stopped() {
    assert_skipped(run_writer("file", "", LOOP, "--plugin-timeout 2"), "time limit of 2.0s");
}

#[test]
fn a_writer_that_loops_in_sql_is_stopped() {
    let sql = "CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
    assert_skipped(run_writer("file", sql, "(call $run_as_sql)", "--plugin-timeout 2"), "time limit");
}

#[test]
fn a_writer_cannot_sleep_through_its_deadline() {
    assert_skipped(run_writer("file", "", "(drop (call $timer (i64.const -1)))", ""), "tried to sleep");
}

#[test]
fn a_writer_that_exhausts_memory_is_stopped() {
    let grow = "(loop $again (drop (memory.grow (i32.const 100))) (br $again))";
    assert_skipped(run_writer("file", "", grow, "--plugin-memory 64"), "more than its 64 MiB");
}

#[test]
fn a_writer_cannot_write_outside_its_output() {
    for (to, path) in
        [("folder", "../../escaped"), ("folder", "/escaped"), ("folder", "a/../../../escaped"), ("file", "beside")]
    {
        assert_skipped(run_writer(to, path, "(call $emit (i32.const 1))", ""), "is outside its output");
    }
    for sql in ["ATTACH 'escaped' AS other", "COMMIT; VACUUM INTO 'escaped'", "PRAGMA temp_store_directory = '.'"] {
        assert_skipped(run_writer("file", sql, "(call $run_as_sql)", ""), "SQLite");
    }
}

#[test]
fn wasi_is_there_with_no_environment_folder_or_socket() {
    let probe = format!(
        "(call $environment (i32.const 0)) (if (i32.load (i32.const 4)) (then unreachable))
         (call $directories (i32.const 0)) (if (i32.load (i32.const 4)) (then unreachable))
         (call $socket (i32.const 0) (i32.const 0)) (if (i32.eqz (i32.load8_u (i32.const 0))) (then unreachable))
         {EMIT}"
    );
    let (scratch, finished) = run_writer("file", "nothing granted", &probe, "");
    finished.assert_ended(0, &[]);
    assert_eq!(scratch.read("r.out"), "nothing granted");
}

#[test]
fn wasi_gives_the_time_and_random_numbers() {
    let start_of_2020 = 1_577_836_800;
    let probe = format!(
        "(call $now (i32.const 0)) (if (i64.lt_u (i64.load (i32.const 0)) (i64.const {start_of_2020})) (then unreachable))
         (if (i64.eq (call $random) (call $random)) (then unreachable))
         {EMIT}"
    );
    run_writer("file", "", &probe, "").1.assert_ended(0, &[]);
}

#[test]
fn what_a_plugin_printed_is_shown_when_it_fails() {
    let print = "(call $block (call $writable (call $stdout))) (call $drop_stream (call $stdout))
                 (call $print (call $stdout) (i32.const 1024) (global.get $length) (i32.const 0)) unreachable";
    assert_skipped(run_writer("file", "last words", print, ""), "bad: last words");
}

#[test]
fn a_plugin_cannot_pile_up_handles_of_wasi() {
    assert_skipped(run_writer("file", "", "(loop $again (drop (call $stdout)) (br $again))", ""), "resource table");
}

#[test]
fn a_writer_cannot_reach_a_listener_on_this_machine() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("(call $connect (i32.const {})) {EMIT}", listener.local_addr().unwrap().port());
    let (scratch, finished) = run_writer("file", "tried", &connect, "");
    finished.assert_ended(0, &[]);
    assert_eq!(scratch.read("r.out"), "tried");
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_failed_writer_keeps_the_earlier_output_and_prints_nothing() {
    let scratch = two_kernels();
    scratch
        .write("r.out", "earlier")
        .write("plugins/bad.wasm", plugin(&writer("bad", "file"), "half", &format!("{EMIT} unreachable")));
    for name in ["r", "-"] {
        let finished =
            scratch.rpc(&format!("analyze -p w -b 0 --plugin-dir plugins --output-format bad --output-name {name}"));
        assert_eq!(finished.assert_ended(3, &[]).stdout, "");
    }
    assert_eq!(scratch.read("r.out"), "earlier");
}

#[test]
fn a_folder_is_replaced_only_if_it_is_an_earlier_output() {
    let (scratch, finished) = run_writer("folder", "part/one", "(call $emit (i32.const 1))", "");
    finished.assert_ended(0, &[]);
    scratch.write("mine.out/thesis", "");
    let again =
        |name| scratch.rpc(&format!("analyze -p w -b 0 --plugin-dir plugins --output-format bad --output-name {name}"));
    again("r").assert_ended(0, &[]);
    assert_eq!(scratch.list("r.out"), [".rpc-output", "part"]);
    again("mine").assert_refused(&["mine.out: it exists and is not an output of rpc"]);
}

#[test]
fn an_analysis_that_traps_or_reads_itself_costs_only_its_own_views() {
    for (reads, behaviour, cause) in [("[]", "unreachable", "it crashed"), ("[bad]", "", "cycle: bad -> bad")] {
        let manifest =
            format!("{{name: bad, kind: analysis, version: 1.0.0, api: ^1.0, default: true, reads: {reads}}}");
        let scratch = two_kernels();
        scratch.write("plugins/bad.wasm", plugin(&manifest, "", behaviour));
        let finished = scratch.rpc("analyze -p w --plugin-dir plugins");
        assert!(finished.assert_ended(3, &["analysis bad", cause]).stdout.contains("60.00"));
        scratch.rpc("analyze -p w -b 2 --plugin-dir plugins").assert_ended(0, &[]);
    }
}
