//! The tables of panel 4.

use rpc_plugin_api::text::key;
use rpc_plugin_api::values::{Cell, Direction, MissingKind, Unit, UnitKind};
use rpc_plugin_api::views::{Body, Column, ColumnRole, MetricLink, Row, Table, View};

use crate::SECTION;
use crate::ceilings::{Ceiling, Ceilings};
use crate::finding::bound_by;
use crate::usage::{Numbers, RoofUsage, Usage, ratio};
use crate::verdict::{Judged, percent};

/// A row's id is its table's and its position.
fn view(id: &str, title: &str, name_title: &str, columns: Vec<Column>, mut rows: Vec<Row>) -> View {
    for (position, row) in rows.iter_mut().enumerate() {
        row.id = format!("{id}.{position}");
    }
    View::new(id, title, SECTION, Body::Table(Table { name_title: name_title.into(), columns, rows, continued: false }))
}

fn metric_row(name: impl Into<String>, metric: MetricLink, unit: Unit, cells: Vec<Cell>) -> Row {
    Row { metric: Some(metric), unit: Some(unit), ..Row::new("", name, cells) }
}

pub fn of_usage(ceilings: &Ceilings, usage: &Usage) -> Vec<View> {
    vec![rates(ceilings, usage), points(ceilings, usage), amounts(ceilings, usage)]
}

/// The id of a roof's row in table 4.1.
pub fn rate_row(ceilings: &Ceilings, roof: usize) -> String {
    format!("4.1.{}", ceilings.with_metrics().take_while(|(index, _)| *index < roof).count())
}

fn rate_cells(ceiling: &Ceiling, usage: &RoofUsage) -> Vec<Cell> {
    let measured = ceiling.measured.as_ref().map_or_else(
        || Cell::missing(MissingKind::NotCollected, "this ceiling was not measured"),
        |it| Cell {
            flag: ceiling.is_incredible().then(|| "above the theoretical peak".into()),
            ..Cell::number(it.best)
        },
    );
    let share = ratio(&usage.rate, &ceiling.counted_cell());
    let share = share.as_number().map_or(share, percent);
    vec![usage.rate.clone(), measured, ceiling.theoretical.clone(), ceiling.counted_cell(), share]
}

fn rates(ceilings: &Ceilings, usage: &Usage) -> View {
    let rows = ceilings.with_metrics().filter_map(|(index, ceiling)| {
        let (roof, metrics) = (ceiling.roof, ceiling.roof.metrics.as_ref()?);
        let why = roof.counted.as_ref().map_or("", |counted| &counted.why);
        let about = format!("The rate reached under the {} roof. {why}", roof.name).trim_end().to_owned();
        let link = MetricLink { name: metrics.rate.clone(), about, better: Some(Direction::Higher) };
        Some(metric_row(&metrics.row, link, ceiling.rate_unit(), rate_cells(ceiling, &usage.roofs[index])))
    });
    let mut columns: Vec<_> = ["Value", "Peak (Empirical)", "Peak (Theoretical)", "Roof"].map(Column::value).into();
    columns.push(Column::new("Percent of Roof", ColumnRole::Share, Some(Unit::percent())));
    let mut notes = ceilings.notes();
    if ceilings.with_metrics().any(|(_, ceiling)| ceiling.counted != ceiling.hardware) {
        notes.push(
            "Roof is the peak as the counters would show it. A row's description says why the two differ.".into(),
        );
    }
    View { notes, ..view("4.1", "Roofline Performance Rates", "Metric", columns, rows.collect()) }
}

pub fn intensity(operations: &Cell, level: &Ceiling, bytes: &Cell) -> Cell {
    if operations.as_number().is_some() && bytes.as_number() == Some(0.0) {
        return Cell::missing(MissingKind::DivisionByZero, format!("there was no {} traffic", level.roof.name));
    }
    ratio(operations, bytes)
}

fn points(ceilings: &Ceilings, usage: &Usage) -> View {
    let kinds = [
        (Numbers::Float, "AI", "Performance (GFLOPs)", "Floating-point operations"),
        (Numbers::Integer, "Integer AI", "Performance (GIOPs)", "Integer operations, indexing included,"),
    ];
    let mut rows = Vec::new();
    for (numbers, intensity_name, rate_name, operations_in_words) in kinds {
        let row = |name: String, per: &str, unit, cell| {
            let about = format!("{operations_in_words} of all types, {per}.");
            let link = MetricLink { name: format!("roofline.{}", key(&name)), about, better: Some(Direction::Higher) };
            metric_row(name, link, unit, vec![cell])
        };
        let operations = usage.total(ceilings.roofs, numbers, |roof| &roof.amount);
        rows.extend(ceilings.levels().map(|(index, level)| {
            let (name, cell) = (&level.roof.name, intensity(&operations, level, &usage.roofs[index].amount));
            let per = format!("for each byte of {name} traffic");
            row(format!("{intensity_name} {name}"), &per, numbers.intensity_unit(), cell)
        }));
        let rate = usage.total(ceilings.roofs, numbers, |roof| &roof.rate);
        rows.push(row(rate_name.into(), "per second", numbers.rate_unit(), rate));
    }
    view("4.2", "Roofline Plot Points", "Metric", vec![Column::value("Value")], rows)
}

fn amounts(ceilings: &Ceilings, usage: &Usage) -> View {
    let rows = ceilings.with_metrics().filter_map(|(index, ceiling)| {
        let (what, unit) = match Numbers::of(ceiling.roof) {
            Some(Numbers::Float) => ("Operations", Unit::new(UnitKind::Count, "FLOPs per Kernel")),
            Some(Numbers::Integer) => ("Operations", Unit::new(UnitKind::Count, "IOPs per Kernel")),
            None => ("Traffic", Unit::new(UnitKind::Bytes, "Bytes per Kernel")),
        };
        let about = format!("{what} of the mean dispatch under the {} roof.", ceiling.roof.name);
        let link = MetricLink { name: ceiling.roof.metrics.as_ref()?.amount.clone(), about, better: None };
        Some(metric_row(format!("{} {what}", ceiling.roof.name), link, unit, vec![usage.roofs[index].amount.clone()]))
    });
    view("4.3", "Roofline Operations and Traffic", "Metric", vec![Column::value("Value")], rows.collect())
}

pub fn headroom_unit() -> Unit {
    Unit::new(UnitKind::Ratio, "Times")
}

/// `top` are the first of `all` kernels.
pub fn verdicts(top: &[Judged], all: usize) -> View {
    let columns = vec![
        Column::label("Bound By"),
        Column::label("Roof"),
        Column::new("Percent of Roof", ColumnRole::Share, Some(Unit::percent())),
        Column::new("Headroom", ColumnRole::Value, Some(headroom_unit())),
    ];
    let rows = top.iter().map(|judged| {
        let (side, roof) = match judged.limit() {
            Ok(load) => {
                (bound_by(judged, load, if load.is_memory() { "memory" } else { "compute" }), Cell::text(load.name()))
            }
            Err(reason) => (reason.clone(), reason),
        };
        let side = Cell { flag: judged.limit().ok().and(crate::finding::left_out(judged)), ..side };
        let cells = vec![side, roof, judged.percent_of_roof(), judged.headroom()];
        Row { kernel: Some(judged.kernel.link()), ..Row::new("", &judged.kernel.name, cells) }
    });
    let mut view = view("4.4", "Roofline Limits by Kernel", "Kernel", columns, rows.collect());
    if all > top.len() {
        view.notes.push(format!("The first {} of {all} kernels. --max-stat-num shows more.", top.len()));
    }
    view
}
