//! Compiles the built-in plugins to machine code for embedding, so that no run of `rpc` waits for the compiler.

#[allow(dead_code, reason = "the build needs only `find`")]
#[path = "../extend/runtime/src/sections.rs"]
mod sections;
#[path = "../extend/runtime/src/sandbox/settings.rs"]
mod settings;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::{env, fs};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use wasmtime::{Engine, Result};

/// None for another kind of machine than this one, for which the compiler has no back end.
#[allow(unsafe_code)]
fn engine_for_target() -> Result<Option<Engine>> {
    let target = env::var("TARGET")?;
    if target != env::var("HOST")? {
        return Ok(None);
    }
    // With a target, the code depends on nothing that only this machine's processor has.
    let mut config = settings::config();
    config.target(&target)?.generate_address_map(false).native_unwind_info(false);
    if target.starts_with("x86_64") {
        // SAFETY: wasmtime refuses to load code on a processor that lacks one of its features.
        unsafe { config.cranelift_flag_enable("x86-64-v3") };
    }
    Engine::new(&config).map(Some)
}

fn deflate(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut packed = DeflateEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes)?;
    Ok(packed.finish()?)
}

/// Each run reads every manifest, so it is kept apart from its component, which is rarely needed.
fn manifest_of(component: &[u8]) -> Result<Vec<u8>> {
    let sections = Cursor::new(&component[sections::HEADER_BYTES..]);
    let found = sections::find(sections, component.len() as u64, rpc_pack::MANIFEST_SECTION, usize::MAX)?;
    found.ok_or_else(|| wasmtime::format_err!("a built-in plugin has no manifest"))
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=host/cli/build.rs");
    let (out, engine) = (PathBuf::from(env::var("OUT_DIR")?), engine_for_target()?);
    let mut items = String::new();
    for component in rpc_arch_packs::COMPONENTS.iter().chain(rpc_prebuilt::COMPONENTS) {
        // Files are named for their contents, so that a change to one plugin compiles only that one.
        let mut name = DefaultHasher::new();
        component.hash(&mut name);
        engine.iter().for_each(|engine| engine.precompile_compatibility_hash().hash(&mut name));
        let files = ["yaml", "wasm", "snappy"].map(|ending| out.join(format!("{:016x}.{ending}", name.finish())));
        let [yaml, wasm, code] = &files;
        if !code.exists() {
            let compiled = engine.as_ref().map(|engine| engine.precompile_component(component)).transpose()?;
            fs::write(yaml, manifest_of(component)?)?;
            fs::write(wasm, deflate(component)?)?;
            // Each run unpacks some of the code, and Snappy does that several times faster than deflate.
            fs::write(out.join("draft"), snap::raw::Encoder::new().compress_vec(&compiled.unwrap_or_default())?)?;
            fs::rename(out.join("draft"), code)?;
        }
        items += &format!("BuiltIn::new([{}]),", files.map(|file| format!("include_bytes!({file:?})")).join(", "));
    }
    Ok(fs::write(out.join("embedded.rs"), format!("&[{items}]"))?)
}
