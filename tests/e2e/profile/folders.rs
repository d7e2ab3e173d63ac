//! Where a workload goes, what it records of the machine, and what is never overwritten.

use std::fs;

use super::scene::{Scene, THREE_PASSES, only_folder};
use crate::harness::Finished;

#[test]
fn a_name_leads_to_the_gpu_model_and_a_path_takes_placeholders() {
    let scene = Scene::new();
    scene.run("rpc profile -n app --trace-only -- APP saxpy").exits(0).says("rpc analyze -p workloads/app/MI300X");
    scene.run("rpc analyze -p workloads/app").exits(0).prints("saxpy");
    Finished::of(scene.command("rpc profile -d %env{JOB}%/%gpumodel% --trace-only -- APP saxpy").env("JOB", "7"))
        .exits(0);
    assert!(scene.path("7/MI300X/rpc-workload.json").exists());
}

#[test]
fn the_machine_is_recorded_with_the_facts_that_follow_from_the_packs_rules() {
    let scene = Scene::new();
    scene.profile("--trace-only -- APP saxpy");
    let sysinfo = fs::read_to_string(scene.path("w/sysinfo.csv")).unwrap();
    assert!(sysinfo.lines().next().unwrap().contains("total_l2_chan"));
    let facts = &scene.analyze("").0["facts"];
    let numbers = ["cu_per_gpu", "num_xcd", "total_l2_chan", "max_sclk", "max_mclk"].map(|name| facts[name].as_f64());
    assert_eq!(numbers, [304.0, 8.0, 128.0, 2100.0, 1300.0].map(Some));
    assert_eq!(facts["rocm_version"], "7.0.2");
}

#[test]
fn what_sysfs_lacks_comes_from_amd_smis_library() {
    let scene = Scene::on(rpc_stand_in::StandIn::new().gpus(&["gfx942:cpx"]));
    scene.profile("--trace-only -- APP saxpy");
    let facts = &scene.analyze("").0["facts"];
    assert_eq!((&facts["compute_partition"], &facts["memory_partition"]), (&"CPX".into(), &"NPS4".into()));
    assert_eq!(facts["num_memory_channels"].as_f64(), Some(32.0));
}

#[test]
fn a_workload_is_replaced_only_with_overwrite_and_other_files_stay() {
    let scene = Scene::new();
    scene.profile(&format!("{THREE_PASSES} -- APP saxpy"));
    fs::write(scene.path("w/notes.txt"), "mine").unwrap();
    scene.run("rpc profile -d w --trace-only -- APP gemm").exits(2).says("--overwrite");
    scene.run("rpc profile -d w --overwrite -- ./absent").exits(2);
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (1, 1));

    scene.profile("--overwrite --trace-only -- APP gemm");
    assert_eq!(only_folder(&scene.path("w")), scene.path("w/trace"));
    assert_eq!(fs::read_to_string(scene.path("w/notes.txt")).unwrap(), "mine");
}

#[test]
fn overwrite_does_not_delete_a_folder_that_only_has_the_name_of_a_run() {
    let scene = Scene::new();
    fs::create_dir_all(scene.path("w/trace")).unwrap();
    scene.touch("w/trace/mine");
    scene.run("rpc profile -d w --overwrite --trace-only -- APP saxpy").exits(2).says("in the way");
    scene.profile("--overwrite -b l2.hit_rate -- APP saxpy");
    scene.run("rpc profile -d w --overwrite --trace-only -- APP saxpy").exits(2).says("in the way");
    assert!(scene.path("w/trace/mine").exists());
    assert_eq!(scene.analyze("").kernel("saxpy").counts(), (1, 1));
}

#[test]
fn two_profiles_never_write_to_one_folder_at_once() {
    let scene = Scene::new();
    let first = scene.command("rpc profile -d w --trace-only -- APP saxpy touch=ready wait=go").spawn().unwrap();
    scene.wait_for("ready");
    let second = scene.run("rpc profile -d w --overwrite --trace-only -- APP gemm");
    scene.touch("go");
    Finished::after(first).exits(0);
    second.exits(2).says("another rpc profile");
}

#[test]
fn the_tool_goes_where_it_is_told_or_to_tmpdir_when_the_cache_is_unusable() {
    let scene = Scene::new();
    scene.touch("file");
    fs::create_dir(scene.path("tmp")).unwrap();
    for (flags, folder) in [("--tool-dir tools", "tools"), ("", "tmp")] {
        let mut command = scene.command(&format!(
            "rpc profile -d w --overwrite --trace-only {flags} -- APP saxpy getenv=ROCP_TOOL_LIBRARIES"
        ));
        command.env("XDG_CACHE_HOME", scene.path("file")).env("TMPDIR", scene.path("tmp"));
        Finished::of(&mut command).exits(0).prints(scene.path(folder).to_str().unwrap());
    }
}

#[test]
fn a_newer_or_damaged_workload_is_an_error_that_names_the_file() {
    let scene = Scene::new();
    scene.profile("-b l2.hit_rate -- APP saxpy:9");
    let table = only_folder(&scene.path("w/pass-01")).join("counter_values.table");
    let mut bytes = fs::read(&table).unwrap();
    bytes[30] ^= 1;
    fs::write(&table, bytes).unwrap();
    scene.run("rpc analyze -p w").exits(2).says("counter_values.table").says("damaged");
    fs::write(scene.path("w/rpc-workload.json"), r#"{"version": 99}"#).unwrap();
    scene.run("rpc analyze -p w").exits(2).says("rpc-workload.json").says("version 99");
}

#[test]
fn overwrite_neither_replaces_nor_adopts_the_files_of_another_profiler() {
    for file in ["w/sysinfo.csv", "w/roofline.csv"] {
        let scene = Scene::new();
        std::fs::create_dir(scene.path("w")).unwrap();
        [file, "w/pmc_perf.csv"].iter().for_each(|file| std::fs::write(scene.path(file), "theirs").unwrap());
        scene.run("rpc profile -d w --overwrite --trace-only -- APP saxpy").exits(2).says("is in the way");
        assert_eq!(std::fs::read(scene.path(file)).unwrap(), b"theirs");
    }
}

#[test]
fn overwrite_replaces_what_bench_only_left() {
    let scene = Scene::new();
    scene.run("rpc profile -d w --bench-only").exits(0);
    scene.profile("--overwrite --trace-only -- APP saxpy");
    assert!(!scene.path("w/roofline.csv").exists());
}

#[test]
fn a_file_of_the_users_inside_a_pass_is_never_deleted() {
    let scene = Scene::new();
    let profile = "rpc profile -d w --pc-sampling -b l2.hit_rate";
    scene.run(&format!("{profile} -- APP saxpy")).exits(0);
    for (file, flags) in
        [("pass-01/notes.txt", ""), ("pass-01/plots/a.png", "--pass 1"), ("pc-sampling/code-objects/a.co.s", "")]
    {
        let path = scene.path("w").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "mine").unwrap();
        scene.run(&format!("{profile} --overwrite {flags} -- APP saxpy")).exits(2).says(file);
        fs::remove_file(path).unwrap();
    }
    scene.run(&format!("{profile} --overwrite -- APP saxpy")).exits(0);
}
