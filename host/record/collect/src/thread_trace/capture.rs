//! Looks at what one run of `rocprofv3 --att` has caught of each selected launch.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use rpc_model::InputError;
use rpc_tool_protocol::rows::{Kernel, Launch};
use rpc_tool_protocol::{KernelFilter, LaunchRange, Process, ReadError, Selection};
use serde_json::Value;

use crate::folder::read_error;

const DECODED: &str = "ui_output_agent_";
/// A target is one of the first 16 compute units of an engine's first shader array. The second's start at 128.
const TARGETS: u64 = 16;

pub(super) struct SelectedLaunch {
    pub kernel: String,
    /// Among the launches of its name in its process, from 1.
    pub number: u64,
    pub number_in_rocprofv3: u64,
    pub workgroups: u64,
    /// `rocprofv3`'s folder for its process.
    folder: PathBuf,
    dispatch_id: u64,
    has_raw_data: bool,
    /// Its `ui_output_*` folder.
    decoded: Option<PathBuf>,
    has_waves: bool,
    /// One whose share of the buffer was used up.
    pub full_engine: Option<u32>,
}

pub(super) struct Capture {
    pub launches: Vec<SelectedLaunch>,
}

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    all.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
}

/// A file or folder that belongs to one traced dispatch.
struct TraceFile {
    path: PathBuf,
    dispatch_id: u64,
    /// Set for raw data.
    engine: Option<u32>,
}

/// `ui_output_agent_A_dispatch_D`, its `stats_….csv`, and `HOST/PID_A_shader_engine_E_D.att`.
fn trace_files(process: &Path) -> Vec<TraceFile> {
    let of_hosts = entries(process).filter(|(name, _)| !name.contains(DECODED)).flat_map(|(_, host)| entries(&host));
    let parse = |(name, path): (String, PathBuf)| {
        let (engine, id) = match name.strip_suffix(".att") {
            Some(stem) => {
                stem.rsplit_once("_shader_engine_")?.1.split_once('_').map(|(it, id)| (it.parse().ok(), id))?
            }
            None => (None, name.split_once(DECODED)?.1.trim_end_matches(".csv").rsplit_once("_dispatch_")?.1),
        };
        Some(TraceFile { dispatch_id: id.parse().ok()?, engine, path })
    };
    entries(process).chain(of_hosts).filter_map(parse).collect()
}

impl Capture {
    /// `raw` has a folder for each of the `processes`, of the same name. `engine_bytes` is one engine's share of the
    /// buffer.
    pub fn of(processes: &[Process], raw: &Path, selection: &Selection, engine_bytes: u64) -> Result<Self, InputError> {
        let filter = KernelFilter::new(selection).map_err(|cause| InputError::new(cause, "Correct -k."))?;
        let mut capture = Self { launches: Vec::new() };
        for process in processes {
            capture
                .add(process, &raw.join(process.name()), &filter, &selection.launches, engine_bytes)
                .map_err(read_error)?;
        }
        Ok(capture)
    }

    fn add(
        &mut self,
        process: &Process,
        folder: &Path,
        filter: &KernelFilter,
        wanted: &[LaunchRange],
        engine_bytes: u64,
    ) -> Result<(), ReadError> {
        let matching = process.all::<Kernel>()?.into_iter().filter(|kernel| filter.matches(&kernel.symbol));
        let mut kernels: HashMap<u64, (String, u64)> = matching.map(|it| (it.id, (it.symbol, 0))).collect();
        let files = trace_files(folder);
        // The hardware stops a little before the end.
        let is_full = |file: &&TraceFile| file.path.metadata().is_ok_and(|it| it.len() >= engine_bytes / 100 * 99);
        for launch in process.rows::<Launch>()? {
            let launch = launch?;
            let Some((kernel, launches_so_far)) = kernels.get_mut(&launch.kernel_id) else { continue };
            *launches_so_far += 1;
            if !LaunchRange::any_holds(wanted, launch.occurrence) {
                continue;
            }
            let own = || files.iter().filter(|file| file.dispatch_id == launch.dispatch_id);
            let decoded = own().map(|file| file.path.clone()).find(|path| path.is_dir());
            let is_wave = |(name, _): (String, _)| name.starts_with("se") && name.contains("_wv");
            let along = |(items, size): (&u32, u32)| u64::from(items.div_ceil(size.max(1)));
            self.launches.push(SelectedLaunch {
                kernel: kernel.clone(),
                number: launch.occurrence,
                number_in_rocprofv3: *launches_so_far,
                workgroups: launch.grid.iter().zip(launch.workgroup).map(along).fold(1, u64::saturating_mul),
                folder: folder.to_owned(),
                dispatch_id: launch.dispatch_id,
                has_raw_data: own().any(|file| file.engine.is_some()),
                has_waves: decoded.as_ref().is_some_and(|folder| entries(folder).any(is_wave)),
                decoded,
                full_engine: own().filter(is_full).filter_map(|file| file.engine).min(),
            });
        }
        Ok(())
    }

