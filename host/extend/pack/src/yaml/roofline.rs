//! The YAML form of roofs and benchmarks.

use rpc_model::PackFault;
use rpc_model::pack::rooflines::{Arithmetic, Benchmark, BenchmarkInput, CountedCeiling, Roof, RoofKind, RoofMetrics};
use serde::Deserialize;

use super::FORMAT_HELP;

/// What a workgroup reads in one step.
const SMALLEST_INPUT: u64 = 4096;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoofEntry {
    title: String,
    data_type: Option<String>,
    pipe: Option<String>,
    #[serde(default)]
    integer: bool,
    indexing: Option<String>,
    row: Option<String>,
    amount: Option<String>,
    rate: Option<String>,
    counted: Option<CountedEntry>,
    caveat: Option<String>,
    before: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CountedEntry {
    ceiling: Option<String>,
    scale: Option<f64>,
    peak: String,
    why: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BenchmarkEntry {
    source: String,
    kernel: String,
    instruction: String,
    steps: u32,
    work: f64,
    max_iterations: Option<u32>,
    resident_bytes: Option<u64>,
    share_of_l2: Option<f64>,
    streamed_bytes: Option<u64>,
}

fn require(holds: bool, cause: &str) -> Result<(), PackFault> {
    if holds { Ok(()) } else { Err(PackFault::new(cause, FORMAT_HELP)) }
}

fn is_positive(number: f64) -> bool {
    number.is_finite() && number > 0.0
}

pub fn roof(ceiling: String, entry: RoofEntry) -> Result<Roof, PackFault> {
    let kind = match (entry.data_type, entry.pipe, entry.integer, entry.indexing) {
        (Some(data_type), Some(pipe), integer, indexing) => {
            RoofKind::Arithmetic(Arithmetic { data_type, pipe, integer, indexing })
        }
        (None, None, false, None) => RoofKind::Memory,
        _ => return Err(PackFault::new("an arithmetic roof needs both `data_type` and `pipe`", FORMAT_HELP)),
    };
    let metrics = match (entry.row, entry.amount, entry.rate) {
        (Some(row), Some(amount), Some(rate)) => Some(RoofMetrics { row, amount, rate }),
        (None, None, None) => None,
        _ => return Err(PackFault::new("`row`, `amount` and `rate` go together", FORMAT_HELP)),
    };
    let counted = entry.counted.map(|CountedEntry { ceiling, scale, peak, why }| CountedCeiling {
        ceiling,
        scale: scale.unwrap_or(1.0),
        peak,
        why,
    });
    require(counted.iter().all(|counted| is_positive(counted.scale)), "`scale` must be above 0")?;
    Ok(Roof { ceiling, name: entry.title, kind, metrics, counted, caveat: entry.caveat, before: entry.before })
}

pub fn benchmark(name: String, entry: BenchmarkEntry) -> Result<Benchmark, PackFault> {
    let input = match (entry.resident_bytes, entry.share_of_l2, entry.streamed_bytes) {
        (None, None, None) => BenchmarkInput::None,
        (Some(bytes), None, None) => {
            let fits = bytes.is_power_of_two() && bytes >= SMALLEST_INPUT;
            require(fits, "`resident_bytes` must be a power of two, 4096 or more")?;
            BenchmarkInput::Resident(bytes)
        }
        (None, Some(share), None) => {
            require(is_positive(share), "`share_of_l2` must be above 0")?;
            BenchmarkInput::ShareOfL2(share)
        }
        (None, None, Some(bytes)) => BenchmarkInput::Streamed(bytes),
        _ => return Err(PackFault::new("a benchmark has only one kind of input", FORMAT_HELP)),
    };
    let BenchmarkEntry { source, kernel, instruction, steps, work, max_iterations, .. } = entry;
    Ok(Benchmark { name, source, kernel, instruction, steps, work, max_iterations, input })
}
