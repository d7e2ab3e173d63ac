//! The `imbalance` analysis: how kernel time differs between ranks and GPUs, and which of them hold the others up.

mod balance;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rpc_plugin_api::analyses::{Needs, Outcome, Scope};
use rpc_plugin_api::classes::KernelTraits;
use rpc_plugin_api::data::{Kernel, Settings};
use rpc_plugin_api::queries::{Key, Query, RefusalKind};
use rpc_plugin_api::text::counted;
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Evidence, Finding, FindingKind, Reading, Row, Table, View};
use rpc_plugin_api::{Analysis, Group, Options, Result, Session, Workload};

use balance::{Place, Spread, Times};

const SECTION: &str = "Imbalance";
const MOST_NAMED: usize = 5;

pub struct Imbalance;

rpc_plugin_api::export_analysis!(Imbalance);

impl Analysis for Imbalance {
    fn needs(_: &Session, _: &Options) -> Result<Needs> {
        Ok(Needs { metrics: Vec::new(), benchmarks: Vec::new(), pc_samples: false, marker_ranges: false })
    }

    fn analyze(session: &Session, scope: Scope, options: &Options) -> Result<Outcome> {
        let threshold = options.number("threshold").filter(|it| *it >= 0.0).ok_or("the threshold must be 0 or more")?;
        let Scope::Workload(index) = scope else { return Err("it compares the GPUs of one workload".into()) };
        let job = Job::read(&session.workloads()[index as usize], session.settings(), options)?;
        let mut views = Vec::new();
        if let Some(all) = job.work.spread().filter(|all| all.places > 1) {
            views.extend([job.by_kernel(&all), job.by_place(&all)]);
            views.extend(job.stragglers(&all, threshold));
        } else if session.is_asked_for("imbalance") {
            let notes = vec!["There is nothing to compare: fewer than two GPUs have timed work.".to_owned()];
            views.push(View { notes, ..table("imbalance", "Imbalance by Kernel", "Kernel", Vec::new(), Vec::new()) });
        }
        Ok(Outcome { views, selections: Vec::new() })
    }
}

struct KernelTimes {
    kernel: Kernel,
    times: Times,
    spread: Spread,
    waits: bool,
}

struct Job {
    settings: Settings,
    kernels: Vec<KernelTimes>,
    /// Of all kernels but those that wait.
    work: Times,
}

fn table(id: &str, title: &str, name_title: &str, columns: Vec<Column>, rows: Vec<Row>) -> View {
    View::new(id, title, SECTION, Body::Table(Table { name_title: name_title.into(), columns, rows, continued: false }))
}

fn percent_column(title: &str) -> Column {
    Column::new(title, ColumnRole::Value, Some(Unit::percent()))
}

/// Empty where there is nothing to compare: one GPU ran everything, or the workload does not say which did.
fn times_by_kernel(workload: &Workload) -> Result<BTreeMap<u32, Times>> {
    let groups = match workload.query(Query::of_times().by(Key::Kernel).by(Key::Rank).by(Key::Gpu)) {
        Err(refusal) if refusal.kind == RefusalKind::NotRecorded => return Ok(BTreeMap::new()),
        groups => groups?,
    };
    let place = |group: Group| Place { rank: group.rank(), gpu: group.gpu() };
    let mut by_kernel = BTreeMap::<u32, Times>::new();
    if groups.iter().any(|group| Some(place(group)) != groups.first().map(place)) {
        for group in groups.iter() {
            let (Some(kernel), Some(time)) = (group.kernel(), group.total_ns()) else { continue };
            by_kernel.entry(kernel).or_default().0.insert(place(group), time);
        }
    }
    Ok(by_kernel)
}

impl Job {
    fn read(workload: &Workload, settings: Settings, options: &Options) -> Result<Self> {
        let words = options.text("waiting").map(str::to_ascii_lowercase);
        let waits = |kernel: &Kernel| match &words {
            Some(words) => {
                let name = kernel.name.to_ascii_lowercase();
                words.split(',').map(str::trim).any(|word| !word.is_empty() && name.contains(word))
            }
            None => workload.traits_of_kernel(&kernel.name).is_of(KernelTraits::COMMUNICATION),
        };
        let mut by_kernel = times_by_kernel(workload)?;
        let kernels = if by_kernel.is_empty() { Vec::new() } else { workload.kernels() };
        let with_times = |kernel: Kernel| {
            let times = by_kernel.remove(&kernel.rank)?;
            Some(KernelTimes { spread: times.spread()?, waits: waits(&kernel), times, kernel })
        };
        let kernels: Vec<_> = kernels.into_iter().filter_map(with_times).collect();
        let mut work = Times::default();
        for (place, time) in kernels.iter().filter(|it| !it.waits).flat_map(|it| &it.times.0) {
            *work.0.entry(*place).or_default() += time;
        }
        Ok(Self { settings, kernels, work })
    }

    fn time(&self, nanoseconds: f64) -> Cell {
        Cell::number(nanoseconds / self.settings.nanoseconds_per_time_unit)
    }

