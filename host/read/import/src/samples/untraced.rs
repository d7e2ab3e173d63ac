//! The dispatches of a run that was sampled without a kernel trace.

use std::collections::BTreeMap;
use std::path::Path;

use rpc_model::{InstructionId, Launch, Note, Samples, Timing};
use rpc_tool_protocol::without_descriptor_suffix;

use crate::files::names::file_name;
use crate::passes::{ProcessKey, Run};

const UNNAMED: &str = "(unnamed kernels)";

/// Each dispatch that a sample names goes by the kernel in whose code most of its samples fell.
pub fn infer_dispatches<'a>(
    samples: &Samples,
    kernel_at: impl Fn(InstructionId) -> Option<&'a str>,
    pid: Option<u64>,
    file: &Path,
    run: &mut Run,
) {
    let mut votes: Vec<Vec<(&str, u64)>> = vec![Vec::new(); samples.origins.len()];
    for sample in samples.blocks().iter().flatten() {
        let (Some(name), votes) = (kernel_at(sample.instruction), &mut votes[sample.origin.0 as usize]) else {
            continue;
        };
        match votes.iter_mut().find(|(known, _)| std::ptr::eq(*known, name)) {
            Some((_, count)) => *count += 1,
            None => votes.push((name, 1)),
        }
    }
    let winners = votes.iter().map(|votes| votes.iter().max_by_key(|(_, count)| *count).map(|(name, _)| *name));
    let named: BTreeMap<_, _> =
        samples.origins.iter().zip(winners).filter_map(|(origin, name)| Some((origin.recorded?, name))).collect();
    let process = run.names.process(&ProcessKey { pid, ..ProcessKey::default() });
    for (&id, name) in &named {
        let kernel = run.names.kernels.intern(name.map_or(UNNAMED, without_descriptor_suffix));
        let launch = run.dispatches.intern(Launch { kernel, process, ..Launch::default() });
        run.dispatches.push_interned(id, launch, Timing::default(), false);
    }
    let consequence = match named.values().any(Option::is_some) {
        true => "a dispatch is taken to be of the kernel in whose code most of its samples fell",
        false => "its kernels have no names and are counted as one",
    };
    run.notes.push(Note::warning(format!(
        "{} has PC samples and no kernel trace, so {consequence}. rocprofv3's --kernel-trace adds one.",
        file_name(file)
    )));
}
