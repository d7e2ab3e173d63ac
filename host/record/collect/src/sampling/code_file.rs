//! A code object as an ELF file: its functions, their bytes and its debug sections.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;

use flate2::read::ZlibDecoder;
use gimli::DwarfSections;
use object::read::elf::ElfFile64;
use object::{CompressionFormat, LittleEndian, Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

/// The addresses of a function, or of the code between two that have a symbol.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Span {
    pub symbol: Option<String>,
    pub addresses: Range<u64>,
}

pub(super) struct CodeFile<'a>(ElfFile64<'a, LittleEndian>);

impl<'a> CodeFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        ElfFile64::parse(bytes).map(Self).map_err(|error| error.to_string())
    }

    /// All its code, in order.
    pub fn spans(&self) -> Vec<Span> {
        // A stripped file still has its kernels among the dynamic symbols.
        let symbols = self.0.symbols().chain(self.0.dynamic_symbols()).filter(|it| it.kind() == SymbolKind::Text);
        let functions: BTreeMap<_, _> =
            symbols.filter_map(|it| Some((it.address(), (it.name().ok()?, it.size())))).collect();
        let code = self.0.sections().filter(|section| section.kind() == SectionKind::Text);
        let code = code.map(|section| section.address()..section.address().saturating_add(section.size()));
        let mut spans: Vec<_> = code.flat_map(|section| divide(section, &functions)).collect();
        spans.sort_by_key(|span| span.addresses.start);
        spans
    }

    pub fn code(&self, addresses: &Range<u64>) -> Option<&'a [u8]> {
        let mut code = self.0.sections().filter(|section| section.kind() == SectionKind::Text);
        code.find_map(|section| {
            section.data_range(addresses.start, addresses.end.checked_sub(addresses.start)?).ok()?
        })
    }

    /// Empty if there is no such section.
    fn section(&self, name: &str) -> Result<Cow<'a, [u8]>, String> {
        let Some(section) = self.0.section_by_name(name) else { return Ok(Cow::default()) };
        let stored = section.compressed_data().map_err(|error| error.to_string())?;
        match stored.format {
            CompressionFormat::None => Ok(stored.data.into()),
            CompressionFormat::Zlib => {
                let mut bytes = Vec::new();
                let read = ZlibDecoder::new(stored.data).take(stored.uncompressed_size).read_to_end(&mut bytes);
                read.map(|_| bytes.into()).map_err(|error| format!("{name}: {error}"))
            }
            _ => Err("it is compressed with zstd. Compile with -gz=zlib".to_owned()),
        }
    }

    pub fn debug_sections(&self) -> Result<DwarfSections<Cow<'a, [u8]>>, String> {
        DwarfSections::load(|id| self.section(id.name()))
    }
}

/// `functions` gives the name and size at each address.
fn divide(section: Range<u64>, functions: &BTreeMap<u64, (&str, u64)>) -> Vec<Span> {
    let (mut spans, mut reached) = (Vec::new(), section.start);
    let mut within = functions.range(section.clone()).peekable();
    while let Some((&start, &(name, size))) = within.next() {
        let limit = within.peek().map_or(section.end, |(next, _)| **next);
        // Kernels that are written in assembly, as rocBLAS's are, often state no size.
        let end = if size == 0 { limit } else { start.saturating_add(size).min(limit) };
        spans.push(Span { symbol: None, addresses: reached..start });
        spans.push(Span { symbol: Some(name.to_owned()), addresses: start..end });
        reached = end;
    }
    spans.push(Span { symbol: None, addresses: reached..section.end });
    spans.retain(|span| !span.addresses.is_empty());
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_without_a_size_reaches_to_the_next_and_code_between_functions_has_no_name() {
        let functions = [(8, ("elsewhere", 4)), (120, ("sized", 10)), (150, ("assembly", 0)), (180, ("last", 0))];
        let spans = divide(100..200, &functions.into());
        let seen: Vec<_> = spans.iter().map(|span| (span.symbol.as_deref(), span.addresses.clone())).collect();
        let (sized, assembly, last) = (Some("sized"), Some("assembly"), Some("last"));
        assert_eq!(
            seen,
            [(None, 100..120), (sized, 120..130), (None, 130..150), (assembly, 150..180), (last, 180..200)]
        );
    }
}
