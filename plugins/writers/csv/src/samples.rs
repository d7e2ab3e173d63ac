//! PC samples: a summary of all kernels, and a file for each kernel's code and for each source file.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::samples::{Function, Instruction, Tally};
use rpc_plugin_api::sinks::Field;
use rpc_plugin_api::text::key;
use rpc_plugin_api::{Output, Result, Workload};
use rpc_sampled_code::{Line, LineTally, Measure, Measures, Sources, Waits, by_line, instruction_types, instructions};
use rpc_tidy::records::{Layout, Record, ToField};
use rpc_tidy::{fields, json, workload_names};

use crate::file::CsvFile;

const SUMMARY: Layout = Layout {
    name: "pc_sampling_summary",
    columns: "workload_id pid code_object_id kernel_uuid kernel_name offset instruction instruction_type source count \
              issue_count stall_count wave_occupancy_percent active_thread_percent stall_reason remark",
};
const COMPACT_SUMMARY: Layout = Layout {
    columns: "workload_id pid code_object_id kernel_uuid offset instruction instruction_type source count issue_count \
              stall_count wave_occupancy_percent active_thread_percent stall_reason remark",
    ..SUMMARY
};
const SOURCE_LINES: Layout =
    Layout { name: "source_lines", columns: "workload_id file_path md5_checksum line_number content" };
const LONGEST_NAME: usize = 80;

pub struct SampleFiles<'a> {
    output: &'a Output,
    summary: CsvFile,
    source_lines: CsvFile,
    paths: BTreeSet<String>,
    compact: bool,
}

/// One workload's samples.
struct Sampled<'a> {
    id: usize,
    folder: String,
    workload: &'a Workload,
    measures: Measures,
    sources: Sources<'a>,
}

/// A user's text as one part of a path.
fn plain(name: &str) -> String {
    let safe =
        |character: char| if character.is_ascii_alphanumeric() || "-.".contains(character) { character } else { '_' };
    let plain: String = name.chars().take(LONGEST_NAME).map(safe).collect();
    if plain.is_empty() || plain.starts_with('.') { format!("_{plain}") } else { plain }
}

impl Sampled<'_> {
    fn values(&self, tally: Option<&Tally>) -> Record {
        let value = |measure| tally.and_then(|tally| self.measures.cell(measure, tally).as_number()).to_field();
        Measure::ALL.map(value).into()
    }

    fn values_and_stalls(&self, tally: Option<&Tally>) -> Record {
        let stalls = (0..self.measures.sampling.stall_reasons.len()).map(|at| tally.map(|it| it.stalls[at]).to_field());
        self.values(tally).into_iter().chain(stalls).collect()
    }

    /// The columns of [`Self::values_and_stalls`], between others.
    fn header(&self, before: &str, after: &str) -> Vec<String> {
        let stalls = self.measures.sampling.stall_reasons.iter().map(|reason| key(&format!("stall {reason}")));
        let measured = Measure::ALL.iter().map(|measure| key(measure.title())).chain(stalls);
        before.split(' ').map(str::to_owned).chain(measured).chain(after.split(' ').map(str::to_owned)).collect()
    }

    fn described(&self, instruction: &Instruction, kind: Option<String>) -> Record {
        fields![instruction.offset, instruction.text, kind, self.sources.chain(&instruction.frames)]
    }
}

impl<'a> SampleFiles<'a> {
    pub fn create(output: &'a Output, compact: bool) -> Result<Self> {
        let summary = CsvFile::create(output, if compact { &COMPACT_SUMMARY } else { &SUMMARY })?;
        let source_lines = CsvFile::create(output, &SOURCE_LINES)?;
        Ok(Self { output, summary, source_lines, paths: BTreeSet::new(), compact })
    }

    /// `uuid_of` numbers a kernel by its rank.
    pub fn add_workload(&mut self, id: usize, workload: &Workload, uuid_of: impl Fn(u32) -> usize) -> Result<()> {
        let (Some(measures), info) = (Measures::of(workload), workload.info()) else { return Ok(()) };
        let (name, sub_name) = workload_names(&info);
        let folder = format!("per_kernel_pc_sampling/{}/{}", plain(&name), plain(&sub_name));
        let sampled = Sampled { id, folder, workload, measures, sources: Sources::of(workload) };
        let (mut tallies, mut files) = (BTreeMap::<_, LineTally>::new(), BTreeSet::new());
        for kernel in workload.sampled_kernels().iter().filter_map(|sampled| workload.kernel(sampled.kernel)) {
            let (uuid, functions) = (uuid_of(kernel.rank), workload.sampled_code(kernel.rank));
            let names = if self.compact { fields![uuid] } else { fields![uuid, kernel.name] };
            self.add_to_summary(&sampled, &names, &functions);
            for of_object in functions.chunk_by(|a, b| a.code_object == b.code_object) {
                self.write_isa(&sampled, &format!("{}_uuid_{uuid}", plain(&kernel.short_name)), of_object)?;
            }
            by_line(&functions).iter().for_each(|(line, tally)| tallies.entry(*line).or_default().include(tally));
            files.extend(instructions(&functions).flat_map(|it| &it.frames).map(|frame| frame.source));
        }
        files.into_iter().try_for_each(|source| self.write_source(&sampled, source, &tallies))
    }

