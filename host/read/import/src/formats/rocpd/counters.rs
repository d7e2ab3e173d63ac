//! Reads a database's counter values: the sum over a counter's instances, and the mean over kernel replays.

use std::path::Path;

use rpc_model::{CounterBatch, CounterName, InputError, Note};
use rusqlite::Row;
use rustc_hash::FxHashMap;

use super::database::Database;
use super::{id, text, whole};
use crate::notes::copied;
use crate::passes::{Repeats, RowValues, Run, StoredValues, Wanted, counter_name};

/// One hardware instance's value.
struct Record {
    event: u64,
    row: u32,
    reading: Reading,
    value: f64,
}

/// A counter as one replay read it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Reading {
    counter: u32,
    replay: u64,
}

pub fn read(
    path: &Path,
    database: &Database,
    rowids: (i64, i64),
    rows_of_events: &FxHashMap<u64, u32>,
    run: &mut Run,
) -> Result<(), InputError> {
    let counters: Vec<(u64, CounterName)> =
        database.rows(include_str!("counters.sql"), |row| Ok((id(row, 0)?, counter_name(&text(row, 1)?))))?;
    let positions: FxHashMap<u64, u32> = counters.iter().zip(0..).map(|((id, _), at)| (*id, at)).collect();
    let visit = |(): &mut (), part: &mut Vec<Record>, record: &Row| {
        // Other events, such as samples of a GPU's temperature, have values too.
        if let Some(event) = whole(record, 0)?
            && let (Some(&row), Some(&counter)) = (rows_of_events.get(&event), positions.get(&id(record, 1)?))
        {
            let value = record.get::<_, Option<f64>>(2)?.filter(|value| value.is_finite()).unwrap_or(f64::NAN);
            part.push(Record {
                event,
                row,
                reading: Reading { counter, replay: whole(record, 3)?.unwrap_or(0) },
                value,
            });
        }
        Ok(())
    };
    let (mut stored, mut values, mut open) = (StoredValues::new(Repeats::Add), RowValues::default(), None);
    let mut close = |row: u32, values: &mut RowValues| -> Result<(), InputError> {
        if values.store(row, &mut stored)? {
            run.dispatches.set_counted(row as usize, true);
        }
        Ok(())
    };
    let (mut keys, mut counter_of_key) = (FxHashMap::default(), Vec::new());
    let (mut last, mut read_again, mut repeated) = (None, false, None);
    database.scan(&query(database), rowids, visit, |part| {
        for Record { event, row, reading, value } in part {
            if let Some(last) = open.replace(row).filter(|last| *last != row) {
                close(last, &mut values)?;
            }
            let key = *keys.entry(reading).or_insert_with(|| {
                counter_of_key.push(reading.counter);
                counter_of_key.len() as u32 - 1
            });
            // A counter's instances are adjacent. If it appears again later, that is a replay which the file does not
            // mark.
            if last.replace((event, key)) != Some((event, key)) {
                read_again = values.holds(key);
            }
            if read_again {
                repeated = Some(reading.counter);
            } else {
                values.add(key, value, Repeats::Add);
            }
        }
        Ok(())
    })?;
    // In a cut-off file, the last dispatch may lack some instances, and their sum would look like a real count.
    if let Some(last) = open.filter(|_| !database.is_cut_off()) {
        close(last, &mut values)?;
    }
    stored.finish()?;
    let name = |counter: u32| counters[counter as usize].1.clone();
    run.notes.extend(stored.drop_copies().then(|| copied(path)));
    run.check_instances(&mut stored, |key| name(counter_of_key[key as usize]))?;
    run.notes.extend(repeated.map(|counter| {
        Note::warning(format!(
            "{} was read more than once for a dispatch, as kernel replay does, and the first reading is used. This \
             file does not mark the replays: record with --output-format json to be sure of every counter.",
            name(counter)
        ))
    }));
    if keys.keys().any(|reading| reading.replay > 0) {
        let means = means_over_replays(&stored, &counter_of_key, run.dispatches.len() as u32)?;
        run.set_counters(means, name);
    } else {
        run.set_counters(stored, |key| name(counter_of_key[key as usize]));
    }
    Ok(())
}

fn query(database: &Database) -> String {
    let has = |column| database.has_column("rocpd_pmc_event", column);
    // A streaming counter's samples belong to the same event, but each covers only a moment of the dispatch.
    let sample = if has("sample_id") { "sample_id" } else { "NULL" };
    let replay = if has("extdata") { include_str!("replay_pass.sql") } else { "NULL" };
    include_str!("values.sql").replace("{sample}", sample).replace("{pass}", replay)
}

/// Each counter's mean over the replays that hold it, as rocpd's own views give it. The new keys are the counters.
fn means_over_replays(sums: &StoredValues, counter_of_key: &[u32], rows: u32) -> Result<StoredValues, InputError> {
    let mut wanted: Vec<_> = (0..counter_of_key.len()).map(|key| Wanted { key: key as u32, position: key }).collect();
    wanted.sort_by_key(|it| counter_of_key[it.position]);
    let of_counters: Vec<_> =
        wanted.chunk_by(|a, b| counter_of_key[a.position] == counter_of_key[b.position]).collect();
    let counters: Vec<u32> = of_counters.iter().map(|readings| counter_of_key[readings[0].position]).collect();
    let (mut means, mut batch) = (StoredValues::new(Repeats::Add), CounterBatch::default());
    for range in rpc_model::even_batches(rows as usize, wanted.len()) {
        let rows: Vec<u32> = range.map(|row| row as u32).collect();
        batch.reset(wanted.len(), rows.len());
        sums.gather(&rows, &wanted, &mut batch)?;
        for (at, &row) in rows.iter().enumerate() {
            let mean = |readings: &&[Wanted]| {
                let known = readings.iter().map(|it| batch.column(it.position)[at]).filter(|sum| !sum.is_nan());
                known.clone().sum::<f64>() / known.count() as f64
            };
            means.push(row, &counters, &of_counters.iter().map(mean).collect::<Vec<_>>())?;
        }
    }
    means.finish()?;
    Ok(means)
}
