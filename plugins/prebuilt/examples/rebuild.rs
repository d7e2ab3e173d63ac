//! `cargo rebuild-plugins [--all | NAME…]`: builds the committed components again; by default, those that are stale.
//! `--toolchain` only prints the folder of the pinned toolchain.

#[path = "../src/sources.rs"]
mod sources;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use sources::{Plugin, RUST_VERSION, repository};

const TARGET: &str = "wasm32-unknown-unknown";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let named: Vec<String> = env::args().skip(1).collect();
    if named == ["--toolchain"] {
        println!("{}", toolchain()?.display());
        return Ok(());
    }
    let plugins = Plugin::all()?;
    if let Some(unknown) = named.iter().find(|name| *name != "--all" && !plugins.iter().any(|p| p.name == **name)) {
        return Err(format!("there is no analysis or writer {unknown} in plugins/").into());
    }
    for plugin in plugins {
        let asked_for = named.iter().any(|name| name == "--all" || *name == plugin.name);
        if asked_for || (named.is_empty() && !plugin.is_current()?) {
            let module = compile(&plugin, &toolchain()?)?;
            let component = wit_component::ComponentEncoder::default().validate(true).module(&module)?.encode()?;
            println!("{}: {} KB", plugin.name, component.len() / 1000);
            fs::write(plugin.component(), component)?;
            fs::write(plugin.stamp(), plugin.digest()?)?;
        }
    }
    Ok(())
}

fn home() -> Result<PathBuf> {
    Ok(env::home_dir().ok_or("HOME is not set")?)
}

/// The pinned toolchain, installed from conda-forge on first use.
fn toolchain() -> Result<PathBuf> {
    let folder = home()?.join(format!(".cache/rpc-plugin-toolchain-{RUST_VERSION}"));
    if !folder.join("lib/rustlib").join(TARGET).exists() {
        let packages = [format!("rust={RUST_VERSION}"), format!("rust-std-{TARGET}={RUST_VERSION}")];
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "-qy", "-c", "conda-forge", "-p"]).arg(&folder).args(packages);
        run(micromamba.stdout(std::io::stderr()))?;
    }
    Ok(folder)
}

fn compile(plugin: &Plugin, toolchain: &Path) -> Result<Vec<u8>> {
    let build = repository().join("target/plugins");
    let cargo_home = env::var_os("CARGO_HOME").map_or(home()?.join(".cargo"), PathBuf::from);
    // Panic messages would otherwise carry this machine's paths.
    let mut flags = vec![format!("--remap-path-prefix={}=", repository().display())];
    for registry in fs::read_dir(cargo_home.join("registry/src"))? {
        flags.push(format!("--remap-path-prefix={}=crates", registry?.path().display()));
    }
    let mut cargo = Command::new(toolchain.join("bin/cargo"));
    cargo
        .current_dir(&plugin.folder)
        .args(["rustc", "--lib", "--crate-type=cdylib", "--profile=plugin", "--target", TARGET, "--target-dir"])
        .arg(&build)
        .env("RUSTC", toolchain.join("bin/rustc"))
        .env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    run(&mut cargo)?;
    Ok(fs::read(build.join(format!("{TARGET}/plugin/rpc_plugin_{}.wasm", plugin.name.replace('-', "_"))))?)
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("{program} failed: {status}").into()),
        Err(error) => Err(format!("cannot run {program}: {error}").into()),
    }
}
