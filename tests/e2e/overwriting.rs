//! No output costs the user a file: not an input, not a recording, and nothing that they put in an output's folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use crate::harness::Scratch;
use crate::mishaps::files_under;
use crate::sandbox::guest::{EMIT, module, plugin, writer};
use crate::two_kernels::two_kernels;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1/inputs");

fn write_as(format: &str, name: &str) -> String {
    format!("analyze -p w -b 0 --output-format {format} --output-name {name}")
}

/// The command is refused, and changes no file.
#[track_caller]
fn assert_keeps_all(scratch: &Scratch, words: &str, phrase: &str) {
    let before = files_under(&scratch.path(""));
    scratch.rpc(words).assert_refused(&[phrase]);
    assert!(files_under(&scratch.path("")) == before, "{words}");
}

fn mode(scratch: &Scratch, path: &str) -> u32 {
    scratch.path(path).metadata().unwrap().permissions().mode() & 0o7777
}

#[test]
fn no_output_replaces_an_input_by_any_of_its_names() {
    let scratch = two_kernels();
    scratch.rpc(&write_as("json,db", "base")).text();
    scratch.write("limits.txt", "thresholds: [{metric: kernel.duration, relative: 9}]");
    scratch.write("extra/metrics.yaml", "adds_to: gfx90a");
    symlink("base.json", scratch.path("soft.json")).unwrap();
    symlink("extra/metrics.yaml", scratch.path("pack.txt")).unwrap();
    symlink("w", scratch.path("linked")).unwrap();
    fs::hard_link(scratch.path("base.db"), scratch.path("hard.db")).unwrap();
    for (inputs, format, name) in [
        ("analyze -p base.json", "txt,json", "base"),
        ("analyze -p w -p base.db", "db", "linked/../base.db"),
        ("analyze -p base.json", "json", "soft"),
        ("analyze -p soft.json", "json", "base"),
        ("analyze -p base.db", "db", "hard"),
        ("analyze -p w", "csv", "w"),
        ("analyze -p w --pack extra", "txt", "pack"),
        ("check --baseline base.json -p w", "json", "base"),
        ("check --baseline w -p w --thresholds limits.txt", "txt", "limits"),
    ] {
        let words = format!("{inputs} --output-format {format} --output-name {name}");
        assert_keeps_all(&scratch, &words, "would replace the input");
    }
}

