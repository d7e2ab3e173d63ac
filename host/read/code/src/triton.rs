//! Triton's cache has a folder for each compiled variant of a kernel, with `NAME.hsaco` and `NAME.json` in it.

use std::path::Path;

use rpc_model::{InputError, printable};
use serde::Deserialize;

const LARGEST_BYTES: u64 = 1 << 20;
const HASH_LETTERS: usize = 8;

#[derive(Deserialize)]
struct Settings {
    /// Triton asks for all its LDS at the launch, so the code object states none.
    shared: u32,
    num_warps: Option<u32>,
    num_stages: Option<u32>,
    waves_per_eu: Option<u32>,
}

pub struct Variant {
    pub lds_bytes: u32,
    /// Such as `num_warps=4`. Triton does not save the values of `tl.constexpr` arguments here.
    pub options: Vec<String>,
    /// How the name of its folder starts.
    pub hash: String,
}

/// Whether Triton made the code object at `path`: it then has saved its intermediate forms beside it.
fn is_of_triton(path: &Path) -> bool {
    let group = format!("__grp__{}.json", path.file_stem().unwrap_or_default().to_string_lossy());
    path.with_extension("ttgir").exists() || path.with_file_name(group).exists()
}

/// None unless the code object at `path` is Triton's.
pub fn variant_of(path: &Path) -> Result<Option<Variant>, InputError> {
    let file = path.with_extension("json");
    let is_small_file = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_BYTES);
    let bytes = is_small_file.then(|| std::fs::read(&file).ok()).flatten();
    let parse =
        |bytes: Vec<u8>| serde_json::from_str(&rpc_text::decode_file(&file, &bytes)).map_err(|it| it.to_string());
    let settings: Settings = match bytes.ok_or_else(|| "it is missing or unreadable".to_owned()).and_then(parse) {
        Ok(settings) => settings,
        Err(why) if is_of_triton(path) => {
            let cause = format!("the LDS of Triton's kernel is not known without this file ({})", printable(&why));
            return Err(InputError::new(cause, "Remove its folder, and let Triton compile it again.").in_file(file));
        }
        Err(_) => return Ok(None),
    };
    let Settings { shared, num_warps, num_stages, waves_per_eu } = settings;
    let options = [("num_warps", num_warps), ("num_stages", num_stages), ("waves_per_eu", waves_per_eu)];
    let options = options.into_iter().filter_map(|(name, value)| Some(format!("{name}={}", value?))).collect();
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    Ok(Some(Variant { lds_bytes: shared, options, hash: folder.chars().take(HASH_LETTERS).collect() }))
}
