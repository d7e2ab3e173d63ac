//! The ways that a wavefront can take through a function, as basic blocks.

use std::ops::Range;

use rpc_plugin_api::classes::{ControlFlow, InstructionTraits};

/// Instructions that always run together, from the first to the last.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub positions: Range<usize>,
    /// Positions in [`Flow::blocks`].
    pub successors: Vec<usize>,
    pub predecessors: Vec<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Flow {
    /// In the order of their instructions.
    pub blocks: Vec<Block>,
    /// The positions of the branches whose target is not among the instructions.
    pub lost_branches: Vec<usize>,
}

impl Flow {
    /// Of a function's instructions by ascending offset. One without traits is taken to go on to the next.
    pub fn new<'a>(instructions: impl IntoIterator<Item = (Option<u64>, Option<&'a InstructionTraits>)>) -> Self {
        let steps: Vec<_> = instructions.into_iter().collect();
        let flow_at = |at: usize| steps[at].1.map_or(ControlFlow::Next, |traits| traits.flow);
        let has_target = |at: &usize| matches!(flow_at(*at), ControlFlow::Branch | ControlFlow::Jump);
        let target_of = |at: usize| {
            let target = steps[at].0?.checked_add_signed(steps[at].1?.target_distance?)?;
            steps.binary_search_by_key(&Some(target), |(offset, _)| *offset).ok()
        };
        let branches = || (0..steps.len()).filter(has_target);
        let last_ones = (0..steps.len()).filter(|at| has_target(at) || flow_at(*at) == ControlFlow::Exit);
        let mut bounds: Vec<usize> = last_ones.map(|at| at + 1).chain(branches().filter_map(target_of)).collect();
        bounds.extend([0, steps.len()]);
        bounds.sort_unstable();
        bounds.dedup();

        let block = |(number, pair): (usize, &[usize])| {
            let last = pair[1] - 1;
            let goes_on = pair[1] < steps.len() && !matches!(flow_at(last), ControlFlow::Jump | ControlFlow::Exit);
            let target =
                Some(last).filter(has_target).and_then(target_of).and_then(|at| bounds.binary_search(&at).ok());
            let successors = goes_on.then_some(number + 1).into_iter().chain(target).collect();
            Block { positions: pair[0]..pair[1], successors, predecessors: Vec::new() }
        };
        let mut blocks: Vec<Block> = bounds.windows(2).enumerate().map(block).collect();
        for number in 0..blocks.len() {
            for successor in blocks[number].successors.clone() {
                blocks[successor].predecessors.push(number);
            }
        }
        Self { blocks, lost_branches: branches().filter(|&at| target_of(at).is_none()).collect() }
    }
}
