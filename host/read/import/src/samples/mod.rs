//! The PC samples that rocprofv3 and ROCm Compute Profiler record, whichever file format holds them.
//!
//! A format's reader hands each record to a [`Gatherer`]. What the instructions are is known only at the end: from the
//! file's own texts, and from the disassembly and the sources that may lie beside it.

pub mod csv;
mod disassembly;

mod sources;

mod untraced;

use std::path::Path;

use rpc_model::{Code, CodeObject, Frame, Instruction, InstructionId, Note, Sample, Samples, SamplingMethod, StateId};
use rustc_hash::FxHashMap;

use crate::passes::Run;

const TYPE_PREFIX: &str = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_TYPE_";
const REASON_PREFIX: &str = "ROCPROFILER_PC_SAMPLING_INSTRUCTION_NOT_ISSUED_REASON_";
const TOO_MANY_STATES: &str = "more instruction types and stall reasons than any GPU has";

/// Where a sample fell, in its process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub code_object: u64,
    pub offset: u64,
}

/// A code object as a process loaded it.
#[derive(Debug, Clone, Default)]
pub struct Load {
    pub uri: String,
    pub agent: u64,
    pub base: Option<u64>,
    pub size: u64,
}

/// What a recording says of its code, beside the samples.
#[derive(Default)]
pub struct Description {
    pub pid: Option<u64>,
    /// By code object id.
    pub loads: std::collections::BTreeMap<u64, Load>,
    /// For a code object's id, the address and the name of each of its kernels.
    pub entries: FxHashMap<u64, Vec<(u64, String)>>,
}

/// The samples of one process. Until the end, their instructions are positions in `places`.
pub struct Gatherer {
    samples: Samples,
    places: Vec<Place>,
    numbers: FxHashMap<Place, InstructionId>,
    states: FxHashMap<String, StateId>,
    key: String,
}

impl Gatherer {
    fn new(method: SamplingMethod) -> Self {
        let (places, numbers, states, key) = Default::default();
        Self { samples: Samples::new(method), places, numbers, states, key }
    }

    /// The gatherer in `slot`, which the first sample starts.
    pub fn started(slot: &mut Option<Self>, method: SamplingMethod) -> Result<&mut Self, &'static str> {
        let gatherer = slot.get_or_insert_with(|| Self::new(method));
        if gatherer.samples.method == method { Ok(gatherer) } else { Err("one process has PC samples of both methods") }
    }

    /// Outside any code object the offset is an address, which tells nothing, so all those are one place.
    pub fn place(&mut self, code_object: u64, offset: u64) -> InstructionId {
        let place = Place { code_object, offset: if code_object == 0 { 0 } else { offset } };
        *self.numbers.entry(place).or_insert_with(|| {
            self.places.push(place);
            InstructionId(self.places.len() as u32 - 1)
        })
    }

    pub fn state(&mut self, issued: bool, kind: &str, reason: &str) -> Result<StateId, &'static str> {
        self.key.clear();
        self.key.extend([if issued { "1" } else { "0" }, kind, "\0", reason]);
        if let Some(&state) = self.states.get(&self.key) {
            return Ok(state);
        }
        let state = state_named(&mut self.samples, issued, kind, reason)?;
        self.states.insert(self.key.clone(), state);
        Ok(state)
    }

    /// There is no `mask` if it was saved rounded.
    pub fn push(&mut self, instruction: InstructionId, dispatch: u64, state: StateId, mask: Option<u64>, waves: u64) {
        let (origin, active_lanes) = (self.samples.origin(dispatch), mask.unwrap_or(0).count_ones() as u8);
        self.samples.lanes_known &= mask.is_some();
        self.samples.push(Sample { instruction, origin, state, active_lanes, waves: waves.min(255) as u8 });
    }

    /// Gives the samples to the run of their process. `texts` gives the instruction and the comment of a place.
    pub fn finish<'a>(
        mut self,
        file: &Path,
        description: &Description,
        texts: impl Fn(usize, Place) -> Option<(&'a str, &'a str)>,
        run: &mut Run,
    ) {
        let listings = disassembly::beside(file, description, &self.places).unwrap_or_else(|error| {
            run.notes.push(Note::warning(format!("Only the sampled instructions are listed. {error}")));
            Default::default()
        });
        let (mut code, mut objects) = (Code::default(), FxHashMap::default());
        let mut ids = Vec::with_capacity(self.places.len());
        for (number, &place) in self.places.iter().enumerate() {
            let object = *objects.entry(place.code_object).or_insert_with(|| {
                let listing = listings.get(&place.code_object);
                let content = listing.map(|it| it.content()).or_else(|| description.content(place.code_object));
                let object = code.add_object(CodeObject {
                    id: Some(place.code_object),
                    pid: description.pid,
                    content,
                    architecture: None,
                });
                if let Some(listing) = listing {
                    listing.add_to(&mut code, object);
                }
                object
            });
            let (text, comment) = texts(number, place).unwrap_or_default();
            let (offset, frames) = ((place.code_object != 0).then_some(place.offset), frames(&mut code, comment));
            ids.push(code.add_instruction(Instruction { object, offset, function: None, text: tidy(text), frames }));
        }
        if run.dispatches.is_empty() {
            let names: Vec<_> = self.places.iter().map(|&place| description.kernel_at(place)).collect();
            untraced::infer_dispatches(&self.samples, |number| names[number.0 as usize], description.pid, file, run);
        }
        self.samples.renumber_instructions(&ids);
        sources::load(&mut code, file, description.pid);
        let rows = 0..run.dispatches.len();
        run.add_samples(self.samples, code, rows);
    }
}

