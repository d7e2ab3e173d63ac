//! Queries a rocpd file without writing to it, and without any access to the environment that it stores.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rpc_model::InputError;
use rpc_os::Scratch;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::{Connection, ErrorCode, Params, Row};

use super::pages::{Pages, page_bytes};
use crate::files::progress::Progress;
use crate::files::source::unreadable;
use crate::files::sqlite;
use crate::parallel;

const SCHEMA_TEXTS: &str = "SELECT CAST(sql AS TEXT) FROM sqlite_schema";

const JOB_BYTES: u64 = 4 << 20;

pub struct Database {
    path: PathBuf,
    /// Read in its place, if the file ends within a page.
    whole_pages: Option<Arc<Scratch>>,
    bytes: u64,
    /// What the names of the recording's tables end in, ready to stand within double quotes.
    ending: String,
    /// A query ran into missing pages, and gave the rows before them.
    cut_off: AtomicBool,
}

impl Database {
    fn new(path: &Path, whole_pages: Option<Arc<Scratch>>, ending: String) -> Self {
        let (bytes, cut_off) = (path.metadata().map_or(0, |found| found.len()), AtomicBool::new(whole_pages.is_some()));
        Self { path: path.to_owned(), whole_pages, bytes, ending, cut_off }
    }

    /// The first question to a file, so it also checks that the file is safe to ask.
    fn endings(&self) -> Result<Vec<String>, InputError> {
        // The authorizer panics on a name that is not UTF-8. Row by row, since the schema may be cut off after it.
        let schema = self.open().and_then(|connection| {
            let mut texts = connection.prepare(SCHEMA_TEXTS)?;
            texts.query_map([], |row| row.get::<_, Option<String>>(0))?.try_for_each(|text| text.map(drop))
        });
        if let Err(error @ (rusqlite::Error::Utf8Error(..) | rusqlite::Error::FromSqlConversionFailure(..))) = schema {
            return Err(self.failure(&error));
        }
        let mut endings =
            self.rows(include_str!("tables.sql"), |row| Ok(row.get::<_, String>(0)?.replace('"', "\"\"")))?;
        // With ORDER BY, SQLite would give no row at all from a file that is cut off within its schema.
        endings.sort();
        Ok(endings)
    }

    pub fn has_recordings(path: &Path) -> Result<bool, InputError> {
        Ok(!Self::new(path, None, String::new()).endings()?.is_empty())
    }

    /// One for each recording in the file.
    pub fn recordings(path: &Path) -> Result<Vec<Self>, InputError> {
        let whole_pages = copy_whole_pages(path).map_err(|error| unreadable(path, &error))?.map(Arc::new);
        let endings = Self::new(path, whole_pages.clone(), String::new()).endings()?;
        Ok(endings.into_iter().map(|ending| Self::new(path, whole_pages.clone(), ending)).collect())
    }

    pub fn is_cut_off(&self) -> bool {
        self.cut_off.load(Ordering::Relaxed)
    }

    fn open(&self) -> rusqlite::Result<Connection> {
        let file = self.whole_pages.as_ref().map_or(self.path.as_path(), |copy| copy.path());
        let connection = sqlite::open(file)?;
        // This lets SQLite open a file that is shorter than its header says.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
        Ok(connection)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let mut connection = self.open()?;
        connection.authorizer(Some(|context: AuthContext| match context.action {
            AuthAction::Read { column_name, .. } if column_name.eq_ignore_ascii_case("environment") => {
                Authorization::Deny
            }
            _ => Authorization::Allow,
        }))?;
        Ok(connection)
    }

