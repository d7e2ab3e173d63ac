//! Lists the instructions and source lines of kernels whose code object is at hand, for the analysis of a build.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use rpc_model::text::counted;
use rpc_model::{CodeObject, CompiledKernel, Frame, Instruction, KernelId, Note, Workload, listed, printable};

use super::code_file::CodeFile;
use super::disassembly::{self, Decoded, Disassembler};
use super::lines::Lines;
use super::sources::Sources;
use crate::{Application, Rocm};

/// Starting a disassembler takes as long as decoding this much.
const GAP_BYTES: u64 = 64 << 10;
const MOST_NAMED: usize = 3;

struct Lister<'a> {
    workload: &'a mut Workload,
    disassemblers: Vec<Disassembler>,
    sources: Sources,
    warnings: BTreeSet<String>,
}

/// Adds these kernels to the workload's code, unless they are there already. What fails becomes a note.
pub fn list_kernels(workload: &mut Workload, kernels: &[KernelId]) {
    let is_listed = |id: KernelId| workload.code.functions().iter().any(|it| *it.name == *workload.kernels.name(id));
    let wanted = kernels.iter().copied().filter(|id| !is_listed(*id));
    let mut wanted: Vec<_> = wanted.filter_map(|id| Some((id, workload.compiled.get(&id)?.clone()))).collect();
    if wanted.is_empty() {
        return;
    }
    let disassemblers = Disassembler::for_builds(Rocm::find(None, &Application::Unknown).ok().as_ref());
    let mut lister = Lister { workload, disassemblers, sources: Sources::only_programs(), warnings: BTreeSet::new() };
    let (mut failed, mut reason) = (Vec::new(), None);
    while let Some(image) = wanted.first().map(|(_, kernel)| kernel.image.clone()) {
        let together: Vec<_> = wanted.extract_if(.., |(_, kernel)| Arc::ptr_eq(&kernel.image, &image)).collect();
        if let Err(why) = lister.add(&image, &together) {
            failed.extend(together.iter().map(|(id, _)| *id));
            reason.get_or_insert(why);
        }
    }
    let Lister { workload, sources, mut warnings, .. } = lister;
    warnings.extend(reason.map(|why| {
        format!(
            "Live registers, spilling lines and loops are not known for {}, since {why}. Put an llvm-objdump that \
             knows this GPU on PATH.",
            counted(failed.len(), "kernel")
        )
    }));
    let (copies, unread, changed) = sources.into_parts();
    for copy in copies {
        let source = workload.code.add_source(&copy.path);
        copy.text.into_iter().for_each(|text| workload.code.set_source_text(source, text));
    }
    let lacking = |files: Vec<String>, why: &str| {
        let names = listed(files.iter().map(|it| printable(it.rsplit('/').next().unwrap_or(it))), MOST_NAMED);
        (!files.is_empty()).then(|| format!("These source files {why}, so only their line numbers are shown: {names}."))
    };
    warnings.extend(lacking(changed, "have changed since they were compiled"));
    workload.notes.extend(warnings.into_iter().map(Note::warning));
    workload.notes.extend(lacking(unread, "cannot be read here").map(Note::info));
}

fn joined(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let is_near = next.start.saturating_sub(last.end) <= GAP_BYTES;
        last.end = if is_near { last.end.max(next.end) } else { last.end };
        is_near
    });
    ranges
}

impl Lister<'_> {
    fn disassemble(&self, image: &[u8], ranges: Vec<Range<u64>>) -> Result<Decoded, String> {
        let unsaved = |error| format!("no temporary file can be written ({error})");
        let mut file = tempfile::NamedTempFile::new().map_err(unsaved)?;
        file.write_all(image).map_err(unsaved)?;
        disassembly::best(&self.disassemblers, file.path(), &joined(ranges))
    }

    fn add(&mut self, image: &[u8], kernels: &[(KernelId, CompiledKernel)]) -> Result<(), String> {
        let file = CodeFile::parse(image)?;
        let spans = file.spans();
        let range_of = |symbol: &str| {
            let span = spans.iter().find(|span| span.symbol.as_deref() == Some(symbol));
            span.map(|span| span.addresses.clone()).ok_or_else(|| format!("{} has no code", printable(symbol)))
        };
        let ranges = kernels.iter().map(|(_, kernel)| range_of(&kernel.symbol)).collect::<Result<Vec<_>, _>>()?;
        let decoded = self.disassemble(image, ranges.clone())?;

        let Self { workload, sources, warnings, .. } = self;
        let mut lack_lines = |why: String| {
            warnings.insert(format!("Some source lines are missing, as debug information cannot be read: {why}."));
        };
        let sections = file.debug_sections().map_err(&mut lack_lines).ok();
        let lines = sections.as_ref().and_then(|sections| Lines::of(sections).map_err(&mut lack_lines).ok());
        let architecture = workload.machine.arch().map(str::to_owned);
        let object = workload.code.add_object(CodeObject { architecture, ..CodeObject::default() });
        for ((id, _), range) in kernels.iter().zip(ranges) {
            let function = Some(workload.code.add_function(object, workload.kernels.name(*id)));
            for (&address, text) in decoded.range(range) {
                let mut frames = Vec::new();
                if let Some(lines) = &lines {
                    for (path, line) in lines.at(address).map_err(&mut lack_lines).unwrap_or_default() {
                        let position = sources.add(path, lines.checksums_for(path));
                        frames.push(Frame { source: workload.code.add_source(sources.path(position)), line });
                    }
                }
                let (offset, text, frames) = (Some(address), text.as_deref().map(Into::into), frames.into());
                workload.code.add_instruction(Instruction { object, offset, function, text, frames });
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kernels_that_lie_near_each_other_are_disassembled_in_one_go() {
        let far = 400 + GAP_BYTES + 1;
        assert_eq!(joined(vec![far..far + 8, 256..400, 0..100]), [0..400, far..far + 8]);
    }
}
