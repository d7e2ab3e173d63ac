//! The host's side of `wit/queries.wit`, and of the `evaluate` of WIT 1.0, which is a case of it.

use rpc_model::InputError;
use rpc_query::Report;
use rpc_query::query::{Key, KeyValue, Query, Refusal, RefusalKind};
use wasmtime::Result;
use wasmtime::component::Resource;

use super::Guest;
use super::convert::Convert;
use super::handles::WorkloadHandle;
use super::limits::check_length;
use super::wit::{data, queries};

impl queries::Host for Guest {
    fn run(
        &mut self,
        of: Resource<WorkloadHandle>,
        query: queries::Query,
    ) -> Result<Result<queries::Answer, queries::Refusal>> {
        check_length(query.metrics.len() * query.statistics.len().max(1))?;
        Ok(match self.report(&of)?.query(&query.convert()) {
            Ok(answer) => Ok(answer.convert()),
            Err(Refusal { kind, error }) => Err(queries::Refusal { kind: kind.convert(), message: error.to_string() }),
        })
    }
}

/// WIT 1.0 leaves out the dispatches whose GPU is unknown, and has no groups where totals cannot be split.
pub(super) fn evaluate(report: &Report, query: data::Query) -> Result<Vec<data::Group>, InputError> {
    let names_dispatches = matches!(&query.selection, data::Selection::Dispatches(positions) if !positions.is_empty());
    let query = Query {
        statistics: query.statistics.convert(),
        selection: query.selection.convert(),
        group_by: match query.group_by {
            data::GroupBy::Nothing => Vec::new(),
            data::GroupBy::Kernel => vec![Key::Kernel],
            data::GroupBy::Gpu => vec![Key::Gpu],
            data::GroupBy::Process => vec![Key::Process],
        },
        metrics: query.metrics,
    };
    let answer = match report.query(&query) {
        Err(Refusal { kind: RefusalKind::NotRecorded, .. }) if !names_dispatches => return Ok(Vec::new()),
        answer => answer?,
    };
    let group = |group: usize| {
        let key = match answer.keys.first().map(|column| &column[group]) {
            Some(KeyValue::Kernel(place)) => *place,
            Some(KeyValue::Gpu(gpu)) => (*gpu)?,
            Some(KeyValue::Process(process)) => process.position,
            _ => 0,
        };
        let statistics = query.statistics.len();
        let cells_of = |metric: usize| {
            (0..statistics).map(|statistic| answer.cell(metric * statistics + statistic, group).convert()).collect()
        };
        let cells = (0..query.metrics.len()).map(cells_of).collect();
        Some(data::Group { key, dispatch_count: answer.dispatch_counts[group], cells })
    };
    Ok((0..answer.group_count()).filter_map(group).collect())
}