impl Description {
    /// A file's code is the same on each GPU and rank, but a process may rewrite the file and load it again.
    fn content(&self, code_object: u64) -> Option<String> {
        let load = self.loads.get(&code_object).filter(|load| load.uri.starts_with("file://"))?;
        let earlier = self.loads.range(..code_object).filter(|(_, it)| it.uri == load.uri && it.agent == load.agent);
        Some(format!("{} {} {}", load.uri, load.size, earlier.count()))
    }

    /// The kernel that starts nearest before a place.
    fn kernel_at(&self, place: Place) -> Option<&str> {
        let address = self.loads.get(&place.code_object)?.base?.checked_add(place.offset)?;
        let before = self.entries.get(&place.code_object)?.iter().filter(|(entry, _)| *entry <= address);
        before.max_by_key(|(entry, _)| *entry).map(|(_, name)| name.as_str())
    }
}

fn state_named(samples: &mut Samples, issued: bool, kind: &str, reason: &str) -> Result<StateId, &'static str> {
    let short = |name: &str, prefix: &str| {
        let name = name.trim().to_ascii_uppercase();
        if name.is_empty() { "NONE".to_owned() } else { name.trim_start_matches(prefix).to_owned() }
    };
    samples.state(issued, &short(kind, TYPE_PREFIX), &short(reason, REASON_PREFIX)).ok_or(TOO_MANY_STATES)
}

pub fn tidy(text: &str) -> Option<Box<str>> {
    Some(text.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty()).map(Box::from)
}

/// A comment is `path:line` for each inlined frame, joined by arrows. An unknown line is `?` or 0.
pub fn frames(code: &mut Code, comment: &str) -> Box<[Frame]> {
    if comment.starts_with("Unrecognized code object") {
        return Box::default();
    }
    let frame = |text: &str| {
        let (path, line) = match text.rsplit_once(':').map(|(path, line)| (path, line, line.parse::<u32>())) {
            Some((path, "?", _)) => (path, None),
            Some((path, _, Ok(line))) => (path, Some(line).filter(|&line| line > 0)),
            _ => (text, None),
        };
        Frame { source: code.add_source(path), line }
    };
    comment.split(" -> ").map(str::trim).filter(|text| !text.is_empty()).map(frame).collect()
}
