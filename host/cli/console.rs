//! The command's own text: results on standard output, logs on standard error.

use std::collections::BTreeSet;
use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::sync::Mutex;

use rpc_model::text::escape_controls;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::registry::LookupSpan;
use unicode_width::UnicodeWidthStr;

use crate::Exit;

/// Keeps line breaks, and spells out every other control character.
fn as_text(text: &str) -> String {
    text.split('\n').map(escape_controls).collect::<Vec<_>>().join("\n")
}

pub fn print(text: &str) -> Exit {
    print_script(&as_text(text))
}

/// For our own text, whose tabs must stay tabs. A closed pipe is no error: the reader has all that it wants.
pub fn print_script(text: &str) -> Exit {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            tracing::error!("standard output cannot be written: {error}");
            Exit::Incomplete
        }
        _ => Exit::Success,
    }
}

/// Rows with their cells padded into columns.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter(|row| column + 1 < row.len()).map(|row| row[column].width()).max();
    let widths: Vec<_> = (0..).map_while(width).chain([0]).collect();
    let line = |row: &Vec<String>| {
        let padded =
            row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width())));
        format!("{}\n", padded.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

pub fn start_logging(verbosity: u8, quiet: bool) {
    let level = match verbosity {
        _ if quiet => Level::ERROR,
        0 => Level::INFO,
        1 => Level::DEBUG,
        _ => Level::TRACE,
    };
    tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .event_format(Plain::default())
        .init();
}

/// `warning: message`, with no time or module.
#[derive(Default)]
struct Plain {
    /// Each is given once, though every pass may repeat it, and then the analysis of the workload.
    warnings: Mutex<BTreeSet<String>>,
}

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for Plain {
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let prefix = match *event.metadata().level() {
            Level::ERROR => "error: ",
            Level::WARN => "warning: ",
            Level::INFO => "",
            _ => "debug: ",
        };
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        let is_new = |message: &String| self.warnings.lock().map_or(true, |mut given| given.insert(message.clone()));
        if *event.metadata().level() == Level::WARN && !is_new(&message) {
            return Ok(());
        }
        writeln!(writer, "{prefix}{}", as_text(&message))
    }
}
