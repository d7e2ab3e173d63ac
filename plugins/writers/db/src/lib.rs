//! The `db` writer: the analysis database of `schema.sql`. `docs/reference/exports.md` says what was checked against Optiq.

mod documents;
mod old_chart;
mod samples;

use std::collections::{BTreeMap, HashMap};
use std::mem::take;
use std::rc::Rc;

use rpc_plugin_api::data::{DispatchBatch, Settings};
use rpc_plugin_api::{Database, Options, Output, Result, Session, Workload, Writer};
use rpc_sampled_code::{ANALYSIS, is_shown};
use rpc_tidy::compact::{self, Texts};
use rpc_tidy::records::{Annex, Layout, Record, ToField, Type, kernel_times, remark};
use rpc_tidy::{MetricRow, batches, each_scope, fields, workload_names};

use old_chart::OldChart;

const SCHEMA_VERSION: &str = "2.4.0";
const VALUES_AT_ONCE: usize = 2048;
/// The rows of the roofline that fill `compute_kernel_roofline_data`, in the order of its columns.
const ROOFLINE_POINT: [&str; 6] = [
    "roofline.performance_gflops",
    "roofline.ai_l0",
    "roofline.ai_l1",
    "roofline.ai_l2",
    "roofline.ai_hbm",
    "roofline.ai_lds",
];

pub struct DatabaseWriter;

rpc_plugin_api::export_writer!(DatabaseWriter);

struct Tables<'a> {
    database: &'a Database,
    settings: &'a Settings,
    annex: Annex<'a>,
    samples: samples::SampleRows,
    names: Vec<(String, String)>,
    /// Those of the latest workload, by row id.
    metric_uuids: HashMap<String, usize>,
    metrics_written: usize,
    /// By workload and table id, the position of the first row that has no definition yet.
    next_rows: BTreeMap<(usize, String), u32>,
    kernels_written: usize,
    /// The rows of several kernels, since each call to the host prepares its statement again.
    kernel_values: Vec<Record>,
    roofline_points: Vec<Record>,
    /// Only the compact form keeps them apart.
    remarks: Option<Texts>,
    remarks_written: usize,
}

impl Writer for DatabaseWriter {
    fn write(session: &Session, output: &Output, options: &Options) -> Result<()> {
        let (database, settings, compact) = (output.database(None)?, session.settings(), compact::is_wanted(options));
        database.execute(include_str!("schema.sql"))?;
        database.execute(include_str!("samples.sql"))?;
        if compact {
            database.execute(include_str!("compact.sql"))?;
        }
        let shared = Annex::LAYOUTS.iter().map(|layout| create_own_table(&database, layout));
        let shared = shared.collect::<Result<Vec<_>>>()?;
        let mut append = |table: usize, records: &[Record]| insert(&database, &shared[table], records);
        let mut tables = Tables {
            database: &database,
            settings: &settings,
            annex: Annex::new(compact, &mut append),
            samples: samples::SampleRows::default(),
            names: Vec::new(),
            metric_uuids: HashMap::new(),
            metrics_written: 0,
            next_rows: BTreeMap::new(),
            kernels_written: 0,
            kernel_values: Vec::new(),
            roofline_points: Vec::new(),
            remarks: compact.then(Texts::default),
            remarks_written: 0,
        };
        let version = format!("rpc {}", settings.host_version);
        insert(&database, "compute_metadata", &[fields![1_u32, version, "", SCHEMA_VERSION]])?;
        for (id, workload) in (1..).zip(&session.workloads()) {
            tables.add_workload(id, workload)?;
        }
        for view in session.views() {
            tables.annex.add_view(None, &view?)?;
        }
        tables.annex.finish()
    }
}

fn insert(database: &Database, table: &str, records: &[Record]) -> Result<()> {
    let Some(first) = records.first() else { return Ok(()) };
    database.insert(&format!("INSERT INTO {table} VALUES (?{})", ",?".repeat(first.len() - 1)), records)
}

