//! The tables, with times in the user's unit.

use rpc_plugin_api::data::Settings;
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::values::{Cell, MissingKind, Unit, UnitKind};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, Table, View};

use crate::NAME;
use crate::breakdown::{Breakdown, Part};
use crate::collectives::{Collectives, Kind, Waiting};
use crate::families::Share;
use crate::gaps::{Gaps, Idleness, LargeGap};
use crate::launches::{Calls, Launches, Lost};
use crate::run::{Gpu, Run, StepSource};
use crate::selections::BEFORE;
use crate::steps::{Period, Phase};
use crate::typical::{self, MEASURES, Typical};

pub const SECTION: &str = "Timeline";
/// The first four after the total are the parts of a bar.
const BREAKDOWN: [&str; 8] =
    ["Total", "Computation", "Exposed Communication", "Exposed Copy", "Idle", "Busy", "Communication", "Copy"];
const BARS: std::ops::Range<u32> = 1..5;

pub struct Tables {
    settings: Settings,
    pub top_count: usize,
    most_rows: usize,
}

/// A row without an id gets its position.
fn view(id: &str, title: &str, mut table: Table, notes: Vec<String>) -> View {
    for (at, row) in table.rows.iter_mut().enumerate().filter(|(_, row)| row.id.is_empty()) {
        row.id = at.to_string();
    }
    View { notes, ..View::new(format!("{NAME}.{id}"), title, SECTION, Body::Table(table)) }
}

/// How a finding's evidence names a row of one of the tables.
pub fn row_id(table: &str, row: impl std::fmt::Display) -> Option<String> {
    Some(format!("{NAME}.{table}.{row}"))
}

fn of_one_step(typical: &Typical) -> &'static str {
    if typical.has_steps() {
        "Times and counts are of the typical step."
    } else {
        "Start-up is left out, if any was found."
    }
}

fn share_column() -> Column {
    Column::new("Share", ColumnRole::Share, Some(Unit::percent()))
}

fn cut_note(shown: usize, all: usize) -> Option<String> {
    (shown < all).then(|| format!("These are {shown} of {all}. --max-stat-num N shows more."))
}

/// Says what the typical step is the mean of.
pub fn basis(run: &Run) -> String {
    let mut text = match run.source() {
        None if run.in_phase(Phase::StartUp).0.total() > 0.0 => {
            "No steps were found. This is the run after its start-up, in which under 1% of the computation was done."
                .to_owned()
        }
        None => "No steps were found. This is the whole run, with any start-up in it.".to_owned(),
        Some(source) => {
            let found = match source {
                StepSource::Markers => "The application's markers give the steps.".to_owned(),
                StepSource::Repetition(kernel) => format!("A step begins with each launch of {kernel}."),
            };
            match run.typical.steps.map_or(1, |steps| steps.count) {
                1 => format!("{found} This rests on one step only."),
                count => format!("{found} This is the mean of {count} steady steps."),
            }
        }
    };
    match (run.counted().count(), run.gpus.len()) {
        (1, 1) => {}
        (counted, all) if counted == all => text += &format!(" It is averaged over {all} GPUs."),
        (counted, all) => {
            text += &format!(" It is of {counted} of {all} GPUs, since the others have no steps or almost no work.");
        }
    }
    text
}

impl Tables {
    pub fn new(settings: Settings, rows: Option<i64>) -> Self {
        let top_count = settings.top_count as usize;
        let most_rows = rows.and_then(|rows| usize::try_from(rows).ok()).unwrap_or(usize::MAX).max(top_count);
        Self { settings, top_count, most_rows }
    }

    fn time_column(&self, title: &str) -> Column {
        Column::new(title, ColumnRole::Value, Some(self.settings.time_unit.clone()))
    }

    fn time(&self, nanoseconds: f64) -> Cell {
        Cell::number(nanoseconds / self.settings.nanoseconds_per_time_unit)
    }

    fn breakdown_columns(&self) -> Vec<Column> {
        BREAKDOWN.map(|title| self.time_column(title)).into()
    }

