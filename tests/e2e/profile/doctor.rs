//! What `rpc doctor` and `rpc profile` say of a machine that is not ready.

use rpc_stand_in::{Release, StandIn};

use super::scene::Scene;
use crate::harness::Finished;

#[test]
fn with_no_rocm_profile_says_so_in_a_few_lines_and_points_to_the_doctor() {
    let scene = Scene::new();
    let run = |line| Finished::of(scene.command(line).env("ROCM_PATH", scene.path("absent")));
    let ran = run("rpc profile -n app -- APP saxpy").exits(2).says("ROCm was not found").says("rpc doctor");
    assert!(ran.stderr.lines().count() <= 3 && !scene.path("workloads").exists());
    run("rpc doctor").exits(1).prints("ROCm was not found").prints("ROCM_PATH").prints("/dev/kfd");
    run(&format!("rpc doctor --rocm-path {}", scene.rocm.root().display())).exits(0);
}

#[test]
fn a_ready_machine_is_described() {
    let ran = Scene::on(StandIn::new().release(Release::Rocm7_2)).run("rpc doctor").exits(0);
    ran.prints("7.2.0").prints("gfx942, 304 CUs").prints("simulated");
}

#[test]
fn each_limit_comes_with_its_remedy() {
    Scene::on(StandIn::new().release(Release::Rocm6_3)).run("rpc doctor").exits(0).prints("bin/rocprofv3");
    Scene::on(StandIn::new().gpus(&["gfx1036"]))
        .run("rpc doctor")
        .exits(0)
        .prints("no counters")
        .prints("--trace-only");
}

#[test]
fn a_gpu_that_cannot_be_used_fails_the_doctor_and_the_profile() {
    let scene = Scene::on(StandIn::new().fault("no_render_node"));
    scene.run("rpc doctor").exits(1).prints("/dev/dri/renderD").prints("usermod");
    scene.run("rpc profile -d w -- APP saxpy").exits(2).says("no access").says("rpc doctor");

    let scene = Scene::on(StandIn::new().fault("query_available_agents"));
    scene.run("rpc doctor").exits(1).prints("could not list the GPUs");
}

#[test]
fn specs_gives_the_facts_that_a_profile_would_record() {
    let ran = Scene::new().run("rpc --specs").exits(0).prints("simulated");
    let fact = |name| ran.stdout.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    assert_eq!([fact("gpu_arch"), fact("cu_per_gpu")], [Some("gfx942"), Some("304")]);
}

#[test]
fn the_wrong_power_level_is_named_before_the_run_and_in_its_analysis() {
    const AUTO: u32 = 0;
    const STABLE_STD: u32 = 4;
    let at = |level, gpu| Scene::on(StandIn::new().release(Release::Rocm7_13).gpus(&[gpu]).power_level(level));
    let (set, restore) = ("-l stable_std` before you profile", "-l auto` afterwards");
    let scene = at(AUTO, "gfx1151");
    scene.run("rpc doctor").exits(0).prints("at power level `auto`").prints(set).prints(restore);
    scene.profile("-b launch.waves -- APP saxpy").says(set).says(restore);
    scene.analyze("").notes_that("recorded at power level `auto`");

    for (scene, goal) in [
        (at(STABLE_STD, "gfx1151"), "-b launch.waves"),
        (at(AUTO, "gfx1151"), "--trace-only"),
        (at(AUTO, "gfx942"), "-b launch.waves"),
    ] {
        assert!(!scene.profile(&format!("{goal} -- APP saxpy")).stderr.contains("power level"), "{goal}");
        assert!(!scene.analyze("").notes().contains("power level"), "{goal}");
    }
}
