//! The tables that every export has: workloads, notes, findings, and the cells of all other results.

use rpc_plugin_api::Result;
use rpc_plugin_api::data::{Kernel, NoteLevel, Settings, WorkloadInfo};
use rpc_plugin_api::sinks::Field;
use rpc_plugin_api::values::{Cell, Value};
use rpc_plugin_api::views::{Body, Column, Row, View};

use crate::compact::{is_uncollected, is_uncollected_row};
use crate::fields;

pub type Record = Vec<Field>;

pub trait ToField {
    fn to_field(&self) -> Field;
}

impl ToField for str {
    fn to_field(&self) -> Field {
        Field::Text(self.to_owned())
    }
}

impl ToField for String {
    fn to_field(&self) -> Field {
        self.as_str().to_field()
    }
}

impl ToField for f64 {
    fn to_field(&self) -> Field {
        if self.is_finite() { Field::Real(*self) } else { Field::Null }
    }
}

macro_rules! as_integer {
    ($($type:ty),*) => {$(
        impl ToField for $type {
            fn to_field(&self) -> Field {
                i64::try_from(*self as u64).map_or(Field::Null, Field::Integer)
            }
        }
    )*};
}
as_integer!(bool, u32, u64, usize);

impl<T: ToField + ?Sized> ToField for &T {
    fn to_field(&self) -> Field {
        T::to_field(self)
    }
}

impl<T: ToField> ToField for Option<T> {
    fn to_field(&self) -> Field {
        self.as_ref().map_or(Field::Null, T::to_field)
    }
}

#[derive(Clone, Copy)]
pub enum Type {
    Integer,
    Real,
    Text,
}

pub struct Layout {
    pub name: &'static str,
    /// Separated by spaces. `:i` marks integers and `:r` reals; the others are text.
    pub columns: &'static str,
}

impl Layout {
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, Type)> {
        self.columns.split_ascii_whitespace().map(|column| match column.split_once(':') {
            Some((name, "i")) => (name, Type::Integer),
            Some((name, _)) => (name, Type::Real),
            None => (column, Type::Text),
        })
    }
}

/// Why a value is N/A, or why it is not to be taken at face value.
pub fn remark(cell: &Cell) -> Option<&str> {
    if let Value::Missing(missing) = &cell.value { Some(&missing.reason) } else { cell.flag.as_deref() }
}

/// The count, then the sum, minimum, maximum, median and mean of the durations.
pub fn kernel_times(kernel: &Kernel) -> Record {
    let times = kernel.durations.map(|all| [Some(all.sum), all.min, all.max, all.median, Some(all.mean)]);
    let mut record = fields![kernel.count];
    record.extend(times.unwrap_or_default().iter().map(ToField::to_field));
    record
}

const WORKLOADS: Layout = Layout {
    name: "workloads",
    columns: "workload_id:i path format arch simulated:i normalization rpc_version plugins",
};
const NOTES: Layout = Layout { name: "notes", columns: "workload_id:i level text" };
const FINDINGS: Layout = Layout {
    name: "findings",
    columns: "workload_id:i rule kind kernel_rank:i short_name title detail gain_percent:r advice command",
};
const RESULTS: Layout = Layout {
    name: "results",
    columns: "workload_id:i table_id table_name row_id row_name stable_name value_name value:r text unit remark",
};

/// So many rows are passed on at a time. A comparison of many kernels has millions.
const ROWS_AT_ONCE: usize = 1 << 14;

/// Positions in [`Annex::LAYOUTS`].
#[derive(Clone, Copy)]
enum Shared {
    Workloads,
    Notes,
    Findings,
    Results,
}

/// Takes rows for the table at a position in [`Annex::LAYOUTS`]. It is called at least once for each table.
type Append<'a> = &'a mut dyn FnMut(usize, &[Record]) -> Result<()>;

/// Results that span workloads, such as a comparison, have no workload id.
pub struct Annex<'a> {
    waiting: [Vec<Record>; 4],
    append: Append<'a>,
    compact: bool,
}

impl<'a> Annex<'a> {
    pub const LAYOUTS: [Layout; 4] = [WORKLOADS, NOTES, FINDINGS, RESULTS];

