//! Finds the library that `rocprofv3` decodes a thread trace with.

use std::env;
use std::path::{Path, PathBuf};

use rpc_model::{InputError, listed};

use crate::Rocm;

pub(super) const VARIABLE: &str = "ROCPROF_ATT_LIBRARY_PATH";
const LIBRARY: &str = "librocprof-trace-decoder.so";

/// Its folder. The places are those where `rocprofv3` looks.
pub(crate) fn find(rocm: &Rocm, named: Option<&Path>) -> Result<PathBuf, InputError> {
    let listed_in = |variable| env::var_os(variable).iter().flat_map(env::split_paths).collect::<Vec<_>>();
    let mut folders = match named {
        Some(file) if file.is_file() => vec![file.with_file_name(".")],
        Some(folder) => vec![folder.to_owned()],
        None => [listed_in(VARIABLE), listed_in("LD_LIBRARY_PATH"), vec![rocm.root.join("lib")]].concat(),
    };
    folders.retain(|folder| !folder.as_os_str().is_empty());
    let has_it = |folder: &&PathBuf| {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .any(|it| it.file_name().to_string_lossy().starts_with(LIBRARY))
    };
    // The application may change its directory before the trace is decoded.
    folders.iter().find(has_it).and_then(|folder| std::path::absolute(folder).ok()).ok_or_else(|| {
        let places = listed(folders.iter().map(|folder| folder.display()), 6);
        InputError::new(
            format!("a thread trace needs the decoder {LIBRARY}, which is not in {places}"),
            "ROCm has it from 7.13 on. For an earlier one, get it from github.com/ROCm/rocprof-trace-decoder, and pass \
             its folder to --att-library-path.",
        )
    })
}
