//! Keeps compiled code in the user's cache folder. Without a usable one, everything is compiled each time.
//!
//! Entries are machine code, so only a folder and files that belong to the user and that nobody else can write are
//! trusted. An entry appears by rename and ends in its own digest: racing processes and damage cost only a compile.

use std::fs::{self, DirBuilder, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use sha2::{Digest, Sha256};
use wasmtime::Engine;
use wasmtime::component::Component;

use super::Compiled;

const DIGEST_BYTES: usize = 32;
const KEPT_FOR: Duration = Duration::from_secs(90 * 24 * 3600);

pub fn load_or(engine: &Engine, component: &[u8], compile: impl FnOnce() -> Compiled) -> Compiled {
    let entry =
        entry_path(engine, component).inspect_err(|error| tracing::debug!("no cache of compiled code: {error}"));
    if let Some(cached) = entry.as_ref().ok().and_then(|entry| load(engine, entry)) {
        return Ok(cached);
    }
    tracing::debug!("compiling a plugin of {} bytes", component.len());
    release_freed_memory();
    let compiled = compile()?;
    release_freed_memory();
    if let Ok(entry) = entry
        && let Ok(code) = compiled.serialize()
        && let Err(error) = store(&entry, &code)
    {
        tracing::debug!("{}: not stored: {error}", entry.display());
    }
    Ok(compiled)
}

/// The compiler's threads free far more than the rest of a small run needs, and glibc would keep it. Setting the
/// threshold to its default stops glibc from raising it, so large blocks go back as soon as they are freed.
#[allow(unsafe_code)]
fn release_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: both calls only tune the allocator, under its own locks.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        libc::malloc_trim(0);
    }
}

#[allow(unsafe_code)]
fn is_private(metadata: &Metadata) -> bool {
    // SAFETY: geteuid takes nothing and cannot fail.
    metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0
}

fn entry_path(engine: &Engine, component: &[u8]) -> io::Result<PathBuf> {
    let folder = crate::cache_folder().ok_or_else(|| io::Error::other("HOME is not set"))?.join("compiled");
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    if !is_private(&fs::metadata(&folder)?) {
        return Err(io::Error::other(format!("others can write {}", folder.display())));
    }
    // A cluster's nodes share a home but not a processor.
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    Ok(folder.join(format!("{:x}-{:016x}", Sha256::digest(component), compiler.finish())))
}

/// It covers the entry's name, so that one plugin's code cannot stand in for another's.
fn digest(entry: &Path, code: &[u8]) -> [u8; DIGEST_BYTES] {
    Sha256::new()
        .chain_update(entry.file_name().unwrap_or_default().as_encoded_bytes())
        .chain_update(code)
        .finalize()
        .into()
}

#[allow(unsafe_code)]
fn load(engine: &Engine, entry: &Path) -> Option<Component> {
    let mut file = File::open(entry).ok().filter(|file| file.metadata().is_ok_and(|metadata| is_private(&metadata)))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    let (code, _) =
        bytes.split_last_chunk::<DIGEST_BYTES>().filter(|(code, stored)| digest(entry, code) == **stored)?;
    // SAFETY: only the user could have written the file, and its digest shows that it is what `store` wrote.
    unsafe { Component::deserialize(engine, code) }.ok()
}

fn store(entry: &Path, code: &[u8]) -> io::Result<()> {
    let folder = entry.parent().expect("an entry is in the cache folder");
    for old in fs::read_dir(folder)?.flatten() {
        if old
            .metadata()
            .and_then(|metadata| metadata.modified())
            .is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT_FOR))
        {
            // Another process may have removed it first.
            fs::remove_file(old.path()).ok();
        }
    }
    let (mut file, draft) = rpc_os::Scratch::file_in(folder)?;
    file.write_all(code)?;
    file.write_all(&digest(entry, code))?;
    fs::rename(draft.path(), entry)
}
