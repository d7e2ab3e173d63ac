//! Finds the thread traces that a path stands for, from the names of files and folders.

use std::path::{Path, PathBuf};

use rpc_model::InputError;

use crate::Source;
use crate::csv::{Header, Table};
use crate::files::names::plain_name;
use crate::formats::rocprof_folder;

pub const CODE: &str = "code.json";
pub const WAVE_LIST: &str = "filenames.json";
pub const SOURCE_LIST: &str = "snapshots.json";
const FOLDER_START: &str = "ui_output_";
/// Older versions wrote the statistics into the decoded folder, under this name.
const STATISTICS_INSIDE: &str = "att_output.csv";

/// One trace. It has a decoded folder, statistics, or both.
pub struct TraceFiles {
    pub folder: Option<Source>,
    pub statistics: Option<PathBuf>,
    /// The id that its name gives.
    pub dispatch: Option<u64>,
}

#[derive(Default)]
pub struct Found {
    pub traces: Vec<TraceFiles>,
    /// Raw traces.
    pub undecoded: Vec<PathBuf>,
    /// Where the same run's other files may lie.
    pub folders: Vec<Source>,
    /// The path is a folder around traces, and not one trace.
    pub is_whole_output: bool,
}

/// The engine, SIMD, slot and number in `se0_sm1_sl2_wv3.json`.
pub fn wave_numbers(name: &str) -> Option<[u32; 4]> {
    let mut parts = name.strip_suffix(".json")?.split('_');
    let mut number = |label| parts.next()?.strip_prefix(label)?.parse().ok();
    Some([number("se")?, number("sm")?, number("sl")?, number("wv")?]).filter(|_| parts.next().is_none())
}

pub fn is_decoded_file(name: &str) -> bool {
    [CODE, WAVE_LIST, SOURCE_LIST, "occupancy.json", "realtime.json"].contains(&name)
        || wave_numbers(name).is_some()
        || name.starts_with("source_")
        || name.starts_with("wstates")
        || name.ends_with("_perfcounter.json")
}

fn is_header(header: &Header) -> bool {
    ["vaddr", "instruction", "hitcount", "latency"].iter().all(|key| header.has(key))
}

pub fn is_statistics(path: &Path) -> bool {
    Table::open(path, is_header).is_ok_and(|table| table.is_some())
}

/// A folder that was renamed is known by its files.
fn is_decoded(folder: &Source) -> bool {
    let has = |name| folder.file(name).is_some();
    let has_waves = || folder.files.iter().any(|file| wave_numbers(&plain_name(file)).is_some());
    match plain_name(&folder.path).starts_with(FOLDER_START) {
        true => has(CODE) || has(WAVE_LIST) || has(STATISTICS_INSIDE),
        false => has(CODE) && (has(WAVE_LIST) || has_waves()),
    }
}

/// A path such as `.` does not show its name.
fn name_of(path: &Path) -> String {
    plain_name(&path.file_name().map_or_else(|| path.canonicalize().unwrap_or_default(), PathBuf::from))
}

/// The agent and the dispatch in `ui_output_agent_A_dispatch_D`, or in the name of its statistics.
fn agent_and_dispatch(name: &str) -> Option<(&str, u64)> {
    let (agent, rest) = name.split_once("ui_output_agent_")?.1.split_once("_dispatch_")?;
    Some((agent, rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()?))
}

/// The same in `PID_A_shader_engine_E_D.att`.
fn agent_and_dispatch_of_raw(name: &str) -> Option<(&str, u64)> {
    let (start, end) = name.strip_suffix(".att")?.split_once("_shader_engine_")?;
    Some((start.rsplit('_').next()?, end.rsplit('_').next()?.parse().ok()?))
}

fn above(path: &Path) -> Option<Source> {
    match path.parent().filter(|_| path.file_name().is_some() && path != Path::new("")) {
        Some(_) => Source::holding(path).ok(),
        None => Source::new(&path.join("..")).ok(),
    }
}

impl TraceFiles {
    fn of_folder(folder: Source) -> Self {
        let name = name_of(&folder.path);
        let beside = ["csv", "csv.gz"].map(|ending| folder.path.join(format!("../stats_{name}.{ending}")));
        let statistics = folder.file(STATISTICS_INSIDE).map(Path::to_owned);
        let statistics = statistics.or_else(|| beside.into_iter().find(|file| file.is_file()));
        Self { folder: Some(folder), statistics, dispatch: agent_and_dispatch(&name).map(|(_, id)| id) }
    }

