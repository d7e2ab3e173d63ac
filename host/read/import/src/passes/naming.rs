//! Gives each pass a name of its own, where their files have the same one.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use crate::files::names::file_name;

/// Adds as many folders to equal names as tell them apart, and a number where no folder does.
pub fn tell_apart(runs: &mut [Run]) {
    let mut namesakes: FxHashMap<String, Vec<&mut Run>> = FxHashMap::default();
    runs.iter_mut().for_each(|run| namesakes.entry(run.name.clone()).or_default().push(run));
    for runs in namesakes.into_values().filter(|runs| runs.len() > 1) {
        let deepest = runs.iter().map(|run| run.file.components().count()).max().unwrap_or_default();
        let are_distinct = |depth: &usize| {
            runs.iter().map(|run| with_folders(run, *depth)).collect::<FxHashSet<_>>().len() == runs.len()
        };
        let depth = (2..=deepest).find(are_distinct);
        for (number, run) in (1..).zip(runs) {
            run.name = depth.map_or_else(|| format!("{} ({number})", run.name), |depth| with_folders(run, depth));
        }
    }
}

/// Its name, with the last `depth` parts of its file's path in place of the last one.
fn with_folders(run: &Run, depth: usize) -> String {
    run.name.replacen(&file_name(&run.file), &last_parts(&run.file, depth).to_string_lossy(), 1)
}

fn last_parts(path: &Path, count: usize) -> PathBuf {
    path.components().skip(path.components().count().saturating_sub(count)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names<const N: usize>(files: [&str; N]) -> [String; N] {
        let mut runs = files.map(|file| Run::new(Path::new(file)));
        tell_apart(&mut runs);
        runs.map(|run| run.name)
    }

    #[test]
    fn equal_names_get_the_fewest_folders_that_tell_them_apart() {
        assert_eq!(names(["w/a/r.csv", "w/b/r.csv", "w/c/other.csv"]), ["a/r.csv", "b/r.csv", "other.csv"]);
        assert_eq!(names(["w/a/host/r.csv", "w/b/host/r.csv"]), ["a/host/r.csv", "b/host/r.csv"]);
    }

    #[test]
    fn passes_of_one_file_are_numbered() {
        assert_eq!(names(["w/r.csv", "w/r.csv"]), ["r.csv (1)", "r.csv (2)"]);
    }
}
