//! The machine's disassemblers, tried in turn.

pub(crate) mod comgr;
mod objdump;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::{Rocm, find_program};

pub(super) const PATIENCE: Duration = Duration::from_secs(300);

/// Debian and its kin put the version in the names of LLVM's programs.
const LLVM_VERSIONS: Range<u32> = 15..60;

/// The instruction at each address, or None for a word that is none.
pub(super) type Decoded = BTreeMap<u64, Option<String>>;

pub(crate) enum Disassembler {
    Comgr(PathBuf),
    Objdump(PathBuf),
}

impl fmt::Display for Disassembler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Comgr(path) | Self::Objdump(path)) = self;
        write!(f, "{}", path.display())
    }
}

impl Disassembler {
    pub const NONE_FOUND: &str = "there is neither ROCm's libamd_comgr nor an llvm-objdump";

    /// comgr comes with every HIP runtime, and LLVM's programs only with the compiler.
    pub fn all(rocm: &Rocm) -> Vec<Self> {
        let comgr = rocm.library(&["libamd_comgr.so"]);
        let own = |folder| find_program(&rocm.root.join(folder).join("llvm-objdump"));
        let own = ["llvm/bin", "lib/llvm/bin"].into_iter().find_map(own);
        let programs = own.into_iter().chain(find_program(Path::new("llvm-objdump")));
        comgr.map(Self::Comgr).into_iter().chain(programs.map(Self::Objdump)).collect()
    }

    /// A machine that only compiles may have LLVM without the rest of ROCm, or in several versions. The newest knows
    /// the most GPUs, and an old one can take a new GPU's instructions for others.
    pub fn for_builds(rocm: Option<&Rocm>) -> Vec<Self> {
        let roots = std::env::var_os("ROCM_PATH").map(PathBuf::from).into_iter().chain([PathBuf::from("/opt/rocm")]);
        let of_rocm = roots.map(|root| root.join("llvm/bin/llvm-objdump"));
        let numbered = LLVM_VERSIONS.rev().map(|version| PathBuf::from(format!("llvm-objdump-{version}")));
        let programs = of_rocm.chain(numbered).chain(["llvm-objdump".into()]).filter_map(|it| find_program(&it));
        programs
            .map(Self::Objdump)
            .chain(rocm.and_then(|it| it.library(&["libamd_comgr.so"])).map(Self::Comgr))
            .collect()
    }

    fn run(&self, file: &Path, ranges: &[Range<u64>]) -> Result<Decoded, String> {
        let decoded = match self {
            Self::Comgr(library) => comgr::disassemble(library, file, ranges),
            Self::Objdump(program) => objdump::disassemble(program, file, ranges),
        };
        match decoded {
            Ok(decoded) if decoded.values().any(Option::is_some) => Ok(decoded),
            Ok(_) => Err(format!("{self} knows none of its instructions")),
            Err(error) => Err(format!("{self} failed ({error})")),
        }
    }
}

/// The first result in which every word is known; else the one that knows the most; else why there is none.
pub(super) fn best(disassemblers: &[Disassembler], file: &Path, ranges: &[Range<u64>]) -> Result<Decoded, String> {
    let unknown = |decoded: &Decoded| decoded.values().filter(|text| text.is_none()).count();
    let (mut partial, mut failures) = (Vec::new(), Vec::new());
    for disassembler in disassemblers {
        match disassembler.run(file, ranges) {
            Ok(decoded) if unknown(&decoded) == 0 => return Ok(decoded),
            Ok(decoded) => partial.push(decoded),
            Err(failure) => failures.push(failure),
        }
    }
    let why = || if failures.is_empty() { Disassembler::NONE_FOUND.to_owned() } else { failures.join(", and ") };
    partial.into_iter().min_by_key(unknown).ok_or_else(why)
}
