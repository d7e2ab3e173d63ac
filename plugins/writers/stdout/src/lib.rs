//! The `stdout` writer: the report on the terminal.

use rpc_plugin_api::{Options, Output, Result, Session, Writer};
use rpc_text_report::{Manner, WorkloadNotes, write_report};

pub struct StdoutWriter;

rpc_plugin_api::export_writer!(StdoutWriter);

impl Writer for StdoutWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let notes =
            if options.flag("one-screen") { WorkloadNotes::OnOneScreen } else { WorkloadNotes::LeftToStandardError };
        write_report(
            session,
            output,
            Manner { notes, is_scaled: output.terminal().interactive && !options.flag("exact") },
        )
    }
}
