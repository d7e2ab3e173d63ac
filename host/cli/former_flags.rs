//! Says what replaces the flags and modes of rocprof-compute that `rpc` lacks.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use rpc_model::InputError;

const PROFILE: &[&str] = &["profile"];
const ANALYZE: &[&str] = &["analyze"];
const BOTH: &[&str] = &["profile", "analyze"];
const ANYWHERE: &[&str] = &[];

/// The commands that had them, the flags, and what to do now.
const REPLACEMENTS: &[(&[&str], &[&str], &str)] = &[
    (ANYWHERE, &["--config-dir"], "Write your metrics as a pack, and pass --pack DIR. `rpc pack new` starts one."),
    (ANYWHERE, &["database"], "For SQLite, run `rpc analyze --compact --output-format db`. Nothing writes to MongoDB."),
    (PROFILE, &["--subpath"], "Pass -d DIR, which takes %hostname% and %gpumodel%."),
    (PROFILE, &["--target"], "The GPU is detected. To plan for another, pass --dry-run --arch ARCH."),
    (PROFILE, &["-1"], "--device takes one GPU. Leave it out for the one that ran the most kernels."),
    (PROFILE, &["--roofline-device"], "Pass --device."),
    (BOTH, &["--speed-of-light", "--memory-chart", "--roofline"], "Pass -b sol, -b memchart or -b roof."),
    (PROFILE, &["--ipblocks"], "Pass -b with panels. `rpc --list-blocks ARCH` lists them."),
    (PROFILE, &["--membw-analysis"], "Pass --plugin membw."),
    (PROFILE, &["--hip-trace"], "API calls are not traced. Use `rocprofv3 --hip-trace` for those."),
    (PROFILE, &["--kokkos-trace"], "Put Kokkos's ROCTX connector in KOKKOS_TOOLS_LIBS, and pass --marker-trace."),
    (PROFILE, &["--join-type"], "Leave it out. Passes are joined by process, kernel, launch shape and occurrence."),
    (
        PROFILE,
        &["--format-rocprof-output", "--retain-rocpd-output"],
        "Leave it out. The workload keeps every raw value, and `rpc analyze --compact --output-format parquet` exports them.",
    ),
    (
        PROFILE,
        &["--use-rocscope", "--kernel-summaries"],
        "Pass --trace-only for the kernels' times, or --top N to count only the hottest.",
    ),
    (PROFILE, &["--kernel-names"], "Leave it out. The roofline always names its kernels."),
    (
        BOTH,
        &["-m", "--mem-level", "-R", "--roofline-data-type"],
        "Leave it out. The roofline has every level and data type; `rpc analyze --output-format html` has switches.",
    ),
    (
        BOTH,
        &["--sort"],
        "Leave it out. The roofline has a point for each kernel; `rpc analyze -d ID` gives a dispatch's.",
    ),
    (
        BOTH,
        &["--spatial-multiplexing"],
        "To count everything in one run, profile with --iteration-multiplexing. Analysis needs no flag for it.",
    ),
    (
        BOTH,
        &["--kernel-verbose", "--kernelVerbose"],
        "Leave it out. Names are shortened so that they stay distinct; `rpc analyze --alias NAME=REGEX` gives your own.",
    ),
    (ANALYZE, &["--membw-analysis"], "Pass --plugin membw."),
    (ANALYZE, &["--gui", "--tui", "--random-port"], "Pass --output-format html, and open the file in a browser."),
    (ANALYZE, &["-o", "--output"], "Pass --output-format txt --output-name NAME."),
    (ANALYZE, &["--save-dfs"], "Pass --output-format csv --output-name DIR, with --compact for smaller files."),
    (ANALYZE, &["--list-kernels"], "Pass --list-stats."),
    (ANALYZE, &["--metric"], "Pass -b."),
    (ANALYZE, &["--max-kernel-num"], "Pass --max-stat-num."),
    (ANALYZE, &["--nodes", "--list-nodes"], "Pass -p with one node's folder, or select ranks with --rank."),
    (
        ANALYZE,
        &["-g", "--debug", "--debug-single-metric", "--dependency", "--verify-deps", "--debug-verify-deps"],
        "`rpc explain METRIC -p PATH` takes a value apart, down to its counters. `rpc pack check` checks formulas.",
    ),
    (
        ANALYZE,
        &["--view", "--debug-table-view"],
        "Pass --compact --output-format csv or json, which give the charts' values.",
    ),
];

/// The error for a word that only rocprof-compute knew.
pub fn replacement(error: &clap::Error, mut arguments: impl Iterator<Item = OsString>) -> Option<InputError> {
    let word = match error.kind() {
        ErrorKind::UnknownArgument => error.get(ContextKind::InvalidArg),
        ErrorKind::InvalidSubcommand => error.get(ContextKind::InvalidSubcommand),
        _ => None,
    };
    let word = word?.to_string();
    let command = arguments.find_map(|argument| BOTH.iter().copied().find(|command| argument == *command));
    let (.., remedy) = REPLACEMENTS.iter().find(|(commands, words, _)| {
        words.contains(&word.as_str()) && (commands.is_empty() || command.is_some_and(|it| commands.contains(&it)))
    })?;
    Some(InputError::new(format!("{word} is rocprof-compute's, and rpc does it another way"), *remedy))
}
