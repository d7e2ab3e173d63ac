//! The architecture that an ELF header names. Only code objects whose metadata names none need this.

/// By the low byte of `e_flags`, as LLVM's "User Guide for AMDGPU Backend" numbers them.
pub fn named_by(flags: u32) -> Option<&'static str> {
    Some(match flags & 0xff {
        0x40 => "gfx940",
        0x4b => "gfx941",
        _ => return None,
    })
}
