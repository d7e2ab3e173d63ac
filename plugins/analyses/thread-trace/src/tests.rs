use rpc_plugin_api::classes::{ControlFlow, InstructionTraits, Property, Wait};
use rpc_plugin_api::samples::{Frame, Function, Instruction};
use rpc_plugin_api::values::Value;
use rpc_plugin_api::views::Body;
use rpc_plugin_api::{Workload, check_view};
use rpc_sampled_code::Sources;

use crate::comparison::{Pair, Side};
use crate::findings::{cause_of, findings};
use crate::profile::Profile;
use crate::tables::Tables;
use crate::trace::{Life, Totals, Trace};
use crate::waves::{Execution, Wave};

/// `load` raises the counter V, and `lds` L. `wait V 1 L 0` waits on both, and `back 2` may go two instructions back.
fn traits(text: &str) -> InstructionTraits {
    let of_kind = |kind: &str| InstructionTraits { kind: Some(kind.into()), ..InstructionTraits::default() };
    let property = |name: &str, value: &str| vec![Property { name: name.into(), value: value.into() }];
    let wait = |pair: &[&str]| Wait { counter: pair[0].into(), spared: pair[1].parse().unwrap() };
    match Vec::from_iter(text.split(' ')).as_slice() {
        ["load"] => InstructionTraits { raises: vec!["V".into()], ..of_kind("FLAT") },
        ["lds"] => InstructionTraits {
            raises: vec!["L".into()],
            properties: property("done_within_cycles", "100"),
            ..of_kind("LDS")
        },
        ["wait", pairs @ ..] => InstructionTraits { waits: pairs.chunks(2).map(wait).collect(), ..of_kind("OTHER") },
        ["mfma"] => InstructionTraits { properties: property("matrix_cycles", "16"), ..of_kind("MATRIX") },
        ["wmma"] => of_kind("MATRIX"),
        ["barrier"] => of_kind("BARRIER"),
        ["back", count] => {
            let target_distance = Some(-4 * count.parse::<i64>().unwrap());
            InstructionTraits { flow: ControlFlow::Branch, target_distance, ..of_kind("BRANCH") }
        }
        ["end"] => InstructionTraits { flow: ControlFlow::Exit, ..of_kind("OTHER") },
        _ => of_kind("VALU"),
    }
}

/// A wave's SIMD and start, and its executions one after another as step, stall and cycles of work.
type Run<'a> = (u32, u64, &'a [(u32, u32, u32)]);

fn wave(&(simd, begin, executed): &Run) -> Wave {
    let mut now = 0;
    let execution = |&(step, stall, work): &(u32, u32, u32)| {
        now += stall + work;
        Execution { step, attempt: now - stall - work, issue: now - work, end: now }
    };
    let executions = executed.iter().map(execution).collect();
    Wave { life: Life { simd: [0, 1, simd], begin, end: begin + u64::from(now) }, executions }
}

fn workload(program: &str) -> Workload {
    let known_instructions = program.split("; ").map(|text| (text.to_owned(), traits(text))).collect();
    Workload { known_instructions, sources: vec![("/src/k.hip".into(), None)], ..Workload::default() }
}

/// Step N stands on line N + 1.
fn trace(program: &str, runs: &[Run]) -> Trace {
    let instruction = |(at, text): (u32, &str)| Instruction {
        offset: Some(256 + 4 * u64::from(at)),
        text: Some(text.into()),
        frames: vec![Frame { source: 0, line: Some(at + 1) }],
        tally: None,
    };
    let instructions: Vec<_> = (0..).zip(program.split("; ")).map(instruction).collect();
    let total = |at: usize| {
        let own = runs.iter().flat_map(|run| run.2).filter(|(step, ..)| *step as usize == at);
        own.map(|&(_, stall, work)| Totals { hits: 1, latency: (stall + work).into(), stall: stall.into(), idle: 0 })
            .sum()
    };
    let totals = (0..instructions.len()).map(total).collect();
    let function = Function { code_object: 0, code_object_id: None, pid: None, name: Some("k".into()), instructions };
    let mut trace = Trace::of_code(&workload(program), vec![function], totals);
    trace.lives = runs.iter().map(|run| wave(run).life).collect();
    trace
}

/// Only the first `with_files` waves can be read.
fn partial_profile(program: &str, runs: &[Run], with_files: usize) -> Profile {
    let read = |(at, run)| if at < with_files { wave(run) } else { Wave { executions: Vec::new(), ..wave(run) } };
    Profile::new(trace(program, runs), |_, _| runs.iter().enumerate().map(read).collect())
}

fn profile(program: &str, runs: &[Run]) -> Profile {
    partial_profile(program, runs, runs.len())
}

fn rounded(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    values.into_iter().map(|value| (value * 1e6).round() / 1e6).collect()
}

