//! The host's side of `wit/tables.wit`.

use rpc_query::{FilledTable, Report};
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::data_calls::in_words;
use super::handles::{ViewsHandle, WorkloadHandle};
use super::wit::{queries, tables, views};
use crate::Kind;

type Workload = Resource<WorkloadHandle>;

impl tables::Host for Guest {
    fn layouts(&mut self, of: Workload) -> Result<Vec<views::View>> {
        self.ask(&of, Report::table_layouts)
    }

    fn fill(
        &mut self,
        of: Workload,
        kernel: u32,
        known_remarks: u32,
    ) -> Result<Result<(tables::FilledTables, Resource<ViewsHandle>), String>> {
        if self.plugin.manifest.kind != Kind::Writer {
            return Ok(Err("only a writer reads the tables; an analysis asks for metrics with a query".to_owned()));
        }
        let WorkloadHandle { session, position } = self.handles.get(&of)?.clone();
        let in_compact_form = session.wants_compact_form(&self.plugin);
        let (filled, others) = match in_words(session.tables_and_views(position, kernel, in_compact_form)) {
            Ok(both) => both,
            Err(error) => return Ok(Err(error)),
        };
        let table = |(FilledTable { layout, notes, cells, .. }, others_before): (FilledTable, usize)| {
            let cells = queries::PackedCells { numbers: cells.numbers, remarks: cells.remarks };
            tables::FilledTable { layout, notes, cells, others_before: others_before as u32 }
        };
        let filled = tables::FilledTables {
            tables: filled.into_iter().map(table).collect(),
            new_remarks: self.report(&of)?.table_remarks(known_remarks as usize).convert(),
        };
        Ok(Ok((filled, self.open_views(|| Ok(others))?)))
    }
}
