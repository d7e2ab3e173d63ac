//! The places where ROCm may be, in the order in which they are tried.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{find_program, python};
use crate::process_tree;

/// What is to be profiled. Its own ROCm comes before the machine's.
#[derive(Debug, Clone, Default)]
pub enum Application {
    #[default]
    Unknown,
    Command(Vec<OsString>),
    Process(u32),
}

/// Folders or files that may be part of an installation.
pub(super) struct Place<'a> {
    /// Completes "It is used because".
    pub reason: &'static str,
    /// Some take a process to find, so they are looked for only when it is their turn.
    pub paths: Box<dyn Fn() -> Vec<PathBuf> + 'a>,
}

fn place<'a>(reason: &'static str, paths: impl Fn() -> Vec<PathBuf> + 'a) -> Place<'a> {
    Place { reason, paths: Box::new(paths) }
}

pub(super) fn of_application(application: &Application) -> Option<Place<'_>> {
    match application {
        Application::Unknown => None,
        Application::Command(command) => Some(place("the application's Python has it", || {
            python::interpreter_of(command).iter().flat_map(|python| python::roots_seen_by(python)).collect()
        })),
        Application::Process(pid) => Some(place("the process has loaded it", || {
            let is_runtime = |file: &PathBuf| file.to_string_lossy().contains("/librocprofiler-register");
            process_tree::mapped_files(*pid).into_iter().filter(is_runtime).collect()
        })),
    }
}

pub(super) fn of_python_environment() -> [Place<'static>; 3] {
    [
        place("the active virtual environment has it", || python::roots_in_environment("VIRTUAL_ENV")),
        place("the active conda environment has it", || python::roots_in_environment("CONDA_PREFIX")),
        place("the python3 on PATH has it", || python::roots_seen_by(Path::new("python3"))),
    ]
}

pub(super) fn of_system() -> [Place<'static>; 3] {
    let root_of = |name| Some(find_program(Path::new(name))?.canonicalize().ok()?.ancestors().nth(2)?.to_owned());
    [
        place("LD_LIBRARY_PATH leads to it", || {
            let library_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
            env::split_paths(&library_path).filter(|path| path.is_dir()).collect()
        }),
        place("its rocprofv3 or hipcc is on PATH", move || {
            ["rocprofv3", "hipcc"].into_iter().filter_map(root_of).collect()
        }),
        place("it is in the usual place", || {
            let versioned = newest_first(Path::new("/opt"), "rocm-");
            [vec!["/opt/rocm".into()], versioned, vec!["/usr/local".into(), "/usr".into()]].concat()
        }),
    ]
}

/// The folders of `parent` that are named by `prefix` and a version.
pub(super) fn newest_first(parent: &Path, prefix: &str) -> Vec<PathBuf> {
    let versioned = |entry: std::fs::DirEntry| {
        let name = entry.file_name();
        let numbers = name.to_str()?.strip_prefix(prefix)?.split('.').map(|part| part.parse().unwrap_or(0));
        Some((numbers.collect::<Vec<u32>>(), entry.path()))
    };
    let mut found: Vec<_> = parent.read_dir().into_iter().flatten().flatten().filter_map(versioned).collect();
    found.sort();
    found.into_iter().rev().map(|(_, path)| path).collect()
}
