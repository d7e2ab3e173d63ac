//! Builds the listing: every instruction of each sampled function, with its source lines.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rpc_model::{listed, printable};
use rpc_tool_protocol::listing::{Frame, Function, Instruction, Listing};
use rpc_tool_protocol::{FORMAT_VERSION, demangle};

use super::SampledCode;
use super::code_file::CodeFile;
use super::disassembly::{self, Decoded, Disassembler};
use super::lines::Lines;
use super::sources::Sources;

pub(super) struct Lister {
    disassemblers: Vec<Disassembler>,
    functions: BTreeMap<String, Vec<Function>>,
    sources: Sources,
    without_lines: BTreeSet<String>,
    gaps: BTreeSet<String>,
}

impl Lister {
    pub fn new(disassemblers: Vec<Disassembler>) -> Self {
        let (functions, sources, without_lines, gaps) = Default::default();
        Self { disassemblers, functions, sources, without_lines, gaps }
    }

    /// Lists as much as it can of the code object `name`. It fails only if that is no ELF file.
    pub fn add(&mut self, folder: &Path, name: &str, code: &SampledCode) -> Result<(), String> {
        let path = folder.join(name);
        let bytes = std::fs::read(&path).map_err(|error| error.to_string())?;
        let file = CodeFile::parse(&bytes)?;
        let mut unlisted: BTreeSet<u64> = code.offsets.iter().map(|it| it.wrapping_add(code.base_address)).collect();
        let mut spans = file.spans();
        spans.retain(|span| unlisted.range(span.addresses.clone()).next().is_some());

        let ranges: Vec<_> = spans.iter().map(|span| span.addresses.clone()).collect();
        let decoded = self.disassemble(&path, &ranges, &unlisted);
        let sections = file.debug_sections().map_err(|why| self.lack_lines(&why)).ok();
        let lines = sections.as_ref().and_then(|it| Lines::of(it).map_err(|why| self.lack_lines(&why)).ok());
        let instruction = |lister: &mut Self, address: u64| Instruction {
            offset: address.wrapping_sub(code.base_address),
            text: decoded.get(&address).cloned().flatten(),
            frames: lines.as_ref().map(|lines| lister.frames(lines, address)).unwrap_or_default(),
        };
        let mut functions = Vec::new();
        for span in spans.into_iter().filter(|span| span.symbol.is_some() && !decoded.is_empty()) {
            let addresses = decoded.range(span.addresses).map(|(&address, _)| address);
            let addresses = addresses.inspect(|address| _ = unlisted.remove(address));
            let instructions: Vec<_> = addresses.map(|address| instruction(self, address)).collect();
            if lines.is_some() && instructions.iter().all(|it| it.frames.is_empty()) {
                self.without_lines.extend(span.symbol.as_deref().map(|symbol| printable(&demangle(symbol))));
            }
            functions.push(Function { symbol: span.symbol, instructions });
        }
        if !unlisted.is_empty() {
            let instructions = unlisted.into_iter().map(|address| instruction(self, address)).collect();
            functions.push(Function { symbol: None, instructions });
        }
        self.functions.insert(name.to_owned(), functions);
        Ok(())
    }

    fn disassemble(&mut self, file: &Path, ranges: &[std::ops::Range<u64>], sampled: &BTreeSet<u64>) -> Decoded {
        const REMEDY: &str = "Put an llvm-objdump that knows this GPU on PATH, and profile again.";
        let decoded =
            if ranges.is_empty() { Ok(Decoded::new()) } else { disassembly::best(&self.disassemblers, file, ranges) };
        let gap = match &decoded {
            Err(why) => format!("Sampled code was not disassembled: {why}. {REMEDY}"),
            Ok(decoded) if sampled.iter().any(|address| decoded.get(address) == Some(&None)) => {
                format!("Some sampled instructions are unknown to this machine's disassembler. {REMEDY}")
            }
            Ok(decoded) if sampled.iter().any(|address| !decoded.contains_key(address)) => {
                "Some samples fell where no instruction starts, so only their offset is known.".to_owned()
            }
            Ok(_) => String::new(),
        };
        self.gaps.extend(Some(gap).filter(|gap| !gap.is_empty()));
        decoded.unwrap_or_default()
    }

    fn frames(&mut self, lines: &Lines, address: u64) -> Vec<Frame> {
        let places = lines.at(address).map_err(|why| self.lack_lines(&why)).unwrap_or_default();
        let frame = |(path, line)| Frame { source: self.sources.add(path, lines.checksums_for(path)), line };
        places.into_iter().map(frame).collect()
    }

    fn lack_lines(&mut self, why: &str) {
        self.gaps.insert(format!("Some source lines are missing, as debug information cannot be read: {why}."));
    }

    /// Also says what it lacks, in whole sentences.
    pub fn finish(self) -> (Listing, Vec<String>) {
        if !self.without_lines.is_empty() {
            tracing::info!(
                "{} has no source lines. Compile with -g or -gline-tables-only.",
                listed(self.without_lines, 3)
            );
        }
        let (sources, gaps) = self.sources.finish();
        let listing = Listing { version: FORMAT_VERSION, functions: self.functions, sources };
        (listing, self.gaps.into_iter().chain(gaps).collect())
    }
}
