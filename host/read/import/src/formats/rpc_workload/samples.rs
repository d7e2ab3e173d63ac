//! Reads a process's PC samples as a stream, and a run's listing of the code that they fell in.

use rpc_model::{
    Code, CodeObject, CodeObjectId, Frame, Instruction, InstructionId, Sample, Samples, SamplingMethod, StateId,
};
use rpc_tool_protocol::listing::Listing;
use rpc_tool_protocol::sampling::{self as rows, SampleLosses, Sampling, Snapshot};
use rpc_tool_protocol::{Process, ReadError, Row, demangle, table_file_name};
use rustc_hash::FxHashMap;

use super::damage::Damage;

/// The SDK's id for no code object.
const NO_CODE_OBJECT: u64 = 0;

/// Gives each load of a process its place in the model when a sample first falls in it.
struct Loads {
    pid: u32,
    files: FxHashMap<u64, Option<String>>,
    known: FxHashMap<u64, CodeObjectId>,
    lacks_some: bool,
}

impl Loads {
    fn instruction(&mut self, code: &mut Code, id: u64, offset: u64) -> InstructionId {
        let object = *self.known.entry(id).or_insert_with(|| {
            self.lacks_some |= id != NO_CODE_OBJECT && !self.files.contains_key(&id);
            let content = self.files.remove(&id).flatten();
            code.add_object(CodeObject { id: Some(id), pid: Some(self.pid.into()), content, architecture: None })
        });
        if id != NO_CODE_OBJECT {
            return code.instruction_at(object, offset);
        }
        code.add_instruction(Instruction { object, offset: None, function: None, text: None, frames: [].into() })
    }
}

pub fn of_process(process: &Process, sampling: Sampling, damage: &mut Damage) -> Result<(Samples, Code), ReadError> {
    let mut code = Code::default();
    let mut samples = Samples::new(match sampling.method {
        rows::SamplingMethod::Stochastic => SamplingMethod::Stochastic,
        rows::SamplingMethod::HostTrap => SamplingMethod::HostTrap,
    });
    let SampleLosses { dropped, invalid } = damage.all(process)?.into_iter().sum();
    (samples.interval, samples.dropped, samples.invalid) = (Some(sampling.interval), Some(dropped), Some(invalid));

    let files = damage.all::<rows::CodeObject>(process)?.into_iter().map(|load| (load.id, load.file)).collect();
    let mut loads = Loads { pid: process.status.pid, files, known: FxHashMap::default(), lacks_some: false };
    let mut states = FxHashMap::default();
    let too_many_states = || {
        let path = process.folder.join(table_file_name(rows::Sample::TABLE));
        ReadError::new(&path, "its samples have more kinds of stall than any GPU")
    };
    damage.each(process, |rows::Sample { dispatch_id, code_object_id, offset, active_lanes, snapshot, .. }| {
        let (state, waves) = match snapshot {
            None => (StateId::UNKNOWN, 0),
            Some(it) => {
                let state =
                    states.entry((it.instruction_type, it.stall_reason)).or_insert_with(|| state_of(&mut samples, it));
                (state.ok_or_else(too_many_states)?, it.waves)
            }
        };
        let instruction = loads.instruction(&mut code, code_object_id, offset);
        let origin = samples.origin(dispatch_id);
        samples.push(Sample { instruction, origin, state, active_lanes, waves });
        Ok(())
    })?;
    if loads.lacks_some {
        damage.note(process, rows::CodeObject::TABLE, "lacks code objects that were sampled");
    }
    Ok((samples, code))
}

fn state_of(samples: &mut Samples, snapshot: Snapshot) -> Option<StateId> {
    let reason = snapshot.stall_reason_name();
    samples.state(reason.is_none(), &snapshot.instruction_type_name(), reason.as_deref().unwrap_or_default())
}

/// A code object is known by the name of its copy, so this completes the instructions that samples gave.
pub fn add_listing(code: &mut Code, listing: Listing) {
    let mut sources = Vec::new();
    for source in listing.sources {
        let id = code.add_source(&source.path);
        source.text.into_iter().for_each(|text| code.set_source_text(id, text));
        sources.push(id);
    }
    for (file, functions) in listing.functions {
        let object = code.add_object(CodeObject { content: Some(file), ..CodeObject::default() });
        for listed in functions {
            let function = listed.symbol.map(|symbol| code.add_function(object, &demangle(&symbol)));
            for it in listed.instructions {
                let frames =
                    it.frames.iter().map(|frame| Frame { source: sources[frame.source as usize], line: frame.line });
                let (offset, text) = (Some(it.offset), it.text.map(Into::into));
                code.add_instruction(Instruction { object, offset, function, text, frames: frames.collect() });
            }
        }
    }
}
