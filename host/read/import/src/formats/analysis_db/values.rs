//! The metric values of an analysis database.

use rpc_model::text::key;
use rpc_model::values::{Cell, MissingKind, Statistic};
use rpc_model::{InputError, KernelId, StoredMetric, StoredResults, StoredRow};
use rusqlite::Row;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::file::{File, optional};
use crate::formats::saved_json::statistic_named;
use crate::formats::stored_rows::{LEFT_OUT, StoredRows};

const NORMALIZATIONS: [&str; 4] = ["per_kernel", "per_wave", "per_cycle", "per_second"];
const TIME_UNITS: [(&str, f64); 7] =
    [("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9), ("microseconds", 1e3), ("milliseconds", 1e6), ("seconds", 1e9)];
/// rocprof-compute rounds the memory chart's values, and has given its rows other meanings under the same names.
const MEMORY_CHART: &str = "3.1.";

/// Of a compact database, by `remark_id`.
type Remarks = FxHashMap<i64, String>;

struct Definition {
    id: String,
    stable_name: Option<String>,
    titles: StoredMetric,
    unit: String,
}

fn definition(row: &Row) -> rusqlite::Result<(i64, Definition)> {
    let text = |column| optional::<String>(row, column).map(Option::unwrap_or_default);
    let titles =
        StoredMetric::Titled { panel: text("table_name")?, table: text("sub_table_name")?, row: text("name")? };
    let (id, stable_name, unit) = (text("metric_id")?, optional(row, "stable_name")?, key(&text("unit")?));
    Ok((row.get("metric_uuid")?, Definition { id, stable_name, titles, unit }))
}

impl Definition {
    fn value(
        &self,
        row: &Row,
        is_ours: bool,
        remarks: &Remarks,
    ) -> rusqlite::Result<Option<(StoredMetric, Statistic, Cell)>> {
        let statistic = statistic_named(&key(&row.get::<_, String>("value_name")?).replace("pct_", "percent_"));
        let (metric, statistic) = match (optional(row, "column_metric")?, &self.stable_name, statistic) {
            (Some(name), ..) => {
                let index = self.id.rsplit('.').next().and_then(|index| index.parse().ok());
                (StoredMetric::Named { name, index }, statistic.unwrap_or(Statistic::Avg))
            }
            (_, Some(name), Some(statistic)) => (StoredMetric::Named { name: name.clone(), index: None }, statistic),
            (.., Some(statistic)) if !is_ours && !self.id.starts_with(MEMORY_CHART) => (self.titles.clone(), statistic),
            _ => return Ok(None),
        };
        let remark = match optional(row, "remark_id")? {
            Some(id) => Some(remarks.get(&id).ok_or(rusqlite::Error::QueryReturnedNoRows)?.clone()),
            None => optional(row, "remark")?,
        };
        let cell = match row.get_ref("value")? {
            ValueRef::Real(number) => Cell { flag: remark, ..Cell::number(number) },
            ValueRef::Integer(number) => Cell { flag: remark, ..Cell::number(number as f64) },
            _ => Cell::missing(MissingKind::NotCollected, remark.as_deref().unwrap_or("it was N/A when it was saved")),
        };
        Ok(Some((metric, statistic, cell)))
    }
}

/// `configuration` is that of a database that `rpc` wrote. In another, only the units tell how values were scaled.
pub fn read(
    file: &File,
    kernels: &FxHashMap<i64, KernelId>,
    configuration: Option<&Value>,
) -> Result<Option<StoredResults>, InputError> {
    let definitions: FxHashMap<_, _> = file.rows("metric_definition", definition)?.into_iter().collect();
    let is_compact = configuration.is_some_and(|it| it["compact"] == true);
    let remark = |row: &Row| Ok((row.get("remark_id")?, row.get("remark")?));
    let remarks = Remarks::from_iter(if is_compact { file.rows("remark", remark)? } else { Vec::new() });
    let mut rows = StoredRows::default();
    let tables = ["kernel_metric_value", "metric_value", "workload_metric_value"];
    for table in tables.into_iter().filter(|table| file.has(table)) {
        file.each(table, |row| {
            let dangling = || rusqlite::Error::QueryReturnedNoRows;
            let kernel =
                optional(row, "kernel_uuid")?.map(|uuid: i64| kernels.get(&uuid).copied().ok_or_else(dangling));
            let (kernel, definition) = (kernel.transpose()?, definitions.get(&row.get::<_, i64>("metric_uuid")?));
            let value = definition.ok_or_else(dangling)?.value(row, configuration.is_some(), &remarks)?;
            if let Some((metric, statistic, cell)) = value {
                rows.add(StoredRow { kernel, metric, cells: vec![(statistic, cell)] });
            }
            Ok(())
        })?;
    }
    let stated = |name: &str| configuration.and_then(|it| it[name].as_str());
    let uses = |ending: &&str| definitions.values().filter(|it| it.unit.ends_with(ending)).count();
    let commonest = NORMALIZATIONS.into_iter().rev().max_by_key(uses);
    let is_used = |label: &str| match stated("time_unit") {
        Some(stated) => stated == label,
        None => definitions.values().any(|it| it.unit == label),
    };
    Ok((!rows.rows.is_empty()).then(|| StoredResults {
        normalization: stated("normal_unit").or(commonest).unwrap_or_default().to_owned(),
        nanoseconds_per_time_unit: TIME_UNITS.iter().find(|(label, _)| is_used(label)).map_or(1.0, |unit| unit.1),
        remedy: if is_compact { LEFT_OUT } else { "analyze the workload that it came from" }.to_owned(),
        rows: rows.rows,
    }))
}
