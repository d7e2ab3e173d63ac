//! A trace's instructions, with their totals over all waves and what the pack knows of them.

use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::classes::InstructionTraits;
use rpc_plugin_api::code::Measure;
use rpc_plugin_api::samples::{Frame, Function, Instruction};
use rpc_plugin_api::timeline::{Category, TimelineInfo};
use rpc_plugin_api::views::KernelLink;
use rpc_sampled_code::{Flow, Line, Loops, Place, UNKNOWN_INSTRUCTION, Waits, own_line, traits_of};
use rustc_hash::FxHashMap;

/// What is known of a trace before its code is read.
pub struct Heading {
    pub timeline: TimelineInfo,
    /// By rank. None if the trace is not joined to a dispatch.
    pub kernel: Option<u32>,
    functions: Vec<u32>,
    is_selected: bool,
}

fn measure(measures: &[Measure], name: &str) -> Option<u64> {
    measures.iter().find(|measure| measure.name == name).map(|measure| measure.value)
}

impl Heading {
    pub fn all(workload: &Workload) -> Vec<Self> {
        let (timelines, mut headings) = (workload.timelines(), BTreeMap::new());
        for (number, function) in (0..).zip(workload.functions()) {
            let of = |name| measure(&function.measures, name);
            let Some(timeline) = of("timeline").and_then(|number| timelines.get(number as usize)) else { continue };
            let heading = headings.entry(timeline.number).or_insert_with(|| Self {
                timeline: timeline.clone(),
                kernel: of("kernel").map(|rank| rank as u32),
                functions: Vec::new(),
                is_selected: of("selected") == Some(1),
            });
            heading.functions.push(number);
        }
        headings.into_values().collect()
    }

    /// Those of the kernels with the most time come first.
    pub fn selected(workload: &Workload) -> Vec<Self> {
        let mut headings = Self::all(workload);
        headings.retain(|heading| heading.is_selected);
        headings.sort_by_key(|heading| heading.kernel.unwrap_or(u32::MAX));
        headings
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// It gives a unit of the SIMD something to do.
    Work,
    /// It waits for memory operations.
    Wait,
    Barrier,
    /// It only passes time, or ends the wave.
    Pause,
}

/// Cycles are summed over the waves.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Totals {
    pub hits: u64,
    pub latency: u64,
    pub stall: u64,
    pub idle: u64,
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            hits: sum.hits.saturating_add(more.hits),
            latency: sum.latency.saturating_add(more.latency),
            stall: sum.stall.saturating_add(more.stall),
            idle: sum.idle.saturating_add(more.idle),
        })
    }
}

/// One instruction.
pub struct Step {
    pub place: Place,
    pub address: u64,
    pub text: String,
    pub line: Option<Line>,
    pub traits: InstructionTraits,
    pub role: Role,
    pub totals: Totals,
    /// How long it keeps the matrix core busy, if the pack knows.
    pub matrix_cycles: Option<u32>,
    /// How soon after its issue its operation is over at the latest, if the pack knows a bound.
    pub done_within: Option<u32>,
}

impl Step {
    fn new(place: Place, instruction: &Instruction, traits: InstructionTraits, totals: Totals) -> Self {
        let property = |name| traits.properties.iter().find(|it| it.name == name).and_then(|it| it.value.parse().ok());
        let role = match traits.kind.as_deref() {
            _ if !traits.waits.is_empty() => Role::Wait,
            Some("BARRIER") => Role::Barrier,
            Some("OTHER" | "MESSAGE") => Role::Pause,
            _ => Role::Work,
        };
        Self {
            place,
            address: instruction.offset.unwrap_or(0),
            text: instruction.text.clone().unwrap_or_else(|| UNKNOWN_INSTRUCTION.into()),
            line: own_line(instruction),
            role,
            totals,
            matrix_cycles: property("matrix_cycles"),
            done_within: property("done_within_cycles"),
            traits,
        }
    }

    pub fn is_of_kind(&self, kind: &str) -> bool {
        self.traits.kind.as_deref() == Some(kind)
    }