    pub fn new(compact: bool, append: Append<'a>) -> Self {
        Self { waiting: Default::default(), append, compact }
    }

    fn add(&mut self, table: Shared, record: Record) -> Result<()> {
        let waiting = &mut self.waiting[table as usize];
        if waiting.len() == ROWS_AT_ONCE {
            (self.append)(table as usize, &std::mem::take(waiting))?;
        }
        waiting.push(record);
        Ok(())
    }

    pub fn add_workload(&mut self, id: usize, info: &WorkloadInfo, settings: &Settings) -> Result<()> {
        let WorkloadInfo { path, format, arch, simulated, .. } = info;
        let mut record = fields![id, path, format, arch, simulated, settings.normalization];
        record.extend(fields![settings.host_version, settings.plugin_versions()]);
        self.add(Shared::Workloads, record)?;
        info.notes.iter().try_for_each(|note| {
            let level = if note.level == NoteLevel::Warning { "warning" } else { "info" };
            self.add(Shared::Notes, fields![id, level, note.text])
        })
    }

    pub fn add_view(&mut self, workload: Option<usize>, view: &View) -> Result<()> {
        for note in &view.notes {
            self.add(Shared::Notes, fields![workload, "info", format!("{}: {note}", view.title)])?;
        }
        match &view.body {
            Body::Table(table) => {
                table.rows.iter().try_for_each(|row| self.add_row(workload, view, &table.columns, row, self.name(row)))
            }
            // Without ids, only its path tells where a node stands.
            Body::Tree(tree) if tree.nodes.iter().any(|node| node.row.id.is_empty()) => {
                let mut paths: Vec<String> = Vec::new();
                for (position, node) in tree.nodes.iter().enumerate() {
                    let above = node.parent.map_or(String::new(), |parent| format!("{}/", paths[parent as usize]));
                    let (row, path) =
                        (Row { id: position.to_string(), ..node.row.clone() }, above + self.name(&node.row));
                    self.add_row(workload, view, &tree.columns, &row, &path)?;
                    paths.push(path);
                }
                Ok(())
            }
            Body::Tree(tree) => {
                let mut rows = tree.nodes.iter().map(|node| &node.row);
                rows.try_for_each(|row| self.add_row(workload, view, &tree.columns, row, self.name(row)))
            }
            Body::Finding(finding) => {
                let kind = finding.kind.name();
                let (rank, name) = finding.kernel.as_ref().map(|kernel| (kernel.rank, &kernel.short_name)).unzip();
                let gain = finding.gain.as_ref().map(|gain| gain.percent_of_gpu_time);
                let mut record = fields![workload, finding.rule, kind, rank, name, view.title, finding.detail];
                record.extend(fields![gain, finding.advice, finding.command]);
                self.add(Shared::Findings, record)
            }
            _ => Ok(()),
        }
    }

    fn name<'r>(&self, row: &'r Row) -> &'r str {
        row.kernel.as_ref().filter(|_| self.compact).map_or(&row.name, |kernel| &kernel.short_name)
    }

    fn add_row(
        &mut self,
        workload: Option<usize>,
        view: &View,
        columns: &[Column],
        row: &Row,
        name: &str,
    ) -> Result<()> {
        // That only one side of a comparison has a value is a result, so nothing is left out there.
        let leaves_out = self.compact && workload.is_some();
        if leaves_out && is_uncollected_row(columns, row) {
            return Ok(());
        }
        let is_kept = |cell: &Cell| cell.value != Value::Blank && !(leaves_out && is_uncollected(cell));
        for (column, cell) in columns.iter().zip(&row.cells).filter(|(_, cell)| is_kept(cell)) {
            let metric = column.metric.as_ref().or(row.metric.as_ref()).map(|metric| &metric.name);
            let text = if let Value::Text(text) = &cell.value { Some(text) } else { None };
            let unit = column.unit.as_ref().or(row.unit.as_ref()).filter(|_| text.is_none()).map(|unit| &unit.label);
            let mut record = fields![workload, view.id, view.title, row.id, name, metric, column.title];
            record.extend(fields![cell.as_number(), text, unit, remark(cell)]);
            self.add(Shared::Results, record)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.waiting.iter().enumerate().try_for_each(|(table, records)| (self.append)(table, records))
    }
}
