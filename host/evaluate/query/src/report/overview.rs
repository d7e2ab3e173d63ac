//! The panels that need no pack: top kernels, the dispatch list and system info.

use std::sync::Arc;

use rpc_metrics::{BlockId, Blocks, ExtraPanel};
use rpc_model::InputError;
use rpc_model::text::shell_word;
use rpc_model::values::{Cell, MissingKind, Unit, UnitKind};

use crate::Report;
use crate::answers::{Durations, Kernel};
use crate::views::{Body, Column, ColumnRole, Row, Table, View};

pub(crate) const TOP_STATS: &str = "Top Stats";
const SYSTEM_INFO: &str = "System Info";
pub(crate) const PAGE_ROWS: usize = 2048;

/// Each with its id, alias and title.
pub const HOST_PANELS: [(u32, &str, &str); 2] = [(0, "topstats", TOP_STATS), (1, "sysinfo", SYSTEM_INFO)];

pub fn host_panels() -> Vec<ExtraPanel> {
    HOST_PANELS.map(|(id, alias, _)| ExtraPanel { id, alias: Some(alias.to_owned()) }).into()
}

pub(crate) fn table(name_title: &str, columns: Vec<Column>, rows: Vec<Row>, continued: bool) -> Body {
    Body::Table(Table { name_title: name_title.to_owned(), columns, rows, continued })
}

pub(crate) fn value_column(title: &str, unit: Option<Unit>) -> Column {
    Column::new(title, ColumnRole::Value, unit)
}

impl Report {
    /// Panel 0, which every report has, and panel 1 if it is selected. Long tables are made page by page.
    pub fn overview(
        self: &Arc<Self>,
        blocks: &Blocks,
    ) -> Result<impl Iterator<Item = View> + Send + use<>, InputError> {
        let pages = |length: usize, page: fn(&Self, std::ops::Range<usize>, usize) -> View| {
            let (report, shown) = (self.clone(), self.presentation.top_count.map_or(length, |top| top.min(length)));
            (0..shown).step_by(PAGE_ROWS).map(move |start| page(&report, start..shown.min(start + PAGE_ROWS), shown))
        };
        let counters = self.counter_tables(blocks, None)?;
        // A build ran on no machine, so it has only its facts and a list of its kernels, and only on request.
        let was_run = !self.workload.is_build();
        let shows_system = blocks.touches(&BlockId::of_panel(1)) && (was_run || !blocks.is_everything());
        let system = shows_system.then(|| self.system_info()).flatten();
        let kernels = if was_run || self.presentation.top_count.is_none() { self.places.len() } else { 0 };
        Ok(pages(kernels, Self::top_kernels)
            .chain(pages(if was_run { self.rows.len() } else { 0 }, Self::dispatch_list))
            .chain(counters)
            .chain(system))
    }

    fn time(&self, nanoseconds: Option<f64>) -> Cell {
        let unknown = || Cell::missing(MissingKind::DurationUnknown, "the duration is unknown");
        nanoseconds.map_or_else(unknown, |time| Cell::number(time / self.presentation.time_unit.nanoseconds))
    }

    fn top_kernels(&self, page: std::ops::Range<usize>, shown: usize) -> View {
        type Pick = fn(Durations) -> Option<f64>;
        const TIMES: [(&str, Pick); 5] = [
            ("Sum", |d| Some(d.sum)),
            ("Mean", |d| Some(d.mean)),
            ("Median", |d| d.median),
            ("Min", |d| d.min),
            ("Max", |d| d.max),
        ];
        let mut columns = vec![value_column("Count", None)];
        columns.extend(TIMES.map(|(title, _)| value_column(title, Some(self.presentation.time_unit.unit()))));
        columns.push(Column::new("Pct", ColumnRole::Share, Some(Unit::percent())));
        let row = |kernel: &Kernel| {
            let mut cells = vec![Cell::count(kernel.count)];
            cells.extend(TIMES.map(|(_, pick)| match kernel.durations.map(pick) {
                Some(None) => Cell::missing(MissingKind::DurationUnknown, "the profiler's statistics lack it"),
                time => self.time(time.flatten()),
            }));
            cells.push(kernel.percent.map_or_else(|| self.time(None), Cell::number));
            Row { kernel: Some(kernel.link()), ..Row::new(kernel.place.to_string(), &kernel.name, cells) }
        };
        let rows = self.kernels().skip(page.start).take(page.len()).map(row).collect();
        let mut view = View::new("0.1", "Top Kernels", TOP_STATS, table("Kernel", columns, rows, page.start > 0));
        if page.end == shown {
            view.notes.extend(left_out(shown, self.places.len(), "kernels"));
            view.notes.extend(self.next_step());
        }
        view
    }

