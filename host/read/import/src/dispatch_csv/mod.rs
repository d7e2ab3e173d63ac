//! Tables of dispatches, as every generation of AMD's profilers has written them.
//!
//! A *wide* table has a row for each dispatch and a column for each counter; a trace is one without counters.
//! A *long* table has a row for each counter value.

mod columns;
mod long;
pub mod rows;
mod stamps;
mod wide;
mod wide_file;

use std::path::Path;

use rpc_model::{Dispatches, InputError, Note};

use crate::csv::{Table, worth_of_15th_digit};
use crate::files::names::file_name;
use crate::passes::{Repeats, Run};

pub use columns::KERNEL_NAME;

/// How a table is to be read.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    /// In a long table.
    pub repeats: Repeats,
    /// A large wide table may keep its counters in its file until they are asked for.
    pub lazily: bool,
}

/// A run for each pass that the file holds.
pub fn read(path: &Path, reading: Reading) -> Result<Vec<Run>, InputError> {
    read_table(open(path)?, reading)
}

pub fn open(path: &Path) -> Result<Table, InputError> {
    Table::with_column(path, "Kernel_Name", KERNEL_NAME)
}

pub fn read_table(mut table: Table, reading: Reading) -> Result<Vec<Run>, InputError> {
    let path = table.text.path.clone();
    let columns = columns::Columns::of(&table.header).map_err(|error| error.in_file(&path).at("header"))?;
    let mut runs = match columns.counter {
        Some(counter) => long::read(&mut table, &columns, counter, reading.repeats)?,
        None => vec![wide::read(&mut table, &columns, reading.lazily)?],
    };
    runs[0].notes.extend(table.warnings());
    let rounding = spreadsheet_rounding(&runs[0].dispatches).map(|unit| {
        let name = file_name(&path);
        Note::warning(format!("The timestamps in {name} have only the 15 digits that a spreadsheet keeps, so each duration may be off by {unit} ns."))
    });
    runs[0].notes.extend(rounding);
    Ok(runs)
}

/// The worth of the 15th digit, if several dispatches' timestamps all end there.
fn spreadsheet_rounding(dispatches: &Dispatches) -> Option<u64> {
    let times = (0..dispatches.len()).map(|row| dispatches.timing(row)).filter_map(|timing| {
        let start = timing.start_ns?;
        Some([start, start.saturating_add(timing.duration?.0 as u64)])
    });
    let unit = worth_of_15th_digit(times.clone().nth(2)?[0])?;
    let all_end_at = |unit: u64| times.clone().flatten().all(|time| time.is_multiple_of(unit));
    (all_end_at(unit) && !all_end_at(10 * unit)).then_some(unit)
}
