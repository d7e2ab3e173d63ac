//! The stand-in rejects what the real SDK rejects, and has its traps. A small C tool makes each mistake.

use rpc_stand_in::{GFX9, Release, StandIn};
use std::process::Command;

const ACCUMULATOR: &str = "
rocprofiler-sdk:
  counters:
    - name: WAVES_ACCUM
      description: Waves, summed over cycles.
      definitions:
        - architectures: [gfx942]
          expression: accumulate(SQ_LEVEL_WAVES, HIGH_RES)
";
const SEVEN_SQ: &str = "SQ_WAVES SQ_INSTS SQ_INSTS_LDS SQ_INSTS_SALU SQ_INSTS_SMEM SQ_INSTS_VALU SQC_ICACHE_REQ";

fn scripted(rocm: &StandIn, mistake: &str, counters: &str) -> Command {
    let mut command = rocm.command(rocm.app());
    command.env("ROCP_TOOL_LIBRARIES", StandIn::scripted_tool());
    command.env("SCRIPTED_TOOL", mistake).env("SCRIPTED_COUNTERS", counters);
    command
}

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_aborts(command: &mut Command, reason: &str) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code().is_none() && message.contains(reason), "{}: {message}", output.status);
}

fn values(text: &str, counter: &str) -> Vec<u64> {
    text.lines().filter_map(|line| line.strip_prefix(counter)?.strip_prefix('=')?.parse().ok()).collect()
}

#[test]
fn a_misplaced_or_malformed_call_gets_the_real_status() {
    for (mistake, failure) in [
        ("none", ""),
        ("dirty-context", "create_context 13\n"),
        ("late-context", "create_context 16\n"),
        ("large-agent", "query_available_agents 18\n"),
        ("agent-version-0", "query_available_agents 19\n"),
        ("service-twice", "configure_callback_tracing_service 15\n"),
        ("late-definitions", "load_counter_definition 1\n"),
        ("second-counting", "start_context 12\n"),
        ("stop-twice", "stop_context 2\n"),
    ] {
        assert_eq!(printed(scripted(&StandIn::new(), mistake, "SQ_WAVES").arg("start")), failure, "{mistake}");
    }
}

#[test]
fn what_aborts_or_hangs_the_real_sdk_aborts_with_the_reason() {
    for (mistake, steps, reason) in [
        ("early-context", "start", "before initialize"),
        ("small-result", "start", "has size 24"),
        ("unknown-config", "saxpy", "unknown config"),
        ("early-start", "fork join", "a fork with counting on"),
        ("stop-on-enter", "saxpy", "half enqueued"),
        ("stop-on-records", "saxpy sync", "its own record callback"),
        ("stop-on-exit", "saxpy", "in mid-run"),
        ("late-start", "saxpy", "with kernels in flight"),
        ("none", "handshake", "were serialised"),
    ] {
        assert_aborts(scripted(&StandIn::new(), mistake, "SQ_WAVES").args(steps.split(' ')), reason);
    }
}

#[test]
fn a_child_that_is_forked_while_counting_hangs_at_its_exit() {
    let output =
        scripted(&StandIn::new(), "none", "SQ_WAVES").args(["saxpy", "sync", "fork", "join"]).output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("a forked child waits"));
}

#[test]
fn a_tool_that_names_itself_as_in_rocm_7_corrupts_rocm_6s_client_id() {
    assert_aborts(&mut scripted(&StandIn::new().release(Release::Rocm6_4), "none", ""), "another version's layout");
}

#[test]
fn each_block_takes_as_many_counters_as_it_has_slots_and_no_more() {
    let overfull = [
        &format!("{SEVEN_SQ} SQ_CYCLES SQ_ITEMS"),
        "SPI_CSN_BUSY SPI_CSN_WAVE SPI_SWC_CSC_WR SPI_VWC_CSC_WR SPI_RA_REQ_NO_ALLOC SPI_RA_RES_STALL_CSN SPI_RA_TMP_STALL_CSN",
        "TCC_HIT TCC_MISS TCC_REQ TCC_READ TCC_WRITE_sum",
        "TCP_GATE_EN1 TCP_GATE_EN2 TCP_TOTAL_READ TCP_TOTAL_WRITE TCP_VOLATILE",
        "TA_TA_BUSY TA_FLAT_WAVEFRONTS TA_TOTAL_WAVEFRONTS",
        "TD_TD_BUSY TD_TC_STALL TD_LOAD_WAVEFRONT",
        "CPC_CPC_STAT_BUSY CPC_CPC_STAT_IDLE CPC_CPC_STAT_STALL",
        "CPF_CPF_STAT_BUSY CPF_CPF_STAT_IDLE CPF_CPF_STAT_STALL",
        "GRBM_COUNT GRBM_GUI_ACTIVE GRBM_SPI_BUSY",
    ];
    for (rocm, counters) in GFX9.iter().flat_map(|gpu| overfull.map(|it| (StandIn::new().gpus(&[gpu]), it))) {
        assert_eq!(printed(&mut scripted(&rocm, "none", counters.rsplit_once(' ').unwrap().0)), "");
        assert_eq!(printed(&mut scripted(&rocm, "none", counters)), "create_counter_config 38\n");
    }
}

