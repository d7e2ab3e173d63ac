//! A folder whose only recording is one database, such as an rpd file or an analysis database.

use rpc_model::{InputError, Workload};

use super::{pytorch, rocprof_folder};
use crate::registry::importer_of;
use crate::{Importer, Scope, Source};

inventory::submit! {
    Importer { name: "a folder with one such database", scope: Scope::LooseFiles, recognizes, read }
}

fn only_database(folder: &Source) -> Option<(&'static Importer, Source)> {
    let named = folder.files_named(|name| name.ends_with(".db") || name.ends_with(".rpd"));
    let files = named.into_iter().filter_map(|file| Source::new(file).ok());
    let databases = files.filter(|file| file.head.starts_with(b"SQLite format 3\0"));
    let mut known = databases.filter_map(|file| Some((importer_of(&file, Scope::Marked)?, file)));
    known.next().filter(|_| known.next().is_none())
}

fn recognizes(source: &Source) -> bool {
    only_database(source).is_some() && !rocprof_folder::recognizes(source) && !pytorch::is_trace_folder(source)
}

fn read(source: &Source) -> Result<Workload, InputError> {
    let gone = || InputError::new("it changed while it was read", "Try again.");
    let (importer, file) = only_database(source).ok_or_else(gone)?;
    (importer.read)(&file).map_err(|error| error.in_file(&file.path))
}
