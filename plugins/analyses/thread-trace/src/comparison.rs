//! Two traces of a kernel, by source line and by kind of instruction.
//!
//! The traced compute units need not get the same number of waves twice, so everything is compared for one wave.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::Workload;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, Evidence, Finding, FindingKind, Row, Table, View};
use rpc_sampled_code::{Line, Sources};

use crate::NAME;
use crate::line_pairs::{TracedLine, partners};
use crate::tables::{NO_LINE, percentage};
use crate::trace::{Heading, Step, Trace};
use crate::wording::{kind, percent};

type LineWithSteps = (Option<Line>, Vec<usize>);

const NAMED: usize = 2;

/// Each later workload against the first.
pub fn views(workloads: &[Workload], rows: usize) -> Vec<View> {
    let [baseline, later @ ..] = workloads else { return Vec::new() };
    if later.is_empty() {
        return Vec::new();
    }
    let (old_traces, old_sources, mut views) = (first_of_each_kernel(baseline), Sources::of(baseline), Vec::new());
    for (number, workload) in (1..).zip(later) {
        let (new_traces, new_sources) = (first_of_each_kernel(workload), Sources::of(workload));
        let section = format!("Comparison: {} → {}", baseline.info().path, workload.info().path);
        let is_one_pair = old_traces.len() == 1 && new_traces.len() == 1;
        let pairs = new_traces.iter().filter_map(|new| {
            Some((old_traces.iter().find(|old| is_one_pair || old.kernel_name == new.kernel_name)?, new))
        });
        let before = views.len();
        for (place, (old, new)) in pairs.take(rows).enumerate() {
            let id = if place == 0 { format!("{NAME}-{number}") } else { format!("{NAME}-{number}-{}", place + 1) };
            let sides = [Side::new(old, &old_sources), Side::new(new, &new_sources)];
            views.extend(Pair { id, section: &section, sides }.views(rows));
        }
        if views.len() == before {
            let detail = "Traces are paired by their kernels' names. Select one kernel of each workload with -k.";
            let finding = Body::Finding(Finding::new("no-common-trace", FindingKind::Note, detail));
            views.push(View::new(format!("{NAME}-{number}"), "No kernel has a thread trace in both", section, finding));
        }
    }
    views
}

fn first_of_each_kernel(workload: &Workload) -> Vec<Trace> {
    let mut headings = Heading::selected(workload);
    headings.dedup_by(|a, b| a.kernel.is_some() && a.kernel == b.kernel);
    headings.iter().map(|heading| Trace::read(workload, heading)).collect()
}

pub struct Side<'a> {
    trace: &'a Trace,
    sources: &'a Sources<'a>,
    waves: f64,
}

/// What a line or a kind has in each trace, for one wave.
#[derive(Default)]
struct Entry {
    names: [Option<String>; 2],
    text: Option<String>,
    hits: [f64; 2],
    latency: [f64; 2],
}

impl Entry {
    fn change(&self) -> f64 {
        self.latency[1] - self.latency[0]
    }

    fn name(&self) -> String {
        match &self.names {
            [Some(old), Some(new)] if old != new => format!("{old} → {new}"),
            [Some(old), None] => format!("{old}, gone"),
            [None, Some(new)] => format!("{new}, new"),
            [_, new] => new.clone().unwrap_or_default(),
        }
    }
}

impl<'a> Side<'a> {
    pub fn new(trace: &'a Trace, sources: &'a Sources<'a>) -> Self {
        Self { trace, sources, waves: trace.wave_count().max(1) as f64 }
    }

    fn per_wave(&self, steps: &[usize]) -> (f64, f64) {
        let totals = self.trace.totals_of(steps);
        (totals.hits as f64 / self.waves, totals.latency as f64 / self.waves)
    }