    /// The compute unit that had waves on the most engines, and a SIMD of it that had one. The hardware logs where every
    /// wave of a traced engine starts. With `fixed`, only that unit counts.
    pub fn busiest_place(&self, fixed: Option<u32>) -> Option<(u32, u32)> {
        let mut engines_of_places = BTreeMap::<(u32, u32), usize>::new();
        for folder in self.launches.iter().filter_map(|launch| launch.decoded.as_ref()) {
            let read = fs::read(folder.join("occupancy.json")).ok().and_then(|it| serde_json::from_slice(&it).ok());
            let by_engine: BTreeMap<String, Value> = read.unwrap_or_default();
            for (_, events) in by_engine.iter().filter(|(key, _)| key.parse::<u32>().is_ok()) {
                let place = |event: &Value| {
                    let unit = event[1].as_u64().filter(|&unit| unit < TARGETS)? as u32;
                    Some((unit, event[2].as_u64().filter(|&simd| simd < 4)? as u32))
                };
                let places: BTreeSet<_> = events.as_array().into_iter().flatten().filter_map(place).collect();
                places.into_iter().for_each(|place| *engines_of_places.entry(place).or_default() += 1);
            }
        }
        let allowed = engines_of_places.into_iter().filter(|((unit, _), _)| fixed.is_none_or(|fixed| fixed == *unit));
        allowed.min_by_key(|&(_, engines)| Reverse(engines)).map(|(place, _)| place)
    }

    /// Removes the traces of launches that only `rocprofv3`'s numbering selected, and the processes that have no other.
    pub fn remove_others(&self, raw: &Path) {
        for (_, folder) in entries(raw) {
            let kept = || self.launches.iter().filter(|launch| launch.folder == folder && launch.was_traced());
            // Without its kernel trace a process was cut short, and nothing is known of its launches.
            let (files, is_known) =
                (trace_files(&folder), raw.with_file_name(folder.file_name().unwrap_or_default()).exists());
            if kept().next().is_none() && (is_known || files.is_empty()) {
                _ = fs::remove_dir_all(&folder);
            } else if is_known {
                for file in files.iter().filter(|file| !kept().any(|launch| launch.dispatch_id == file.dispatch_id)) {
                    _ = fs::remove_file(&file.path).or_else(|_| fs::remove_dir_all(&file.path));
                }
            }
        }
    }
}

impl SelectedLaunch {
    pub fn was_traced(&self) -> bool {
        self.has_raw_data || self.decoded.is_some()
    }

    pub fn is_undecoded(&self) -> bool {
        self.has_raw_data && self.decoded.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.decoded.is_some() && !self.has_waves
    }

    pub fn has_waves(&self) -> bool {
        self.has_waves
    }

    /// Whether its statistics list instructions, and give none of them a source line.
    pub fn lacks_lines(&self) -> bool {
        let read = |decoded: &PathBuf| {
            let file = decoded.with_file_name(format!("stats_{}.csv", decoded.file_name()?.to_string_lossy()));
            let mut table = csv::ReaderBuilder::new().flexible(true).from_path(file).ok()?;
            let mut column = |name| table.headers().ok()?.iter().position(|title| title == name);
            let (text, source) = (column("Instruction")?, column("Source")?);
            // A row that starts a kernel has its name where the others have a line.
            let instructions =
                table.into_records().flatten().filter(|row| row.get(text).is_some_and(|it| !it.starts_with(';')));
            instructions.map(|row| row.get(source).is_none_or(str::is_empty)).reduce(|all, this| all && this)
        };
        self.decoded.as_ref().and_then(read).unwrap_or(false)
    }
}