    /// Names that differ only in what [`plain`] drops are numbered.
    fn create_file(&mut self, stem: &str, header: &[String]) -> Result<CsvFile> {
        let mut path = format!("{stem}.csv");
        for number in 2.. {
            if self.paths.insert(path.to_ascii_lowercase()) {
                break;
            }
            path = format!("{stem}_{number}.csv");
        }
        CsvFile::with_header(self.output, &path, header)
    }

    fn add_to_summary(&mut self, sampled: &Sampled, kernel: &[Field], functions: &[Function]) {
        let measures = &sampled.measures;
        for function in functions {
            let object = fields![sampled.id, function.pid, function.code_object_id];
            for (instruction, kind) in function.instructions.iter().zip(instruction_types(sampled.workload, function)) {
                let Some(tally) = &instruction.tally else { continue };
                let stalls = json::Object::from_iter(measures.stalls(tally));
                let ending = fields![measures.has_stalls().then(|| json::text(&stalls)), measures.remark(tally)];
                self.summary.row(&[
                    &object,
                    kernel,
                    &sampled.described(instruction, kind),
                    &sampled.values(Some(tally)),
                    &ending,
                ]);
            }
        }
    }

    /// The functions are of one code object.
    fn write_isa(&mut self, sampled: &Sampled, kernel: &str, functions: &[Function]) -> Result<()> {
        let [id, pid] =
            [functions[0].code_object_id, functions[0].pid].map(|it| it.map_or("unknown".into(), |it| it.to_string()));
        let stem = format!("{}/{kernel}/isa_code_object_id_{id}_pid_{pid}", sampled.folder);
        let header = sampled.header("offset instruction instruction_type source", "waits_for function");
        let mut file = self.create_file(&stem, &header)?;
        for function in functions {
            let waits = Waits::of(sampled.workload, function);
            let kinds = instruction_types(sampled.workload, function);
            for (at, (instruction, kind)) in function.instructions.iter().zip(kinds).enumerate() {
                let behind = waits.iter().flat_map(|waits| waits.behind(at));
                let behind: Vec<_> =
                    behind.filter_map(|at| Some(function.instructions[at].offset?.to_string())).collect();
                // Only its first row names a function, since a name can have thousands of characters.
                let ending = fields![behind.join(" "), function.name.as_ref().filter(|_| at == 0)];
                file.row(&[
                    &sampled.described(instruction, kind),
                    &sampled.values_and_stalls(instruction.tally.as_ref()),
                    &ending,
                ]);
            }
        }
        file.finish()
    }

    fn write_source(
        &mut self,
        sampled: &Sampled,
        source: u32,
        tallies: &BTreeMap<Option<Line>, LineTally>,
    ) -> Result<()> {
        let (sources, path) = (&sampled.sources, sampled.sources.path(source));
        let mut parts: Vec<_> = path.rsplit('/').filter(|part| !part.is_empty()).take(20).map(plain).collect();
        parts.reverse();
        let stem = format!("{}/source/{}_pc_sampling", sampled.folder, parts.join("/"));
        let mut file = self.create_file(&stem, &sampled.header("line_number content", "with_inlined"))?;
        let line = |number| Line { source, number };
        let mut lines: BTreeSet<Line> = (1..=sources.lines(source).len() as u32).map(line).collect();
        lines.extend(tallies.range(Some(line(0))..=Some(line(u32::MAX))).filter_map(|(line, _)| *line));
        for line in lines {
            let (text, tally) = (fields![line.number, sources.text(line)], tallies.get(&Some(line)));
            let own = sampled.values_and_stalls(tally.map(|tally| &tally.own).filter(|own| own.count > 0));
            let (inlined, place) = (fields![tally.map(|tally| tally.with_inlined)], fields![sampled.id, path]);
            file.row(&[&text, &own, &inlined]);
            self.source_lines.row(&[&place, &[Field::Null], &text]);
        }
        file.finish()
    }

    pub fn finish(self) -> Result<()> {
        self.summary.finish().and(self.source_lines.finish())
    }
}
