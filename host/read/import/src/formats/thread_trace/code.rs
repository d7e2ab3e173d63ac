//! A trace's instructions with their totals, from `code.json` or from the statistics, and the copies of their sources.

use std::path::{Path, PathBuf};

use rpc_model::{Code, CodeObject, InputError, Instruction, InstructionId, Measured, Note, SourceId};
use rpc_tool_protocol::{demangle, without_descriptor_suffix};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::finding::{CODE, SOURCE_LIST, TraceFiles};
use super::json::{self, whole};
use crate::csv::{Fault, Record, Table};
use crate::files::names::file_name;
use crate::samples::{frames, tidy};
use crate::{Source, limits};

/// Each measure, and its column in the statistics. Files of May 2025 have only the first two.
const MEASURES: [(&str, &str); 4] =
    [("hits", "hitcount"), ("latency", "latency"), ("stall", "stall"), ("idle", "idle")];
const UNNAMED: &str = "(unnamed code)";

/// An instruction, or the comment `; NAME` at the start of a kernel.
struct Row {
    text: String,
    /// What the wave files call it.
    index: Option<u64>,
    /// Its source lines. For a kernel, its demangled name.
    comment: String,
    object: u64,
    address: u64,
    totals: [Option<u64>; 4],
}

impl Row {
    fn symbol(&self) -> Option<&str> {
        self.text.strip_prefix(';').map(str::trim)
    }

    fn hits(&self) -> u64 {
        self.totals[0].unwrap_or(0)
    }
}

pub struct Function {
    pub name: String,
    /// As the code object spells it.
    pub symbol: String,
    rows: Vec<Row>,
}

/// The functions that ran.
pub struct TracedCode(pub Vec<Function>);

impl TracedCode {
    /// From the statistics if the decoded folder does not have it whole.
    pub fn read(files: &TraceFiles, notes: &mut Vec<Note>) -> Result<Self, InputError> {
        let decoded = files.folder.as_ref().map(|folder| match folder.file(CODE) {
            Some(file) => rows_of_json(file),
            None => Err(json::damaged(&folder.path, format!("it has no {CODE}"))),
        });
        let rows = match (decoded, &files.statistics) {
            (Some(Err(error)), Some(statistics)) => {
                let rows = rows_of_statistics(statistics, notes).map_err(|_| error.clone())?;
                notes.push(Note::warning(format!("The statistics are read in place of the waves. {error}")));
                rows
            }
            (Some(decoded), _) => decoded?,
            (None, _) => rows_of_statistics(files.path(), notes)?,
        };
        Ok(Self::of_rows(rows, files.path(), notes))
    }

    fn of_rows(mut rows: Vec<Row>, path: &Path, notes: &mut Vec<Note>) -> Self {
        // The decoder's own script also lists the labels of branches.
        rows.retain(|row| !row.text.starts_with("label"));
        let place = |row: &Row| (row.object, row.address, row.symbol().is_none());
        rows.sort_by_key(|row| (place(row), std::cmp::Reverse(row.hits())));
        let mut repeated = 0;
        rows.dedup_by(|row, first| {
            repeated += usize::from(place(row) == place(first) && row.hits() > 0);
            place(row) == place(first)
        });
        if repeated > 0 {
            let file = file_name(path);
            notes.push(Note::warning(format!("{file} lists {repeated} addresses again. Each counts once.")));
        }
        let (mut functions, mut object) = (Vec::new(), None);
        for row in rows {
            let is_new_object = object.replace(row.object) != Some(row.object);
            if is_new_object || row.symbol().is_some() {
                let symbol = without_descriptor_suffix(row.symbol().unwrap_or(UNNAMED)).to_owned();
                let has_name = row.symbol().is_some() && !row.comment.is_empty();
                let name = if has_name { row.comment.clone() } else { demangle(&symbol) };
                functions.push(Function { name, symbol, rows: Vec::new() });
            }
            if let (None, Some(function)) = (row.symbol(), functions.last_mut()) {
                function.rows.push(row);
            }
        }
        functions.retain(|function| function.rows.iter().any(|row| row.hits() > 0));
        Self(functions)
    }

    /// The named function with the most cycles. None if nothing ran.
    pub fn kernel(&self) -> Option<&Function> {
        let cycles =
            |function: &Function| function.rows.iter().filter_map(|row| row.totals[1]).fold(0, u64::saturating_add);
        self.0.iter().max_by_key(|function| (function.symbol != UNNAMED, cycles(function)))
    }

    /// Whether wave files can refer to it.
    pub fn is_indexed(&self) -> bool {
        self.0.iter().flat_map(|function| &function.rows).any(|row| row.index.is_some())
    }