    fn breakdown(&self, time: &Breakdown) -> Vec<Cell> {
        let parts = [time.total()].into_iter().chain(Part::ALL.map(|part| time.of(part)));
        parts.chain([time.busy(), time.communication, time.copy]).map(|it| self.time(it)).collect()
    }

    /// `timeline.step`, or `timeline.run` where there are no steps. `rpc check` reads its first row.
    pub fn typical_step(&self, typical: &Typical, mut notes: Vec<String>) -> RichView {
        let Typical { time, gpus, steps } = typical;
        let row = |(at, measure): (usize, Option<Part>)| {
            let own = time.measure(measure);
            let mut cells = vec![self.time(own), Cell::number(time.percent(own))];
            if let Some(steps) = steps {
                let alone = || Cell::missing(MissingKind::Other, "there is only one steady step");
                cells.extend([steps.deviations.map_or_else(alone, |all| self.time(all[at])), Cell::count(steps.count)]);
            }
            cells.push(match measure {
                Some(Part::ExposedCommunication) => self.time((time.communication - own).max(0.0)),
                Some(Part::ExposedCopy) => self.time((time.copy - own).max(0.0)),
                _ => Cell::blank(),
            });
            cells.extend((*gpus > 1).then(|| Cell::count(*gpus)));
            Row { metric: Some(typical::metric(measure)), ..Row::new("", measure.map_or("Total", Part::title), cells) }
        };
        let mut columns = vec![self.time_column("Time"), share_column()];
        columns.extend(steps.iter().flat_map(|_| [self.time_column("Std Dev"), Column::value("Steps")]));
        columns.push(self.time_column("Hidden"));
        columns.extend((*gpus > 1).then(|| Column::value("GPUs")));
        if time.communication + time.copy > 0.0 {
            notes
                .push("All communication, or all copying, is its exposed time and what other work hides of it.".into());
        }
        let table = Table::new("Part", columns, MEASURES.into_iter().enumerate().map(row).collect());
        view(typical.table_id(), if steps.is_some() { "The Typical Step" } else { "The Run" }, table, notes).into()
    }

    fn of_gpus(&self, id: &str, title: &str, gpus: &[(String, Breakdown)], note: &str) -> RichView {
        let row = |(name, time): &(String, Breakdown)| Row::new("", name, self.breakdown(time));
        let rows: Vec<Row> = gpus.iter().take(self.most_rows).map(row).collect();
        let notes = [note.to_owned()].into_iter().chain(cut_note(rows.len(), gpus.len())).collect();
        view(id, title, Table::new("GPU", self.breakdown_columns(), rows), notes).with_stacked_bars(BARS)
    }

    pub fn gpus(&self, gpus: &[(String, Breakdown)]) -> RichView {
        let note = "From each GPU's first work to its last. Communication is exposed while no computation runs, and a \
                    copy while neither does.";
        self.of_gpus("gpus", "GPUs", gpus, note)
    }

    pub fn typical_of_gpus(&self, mut gpus: Vec<(String, Breakdown)>) -> RichView {
        gpus.sort_by(|a, b| a.1.exposed_communication.total_cmp(&b.1.exposed_communication));
        let note =
            "The mean of its steady steps. The least exposed communication comes first, since ranks wait for that one.";
        self.of_gpus("typical", "The Typical Step of Each GPU", &gpus, note)
    }

    pub fn missing(&self, Lost { are_graphs, count, of }: &Lost) -> RichView {
        let row =
            Row::new("", if *are_graphs { Lost::GRAPHS } else { Lost::KERNELS }, [*of, *count].map(Cell::count).into());
        let table = Table::new("Launches Of", ["Launches", "Without Kernels"].map(Column::value).into(), vec![row]);
        let note = "The launches are the host's calls, or else the dispatches' ids. A call counts neither while a graph \
                    is captured, nor after the last one whose kernel ran.";
        view("missing", "Missing Kernels", table, vec![note.into()]).into()
    }