    /// The lines that ran with their steps, by the name of their file. Code without a line is line 0 of no file.
    fn files(&self) -> BTreeMap<&str, Vec<LineWithSteps>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for (line, steps) in self.trace.grouped(|step| step.line) {
            let name = line.and_then(|line| self.sources.path(line.source).rsplit('/').next()).unwrap_or_default();
            files.entry(name).or_default().push((line, steps));
        }
        files
    }

    fn traced(&self, (line, steps): &(Option<Line>, Vec<usize>)) -> TracedLine<'_> {
        let mut hits = BTreeMap::new();
        for step in steps.iter().map(|&at| &self.trace.steps[at]) {
            *hits.entry(step.mnemonic()).or_default() += step.totals.hits as f64 / self.waves;
        }
        let text = line.and_then(|line| self.sources.text(line)).map(str::trim);
        TracedLine { number: line.map_or(0, |line| line.number), text, hits }
    }
}

pub struct Pair<'a> {
    pub id: String,
    pub section: &'a str,
    pub sides: [Side<'a>; 2],
}

fn more_or_less([old, new]: [f64; 2], less: &str) -> String {
    match 100.0 * (new / old - 1.0) {
        change if !change.is_finite() => "more".into(),
        change if change.abs() < 0.05 => "the same".into(),
        change => format!("{} {}", percent(change.abs()), if change > 0.0 { "more" } else { less }),
    }
}

/// The largest change first.
fn by_change(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| b.change().abs().total_cmp(&a.change().abs()));
    entries
}

