//! A table's rows as stacked bars.

use rpc_plugin_api::views::{Row, Table};

use crate::line::{Line, Style, width_of};
use crate::page::Page;

/// Each part has a glyph of its own, so that the picture needs no colour.
const PARTS: [(char, Style); 6] = [
    ('█', Style::Good),
    ('▓', Style::Warning),
    ('▒', Style::Accent),
    ('░', Style::Dim),
    ('#', Style::Plain),
    ('=', Style::Plain),
];
const MOST_BARS: usize = 24;
const LONGEST_NAME: usize = 30;

/// Draws nothing where the picture would not fit, since the table beneath has the same values.
pub fn write(page: &mut Page, table: &Table, columns: &[u32]) {
    let name_width = table.rows.iter().map(|row| width_of(&row.name)).max().unwrap_or(0);
    let parts = |row: &Row| -> Option<Vec<f64>> {
        columns.iter().map(|&column| row.cells[column as usize].as_number().filter(|part| *part >= 0.0)).collect()
    };
    let longest = table.rows.iter().filter_map(parts).map(|parts| parts.iter().sum::<f64>()).fold(0.0, f64::max);
    if columns.len() > PARTS.len() || table.rows.len() > MOST_BARS || name_width > LONGEST_NAME || longest == 0.0 {
        return;
    }
    let scale = page.prose_width().saturating_sub(name_width + 4) as f64 / longest;
    for row in &table.rows {
        let mut line = Line::spaces(2);
        line.push(Style::Plain, &row.name).pad_to(name_width + 4);
        let Some(parts) = parts(row) else {
            page.line(line.push(Style::Dim, "N/A"));
            continue;
        };
        // Each part's end is rounded, not its length, so that the errors do not add up.
        let (mut end, mut drawn) = (0.0, 0);
        for (part, (glyph, style)) in parts.into_iter().zip(PARTS) {
            end += part * scale;
            let length = (end.round() as usize).saturating_sub(drawn);
            line.repeat(style, glyph, length);
            drawn += length;
        }
        page.line(&line);
    }
    let key =
        columns.iter().zip(PARTS).map(|(&at, (glyph, _))| format!("{glyph} {}", table.columns[at as usize].title));
    page.item(Line::spaces(2), Style::Dim, &key.collect::<Vec<_>>().join("  "));
}
