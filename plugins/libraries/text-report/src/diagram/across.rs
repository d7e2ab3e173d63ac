//! A diagram from left to right.

use rpc_plugin_api::views::Flow;

use super::boxes::Block;
use super::{Arrow, Bundle, Chart, extent, grow};
use crate::line::{Line, Style, place, width_of};

/// None if it does not fit.
pub fn draw(chart: &Chart, room: usize) -> Option<Vec<Line>> {
    let columns = 0..chart.column_count();
    let widest = |width: fn(&Block) -> usize| -> Vec<usize> {
        columns.clone().map(|column| chart.blocks_in(column).map(width).max().unwrap_or(0)).collect()
    };
    let gap_after = |column| {
        let bundles = chart.bundles_after(column);
        bundles.iter().flat_map(|(_, bundle)| &bundle.arrows).map(arrow_width).max().unwrap_or(1)
    };
    let gaps: Vec<usize> = columns.clone().map(gap_after).collect();
    let mut widths = widest(Block::least_width);
    let spare = (room + 1).checked_sub(widths.iter().chain(&gaps).sum())?;
    grow(&mut widths, &widest(Block::ideal_width), spare);
    let heights =
        chart.lane_sizes(&|block| block.draw(widths[block.column], 0).len(), &|bundle| arrows(bundle, 0).len() + 2);

    let (mut lines, mut x) = (Vec::new(), 0);
    for column in columns {
        for block in chart.blocks_in(column) {
            let (y, height) = extent(&heights, &block.lanes);
            place(&mut lines, x, y, &block.draw(widths[column], height));
        }
        x += widths[column];
        for (lanes, bundle) in chart.bundles_after(column) {
            let ((y, height), arrows) = (extent(&heights, &lanes), arrows(bundle, gaps[column]));
            place(&mut lines, x, y + (height - arrows.len()) / 2, &arrows);
        }
        x += gaps[column];
    }
    Some(lines)
}

fn arrow_width(arrow: &Arrow) -> usize {
    (width_of(&arrow.item.label) + 4).max(arrow.item.value.width() + 2)
}

/// Each arrow has its label in its shaft, and its value under that.
fn arrows(bundle: &Bundle, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for Arrow { flow, item } in &bundle.arrows {
        let label = if item.label.is_empty() { String::new() } else { format!(" {} ", item.label) };
        let shaft = width.saturating_sub(width_of(&label) + 2);
        let mut line = Line::of(Style::Accent, if *flow == Flow::Forward { "─" } else { "◀" });
        line.repeat(Style::Accent, '─', shaft / 2).push(Style::Plain, &label);
        line.repeat(Style::Accent, '─', shaft.div_ceil(2));
        line.push(Style::Accent, if *flow == Flow::Backward { "─" } else { "▶" });
        lines.push(line);
        if item.value.width() > 0 {
            let mut value = Line::spaces(width.saturating_sub(item.value.width()) / 2);
            value.append(&item.value);
            lines.push(value);
        }
    }
    lines
}
