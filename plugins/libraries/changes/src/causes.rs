//! The metrics that moved with a kernel's time, in the way that would account for it.

use std::cmp::Ordering;

use rpc_plugin_api::Result;
use rpc_plugin_api::data::MetricInfo;
use rpc_plugin_api::drift::{Cause, Movement};
use rpc_plugin_api::values::UnitKind;

use crate::{Change, Pair, Run};

const MOST_CAUSES: usize = 3;
/// A cause whose time is unknown has moved by at least this share of the time's own change.
const LEAST_SHARE: f64 = 0.25;
/// A cause whose time is known accounts for at least this share of the change.
const LEAST_ACCOUNTED: f64 = 0.1;

pub struct LikelyCause {
    pub metric: MetricInfo,
    pub change: Change,
    /// The share of the change in time that it can account for, where the pack gives its time.
    pub accounts_for: Option<f64>,
}

pub struct Explanation {
    /// Those that account for the most time first, then the others by how far they moved.
    pub causes: Vec<LikelyCause>,
    /// Both runs have counters for the kernel.
    pub is_counted: bool,
}

impl LikelyCause {
    fn in_words(&self) -> String {
        let way = if self.change.absolute() > 0.0 { "rose" } else { "fell" };
        let worth = match self.accounts_for {
            Some(1.0..) => ", enough for all of the change".to_owned(),
            Some(share) => format!(", enough for {:.0}% of the change", 100.0 * share),
            None => String::new(),
        };
        format!("{} {way}{worth}", self.metric.title)
    }

    fn standing(&self) -> (Option<f64>, f64) {
        (self.accounts_for, strength(self.change, self.metric.unit.kind))
    }
}

impl Explanation {
    pub fn sentence(&self) -> String {
        match self.causes.iter().map(LikelyCause::in_words).collect::<Vec<_>>().join("; ") {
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

fn moved_with(cause: &Cause, change: Change, time: Change) -> bool {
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
    let mut names: Vec<String> = causes.iter().map(|cause| cause.metric.clone()).collect();
    let metrics = new.workload.metrics_named(&names);
    names.extend(causes.iter().map(Cause::time_metric));
    let before = old.samples(changed.iter().map(|(pair, _)| pair.old), &names)?;
    let after = new.samples(changed.iter().map(|(pair, _)| pair.new), &names)?;
    let explanation = |&(pair, time): &(Pair, Change)| {
        let change_of = |index: usize| Change::between(&before[&pair.old.rank][index], &after[&pair.new.rank][index]);
        let candidate = |index: usize| {
            let change = change_of(index).filter(|change| moved_with(&causes[index], *change, time))?;
            let metric = metrics[index].clone()?;
            let own_time = change_of(causes.len() + index).filter(|_| time.absolute() != 0.0);
            let accounts_for = own_time.map(|own| own.absolute() / time.absolute());
            let matters = match accounts_for {
                Some(share) => share >= LEAST_ACCOUNTED,
                None => strength(change, metric.unit.kind) >= LEAST_SHARE * strength(time, UnitKind::Time),
            };
            matters.then_some(LikelyCause { metric, change, accounts_for })
        };
        let mut found: Vec<_> = (0..causes.len()).filter_map(candidate).collect();
        found.sort_by(|a, b| b.standing().partial_cmp(&a.standing()).unwrap_or(Ordering::Equal));
        found.truncate(MOST_CAUSES);
        Explanation { causes: found, is_counted: pair.old.counted > 0 && pair.new.counted > 0 }
    };
    Ok(changed.iter().map(explanation).collect())
}
