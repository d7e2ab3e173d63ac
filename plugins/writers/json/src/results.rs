//! Sorts a stream of views under a key for each kind. Tables pass straight through; the rest wait for their key.

use std::cell::RefCell;

use rpc_plugin_api::views::{self, Body, View};
use rpc_plugin_api::{Session, Views, Workload};
use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::figures::{Figure, key_lists};
use crate::form::{Form, Text};
use crate::tables::{Column, Row, keys};

const KEYS_AFTER_TABLES: [&str; 7] = ["findings", "trees", "diagrams", "scatters", "series", "heat_maps", "listings"];

fn key_of(body: &Body) -> &'static str {
    match body {
        Body::Table(_) => "tables",
        Body::Finding(_) => "findings",
        Body::Tree(_) => "trees",
        Body::Diagram(_) => "diagrams",
        Body::Scatter(_) => "scatters",
        Body::Series(_) => "series",
        Body::HeatMap(_) => "heat_maps",
        Body::Listing(_) => "listings",
    }
}

pub enum Source<'a> {
    Session(&'a Session),
    /// Or one of its kernels.
    Workload(&'a Workload, Option<u32>),
}

pub struct Results<'a> {
    pub source: Source<'a>,
    pub form: Form<'a>,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let views = match self.source {
            Source::Session(session) => session.views(),
            Source::Workload(workload, kernel) => workload.views(kernel),
        };
        let tables = Tables { stream: RefCell::new(Stream { views, next: None, others: Vec::new() }), form: self.form };
        let mut lists = serializer.serialize_map(None)?;
        lists.serialize_entry("tables", &tables)?;
        let others = tables.stream.into_inner().others;
        for key in KEYS_AFTER_TABLES {
            let views = others.iter().filter(|view| key_of(&view.body) == key).collect();
            lists.serialize_entry(key, &Figures { views, form: self.form })?;
        }
        lists.end()
    }
}

/// The fields that every result has, and those of its kind.
#[derive(Serialize)]
struct Headed<'a, T> {
    id: &'a str,
    title: &'a str,
    section: &'a str,
    summary: bool,
    notes: Vec<Text<'a>>,
    #[serde(flatten)]
    body: T,
}

impl<'a, T> Headed<'a, T> {
    fn new(View { id, title, section, summary, notes, .. }: &'a View, form: Form<'a>, body: T) -> Self {
        let notes = notes.iter().map(|note| form.shared_by_kernels(note)).collect();
        Self { id, title, section, summary: *summary, notes, body }
    }
}

struct Figures<'a> {
    views: Vec<&'a View>,
    form: Form<'a>,
}

impl Serialize for Figures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for view in &self.views {
            let keys = key_lists(&view.body);
            list.serialize_element(&Headed::new(view, self.form, Figure::new(&view.body, &keys, self.form)))?;
        }
        list.end()
    }
}

struct Stream {
    views: Views,
    /// A table that was read to see whether it goes on from the one before.
    next: Option<View>,
    others: Vec<View>,
}

impl Stream {
    fn next_table_if<E: Error>(&mut self, is_wanted: fn(&views::Table) -> bool) -> Result<Option<View>, E> {
        while self.next.is_none() {
            match Iterator::next(&mut self.views).transpose().map_err(E::custom)? {
                Some(view @ View { body: Body::Table(_), .. }) => self.next = Some(view),
                Some(view) => self.others.push(view),
                None => break,
            }
        }
        Ok(self.next.take_if(|view| is_wanted(table_of(view))))
    }
}

fn table_of(view: &View) -> &views::Table {
    let Body::Table(table) = &view.body else { unreachable!("other views are set aside") };
    table
}

struct Tables<'a> {
    stream: RefCell<Stream>,
    form: Form<'a>,
}

#[derive(Serialize)]
struct Table<'a> {
    name_title: &'a str,
    columns: Vec<Column<'a>>,
    rows: Rows<'a>,
}

/// Those of a table's first page, and of the pages that follow it in the stream.
struct Rows<'a> {
    first: &'a views::Table,
    keys: &'a [String],
    stream: &'a RefCell<Stream>,
    form: Form<'a>,
}

impl Serialize for Tables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut list, stream, form) = (serializer.serialize_seq(None)?, &self.stream, self.form);
        let next = || stream.borrow_mut().next_table_if(|_| true);
        while let Some(view) = next()? {
            let first = table_of(&view);
            if !first.rows.is_empty() && !first.rows.iter().any(|row| form.keeps_row(&first.columns, row)) {
                continue;
            }
            let keys = &keys(&first.columns);
            let (columns, rows) = (Column::all(&first.columns, keys, form), Rows { first, keys, stream, form });
            list.serialize_element(&Headed::new(&view, form, Table { name_title: &first.name_title, columns, rows }))?;
        }
        list.end()
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        let mut write = |page: &views::Table| {
            let mut kept = page.rows.iter().filter(|row| self.form.keeps_row(&page.columns, row));
            kept.try_for_each(|row| list.serialize_element(&Row::new(row, self.keys, self.form)))
        };
        write(self.first)?;
        while let Some(page) = self.stream.borrow_mut().next_table_if(|table| table.continued)? {
            write(table_of(&page))?;
        }
        list.end()
    }
}
