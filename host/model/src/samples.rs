//! PC samples, at twelve bytes each.

use rustc_hash::FxHashMap;

use crate::{Code, DispatchId, InstructionId, KernelId};

/// Samples are kept in blocks, so that growing never copies them.
const BLOCK: usize = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SamplingMethod {
    /// A timer interrupts the waves. Its interval is in microseconds, and it cannot tell whether a wave issued.
    HostTrap,
    /// The hardware takes snapshots. Its interval is in cycles.
    Stochastic,
}

/// A position in [`Samples::origins`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OriginId(pub u32);

/// The dispatch that some samples were taken in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    /// In the process and the run that were sampled.
    pub recorded: Option<DispatchId>,
    /// Its row in [`crate::Workload::dispatches`].
    pub row: Option<u32>,
    /// Known without a row where the sampled run launched a kernel more often than the workload's first.
    pub kernel: Option<KernelId>,
}

/// A position in [`Samples::states`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateId(pub u16);

impl StateId {
    /// The state of every host-trap sample.
    pub const UNKNOWN: Self = Self(0);
}

/// What a wave was doing. Names are the SDK's, without their prefix: `VALU`, `WAITCNT`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct WaveState {
    pub issued: Option<bool>,
    pub instruction_type: Option<String>,
    /// Only a wave that did not issue has one.
    pub stall_reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sample {
    /// In [`crate::Workload::code`].
    pub instruction: InstructionId,
    pub origin: OriginId,
    pub state: StateId,
    /// The set bits of the execution mask.
    pub active_lanes: u8,
    /// The waves on its compute unit. Only the stochastic method counts them.
    pub waves: u8,
}

#[derive(Debug, Clone)]
pub struct Samples {
    pub method: SamplingMethod,
    pub interval: Option<u64>,
    /// Lost to full buffers, if they were counted.
    pub dropped: Option<u64>,
    /// Records that the hardware marked as unusable, if they were counted.
    pub invalid: Option<u64>,
    /// False if some execution masks were saved with fewer digits than they have.
    pub lanes_known: bool,
    pub origins: Vec<Origin>,
    /// Where both methods were used, these are the stochastic samples, and this holds those of the host trap.
    pub of_other_method: Option<Box<Samples>>,
    origin_ids: FxHashMap<u64, OriginId>,
    states: Vec<WaveState>,
    blocks: Vec<Vec<Sample>>,
}

impl Samples {
    pub fn new(method: SamplingMethod) -> Self {
        let (origins, of_other_method, origin_ids, blocks) = Default::default();
        let states = vec![WaveState::default()];
        let (interval, dropped, invalid) = (None, None, None);
        Self {
            method,
            interval,
            dropped,
            invalid,
            lanes_known: true,
            origins,
            of_other_method,
            origin_ids,
            states,
            blocks,
        }
    }

    /// For the samples of one process. The SDK gives 0 for a dispatch that it does not know.
    #[inline]
    pub fn origin(&mut self, dispatch_id: u64) -> OriginId {
        *self.origin_ids.entry(dispatch_id).or_insert_with(|| {
            let recorded = (dispatch_id != 0).then_some(DispatchId(dispatch_id));
            self.origins.push(Origin { recorded, ..Origin::default() });
            OriginId(self.origins.len() as u32 - 1)
        })
    }

    /// The hardware gives a reason even for a wave that issued. That one is dropped, so reasons add up to stalls.
    /// This searches, so remember the answer. None past 1,024 states, which no hardware has.
    pub fn state(&mut self, issued: bool, instruction_type: &str, stall_reason: &str) -> Option<StateId> {
        self.intern(WaveState {
            issued: Some(issued),
            instruction_type: Some(instruction_type.to_owned()),
            stall_reason: (!issued).then(|| stall_reason.to_owned()),
        })
        .filter(|state| state.0 <= 1024)
    }

    fn intern(&mut self, state: WaveState) -> Option<StateId> {
        let known = self.states.iter().position(|known| *known == state);
        let id = u16::try_from(known.unwrap_or(self.states.len())).ok()?;
        if known.is_none() {
            self.states.push(state);
        }
        Some(StateId(id))
    }

