//! A folder of rocprof's or rocprofv3's output, with any number of processes and passes.

use std::path::{Path, PathBuf};

use rpc_model::{InputError, Note, Workload};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rocprof_csv::{self, Content};
use super::{rocpd, rocprofv3_json};
use crate::broken_files::{BrokenFiles, LOST_PROCESS};
use crate::files::names::{file_name, plain_name, process_prefix};
use crate::passes::ProcessKey;
use crate::traces::{Traced, Traces, stats};
use crate::{Importer, Scope, Source, unanalysed_files};

inventory::submit! {
    Importer { name: "a folder of rocprof's or rocprofv3's files", scope: Scope::LooseFiles, recognizes, read }
}

/// Where a process was written in several formats, the first of these is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Database,
    Csv,
    Json,
    Samples,
    Statistics,
    WithoutKernels,
    /// A table that cannot be opened, and whose name says nothing.
    Unreadable,
}

impl Kind {
    /// A damaged file is known by its name, so that reading it says what is wrong.
    fn of(file: &Path) -> Option<Self> {
        Self::by_content(file).or_else(|| Self::by_name(file))
    }

    fn by_content(file: &Path) -> Option<Self> {
        match plain_name(file).rsplit('.').next()? {
            "db" => rocpd::is_rocpd(file).then_some(Self::Database),
            "json" => rocprofv3_json::is_rocprofv3(file).then_some(Self::Json),
            "csv" => Some(match Content::of(file) {
                Ok(content) => match content? {
                    Content::Dispatches => Self::Csv,
                    Content::Samples => Self::Samples,
                    Content::Statistics => Self::Statistics,
                    Content::OtherRecords => Self::WithoutKernels,
                },
                Err(_) => Self::by_name(file).unwrap_or(Self::Unreadable),
            }),
            _ => None,
        }
    }

    fn by_name(file: &Path) -> Option<Self> {
        const ENDINGS: [(&str, Kind); 6] = [
            ("kernel_trace.csv", Kind::Csv),
            ("counter_collection.csv", Kind::Csv),
            ("counter_collection_trace.csv", Kind::Csv),
            ("pc_sampling_host_trap.csv", Kind::Samples),
            ("pc_sampling_stochastic.csv", Kind::Samples),
            ("kernel_stats.csv", Kind::Statistics),
        ];
        let name = plain_name(file);
        let known = ENDINGS.into_iter().find(|(ending, _)| name.ends_with(ending));
        known.map(|(_, kind)| kind).filter(|_| unanalysed_files::content_of(file).is_none())
    }
}

/// The files that one process wrote.
struct ProcessFiles {
    place: usize,
    prefix: String,
    files: Vec<(Kind, PathBuf)>,
}

pub fn folders(source: &Source) -> Result<Vec<Source>, InputError> {
    let mut folders = vec![source.clone()];
    source.descend(|folder| {
        folders.push(folder.clone());
        true
    })?;
    Ok(folders)
}

pub fn recognizes(source: &Source) -> bool {
    let holds_output = |folder: &Source| folder.files.iter().any(|file| Kind::of(file).is_some());
    source.is_folder && folders(source).is_ok_and(|folders| folders.iter().any(holds_output))
}

/// The files of each process. A process whose only file is an unknown database or JSON gets an empty list.
fn processes_in(folders: &[Source], unreadable_names: &mut Vec<String>) -> Vec<ProcessFiles> {
    let mut processes: Vec<ProcessFiles> = Vec::new();
    for (place, folder) in folders.iter().enumerate() {
        let mut positions = FxHashMap::default();
        for file in folder.files_named(|_| true) {
            let (kind, name) = (Kind::of(file), plain_name(file));
            if kind.is_none() && !name.ends_with("_results.json") && !name.ends_with("_results.db") {
                continue;
            }
            let position = *positions.entry(process_prefix(file)).or_insert_with_key(|prefix| {
                processes.push(ProcessFiles { place, prefix: prefix.clone(), files: Vec::new() });
                processes.len() - 1
            });
            match kind {
                None | Some(Kind::Unreadable) => unreadable_names.push(file_name(file)),
                _ => {}
            }
            processes[position].files.extend(kind.map(|kind| (kind, file.to_owned())));
        }
    }
    // Databases are read first, so that the files that were converted from them are left out as copies.
    processes.sort_by_key(|process| process.files.iter().all(|(kind, _)| *kind != Kind::Database));
    processes
}

