//! Finds the memory operations that a wait instruction waits for.
//!
//! A counter's operations end in the order in which they began, so a wait for a count of `n` waits for all but the
//! last `n`. Every path to the wait is walked backwards, up to where an earlier wait has settled what came before it.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::Workload;
use rpc_plugin_api::classes::{ControlFlow, InstructionTraits, Wait};
use rpc_plugin_api::samples::Function;

use crate::traits_of;

/// What one wait may cost. Compiled code needs a few hundred.
const MOST_STEPS: usize = 100_000;

pub struct Waits {
    steps: Vec<InstructionTraits>,
    /// For each instruction that branches go to, those branches.
    branches: BTreeMap<usize, Vec<usize>>,
}

/// A path, walked backwards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Walk {
    /// The last instruction that was looked at.
    at: usize,
    /// How many more operations the wait does not wait for.
    spared: u32,
    /// How many more may be under way, once an earlier wait has set a bound.
    under_way: Option<u32>,
}

/// Whether what is under way at it still is at the next instruction. A called function starts by waiting for all.
fn falls_through(step: &InstructionTraits) -> bool {
    matches!(step.flow, ControlFlow::Next | ControlFlow::Branch)
}

impl Waits {
    /// None unless all of the function's instructions are known.
    pub fn of(workload: &Workload, function: &Function) -> Option<Self> {
        function.name.as_ref()?;
        let steps = traits_of(workload, function).into_iter().collect::<Option<_>>()?;
        let (instructions, mut waits) = (&function.instructions, Self { steps, branches: BTreeMap::new() });
        for (at, instruction) in instructions.iter().enumerate() {
            let (offset, step) = (instruction.offset?, &waits.steps[at]);
            let distance = step.target_distance.filter(|_| step.flow != ControlFlow::Call);
            let target = distance.and_then(|distance| offset.checked_add_signed(distance));
            if let Ok(target) = instructions.binary_search_by_key(&target, |it| it.offset) {
                waits.branches.entry(target).or_default().push(at);
            }
        }
        Some(waits)
    }

    /// The positions of the operations that the instruction at a position may wait for. Empty if it is no wait.
    pub fn behind(&self, wait: usize) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        for Wait { counter, spared } in &self.steps[wait].waits {
            let (mut open, mut seen) = (vec![Walk { at: wait, spared: *spared, under_way: None }], BTreeSet::new());
            for _ in 0..MOST_STEPS {
                let Some(walk) = open.pop() else { break };
                let branches = self.branches.get(&walk.at);
                // Paths part only where branches meet, and every loop has such a place.
                if branches.is_some() && !seen.insert(walk) {
                    continue;
                }
                let previous = walk.at.checked_sub(1).filter(|&at| falls_through(&self.steps[at]));
                for at in branches.into_iter().flatten().copied().chain(previous) {
                    open.extend(self.past(Walk { at, ..walk }, counter, &mut found));
                }
            }
        }
        found
    }

    /// Looks at the walk's instruction. None where nothing before it can be waited for.
    fn past(&self, mut walk: Walk, counter: &String, found: &mut BTreeSet<usize>) -> Option<Walk> {
        let step = &self.steps[walk.at];
        if step.raises.contains(counter) {
            found.extend((walk.spared == 0).then_some(walk.at));
            (walk.spared, walk.under_way) = (walk.spared.saturating_sub(1), walk.under_way.map(|count| count - 1));
        }
        for &Wait { spared: left, .. } in step.waits.iter().filter(|wait| wait.counter == *counter) {
            walk.under_way = Some(walk.under_way.map_or(left, |count| count.min(left)));
        }
        walk.under_way.is_none_or(|count| count > walk.spared).then_some(walk)
    }
}

#[cfg(test)]
mod tests {
    use rpc_plugin_api::samples::Instruction;

    use super::*;

    /// `use A` raises the counter A, `wait A 1 B 0` waits on two, and `branch -2` may go two instructions back.
    fn traits(text: &str) -> InstructionTraits {
        let unknown = InstructionTraits::default();
        let wait = |pair: &[&str]| Wait { counter: pair[0].into(), spared: pair[1].parse().unwrap() };
        match Vec::from_iter(text.split(' ')).as_slice() {
            ["use", counter] => InstructionTraits { raises: vec![(*counter).into()], ..unknown },
            ["wait", pairs @ ..] => InstructionTraits { waits: pairs.chunks(2).map(wait).collect(), ..unknown },
            ["branch", count] => {
                let target_distance = Some(4 * count.parse::<i64>().unwrap());
                InstructionTraits { flow: ControlFlow::Branch, target_distance, ..unknown }
            }
            ["exit"] => InstructionTraits { flow: ControlFlow::Exit, ..unknown },
            ["call"] => InstructionTraits { flow: ControlFlow::Call, ..unknown },
            _ => unknown,
        }
    }

    /// For each wait in a program of four-byte instructions, the positions that it waits for.
    fn waited(program: &str) -> Vec<Vec<usize>> {
        let texts = || program.split("; ");
        let instruction = |(at, text): (u64, &str)| Instruction {
            offset: Some(256 + 4 * at),
            text: Some(text.into()),
            frames: Vec::new(),
            tally: None,
        };
        let instructions = (0..).zip(texts()).map(instruction).collect();
        let function =
            Function { code_object: 0, code_object_id: None, pid: None, name: Some("k".into()), instructions };
        let known_instructions = texts().map(|text| (text.to_owned(), traits(text))).collect();
        let waits = Waits::of(&Workload { known_instructions, ..Workload::default() }, &function).unwrap();
        let positions = texts().enumerate().filter(|(_, text)| text.starts_with("wait"));
        positions.map(|(at, _)| waits.behind(at).into_iter().collect()).collect()
    }

    #[test]
    fn a_wait_spares_the_youngest_operations_and_leaves_out_those_that_were_waited_for() {
        let program = "use A; use A; use B; use A; wait A 1; use B; wait A 1; wait A 0 B 0";
        assert_eq!(waited(program), [vec![0, 1], vec![], vec![2, 3, 5]]);
    }

    #[test]
    fn a_wait_at_the_top_of_a_loop_waits_for_the_load_before_it_and_for_the_one_at_its_bottom() {
        assert_eq!(waited("use A; wait A 0; add; use A; branch -3"), [vec![0, 3]]);
    }

    #[test]
    fn a_load_on_a_path_that_does_not_reach_the_wait_is_not_waited_for() {
        assert_eq!(waited("use A; branch 3; use A; exit; wait A 0"), [vec![0]]);
    }

    #[test]
    fn a_load_before_a_call_has_ended_when_the_call_returns() {
        assert_eq!(waited("use A; call; use A; wait A 0"), [vec![2]]);
    }
}
