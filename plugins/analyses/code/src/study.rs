//! All that is worked out from one kernel's instructions.

use rpc_plugin_api::values::Cell;

use crate::accesses::{self, Site};
use crate::holders::{self, Holder};
use crate::hot_loops::{self, HotLoop};
use crate::liveness::Liveness;
use crate::program::Program;
use crate::resources::Resources;

pub struct Study<'a> {
    pub resources: &'a Resources,
    pub program: Program,
    pub liveness: Liveness,
    pub holders: Vec<Holder>,
    pub scratch: Vec<Site>,
    pub hot_loops: Vec<HotLoop>,
}

impl<'a> Study<'a> {
    /// None if the program is empty.
    pub fn new(resources: &'a Resources, program: Program) -> Option<Self> {
        program.instructions.first()?;
        let liveness = Liveness::of(&program);
        let (holders, scratch) = (holders::at_peak(&program, &liveness), accesses::of_scratch(&program));
        Some(Self { resources, hot_loops: hot_loops::of(&program), program, liveness, holders, scratch })
    }

    /// None if its live registers are exact.
    pub fn doubt(&self) -> Option<String> {
        let doubts = &self.program.doubts;
        (!doubts.is_empty()).then(|| format!("approximate, because the kernel {}", doubts.join(", and ")))
    }

    /// A count of live registers.
    pub fn cell(&self, count: u32) -> Cell {
        Cell { flag: self.doubt(), ..Cell::count(count.into()) }
    }

    /// Those of its hot loops, or of all its code if it has no loop.
    pub fn narrow_loads(&self) -> Vec<Site> {
        let everything = if self.hot_loops.is_empty() { self.program.instructions.len() } else { 0 };
        let in_loops = self.hot_loops.iter().flat_map(|hot| hot.own.iter().copied());
        accesses::narrow_loads(&self.program, in_loops.chain(0..everything))
    }
}