#[test]
fn no_output_replaces_a_recording_even_of_another_run() {
    let scratch = two_kernels();
    for (path, bytes) in files_under(&std::path::Path::new(RELEASED).join("workload")) {
        scratch.write(path.strip_prefix(RELEASED).unwrap().to_str().unwrap(), bytes);
    }
    scratch
        .write("v3.json", r#"{"rocprofiler-sdk-tool": []}"#)
        .write("results.json", "{ \"traceEvents\":[{}\n]}")
        .write("torch.json", r#"{"metadata": {}, "traceEvents": []}"#)
        .write("w/perfmon/pmc_perf_0.txt", "pmc: SQ_WAVES")
        .write("w/log.txt", "");
    for (file, table) in [("run.db", "rocpd_kernel_dispatch_1 (id)"), ("results.db", r#"A ("BeginNs" INTEGER)"#)] {
        let database = rusqlite::Connection::open(scratch.path(file)).unwrap();
        database.execute_batch(&format!("CREATE TABLE {table}")).unwrap();
    }
    symlink("w/pmc_perf.csv", scratch.path("linked.html")).unwrap();
    for (format, name) in [
        ("db", "run"),
        ("db", "results"),
        ("json", "v3"),
        ("json", "results"),
        ("json", "torch"),
        ("txt", "w/perfmon/pmc_perf_0"),
        ("txt", "w/log"),
        ("html", "linked"),
        ("json", "workload/rpc-workload"),
        ("json", "workload/pass-01/outcome"),
    ] {
        assert_keeps_all(&scratch, &write_as(format, name), "would replace a profiler's recording");
    }
}

#[test]
fn any_other_file_is_replaced_even_inside_the_workload() {
    let scratch = two_kernels();
    for name in ["my_results", "w/pmc_report"] {
        scratch.write(&format!("{name}.json"), "mine").write(&format!("{name}.db"), "mine");
        for _ in 0..2 {
            scratch.rpc(&write_as("json,db,perfetto,csv", name)).text();
        }
        assert!(scratch.read(&format!("{name}.json")).contains("solve"));
    }
}

#[test]
fn a_folder_that_holds_something_of_the_users_is_not_replaced() {
    for (format, folder, mine, named) in [
        ("csv", "r", "sorted.csv", "sorted.csv"),
        ("csv", "r", ".gitignore", ".gitignore"),
        ("csv", "r", "plots/a.png", "plots"),
        ("parquet", "r.parquet", "dispatches/rank=0/mine.parquet", "dispatches/rank=0/mine.parquet"),
    ] {
        for is_of_first_release in [false, true] {
            let scratch = two_kernels();
            scratch.rpc(&write_as(format, "r")).text();
            scratch.write(&format!("{folder}/{mine}"), "mine");
            if is_of_first_release {
                scratch.write(&format!("{folder}/.rpc-output"), "");
            }
            let phrase = format!("what rpc did not write: {named}. Move");
            assert_keeps_all(&scratch, &write_as(&format!("txt,{format}"), "r"), &phrase);
        }
    }
}

#[test]
fn an_earlier_outputs_own_files_go_whichever_release_wrote_them() {
    let scratch = two_kernels();
    for is_of_first_release in [false, true] {
        scratch.rpc(&format!("analyze -p {RELEASED}/workload --output-format csv,parquet --output-name r")).text();
        assert!(scratch.path("r/per_kernel_pc_sampling").exists());
        if is_of_first_release {
            scratch.write("r/.rpc-output", "").write("r.parquet/.rpc-output", "");
        }
        scratch.rpc(&write_as("csv,parquet", "r")).text();
        assert!(!scratch.path("r/per_kernel_pc_sampling").exists());
    }
}

#[test]
fn in_a_third_partys_folder_of_the_first_release_what_came_after_the_mark_is_the_users() {
    let scratch = two_kernels();
    scratch.write("plugins/own.wasm", plugin(&writer("own", "folder"), "part", "(call $emit (i32.const 1))"));
    let words = write_as("own", "r") + " --plugin-dir plugins";
    scratch.write("older", "mine").write("r.out/earlier/part", "").write("r.out/.rpc-output", "");
    // The clock of files is coarse.
    std::thread::sleep(Duration::from_millis(50));
    fs::rename(scratch.path("older"), scratch.path("r.out/older")).unwrap();
    assert_keeps_all(&scratch, &words, "did not write: older.");
    fs::remove_file(scratch.path("r.out/older")).unwrap();
    scratch.rpc(&words).text();
    assert_eq!(scratch.list("r.out"), [".rpc-output", "part"]);
}

#[test]
fn a_replaced_output_keeps_its_permissions_and_its_link() {
    let scratch = two_kernels();
    fs::create_dir(scratch.path("real")).unwrap();
    // They lead nowhere at first.
    for (link, real) in [("r.json", "real/file"), ("r", "real/folder")] {
        symlink(real, scratch.path(link)).unwrap();
    }
    scratch.rpc(&(write_as("json,csv", "r") + " -k 0")).text();
    let modes = [("real/file", 0o600), ("real/folder", 0o2750), ("real/folder/kernel.csv", 0o440)];
    for (path, mode) in modes {
        fs::set_permissions(scratch.path(path), Permissions::from_mode(mode)).unwrap();
    }
    scratch.rpc(&write_as("json,csv", "r")).text();
    assert_eq!(modes.map(|(path, _)| (path, mode(&scratch, path))), modes);
    assert!(scratch.path("r.json").is_symlink() && scratch.path("r").is_symlink());
    assert!(scratch.read("real/file").contains("copy") && scratch.read("real/folder/kernel.csv").contains("copy"));
    assert_eq!(scratch.list("real"), ["file", "folder"]);

    symlink("r.json", scratch.path("r.txt")).unwrap();
    scratch.rpc(&write_as("json,txt", "r")).assert_refused(&["would both write"]);
    symlink("loop.txt", scratch.path("loop.txt")).unwrap();
    scratch.rpc(&write_as("txt", "loop")).assert_refused(&["loop.txt: it cannot be written"]);
}

#[test]
fn packs_parts_and_man_pages_are_replaced_in_the_same_way() {
    let shard = format!("analyze -p {RELEASED}/ranks -b 0 --shard 0/1 --output-name job");
    for (words, file) in [
        ("pack build mine -o out/mine.wasm", "out/mine.wasm"),
        ("man-pages out", "out/rpc-check.1"),
        (&shard, "job.parts/00000-of-00001.rpc-part"),
    ] {
        let scratch = two_kernels();
        scratch.rpc("pack new mine --arch gfx999 --extends gfx90a").text();
        fs::create_dir(scratch.path(file).parent().unwrap()).unwrap();
        symlink("../w/pmc_perf.csv", scratch.path(file)).unwrap();
        assert_keeps_all(&scratch, words, "would replace a profiler's recording");

        fs::remove_file(scratch.path(file)).unwrap();
        symlink("../real", scratch.path(file)).unwrap();
        fs::set_permissions(scratch.write("real", "").path("real"), Permissions::from_mode(0o640)).unwrap();
        scratch.rpc(words).text();
        assert!(mode(&scratch, "real") == 0o640 && !fs::read(scratch.path("real")).unwrap().is_empty(), "{words}");
    }
}

#[test]
fn installing_a_plugin_does_not_replace_the_file_that_it_comes_from() {
    let scratch = Scratch::new();
    scratch.write("plugins/writer-own.wasm", module(&writer("own", "file"), "", EMIT));
    assert_keeps_all(&scratch, "plugins install plugins/writer-own.wasm --folder plugins", "would replace this input");
}
