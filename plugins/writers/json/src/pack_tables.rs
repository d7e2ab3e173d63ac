//! The pack's tables of one kernel after another. Most rows are the same as the last kernel's, and are copied as text.

use rpc_plugin_api::PackTable;
use rpc_tidy::json::Prewritten;
use serde::{Serialize, Serializer};

use crate::form::Form;
use crate::head::Headed;
use crate::tables::{Column, Row, Table, keys};

/// One table, as it was last written.
#[derive(Default)]
pub struct WrittenTable {
    /// The columns' keys, and the columns.
    columns: Option<(Vec<String>, Prewritten)>,
    /// None for a row that is left out.
    rows: Vec<Option<Prewritten>>,
    notes: Vec<String>,
    /// None if all of its rows are left out.
    whole: Option<Prewritten>,
}

struct KeptRows<'a>(&'a [Option<Prewritten>]);

impl Serialize for KeptRows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().flatten())
    }
}

impl WrittenTable {
    /// It must see the table each time that it is filled.
    pub fn update(&mut self, filled: &PackTable, form: Form) -> Option<&Prewritten> {
        if self.whole.is_none() || filled.changed.contains(&true) || self.notes != filled.view.notes {
            self.rewrite(filled, form);
        }
        self.whole.as_ref()
    }

    fn rewrite(&mut self, filled: &PackTable, form: Form) {
        let table = filled.table();
        self.notes.clone_from(&filled.view.notes);
        if form.leaves_out_table(table) {
            self.rows.clear();
            self.whole = None;
            return;
        }
        let (keys, columns) = &*self.columns.get_or_insert_with(|| {
            let keys = keys(&table.columns);
            let columns = Prewritten::of(&Column::all(&table.columns, &keys, form));
            (keys, columns)
        });
        // The compact form numbers its texts as they come, and the notes come before the rows.
        let head = Headed::new(&filled.view, form, ());
        self.rows.resize_with(table.rows.len(), || None);
        for ((row, written), _) in table.rows.iter().zip(&mut self.rows).zip(&filled.changed).filter(|(_, it)| **it) {
            match form.keeps_row(&table.columns, row) {
                true => written.get_or_insert_default().replace(&Row::new(row, keys, form)),
                false => *written = None,
            }
        }
        let body = Table { name_title: &table.name_title, columns, rows: KeptRows(&self.rows) };
        self.whole.get_or_insert_default().replace(&head.with_body(body));
    }
}
