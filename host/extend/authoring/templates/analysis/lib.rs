//! An analysis: a table of each kernel's L2 hit rate, and a finding for each that is low.

#[cfg(test)]
mod tests;

use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::queries::{Key, Query};
use rpc_plugin_api::values::Unit;
use rpc_plugin_api::views::{Body, Column, ColumnRole, Finding, FindingKind, Row, Table, View};
use rpc_plugin_api::{Analysis, Options, Result, Session};

/// A stable name, from `rpc --list-metrics gfx942`.
const HIT_RATE: &str = "l2.hit_rate";
const SECTION: &str = "L2 Hit Rates";

pub struct LowHitRates;

rpc_plugin_api::export_analysis!(LowHitRates);

impl Analysis for LowHitRates {
    /// `rpc profile --plugin NAME` collects the counters of these metrics.
    fn needs(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs::of_metrics(vec![HIT_RATE.into()]))
    }

    fn analyze(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
        let Scope::Workload(position) = scope else { return Err("it analyses whole workloads".into()) };
        let workload = &session.workloads()[position as usize];
        let below = options.number("below").ok_or("the option `below` has no value")?;
        let (mut rows, mut views) = (Vec::new(), Vec::new());
        for group in workload.query(Query::of([HIT_RATE]).by(Key::Kernel))?.iter() {
            let Some(kernel) = group.kernel().and_then(|rank| workload.kernel(rank)) else { continue };
            // A cell that has no number carries the reason, which writers show.
            let cell = group.average(HIT_RATE);
            if cell.as_number().is_some_and(|rate| rate < below) {
                let detail = format!("Fewer than {below}% of its L2 requests hit.");
                let finding = Finding::new("low-hit-rate", FindingKind::Note, detail);
                let body = Body::Finding(Finding { kernel: Some(kernel.link()), ..finding });
                views.push(View::new("low-hit-rate", "Low L2 hit rate", SECTION, body));
            }
            rows.push(Row {
                kernel: Some(kernel.link()),
                ..Row::new(kernel.rank.to_string(), kernel.name, vec![cell])
            });
        }
        let columns = vec![Column::new("Hit Rate", ColumnRole::Share, Some(Unit::percent()))];
        views.insert(0, View::new("hit-rates", "By Kernel", SECTION, Body::Table(Table::new("Kernel", columns, rows))));
        Ok(views.into())
    }
}
