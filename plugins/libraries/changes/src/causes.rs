//! The metrics that moved with a kernel's time, in the way that would account for it.

use rpc_plugin_api::Result;
use rpc_plugin_api::data::MetricInfo;
use rpc_plugin_api::drift::{Cause, Movement};
use rpc_plugin_api::values::UnitKind;

use crate::{Change, Pair, Run};

const MOST_CAUSES: usize = 3;
/// A cause has moved by at least this share of the time's own change.
const LEAST_SHARE: f64 = 0.25;

pub struct Explanation {
    /// The strongest first.
    pub causes: Vec<(MetricInfo, Change)>,
    /// Both runs have counters for the kernel.
    pub is_counted: bool,
}

impl Explanation {
    pub fn sentence(&self) -> String {
        let moved = |(metric, change): &(MetricInfo, Change)| {
            format!("{} {}", metric.title, if change.absolute() > 0.0 { "rose" } else { "fell" })
        };
        match self.causes.iter().map(moved).collect::<Vec<_>>().join("; ") {
            list if !list.is_empty() => format!("Likely causes: {list}."),
            _ if self.is_counted => "None of the usual causes moved with it.".into(),
            _ => "To see why, profile both runs with counters.".into(),
        }
    }
}

/// From 0 to 1, so that a rise from nothing does not outweigh everything else.
fn strength(change: Change, kind: UnitKind) -> f64 {
    let whole = if kind == UnitKind::Percent { 100.0 } else { change.old.abs().max(change.new.abs()) };
    change.absolute().abs() / whole
}

fn accounts_for(cause: &Cause, change: Change, time: Change) -> bool {
    let way = match (cause.slower_on, time.absolute() > 0.0) {
        (Movement::Increase, false) => Movement::Decrease,
        (Movement::Decrease, false) => Movement::Increase,
        (way, _) => way,
    };
    change.goes(way) && change.exceeds(cause.at_least) && !change.is_within_noise()
}

/// An explanation for each pair's change in time.
pub fn explain(old: &Run, new: &Run, changed: &[(Pair, Change)]) -> Result<Vec<Explanation>> {
    let causes = new.workload.causes();
    let names: Vec<String> = causes.iter().map(|cause| cause.metric.clone()).collect();
    let metrics = new.workload.metrics_named(&names);
    let before = old.samples(changed.iter().map(|(pair, _)| pair.old), &names)?;
    let after = new.samples(changed.iter().map(|(pair, _)| pair.new), &names)?;
    let explanation = |&(pair, time): &(Pair, Change)| {
        let candidate = |index: usize| {
            let change = Change::between(&before[&pair.old.rank][index], &after[&pair.new.rank][index])?;
            let metric = metrics[index].clone()?;
            let is_strong = strength(change, metric.unit.kind) >= LEAST_SHARE * strength(time, UnitKind::Time);
            (is_strong && accounts_for(&causes[index], change, time)).then_some((metric, change))
        };
        let mut found: Vec<_> = (0..causes.len()).filter_map(candidate).collect();
        found.sort_by(|(a, of_a), (b, of_b)| strength(*of_b, b.unit.kind).total_cmp(&strength(*of_a, a.unit.kind)));
        found.truncate(MOST_CAUSES);
        Explanation { causes: found, is_counted: pair.old.counted > 0 && pair.new.counted > 0 }
    };
    Ok(changed.iter().map(explanation).collect())
}
