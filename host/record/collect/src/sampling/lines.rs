//! A code object's DWARF: the source lines of an address, and the checksums of the files that they are in.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use addr2line::Context;
use gimli::{Dwarf, DwarfSections, EndianSlice, LittleEndian};

type Reader<'a> = EndianSlice<'a, LittleEndian>;
pub(super) type Md5 = [u8; 16];

pub(super) struct Lines<'a> {
    context: Context<Reader<'a>>,
    /// Those of all files with one name, in whichever folder. Only DWARF 5 has them.
    checksums: HashMap<String, Vec<Md5>>,
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn checksums(dwarf: &Dwarf<Reader>) -> gimli::Result<HashMap<String, Vec<Md5>>> {
    let mut checksums: HashMap<String, Vec<Md5>> = HashMap::new();
    for header in dwarf.units() {
        let unit = dwarf.unit(header?)?;
        let table = unit.line_program.as_ref().map(|program| program.header()).filter(|table| table.file_has_md5());
        for file in table.into_iter().flat_map(|table| table.file_names()) {
            let path = dwarf.attr_string(&unit, file.path_name())?.to_string_lossy();
            checksums.entry(file_name(&path).to_owned()).or_default().push(*file.md5());
        }
    }
    Ok(checksums)
}

impl<'a> Lines<'a> {
    /// Code without debug information has no lines, which is no error.
    pub fn of(sections: &'a DwarfSections<Cow<[u8]>>) -> Result<Self, String> {
        let dwarf = Arc::new(sections.borrow(|bytes| EndianSlice::new(bytes, LittleEndian)));
        let lines =
            checksums(&dwarf).and_then(|it| Ok(Self { checksums: it, context: Context::from_arc_dwarf(dwarf)? }));
        lines.map_err(|error| error.to_string())
    }

    /// The path and line of each inlined frame, innermost first.
    pub fn at(&self, address: u64) -> Result<Vec<(&str, Option<u32>)>, String> {
        let mut frames = self.context.find_frames(address).skip_all_loads().map_err(|error| error.to_string())?;
        let mut places = Vec::new();
        while let Some(frame) = frames.next().map_err(|error| error.to_string())? {
            places.extend(frame.location.and_then(|location| Some((location.file?, location.line))));
        }
        Ok(places)
    }

    /// One of these is that of the file at `path` when it was compiled, unless there are none.
    pub fn checksums_for(&self, path: &str) -> &[Md5] {
        self.checksums.get(file_name(path)).map_or(&[], Vec::as_slice)
    }
}
