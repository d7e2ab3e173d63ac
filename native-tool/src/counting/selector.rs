//! Numbers the launches of each kernel name, and says which are counted and with which set.

use crate::problem;
use rpc_tool_protocol::rows::Launch;
use rpc_tool_protocol::{Counting, KernelFilter, LaunchRange, Multiplexing, Problem, ProblemKind, Selection};
use rustc_hash::FxHashMap;

/// Bounds memory where launch shapes keep changing: beyond this many rotations, all start again.
const REMEMBERED: usize = 1 << 16;

pub struct Turn {
    pub occurrence: u64,
    pub set: Option<usize>,
}

struct Name {
    matches: bool,
    launches: u64,
}

#[derive(PartialEq, Eq, Hash)]
struct Rotation {
    name: usize,
    node_id: u32,
    /// Grid, workgroup and LDS size.
    shape: Option<([u32; 3], [u32; 3], u32)>,
}

/// The default one selects nothing.
#[derive(Default)]
pub struct Selector {
    set_count: usize,
    multiplexing: Multiplexing,
    /// Absent if every name is wanted.
    filter: Option<KernelFilter>,
    ranges: Vec<LaunchRange>,
    names: Vec<Name>,
    name_of_symbol: FxHashMap<String, usize>,
    name_of_kernel: FxHashMap<u64, usize>,
    next_set: FxHashMap<Rotation, usize>,
}

impl Selector {
    pub fn new(counting: &Counting) -> Result<Self, Problem> {
        let selector = Self::of_one_set(&counting.selection)?;
        Ok(Self { set_count: counting.sets.len(), multiplexing: counting.multiplexing, ..selector })
    }

    pub fn of_one_set(selection: &Selection) -> Result<Self, Problem> {
        let has_filter = !selection.kernel_patterns.is_empty() || !selection.kernel_symbols.is_empty();
        let refusal = |reason| problem(ProblemKind::BadRequest, format!("A kernel pattern is not valid: {reason}"));
        Ok(Self {
            set_count: 1,
            filter: has_filter.then(|| KernelFilter::new(selection)).transpose().map_err(refusal)?,
            ranges: selection.launches.clone(),
            ..Self::default()
        })
    }

    /// `symbol` is asked for at the first launch of each kernel id.
    pub fn take_turn(&mut self, launch: &Launch, symbol: impl FnOnce() -> String) -> Turn {
        let index = self.name_of_kernel.get(&launch.kernel_id).copied().unwrap_or_else(|| {
            let index = self.name(&symbol());
            self.name_of_kernel.insert(launch.kernel_id, index);
            index
        });
        self.names[index].launches += 1;
        let Name { matches, launches: occurrence } = self.names[index];
        let is_selected = matches && LaunchRange::any_holds(&self.ranges, occurrence);
        Turn { occurrence, set: is_selected.then(|| self.rotate(index, launch)) }
    }

    fn name(&mut self, symbol: &str) -> usize {
        if let Some(&index) = self.name_of_symbol.get(symbol) {
            return index;
        }
        let matches = self.set_count > 0 && self.matches(symbol);
        self.name_of_symbol.insert(symbol.to_owned(), self.names.len());
        self.names.push(Name { matches, launches: 0 });
        self.names.len() - 1
    }

    fn matches(&self, symbol: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| filter.matches(symbol))
    }

    fn rotate(&mut self, name: usize, launch: &Launch) -> usize {
        if self.set_count == 1 {
            return 0;
        }
        if self.next_set.len() >= REMEMBERED {
            self.next_set.clear();
        }
        let by_shape = self.multiplexing == Multiplexing::KernelLaunchParams;
        let shape = by_shape.then_some((launch.grid, launch.workgroup, launch.lds_bytes));
        let next = self.next_set.entry(Rotation { name, node_id: launch.node_id, shape }).or_default();
        std::mem::replace(next, (*next + 1) % self.set_count)
    }
}
