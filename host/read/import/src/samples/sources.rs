//! The copies of source files that lie under `src/` beside a file of samples.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use rpc_model::{Code, SourceId};
use serde::Deserialize;

use crate::limits;

/// From a path in the debug information to the one that its copy goes by, which has its links resolved.
#[derive(Default, Deserialize)]
struct SourceMap {
    source_paths: HashMap<String, String>,
}

/// Nothing outside that folder is read, since a report must not take in whatever file a recording names.
pub fn load(code: &mut Code, file: &Path, pid: Option<u64>) {
    let Ok(folder) = file.with_file_name(".").canonicalize() else { return };
    let root = folder.join("src");
    let read = |path: &str| {
        let copy = root.join(below_root(path)).canonicalize().ok().filter(|copy| copy.starts_with(&root))?;
        copy.metadata().ok().filter(|found| found.is_file() && found.len() <= limits::RECORD_BYTES as u64)?;
        Some(rpc_text::decode_file(&copy, &std::fs::read(&copy).ok()?))
    };
    let map = pid.and_then(|pid| read(&format!("{pid}_source_map.json")));
    let map: SourceMap = map.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    for source in (0..code.sources().len() as u32).map(SourceId) {
        let path = &*code.sources()[source.0 as usize].path;
        if let Some(text) = read(map.source_paths.get(path).map_or(path, String::as_str)) {
            code.set_source_text(source, text);
        }
    }
}

fn below_root(path: &str) -> PathBuf {
    let mut below = PathBuf::new();
    for component in Path::new(path).components() {
        match component {
            Component::Normal(name) => below.push(name),
            Component::ParentDir => _ = below.pop(),
            _ => {}
        }
    }
    below
}
