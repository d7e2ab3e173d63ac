//! Copies the source files that sampled code names, if they still are what was compiled.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use md5::Digest;
use rpc_model::listed;
use rpc_model::text::escape_controls;
use rpc_tool_protocol::listing::Source;

use super::lines::Md5;

const LARGEST_BYTES: u64 = 8 << 20;
const PROGRAM_EXTENSIONS: [&str; 17] =
    ["c", "cc", "cl", "cpp", "cu", "cuh", "cxx", "f", "f90", "h", "hh", "hip", "hpp", "hxx", "inc", "py", "s"];

#[derive(Default)]
pub(super) struct Sources {
    copies: Vec<Source>,
    /// That of each copy.
    checksums: Vec<Option<Md5>>,
    positions: HashMap<PathBuf, u32>,
    unread: Vec<String>,
    changed: BTreeSet<String>,
    only_programs: bool,
}

fn read(path: &Path) -> Option<Vec<u8>> {
    // A pipe or a device would never end.
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= LARGEST_BYTES)?;
    fs::read(path).ok()
}

impl Sources {
    /// For code that may be a stranger's: a report must not take in whatever file its debug information names.
    pub fn only_programs() -> Self {
        Self { only_programs: true, ..Self::default() }
    }

    pub fn path(&self, position: u32) -> &str {
        &self.copies[position as usize].path
    }

    /// The copies, the files that could not be read, and those that have changed.
    pub fn into_parts(self) -> (Vec<Source>, Vec<String>, Vec<String>) {
        (self.copies, self.unread, Vec::from_iter(self.changed))
    }

    /// Its position in the listing. `compiled` holds the checksums that the file may have had, if any are known.
    pub fn add(&mut self, path: &str, compiled: &[Md5]) -> u32 {
        let position = self.positions.get(Path::new(path)).copied().unwrap_or_else(|| self.copy(Path::new(path)));
        let (copy, checksum) = (&mut self.copies[position as usize], self.checksums[position as usize]);
        // Its lines may have moved, and the samples would then blame the wrong ones.
        if checksum.is_some_and(|it| !compiled.is_empty() && !compiled.contains(&it)) && copy.text.take().is_some() {
            self.changed.insert(escape_controls(&copy.path).to_string());
        }
        position
    }

    fn copy(&mut self, path: &Path) -> u32 {
        let tidy = path.components().collect::<PathBuf>().to_string_lossy().into_owned();
        let is_program =
            path.extension().is_some_and(|own| PROGRAM_EXTENSIONS.iter().any(|it| own.eq_ignore_ascii_case(it)));
        let (bytes, position) =
            ((is_program || !self.only_programs).then(|| read(path)).flatten(), self.copies.len() as u32);
        if bytes.is_none() {
            self.unread.push(escape_controls(&tidy).to_string());
        }
        self.checksums.push(bytes.as_ref().map(|bytes| md5::Md5::digest(bytes).into()));
        let text = bytes.map(|bytes| rpc_text::decode_file(path, &bytes));
        self.copies.push(Source { path: tidy, text });
        self.positions.insert(path.to_owned(), position);
        position
    }

    /// Also says which files have no copy, and why.
    pub fn finish(self) -> (Vec<Source>, Vec<String>) {
        let mut gaps = Vec::new();
        if !self.unread.is_empty() {
            gaps.push(format!(
                "These source files were absent, unreadable or above 8 MiB where the samples were taken, so only their \
                 line numbers are known: {}.",
                listed(self.unread, 4)
            ));
        }
        if !self.changed.is_empty() {
            gaps.push(format!(
                "These source files have changed since they were compiled, so only their line numbers are known: {}. \
                 Compile and profile again.",
                listed(self.changed, 4)
            ));
        }
        (self.copies, gaps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// RFC 1321's checksum of `abc`.
    const ABC: Md5 = 0x9001_5098_3cd2_4fb0_d696_3f7d_28e1_7f72_u128.to_be_bytes();

    #[test]
    fn a_file_is_copied_once_and_only_if_it_is_what_was_compiled() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| format!("{}/{name}", folder.path().display());
        for (name, text) in [("same.h", "abc"), ("edited.h", "\nabc"), ("marked.h", "\u{feff}x")] {
            fs::write(path(name), text).unwrap();
        }
        let mut sources = Sources::default();
        let named =
            [("same.h", &[ABC][..]), ("./same.h", &[]), ("edited.h", &[ABC]), ("marked.h", &[]), ("gone.h", &[])];
        assert_eq!(named.map(|(name, compiled)| sources.add(&path(name), compiled)), [0, 0, 1, 2, 3]);
        let (copies, gaps) = sources.finish();
        assert_eq!(
            copies.iter().map(|it| it.text.as_deref()).collect::<Vec<_>>(),
            [Some("abc"), None, Some("x"), None]
        );
        assert!(gaps[0].contains("gone.h") && gaps[1].contains("edited.h"), "{gaps:?}");
    }
}
