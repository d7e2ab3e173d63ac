//! The records of rocprofv3's JSON that concern PC samples.

use std::path::Path;

use rpc_model::{SamplingMethod, StateId};
use serde::Deserialize;

use super::template::Batch;
use crate::files::json::{Handle, Whole};
use crate::passes::Run;
use crate::samples::{Description, Gatherer, Load, Place};

#[derive(Deserialize)]
pub struct CodeObject {
    code_object_id: Option<Whole>,
    agent_id: Option<Handle>,
    uri: Option<String>,
    load_base: Option<Whole>,
    load_size: Option<Whole>,
}

#[derive(Deserialize)]
struct Pc {
    code_object_id: Whole,
    code_object_offset: Whole,
}

#[derive(Deserialize)]
struct Snapshot {
    stall_reason: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Flag {
    Word(bool),
    Number(Whole),
}

/// A program that saves numbers as doubles rounds a mask, which then has other bits.
#[derive(Deserialize)]
#[serde(untagged)]
enum Mask {
    Exact(u64),
    Real(f64),
    Text(String),
}

#[derive(Deserialize)]
struct Record {
    pc: Pc,
    exec_mask: Mask,
    dispatch_id: Whole,
    wave_issued: Option<Flag>,
    inst_type: Option<String>,
    wave_cnt: Option<Whole>,
    snapshot: Option<Snapshot>,
}

#[derive(Deserialize)]
pub struct Entry {
    record: Record,
    /// Into the strings, or -1.
    inst_index: Option<Index>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Index {
    Known(Whole),
    Unknown(serde::de::IgnoredAny),
}

/// What one process's records say of its samples, in whatever order they come.
#[derive(Default)]
pub struct Sampled {
    pub instructions: Vec<String>,
    pub comments: Vec<String>,
    description: Description,
    gatherer: Option<Gatherer>,
    /// For each of the gatherer's places.
    string_positions: Vec<Option<usize>>,
}

impl Sampled {
    pub fn add_code_object(&mut self, object: CodeObject) {
        let load = Load {
            uri: object.uri.unwrap_or_default(),
            agent: object.agent_id.map_or(0, |agent| agent.handle.0),
            base: object.load_base.map(|base| base.0),
            size: object.load_size.map_or(0, |size| size.0),
        };
        self.description.loads.extend(object.code_object_id.map(|id| (id.0, load)));
    }

    pub fn add_kernel(&mut self, code_object: u64, address: u64, name: &str) {
        self.description.entries.entry(code_object).or_default().push((address, name.to_owned()));
    }

    pub fn add(&mut self, method: SamplingMethod, Entry { record, inst_index }: Entry) -> Result<(), &'static str> {
        let gatherer = Gatherer::started(&mut self.gatherer, method)?;
        let (state, waves) = match (method, record.wave_issued, record.snapshot, record.wave_cnt) {
            (SamplingMethod::HostTrap, ..) => (StateId::UNKNOWN, 0),
            (_, Some(issued), Some(snapshot), Some(waves)) => {
                let issued = matches!(issued, Flag::Word(true) | Flag::Number(Whole(1..)));
                (gatherer.state(issued, &record.inst_type.unwrap_or_default(), &snapshot.stall_reason)?, waves.0)
            }
            _ => return Err("a stochastic sample lacks wave_issued, wave_cnt or snapshot"),
        };
        let mask = match record.exec_mask {
            Mask::Exact(mask) => Some(mask),
            Mask::Real(real) => (real.fract() == 0.0 && (0.0..1e15).contains(&real)).then_some(real as u64),
            Mask::Text(text) => text.parse().ok(),
        };
        let place = gatherer.place(record.pc.code_object_id.0, record.pc.code_object_offset.0);
        if place.0 as usize == self.string_positions.len() {
            let known = if let Some(Index::Known(index)) = inst_index { Some(index.0 as usize) } else { None };
            self.string_positions.push(known);
        }
        gatherer.push(place, record.dispatch_id.0, state, mask, waves);
        Ok(())
    }

    pub fn add_batch(&mut self, method: SamplingMethod, batch: &Batch) -> Result<(), &'static str> {
        let gatherer = Gatherer::started(&mut self.gatherer, method)?;
        let states = batch.states.iter().map(|state| gatherer.state(state.issued, &state.kind, &state.reason));
        let states = states.collect::<Result<Vec<_>, _>>()?;
        for record in &batch.records {
            let place = gatherer.place(record.place.code_object, record.place.offset);
            if place.0 as usize == self.string_positions.len() {
                self.string_positions.push(Some(record.string as usize));
            }
            let state = record.state.map_or(StateId::UNKNOWN, |state| states[state as usize]);
            gatherer.push(place, record.dispatch, state, Some(record.mask), record.waves);
        }
        Ok(())
    }

    pub fn finish(mut self, file: &Path, pid: Option<u64>, run: &mut Run) {
        let Some(gatherer) = self.gatherer else { return };
        self.description.pid = pid;
        let texts = |number: usize, _: Place| {
            let position = self.string_positions[number]?;
            let comment = self.comments.get(position).map_or("", String::as_str);
            Some((self.instructions.get(position)?.as_str(), comment))
        };
        gatherer.finish(file, &self.description, texts, run);
    }
}
