//! Reads what one wave executed, or the states that it went through.

use std::fmt;
use std::path::PathBuf;

use rpc_model::timeline::{Execution, Stay, TextId, WaveSource};
use rpc_model::{Code, InputError, InstructionId, Timeline};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, SeqAccess, Visitor};

use super::json;
use crate::files::json::{Number, Whole};

/// By their numbers, from 1. State 0 is an empty slot.
const STATES: [&str; 4] = ["idle", "executing", "waiting", "stalled"];
const UNMATCHED: &str = "(not matched to the code)";
const TOO_LONG: &str = "it lasts for more than 4 billion cycles, which is the limit";

#[derive(Debug)]
pub struct WaveFiles {
    files: Vec<PathBuf>,
    by_index: FxHashMap<u32, (InstructionId, TextId)>,
    unmatched: TextId,
    states: [TextId; 4],
}

impl WaveFiles {
    /// Adds the names of its slices to the timeline.
    pub fn new(files: Vec<PathBuf>, indices: Vec<(u64, InstructionId)>, code: &Code, timeline: &mut Timeline) -> Self {
        let dictionary = &mut timeline.dictionary;
        let named = |(index, id): (u64, InstructionId)| {
            let text = code.instructions()[id.0 as usize].text.as_deref().unwrap_or(UNMATCHED);
            Some((index.try_into().ok()?, (id, dictionary.intern(text))))
        };
        let by_index = indices.into_iter().filter_map(named).collect();
        let states = STATES.map(|state| dictionary.intern(state));
        Self { files, by_index, unmatched: dictionary.intern(UNMATCHED), states }
    }
}

/// The first numbers of a list, to which later versions may add. A negative one counts as 0.
struct Leading<const N: usize>([u64; N]);

impl<'de, const N: usize> Deserialize<'de> for Leading<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self([0; N]))
    }
}

impl<'de, const N: usize> Visitor<'de> for Leading<N> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of {N} numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        for at in 0..N {
            self.0[at] = items.next_element::<Number>()?.ok_or_else(|| Error::invalid_length(at, &self))?.real as u64;
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(self)
    }
}

/// An execution whose `after` still holds the low bits of its time, since the wave's start may come later in the file.
#[derive(Deserialize)]
#[serde(try_from = "Leading<5>")]
struct Recorded(Execution);

impl TryFrom<Leading<5>> for Recorded {
    type Error = &'static str;

    fn try_from(Leading([time, _category, stall, duration, index]): Leading<5>) -> Result<Self, Self::Error> {
        let narrow = |cycles| u32::try_from(cycles).map_err(|_| TOO_LONG);
        let code = index.try_into().unwrap_or(u32::MAX);
        Ok(Self(Execution { after: time as u32, stall: narrow(stall)?, duration: narrow(duration)?, code }))
    }
}

#[derive(Deserialize)]
struct File<T> {
    wave: T,
}

#[derive(Deserialize)]
struct Executed {
    begin: Whole,
    end: Whole,
    instructions: Option<Vec<Recorded>>,
}

#[derive(Deserialize)]
struct States {
    timeline: Option<Vec<Leading<2>>>,
}

/// What is wrong with the last of a wave's executions so far.
fn fault_of(executions: &[Execution], wave_cycles: u32) -> Option<&'static str> {
    const MOST_AT_ONCE: usize = 16;
    let (last, earlier) = executions.split_last()?;
    let at_once = || earlier[earlier.partition_point(|it| it.after < last.after)..].iter().take(MOST_AT_ONCE);
    // A wave that the trace cut off may end a little before its last instruction.
    if last.after > wave_cycles.saturating_mul(2) {
        Some("its time lies outside the wave")
    } else {
        (earlier.last()?.after >= last.after && at_once().any(|it| it == last)).then_some("it is there twice")
    }
}

impl WaveSource for WaveFiles {
    fn executions(&self, wave: usize) -> Result<Vec<Execution>, InputError> {
        let path = &self.files[wave];
        let Executed { begin, end, instructions } = json::parts::<File<Executed>>(path)?.wave;
        let length = u32::try_from(end.0.saturating_sub(begin.0)).map_err(|_| json::damaged(path, TOO_LONG))?;
        let from_start = |Recorded(it)| Execution { after: it.after.wrapping_sub(begin.0 as u32), ..it };
        let executions: Vec<_> = instructions.unwrap_or_default().into_iter().map(from_start).collect();
        let fault = (0..executions.len()).find_map(|at| Some((at + 1, fault_of(&executions[..=at], length)?)));
        match fault {
            Some((number, cause)) => Err(json::damaged(path, cause).at(format!("instruction {number}"))),
            None => Ok(executions),
        }
    }

    fn executed(&self, code: u32) -> (Option<InstructionId>, TextId) {
        self.by_index.get(&code).map_or((None, self.unmatched), |&(id, text)| (Some(id), text))
    }

    fn stays(&self, wave: usize) -> Result<Vec<Stay>, InputError> {
        let (path, mut stays, mut now) = (&self.files[wave], Vec::<Stay>::new(), 0_u32);
        for Leading([state, cycles]) in json::parts::<File<States>>(path)?.wave.timeline.unwrap_or_default() {
            let end = u32::try_from(cycles.saturating_add(now.into())).map_err(|_| json::damaged(path, TOO_LONG))?;
            let (after, duration) = (now, end - now);
            now = end;
            let Some(&state) = self.states.get((state as usize).wrapping_sub(1)) else { continue };
            match stays.last_mut() {
                Some(last) if last.state == state && last.after + last.duration == after => last.duration += duration,
                _ => stays.extend((duration > 0).then_some(Stay { after, duration, state })),
            }
        }
        Ok(stays)
    }
}
