//! What a plugin logs or prints: the host's side of `wit/logging.wit`.

use std::collections::VecDeque;

use super::Guest;
use super::wit::logging;

/// How much of a failed plugin's log is shown without `--verbose`.
const LAST_LINES: usize = 10;
/// In characters.
const LONGEST_LINE: usize = 2000;

#[derive(Default)]
pub struct Log(VecDeque<String>);

impl Log {
    pub fn add(&mut self, plugin: &str, text: &str) {
        for line in text.lines() {
            let line = format!("{plugin}: {}", line.chars().take(LONGEST_LINE).collect::<String>());
            tracing::debug!("{line}");
            if self.0.len() == LAST_LINES {
                self.0.pop_front();
            }
            self.0.push_back(line);
        }
    }

    pub fn show_last_lines(&self) {
        self.0.iter().for_each(|line| tracing::warn!("{line}"));
    }
}

impl logging::Host for Guest {
    fn log(&mut self, line: String) -> wasmtime::Result<()> {
        self.log.add(&self.plugin.manifest.name, &line);
        self.deadline.check()
    }
}
