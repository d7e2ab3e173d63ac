//! A result that `rpc analyze --output-format json` saved. It holds values, and neither dispatches nor counters.

use std::collections::BTreeMap;
use std::fmt;
use std::io::BufReader;

use rpc_model::values::{self, Cell, MissingKind, Statistic};
use rpc_model::{
    Dispatches, InputError, KeptRow, KeptTable, KernelId, KernelNames, KernelTotals, MeasuredCeiling, Nanoseconds,
    Note, StoredMetric, StoredResults, StoredRow, Workload, printable,
};
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::stored_rows::{LEFT_OUT, StoredRows};
use crate::files::json;
use crate::files::text::{Text, first_bytes};
use crate::{Importer, Scope, Source};

inventory::submit! {
    Importer { name: "a result that rpc saved as JSON", scope: Scope::Marked, recognizes, read }
}

const SCHEMA: u32 = 1;
const SAVE_AGAIN: &str = "Save it again with `rpc analyze -p WORKLOAD --per-kernel --compact --output-format json`.";
const STATISTICS: [(&str, Statistic); 10] = [
    ("avg", Statistic::Avg),
    ("value", Statistic::Avg),
    ("min", Statistic::Min),
    ("q1", Statistic::Q1),
    ("median", Statistic::Median),
    ("q3", Statistic::Q3),
    ("max", Statistic::Max),
    ("std_dev", Statistic::StdDev),
    ("peak", Statistic::Peak),
    ("percent_of_peak", Statistic::PercentOfPeak),
];

#[derive(Deserialize)]
struct Document {
    schema: u32,
    settings: Settings,
    workloads: Vec<SavedWorkload>,
    /// Of a compact document: what its reasons and flags point to.
    #[serde(default)]
    texts: Vec<String>,
}

#[derive(Deserialize)]
struct Settings {
    normalization: String,
    time_unit: TimeUnit,
    per_kernel: bool,
    #[serde(default)]
    compact: bool,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum TimeUnit {
    Ns = 1,
    Us = 1_000,
    Ms = 1_000_000,
    S = 1_000_000_000,
}

#[derive(Deserialize)]
struct SavedWorkload {
    simulated: bool,
    notes: Vec<SavedNote>,
    facts: BTreeMap<String, Value>,
    #[serde(default)]
    measured_ceilings: Vec<MeasuredCeiling>,
    kernels: Kernels,
    tables: Vec<Table>,
}

#[derive(Deserialize)]
struct SavedNote {
    level: String,
    text: String,
}

#[derive(Deserialize)]
struct Kernel {
    name: String,
    count: u64,
    counted: u64,
    timed: u64,
    sum_ns: Option<f64>,
    median_ns: Option<f64>,
    min_ns: Option<f64>,
    max_ns: Option<f64>,
    std_dev_ns: Option<f64>,
    #[serde(default)]
    tables: Vec<Table>,
}

#[derive(Deserialize)]
struct Table {
    #[serde(default)]
    id: String,
    columns: Vec<Column>,
    rows: Vec<Row>,
}

#[derive(Deserialize)]
struct Column {
    key: String,
    role: String,
    unit: Option<String>,
    metric: Option<String>,
}

#[derive(Deserialize)]
struct Row {
    id: String,
    #[serde(default)]
    name: String,
    metric: Option<String>,
    values: BTreeMap<String, Value>,
    #[serde(default)]
    missing: BTreeMap<String, Missing>,
    #[serde(default)]
    flags: BTreeMap<String, Remark>,
}

#[derive(Deserialize)]
struct Missing {
    kind: String,
    reason: Remark,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a text, or a position in `texts`")]
enum Remark {
    Text(String),
    Position(usize),
}

impl Remark {
    /// `texts` comes last in the document, so a position stands in its text's place until [`spell_out`].
    fn text_or_position(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Position(position) => position.to_string(),
        }
    }
}

fn spell_out(rows: &mut [StoredRow], texts: &[String]) -> Result<(), InputError> {
    for (_, Cell { value, flag }) in rows.iter_mut().flat_map(|row| &mut row.cells) {
        let reason = if let values::Value::Missing(missing) = value { Some(&mut missing.reason) } else { None };
        for remark in reason.into_iter().chain(flag) {
            let text = remark.parse().ok().and_then(|position: usize| texts.get(position));
            let unknown = || InputError::new(format!("`texts` has no entry `{}`", printable(remark)), SAVE_AGAIN);
            *remark = text.ok_or_else(unknown)?.clone();
        }
    }
    Ok(())
}

/// The kernels, whose tables become stored rows as they are read. All tables at once would not fit in memory.
#[derive(Default)]
struct Kernels {
    kernels: Vec<Kernel>,
    rows: StoredRows,
}

impl<'de> Deserialize<'de> for Kernels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Kernels {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of kernels")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(mut kernel) = list.next_element::<Kernel>()? {
            let id = KernelId(self.kernels.len() as u32);
            for table in std::mem::take(&mut kernel.tables) {
                stored_rows(&table, Some(id)).into_iter().for_each(|row| self.rows.add(row));
            }
            self.kernels.push(kernel);
        }
        Ok(self)
    }
}