/// Returns its name.
fn create_own_table(database: &Database, layout: &Layout) -> Result<String> {
    let column = |(name, kind)| match kind {
        Type::Integer => format!("{name} INTEGER"),
        Type::Real => format!("{name} REAL"),
        Type::Text => format!("{name} TEXT"),
    };
    let (table, columns) = (format!("rpc_{}", layout.name), layout.columns().map(column).collect::<Vec<_>>());
    database.execute(&format!("CREATE TABLE {table} ({})", columns.join(", "))).map(|()| table)
}

/// The key of a row that SQLite numbers.
const NEXT: Option<u32> = None;

fn dispatch(batch: &DispatchBatch, row: usize, kernel: usize) -> Record {
    let id = batch.id[row].rsplit(':').next().and_then(|id| id.parse::<u64>().ok());
    // Readers subtract the two, so a duration without a start runs from 0.
    let start = batch.start_ns[row].or(batch.duration_ns[row].map(|_| 0));
    let end = start.zip(batch.duration_ns[row]).and_then(|(start, time)| start.checked_add(time.round() as u64));
    let mut record = fields![NEXT, kernel, id, batch.gpu[row], start, end, batch.process[row], batch.rank[row]];
    record.extend(fields![batch.grid_size[row], batch.workgroup_size[row]]);
    record
}

/// Optiq takes a definition's position in its table for its id, so rows that were left out need one too.
fn fillers(next_rows: &mut BTreeMap<(usize, String), u32>, workload: usize, row: &MetricRow) -> Vec<MetricRow> {
    let next = next_rows.entry((workload, row.table_id().to_owned())).or_default();
    let skipped = *next..row.position();
    *next = (row.position() + 1).max(*next);
    let filler = |position| MetricRow {
        id: format!("{}.{position}", row.table_id()),
        name: "(not selected)".into(),
        panel: row.panel.clone(),
        table: row.table.clone(),
        ..MetricRow::default()
    };
    skipped.map(filler).collect()
}

fn roofline_point(kernel: usize, rows: &[Rc<MetricRow>]) -> Option<Record> {
    let value =
        |name: &str| rows.iter().find(|row| row.stable_name.as_deref() == Some(name))?.values.first()?.cell.as_number();
    let point = ROOFLINE_POINT.map(value);
    point[0]?;
    Some(fields![NEXT, kernel].into_iter().chain(point.iter().map(ToField::to_field)).collect())
}