    fn each(
        &self,
        connection: &Connection,
        query: &str,
        parameters: impl Params,
        mut visit: impl FnMut(&Row) -> rusqlite::Result<()>,
    ) -> Result<(), InputError> {
        let mut statement =
            connection.prepare(&query.replace("{ending}", &self.ending)).map_err(|error| self.failure(&error))?;
        let mut rows = statement.query(parameters).map_err(|error| self.failure(&error))?;
        loop {
            match rows.next().and_then(|row| row.map(&mut visit).transpose()) {
                Ok(Some(())) => {}
                Ok(None) => return Ok(()),
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) => {
                    self.cut_off.store(true, Ordering::Relaxed);
                    return Ok(());
                }
                Err(error) => return Err(self.failure(&error)),
            }
        }
    }

    /// All rows of a small table.
    pub fn rows<T>(&self, query: &str, parse: impl Fn(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>, InputError> {
        let (connection, mut rows) = (self.connect().map_err(|error| self.failure(&error))?, Vec::new());
        self.each(&connection, query, [], |row| parse(row).map(|row| rows.push(row)))?;
        Ok(rows)
    }

    /// For a table that only some versions of the schema have.
    pub fn has_table(&self, table: &str) -> Result<bool, InputError> {
        let (connection, mut found) = (self.connect().map_err(|error| self.failure(&error))?, false);
        let note = |_: &Row| {
            found = true;
            Ok(())
        };
        self.each(&connection, include_str!("has_table.sql"), [format!("{table}{}", self.ending)], note)?;
        Ok(found)
    }

    pub fn has_column(&self, table: &str, column: &str) -> bool {
        self.rows(&include_str!("has_column.sql").replace("{table}", table).replace("{column}", column), |_| Ok(()))
            .is_ok()
    }

    /// The first and last row id, or all possible ones where they cannot be found. None if the table is empty.
    pub fn rowids(&self, table: &str) -> Result<Option<(i64, i64)>, InputError> {
        let query = include_str!("rowids.sql").replace("{table}", table);
        let found = self.rows(&query, |row| Ok(row.get::<_, Option<i64>>(0)?.zip(row.get(1)?)))?;
        Ok(found.first().copied().unwrap_or(Some((i64::MIN, i64::MAX))))
    }

    /// Runs a query that takes a range of row ids over a large table, on all cores. `take` gets the outputs in order.
    pub fn scan<State: Default, Output: Default + Send>(
        &self,
        query: &str,
        (first, last): (i64, i64),
        visit: impl Fn(&mut State, &mut Output, &Row) -> rusqlite::Result<()> + Sync,
        take: impl FnMut(Output) -> Result<(), InputError> + Send,
    ) -> Result<(), InputError> {
        let (count, ids) = (i128::from(self.bytes / JOB_BYTES + 1), i128::from(last) - i128::from(first) + 1);
        let start = move |job: i128| i128::from(first) + ids * job / count;
        let mut jobs = (0..count).map(|job| [start(job) as i64, (start(job + 1) - 1) as i64]);
        let progress = Progress::new(&self.path, self.bytes, count as u64);
        let work = |(connection, state): &mut (Option<Connection>, State), range: [i64; 2]| {
            let connection = match connection {
                Some(connection) => connection,
                None => connection.insert(self.connect().map_err(|error| self.failure(&error))?),
            };
            let mut output = Output::default();
            self.each(connection, query, range, |row| visit(state, &mut output, row))?;
            progress.advance(1);
            Ok(output)
        };
        parallel::in_order(parallel::threads_for(self.bytes), |_| Ok(jobs.next()), work, take)
    }

    /// [`Self::scan`] for integer columns, without SQLite. None if that cannot be done, even after some outputs.
    pub fn scan_pages<const N: usize, Output: Default + Send>(
        &self,
        table: &str,
        columns: [&str; N],
        visit: impl Fn(&mut Output, &[u64; N]) + Sync,
        take: impl FnMut(Output) -> Result<(), InputError> + Send,
    ) -> Option<()> {
        const JOB_PAGES: usize = 1024;
        let (table, mut root, mut names) = (format!("{table}{}", self.ending), 0, Vec::<String>::new());
        let note_column = |row: &Row| {
            root = row.get(0)?;
            row.get(1).map(|name| names.push(name))
        };
        self.each(&self.connect().ok()?, include_str!("layout.sql"), [table], note_column).ok()?;
        let columns: Option<Vec<_>> =
            columns.iter().map(|wanted| names.iter().position(|name| name == wanted)).collect();
        let pages = Pages::of_table(File::open(&self.path).ok()?, root, &columns?)?;
        let (mut jobs, progress) =
            (pages.leaves.chunks(JOB_PAGES), Progress::new(&self.path, self.bytes, pages.leaves.len() as u64));
        let work = |(): &mut (), leaves: &[u32]| {
            let mut output = Output::default();
            progress.advance(leaves.len() as u64);
            let read = pages.each_row(leaves, |row| visit(&mut output, row));
            read.map(|()| output).ok_or_else(|| InputError::new("an unusual page", "Ask SQLite."))
        };
        parallel::in_order(parallel::threads_for(self.bytes), |()| Ok(jobs.next()), work, take).ok()
    }

    fn failure(&self, error: &rusqlite::Error) -> InputError {
        let cause = format!("this is not a whole rocpd database of schema 3 or 4.0: {}", sqlite::cause(error));
        InputError::new(cause, "Copy it again from its source, or pass the output of `rocpd convert -f csv`.")
            .in_file(&self.path)
    }
}

/// SQLite would fill a page that is cut short with zeros, and read those as values.
fn copy_whole_pages(path: &Path) -> io::Result<Option<Scratch>> {
    let file = File::open(path)?;
    let bytes = file.metadata()?.len();
    let Some(page_bytes) = page_bytes(&file).filter(|&page_bytes| !bytes.is_multiple_of(page_bytes)) else {
        return Ok(None);
    };
    let (mut copy, scratch) = Scratch::file_in(&std::env::temp_dir())?;
    io::copy(&mut file.take(bytes - bytes % page_bytes), &mut copy)?;
    Ok(Some(scratch))
}
