//! Finds a ROCm that pip has installed into a Python environment.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::find_program;
use crate::probe;

/// The package that holds the libraries. Its folder is the installation's root.
const PACKAGE: &str = "_rocm_sdk_core";
const LONGEST_SHEBANG: u64 = 256;

/// The Python that a command runs: one of its words, as behind `mpirun` or `env`, or the interpreter of a script in it.
pub(super) fn interpreter_of(command: &[OsString]) -> Option<PathBuf> {
    command.iter().filter_map(|word| find_program(Path::new(word))).find_map(|program| {
        if is_python(&program) {
            return Some(program);
        }
        let mut first_line = String::new();
        BufReader::new(File::open(&program).ok()?.take(LONGEST_SHEBANG)).read_line(&mut first_line).ok()?;
        let words = first_line.strip_prefix("#!")?.split_whitespace();
        find_program(words.map(Path::new).find(|word| is_python(word))?)
    })
}

/// `python`, `python3` or `python3.13t`, but not a script such as `python_job.sh`, which must not be run twice.
fn is_python(program: &Path) -> bool {
    let version = program.file_name().and_then(|name| name.to_str()?.strip_prefix("python"));
    version.is_some_and(|version| version.trim_end_matches('t').chars().all(|it| it.is_ascii_digit() || it == '.'))
}

/// Only the interpreter knows its whole search path: the user's packages, the system's, and `PYTHONPATH`.
pub(super) fn roots_seen_by(interpreter: &Path) -> Vec<PathBuf> {
    let mut command = Command::new(interpreter);
    command.args(["-c", r"import sys; print('\n'.join(sys.path))"]);
    let search_path = probe::output_of(&mut command, Duration::from_secs(30)).unwrap_or_default();
    search_path.lines().filter(|line| !line.is_empty()).map(|folder| Path::new(folder).join(PACKAGE)).collect()
}

/// In the environment that this variable names.
pub(super) fn roots_in_environment(variable: &str) -> Vec<PathBuf> {
    let versions = env::var_os(variable).and_then(|prefix| Path::new(&prefix).join("lib").read_dir().ok());
    versions.into_iter().flatten().flatten().map(|python| python.path().join("site-packages").join(PACKAGE)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_interpreters_name_is_taken_for_python() {
        assert!(["python", "/env/bin/python3", "python3.13t"].iter().all(|name| is_python(Path::new(name))));
        assert!(!["python_job.sh", "python3-config", "ipython"].iter().any(|name| is_python(Path::new(name))));
    }
}
