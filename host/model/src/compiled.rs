//! What the compiler says of a kernel, and the code object that says it.

use std::sync::Arc;

/// A count is None where the code object leaves it out, as assembly that was written by hand may.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    /// The vector registers of a work-item. Where AGPRs share their file, it includes them.
    pub vgprs: u32,
    /// The same without the AGPRs.
    pub arch_vgprs: Option<u32>,
    pub agprs: Option<u32>,
    /// What the hardware is told to allocate, in blocks whose size the pack knows.
    pub vgpr_blocks: u32,
    pub sgprs: u32,
    pub vgpr_spills: Option<u32>,
    pub sgpr_spills: Option<u32>,
    /// For each workgroup.
    pub lds_bytes: u32,
    /// For each work-item.
    pub scratch_bytes: u32,
    /// The largest that it may be launched with.
    pub workgroup_size: u32,
    pub wave_size: u32,
}

#[derive(Debug, Clone)]
pub struct CompiledKernel {
    /// Mangled.
    pub symbol: String,
    pub resources: Resources,
    /// Its code object, an ELF file, which the other kernels in it share.
    pub image: Arc<[u8]>,
}
