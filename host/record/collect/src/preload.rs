//! The small C libraries that `rpc` preloads into the application, and the variables that lead it to the SDK.
//!
//! They link nothing but the C library, so they cannot change which other libraries the application gets.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use rpc_model::InputError;

use crate::System;
use crate::tool_file::{short_hash, write_shared};

/// Chooses the application's own SDK, and catches `_exit` and `exec`.
pub(crate) const HOOKS: Preload = Preload("librpc-hooks", include_bytes!(env!("RPC_HOOKS_LIBRARY")));
/// Passes the calls of the older ROCTX on to the SDK's.
pub(crate) const ROCTX: Preload = Preload("librpc-roctx", include_bytes!(env!("RPC_ROCTX_LIBRARY")));

const SDK_VARIABLE: &str = "ROCPROFILER_REGISTER_LIBRARY";

pub(crate) type Variables = Vec<(&'static str, OsString)>;

pub(crate) struct Preload(&'static str, &'static [u8]);

impl Preload {
    /// Beside the native tool, whose folder is private and allows execution.
    pub fn install(&self, system: &System) -> Result<PathBuf, InputError> {
        let path = system.tool.with_file_name(format!("{}-{}.so", self.0, short_hash(self.1)));
        write_shared(&path, self.1).map_err(|error| {
            InputError::new(format!("it cannot be written: {error}"), "Pass --tool-dir with another folder.")
                .in_file(&path)
        })?;
        Ok(path)
    }
}

/// The variables that preload `libraries`, after those that the user preloads.
pub(crate) fn variables(libraries: &[PathBuf]) -> Variables {
    let Some(first) = libraries.first() else { return Vec::new() };
    if first.as_os_str().as_encoded_bytes().contains(&b' ') {
        tracing::warn!(
            "nothing can be preloaded from {}, because of the space in its path. Ranges made with libroctx64, and the \
             last kernels before an _exit, will be missing. Pass --tool-dir with another folder",
            first.with_file_name("").display()
        );
        return Vec::new();
    }
    let preloaded = inherited("LD_PRELOAD").into_iter().chain(libraries.iter().map(OsString::from));
    // AddressSanitizer refuses to start behind another library, in case that replaces malloc. Ours do not.
    let sanitizer = ["verify_asan_link_order=0".into()].into_iter().chain(inherited("ASAN_OPTIONS"));
    vec![("LD_PRELOAD", colon_list(preloaded)), ("ASAN_OPTIONS", colon_list(sanitizer))]
}

/// An application whose runtime has no SDK beside it gets `fallback`. Without any, the runtime would abort.
pub(crate) fn sdk_variables(fallback: &Path) -> Variables {
    let mut variables = vec![("ROCPROFILER_REGISTER_ENABLED", "1".into())];
    if inherited(SDK_VARIABLE).is_none() {
        variables.extend([(SDK_VARIABLE, fallback.into()), ("RPC_FALLBACK_SDK", fallback.into())]);
        // Otherwise an SDK from pip aborts as it is loaded, because the variable names another.
        variables.push(("ROCPROFILER_SET_ROCPROFILER_REGISTER_LIBRARY", "0".into()));
    }
    variables
}

pub(crate) fn inherited(variable: &str) -> Option<OsString> {
    env::var_os(variable).filter(|value| !value.is_empty())
}

pub(crate) fn colon_list(parts: impl IntoIterator<Item = OsString>) -> OsString {
    Vec::from_iter(parts).join(OsStr::new(":"))
}
