//! Writes code objects, offload bundles and programs as a compiler would, so that tests and the fuzzer need none.
//!
//! The kernels' instructions are all zeros. Each kernel has 256 bytes of them, and a source line for each 4 bytes.

use std::io::Write;

const AMD_GPU: u16 = 224;
const X86_64: u16 = 62;
const GFX942: u32 = 0x4c;
pub const FIRST_ADDRESS: u64 = 0x1000;
pub const KERNEL_BYTES: u64 = 256;
const DESCRIPTORS: u64 = 0x100_000;

#[derive(Clone)]
pub struct Kernel {
    pub symbol: &'static str,
    /// Fields of its metadata.
    pub counts: Vec<(&'static str, u32)>,
    pub vgpr_blocks: u8,
}

impl Kernel {
    /// For a GPU that allocates registers in eights.
    pub fn new(symbol: &'static str, vgprs: u32) -> Self {
        let zeros = [".agpr_count", ".vgpr_spill_count", ".sgpr_spill_count"].map(|field| (field, 0));
        let kernel = Self { symbol, counts: zeros.into(), vgpr_blocks: vgprs.div_ceil(8) as u8 };
        let kernel = kernel.with(".vgpr_count", vgprs).with(".sgpr_count", 20).with(".wavefront_size", 64);
        kernel
            .with(".group_segment_fixed_size", 0)
            .with(".private_segment_fixed_size", 0)
            .with(".max_flat_workgroup_size", 256)
    }

    pub fn with(self, field: &'static str, count: u32) -> Self {
        let mut kernel = self.without(field);
        kernel.counts.push((field, count));
        kernel
    }

    pub fn without(mut self, field: &str) -> Self {
        self.counts.retain(|(known, _)| *known != field);
        self
    }
}

fn packed_text(text: &str) -> Vec<u8> {
    [&[0xd9, text.len() as u8], text.as_bytes()].concat()
}

/// In MessagePack.
fn metadata(target: Option<&str>, kernels: &[Kernel]) -> Vec<u8> {
    let mut bytes = [vec![0x81 + u8::from(target.is_some())], packed_text("amdhsa.kernels")].concat();
    bytes.push(0x90 + kernels.len() as u8);
    for Kernel { symbol, counts, .. } in kernels {
        bytes.push(0x81 + counts.len() as u8);
        bytes.extend([packed_text(".symbol"), packed_text(&format!("{symbol}.kd"))].concat());
        for (field, count) in counts {
            bytes.extend([&packed_text(field)[..], &[0xce], &count.to_be_bytes()].concat());
        }
    }
    if let Some(target) = target {
        bytes.extend([packed_text("amdhsa.target"), packed_text(&format!("amdgcn-amd-amdhsa--{target}"))].concat());
    }
    bytes
}

/// Little-endian numbers, each with its width in bytes.
fn numbers(fields: &[(u64, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, width)| value.to_le_bytes().into_iter().take(width)).collect()
}

fn padded(mut bytes: Vec<u8>, alignment: usize) -> Vec<u8> {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
    bytes
}

/// A name, a type, an address and the content. A table of symbols comes right before that of its names.
type Section<'a> = (&'a str, u64, u64, Vec<u8>);

fn elf(machine: u16, flags: u32, sections: &[Section]) -> Vec<u8> {
    let names: String = sections.iter().map(|(name, ..)| format!("\0{name}")).chain(["\0.shstrtab\0".into()]).collect();
    let sections = [sections, &[(".shstrtab", 3, 0, names.into_bytes())]].concat();
    let (mut body, mut headers, mut name_at) = (Vec::new(), vec![0; 64], 1);
    for (index, (name, kind, address, content)) in (1..).zip(&sections) {
        let (is_symbols, flags) = (u64::from(*kind == 2), if *name == ".text" { 6 } else { 0 });
        let place = [(name_at, 4), (*kind, 4), (flags, 8), (*address, 8), (64 + body.len() as u64, 8)];
        let rest = [(content.len() as u64, 8), (is_symbols * (index + 1), 4), (0, 4), (4, 8), (is_symbols * 24, 8)];
        headers.extend(numbers(&[place, rest].concat()));
        body.extend(padded(content.clone(), 8));
        name_at += name.len() as u64 + 1;
    }
    let (count, table) = (sections.len() as u64, 64 + body.len() as u64);
    let header = [(3, 2), (machine.into(), 2), (1, 4), (0, 8), (0, 8), (table, 8), (flags.into(), 4)];
    let sizes = [(64, 2), (56, 2), (0, 2), (64, 2), (count + 1, 2), (count, 2)];
    [padded(b"\x7fELF\x02\x01\x01".into(), 16), numbers(&header), numbers(&sizes), body, headers].concat()
}

