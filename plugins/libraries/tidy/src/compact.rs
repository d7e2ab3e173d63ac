//! What the writers' compact forms share: what they leave out, and a list that holds each long text once.

use std::collections::HashMap;

use rpc_plugin_api::Options;
use rpc_plugin_api::values::{Cell, MissingKind, Value};
use rpc_plugin_api::views::{Column, ColumnRole, Row};

/// The host sets this option under `--compact`, for each writer whose manifest declares it.
pub fn is_wanted(options: &Options) -> bool {
    options.flag("compact")
}

pub fn is_uncollected(cell: &Cell) -> bool {
    matches!(&cell.value, Value::Missing(missing) if missing.kind == MissingKind::NotCollected)
}

/// A metric's row begins with its value, without which its peak says nothing. Any other row must lack every cell.
pub fn is_uncollected_row(columns: &[Column], row: &Row) -> bool {
    let mut cells = columns.iter().zip(&row.cells).filter(|(_, cell)| !matches!(cell.value, Value::Blank)).peekable();
    match row.metric {
        Some(_) => cells.find(|(column, _)| column.role != ColumnRole::Label).is_some_and(|it| is_uncollected(it.1)),
        None => cells.peek().is_some() && cells.all(|(_, cell)| is_uncollected(cell)),
    }
}

/// Texts, numbered from 0 in the order in which they first came.
#[derive(Default)]
pub struct Texts(HashMap<String, usize>);

impl Texts {
    pub fn position(&mut self, text: &str) -> usize {
        if let Some(&position) = self.0.get(text) {
            return position;
        }
        self.0.insert(text.to_owned(), self.0.len());
        self.0.len() - 1
    }

    pub fn in_order(&self) -> Vec<&str> {
        let mut texts = vec![""; self.0.len()];
        self.0.iter().for_each(|(text, &position)| texts[position] = text);
        texts
    }
}
