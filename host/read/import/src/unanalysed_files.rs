//! Tells of the files beside an input that the profilers write and that are not read.

use std::collections::BTreeMap;
use std::path::Path;

use rpc_model::{InputError, Note, listed, printable};

use crate::Source;
use crate::files::names::{file_name, plain_name, process_prefix};

/// What files hold, and how their names end.
const NOT_ANALYSED: &[(&str, &[&str])] = &[
    ("API calls", &["hip_api_trace.txt", "hsa_api_trace.txt"]),
    ("library calls", &["rocdecode_api_trace.csv", "rocjpeg_api_trace.csv", "ompt_trace.csv"]),
    ("memory copies", &["async_copy_trace.txt"]),
    ("allocations", &["memory_allocation_trace.csv", "scratch_memory_trace.csv"]),
    ("graph launches and events", &["graph_launch_trace.csv", "hip_event_trace.csv"]),
    ("streamed counters", &["spm_counter_collection.csv", "spm_counter_collection_trace.csv"]),
    ("timelines for other viewers", &[".pftrace", ".otf2"]),
];

/// How the names end of the traces that are read only if they are passed themselves.
const READ_ALONE: [&str; 2] = [".rpd", ".pt.trace.json"];

/// The tables of a process that are read only as part of its folder, or if they are named themselves.
const KERNEL_TRACE: &str = "kernel_trace.csv";
const READ_IN_A_FOLDER: [&str; 5] = [
    KERNEL_TRACE,
    "counter_collection.csv",
    "counter_collection_trace.csv",
    "pc_sampling_host_trap.csv",
    "pc_sampling_stochastic.csv",
];

/// What the file holds, if it is known by its name and never analysed.
pub fn content_of(file: &Path) -> Option<&'static str> {
    let name = plain_name(file);
    NOT_ANALYSED.iter().find(|(_, endings)| endings.iter().any(|it| name.ends_with(it))).map(|(content, _)| *content)
}

fn names<'a>(files: impl IntoIterator<Item = &'a Path>) -> String {
    listed(files.into_iter().map(|file| printable(&file_name(file))), 3)
}

/// One note for all of `files` that are not read along with others.
pub fn among<'a>(files: impl IntoIterator<Item = &'a Path>) -> Option<Note> {
    let mut by_content = BTreeMap::<_, Vec<_>>::new();
    let mut alone = Vec::new();
    for file in files {
        alone.extend(READ_ALONE.iter().any(|ending| plain_name(file).ends_with(ending)).then_some(file));
        content_of(file).into_iter().for_each(|content| by_content.entry(content).or_default().push(file));
    }
    let parts: Vec<_> =
        by_content.into_iter().map(|(content, files)| format!("{content} ({})", names(files))).collect();
    let sentences = [
        (!parts.is_empty())
            .then(|| format!("These were recorded, but rpc does not analyse them: {}.", parts.join("; "))),
        (!alone.is_empty()).then(|| format!("To analyse {}, pass the file itself.", names(alone))),
    ];
    let sentences: Vec<_> = sentences.into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| Note::info(sentences.join(" ")))
}

/// A refusal that also says what was there.
pub fn in_refusal(error: InputError, unread: Option<&Note>) -> InputError {
    let remedy =
        unread.iter().map(|note| note.text.as_str()).chain([error.remedy.as_str()]).collect::<Vec<_>>().join(" ");
    InputError { remedy, ..error }
}

fn thread_trace_among(files: &[&Path]) -> Option<Note> {
    let has_one = files.iter().any(|file| plain_name(file).ends_with(".att"));
    has_one.then(|| Note::info("A thread trace lies beside it. Pass their folder to read that."))
}

/// For a file without dispatches, as rocprofv3 writes one when it takes only a thread trace.
pub fn thread_trace_beside(file: &Path) -> Option<InputError> {
    let folder = Source::holding(file).ok()?;
    let note = thread_trace_among(&folder.files_named(|_| true))?;
    Some(InputError::new("this file holds no dispatch", note.text))
}

/// For an input of one file: the other files of its process.
pub fn beside(file: &Path) -> Vec<Note> {
    let Ok(folder) = Source::holding(file) else { return Vec::new() };
    let (own, prefix) = (plain_name(file), process_prefix(file));
    let start = if prefix.is_empty() { prefix } else { prefix + "_" };
    let others = folder.files_named(|name| name != own && name.starts_with(&start));
    let thread_trace = thread_trace_among(&others);
    let mut notes = Vec::from_iter(among(others));
    notes.extend(thread_trace);
    // A database or a JSON file holds all that the tables beside it do. PC samples take their trace along.
    let adds_to_it =
        |ending: &&str| own.ends_with(".csv") && !(own.contains("pc_sampling_") && *ending == KERNEL_TRACE);
    let tables = READ_IN_A_FOLDER.into_iter().filter(adds_to_it).map(|ending| format!("{start}{ending}"));
    let tables: Vec<_> = tables.filter(|name| *name != own).filter_map(|name| folder.file(&name)).collect();
    if !tables.is_empty() {
        notes.push(Note::info(format!(
            "The same process also wrote {}. Pass their folder to read them too.",
            names(tables)
        )));
    }
    notes
}
