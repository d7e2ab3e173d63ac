//! Dispatches that refer to their kernels, GPUs and processes by number, until those tables have been read.

use std::path::Path;

use rpc_model::{Dimensions, DispatchId, Dispatches, KernelId, Launch, LaunchId, Note, RegisterCensus, Shape, Timing};
use rpc_tool_protocol::without_descriptor_suffix;
use rustc_hash::FxHashMap;

use super::{Names, ProcessKey, Run};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NumberedLaunch {
    pub process: u64,
    pub agent: u64,
    pub kernel: u64,
    pub queue: Option<u64>,
    pub stream: Option<u64>,
    pub shape: Shape,
    pub dimensions: Option<Dimensions>,
}

/// A kernel as its code object describes it.
#[derive(Debug, Clone, Default)]
pub struct Symbol {
    pub name: String,
    pub arch_vgprs: Option<u32>,
    pub accum_vgprs: Option<u32>,
    pub sgprs: Option<u32>,
}

#[derive(Default)]
pub struct NumberedDispatches {
    launches: Vec<NumberedLaunch>,
    launch_ids: FxHashMap<NumberedLaunch, LaunchId>,
    /// Each launch's kernel is its position in `launches`.
    pub dispatches: Dispatches,
}

impl NumberedDispatches {
    pub fn intern(&mut self, launch: NumberedLaunch) -> LaunchId {
        *self.launch_ids.entry(launch).or_insert_with(|| {
            self.launches.push(launch);
            self.dispatches.intern(Launch { kernel: KernelId(self.launches.len() as u32 - 1), ..Launch::default() })
        })
    }

    /// Kernel replay runs a dispatch several times in a row, under one id.
    pub fn ends_in(&self, id: DispatchId) -> bool {
        self.dispatches.len().checked_sub(1).is_some_and(|last| self.dispatches.id(last) == id)
    }

    /// Gives the new row.
    pub fn push(&mut self, id: DispatchId, launch: NumberedLaunch, timing: Timing, counted: bool) -> u32 {
        let launch = self.intern(launch);
        self.dispatches.push_interned(id, launch, timing, counted);
        self.dispatches.len() as u32 - 1
    }

    pub fn into_run(
        mut self,
        file: &Path,
        symbols: &FxHashMap<u64, Symbol>,
        gpu: impl Fn(u64) -> Option<u32>,
        process: impl Fn(u64) -> ProcessKey,
    ) -> Run {
        let (mut names, mut lacks_symbols) = (Names::default(), false);
        self.dispatches.change_launches(|launch| {
            let numbered = self.launches[launch.kernel.0 as usize];
            let unnamed = Symbol { name: format!("(unnamed kernel {})", numbered.kernel), ..Symbol::default() };
            let known = symbols.get(&numbered.kernel).filter(|symbol| !symbol.name.is_empty());
            lacks_symbols |= known.is_none();
            let (symbol, shape) = (known.unwrap_or(&unnamed), numbered.shape);
            *launch = Launch {
                kernel: names.kernels.intern(without_descriptor_suffix(symbol.name.trim())),
                process: names.process(&process(numbered.process)),
                gpu: gpu(numbered.agent),
                queue: numbered.queue,
                stream: numbered.stream,
                dimensions: numbered.dimensions,
                shape: Shape {
                    arch_vgprs: symbol.arch_vgprs.or(shape.arch_vgprs),
                    accum_vgprs: symbol.accum_vgprs,
                    sgprs: symbol.sgprs.or(shape.sgprs),
                    ..shape
                },
            };
        });
        for symbol in symbols.values() {
            self.dispatches.registers.merge(RegisterCensus::of_kernel(symbol.arch_vgprs, symbol.accum_vgprs));
        }
        let mut run = Run { names, dispatches: self.dispatches, gpus_are_indexed: true, ..Run::new(file) };
        if lacks_symbols {
            run.notes.push(Note::warning(format!(
                "Some kernels of {} have no recorded name, and show their ids.",
                run.name
            )));
        }
        run
    }
}
