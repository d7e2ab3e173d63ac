//! The `stdout` writer: the report on the terminal.

use rpc_plugin_api::{Options, Output, Result, Session, Writer};
use rpc_text_report::{WorkloadNotes, write_report};

pub struct StdoutWriter;

rpc_plugin_api::export_writer!(StdoutWriter);

impl Writer for StdoutWriter {
    fn write(session: &Session, output: &Output, _: &Options) -> Result<()> {
        write_report(session, output, WorkloadNotes::LeftToStandardError)
    }
}