fn recognizes(source: &Source) -> bool {
    let marked = |head: Vec<u8>| memchr::memmem::find(&head, b"\"rpc_version\"").is_some();
    !source.head.is_empty() && first_bytes(&source.path, 4096).is_ok_and(marked)
}

fn read(source: &Source) -> Result<Workload, InputError> {
    let mut text = BufReader::with_capacity(1 << 16, rpc_text::Repaired::new(Text::open(&source.path)?));
    let Document { schema, settings, workloads, texts } = serde_json::from_reader(&mut text).map_err(|error| {
        InputError::new(json::cause(&error), SAVE_AGAIN).at(format!("line {}, column {}", error.line(), error.column()))
    })?;
    if schema != SCHEMA {
        return Err(InputError::new(format!("it has schema {schema}, and this rpc reads {SCHEMA}"), SAVE_AGAIN));
    }
    let [saved] = <[_; 1]>::try_from(workloads)
        .map_err(|all| InputError::new(format!("it holds {} workloads, not one", all.len()), SAVE_AGAIN))?;
    let Kernels { kernels, rows } = saved.kernels;
    let mut rows = rows.rows;
    if kernels.is_empty() {
        return Err(InputError::new("it holds no kernel", SAVE_AGAIN));
    }

    let mut workload = Workload::new(&source.path, "saved JSON result", KernelNames::default(), Dispatches::default());
    workload.simulated = saved.simulated;
    workload.notes.extend(text.get_ref().was_invalid.then(|| crate::notes::invalid_text(&source.path)));
    for (name, value) in saved.facts {
        match value {
            Value::Null => workload.machine.set(&name, ""),
            Value::String(text) => workload.machine.set(&name, text),
            number => workload.machine.set(&name, number.to_string()),
        }
    }
    workload.ceilings = saved.measured_ceilings.into_iter().filter(|ceiling| ceiling.best > 0.0).collect();
    let warnings = saved.notes.into_iter().filter(|note| note.level == "warning");
    workload.notes.extend(warnings.map(|note| Note::warning(format!("When it was saved: {}", note.text))));
    for kernel in &kernels {
        let id = workload.kernels.intern(&kernel.name);
        let totals = totals(kernel, id).filter(|_| id.0 as usize == workload.kernel_totals.len());
        workload.kernel_totals.push(totals.ok_or_else(|| {
            InputError::new("it is listed twice, or its counts and times are impossible", SAVE_AGAIN)
                .at(format!("kernel {}", printable(&kernel.name)))
        })?);
    }
    rows.extend(saved.tables.iter().flat_map(|table| stored_rows(table, None)));
    // The tables of the pack and of the host have numbers for ids.
    let of_analyses = saved.tables.iter().filter(|table| table.id.starts_with(|first: char| first.is_alphabetic()));
    workload.kept_tables = vec![of_analyses.map(kept_table).collect()];
    if settings.compact {
        spell_out(&mut rows, &texts)?;
    }
    let remedy = match (settings.per_kernel, settings.compact) {
        (true, true) => LEFT_OUT.to_owned(),
        (true, false) => "analyze the workload that it came from".to_owned(),
        (false, true) => format!("save one with --per-kernel, unless {LEFT_OUT}"),
        (false, false) => "save one with --per-kernel".to_owned(),
    };
    workload.stored = kernels.iter().any(|kernel| kernel.counted > 0).then(|| StoredResults {
        normalization: settings.normalization,
        nanoseconds_per_time_unit: f64::from(settings.time_unit as u32),
        remedy,
        rows,
    });
    crate::kernel_totals::vet(&mut workload);
    Ok(workload)
}