    fn of_statistics(file: &Path) -> Self {
        let names = file.ancestors().take(2).map(plain_name);
        let dispatch = names.into_iter().find_map(|name| Some(agent_and_dispatch(&name)?.1));
        Self { folder: None, statistics: Some(file.to_owned()), dispatch }
    }

    pub fn path(&self) -> &Path {
        self.folder.as_ref().map(|folder| folder.path.as_path()).or(self.statistics.as_deref()).unwrap_or(Path::new(""))
    }

    /// Whether a raw trace was decoded into it. The decoder's own script names a folder by the dispatch alone.
    fn is_of_raw(&self, raw: &Path) -> bool {
        let (name, raw) = (name_of(self.path()), plain_name(raw));
        match (agent_and_dispatch(&name), agent_and_dispatch_of_raw(&raw)) {
            (Some(own), Some(of_raw)) => own == of_raw,
            (None, Some((_, id))) if name.contains(FOLDER_START) => {
                name.trim_end_matches(".csv").ends_with(&id.to_string())
            }
            _ => true,
        }
    }
}

impl Found {
    pub fn at(source: &Source) -> Result<Self, InputError> {
        let name = plain_name(&source.path);
        if source.is_folder && is_decoded(source) {
            return Ok(Self::of_one(TraceFiles::of_folder(source.clone())));
        } else if source.is_folder {
            let folders = rocprof_folder::folders(source)?;
            return Ok(Self { is_whole_output: true, ..Self::among(folders, source) });
        } else if name.ends_with(".att") {
            let mut found = Self { undecoded: vec![source.path.clone()], ..Self::default() };
            let folder = Source::holding(&source.path)?;
            found.add_decoded_near(&folder);
            return Ok(Self { folders: vec![folder], ..found });
        } else if is_decoded_file(&name) {
            let folder = Some(Source::holding(&source.path)?).filter(is_decoded);
            return Ok(folder.map(|folder| Self::of_one(TraceFiles::of_folder(folder))).unwrap_or_default());
        }
        let is_statistics = !source.head.is_empty() && is_statistics(&source.path);
        Ok(if is_statistics { Self::of_one(TraceFiles::of_statistics(&source.path)) } else { Self::default() })
    }

    /// While a trace has rocprofv3's name, the run's other files lie beside it, or in the folder of their machine.
    fn of_one(trace: TraceFiles) -> Self {
        let output = above(trace.path()).filter(|_| trace.dispatch.is_some());
        let below = output.iter().flat_map(|output| &output.folders);
        let below = below.filter(|path| !plain_name(path).starts_with(FOLDER_START));
        let below = below.filter_map(|path| Source::new(path).ok());
        let folders = output.iter().cloned().chain(below).collect();
        Self { traces: vec![trace], folders, ..Self::default() }
    }

    fn among(folders: Vec<Source>, top: &Source) -> Self {
        let (decoded, folders): (Vec<_>, Vec<_>) = folders.into_iter().partition(is_decoded);
        let mut found = Self::default();
        for folder in &folders {
            for file in folder.files_named(|name| name.starts_with("stats_ui_output_") || name == STATISTICS_INSIDE) {
                let name = plain_name(file);
                let own_folder = name.strip_prefix("stats_").and_then(|name| name.strip_suffix(".csv"));
                let is_own = |it: &Source| {
                    it.path.parent() == file.parent() && own_folder.is_some_and(|own| own == plain_name(&it.path))
                };
                found.traces.extend((!decoded.iter().any(is_own)).then(|| TraceFiles::of_statistics(file)));
            }
            found.undecoded.extend(folder.files_named(|name| name.ends_with(".att")).into_iter().map(Path::to_owned));
        }
        found.traces.extend(decoded.into_iter().map(TraceFiles::of_folder));
        found.add_decoded_near(top);
        Self { folders, ..found }
    }

    /// rocprofv3 writes raw traces into a folder for the machine, and decodes them into the folder above.
    fn add_decoded_near(&mut self, folder: &Source) {
        for raw in std::mem::take(&mut self.undecoded) {
            if self.traces.iter().any(|trace| trace.is_of_raw(&raw)) {
                continue;
            }
            let name = plain_name(&raw);
            let decoded = agent_and_dispatch_of_raw(&name).and_then(|(agent, dispatch)| {
                let name = format!("ui_output_agent_{agent}_dispatch_{dispatch}");
                let places = [folder.path.join(&name), folder.path.join("..").join(&name)];
                places.iter().filter_map(|place| Source::new(place).ok()).find(is_decoded)
            });
            match decoded {
                Some(decoded) => self.traces.push(TraceFiles::of_folder(decoded)),
                None => self.undecoded.push(raw),
            }
        }
    }
}
