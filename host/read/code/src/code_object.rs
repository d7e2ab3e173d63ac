//! What a code object says of its kernels. LLVM's "User Guide for AMDGPU Backend" describes the metadata, which is
//! MessagePack in ELF notes, and the kernel descriptors.

use std::collections::HashMap;

use object::read::elf::{ElfFile64, FileHeader, SectionHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use rpc_model::{InputError, Resources, printable};
use rpc_tool_protocol::without_descriptor_suffix;
use serde::Deserialize;

use crate::{damaged, processors};

const METADATA_NOTE: u32 = 32;
const BITCODE: &[u8] = b"BC\xc0\xde";
/// Where in a descriptor COMPUTE_PGM_RSRC1 starts. Its low bits count the blocks of vector registers, less one.
const REGISTER_BLOCKS: (u64, u8) = (48, 0x3f);
/// Real metadata has five levels.
const DEEPEST: usize = 32;

type Elf<'a> = ElfFile64<'a, LittleEndian>;

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Vec<KernelMetadata>,
    #[serde(rename = "amdhsa.target")]
    target: Option<String>,
}

#[derive(Deserialize)]
struct KernelMetadata {
    /// That of its descriptor.
    #[serde(rename = ".symbol")]
    symbol: String,
    #[serde(rename = ".vgpr_count")]
    vgprs: u32,
    #[serde(rename = ".agpr_count")]
    agprs: Option<u32>,
    #[serde(rename = ".sgpr_count")]
    sgprs: u32,
    #[serde(rename = ".vgpr_spill_count")]
    vgpr_spills: Option<u32>,
    #[serde(rename = ".sgpr_spill_count")]
    sgpr_spills: Option<u32>,
    #[serde(rename = ".group_segment_fixed_size")]
    lds_bytes: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    scratch_bytes: u32,
    #[serde(rename = ".max_flat_workgroup_size")]
    workgroup_size: u32,
    #[serde(rename = ".wavefront_size")]
    wave_size: u32,
    #[serde(rename = ".uses_dynamic_stack", default)]
    has_dynamic_stack: bool,
}

pub struct Kernel {
    pub symbol: String,
    pub resources: Resources,
    /// It calls functions whose need of scratch the compiler could not bound.
    pub has_dynamic_stack: bool,
}

fn parse(bytes: &[u8]) -> Result<Elf<'_>, InputError> {
    if bytes.starts_with(BITCODE) {
        let cause = "its GPU code is LLVM bitcode, which has no registers yet";
        return Err(InputError::new(cause, "Pass the linked program, or compile without -fgpu-rdc."));
    }
    Elf::parse(bytes).map_err(damaged)
}

/// Linking assembled kernels leaves one note for each of them.
fn metadata(elf: &Elf) -> Result<Vec<Metadata>, InputError> {
    let mut found = Vec::new();
    for section in elf.elf_section_table().iter() {
        let Some(mut notes) = section.notes(LittleEndian, elf.data()).map_err(damaged)? else { continue };
        while let Some(note) = notes.next().map_err(damaged)? {
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian) == METADATA_NOTE {
                let mut reader = rmp_serde::Deserializer::from_read_ref(note.desc());
                reader.set_max_depth(DEEPEST);
                let fault = |error: rmp_serde::decode::Error| printable(&error.to_string());
                let read = Metadata::deserialize(&mut reader);
                found.push(read.map_err(|error| damaged(format!("in its kernels' metadata, {}", fault(error))))?);
            }
        }
    }
    if found.is_empty() {
        let cause = "its GPU code has no metadata of code object version 3 or later";
        return Err(InputError::new(cause, "Compile it for HIP or OpenCL, with ROCm 4 or later."));
    }
    Ok(found)
}

/// Such as `gfx90a:xnack-`.
pub fn target(bytes: &[u8]) -> Result<String, InputError> {
    let elf = parse(bytes)?;
    let flags = elf.elf_header().e_flags(LittleEndian);
    let stated = metadata(&elf)?.into_iter().find_map(|it| Some(processors::after_triple(&it.target?)?.to_owned()));
    stated.or_else(|| processors::named_by(flags).map(str::to_owned)).ok_or_else(|| {
        let cause = format!("its architecture has the number {:#x}, which this rpc does not know", flags & 0xff);
        InputError::new(cause, "Upgrade rpc.")
    })
}

pub fn kernels(bytes: &[u8]) -> Result<Vec<Kernel>, InputError> {
    let elf = parse(bytes)?;
    let symbols = elf.symbols().chain(elf.dynamic_symbols());
    let symbols: HashMap<&str, _> = symbols.filter_map(|symbol| Some((symbol.name().ok()?, symbol))).collect();
    let register_blocks = |descriptor: &str| {
        let (symbol, (offset, mask)) = (symbols.get(descriptor)?, REGISTER_BLOCKS);
        let section = elf.section_by_index(symbol.section_index()?).ok()?;
        Some(u32::from(section.data_range(symbol.address().checked_add(offset)?, 1).ok()??.first()? & mask) + 1)
    };
    let kernel = |it: KernelMetadata| {
        let symbol = without_descriptor_suffix(&it.symbol).to_owned();
        let lacking = || damaged(format!("the kernel {} has no descriptor", printable(&symbol)));
        // The metadata has only the sum with the AGPRs. Newer compilers leave the count in a symbol.
        let without_agprs = symbols.get(&*format!("{symbol}.num_vgpr")).and_then(|it| it.address().try_into().ok());
        let resources = Resources {
            vgprs: it.vgprs,
            arch_vgprs: if it.agprs == Some(0) { Some(it.vgprs) } else { without_agprs.filter(|n| *n <= it.vgprs) },
            agprs: it.agprs,
            vgpr_blocks: register_blocks(&it.symbol).ok_or_else(lacking)?,
            sgprs: it.sgprs,
            vgpr_spills: it.vgpr_spills,
            sgpr_spills: it.sgpr_spills,
            lds_bytes: it.lds_bytes,
            scratch_bytes: it.scratch_bytes,
            workgroup_size: it.workgroup_size,
            wave_size: it.wave_size,
        };
        Ok(Kernel { symbol, resources, has_dynamic_stack: it.has_dynamic_stack })
    };
    metadata(&elf)?.into_iter().flat_map(|it| it.kernels).map(kernel).collect()
}
