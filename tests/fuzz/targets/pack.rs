//! Any YAML is a pack that can be checked and built, or is refused.
#![no_main]

mod files;

use rpc_authoring::{Line, check};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let files = files::split(input).into_iter().filter_map(|(name, text)| Some((name, str::from_utf8(text).ok()?)));
    if let Ok(source) = rpc_pack::parse_files(&files.collect::<Vec<_>>()) {
        rpc_pack::build_component(&source);
        let _ = check(&source, &[Line { architectures: &source.architectures, layers: vec![source.layer()] }], &[]);
    }
});
