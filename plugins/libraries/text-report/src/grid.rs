//! Rows and columns within the window.
//!
//! Where a row cannot stand on one line even with its name wrapped, the name gets a line of its own above the values.
//! Where the values alone are too wide, they are shown a few columns at a time.

use std::ops::Range;

use crate::fit::{GAP, Need, Slot, bands, fit, span};
use crate::line::{Line, Style, longest_word, place, width_of, wrap};
use crate::numbers::bar;
use crate::page::Page;

/// A longer word is broken rather than let it take the room of others.
const LONGEST_UNBROKEN: usize = 16;
const GUTTER: usize = 5;

#[derive(Clone, Default, PartialEq)]
pub struct Entry {
    pub text: String,
    pub style: Style,
    /// It is never wrapped, and a column of such entries is aligned on the right.
    pub is_number: bool,
    /// A footnote's mark.
    pub mark: String,
    /// Drawn as a bar.
    pub percent: Option<f64>,
    /// A tree's branches, before the first line and before the others.
    pub guides: [String; 2],
}

impl Entry {
    pub fn words(style: Style, text: &str) -> Self {
        Self { text: text.into(), style, ..Self::default() }
    }
}

pub struct GridRow {
    pub entries: Vec<Entry>,
    /// Prose under the row.
    pub remark: String,
}

#[derive(Default)]
pub struct Grid {
    pub titles: Vec<String>,
    /// How many of the first columns say what a row is: its id and its name.
    pub naming: usize,
    pub rows: Vec<GridRow>,
}

/// The measure of a column's entries. It only grows, so that the pages of a long table line up.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extent {
    text: usize,
    unbroken: usize,
    mark: usize,
    has_words: bool,
    has_numbers: bool,
    has_bar: bool,
}

impl Extent {
    fn is_right_aligned(&self) -> bool {
        self.has_numbers && !self.has_words
    }

    fn need(&self, title: &str) -> Need {
        let heading = longest_word(title);
        // Text that wraps to more than a few lines is no longer read as a row.
        let wrapped = self.unbroken.max((self.text / 2).min(2 * LONGEST_UNBROKEN));
        // A heading may reach over its column's bar.
        let over_bar = if self.has_bar { 6 } else { 0 };
        let with_heading = |text: usize, heading: usize| text.max(heading.saturating_sub(over_bar)) + self.mark;
        Need {
            ideal: with_heading(self.text, width_of(title)),
            natural: with_heading(self.text, heading),
            least: with_heading(wrapped, heading.min(LONGEST_UNBROKEN)),
            has_bar: self.has_bar,
        }
    }
}

impl Grid {
    pub fn write(&self, page: &mut Page) {
        self.write_page(page, &mut Vec::new());
    }

    pub fn fits_unwrapped(&self, room: usize) -> bool {
        let needs = self.measure(&mut Vec::new());
        fit(&needs, 0..needs.len(), room)
            .is_some_and(|slots| slots.iter().all(|slot| slot.width >= needs[slot.column].natural))
    }

    /// `extents` are those of the table's pages so far. The heading is repeated only if they grow.
    pub fn write_page(&self, page: &mut Page, extents: &mut Vec<Extent>) {
        let before = extents.clone();
        let needs = self.measure(extents);
        let layout = Layout { grid: self, extents };
        let headed = before != *extents;
        if let Some(slots) = fit(&needs, 0..needs.len(), page.width) {
            return layout.write(page, &[], &slots, 0, headed);
        }
        let naming = self.naming.min(needs.len());
        let before_name: usize = needs[..naming.saturating_sub(1)].iter().map(|need| need.natural + GAP).sum();
        let indent = if page.width < 60 { GAP } else { before_name.clamp(GAP, 10) };
        let (names, values) = name_line(&needs, naming, page.width);
        let bands = bands(&needs, values, page.width - indent);
        if bands.is_empty() {
            layout.write(page, &[], &names, 0, headed);
        }
        for (index, band) in bands.iter().enumerate() {
            if index > 0 {
                page.gap();
            }
            layout.write(page, &names, band, indent, headed || bands.len() > 1);
        }
    }

    /// Sets many short rows side by side, as a newspaper sets its columns.
    pub fn write_flowed(&self, page: &mut Page) {
        let mut extents = Vec::new();
        let needs = self.measure(&mut extents);
        let slots: Vec<Slot> =
            needs.iter().enumerate().map(|(column, need)| Slot { column, width: need.natural, bar: 0 }).collect();
        let pitch = span(&slots) + GUTTER;
        // A power of two keeps the groups that hardware has on one line.
        let across = 1 << ((page.width + GUTTER) / pitch).min(self.rows.len() / 4).max(1).ilog2();
        if across == 1 || needs.iter().any(|need| need.has_bar) {
            return self.write(page);
        }
        let (layout, mut lines) = (Layout { grid: self, extents: &extents }, Vec::new());
        for (index, rows) in self.rows.chunks(self.rows.len().div_ceil(across)).enumerate() {
            let mut block = layout.heading(&slots, 0);
            rows.iter().for_each(|row| block.append(&mut layout.row(row, &slots, 0)));
            place(&mut lines, index * pitch, 0, &block);
        }
        page.lines(&lines);
    }

