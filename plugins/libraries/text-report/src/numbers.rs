//! Numbers, quantities and bars as text.

use rpc_plugin_api::values::{UnitKind, Value};
use rpc_plugin_api::views::Reading;
pub use rpc_quantities::decimal;
use rpc_quantities::rounds_to_zero;

use crate::line::{Line, Style};

/// Always with `decimals`: a number too small for them is `<0.001`.
fn fixed(number: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", number + 0.0);
    if rounds_to_zero(number, &text) {
        format!("{}{}1", if number < 0.0 { '>' } else { '<' }, &text[..text.len() - 1])
    } else {
        text
    }
}

/// Three or so significant digits, for the scale of a plot.
pub fn brief(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        ..0.001 | 1e7.. => format!("{number:.1e}").replacen(".0e", "e", 1),
        100.0.. => format!("{number:.0}"),
        size => {
            let text = format!("{number:.*}", if size < 1.0 { 4 } else { 2 });
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
    }
}

pub fn value_text(value: &Value, decimals: usize) -> String {
    match value {
        Value::Number(number) => decimal(*number, decimals),
        Value::Integer(integer) => integer.to_string(),
        Value::Text(text) => text.clone(),
        Value::Missing(_) => "N/A".into(),
        Value::Blank => String::new(),
    }
}

fn reading_value(reading: &Reading, decimals: usize) -> String {
    match (&reading.cell.value, reading.decimals) {
        (Value::Number(number), Some(decimals)) => fixed(*number, decimals.into()),
        (value, _) => value_text(value, decimals),
    }
}

/// A reading's value with its unit.
pub fn quantity(reading: &Reading, decimals: usize) -> String {
    let value = reading_value(reading, decimals);
    match &reading.unit {
        Some(unit) if reading.cell.as_number().is_some() && !unit.label.is_empty() => {
            if unit.kind == UnitKind::Percent { value + "%" } else { format!("{value} {}", unit.label) }
        }
        _ => value,
    }
}

/// Anything above zero shows a sliver, and only 100% fills it.
pub fn bar(percent: f64, width: usize) -> Line {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (percent.clamp(0.0, 100.0) / 100.0 * (8 * width) as f64) as usize;
    let eighths = eighths.max(usize::from(percent > 0.0));
    let style = if percent > 100.0 { Style::Warning } else { Style::Accent };
    let mut line = Line::of(style, &("█".repeat(eighths / 8) + PARTS[eighths % 8]));
    line.repeat(Style::Dim, '·', width.saturating_sub(eighths.div_ceil(8)));
    line
}