pub fn read(source: &Source) -> Result<Workload, InputError> {
    let (folders, mut unreadable_names) = (folders(source)?, Vec::new());
    let processes = processes_in(&folders, &mut unreadable_names);
    let (mut traces, mut seen, mut copies) = (Traces::default(), FxHashSet::default(), Vec::new());
    let (mut broken_files, mut lost, mut only_summarised) = (BrokenFiles::default(), Vec::new(), Vec::new());
    for process in &processes {
        let folder = &folders[process.place];
        let pass = folder.path.strip_prefix(&source.path).ok().and_then(pass_folder);
        let Some(read) = broken_files.unless_broken(process.read(folder)).filter(|_| !process.files.is_empty()) else {
            lost.push((process.placed(&ProcessKey::default()), pass));
            continue;
        };
        if read.is_empty() {
            only_summarised.extend(process.of_kind(Kind::Statistics));
        }
        for mut traced in read {
            let fingerprints = fingerprints(&traced);
            if fingerprints.iter().any(|fingerprint| seen.contains(fingerprint)) {
                copies.push(traced.run.name);
                continue;
            }
            seen.extend(fingerprints);
            let names = &mut traced.run.names;
            names.set_processes(names.processes().iter().map(|key| process.placed(key)).collect());
            traces.add(traced, pass.as_deref());
        }
    }
    lost.into_iter().for_each(|(process, pass)| traces.add_lost(process, pass));

    let statistics: Vec<_> = processes.iter().flat_map(|process| process.of_kind(Kind::Statistics)).collect();
    let unread = unanalysed_files::among(folders.iter().flat_map(|folder| &folder.files).map(PathBuf::as_path));
    let mut notes;
    let mut workload = if traces.is_empty() && !statistics.is_empty() {
        notes = broken_files.into_notes(true, "The statistics stand in for a trace.")?;
        stats::read(&source.path, &statistics)?
    } else {
        notes = broken_files.into_notes(!traces.is_empty(), LOST_PROCESS)?;
        notes.extend((!only_summarised.is_empty()).then(|| {
            let names = rpc_model::listed(only_summarised.into_iter().map(file_name), 5);
            Note::warning(format!(
                "Statistics are not added to traces. These have no trace, and are left out: {names}."
            ))
        }));
        traces
            .into_workload(&source.path, "rocprof output folder")
            .map_err(|error| unanalysed_files::in_refusal(error, unread.as_ref()))?
    };
    if !unreadable_names.is_empty() {
        let names = rpc_model::listed(unreadable_names, 5);
        notes.push(Note::warning(format!("Left out, as empty, damaged or not written by rocprofv3: {names}.")));
    }
    if !copies.is_empty() {
        let names = rpc_model::listed(copies, 5);
        notes.push(Note::info(format!("Left out, since other files hold the same dispatches: {names}.")));
    }
    notes.extend(unread);
    workload.notes.append(&mut notes);
    Ok(workload)
}

impl ProcessFiles {
    fn of_kind(&self, wanted: Kind) -> Vec<&Path> {
        self.files.iter().filter(|(kind, _)| *kind == wanted).map(|(_, file)| file.as_path()).collect()
    }

    /// Its key among the processes of all folders.
    fn placed(&self, key: &ProcessKey) -> ProcessKey {
        let (pid, tag) = (key.pid.or(self.prefix.parse().ok()), format!("{}{}", key.tag, self.prefix));
        ProcessKey { place: self.place, pid, tag, stable: key.stable }
    }

    /// From the first of its formats that can be read.
    fn read(&self, folder: &Source) -> Result<Vec<Traced>, InputError> {
        let mut formats: Vec<_> = self.files.iter().filter(|(kind, _)| *kind <= Kind::Samples).collect();
        formats.sort();
        formats.dedup_by_key(|(kind, _)| *kind);
        if formats.len() > 1 {
            // Only JSON has both the offsets and the texts of sampled instructions.
            formats.sort_by_cached_key(|(kind, file)| !(*kind == Kind::Json && rocprofv3_json::has_samples(file)));
            formats.retain(|(kind, _)| *kind != Kind::Samples);
        }
        let mut broken_files = BrokenFiles::default();
        let read = formats.into_iter().find_map(|(kind, file)| {
            broken_files.unless_broken(match kind {
                Kind::Database => rocpd::traces(file),
                Kind::Json => rocprofv3_json::traces(file),
                Kind::Samples => rocprof_csv::sampled(file, folder).map(|traced| vec![traced]),
                _ => self.read_tables(folder),
            })
        });
        let mut traces = read.unwrap_or_default();
        let notes =
            broken_files.into_notes(!traces.is_empty(), "Another file of the same process is read in its place.")?;
        if let Some(Traced { run, .. }) = traces.first_mut() {
            run.notes.extend(notes);
            for file in self.of_kind(Kind::Samples) {
                if let Err(error) = crate::samples::csv::read(file, run) {
                    run.notes.push(Note::warning(format!("The PC samples of one process are left out. {error}")));
                }
            }
        }
        Ok(traces)
    }

    fn read_tables(&self, folder: &Source) -> Result<Vec<Traced>, InputError> {
        let mut traces = Vec::new();
        for file in self.of_kind(Kind::Csv) {
            traces.extend(rocprof_csv::traces(file, folder, false)?);
        }
        traces.sort_by_key(|traced| traced.run.columns.is_empty());
        if traces.len() > 1
            && !traces[0].run.columns.is_empty()
            && let Some(trace) = traces.pop_if(|traced| traced.run.columns.is_empty())
        {
            traces[0].run.complete_from(trace.run);
        }
        rocprof_csv::add_events(&mut traces, folder, self.of_kind(Kind::Csv));
        Ok(traces)
    }
}

/// `pmc_2` or `pass_2`, as the profilers name the folder of each pass.
fn pass_folder(folder: &Path) -> Option<String> {
    folder.ancestors().map(file_name).find(|name| {
        name.split_once('_')
            .is_some_and(|(word, number)| ["pmc", "pass"].contains(&word) && number.parse::<u32>().is_ok())
    })
}

/// What only a copy of the same recording would share: a GUID, or the times of all its dispatches.
fn fingerprints(Traced { run, .. }: &Traced) -> Vec<String> {
    let guids = run.names.processes().iter().map(|process| process.tag.clone()).filter(|tag| !tag.is_empty());
    let timed =
        (0..run.dispatches.len()).map(|row| run.dispatches.timing(row)).filter(|timing| timing.duration.is_some());
    let starts = timed.filter_map(|timing| timing.start_ns).reduce(u64::wrapping_add);
    let counters: Vec<_> = run.columns.iter().map(|column| column.counter.to_string()).collect();
    let pids: Vec<_> = run.names.processes().iter().map(|process| process.pid).collect();
    let has_pids = pids.iter().all(Option::is_some);
    guids.chain(starts.filter(|_| has_pids).map(|starts| format!("{starts} {pids:?} {counters:?}"))).collect()
}
