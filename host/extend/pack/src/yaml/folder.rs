//! Reads a pack's files from disk.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rpc_model::pack::rooflines::KernelSource;
use rpc_model::{InputError, PackFaults};

use super::{LARGEST_PACK, read_files, too_large};
use crate::PackSource;

const MOST_FILES: usize = 500;
const KERNELS: &str = "kernels";

/// Reads the `*.yaml` files of a folder, or one file. Messages and formulas name them under `shown_as`.
pub fn parse_folder(path: &Path, shown_as: &Path) -> Result<PackSource, InputError> {
    read_folder(path, shown_as)?.map_err(PackFaults::into_error)
}

/// [`parse_folder`], with the faults of the YAML apart from those that keep it from being read.
pub fn read_folder(path: &Path, shown_as: &Path) -> Result<Result<PackSource, PackFaults>, InputError> {
    let mut bytes_left = LARGEST_PACK;
    let mut texts = Vec::new();
    if path.is_dir() {
        for name in names_in(path)?.into_iter().filter(|name| is_yaml(name)) {
            texts.push((shown_as.join(&name).display().to_string(), text_of(&path.join(name), &mut bytes_left)?));
        }
    } else {
        texts.push((shown_as.display().to_string(), text_of(path, &mut bytes_left)?));
    }
    if texts.is_empty() {
        return Err(
            InputError::new("it holds no .yaml file", "Pass a pack's folder: `rpc pack new` makes one.").in_file(path)
        );
    }
    let (folder, mut kernel_sources) = (path.join(KERNELS), Vec::new());
    for name in if folder.is_dir() { names_in(&folder)? } else { Vec::new() } {
        let text = text_of(&folder.join(&name), &mut bytes_left)?;
        kernel_sources.push(KernelSource { name: name.display().to_string(), text });
    }
    let texts: Vec<_> = texts.iter().map(|(file, text)| (file.as_str(), text.as_str())).collect();
    Ok(match read_files(&texts) {
        Ok(mut source) => {
            source.pack.kernel_sources = kernel_sources;
            Ok(source)
        }
        Err(faults) => Err(faults.into_iter().map(|fault| fault.in_file(shown_as)).collect()),
    })
}

/// The files that [`read_folder`] reads.
pub fn files_of(path: &Path) -> Vec<PathBuf> {
    let within = |folder: PathBuf| names_in(&folder).into_iter().flatten().map(move |name| folder.join(name));
    if !path.is_dir() {
        return vec![path.to_owned()];
    }
    within(path.to_owned()).filter(|file| is_yaml(file)).chain(within(path.join(KERNELS))).collect()
}

fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|end| end.eq_ignore_ascii_case("yaml") || end.eq_ignore_ascii_case("yml"))
}

fn unreadable(path: &Path, error: io::Error) -> InputError {
    InputError::new(format!("cannot be read: {error}"), "Check the path.").in_file(path)
}

/// The plain files, sorted, without hidden ones and editors' backups. A broken link stays, to be reported.
fn names_in(folder: &Path) -> Result<Vec<PathBuf>, InputError> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, error))? {
        let name = entry.map_err(|error| unreadable(folder, error))?.file_name();
        if !matches!(name.as_encoded_bytes(), [b'.', ..] | [.., b'~'])
            && !folder.join(&name).metadata().is_ok_and(|it| !it.is_file())
        {
            names.push(PathBuf::from(name));
        }
        if names.len() > MOST_FILES {
            let cause = format!("it holds more than {MOST_FILES} files, which is the limit");
            return Err(InputError::new(cause, "Give the pack a folder of its own.").in_file(folder));
        }
    }
    names.sort();
    Ok(names)
}

fn text_of(path: &Path, bytes_left: &mut usize) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(*bytes_left as u64 + 1).read_to_end(&mut bytes));
    let count = read.map_err(|error| unreadable(path, error))?;
    *bytes_left = bytes_left.checked_sub(count).ok_or_else(|| too_large().into_error().in_file(path))?;
    Ok(rpc_text::decode_file(path, &bytes))
}
