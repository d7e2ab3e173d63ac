//! Diagrams: boxes and arrows, from left to right in a wide window and from top to bottom in a narrow one.
//!
//! A diagram's rows are called lanes here, since they turn into columns when it runs downwards.

mod across;
mod boxes;
mod down;

use std::ops::Range;

use rpc_plugin_api::views::{Diagram, Flow};

use crate::footnotes::Footnotes;
use crate::line::{Line, Style};
use crate::page::Page;
use boxes::{Block, Item};

/// A diagram with more columns or lanes fits no window, and is listed box by box.
const LARGEST_GRID: usize = 32;

struct Arrow {
    flow: Flow,
    item: Item,
}

/// The arrows from one box to another.
struct Bundle {
    source: usize,
    target: usize,
    arrows: Vec<Arrow>,
}

struct Chart {
    blocks: Vec<Block>,
    bundles: Vec<Bundle>,
}

pub fn write(page: &mut Page, diagram: &Diagram, footnotes: &mut Footnotes) {
    let chart = Chart::of(diagram, page.decimals(), footnotes);
    let drawing =
        chart.is_grid().then(|| across::draw(&chart, page.width).or_else(|| down::draw(&chart, page.prose_width())));
    let drawing = drawing.flatten();
    page.lines(drawing.as_deref().unwrap_or_default());
    for (index, block) in chart.blocks.iter().enumerate() {
        if drawing.is_none() {
            page.lines(&block.draw(page.prose_width(), 0));
        }
        let undrawn =
            |bundle: &&Bundle| bundle.source == index && (drawing.is_none() || chart.lanes_of(bundle).is_none());
        for bundle in chart.bundles.iter().filter(undrawn) {
            page.item(
                Line::spaces(1),
                Style::Dim,
                &format!("{} to {}", block.title, chart.blocks[bundle.target].title),
            );
            page.lines(&down::arrows(bundle, page.width.min(44)));
        }
    }
}

impl Chart {
    fn of(diagram: &Diagram, decimals: usize, footnotes: &mut Footnotes) -> Self {
        let blocks: Vec<Block> = diagram.nodes.iter().map(|node| Block::of(node, decimals, footnotes)).collect();
        let mut bundles: Vec<Bundle> = Vec::new();
        for edge in &diagram.edges {
            let (source, target) = (edge.source as usize, edge.target as usize);
            let (Some(_), Some(to)) = (blocks.get(source), blocks.get(target)) else { continue };
            let item = Item::of(&edge.reading, &format!("to {}", to.title), decimals, footnotes);
            let arrow = Arrow { flow: edge.flow, item };
            match bundles.iter_mut().find(|bundle| bundle.source == source && bundle.target == target) {
                Some(bundle) => bundle.arrows.push(arrow),
                None => bundles.push(Bundle { source, target, arrows: vec![arrow] }),
            }
        }
        Self { blocks, bundles }
    }

    /// Whether each box has a place of its own.
    fn is_grid(&self) -> bool {
        self.blocks.iter().enumerate().all(|(index, block)| {
            let overlaps = |other: &Block| other.column == block.column && !shared_lanes(block, other).is_empty();
            block.column < LARGEST_GRID && block.lanes.end <= LARGEST_GRID && !self.blocks[..index].iter().any(overlaps)
        })
    }

    fn column_count(&self) -> usize {
        self.blocks.iter().map(|block| block.column + 1).max().unwrap_or(0)
    }

    fn blocks_in(&self, column: usize) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.column == column)
    }

    /// Where a bundle runs. Only one between boxes that face each other can be drawn.
    fn lanes_of(&self, bundle: &Bundle) -> Option<Range<usize>> {
        let (source, target) = (&self.blocks[bundle.source], &self.blocks[bundle.target]);
        Some(shared_lanes(source, target)).filter(|lanes| !lanes.is_empty() && target.column == source.column + 1)
    }

    fn bundles_after(&self, column: usize) -> Vec<(Range<usize>, &Bundle)> {
        let leaving = self.bundles.iter().filter(|bundle| self.blocks[bundle.source].column == column);
        leaving.filter_map(|bundle| Some((self.lanes_of(bundle)?, bundle))).collect()
    }

    /// The least size of each lane that gives every box and bundle what it needs.
    fn lane_sizes(&self, of_block: &dyn Fn(&Block) -> usize, of_bundle: &dyn Fn(&Bundle) -> usize) -> Vec<usize> {
        let mut needs: Vec<_> = self.blocks.iter().map(|block| (block.lanes.clone(), of_block(block))).collect();
        needs.extend(self.bundles.iter().filter_map(|bundle| Some((self.lanes_of(bundle)?, of_bundle(bundle)))));
        let mut sizes = vec![0; needs.iter().map(|(lanes, _)| lanes.end).max().unwrap_or(0)];
        for count in 1..=sizes.len() {
            for (lanes, need) in needs.iter().filter(|(lanes, _)| lanes.len() == count) {
                let lanes = &mut sizes[lanes.clone()];
                (lanes.iter().sum()..*need).for_each(|step: usize| lanes[step % count] += 1);
            }
        }
        sizes
    }
}

fn shared_lanes(one: &Block, other: &Block) -> Range<usize> {
    one.lanes.start.max(other.lanes.start)..one.lanes.end.min(other.lanes.end)
}

/// Where `lanes` begin, and how large they are together.
fn extent(sizes: &[usize], lanes: &Range<usize>) -> (usize, usize) {
    (sizes[..lanes.start].iter().sum(), sizes[lanes.clone()].iter().sum())
}

/// Grows `sizes` towards `ideal` by at most `spare` in all, first where least is lacking.
fn grow(sizes: &mut [usize], ideal: &[usize], spare: usize) {
    for _ in 0..spare {
        let lacking = sizes.iter_mut().zip(ideal).filter(|(size, ideal)| **size < **ideal);
        let Some((size, _)) = lacking.min_by_key(|(size, ideal)| **ideal - **size) else { return };
        *size += 1;
    }
}
