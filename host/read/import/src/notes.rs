//! What an importer tells the user about a workload that it could read.

use std::path::Path;

use rpc_model::{Note, NoteLevel};

use crate::registry::file_name;

pub fn info(text: String) -> Note {
    Note { level: NoteLevel::Info, text }
}

pub fn warning(text: String) -> Note {
    Note { level: NoteLevel::Warning, text }
}

pub fn cut_off(path: &Path) -> Note {
    warning(format!("{} is cut off, as a killed job leaves it. Its whole records were read.", file_name(path)))
}

pub fn copied(path: &Path) -> Note {
    warning(format!("{} holds all its counters more than once. Each counts once.", file_name(path)))
}

pub fn of_another_length(path: &Path) -> Note {
    warning(format!(
        "{} is longer or shorter than its contents say, so any value may be wrong. Copy it again from its source.",
        file_name(path)
    ))
}

pub fn invalid_text(path: &Path) -> Note {
    warning(rpc_text::warning(path))
}