    fn measure(&self, extents: &mut Vec<Extent>) -> Vec<Need> {
        extents.resize(self.titles.len(), Extent::default());
        for row in &self.rows {
            for (extent, entry) in extents.iter_mut().zip(&row.entries) {
                let (guide, text) = (width_of(&entry.guides[0]), width_of(&entry.text));
                let unbroken = if entry.is_number { text } else { longest_word(&entry.text).min(LONGEST_UNBROKEN) };
                extent.text = extent.text.max(guide + text);
                extent.unbroken = extent.unbroken.max(guide + unbroken);
                extent.mark = extent.mark.max(entry.mark.len());
                extent.has_words |= !entry.is_number && text > 0;
                extent.has_numbers |= entry.is_number;
                extent.has_bar |= entry.percent.is_some();
            }
        }
        extents.iter().zip(&self.titles).map(|(extent, title)| extent.need(title)).collect()
    }
}

/// The slots of a line that has the names to itself, and the columns that are left. A bar that ends the row joins it.
fn name_line(needs: &[Need], naming: usize, room: usize) -> (Vec<Slot>, Range<usize>) {
    let mut slots: Vec<Slot> =
        (0..naming).map(|column| Slot { column, width: needs[column].natural, bar: 0 }).collect();
    let last = needs.len() - 1;
    if naming > 0
        && naming < last
        && needs[last].has_bar
        && let Some(bar) = fit(needs, last..needs.len(), room.saturating_sub(span(&slots) + GAP))
    {
        slots.extend(bar);
        return (slots, naming..last);
    }
    let excess = span(&slots).saturating_sub(room);
    if let Some(name) = slots.last_mut() {
        name.width = name.width.saturating_sub(excess);
    }
    (slots, naming..needs.len())
}

struct Layout<'a> {
    grid: &'a Grid,
    extents: &'a [Extent],
}

impl Layout<'_> {
    /// Each row's `above` slots get a line of their own, and its `slots` follow from column `indent`.
    fn write(&self, page: &mut Page, above: &[Slot], slots: &[Slot], indent: usize, headed: bool) {
        if headed {
            let mut heading = self.heading(above, 0);
            heading.pop();
            page.lines(&heading);
            page.lines(&self.heading(slots, indent));
        }
        let remark_indent = if above.is_empty() && self.grid.naming > 1 { slots[0].width + GAP } else { indent };
        for row in &self.grid.rows {
            page.lines(&self.row(row, above, 0));
            page.lines(&self.row(row, slots, indent));
            if !row.remark.is_empty() {
                page.item(Line::spaces((remark_indent + GAP).min(page.width / 4)), Style::Dim, &row.remark);
            }
        }
    }

    /// The titles, level at the bottom, and the rule under them.
    fn heading(&self, slots: &[Slot], indent: usize) -> Vec<Line> {
        let title = |slot: &Slot| wrap(Style::Strong, &self.grid.titles[slot.column], slot.full_width());
        let height = slots.iter().map(|slot| title(slot).len()).max().unwrap_or(0);
        let (mut lines, mut x) = (vec![Line::default(); height + 1], indent);
        for slot in slots {
            let (extent, title) = (&self.extents[slot.column], title(slot));
            let is_over_numbers = title.iter().all(|piece| piece.width() + extent.mark <= slot.width);
            let end = if extent.is_right_aligned() && is_over_numbers { x + slot.width - extent.mark } else { x };
            for (line, piece) in lines[height - title.len()..].iter_mut().zip(&title) {
                line.pad_to(x).append_ending_at(end, piece);
            }
            lines[height].pad_to(x).repeat(Style::Dim, '─', slot.full_width());
            x += slot.full_width() + GAP;
        }
        lines
    }

    fn row(&self, row: &GridRow, slots: &[Slot], indent: usize) -> Vec<Line> {
        let (mut lines, mut x) = (Vec::new(), indent);
        for slot in slots {
            if let Some(entry) = row.entries.get(slot.column) {
                place(&mut lines, x, 0, &self.entry(entry, slot));
            }
            x += slot.full_width() + GAP;
        }
        lines
    }

    fn entry(&self, entry: &Entry, slot: &Slot) -> Vec<Line> {
        let extent = &self.extents[slot.column];
        let room = slot.width.saturating_sub(extent.mark);
        let mut lines = Vec::new();
        if entry.is_number {
            let mut line = Line::default();
            line.append_ending_at(
                if extent.is_right_aligned() { room } else { 0 },
                &Line::of(entry.style, &entry.text),
            );
            lines.push(line);
        } else {
            for piece in wrap(entry.style, &entry.text, room.saturating_sub(width_of(&entry.guides[0]))) {
                let mut line = Line::of(Style::Dim, &entry.guides[lines.len().min(1)]);
                line.append(&piece);
                lines.push(line);
            }
        }
        lines[0].push(Style::Warning, &entry.mark);
        if let Some(percent) = entry.percent.filter(|_| slot.bar > 0) {
            lines[0].pad_to(slot.width + 1).append(&bar(percent, slot.bar));
        }
        lines
    }
}