    /// How to get counters for the top kernel of a plain trace.
    fn next_step(&self) -> Option<String> {
        let top = self.kernels().next().filter(|top| !self.has_counters() && top.durations.is_some())?;
        if self.workload.machine.get(rpc_model::Machine::OTHER_VENDOR).is_some() {
            return None;
        }
        let command = profile_command(top);
        let classes = self.kernel_classes().ok();
        let is_foreign = |kernel: &Kernel| classes.is_some_and(|it| it.traits_of(&kernel.name).owner.is_some());
        Some(match is_foreign(top).then(|| self.kernels().find(|kernel| !is_foreign(kernel))).flatten() {
            Some(own) => format!(
                "This trace has no counters. Its top kernel is ROCm's own ({command}). For the application's: {}",
                profile_command(own)
            ),
            None => format!("This trace has no counters. To see why the top kernel takes its time: {command}"),
        })
    }

    fn dispatch_list(&self, page: std::ops::Range<usize>, shown: usize) -> View {
        let columns = vec![
            value_column("GPU", None),
            value_column("Grid", None),
            value_column("Workgroup", None),
            value_column("Duration", Some(self.presentation.time_unit.unit())),
        ];
        let recorded = |count: Option<u64>| {
            count.map_or_else(|| Cell::missing(MissingKind::FactUnknown, "not recorded"), Cell::count)
        };
        let row = |&row: &u32| {
            let dispatch = self.workload.dispatches.get(row as usize);
            let kernel = &self.ranking.kernels[self.ranking.place_of_row(&self.workload, row) as usize];
            let cells = vec![
                recorded(dispatch.launch.gpu.map(u64::from)),
                recorded(dispatch.launch.shape.grid_size),
                recorded(dispatch.launch.shape.workgroup_size.map(u64::from)),
                self.time(dispatch.duration.map(|duration| duration.0)),
            ];
            Row {
                kernel: Some(kernel.link()),
                ..Row::new(self.workload.dispatch_label(row as usize), &kernel.name, cells)
            }
        };
        let rows = self.rows[page.clone()].iter().map(row).collect();
        let mut view = View::new("0.2", "Dispatch List", TOP_STATS, table("Kernel", columns, rows, page.start > 0));
        view.notes.extend(left_out(shown, self.rows.len(), "dispatches").filter(|_| page.end == shown));
        view
    }

    fn system_info(&self) -> Option<View> {
        let rows = self.machine_facts().into_iter().enumerate().map(|(position, fact)| {
            let declared = self.facts.declaration(&fact.name);
            let unit =
                declared.and_then(|declared| declared.unit.as_ref()).map(|label| Unit::new(UnitKind::Count, label));
            let title = declared.map_or(&fact.name, |declared| &declared.title);
            Row { unit, ..Row::new(format!("1.1.{position}"), title, vec![fact.value.into()]) }
        });
        let rows = Some(rows.collect::<Vec<_>>()).filter(|rows| !rows.is_empty())?;
        let body = table("Fact", vec![Column::new("Info", ColumnRole::Label, None)], rows, false);
        Some(View::new("1.1", SYSTEM_INFO, SYSTEM_INFO, body))
    }
}

fn left_out(shown: usize, all: usize, what: &str) -> Option<String> {
    (shown < all).then(|| format!("The first {shown} of {all} {what}. --max-stat-num N shows more, --list-stats all."))
}

fn profile_command(kernel: &Kernel) -> String {
    let name = kernel.short_name.split(['<', '(']).next().unwrap_or_default();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let word = words.filter(|word| !word.is_empty() && kernel.name.contains(word)).max_by_key(|word| word.len());
    let pattern = word.map_or_else(|| regex::escape(&kernel.name.chars().take(60).collect::<String>()), str::to_owned);
    format!("rpc profile -n top -k {} -- ./your_app", shell_word(&pattern))
}
