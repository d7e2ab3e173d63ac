//! A diagram's boxes, and the labelled values in them and on its arrows.

use std::ops::Range;

use rpc_plugin_api::values::UnitKind;
use rpc_plugin_api::views::{DiagramNode, Reading, State};

use crate::footnotes::Footnotes;
use crate::line::{Line, Style, longest_word, place, width_of, wrap};
use crate::numbers::{bar, quantity};

/// A border and a space, on each side.
const FRAME: usize = 4;
const GUTTER: usize = 4;

pub struct Item {
    pub label: String,
    pub value: Line,
    percent: Option<f64>,
}

impl Item {
    pub fn of(reading: &Reading, place: &str, decimals: usize, footnotes: &mut Footnotes) -> Self {
        let kind = reading.unit.as_ref().map(|unit| unit.kind);
        let text = quantity(reading, decimals);
        let number = reading.cell.as_number();
        let mut value = Line::of(if number.is_some() { Style::Strong } else { Style::Dim }, &text);
        value.push(Style::Warning, &footnotes.mark(place, &reading.cell));
        Self { label: reading.label.clone(), value, percent: number.filter(|_| kind == Some(UnitKind::Percent)) }
    }

    pub fn ideal_width(&self) -> usize {
        width_of(&self.label) + 1 + self.value.width()
    }

    pub fn least_width(&self) -> usize {
        longest_word(&self.label).max(self.value.width())
    }

    pub fn draw(&self, width: usize) -> Vec<Line> {
        let mut lines = wrap(Style::Plain, &self.label, width);
        if lines.last().is_some_and(|last| last.width() + 1 + self.value.width() > width) {
            lines.push(Line::default());
        }
        if let Some(last) = lines.last_mut() {
            last.append_ending_at(width, &self.value);
        }
        lines.extend(self.percent.map(|percent| bar(percent, width)));
        lines
    }
}

pub struct Block {
    pub title: String,
    pub column: usize,
    pub lanes: Range<usize>,
    state: State,
    items: Vec<Item>,
    remarks: Vec<String>,
}

impl Block {
    pub fn of(node: &DiagramNode, decimals: usize, footnotes: &mut Footnotes) -> Self {
        Self {
            title: node.title.clone(),
            column: node.column as usize,
            lanes: node.first_row as usize..node.first_row.saturating_add(node.row_count.max(1)) as usize,
            state: node.state,
            items: node.readings.iter().map(|reading| Item::of(reading, &node.title, decimals, footnotes)).collect(),
            remarks: node.remarks.clone(),
        }
    }

    fn width(&self, of_item: fn(&Item) -> usize) -> usize {
        let remarks = self.remarks.iter().map(|remark| longest_word(remark) + 2);
        self.items.iter().map(of_item).chain(remarks).fold(width_of(&self.title), usize::max) + FRAME
    }

    pub fn ideal_width(&self) -> usize {
        self.width(Item::ideal_width)
    }

    pub fn least_width(&self) -> usize {
        self.width(Item::least_width)
    }

    /// At least `height` lines. A box that is active has a heavy border, which shows without colour too.
    pub fn draw(&self, width: usize, height: usize) -> Vec<Line> {
        let (style, [top_left, top_right, bottom_left, bottom_right, level, upright]) = match self.state {
            State::Active => (Style::Bad, ['┏', '┓', '┗', '┛', '━', '┃']),
            _ => (Style::Dim, ['╭', '╮', '╰', '╯', '─', '│']),
        };
        let inner = width - FRAME;
        let mut content = wrap(Style::Heading, &self.title, inner);
        let mut top = Line::default();
        top.repeat(style, top_left, 1).pad_to(2).append(&content.remove(0)).push(Style::Plain, " ");
        top.repeat(style, level, (width - 1).saturating_sub(top.width())).repeat(style, top_right, 1);
        content.append(&mut self.content(inner));
        content.resize(content.len().max(height.saturating_sub(2)), Line::default());

        let mut lines = vec![top];
        for piece in &content {
            let mut line = Line::default();
            line.repeat(style, upright, 1).pad_to(2).append(piece).pad_to(width - 1).repeat(style, upright, 1);
            lines.push(line);
        }
        let mut bottom = Line::default();
        bottom.repeat(style, bottom_left, 1).repeat(style, level, width - 2).repeat(style, bottom_right, 1);
        lines.push(bottom);
        lines
    }

    /// The items, side by side where the box is wide, and then the remarks.
    fn content(&self, width: usize) -> Vec<Line> {
        let ideal = self.items.iter().map(Item::ideal_width).fold(18, usize::max);
        let pitch = (width + GUTTER) / ((width + GUTTER) / (ideal + GUTTER)).max(1);
        let mut lines = Vec::new();
        for row in self.items.chunks((width + GUTTER) / pitch) {
            let y = lines.len();
            for (index, item) in row.iter().enumerate() {
                place(&mut lines, index * pitch, y, &item.draw(pitch - GUTTER));
            }
        }
        let (style, sign) = if self.state == State::Active { (Style::Bad, "! ") } else { (Style::Dim, "· ") };
        for remark in &self.remarks {
            let y = lines.len();
            lines.push(Line::of(style, sign));
            place(&mut lines, 2, y, &wrap(style, remark, width.saturating_sub(2)));
        }
        lines
    }
}
