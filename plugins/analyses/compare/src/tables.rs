//! The tables of a comparison: kernels' times, new and vanished kernels, and each kernel's metrics.

use rpc_changes::{Change, Display, Sample, Samples, duration_info};
use rpc_plugin_api::Result;
use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::values::{Cell, Direction, MissingKind, Unit};
use rpc_plugin_api::views::{Body, Column, ColumnRole, KernelLink, MetricLink, Row, Table, View};

use crate::{Comparison, Timed, total_time};

/// Smaller changes are listed only if their metrics were asked for, and are better or worse only if their noise is known.
const LEAST_PERCENT: f64 = 1.0;

fn table(name_title: &str, columns: Vec<Column>, rows: Vec<Row>) -> Body {
    Body::Table(Table { name_title: name_title.into(), columns, rows, continued: false })
}

/// Without a unit, each row has its own.
fn change_columns(unit: Option<&Unit>) -> Vec<Column> {
    let value = |title| Column::new(title, ColumnRole::Value, unit.cloned());
    let relative = Column::new("Relative", ColumnRole::Value, Some(Unit::percent()));
    let verdict = Column::label("Verdict");
    vec![value("Baseline"), value("New"), value("Change"), value("Noise"), relative, verdict]
}

fn verdict(change: Change, better: Option<Direction>) -> &'static str {
    let is_clear = change.noise.is_some() || change.exceeds_percent(LEAST_PERCENT);
    match (better.filter(|_| is_clear), change.absolute() > 0.0) {
        _ if change.absolute() == 0.0 => "same",
        _ if change.is_within_noise() => "within noise",
        (Some(Direction::Higher), true) | (Some(Direction::Lower), false) => "better",
        (Some(_), _) => "worse",
        (None, true) => "higher",
        (None, false) => "lower",
    }
}

fn change_cells(display: &Display, metric: &MetricInfo, old: &Sample, new: &Sample) -> Vec<Cell> {
    let mut cells = vec![display.cell(metric, &old.cell), display.cell(metric, &new.cell)];
    let undefined = |reason| Cell::missing(MissingKind::DivisionByZero, reason);
    cells.extend(match Change::between(old, new) {
        Some(change) => [
            display.number(metric, change.absolute()),
            change.noise.map_or_else(|| undefined("noise needs two dispatches"), |it| display.number(metric, it)),
            change.percent().map_or_else(|| undefined("the baseline is 0"), Cell::number),
            Cell::text(verdict(change, metric.better)),
        ],
        None => {
            let lacking = &if old.cell.as_number().is_none() { old } else { new }.cell;
            [lacking.clone(), Cell::blank(), lacking.clone(), Cell::blank()]
        }
    });
    cells
}

fn total_cell(display: &Display, nanoseconds: Option<f64>) -> Cell {
    let unknown = || Cell::missing(MissingKind::DurationUnknown, "the duration is unknown");
    nanoseconds.map_or_else(unknown, |time| display.number(&duration_info(), time))
}

pub fn of_kernels(comparison: &Comparison) -> Vec<View> {
    let (display, unit) = (Display(comparison.settings), &comparison.settings.time_unit);
    let total = |title| Column::new(title, ColumnRole::Value, Some(unit.clone()));
    let all = comparison.kernels.iter();
    let shown: Vec<&Timed> = match comparison.report_diff {
        Some(percent) => all.filter(|it| it.change.is_some_and(|it| it.exceeds_percent(percent))).collect(),
        None => all.take(comparison.top_count()).collect(),
    };
    let row = |kernel: &&Timed| {
        let mut cells = change_cells(&display, &duration_info(), &kernel.times[0], &kernel.times[1]);
        let (old, new) = (kernel.pair.old, kernel.pair.new);
        let flag = (old.count != new.count).then(|| format!("dispatches went from {} to {}", old.count, new.count));
        cells.push(Cell { flag, ..total_cell(&display, kernel.change_of_total()) });
        let link = KernelLink { rank: new.rank, short_name: kernel.pair.label() };
        Row { kernel: Some(link), ..Row::new(new.rank.to_string(), &new.name, cells) }
    };
    let mut columns = change_columns(Some(unit));
    columns.push(total("Total Change"));
    let mut times = comparison.view(
        "kernels",
        "Mean Time of a Dispatch",
        table("Kernel", columns, shown.iter().map(row).collect()),
    );
    let (shown, all) = (shown.len(), comparison.kernels.len());
    times.notes.extend((shown < all).then(|| match comparison.report_diff {
        Some(percent) => format!("{shown} of {all} kernels changed by more than {percent}%."),
        None => format!("The {shown} of {all} kernels that changed most. --max-stat-num N shows more."),
    }));
    let mut views = Vec::from_iter((all > 0).then_some(times));

    let pairing = comparison.pairing;
    for (part, title, kernels) in
        [("new", "New Kernels", &pairing.appeared), ("vanished", "Vanished Kernels", &pairing.vanished)]
    {
        let row = |kernel: &&Kernel| {
            let cells = vec![Cell::count(kernel.count), total_cell(&display, total_time(kernel))];
            Row { kernel: Some(kernel.link()), ..Row::new(kernel.rank.to_string(), &kernel.name, cells) }
        };
        let columns = vec![Column::value("Count"), total("Sum")];
        let body = table("Kernel", columns, kernels.iter().map(row).collect());
        views.extend((!kernels.is_empty()).then(|| comparison.view(part, title, body)));
    }
    views
}

