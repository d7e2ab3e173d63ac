//! The host's side of `wit/rich-views.wit` and `wit/units.wit`.

use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::data_calls::in_words;
use super::handles::{ViewsHandle, WorkloadHandle};
use super::wit::rich_views::{self, RichView};
use super::wit::{units, values};
use crate::Kind;
use crate::session::scope_of;

impl rich_views::Host for Guest {
    fn next(&mut self, views: Resource<ViewsHandle>) -> Result<Result<Option<RichView>, String>> {
        Ok(self.handles.get_mut(&views)?.0.as_mut().map(|views| views.next().convert()).map_err(|error| error.clone()))
    }

    fn results(
        &mut self,
        workload: Resource<WorkloadHandle>,
        analysis: String,
        kernel: Option<u32>,
    ) -> Result<Result<Vec<RichView>, String>> {
        let WorkloadHandle { session, position } = self.handles.get(&workload)?;
        if self.plugin.manifest.kind == Kind::Analysis && !self.plugin.manifest.reads.contains(&analysis) {
            return Ok(Err(format!("the manifest does not list {analysis} under `reads`")));
        }
        let plugin = in_words(session.host.catalog.require(Kind::Analysis, &analysis, "analysis"));
        let outcome = plugin.and_then(|plugin| session.outcome(plugin, scope_of(*position, kernel)));
        Ok(outcome.map(|outcome| outcome.views.convert()))
    }
}

impl units::Host for Guest {
    fn factor(&mut self, unit: values::Unit) -> Result<Option<f64>> {
        Ok(unit.factor())
    }
}
