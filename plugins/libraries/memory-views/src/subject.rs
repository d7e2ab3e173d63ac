//! The workload or kernel that one call of an analysis is about.

use rpc_plugin_api::analyses::Scope;
use rpc_plugin_api::data::{MetricInfo, Selection};
use rpc_plugin_api::queries::Query;
use rpc_plugin_api::values::{Cell, MissingKind, Value};
use rpc_plugin_api::{Result, Session, Workload};

pub struct Subject {
    pub workload: Workload,
    /// None is all selected kernels together.
    pub kernel: Option<u32>,
}

/// A metric's average.
#[derive(Clone)]
pub struct Measured {
    pub cell: Cell,
    pub info: Option<MetricInfo>,
}

impl Subject {
    /// None where the scope has nothing to show: with `--per-kernel`, kernels are not taken together.
    pub fn of(session: &Session, scope: Scope) -> Option<Self> {
        let (position, kernel) = match scope {
            Scope::Workload(position) if !session.settings().per_kernel => (position, None),
            Scope::Kernel(scope) => (scope.workload, Some(scope.kernel)),
            _ => return None,
        };
        Some(Self { workload: session.workloads().into_iter().nth(position as usize)?, kernel })
    }

    /// One for each of `metrics`.
    pub fn averages(&self, metrics: &[String]) -> Result<Vec<Cell>> {
        let selection = self.kernel.map_or(Selection::All, |rank| Selection::Kernels(vec![rank]));
        let groups = self.workload.query(Query::of(metrics).over(selection))?;
        let absent = || vec![Cell::missing(MissingKind::NotCollected, "there is no data"); metrics.len()];
        Ok(groups.first().map_or_else(absent, |group| group.cells().collect()))
    }

    /// Puts the pack's words beside each average. They cost more to fetch than the averages do.
    pub fn describe(&self, metrics: &[String], averages: Vec<Cell>) -> Vec<Measured> {
        let infos = self.workload.metrics_named(metrics);
        averages.into_iter().zip(infos).map(|(cell, info)| Measured { cell, info }).collect()
    }
}

pub fn is_uncollected(cell: &Cell) -> bool {
    matches!(&cell.value, Value::Missing(missing) if missing.kind == MissingKind::NotCollected)
}