impl Tables<'_> {
    fn insert(&self, table: &str, records: &[Record]) -> Result<()> {
        insert(self.database, table, records)
    }

    fn is_compact(&self) -> bool {
        self.remarks.is_some()
    }

    fn describe(&mut self, id: usize, workload: &Workload) -> Result<()> {
        let (name, mut sub_name) = workload_names(&workload.info());
        while self.names.contains(&(name.clone(), sub_name.clone())) {
            sub_name = format!("{sub_name} #{id}");
        }
        let mut record = fields![id, name, sub_name, documents::system(workload), documents::ceilings(workload)];
        let configuration = documents::configuration(workload, self.settings, self.is_compact());
        record.extend(fields![configuration, documents::memory_chart(workload)]);
        self.names.push((name, sub_name));
        self.insert("compute_workload", &[record])
    }

    fn add_workload(&mut self, id: usize, workload: &Workload) -> Result<()> {
        self.describe(id, workload)?;
        self.metric_uuids.clear();
        let (kernels, first_uuid) = (workload.kernels(), self.kernels_written + 1);
        self.kernels_written += kernels.len();
        let uuid_of = |rank: u32| first_uuid + kernels.partition_point(|kernel| kernel.rank < rank);
        let records = (first_uuid..).zip(&kernels).map(|(uuid, kernel)| {
            let (timed, deviation) = kernel.durations.map_or((0, None), |all| (all.timed, all.std_dev));
            let named = fields![uuid, id, kernel.name, kernel.short_name, kernel.counted, timed, deviation];
            [named, kernel_times(kernel)].concat()
        });
        self.insert("compute_kernel", &records.collect::<Vec<_>>())?;
        for (_, batch) in batches(workload, 1 << 13) {
            let records = batch.kernel.iter().enumerate().map(|(row, &rank)| dispatch(&batch, row, uuid_of(rank)));
            self.insert("compute_dispatch", &records.collect::<Vec<_>>())?;
        }
        if is_shown(self.settings, ANALYSIS) {
            let mut samples = take(&mut self.samples);
            samples.add_workload(id, workload, uuid_of, |table, records| self.insert(table, records))?;
            self.samples = samples;
        }
        let mut old_chart = OldChart::new(workload, self.settings, self.is_compact());
        each_scope(workload, self.settings.per_kernel, self.is_compact(), |kernel, mut shown| {
            let rank = kernel.map(|kernel| kernel.rank);
            old_chart.complete(rank, &mut shown.metrics)?;
            shown.others.iter().try_for_each(|view| self.annex.add_view(Some(id), view))?;
            self.add_metrics(id, rank.map(uuid_of), &shown.metrics)
        })?;
        self.insert_kernel_rows()?;
        self.annex.add_workload(id, &workload.info(), self.settings)
    }

    /// Adds to `definitions` if the row is new.
    fn metric_uuid(&mut self, workload: usize, row: &MetricRow, definitions: &mut Vec<Record>) -> usize {
        if let Some(&uuid) = self.metric_uuids.get(&row.id) {
            return uuid;
        }
        for row in fillers(&mut self.next_rows, workload, row).iter().chain([row]) {
            self.metrics_written += 1;
            let (uuid, MetricRow { name, id, description, panel, table, unit, stable_name, .. }) =
                (self.metrics_written, row);
            self.metric_uuids.insert(id.clone(), uuid);
            definitions.push(fields![uuid, workload, name, id, description, panel, table, unit, stable_name]);
        }
        self.metrics_written
    }

    fn add_metrics(&mut self, workload: usize, kernel: Option<usize>, rows: &[Rc<MetricRow>]) -> Result<()> {
        let (mut definitions, mut new_remarks, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let owner = kernel.unwrap_or(workload);
        for row in rows {
            let uuid = self.metric_uuid(workload, row, &mut definitions);
            for value in &row.values {
                let (cell, metric) = (&value.cell, value.stable_name.as_ref().filter(|_| row.stable_name.is_none()));
                let (name, number, unit) = (&value.name, cell.as_number(), &value.unit);
                values.push(match &mut self.remarks {
                    None => fields![NEXT, uuid, owner, name, number, remark(cell), metric, unit],
                    Some(remarks) => {
                        let remark_id = remark(cell).map(|text| remarks.position(text) + 1);
                        if remark_id > Some(self.remarks_written) {
                            self.remarks_written += 1;
                            new_remarks.push(fields![remark_id, remark(cell)]);
                        }
                        fields![NEXT, uuid, owner, name, number, None::<&str>, metric, unit, remark_id]
                    }
                });
            }
        }
        self.insert("compute_metric_definition", &definitions)?;
        self.insert("compute_remark", &new_remarks)?;
        let Some(kernel) = kernel else { return self.insert("compute_workload_metric_value", &values) };
        self.kernel_values.append(&mut values);
        self.roofline_points.extend(roofline_point(kernel, rows));
        if self.kernel_values.len() < VALUES_AT_ONCE { Ok(()) } else { self.insert_kernel_rows() }
    }

    fn insert_kernel_rows(&mut self) -> Result<()> {
        insert(self.database, "compute_kernel_metric_value", &take(&mut self.kernel_values))?;
        insert(self.database, "compute_kernel_roofline_data", &take(&mut self.roofline_points))
    }
}
