//! What an importer tells the user about a workload that it could read.

use std::path::Path;

use rpc_model::Note;

use crate::files::names::file_name;

pub fn cut_off(path: &Path) -> Note {
    Note::warning(format!("{} is cut off, as a killed job leaves it. Its whole records were read.", file_name(path)))
}

pub fn copied(path: &Path) -> Note {
    Note::warning(format!("{} holds all its counters more than once. Each counts once.", file_name(path)))
}

pub fn of_another_length(path: &Path) -> Note {
    Note::warning(format!(
        "{} is longer or shorter than its contents say, so any value may be wrong. Copy it again from its source.",
        file_name(path)
    ))
}

pub fn invalid_text(path: &Path) -> Note {
    Note::warning(rpc_text::warning(path))
}

pub fn repeated_events(count: usize, file: &str) -> Option<Note> {
    (count > 0).then(|| Note::warning(format!("{count} of the events of {file} are recorded again. Each counts once.")))
}
