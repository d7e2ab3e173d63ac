//! Reads a table's records in chunks, on all cores.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rpc_model::{InputError, Note, printable};

use super::added_rows::{UnreadRecord, holds_number, note_totals};
use super::fault::line_at;
use super::numbers::is_recorded;
use super::records::{unquote, whole_records};
use super::{Fault, Header, Needed, Numbers, Record, Records};
use crate::files::text::Text;
use crate::{limits, parallel};

const CHUNK_BYTES: usize = 1 << 19;

pub struct Table {
    pub header: Header,
    pub numbers: Numbers,
    pub text: Text,
    /// The fields that [`Self::scan`] must find.
    pub needed: Needed,
    /// Text that was read and not yet handed out. It starts at a record, at `offset` in the whole text.
    waiting: Vec<u8>,
    offset: u64,
    ended: bool,
    /// The last field of a last line without a line end, if that may be only the start of it.
    unterminated_field: Option<String>,
}

impl Table {
    /// None if no line near the top is a header that `accepts` takes.
    pub fn open(path: &Path, accepts: impl Fn(&Header) -> bool) -> Result<Option<Self>, InputError> {
        let (mut text, mut waiting) = (Text::open(path)?, Vec::new());
        let mut ended = text.fill(&mut waiting, CHUNK_BYTES)?;
        while !ended && memchr::memchr2(b'\n', b'\r', &waiting[waiting.len() - CHUNK_BYTES..]).is_none() {
            if waiting.len() > limits::RECORD_BYTES {
                return Err(too_long().in_file(path).at("line 1"));
            }
            ended = text.fill(&mut waiting, CHUNK_BYTES)?;
        }
        let Some((header, end)) = Header::find(&waiting, accepts) else { return Ok(None) };
        text.cut_off |= ended && end >= waiting.len() && !waiting.ends_with(b"\n") && !waiting.ends_with(b"\r");
        text.was_invalid = !rpc_text::is_valid(&waiting[..end]);
        waiting.drain(..end);
        let numbers = Numbers::of(&waiting, header.separator);
        Ok(Some(Self {
            header,
            numbers,
            text,
            needed: Needed::default(),
            waiting,
            offset: end as u64,
            ended,
            unterminated_field: None,
        }))
    }

    /// [`Self::open`] for a file that must have the column `named`, under one of these keys.
    pub fn with_column(path: &Path, named: &str, keys: &[&str]) -> Result<Self, InputError> {
        Self::open(path, |header| header.names.len() > 1 && header.position(keys).is_some())?.ok_or_else(|| {
            let empty = path.metadata().is_ok_and(|found| found.len() == 0);
            let cause =
                if empty { "the file is empty".to_owned() } else { format!("no header with the column {named}") };
            InputError::new(cause, "Copy the file again from its source, or profile again.").in_file(path)
        })
    }

    /// The fields of the first record that holds a number.
    pub fn sample(&self) -> Vec<String> {
        let mut records = Records::new(&self.waiting, self.header.separator);
        while let Some(record) = records.advance() {
            if holds_number(&record) {
                return (0..record.width()).map(|field| record.text(field).into_owned()).collect();
            }
        }
        Vec::new()
    }

    /// The first value that is recorded in a column, if one is near the top.
    pub fn first_value(&self, field: usize) -> Option<String> {
        let mut records = Records::new(&self.waiting, self.header.separator);
        while let Some(record) = records.advance() {
            if field < record.width() && is_recorded(&record.text(field)) && holds_number(&record) {
                return Some(record.text(field).into_owned());
            }
        }
        None
    }

    /// Calls `visit` on each record, with the offset of its chunk in the whole text, to gather an `Output` for each
    /// chunk. `take` gets the outputs in order. A `visit` that fails must leave its output as it was.
    /// Afterwards `self.text` says whether a last record was incomplete, and whether any was not valid text.
    pub fn scan<State: Default, Output: Default + Send>(
        &mut self,
        visit: impl Fn(&mut State, &mut Output, &Record, u64) -> Result<(), Fault> + Sync,
        take: impl FnMut(Output) -> Result<(), InputError> + Send,
    ) -> Result<(), InputError> {
        let (path, header, sample) = (self.text.path.clone(), self.header.clone(), self.sample());
        let (needed, was_invalid) = (std::mem::take(&mut self.needed), AtomicBool::new(self.text.was_invalid));
        let work = |(chunk, state): &mut (Vec<u8>, State), offset: u64| {
            was_invalid.fetch_or(!rpc_text::is_valid(chunk), Ordering::Relaxed);
            let (mut output, mut records) = (Output::default(), Records::new(chunk, header.separator).needing(&needed));
            while let Some(record) = records.advance() {
                let visited = check_width(&record, &header).and_then(|()| visit(state, &mut output, &record, offset));
                if let Err(fault) = visited {
                    let start = offset + record.extent().start as u64;
                    record.with_all_fields(|record| skip_if_added_by_hand(record, fault, &path, &header, start))?;
                }
            }
            Ok(output)
        };
        let threads = parallel::threads_for(self.text.likely_bytes);
        parallel::in_order(threads, |(chunk, _): &mut (Vec<u8>, State)| self.next_chunk(chunk, &sample), work, take)?;
        self.text.was_invalid = was_invalid.into_inner();
        Ok(())
    }

    /// After [`Self::scan`]: that the file is cut off or may be, and that it is not all valid text.
    pub fn warnings(&self) -> Vec<Note> {
        let invalid = self.text.was_invalid.then(|| crate::notes::invalid_text(&self.text.path));
        self.warning_about_end().into_iter().chain(invalid).collect()
    }

