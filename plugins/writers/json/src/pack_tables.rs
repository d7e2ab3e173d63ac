//! The pack's tables of one kernel after another. Most rows are the same as the last kernel's, and are copied as text.

use rpc_plugin_api::PackTable;
use rpc_tidy::json::Prewritten;
use serde::{Serialize, Serializer};

use crate::form::Form;
use crate::results::{Headed, Table};
use crate::tables::{Column, Row, keys};

/// One table, as it was last written.
#[derive(Default)]
pub struct WrittenTable {
    /// The columns' keys, and the columns.
    columns: Option<(Vec<String>, Prewritten)>,
    /// None for a row that is left out.
    rows: Vec<Option<Prewritten>>,
}

struct KeptRows<'a>(&'a [Option<Prewritten>]);

impl Serialize for KeptRows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().flatten())
    }
}

impl WrittenTable {
    /// None if all of its rows are left out. It must see the table each time that it is filled.
    pub fn update<'a>(&'a mut self, filled: &'a PackTable, form: Form<'a>) -> Option<impl Serialize> {
        let table = filled.table();
        if form.leaves_out_table(table) {
            self.rows.clear();
            return None;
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
        Some(head.with_body(Table { name_title: &table.name_title, columns, rows: KeptRows(&self.rows) }))
    }
}
