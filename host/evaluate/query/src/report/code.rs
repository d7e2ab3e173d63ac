//! Answers to the questions that plugins ask through `wit/code.wit`, which documents the fields.

use rpc_model::{FunctionId, InstructionId, Measured, SourceFile};

use super::batches::LONGEST_BATCH;
use crate::Report;
use crate::tallies::Frame;

#[derive(Debug, Clone, PartialEq)]
pub struct CodeCounts {
    pub objects: u32,
    pub functions: u32,
    pub instructions: u32,
    pub sources: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Measure {
    pub name: String,
    pub value: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Function {
    pub code_object: u32,
    pub name: String,
    pub measures: Vec<Measure>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct InstructionBatch {
    pub number: Vec<u32>,
    pub code_object: Vec<u32>,
    pub function: Vec<Option<u32>>,
    pub offset: Vec<Option<u64>>,
    pub text: Vec<Option<String>>,
    pub frames: Vec<Vec<Frame>>,
    pub measures: Vec<Vec<Measure>>,
}

impl Report {
    pub fn code_counts(&self) -> CodeCounts {
        let code = &self.workload.code;
        CodeCounts {
            objects: code.objects().len() as u32,
            functions: code.functions().len() as u32,
            instructions: code.instructions().len() as u32,
            sources: code.sources().len() as u32,
        }
    }

    fn measures(&self, of: Measured) -> Vec<Measure> {
        self.workload.code.measures(of).map(|(name, value)| Measure { name: name.to_owned(), value }).collect()
    }

    pub fn function(&self, number: u32) -> Option<Function> {
        let function = self.workload.code.functions().get(number as usize)?;
        let mut measures = self.measures(Measured::Function(FunctionId(number)));
        measures.extend(self.place_in_thread_trace(number));
        Some(Function { code_object: function.object.0, name: function.name.to_string(), measures })
    }

    /// For a traced function: its `timeline`, whether the filters have `selected` it, and if they have, its dispatch's
    /// position and its kernel's rank.
    fn place_in_thread_trace(&self, function: u32) -> Vec<Measure> {
        let mut traces = (0..).zip(&self.workload.timelines).filter_map(|(number, timeline)| {
            Some((number, timeline.thread_trace.as_ref().filter(|trace| trace.functions.contains(&function))?))
        });
        let Some((timeline, trace)) = traces.next() else { return Vec::new() };
        let position = trace.row.and_then(|row| self.rows.binary_search(&row).ok());
        let is_unfiltered = self.rows.len() == self.workload.dispatches.len();
        let kernel = position.map(|position| self.ranking.place_of_row(&self.workload, self.rows[position]));
        let values = [
            ("timeline", Some(timeline)),
            ("selected", Some((position.is_some() || is_unfiltered).into())),
            ("dispatch", position.map(|position| position as u64)),
            ("kernel", kernel.map(u64::from)),
        ];
        values.into_iter().filter_map(|(name, value)| Some(Measure { name: name.to_owned(), value: value? })).collect()
    }

    /// By offset.
    pub fn instructions_of(&self, function: FunctionId) -> &[InstructionId] {
        let members = self.members_of_functions.get_or_init(|| {
            let code = &self.workload.code;
            let mut members = vec![Vec::new(); code.functions().len()];
            for (id, instruction) in (0..).map(InstructionId).zip(code.instructions()) {
                if let Some(function) = instruction.function {
                    members[function.0 as usize].push(id);
                }
            }
            members.iter_mut().for_each(|ids| ids.sort_by_key(|id| code.instructions()[id.0 as usize].offset));
            members
        });
        members.get(function.0 as usize).map_or(&[], Vec::as_slice)
    }

    pub fn instructions(&self, numbers: &[u32]) -> InstructionBatch {
        let mut batch = InstructionBatch::default();
        for &number in numbers.iter().take(LONGEST_BATCH as usize) {
            let Some(instruction) = self.workload.code.instructions().get(number as usize) else { continue };
            batch.number.push(number);
            batch.code_object.push(instruction.object.0);
            batch.function.push(instruction.function.map(|function| function.0));
            batch.offset.push(instruction.offset);
            batch.text.push(instruction.text.as_deref().map(str::to_owned));
            batch
                .frames
                .push(instruction.frames.iter().map(|it| Frame { source: it.source.0, line: it.line }).collect());
            batch.measures.push(self.measures(Measured::Instruction(InstructionId(number))));
        }
        batch
    }

    pub fn source(&self, source: u32) -> Option<&SourceFile> {
        self.workload.code.sources().get(source as usize)
    }
}
