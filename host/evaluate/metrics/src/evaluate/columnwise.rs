//! Evaluates part of the graph for a few dispatches at a time, column by column.

use std::ops::Range;

use rpc_model::{ColumnId, CounterBatch, Dispatches, InputError, Workload};
use rustc_hash::FxHashMap;

use super::graph::{Graph, Input, Node, NodeId};
use crate::formula::{Binary, CompiledProperty, Property, RecordingProperty, choose};

/// How many dispatches are evaluated together: few enough that the operands stay in cache.
pub const CHUNK: usize = 64;

/// The nodes that some formulas need, renumbered from 0.
pub struct Program {
    steps: Vec<Node>,
    /// The step that gives each formula.
    results: Vec<usize>,
    /// The columns to read, ascending. An input step names its position here.
    columns: Vec<ColumnId>,
}

impl Program {
    /// `further` are inputs to read beside those of `formulas`.
    pub fn new(graph: &Graph, formulas: &[NodeId], further: &[Input]) -> Self {
        let nodes = graph.reachable(formulas.iter().copied());
        let inputs =
            nodes.iter().filter_map(|&id| if let Node::Input(input) = graph.node(id) { Some(input) } else { None });
        let column = |input| if let Input::Column(column) = input { Some(column) } else { None };
        let mut columns: Vec<_> = inputs.chain(further.iter().copied()).filter_map(column).collect();
        columns.sort_unstable();
        columns.dedup();

        let steps_of: FxHashMap<_, _> = nodes.iter().enumerate().map(|(step, id)| (*id, NodeId(step as u32))).collect();
        let results = formulas.iter().map(|id| steps_of[id].0 as usize).collect();
        let mut program = Self { steps: Vec::new(), results, columns };
        let renumbered = |id: &NodeId| match graph.node(*id) {
            Node::Input(input) => Node::Input(program.locate(input)),
            Node::Unary(function, a) => Node::Unary(function, steps_of[&a]),
            Node::Binary(operator, a, b) => Node::Binary(operator, steps_of[&a], steps_of[&b]),
            Node::If(a, b, c) => Node::If(steps_of[&a], steps_of[&b], steps_of[&c]),
            fixed => fixed,
        };
        program.steps = nodes.iter().map(renumbered).collect();
        program
    }

    /// The input as [`Runner::gather`] takes it.
    pub fn locate(&self, input: Input) -> Input {
        match input {
            Input::Column(column) => {
                Input::Column(ColumnId(self.columns.partition_point(|read| *read < column) as u32))
            }
            other => other,
        }
    }
}

/// One thread's buffers for a program.
pub struct Runner<'a> {
    program: &'a Program,
    workload: &'a Workload,
    /// For each row, whether its counters are to be read as absent. It may be empty.
    voided: &'a [bool],
    batch: CounterBatch,
    first_row: usize,
    values: Vec<[f64; CHUNK]>,
}

impl<'a> Runner<'a> {
    pub fn new(program: &'a Program, workload: &'a Workload, voided: &'a [bool]) -> Self {
        let fixed =
            |step: &Node| [if let Node::Constant(bits) = step { f64::from_bits(*bits) } else { f64::NAN }; CHUNK];
        Self {
            program,
            workload,
            voided,
            batch: CounterBatch::default(),
            first_row: 0,
            values: program.steps.iter().map(fixed).collect(),
        }
    }

    pub fn load(&mut self, rows: Range<usize>) -> Result<(), InputError> {
        self.first_row = rows.start;
        if self.program.columns.is_empty() {
            return Ok(());
        }
        self.workload.counters.read(rows.clone(), &self.program.columns, &mut self.batch)?;
        for (row, _) in self.voided.get(rows).unwrap_or_default().iter().enumerate().filter(|(_, voided)| **voided) {
            (0..self.program.columns.len()).for_each(|position| self.batch.column_mut(position)[row] = f64::NAN);
        }
        Ok(())
    }

    /// Takes the batch that `other` has just loaded, whose program reads all of this one's columns.
    pub fn load_from(&mut self, other: &Runner, rows: Range<usize>) {
        self.first_row = rows.start;
        self.batch.reset(self.program.columns.len(), rows.len());
        for (position, column) in self.program.columns.iter().enumerate() {
            let theirs = other.program.columns.partition_point(|read| read < column);
            self.batch.column_mut(position).copy_from_slice(other.batch.column(theirs));
        }
    }

    /// An input's values for at most [`CHUNK`] ascending rows of the loaded batch.
    #[inline]
    pub fn gather(&self, located: Input, rows: &[usize], into: &mut [f64; CHUNK]) {
        match located {
            Input::Column(position) => {
                let column = self.batch.column(position.0 as usize);
                if rows[rows.len() - 1] - rows[0] == rows.len() - 1 {
                    into[..rows.len()].copy_from_slice(&column[rows[0] - self.first_row..][..rows.len()]);
                } else {
                    into.iter_mut().zip(rows).for_each(|(value, row)| *value = column[row - self.first_row]);
                }
            }
            Input::PassDuration(pass) => {
                let durations = &self.workload.passes[pass.0 as usize].durations_ns;
                into.iter_mut().zip(rows).for_each(|(value, row)| *value = durations[*row].into());
            }
            Input::Property(Property::Recording(property)) => into.fill(recording_property(self.workload, property)),
            Input::Property(Property::Compiled(property)) => {
                let of_row = |row: &usize| compiled_property(self.workload, *row, property);
                into.iter_mut().zip(rows).for_each(|(value, row)| *value = of_row(row));
            }
            Input::Property(property) => {
                let dispatches = &self.workload.dispatches;
                into.iter_mut().zip(rows).for_each(|(value, row)| *value = property_of(dispatches, *row, property));
            }
        }
    }

