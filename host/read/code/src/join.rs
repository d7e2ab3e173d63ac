//! Finds a workload's kernels in the build that it ran.

use std::collections::{BTreeMap, HashMap};

use rpc_model::text::counted;
use rpc_model::{CompiledKernel, KernelId, Note, Resources, Shape, Workload, listed, printable};
use rpc_tool_protocol::without_descriptor_suffix;

use crate::Build;
use crate::build::Kernel;

const MOST_NAMED: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provenance {
    /// The profiler saved it while the application ran.
    Saved,
    /// The user named it, so it may have been compiled again since.
    Named,
}

/// Demanglers differ in their spaces, and in whether a template's name starts with its return type.
fn comparable(name: &str) -> String {
    let name = without_descriptor_suffix(name);
    name.strip_prefix("void ").unwrap_or(name).replace(' ', "")
}

/// Profilers multiply the descriptor's blocks by a size that is not always the right one, but is always one of these.
const RECORDED_BLOCK_SIZES: [u64; 3] = [4, 8, 16];

fn recorded_registers(shape: &Shape) -> Option<u64> {
    Some(u64::from(shape.arch_vgprs?) + u64::from(shape.accum_vgprs.unwrap_or(0))).filter(|sum| *sum > 0)
}

fn could_have_launched(resources: &Resources, shape: &Shape) -> bool {
    let has_these_blocks = |sum| RECORDED_BLOCK_SIZES.iter().any(|size| size * u64::from(resources.vgpr_blocks) == sum);
    recorded_registers(shape).is_none_or(has_these_blocks)
        && shape.workgroup_size.is_none_or(|size| size <= resources.workgroup_size)
        && (resources.scratch_bytes == 0 || shape.scratch_bytes != Some(0))
}

/// The one of several kernels of a name that made all these launches, if that can be told.
fn launched<'a>(namesakes: &'a [Kernel], shapes: &[Shape], provenance: Provenance) -> Option<&'a CompiledKernel> {
    if shapes.iter().any(|shape| recorded_registers(shape) != recorded_registers(&shapes[0])) {
        return None;
    }
    let is_certain = provenance == Provenance::Saved && namesakes.len() == 1;
    let fits =
        |it: &&CompiledKernel| is_certain || shapes.iter().all(|shape| could_have_launched(&it.resources, shape));
    let mut fitting = namesakes.iter().map(|kernel| &kernel.compiled).filter(fits);
    fitting.next().filter(|_| fitting.next().is_none())
}

impl Build {
    /// Gives each kernel of the workload its code, and says which got none.
    pub fn join_to(self, workload: &mut Workload, provenance: Provenance) {
        let mut by_name = HashMap::new();
        for (name, namesakes) in &self.kernels {
            by_name.extend([name, &namesakes[0].compiled.symbol].map(|name| (comparable(name), namesakes)));
        }
        let mut shapes = BTreeMap::<KernelId, Vec<Shape>>::new();
        workload.dispatches.launches().iter().for_each(|it| shapes.entry(it.kernel).or_default().push(it.shape));
        let (mut joined, mut doubtful) = (0, Vec::new());
        for (kernel, shapes) in &shapes {
            let name = workload.kernels.name(*kernel);
            match by_name.get(&comparable(name)).map(|namesakes| launched(namesakes, shapes, provenance)) {
                Some(Some(compiled)) => {
                    workload.compiled.insert(*kernel, compiled.clone());
                    joined += 1;
                }
                Some(None) => doubtful.push(printable(name)),
                None => {}
            }
        }
        workload.notes.extend(self.notes.iter().cloned());
        let code = if provenance == Provenance::Saved { "the saved code objects" } else { "the code of --code" };
        if joined > 0 {
            let kernels = format!("{joined} of {}", counted(shapes.len(), "kernel"));
            workload
                .notes
                .push(Note::info(format!("The register counts of {kernels} are the compiler's, from {code}.")));
        } else if doubtful.is_empty() && provenance == Provenance::Named {
            workload.notes.push(Note::warning("No launched kernel is in the code of --code, so that is not used."));
        }
        if !doubtful.is_empty() {
            workload.notes.push(Note::warning(format!(
                "For {}, no single kernel in {code} fits all the recorded launches, so the recorded register counts \
                 stand. It is another build, or several variants have that name.",
                listed(doubtful, MOST_NAMED)
            )));
        }
    }
}
