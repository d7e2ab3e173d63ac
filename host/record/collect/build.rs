//! Builds what `rpc` embeds: the native tool, with a cargo call of its own, the libraries that it preloads, and the
//! Python shim's library.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

use flate2::Compression;
use flate2::read::DeflateEncoder;

const PACKAGE: &str = "rpc-tool";
const LIBRARY: &str = "librpc_tool.so";

/// Set for the outer build, and wrong for this one: clippy's driver, and features that other crates want.
const NOT_INHERITED: [&str; 3] = ["RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS", "CARGO_RESOLVER_FEATURE_UNIFICATION"];

/// The variable that holds each C library's path, its folder in `native-tool`, and its files.
const C_LIBRARIES: [(&str, &str, &[&str]); 3] = [
    ("RPC_SHIM_LIBRARY", "python/library", &["stack.c", "location.c", "arguments.c", "torch.c"]),
    ("RPC_HOOKS_LIBRARY", "preload", &["sdk_choice.c", "abrupt_ends.c"]),
    ("RPC_ROCTX_LIBRARY", "preload", &["roctx.c"]),
];

/// With the compiler that the `cc` crate would take, which builds the rest of `rpc`'s C.
fn build_c_library(sources: &Path, files: &[&str], target: &str, library: &Path) {
    let variables = [format!("CC_{target}"), format!("CC_{}", target.replace('-', "_")), "CC".to_owned()];
    variables.iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
    let named = variables.iter().filter_map(|name| env::var(name).ok()).find(|value| !value.trim().is_empty());
    let mut words = named.as_deref().unwrap_or("cc").split_whitespace();
    let mut compiler = Command::new(words.next().expect("it is not empty"));
    compiler.args(words).current_dir(sources).args(["-std=gnu11", "-O2", "-s", "-fPIC", "-fvisibility=hidden"]);
    compiler.arg("-shared").args(files).args(["-pthread", "-ldl", "-o"]).arg(library);
    assert!(compiler.status().expect("a C compiler runs").success(), "{files:?} did not build");
    println!("cargo::rerun-if-changed={}", sources.display());
}

fn main() {
    let variable = |name| env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"));
    let workspace = Path::new(&variable("CARGO_MANIFEST_DIR")).join("../../..");
    let (out, target, profile) = (PathBuf::from(variable("OUT_DIR")), variable("TARGET"), variable("PROFILE"));
    for source in ["src", "Cargo.toml", "protocol/src", "protocol/Cargo.toml"] {
        println!("cargo::rerun-if-changed={}", workspace.join("native-tool").join(source).display());
    }

    for (name, folder, files) in C_LIBRARIES {
        let library = out.join(name).with_extension("so");
        build_c_library(&workspace.join("native-tool").join(folder), files, &target, &library);
        println!("cargo::rustc-env={name}={}", library.display());
    }

    // The outer cargo holds the lock of its own folder. This one serves `check`, `clippy` and `build` alike.
    let shared = out.ancestors().find(|folder| folder.ends_with("build")).and_then(Path::parent);
    let folder = shared.unwrap_or(&out).join("native-tool");
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["build", "--package", PACKAGE, "--lib", "--target", &target]).current_dir(&workspace);
    cargo.args((profile == "release").then_some("--release"));
    cargo.env("CARGO_TARGET_DIR", &folder).env("CARGO_BUILD_BUILD_DIR", &folder);
    for name in NOT_INHERITED {
        cargo.env_remove(name);
    }
    let status = cargo.status().expect("cargo runs");
    assert!(status.success(), "the native tool did not build");

    let tool = File::open(folder.join(&target).join(&profile).join(LIBRARY)).expect("the native tool was built");
    let path = out.join("tool.deflate");
    let mut packed = File::create(&path).expect("OUT_DIR is writable");
    io::copy(&mut DeflateEncoder::new(tool, Compression::default()), &mut packed).expect("the native tool is packed");
    println!("cargo::rustc-env=RPC_NATIVE_TOOL={}", path.display());
}
