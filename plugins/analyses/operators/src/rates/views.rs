//! The operators' rates against the pack's peaks, as a table and on a roofline.

use rpc_plugin_api::data::{GroupBy, Query, Selection, Settings};
use rpc_plugin_api::rooflines::{Roof, RoofKind};
use rpc_plugin_api::values::{Cell, MissingKind, Statistic, Unit, UnitKind};
use rpc_plugin_api::views::{
    Axis, Body, Column, ColumnRole, Line, Point, Position, Reading, Row, Scatter, Table, View,
};
use rpc_plugin_api::{Result, Workload};

use super::Rate;
use crate::SECTION;

const MODELLED: &str = "Modelled from the tensors' shapes, and not counted. Bytes count each tensor once.";
const ABOVE_THE_ROOF: &str = "above the roof: a cache served its data, or it did less work than its shapes say";

/// A roof's name, and its theoretical rate in a nanosecond or the reason why there is none.
#[derive(Clone)]
struct Peak {
    name: String,
    rate: Cell,
}

impl Peak {
    fn known(&self) -> Option<f64> {
        self.rate.as_number().filter(|rate| *rate > 0.0)
    }
}

struct Peaks(Vec<(Roof, Cell)>);

impl Peaks {
    fn read(workload: &Workload) -> Result<Self> {
        let roofs: Vec<Roof> = workload.roofs().into_iter().filter(|roof| roof.metrics.is_some()).collect();
        if roofs.is_empty() {
            return Ok(Self(Vec::new()));
        }
        let metrics = roofs.iter().flat_map(|roof| &roof.metrics).map(|it| it.rate.clone()).collect();
        let query =
            Query { metrics, statistics: vec![Statistic::Peak], selection: Selection::All, group_by: GroupBy::Nothing };
        let cells = workload.evaluate(&query)?.into_iter().take(1).flat_map(|group| group.cells).flatten();
        Ok(Self(roofs.into_iter().zip(cells).collect()))
    }

    fn first(&self, what: &str, tests: &[&dyn Fn(&RoofKind) -> bool]) -> Peak {
        let found = tests.iter().find_map(|test| self.0.iter().find(|(roof, _)| test(&roof.kind)));
        let lacking = || {
            let reason = if self.0.is_empty() { "this GPU".to_owned() } else { format!("{what} on this GPU") };
            Cell::missing(MissingKind::Unavailable, format!("no pack gives the peak of {reason}"))
        };
        let rate = found.map(|(_, rate)| rate.clone()).filter(|rate| *rate != Cell::blank());
        Peak { name: found.map_or(what, |(roof, _)| &roof.name).to_owned(), rate: rate.unwrap_or_else(lacking) }
    }

    /// A pack lists its levels from the device's memory inwards.
    fn memory(&self) -> Peak {
        self.first("memory", &[&|kind| matches!(kind, RoofKind::Memory)])
    }

    fn arithmetic(&self, rate: &Rate) -> Peak {
        let own = rate.work.data_type.name;
        let is = |kind: &RoofKind, data_type: &str, pipe: &str| matches!(kind, RoofKind::Arithmetic(it) if it.data_type == data_type && it.pipe == pipe);
        if !rate.model.is_of_matrices() {
            // PyTorch computes elementwise operators of smaller types in single precision.
            let data_type = if own == "FP64" { own } else { "FP32" };
            return self.first(data_type, &[&|kind| is(kind, data_type, "vector")]);
        }
        // Every GPU with matrix cores has them for the small types, so there the vector peak would be no limit.
        let is_wide = matches!(own, "FP32" | "FP64");
        self.first(own, &[&|kind| is(kind, own, "matrix"), &|kind| is_wide && is(kind, own, "vector")])
    }
}

struct Held<'a> {
    rate: &'a Rate,
    arithmetic: Peak,
    /// The least time of all its calls, and whether memory sets it.
    at_roof: Option<(f64, bool)>,
}

