//! What is wrong with one record, and where it stands in its file.

use std::io::{BufReader, Read};
use std::path::Path;

use rpc_model::{InputError, printable};

use super::Header;
use crate::files::text::Text;

/// What is wrong with a record. Its table adds the file and the line.
#[derive(Debug)]
pub struct Fault(Box<Details>);

#[derive(Debug)]
struct Details {
    field: Option<usize>,
    error: InputError,
    is_ambiguity: bool,
}

impl Fault {
    #[cold]
    pub fn in_field(field: usize, cause: impl Into<String>, remedy: &str) -> Self {
        Self(Box::new(Details { field: Some(field), error: InputError::new(cause, remedy), is_ambiguity: false }))
    }

    #[cold]
    pub fn in_record(cause: impl Into<String>, remedy: &str) -> Self {
        Self(Box::new(Details { field: None, error: InputError::new(cause, remedy), is_ambiguity: false }))
    }

    /// The field is a number, but which one is not certain.
    #[cold]
    pub fn ambiguity(field: usize, cause: String) -> Self {
        let remedy = "Save the file without thousands separators, with a decimal point and commas between fields.";
        Self(Box::new(Details { field: Some(field), error: InputError::new(cause, remedy), is_ambiguity: true }))
    }

    pub fn is_ambiguity(&self) -> bool {
        self.0.is_ambiguity
    }

    /// The message, for a record that starts at `offset` in the text of `path`.
    pub fn located(self, path: &Path, header: &Header, offset: u64) -> InputError {
        let Details { field, error, .. } = *self.0;
        let column = field.map_or(String::new(), |field| format!(", column {}", printable(&header.names[field])));
        error.in_file(path).at(format!("line {}{column}", line_at(path, offset)))
    }
}

/// Lines are counted only when a message needs one, by reading the file again.
pub(super) fn line_at(path: &Path, offset: u64) -> usize {
    let Ok(text) = Text::open(path) else { return 1 };
    let bytes = BufReader::new(text.take(offset)).bytes().map_while(Result::ok);
    let count = |(lines, last), byte| (lines + usize::from(byte == b'\r' || byte == b'\n' && last != b'\r'), byte);
    bytes.fold((1, 0), count).0
}
