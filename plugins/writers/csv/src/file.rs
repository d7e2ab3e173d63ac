//! One CSV file, in which text stays text.

use std::fmt::Write;

use rpc_plugin_api::sinks::Field;
use rpc_plugin_api::text::push_csv_text;
use rpc_plugin_api::{Output, Result, TextSink};
use rpc_tidy::records::Layout;

pub struct CsvFile {
    sink: TextSink,
    /// Kept between rows for its memory.
    line: String,
}

impl CsvFile {
    pub fn create(output: &Output, layout: &Layout) -> Result<Self> {
        let header: Vec<_> = layout.columns().map(|(name, _)| name.to_owned()).collect();
        Self::with_header(output, &format!("{}.csv", layout.name), &header)
    }

    /// The columns' names must need no quotes.
    pub fn with_header(output: &Output, path: &str, header: &[String]) -> Result<Self> {
        let mut sink = TextSink::new(output.bytes(Some(path))?);
        sink.line(&header.join(","));
        Ok(Self { sink, line: String::new() })
    }

    /// One line, of the fields of all `parts`.
    pub fn row(&mut self, parts: &[&[Field]]) {
        self.row_after("", parts);
    }

    /// The same, after cells that [`leading_cells`] wrote once for many rows.
    pub fn row_after(&mut self, leading: &str, parts: &[&[Field]]) {
        self.sink.push(leading);
        self.line.clear();
        push_cells(&mut self.line, parts);
        self.line.pop();
        self.sink.line(&self.line);
    }

    pub fn finish(self) -> Result<()> {
        self.sink.finish()
    }
}

pub fn leading_cells(parts: &[&[Field]]) -> String {
    let mut cells = String::new();
    push_cells(&mut cells, parts);
    cells
}

/// Each is followed by a comma.
fn push_cells(line: &mut String, parts: &[&[Field]]) {
    for field in parts.iter().copied().flatten() {
        match field {
            Field::Null => {}
            Field::Integer(integer) => _ = write!(line, "{integer}"),
            Field::Real(real) => _ = write!(line, "{real}"),
            Field::Text(text) => push_csv_text(line, text),
        }
        line.push(',');
    }
}
