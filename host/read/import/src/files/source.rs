//! A path that the user gave, and what lies there.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rpc_model::InputError;
use rustc_hash::FxHashMap;

use super::names::{lower_name, natural_order, plain_name};
use crate::limits;

/// A file or folder that may hold a workload.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    /// A folder's files, with numbers in their names ascending. A file has none.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// A file's first bytes. A folder has none.
    pub head: Vec<u8>,
    pub is_folder: bool,
    /// For each plain name, its first place in `files`.
    places: OnceLock<FxHashMap<String, usize>>,
}

impl Source {
    pub fn new(path: &Path) -> Result<Self, InputError> {
        Self::look(path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => InputError::new("no such file or folder", missing_path_remedy(path)).in_file(path),
            _ => unreadable(path, &error),
        })
    }

    /// The folder that holds a file.
    pub fn holding(file: &Path) -> Result<Self, InputError> {
        Self::new(file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new(".")))
    }

    fn look(path: &Path) -> io::Result<Self> {
        let kind = path.metadata()?.file_type();
        let (files, folders, head, places) = Default::default();
        let mut source = Self { path: path.to_owned(), files, folders, head, places, is_folder: kind.is_dir() };
        if kind.is_file() {
            std::fs::File::open(path)?.take(512).read_to_end(&mut source.head)?;
            return Ok(source);
        } else if !kind.is_dir() {
            return Err(io::Error::other("it is a pipe or a device, not a file"));
        }
        for entry in path.read_dir()? {
            let entry = entry?.path();
            let name = lower_name(&entry);
            // Editors, macOS and Excel leave these beside the real files.
            if name.starts_with('.') || name.starts_with("~$") || name == "__macosx" {
                continue;
            }
            match entry.metadata() {
                Ok(found) if found.is_dir() => source.folders.push(entry),
                Ok(found) if !found.is_file() => {}
                _ => source.files.push(entry),
            }
        }
        source.files.sort_by_cached_key(|file| natural_order(file));
        source.folders.sort_by_cached_key(|folder| natural_order(folder));
        Ok(source)
    }

    /// The folder's file of this lower-case name, in any letter case, plain or gzipped.
    pub fn file(&self, name: &str) -> Option<&Path> {
        let index = || self.files.iter().enumerate().rev().map(|(place, file)| (plain_name(file), place)).collect();
        self.places.get_or_init(index).get(name).map(|&place| self.files[place].as_path())
    }

    /// The folder's files whose lower-case name, without `.gz`, passes `test`. A plain file hides its gzipped copy.
    pub fn files_named(&self, test: impl Fn(&str) -> bool) -> Vec<&Path> {
        let mut found: Vec<&Path> =
            self.files.iter().map(PathBuf::as_path).filter(|file| test(&plain_name(file))).collect();
        found.dedup_by_key(|file| plain_name(file));
        found
    }

    /// Visits the folders below this one, and goes deeper wherever `visit` says so.
    pub fn descend(&self, mut visit: impl FnMut(&Source) -> bool) -> Result<(), InputError> {
        let mut waiting: Vec<_> = self.folders.iter().rev().map(|folder| (folder.clone(), 1)).collect();
        let mut visited = 0;
        while let Some((path, depth)) = waiting.pop() {
            visited += 1;
            if visited > limits::FOLDERS_SEARCHED {
                let cause = format!("it holds more than {} folders", limits::FOLDERS_SEARCHED);
                return Err(InputError::new(cause, "Pass the workload's own folder.").in_file(&self.path));
            }
            match Source::look(&path) {
                Ok(folder) if visit(&folder) && depth < limits::FOLDER_DEPTH => {
                    waiting.extend(folder.folders.into_iter().rev().map(|below| (below, depth + 1)));
                }
                Ok(_) => {}
                Err(error) => tracing::warn!("{}: skipped, since it cannot be read: {error}", path.display()),
            }
        }
        Ok(())
    }
}

fn missing_path_remedy(path: &Path) -> String {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let entries = parent.unwrap_or(Path::new(".")).read_dir().into_iter().flatten().flatten().take(1000);
    let names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    match rpc_model::closest(&lower_name(path), names.iter().map(String::as_str)) {
        Some(name) => format!("Did you mean {}?", path.with_file_name(name).display()),
        None => "Pass the folder or file that the profiler wrote.".to_owned(),
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> InputError {
    InputError::new(format!("cannot be read: {error}"), "Check its permissions, or copy it again from its source.")
        .in_file(path)
}
