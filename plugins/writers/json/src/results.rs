//! Sorts a stream of views under a key for each kind. Tables pass straight through; the rest wait for their key.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::views::{self, Body, View};
use rpc_plugin_api::{KernelTables, PackTable, Session, Views, Workload};
use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use crate::figures::{Figure, key_lists};
use crate::form::Form;
use crate::head::Headed;
use crate::pack_tables::WrittenTable;
use crate::tables::{Column, Row, Table, keys};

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
    Workload(&'a Workload),
    Kernel(Rc<RefCell<OfKernels<'a>>>, u32),
}

/// What the kernels of one workload share.
pub struct OfKernels<'a> {
    tables: KernelTables<'a>,
    /// By the tables' positions.
    written: BTreeMap<usize, WrittenTable>,
}

impl<'a> OfKernels<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        Self { tables: KernelTables::new(workload), written: BTreeMap::new() }
    }
}

pub struct Results<'a> {
    pub source: Source<'a>,
    pub form: Form<'a>,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.source {
            Source::Session(session) => self.write(session.views(), &[], &mut BTreeMap::new(), serializer),
            Source::Workload(workload) => self.write(workload.views(None), &[], &mut BTreeMap::new(), serializer),
            Source::Kernel(shared, kernel) => {
                let OfKernels { tables, written } = &mut *shared.borrow_mut();
                let (of_pack, others) = tables.of_kernel(*kernel).map_err(S::Error::custom)?;
                self.write(others, &of_pack, written, serializer)
            }
        }
    }
}

impl Results<'_> {
    fn write<S: Serializer>(
        &self,
        views: Views,
        of_pack: &[&PackTable],
        written: &mut BTreeMap<usize, WrittenTable>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let stream = RefCell::new(Stream { views, read: 0, next: None, others: Vec::new() });
        let tables = Tables { stream, of_pack, written: RefCell::new(written), form: self.form };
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

struct Figures<'a> {
    views: Vec<&'a RichView>,
    form: Form<'a>,
}

impl Serialize for Figures<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        for view in &self.views {
            let keys = key_lists(&view.body);
            list.serialize_element(&Headed::new(view, self.form, Figure::new(view, &keys, self.form)))?;
        }
        list.end()
    }
}

struct Stream {
    views: Views,
    /// How many were taken from it.
    read: usize,
    /// A table that was read to see whether it goes on from the one before.
    next: Option<View>,
    others: Vec<RichView>,
}

impl Stream {
    fn next_table_if<E: Error>(&mut self, is_wanted: fn(&views::Table) -> bool) -> Result<Option<View>, E> {
        while self.next.is_none() {
            match self.views.next_rich().map_err(E::custom)? {
                Some(RichView { view: view @ View { body: Body::Table(_), .. }, .. }) => self.next = Some(view),
                Some(view) => self.others.push(view),
                None => break,
            }
            self.read += 1;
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
    /// They go between the tables of the stream.
    of_pack: &'a [&'a PackTable],
    written: RefCell<&'a mut BTreeMap<usize, WrittenTable>>,
    form: Form<'a>,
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
        let (mut of_pack, mut written) = (self.of_pack.iter().peekable(), self.written.borrow_mut());
        loop {
            let view = next()?;
            let precedes = |table: &&&PackTable| view.is_none() || table.others_before < stream.borrow().read;
            while let Some(filled) = of_pack.next_if(precedes) {
                let table = written.entry(filled.position).or_default().update(filled, form);
                table.map_or(Ok(()), |table| list.serialize_element(&table))?;
            }
            let Some(view) = view else { break };
            let first = table_of(&view);
            if form.leaves_out_table(first) {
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
