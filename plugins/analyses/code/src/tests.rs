//! Live registers and their lines, in programs of a made-up instruction set. Instruction `n` is on line `n + 1`.

use rpc_plugin_api::classes::{ControlFlow, InstructionTraits, Property};
use rpc_plugin_api::samples::Frame;

use super::*;
use crate::liveness::Liveness;

/// `branch 2` may go to position 2. `mystery` is unknown, and the other verbs say what they write.
fn traits(position: usize, operation: &str) -> InstructionTraits {
    let (verb, rest) = operation.split_once(' ').unwrap_or((operation, ""));
    let properties: &[(&str, &str)] = match verb {
        "mystery" => &[],
        "set" => &[("writes", "first")],
        "move" => &[("writes", "first"), ("copies", "yes")],
        "update" | "swap" | "low_half" | "high_half" => &[("writes", verb)],
        "call" => &[("writes", "nothing"), ("doubt", "calls a function")],
        "spill" | "buffer_spill" => &[("writes", "nothing"), ("access", "store"), ("memory", "scratch")],
        "buffer_store" => &[("writes", "nothing"), ("access", "store"), ("memory", "global")],
        "buffer_load" => &[("writes", "first"), ("access", "load"), ("memory", "global"), ("bytes", "4")],
        _ => &[("writes", "nothing")],
    };
    InstructionTraits {
        flow: if verb == "branch" { ControlFlow::Branch } else { ControlFlow::Next },
        target_distance: rest.parse::<i64>().ok().map(|target| 4 * (target - position as i64)),
        properties: properties
            .iter()
            .map(|(name, value)| Property { name: (*name).into(), value: (*value).into() })
            .collect(),
        ..InstructionTraits::default()
    }
}

fn program(listing: &str) -> Program {
    let texts: Vec<_> = listing.split("; ").collect();
    let mut workload =
        Workload { sources: vec![("k.hip".into(), None)], ..Workload::default() }.with_function("k", &texts);
    for (position, instruction) in workload.code[0].instructions.iter_mut().enumerate() {
        instruction.frames = vec![Frame { source: 0, line: Some(position as u32 + 1) }];
        workload
            .known_instructions
            .extend(texts[position].split(" :: ").map(|it| (it.to_owned(), traits(position, it))));
    }
    Program::read(&workload, &Sources::of(&workload), 0, 0, true)
}

fn alive(listing: &str) -> Vec<u32> {
    Liveness::of(&program(listing)).counts.iter().map(|count| count.total()).collect()
}

/// Each line that holds registers at the peak, with their number and the line that reads them next.
fn holders(listing: &str) -> Vec<(u32, u32, u32)> {
    let program = program(listing);
    let number = |line: Option<rpc_sampled_code::Line>| line.map_or(0, |line| line.number);
    let found = holders::at_peak(&program, &Liveness::of(&program));
    found.iter().map(|it| (number(it.line), it.registers, number(it.next_read))).collect()
}

#[test]
fn a_register_is_alive_from_its_write_to_its_last_read() {
    assert_eq!(alive("set v[4:7], v0; set a[0:1]; use v[4:5]; set v4, a0; use v4, a1"), [4, 4, 2, 2, 0]);
}

#[test]
fn what_the_next_round_of_a_loop_reads_stays_alive_through_all_of_it() {
    assert_eq!(alive("set v5; set v6, v5; use v6; branch 1; end"), [1, 2, 1, 1, 0]);
}

#[test]
fn an_update_keeps_the_old_value_alive_and_a_plain_write_does_not() {
    assert_eq!(alive("set v5; use v5; update v5; use v5"), [1, 1, 1, 0]);
    assert_eq!(alive("set v5; use v5; set v5; use v5"), [1, 0, 1, 0]);
    assert_eq!(alive("set v[5:6]; nop; swap v5, v6; use v5"), [2, 2, 2, 0]);
}

#[test]
fn writing_one_half_of_a_register_leaves_the_other_alive() {
    assert_eq!(alive("low_half v5; nop; high_half v5; use v5"), [1, 1, 1, 0]);
    assert_eq!(alive("set v5; use v5; low_half v5; high_half v5; use v5"), [1, 0, 1, 1, 0]);
}

#[test]
fn both_operations_of_a_dual_instruction_read_before_either_writes() {
    assert_eq!(alive("set v5; nop; set v5, 1 :: set v6, v5; use v5, v6"), [1, 1, 2, 0]);
}

#[test]
fn a_result_of_an_if_is_not_alive_before_it_although_both_sides_can_be_skipped() {
    assert_eq!(alive("nop; branch 3; set v5; branch 5; set v5; use v5"), [0, 0, 1, 1, 1, 0]);
}

#[test]
fn the_peak_is_charged_to_the_lines_that_made_its_values_even_after_they_were_moved() {
    let listing = "set v[8:15]; move a[0:7], v[8:15]; set v[4:6]; use v[4:6]; use a[0:7]";
    assert_eq!(holders(listing), [(1, 8, 5), (3, 3, 4)]);
}

#[test]
fn a_sum_is_charged_to_the_line_that_adds_to_it_and_not_to_the_one_that_clears_it() {
    let listing = "set v[8:11]; set v[4:5]; update v[8:11], v[4:5]; branch 1; use v[8:11]";
    assert_eq!(holders(listing), [(3, 4, 3), (2, 2, 3)]);
}

#[test]
fn whatever_hides_a_use_of_registers_makes_the_result_approximate() {
    assert_eq!(program("set v5; use v5").doubts, [""; 0]);
    let doubts = program("mystery v5, v0; call; branch 9").doubts;
    let unknown = "has instructions that the pack does not know (mystery)";
    assert_eq!(doubts, [unknown, "calls a function", "branches out of its own code"]);
}

#[test]
fn spills_in_loops_come_first_and_a_buffer_that_holds_spills_is_scratch() {
    let listing = "buffer_spill v0, off, s[8:11]; buffer_load v4, v0, s[0:3]; buffer_load v5, v0, s[8:11]; branch 1";
    let program = program(listing);
    let sites = |sites: Vec<accesses::Site>| -> Vec<_> {
        sites.iter().map(|it| (it.line.unwrap().number, it.depth, it.stores, it.loads)).collect()
    };
    assert_eq!(sites(accesses::of_scratch(&program)), [(3, 1, 0, 1), (1, 0, 1, 0)]);
    assert_eq!(sites(accesses::narrow_loads(&program, 0..4)), [(2, 1, 0, 1)]);
}

#[test]
fn the_deepest_loop_is_the_hottest_until_samples_say_otherwise() {
    let mut program = program("nop; nop; nop; branch 2; branch 0; end");
    let heads = |program: &Program| Vec::from_iter(hot_loops::of(program).iter().map(|it| (it.head, it.own.len())));
    assert_eq!(heads(&program), [(2, 2), (0, 3)]);
    program.instructions[1].weight = 1;
    assert_eq!(heads(&program), [(0, 3), (2, 2)]);
}

#[test]
fn the_only_buffer_of_a_kernel_with_scratch_is_that_scratch() {
    let count = |listing| accesses::of_scratch(&program(listing)).len();
    assert_eq!(count("buffer_store v4, v0, s[0:3]; buffer_load v4, v1, s[0:3]"), 2);
    assert_eq!(count("buffer_store v4, v0, s[0:3]; buffer_load v4, v1, s[4:7]"), 0);
}