    pub fn is_matrix(&self) -> bool {
        self.is_of_kind("MATRIX")
    }

    pub fn ends_wave(&self) -> bool {
        self.role == Role::Pause && self.traits.flow == rpc_plugin_api::classes::ControlFlow::Exit
    }

    pub fn mnemonic(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }
}

pub struct Loop {
    /// Steps, as are its members.
    pub head: usize,
    pub members: Vec<usize>,
    pub depth: u32,
}

/// The ways through one function.
pub struct Paths {
    /// The step of its first instruction.
    pub first: usize,
    pub flow: Flow,
    pub waits: Option<Waits>,
}

/// When a wave ran, and on which SIMD.
#[derive(Debug, Clone, Copy)]
pub struct Life {
    pub simd: [u32; 3],
    pub begin: u64,
    pub end: u64,
}

pub struct Trace {
    /// Such as `dispatch 6`.
    pub name: String,
    pub kernel_name: String,
    pub kernel: Option<KernelLink>,
    pub functions: Vec<Function>,
    /// By function.
    pub paths: Vec<Paths>,
    /// The instructions of all functions, in order.
    pub steps: Vec<Step>,
    /// Those that ran.
    pub loops: Vec<Loop>,
    /// Files of May 2025 have neither stalls nor idle time.
    pub has_stalls: bool,
    /// Empty if only the statistics were read.
    pub lives: Vec<Life>,
    /// The host's number of each step.
    numbers: Vec<u32>,
}

impl Trace {
    pub fn read(workload: &Workload, heading: &Heading) -> Self {
        let (mut functions, mut totals, mut numbers, mut has_stalls) = (Vec::new(), Vec::new(), Vec::new(), false);
        for (number, function) in heading.functions.iter().filter_map(|&it| Some((it, workload.function(it)?))) {
            let mut instructions = Vec::new();
            for batch in workload.instruction_batches(&workload.instructions_of(number)) {
                for ((offset, text), frames) in batch.offset.into_iter().zip(batch.text).zip(batch.frames) {
                    let frames = frames.iter().map(|it| Frame { source: it.source, line: it.line }).collect();
                    instructions.push(Instruction { offset, text, frames, tally: None });
                }
                for measures in &batch.measures {
                    let [hits, latency, stall, idle] =
                        ["hits", "latency", "stall", "idle"].map(|name| measure(measures, name).unwrap_or(0));
                    has_stalls |= measure(measures, "stall").and(measure(measures, "idle")).is_some();
                    totals.push(Totals { hits, latency, stall, idle });
                }
                numbers.extend(batch.number);
            }
            let (code_object, name) = (function.code_object, Some(function.name));
            let code_object_id = workload.code_object(code_object).and_then(|object| object.id);
            functions.push(Function { code_object, code_object_id, pid: None, name, instructions });
        }
        let mut trace = Self::of_code(workload, functions, totals);
        if let Some(kernel) = heading.kernel.and_then(|rank| workload.kernel(rank)) {
            (trace.kernel, trace.kernel_name) = (Some(kernel.link()), kernel.name);
        }
        let simds = crate::waves::simds_of_tracks(workload, heading);
        let lives = workload.slices(&heading.timeline, &[Category::Wave]).map(|slice| Life {
            simd: simds[slice.track as usize],
            begin: slice.start,
            end: slice.end.unwrap_or(slice.start),
        });
        Self { name: heading.timeline.pass.clone(), has_stalls, lives: lives.collect(), numbers, ..trace }
    }

