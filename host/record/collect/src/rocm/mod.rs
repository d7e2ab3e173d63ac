//! Finds the ROCm installation, and its parts.

mod python;
mod search;

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rpc_model::InputError;

pub use search::Application;
use search::Place;

const SDK_NAMES: [&str; 3] = ["librocprofiler-sdk.so", "librocprofiler-sdk.so.1", "librocprofiler-sdk.so.0"];
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "lib64", "lib/x86_64-linux-gnu"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rocm {
    pub root: PathBuf,
    pub sdk_library: PathBuf,
    /// Completes "It is used because".
    pub reason: &'static str,
}

impl Rocm {
    /// `named` is an installation's folder or a file in it, and is the only place tried if given. The application's own
    /// ROCm comes next. Then `ROCM_PATH`, if it is set, is the last.
    pub fn find(named: Option<&Path>, application: &Application) -> Result<Self, InputError> {
        let variable = env::var_os("ROCM_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
        let own = || Self::first_in(search::of_application(application));
        let (found, place) = match (named, variable) {
            (Some(path), _) => (Self::around(path, "--rocm-path names it"), path.display().to_string()),
            (None, Some(path)) => {
                (own().or_else(|| Self::around(&path, "ROCM_PATH names it")), format!("ROCM_PATH ({})", path.display()))
            }
            (None, None) => (
                own().or_else(Self::of_python_environment).or_else(|| Self::first_in(search::of_system())),
                "the Python environment, in LD_LIBRARY_PATH, beside rocprofv3 or hipcc, in /opt/rocm* or in /usr"
                    .into(),
            ),
        };
        found.ok_or_else(|| {
            InputError::new(
                format!("ROCm was not found: there is no {} in {place}", SDK_NAMES[0]),
                "Install ROCm 6.2 or later or load its module, or point ROCM_PATH or --rocm-path at it.",
            )
        })
    }

    pub(crate) fn of_python_environment() -> Option<Self> {
        Self::first_in(search::of_python_environment())
    }

    fn first_in<'a>(places: impl IntoIterator<Item = Place<'a>>) -> Option<Self> {
        places.into_iter().find_map(|place| (place.paths)().iter().find_map(|path| Self::around(path, place.reason)))
    }

    /// From ROCm 7.13 on, `/opt/rocm` holds one `core-X.Y` for each release.
    fn around(path: &Path, reason: &'static str) -> Option<Self> {
        let mut roots = [path.to_owned(), path.join("core")].into_iter().chain(search::newest_first(path, "core-"));
        roots.find_map(|root| Self::at(&root, reason))
    }

    fn at(path: &Path, reason: &'static str) -> Option<Self> {
        let path = std::path::absolute(path).ok()?;
        let is_sdk = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(SDK_NAMES[0]));
        let in_folder = |folder: &Path| SDK_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file());
        let sdk_library = match (path.is_file(), is_sdk) {
            (true, true) => path,
            // Such as lib/rocprofiler-sdk/librocprofiler-sdk-tool.so.
            (true, false) => path.ancestors().skip(1).take(2).find_map(in_folder)?,
            (false, _) => LIBRARY_FOLDERS.iter().chain([&""]).find_map(|folder| in_folder(&path.join(folder)))?,
        };
        let folder = sdk_library.parent()?;
        let depth = LIBRARY_FOLDERS.iter().find(|it| folder.ends_with(it)).map_or(0, |it| it.split('/').count());
        Some(Self { root: folder.ancestors().nth(depth)?.to_owned(), sdk_library, reason })
    }

    /// Such as `7.0.2`.
    pub fn version(&self) -> Option<String> {
        // `/opt/rocm/lib` can be a link into a release's folder, which alone has the version.
        let linked_root =
            self.sdk_library.parent().and_then(|folder| Some(folder.canonicalize().ok()?.with_file_name("")));
        let files =
            |root: PathBuf| ["version", "version-dev", "version-rocm"].map(|name| root.join(".info").join(name));
        let mut files = linked_root.into_iter().chain([self.root.clone()]).flat_map(files);
        files.find_map(|file| std::fs::read_to_string(file).ok()).map(|text| text.trim().to_owned())
    }

    /// The first of `names` that is beside the SDK's library. Without the development packages only a numbered name,
    /// such as `NAME.26`, is there.
    pub fn library(&self, names: &[&str]) -> Option<PathBuf> {
        let numbered = |plain: &Path| {
            let files = plain.parent()?.read_dir().ok()?.flatten().map(|entry| entry.path());
            files.filter(|file| file.with_extension("") == plain && file.is_file()).max()
        };
        let mut plain = names.iter().map(|name| self.sdk_library.with_file_name(name));
        plain.find_map(|file| if file.is_file() { Some(file) } else { numbered(&file) })
    }

    /// The `rocprofv3` that `ROCPROF` names, else this installation's, else the one on `PATH`.
    pub fn rocprofv3(&self) -> Option<PathBuf> {
        match chosen_rocprofv3() {
            Some(chosen) if chosen != Path::new("rocprofv3") => find_program(&chosen),
            _ => find_program(&self.root.join("bin/rocprofv3")).or_else(|| find_program(Path::new("rocprofv3"))),
        }
    }
}

/// The `rocprofv3` that the variable `ROCPROF` asks for, as it does of rocprof-compute.
pub(crate) fn chosen_rocprofv3() -> Option<PathBuf> {
    env::var_os("ROCPROF").map(PathBuf::from).filter(|path| path.ends_with("rocprofv3"))
}

/// The executable file that `program` names, by way of `PATH` if it has no folder.
pub fn find_program(program: &Path) -> Option<PathBuf> {
    let runs = |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    if program.as_os_str().as_encoded_bytes().contains(&b'/') {
        return Some(program.to_owned()).filter(runs);
    }
    let folders = env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
    env::split_paths(&folders).map(|folder| folder.join(program)).find(runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_installation_is_found_from_its_root_its_library_or_the_sdks_own_tool() {
        let root = tempfile::tempdir().unwrap();
        let (sdk, tool) = ("lib/librocprofiler-sdk.so.1", "lib/rocprofiler-sdk/librocprofiler-sdk-tool.so");
        std::fs::create_dir_all(root.path().join("lib/rocprofiler-sdk")).unwrap();
        [sdk, tool].iter().for_each(|file| std::fs::write(root.path().join(file), "").unwrap());
        for named in ["", "lib", sdk, tool] {
            let found = Rocm::find(Some(&root.path().join(named)), &Application::Unknown).unwrap();
            assert_eq!((found.root, found.sdk_library), (root.path().to_owned(), root.path().join(sdk)));
        }
        assert!(Rocm::find(Some(&root.path().join("absent")), &Application::Unknown).is_err());
    }

    #[test]
    fn version_10_is_newer_than_version_7() {
        let opt = tempfile::tempdir().unwrap();
        ["rocm-7.2.0", "rocm-10.0.0", "other"].iter().for_each(|it| std::fs::create_dir(opt.path().join(it)).unwrap());
        assert_eq!(
            search::newest_first(opt.path(), "rocm-"),
            ["rocm-10.0.0", "rocm-7.2.0"].map(|name| opt.path().join(name))
        );
    }
}
