//! Fills the tables of `samples.sql`.

use std::collections::BTreeMap;

use rpc_plugin_api::samples::{Frame, Function, Instruction, Tally};
use rpc_plugin_api::{Result, Workload};
use rpc_sampled_code::{Line, Measure, Measures, Sources, instruction_types};
use rpc_tidy::fields;
use rpc_tidy::records::{Record, ToField};

/// In an order in which a row comes after those that it refers to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Table {
    CodeObject,
    Symbol,
    TypeName,
    Instruction,
    SourceFile,
    SourceLine,
    Frame,
    State,
    ReasonName,
    Stall,
    SampledTypeName,
    SampledType,
}

impl Table {
    fn name(self) -> &'static str {
        match self {
            Self::CodeObject => "compute_code_object_store",
            Self::Symbol => "compute_kernel_symbol",
            Self::TypeName => "compute_instruction_type_lookup",
            Self::Instruction => "compute_instruction_line",
            Self::SourceFile => "compute_source_file",
            Self::SourceLine => "compute_source_line",
            Self::Frame => "compute_instruction_source_line",
            Self::State => "compute_pc_sample_state",
            Self::ReasonName => "compute_pc_sample_stall_reason_lookup",
            Self::Stall => "compute_pc_sample_stall_reason",
            Self::SampledTypeName => "compute_instruction_sample_lookup",
            Self::SampledType => "compute_instruction_sample",
        }
    }
}

/// What the rows of all workloads share.
#[derive(Default)]
pub struct SampleRows {
    /// How many rows each table has, and those that are not yet inserted.
    tables: BTreeMap<Table, (usize, Vec<Record>)>,
    names: BTreeMap<(Table, String), usize>,
}

/// The keys of one workload's rows.
struct Sampled<'a> {
    rows: &'a mut SampleRows,
    id: usize,
    measures: &'a Measures,
    sources: &'a Sources<'a>,
    objects: BTreeMap<u32, usize>,
    files: BTreeMap<u32, usize>,
    lines: BTreeMap<(u32, Option<u32>), usize>,
}

impl SampleRows {
    /// Gives the row its key.
    fn add(&mut self, table: Table, mut record: Record) -> usize {
        let (count, waiting) = self.tables.entry(table).or_default();
        *count += 1;
        record.insert(0, (*count).to_field());
        waiting.push(record);
        *count
    }

    fn named(&mut self, table: Table, name: &str) -> usize {
        let key = (table, name.to_owned());
        let uuid = self.names.get(&key).copied().unwrap_or_else(|| self.add(table, fields![name]));
        *self.names.entry(key).or_insert(uuid)
    }

    /// `uuid_of` numbers a kernel by its rank.
    pub fn add_workload(
        &mut self,
        id: usize,
        workload: &Workload,
        uuid_of: impl Fn(u32) -> usize,
        insert: impl Fn(&str, &[Record]) -> Result<()>,
    ) -> Result<()> {
        let Some(measures) = &Measures::of(workload) else { return Ok(()) };
        let (objects, files, lines) = Default::default();
        let mut sampled = Sampled { rows: self, id, measures, sources: &Sources::of(workload), objects, files, lines };
        for kernel in workload.sampled_kernels() {
            for of_object in workload.sampled_code(kernel.kernel).chunk_by(|a, b| a.code_object == b.code_object) {
                sampled.add_symbol(workload, uuid_of(kernel.kernel), of_object);
            }
            for (table, (_, waiting)) in &mut sampled.rows.tables {
                std::mem::take(waiting).chunks(1 << 13).try_for_each(|records| insert(table.name(), records))?;
            }
        }
        Ok(())
    }
}

const UNKNOWN: Option<u32> = None;

impl Sampled<'_> {
    /// The functions are of one code object.
    fn add_symbol(&mut self, workload: &Workload, kernel: usize, functions: &[Function]) {
        let first = &functions[0];
        let add_object =
            || self.rows.add(Table::CodeObject, fields![self.id, first.pid, first.code_object_id, UNKNOWN]);
        let object = *self.objects.entry(first.code_object).or_insert_with(add_object);
        let start = first.name.as_ref().and(first.instructions.first()).and_then(|it| it.offset);
        let symbol = self.rows.add(Table::Symbol, fields![object, kernel, start]);
        for function in functions {
            for (instruction, kind) in function.instructions.iter().zip(instruction_types(workload, function)) {
                self.add_instruction(symbol, instruction, kind);
            }
        }
    }

    fn add_instruction(&mut self, symbol: usize, instruction: &Instruction, kind: Option<String>) {
        let kind = kind.map(|kind| self.rows.named(Table::TypeName, &kind));
        let uuid = self.rows.add(Table::Instruction, fields![symbol, kind, instruction.offset, instruction.text]);
        for (depth, frame) in instruction.frames.iter().enumerate() {
            let line = self.line(frame);
            self.rows.add(Table::Frame, fields![uuid, line, depth]);
        }
        if let Some(tally) = &instruction.tally {
            self.add_state(uuid, tally);
        }
    }

    /// A file comes with all the lines of its copy.
    fn line(&mut self, frame: &Frame) -> usize {
        let (source, rows) = (frame.source, &mut *self.rows);
        let file = *self.files.entry(source).or_insert_with(|| {
            let file = rows.add(Table::SourceFile, fields![self.id, self.sources.path(source), UNKNOWN]);
            for (number, text) in (1_u32..).zip(self.sources.lines(source)) {
                self.lines.insert((source, Some(number)), rows.add(Table::SourceLine, fields![file, number, text]));
            }
            file
        });
        let text = Line::of(frame).and_then(|line| self.sources.text(line));
        let add_line = || rows.add(Table::SourceLine, fields![file, frame.line, text]);
        *self.lines.entry((source, frame.line)).or_insert_with(add_line)
    }

    fn add_state(&mut self, instruction: usize, tally: &Tally) {
        let measures = self.measures;
        let [count, issued, stalled, occupancy, threads] = Measure::ALL.map(|it| measures.cell(it, tally).as_number());
        let record = fields![instruction, count, issued, stalled, threads, occupancy, UNKNOWN, measures.remark(tally)];
        let state = self.rows.add(Table::State, record);
        for (reason, count) in measures.stalls(tally) {
            let reason = self.rows.named(Table::ReasonName, reason);
            self.rows.add(Table::Stall, fields![state, reason, count]);
        }
        for (kind, count) in measures.sampling.instruction_types.iter().zip(&tally.types).filter(|it| *it.1 > 0) {
            let kind = self.rows.named(Table::SampledTypeName, kind);
            self.rows.add(Table::SampledType, fields![state, kind, count]);
        }
    }
}
