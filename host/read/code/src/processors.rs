//! The architecture that code is for.

/// What follows the triple, whose spelling has changed: `amdgcn-amd-amdhsa--gfx942`, `amdgpu9.42-amd-amdhsa-unknown-gfx942`.
pub fn after_triple(text: &str) -> Option<&str> {
    Some(&text[text.find("-gfx")? + 1..])
}

/// Assembly that was written by hand often has no triple, so only its ELF header tells.
///
/// This goes by the low byte of `e_flags`, as LLVM's "User Guide for AMDGPU Backend" numbers them.
pub fn named_by(flags: u32) -> Option<&'static str> {
    Some(match flags & 0xff {
        0x2c => "gfx900",
        0x2f => "gfx906",
        0x30 => "gfx908",
        0x32 => "gfx90c",
        0x33 => "gfx1010",
        0x35 => "gfx1012",
        0x36 => "gfx1030",
        0x37 => "gfx1031",
        0x38 => "gfx1032",
        0x3d => "gfx1035",
        0x3e => "gfx1034",
        0x3f => "gfx90a",
        0x40 => "gfx940",
        0x41 => "gfx1100",
        0x43 => "gfx1150",
        0x44 => "gfx1103",
        0x45 => "gfx1036",
        0x46 => "gfx1101",
        0x47 => "gfx1102",
        0x48 => "gfx1200",
        0x49 => "gfx1250",
        0x4a => "gfx1151",
        0x4b => "gfx941",
        0x4c => "gfx942",
        0x4e => "gfx1201",
        0x4f => "gfx950",
        0x55 => "gfx1152",
        0x58 => "gfx1153",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_target_is_found_after_each_spelling_of_the_triple() {
        for triple in ["hip-amdgcn-amd-amdhsa-", "hipv4-amdgcn-amd-amdhsa--", "amdgpu9.4-amd-amdhsa-unknown-"] {
            assert_eq!(super::after_triple(&format!("{triple}gfx9-4-generic:xnack-")), Some("gfx9-4-generic:xnack-"));
        }
        assert_eq!(super::after_triple("hip-spirv64-amd-amdhsa--amdgcnspirv"), None);
    }
}