fn kept_table(table: &Table) -> KeptTable {
    let factor = |column: &Column| {
        let unit = column.unit.as_deref().and_then(|label| TimeUnit::deserialize(Value::from(label)).ok());
        unit.map_or(1.0, |unit| f64::from(unit as u32))
    };
    let row = |row: &Row| {
        let number = |column: &Column| Some(row.values.get(&column.key)?.as_f64()? * factor(column));
        KeptRow { name: row.name.clone(), numbers: table.columns.iter().map(number).collect() }
    };
    let columns = table.columns.iter().map(|column| column.key.clone()).collect();
    KeptTable { id: table.id.clone(), columns, rows: table.rows.iter().map(row).collect() }
}

fn totals(kernel: &Kernel, id: KernelId) -> Option<KernelTotals> {
    let times = [kernel.sum_ns, kernel.median_ns, kernel.min_ns, kernel.max_ns, kernel.std_dev_ns];
    let possible = kernel.count > 0
        && kernel.counted.max(kernel.timed) <= kernel.count
        && times.iter().flatten().all(|time| *time >= 0.0)
        && kernel.sum_ns.is_some() == (kernel.timed > 0);
    let [sum, median, min, max, std_dev] = times.map(|time| time.map(Nanoseconds));
    let Kernel { count, counted, timed, .. } = *kernel;
    let sum = sum.unwrap_or(Nanoseconds(0.0));
    possible.then_some(KernelTotals { kernel: id, count, counted, timed, sum, median, min, max, std_dev })
}

fn statistic(column: &Column) -> Option<Statistic> {
    statistic_named(&column.key)
}

/// The statistic under a column of this key.
pub fn statistic_named(wanted: &str) -> Option<Statistic> {
    STATISTICS.iter().find(|(key, _)| *key == wanted).map(|(_, statistic)| *statistic)
}

/// An analysis's table may link its rows to metrics too, but has columns that are no statistics of them. Only its
/// `value` is then the metric's.
fn stored_rows(table: &Table, kernel: Option<KernelId>) -> Vec<StoredRow> {
    let columns: Vec<_> = table.columns.iter().filter(|column| column.role != "label").collect();
    let of_statistics = columns.iter().all(|column| statistic(column).is_some());
    let mut stored = Vec::new();
    for row in &table.rows {
        if let Some(name) = row.metric.clone() {
            let own = columns.iter().filter(|column| of_statistics || column.key == "value");
            let cells: Vec<_> = own.filter_map(|column| Some((statistic(column)?, cell(row, column)?))).collect();
            let metric = StoredMetric::Named { name, index: None };
            stored.extend((!cells.is_empty()).then_some(StoredRow { kernel, metric, cells }));
        } else if let Some(index) = row.id.rsplit_once('.').and_then(|(_, index)| index.parse().ok()) {
            stored.extend(columns.iter().filter_map(|column| {
                let metric = StoredMetric::Named { name: column.metric.clone()?, index: Some(index) };
                let cells = vec![(statistic(column).unwrap_or(Statistic::Avg), cell(row, column)?)];
                Some(StoredRow { kernel, metric, cells })
            }));
        }
    }
    stored
}

fn cell(row: &Row, column: &Column) -> Option<Cell> {
    let value = row.values.get(&column.key)?;
    let from_text = || value.as_str()?.trim().parse().ok().filter(|number: &f64| number.is_finite());
    if let Some(number) = value.as_f64().or_else(from_text) {
        return Some(Cell { flag: row.flags.get(&column.key).map(Remark::text_or_position), ..Cell::number(number) });
    }
    let missing = row.missing.get(&column.key)?;
    let kind = match missing.kind.as_str() {
        "division-by-zero" => MissingKind::DivisionByZero,
        "other" => MissingKind::Other,
        "clock-unknown" => MissingKind::ClockUnknown,
        "duration-unknown" => MissingKind::DurationUnknown,
        "fact-unknown" => MissingKind::FactUnknown,
        "unavailable" => MissingKind::Unavailable,
        _ => MissingKind::NotCollected,
    };
    Some(Cell::missing(kind, missing.reason.text_or_position()))
}
