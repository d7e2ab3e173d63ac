//! Finds the signs that the tables of a finished process are no longer as it wrote them.
//!
//! The tables of a process that was killed end anywhere, and its run says so already.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rpc_model::{InputError, listed};
use rpc_tool_protocol::{Outcome, Process, ReadError, Row, STATUS_FILE, table_file_name};

#[derive(Default)]
pub struct Damage {
    /// What is wrong with each damaged file of a run, by the first sign of it.
    signs: BTreeMap<PathBuf, String>,
    /// What a table lacks that the SDK may also have failed to give.
    gaps: BTreeMap<PathBuf, String>,
}

impl Damage {
    /// `sign` follows the file's name in a sentence, as "is cut off" does.
    pub fn note(&mut self, process: &Process, table: &str, sign: impl Into<String>) {
        if process.has_finished() {
            self.signs.entry(process.folder.join(table_file_name(table))).or_insert_with(|| sign.into());
        }
    }

    pub fn note_gap(&mut self, process: &Process, table: &str, lack: impl Into<String>) {
        if process.has_finished() {
            self.gaps.insert(process.folder.join(table_file_name(table)), lack.into());
        }
    }

    pub fn note_cut(&mut self, process: &Process, table: &str) {
        self.note(process, table, "is cut off");
    }

    /// For a table whose rows the process counted.
    pub fn check_count(&mut self, process: &Process, table: &str, found: u64, written: u64) {
        if found != written {
            self.note(process, table, format!("has {found} rows, but {written} were written"));
        }
    }

    /// Visits a table's rows.
    pub fn each<R: Row>(
        &mut self,
        process: &Process,
        mut visit: impl FnMut(R) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let mut table = process.rows::<R>()?;
        table.by_ref().try_for_each(|row| visit(row?))?;
        if table.was_cut_off() {
            self.note_cut(process, R::TABLE);
        }
        Ok(())
    }

    pub fn all<R: Row>(&mut self, process: &Process) -> Result<Vec<R>, ReadError> {
        let mut rows = Vec::new();
        self.each(process, |row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Holds the files of a run's folder against the sizes that its outcome gives, if it gives any.
    pub fn check_files(&mut self, run: &Path, processes: &[Process], outcome: Option<&Outcome>) {
        let written = outcome.map(|outcome| &outcome.table_bytes);
        for process in processes.iter().filter(|process| process.has_finished()) {
            let found = process.table_bytes();
            let mut note = |file: &String, sign| _ = self.signs.entry(process.folder.join(file)).or_insert(sign);
            found.iter().filter(|(_, bytes)| **bytes == 0).for_each(|(file, _)| note(file, "is empty".to_owned()));
            for (file, bytes) in written.and_then(|written| written.get(&process.name())).into_iter().flatten() {
                match found.get(file) {
                    None => note(file, "is missing".to_owned()),
                    Some(now) if now != bytes => note(file, format!("has {now} bytes, but {bytes} were written")),
                    Some(_) => {}
                }
            }
        }
        let known: BTreeSet<&Path> = processes.iter().map(|process| process.folder.as_path()).collect();
        let with_tables = run.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let launches = table_file_name(rpc_tool_protocol::rows::Launch::TABLE);
        let with_tables =
            with_tables.filter(|folder| !known.contains(folder.as_path()) && folder.join(&launches).exists());
        for folder in with_tables.chain(written.into_iter().flatten().map(|(name, _)| run.join(name))) {
            if !known.contains(folder.as_path()) {
                self.signs
                    .insert(folder.join(STATUS_FILE), "is missing or empty, so its process is left out".to_owned());
            }
        }
    }

    pub fn is_certain(&self) -> bool {
        !self.signs.is_empty()
    }

    /// In whole sentences.
    pub fn in_words(&self) -> Option<String> {
        let list = |files: &BTreeMap<PathBuf, String>| {
            listed(files.iter().map(|(file, sign)| format!("{} {sign}", file.display())), 4)
        };
        if self.is_certain() {
            let signs = list(&self.signs);
            return Some(format!(
                "The workload was damaged after it was recorded, so counts and totals may be wrong: {signs}. Copy it \
                 again from its source."
            ));
        }
        (!self.gaps.is_empty())
            .then(|| format!("{}. ROCm did not give them, or the copy is damaged.", list(&self.gaps)))
    }
}

pub fn damaged(ReadError { path, cause, remedy }: ReadError) -> InputError {
    InputError::new(cause, format!("{}.", remedy.unwrap_or("Copy the workload again, or profile again"))).in_file(path)
}
