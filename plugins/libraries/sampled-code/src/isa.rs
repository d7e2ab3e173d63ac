//! What an instruction's text says of it, in LLVM's syntax for GCN, CDNA and RDNA.

/// A count of memory operations that are under way, which a wave can wait for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Counter {
    /// `vmcnt`, later `loadcnt`.
    Vector,
    /// `vscnt`, later `storecnt`. Before RDNA, stores count as [`Self::Vector`].
    Store,
    /// `lgkmcnt`, which RDNA 4 splits into the next two.
    LdsAndScalar,
    Lds,
    Scalar,
}

const VECTOR_MEMORY: [&str; 6] = ["global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_"];
const SCALAR_MEMORY: [&str; 9] = [
    "s_load_",
    "s_buffer_",
    "s_store_",
    "s_scratch_",
    "s_atomic_",
    "s_dcache_",
    "s_memtime",
    "s_memrealtime",
    "s_sendmsg",
];

/// The mnemonic and the operands.
fn split(text: &str) -> (&str, &str) {
    let text = text.split("//").next().unwrap_or(text).trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(mnemonic, operands)| (mnemonic, operands.trim()))
}

fn starts_with_any(mnemonic: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| mnemonic.starts_with(prefix))
}

fn number(text: &str) -> Option<i64> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| i64::from_str_radix(digits, 16).ok())
}

/// The kind of unit that executes it, in the words of the SDK's instruction types.
pub fn instruction_type(text: &str) -> &'static str {
    const TYPES: [(&[&str], &str); 11] = [
        (&["v_mfma", "v_smfmac", "v_wmma", "v_swmmac"], "MATRIX"),
        (&["v_"], "VALU"),
        (&["global_", "flat_", "scratch_"], "FLAT"),
        (&["buffer_", "tbuffer_", "image_"], "TEX"),
        (&["ds_"], "LDS"),
        (&["s_barrier"], "BARRIER"),
        (&["s_branch", "s_cbranch"], "BRANCH"),
        (&["s_setpc", "s_swappc", "s_set_pc", "s_swap_pc", "s_call"], "JUMP"),
        (&["s_sendmsg"], "MESSAGE"),
        (&["s_wait", "s_nop", "s_sleep", "s_endpgm", "s_delay_alu", "s_clause", "s_setprio"], "OTHER"),
        (&["s_"], "SCALAR"),
    ];
    TYPES.iter().find(|(prefixes, _)| starts_with_any(split(text).0, prefixes)).map_or("OTHER", |(_, name)| name)
}

/// The counters that it raises.
pub fn raises(text: &str, stores_count_apart: bool) -> &'static [Counter] {
    use Counter::{Lds, LdsAndScalar, Scalar, Store, Vector};
    let (mnemonic, operands) = split(text);
    if mnemonic.starts_with("ds_") {
        return &[LdsAndScalar, Lds];
    } else if starts_with_any(mnemonic, &SCALAR_MEMORY) {
        return &[LdsAndScalar, Scalar];
    } else if !starts_with_any(mnemonic, &VECTOR_MEMORY)
        || ["prefetch", "async", "_gl0_", "_gl1_"].iter().any(|part| mnemonic.contains(part))
    {
        return &[];
    }
    let returns = operands.split_whitespace().any(|word| word == "glc" || word.contains("RETURN"));
    let only_writes =
        mnemonic.contains("_store") || mnemonic.contains("_wb") || mnemonic.contains("_atomic") && !returns;
    // A flat address may lie in the LDS.
    match (only_writes && stores_count_apart, mnemonic.starts_with("flat_")) {
        (false, false) => &[Vector],
        (false, true) => &[Vector, LdsAndScalar, Lds],
        (true, false) => &[Store],
        (true, true) => &[Store, LdsAndScalar, Lds],
    }
}

/// For each counter that it waits on, how many operations may still be under way when it goes on.
pub fn waits_on(text: &str) -> Vec<(Counter, u8)> {
    let (mnemonic, operands) = split(text);
    let Some(name) = mnemonic.strip_prefix("s_wait") else { return Vec::new() };
    let counter = |name: &str| match name {
        "vmcnt" | "loadcnt" => Some(Counter::Vector),
        "vscnt" | "storecnt" => Some(Counter::Store),
        "lgkmcnt" => Some(Counter::LdsAndScalar),
        "dscnt" => Some(Counter::Lds),
        "kmcnt" => Some(Counter::Scalar),
        _ => None,
    };
    if name == "cnt" {
        let term = |term: &str| {
            let (name, count) = term.trim_end_matches([',', ')']).split_once('(')?;
            Some((counter(name)?, count.parse().ok()?))
        };
        return operands.split_whitespace().filter_map(term).collect();
    }
    // Two counters share one operand, with a byte for each.
    let Some(counts) = operands.rsplit([' ', ',']).next().and_then(number) else { return Vec::new() };
    let names = name.rsplit('_').zip([counts & 63, (counts >> 8) & 63]);
    names.filter_map(|(name, count)| Some((counter(name)?, count as u8))).collect()
}

/// The offset that a branch at `offset` may go to. Its operand counts words from the next instruction.
pub fn branch_target(text: &str, offset: u64) -> Option<u64> {
    let (mnemonic, operands) = split(text);
    let words = operands.split_whitespace().next().filter(|_| starts_with_any(mnemonic, &["s_branch", "s_cbranch"]));
    offset.checked_add_signed(4 + 4 * i64::from(number(words?)? as i16))
}

/// Whether what is under way at it still is at the next instruction. A called function starts by waiting for all.
pub fn falls_through(text: &str) -> bool {
    let leaves = ["s_branch", "s_endpgm", "s_setpc", "s_swappc", "s_set_pc", "s_swap_pc", "s_call"];
    !starts_with_any(split(text).0, &leaves)
}
