//! A function's loops.
//!
//! Every loop has a backward branch, but not every backward branch closes a loop: compilers also move rare code to the
//! end, and jump back from there. So a loop is the blocks that a backward branch's target reaches and is reached from.

use std::collections::BTreeSet;

use crate::flow::{Block, Flow};

/// Compiled code stays far below this. Deeper loops count as part of the one around them.
const DEEPEST: u32 = 32;

#[derive(Debug, Clone, PartialEq)]
pub struct Loop {
    /// The position of the instruction at which it is entered, which runs once in each round.
    pub head: usize,
    /// The positions of its instructions, ascending, with those of the loops inside it.
    pub members: Vec<usize>,
    /// The loop around it, as a position in [`Loops::all`].
    pub parent: Option<usize>,
    /// 1 for a loop that lies in no other.
    pub depth: u32,
    pub is_innermost: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Loops {
    /// In the order of the code, each before those inside it.
    pub all: Vec<Loop>,
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn new(flow: &Flow) -> Self {
        let length = flow.blocks.last().map_or(0, |block| block.positions.end);
        let mut loops = Self { all: Vec::new(), innermost: vec![None; length] };
        loops.add_those_among(&flow.blocks, (0..flow.blocks.len()).collect(), None);
        loops
    }

    /// The innermost loop that holds the instruction at a position, as a position in [`Self::all`].
    pub fn around(&self, position: usize) -> Option<usize> {
        *self.innermost.get(position)?
    }

    /// How many loops hold the instruction at a position.
    pub fn depth_at(&self, position: usize) -> u32 {
        self.around(position).map_or(0, |number| self.all[number].depth)
    }

    fn add_those_among(&mut self, blocks: &[Block], mut region: BTreeSet<usize>, parent: Option<usize>) {
        let depth = parent.map_or(1, |parent| self.all[parent].depth + 1);
        let is_target = |number: &usize| blocks[*number].predecessors.iter().any(|from| from >= number);
        for target in Vec::from_iter(region.iter().copied().filter(|it| depth <= DEEPEST && is_target(it))) {
            let ahead = reached(target, &region, &|number| &blocks[number].successors);
            let mut body = reached(target, &ahead, &|number| &blocks[number].predecessors);
            if !body.contains(&target) {
                continue;
            }
            let is_entry = |number: &usize| blocks[*number].predecessors.iter().any(|from| !body.contains(from));
            let head = body.iter().copied().find(is_entry).unwrap_or(target);
            let members: Vec<usize> = body.iter().flat_map(|&number| blocks[number].positions.clone()).collect();
            let number = self.all.len();
            members.iter().for_each(|&at| self.innermost[at] = Some(number));
            self.all.push(Loop { head: blocks[head].positions.start, members, parent, depth, is_innermost: true });
            parent.into_iter().for_each(|parent| self.all[parent].is_innermost = false);
            body.iter().for_each(|block| _ = region.remove(block));
            // What still goes round without the head is a loop inside this one.
            body.remove(&head);
            self.add_those_among(blocks, body, Some(number));
        }
    }
}

/// The blocks of `region` that one step or more lead to.
fn reached<'a>(start: usize, region: &BTreeSet<usize>, next: &dyn Fn(usize) -> &'a [usize]) -> BTreeSet<usize> {
    let (mut found, mut open) = (BTreeSet::new(), Vec::from_iter(region.get(&start).copied()));
    while let Some(number) = open.pop() {
        open.extend(next(number).iter().filter(|&&it| region.contains(&it) && found.insert(it)));
    }
    found
}

#[cfg(test)]
mod tests {
    use rpc_plugin_api::classes::{ControlFlow, InstructionTraits};

    use super::*;

    /// `branch 2` may go to position 2, and `jump 2` does.
    fn flow(program: &str) -> Flow {
        let traits = |(at, text): (i64, &str)| {
            let (verb, target) = text.split_once(' ').unwrap_or((text, ""));
            let flow = match verb {
                "branch" => ControlFlow::Branch,
                "jump" => ControlFlow::Jump,
                "exit" => ControlFlow::Exit,
                _ => ControlFlow::Next,
            };
            let target_distance = target.parse().ok().map(|target: i64| 4 * (target - at));
            InstructionTraits { flow, target_distance, ..InstructionTraits::default() }
        };
        let steps: Vec<_> = (0..).zip(program.split("; ")).map(traits).collect();
        Flow::new((0..).zip(&steps).map(|(at, step)| (Some(256 + 4 * at), Some(step))))
    }

    fn heads_and_members(program: &str) -> Vec<(usize, Vec<usize>)> {
        Loops::new(&flow(program)).all.into_iter().map(|it| (it.head, it.members)).collect()
    }

    #[test]
    fn loops_nest_and_follow_each_other() {
        let loops = Loops::new(&flow("add; add; add; branch 2; branch 1; add; branch 5; exit"));
        assert_eq!(Vec::from_iter((0..8).map(|at| loops.depth_at(at))), [0, 1, 2, 2, 1, 1, 1, 0]);
        let shape: Vec<_> = loops.all.iter().map(|it| (it.head, it.parent, it.is_innermost)).collect();
        assert_eq!(shape, [(1, None, false), (2, Some(0), true), (5, None, true)]);
    }

    #[test]
    fn a_jump_back_from_code_that_was_moved_to_the_end_is_no_loop() {
        assert_eq!(heads_and_members("branch 3; add; exit; add; jump 1"), []);
    }

    #[test]
    fn a_loop_holds_its_moved_code_and_is_entered_where_the_first_jump_lands() {
        assert_eq!(heads_and_members("add; branch 4; branch 1; exit; add; jump 2"), [(1, vec![1, 2, 4, 5])]);
        assert_eq!(heads_and_members("jump 2; add; add; branch 1; exit"), [(2, vec![1, 2, 3])]);
    }

    #[test]
    fn a_branch_that_leads_out_of_the_code_is_reported() {
        assert_eq!(flow("add; branch 9; jump; exit").lost_branches, [1, 2]);
    }
}
