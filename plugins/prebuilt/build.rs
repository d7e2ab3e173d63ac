//! Lists the committed components for embedding, and warns of any whose sources have changed since it was built.

#[path = "src/sources.rs"]
mod sources;

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs, io};

fn warn_of_stale_components() -> io::Result<()> {
    let mut stale = Vec::new();
    let mut watched = BTreeSet::from(sources::WORKSPACE_FILES.map(|file| sources::repository().join(file)));
    for plugin in sources::Plugin::all()? {
        watched.extend(plugin.files()?);
        if !plugin.is_current()? {
            stale.push(plugin.name);
        }
    }
    watched.iter().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    if !stale.is_empty() {
        let names = stale.join(", ");
        println!("cargo::warning=this build lacks the latest changes to {names}. Run `cargo rebuild-plugins`.");
    }
    Ok(())
}

fn main() -> io::Result<()> {
    warn_of_stale_components()?;
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it")).join("components");
    println!("cargo::rerun-if-changed=components");
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "wasm"));
    files.sort();
    let items: String = files.iter().map(|file| format!("include_bytes!({file:?}),")).collect();
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets it")).join("components.rs"), format!("&[{items}]"))
}
