//! The stand-ins for a writer's output and its sinks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::Result;
use crate::sinks::{Field, NamedColumn, Terminal};

/// What a writer sent to one sink.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Written {
    pub bytes: Vec<u8>,
    /// Each SQL text with its rows of parameters.
    pub statements: Vec<(String, Vec<Vec<Field>>)>,
    pub row_groups: Vec<Vec<NamedColumn>>,
}

pub struct Output {
    pub terminal: Terminal,
    files: RefCell<BTreeMap<Option<String>, Rc<RefCell<Written>>>>,
}

impl Default for Output {
    fn default() -> Self {
        Self { terminal: Terminal { width: None, color: false, interactive: false }, files: RefCell::default() }
    }
}

impl Output {
    pub fn terminal(&self) -> Terminal {
        self.terminal
    }

    fn open(&self, path: Option<&str>) -> Rc<RefCell<Written>> {
        self.files.borrow_mut().entry(path.map(str::to_owned)).or_default().clone()
    }

    pub fn bytes(&self, path: Option<&str>) -> Result<ByteSink> {
        Ok(ByteSink(self.open(path)))
    }

    pub fn database(&self, path: Option<&str>) -> Result<Database> {
        Ok(Database(self.open(path)))
    }

    pub fn parquet(&self, path: Option<&str>) -> Result<ParquetTable> {
        Ok(ParquetTable(self.open(path)))
    }

    pub fn written(&self, path: Option<&str>) -> Written {
        self.open(path).borrow().clone()
    }

    pub fn text(&self, path: Option<&str>) -> String {
        String::from_utf8_lossy(&self.written(path).bytes).into_owned()
    }
}

pub struct ByteSink(Rc<RefCell<Written>>);

impl ByteSink {
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.0.borrow_mut().bytes.extend(bytes);
        Ok(())
    }
}

pub struct Database(Rc<RefCell<Written>>);

impl Database {
    pub fn execute(&self, sql: &str) -> Result<()> {
        self.insert(sql, &[])
    }

    pub fn insert(&self, sql: &str, rows: &[Vec<Field>]) -> Result<()> {
        self.0.borrow_mut().statements.push((sql.to_owned(), rows.to_vec()));
        Ok(())
    }
}

pub struct ParquetTable(Rc<RefCell<Written>>);

impl ParquetTable {
    pub fn append(&self, columns: &[NamedColumn]) -> Result<()> {
        self.0.borrow_mut().row_groups.push(columns.to_vec());
        Ok(())
    }
}
