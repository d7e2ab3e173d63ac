//! PC sampling, before and after the run: the choice of method, and the listing that frees analysis from ROCm.

mod choice;
mod code_file;
pub(crate) mod disassembly;
mod kernels;
mod lines;
mod listing;
mod losses;
mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rpc_model::printable;
use rpc_tool_protocol::sampling::{CODE_OBJECT_FOLDER, CodeObject, Sample, SampleLosses, Sampling, SamplingMethod};
use rpc_tool_protocol::{LaunchRange, Process, ReadError};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Rocm;
pub use choice::SamplingChoice;
pub(crate) use choice::describe_offers;
pub(crate) use disassembly::Disassembler;
pub use kernels::list_kernels;
use listing::Lister;
use losses::Coverage;

/// Below this many cycles, the hardware marks many samples as invalid.
const SHORTEST_RELIABLE_CYCLES: u64 = 1 << 16;

/// Where in one code object samples fell.
struct SampledCode {
    uri: String,
    base_address: u64,
    offsets: BTreeSet<u64>,
}

/// What all processes of a run sampled.
#[derive(Default)]
struct SampledRun {
    samples: u64,
    losses: SampleLosses,
    coverage: Coverage,
    /// By the name of the code object's copy.
    code: BTreeMap<String, SampledCode>,
}

impl SampledRun {
    fn add(&mut self, process: &Process, selected: &[LaunchRange]) -> Result<(), ReadError> {
        let (mut places, mut by_dispatch) = (FxHashSet::default(), FxHashMap::default());
        for sample in process.rows::<Sample>()? {
            let Sample { dispatch_id, code_object_id, offset, .. } = sample?;
            *by_dispatch.entry(dispatch_id).or_default() += 1;
            places.insert((code_object_id, offset));
            self.samples += 1;
        }
        let loads: BTreeMap<u64, CodeObject> = process.all::<CodeObject>()?.into_iter().map(|it| (it.id, it)).collect();
        for (id, offset) in places {
            let Some(CodeObject { file: Some(file), uri, base_address, .. }) = loads.get(&id) else { continue };
            let first = || SampledCode { uri: uri.clone(), base_address: *base_address, offsets: BTreeSet::new() };
            self.code.entry(file.clone()).or_insert_with(first).offsets.insert(offset);
        }
        self.losses = process.all::<SampleLosses>()?.into_iter().chain([self.losses]).sum();
        self.coverage.add(process, selected, &by_dispatch)
    }

    fn log_totals(&self, sampling: Sampling) {
        let SampleLosses { dropped, invalid } = self.losses;
        tracing::info!("{} PC samples were taken; {dropped} were dropped, and {invalid} were invalid", self.samples);
        let is_too_short =
            sampling.method == SamplingMethod::Stochastic && sampling.interval < SHORTEST_RELIABLE_CYCLES;
        if dropped > 0 {
            tracing::warn!("samples came faster than the SDK could hand them over. Lengthen --pc-sampling-interval.");
        } else if invalid > 0 && is_too_short {
            tracing::warn!("many samples are invalid with a --pc-sampling-interval below {SHORTEST_RELIABLE_CYCLES}.");
        } else if self.samples == 0 {
            tracing::warn!(
                "no sample fell on a kernel. Shorten --pc-sampling-interval, or give the kernels more work."
            );
        }
    }
}

/// Saves the listing of what a run sampled, and returns what the samples or the listing lack, in whole sentences.
pub(crate) fn complete_run(
    rocm: &Rocm,
    run: &Path,
    sampling: Sampling,
    selected: &[LaunchRange],
    processes: &[Process],
) -> Result<Vec<String>, ReadError> {
    let mut sampled = SampledRun::default();
    processes.iter().try_for_each(|process| sampled.add(process, selected))?;
    if sampled.samples > 0 || processes.iter().any(|process| process.status.selected > 0) {
        sampled.log_totals(sampling);
    }

    // An application loads whole libraries of kernels that it never runs.
    let folder = run.join(CODE_OBJECT_FOLDER);
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if !sampled.code.contains_key(&*entry.file_name().to_string_lossy()) {
            fs::remove_file(entry.path()).ok();
        }
    }

    let (mut lister, mut gaps) = (Lister::new(Disassembler::all(rocm)), Vec::from_iter(sampled.coverage.warning()));
    for (name, code) in &sampled.code {
        if let Err(why) = lister.add(&folder, name, code) {
            let uri = code.uri.rsplit('/').next().unwrap_or_default();
            gaps.push(format!("The code object {name} ({}) cannot be listed: {why}.", printable(uri)));
        }
    }
    let (listing, lacking) = lister.finish();
    gaps.extend(lacking);
    if let Err(error) = listing.save(run) {
        gaps.push(format!("The disassembly and the source lines of the PC samples could not be saved: {error}."));
    }
    Ok(gaps)
}
