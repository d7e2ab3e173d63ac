//! Values in the unit that suits their size, for a person: `4.16 s`, and not `4158756678.00 ns`.

use rpc_plugin_api::values::{Cell, Unit, UnitKind, Value};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, View};

use crate::numbers::decimal;

const TIMES: &[(&str, f64)] = &[("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0)];
const PREFIXES: &[(&str, f64)] = &[("", 1.0), ("k", 1e3), ("M", 1e6), ("G", 1e9), ("T", 1e12), ("P", 1e15)];
/// Sizes of LDS and of caches are known by their exact numbers.
const LEAST_SCALED_BYTES: f64 = 1e6;

/// The unit in which `size` is from 1 to 1000, and what a value is multiplied by to be in it.
fn suiting(unit: &Unit, size: f64) -> Option<(Unit, f64)> {
    let (factor, end) = (unit.factor()?, unit.label.find([' ', '/']).unwrap_or(unit.label.len()));
    let (word, rest) = unit.label.split_at(end);
    let in_base = size.abs() * factor;
    let (steps, base) = match unit.kind {
        _ if size == 0.0 => return None,
        UnitKind::Time => (TIMES, ""),
        UnitKind::Bytes if in_base < LEAST_SCALED_BYTES => return None,
        UnitKind::Bytes | UnitKind::Bandwidth => (PREFIXES, "B"),
        UnitKind::Rate => (PREFIXES, if factor == 1.0 { word } else { word.get(1..)? }),
        _ => return None,
    };
    let (prefix, step) = steps.iter().rfind(|(_, step)| in_base >= 0.9995 * step).unwrap_or(&steps[0]);
    Some((Unit::new(unit.kind, format!("{prefix}{base}{rest}")), factor / step))
}

/// Whether [`quantity`] writes values of this column with a unit of their own.
pub fn is_scaled(column: &Column) -> bool {
    column.role == ColumnRole::Value && column.unit.as_ref().is_some_and(|unit| suiting(unit, 1e9).is_some())
}

/// Three digits and a unit. A count or a timestamp keeps all its digits.
pub fn quantity(value: &Value, unit: &Unit) -> Option<String> {
    let &Value::Number(number) = value else { return value.as_number().map(|whole| format!("{whole} {}", unit.label)) };
    let (unit, factor) = suiting(unit, number).unwrap_or((unit.clone(), 1.0));
    let scaled = number * factor;
    let decimals = match scaled.abs() {
        0.0 | 99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    Some(format!("{} {}", decimal(scaled, decimals), unit.label))
}

fn rescale<'a>(unit: &mut Option<Unit>, cells: impl IntoIterator<Item = &'a mut Cell>) {
    let mut numbers: Vec<_> = cells.into_iter().filter(|cell| cell.as_number().is_some()).collect();
    // The first is the value. A peak beside it may be far greater.
    let size = numbers.iter().filter_map(|cell| cell.as_number()).find(|number| *number != 0.0);
    let Some((suited, factor)) = unit.as_ref().zip(size).and_then(|(unit, size)| suiting(unit, size)) else { return };
    numbers.iter_mut().for_each(|cell| cell.value = Value::Number(cell.as_number().unwrap_or_default() * factor));
    *unit = Some(suited);
}

fn rescale_row(row: &mut Row, columns: &[Column]) {
    let is_in_unit = |column: &Column| column.role == ColumnRole::Value && column.unit.is_none();
    rescale(&mut row.unit, row.cells.iter_mut().zip(columns).filter(|(_, it)| is_in_unit(it)).map(|(cell, _)| cell));
}

/// Gives each row, and each piece of evidence, the unit that suits it.
pub fn rescale_view(view: &mut View) {
    match &mut view.body {
        Body::Table(table) => table.rows.iter_mut().for_each(|row| rescale_row(row, &table.columns)),
        Body::Tree(tree) => tree.nodes.iter_mut().for_each(|node| rescale_row(&mut node.row, &tree.columns)),
        Body::Finding(finding) => {
            let readings = finding.evidence.iter_mut().map(|evidence| &mut evidence.reading);
            readings.filter(|it| it.decimals.is_none()).for_each(|it| rescale(&mut it.unit, [&mut it.cell]));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_gets_three_digits_and_the_unit_that_suits_it() {
        for (number, kind, label, text) in [
            (4_158_756_678.0, UnitKind::Time, "ns", "4.16 s"),
            (999_900.0, UnitKind::Time, "ns", "1.00 ms"),
            (0.0, UnitKind::Time, "ns", "0 ns"),
            (317_301.2, UnitKind::Rate, "GFLOP/s", "317 TFLOP/s"),
            (0.0123, UnitKind::Bandwidth, "GB/s", "12.3 MB/s"),
            (65_536.0, UnitKind::Bytes, "Bytes", "65536 Bytes"),
            (2.5e9, UnitKind::Bytes, "Bytes per kernel", "2.50 GB per kernel"),
        ] {
            assert_eq!(quantity(&Value::Number(number), &Unit::new(kind, label)).unwrap(), text);
        }
    }
}
