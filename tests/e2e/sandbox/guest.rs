//! Assembles real components from a few instructions, so that the tests need no WebAssembly toolchain.

use rpc_pack::API_VERSION;
use wit_component::{ComponentEncoder, StringEncoding};

pub const EMIT: &str = "(call $emit (i32.const 0))";

/// A plugin that runs `behaviour`, with `text` in its memory. See `guest.wat` for what it can call.
pub fn plugin(manifest: &str, text: &str, behaviour: &str) -> Vec<u8> {
    plugin_for_contract(&API_VERSION.to_string(), manifest, text, behaviour)
}

/// The same, as if `wit/` had another version.
pub fn plugin_for_contract(version: &str, manifest: &str, text: &str, behaviour: &str) -> Vec<u8> {
    let module = module_for_contract(version, manifest, text, behaviour);
    ComponentEncoder::default().validate(true).module(&module).unwrap().encode().unwrap()
}

/// A plugin as a compiler leaves it. An empty `manifest` is left out.
pub fn module(manifest: &str, text: &str, behaviour: &str) -> Vec<u8> {
    module_for_contract(&API_VERSION.to_string(), manifest, text, behaviour)
}

fn module_for_contract(version: &str, manifest: &str, text: &str, behaviour: &str) -> Vec<u8> {
    let section = if manifest.is_empty() { String::new() } else { format!(r#"(@custom "rpc-manifest" {manifest:?})"#) };
    let mut module = wat::parse_str(format!(
        r#"(module {} (func $behave {behaviour}) (global $length i32 (i32.const {}))
           (data (i32.const 1024) {text:?}) {section})"#,
        include_str!("guest.wat").replace("@1.1.0", &format!("@{version}")),
        text.len(),
    ))
    .unwrap();
    let mut resolve = wit_parser::Resolve::default();
    let (contract, _) = resolve.push_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/wit")).unwrap();
    let package = resolve.push_str("guest.wit", include_str!("guest.wit")).unwrap();
    let world = resolve.select_world(&[package], Some("guest")).unwrap();
    resolve.packages[contract].name.version = Some(version.parse().unwrap());
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8).unwrap();
    module
}

/// The manifest of a writer that writes to a `file` or a `folder` with the extension `out`.
pub fn writer(name: &str, to: &str) -> String {
    format!("{{name: {name}, kind: writer, version: 1.0.0, api: ^1.0, output: {{to: {to}, extension: out}}}}")
}
