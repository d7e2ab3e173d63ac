//! From values and records to a row group's columns.

use rpc_plugin_api::sinks::{ColumnValues, Field, NamedColumn, TextRun};
use rpc_tidy::records::{Layout, Record, Type};

pub fn column(name: &str, values: ColumnValues) -> NamedColumn {
    NamedColumn { name: name.to_owned(), values }
}

pub fn integers(name: &str, values: impl Iterator<Item = Option<u64>>) -> NamedColumn {
    column(name, ColumnValues::Integers(values.map(|value| i64::try_from(value?).ok()).collect()))
}

/// Each text with the number of rows that it fills.
pub fn runs<'a>(name: &str, runs: impl Iterator<Item = (&'a str, usize)>) -> NamedColumn {
    let runs = runs.filter(|(_, length)| *length > 0);
    let run = |(text, length): (&str, usize)| TextRun { text: text.to_owned(), length: length as u32 };
    column(name, ColumnValues::TextRuns(runs.map(run).collect()))
}

pub fn of_records(layout: &Layout, records: &[Record]) -> Vec<NamedColumn> {
    let integer = |field: &Field| if let Field::Integer(value) = field { Some(*value) } else { None };
    let real = |field: &Field| if let Field::Real(value) = field { Some(*value) } else { None };
    let text = |field: &Field| if let Field::Text(value) = field { Some(value.clone()) } else { None };
    let one = |(position, (name, kind)): (usize, (&str, Type))| {
        let fields = records.iter().map(|record| &record[position]);
        let values = match kind {
            Type::Integer => ColumnValues::Integers(fields.map(integer).collect()),
            Type::Real => ColumnValues::Reals(fields.map(real).collect()),
            Type::Text => ColumnValues::Texts(fields.map(text).collect()),
        };
        column(name, values)
    };
    layout.columns().enumerate().map(one).collect()
}
