//! Binds a formula to a workload: facts become constants, and each counter becomes the column of one pass.

use std::collections::BTreeSet;

use rpc_model::values::{Missing, MissingKind};
use rpc_model::{ColumnId, PassId, Workload};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Input, Node, NodeId};
use crate::formula::{Binary, CompiledProperty, Expr, Index, Property};
use crate::{Definitions, Facts};

/// The passes that recorded one counter, in order of preference.
type Recordings = [(PassId, ColumnId)];
type ByInstance = FxHashMap<Option<u32>, Vec<(PassId, ColumnId)>>;

#[derive(Default)]
pub struct ColumnIndex {
    counters: FxHashMap<String, ByInstance>,
    compiled: Compiled,
}

/// Which of the launched kernels have their code object at hand. Unless only some do, a formula's choice between the
/// compiler's counts and the recorded ones is made once, and the others need not exist.
#[derive(Default, Clone, Copy, PartialEq)]
enum Compiled {
    #[default]
    NoKernel,
    SomeKernels,
    AllKernels,
}

impl Compiled {
    fn of(workload: &Workload) -> Self {
        let mut launches = workload.dispatches.launches().iter();
        match workload.compiled.len() {
            0 => Self::NoKernel,
            _ if launches.all(|launch| workload.compiled.contains_key(&launch.kernel)) => Self::AllKernels,
            _ => Self::SomeKernels,
        }
    }
}

impl ColumnIndex {
    pub fn new(workload: &Workload) -> Self {
        let mut index = Self { compiled: Compiled::of(workload), ..Self::default() };
        for (position, column) in workload.counters.columns().iter().enumerate() {
            let recordings = index
                .counters
                .entry(column.counter.base.clone())
                .or_default()
                .entry(column.counter.instance)
                .or_default();
            recordings.push((column.pass, ColumnId(position as u32)));
            recordings.sort_unstable();
        }
        index
    }

    fn recordings(&self, name: &str, instance: Option<u32>) -> &Recordings {
        let instances = self.counters.get(name.strip_suffix("_sum").unwrap_or(name));
        instances.and_then(|instances| instances.get(&instance)).map_or(&[], Vec::as_slice)
    }
}

/// The pass that a formula is to read wherever it can.
#[derive(Debug, Clone, Copy)]
pub struct OwnPass {
    pub pass: PassId,
    pub has_durations: bool,
}

pub struct Binder<'a> {
    pub own_pass: Option<OwnPass>,
    definitions: &'a Definitions,
    facts: &'a Facts,
    columns: &'a ColumnIndex,
    graph: &'a mut Graph,
    /// For each counter of the formula, the passes that hold it.
    counters: Vec<&'a Recordings>,
    /// How many of the formula's counters each pass holds.
    holdings: FxHashMap<PassId, usize>,
    pub unknown_facts: BTreeSet<String>,
}

impl<'a> Binder<'a> {
    pub fn new(definitions: &'a Definitions, facts: &'a Facts, columns: &'a ColumnIndex, graph: &'a mut Graph) -> Self {
        let (counters, holdings, unknown_facts) = Default::default();
        Self { own_pass: None, definitions, facts, columns, graph, counters, holdings, unknown_facts }
    }

    /// Binds `whole`, or only its `part`. A part reads the same passes as it does within the whole.
    pub fn bind(&mut self, whole: &Expr, part: Option<&Expr>, index: Option<u32>) -> NodeId {
        // The first walk finds the counters. Only a counter of several passes calls for a second.
        let mut node = self.node(whole, index);
        self.counters.sort_unstable();
        self.counters.dedup();
        if part.is_some() || self.counters.iter().any(|recordings| recordings.len() > 1) {
            for (pass, _) in self.counters.iter().copied().flatten() {
                *self.holdings.entry(*pass).or_default() += 1;
            }
            node = self.node(part.unwrap_or(whole), index);
        }
        node
    }

    fn missing(&mut self, kind: MissingKind, reason: String) -> NodeId {
        self.graph.missing(Missing { kind, reason })
    }

