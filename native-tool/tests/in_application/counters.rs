//! Counter values: sums, instances, definitions, and sets that must not reach the SDK.

use crate::run::{Run, WAVES, counting};
use rpc_stand_in::Release;
use rpc_tool_protocol::{Counting, Definition, ProblemKind, Source, Task};

fn on_gpu(gpu: &str, set: &str) -> Run {
    let architecture = gpu.split(':').next().unwrap().into();
    Run::new(Task::Count(Counting { architecture, ..counting(&[set]) })).on(|rocm| rocm.gpus(&[gpu]))
}

pub fn definitions() -> Vec<Definition> {
    let define = |name: &str, source| Definition { name: name.into(), architecture: "gfx942".into(), source };
    vec![
        define("SQ_LEVEL_WAVES_ACCUM", Source::Accumulator { of: "SQ_LEVEL_WAVES".into() }),
        define("SQC_DCACHE_INFLIGHT_LEVEL_ACCUM", Source::Accumulator { of: "SQC_DCACHE_INFLIGHT_LEVEL".into() }),
        define("SQC_DCACHE_INFLIGHT_LEVEL", Source::Event { block: "SQ".into(), event: 300 }),
        define("TCC_BUBBLE", Source::Event { block: "TCC".into(), event: 56 }),
    ]
}

fn with_definitions(set: &str) -> Run {
    let mut run = Run::counting(&[set]);
    run.request.define(&definitions());
    run
}

#[test]
fn a_counter_is_the_sum_of_its_instances_on_every_architecture() {
    // The XCCs, the MHz, and the L2 requests of one wave.
    for (gpu, xccs, clock, requests) in [
        ("gfx908", 1.0, 1502.0, 16.0),
        ("gfx90a", 1.0, 1700.0, 16.0),
        ("gfx940", 6.0, 2100.0, 12.0),
        ("gfx941", 8.0, 2100.0, 12.0),
        ("gfx942", 8.0, 2100.0, 12.0),
        ("gfx950", 8.0, 2200.0, 12.0),
    ] {
        let recorded = on_gpu(gpu, "SQ_WAVES GRBM_GUI_ACTIVE TCC_MISS TCP_TOTAL_ACCESSES").single("vector_copy");
        let row: Vec<_> = recorded.values[&1].values().copied().collect();
        assert_eq!(row, [32.0 * clock * xccs, WAVES, 0.75 * requests * WAVES, 512.0 * WAVES], "{gpu}");
        assert_eq!(recorded.problems(), []);
    }
}

#[test]
fn a_channel_is_numbered_across_the_gpu_whatever_the_sdk_and_the_order_of_records() {
    for release in [Release::Rocm7_0, Release::Rocm7_1, Release::Rocm7_2, Release::Rocm7_13] {
        for (gpu, channels, hot) in [("gfx942", 128, 37), ("gfx940", 96, 95), ("gfx90a", 32, 17), ("gfx942:cpx", 16, 3)]
        {
            let run = on_gpu(gpu, "TCC_WRITE[] SQ_WAVES").on(|rocm| rocm.release(release).fault("shuffle_records"));
            let recorded = run.single(&format!("vector_copy:3,hot={hot}"));
            assert_eq!(recorded.column(&format!("TCC_WRITE[{hot}]")), [8.0 * WAVES; 3], "{gpu} {release:?}");
            assert_eq!(recorded.column(&format!("TCC_WRITE[{}]", hot - 1)), [0.0; 3]);
            assert_eq!((recorded.values[&3].len(), recorded.column("SQ_WAVES")), (channels + 1, vec![WAVES; 3]));
        }
    }
}

#[test]
fn channels_follow_the_gpu_though_the_sdks_extents_are_another_gpus() {
    let run = Run::counting(&["TCC_WRITE[]"]).on(|rocm| rocm.release(Release::Rocm7_2).gpus(&["gfx942", "gfx942:cpx"]));
    let recorded = run.single("vector_copy vector_copy,gpu=1");
    assert_eq!((recorded.values[&1].len(), recorded.values[&2].len()), (128, 16));
    assert_eq!(recorded.column("TCC_WRITE[15]"), [8.0 * WAVES / 128.0, 8.0 * WAVES / 16.0]);
}

#[test]
fn channels_that_cannot_be_told_apart_become_a_sum_and_a_problem() {
    let hidden_xcc =
        Run::counting(&["TCC_WRITE[]"]).on(|rocm| rocm.release(Release::Rocm7_2).gpus(&["gfx942:cpx", "gfx942"]));
    let no_dimensions = Run::counting(&["TCC_WRITE[]"]).on(|rocm| rocm.fault("iterate_counter_dimensions"));
    for recorded in [hidden_xcc.single("vector_copy,gpu=1"), no_dimensions.single("vector_copy")] {
        assert_eq!((recorded.column("TCC_WRITE"), recorded.problems()), (vec![8.0 * WAVES], vec![ProblemKind::Sdk]));
    }
}