#[test]
fn a_counter_of_another_architecture_is_unknown() {
    let status = |gpu| printed(&mut scripted(&StandIn::new().gpus(&[gpu]), "none", "TCC_EA_RDREQ"));
    assert_eq!(status("gfx90a"), "");
    assert_eq!(status("gfx942"), "create_counter_config 8\n");
    assert_eq!(status("gfx1036"), "iterate_agent_supported_counters 39\n");
}

#[test]
fn a_config_that_is_not_reset_is_merged_into_the_next() {
    let counters = "GRBM_COUNT GRBM_GUI_ACTIVE GRBM_SPI_BUSY";
    assert_eq!(printed(&mut scripted(&StandIn::new(), "reused-config", counters)), "create_counter_config 38\n");
}

#[test]
fn an_accumulator_passes_the_slot_check_as_one_and_aborts_the_first_dispatch_as_two() {
    let mut command = scripted(&StandIn::new(), "none", &format!("{SEVEN_SQ} WAVES_ACCUM"));
    assert_eq!(printed(command.env("SCRIPTED_DEFINITIONS", ACCUMULATOR)), "");
    assert_aborts(command.arg("saxpy"), "two slots");
}

#[test]
fn a_counter_and_its_accumulator_in_one_config_are_mixed() {
    let run = |counters| {
        printed(scripted(&StandIn::new(), "none", counters).env("SCRIPTED_DEFINITIONS", ACCUMULATOR).arg("saxpy"))
    };
    // 8 waves on each of 304 CUs, for 16,000 ns at 2.1 GHz.
    assert_eq!(values(&run("WAVES_ACCUM"), "WAVES_ACCUM").iter().sum::<u64>(), 8 * 304 * 33_600);
    let mixed = run("WAVES_ACCUM SQ_LEVEL_WAVES");
    assert_eq!(values(&mixed, "WAVES_ACCUM").len(), 2 * 32);
    assert_eq!(values(&mixed, "WAVES_ACCUM"), values(&mixed, "SQ_LEVEL_WAVES"));
}

#[test]
fn a_bad_definition_aborts() {
    for (from, to, reason) in [
        ("SQ_LEVEL_WAVES", "TCC_HIT", "outside the SQ block"),
        ("SQ_LEVEL_WAVES", "SQ_NONSENSE", "not a raw counter"),
        ("description", "about", "no description"),
        ("expression: accumulate(SQ_LEVEL_WAVES, HIGH_RES)", "block: SQ\n          event: 9999", "invalid event"),
    ] {
        let mut command = scripted(&StandIn::new(), "none", "SQ_WAVES");
        assert_aborts(command.env("SCRIPTED_DEFINITIONS", ACCUMULATOR.replace(from, to)), reason);
    }
}

#[test]
fn a_counter_comes_as_one_record_for_each_instance() {
    let text = printed(scripted(&StandIn::new(), "none", "SQ_WAVES TCC_MISS GRBM_GUI_ACTIVE").arg("saxpy"));
    assert_eq!(values(&text, "SQ_WAVES"), [16_000 / 32; 32]);
    assert_eq!(values(&text, "TCC_MISS"), [16_000 * 8 / 128; 128]);
    assert_eq!(values(&text, "GRBM_GUI_ACTIVE"), [33_600; 8]);
}

#[test]
fn handles_differ_between_processes() {
    let handles: Vec<_> = (0..4).map(|_| printed(&mut scripted(&StandIn::new(), "handles", "SQ_WAVES"))).collect();
    assert!(handles.iter().any(|handle| *handle != handles[0]));
}

#[test]
fn rocm_7_0_drops_the_last_tool_of_a_list_unless_a_colon_ends_it() {
    let tool = StandIn::scripted_tool().display().to_string();
    let loads = |list| !printed(scripted(&StandIn::new(), "handles", "").env("ROCP_TOOL_LIBRARIES", list)).is_empty();
    assert!(!loads(format!(":{tool}")));
    assert!(loads(format!(":{tool}:")));
}