    fn warning_about_end(&self) -> Option<Note> {
        if self.text.cut_off {
            return Some(crate::notes::cut_off(&self.text.path));
        }
        let (path, value) = (self.text.path.display(), self.unterminated_field.as_ref()?);
        let text = format!("{path}: the last line has no line end. If the file was cut off, \"{value}\" lacks digits.");
        Some(Note::warning(text))
    }

    /// Every record, as `parse` reads it.
    pub fn rows<Row: Send>(
        &mut self,
        parse: impl Fn(&Record) -> Result<Row, Fault> + Sync,
    ) -> Result<Vec<Row>, InputError> {
        let mut rows = Vec::new();
        let visit = |(): &mut (), output: &mut Vec<Row>, record: &Record, _| parse(record).map(|row| output.push(row));
        self.scan(visit, |output| {
            rows.extend(output);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Fills `chunk` with whole records, and gives its offset.
    fn next_chunk(&mut self, chunk: &mut Vec<u8>, sample: &[String]) -> Result<Option<u64>, InputError> {
        chunk.clear();
        chunk.append(&mut self.waiting);
        let whole = loop {
            if !self.ended {
                self.ended = self.text.fill(chunk, CHUNK_BYTES.max(chunk.len() / 2))?;
            }
            match whole_records(chunk) {
                0 if chunk.len() > limits::RECORD_BYTES => return Err(self.refuse(too_long())),
                0 if !self.ended => {}
                whole => break whole,
            }
        };
        self.waiting.extend_from_slice(&chunk[whole..]);
        chunk.truncate(whole);
        if whole == 0 {
            let last = std::mem::take(&mut self.waiting);
            if !self.is_whole(&last, sample)? {
                return Ok(None);
            }
            *chunk = last;
        }
        self.offset += chunk.len() as u64;
        Ok(Some(self.offset - chunk.len() as u64))
    }

    /// Judges what follows the last line end: a record that an editor left without one, or a piece of a record.
    fn is_whole(&mut self, last: &[u8], sample: &[String]) -> Result<bool, InputError> {
        if memchr::memchr2_iter(b'\n', b'\r', last).count() > 2 {
            let cause = "a quote opens here and never closes";
            return Err(self.refuse(InputError::new(cause, "Close it, and double each quote within a field.")));
        }
        let mut records = Records::new(last, self.header.separator);
        let Some(record) = records.advance() else { return Ok(false) };
        if last.trim_ascii().iter().all(|&byte| byte == b'`' || byte == self.header.separator) {
            return Ok(false);
        }
        let field = self.header.names.len() - 1;
        let unclosed = memchr::memchr_iter(b'"', last).count() % 2 == 1;
        self.text.cut_off |= unclosed || record.width() <= field || last.ends_with(b"\0");
        if !self.text.cut_off && record.width() == field + 1 && !last.ends_with(b"\"") {
            let (value, usual) = (record.text(field), sample.get(field).map_or("", String::as_str));
            let is_timestamp = usual.len() >= 11 && self.header.keys[field].ends_with("timestamp");
            let lost_digits = is_timestamp && value.len() < usual.find(['.', ',']).unwrap_or(usual.len());
            let lost_point = usual.ends_with(".0") && !value.trim_end_matches('.').contains(['.', 'e', 'E']);
            self.text.cut_off =
                lost_digits && !value.contains(['e', 'E']) || lost_point || value.is_empty() && !usual.is_empty();
            let is_the_sample = sample.iter().map(String::as_str).eq(record.fields().map(unquote).collect::<Vec<_>>());
            let may_lack_digits = value != usual || is_the_sample && (value.is_empty() || value.parse::<f64>().is_ok());
            if !self.text.cut_off && !is_timestamp && may_lack_digits {
                self.unterminated_field = Some(printable(&value));
            }
        }
        Ok(!self.text.cut_off)
    }

    fn refuse(&self, error: InputError) -> InputError {
        error.in_file(&self.text.path).at(format!("line {}", line_at(&self.text.path, self.offset)))
    }
}

/// Skips a record that could not be read if it is one that people add, such as a comment or a row of totals.
#[cold]
fn skip_if_added_by_hand(
    record: &Record,
    fault: Fault,
    path: &Path,
    header: &Header,
    offset: u64,
) -> Result<(), InputError> {
    let fault = match UnreadRecord::of(record, header) {
        UnreadRecord::Decoration => return Ok(()),
        UnreadRecord::Totals => {
            note_totals(path);
            return Ok(());
        }
        UnreadRecord::OtherHeader => {
            Fault::in_record("a second header names other columns", "Keep each table in a file of its own.")
        }
        UnreadRecord::Damaged => fault,
    };
    Err(fault.located(path, header, offset))
}

fn too_long() -> InputError {
    let cause = format!("a record is longer than {} MiB, which is the limit", limits::RECORD_BYTES >> 20);
    InputError::new(cause, "Check that this is a CSV file, and that every quote in it is closed.")
}

#[inline]
fn check_width(record: &Record, header: &Header) -> Result<(), Fault> {
    let (found, wanted) = (record.width(), header.names.len());
    if found == wanted || found > wanted && record.fields().skip(wanted).all(|field| unquote(field).is_empty()) {
        return Ok(());
    }
    let remedy = "Put quotes around each field that holds a separator, or copy the file again from its source.";
    Err(Fault::in_record(format!("{found} fields, where the header has {wanted}"), remedy))
}
