//! Trees: a table whose names hang from branches.

use rpc_plugin_api::views::{Row, State, Tree};

use crate::footnotes::Footnotes;
use crate::grid::Entry;
use crate::line::Style;
use crate::page::Page;
use crate::table::{grid_of, keep_columns};

struct Visit {
    node: usize,
    /// Before its first line, and before the lines under that.
    guides: [String; 2],
}

pub fn write(page: &mut Page, tree: &Tree, footnotes: &mut Footnotes) {
    let visits = depth_first(tree, page.width / 3);
    let rows: Vec<&Row> = visits.iter().map(|visit| &tree.nodes[visit.node].row).collect();
    let mut grid = grid_of(page, &tree.name_title, &tree.columns, &rows, footnotes);
    grid.titles.push("State".into());
    for (row, visit) in grid.rows.iter_mut().zip(visits) {
        let (style, word) = match tree.nodes[visit.node].state {
            State::Neutral => (Style::Plain, ""),
            State::Active => (Style::Bad, "ACTIVE"),
            State::Inactive => (Style::Good, "inactive"),
            State::Unknown => (Style::Warning, "unknown"),
        };
        row.entries[1].guides = visit.guides;
        if style == Style::Bad {
            row.entries[1].style = style;
        }
        row.entries.push(Entry::words(style, word));
    }
    let has_ids = rows.iter().any(|row| !row.id.is_empty());
    let has_states = tree.nodes.iter().any(|node| node.state != State::Neutral);
    let state_column = grid.titles.len() - 1;
    keep_columns(&mut grid, |column| (column > 0 || has_ids) && (column < state_column || has_states));
    grid.write(page);
}

/// Levels that would indent past `deepest` columns stay at that indent.
fn depth_first(tree: &Tree, deepest: usize) -> Vec<Visit> {
    let mut children = vec![Vec::new(); tree.nodes.len()];
    let mut pending = Vec::new();
    for (index, node) in tree.nodes.iter().enumerate().rev() {
        match node.parent.map(|parent| parent as usize).filter(|&parent| parent < index) {
            Some(parent) => children[parent].push(index),
            None => pending.push(Visit { node: index, guides: Default::default() }),
        }
    }
    let mut visits = Vec::with_capacity(tree.nodes.len());
    while let Some(visit) = pending.pop() {
        let stem: String = visit.guides[1].chars().take(deepest / 3 * 3).collect();
        for (from_last, &node) in children[visit.node].iter().enumerate() {
            let branches = if from_last == 0 { ["└─ ", "   "] } else { ["├─ ", "│  "] };
            pending.push(Visit { node, guides: branches.map(|branch| stem.clone() + branch) });
        }
        visits.push(visit);
    }
    visits
}