/// So that an answer with every metric fits the plugin's memory.
const KERNELS_AT_ONCE: usize = 200;

/// The user's selection; else all metrics under `--report-diff`; else the pack's usual causes.
fn metrics_to_show(comparison: &Comparison, selected: Option<&[String]>) -> Vec<MetricInfo> {
    let (old, new) = (comparison.old.workload, comparison.new.workload);
    let names: Vec<String> = match (selected, comparison.report_diff) {
        (Some(selected), _) => selected.to_vec(),
        (None, Some(_)) => new.metrics().into_iter().filter(|it| it.row.is_some()).map(|it| it.name).collect(),
        (None, None) => new.causes().into_iter().map(|cause| cause.metric).collect(),
    };
    // A row's id is the new workload's, so a metric that only the baseline has gets none.
    let of_old = old.metrics_named(&names).into_iter().map(|it| it.map(|it| MetricInfo { row: None, ..it }));
    let known = new.metrics_named(&names).into_iter().zip(of_old).filter_map(|(new, old)| new.or(old));
    known.filter(|metric| metric.dimension.is_none()).collect()
}

pub fn of_metrics(comparison: &Comparison, selected: Option<&[String]>) -> Result<Vec<View>> {
    let metrics = metrics_to_show(comparison, selected);
    let names: Vec<String> = metrics.iter().map(|metric| metric.name.clone()).collect();
    // Under --report-diff, a kernel whose time stayed may have other changes.
    let most = if comparison.report_diff.is_some() { usize::MAX } else { comparison.top_count() };
    let pairs: Vec<_> = comparison.kernels.iter().take(most).map(|kernel| kernel.pair).collect();
    let display = Display(comparison.settings);
    let is_listed = |change: Option<Change>| match (comparison.report_diff, selected) {
        (Some(percent), _) => change.is_some_and(|change| change.exceeds_percent(percent)),
        (None, Some(_)) => true,
        (None, None) => change.is_some_and(|it| it.exceeds_percent(LEAST_PERCENT) && !it.is_within_noise()),
    };
    let mut views = Vec::new();
    let (mut before, mut after) = (Samples::new(), Samples::new());
    for (position, pair) in pairs.iter().enumerate() {
        if position.is_multiple_of(KERNELS_AT_ONCE) {
            let next = || pairs[position..].iter().take(KERNELS_AT_ONCE);
            before = comparison.old.samples(next().map(|pair| pair.old), &names)?;
            after = comparison.new.samples(next().map(|pair| pair.new), &names)?;
        }
        let samples = metrics.iter().zip(before[&pair.old.rank].iter().zip(&after[&pair.new.rank]));
        let rows =
            samples.filter(|(_, (old, new))| is_listed(Change::between(old, new))).map(|(metric, (old, new))| Row {
                metric: Some(MetricLink {
                    name: metric.name.clone(),
                    about: metric.about.clone(),
                    better: metric.better,
                }),
                unit: Some(display.unit(metric)),
                ..Row::new(
                    metric.row.clone().unwrap_or_default(),
                    &metric.title,
                    change_cells(&display, metric, old, new),
                )
            });
        let rows: Vec<Row> = rows.collect();
        if !rows.is_empty() {
            let (part, title) = (format!("metrics.{}", pair.new.rank), format!("Metrics of {}", pair.label()));
            views.push(comparison.view(&part, title, table("Metric", change_columns(None), rows)));
        }
    }
    if let Some(last) = views.last_mut() {
        let (shown, all) = (pairs.len(), comparison.kernels.len());
        let notes = [
            (selected.is_none() && comparison.report_diff.is_none()).then(|| {
                "These are the usual causes that changed. -b or --report-diff shows other metrics.".to_owned()
            }),
            (shown < all).then(|| format!("Metrics are of the {shown} kernels that changed most; see --max-stat-num.")),
            (comparison.settings.normalization != "per_kernel")
                .then(|| "A comparison's counts are for each dispatch, whatever -n says.".to_owned()),
        ];
        last.notes.extend(notes.into_iter().flatten());
    }
    Ok(views)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_change_is_worse_only_if_it_is_known_to_exceed_the_noise() {
        let of = |new, noise| verdict(Change { old: 100.0, new, noise }, Some(Direction::Lower));
        assert_eq!([of(100.03, None), of(100.03, Some(0.01)), of(101.5, None)], ["higher", "worse", "worse"]);
    }
}
