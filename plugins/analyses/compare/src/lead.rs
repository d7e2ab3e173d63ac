//! The findings that open a comparison: all GPU time, then the differences with the most time at stake.

use rpc_changes::{Change, Display, Pair, duration_info, explain, finding};
use rpc_plugin_api::Result;
use rpc_plugin_api::data::MetricInfo;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, View};

use crate::stakes::{self, Difference, Stake, WildLaunch};
use crate::{Comparison, Timed};

const MOST_KERNELS: usize = 3;
/// How fast a kernel gets its work done. They follow from its time, so they are no causes.
const RATES: [&str; 2] = ["ops.flop_rate", "roofline.hbm_bandwidth"];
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
    let wild = stakes::wild_launches(comparison)?;
    let mut views = vec![overall(comparison, &changed, wild.first())];
    for stake in stakes::ranked(comparison, &changed, &wild).into_iter().take(MOST_KERNELS) {
        views.push(of_stake(comparison, stake)?);
    }
    Ok(views)
}

fn of_stake(comparison: &Comparison, Stake { difference, nanoseconds }: Stake) -> Result<View> {
    let (display, costs) = (Display(comparison.settings), nanoseconds > 0.0);
    let (mut evidence, mut sentences) = (Vec::new(), Vec::new());
    let (id, rule, kernel, title) = match difference {
        Difference::MeanTime(pair, change) => {
            sentences.extend(change.noise.is_none().then(|| "Too few dispatches to tell this from noise.".to_owned()));
            evidence.extend(display.before_and_after(&duration_info(), change));
            for explanation in explain(comparison.old, comparison.new, &[(pair, change)])? {
                sentences.push(explanation.sentence());
                evidence
                    .extend(explanation.causes.iter().flat_map(|it| display.before_and_after(&it.metric, it.change)));
            }
            evidence.extend(rates(comparison, pair)?);
            let title = format!("{} takes {} time for each dispatch", pair.label(), amount(change));
            (format!("change.{}", pair.new.rank), if costs { "slower" } else { "faster" }, Some(pair.new), title)
        }
        Difference::Launches(pair @ Pair { old, new }) => {
            let title = format!("The launches of {} went from {} to {}", pair.label(), old.count, new.count);
            (format!("launches.{}", new.rank), if costs { "more-launches" } else { "fewer-launches" }, Some(new), title)
        }
        Difference::Appeared(new) => {
            (format!("appeared.{}", new.rank), "new-kernel", Some(new), format!("{} is new", new.short_name))
        }
        Difference::Vanished(old) => {
            (format!("gone.{}", old.rank), "vanished-kernel", None, format!("{} no longer runs", old.short_name))
        }
    };
    if let Some(total) = comparison.gpu_time() {
        // Against the run that holds this time, so that the share is never above the whole.
        let (verb, whole, run) =
            if costs { ("costs", total.new, "the new run") } else { ("saves", total.old, "the baseline") };
        let percent = 100.0 * nanoseconds.abs() / whole;
        sentences.splice(..0, (percent <= 100.0).then(|| format!("That {verb} {percent:.1}% of {run}'s GPU time.")));
    }
    let found = Finding { evidence, ..finding(rule, FindingKind::Change, kernel, sentences.join(" ")) };
    Ok(comparison.view(&id, title, Body::Finding(found)))
}

/// Those of [`RATES`] that both runs have for the kernel.
fn rates(comparison: &Comparison, pair: Pair) -> Result<Vec<Evidence>> {
    let names = RATES.map(String::from);
    let before = comparison.old.samples([pair.old].into_iter(), &names)?;
    let after = comparison.new.samples([pair.new].into_iter(), &names)?;
    let samples = before.values().flatten().zip(after.values().flatten());
    let known = comparison.new.workload.metrics_named(&names).into_iter().zip(samples);
    let shown = known.filter_map(|(metric, (old, new))| {
        let change = Change::between(old, new).filter(|change| change.old > 0.0 || change.new > 0.0)?;
        Some(Display(comparison.settings).before_and_after(&metric?, change))
    });
    Ok(shown.flatten().collect())
}

fn overall(comparison: &Comparison, changed: &[(Pair, Change)], wild: Option<&WildLaunch>) -> View {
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

    let title = match comparison.gpu_time() {
        Some(change) => {
            let metric = MetricInfo { title: "GPU time".into(), ..duration_info() };
            found.evidence.extend(Display(comparison.settings).before_and_after(&metric, change));
            found.evidence.iter_mut().for_each(|evidence| evidence.reading.metric = None);
            found.sources.push("GPU time = the summed durations of the selected kernels' dispatches".into());
            let wild = wild.filter(|wild| change.absolute() != 0.0 && wild.nanoseconds / change.absolute() > 0.5);
            let doubt = wild.map(|wild| format!(", mostly from one launch of {}", wild.pair.label()));
            format!("The selected kernels take {} GPU time{}", amount(change), doubt.unwrap_or_default())
        }
        None => "GPU times cannot be compared, because a run has none".into(),
    };
    comparison.view("gpu-time", title, Body::Finding(found))
}
