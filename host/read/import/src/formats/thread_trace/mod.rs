//! The thread traces that rocprofv3 has decoded.
//!
//! `finding` lists the traces that a path stands for. `code` reads a trace's instructions with their totals, and
//! `waves` lists its waves, which `wave_file` reads only when they are asked for. `launches` looks for the traced
//! dispatch in the kernel trace.

mod code;
mod finding;
mod json;
mod launches;
mod wave_file;
mod waves;

use std::path::Path;
use std::sync::Arc;

use rpc_model::timeline::{Clock, ThreadTrace, Times};
use rpc_model::{Dispatches, InputError, KernelNames, Machine, Note, ProcessId, Timeline, Workload, listed};

use self::code::TracedCode;
use self::finding::{Found, TraceFiles};
use self::wave_file::WaveFiles;
use self::waves::Waves;
use super::rocprof_folder;
use crate::broken_files::BrokenFiles;
use crate::files::names::{file_name, plain_name};
use crate::{Importer, Scope, Source};

const FORMAT: &str = "rocprofv3 thread trace";

inventory::submit! {
    Importer { name: "a thread trace of rocprofv3", scope: Scope::AmongLooseFiles, recognizes, read }
}

fn recognizes(source: &Source) -> bool {
    Found::at(source).is_ok_and(|found| !found.traces.is_empty() || !found.undecoded.is_empty())
}

/// Whether the file is a raw trace, a code object saved with one, its statistics, or a part of its decoded folder.
pub fn is_recorded(file: &Path) -> bool {
    let name = plain_name(file);
    let is_in_decoded_folder = || finding::is_decoded_file(&name) && file.with_file_name(finding::CODE).is_file();
    name.ends_with(".att")
        || name.ends_with(".out") && name.contains("_code_object_id_")
        || is_in_decoded_folder()
        || name.ends_with(".csv") && finding::is_statistics(file)
}

/// A trace that was read, and is not yet part of a workload.
struct Trace {
    files: TraceFiles,
    code: TracedCode,
    waves: Waves,
    notes: Vec<Note>,
}

fn read(source: &Source) -> Result<Workload, InputError> {
    let Found { traces, undecoded, folders, is_whole_output } = Found::at(source)?;
    let mut broken_files = BrokenFiles::default();
    let mut traces: Vec<_> = traces.into_iter().filter_map(|it| broken_files.unless_broken(Trace::read(it))).collect();
    broken_files.extend((!undecoded.is_empty()).then(|| never_decoded(&source.path, &undecoded)));

    let whole = (is_whole_output && rocprof_folder::recognizes(source)).then(|| rocprof_folder::read(source));
    // Without --kernel-trace there are no dispatches, which is the fault of no file.
    let fault = whole.as_ref().and_then(|whole| whole.as_ref().err()).filter(|error| error.file.is_some()).cloned();
    let whole = whole.and_then(Result::ok).filter(|whole| !whole.dispatches.is_empty() || traces.is_empty());
    let mut notes = broken_files.into_notes(!traces.is_empty() || whole.is_some(), "A thread trace is left out.")?;
    let (mut workload, rows): (_, Vec<_>) = match whole {
        Some(mut whole) => {
            // A traced kernel runs alone, and the GPU then waits while its trace is saved.
            whole.timelines.iter_mut().for_each(|timeline| timeline.times = Times::Serialised);
            let row = |trace: &Trace| launches::find(&whole, trace).map_err(|note| notes.push(note)).ok();
            let rows = traces.iter().map(row).collect();
            (whole, rows)
        }
        None => {
            traces.sort_by_key(|trace| trace.files.dispatch);
            let mut workload = Workload::new(&source.path, FORMAT, KernelNames::default(), Dispatches::default());
            launches::add_only_traced(&mut workload, &traces, &folders);
            (workload, (0..traces.len() as u32).map(Some).collect())
        }
    };
    notes.extend(fault.as_ref().map(launches::left_out).filter(|note| !workload.notes.contains(note)));
    workload.notes.append(&mut notes);
    traces.into_iter().zip(rows).for_each(|(trace, row)| trace.add_to(&mut workload, row));
    Ok(workload)
}

fn never_decoded(path: &Path, raw_files: &[std::path::PathBuf]) -> InputError {
    let names = listed(raw_files.iter().map(|file| file_name(file)), 3);
    InputError::new(
        format!("rocprofv3 did not decode these raw thread traces ({names})"),
        "It needs librocprof-trace-decoder.so, which ROCm ships from 7.13 on. Install that, and trace again with \
         --att-library-path FOLDER. Or decode these files with the decoder's own script, python/att_tool.py in \
         projects/rocprof-trace-decoder of ROCm/rocm-systems: give it the folder with the .att and .out files.",
    )
    .in_file(path)
}

impl Trace {
    fn read(files: TraceFiles) -> Result<Self, InputError> {
        let mut notes = Vec::new();
        let code = TracedCode::read(&files, &mut notes)?;
        if code.kernel().is_none() {
            let cause = "the thread trace is empty, because no wave of the kernel ran on the traced compute unit";
            let remedy = "A small grid can miss it. Trace more shader engines (--att-shader-engine-mask 0xF), choose \
                          another compute unit (--att-target-cu 0), or launch a larger grid.";
            return Err(InputError::new(cause, remedy).in_file(files.path()));
        }
        let folder = files.folder.as_ref().filter(|_| code.is_indexed());
        let waves = folder.map(|folder| Waves::list(folder, &mut notes)).unwrap_or_default();
        Ok(Self { files, code, waves, notes })
    }

    fn add_to(mut self, workload: &mut Workload, row: Option<u32>) {
        // From RDNA on, waits count other operations, so the pack must at least know the generation.
        if let (None, Some(generation @ 10..)) = (workload.machine.arch(), self.waves.generation) {
            workload.machine.set(Machine::ARCH, format!("gfx{generation}"));
        }
        let first = workload.code.functions().len() as u32;
        let instructions = self.code.add_to(&mut workload.code);
        if let Some(Err(error)) = self.files.folder.as_ref().map(|it| code::add_source_texts(&mut workload.code, it)) {
            self.notes.push(Note::warning(format!("The source lines have no text. {error}")));
        }
        let functions = first..workload.code.functions().len() as u32;

        let launch = row.map(|row| *workload.dispatches.launch(row as usize));
        let (process, gpu) = launch.map_or((ProcessId(0), None), |launch| (launch.process, launch.gpu));
        let mut timeline = Timeline::default();
        timeline.clock = Clock::Cycles;
        let sizes = self.waves.add_to(&mut timeline, process, gpu);
        let source = Box::new(WaveFiles::new(self.waves.into_files(), instructions, &workload.code, &mut timeline));
        let name = match (row, self.files.dispatch) {
            (Some(row), Some(_)) => format!("dispatch {}", workload.dispatch_label(row as usize)),
            _ => rpc_model::printable(&file_name(self.files.path())),
        };
        timeline.thread_trace = Some(Arc::new(ThreadTrace { name, row, functions, sizes, source }));
        workload.timelines.push(timeline);
        workload.notes.append(&mut self.notes);
    }
}
