//! A diagram from top to bottom.

use rpc_plugin_api::views::Flow;

use super::boxes::{Block, Item};
use super::{Arrow, Bundle, Chart, extent, grow};
use crate::line::{Line, Style, place};

/// The columns before an arrow's label.
const SHAFT: usize = 3;

/// None if it does not fit. Each lane's size counts the space after it.
pub fn draw(chart: &Chart, room: usize) -> Option<Vec<Line>> {
    let sizes = |of_block: fn(&Block) -> usize, of_item: fn(&Item) -> usize| {
        chart.lane_sizes(&|block| of_block(block) + 1, &|bundle| bundle_width(bundle, of_item) + 1)
    };
    let spare = |widths: &[usize]| (room + 1).checked_sub(widths.iter().sum());
    let mut widths = sizes(Block::least_width, Item::least_width);
    let first_spare = spare(&widths)?;
    grow(&mut widths, &sizes(Block::ideal_width, Item::ideal_width), first_spare);
    let lane_count = Some(widths.len()).filter(|&count| count > 0)?;
    (0..spare(&widths)?).for_each(|step| widths[step % lane_count] += 1);

    let mut lines = Vec::new();
    for column in 0..chart.column_count() {
        let width = |block: &Block| extent(&widths, &block.lanes).1 - 1;
        let height = chart.blocks_in(column).map(|block| block.draw(width(block), 0).len()).max().unwrap_or(0);
        let bundles = chart.bundles_after(column);
        let draw_bundle = |lanes, bundle| {
            arrows(bundle, (extent(&widths, lanes).1 - 1).min(bundle_width(bundle, Item::ideal_width) + 1))
        };
        let length = bundles.iter().map(|(lanes, bundle)| draw_bundle(lanes, bundle).len()).max().unwrap_or(0);
        let y = lines.len();
        for lane in 0..lane_count {
            let x = extent(&widths, &(lane..lane)).0;
            if let Some(block) = chart.blocks_in(column).find(|block| block.lanes.start == lane) {
                place(&mut lines, x, y, &block.draw(width(block), height));
            }
            if let Some((lanes, bundle)) = bundles.iter().find(|(lanes, _)| lanes.start == lane) {
                let mut arrows = draw_bundle(lanes, bundle);
                arrows.resize(length, Line::of(Style::Accent, " │"));
                place(&mut lines, x, y + height, &arrows);
            }
        }
    }
    Some(lines)
}

fn bundle_width(bundle: &Bundle, of_item: fn(&Item) -> usize) -> usize {
    SHAFT + bundle.arrows.iter().map(|arrow| of_item(&arrow.item)).max().unwrap_or(0)
}

/// One shaft, with a head for each arrow that points the way its data goes.
pub fn arrows(bundle: &Bundle, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for Arrow { flow, item } in &bundle.arrows {
        let mut head = match flow {
            Flow::Forward => " ▼",
            Flow::Backward => " ▲",
            Flow::Both => " ↕",
        };
        for piece in item.draw(width - SHAFT) {
            let mut line = Line::of(Style::Accent, std::mem::replace(&mut head, " │"));
            line.pad_to(SHAFT).append(&piece);
            lines.push(line);
        }
    }
    lines
}
