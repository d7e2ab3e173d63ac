//! Gives the values of a view the units that suit their size.

use rpc_plugin_api::values::{Cell, Unit, Value};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, View};
pub use rpc_quantities::quantity;
use rpc_quantities::suiting;

/// Whether [`quantity`] writes values of this column with a unit of their own.
pub fn is_scaled(column: &Column) -> bool {
    column.role == ColumnRole::Value && column.unit.as_ref().is_some_and(|unit| suiting(unit, 1e9).is_some())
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
