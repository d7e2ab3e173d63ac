//! File names, as they are shown, compared and sorted.

use std::path::Path;

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn lower_name(path: &Path) -> String {
    file_name(path).to_lowercase()
}

/// The file's name in lower case, without `.gz`.
pub fn plain_name(path: &Path) -> String {
    let name = lower_name(path);
    name.strip_suffix(".gz").map_or_else(|| name.clone(), str::to_owned)
}

/// Sorts `pmc_perf_2` before `pmc_perf_10`.
pub fn natural_order(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let name = lower_name(path);
    let parts = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    parts.map(|part| (if part[0].is_ascii_digit() { part.len() } else { usize::MAX }, part.to_vec())).collect()
}

/// What the names of one process's files start with: its pid, or what the user chose.
pub fn process_prefix(path: &Path) -> String {
    let name = plain_name(path);
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let domains =
        ["kernel_trace", "counter_collection_trace", "counter_collection", "_results", "kernel_stats", ".stats"];
    let mut domains = domains.into_iter().chain(["pc_sampling_host_trap", "pc_sampling_stochastic"]);
    domains.find_map(|domain| stem.strip_suffix(domain)).unwrap_or(stem).trim_end_matches('_').to_owned()
}
