//! The graph that all formulas of a workload share. Equal subexpressions are one node, and constants are folded.

use rpc_model::values::{Missing, MissingKind};
use rpc_model::{ColumnId, PassId};
use rustc_hash::FxHashMap;

use crate::formula::{Binary, Property, Unary};

/// A value that differs between dispatches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Input {
    Column(ColumnId),
    Property(Property),
    /// How long the dispatch took in one pass.
    PassDuration(PassId),
}

/// A node comes after its operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// The bits of a finite number.
    Constant(u64),
    /// Missing for every dispatch: a position in the graph's reasons.
    Missing(u32),
    Input(Input),
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    If(NodeId, NodeId, NodeId),
}

impl Node {
    pub fn operands(self) -> impl Iterator<Item = NodeId> {
        let operands = match self {
            Node::Unary(_, a) => [Some(a), None, None],
            Node::Binary(_, a, b) => [Some(a), Some(b), None],
            Node::If(a, b, c) => [Some(a), Some(b), Some(c)],
            _ => [None; 3],
        };
        operands.into_iter().flatten()
    }
}

/// A formula's value for one set of inputs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Outcome {
    pub value: f64,
    /// `non_negative` raised a negative term to 0.
    pub floored: bool,
}

pub fn division_by_zero() -> Missing {
    Missing { kind: MissingKind::DivisionByZero, reason: "division by zero".to_owned() }
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
    reasons: Vec<Missing>,
    reason_nodes: FxHashMap<String, NodeId>,
}

impl Graph {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn node(&self, id: NodeId) -> Node {
        self.nodes[id.0 as usize]
    }

    /// Why the node has no value for any dispatch, if that is so.
    pub fn reason(&self, id: NodeId) -> Option<&Missing> {
        if let Node::Missing(position) = self.node(id) { Some(&self.reasons[position as usize]) } else { None }
    }

    fn known(&self, id: NodeId) -> Option<f64> {
        if let Node::Constant(bits) = self.node(id) { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn intern(&mut self, node: Node) -> NodeId {
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            NodeId(self.nodes.len() as u32 - 1)
        })
    }

    pub fn constant(&mut self, value: f64) -> NodeId {
        if value.is_nan() { self.missing(division_by_zero()) } else { self.intern(Node::Constant(value.to_bits())) }
    }

    pub fn missing(&mut self, missing: Missing) -> NodeId {
        if let Some(&id) = self.reason_nodes.get(&missing.reason) {
            return id;
        }
        let id = self.intern(Node::Missing(self.reasons.len() as u32));
        self.reason_nodes.insert(missing.reason.clone(), id);
        self.reasons.push(missing);
        id
    }

    pub fn unary(&mut self, function: Unary, operand: NodeId) -> NodeId {
        match self.known(operand) {
            _ if self.reason(operand).is_some() => operand,
            // A floor that acts stays in the graph, so that it is flagged.
            Some(value) if function != Unary::NonNegative || value >= 0.0 => self.constant(function.apply(value)),
            _ => self.intern(Node::Unary(function, operand)),
        }
    }

    pub fn binary(&mut self, operator: Binary, left: NodeId, right: NodeId) -> NodeId {
        // Of two reasons, give the one that a correction cannot cure.
        let urgency = |id| {
            self.reason(id).map(|missing| match missing.kind {
                MissingKind::Unavailable => 2,
                MissingKind::NotCollected => 1,
                _ => 0,
            })
        };
        match (urgency(left), urgency(right), self.known(left).zip(self.known(right))) {
            (None, None, Some((a, b))) => self.constant(operator.apply(a, b)),
            (None, None, None) => self.intern(Node::Binary(operator, left, right)),
            (of_left, of_right, _) if of_left >= of_right => left,
            _ => right,
        }
    }

    pub fn choice(&mut self, test: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        match self.known(test) {
            _ if self.reason(test).is_some() => test,
            Some(0.0) => no,
            Some(_) => yes,
            None => self.intern(Node::If(test, yes, no)),
        }
    }

    /// `roots` and all that they depend on, each after its operands.
    pub fn reachable(&self, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
        let mut found = rustc_hash::FxHashSet::default();
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self.node(id).operands());
            }
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_unstable();
        found
    }

    pub fn evaluate(&self, root: NodeId, input: &impl Fn(Input) -> f64) -> Result<Outcome, Missing> {
        let mut floored = false;
        // Adding zero turns -0 into 0.
        let value = self.value(root, input, &mut floored)? + 0.0;
        Ok(Outcome { value, floored })
    }

    fn value(&self, id: NodeId, input: &impl Fn(Input) -> f64, floored: &mut bool) -> Result<f64, Missing> {
        let value = match self.node(id) {
            Node::Constant(bits) => f64::from_bits(bits),
            Node::Missing(position) => return Err(self.reasons[position as usize].clone()),
            Node::Input(which) => input(which),
            Node::Unary(function, operand) => {
                let operand = self.value(operand, input, floored)?;
                *floored |= function == Unary::NonNegative && operand < 0.0;
                function.apply(operand)
            }
            Node::Binary(operator, a, b) => {
                operator.apply(self.value(a, input, floored)?, self.value(b, input, floored)?)
            }
            Node::If(test, yes, no) => {
                let branch = if self.value(test, input, floored)? != 0.0 { yes } else { no };
                self.value(branch, input, floored)?
            }
        };
        if value.is_finite() { Ok(value) } else { Err(division_by_zero()) }
    }
}