    #[inline]
    pub fn push(&mut self, sample: Sample) {
        match self.blocks.last_mut() {
            Some(block) if block.len() < BLOCK => block.push(sample),
            _ => self.blocks.push(vec![sample]),
        }
    }

    /// Follows the instructions to where `into` holds them, once it has taken in `code`.
    pub fn move_code(&mut self, code: Code, into: &mut Code) {
        if into.objects().is_empty() && into.sources().is_empty() {
            *into = code;
        } else {
            self.renumber_instructions(&into.append(code));
        }
    }

    /// For a reader that learns only at the end what the instructions are. `ids` gives the new id of each old one.
    pub fn renumber_instructions(&mut self, ids: &[InstructionId]) {
        self.blocks.iter_mut().flatten().for_each(|sample| sample.instruction = ids[sample.instruction.0 as usize]);
        self.of_other_method.iter_mut().for_each(|other| other.renumber_instructions(ids));
    }

    pub fn of_each_method(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.of_other_method.as_deref())
    }

    pub fn origins_of_each_method(&mut self) -> impl Iterator<Item = &mut Origin> {
        self.origins.iter_mut().chain(self.of_other_method.iter_mut().flat_map(|other| &mut other.origins))
    }

    /// Takes in the samples of another process, which refer to the same dispatches and the same code as these.
    /// Counts that were taken by different methods cannot be added, and are kept apart.
    pub fn append(&mut self, mut more: Samples) {
        if let Some(other) = more.of_other_method.take() {
            self.append(*other);
        }
        match &mut self.of_other_method {
            _ if more.method == self.method => self.add(more),
            _ if more.is_empty() => {}
            Some(other) => other.add(more),
            None if self.blocks.is_empty() => *self = more,
            None => {
                if more.method == SamplingMethod::Stochastic {
                    std::mem::swap(self, &mut more);
                }
                self.of_other_method = Some(more.into());
            }
        }
    }

    fn add(&mut self, mut other: Samples) {
        let states = other.states.into_iter().map(|state| self.intern(state).unwrap_or(StateId::UNKNOWN));
        let states: Vec<_> = states.collect();
        for sample in other.blocks.iter_mut().flatten() {
            sample.origin.0 += self.origins.len() as u32;
            sample.state = states[usize::from(sample.state.0)];
        }
        self.origins.append(&mut other.origins);
        self.blocks.append(&mut other.blocks);
        let total = |own: Option<u64>, more: Option<u64>| Some(own?.saturating_add(more?));
        (self.dropped, self.invalid) = (total(self.dropped, other.dropped), total(self.invalid, other.invalid));
        self.lanes_known &= other.lanes_known;
        self.interval = self.interval.filter(|_| self.interval == other.interval);
    }

    pub fn states(&self) -> &[WaveState] {
        &self.states
    }

    pub fn blocks(&self) -> &[Vec<Sample>] {
        &self.blocks
    }

    pub fn len(&self) -> usize {
        self.blocks.iter().map(Vec::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CodeObject;

    fn one_sample(content: &str, issued: bool, all_code: &mut Code) -> Samples {
        let (mut samples, mut code) = (Samples::new(SamplingMethod::Stochastic), Code::default());
        let object = code.add_object(CodeObject { content: Some(content.into()), ..CodeObject::default() });
        let (instruction, origin) = (code.instruction_at(object, 256), samples.origin(1));
        let state = samples.state(issued, "VALU", "OTHER_WAIT").unwrap();
        samples.push(Sample { instruction, origin, state, active_lanes: 64, waves: 1 });
        samples.move_code(code, all_code);
        samples
    }

    #[test]
    fn processes_share_an_instruction_only_if_they_loaded_the_same_code() {
        let code = &mut Code::default();
        let mut samples = one_sample("a", true, code);
        samples.append(one_sample("b", false, code));
        samples.append(one_sample("a", false, code));
        let seen = samples.blocks().iter().flatten().map(|sample| {
            let reason = samples.states()[usize::from(sample.state.0)].stall_reason.as_deref();
            (sample.instruction.0, sample.origin.0, reason)
        });
        assert_eq!(seen.collect::<Vec<_>>(), [(0, 0, None), (1, 1, Some("OTHER_WAIT")), (0, 2, Some("OTHER_WAIT"))]);
    }
}