    /// The copies of the typical step, where they are a finding.
    pub fn copies(&self, typical: &Typical, directions: &[Share]) -> RichView {
        let row = |it: &Share| Row::new("", &it.name, vec![self.time(it.nanoseconds), Cell::number(it.launches)]);
        let columns = vec![self.time_column("Time"), Column::value("Copies")];
        let table = Table::new("Direction", columns, directions.iter().map(row).collect());
        let notes = vec![format!("{} The time is the sum of their durations, hidden or not.", of_one_step(typical))];
        view("copies", "Copies", table, notes).into()
    }

    /// The slow steps, where they are a finding.
    pub fn slowest_steps(&self, run: &Run, slowest: &[(&Gpu, &Period)]) -> RichView {
        let row = |(gpu, period): &(&Gpu, &Period)| Row {
            id: String::new(),
            ..self.step_row(run, gpu, std::slice::from_ref(period))
        };
        let rows: Vec<Row> = slowest.iter().take(self.top_count.max(1)).map(row).collect();
        let mut notes = vec!["A step is slow if it takes over 1.5 times the median step of its GPU.".to_owned()];
        notes.extend(cut_note(rows.len(), slowest.len()));
        view("slow", "Slow Steps", Table::new("Step", self.step_columns(), rows), notes).into()
    }

    fn step_columns(&self) -> Vec<Column> {
        self.breakdown_columns().into_iter().chain([self.time_column("Start"), Column::label("Phase")]).collect()
    }

    fn step_row(&self, run: &Run, gpu: &Gpu, periods: &[Period]) -> Row {
        let (first, last) = (&periods[0], &periods[periods.len() - 1]);
        let steps = match first.step.zip(last.step) {
            None => BEFORE.to_owned(),
            Some((first, last)) if first == last => first.to_string(),
            Some((first, last)) => format!("{first}-{last}"),
        };
        let is_uniform = periods.iter().all(|period| period.phase == first.phase);
        let mut cells = self.breakdown(&periods.iter().map(|period| period.time).sum());
        cells.push(self.time((first.start - gpu.periods[0].start) as f64));
        cells.push(Cell::text(if is_uniform { first.phase.name() } else { "mixed" }));
        let name = if run.gpus.len() > 1 { format!("{}: {steps}", run.name_of(gpu)) } else { steps };
        Row::new(name.clone(), name, cells)
    }

    pub fn steps(&self, run: &Run) -> Option<RichView> {
        let all = || run.gpus.iter().filter(|gpu| gpu.source.is_some());
        let shown = all().count().min(self.most_rows);
        let rows_of_a_gpu = self.most_rows.checked_div(shown)?;
        let (mut rows, mut most_in_a_row) = (Vec::new(), 1);
        for gpu in all().take(shown) {
            let (before, steps) = gpu.periods.split_at(usize::from(gpu.periods[0].step.is_none()));
            let in_a_row = steps.len().div_ceil(rows_of_a_gpu);
            most_in_a_row = most_in_a_row.max(in_a_row);
            rows.extend(before.chunks(1).chain(steps.chunks(in_a_row)).map(|periods| self.step_row(run, gpu, periods)));
        }
        let mut notes =
            vec!["A step lasts until the GPU starts the next one, so the rows add up to the run.".to_owned()];
        if most_in_a_row > 1 {
            notes.push(format!("A row is the sum of up to {most_in_a_row} steps. -O timeline.rows=N shows more rows."));
        }
        Some(view("steps", "Steps", Table::new("Step", self.step_columns(), rows), notes).with_stacked_bars(BARS))
    }

    pub fn families(&self, typical: &Typical, families: &[Share]) -> Option<RichView> {
        let all: f64 = families.iter().map(|family| family.nanoseconds).sum();
        let row = |Share { name, nanoseconds, launches, largest }: &Share| {
            let share = Cell::number(100.0 * nanoseconds / all);
            Row::new(
                "",
                name,
                vec![
                    share,
                    self.time(*nanoseconds),
                    Cell::number(*launches),
                    Cell::text_or_blank(Some(largest).filter(|it| !it.is_empty())),
                ],
            )
        };
        let columns =
            vec![share_column(), self.time_column("Time"), Column::value("Launches"), Column::label("Largest")];
        let table = Table::new("Family", columns, families.iter().map(row).collect());
        let notes = vec![format!("{} Work that overlaps counts in full.", of_one_step(typical))];
        (!families.is_empty()).then(|| view("families", "Kernel Families", table, notes).into())
    }

