//! Listings: each pane as a table, one under the other.

use rpc_plugin_api::text::counted;
use rpc_plugin_api::views::{Listing, ListingPane};

use crate::footnotes::Footnotes;
use crate::grid::{Entry, Grid, GridRow};
use crate::line::Style;
use crate::page::Page;
use crate::table::{cell_entry, column_title};

/// A longer pane shows only its warmest lines and their neighbours.
const SHOWN_WHOLE: usize = 60;
const MOST_WARM: usize = 20;
const CONTEXT: usize = 2;

pub fn write(page: &mut Page, listing: &Listing, footnotes: &mut Footnotes) {
    for (position, pane) in listing.panes.iter().enumerate() {
        page.gap();
        page.paragraph(Style::Accent, &pane.title);
        grid_of(pane, &warm_lines(pane, position), page.decimals(), footnotes).write(page);
    }
}

/// For each line, whether it is among the warmest, or one of those refers to it.
fn warm_lines(pane: &ListingPane, position: usize) -> Vec<bool> {
    let heat = |line: &usize| pane.lines[*line].heat.unwrap_or(0.0);
    let mut warmest: Vec<usize> = (0..pane.lines.len()).filter(|line| heat(line) > 0.0).collect();
    warmest.sort_by(|a, b| heat(b).total_cmp(&heat(a)));
    let mut warm = vec![false; pane.lines.len()];
    for line in warmest.into_iter().take(MOST_WARM) {
        let links = pane.lines[line].links.iter().filter(|link| link.pane as usize == position);
        links.map(|link| link.line as usize).take(MOST_WARM).chain([line]).for_each(|line| warm[line] = true);
    }
    warm
}

fn grid_of(pane: &ListingPane, warm: &[bool], decimals: usize, footnotes: &mut Footnotes) -> Grid {
    let mut titles = vec!["At".to_owned(), String::new()];
    titles.extend(pane.columns.iter().map(column_title));
    let mut grid = Grid { titles, naming: 2, rows: Vec::new() };
    let whole = pane.lines.len() <= SHOWN_WHOLE || !warm.contains(&true);
    let mut skipped = 0;
    for (index, line) in pane.lines.iter().enumerate() {
        let neighbours = &warm[index.saturating_sub(CONTEXT)..pane.lines.len().min(index + CONTEXT + 1)];
        if !whole && !neighbours.contains(&true) {
            skipped += 1;
            continue;
        }
        note_skipped(&mut grid, std::mem::take(&mut skipped));
        let style = match line.heat {
            Some(0.5..) => Style::Bad,
            Some(0.1..) => Style::Warning,
            _ => Style::Plain,
        };
        let text = line.text.split('\t').collect::<Vec<_>>().join("    ");
        let mut entries = vec![Entry::words(Style::Dim, &line.location), Entry::words(style, &text)];
        for (cell, column) in line.cells.iter().zip(&pane.columns) {
            entries.push(cell_entry(cell, column.role, decimals, footnotes.mark(&line.location, cell)));
        }
        grid.rows.push(GridRow { entries, remark: String::new() });
    }
    note_skipped(&mut grid, skipped);
    grid
}

fn note_skipped(grid: &mut Grid, count: u64) {
    if count > 0 {
        let text = counted(count, "cooler line");
        let entries = vec![Entry::words(Style::Dim, "⋮"), Entry::words(Style::Dim, &text)];
        grid.rows.push(GridRow { entries, remark: String::new() });
    }
}
