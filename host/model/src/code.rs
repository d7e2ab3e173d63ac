//! A workload's GPU code: instructions, and the source lines that they came from.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A position in [`Code::objects`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CodeObjectId(pub u32);

/// A position in [`Code::functions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub u32);

/// A position in [`Code::instructions`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstructionId(pub u32);

/// A position in [`Code::sources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(pub u32);

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CodeObject {
    /// The id that the runtime gave it, in the first process that loaded it.
    pub id: Option<u64>,
    pub pid: Option<u64>,
    /// What only the same code has, such as a hash. Loads with the same content are one code object.
    pub content: Option<String>,
    pub architecture: Option<String>,
}

/// What a number was recorded for: a function's registers, or the cycles that a trace spent on an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measured {
    Function(FunctionId),
    Instruction(InstructionId),
}

/// A symbol whose instructions are all known, sampled or not.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Function {
    pub object: CodeObjectId,
    pub name: Arc<str>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    /// As the debug information has it.
    pub path: Arc<str>,
    /// The copy that was saved with the recording.
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame {
    pub source: SourceId,
    /// From 1.
    pub line: Option<u32>,
}

/// Known by code object and offset, never by address: runtimes reuse addresses.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub object: CodeObjectId,
    /// From the code object's load base. Without one, it is known by its text and frames.
    pub offset: Option<u64>,
    pub function: Option<FunctionId>,
    /// As LLVM disassembles it.
    pub text: Option<Box<str>>,
    /// Inlined frames, innermost first.
    pub frames: Box<[Frame]>,
}

#[derive(Debug, Clone, Default)]
pub struct Code {
    objects: Vec<CodeObject>,
    functions: Vec<Function>,
    instructions: Vec<Instruction>,
    sources: Vec<SourceFile>,
    measures: BTreeMap<Measured, BTreeMap<&'static str, u64>>,
    object_ids: FxHashMap<String, CodeObjectId>,
    function_ids: FxHashMap<Function, FunctionId>,
    by_offset: FxHashMap<(CodeObjectId, u64), InstructionId>,
    without_offset: FxHashMap<Instruction, InstructionId>,
    source_ids: FxHashMap<Arc<str>, SourceId>,
}

impl Code {
    pub fn add_object(&mut self, object: CodeObject) -> CodeObjectId {
        let next = CodeObjectId(self.objects.len() as u32);
        let id = object.content.clone().map_or(next, |content| *self.object_ids.entry(content).or_insert(next));
        if id == next {
            self.objects.push(object);
        }
        id
    }

    pub fn add_function(&mut self, object: CodeObjectId, name: &str) -> FunctionId {
        *self.function_ids.entry(Function { object, name: name.into() }).or_insert_with_key(|function| {
            self.functions.push(function.clone());
            FunctionId(self.functions.len() as u32 - 1)
        })
    }

    pub fn add_source(&mut self, path: &str) -> SourceId {
        if let Some(&id) = self.source_ids.get(path) {
            return id;
        }
        let (id, path) = (SourceId(self.sources.len() as u32), Arc::<str>::from(path));
        self.sources.push(SourceFile { path: path.clone(), text: None });
        self.source_ids.insert(path, id);
        id
    }

    pub fn set_source_text(&mut self, source: SourceId, text: String) {
        self.sources[source.0 as usize].text = Some(text);
    }

    /// A function keeps the first value that it is given, and an instruction adds them up.
    pub fn add_measure(&mut self, of: Measured, name: &'static str, value: u64) {
        let is_total = matches!(of, Measured::Instruction(_));
        let add = |known: &mut u64| *known = known.saturating_add(if is_total { value } else { 0 });
        self.measures.entry(of).or_default().entry(name).and_modify(add).or_insert(value);
    }

    pub fn measures(&self, of: Measured) -> impl Iterator<Item = (&'static str, u64)> {
        self.measures.get(&of).into_iter().flatten().map(|(name, value)| (*name, *value))
    }

    /// An instruction that is known already keeps its id, and gains what it lacked.
    pub fn add_instruction(&mut self, instruction: Instruction) -> InstructionId {
        let next = InstructionId(self.instructions.len() as u32);
        let id = match instruction.offset {
            Some(offset) => *self.by_offset.entry((instruction.object, offset)).or_insert(next),
            None => *self.without_offset.entry(instruction.clone()).or_insert(next),
        };
        match self.instructions.get_mut(id.0 as usize) {
            None => self.instructions.push(instruction),
            Some(known) => {
                known.function = known.function.or(instruction.function);
                known.text = known.text.take().or(instruction.text);
                if known.frames.is_empty() {
                    known.frames = instruction.frames;
                }
            }
        }
        id
    }

    /// The instruction at an offset. If it was not disassembled, nothing but its place is known of it.
    #[inline]
    pub fn instruction_at(&mut self, object: CodeObjectId, offset: u64) -> InstructionId {
        self.by_offset.get(&(object, offset)).copied().unwrap_or_else(|| {
            let (function, text, frames) = Default::default();
            self.add_instruction(Instruction { object, offset: Some(offset), function, text, frames })
        })
    }

    /// Takes in other code, and gives the id here of each of its instructions.
    pub fn append(&mut self, other: Code) -> Vec<InstructionId> {
        let objects: Vec<_> = other.objects.into_iter().map(|object| self.add_object(object)).collect();
        let functions = other.functions.iter().map(|it| self.add_function(objects[it.object.0 as usize], &it.name));
        let functions: Vec<_> = functions.collect();
        let mut sources = Vec::new();
        for SourceFile { path, text } in other.sources {
            let id = self.add_source(&path);
            let known = &mut self.sources[id.0 as usize].text;
            *known = known.take().or(text);
            sources.push(id);
        }
        let moved = other.instructions.into_iter().map(|mut instruction| {
            instruction.object = objects[instruction.object.0 as usize];
            instruction.function = instruction.function.map(|function| functions[function.0 as usize]);
            instruction.frames.iter_mut().for_each(|frame| frame.source = sources[frame.source.0 as usize]);
            self.add_instruction(instruction)
        });
        let instructions: Vec<_> = moved.collect();
        for (of, measures) in other.measures {
            let of = match of {
                Measured::Function(id) => Measured::Function(functions[id.0 as usize]),
                Measured::Instruction(id) => Measured::Instruction(instructions[id.0 as usize]),
            };
            measures.into_iter().for_each(|(name, value)| self.add_measure(of, name, value));
        }
        instructions
    }

    pub fn objects(&self) -> &[CodeObject] {
        &self.objects
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// In the order in which they were added.
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    pub fn sources(&self) -> &[SourceFile] {
        &self.sources
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_code_from_two_processes_adds_up_its_instructions_and_not_its_registers() {
        let loaded = || {
            let mut code = Code::default();
            let object = code.add_object(CodeObject { content: Some("a".into()), ..CodeObject::default() });
            let (function, instruction) = (code.add_function(object, "gemm"), code.instruction_at(object, 8));
            code.add_measure(Measured::Function(function), "vgprs", 64);
            code.add_measure(Measured::Instruction(instruction), "hits", 5);
            code
        };
        let mut code = loaded();
        assert_eq!(code.append(loaded()), [InstructionId(0)]);
        let both = [Measured::Function(FunctionId(0)), Measured::Instruction(InstructionId(0))];
        assert_eq!(both.map(|of| code.measures(of).collect::<Vec<_>>()), [[("vgprs", 64)], [("hits", 10)]]);
    }
}
