//! Lists the files of `wit/` and `plugin-api/src/` for embedding, so that a new plugin gets what this build implements.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn add_files(path: PathBuf, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if path.is_dir() {
        return fs::read_dir(path)?.try_for_each(|entry| add_files(entry?.path(), files));
    }
    if path.extension().is_some_and(|extension| extension == "wit" || extension == "rs") {
        files.push(path);
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let folder_in = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    let this_crate = folder_in("CARGO_MANIFEST_DIR");
    let repository: &Path = this_crate.ancestors().nth(3).expect("this crate is three folders down");
    for (folder, list) in [("wit", "wit.rs"), ("plugin-api/src", "plugin_api.rs")] {
        println!("cargo::rerun-if-changed=../../../{folder}");
        let mut files = Vec::new();
        add_files(repository.join(folder), &mut files)?;
        files.sort();
        let item = |file: &PathBuf| {
            format!("({:?}, include_str!({file:?})),", file.strip_prefix(repository).expect("it was found there"))
        };
        fs::write(folder_in("OUT_DIR").join(list), format!("&[{}]", files.iter().map(item).collect::<String>()))?;
    }
    Ok(())
}
