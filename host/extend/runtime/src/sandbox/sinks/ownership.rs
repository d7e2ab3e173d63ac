//! Which files of an output folder `rpc` wrote. A later output may remove only those.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use regex::RegexSet;

/// It lists all else in the folder, one path on each line. Release 0.1 left it empty.
const MARK: &str = ".rpc-output";
const PATHS_OF_0_1: &str = include_str!("paths_of_0.1.txt");

struct Entry {
    inside: PathBuf,
    metadata: Metadata,
}

impl Entry {
    /// A folder ends in a slash. A line break in a name is escaped.
    fn line(&self) -> String {
        let ending = if self.metadata.is_dir() { "/" } else { "" };
        format!("{}{ending}", self.inside.as_os_str().as_encoded_bytes().escape_ascii())
    }
}

/// All that lies below a folder but its mark. It enters the folders that `is_entered`, and follows no link.
fn entries(folder: &Path, is_entered: impl Fn(&Entry) -> bool) -> io::Result<Vec<Entry>> {
    let (mut found, mut waiting) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(below) = waiting.pop() {
        for entry in fs::read_dir(folder.join(&below))? {
            let entry = entry?;
            let entry = Entry { inside: below.join(entry.file_name()), metadata: entry.metadata()? };
            waiting.extend((entry.metadata.is_dir() && is_entered(&entry)).then(|| entry.inside.clone()));
            found.extend((entry.inside != Path::new(MARK)).then_some(entry));
        }
    }
    found.sort_by(|a, b| a.inside.cmp(&b.inside));
    Ok(found)
}

pub fn mark(folder: &Path) -> io::Result<()> {
    let lines: String = entries(folder, |_| true)?.iter().map(|entry| entry.line() + "\n").collect();
    let mut file = fs::File::create(folder.join(MARK))?;
    io::Write::write_all(&mut file, lines.as_bytes())
}

pub fn is_marked(folder: &Path) -> bool {
    folder.join(MARK).is_file()
}

/// What the folder holds that `rpc` did not put there.
pub fn users_files(folder: &Path, is_of_built_in: bool) -> io::Result<Vec<PathBuf>> {
    let list = is_marked(folder).then(|| fs::read_to_string(folder.join(MARK))).transpose()?;
    let was_written: Box<dyn Fn(&Entry) -> bool> = match list.as_deref() {
        None => Box::new(|_| false),
        Some("") if is_of_built_in => {
            let patterns = PATHS_OF_0_1.lines().filter(|line| !line.starts_with('#')).map(|line| format!("^{line}$"));
            let patterns = RegexSet::new(patterns).expect("they are regular expressions");
            Box::new(move |entry| patterns.is_match(&entry.line()))
        }
        // The mark was made last, so whatever came or changed after it is the user's.
        Some("") => {
            let changed = |metadata: &Metadata| (metadata.ctime(), metadata.ctime_nsec());
            let marked = changed(&folder.join(MARK).metadata()?);
            Box::new(move |entry| changed(&entry.metadata) <= marked)
        }
        Some(list) => {
            let lines: BTreeSet<&str> = list.lines().collect();
            Box::new(move |entry| lines.contains(entry.line().as_str()))
        }
    };
    let is_ours = |entry: &Entry| (entry.metadata.is_file() || entry.metadata.is_dir()) && was_written(entry);
    Ok(entries(folder, is_ours)?.into_iter().filter(|entry| !is_ours(entry)).map(|entry| entry.inside).collect())
}
