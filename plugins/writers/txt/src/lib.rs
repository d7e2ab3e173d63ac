//! The `txt` writer: the terminal's report as a file, which must make sense without the run's standard error.

use rpc_plugin_api::{Options, Output, Result, Session, Writer};
use rpc_text_report::{WorkloadNotes, write_report};

pub struct TxtWriter;

rpc_plugin_api::export_writer!(TxtWriter);

impl Writer for TxtWriter {
    fn write(session: &Session, output: &Output, _: &Options) -> Result<()> {
        write_report(session, output, WorkloadNotes::Included)
    }
}