    /// `totals` has one for each instruction.
    pub fn of_code(workload: &Workload, functions: Vec<Function>, totals: Vec<Totals>) -> Self {
        let (mut steps, mut paths, mut loops) = (Vec::<Step>::new(), Vec::new(), Vec::new());
        for (number, function) in functions.iter().enumerate() {
            let (first, traits) = (steps.len(), traits_of(workload, function));
            let flow =
                Flow::new(function.instructions.iter().zip(&traits).map(|(it, traits)| (it.offset, traits.as_ref())));
            for (at, (instruction, traits)) in function.instructions.iter().zip(traits).enumerate() {
                steps.push(Step::new((number, at), instruction, traits.unwrap_or_default(), totals[first + at]));
            }
            let ran = Loops::new(&flow).all.into_iter().filter(|it| steps[first + it.head].totals.hits > 0);
            loops.extend(ran.map(|it| Loop {
                head: first + it.head,
                members: it.members.iter().map(|at| first + at).collect(),
                depth: it.depth,
            }));
            paths.push(Paths { first, flow, waits: Waits::of(workload, function) });
        }
        let kernel_name = functions.first().and_then(|function| function.name.clone()).unwrap_or_default();
        let (name, kernel, lives, numbers) = Default::default();
        Self { name, kernel_name, kernel, functions, paths, steps, loops, has_stalls: true, lives, numbers }
    }

    /// From the host's number of an instruction to its step.
    pub fn step_numbers(&self) -> FxHashMap<u32, u32> {
        self.numbers.iter().copied().zip(0..).collect()
    }

    pub fn short_name(&self) -> &str {
        self.kernel.as_ref().map_or(&self.kernel_name, |kernel| &kernel.short_name)
    }

    /// The steps that ran.
    pub fn executed(&self) -> impl Iterator<Item = usize> {
        (0..self.steps.len()).filter(|&at| self.steps[at].totals.hits > 0)
    }

    pub fn totals_of(&self, steps: &[usize]) -> Totals {
        steps.iter().map(|&at| self.steps[at].totals).sum()
    }

    pub fn totals(&self) -> Totals {
        self.steps.iter().map(|step| step.totals).sum()
    }

    /// The steps that ran, by a key.
    pub fn grouped<K: Ord>(&self, key: impl Fn(&Step) -> K) -> BTreeMap<K, Vec<usize>> {
        let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
        self.executed().for_each(|at| groups.entry(key(&self.steps[at])).or_default().push(at));
        groups
    }

    pub fn has_lines(&self) -> bool {
        self.executed().any(|at| self.steps[at].line.is_some())
    }

    pub fn ended_waves(&self) -> u64 {
        self.steps.iter().filter(|step| step.ends_wave()).map(|step| step.totals).sum::<Totals>().hits
    }

    /// The most of those that are listed, that began the code, and that ended it.
    pub fn wave_count(&self) -> u64 {
        let is_in_no_loop = |at: &usize| self.loops.iter().all(|it| it.members.binary_search(at).is_err());
        let begun = self.executed().next().filter(|_| self.functions.len() == 1).filter(is_in_no_loop);
        begun.map_or(0, |at| self.steps[at].totals.hits).max(self.ended_waves()).max(self.lives.len() as u64)
    }

    /// The cycles in which a SIMD held a wave, summed over the SIMDs. None unless every wave is listed.
    pub fn simd_cycles(&self) -> Option<f64> {
        let mut lives = self.lives.clone();
        lives.sort_by_key(|life| (life.simd, life.begin));
        let mut cycles = 0.0;
        for on_simd in lives.chunk_by(|a, b| a.simd == b.simd) {
            let mut reached = 0;
            for life in on_simd {
                cycles += life.end.saturating_sub(life.begin.max(reached)) as f64;
                reached = reached.max(life.end);
            }
        }
        (cycles > 0.0 && self.wave_count() == lives.len() as u64).then_some(cycles)
    }

    pub fn waves_per_simd(&self) -> Option<f64> {
        Some(
            self.lives.iter().map(|life| life.end.saturating_sub(life.begin) as f64).sum::<f64>()
                / self.simd_cycles()?,
        )
    }

    /// The deepest loop that has most of the cycles of the hottest outer one. None if loops have under a quarter of
    /// all.
    pub fn hot_loop(&self) -> Option<usize> {
        let latencies: Vec<u64> = self.loops.iter().map(|it| self.totals_of(&it.members).latency).collect();
        let most = *latencies.iter().max().filter(|most| **most >= self.totals().latency / 4)?;
        let is_hot = |at: &usize| latencies[*at] > most / 2;
        (0..self.loops.len()).filter(is_hot).max_by_key(|&at| (self.loops[at].depth, latencies[at]))
    }
}