    /// Gives the instruction for each index of the wave files.
    pub fn add_to(&self, code: &mut Code) -> Vec<(u64, InstructionId)> {
        let (mut objects, mut by_index) = (FxHashMap::default(), Vec::new());
        for function in &self.0 {
            let id = function.rows[0].object;
            let loaded = || code.add_object(CodeObject { id: Some(id), ..CodeObject::default() });
            let object = *objects.entry(id).or_insert_with(loaded);
            let own = Some(code.add_function(object, &function.name));
            for row in &function.rows {
                let (offset, text, frames) = (Some(row.address), tidy(&row.text), frames(code, &row.comment));
                let id = code.add_instruction(Instruction { object, offset, function: own, text, frames });
                for ((name, _), total) in MEASURES.into_iter().zip(row.totals).filter(|_| row.hits() > 0) {
                    total.into_iter().for_each(|total| code.add_measure(Measured::Instruction(id), name, total));
                }
                by_index.extend(row.index.map(|index| (index, id)));
            }
        }
        by_index
    }
}

fn rows_of_json(path: &Path) -> Result<Vec<Row>, InputError> {
    let document = json::document(path)?;
    let listed = match document.get("code") {
        Some(Value::Null) => &[][..],
        Some(Value::Array(rows)) => rows,
        _ => return Err(json::damaged(path, "it has no list called code")),
    };
    let row = |row: &Value| {
        let later = |at: usize| if row[at].is_null() { Some(None) } else { whole(&row[at]).map(Some) };
        Some(Row {
            text: row[0].as_str()?.to_owned(),
            index: Some(whole(&row[2])?),
            comment: row[3].as_str().unwrap_or_default().to_owned(),
            object: whole(&row[4])?,
            address: whole(&row[5])?,
            totals: [Some(whole(&row[6])?), Some(whole(&row[7])?), later(8)?, later(9)?],
        })
    };
    let checked = |(number, value): (usize, &Value)| {
        let cause = "it is not an instruction with its index, source, code object, address, hits and latency";
        row(value).ok_or_else(|| json::damaged(path, cause).at(format!("row {} of code", number + 1)))
    };
    // The decoder's own script lists the kernels apart.
    let kernels = document["kernels"].as_array().into_iter().flatten().filter_map(|kernel| {
        Some(Ok(Row {
            text: format!("; {}", kernel["name"].as_str()?),
            index: None,
            comment: kernel["demangled"].as_str().unwrap_or_default().to_owned(),
            object: whole(&kernel["codeobj"])?,
            address: whole(&kernel["address"])?,
            totals: [None; 4],
        }))
    });
    listed.iter().enumerate().map(checked).chain(kernels).collect()
}

fn rows_of_statistics(path: &Path, notes: &mut Vec<Note>) -> Result<Vec<Row>, InputError> {
    let mut table = Table::with_column(path, "Hitcount", &["hitcount"])?;
    let (header, numbers) = (table.header.clone(), table.numbers);
    let parse = |record: &Record| {
        let text = |key| header.position(&[key]).map(|field| record.text(field).trim().to_owned()).unwrap_or_default();
        let missing = |field| Fault::in_field(field, "the value is missing", "Copy the file again from its source.");
        let number = |key| match header.position(&[key]) {
            Some(field) => numbers.whole(record, field)?.map(Some).ok_or_else(|| missing(field)),
            None => Ok(None),
        };
        let [hits, latency, stall, idle] = MEASURES.map(|(_, key)| number(key));
        Ok(Row {
            // A spreadsheet may have guarded the text with a quote.
            text: text("instruction").trim_start_matches('\'').to_owned(),
            index: None,
            comment: text("source"),
            object: number("codeobj")?.unwrap_or(0),
            address: number("vaddr")?.ok_or_else(|| Fault::in_record("there is no Vaddr", "Put the column back."))?,
            totals: [hits?, latency?, stall?, idle?],
        })
    };
    let rows = table.rows(parse)?;
    notes.extend(table.warnings());
    Ok(rows)
}

/// Nothing outside the folder is read, since a report must not take in whatever file a recording names.
pub fn add_source_texts(code: &mut Code, folder: &Source) -> Result<(), InputError> {
    let Some(tree) = folder.file(SOURCE_LIST).map(json::document).transpose()? else { return Ok(()) };
    let (mut copies, mut open) = (FxHashMap::default(), vec![(PathBuf::new(), &tree)]);
    while let Some((path, node)) = open.pop() {
        open.extend(node.as_object().into_iter().flatten().map(|(part, below)| (path.join(part), below)));
        copies.extend(node.as_str().and_then(|name| folder.file(&name.to_lowercase())).map(|copy| (path, copy)));
    }
    let read = |copy: &Path| {
        copy.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= limits::RECORD_BYTES as u64)?;
        Some(rpc_text::decode_file(copy, &std::fs::read(copy).ok()?))
    };
    for source in (0..code.sources().len() as u32).map(SourceId) {
        let file = &code.sources()[source.0 as usize];
        if let Some(text) = copies.get(Path::new(&*file.path)).filter(|_| file.text.is_none()).and_then(|it| read(it)) {
            code.set_source_text(source, text);
        }
    }
    Ok(())
}
