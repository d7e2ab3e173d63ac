//! What is recorded of every dispatch, counted or not.

use crate::run::Run;
use rpc_stand_in::Release;
use rpc_tool_protocol::rows::Agent;
use rpc_tool_protocol::{State, Task};

#[test]
fn a_trace_has_each_launch_with_its_shape_and_time_and_serialises_nothing() {
    let run = Run::new(Task::Trace);
    let recorded = run.single("vector_copy:2 stencil,grid=6400 handshake");
    assert_eq!(recorded.durations(), [32_000, 32_000, 400, 16_000].map(Some));
    assert_eq!(recorded.symbols()[1..3], ["_Z11vector_copyPdPKdi", "_Z7stencilIdLi3EEvPT_PKS0_"]);
    let stencil = recorded.dispatches[2].launch;
    assert_eq!((stencil.grid, stencil.workgroup), ([6400, 1, 1], [512, 1, 1]));
    assert_eq!((stencil.lds_bytes, stencil.scratch_bytes, stencil.node_id), (8192, 16, 2));
    assert_eq!(recorded.kernels.len(), 3, "kernels that were only loaded are left out");
    let status = &recorded.process.status;
    assert_eq!((status.state, status.dispatches, status.selected), (State::Finished, 4, 0));
    assert_eq!((status.program.as_str(), status.problems.len()), ("test-app", 0));
    assert_eq!(run.report().serialised, 0);
}

#[test]
fn a_gpu_without_counters_is_traced() {
    let recorded = Run::new(Task::Trace).on(|rocm| rocm.gpus(&["gfx1036"])).single("saxpy");
    assert_eq!((recorded.durations(), recorded.problems()), (vec![Some(16_000)], vec![]));
}

#[test]
fn dispatches_name_their_gpu_by_node_id_and_masked_gpus_are_listed_as_such() {
    let run = Run::new(Task::Trace).on(|rocm| rocm.gpus(&["gfx90a", "gfx942", "gfx950"]));
    assert!(run.command("saxpy,gpu=0 saxpy,gpu=1").env("HIP_VISIBLE_DEVICES", "2,0").status().unwrap().success());
    let recorded = run.only_process();
    assert_eq!(recorded.dispatches.iter().map(|it| it.launch.node_id).collect::<Vec<_>>(), [4, 2]);
    let agents = recorded.process.all::<Agent>().unwrap();
    let listed: Vec<_> = agents.iter().map(|it| (it.node_id, it.gpu_index, it.visible, it.is_simulated())).collect();
    assert_eq!(listed, [(2, 0, true, true), (3, 1, false, true), (4, 2, true, true)]);
}

#[test]
fn a_dispatch_whose_timing_failed_keeps_its_place_and_its_counters() {
    let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault("untimed=2")).single("saxpy:3");
    assert_eq!(recorded.durations(), [Some(16_000), None, Some(16_000)]);
    assert_eq!(recorded.counted_ids(), [1, 2, 3]);
}

#[test]
fn kernels_of_a_graph_share_a_correlation_id_and_stay_apart() {
    let recorded = Run::counting(&["SQ_INSTS_VALU_FMA_F32"]).single("saxpy:3,graph,ramp");
    assert!(recorded.dispatches.iter().all(|it| it.launch.correlation_id == 1));
    assert_eq!(recorded.column("SQ_INSTS_VALU_FMA_F32"), [16_000.0, 32_000.0, 48_000.0]);
    assert_eq!(recorded.durations(), [16_000, 32_000, 48_000].map(Some));
}

#[test]
fn a_name_keeps_counting_its_launches_across_reloads_and_gpus() {
    let run = Run::new(Task::Trace).on(|rocm| rocm.gpus(&["gfx942", "gfx942"]));
    let recorded = run.single("gemm unload gemm gemm,gpu=1");
    assert_eq!((recorded.kernels.len(), recorded.symbols()), (3, vec!["gemm_f16_128x128"; 3]));
    assert_eq!(recorded.dispatches.iter().map(|it| it.launch.occurrence).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_kernel_that_the_sdk_never_announced_is_still_timed_and_counted() {
    let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault("unknown_kernel=1")).single("--lazy saxpy gemm");
    assert_eq!(recorded.symbols(), ["", "gemm_f16_128x128"]);
    assert_eq!((recorded.timed(), recorded.counted_ids()), (2, vec![1, 2]));
}

#[test]
fn registers_that_the_sdk_misreads_on_gfx950_are_unknown_rather_than_wrong() {
    let registers = |release, gpu| {
        let recorded = Run::new(Task::Trace).on(|rocm| rocm.release(release).gpus(&[gpu])).single("mixed");
        recorded.kernels.values().map(|it| (it.sgprs, it.arch_vgprs, it.accum_vgprs)).next().unwrap()
    };
    assert_eq!(registers(Release::Rocm7_0, "gfx942"), (48, Some(64), Some(32)));
    assert_eq!(registers(Release::Rocm7_0, "gfx950"), (48, None, None));
    assert_eq!(registers(Release::Rocm7_1, "gfx950"), (48, Some(64), Some(32)));
    let faulty =
        |rocm: rpc_stand_in::StandIn| rocm.release(Release::Rocm7_13).gpus(&["gfx950"]).fault("halved_registers");
    assert!(Run::new(Task::Trace).on(faulty).single("mixed").kernels.values().all(|it| it.arch_vgprs.is_none()));
}
