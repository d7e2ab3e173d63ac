//! What a plugin makes the host do is capped too: compiling it, storing its output and answering it.

use super::guest::{EMIT, plugin, writer};
use super::{LOOP, assert_skipped, run_writer};
use crate::two_kernels::two_kernels;

const RUN_AS_SQL: &str = "(call $run_as_sql)";
const ENDLESS_BLOBS: &str =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT zeroblob(100000) AS b, i FROM n";

fn for_ever(body: &str) -> String {
    format!("(loop $again {body} (br $again))")
}

#[test]
fn compiling_is_capped_in_time_and_memory() {
    let long = "(if (call $failed) (then (call $emit (i32.const 0))))".repeat(20_000);
    assert_skipped(
        run_writer("file", "", &long, "--plugin-compile-timeout 0.01"),
        "compiling it took more than 10.0ms",
    );
    let scratch = two_kernels();
    scratch.write("long.wasm", plugin(&writer("long", "file"), "", &long));
    scratch.rpc("plugins install long.wasm --plugin-memory 8").assert_refused(&["long.wasm: ", "cap of 32 MiB"]);
}

#[test]
fn output_is_capped_whatever_the_sink() {
    let text = "x".repeat(1000);
    let write_again = for_ever("(call $write (local.get $sink) (i32.const 0) (i32.const 65536) (i32.const 0))");
    let bytes = format!("(local $sink i32) {EMIT} (local.set $sink (i32.load (i32.const 4))) {write_again}");
    for to in ["file", "stdout"] {
        assert_skipped(run_writer(to, &text, &bytes, "--plugin-output 1"), "its output passed 1 MiB");
    }
    let next_name = "(i32.store8 (i32.const 1024) (i32.add (i32.load8_u (i32.const 1024)) (i32.const 1)))";
    let folders = for_ever(&format!("(call $emit (i32.const 1)) {next_name}"));
    assert_skipped(run_writer("folder", &["a"; 100].join("/"), &folders, "--plugin-output 1"), "passed 1 MiB");
    let table = format!("CREATE TABLE t AS {ENDLESS_BLOBS}");
    assert_skipped(run_writer("file", &table, RUN_AS_SQL, "--plugin-output 1"), "--plugin-output raises that");
    assert_skipped(run_writer("file", &text, &row_groups_for_ever(), "--plugin-output 1"), "passed 1 MiB");
}

fn append_run(rows: u32) -> String {
    format!("(local $table i32) (local.set $table (call $table_with_run (i32.const {rows})))")
}

const APPEND: &str = "(call $append (local.get $table) (i32.const 512) (i32.const 1) (i32.const 0))";

fn row_groups_for_ever() -> String {
    append_run(1) + &for_ever(APPEND)
}

#[test]
fn sinks_cannot_fill_the_hosts_memory_or_its_temporary_folder() {
    for sql in [format!("CREATE TEMP TABLE t AS {ENDLESS_BLOBS}"), format!("{ENDLESS_BLOBS} ORDER BY i")] {
        assert_skipped(
            run_writer("file", &sql, RUN_AS_SQL, "--plugin-memory 32"),
            "SQLite: it is at its cap on memory",
        );
    }
    let four_gigabytes = append_run(4_000_000) + APPEND;
    assert_skipped(run_writer("file", &"x".repeat(1000), &four_gigabytes, ""), "runs expand to more than 1024 MiB");
    assert_skipped(
        run_writer("file", "x", &row_groups_for_ever(), "--plugin-memory 32"),
        "row groups needed more than 32 MiB",
    );
}

#[test]
fn questions_cannot_fill_the_hosts_memory() {
    let streams = for_ever("(drop (call $views (call $workload) (i32.const 0) (i32.const 0)))");
    assert_skipped(run_writer("file", "", &streams, ""), "more than 64 streams of views open");
    // Zeros are 8,000 empty names, and 60,000 requests for the average.
    let query =
        "(call $evaluate (call $workload) (i32.const 65536) (i32.const 8000) (i32.const 65536) (i32.const 60000)
                 (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0) (i32.const 0))";
    assert_skipped(run_writer("file", "", query, ""), "it asked about 480000000 things at once");
}

#[test]
fn a_writer_is_not_charged_for_an_analysis_that_hangs_while_it_waits() {
    let scratch = two_kernels();
    scratch.write(
        "plugins/a.wasm",
        plugin("{name: bad, kind: analysis, version: 1.0.0, api: ^1.0, scopes: [kernel]}", "", LOOP),
    );
    let finished =
        scratch.rpc("analyze -p w -b 17.1.2 --per-kernel --plugin bad --plugin-dir plugins --plugin-timeout 3");
    finished.assert_ended(3, &["analysis bad (plugins/a.wasm) was skipped: it ran past"]);
    assert!(finished.stdout.contains("Kernel 1: copy") && !finished.stderr.contains("writer"), "{finished:?}");
}

#[test]
fn the_caps_grow_with_the_kernels_for_any_plugin_unless_they_are_set() {
    // 1,100 MiB in pages, of which it touches none.
    let greedy = plugin(&writer("greedy", "file"), "done", &format!("(drop (memory.grow (i32.const 17600))) {EMIT}"));
    let run = |kernels, flags: &str| {
        let scratch = crate::two_kernels::many_kernels(kernels);
        scratch.write("plugins/greedy.wasm", &greedy);
        scratch.rpc(&format!("analyze -p w -b 0 --plugin-dir plugins --output-format greedy {flags}"))
    };
    run(2, "").assert_ended(3, &["more than its 1024 MiB"]);
    run(500, "").exits(0);
    run(500, "--plugin-memory 1024").assert_ended(3, &["more than its 1024 MiB"]);
}
