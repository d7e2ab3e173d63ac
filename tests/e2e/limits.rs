//! Under a login node's limits `rpc` works, or ends with an error. A signal leaves nothing behind.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::harness::{Finished, RPC, Scratch};
use crate::profile::scene::{heed_ctrl_c, send};
use crate::sandbox::guest::{EMIT, plugin, writer};
use crate::two_kernels::two_kernels;

const NOBODY: u32 = 65534;
const MANY_CORES: &str = "; export RAYON_NUM_THREADS=256";
const TO_JSON: &str = "analyze -p w -b 17 --output-format json --output-name -";
/// It has begun its file, and never ends.
const ENDLESS: &str = "(call $emit (i32.const 0)) (loop $again (br $again))";
const OWN_WRITER: &str = "-b 0 --plugin-dir plugins --output-format own --output-name out/r";

/// `setup` is for bash.
fn after(setup: &str, program: &str, scratch: &Scratch, words: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-ec", &format!("{setup}; exec \"$@\""), "bash", program]).args(words.split_whitespace());
    scratch.confine(&mut command);
    heed_ctrl_c(&mut command);
    command.env("RAYON_NUM_THREADS", "2").env("TMPDIR", scratch.path("tmp"));
    command
}

fn under(limit: &str, scratch: &Scratch, words: &str) -> Finished {
    Finished::of(&mut after(&format!("ulimit {limit}"), RPC, scratch, words))
}

/// The workload also as `w.tar`, a writer `own`, and its earlier output.
fn with_writer(behaviour: &str) -> Scratch {
    let scratch = two_kernels();
    scratch.write("plugins/own.wasm", plugin(&writer("own", "file"), "new", behaviour)).write("out/r.out", "earlier");
    fs::create_dir(scratch.path("tmp")).unwrap();
    assert!(Command::new("tar").args(["cf", "w.tar", "w"]).current_dir(scratch.path("")).status().unwrap().success());
    scratch
}

#[track_caller]
fn assert_untouched(scratch: &Scratch) {
    assert_eq!([scratch.list("out"), scratch.list("tmp")].concat(), ["r.out"]);
    assert_eq!(scratch.read("out/r.out"), "earlier");
}

