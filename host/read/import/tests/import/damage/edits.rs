//! Damages a file, and works out without the importers whether a reader could notice.

use std::io::Read;
use std::ops::Range;

use crate::recording::{Files, gzip};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visibility {
    Shows,
    WholeRecordsLost,
    /// A profiler could have written it.
    AnotherValidFile,
}

pub struct Edit {
    pub description: String,
    pub visibility: Visibility,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Action {
    Cut,
    Drop,
    Repeat,
}

/// `draw` gives a number below its argument.
pub fn damage(files: &mut Files, states_its_sizes: bool, draw: &mut impl FnMut(usize) -> usize) -> Edit {
    let chosen = draw(files.len());
    let (name, bytes) = files[chosen].clone();
    if draw(20) == 0 {
        files.remove(chosen);
        let visibility =
            if states_its_sizes && name.ends_with(".table") { Visibility::Shows } else { Visibility::WholeRecordsLost };
        return Edit { description: format!("removing {name}"), visibility };
    }
    let inner_name = name.strip_suffix(".gz").filter(|_| draw(2) == 0);
    let whole = if inner_name.is_some() { gunzip(&bytes) } else { bytes };
    let kind = inner_name.unwrap_or(&name).rsplit('.').next().unwrap();

    let (action, records) = ([Action::Cut, Action::Drop, Action::Repeat][draw(3)], records(kind, &whole));
    let is_of_records = !records.is_empty() && draw(2) == 0;
    let part = if is_of_records {
        let first = draw(records.len());
        let adjacent = records[first..].windows(2).take_while(|pair| pair[0].end == pair[1].start).count();
        records[first].start..records[first + draw(1 + adjacent.min(3))].end
    } else {
        let (start, longest) = (draw(whole.len()), [4, 200, whole.len()][draw(3)]);
        start..whole.len().min(start + 1 + draw(longest))
    };
    let damaged = match action {
        Action::Cut => whole[..part.start].to_vec(),
        Action::Drop => [&whole[..part.start], &whole[part.end..]].concat(),
        Action::Repeat => [&whole[..part.end], &whole[part.start..]].concat(),
    };
    let visibility = match kind {
        "table" if states_its_sizes => Visibility::Shows,
        // Two samples can be alike in all that is recorded of them.
        _ if action == Action::Repeat && is_of_records && name.rsplit('/').next().unwrap().contains("sampl") => {
            Visibility::AnotherValidFile
        }
        "csv" | "json" | "table" if action == Action::Repeat && is_of_records => Visibility::Shows,
        "csv" if has_only_lines_of(&whole, &damaged) && action != Action::Repeat => Visibility::WholeRecordsLost,
        "csv" if is_table(&damaged) => Visibility::AnotherValidFile,
        "json" if is_of_records && action == Action::Drop => Visibility::WholeRecordsLost,
        "json" if serde_json::from_slice::<serde::de::IgnoredAny>(&damaged).is_ok() => Visibility::AnotherValidFile,
        "table" if has_only_frames_of(&whole, &damaged) && !is_counted_table(&name) => Visibility::WholeRecordsLost,
        _ => Visibility::Shows,
    };
    files[chosen].1 = if inner_name.is_some() { gzip(damaged) } else { damaged };
    Edit {
        description: format!("{action:?} at {part:?} of {} in {}", whole.len(), inner_name.unwrap_or(&name)),
        visibility,
    }
}

fn gunzip(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut plain).unwrap();
    plain
}

/// Other tables refer to the rows of all but these, or the status counts them.
fn is_counted_table(name: &str) -> bool {
    !["samples.table", "sample_losses.table", "ranges.table", "range_ends.table"].iter().any(|it| name.ends_with(it))
}

/// Where the lines, list items, frames, pages or blocks of a file lie.
fn records(kind: &str, bytes: &[u8]) -> Vec<Range<usize>> {
    let blocks = |size: usize| (0..bytes.len() / size).map(|block| block * size..(block + 1) * size).collect();
    match kind {
        "csv" => {
            let mut end = 0;
            let line = |line: &[u8]| {
                end..{
                    end += line.len();
                    end
                }
            };
            bytes.split_inclusive(|&byte| byte == b'\n').map(line).collect()
        }
        "json" => list_items(bytes),
        "table" => frames(bytes),
        "db" => blocks(4096),
        "tar" => blocks(512),
        _ => Vec::new(),
    }
}

/// The objects in lists, each with the comma after it.
fn list_items(json: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut items, mut in_text, mut escaped) = (Vec::new(), Vec::new(), false, false);
    for (at, &byte) in json.iter().enumerate() {
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = true,
            b'"' => in_text = !in_text,
            b'{' | b'[' if !in_text => open.push(at),
            b'}' | b']' if !in_text => {
                let start = open.pop().unwrap();
                if open.last().is_some_and(|&list| json[list] == b'[') && json[at + 1] == b',' {
                    items.push(start..at + 2);
                }
            }
            _ => {}
        }
    }
    items.sort_by_key(|item| item.start);
    items
}

fn frames(table: &[u8]) -> Vec<Range<usize>> {
    const HEADER_BYTES: usize = 12;
    let frame_at = |start: usize| {
        let length = u32::from_le_bytes(*table.get(start..)?.first_chunk()?) as usize;
        Some(start..start + HEADER_BYTES + length).filter(|frame| frame.end <= table.len())
    };
    std::iter::successors(frame_at(HEADER_BYTES), |frame| frame_at(frame.end)).collect()
}

fn has_only_frames_of(whole: &[u8], damaged: &[u8]) -> bool {
    let (known, left) = (frames(whole), frames(damaged));
    damaged.len() < whole.len()
        && left.last().map_or(12, |last| last.end) == damaged.len()
        && left.into_iter().all(|frame| known.iter().any(|it| whole[it.clone()] == damaged[frame.clone()]))
}

/// A last line that lacks only its line end is whole too. One word alone is a remark, as people add them.
fn has_only_lines_of(whole: &[u8], damaged: &[u8]) -> bool {
    let lines = |text: &[u8]| text.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect::<Vec<_>>();
    let is_remark = |line: &[u8]| {
        damaged.ends_with(b"\n") && line.first().is_some_and(u8::is_ascii_alphabetic) && !line.contains(&b',')
    };
    let known = lines(whole);
    lines(damaged).iter().all(|line| known.contains(line) || is_remark(line))
}

/// It ends with a line end, and each record has as many fields as the first.
fn is_table(text: &[u8]) -> bool {
    text.ends_with(b"\n") && csv::Reader::from_reader(text).byte_records().all(|record| record.is_ok())
}
