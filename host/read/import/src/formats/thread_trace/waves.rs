//! Lists a trace's waves, from `filenames.json` and the first bytes of each wave's file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rpc_model::timeline::{Category, Place, Slice, Track, WavePlace, WaveSize};
use rpc_model::{InputError, Note, ProcessId, Timeline, listed};
use serde::Deserialize;
use serde_json::Value;

use super::finding::{WAVE_LIST, wave_numbers};
use super::json::{self, whole};
use crate::broken_files::BrokenFiles;
use crate::files::json::Whole;
use crate::files::names::{file_name, plain_name};
use crate::files::text::Text;
use crate::{Source, limits};

/// The shortest that an execution and a state can be written: `[0,0,0,0,0],` and `[0,0],`.
const EXECUTION_BYTES: u64 = 12;
const STATE_BYTES: u64 = 6;
const HEAD_BYTES: usize = 1 << 10;

struct Wave {
    begin: u64,
    end: u64,
    /// None if its file is missing or damaged.
    file: Option<WaveFile>,
}

struct WaveFile {
    path: PathBuf,
    compute_unit: u32,
    bytes: u64,
}

#[derive(Default)]
pub struct Waves {
    /// The major version of the architecture.
    pub generation: Option<u64>,
    /// By the numbers in their names.
    all: BTreeMap<[u32; 4], Wave>,
}

#[derive(Deserialize)]
struct Head {
    wave: Extent,
}

#[derive(Deserialize)]
struct Extent {
    begin: Whole,
    end: Whole,
    cu: Whole,
}

impl Waves {
    pub fn list(folder: &Source, notes: &mut Vec<Note>) -> Self {
        let mut waves = Self::default();
        match folder.file(WAVE_LIST).map(json::document) {
            Some(Ok(list)) => waves.add_listed(&list),
            Some(Err(error)) => notes.push(Note::warning(format!("The waves are found by their names. {error}"))),
            None => {}
        }
        let (mut broken_files, mut bytes) = (BrokenFiles::default(), 0);
        for path in folder.files_named(|_| true) {
            let Some(numbers) = wave_numbers(&plain_name(path)) else { continue };
            let wave = broken_files.unless_broken(Wave::of_file(path, &mut bytes));
            waves.all.extend(wave.map(|wave| (numbers, wave)));
        }
        notes.extend(broken_files.into_notes(true, "One wave is left out.").unwrap_or_default());
        notes.extend(unread(folder));
        waves
    }

    fn add_listed(&mut self, list: &Value) {
        self.generation = whole(&list["gfxip"]);
        let mut open = vec![&list["wave_filenames"]];
        while let Some(node) = open.pop() {
            open.extend(node.as_object().into_iter().flat_map(|below| below.values()));
            let numbers = node[0].as_str().and_then(wave_numbers);
            if let (Some(numbers), Some(begin), Some(end)) = (numbers, whole(&node[1]), whole(&node[2])) {
                self.all.insert(numbers, Wave { begin, end, file: None });
            }
        }
    }

    /// A slice for each wave, by engine, SIMD, slot and time. Without any wave's file, their compute unit is not known.
    pub fn add_to(&self, timeline: &mut Timeline, process: ProcessId, gpu: Option<u32>) -> Vec<WaveSize> {
        let unit_of = |wave: &Wave| Some(wave.file.as_ref()?.compute_unit);
        // The same unit is traced in every engine.
        let Some(traced_unit) = self.all.values().find_map(unit_of) else { return Vec::new() };
        let name = timeline.dictionary.intern("wave");
        let add = |(&[shader_engine, simd, slot, _], wave): (&[u32; 4], &Wave)| {
            let compute_unit = unit_of(wave).unwrap_or(traced_unit);
            let place = Place::Wave(WavePlace { gpu, shader_engine, compute_unit, simd, slot });
            let track = timeline.add_track(Track { process, place });
            timeline.push(Slice::new(track, Category::Wave, name, wave.begin, Some(wave.end)));
            let bytes = wave.file.as_ref().map_or(0, |file| file.bytes);
            WaveSize { executions: (bytes / EXECUTION_BYTES) as u32, states: (bytes / STATE_BYTES) as u32 }
        };
        self.all.iter().map(add).collect()
    }

    /// In the order of the slices.
    pub fn into_files(self) -> Vec<PathBuf> {
        self.all.into_values().map(|wave| wave.file.map(|file| file.path).unwrap_or_default()).collect()
    }
}

impl Wave {
    /// `total_bytes` counts the trace's wave files.
    fn of_file(path: &Path, total_bytes: &mut u64) -> Result<Self, InputError> {
        let (mut text, mut start) = (Text::open(path)?, Vec::new());
        text.fill(&mut start, HEAD_BYTES)?;
        let mut bytes = text.likely_bytes;
        if !text.is_verbatim {
            std::io::copy(&mut text, &mut std::io::sink()).map_err(|error| text.failure(&error))?;
            bytes = text.bytes_given;
        }
        if total_bytes.saturating_add(bytes) > limits::WAVE_BYTES {
            let cause = format!("the wave files exceed {} GiB, which is the limit", limits::WAVE_BYTES >> 30);
            return Err(InputError::new(cause, "Trace fewer shader engines, or a smaller grid.").in_file(path));
        }
        *total_bytes += bytes;
        // Both writers put the long lists last, so the file is closed before the first of them.
        let before_lists = memchr::memmem::find(&start, b"\"instructions\"").unwrap_or(0);
        let closed = [&start[..before_lists], b"\"\":0}}"].concat();
        let Head { wave } = serde_json::from_slice(&closed).or_else(|_| json::parts(path))?;
        let compute_unit = wave.cu.0.try_into().map_err(|_| json::damaged(path, "its cu is impossibly large"))?;
        let file = Some(WaveFile { path: path.to_owned(), compute_unit, bytes });
        Ok(Self { begin: wave.begin.0, end: wave.end.0, file })
    }
}

/// The folder's other files only repeat what the waves say, or place them on other clocks.
fn unread(folder: &Source) -> Option<Note> {
    let adds_data = |name: &str| {
        name.ends_with("_perfcounter.json") || name.starts_with("shaderdata_") || name.starts_with("other_simd_")
    };
    let files = folder.files_named(adds_data);
    let names = listed(files.iter().map(|file| file_name(file)), 2);
    (!files.is_empty()).then(|| {
        Note::info(format!(
            "The counters and other records that were streamed with the waves are not analysed: {names}."
        ))
    })
}
