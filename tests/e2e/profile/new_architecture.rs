//! The walk-through of `docs/extending/packs.md`, with its files, commands and output taken from that page.

use std::fs;
use std::process::Command;

use rpc_stand_in::StandIn;

use crate::harness::{Finished, RPC, assert_excerpt};

const MANUAL: &str = include_str!("../../../docs/extending/packs.md");

/// Follows a section in an empty folder that is also the user's home, with nothing on the path but `rpc`.
///
/// A `yaml` block is saved under the name in its first line. In a `console` block, each line that is no command must be
/// part of what the command before it prints. A command fails only if the page shows a fault.
fn follow(heading: &str, gpu: &str) -> tempfile::TempDir {
    let (home, rocm) = (tempfile::tempdir().unwrap(), StandIn::new().gpus(&[gpu]));
    let (bin, work) = (home.path().join("bin"), home.path().join("work"));
    [&bin, &work].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
    std::os::unix::fs::symlink(RPC, bin.join("rpc")).unwrap();
    std::os::unix::fs::symlink(rocm.app(), work.join("app")).unwrap();

    let section = MANUAL.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    for block in section.split("```").skip(1).step_by(2) {
        if let Some(file) = block.strip_prefix("yaml\n") {
            fs::write(work.join(file.lines().next().unwrap().strip_prefix("# ").unwrap()), file).unwrap();
            continue;
        }
        for step in block.strip_prefix("console").unwrap().split("\n$ ").skip(1) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut command = Command::new("/bin/sh");
            command.args(["-c", line]).current_dir(&work).env_clear().envs(rocm.environment());
            command.env("PATH", &bin).env("HOME", home.path()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
            let ran = Finished::of(&mut command).exits(shown.contains("1 fault.").into());
            assert_excerpt(shown, &format!("{}{}", ran.stdout, ran.stderr), line);
        }
    }
    home
}

#[test]
fn a_new_author_takes_an_invented_gpu_from_an_empty_folder_to_its_charts() {
    let home = follow("A pack for a new GPU", "gfx9999");
    assert!(fs::read_to_string(home.path().join("work/report.html")).unwrap().contains("gfx9999"));
}

#[test]
fn a_user_adds_three_metrics_in_ten_lines() {
    let home = follow("Your own metrics", "gfx942");
    assert!(fs::read_to_string(home.path().join("work/mine.yaml")).unwrap().lines().count() <= 10);
}

#[test]
fn a_pack_that_starts_from_a_base_is_told_what_to_define() {
    let home = follow("Starting from a base", "gfx942");
    assert!(fs::read_to_string(home.path().join("work/gfx9998/pack.yaml")).unwrap().contains("format: 3"));
}
