//! A folder of parts. A file is a line that names the release, and then a part in postcard's encoding, gzipped.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use rpc_model::InputError;

use crate::{Part, Shard};

const EXTENSION: &str = "rpc-part";
const HEADER: &str = concat!("part of rpc ", env!("CARGO_PKG_VERSION"), "\n");
/// Fixed, so that sums are added in the same order on any machine.
const GROUPS: usize = 16;

/// The parts in a folder, in order. None if it is no folder of parts.
pub fn part_files(folder: &Path) -> Option<Vec<PathBuf>> {
    let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION)).collect();
    files.sort();
    (!files.is_empty()).then_some(files)
}

fn load(file: &Path) -> Result<Part, InputError> {
    let read = || {
        let (bytes, mut encoded) = (fs::read(file)?, Vec::new());
        let zipped =
            bytes.strip_prefix(HEADER.as_bytes()).ok_or_else(|| io::Error::other("this release did not write it"))?;
        GzDecoder::new(zipped).read_to_end(&mut encoded)?;
        postcard::from_bytes(&encoded).map_err(io::Error::other)
    };
    read().map_err(|error| InputError::new(format!("cannot be read: {error}"), "Run its shard again.").in_file(file))
}

/// None if there are no files.
pub fn merge_files(files: &[PathBuf]) -> Result<Option<Part>, InputError> {
    let add = |whole: Option<Part>, (file, part): (&PathBuf, Result<Part, InputError>)| match whole {
        Some(whole) => whole.merged(part?).map(Some).map_err(|error| error.in_file(file)),
        None => part.map(Some),
    };
    let groups = files.par_chunks(files.len().div_ceil(GROUPS).max(1)).map(|group| {
        let merged = group.iter().map(|file| (file, load(file))).try_fold(None, add);
        (&group[0], merged.map(|part| part.expect("no group is empty")))
    });
    groups.collect::<Vec<_>>().into_iter().try_fold(None, add)
}

impl Shard {
    /// Where its part goes.
    pub fn file_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{:05}-of-{:05}.{EXTENSION}", self.index, self.count))
    }
}

impl Part {
    /// The file appears whole or not at all.
    pub fn save(&self, folder: &Path, shard: Shard) -> Result<PathBuf, InputError> {
        let path = shard.file_in(folder);
        let write = || {
            let mut zipped = GzEncoder::new(Vec::from(HEADER), Compression::fast());
            zipped.write_all(&postcard::to_stdvec(self).map_err(io::Error::other)?)?;
            rpc_os::replace_file(&path, &zipped.finish()?)
        };
        match write() {
            Ok(()) => Ok(path),
            Err(error) => {
                Err(InputError::new(format!("cannot be written: {error}"), "Pass another --output-name.")
                    .in_file(&path))
            }
        }
    }
}
