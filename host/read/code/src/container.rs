//! Finds the code objects in a file.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use object::elf::{ELFMAG, EM_AMDGPU};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection, ReadCache};
use rpc_model::InputError;

use crate::bundle::{self, COMPRESSED, Entry, PLAIN, Visit};
use crate::{code_object, damaged};

const STATIC_LIBRARY: &[u8] = b"!<arch>\n";
const EMBEDDED_CODE: &str = ".hip_fatbin";
/// The sections of OpenMP's offloading, and of what is compiled with -fgpu-rdc and not yet linked.
const OTHER_EMBEDDINGS: [&[u8]; 2] = [b".llvm.offloading", PLAIN];
/// Where `e_machine` lies in an ELF file.
const MACHINE: std::ops::Range<usize> = 18..20;

/// Whether a compiler or a linker wrote the file that starts with these bytes.
pub fn is_compiled(head: &[u8]) -> bool {
    [&ELFMAG[..], PLAIN, COMPRESSED, STATIC_LIBRARY].iter().any(|mark| head.starts_with(mark))
}

fn unreadable(error: io::Error) -> InputError {
    InputError::new(format!("cannot be read: {error}"), "Check its permissions, or copy it again from its source.")
}

pub fn each_bundle(path: &Path, visit: &mut Visit) -> Result<(), InputError> {
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    file.by_ref().take(64).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.starts_with(STATIC_LIBRARY) {
        let remedy = "Pass the program that links it, or one of its object files (`ar x` unpacks them).";
        return Err(InputError::new("it is a static library", remedy));
    } else if !is_compiled(&bytes) {
        let remedy = "Pass a code object, a HIP program or library, or Triton's cache.";
        return Err(InputError::new("it is not compiled code", remedy));
    }
    let is_elf = bytes.starts_with(&ELFMAG);
    if is_elf && bytes.get(MACHINE) != Some(&EM_AMDGPU.to_le_bytes()[..]) {
        file.rewind().map_err(unreadable)?;
        return each_embedded(&ReadCache::new(file), visit);
    }
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    if is_elf {
        return visit(&[Entry { target: code_object::target(&bytes)?, bytes: &bytes }]);
    }
    bundle::each_in(&bytes, visit)
}

/// A library can have gigabytes of other sections, so only that of the GPU's code is read.
fn each_embedded(file: &ReadCache<File>, visit: &mut Visit) -> Result<(), InputError> {
    let program = ElfFile64::<Endianness, _>::parse(file).map_err(damaged)?;
    let Some(section) = program.section_by_name(EMBEDDED_CODE) else {
        let is_other = |name: &[u8]| OTHER_EMBEDDINGS.iter().any(|start| name.starts_with(start));
        return Err(if program.sections().any(|section| section.name_bytes().is_ok_and(is_other)) {
            InputError::new(
                "its GPU code is OpenMP's, or is not linked yet",
                "Pass the linked HIP program. For OpenMP, `llvm-objdump --offloading FILE` extracts the code objects.",
            )
        } else {
            InputError::new(
                "this program or library holds no code for AMD GPUs",
                "Pass the library that has the kernels, or Triton's cache. To run a program, use `rpc profile`.",
            )
        });
    };
    match section.data().map_err(damaged)? {
        [] => Err(InputError::new(
            format!("its section {EMBEDDED_CODE} is empty, so its GPU code is kept in other files"),
            "Pass a build that embeds the code, or the code objects themselves.",
        )),
        bundles => bundle::each_in(bundles, visit),
    }
}
