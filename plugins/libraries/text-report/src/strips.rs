//! Series and heat maps: each row as a strip of bars, with its range in figures.

use rpc_plugin_api::values::Unit;
use rpc_plugin_api::views::{Curve, HeatMap, Series};

use crate::line::{Line, Style};
use crate::numbers::{brief, decimal};
use crate::page::Page;

const INDENT: usize = 2;

pub fn write_series(page: &mut Page, series: &Series) {
    page.paragraph(
        Style::Dim,
        &format!("{} by {}. A bar is the highest value in its stretch.", series.y.title, series.x.title),
    );
    for curve in &series.curves {
        let label = curve.kernel.as_ref().map_or(&curve.label, |kernel| &kernel.short_name);
        let range = write_label(page, label, &mut curve.y.iter().copied(), &series.y.unit);
        let strip = strip(&stretches(curve, page.prose_width() - INDENT), range);
        page.line(Line::spaces(INDENT).append(&strip));
    }
}

pub fn write_heat_map(page: &mut Page, map: &HeatMap) {
    let (Some(first), Some(last)) = (map.columns.first(), map.columns.last()) else { return };
    page.paragraph(Style::Dim, &format!("A bar for each {}, from {first} to {last}.", map.column_title));
    let per_line = 1 << (page.width - INDENT).ilog2();
    for row in &map.rows {
        let range = write_label(page, &row.label, &mut row.values.iter().flatten().copied(), &row.unit);
        for values in row.values.chunks(per_line).filter(|_| range.is_some()) {
            page.line(Line::spaces(INDENT).append(&strip(values, range)));
        }
    }
}

/// The least and the greatest of `values`.
pub fn range_of(values: &mut dyn Iterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.filter(|value| value.is_finite());
    finite.fold(None, |range, value| {
        Some(range.map_or([value; 2], |[low, high]: [f64; 2]| [low.min(value), high.max(value)]))
    })
}

fn write_label(
    page: &mut Page,
    label: &str,
    values: &mut dyn Iterator<Item = f64>,
    unit: &Option<Unit>,
) -> Option<[f64; 2]> {
    let range = range_of(values);
    let unit = unit.as_ref().map_or("", |unit| &unit.label);
    let figures = range.map_or("N/A".into(), |range| {
        let [low, high] =
            range.map(|value| if value.abs() < 1.0 { brief(value) } else { decimal(value, page.decimals()) });
        if low == high { format!("{low} {unit}") } else { format!("{low} to {high} {unit}") }
    });
    page.paragraph(Style::Plain, &format!("{label}: {figures}"));
    range
}

/// The highest value in each of at most `count` equal stretches of the x axis.
fn stretches(curve: &Curve, count: usize) -> Vec<Option<f64>> {
    let Some([first, last]) = range_of(&mut curve.x.iter().copied()) else { return Vec::new() };
    let count = count.min(curve.x.len());
    let mut highest = vec![None; count];
    for (x, &y) in curve.x.iter().zip(&curve.y) {
        let stretch = &mut highest[(((x - first) / (last - first) * count as f64) as usize).min(count - 1)];
        *stretch = Some(stretch.map_or(y, |other: f64| other.max(y)));
    }
    highest
}

/// Heights start from zero, so that noise does not look like imbalance.
fn strip(values: &[Option<f64>], range: Option<[f64; 2]>) -> Line {
    const HEIGHTS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let [low, high] = range.unwrap_or_default();
    let low = low.min(0.0);
    let glyph = |value: &Option<f64>| match *value {
        None => ' ',
        Some(0.0) => '·',
        Some(value) => HEIGHTS[(((value - low) / (high - low) * 8.0) as usize).min(7)],
    };
    Line::of(Style::Accent, &values.iter().map(glyph).collect::<String>())
}
