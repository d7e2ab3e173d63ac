//! Adds up the PC samples of the selected dispatches, by kernel and instruction.

use std::collections::{BTreeMap, BTreeSet};

use rpc_model::{Code, InstructionId, Samples, SamplingMethod, StateId, WaveState};
use rustc_hash::FxHashMap;

use crate::Report;

use crate::tallies::{Frame, Function, Instruction, KernelTally, SampledListing, Sampling, Tally};

/// The samples of one kernel on one instruction.
#[derive(Default)]
struct Site {
    active_lanes: u64,
    waves: u64,
    /// An instruction sees only a few.
    states: Vec<(StateId, u64)>,
}

pub(crate) struct Tallies {
    sites: Vec<Site>,
    /// By place, then by instruction: a position in `sites`.
    of_kernels: BTreeMap<u32, FxHashMap<InstructionId, usize>>,
    unattributed: u64,
    stall_reasons: Vec<String>,
    instruction_types: Vec<String>,
}

#[derive(Clone, Copy)]
enum Owner {
    Kernel(u32),
    FilteredOut,
    Unknown,
}

impl Tallies {
    fn new(samples: &Samples, code: &Code, owners: &[Owner]) -> Self {
        let names = |name: fn(&WaveState) -> Option<String>| {
            samples.states().iter().filter_map(name).collect::<BTreeSet<_>>().into_iter().collect()
        };
        let mut tallies = Self {
            sites: Vec::new(),
            of_kernels: BTreeMap::new(),
            unattributed: 0,
            stall_reasons: names(|state| state.stall_reason.clone()),
            instruction_types: names(|state| state.instruction_type.clone()),
        };
        // Nearly every instruction belongs to one kernel, so remembering its last site avoids most look-ups.
        let mut last_sites = vec![(u32::MAX, 0); code.instructions().len()];
        for sample in samples.blocks().iter().flatten() {
            let place = match owners[sample.origin.0 as usize] {
                Owner::Kernel(place) => place,
                Owner::FilteredOut => continue,
                Owner::Unknown => {
                    tallies.unattributed += 1;
                    continue;
                }
            };
            let last = &mut last_sites[sample.instruction.0 as usize];
            if last.0 != place {
                *last = (place, tallies.site_of(place, sample.instruction));
            }
            let site = &mut tallies.sites[last.1];
            site.active_lanes += u64::from(sample.active_lanes);
            site.waves += u64::from(sample.waves);
            match site.states.iter_mut().find(|(state, _)| *state == sample.state) {
                Some((_, count)) => *count += 1,
                None => site.states.push((sample.state, 1)),
            }
        }
        tallies
    }

    fn site_of(&mut self, place: u32, instruction: InstructionId) -> usize {
        *self.of_kernels.entry(place).or_default().entry(instruction).or_insert_with(|| {
            self.sites.push(Site::default());
            self.sites.len() - 1
        })
    }

    fn tally(&self, samples: &Samples, sites: impl IntoIterator<Item = usize>) -> Tally {
        let (stalls, types) = (vec![0; self.stall_reasons.len()], vec![0; self.instruction_types.len()]);
        let mut tally = Tally { stalls, types, ..Tally::NONE };
        for site in sites.into_iter().map(|site| &self.sites[site]) {
            tally.active_lanes += site.active_lanes;
            tally.waves += site.waves;
            for &(state, count) in &site.states {
                let state = &samples.states()[usize::from(state.0)];
                tally.count += count;
                tally.issued += if state.issued == Some(true) { count } else { 0 };
                if let Some(Ok(at)) = state.stall_reason.as_ref().map(|name| self.stall_reasons.binary_search(name)) {
                    tally.stalls[at] += count;
                }
                if let Some(Ok(at)) = state.instruction_type.as_ref().map(|it| self.instruction_types.binary_search(it))
                {
                    tally.types[at] += count;
                }
            }
        }
        tally
    }
}

impl Report {
    /// The instructions of each function that has a sample, and of each code object those outside any function.
    fn groups(&self, sampled: impl Iterator<Item = InstructionId>) -> Vec<Vec<InstructionId>> {
        let code = &self.workload.code;
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for id in sampled {
            let instruction = &code.instructions()[id.0 as usize];
            let group = groups.entry((instruction.object, instruction.function)).or_default();
            match instruction.function {
                Some(function) if group.is_empty() => group.extend(self.instructions_of(function)),
                Some(_) => {}
                None => group.push(id),
            }
        }
        let location = |id: &InstructionId| {
            let instruction = &code.instructions()[id.0 as usize];
            let line = instruction.frames.first().map(|it| (&code.sources()[it.source.0 as usize].path, it.line));
            (instruction.object, instruction.offset, line, &instruction.text, *id)
        };
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.iter_mut().for_each(|group| group.sort_by_key(location));
        groups.sort_by_key(|group| location(&group[0]));
        groups
    }