impl Pair<'_> {
    pub fn views(&self, rows: usize) -> Vec<View> {
        let (lines, kinds) = (self.lines(), self.kinds());
        let mut views = vec![self.finding(&lines, &kinds)];
        if !lines.is_empty() {
            let mut view = self.table(["lines", "Source Line", "Source"], &lines[..rows.min(lines.len())]);
            let has_moved = |entry: &Entry| matches!(&entry.names, [Some(old), Some(new)] if old != new);
            let note = "A line with two numbers has moved. It was found by its text, or else by its instructions.";
            view.notes.extend(lines.iter().take(rows).any(has_moved).then(|| note.to_owned()));
            views.push(view);
        }
        views.push(self.table(["kinds", "Kind of Instruction", "Kind"], &kinds));
        views
    }

    /// Empty unless both have lines.
    fn lines(&self) -> Vec<Entry> {
        if !self.sides.iter().all(|side| side.trace.has_lines()) {
            return Vec::new();
        }
        let (files, mut entries) = (self.sides.each_ref().map(Side::files), Vec::new());
        for name in BTreeSet::from_iter(files.iter().flat_map(BTreeMap::keys)) {
            let lines = files.each_ref().map(|files| files.get(name).map_or(&[][..], Vec::as_slice));
            let traced = [0, 1].map(|at| Vec::from_iter(lines[at].iter().map(|line| self.sides[at].traced(line))));
            let partners = partners(&traced[0], &traced[1]);
            let paired = BTreeSet::from_iter(partners.iter().flatten().copied());
            let gone = (0..lines[0].len()).filter(|old| !paired.contains(old)).map(|old| [Some(old), None]);
            for positions in partners.iter().zip(0..).map(|(&old, new)| [old, Some(new)]).chain(gone) {
                let mut entry = Entry::default();
                for (at, position) in (0..2).filter_map(|at| Some((at, positions[at]?))) {
                    let (side, (line, steps)) = (&self.sides[at], &lines[at][position]);
                    (entry.hits[at], entry.latency[at]) = side.per_wave(steps);
                    entry.names[at] = Some(line.map_or_else(|| NO_LINE.to_owned(), |line| side.sources.label(line)));
                    entry.text = traced[at][position].text.map(str::to_owned);
                }
                entries.push(entry);
            }
        }
        by_change(entries)
    }

    fn kinds(&self) -> Vec<Entry> {
        let mut entries = BTreeMap::<String, Entry>::new();
        for (at, side) in self.sides.iter().enumerate() {
            for (kind, steps) in side.trace.grouped(kind) {
                let entry = entries.entry(kind.clone()).or_default();
                (entry.hits[at], entry.latency[at]) = side.per_wave(&steps);
                entry.names[at] = Some(kind);
            }
        }
        by_change(entries.into_values().collect())
    }

    fn table(&self, [id, subject, name_title]: [&str; 3], entries: &[Entry]) -> View {
        let has_texts = entries.iter().any(|entry| entry.text.is_some());
        let values = ["Hits Before", "Hits After", "Latency Before", "Latency After", "Difference"].map(Column::value);
        let columns =
            has_texts.then(|| Column::label("Source Line")).into_iter().chain(values).chain([percentage("Change")]);
        let row = |entry: &Entry| {
            let text = has_texts.then(|| entry.text.clone().map_or_else(Cell::blank, Cell::text));
            let values = entry.hits.into_iter().chain(entry.latency).chain([entry.change()]).map(Cell::number);
            let change = (entry.latency[0] > 0.0).then(|| Cell::number(100.0 * entry.change() / entry.latency[0]));
            Row::new(
                "",
                entry.name(),
                text.into_iter().chain(values).chain([change.unwrap_or_else(Cell::blank)]).collect(),
            )
        };
        let table = Table::new(name_title, columns.collect(), entries.iter().map(row).collect());
        let title = format!("One Wave of {}, by {subject}", self.sides[1].trace.short_name());
        View::new(format!("{}.{id}", self.id), title, self.section, Body::Table(table))
    }

    fn finding(&self, lines: &[Entry], kinds: &[Entry]) -> View {
        let [old, new] = &self.sides;
        let both = |of: &dyn Fn(&Side) -> f64| [of(old), of(new)];
        let latency = both(&|side| side.trace.totals().latency as f64 / side.waves);
        // More waves on a SIMD make each slower, so the SIMD's own time is the better measure.
        let of_simd = old.trace.simd_cycles().zip(new.trace.simd_cycles()).map(|(a, b)| [a / old.waves, b / new.waves]);
        let (measure, cycles) = of_simd.map_or(("latency", latency), |cycles| ("SIMD time", cycles));
        let title = format!(
            "In the thread traces, a wave of {} takes {} {}",
            new.trace.short_name(),
            more_or_less(cycles, "less"),
            measure
        );
        let named = |entries: &[Entry]| {
            let changed = entries.iter().take(NAMED).filter(|entry| entry.change() != 0.0);
            let names: Vec<_> =
                changed.map(|entry| format!("{} ({:+.0} cycles)", entry.name(), entry.change())).collect();
            (!names.is_empty()).then(|| names.join(" and "))
        };
        let mut sentences =
            Vec::from_iter(named(kinds).map(|names| format!("By kind, its latency changed most in {names}.")));
        sentences.extend(named(lines).map(|names| format!("By line, it changed most at {names}.")));
        if lines.is_empty() {
            sentences.push("Lines cannot be compared, because a trace has none.".into());
        }
        if old.waves != new.waves {
            let totals = more_or_less(both(&|side| side.trace.totals().latency as f64), "less");
            let waves = counted(new.waves, "wave");
            sentences
                .push(format!("The traces hold {} and {waves}. Over all waves, the latency is {totals}.", old.waves));
        }
        let matrix_work = |step: &Step| step.totals.hits as f64 * f64::from(step.matrix_cycles.unwrap_or(0));
        let work = both(&|side| side.trace.steps.iter().map(matrix_work).sum::<f64>() / side.waves);
        sentences.push(match more_or_less(work, "less").as_str() {
            _ if work.contains(&0.0) => "This holds for the kernel only if both launches have as many waves.".into(),
            "the same" => "A wave does the same matrix work in both.".into(),
            other => format!("A wave now does {other} matrix work, so compare the kernels' durations too."),
        });
        let mut finding = Finding::new("cycles-per-wave", FindingKind::Change, sentences.join(" "));
        for ((when, cycles), Side { waves, .. }) in ["Before", "After"].into_iter().zip(cycles).zip(&self.sides) {
            let evidence = Evidence::new(format!("Cycles per Wave {when}"), Cell::count(cycles.round() as u64), None);
            finding.cite(evidence, format!("{:.0} cycles of {measure} / {}", cycles * waves, counted(waves, "wave")));
        }
        let body = Body::Finding(finding);
        View { summary: true, ..View::new(format!("{}.waves", self.id), title, self.section, body) }
    }
}