    /// Evaluates the program for at most [`CHUNK`] ascending rows of the loaded batch.
    pub fn run(&mut self, rows: &[usize]) {
        let mut values = std::mem::take(&mut self.values);
        for (position, step) in self.program.steps.iter().enumerate() {
            let (done, rest) = values.split_at_mut(position);
            let (of, result) = (|id: NodeId| &done[id.0 as usize], &mut rest[0]);
            match *step {
                Node::Constant(_) | Node::Missing(_) => {}
                Node::Input(input) => self.gather(input, rows, result),
                Node::Unary(function, a) => *result = of(a).map(|value| function.apply(value)),
                Node::Binary(operator, a, b) => combine(operator, of(a), of(b), result),
                Node::If(a, b, c) => *result = std::array::from_fn(|at| choose(of(a)[at], of(b)[at], of(c)[at])),
            }
        }
        self.values = values;
    }

    /// A formula's values for the rows that were last run, NaN where it has none, then padding.
    pub fn result(&self, formula: usize) -> &[f64; CHUNK] {
        &self.values[self.program.results[formula]]
    }
}

/// Each common operator gets a loop of its own, which the compiler vectorises.
fn combine(operator: Binary, a: &[f64; CHUNK], b: &[f64; CHUNK], result: &mut [f64; CHUNK]) {
    macro_rules! each {
        ($operator:expr) => {
            for at in 0..CHUNK {
                result[at] = $operator.apply(a[at], b[at]);
            }
        };
    }
    match operator {
        Binary::Add => each!(Binary::Add),
        Binary::Subtract => each!(Binary::Subtract),
        Binary::Multiply => each!(Binary::Multiply),
        Binary::Divide => each!(Binary::Divide),
        other => each!(other),
    }
}

#[inline]
fn property_of(dispatches: &Dispatches, row: usize, property: Property) -> f64 {
    let shape = &dispatches.launch(row).shape;
    let value = match property {
        Property::Duration => dispatches.duration(row).map(|duration| duration.0),
        Property::GridSize => shape.grid_size.map(|size| size as f64),
        Property::WorkgroupSize => shape.workgroup_size.map(f64::from),
        Property::LdsBytes => shape.lds_bytes.map(f64::from),
        Property::ScratchBytes => shape.scratch_bytes.map(f64::from),
        Property::ArchVgprs => shape.arch_vgprs.map(f64::from),
        Property::AccumVgprs => shape.accum_vgprs.map(f64::from),
        Property::RecordedAccumVgprs => Some(shape.accum_vgprs.map_or(0.0, f64::from)),
        Property::Sgprs => shape.sgprs.map(f64::from),
        Property::Recording(_) | Property::Compiled(_) => None,
    };
    value.unwrap_or(f64::NAN)
}

fn compiled_property(workload: &Workload, row: usize, property: CompiledProperty) -> f64 {
    let Some(kernel) = workload.compiled.get(&workload.dispatches.launch(row).kernel) else { return 0.0 };
    let resources = &kernel.resources;
    let count = match property {
        CompiledProperty::Known => Some(1),
        CompiledProperty::Vgprs => Some(resources.vgprs),
        CompiledProperty::KnowsArchVgprs => Some(resources.arch_vgprs.is_some().into()),
        CompiledProperty::ArchVgprs => resources.arch_vgprs.or(Some(0)),
        CompiledProperty::Agprs => resources.agprs,
        CompiledProperty::VgprBlocks => Some(resources.vgpr_blocks),
        CompiledProperty::Sgprs => Some(resources.sgprs),
        CompiledProperty::VgprSpills => resources.vgpr_spills,
        CompiledProperty::SgprSpills => resources.sgpr_spills,
        CompiledProperty::WaveSize => Some(resources.wave_size),
    };
    count.map_or(f64::NAN, f64::from)
}

fn recording_property(workload: &Workload, property: RecordingProperty) -> f64 {
    let version = |(major, minor): (u32, u32)| 100.0 * f64::from(major) + f64::from(minor);
    let registers = workload.dispatches.registers;
    match property {
        RecordingProperty::MostArchVgprs => registers.most_arch_vgprs.into(),
        RecordingProperty::MostAccumVgprs => registers.most_accum_vgprs.into(),
        RecordingProperty::VgprStep => registers.vgpr_step.into(),
        RecordingProperty::SdkVersion => workload.sdk_version.map_or(0.0, version),
        RecordingProperty::RocmVersion => workload.machine.rocm_version().map_or(0.0, version),
    }
}
