//! Which ROCm a profile uses, when a machine has several or lays them out in a newer way.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use rpc_stand_in::{Release, StandIn};

use super::scene::Scene;
use crate::harness::Finished;

const WHEEL: &str = "env/lib/python3.12/site-packages/_rocm_sdk_core";

fn with_rocm_7_13() -> Scene {
    Scene::on(StandIn::new().release(Release::Rocm7_13))
}

/// A copy, since the loader takes two links to one file for one library.
fn copy_rocm(scene: &Scene, to: &str) -> PathBuf {
    let root = scene.path(to);
    fs::create_dir_all(root.parent().unwrap()).unwrap();
    assert!(Command::new("cp").arg("-r").arg(scene.rocm.root()).arg(&root).status().unwrap().success());
    root
}

/// As pip leaves it: libraries have only their numbered names.
fn install_wheel(scene: &Scene) -> PathBuf {
    let root = copy_rocm(scene, WHEEL);
    fs::remove_file(root.join("lib/librocprofiler-sdk.so")).unwrap();
    let roctx = root.join("lib/librocprofiler-sdk-roctx.so");
    fs::rename(&roctx, roctx.with_extension("so.1")).unwrap();
    fs::write(root.join(".info/version"), "7.14.0\n").unwrap();
    root
}

fn write_program(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Written by another process, so that no thread of this one holds it open when it is run.
    assert!(
        Command::new("sh").args(["-c", r#"printf %s "$1" > "$0""#]).arg(path).arg(text).status().unwrap().success()
    );
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn an_application_that_brings_its_rocm_holds_one_sdk_and_one_roctx_and_both_are_its_own() {
    let scene = with_rocm_7_13();
    let wheel = install_wheel(&scene).display().to_string();
    // Behind a script, rpc cannot know the application, and ROCM_PATH names the machine's ROCm.
    let steps = "old-roctx push=step saxpy:2 pop libraries=librocprofiler-sdk";
    write_program(
        &scene.path("job"),
        &format!("#!/bin/sh\n{wheel}/bin/test-app load={wheel}/lib/librocprofiler-sdk.so.1 {steps}"),
    );
    let ran = scene.profile("-b l2.hit_rate --range step -- ./job");
    assert_eq!(ran.stdout, format!("{wheel}/lib/librocprofiler-sdk.so.1\n{wheel}/lib/librocprofiler-sdk-roctx.so.1\n"));
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (2, 2));
}

#[test]
fn an_application_without_an_sdk_of_its_own_gets_the_one_that_rpc_found() {
    let scene = with_rocm_7_13();
    let bundle = install_wheel(&scene);
    fs::remove_file(bundle.join("lib/librocprofiler-sdk.so.1")).unwrap();
    let ran =
        scene.profile(&format!("--trace-only -- {}/bin/test-app saxpy libraries=librocprofiler-sdk", bundle.display()));
    assert_eq!(Path::new(ran.stdout.trim_end()), scene.rocm.sdk_library().canonicalize().unwrap());
}

#[test]
fn the_tool_binds_to_the_sdk_that_called_it_though_another_comes_first() {
    let scene = with_rocm_7_13();
    let other = copy_rocm(&scene, "other").join("lib/librocprofiler-sdk.so.1");
    let mut command = scene.command("rpc profile -d w -b l2.hit_rate -- APP saxpy:2");
    command.env("STAND_IN_UNUSED_SDK", other);
    Finished::of(&mut command).exits(0);
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (2, 2));
}

#[test]
fn an_sdk_of_another_version_than_was_planned_with_is_warned_of() {
    let scene = Scene::new();
    let app = StandIn::new().release(Release::Rocm7_2).app();
    scene.profile(&format!("--trace-only -- {} saxpy", app.display())).says("its own rocprofiler-sdk 1.1.0");
}

#[test]
fn asking_for_ranges_loads_no_rocm_library_before_the_application_does() {
    let scene = Scene::new();
    let ran = scene.profile("--trace-only --torch-trace -- APP libraries=sdk-roctx print=first old-roctx push=a saxpy pop libraries=sdk-roctx");
    assert!(
        ran.stdout.starts_with("first\n") && ran.stdout.ends_with("librocprofiler-sdk-roctx.so\n"),
        "{}",
        ran.stdout
    );
}

#[test]
fn the_rocm_of_the_applications_python_comes_before_the_machines() {
    let scene = with_rocm_7_13();
    let wheel = install_wheel(&scene);
    let (packages, app) = (wheel.parent().unwrap().display(), wheel.join("bin/test-app"));
    let python = format!("#!/bin/sh\n[ \"$1\" = -c ] && echo {packages} || {} saxpy", app.display());
    write_program(&scene.path("env/bin/python3"), &python);
    write_program(
        &scene.path("env/bin/torchrun"),
        &format!("#!/usr/bin/env {}\n", scene.path("env/bin/python3").display()),
    );
    for command in ["env/bin/python3 train.py", "env RANK=0 env/bin/python3", "env/bin/torchrun"] {
        scene.profile(&format!("--overwrite --trace-only -- {command}")).says("with ROCm 7.14.0");
    }
    scene.profile("--overwrite --trace-only -- APP saxpy").says("with ROCm 7.13.0");
}

#[test]
fn the_doctor_says_which_rocm_it_would_use_and_why() {
    let scene = with_rocm_7_13();
    let wheel = format!("7.14.0 in {}", install_wheel(&scene).display());
    let mut doctor = scene.command("rpc doctor");
    doctor.env("VIRTUAL_ENV", scene.path("env"));
    Finished::of(&mut doctor).exits(0).prints("because ROCM_PATH names it").prints(&format!("{wheel} is used instead"));
    Finished::of(doctor.env_remove("ROCM_PATH")).exits(0).prints(&format!("{wheel}, because the active virtual"));
}

#[test]
fn a_release_in_a_core_folder_is_found_with_its_version_with_and_without_links() {
    let scene = with_rocm_7_13();
    copy_rocm(&scene, "rocm/core-7.13");
    fs::create_dir(scene.path("rocm/core-7.9")).unwrap();
    scene.run("rpc doctor --rocm-path rocm").exits(0).prints("7.13.0 in");
    symlink("core-7.13/lib", scene.path("rocm/lib")).unwrap();
    scene.run("rpc doctor --rocm-path rocm").exits(0).prints(&format!("7.13.0 in {},", scene.path("rocm").display()));
}
