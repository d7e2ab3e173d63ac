//! Judges each node of the pack's stall tree, and finds the level that the others wait for.

use rpc_plugin_api::Result;
use rpc_plugin_api::memory::{ChartBlock, ChartLayout, StallNode, StallTest, Threshold};
use rpc_plugin_api::views::State;

use crate::subject::is_uncollected;
use crate::{Measured, Subject};

pub struct Judged {
    pub node: StallNode,
    pub parent: Option<usize>,
    /// A level and a remainder have no metric.
    pub measured: Option<Measured>,
    pub state: State,
}

/// Parents come before their children.
pub struct Stalls(pub Vec<Judged>);

pub fn threshold_of(node: &StallNode) -> Option<&Threshold> {
    match &node.test {
        StallTest::AtLeast(threshold) | StallTest::AtMost(threshold) => Some(threshold),
        StallTest::Level(_) | StallTest::Remainder => None,
    }
}

pub fn stall_metrics(tree: &[StallNode]) -> Vec<String> {
    tree.iter().filter_map(threshold_of).map(|threshold| threshold.metric.clone()).collect()
}

impl Judged {
    /// None if it is missing or impossible.
    pub fn value(&self) -> Option<f64> {
        let possible = 0.0..=threshold_of(&self.node)?.limit;
        self.measured.as_ref()?.cell.as_number().filter(|value| possible.contains(value))
    }

    pub fn is_level(&self) -> bool {
        matches!(self.node.test, StallTest::Level(_))
    }
}

impl Stalls {
    /// Unless the user asked for them, they are judged only if all of their counters were collected.
    pub fn of(subject: &Subject, are_asked_for: bool) -> Result<Option<Self>> {
        let tree = subject.workload.stall_tree();
        let metrics = stall_metrics(&tree);
        let averages = subject.averages(&metrics)?;
        if !are_asked_for && averages.iter().any(is_uncollected) {
            return Ok(None);
        }
        let mut values = subject.describe(&metrics, averages).into_iter();
        let mut stalls = Self(Vec::new());
        for node in tree {
            let parent = stalls.0.iter().position(|earlier| Some(&earlier.node.name) == node.parent.as_ref());
            let measured = threshold_of(&node).and_then(|_| values.next());
            stalls.0.push(Judged { node, parent, measured, state: State::Unknown });
        }
        for index in 0..stalls.0.len() {
            stalls.0[index].state = stalls.judge(index);
        }
        for index in 0..stalls.0.len() {
            if stalls.0[index].is_level() {
                let state = any_of(&mut stalls.children(index).map(|child| child.state));
                stalls.0[index].state = state;
            }
        }
        Ok((are_asked_for || stalls.are_collected()).then_some(stalls))
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = &Judged> {
        self.0.iter().filter(move |judged| judged.parent == Some(parent))
    }

    /// A cause counts only while the stall that it explains does. Without its value it is unknown even so.
    fn judge(&self, index: usize) -> State {
        let judged = &self.0[index];
        let Some(parent) = judged.parent else { return State::Unknown };
        let above = if self.0[parent].is_level() { State::Active } else { self.0[parent].state };
        if judged.measured.is_some() {
            return match passes(judged) {
                State::Unknown => State::Unknown,
                own if above == State::Active => own,
                _ => above,
            };
        }
        let siblings = self.children(parent).filter(|sibling| sibling.measured.is_some());
        match (above, any_of(&mut siblings.map(passes))) {
            (State::Active, State::Active) => State::Inactive,
            (State::Active, State::Inactive) => State::Active,
            (State::Active, _) => State::Unknown,
            _ => above,
        }
    }

    /// Whether every counter of the tree was collected, as `rpc profile --plugin membw` does.
    pub fn are_collected(&self) -> bool {
        let mut measured = self.0.iter().filter_map(|judged| judged.measured.as_ref());
        self.0.iter().any(|judged| judged.value().is_some()) && !measured.any(|it| is_uncollected(&it.cell))
    }

    /// The active nodes that no active child explains further.
    pub fn active_leaves(&self) -> Vec<&Judged> {
        let is_active = |judged: &Judged| judged.state == State::Active;
        let is_leaf = |&(index, judged): &(usize, &Judged)| is_active(judged) && !self.children(index).any(is_active);
        self.0.iter().enumerate().filter(is_leaf).map(|(_, judged)| judged).collect()
    }

    /// The node whose value speaks for `judged`: itself, or the parent of a remainder.
    pub fn evidence_for<'a>(&'a self, judged: &'a Judged) -> &'a Judged {
        judged.parent.filter(|_| judged.measured.is_none()).map_or(judged, |parent| &self.0[parent])
    }

    pub fn level_of<'a>(&'a self, mut judged: &'a Judged) -> &'a Judged {
        while let Some(parent) = judged.parent {
            judged = &self.0[parent];
        }
        judged
    }

    /// A full queue backs up towards the compute units, so the cause is the farthest block that is waited for.
    pub fn bottleneck<'a>(&'a self, layout: &'a ChartLayout) -> Option<(&'a ChartBlock, &'a Judged)> {
        let waited_for = |judged: &'a Judged| {
            let name = judged.node.waits_for.as_ref()?;
            Some((layout.blocks.iter().find(|block| block.name == *name)?, self.evidence_for(judged)))
        };
        // Paths part behind the last level, so all that lies there is equally far.
        let is_level = |block: &&ChartBlock| {
            self.0.iter().any(|judged| matches!(&judged.node.test, StallTest::Level(name) if *name == block.name))
        };
        let beyond = layout.blocks.iter().filter(is_level).map(|block| block.column + 1).max().unwrap_or(u32::MAX);
        let rank = |(block, judged): &(&ChartBlock, &Judged)| (block.column.min(beyond), judged.value());
        self.active_leaves()
            .into_iter()
            .filter_map(waited_for)
            .reduce(|best, next| if rank(&next) > rank(&best) { next } else { best })
    }
}

fn passes(judged: &Judged) -> State {
    match (&judged.node.test, judged.value()) {
        (StallTest::AtLeast(threshold), Some(value)) if value >= threshold.percent => State::Active,
        (StallTest::AtMost(threshold), Some(value)) if value <= threshold.percent => State::Active,
        (_, Some(_)) => State::Inactive,
        (_, None) => State::Unknown,
    }
}

fn any_of(states: &mut dyn Iterator<Item = State>) -> State {
    states.fold(State::Inactive, |so_far, state| match (so_far, state) {
        (State::Active, _) | (_, State::Inactive) => so_far,
        _ => state,
    })
}