fn start_writing(setup: &str, scratch: &Scratch, flags: &str) -> Child {
    let mut command = after(setup, RPC, scratch, &format!("analyze -p w.tar {OWN_WRITER} {flags}"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    while !scratch.list("out").iter().any(|name| scratch.path(&format!("out/{name}/new")).exists()) {
        assert!(child.try_wait().unwrap().is_none(), "{:?}", Finished::after(child));
        sleep(Duration::from_millis(5));
    }
    child
}

#[test]
fn two_gigabytes_a_small_stack_and_few_files_give_the_same_result() {
    let scratch = with_writer(EMIT);
    let unlimited = scratch.rpc(TO_JSON);
    for limit in [&format!("-v 2000000{MANY_CORES}"), &format!("-d 500000{MANY_CORES}"), "-s 128", "-n 16"] {
        assert_eq!(under(limit, &scratch, TO_JSON).text(), unlimited.text(), "{limit}");
    }
    let formats = "analyze --example --plugin-dir plugins --output-format html,db,own --output-name out/r";
    under(&format!("-v 2000000{MANY_CORES}"), &scratch, formats).text();
    assert_eq!(scratch.read("out/r.out"), "new");
}

#[test]
fn it_works_with_whatever_threads_it_can_get() {
    let scratch = two_kernels();
    let unlimited = scratch.rpc(TO_JSON);
    // The limit does not bind root, and another user may not reach the build's folder.
    assert!(Command::new("cp").arg(RPC).arg(scratch.path("rpc")).status().unwrap().success());
    fs::set_permissions(scratch.path(""), Permissions::from_mode(0o777)).unwrap();
    for threads in [1, 20] {
        let mut command = after(&format!("ulimit -u {threads}{MANY_CORES}"), "./rpc", &scratch, TO_JSON);
        if scratch.path("").metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        assert_eq!(Finished::of(command.env("XDG_CACHE_HOME", scratch.path("cache"))).text(), unlimited.text());
    }
}

#[test]
fn memory_that_runs_out_is_an_error() {
    let scratch = with_writer(&format!("{EMIT} (drop (memory.grow (i32.const 15000))) unreachable"));
    under("-v 900000", &scratch, &format!("analyze -p w.tar {OWN_WRITER}")).assert_ended(3, &["the system refused it"]);
    assert_untouched(&scratch);
    // Too little for the compiler, which a small address space and an empty cache call for.
    let mut command = after("ulimit -v 2000000 -d 8000", RPC, &scratch, "analyze -p w.tar");
    Finished::of(command.env("XDG_CACHE_HOME", scratch.path("cache"))).assert_ended(3, &["error: out of memory"]);
    assert_untouched(&scratch);
}

#[test]
fn a_limit_on_the_size_of_files_fails_only_what_is_too_large() {
    let scratch = with_writer(EMIT);
    assert!(under("-f 0", &scratch, TO_JSON).text().contains("solve"));
    for format in ["json", "csv", "db", "parquet"] {
        let words = format!("analyze -p w.tar --output-format {format} --output-name out/r");
        under("-f 2", &scratch, &words).assert_ended(3, &[&format!("writer {format}")]);
    }
    under("-f 0", &scratch, "analyze -p w.tar").assert_refused(&["ulimit -f"]);
    under("-f 2", &scratch, "plugins new writer out/mine").assert_refused(&["cannot be written"]);
    under("-f 2", &scratch, "pack new out/mine --arch gfx999 --extends gfx90a").assert_refused(&["cannot be written"]);
    assert_untouched(&scratch);
    let mut to_file = after("ulimit -f 1", RPC, &scratch, TO_JSON);
    Finished::of(to_file.stdout(File::create(scratch.path("log")).unwrap())).assert_ended(3, &["File too large"]);
}

#[test]
fn too_few_open_files_give_the_right_result_or_an_error() {
    let scratch = with_writer(EMIT);
    let words = "analyze -p w.tar -b 17 --output-format csv,stdout --output-name tables";
    let unlimited = scratch.rpc(words);
    for files in 4..12 {
        let run = under(&format!("-n {files}"), &scratch, words);
        match run.code {
            Some(0) => assert_eq!(run.stdout, unlimited.text()),
            _ => assert!(matches!(run.code, Some(2 | 3)) && run.stderr.contains("Too many open files"), "{run:?}"),
        }
        assert_untouched(&scratch);
    }
}

#[test]
fn a_limit_on_cpu_time_is_an_error_and_leaves_nothing() {
    let scratch = with_writer(ENDLESS);
    for limit in ["-t 2", "-S -t 2"] {
        under(limit, &scratch, &format!("analyze -p w.tar {OWN_WRITER}")).assert_ended(3, &["ulimit -t"]);
        assert_untouched(&scratch);
    }
}

#[test]
fn a_signal_leaves_no_partial_output_and_no_unpacked_archive() {
    let scratch = with_writer(ENDLESS);
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGUSR2] {
        let mut child = start_writing(":", &scratch, "");
        assert_eq!(scratch.list("tmp").len(), 1);
        send(&signal.to_string(), &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_untouched(&scratch);
    }
}

#[test]
fn a_signal_that_is_ignored_stays_ignored() {
    let scratch = with_writer(ENDLESS);
    let child = start_writing("trap '' HUP", &scratch, "--plugin-timeout 1");
    send("HUP", &child);
    Finished::after(child).assert_ended(3, &["time limit"]);
}

#[test]
fn a_plugin_is_not_charged_while_the_process_is_stopped() {
    let count_down = "(local $left i32) (call $emit (i32.const 0)) (local.set $left (i32.const 400000000))
        (loop $again (br_if $again (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))";
    let scratch = with_writer(count_down);
    let child = start_writing(":", &scratch, "--plugin-timeout 4");
    send("STOP", &child);
    sleep(Duration::from_secs(5));
    send("CONT", &child);
    Finished::after(child).assert_ended(0, &["wrote out/r.out"]);
}
