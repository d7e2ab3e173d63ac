//! Which sources each component is built from, and whether they changed since.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders down")
}

/// A folder of `plugins/` that has a manifest.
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

    pub fn digest(&self) -> io::Result<String> {
        let mut files = BTreeSet::new();
        for folder in ["wit", "plugin-api"] {
            add_sources(&repository().join(folder), &mut files)?;
        }
        add_crate(&self.folder, &mut files)?;
        let mut digest = Sha256::new();
        for file in files {
            digest.update(file.strip_prefix(repository()).unwrap_or(&file).as_os_str().as_encoded_bytes());
            digest.update(Sha256::digest(fs::read(&file)?));
        }
        Ok(format!("{:x}\n", digest.finalize()))
    }
}

/// Adds a crate of `plugins/`, and the crates beside it that it depends on.
fn add_crate(folder: &Path, files: &mut BTreeSet<PathBuf>) -> io::Result<()> {
    add_sources(folder, files)?;
    let manifest = fs::read_to_string(folder.join("Cargo.toml"))?;
    let paths = manifest.lines().filter_map(|line| line.split("{ path = \"").nth(1)?.split('"').next());
    paths.into_iter().try_for_each(|path| add_crate(&folder.join(path).canonicalize()?, files))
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
