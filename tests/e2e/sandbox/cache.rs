//! The cache of compiled code saves time, and nothing depends on it.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use super::guest::{EMIT, plugin, writer};
use crate::harness::{Finished, Scratch};
use crate::two_kernels::two_kernels;

const COMPILED: &str = "cache/rpc/compiled";

fn with_small_writer() -> Scratch {
    let scratch = two_kernels();
    scratch.write("plugins/small.wasm", plugin(&writer("small", "file"), "done", EMIT));
    scratch
}

fn command(scratch: &Scratch, words: &str) -> Command {
    let mut command = scratch.command(&format!("{words} -V --plugin-dir plugins"));
    command.env("XDG_CACHE_HOME", scratch.path("cache"));
    command
}

const ANALYZE: &str = "analyze -p w -b 0 --output-format small --output-name -";

/// How many plugins a run had to compile.
fn compilations(scratch: &Scratch) -> usize {
    let finished = Finished::of(&mut command(scratch, ANALYZE));
    assert_eq!(finished.text(), "done");
    finished.stderr.matches("compiling a plugin").count()
}

#[test]
fn listing_compiles_nothing_and_a_second_run_compiles_nothing() {
    let scratch = with_small_writer();
    assert!(!Finished::of(&mut command(&scratch, "plugins list")).assert_ended(0, &[]).stderr.contains("compiling"));
    assert_eq!(compilations(&scratch), scratch.list(COMPILED).len());
    assert_eq!(compilations(&scratch), 0);
}

#[test]
fn built_in_plugins_are_not_compiled_even_with_an_empty_cache() {
    #[cfg(target_arch = "x86_64")]
    if !is_x86_feature_detected!("avx2") {
        return eprintln!("skipped: the embedded code needs x86-64-v3");
    }
    assert_eq!(compilations(&with_small_writer()), 1, "only the third party's writer");
}

#[test]
fn a_damaged_entry_is_compiled_again() {
    let scratch = with_small_writer();
    let all = compilations(&scratch);
    for (number, entry) in scratch.list(COMPILED).iter().enumerate() {
        let path = scratch.path(&format!("{COMPILED}/{entry}"));
        let mut bytes = fs::read(&path).unwrap();
        if number == 0 {
            bytes.truncate(7)
        } else {
            bytes[5000] ^= 1
        }
        fs::write(path, bytes).unwrap();
    }
    assert_eq!((compilations(&scratch), compilations(&scratch)), (all, 0));
}

#[test]
fn a_cache_that_others_can_write_or_that_cannot_be_made_is_not_used() {
    let scratch = with_small_writer();
    let all = compilations(&scratch);
    fs::set_permissions(scratch.path(COMPILED), PermissionsExt::from_mode(0o777)).unwrap();
    assert_eq!(compilations(&scratch), all);
    fs::remove_dir_all(scratch.path("cache")).unwrap();
    scratch.write("cache", "a file in the folder's place");
    assert_eq!(compilations(&scratch), all);
}

#[test]
fn processes_that_race_for_an_empty_cache_all_succeed() {
    let scratch = with_small_writer();
    let start = |_| command(&scratch, ANALYZE).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    for child in (0..64).map(start).collect::<Vec<_>>() {
        assert_eq!(child.wait_with_output().unwrap().stdout, b"done");
    }
    assert_eq!(compilations(&scratch), 0);
}
