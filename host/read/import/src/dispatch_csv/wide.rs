//! Reads a table with a row for each dispatch.

use std::fs::File;

use rpc_model::{DispatchId, InputError, Timing};
use rustc_hash::FxHashMap;

use super::columns::{Columns, wide_counters};
use super::stamps::{LaunchCache, Stamp, StampReader};
use super::wide_file::{Extent, WideFile};
use crate::csv::{Fault, Needed, Record, Table, adds_up, note_totals};
use crate::files::source::unreadable;
use crate::passes::{Repeats, Run, StoredValues, Values};

/// A smaller file is parsed whole, which also checks the counters that no metric uses.
const LAZY_FROM_BYTES: u64 = 2 << 20;

#[derive(Default)]
struct ChunkRows {
    rows: Vec<(Stamp, bool)>,
    extents: Vec<Extent>,
    values: Vec<f64>,
}

pub fn read(table: &mut Table, columns: &Columns, lazily: bool) -> Result<Run, InputError> {
    let path = table.text.path.clone();
    let mut run = Run { columns: wide_counters(table), ..Run::new(&path) };
    let keys: Vec<u32> = run.columns.iter().map(|column| column.key).collect();
    let stays_in_file =
        lazily && table.text.is_verbatim && !keys.is_empty() && table.text.likely_bytes >= LAZY_FROM_BYTES;
    let (numbers, stamps) = (table.numbers, StampReader::new(columns, table.numbers));
    let (remarks, separator) = (remark_fields(table, columns, &keys), table.header.separator);
    if stays_in_file {
        let fields = columns.dispatch_spans().into_iter().flatten().chain([keys[0] as usize]).chain(remarks.clone());
        table.needed = Needed::only(fields, table.header.names.len());
    }
    let holds = |record: &Record, key: u32| numbers.real(record, key as usize).map_or(true, |value| !value.is_nan());
    let visit = |cache: &mut LaunchCache, chunk: &mut ChunkRows, record: &Record, offset: u64| {
        remarks.iter().try_for_each(|&field| check_remark(record, field, separator))?;
        let stamp = stamps.read(record, cache)?;
        let holds_any = |record: &Record| keys.iter().any(|&key| holds(record, key));
        let counted = keys.first().is_some_and(|&first| holds(record, first) || record.with_all_fields(holds_any));
        if stays_in_file {
            let extent = record.extent();
            chunk.extents.push(Extent { start: offset + extent.start as u64, end: offset + extent.end as u64 });
        } else if !keys.is_empty() {
            let before = chunk.values.len();
            chunk.values.resize(before + keys.len(), 0.0);
            numbers.reals(record, &keys, &mut chunk.values[before..]).inspect_err(|_| chunk.values.truncate(before))?;
        }
        chunk.rows.push((stamp, counted));
        Ok(())
    };
    let (mut stored, mut extents) = (StoredValues::new(Repeats::Replace), Vec::new());
    let (mut sums, mut made_up_ids) = (Sums::default(), FxHashMap::default());
    table.scan(visit, |chunk| {
        let (mut values, mut places) = (chunk.values.chunks(keys.len().max(1)), chunk.extents.into_iter());
        for (Stamp { launch, id, timing }, counted) in chunk.rows {
            let (values, extent) = (values.next(), places.next());
            if launch.may_be_totals && sums.are(id, timing) {
                note_totals(&path);
                continue;
            }
            sums.add(id, timing);
            extents.extend(extent);
            if let Some(values) = values {
                stored.push(run.dispatches.len() as u32, &keys, values)?;
            }
            let launch = *launch.id.get_or_init(|| {
                run.gpus_are_indexed |= launch.gpu_is_indexed;
                run.dispatches.intern(launch.launch(&mut run.names))
            });
            let next = DispatchId(run.dispatches.len() as u64 + 1);
            // Where the file has no ids, a repeated row must get the id of its first copy, or it would count twice.
            let id = id.unwrap_or_else(|| match timing.duration.and(timing.start_ns) {
                Some(start) => *made_up_ids.entry((launch, start)).or_insert(next),
                None => next,
            });
            run.dispatches.push_interned(id, launch, timing, counted);
        }
        Ok(())
    })?;
    stored.finish()?;
    run.values = match stays_in_file {
        true => {
            let file = File::open(&path).map_err(|error| unreadable(&path, &error))?;
            Values::InFiles(Box::new(WideFile { path, file, header: table.header.clone(), numbers, extents }))
        }
        false => Values::Stored(stored),
    };
    Ok(run)
}

/// What a row of totals would hold.
#[derive(Default)]
struct Sums {
    rows: u64,
    ids: f64,
    starts: f64,
    durations: f64,
}

impl Sums {
    #[inline]
    fn add(&mut self, id: Option<DispatchId>, timing: Timing) {
        self.rows += 1;
        self.ids += id.map_or(0.0, |id| id.0 as f64);
        self.starts += timing.start_ns.unwrap_or(0) as f64;
        self.durations += timing.duration.map_or(0.0, |duration| duration.0);
    }

    fn are(&self, id: Option<DispatchId>, timing: Timing) -> bool {
        match timing.start_ns {
            // The duration may be unknown, since a spreadsheet rounds the large sums of starts and ends.
            Some(start) => {
                let is_longer = timing.duration.is_none_or(|duration| duration.0 > 0.75 * self.durations);
                self.rows > 1 && start > 0 && adds_up(start as f64, self.starts) && is_longer
            }
            // Without times, only the ids can show a sum. In a short table they match by chance: 0 + 1 + 2 = 3.
            None => self.rows > 3 && id.is_some_and(|id| id.0 as f64 == self.ids),
        }
    }
}

/// The columns that are not read, and that are empty or hold words in the first record.
fn remark_fields(table: &Table, columns: &Columns, counters: &[u32]) -> Vec<usize> {
    let (sample, spans) = (table.sample(), columns.dispatch_spans());
    let is_read = |field: &usize| counters.contains(&(*field as u32)) || spans.iter().any(|span| span.contains(field));
    let is_wordy = |field: &usize| !sample[*field].starts_with(|c: char| c.is_ascii_digit());
    let fields = 0..sample.len().min(table.header.names.len());
    fields.filter(|field| is_wordy(field) && table.header.keys[*field] != "kind" && !is_read(field)).collect()
}

/// Two stray quotes in a column make one field of all the rows between them.
fn check_remark(record: &Record, field: usize, separator: u8) -> Result<(), Fault> {
    let text = record.raw(field);
    if memchr::memchr2(b'\n', b'\r', text).is_some()
        && memchr::memchr_iter(separator, text).count() + 1 >= record.width()
    {
        let remedy = "Remove the quote, or put quotes around the remark and double each within it.";
        return Err(Fault::in_field(field, "a quote in this remark runs on into the next rows", remedy));
    }
    Ok(())
}
