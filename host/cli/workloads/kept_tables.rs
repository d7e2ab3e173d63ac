//! Runs the analyses that keep tables in a shard's part, while the shard still has its dispatches.

use std::sync::Arc;

use rpc_model::text::key;
use rpc_model::{InputError, KeptRow, KeptTable};
use rpc_query::views::{Body, Row, View};
use rpc_query::{Presentation, Report};
use rpc_runtime::{Host, Kind};

use crate::output::OutputFlags;

fn numbers_of(view: View) -> Option<KeptTable> {
    let Body::Table(table) = view.body else { return None };
    let row = |row: Row| KeptRow { name: row.name, numbers: row.cells.iter().map(|cell| cell.as_number()).collect() };
    let columns = table.columns.iter().map(|column| key(&column.title)).collect();
    Some(KeptTable { id: view.id, columns, rows: table.rows.into_iter().map(row).collect() })
}

pub fn of_report(host: &Arc<Host>, report: Arc<Report>) -> Result<Vec<KeptTable>, InputError> {
    // Its times are in nanoseconds.
    let settings = OutputFlags::default().settings(&Presentation::default());
    let (session, mut kept) = (host.session_on(report.clone(), settings)?, Vec::new());
    for plugin in host.catalog.of_kind(Kind::Analysis) {
        let manifest = &plugin.manifest;
        if !manifest.keeps.is_empty() && manifest.finds_input_in(report.workload()) != Some(false) {
            let outcome = session.results(plugin, None)?;
            let views = outcome.views.iter().filter(|view| manifest.keeps.contains(&view.id)).cloned();
            kept.extend(views.filter_map(numbers_of));
        }
    }
    Ok(kept)
}
