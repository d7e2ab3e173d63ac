//! Which dispatches are counted, and with which set.

use crate::run::{Recorded, Run, WAVES, counting};
use rpc_stand_in::Release;
use rpc_tool_protocol::{Counting, LaunchRange, Multiplexing, ProblemKind, Selection, Task};

const THREE_SETS: [&str; 3] = ["SQ_WAVES", "SQ_INSTS_SALU", "TCC_MISS"];

fn selection(patterns: &[&str], launches: &[(u64, u64)]) -> Selection {
    Selection {
        kernel_patterns: patterns.iter().map(|&pattern| pattern.into()).collect(),
        kernel_symbols: Vec::new(),
        launches: launches.iter().map(|&(first, last)| LaunchRange { first, last }).collect(),
    }
}

fn selecting(selection: Selection) -> Run {
    Run::new(Task::Count(Counting { selection, ..counting(&["SQ_INSTS_SALU"]) }))
}

fn counted_occurrences(recorded: &Recorded) -> Vec<u64> {
    let counted = recorded.dispatches.iter().filter(|it| recorded.values.contains_key(&it.launch.dispatch_id));
    let mut occurrences: Vec<u64> = counted.map(|it| it.launch.occurrence).collect();
    occurrences.sort_unstable();
    occurrences
}

#[test]
fn a_pattern_is_searched_for_in_the_demangled_name_and_all_else_is_still_timed() {
    for (patterns, counted) in
        [(&["stencil<double"][..], &[2][..]), (&["^tables::", "gemm"], &[3, 4]), (&["Pf"], &[]), (&["^_Z5saxpy"], &[1])]
    {
        let recorded = selecting(selection(patterns, &[])).single("saxpy stencil hash gemm");
        assert_eq!((recorded.counted_ids(), recorded.timed(), recorded.problems()), (counted.to_vec(), 4, vec![]));
    }
}

#[test]
fn exact_symbols_select_whole_names_only() {
    let kernel_symbols = vec!["_Z5saxpyfPKfPf".into(), "gemm".into()];
    assert_eq!(selecting(Selection { kernel_symbols, ..Selection::default() }).single("gemm saxpy").counted_ids(), [2]);
}

#[test]
fn a_range_counts_the_launches_of_each_kernel_from_one() {
    let recorded = selecting(selection(&[], &[(2, 3), (6, 6)])).single("saxpy:7,ramp gemm:2,ramp");
    assert_eq!(recorded.counted_ids(), [2, 3, 6, 9]);
    assert_eq!(recorded.column("SQ_INSTS_SALU"), [2.0, 3.0, 6.0, 2.0].map(|launch| launch * 8.0 * WAVES));
}

#[test]
fn a_pattern_that_does_not_compile_is_reported_and_the_application_runs() {
    assert_eq!(selecting(selection(&["("], &[])).single("saxpy").problems(), [ProblemKind::BadRequest]);
}

#[test]
fn counting_is_switched_on_once_and_off_at_the_exit_whatever_is_selected() {
    for release in [Release::Rocm7_0, Release::Rocm7_13] {
        let run = selecting(selection(&["gemm"], &[(300, 301), (900, 900)])).on(|rocm| rocm.release(release));
        assert_eq!(run.single("--lazy saxpy gemm:1000,graph pause saxpy resume").counted_ids(), [301, 302, 901]);
        assert_eq!((run.report().serialised, run.report().switches), (1002, 2));
    }
}

#[test]
fn no_selected_launch_is_missed_when_many_threads_launch() {
    let run = selecting(selection(&["saxpy"], &[(2, 3), (1000, 1001), (3000, 3000)]));
    let recorded = run.single("saxpy:500,threads=8");
    assert_eq!(counted_occurrences(&recorded), [2, 3, 1000, 1001, 3000]);
    assert_eq!((recorded.timed(), recorded.problems()), (4000, vec![]));
}

#[test]
fn multiplexing_rotates_the_sets_over_launches_of_one_shape_or_of_one_name() {
    let sets = |multiplexing| {
        let run = Run::new(Task::Count(Counting { multiplexing, ..counting(&THREE_SETS) }));
        run.single("--rounds=2 saxpy:2 saxpy,grid=64 gemm").sets()
    };
    assert_eq!(sets(Multiplexing::KernelLaunchParams), [0, 1, 0, 0, 2, 0, 1, 1].map(Some));
    assert_eq!(sets(Multiplexing::Kernel), [0, 1, 2, 0, 0, 1, 2, 1].map(Some));
}

#[test]
fn each_gpu_has_a_rotation_of_its_own() {
    let run = Run::counting(&THREE_SETS[..2]).on(|rocm| rocm.gpus(&["gfx942", "gfx942"]));
    assert_eq!(run.single("--rounds=2 saxpy saxpy,gpu=1").sets(), [0, 0, 1, 1].map(Some));
}

#[test]
fn only_selected_launches_take_a_turn_and_each_has_its_own_sets_values() {
    let run = Run::new(Task::Count(Counting { selection: selection(&[], &[(3, 5)]), ..counting(&THREE_SETS) }));
    let recorded = run.single("saxpy:6");
    assert_eq!(recorded.sets(), [None, None, Some(0), Some(1), Some(2), None]);
    assert_eq!(recorded.values[&3]["SQ_WAVES"], WAVES);
    assert_eq!(recorded.values[&4]["SQ_INSTS_SALU"], 8.0 * WAVES);
    assert_eq!(recorded.values[&5]["TCC_MISS"], 8.0 * WAVES);
}

#[test]
fn threads_share_a_rotation_evenly() {
    let recorded = Run::counting(&THREE_SETS).single("saxpy:375,threads=8");
    assert_eq!(THREE_SETS.map(|name| recorded.column(name).len()), [1000; 3]);
    assert!(recorded.dispatches.iter().map(|it| it.launch.dispatch_id).eq(1..=3000));
}