fn titles(program: &str, profile: &Profile) -> String {
    let workload = workload(program);
    let found = findings(&workload, profile, &Sources::of(&workload), true);
    found.into_iter().map(|(title, _)| title).collect::<Vec<_>>().join("\n")
}

#[test]
fn two_waves_that_wait_at_once_leave_the_simd_idle_once() {
    let both = [(0, 0, 10), (1, 90, 0)];
    let profile = profile("load; wait V 0", &[(0, 0, &both), (0, 0, &both)]);
    assert_eq!(profile.trace.totals().latency, 200);
    assert_eq!((rounded(profile.cost.clone()), rounded(profile.blame.clone())), (vec![0.0, 90.0], vec![90.0, 0.0]));
}

#[test]
fn a_long_wait_that_another_wave_hides_ranks_below_a_short_one_that_none_does() {
    let program = "load; wait V 0; load; wait V 0; add";
    let waiting = [(0, 0, 5), (1, 150, 0), (2, 0, 5), (3, 40, 0)];
    let profile = profile(program, &[(0, 0, &waiting), (0, 5, &[(4, 0, 150)])]);
    assert_eq!(profile.waits(), [3, 1]);
    assert_eq!([1, 3].map(|at| profile.hidden(&[at]).as_number()), [Some(100.0), Some(0.0)]);
    assert_eq!(profile.idle_percent().as_number(), Some(20.0));
    assert!(
        titles(program, &profile).contains("wait V 0 at k.hip:4, with 20% of SIMD time. It waits for load at k.hip:3")
    );
}

#[test]
fn a_wait_is_charged_to_the_loads_that_it_does_not_spare() {
    let executed = [(0, 0, 4), (1, 0, 4), (2, 0, 4), (3, 60, 0), (4, 28, 0)];
    let profile = profile("load; load; load; wait V 1; wait V 0", &[(0, 0, &executed)]);
    assert_eq!(rounded(profile.blame), [30.0, 30.0, 28.0, 0.0, 0.0]);
}

#[test]
fn the_lds_shares_a_long_wait_only_for_as_long_as_it_can_take() {
    // The read issues at 10, and is over by 110. That is the first 90 cycles of the wait, of which it gets half.
    let profile = profile("load; lds; wait V 0 L 0", &[(0, 0, &[(0, 0, 10), (1, 0, 10), (2, 980, 0)])]);
    assert_eq!(rounded(profile.blame), [93.5, 4.5, 0.0]);
}

#[test]
fn a_barrier_is_charged_to_the_load_that_the_last_wave_waited_for() {
    let program = "load; wait V 0; barrier";
    let (early, late) = ([(0, 0, 10), (1, 10, 0), (2, 80, 0)], [(0, 0, 10), (1, 80, 0), (2, 10, 0)]);
    let profile = profile(program, &[(0, 0, &early), (1, 0, &late)]);
    // Of 200 cycles, the waits have 90, and the first wave spends 70 at the barrier before the second arrives.
    assert_eq!(rounded(profile.blame.clone()), [80.0, 0.0, 10.0]);
    assert_eq!(
        cause_of(&profile, 2, &Sources::of(&workload(program))),
        "the last wave, which is held up by load at k.hip:1"
    );
}

#[test]
fn waves_that_leave_a_barrier_at_different_times_are_not_blamed_for_each_other() {
    let (one, other) = ([(0, 0, 10), (1, 90, 0)], [(0, 0, 60), (1, 140, 0)]);
    assert_eq!(profile("add; barrier", &[(0, 0, &one), (1, 0, &other)]).blame[0], 0.0);
}

const LOOP: &str = "add; mfma; load; wait V 0; back 3; end";
const TWO_ROUNDS: [(u32, u32, u32); 10] =
    [(0, 96, 4), (1, 0, 4), (2, 0, 4), (3, 52, 0), (4, 0, 4), (1, 0, 4), (2, 0, 4), (3, 52, 0), (4, 0, 4), (5, 0, 4)];

#[test]
fn the_matrix_core_is_measured_in_the_hot_loop_and_hides_a_wait_while_it_runs() {
    let profile = profile(LOOP, &[(0, 0, &TWO_ROUNDS)]);
    assert_eq!(profile.trace.loops[profile.hot_loop.unwrap()].members, [1, 2, 3, 4]);
    assert_eq!(profile.matrix_use().as_number(), Some(100.0 * 2.0 * 16.0 / 128.0));
    assert_eq!(rounded(profile.hidden(&[3]).as_number()), rounded([100.0 * 2.0 * 8.0 / 104.0]));
}

#[test]
fn a_matrix_instruction_of_unknown_length_gives_no_figure() {
    let cell = profile("wmma", &[(0, 0, &[(0, 0, 4)])]).matrix_use();
    assert!(matches!(cell.value, Value::Missing(missing) if missing.reason.contains("wmma")));
}