    pub fn gaps(&self, run: &Run, gaps: &Gaps) -> Vec<RichView> {
        let mut views = Vec::new();
        let cause = |Idleness { cause, nanoseconds, gaps, place }: &Idleness| {
            let share = Cell::number(100.0 * nanoseconds / run.typical.time.idle);
            let place = Cell::text_or_blank(place.as_ref().map(|(place, _)| place));
            Row::new("", cause.title(), vec![share, self.time(*nanoseconds), Cell::number(*gaps), place])
        };
        if !gaps.causes.is_empty() {
            let columns =
                vec![share_column(), self.time_column("Time"), Column::value("Gaps"), Column::label("Most In")];
            let table = Table::new("Cause", columns, gaps.causes.iter().map(cause).collect());
            let mut notes = vec![of_one_step(&run.typical).to_owned()];
            notes.extend(gaps.causes.iter().map(|it| format!("{}: {}.", it.cause.title(), it.cause.definition())));
            views.push(view("idle", "Idle Time by Cause", table, notes).into());
        }
        let large = |(at, gap): (usize, &LargeGap)| {
            let gpu = &run.gpus[gap.gpu];
            let cells = vec![
                self.time(gap.nanoseconds),
                self.time((gap.start - gpu.periods[0].start) as f64),
                gpu.period_at(gap.start).step.map_or_else(Cell::blank, Cell::count),
                Cell::text(gap.cause.title()),
                Cell::text_or_blank(gap.place.as_ref()),
                Cell::text(&gap.next),
            ];
            Row::new(at.to_string(), run.name_of(gpu), cells)
        };
        if !gaps.largest.is_empty() {
            let mut columns = vec![self.time_column("Time"), self.time_column("Start"), Column::value("Step")];
            columns.extend(["Cause", "Host In", "Next"].map(Column::label));
            let table = Table::new("GPU", columns, gaps.largest.iter().enumerate().map(large).collect());
            let notes = vec!["Start-up is left out. Start counts from the GPU's first work.".into()];
            views.push(view("gaps", "Largest Gaps", table, notes).into());
        }
        views
    }

    pub fn launches(&self, launches: &Launches) -> Option<RichView> {
        let row = |calls: &Calls| {
            let mut cells = vec![Cell::count(calls.count as u64), Cell::number(calls.events)];
            cells
                .extend([calls.host_time, calls.span, calls.median_delay, calls.longest_delay].map(|it| self.time(it)));
            Row::new("", &calls.name, cells)
        };
        let mut columns = vec![Column::value("Calls"), Column::value("Work Each")];
        columns.extend(["Host Time", "GPU Span", "Median Delay", "Max Delay"].map(|title| self.time_column(title)));
        let notes = vec![
            "Of all steady steps, with times for one call. A graph's replay is one call with many kernels.".into(),
            "The delay lasts from a call's end to the start of its work. A long one means that the host is ahead."
                .into(),
        ];
        let table = Table::new("Call", columns, launches.calls.iter().map(row).collect());
        (!launches.calls.is_empty()).then(|| view("launches", "Launches", table, notes).into())
    }

