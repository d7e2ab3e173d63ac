//! The summary's table of each top kernel's rate of work and bandwidth.

use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, Table, View};

use crate::ceilings::Ceilings;
use crate::usage::Numbers;
use crate::verdict::Judged;

/// The bandwidth is that of the pack's first memory level, which is the one farthest from the compute units.
pub fn view(ceilings: &Ceilings, top: &[Judged]) -> View {
    let level = ceilings.levels().next();
    let mut columns = vec![Column::value("Rate")];
    columns.extend(level.map(|(_, it)| Column::new(&it.roof.name, ColumnRole::Value, Some(it.rate_unit()))));
    let row = |judged: &Judged| {
        let numbers = judged.numbers.unwrap_or(Numbers::Float);
        let counted = judged.usage.total(ceilings.roofs, numbers, |roof| &roof.rate);
        let is_whole = counted.flag.is_none() && counted.as_number().is_some();
        let estimate = judged.activity.flop_rate.filter(|_| numbers == Numbers::Float && !is_whole).map(|rate| Cell {
            flag: Some("an estimate: busy cycles stand in for a type that was not counted".to_owned()),
            ..Cell::number(rate)
        });
        let mut cells: Vec<Cell> = vec![estimate.unwrap_or(counted)];
        cells.extend(level.map(|(index, _)| judged.usage.roofs[index].rate.clone()));
        let (kernel, unit) = (Some(judged.kernel.link()), Some(numbers.rate_unit()));
        Row { kernel, unit, ..Row::new(judged.kernel.rank.to_string(), &judged.kernel.name, cells) }
    };
    let table = Table::new("Kernel", columns, top.iter().map(row).collect());
    View { summary: true, ..View::new("roofline.rates", "Rates by Kernel", "Summary", Body::Table(table)) }
}
