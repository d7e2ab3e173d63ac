//! Profiling a process that is already running.

use std::io::Write;
use std::process::{Child, Stdio};

use rpc_stand_in::{Release, StandIn};
use rpc_tool_protocol::Process;

use super::scene::{Scene, send, wait_until};
use super::values::expect_stencil;
use crate::harness::Finished;

fn server(scene: &Scene, allows_attach: bool) -> Child {
    let mut command = scene.command("APP start touch=ready stencil,until=done print=survived");
    let server = command.envs(allows_attach.then_some(("ROCP_TOOL_ATTACH", "1"))).spawn().unwrap();
    scene.wait_for("ready");
    server
}

fn survives(scene: &Scene, server: Child) {
    scene.touch("done");
    Finished::after(server).exits(0).prints("survived");
}

#[test]
fn an_attach_multiplexes_until_enter_or_ctrl_c_and_the_process_runs_on() {
    for release in [Release::Rocm7_1, Release::Rocm7_2] {
        let scene = Scene::on(StandIn::new().release(release));
        let server = server(&scene, true);
        for by_enter in [true, false] {
            let mut command = scene.command(&format!("rpc profile -d w --attach-pid {}", server.id()));
            let mut rpc = command.stdin(Stdio::piped()).spawn().unwrap();
            let processes = || Process::all_in(&scene.path("w/multiplexed")).unwrap_or_default();
            wait_until("every set's turn", || processes().iter().any(|process| process.status.counted >= 40));
            match by_enter {
                true => rpc.stdin.as_mut().unwrap().write_all(b"\n").unwrap(),
                false => send("INT", &rpc),
            }
            Finished::after(rpc).exits(0);
            expect_stencil(&scene.analyze(""), "gfx942", 1.0);
            std::fs::remove_dir_all(scene.path("w")).unwrap();
        }
        survives(&scene, server);
    }
}

#[test]
fn an_attach_ends_after_its_duration() {
    let scene = Scene::on(StandIn::new().release(Release::Rocm7_13));
    let server = server(&scene, true);
    scene.profile(&format!("-b l2.hit_rate --attach-pid {} --attach-duration-msec 1000", server.id()));
    scene.analyze("").has("l2.hit_rate", 75.0);
    survives(&scene, server);
}

#[test]
fn an_attach_that_cannot_work_says_why() {
    for (release, why) in [
        (Release::Rocm7_0, "ROCm 7.1"),
        (Release::Rocm7_1, "ROCP_TOOL_ATTACH=1"),
        (Release::Rocm7_2, "ROCP_TOOL_ATTACH=1"),
    ] {
        let scene = Scene::on(StandIn::new().release(release));
        let server = server(&scene, false);
        let line = format!("rpc profile -d w --attach-pid {} --attach-duration-msec 10", server.id());
        scene.run(&line).exits(2).says(why);
        survives(&scene, server);
        scene.run(&line).exits(2).says("there is no process");
    }
}

#[test]
fn an_attach_to_a_process_that_exports_a_tools_entry_point_names_that_library() {
    let scene = Scene::on(StandIn::new().release(Release::Rocm7_13));
    let steps = format!("APP start load={} touch=ready wait=done print=survived", StandIn::scripted_tool().display());
    let server = scene.command(&steps).env("ROCP_TOOL_ATTACH", "1").spawn().unwrap();
    scene.wait_for("ready");
    let ran = scene.run(&format!("rpc profile -d w --attach-pid {} --attach-duration-msec 10", server.id()));
    ran.exits(2).says("libscripted-tool.so is a profiling tool itself");
    survives(&scene, server);
}
