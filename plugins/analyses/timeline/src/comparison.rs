//! Holds the typical steps of two runs against each other: which part changed, and which work accounts for it.

use std::collections::BTreeMap;

use rpc_changes::{Change, Sample};
use rpc_plugin_api::data::Settings;
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Finding, FindingKind, Row, Table, View};

use crate::NAME;
use crate::breakdown::{Breakdown, Part};
use crate::families::{self, Share};
use crate::kept::Kept;
use crate::run::Run;
use crate::typical::Typical;
use crate::wording::{listed, time, time_evidence};

/// Two runs of the same program often differ by less.
const LEAST_PERCENT: f64 = 1.0;
/// What makes up less than this share of the change is not named.
const LEAST_NAMED: f64 = 0.1;
const MOST_NAMED: usize = 3;

/// What is kept of a run, so that only one is in memory at a time.
pub struct Side {
    path: String,
    has_steps: bool,
    typical: Breakdown,
    total: Sample,
    families: Vec<Share>,
    operators: Vec<Share>,
}

impl Side {
    fn new(path: String, typical: &Typical, families: Vec<Share>, operators: Vec<Share>) -> Self {
        let deviation = typical.steps.and_then(|steps| Some(steps.deviations?[0]));
        let count = typical.steps.map_or(1, |steps| steps.count);
        let total = Sample { cell: Cell::number(typical.time.total()), deviation, count };
        Self { path, has_steps: typical.has_steps(), typical: typical.time, total, families, operators }
    }

    pub fn of(path: String, run: &Run) -> Self {
        Self::new(path, &run.typical, families::by_family(run), families::by_operator(run))
    }

    pub fn of_kept(path: String, kept: Kept) -> Self {
        Self::new(path, &kept.typical, kept.families, Vec::new())
    }

    /// As in `2.00 ms over 9 steps, with a standard deviation of 10.0 µs`.
    fn total_in_words(&self) -> String {
        let (total, steps) = (time(self.typical.total()), counted(self.total.count, "step"));
        match self.total.deviation {
            Some(deviation) => format!("{total} over {steps}, with a standard deviation of {}", time(deviation)),
            None => total,
        }
    }
}

struct Moved {
    name: String,
    old: f64,
    new: f64,
}

impl Moved {
    fn by(&self) -> f64 {
        self.new - self.old
    }
}

/// The largest change first. What a run lacks takes no time in it.
fn paired(old: &[Share], new: &[Share]) -> Vec<Moved> {
    // A run that recorded no operators would seem to have lost them all.
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let mut times = BTreeMap::<&str, [f64; 2]>::new();
    for (side, shares) in [old, new].into_iter().enumerate() {
        shares.iter().for_each(|share| times.entry(&share.name).or_default()[side] = share.nanoseconds);
    }
    let mut all: Vec<_> = times.into_iter().map(|(name, [old, new])| Moved { name: name.into(), old, new }).collect();
    all.sort_by(|a, b| b.by().abs().total_cmp(&a.by().abs()));
    all
}

/// Those that moved by at least `least`, as in `gemm (+2.10 ms)`.
fn named(all: &[Moved], least: f64) -> Option<String> {
    let mut notable: Vec<&Moved> = all.iter().filter(|moved| moved.by().abs() >= least).collect();
    notable.sort_by(|a, b| b.by().abs().total_cmp(&a.by().abs()));
    let text = |moved: &&Moved| {
        format!("{} ({}{})", moved.name, if moved.by() > 0.0 { '+' } else { '-' }, time(moved.by().abs()))
    };
    (!notable.is_empty()).then(|| listed(notable.iter().take(MOST_NAMED).map(text)))
}

fn table(name_title: &str, all: &[Moved], settings: &Settings) -> Body {
    let time_column = |title| Column::new(title, ColumnRole::Value, Some(settings.time_unit.clone()));
    let mut columns = Vec::from(["Baseline", "New", "Change"].map(time_column));
    columns.push(Column::new("Relative Change", ColumnRole::Value, Some(Unit::percent())));
    let row = |(at, moved): (usize, &Moved)| {
        let times = [moved.old, moved.new, moved.by()].map(|it| Cell::number(it / settings.nanoseconds_per_time_unit));
        let percent = if moved.old > 0.0 { Cell::number(100.0 * moved.by() / moved.old) } else { Cell::blank() };
        Row::new(at.to_string(), &moved.name, times.into_iter().chain([percent]).collect())
    };
    Body::Table(Table::new(name_title, columns, all.iter().enumerate().map(row).collect()))
}