/// DWARF 4, in which the instruction at `FIRST_ADDRESS + 4 n` is on line `n + 1` of `kernel.hip`.
fn line_tables(code_bytes: u64) -> [Section<'static>; 3] {
    let with_length = |bytes: Vec<u8>| [numbers(&[(bytes.len() as u64, 4)]), bytes].concat();
    // A compilation unit with a line table, a first address and a length.
    let abbreviations = vec![1, 0x11, 0, 0x10, 0x17, 0x11, 0x01, 0x12, 0x07, 0, 0, 0];
    let unit = numbers(&[(4, 2), (0, 4), (8, 1), (1, 1), (0, 4), (FIRST_ADDRESS, 8), (code_bytes, 8)]);
    let header = [&[4, 1, 1, 0, 2, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0][..], b"kernel.hip\0\0\0\0\0"].concat();
    // Each row is followed by a step of one instruction and one line.
    let rows = [1, 2, 1, 3, 1].repeat(code_bytes as usize / 4);
    let table = [vec![4, 0], with_length(header), vec![0, 9, 2], numbers(&[(FIRST_ADDRESS, 8)]), rows, vec![0, 1, 1]];
    [
        (".debug_abbrev", 1, 0, abbreviations),
        (".debug_info", 1, 0, with_length(unit)),
        (".debug_line", 1, 0, with_length(table.concat())),
    ]
}

/// Without a `target`, only its header says that it is for gfx942.
pub fn code_object(target: Option<&str>, kernels: &[Kernel]) -> Vec<u8> {
    let (mut symbols, mut names, mut descriptors) = (vec![0; 24], vec![0], Vec::new());
    for (at, Kernel { symbol, vgpr_blocks, .. }) in (0..).zip(kernels) {
        let function = ("", 0x12, 1, FIRST_ADDRESS + at * KERNEL_BYTES, KERNEL_BYTES);
        for (suffix, kind, section, address, size) in [function, (".kd", 0x11, 2, DESCRIPTORS + at * 64, 64)] {
            symbols.extend(numbers(&[(names.len() as u64, 4), (kind, 2), (section, 2), (address, 8), (size, 8)]));
            names.extend(format!("{symbol}{suffix}\0").bytes());
        }
        descriptors.extend(padded([vec![0; 48], vec![0xc0 | (vgpr_blocks - 1)]].concat(), 64));
    }
    let (metadata, code_bytes) = (metadata(target, kernels), kernels.len() as u64 * KERNEL_BYTES);
    let note = [numbers(&[(7, 4), (metadata.len() as u64, 4), (32, 4)]), b"AMDGPU\0\0".into(), padded(metadata, 4)];
    let sections = [
        (".text", 1, FIRST_ADDRESS, vec![0; code_bytes as usize]),
        (".rodata", 1, DESCRIPTORS, descriptors),
        (".note", 7, 0, note.concat()),
        (".symtab", 2, 0, symbols),
        (".strtab", 3, 0, names),
    ];
    elf(AMD_GPU, GFX942, &[&sections[..], &line_tables(code_bytes)].concat())
}

/// The kernels of each target, after the empty entry of the host.
pub fn bundle(targets: &[(&str, &[Kernel])]) -> Vec<u8> {
    let entry = |(target, kernels): &(&str, &[Kernel])| {
        (format!("hipv4-amdgcn-amd-amdhsa--{target}"), code_object(Some(target), kernels))
    };
    let entries =
        [vec![("host-x86_64-unknown-linux-gnu-".into(), Vec::new())], targets.iter().map(entry).collect()].concat();
    let (mut header, mut body) =
        ([b"__CLANG_OFFLOAD_BUNDLE__".into(), numbers(&[(entries.len() as u64, 8)])].concat(), Vec::new());
    for (id, content) in entries {
        header.extend(numbers(&[(512 + body.len() as u64, 8), (content.len() as u64, 8), (id.len() as u64, 8)]));
        header.extend(id.bytes());
        body.extend(content);
    }
    [padded(header, 512), body].concat()
}

/// Method 0 is zlib. Any other gets a zstd frame, of one block that is stored as it is.
pub fn compressed(bundle: &[u8], version: u64, method: u64) -> Vec<u8> {
    let size = bundle.len() as u64;
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(bundle).unwrap();
    let zstd = [numbers(&[(0xfd2f_b528, 4), (0xa0, 1), (size, 4), (size << 3 | 1, 3)]), bundle.into()].concat();
    let stream = if method == 0 { zlib.finish().unwrap() } else { zstd };
    let sizes = match version {
        1 => vec![(size, 4)],
        2 => vec![(24 + stream.len() as u64, 4), (size, 4)],
        _ => vec![(32 + stream.len() as u64, 8), (size, 8)],
    };
    [b"CCOB".into(), numbers(&[(version, 2), (method, 2)]), numbers(&sizes), vec![0; 8], stream].concat()
}

/// A program for the host, with a bundle for each of its source files.
pub fn program(section: &str, bundles: &[Vec<u8>]) -> Vec<u8> {
    elf(X86_64, 0, &[(section, 1, 0x4000, bundles.iter().flat_map(|it| padded(it.clone(), 256)).collect())])
}