    /// This report, of the samples that the workload's other method took.
    pub fn of_other_sampling_method(mut self) -> Self {
        self.shows_other_samples = true;
        self
    }

    fn samples(&self) -> Option<&Samples> {
        self.workload.samples.as_ref()?.of_each_method().nth(self.shows_other_samples.into())
    }

    /// The name of the method whose samples it answers with.
    pub fn sampling_method(&self) -> Option<&'static str> {
        self.samples().map(|samples| match samples.method {
            SamplingMethod::HostTrap => "host-trap",
            SamplingMethod::Stochastic => "stochastic",
        })
    }

    fn tallies(&self) -> Option<(&Samples, &Tallies)> {
        let samples = self.samples()?;
        Some((samples, self.tallies.get_or_init(|| Tallies::new(samples, &self.workload.code, &self.owners(samples)))))
    }

    /// For each origin. One that has a kernel and no dispatch counts only if all of that kernel is selected.
    fn owners(&self, samples: &Samples) -> Vec<Owner> {
        let dispatches = &self.workload.dispatches;
        let kernel_of = |row: usize| dispatches.launch(row).kernel.0 as usize;
        let mut of_rows = vec![Owner::FilteredOut; dispatches.len()];
        let mut of_kernels = vec![Owner::FilteredOut; self.workload.kernels.len()];
        for &row in &self.rows {
            let owner = Owner::Kernel(self.ranking.place_of_row(&self.workload, row));
            (of_rows[row as usize], of_kernels[kernel_of(row as usize)]) = (owner, owner);
        }
        for (row, owner) in of_rows.iter().enumerate() {
            if let (Owner::FilteredOut, of_kernel @ Owner::Kernel(_)) = (owner, &mut of_kernels[kernel_of(row)]) {
                *of_kernel = Owner::Unknown;
            }
        }
        let owner = |origin: &rpc_model::Origin| match (origin.row, origin.kernel) {
            (Some(row), _) => of_rows[row as usize],
            (None, Some(kernel)) => of_kernels[kernel.0 as usize],
            (None, None) => Owner::Unknown,
        };
        samples.origins.iter().map(owner).collect()
    }

    pub fn sampling(&self) -> Option<Sampling> {
        let (samples, tallies) = self.tallies()?;
        Some(Sampling {
            method: samples.method,
            interval: samples.interval,
            dropped: samples.dropped,
            invalid: samples.invalid,
            unattributed: tallies.unattributed,
            lanes_known: samples.lanes_known,
            stall_reasons: tallies.stall_reasons.clone(),
            instruction_types: tallies.instruction_types.clone(),
        })
    }

    pub fn sampled_kernels(&self) -> Vec<KernelTally> {
        let Some((samples, tallies)) = self.tallies() else { return Vec::new() };
        let kernels = tallies.of_kernels.iter();
        kernels
            .map(|(&kernel, sites)| KernelTally { kernel, tally: tallies.tally(samples, sites.values().copied()) })
            .collect()
    }

    pub fn sampled_listings(&self, place: u32) -> Vec<SampledListing> {
        let Some((samples, tallies)) = self.tallies() else { return Vec::new() };
        let Some(sites) = tallies.of_kernels.get(&place) else { return Vec::new() };
        let listing = |group: Vec<InstructionId>| SampledListing {
            instruction: group.iter().map(|id| id.0).collect(),
            tally: group.iter().map(|id| sites.get(id).map(|&site| tallies.tally(samples, [site]))).collect(),
        };
        self.groups(sites.keys().copied()).into_iter().map(listing).collect()
    }

    /// The listings together with their code, as WIT 1.0 gives them.
    pub fn sampled_code(&self, place: u32) -> Vec<Function> {
        let code = &self.workload.code;
        let instruction = |(number, tally): (u32, Option<Tally>)| {
            let instruction = &code.instructions()[number as usize];
            Instruction {
                offset: instruction.offset,
                text: instruction.text.as_deref().map(str::to_owned),
                frames: instruction.frames.iter().map(|it| Frame { source: it.source.0, line: it.line }).collect(),
                tally,
            }
        };
        let function = |listing: SampledListing| {
            let first = &code.instructions()[listing.instruction[0] as usize];
            let object = &code.objects()[first.object.0 as usize];
            Function {
                code_object: first.object.0,
                code_object_id: object.id,
                pid: object.pid,
                name: first.function.map(|function| code.functions()[function.0 as usize].name.to_string()),
                instructions: listing.instruction.into_iter().zip(listing.tally).map(instruction).collect(),
            }
        };
        self.sampled_listings(place).into_iter().map(function).collect()
    }
}
