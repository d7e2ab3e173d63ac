//! An output appears whole or not at all, whatever happens to the process or the disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use rpc_stand_in::StandIn;

use crate::harness::{Finished, Scratch};
use crate::two_kernels::two_kernels;

const FORMATS: [&str; 8] = ["txt", "json", "html", "csv", "db", "parquet", "perfetto", "markdown"];

fn analyze(format: &str, flags: &str) -> String {
    format!("analyze -p w -b 17 --output-format {format} --output-name out/report {flags}")
}

/// With an earlier output of one kernel in `out`.
fn after_earlier_output(format: &str) -> Scratch {
    let scratch = two_kernels();
    fs::create_dir(scratch.path("out")).unwrap();
    scratch.rpc(&analyze(format, "-k 0")).text();
    scratch
}

pub fn files_under(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => [(path.to_owned(), fs::read(path).unwrap())].into(),
    }
}

#[test]
fn a_disk_that_fills_up_leaves_the_earlier_output_and_no_litter() {
    for format in FORMATS {
        let scratch = after_earlier_output(format);
        let out = scratch.path("out").canonicalize().unwrap();
        let earlier = files_under(&out);
        let half = earlier.values().map(Vec::len).sum::<usize>() / 2;
        let small_disk = StandIn::new().full_disk(&out, half as u64).environment();
        Finished::of(scratch.command(&analyze(format, "")).envs(small_disk)).assert_ended(3, &[format]);
        assert!(files_under(&out) == earlier, "{format}");
        assert_eq!(scratch.list("out").len(), 1, "{format}");
    }
}

#[test]
fn a_kill_in_mid_write_leaves_the_earlier_output() {
    for format in ["json", "csv"] {
        let scratch = after_earlier_output(format);
        let output = scratch.path("out").join(&scratch.list("out")[0]);
        let is_writing = || scratch.list("out").iter().any(|name| name.starts_with(".rpc-partial-"));
        // The process may finish before the signal reaches it.
        let killed_in_time = (0..50).any(|_| {
            let earlier = files_under(&output);
            let mut child = scratch.command(&analyze(format, "--per-kernel")).stderr(Stdio::null()).spawn().unwrap();
            while !is_writing() && child.try_wait().unwrap().is_none() {}
            child.kill().unwrap();
            child.wait().unwrap();
            is_writing() && files_under(&output) == earlier
        });
        assert!(killed_in_time, "{format}");
        scratch.rpc(&analyze(format, "")).text();
    }
}

#[test]
fn what_a_killed_process_left_is_removed_after_a_week() {
    let scratch = after_earlier_output("txt");
    for (name, days) in [(".rpc-partial-old", 8), (".rpc-partial-new", 6), ("notes", 8)] {
        scratch.write(&format!("out/{name}/new"), "");
        let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        File::open(scratch.path(&format!("out/{name}"))).unwrap().set_modified(then).unwrap();
    }
    scratch.rpc(&analyze("txt", "")).text();
    assert_eq!(scratch.list("out"), [".rpc-partial-new", "notes", "report.txt"]);
}