#[test]
fn with_a_wave_missing_nothing_is_called_exposed_and_the_matrix_use_is_an_estimate() {
    let profile = partial_profile(LOOP, &[(0, 0, &TWO_ROUNDS), (0, 0, &TWO_ROUNDS)], 1);
    assert!(profile.exposure.as_ref().is_err_and(|reason| reason.contains("1 of 2 waves")));
    let matrix = profile.matrix_use();
    assert_eq!((rounded(matrix.as_number()), matrix.flag.is_some()), (vec![100.0 * 4.0 * 16.0 / 128.0], true));
}

#[test]
fn waves_that_only_the_totals_know_of_leave_the_simds_time_unknown() {
    let mut trace = trace(LOOP, &[(0, 0, &TWO_ROUNDS), (0, 0, &TWO_ROUNDS)]);
    trace.lives.pop();
    let profile = Profile::new(trace, |_, _| vec![wave(&(0, 0, &TWO_ROUNDS))]);
    assert_eq!((profile.trace.wave_count(), profile.trace.simd_cycles()), (2, None));
    assert!(profile.exposure.is_err() && titles(LOOP, &profile).contains("do not add up"));
}

#[test]
fn totals_alone_still_name_the_load_and_what_precedes_a_barrier() {
    let program = "add; barrier; load; wait V 0; barrier";
    let mut trace = trace(program, &[(0, 0, &[(0, 0, 50), (1, 10, 0), (2, 0, 10), (3, 30, 0), (4, 100, 0)])]);
    trace.lives.clear();
    let profile = Profile::new(trace, |_, _| Vec::new());
    assert_eq!(rounded(profile.blame.clone()), [25.0, 5.0, 20.0, 0.0, 50.0]);
    assert!(titles(program, &profile).contains(
        "50% of all latency. It waits for other waves, which on their way lose the most cycles to load at k.hip:3"
    ));
}

#[test]
fn a_wave_without_its_end_is_taken_for_a_full_buffer() {
    let profile = profile(LOOP, &[(0, 0, &TWO_ROUNDS), (1, 0, &TWO_ROUNDS[..4])]);
    assert!(titles(LOOP, &profile).contains("lacks the end of 1 of its 2 waves"));
}

#[test]
fn a_busy_simd_gets_advice_on_its_work_and_not_on_its_waits() {
    let program = "load; wait V 0; add";
    let profile = profile(program, &[(0, 0, &[(0, 0, 10), (1, 10, 0), (2, 0, 90)])]);
    assert!(titles(program, &profile).contains("add at k.hip:3: 90% of the SIMDs' work"));
}

#[test]
fn every_table_and_the_listing_are_well_formed() {
    let (workload, profiles) =
        (workload(LOOP), [1, 0].map(|files| partial_profile(LOOP, &[(0, 0, &TWO_ROUNDS)], files)));
    let sources = Sources::of(&workload);
    let mut views = Tables { profiles: &profiles, sources: &sources, rows: 3 }.all(2);
    views.push(crate::listing::view(&profiles[0], &sources, 2));
    let ids: Vec<_> = views.iter().map(|view| view.id.trim_start_matches("thread-trace.")).collect();
    assert_eq!(ids, ["traces", "waits", "lines", "instructions", "loops", "kinds", "listing"]);
    assert_eq!(views.iter().try_for_each(check_view), Ok(()));
}

#[test]
fn traces_compare_for_one_wave_and_a_moved_line_is_found_by_its_text() {
    let with_source =
        |text: &str| Workload { sources: vec![("/src/k.hip".into(), Some(text.into()))], ..Workload::default() };
    let (before, after) = (with_source("x = *p;\nuse(x);\n"), with_source("// new\nx = *p;\nuse(x);\n"));
    let (slow, fast) = ([(0, 0, 10), (1, 90, 0)], [(1, 0, 10), (2, 70, 0)]);
    let old = trace("load; wait V 0", &[(0, 0, &slow)]);
    let new = trace("add; load; wait V 0", &[(0, 0, &fast), (1, 0, &fast)]);
    let (old_sources, new_sources) = (Sources::of(&before), Sources::of(&after));
    let sides = [Side::new(&old, &old_sources), Side::new(&new, &new_sources)];
    let views = Pair { id: "id".into(), section: "", sides }.views(10);
    assert!(views[0].title.ends_with("takes 20% less SIMD time"));
    let Body::Table(lines) = &views[1].body else { panic!("the lines come second") };
    let changes: Vec<_> = lines.rows.iter().map(|row| (row.name.as_str(), row.cells[5].as_number())).collect();
    assert_eq!(changes, [("k.hip:2 → k.hip:3", Some(-20.0)), ("k.hip:1 → k.hip:2", Some(0.0))]);
}
