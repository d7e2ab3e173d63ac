//! Rows that people add to a table, and that hold no measurement.

use std::path::Path;

use super::records::unquote;
use super::{Header, Record, key};

pub fn is_label_of_totals(text: &str) -> bool {
    text.len() < 16 && matches!(key(text).as_str(), "total" | "totals" | "grandtotal" | "sum")
}

/// Whether `total` is `sum`, as far as a spreadsheet that shows three digits keeps it.
pub fn adds_up(total: f64, sum: f64) -> bool {
    (total - sum).abs() <= 0.005 * sum
}

pub fn note_totals(path: &Path) {
    tracing::info!("note: {} has a row of totals, which is left out.", path.display());
}

pub(super) fn holds_number(record: &Record) -> bool {
    record.fields().any(|field| unquote(field).starts_with(|c: char| c.is_ascii_digit()))
}

/// What a record is that could not be read as a measurement.
pub(super) enum UnreadRecord {
    /// Blanks, units, a comment, or the header again.
    Decoration,
    Totals,
    /// It begins a table with other columns.
    OtherHeader,
    Damaged,
}

impl UnreadRecord {
    pub fn of(record: &Record, header: &Header) -> Self {
        let mut filled = record.fields().map(unquote).filter(|text| !text.is_empty());
        if holds_number(record) {
            return if filled.next().is_some_and(|first| is_label_of_totals(&first)) {
                Self::Totals
            } else {
                Self::Damaged
            };
        }
        let (keys, known): (Vec<_>, _) = (filled.map(|text| key(&text)).collect(), &header.keys);
        let is_same = keys.iter().eq(known.iter().filter(|key| !key.is_empty()));
        let names_columns = || keys.iter().filter(|key| !key.is_empty() && known.contains(key)).nth(1).is_some();
        if !is_same && names_columns() { Self::OtherHeader } else { Self::Decoration }
    }
}
