//! Where an output goes, and its files until it is whole.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use rpc_model::{InputError, listed, printable};
use rpc_os::Draft;

use super::ownership;

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Stdout,
    File(PathBuf),
    Folder { path: PathBuf, is_of_built_in: bool },
}

impl Target {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Target::Stdout => None,
            Target::File(path) | Target::Folder { path, .. } => Some(path),
        }
    }

    /// Whether links lead both to one place.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let destination = |target: &Self| target.path().map(|path| rpc_os::destination(path).ok());
        destination(self) == destination(other)
    }

    pub fn check(&self) -> Result<(), InputError> {
        let Some(path) = self.path() else { return Ok(()) };
        let refuse = |cause: &str, remedy: &str| Err(InputError::new(cause, remedy).in_file(path));
        let another = "Pass another --output-name.";
        match (self, rpc_os::destination(path)) {
            (Target::File(_), _) if path.exists() && !path.is_file() => refuse("it exists and is not a file", another),
            (_, Err(error)) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                refuse("its folder does not exist", "Make it, or pass another --output-name.")
            }
            (_, Err(error)) => refuse(&format!("it cannot be written: {error}"), another),
            _ if path.file_name().is_none() => refuse("it names no file or folder of its own", another),
            (&Target::Folder { is_of_built_in, .. }, _) if path.exists() => {
                match ownership::users_files(path, is_of_built_in) {
                    Ok(files) if files.is_empty() => Ok(()),
                    _ if !ownership::is_marked(path) => refuse("it exists and is not an output of rpc", another),
                    Ok(files) => {
                        let names = listed(files.iter().map(|file| printable(&file.to_string_lossy())), 5);
                        let remedy = "Move that away, or pass another --output-name.";
                        refuse(&format!("replacing it would remove what rpc did not write: {names}"), remedy)
                    }
                    Err(error) => refuse(&format!("what it holds cannot be read: {error}"), another),
                }
            }
            _ => Ok(()),
        }
    }
}

pub struct Staging {
    draft: Draft,
    target: Target,
}

impl Staging {
    pub fn new(target: Target) -> Result<Option<Self>, String> {
        let Some(path) = target.path() else { return Ok(None) };
        rpc_os::remove_abandoned_drafts(path);
        let draft =
            Draft::of(path).map_err(|error| format!("{} cannot be written: {}", path.display(), error.kind()))?;
        Ok(Some(Self { draft, target }))
    }

    /// Creates a file of the output: the output itself, or one inside its folder.
    pub fn create(&self, inside: Option<&str>) -> Result<(File, PathBuf), String> {
        let stays_inside = |path: &str| {
            !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
        };
        match (&self.target, inside) {
            (Target::Folder { .. }, Some(inside)) if stays_inside(inside) => {}
            (Target::Folder { .. }, None) => return Err("its output is a folder, so a file needs a path".to_owned()),
            (_, Some(inside)) => return Err(format!("`{}` is outside its output", printable(inside))),
            (_, None) => {}
        }
        self.draft.create(inside.map(Path::new)).map_err(|error| unwritable(&self.target, error))
    }

    pub fn publish(self) -> Result<(), String> {
        let Self { draft, target } = self;
        if !draft.path().exists() {
            return Err("it wrote nothing".to_owned());
        }
        if let Target::Folder { .. } = target {
            ownership::mark(&draft.path()).map_err(|error| unwritable(&target, error))?;
        }
        // The user may have put something there since the work began.
        target.check().map_err(|error| error.to_string())?;
        draft.publish().map_err(|error| unwritable(&target, error))
    }
}

fn unwritable(target: &Target, error: io::Error) -> String {
    format!("{} cannot be written: {error}", target.path().unwrap_or(Path::new("-")).display())
}