    fn time_column(&self, title: &str) -> Column {
        Column::new(title, ColumnRole::Value, Some(self.settings.time_unit.clone()))
    }

    fn by_kernel(&self, all: &Spread) -> View {
        let cells = |spread: &Spread| {
            let [min, median, max] = [spread.min, spread.median, spread.max].map(|time| self.time(time));
            let (places, slowest) = (Cell::count(spread.places as u64), Cell::text(spread.slowest.to_string()));
            vec![places, min, median, max, Cell::number(spread.imbalance_percent()), slowest]
        };
        let row = |it: &KernelTimes| Row {
            kernel: Some(it.kernel.link()),
            ..Row::new(it.kernel.rank.to_string(), &it.kernel.name, cells(&it.spread))
        };
        let mut rows = vec![Row::new("all", "All work", cells(all))];
        rows.extend(self.kernels.iter().take(self.settings.top_count as usize).map(row));
        let mut columns = vec![Column::value("GPUs")];
        columns.extend(["Min", "Median", "Max"].map(|title| self.time_column(title)));
        columns.extend([percent_column("Imbalance"), Column::label("Slowest")]);
        let mut notes = vec!["Times are each GPU's total. Imbalance is how far the slowest is above the mean.".into()];
        if self.kernels.iter().any(|kernel| kernel.waits) {
            notes.push("All work leaves out communication kernels, in which the faster GPUs wait.".into());
        }
        View { notes, ..table("imbalance", "Imbalance by Kernel", "Kernel", columns, rows) }
    }

    /// The kernel in which a GPU loses the most against the median, which counts GPUs that never ran it as 0.
    fn cause(&self, place: Place, all: &Spread) -> Option<&Kernel> {
        let excess = |it: &KernelTimes| {
            let usual = if 2 * it.spread.places > all.places { it.spread.median } else { 0.0 };
            it.times.0.get(&place).map_or(0.0, |time| time - usual)
        };
        let working = self.kernels.iter().filter(|it| !it.waits && excess(it) > 0.0);
        working.max_by(|a, b| excess(a).total_cmp(&excess(b))).map(|it| &it.kernel)
    }

    fn by_place(&self, all: &Spread) -> View {
        let row = |(position, (place, time)): (usize, (Place, f64))| {
            let cause = self.cause(place, all).filter(|_| time > all.median);
            let cause = cause.map_or_else(Cell::blank, |kernel| Cell::text(&kernel.short_name));
            let cells = vec![self.time(time), Cell::number(100.0 * (time / all.median - 1.0)), cause];
            Row::new(position.to_string(), place.to_string(), cells)
        };
        let rows = self.work.slowest_first().into_iter().take(self.settings.top_count as usize).enumerate().map(row);
        let cause = Column::label("Mostly In");
        let columns = vec![self.time_column("Work"), percent_column("Above Median"), cause];
        table("slowest-gpus", "Slowest GPUs", "GPU", columns, rows.collect())
    }

    fn stragglers(&self, all: &Spread, threshold: f64) -> Option<View> {
        let mut slow = self.work.slowest_first();
        slow.retain(|(_, time)| *time > all.median * (1.0 + threshold / 100.0));
        let &(slowest, _) = slow.first()?;
        let evidence = |label: String, time: f64| {
            let (cell, unit) = (self.time(time), Some(self.settings.time_unit.clone()));
            Evidence { row: None, reading: Reading { label, metric: None, cell, unit, decimals: None } }
        };
        let cause = self.cause(slowest, all);
        let mut finding = Finding {
            rule: "straggler".into(),
            kind: FindingKind::Advice,
            kernel: cause.map(Kernel::link),
            detail: format!(
                "GPUs with more than {threshold}% above the median's kernel time: {} of {}. If the GPUs wait for each \
                 other, the slowest sets the pace.",
                slow.len(),
                all.places
            ),
            evidence: Vec::new(),
            gain: None,
            advice: Some(
                "Compare its launches and grid sizes with another's. If they are larger, spread the work more evenly. \
                 If they are the same, check that GPU's clock, and what else runs on it."
                    .into(),
            ),
            command: None,
            sources: Vec::new(),
        };
        for (place, time) in slow.iter().take(MOST_NAMED) {
            let working = self.kernels.iter().filter(|it| !it.waits && it.times.0.contains_key(place)).count();
            let sum = format!("the summed durations of its {}, without collectives", counted(working, "kernel"));
            finding.cite(evidence(format!("Work of {place}"), *time), sum);
        }
        let median = format!("the median of that sum over {} GPUs", all.places);
        finding.cite(evidence("Work of the median GPU".into(), all.median), median);
        let excess = (100.0 * (all.max / all.median - 1.0)).round() as u64;
        let title = format!("Straggler: {slowest} works {excess}% longer than the median GPU");
        Some(View { summary: true, ..View::new("straggler", title, SECTION, Body::Finding(finding)) })
    }
}
