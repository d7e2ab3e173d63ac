//! A table that is a folder for each rank.

use std::collections::VecDeque;

use rpc_plugin_api::sinks::NamedColumn;
use rpc_plugin_api::{Output, ParquetTable, Result};

/// A job may have more ranks than a process may have open files.
const MOST_OPEN: usize = 32;

pub struct Partitions<'a> {
    output: &'a Output,
    name: &'static str,
    open: VecDeque<(u32, ParquetTable)>,
    files_begun: usize,
}

impl<'a> Partitions<'a> {
    pub fn new(output: &'a Output, name: &'static str) -> Self {
        Self { output, name, open: VecDeque::new(), files_begun: 0 }
    }

    pub fn append(&mut self, rank: u32, columns: &[NamedColumn]) -> Result<()> {
        if let Some((_, file)) = self.open.iter().find(|(known, _)| *known == rank) {
            return file.append(columns);
        }
        if self.open.len() == MOST_OPEN {
            self.open.pop_front();
        }
        let path = format!("{}/rank={rank}/part-{}.parquet", self.name, self.files_begun);
        self.files_begun += 1;
        self.open.push_back((rank, self.output.parquet(Some(&path))?));
        self.append(rank, columns)
    }
}