    fn node(&mut self, expr: &Expr, index: Option<u32>) -> NodeId {
        match expr {
            Expr::Number(number) => self.graph.constant(*number),
            Expr::Counter { name, index: None } => self.counter(name, None),
            Expr::Counter { name, index: Some(Index::Fixed(fixed)) } => self.counter(name, Some(*fixed)),
            Expr::Counter { name, index: Some(Index::Along(dimension)) } => match index {
                Some(_) => self.counter(name, index),
                None => self.missing(MissingKind::Unavailable, format!("it has a value for each {dimension}")),
            },
            Expr::Fact(name) => match self.facts.number(name) {
                Ok(number) => self.graph.constant(number),
                Err(missing) => {
                    self.unknown_facts.insert(name.clone());
                    self.graph.missing(missing)
                }
            },
            Expr::Dispatch(Property::Duration) => self.graph.intern(Node::Input(match self.own_pass {
                Some(OwnPass { pass, has_durations: true }) => Input::PassDuration(pass),
                _ => Input::Property(Property::Duration),
            })),
            Expr::Dispatch(Property::Compiled(_)) if self.columns.compiled == Compiled::NoKernel => {
                self.graph.constant(0.0)
            }
            Expr::Dispatch(Property::Compiled(CompiledProperty::Known))
                if self.columns.compiled == Compiled::AllKernels =>
            {
                self.graph.constant(1.0)
            }
            Expr::Dispatch(property) => self.graph.intern(Node::Input(Input::Property(*property))),
            Expr::Name(name) => match self.definitions.resolve(name) {
                Some(Ok(named)) => self.node(named, index),
                Some(Err(reason)) => self.missing(MissingKind::Unavailable, reason.to_owned()),
                None => self.missing(MissingKind::Unavailable, format!("the pack does not define {name}")),
            },
            Expr::Unary(function, operand) => {
                let operand = self.node(operand, index);
                self.graph.unary(*function, operand)
            }
            Expr::Binary(operator, left, right) => {
                let (left, right) = (self.node(left, index), self.node(right, index));
                self.graph.binary(*operator, left, right)
            }
            Expr::If(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| self.node(part, index));
                self.graph.choice(test, yes, no)
            }
            Expr::Either(alternatives) => self.either(alternatives, index),
            Expr::Over { combine, dimension, body } => match self.facts.dimension_size(self.definitions, dimension) {
                Ok(size) => self.combined(*combine, body, 0..size),
                Err(missing) => self.graph.missing(missing),
            },
        }
    }

    fn counter(&mut self, name: &str, instance: Option<u32>) -> NodeId {
        let recordings = self.columns.recordings(name, instance);
        let own = self.own_pass.map(|own| own.pass);
        let best =
            recordings.iter().min_by_key(|(pass, _)| (own != Some(*pass), std::cmp::Reverse(self.holdings.get(pass))));
        match (best, instance) {
            (Some(&(_, column)), _) => {
                self.counters.push(recordings);
                self.graph.intern(Node::Input(Input::Column(column)))
            }
            (None, None) => self.missing(MissingKind::NotCollected, format!("{name} was not collected")),
            (None, Some(_)) => {
                self.missing(MissingKind::NotCollected, format!("this instance of {name} was not collected"))
            }
        }
    }

    fn either(&mut self, alternatives: &[Expr], index: Option<u32>) -> NodeId {
        let (counters, unknown_facts) = (self.counters.len(), self.unknown_facts.clone());
        for alternative in alternatives {
            let node = self.node(alternative, index);
            if self.graph.reason(node).is_none() {
                return node;
            }
            self.counters.truncate(counters);
            self.unknown_facts.clone_from(&unknown_facts);
        }
        // The reason should name a counter that the user could collect.
        let collectable = self.definitions.collectable(alternatives).map(|(alternative, _)| alternative);
        self.node(collectable.unwrap_or(&alternatives[0]), index)
    }

    /// Halving keeps the graph shallow.
    fn combined(&mut self, combine: Binary, body: &Expr, indices: std::ops::Range<u32>) -> NodeId {
        if indices.len() == 1 {
            return self.node(body, Some(indices.start));
        }
        let middle = indices.start.midpoint(indices.end);
        let (low, high) =
            (self.combined(combine, body, indices.start..middle), self.combined(combine, body, middle..indices.end));
        self.graph.binary(combine, low, high)
    }
}

/// The value of a formula of machine facts alone.
pub fn constant(definitions: &Definitions, facts: &Facts, formula: &Expr) -> Result<f64, Missing> {
    let mut graph = Graph::default();
    let root = Binder::new(definitions, facts, &ColumnIndex::default(), &mut graph).bind(formula, None, None);
    Ok(graph.evaluate(root, &|_| f64::NAN)?.value)
}

const LARGEST_DIMENSION: f64 = 4096.0;

impl Facts {
    /// How many indices a dimension has on this machine.
    pub fn dimension_size(&self, definitions: &Definitions, dimension: &str) -> Result<u32, Missing> {
        let impossible = |what| Missing { kind: MissingKind::FactUnknown, reason: format!("{dimension} has {what}") };
        let formula = definitions.dimension_size(dimension).ok_or_else(|| impossible("no definition".to_owned()))?;
        match constant(definitions, self, formula)? {
            size if (1.0..=LARGEST_DIMENSION).contains(&size) => Ok(size as u32),
            size => Err(impossible(format!("an impossible size, {size}"))),
        }
    }
}
