//! Which sources each component is built from, and whether they changed since.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

/// The compiler that builds the components.
pub const RUST_VERSION: &str = "1.96.0";
pub const WORKSPACE_FILES: [&str; 2] = ["Cargo.lock", "Cargo.toml"];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

/// A folder of `plugins/analyses` or `plugins/writers`.
pub struct Plugin {
    pub name: String,
    pub folder: PathBuf,
}

impl Plugin {
    pub fn all() -> io::Result<Vec<Self>> {
        let mut plugins = Vec::new();
        for role in ["analyses", "writers"] {
            for entry in fs::read_dir(repository().join("plugins").join(role))? {
                let entry = entry?;
                plugins.push(Self { name: entry.file_name().to_string_lossy().into_owned(), folder: entry.path() });
            }
        }
        plugins.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(plugins)
    }

    pub fn component(&self) -> PathBuf {
        repository().join(format!("plugins/prebuilt/components/{}.wasm", self.name))
    }

    /// The file that holds the digest of the sources that the component was built from.
    pub fn stamp(&self) -> PathBuf {
        self.component().with_extension("sources")
    }

    pub fn is_current(&self) -> io::Result<bool> {
        Ok(self.component().exists() && fs::read_to_string(self.stamp()).ok() == Some(self.digest()?))
    }

    /// Its own files, those of the libraries in `plugins/` that it uses, and the contract's.
    pub fn files(&self) -> io::Result<BTreeSet<PathBuf>> {
        let mut files = BTreeSet::new();
        for folder in ["wit", "plugin-api"] {
            add_sources(&repository().join(folder), &mut files)?;
        }
        add_crate(&self.folder, &mut files).map(|()| files)
    }

    /// Of all that decides the component: its files, its dependencies, the compiler and the compiler's settings.
    pub fn digest(&self) -> io::Result<String> {
        let [lock, manifest] = WORKSPACE_FILES.map(|file| fs::read_to_string(repository().join(file)));
        let settings = build_settings(&format!("rpc-plugin-{}", self.name), &lock?, &manifest?);
        let mut digest = Sha256::new_with_prefix(format!("{RUST_VERSION}\n{settings}"));
        for file in self.files()? {
            digest.update(file.strip_prefix(repository()).unwrap_or(&file).as_os_str().as_encoded_bytes());
            digest.update(Sha256::digest(fs::read(&file)?));
        }
        Ok(format!("{:x}\n", digest.finalize()))
    }
}

/// The version of each crate that `package` depends on, the features that the workspace asks of it, and the profiles.
pub fn build_settings(package: &str, lock: &str, manifest: &str) -> String {
    let (mut entries, mut wanted) = (BTreeSet::new(), vec![package]);
    let mut features = BTreeSet::new();
    while let Some(dependency) = wanted.pop() {
        // Cargo adds the version only where the lock file has several.
        let (name, version) = dependency.split_once(' ').unwrap_or((dependency, ""));
        let start = format!("name = \"{name}\"\nversion = \"{version}");
        for entry in lock.split("[[package]]\n").filter(|entry| entry.starts_with(&start)) {
            if entries.insert(entry.lines().take(2).collect::<String>()) {
                wanted.extend(entry.lines().filter_map(|line| line.strip_prefix(" \"")?.strip_suffix("\",")));
                features.extend(manifest.lines().find(|line| line.starts_with(&format!("{name} = "))));
            }
        }
    }
    let profiles =
        manifest.lines().skip_while(|line| *line != "[profile.release]").filter(|line| !line.starts_with('#'));
    entries.iter().map(String::as_str).chain(features).chain(profiles).collect::<Vec<_>>().join("\n")
}

/// Adds a crate of `plugins/`, and the libraries there that it depends on.
fn add_crate(folder: &Path, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    add_sources(folder, files)?;
    let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
    let mut paths = manifest.lines().filter_map(|line| line.split("{ path = \"").nth(1)?.split('"').next());
    paths.try_for_each(|path| add_crate(&folder.join(path).canonicalize()?, files))
}

fn add_sources(folder: &Path, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.')
            || ["tests", "tests.rs", "testing", "testing.rs", "node_modules"].contains(&name.as_str())
        {
            continue;
        }
        if entry.file_type()?.is_dir() {
            add_sources(&entry.path(), files)?;
        } else {
            files.insert(entry.path());
        }
    }
    Ok(())
}