    fn collective_row(&self, at: usize, kind: &Kind, clocks_disagree: bool) -> Row {
        let unknown = |what: &str| Cell::missing(MissingKind::FactUnknown, format!("the trace does not give {what}"));
        let latency = kind.latency / kind.count as f64;
        let bandwidth = |factor: Option<f64>| match (kind.bytes, factor) {
            (None, _) => unknown("its size"),
            (_, None) => unknown("its kind or its number of ranks"),
            (Some(bytes), Some(factor)) => Cell::number(factor * bytes as f64 / latency),
        };
        let skew = |nanoseconds: f64| match kind.compared {
            0 if clocks_disagree => Cell::missing(MissingKind::Other, "the ranks' clocks disagree"),
            0 => Cell::missing(MissingKind::Other, "no other rank's part in it is known"),
            _ => self.time(nanoseconds),
        };
        let cells = vec![
            Cell::text_or_blank(kind.group.as_ref()),
            kind.bytes.map_or_else(|| unknown("its size"), Cell::count),
            Cell::count(kind.count),
            self.time(latency),
            bandwidth(Some(1.0)),
            bandwidth(kind.bus_factor),
            skew(kind.start_skew / kind.compared as f64),
            skew(kind.longest_start_skew),
            skew(kind.end_skew / kind.compared as f64),
        ];
        Row::new(at.to_string(), &kind.name, cells)
    }

    pub fn collectives(&self, run: &Run, all: &Collectives) -> Vec<RichView> {
        if all.kinds.is_empty() {
            return Vec::new();
        }
        let row = |(at, kind)| self.collective_row(at, kind, all.clocks_disagree);
        let rows: Vec<Row> = all.kinds.iter().enumerate().take(self.top_count).map(row).collect();
        let bandwidth = |title| Column::new(title, ColumnRole::Value, Some(Unit::new(UnitKind::Bandwidth, "GB/s")));
        let size = Column::new("Size", ColumnRole::Value, Some(Unit::new(UnitKind::Bytes, "Bytes")));
        let mut columns = vec![Column::label("Group"), size, Column::value("Count"), self.time_column("Latency")];
        columns.extend(["Bandwidth", "Bus Bandwidth"].map(bandwidth));
        columns.extend(["Start Skew", "Max Start Skew", "End Skew"].map(|title| self.time_column(title)));
        let mut notes =
            vec!["Means over the steady steps. Latency is the shortest duration among the ranks.".to_owned()];
        if all.lacks_ranks || all.waiting.is_empty() {
            notes.push("Not all ranks are known, so a latency may include waiting, and a bandwidth be too low.".into());
        }
        if !all.unpaired.is_empty() {
            let groups = counted(all.unpaired.len(), "group");
            notes.push(format!("In {groups} the ranks recorded different collectives, so each rank's count alone."));
        }
        notes.extend(cut_note(rows.len(), all.kinds.len()));
        let mut views = vec![view("collectives", "Collectives", Table::new("Collective", columns, rows), notes).into()];
        views.extend((!all.waiting.is_empty()).then(|| self.waits(run, all)));
        views
    }

    fn waits(&self, run: &Run, all: &Collectives) -> RichView {
        let name = |gpu: usize| run.name_of(&run.gpus[gpu]);
        let row = |(&gpu, waiting): (&usize, &Waiting)| {
            let most = waiting.waited_for.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(&other, _)| name(other));
            let counts = [waiting.collectives, waiting.last].map(Cell::count);
            let cells = [self.time(waiting.nanoseconds())].into_iter().chain(counts).chain([Cell::text_or_blank(most)]);
            Row::new(gpu.to_string(), name(gpu), cells.collect())
        };
        let mut gpus: Vec<_> = all.waiting.iter().collect();
        gpus.sort_by(|a, b| a.1.nanoseconds().total_cmp(&b.1.nanoseconds()));
        let rows: Vec<Row> = gpus.into_iter().take(self.most_rows).map(row).collect();
        let mut columns = vec![self.time_column("Wait"), Column::value("Collectives"), Column::value("Arrived Last")];
        columns.push(Column::label("Waits Most For"));
        let mut notes = vec![
            "A wait lasts from a GPU's start of a collective to the last one's. These are sums over the steady steps. \
 The GPU that waits least holds the others up."
                .to_owned(),
        ];
        if all.clocks_disagree {
            notes.push("The ranks' clocks disagree, so a wait is a collective's duration beyond the shortest.".into());
        }
        notes.extend(cut_note(rows.len(), all.waiting.len()));
        view("waits", "Who Waits for Whom", Table::new("GPU", columns, rows), notes).into()
    }
}