#[test]
fn values_that_were_read_from_another_number_of_xccs_than_the_gpu_has_are_left_out() {
    for (gpus, why) in
        [(["gfx942:cpx", "gfx942"], "has 8 XCCs, but the SDK read 1"), (["gfx942", "gfx942:cpx"], "read 8")]
    {
        let recorded =
            Run::counting(&["TCC_WRITE"]).on(|rocm| rocm.gpus(&gpus)).single("vector_copy vector_copy:2,gpu=1");
        assert_eq!((recorded.counted_ids(), recorded.timed()), (vec![1], 3));
        assert!(recorded.message().contains(why), "{}", recorded.message());
    }
}

#[test]
fn defined_counters_and_accumulators_are_collected_under_their_own_names() {
    let set = "SQ_LEVEL_WAVES_ACCUM SQC_DCACHE_INFLIGHT_LEVEL_ACCUM TCC_BUBBLE SQ_WAVES SQ_INSTS SQ_ITEMS SQ_CYCLES";
    let recorded = with_definitions(set).single("saxpy");
    assert_eq!(recorded.problems(), []);
    assert_eq!(recorded.column("SQ_LEVEL_WAVES_ACCUM"), [8.0 * 304.0 * 33_600.0]);
    assert_eq!(recorded.column("SQC_DCACHE_INFLIGHT_LEVEL_ACCUM"), [40.0 * 4.0 * WAVES]);
    assert_eq!(recorded.column("TCC_BUBBLE"), [4.0 * WAVES]);
}

#[test]
fn a_set_that_would_abort_or_mix_values_is_refused_and_its_launches_are_timed() {
    let seven = "SQ_WAVES SQ_INSTS SQ_ITEMS SQ_CYCLES SQ_INSTS_LDS SQ_INSTS_SALU SQ_INSTS_SMEM";
    for (set, reason) in [
        (format!("{seven} SQ_LEVEL_WAVES_ACCUM"), "an accumulator takes two"),
        ("SQ_LEVEL_WAVES SQ_LEVEL_WAVES_ACCUM".into(), "cannot share a pass with its accumulator"),
        ("GRBM_COUNT GRBM_GUI_ACTIVE GRBM_SPI_BUSY".into(), "status 38"),
    ] {
        let recorded = with_definitions(&set).single("saxpy:2");
        assert_eq!(recorded.problems(), [ProblemKind::SetRejected]);
        assert!(recorded.message().contains(reason), "{}", recorded.message());
        assert_eq!((recorded.timed(), recorded.sets(), recorded.values.len()), (2, vec![None; 2], 0));
    }
}

#[test]
fn an_unknown_counter_is_named_and_the_rest_of_its_set_is_collected() {
    let recorded = Run::counting(&["SQ_WAVES TCC_EA_RDREQ SQ_WAVES"]).single("saxpy");
    assert_eq!((recorded.column("SQ_WAVES"), recorded.problems()), (vec![WAVES], vec![ProblemKind::UnknownCounter]));
    assert!(recorded.message().ends_with("left out: TCC_EA_RDREQ."));
}

#[test]
fn definitions_that_are_not_loaded_cost_only_the_counters_that_need_them() {
    let refused = with_definitions("TCC_BUBBLE SQ_LEVEL_WAVES_ACCUM").on(|rocm| rocm.fault("load_counter_definition"));
    let mut malformed = with_definitions("TCC_BUBBLE SQ_LEVEL_WAVES_ACCUM");
    let mut with_bad_name = definitions();
    with_bad_name[1].name = "A: [".into();
    malformed.request.define(&with_bad_name);
    for recorded in [refused.single("saxpy"), malformed.single("saxpy")] {
        assert_eq!(recorded.values[&1].keys().collect::<Vec<_>>(), ["TCC_BUBBLE"]);
        assert_eq!(recorded.problems().len(), 2, "the missing counter, and why");
    }
}

#[test]
fn a_gpu_of_another_architecture_or_without_its_render_node_is_only_timed() {
    let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.gpus(&["gfx90a", "gfx942"])).single("saxpy saxpy,gpu=1");
    assert_eq!((recorded.counted_ids(), recorded.problems()), (vec![2], vec![ProblemKind::AgentNotCounted]));
    let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault("no_render_node")).single("saxpy");
    assert!(recorded.message().contains("/dev/dri/renderD"));
    assert_eq!(recorded.timed(), 1);
}

#[test]
fn records_from_two_threads_at_once_and_after_the_application_has_ended_all_arrive() {
    let run = Run::counting(&["SQ_INSTS_VALU_FMA_F32"]).on(|rocm| rocm.fault("slow_records=100"));
    let expected: Vec<f64> = (1..=1000).map(|launch| f64::from(launch) * WAVES).collect();
    assert_eq!(run.single("saxpy:1000,ramp").column("SQ_INSTS_VALU_FMA_F32"), expected);
}

#[test]
fn records_that_never_arrive_are_reported() {
    let recorded = Run::counting(&["SQ_WAVES"]).on(|rocm| rocm.fault("lose_records=3")).single("saxpy:7");
    assert_eq!((recorded.counted_ids(), recorded.problems()), (vec![1, 2, 4, 5, 7], vec![ProblemKind::CountersLost]));
    assert!(recorded.message().contains("2 of the 7"));
}