pub fn views(number: usize, old: &Side, new: &Side, settings: &Settings) -> Vec<RichView> {
    let section = format!("Comparison: {} → {}", old.path, new.path);
    let view = |id: &str, title: &str, body| View::new(format!("{NAME}-{number}.{id}"), title, &section, body);
    if old.has_steps != new.has_steps {
        let without = if old.has_steps { &new.path } else { &old.path };
        let detail = "Name the range or kernel that begins each step with -O timeline.step=TEXT.";
        let found = Finding::new("steps-not-compared", FindingKind::Note, detail);
        return vec![
            view("step", &format!("Steps are not compared, since {without} has none"), Body::Finding(found)).into(),
        ];
    }
    let Some(change) = Change::between(&old.total, &new.total) else { return Vec::new() };
    let part = |part: Part| Moved { name: part.noun().into(), old: old.typical.of(part), new: new.typical.of(part) };
    let parts = Part::ALL.map(part);
    let (families, operators) = (paired(&old.families, &new.families), paired(&old.operators, &new.operators));

    let whole = if old.has_steps { "A step" } else { "The run" };
    let is_real = !change.is_within_noise() && change.exceeds_percent(LEAST_PERCENT);
    let least = (LEAST_NAMED * change.absolute().abs()).max(LEAST_PERCENT / 100.0 * change.old);
    let (rule, title) = if is_real {
        let (rule, way) = if change.absolute() > 0.0 { ("step-slower", "more") } else { ("step-faster", "less") };
        let percent = change.percent().unwrap_or(0.0).abs();
        (rule, format!("{whole} takes {percent:.1}% {way} time: {} instead of {}", time(change.new), time(change.old)))
    } else {
        ("step-unchanged", format!("{whole} shows no clear change: {} against {}", time(change.new), time(change.old)))
    };
    let mut sentences = Vec::new();
    if change.noise.is_none() {
        sentences.push("There are too few steps to tell this from noise.".to_owned());
    }
    if is_real {
        sentences.extend(named(&parts, least).map(|parts| format!("The change is in {parts}.")));
        sentences.extend(named(&families, least).map(|families| format!("By family: {families}.")));
        sentences.extend(named(&operators, least).map(|operators| format!("By operator: {operators}.")));
    }
    let mut found = Finding::new(rule, FindingKind::Change, sentences.join(" "));
    found.evidence = vec![time_evidence(format!("{whole} was"), change.old), time_evidence("now", change.new)];
    found.evidence.extend(change.noise.map(|noise| time_evidence("noise", noise)));
    found.evidence.iter_mut().for_each(|evidence| evidence.row = Some(format!("{NAME}-{number}.parts")));

    let mut views = vec![View { summary: true, ..view("step", &title, Body::Finding(found)) }];
    let title = if old.has_steps { "Parts of the Typical Step" } else { "Parts of the Run" };
    let mut notes = vec![format!(
        "The baseline's add up to {}. The new ones add up to {}.",
        old.total_in_words(),
        new.total_in_words()
    )];
    notes.extend(change.noise.map(|_| {
        "With no real change, 99 differences in 100 are smaller than the noise. It is Student's t times the \
 standard error of the difference."
            .to_owned()
    }));
    views.push(View { notes, ..view("parts", title, table("Part", &parts, settings)) });
    for (id, title, name_title, all) in
        [("families", "Kernel Families", "Family", families), ("operators", "Operators", "Operator", operators)]
    {
        let shown = &all[..all.len().min(settings.top_count as usize)];
        let notes = vec!["The largest changes first. Work that overlaps counts in full.".to_owned()];
        views.extend((!all.is_empty()).then(|| View { notes, ..view(id, title, table(name_title, shown, settings)) }));
    }
    views.into_iter().map(RichView::from).collect()
}
