//! A progress bar on standard error, for long reads on a terminal.

use std::io::IsTerminal;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::files::names::file_name;

/// Less than this is read before a bar could be seen.
const LONG_READ_BYTES: u64 = 32 << 20;

/// The bar goes when this is dropped.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// For reading `bytes` of `path`, in `steps`.
    pub fn new(path: &Path, bytes: u64, steps: u64) -> Self {
        Self((bytes >= LONG_READ_BYTES && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("Reading {msg} {wide_bar} {percent:>3}% {elapsed:>4}");
            ProgressBar::new(steps)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_message(rpc_model::printable(&file_name(path)))
                .with_finish(ProgressFinish::AndClear)
        }))
    }

    pub fn advance(&self, steps: u64) {
        if let Some(bar) = &self.0 {
            bar.inc(steps);
        }
    }
}
