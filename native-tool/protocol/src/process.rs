//! Reads what one process left behind.

use crate::rows::{Dispatch, Launch, Timing};
use crate::{ReadError, Row, STATUS_FILE, State, Status, TableReader};
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

/// Threads take a dispatch id a moment before they write it, so launches are out of order only by a little.
const REORDER_WINDOW: usize = 1 << 16;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Process {
    pub folder: PathBuf,
    pub status: Status,
}

impl Process {
    /// The processes of one run, in start order. One that died before it wrote its status recorded nothing, and is
    /// left out.
    pub fn all_in(output: &Path) -> Result<Vec<Self>, ReadError> {
        Self::all_in_with_spare(output, None)
    }

    pub(crate) fn all_in_with_spare(output: &Path, spare: Option<&Path>) -> Result<Vec<Self>, ReadError> {
        let mut status_files = BTreeMap::new();
        for root in std::iter::once(output).chain(spare) {
            for entry in root.read_dir().map_err(|error| ReadError::new(root, error))? {
                let entry = entry.map_err(|error| ReadError::new(root, error))?;
                let path = entry.path().join(STATUS_FILE);
                if path.metadata().is_ok_and(|file| file.len() > 0) {
                    status_files.insert(entry.file_name(), path);
                }
            }
        }
        let load = |(name, path): (_, PathBuf)| Ok(Self { folder: output.join(name), status: Status::load(&path)? });
        let mut processes = status_files.into_iter().map(load).collect::<Result<Vec<_>, ReadError>>()?;
        processes.sort_by_key(|process| process.status.started_unix_ns);
        Ok(processes)
    }

    /// The name of its folder.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether all that it recorded has reached its tables.
    pub fn has_finished(&self) -> bool {
        self.status.state == State::Finished && !self.status.problems.iter().any(|it| it.kind.ends_recording())
    }

    /// The size of each of its tables, by the file's name.
    pub fn table_bytes(&self) -> BTreeMap<String, u64> {
        let size = |entry: std::fs::DirEntry| {
            let name =
                entry.file_name().into_string().ok().filter(|name| name.ends_with(&crate::table_file_name("")))?;
            Some((name, entry.path().metadata().ok()?.len()))
        };
        self.folder.read_dir().into_iter().flatten().flatten().filter_map(size).collect()
    }

    /// Streams a table. In a process that was killed, the last rows may refer to rows that another table lacks.
    pub fn rows<R: Row>(&self) -> Result<TableReader<R>, ReadError> {
        TableReader::open(&self.folder)
    }

    pub fn all<R: Row>(&self) -> Result<Vec<R>, ReadError> {
        self.rows()?.collect()
    }

    /// Streams the launches in order of dispatch id, each with its timing. Holds 24 bytes for each dispatch.
    pub fn dispatches(&self) -> Result<Dispatches, ReadError> {
        let mut table = self.rows::<Timing>()?;
        let mut timings = table.by_ref().collect::<Result<Vec<_>, _>>()?;
        timings.sort_unstable_by_key(|timing| timing.dispatch_id);
        let (launches, timings_were_cut_off) = (self.rows()?, table.was_cut_off());
        Ok(Dispatches { launches, waiting: VecDeque::new(), next_id: 1, timings, timings_were_cut_off, next_timing: 0 })
    }
}

pub struct Dispatches {
    launches: TableReader<Launch>,
    /// Sorted by dispatch id.
    waiting: VecDeque<Launch>,
    next_id: u64,
    timings: Vec<Timing>,
    timings_were_cut_off: bool,
    next_timing: usize,
}

impl Dispatches {
    /// The tables that ended in the middle of a frame. Known once all dispatches have been read.
    pub fn cut_off_tables(&self) -> impl Iterator<Item = &'static str> {
        let tables = [(Launch::TABLE, self.launches.was_cut_off()), (Timing::TABLE, self.timings_were_cut_off)];
        tables.into_iter().filter(|(_, was_cut_off)| *was_cut_off).map(|(table, _)| table)
    }

    fn next_launch(&mut self) -> Result<Option<Launch>, ReadError> {
        while self.waiting.len() < REORDER_WINDOW
            && self.waiting.front().is_none_or(|launch| launch.dispatch_id > self.next_id)
        {
            let Some(launch) = self.launches.next().transpose()? else { break };
            let place = self.waiting.partition_point(|earlier| earlier.dispatch_id <= launch.dispatch_id);
            self.waiting.insert(place, launch);
        }
        Ok(self.waiting.pop_front())
    }

    fn timing_of(&mut self, id: u64) -> Option<Timing> {
        let index = match self.timings.get(self.next_timing) {
            Some(timing) if timing.dispatch_id == id => self.next_timing,
            _ => self.timings.binary_search_by_key(&id, |timing| timing.dispatch_id).ok()?,
        };
        self.next_timing = index + 1;
        Some(self.timings[index])
    }
}

impl Iterator for Dispatches {
    type Item = Result<Dispatch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_launch().transpose()?.map(|launch| {
            self.next_id = self.next_id.max(launch.dispatch_id.saturating_add(1));
            Dispatch { launch, timing: self.timing_of(launch.dispatch_id) }
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{SdkVersion, TableWriter};

    fn write<R: Row>(folder: &Path, rows: impl IntoIterator<Item = R>) {
        let mut writer = TableWriter::create(folder).unwrap();
        rows.into_iter().for_each(|row| writer.push(&row).unwrap());
        writer.flush().unwrap();
    }

    #[test]
    fn dispatches_come_in_id_order_with_their_timing_if_they_have_one() {
        let output = tempfile::tempdir().unwrap();
        let folder = output.path().join("node-7");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join(STATUS_FILE), Status::new(7, 1, SdkVersion::default()).to_bytes()).unwrap();
        write(&folder, [2, 1, 5, 3].map(|dispatch_id| Launch { dispatch_id, ..Launch::default() }));
        write(&folder, [5, 1, 3].map(|id| Timing { dispatch_id: id, start_ns: 9, duration_ns: 10 * id }));

        let processes = Process::all_in(output.path()).unwrap();
        let dispatches = processes[0].dispatches().unwrap().map(Result::unwrap);
        let seen: Vec<_> = dispatches.map(|it| (it.launch.dispatch_id, it.timing.map(|it| it.duration_ns))).collect();
        assert_eq!(seen, [(1, Some(10)), (2, None), (3, Some(30)), (5, Some(50))]);
    }
}
