//! CSV files, however they were saved.
//!
//! The `csv` crate reads one record after another on one thread. These files run to many gigabytes, so they are
//! cut into chunks for all cores, and split 64 bytes at a time.

mod added_rows;
mod digits;
mod fault;
mod header;
mod numbers;
mod records;
mod table;

pub use added_rows::{adds_up, is_label_of_totals, note_totals};
pub use fault::Fault;
pub use header::{Header, key};
pub use numbers::{Numbers, worth_of_15th_digit};
pub use records::{Needed, Record, Records};
pub use table::Table;
