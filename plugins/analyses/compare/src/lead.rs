//! The findings that open a comparison: all GPU time, then the kernels that changed most, each with its causes.

use rpc_changes::{Change, Display, Pair, Run, duration_info, explain, finding};
use rpc_plugin_api::Result;
use rpc_plugin_api::data::MetricInfo;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::views::{Body, FindingKind, View};

use crate::{Comparison, Timed, total_time};

const MOST_KERNELS: usize = 3;
/// Over many dispatches, a change too small to care about can still be larger than the noise.
const LEAST_PERCENT: f64 = 1.0;

/// `12.5% more`, or `3.00 times as much` from twice on.
fn amount(change: Change) -> String {
    match change.percent() {
        Some(0.0) => "the same".into(),
        Some(percent @ ..100.0) => format!("{:.1}% {}", percent.abs(), if percent > 0.0 { "more" } else { "less" }),
        Some(_) => format!("{:.2} times as much", change.new / change.old),
        None => "more".into(),
    }
}

pub fn views(comparison: &Comparison) -> Result<Vec<View>> {
    let least = comparison.report_diff.unwrap_or(LEAST_PERCENT);
    let notable = |change: &Change| !change.is_within_noise() && change.exceeds_percent(least);
    let changed: Vec<(Pair, Change)> =
        comparison.kernels.iter().filter_map(|kernel| Some((kernel.pair, kernel.change.filter(notable)?))).collect();
    let mut views = vec![overall(comparison, &changed)];
    let top = &changed[..changed.len().min(MOST_KERNELS)];
    let display = Display(comparison.settings);
    for (&(pair, change), explanation) in top.iter().zip(explain(comparison.old, comparison.new, top)?) {
        let rule = if change.absolute() > 0.0 { "slower" } else { "faster" };
        let caveat = if change.noise.is_none() { "Too few dispatches to tell this from noise. " } else { "" };
        let mut found = finding(rule, FindingKind::Change, Some(pair.new), caveat.to_owned() + &explanation.sentence());
        found.evidence.extend(display.before_and_after(&duration_info(), change));
        found.evidence.extend(explanation.causes.iter().flat_map(|(metric, it)| display.before_and_after(metric, *it)));
        let title = format!("{} takes {} time for each dispatch", pair.label(), amount(change));
        views.push(comparison.view(&format!("change.{}", pair.new.rank), title, Body::Finding(found)));
    }
    Ok(views)
}

fn overall(comparison: &Comparison, changed: &[(Pair, Change)]) -> View {
    let Comparison { old, new, pairing, kernels, .. } = comparison;
    let slower = changed.iter().filter(|(_, change)| change.absolute() > 0.0).count();
    let tally = |test: fn(&Timed) -> bool| kernels.iter().filter(|kernel| test(kernel)).count();
    let untimed = tally(|kernel| kernel.change.is_none());
    let parts = [
        (slower, "slower"),
        (changed.len() - slower, "faster"),
        (kernels.len() - changed.len() - untimed, "with no clear change"),
        (untimed, "without times"),
        (pairing.appeared.len(), "new"),
        (pairing.vanished.len(), "vanished"),
    ];
    let parts: Vec<_> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    let mut detail = format!("Kernels: {}.", parts.join(", "));
    match tally(|kernel| kernel.pair.old.count != kernel.pair.new.count) {
        0 => {}
        count => detail += &format!(" The number of dispatches differs for {}.", counted(count, "kernel")),
    }
    if let Some((from, to)) = old.info.arch.as_ref().zip(new.info.arch.as_ref()).filter(|(from, to)| from != to) {
        detail += &format!(" The GPU changed from {from} to {to}; metrics are matched by their stable names.");
    }
    let mut found = finding("gpu-time", FindingKind::Change, None, detail);
    if !pairing.appeared.is_empty() && !pairing.vanished.is_empty() {
        found.advice = Some("If a kernel was renamed, pass --pair OLD=NEW.".into());
    }

    let total = |run: &Run| run.kernels.iter().filter_map(total_time).reduce(|sum, time| sum + time);
    let title = match total(old).zip(total(new)).map(|(old, new)| Change { old, new, noise: None }) {
        Some(change) => {
            let metric = MetricInfo { title: "GPU time".into(), ..duration_info() };
            found.evidence.extend(Display(comparison.settings).before_and_after(&metric, change));
            found.evidence.iter_mut().for_each(|evidence| evidence.reading.metric = None);
            format!("The selected kernels take {} GPU time", amount(change))
        }
        None => "GPU times cannot be compared, because a run has none".into(),
    };
    comparison.view("gpu-time", title, Body::Finding(found))
}
