//! Why a file of the protocol could not be read, or a library could not be loaded.

use crate::FORMAT_VERSION;
use serde::{Deserialize, de::DeserializeOwned};
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReadError {
    pub path: PathBuf,
    /// What is wrong, and where in the file.
    pub cause: String,
    /// What to do about it, where that is not simply to get the file again. It has no full stop.
    pub remedy: Option<&'static str>,
}

impl ReadError {
    pub fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string(), remedy: None }
    }

    pub(crate) fn with_remedy(self, remedy: &'static str) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub(crate) fn check_version(path: &Path, found: u32) -> Result<(), Self> {
        if found == FORMAT_VERSION {
            return Ok(());
        }
        let cause = format!("it has format version {found}, and this rpc reads {FORMAT_VERSION}");
        Err(Self::new(path, cause).with_remedy("Use the rpc that wrote it"))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.cause)?;
        self.remedy.map_or(Ok(()), |remedy| write!(formatter, ". {remedy}"))
    }
}

impl std::error::Error for ReadError {}

/// An editor on Windows may have saved the file.
#[cfg(feature = "host")]
pub(crate) fn read_versioned_json<T: DeserializeOwned>(path: &Path) -> Result<T, ReadError> {
    let decoded = std::fs::File::open(path).map(encoding_rs_io::DecodeReaderBytes::new);
    parse_versioned_json(path, &decoded.and_then(std::io::read_to_string).map_err(|it| ReadError::new(path, it))?)
}

/// Reads the `version` first: a newer file is reported as newer, not as malformed.
pub(crate) fn parse_versioned_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ReadError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let versioned: Versioned = serde_json::from_str(text).map_err(|error| ReadError::new(path, error))?;
    ReadError::check_version(path, versioned.version)?;
    serde_json::from_str(text).map_err(|error| ReadError::new(path, error))
}

/// The dynamic loader's own words, which `libloading` keeps in its error's source.
pub fn loader_message(error: impl std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), ToString::to_string)
}
