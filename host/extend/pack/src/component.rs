//! Builds the component that carries a pack.
//!
//! Its data segment holds the pack as the canonical ABI lays it out, so each of its functions only returns an address.

use std::borrow::Cow;

use serde::Serialize;
use wasm_encoder as wasm;
use wit_parser::Resolve;

use crate::{PackSource, canonical_abi};

/// The version of `wit/`.
pub const API_VERSION: semver::Version = semver::Version::new(1, 1, 0);

/// The custom section in which every plugin describes itself.
pub const MANIFEST_SECTION: &str = "rpc-manifest";

const INTERFACES: &[&str] = &[
    include_str!("../../../../wit/values.wit"),
    include_str!("../../../../wit/advice.wit"),
    include_str!("../../../../wit/rooflines.wit"),
    include_str!("../../../../wit/drift.wit"),
    include_str!("../../../../wit/memory.wit"),
    include_str!("../../../../wit/views.wit"),
    include_str!("../../../../wit/packs.wit"),
    include_str!("../../../../wit/supplements.wit"),
];
const WORLD: &str = "world arch-pack {
    use packs.{pack};
    use supplements.{supplement};
    export describe: func() -> pack;
    export describe-supplement: func() -> supplement;
}";
/// Each function of that world, with the interface and the name of its result's type.
const EXPORTS: [(&str, &str, &str); 2] =
    [("describe", "packs", "pack"), ("describe-supplement", "supplements", "supplement")];

#[derive(Serialize)]
struct Manifest<'a> {
    name: &'a str,
    kind: &'a str,
    version: &'a semver::Version,
    api: String,
    about: &'a str,
    architectures: &'a [String],
}

/// The YAML in which the pack describes itself as a plugin.
pub fn manifest(source: &PackSource) -> String {
    let manifest = Manifest {
        name: &source.pack.name,
        kind: "pack",
        version: &source.version,
        api: format!("^{API_VERSION}"),
        about: &source.about,
        architectures: &source.architectures,
    };
    serde_yaml::to_string(&manifest).expect("YAML can hold any text")
}

/// # Panics
/// If the contract's Rust types and its WIT text disagree, which no input can cause.
pub fn build_component(source: &PackSource) -> Vec<u8> {
    encode(source).expect("a pack always fits its own contract")
}

fn encode(source: &PackSource) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut resolve = Resolve::default();
    let text = format!("package rpc:plugin@{API_VERSION};\n{}\n{WORLD}", INTERFACES.concat());
    let package = resolve.push_str("arch-pack.wit", &text)?;
    let world = resolve.select_world(&[package], None)?;
    let interfaces = &resolve.packages[package].interfaces;
    let types = EXPORTS.map(|(_, interface, name)| resolve.interfaces[interfaces[interface]].types[name]);
    let (memory, addresses) = canonical_abi::lay_out(&resolve, &types, &source.pack)?;

    let mut module = returning_addresses(memory, &addresses, &manifest(source));
    wit_component::embed_component_metadata(&mut module, &resolve, world, wit_component::StringEncoding::UTF8)?;
    Ok(wit_component::ComponentEncoder::default().validate(true).module(&module)?.encode()?)
}

fn returning_addresses(memory: Vec<u8>, addresses: &[usize], manifest: &str) -> Vec<u8> {
    const PAGE: usize = 1 << 16;
    let pages = memory.len().div_ceil(PAGE) as u64;
    let mut types = wasm::TypeSection::new();
    types.ty().function([], [wasm::ValType::I32]);
    let (mut functions, mut exports, mut code) =
        (wasm::FunctionSection::new(), wasm::ExportSection::new(), wasm::CodeSection::new());
    exports.export("memory", wasm::ExportKind::Memory, 0);
    for ((name, ..), &address) in EXPORTS.iter().zip(addresses) {
        let mut body = wasm::Function::new([]);
        body.instructions().i32_const(address as i32).end();
        exports.export(name, wasm::ExportKind::Func, functions.len());
        functions.function(0);
        code.function(&body);
    }
    let memory_type =
        wasm::MemoryType { minimum: pages, maximum: None, memory64: false, shared: false, page_size_log2: None };

    let mut module = wasm::Module::new();
    module
        .section(&types)
        .section(&functions)
        .section(wasm::MemorySection::new().memory(memory_type))
        .section(&exports)
        .section(&code)
        .section(wasm::DataSection::new().active(0, &wasm::ConstExpr::i32_const(0), memory))
        .section(&wasm::CustomSection { name: Cow::Borrowed(MANIFEST_SECTION), data: manifest.as_bytes().into() });
    module.finish()
}
