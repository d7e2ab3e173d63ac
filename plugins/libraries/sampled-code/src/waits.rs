//! Finds the memory operations that a wait instruction waits for.
//!
//! A counter's operations end in the order in which they began, so a wait for a count of `n` waits for all but the
//! last `n`. Every path to the wait is walked backwards, up to where an earlier wait has settled what came before it.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::samples::Function;

use crate::isa::{self, Counter};

/// What one wait may cost. Compiled code needs a few hundred.
const MOST_STEPS: usize = 100_000;

struct Step {
    raises: &'static [Counter],
    waits_on: Vec<(Counter, u8)>,
    falls_through: bool,
}

pub struct Waits {
    steps: Vec<Step>,
    /// For each instruction that branches go to, those branches.
    branches: BTreeMap<usize, Vec<usize>>,
}

/// A path, walked backwards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Walk {
    /// The last instruction that was looked at.
    at: usize,
    /// How many more operations the wait does not wait for.
    spared: u8,
    /// How many more may be under way, once an earlier wait has set a bound.
    under_way: Option<u8>,
}

impl Waits {
    /// None unless all of the function's instructions are known.
    pub fn of(function: &Function, arch: Option<&str>) -> Option<Self> {
        function.name.as_ref()?;
        let stores_count_apart = arch.is_some_and(|arch| !arch.starts_with("gfx9"));
        let (instructions, mut waits) = (&function.instructions, Self { steps: Vec::new(), branches: BTreeMap::new() });
        for (at, instruction) in instructions.iter().enumerate() {
            let text = instruction.text.as_deref()?;
            let target = isa::branch_target(text, instruction.offset?);
            if let Ok(target) = instructions.binary_search_by_key(&target, |it| it.offset) {
                waits.branches.entry(target).or_default().push(at);
            }
            let (raises, waits_on) = (isa::raises(text, stores_count_apart), isa::waits_on(text));
            waits.steps.push(Step { raises, waits_on, falls_through: isa::falls_through(text) });
        }
        Some(waits)
    }

    /// The positions of the operations that the instruction at a position may wait for. Empty if it is no wait.
    pub fn behind(&self, wait: usize) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        for &(counter, spared) in &self.steps[wait].waits_on {
            let (mut open, mut seen) = (vec![Walk { at: wait, spared, under_way: None }], BTreeSet::new());
            for _ in 0..MOST_STEPS {
                let Some(walk) = open.pop() else { break };
                let branches = self.branches.get(&walk.at);
                // Paths part only where branches meet, and every loop has such a place.
                if branches.is_some() && !seen.insert(walk) {
                    continue;
                }
                let previous = walk.at.checked_sub(1).filter(|&at| self.steps[at].falls_through);
                for at in branches.into_iter().flatten().copied().chain(previous) {
                    open.extend(self.past(Walk { at, ..walk }, counter, &mut found));
                }
            }
        }
        found
    }

    /// Looks at the walk's instruction. None where nothing before it can be waited for.
    fn past(&self, mut walk: Walk, counter: Counter, found: &mut BTreeSet<usize>) -> Option<Walk> {
        let step = &self.steps[walk.at];
        if step.raises.contains(&counter) {
            found.extend((walk.spared == 0).then_some(walk.at));
            (walk.spared, walk.under_way) = (walk.spared.saturating_sub(1), walk.under_way.map(|count| count - 1));
        }
        for &(_, left) in step.waits_on.iter().filter(|(on, _)| *on == counter) {
            walk.under_way = Some(walk.under_way.map_or(left, |count| count.min(left)));
        }
        walk.under_way.is_none_or(|count| count > walk.spared).then_some(walk)
    }
}

#[cfg(test)]
mod tests {
    use rpc_plugin_api::samples::Instruction;

    use super::*;

    /// For each wait in a program of four-byte instructions, the positions that it waits for.
    fn waited(arch: &str, program: &str) -> Vec<Vec<usize>> {
        let instruction = |(at, text): (u64, &str)| Instruction {
            offset: Some(256 + 4 * at),
            text: Some(text.trim().into()),
            frames: Vec::new(),
            tally: None,
        };
        let instructions = (0..).zip(program.split(';')).map(instruction).collect();
        let function =
            Function { code_object: 0, code_object_id: None, pid: None, name: Some("k".into()), instructions };
        let waits = Waits::of(&function, Some(arch)).unwrap();
        let positions = program.split(';').enumerate().filter(|(_, text)| text.contains("s_wait"));
        positions.map(|(at, _)| waits.behind(at).into_iter().collect()).collect()
    }

    #[test]
    fn a_wait_spares_the_youngest_operations_and_leaves_out_those_that_were_waited_for() {
        let program = "global_load_dword v1; global_load_dword v2; s_load_dword s1; global_load_dword v3;
            s_waitcnt vmcnt(1); ds_read_b32 v4; s_waitcnt vmcnt(1); s_waitcnt vmcnt(0) lgkmcnt(0)";
        assert_eq!(waited("gfx942", program), [vec![0, 1], vec![], vec![2, 3, 5]]);
    }

    #[test]
    fn a_wait_at_the_top_of_a_loop_waits_for_the_load_before_it_and_for_the_one_at_its_bottom() {
        let program =
            "global_load_dword v1; s_waitcnt vmcnt(0); v_add_f32 v2; global_load_dword v1; s_cbranch_scc1 65532";
        assert_eq!(waited("gfx942", program), [vec![0, 3]]);
    }

    #[test]
    fn a_load_on_a_path_that_does_not_reach_the_wait_is_not_waited_for() {
        let program = "global_load_dword v1; s_cbranch_execz 2; global_load_dword v2; s_endpgm; s_waitcnt vmcnt(0)";
        assert_eq!(waited("gfx942", program), [vec![0]]);
    }

    #[test]
    fn a_store_counts_with_the_loads_only_before_rdna() {
        let program = "global_load_dword v1; global_store_dword v2; s_waitcnt vmcnt(1); s_waitcnt_vscnt null, 0x0";
        assert_eq!(waited("gfx90a", program), [vec![0], vec![]]);
        assert_eq!(waited("gfx1151", program), [vec![], vec![1]]);
    }

    #[test]
    fn rdna_4_has_a_counter_for_each_kind_of_memory() {
        let program = "s_load_b32 s1; global_load_b32 v1; global_load_b32 v2; ds_load_b32 v3;
            s_wait_loadcnt_dscnt 0x100; s_wait_kmcnt 0x0";
        assert_eq!(waited("gfx1250", program), [vec![1, 3], vec![0]]);
    }
}
