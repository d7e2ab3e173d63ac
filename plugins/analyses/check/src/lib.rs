//! The drift guard: a finding that passes or fails for each guarded metric of each kernel of the baseline.
//!
//! `guards` works out which limits apply to a kernel, `judge` holds a change against one, and `findings` words that.
//! `totals` guards the run as a whole, and `step` the time of its typical step.

mod findings;
mod guards;
mod judge;
mod step;
#[cfg(test)]
mod tests;
mod totals;

use std::collections::BTreeMap;

use rpc_changes::{Matching, Pairing, Run, duration_info};
use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::values::{Cell, MissingKind, Value};
use rpc_plugin_api::{Analysis, KERNEL_DURATION, Options, Result, Session, Workload};

use findings::Results;
use guards::Guards;
use judge::{Checked, Verdict};
use step::Step;
use totals::{KERNEL_LAUNCHES, Total, exact, is_total, launches_info};

pub struct Check;

rpc_plugin_api::export_analysis!(Check);

fn is_of_pack(metric: &str) -> bool {
    !is_total(metric) && ![KERNEL_DURATION, KERNEL_LAUNCHES].contains(&metric)
}

impl Analysis for Check {
    fn needs(session: &Session, _: &Options) -> Result<Needs> {
        let workloads = session.workloads();
        let guarded = workloads.iter().flat_map(Workload::thresholds).filter_map(|it| it.metric);
        let metrics = guarded.filter(|name| is_of_pack(name)).collect();
        Ok(Needs { metrics, benchmarks: Vec::new(), pc_samples: false, marker_ranges: false })
    }

    fn analyze(session: &Session, _: Scope, _: &Options) -> Result<Outcome> {
        let workloads = session.workloads();
        let [old, new] = workloads.as_slice() else {
            return Err("it needs a baseline and one workload. Run it as `rpc check`.".into());
        };
        let (old, new) = (Run::new(old), Run::new(new));
        let (pairing, thresholds) = (Pairing::new(&old, &new, Matching::Strict), old.workload.thresholds());
        // The new run's only threshold lists its kernels that the user's filters choose.
        let newcomers = new.workload.thresholds().into_iter().find_map(|it| it.kernels);
        let step = Step::guarded(old.workload, new.workload, &thresholds, &session.settings())?;
        let (totals, guards) = (Total::both(&pairing, &thresholds, newcomers.as_deref()), Guards::new(thresholds));
        let names: Vec<String> = guards.metrics().filter(|name| is_of_pack(name)).map(str::to_owned).collect();
        let (metrics, duration, launches) = (old.workload.metrics_named(&names), duration_info(), launches_info());
        let before = old.samples(pairing.pairs.iter().map(|pair| pair.old), &names)?;
        let after = new.samples(pairing.pairs.iter().map(|pair| pair.new), &names)?;

        let (mut checks, mut unguarded) = (Vec::new(), BTreeMap::new());
        for &pair in &pairing.pairs {
            for (name, limit) in guards.of(pair.old.rank) {
                let (metric, [was, now], median) = match names.iter().position(|known| known == name) {
                    None if name == KERNEL_LAUNCHES => {
                        (&launches, [pair.old, pair.new].map(|it| exact(Cell::number(it.count as f64))), None)
                    }
                    None => (&duration, old.times(&new, pair), old.median_change(&new, pair)),
                    Some(index) => {
                        let Some(metric) = &metrics[index] else { continue };
                        (metric, [before[&pair.old.rank][index].clone(), after[&pair.new.rank][index].clone()], None)
                    }
                };
                match &was.cell.value {
                    // Such as conflicts for each LDS access, in a kernel that makes none.
                    Value::Missing(missing) if missing.kind == MissingKind::DivisionByZero => {}
                    Value::Missing(missing) => _ = unguarded.entry(name).or_insert_with(|| missing.reason.clone()),
                    _ => checks.push(Checked {
                        pair,
                        metric,
                        limit,
                        verdict: Verdict::of(limit, metric, &was, &now, median),
                    }),
                }
            }
        }
        let vanished = pairing.vanished.iter().copied().filter(|kernel| !guards.of(kernel.rank).is_empty()).collect();
        let results =
            Results { old: &old, new: &new, checks, totals, step, vanished, appeared: &pairing.appeared, unguarded };
        Ok(Outcome { views: results.views(&session.settings())?, selections: Vec::new() })
    }
}
