//! The functions of `wit/classes.wit`, as methods of a workload.

use crate::Workload;
use crate::classes::{ControlFlow, InstructionTraits, KernelTraits};

#[cfg(target_arch = "wasm32")]
const BATCH: usize = 1 << 12;

#[cfg(target_arch = "wasm32")]
impl Workload {
    /// What the pack knows of each instruction.
    pub fn instruction_traits(&self, texts: &[String]) -> Vec<InstructionTraits> {
        texts.chunks(BATCH).flat_map(|texts| crate::classes::of_instructions(self, texts)).collect()
    }

    /// What the pack knows of each kernel, by its full name.
    pub fn kernel_traits(&self, names: &[String]) -> Vec<KernelTraits> {
        names.chunks(BATCH).flat_map(|names| crate::classes::of_kernels(self, names)).collect()
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Workload {
    /// What the pack knows of each instruction.
    pub fn instruction_traits(&self, texts: &[String]) -> Vec<InstructionTraits> {
        texts.iter().map(|text| self.known_instructions.get(text).cloned().unwrap_or_default()).collect()
    }

    /// What the pack knows of each kernel, by its full name.
    pub fn kernel_traits(&self, names: &[String]) -> Vec<KernelTraits> {
        names.iter().map(|name| self.known_kernels.get(name).cloned().unwrap_or_default()).collect()
    }
}

impl Workload {
    /// It is known to be of a GPU that is not AMD's, so `rpc profile` is no next step.
    pub fn is_of_other_vendor(&self) -> bool {
        self.facts().iter().any(|fact| fact.name == "gpu_vendor")
    }

    pub fn traits_of_kernel(&self, name: &str) -> KernelTraits {
        self.kernel_traits(&[name.to_owned()]).pop().unwrap_or_default()
    }
}

/// An instruction that the pack does not know.
impl Default for InstructionTraits {
    fn default() -> Self {
        let (kind, raises, waits, target_distance, properties) = Default::default();
        Self { kind, raises, waits, flow: ControlFlow::Next, target_distance, properties }
    }
}

/// A kernel that the pack does not know.
#[allow(clippy::derivable_impls, reason = "the type is generated")]
impl Default for KernelTraits {
    fn default() -> Self {
        Self { family: None, owner: None, properties: Vec::new() }
    }
}

impl KernelTraits {
    /// The family of the kernels in which a GPU exchanges data with others, and waits for them.
    pub const COMMUNICATION: &str = "communication";
    /// The family of the kernels that the runtime launches for a call such as `hipMemcpy` or `hipMemset`.
    pub const RUNTIME: &str = "runtime";

    pub fn is_of(&self, family: &str) -> bool {
        self.family.as_deref() == Some(family)
    }
}
