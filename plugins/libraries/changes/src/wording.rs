//! Changes as the parts of views, with times in the user's unit.

use rpc_plugin_api::data::{Kernel, MetricInfo, Settings};
use rpc_plugin_api::values::{Cell, Unit, UnitKind};
use rpc_plugin_api::views::{Evidence, Finding, FindingKind, Reading};

use crate::Change;

pub struct Display<'a>(pub &'a Settings);

impl Display<'_> {
    pub fn unit(&self, metric: &MetricInfo) -> Unit {
        if metric.unit.kind == UnitKind::Time { self.0.time_unit.clone() } else { metric.unit.clone() }
    }

    pub fn number(&self, metric: &MetricInfo, number: f64) -> Cell {
        Cell::number(if metric.unit.kind == UnitKind::Time {
            number / self.0.nanoseconds_per_time_unit
        } else {
            number
        })
    }

    pub fn cell(&self, metric: &MetricInfo, cell: &Cell) -> Cell {
        cell.as_number().map_or_else(|| cell.clone(), |it| Cell { flag: cell.flag.clone(), ..self.number(metric, it) })
    }

    pub fn evidence(&self, metric: &MetricInfo, label: String, number: f64) -> Evidence {
        let (cell, unit) = (self.number(metric, number), Some(self.unit(metric)));
        Evidence {
            row: None,
            reading: Reading { label, metric: Some(metric.name.clone()), cell, unit, decimals: None },
        }
    }

    pub fn before_and_after(&self, metric: &MetricInfo, change: Change) -> [Evidence; 2] {
        let after = Evidence { row: metric.row.clone(), ..self.evidence(metric, "now".into(), change.new) };
        [self.evidence(metric, format!("{} was", metric.title), change.old), after]
    }
}

pub fn finding(rule: &str, kind: FindingKind, kernel: Option<&Kernel>, detail: String) -> Finding {
    Finding { kernel: kernel.map(Kernel::link), ..Finding::new(rule, kind, detail) }
}
