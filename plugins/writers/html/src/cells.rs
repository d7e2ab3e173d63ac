//! Cells and readings. Numbers are rounded here, once, to the digits that the page shows.

use rpc_plugin_api::values::{Cell, Direction, MissingKind, Unit, UnitKind, Value};
use rpc_plugin_api::views::Reading;
use serde_json::{Value as Json, json};

use crate::views::Encoder;

/// A position in a chart: seven significant digits are finer than any zoom.
pub fn coordinate(number: f64) -> Json {
    format!("{number:.6e}").parse::<f64>().ok().into()
}

/// With an exponent where `decimals` would show a number that is not zero as zero, or its digits have no end.
pub fn digits(number: f64, decimals: usize) -> String {
    let rounded = format!("{:.decimals$}", number + 0.0);
    let vanished = number != 0.0 && rounded.trim_matches(['-', '0', '.']).is_empty();
    if vanished || number.abs() >= 1e18 { format!("{number:.*e}", decimals.clamp(1, 6)) } else { rounded }
}

/// Always with `decimals`: a number too small for them is `<0.001`.
fn fixed_digits(number: f64, decimals: usize) -> String {
    let step = 0.1_f64.powi(decimals as i32);
    if number > 0.0 && number <= step / 2.0 { format!("<{step:.decimals$}") } else { digits(number, decimals) }
}

pub fn unit(unit: &Option<Unit>) -> Json {
    let label = |unit: &Unit| crate::pool::text(if unit.kind == UnitKind::Percent { "%" } else { &unit.label });
    unit.as_ref().map(label).into()
}

pub fn direction(better: Option<Direction>) -> Json {
    better.map(|better| if better == Direction::Higher { "higher" } else { "lower" }).into()
}

impl Encoder {
    pub fn cell(&mut self, cell: &Cell) -> Json {
        self.rounded_cell(cell, None)
    }

    pub fn cells(&mut self, cells: &[Cell]) -> Json {
        cells.iter().map(|cell| self.cell(cell)).collect()
    }

    /// Most cells are plain numbers, and those are just their digits.
    fn rounded_cell(&mut self, cell: &Cell, fixed: Option<u8>) -> Json {
        let number = |digits: String| if cell.flag.is_some() { json!({"digits": digits}) } else { digits.into() };
        let mut encoded = match &cell.value {
            Value::Number(value) => {
                number(fixed.map_or_else(|| digits(*value, self.decimals), |it| fixed_digits(*value, it.into())))
            }
            Value::Integer(value) => number(value.to_string()),
            Value::Text(words) => json!({"text": self.pool.text(words)}),
            Value::Missing(missing) => self.pool.share(json!({
                "missing": crate::pool::text(&missing.reason),
                "uncollected": missing.kind == MissingKind::NotCollected,
            })),
            Value::Blank => Json::Null,
        };
        if let Some(flag) = &cell.flag {
            encoded["flag"] = self.pool.text(flag);
        }
        encoded
    }

    pub fn reading(&mut self, reading: &Reading) -> Json {
        let label = self.pool.text(&reading.label);
        let mut encoded =
            self.pool.share(json!({"label": label, "metric": reading.metric, "unit": unit(&reading.unit)}));
        encoded["cell"] = self.rounded_cell(&reading.cell, reading.decimals);
        encoded
    }

    pub fn readings(&mut self, readings: &[Reading]) -> Json {
        readings.iter().map(|reading| self.reading(reading)).collect()
    }
}
