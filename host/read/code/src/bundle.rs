//! Clang's offload bundles, which hold one code object for each architecture. "Clang Offload Bundler" in clang's manual
//! gives the layouts. A linker puts the bundles of all source files one after another, with padding between them.

use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;
use rpc_model::InputError;
use ruzstd::decoding::StreamingDecoder;

use crate::{damaged, processors};

pub const PLAIN: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub const COMPRESSED: &[u8] = b"CCOB";

/// Each architecture repeats much of the others' code, so real bundles unpack to hundreds of times their size.
const EXPANSION: u64 = 2000;
const FREE_EXPANSION_BYTES: u64 = 256 << 20;

pub struct Entry<'a> {
    /// Such as `gfx90a:xnack-`.
    pub target: String,
    pub bytes: &'a [u8],
}

/// Takes the entries of one bundle.
pub type Visit<'a> = dyn FnMut(&[Entry]) -> Result<(), InputError> + 'a;

pub fn each_in(mut bytes: &[u8], visit: &mut Visit) -> Result<(), InputError> {
    loop {
        let length = if bytes.starts_with(COMPRESSED) {
            let (unpacked, length) = unpack(bytes)?;
            visit(&entries(&unpacked)?.0)?;
            length
        } else {
            let (entries, length) = entries(bytes)?;
            visit(&entries)?;
            length
        };
        let rest = &bytes[length..];
        bytes = &rest[rest.iter().take_while(|byte| **byte == 0).count()..];
        if bytes.is_empty() {
            return Ok(());
        }
    }
}

fn take<'a>(rest: &mut &'a [u8], count: u64) -> Result<&'a [u8], InputError> {
    let taken = usize::try_from(count).ok().and_then(|count| rest.split_off(..count));
    taken.ok_or_else(|| damaged("an offload bundle ends too early"))
}

fn number(rest: &mut &[u8], width: u64) -> Result<u64, InputError> {
    Ok(take(rest, width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

/// The entries that are for AMD GPUs, and the length of the bundle.
fn entries(bundle: &[u8]) -> Result<(Vec<Entry<'_>>, usize), InputError> {
    let mut rest = bundle.strip_prefix(PLAIN).ok_or_else(|| damaged("no offload bundle starts where one should"))?;
    let (mut entries, mut length) = (Vec::new(), 0);
    for _ in 0..number(&mut rest, 8)? {
        let (offset, size, id_length) = (number(&mut rest, 8)?, number(&mut rest, 8)?, number(&mut rest, 8)?);
        let (id, mut content) = (String::from_utf8_lossy(take(&mut rest, id_length)?), bundle);
        let bytes = take(&mut content, offset).and_then(|_| take(&mut content, size))?;
        length = length.max(bundle.len() - content.len());
        let target = processors::after_triple(&id).filter(|_| size > 0);
        entries.extend(target.map(|target| Entry { target: target.to_owned(), bytes }));
    }
    Ok((entries, length.max(bundle.len() - rest.len())))
}

/// The plain bundle, and the length of the compressed one.
fn unpack(bundle: &[u8]) -> Result<(Vec<u8>, usize), InputError> {
    let too_new = |what: String| {
        let remedy = "Unbundle it with clang-offload-bundler, or compile with --no-offload-compress.";
        InputError::new(format!("its code is compressed {what}, which this rpc does not know"), remedy)
    };
    let mut rest = &bundle[COMPRESSED.len()..];
    let (version, method) = (number(&mut rest, 2)?, number(&mut rest, 2)?);
    // The bundle's own length, which the compressed stream tells as well, and then the plain one's.
    let (length_bytes, size_bytes) = match version {
        1 => (0, 4),
        2 => (4, 4),
        3 => (8, 8),
        _ => return Err(too_new(format!("in version {version} of clang's format"))),
    };
    let size = take(&mut rest, length_bytes).and_then(|_| number(&mut rest, size_bytes))?;
    let _hash = take(&mut rest, 8)?;
    if size > (rest.len() as u64).saturating_mul(EXPANSION).max(FREE_EXPANSION_BYTES) {
        return Err(damaged(format!("an offload bundle is said to unpack to {size} bytes")));
    }
    let mut unpacked = Vec::new();
    let mut drain = |stream: &mut dyn Read| stream.take(size + 1).read_to_end(&mut unpacked);
    let read = match method {
        0 => drain(&mut ZlibDecoder::new(&mut rest)),
        1 => StreamingDecoder::new(&mut rest).map_err(io::Error::other).and_then(|mut stream| drain(&mut stream)),
        _ => return Err(too_new(format!("by method {method}"))),
    };
    match read {
        Ok(count) if count as u64 == size => Ok((unpacked, bundle.len() - rest.len())),
        Ok(_) => Err(damaged("an offload bundle does not unpack to the size that it states")),
        Err(error) => Err(damaged(format!("an offload bundle cannot be unpacked ({error})"))),
    }
}