impl Held<'_> {
    fn name(&self) -> String {
        format!("{} {} {}", self.rate.operator, self.rate.work.data_type.name, self.rate.work.shape)
    }

    /// Of all its calls, in a nanosecond.
    fn speed(&self, amount: f64) -> f64 {
        amount * self.rate.count as f64 / self.rate.nanoseconds
    }

    fn saving(&self) -> Option<f64> {
        self.at_roof.map(|(least, _)| (self.rate.nanoseconds - least).max(0.0))
    }
}

fn rate_unit() -> Unit {
    Unit::new(UnitKind::Rate, "GFLOP/s")
}

fn bandwidth_unit() -> Unit {
    Unit::new(UnitKind::Bandwidth, "GB/s")
}

fn row(at: usize, held: &Held, memory: &Peak, settings: &Settings) -> Row {
    let Rate { work, count, nanoseconds, .. } = held.rate;
    let time = |nanoseconds: f64| Cell::number(nanoseconds / settings.nanoseconds_per_time_unit);
    let percent = |value: f64| Cell { flag: (value > 100.0).then(|| ABOVE_THE_ROOF.to_owned()), ..Cell::number(value) };
    let of_peak = |amount: f64, peak: &Peak| match peak.rate.as_number() {
        Some(rate) => percent(100.0 * held.speed(amount) / rate),
        None => peak.rate.clone(),
    };
    let unknown = || if memory.known().is_some() { of_peak(0.0, &held.arithmetic) } else { of_peak(0.0, memory) };
    let limit = |(_, is_memory)| Cell::text(if is_memory { &memory.name } else { &held.arithmetic.name });
    let mut cells = vec![
        held.saving().map_or_else(unknown, time),
        time(*nanoseconds),
        Cell::count(*count),
        held.at_roof.map_or_else(unknown, limit),
        Cell::number(held.speed(work.flops)),
        of_peak(work.flops, &held.arithmetic),
        Cell::number(held.speed(work.bytes)),
        of_peak(work.bytes, memory),
        Cell::count(work.flops.round() as u64),
        Cell::count(work.bytes.round() as u64),
    ];
    cells.extend(work.sides.map_or_else(|| [(); 3].map(|()| Cell::blank()), |sides| sides.map(Cell::count)));
    Row::new(at.to_string(), held.name(), cells)
}

fn table(shown: &[Held], of: usize, memory: &Peak, settings: &Settings) -> View {
    let value = |title: &str, unit: Option<Unit>| Column::new(title, ColumnRole::Value, unit);
    let time = |title: &str| value(title, Some(settings.time_unit.clone()));
    let mut columns = vec![
        time("Saving"),
        time("Time"),
        value("Count", None),
        Column::label("Roof"),
        value("Rate", Some(rate_unit())),
        value("Percent of Peak", Some(Unit::percent())),
        value("Bandwidth", Some(bandwidth_unit())),
        value("Percent of Peak Bandwidth", Some(Unit::percent())),
    ];
    columns.extend(["FLOPs", "Bytes", "M", "N", "K"].map(|title| value(title, None)));
    let rows = shown.iter().enumerate().map(|(at, held)| row(at, held, memory, settings)).collect();
    let mut notes = vec![
        format!("{MODELLED} FLOPs and Bytes are of one call, and times of all calls."),
        "Saving is the time beyond that at the theoretical roof, which no kernel reaches in full.".to_owned(),
    ];
    notes.extend(
        (shown.len() < of).then(|| format!("These are the top {} of {of}. --max-stat-num N shows more.", shown.len())),
    );
    let body = Body::Table(Table::new("Operator", columns, rows));
    View { notes, ..View::new("operators.rates", "Operators Against the Hardware's Limit", SECTION, body) }
}

