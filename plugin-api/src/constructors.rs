//! Short ways to make and read the contract's values and views.

use crate::analyses::{Needs, Outcome};
use crate::data::{Kernel, Note, NoteLevel};
use crate::values::{Cell, Missing, MissingKind, Unit, UnitKind, Value};
use crate::views::{Body, Column, ColumnRole, Evidence, Finding, FindingKind, KernelLink, Reading, Row, Table, View};

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            Value::Integer(integer) => Some(*integer as f64),
            _ => None,
        }
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value, flag: None }
    }
}

impl Cell {
    /// A number, or N/A if a division made it infinite or NaN.
    pub fn number(number: f64) -> Self {
        if number.is_finite() {
            Value::Number(number).into()
        } else {
            Self::missing(MissingKind::DivisionByZero, "division by zero")
        }
    }

    pub fn count(count: u64) -> Self {
        i64::try_from(count).map_or(Value::Number(count as f64), Value::Integer).into()
    }

    pub fn text(text: impl Into<String>) -> Self {
        Value::Text(text.into()).into()
    }

    /// Blank for None, and for an empty text.
    pub fn text_or_blank(text: Option<impl Into<String>>) -> Self {
        text.map(Into::into).filter(|text| !text.is_empty()).map_or_else(Self::blank, Self::text)
    }

    pub fn missing(kind: MissingKind, reason: impl Into<String>) -> Self {
        Value::Missing(Missing { kind, reason: reason.into() }).into()
    }

    pub fn blank() -> Self {
        Value::Blank.into()
    }

    pub fn as_number(&self) -> Option<f64> {
        self.value.as_number()
    }
}

impl Unit {
    pub fn new(kind: UnitKind, label: impl Into<String>) -> Self {
        Self { kind, label: label.into() }
    }

    pub fn percent() -> Self {
        Self::new(UnitKind::Percent, "Percent")
    }
}

impl Column {
    pub fn new(title: impl Into<String>, role: ColumnRole, unit: Option<Unit>) -> Self {
        Self { title: title.into(), role, unit, metric: None }
    }

    /// Of plain numbers, or of numbers whose rows give the unit.
    pub fn value(title: impl Into<String>) -> Self {
        Self::new(title, ColumnRole::Value, None)
    }

    pub fn label(title: impl Into<String>) -> Self {
        Self::new(title, ColumnRole::Label, None)
    }
}

impl Row {
    pub fn new(id: impl Into<String>, name: impl Into<String>, cells: Vec<Cell>) -> Self {
        Self { id: id.into(), name: name.into(), metric: None, kernel: None, unit: None, cells }
    }
}

impl View {
    pub fn new(id: impl Into<String>, title: impl Into<String>, section: impl Into<String>, body: Body) -> Self {
        Self { id: id.into(), title: title.into(), section: section.into(), summary: false, notes: Vec::new(), body }
    }
}

impl Table {
    pub fn new(name_title: impl Into<String>, columns: Vec<Column>, rows: Vec<Row>) -> Self {
        Self { name_title: name_title.into(), columns, rows, continued: false }
    }
}

impl Finding {
    pub fn new(rule: impl Into<String>, kind: FindingKind, detail: impl Into<String>) -> Self {
        let (kernel, evidence, gain, advice, command, sources) = Default::default();
        Self { rule: rule.into(), kind, kernel, detail: detail.into(), evidence, gain, advice, command, sources }
    }

    /// Adds a figure that no pack's formula explains, and says how it comes about, as in `100 × 12 samples / 48`.
    /// That becomes the source `LABEL = DERIVATION`, which a writer may show beside the figure.
    pub fn cite(&mut self, evidence: Evidence, derivation: impl std::fmt::Display) {
        self.sources.push(format!("{} = {derivation}", evidence.reading.label));
        self.evidence.push(evidence);
    }
}

impl Evidence {
    /// A figure that is no metric, and stands in no table.
    pub fn new(label: impl Into<String>, cell: Cell, unit: Option<Unit>) -> Self {
        Self { row: None, reading: Reading { label: label.into(), metric: None, cell, unit, decimals: None } }
    }
}

impl FindingKind {
    /// As `wit/` and every output spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Verdict => "verdict",
            Self::Advice => "advice",
            Self::DataWarning => "data-warning",
            Self::Change => "change",
            Self::FailedCheck => "failed-check",
            Self::PassedCheck => "passed-check",
            Self::Note => "note",
        }
    }
}

impl Needs {
    /// These metrics, and nothing else.
    pub fn of_metrics(metrics: Vec<String>) -> Self {
        Self { metrics, benchmarks: Vec::new(), pc_samples: false, marker_ranges: false }
    }
}

impl From<Vec<View>> for Outcome {
    fn from(views: Vec<View>) -> Self {
        Self { views, selections: Vec::new() }
    }
}

impl Kernel {
    pub fn link(&self) -> KernelLink {
        KernelLink { rank: self.rank, short_name: self.short_name.clone() }
    }

    /// Whether the runtime launched it, for a call such as `hipMemcpy` or `hipMemset`.
    ///
    /// This goes by the names of the first release. `Workload::traits_of_kernel` asks the pack.
    pub fn is_of_runtime(&self) -> bool {
        self.short_name.starts_with("__amd_rocclr_")
    }

    /// Whether its code is the runtime's or RCCL's, and so not the application's to tune.
    ///
    /// This goes by the names of the first release. `Workload::traits_of_kernel` asks the pack.
    pub fn is_of_system(&self) -> bool {
        self.is_of_runtime()
            || ["ncclDevKernel", "ncclKernel", "rcclGenericKernel"].iter().any(|it| self.name.contains(it))
    }
}

impl Note {
    pub fn info(text: impl Into<String>) -> Self {
        Self { level: NoteLevel::Info, text: text.into() }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { level: NoteLevel::Warning, text: text.into() }
    }
}
