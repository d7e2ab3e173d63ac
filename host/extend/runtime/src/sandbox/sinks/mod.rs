//! A writer's output: the sinks that it opens, confined to one name and published whole or not at all.

mod database;
mod ownership;
mod parquet_table;
mod staging;
mod stdout;

use std::fs::File;
use std::io::Write;
use stdout::HeldStdout;

use database::Database;
use parquet_table::ParquetTable;
use staging::Staging;

use crate::sandbox::wit::sinks::{NamedColumn, Terminal};
use crate::sandbox::{Allowance, Deadline};

pub use staging::Target;

const MOST_FILES: usize = 200_000;
/// What a file or a folder takes on disk, however little it holds.
const BLOCK_BYTES: u64 = 4096;

enum Sink {
    Stdout,
    File(File),
    Database(Box<Database>),
    Parquet(Box<ParquetTable>),
    Closed,
}

pub struct Output {
    /// Dropped first: a database must close before its folder goes.
    sinks: Vec<Sink>,
    /// None for standard output.
    staging: Option<Staging>,
    stdout: HeldStdout,
    /// The first failed write. It fails the output even if the writer ignores it.
    damage: Option<String>,
    allowance: Allowance,
    bytes_written: u64,
    /// What the open Parquet tables keep in memory for their footers.
    bytes_kept: u64,
}

impl Output {
    pub fn stage(target: Target, allowance: Allowance) -> Result<Self, String> {
        let (staging, stdout) = (Staging::new(target)?, HeldStdout::default());
        Ok(Self { sinks: Vec::new(), staging, stdout, damage: None, allowance, bytes_written: 0, bytes_kept: 0 })
    }

    /// Fails once the output has passed a cap.
    pub fn check_caps(&self) -> Result<(), String> {
        let Allowance { output_bytes, memory_bytes } = self.allowance;
        if self.bytes_written > output_bytes {
            return Err(format!("its output passed {} MiB (--plugin-output raises that)", output_bytes >> 20));
        }
        if self.bytes_kept > memory_bytes {
            return Err(format!(
                "its row groups needed more than {} MiB of memory (--plugin-memory raises that)",
                memory_bytes >> 20
            ));
        }
        Ok(())
    }

    pub fn bytes_written(&self) -> u64 {
        self.bytes_written
    }

    fn charge(&mut self, bytes: u64) -> Result<(), String> {
        self.bytes_written += bytes;
        self.check_caps()
    }

    pub fn terminal(&self) -> Terminal {
        if self.staging.is_none() {
            stdout::terminal()
        } else {
            Terminal { width: None, color: false, interactive: false }
        }
    }

    /// The pipe's reader has gone, as `head` does when it has enough.
    pub fn is_abandoned(&self) -> bool {
        self.stdout.is_closed()
    }

    fn add(
        &mut self,
        path: Option<&str>,
        open: impl FnOnce(Option<&Staging>) -> Result<Sink, String>,
    ) -> Result<u32, String> {
        if self.sinks.len() == MOST_FILES {
            return Err(format!("an output may hold at most {MOST_FILES} files"));
        }
        self.charge(BLOCK_BYTES * path.map_or(1, |path| path.split('/').count() as u64))?;
        self.sinks.push(open(self.staging.as_ref())?);
        Ok(self.sinks.len() as u32 - 1)
    }

    pub fn open_bytes(&mut self, path: Option<&str>) -> Result<u32, String> {
        self.add(path, |staging| match (staging, path) {
            (None, None) => Ok(Sink::Stdout),
            _ => Ok(Sink::File(on_disk(staging)?.create(path)?.0)),
        })
    }

    pub fn open_database(&mut self, path: Option<&str>, deadline: &Deadline) -> Result<u32, String> {
        let allowance = self.allowance;
        self.add(path, |staging| {
            Ok(Sink::Database(
                Database::create(&on_disk(staging)?.create(path)?.1, deadline.clone(), allowance)?.into(),
            ))
        })
    }

    pub fn open_parquet(&mut self, path: Option<&str>) -> Result<u32, String> {
        self.add(path, |staging| Ok(Sink::Parquet(ParquetTable::new(on_disk(staging)?.create(path)?.0).into())))
    }

    fn note_damage(&mut self, result: Result<(), String>) -> Result<(), String> {
        result.inspect_err(|cause| _ = self.damage.get_or_insert_with(|| cause.clone()))
    }

    pub fn write(&mut self, sink: u32, bytes: &[u8]) -> Result<(), String> {
        self.charge(bytes.len() as u64)?;
        let written = match &mut self.sinks[sink as usize] {
            Sink::File(file) => file.write_all(bytes),
            _ => self.stdout.write(bytes),
        };
        self.note_damage(written.map_err(|error| format!("its output cannot be written: {error}")))
    }

    pub fn with_database(
        &mut self,
        sink: u32,
        work: impl FnOnce(&Database) -> Result<(), String>,
    ) -> Result<(), String> {
        let Sink::Database(database) = &self.sinks[sink as usize] else { unreachable!("handles are typed") };
        let before = database.size();
        let result = work(database);
        let grown = database.size().saturating_sub(before);
        self.note_damage(result).and_then(|()| self.charge(grown))
    }

    pub fn append(&mut self, sink: u32, columns: Vec<NamedColumn>) -> Result<(), String> {
        let Sink::Parquet(table) = &mut self.sinks[sink as usize] else { unreachable!("handles are typed") };
        let (size, kept) = (table.size(), table.bytes_kept());
        let result = table.append(columns, self.allowance.memory_bytes);
        self.bytes_kept += table.bytes_kept() - kept;
        let grown = table.size() - size;
        self.note_damage(result).and_then(|()| self.charge(grown))
    }

    pub fn close(&mut self, sink: u32) -> Result<(), String> {
        let result = match std::mem::replace(&mut self.sinks[sink as usize], Sink::Closed) {
            Sink::Database(database) => database.close(),
            Sink::Parquet(table) => {
                self.bytes_kept -= table.bytes_kept();
                table.close()
            }
            Sink::Stdout | Sink::File(_) | Sink::Closed => Ok(()),
        };
        self.note_damage(result)
    }

    /// Publishes the output if the writer succeeded, and discards it otherwise.
    pub fn finish(mut self, written: Result<(), String>) -> Result<(), String> {
        if self.is_abandoned() {
            return Ok(());
        }
        written?;
        // The first damage is the cause of any later.
        (0..self.sinks.len() as u32).try_for_each(|sink| self.close(sink)).ok();
        match (self.damage, self.staging) {
            (Some(damage), _) => Err(damage),
            (None, Some(staging)) => staging.publish(),
            (None, None) => self.stdout.flush().map_err(|error| format!("its output cannot be written: {error}")),
        }
    }
}

fn on_disk(staging: Option<&Staging>) -> Result<&Staging, String> {
    staging.ok_or_else(|| "this output cannot go to standard output: pass --output-name NAME".to_owned())
}