/// None unless some operator has both of its roofs.
fn roofline(shown: &[Held], memory: &Peak, all_nanoseconds: f64) -> Option<View> {
    let reading = |label: &str, value: f64, unit: Unit| Reading {
        label: label.into(),
        metric: None,
        cell: Cell::number(value),
        unit: Some(unit),
        decimals: None,
    };
    let placed = || shown.iter().filter(|held| held.at_roof.is_some() && held.rate.work.flops > 0.0);
    let point = |held: &Held| {
        let Rate { work, nanoseconds, .. } = held.rate;
        let at = Position { x: work.flops / work.bytes, y: held.speed(work.flops) };
        Point {
            label: format!("{} (modelled)", held.name()),
            kernel: None,
            at,
            came_from: None,
            weight: nanoseconds / all_nanoseconds,
            tags: Vec::new(),
            primary: true,
            readings: vec![reading("Modelled rate", at.y, rate_unit())],
        }
    };
    let points: Vec<Point> = placed().map(point).collect();
    let mut roofs: Vec<(&str, f64)> =
        placed().filter_map(|it| Some((&*it.arithmetic.name, it.arithmetic.known()?))).collect();
    roofs.sort_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(b.0)));
    roofs.dedup();
    let (bandwidth, top) = (memory.known()?, roofs.last()?.1);
    let marks = || points.iter().map(|point| point.at.x).chain(roofs.iter().map(|(_, rate)| rate / bandwidth));
    let (left, right) = (marks().reduce(f64::min)? / 2.0, marks().reduce(f64::max)? * 2.0);
    let line = |label: &str, through: [(f64, f64); 2], peak: Reading| Line {
        label: label.into(),
        through: through.map(|(x, y)| Position { x, y }).into(),
        tags: Vec::new(),
        dashed: true,
        readings: vec![peak],
    };
    let slope = [(left, left * bandwidth), (top / bandwidth, top)];
    let mut lines = vec![line(&memory.name, slope, reading("Theoretical", bandwidth, bandwidth_unit()))];
    lines.extend(roofs.iter().map(|&(name, rate)| {
        line(name, [(rate / bandwidth, rate), (right, rate)], reading("Theoretical", rate, rate_unit()))
    }));
    let axis = |title: &str, unit| Axis { title: title.into(), unit: Some(unit), logarithmic: true };
    let x = axis("Arithmetic intensity", Unit::new(UnitKind::Ratio, "FLOPs/Byte"));
    let body = Body::Scatter(Scatter { x, y: axis("Performance", rate_unit()), facets: Vec::new(), points, lines });
    Some(View {
        notes: vec![MODELLED.into()],
        ..View::new("operators.roofline", "Operators on the Roofline (Modelled)", SECTION, body)
    })
}

/// By the time that reaching the roof would save, and where that is unknown by time.
pub(super) fn of(workload: &Workload, settings: &Settings, rates: &[Rate]) -> Result<Vec<View>> {
    let peaks = Peaks::read(workload)?;
    let memory = peaks.memory();
    let mut all = Vec::new();
    for rate in rates {
        let arithmetic = peaks.arithmetic(rate);
        let at_roof = arithmetic.known().zip(memory.known()).map(|(flops, bytes)| {
            let (computing, moving) = (rate.work.flops / flops, rate.work.bytes / bytes);
            (rate.count as f64 * computing.max(moving), moving > computing)
        });
        all.push(Held { rate, arithmetic, at_roof });
    }
    let at_stake = |held: &Held| held.saving().unwrap_or(held.rate.nanoseconds);
    all.sort_by(|a, b| at_stake(b).total_cmp(&at_stake(a)));
    let shown = &all[..all.len().min(settings.top_count as usize)];
    let all_nanoseconds = rates.iter().map(|rate| rate.nanoseconds).sum();
    Ok([Some(table(shown, all.len(), &memory, settings)), roofline(shown, &memory, all_nanoseconds)]
        .into_iter()
        .flatten()
        .collect())
}
