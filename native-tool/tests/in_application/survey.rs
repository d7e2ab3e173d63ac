//! The survey of GPUs and counters, made with no application.

use crate::counters::definitions;
use crate::run::{Run, assert_quiet_success, tool_library};
use rpc_stand_in::Release;
use rpc_tool_protocol::{ProblemKind, Survey, Task};

fn survey(run: &Run) -> Survey {
    let mut command = run.with_request(&run.rocm.app());
    assert_quiet_success(&command.arg(format!("call={}:rpc_tool_survey", tool_library().display())).output().unwrap());
    Survey::load(&run.request.output).unwrap()
}

#[test]
fn a_survey_lists_each_gpus_facts_and_counters_with_the_defined_ones() {
    let mut run = Run::new(Task::Survey).on(|rocm| rocm.gpus(&["gfx942", "gfx1036"]));
    run.request.define(&definitions());
    let found = survey(&run);
    assert_eq!((found.sdk_version.unwrap().to_string(), found.problems.len()), ("1.0.0".into(), 0));

    let it = &found.agents[0].agent;
    assert_eq!((it.compute_units, it.shader_engines, it.xccs, it.max_waves_per_cu, it.lds_kib), (304, 32, 8, 32, 64));
    assert_eq!((it.l1_kib, it.l2_kib, it.l3_kib, it.memory_bytes), (32, 4096, 262_144, 192 << 30));
    assert_eq!((it.max_shader_clock_mhz, it.max_memory_clock_mhz, it.device_id), (2100, 1300, 0x74a1));

    let counters = found.agents[0].counters.as_ref().unwrap();
    let blocks =
        |name: &str| counters.iter().filter(|it| it.name == name).map(|it| it.block.as_deref()).collect::<Vec<_>>();
    assert_eq!(blocks("SQC_ICACHE_REQ"), [Some("SQ")]);
    assert_eq!(blocks("TCC_BUBBLE"), [Some("TCC")]);
    assert_eq!(blocks("SQ_LEVEL_WAVES_ACCUM"), [None]);
    assert_eq!(blocks("TCC_EA_RDREQ"), []);
    assert!(found.agents[1].counters.as_ref().unwrap_err().contains("status 39"));
}

#[test]
fn rocm_6_gives_its_version_and_gpus_but_no_counters() {
    for (release, version) in [(Release::Rocm6_2, "0.4.0"), (Release::Rocm6_4, "0.6.0")] {
        let found = survey(&Run::new(Task::Survey).on(|rocm| rocm.release(release)));
        assert_eq!(found.sdk_version.unwrap().to_string(), version);
        let gpu = &found.agents[0];
        assert!(gpu.agent.visible && gpu.agent.architecture == "gfx942" && gpu.counters.is_err());
    }
}

#[test]
fn a_named_library_that_is_missing_or_broken_is_a_problem_and_no_other_is_tried() {
    for (name, reason) in [("absent.so", "there is no"), ("request.json", "ELF")] {
        let mut run = Run::new(Task::Survey);
        run.request.sdk_library = Some(run.path(name));
        let found = survey(&run);
        assert_eq!((found.sdk_version, found.problems[0].kind), (None, ProblemKind::UnsupportedSdk));
        assert!(found.problems[0].message.contains(reason), "{}", found.problems[0].message);
    }
}
