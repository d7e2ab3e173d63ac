//! A machine's GPUs as rocprofiler-sdk describes them, turned into the facts of `sysinfo.csv`.

use std::path::{Path, PathBuf};

use rpc_model::{InputError, Machine, Note};
use serde_json::Value;

use crate::csv::{Record, Table, key};
use crate::passes::Run;

/// Each fact, and the agent's property that gives it.
const FACTS: [(&str, &str); 13] = [
    ("gpu_model", "product_name"),
    (Machine::ARCH, "name"),
    ("gpu_chip_id", "device_id"),
    ("cu_per_gpu", "cu_count"),
    ("simd_per_cu", "simd_per_cu"),
    ("se_per_gpu", "num_shader_banks"),
    ("sa_per_se", "simd_arrays_per_engine"),
    ("wave_size", "wave_front_size"),
    ("workgroup_max_size", "workgroup_max_size"),
    ("max_waves_per_cu", "max_waves_per_cu"),
    ("max_sclk", "max_engine_clk_fcompute"),
    ("max_mclk", "mem_clk_max"),
    ("num_xcd", "num_xcc"),
];

#[derive(Clone)]
struct Gpu {
    node: u64,
    logical_node: Option<u64>,
    facts: Machine,
}

impl Gpu {
    /// None for a CPU.
    fn new(property: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let arch = property("name").map(|name| name.to_ascii_lowercase()).filter(|name| name.starts_with("gfx"))?;
        let mut facts = Machine::default();
        for (fact, name) in FACTS {
            facts.set(fact, property(name).unwrap_or_default().trim_start_matches("AMD Instinct "));
        }
        facts.set(Machine::ARCH, arch);
        if let Some(bits) = property("width").filter(|bits| bits != "0") {
            facts.set(Machine::MEMORY_BUS_WIDTH, bits);
        }
        let number = |name| property(name)?.parse().ok();
        Some(Self { node: number("node_id")?, logical_node: number("logical_node_id"), facts })
    }
}

/// The GPUs of one machine in node order, idle ones included. A GPU's position is its number.
#[derive(Default, Clone)]
pub struct Agents {
    source: PathBuf,
    gpus: Vec<Gpu>,
    /// What is wrong with their file.
    pub notes: Vec<Note>,
}

impl Agents {
    fn new(source: &Path, gpus: impl IntoIterator<Item = Option<Gpu>>) -> Self {
        let mut gpus: Vec<Gpu> = gpus.into_iter().flatten().collect();
        gpus.sort_by_key(|gpu| gpu.node);
        gpus.dedup_by_key(|gpu| gpu.node);
        Self { source: source.to_owned(), gpus, notes: Vec::new() }
    }

    pub fn from_csv(path: &Path) -> Result<Self, InputError> {
        let mut table = Table::with_column(path, "Node_Id", &["nodeid"])?;
        let (header, numbers) = (table.header.clone(), table.numbers);
        let parse = |record: &Record| {
            Ok(Gpu::new(|name| {
                let field = header.position(&[&key(name)])?;
                match name.ends_with("name") {
                    true => Some(record.text(field).into_owned()),
                    false => Some(numbers.whole(record, field).ok()??.to_string()),
                }
            }))
        };
        let gpus = table.rows(parse)?;
        Ok(Self { notes: table.warnings(), ..Self::new(path, gpus) })
    }

    /// [`Self::from_csv`], where the dispatches are worth reading even if this file is damaged.
    pub fn from_csv_or_none(path: &Path) -> Self {
        Self::from_csv(path).unwrap_or_else(|error| Self {
            notes: vec![Note::warning(format!("The GPUs of one process are unknown. {error}"))],
            ..Self::default()
        })
    }

    pub fn from_json<'a>(path: &Path, agents: impl IntoIterator<Item = &'a Value>) -> Self {
        let gpu = |agent: &Value| {
            Gpu::new(|name| match agent.get(name).unwrap_or(&agent["mem_banks"][0][name]) {
                Value::String(text) => Some(text.clone()),
                number => Some(number.as_f64()?.to_string()),
            })
        };
        Self::new(path, agents.into_iter().map(gpu))
    }

    pub fn index_of_node(&self, node: u64) -> Option<u32> {
        self.gpus.iter().position(|gpu| gpu.node == node).map(|index| index as u32)
    }

    /// The node behind an id in a CSV file. Those ids are logical: they pass over the GPUs that a job may not use.
    pub fn node_of_logical(&self, logical: u32) -> Option<u64> {
        self.gpus.iter().find(|gpu| gpu.logical_node == Some(logical.into())).map(|gpu| gpu.node)
    }

    pub(crate) fn index_of_logical(&self, logical: u32) -> Option<u32> {
        self.index_of_node(self.node_of_logical(logical).unwrap_or(logical.into()))
    }

    /// Numbers the GPUs of a run from a CSV file, which gives logical nodes. Ids that are not all known stay.
    pub(crate) fn index_gpus(&self, run: &mut Run) {
        run.notes.extend(self.notes.iter().cloned());
        let index = |id: u32| self.index_of_logical(id);
        if !run.gpus_are_indexed && run.gpus().into_iter().all(|id| index(id).is_some()) {
            run.dispatches.change_launches(|launch| launch.gpu = launch.gpu.and_then(index));
            run.gpus_are_indexed = true;
        } else if !run.gpus_are_indexed && !self.source.as_os_str().is_empty() {
            let (file, trace) = (crate::files::names::file_name(&self.source), &run.name);
            run.notes
                .push(Note::warning(format!("{file} lacks a GPU that {trace} used, so GPUs keep their recorded ids.")));
        }
    }

    /// The facts that all GPUs have, if they are of one kind.
    pub fn only_kind(&self) -> Option<Machine> {
        self.machine(0).filter(|_| self.gpus.iter().all(|gpu| gpu.facts == self.gpus[0].facts))
    }

    pub fn machine(&self, index: u32) -> Option<Machine> {
        let mut machine = self.gpus.get(index as usize)?.facts.clone();
        machine.source = Some(self.source.clone());
        Some(machine)
    }
}
