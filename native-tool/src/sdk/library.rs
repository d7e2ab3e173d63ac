//! Finds the SDK's library.

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};
use std::path::{Path, PathBuf};

const NAMES: [&str; 3] = ["librocprofiler-sdk.so.1", "librocprofiler-sdk.so", "librocprofiler-sdk.so.0"];

fn open(path: &Path, flags: i32) -> Result<Library, libloading::Error> {
    // SAFETY: this runs the SDK's initialisers, which is what they are for.
    unsafe { Library::open(Some(path.as_os_str()), RTLD_LAZY | flags) }
}

/// The copy at this path, if it is in the process and is an SDK.
pub fn loaded_from(path: &Path) -> Option<Library> {
    open(path, libc::RTLD_NOLOAD).ok().filter(is_sdk)
}

fn is_sdk(library: &Library) -> bool {
    // SAFETY: the symbol is only looked up, never used.
    unsafe { library.get::<*const ()>("rocprofiler_create_context") }.is_ok()
}

/// The first copy that is already in the process.
pub fn loaded() -> Option<Library> {
    let global = Library::this();
    if is_sdk(&global) {
        return Some(global);
    }
    NAMES.iter().find_map(|name| open(Path::new(name), libc::RTLD_NOLOAD).ok())
}

/// Opens `named`; without it, the first of those in `ROCM_PATH`, on the loader's path and in `/opt/rocm`.
pub fn search(named: Option<&Path>) -> Result<Library, String> {
    let within = |root: PathBuf| ["lib", "lib64"].map(|folder| NAMES.map(|name| root.join(folder).join(name))).concat();
    let candidates = match (named, std::env::var_os("ROCM_PATH").filter(|root| !root.is_empty())) {
        (Some(path), _) => vec![path.to_owned()],
        (None, Some(root)) => within(root.into()),
        (None, None) => [NAMES.map(PathBuf::from).to_vec(), within("/opt/rocm".into())].concat(),
    };
    let mut reason = format!("there is no {}", candidates[0].display());
    for path in &candidates {
        match open(path, RTLD_GLOBAL) {
            Ok(library) => return Ok(library),
            Err(error) if path.is_absolute() && path.exists() => reason = rpc_tool_protocol::loader_message(error),
            Err(_) => {}
        }
    }
    Err(format!("rocprofiler-sdk could not be opened: {reason}. Set ROCM_PATH to a ROCm installation."))
}
