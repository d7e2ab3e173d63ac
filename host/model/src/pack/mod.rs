//! What a pack says about an architecture. `docs/extending/packs.md` explains each field in its YAML form.

pub mod advice;
pub mod classes;
pub mod drift;
pub mod memory;
pub mod rooflines;

use serde::Serialize;

use crate::values::{Direction, Statistic, Unit};
use advice::Rule;
use classes::{InstructionClass, KernelClass};
use drift::{Cause, Threshold};
use memory::{ChartLayout, StallNode};
use rooflines::{Benchmark, KernelSource, Roof};

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct Pack {
    pub name: String,
    pub extends: Option<String>,
    pub caveat: Option<String>,
    /// Inherited metrics and tables that this architecture lacks.
    pub without: Vec<String>,
    pub units: Vec<NamedUnit>,
    pub facts: Vec<FactDeclaration>,
    pub fact_rules: Vec<FactRule>,
    pub dimensions: Vec<Dimension>,
    pub counters: CounterCatalog,
    pub lets: Vec<NamedFormula>,
    pub normalizers: Vec<NamedFormula>,
    pub metrics: Vec<Metric>,
    pub panels: Vec<Panel>,
    pub tables: Vec<TableLayout>,
    pub sets: Vec<MetricSet>,
    pub rules: Vec<Rule>,
    pub roofs: Vec<Roof>,
    pub benchmarks: Vec<Benchmark>,
    pub kernel_sources: Vec<KernelSource>,
    pub memory_chart: Option<ChartLayout>,
    pub stall_tree: Vec<StallNode>,
    pub thresholds: Vec<Threshold>,
    pub causes: Vec<Cause>,
    /// The version of the format that it is written in. 0 if it does not say.
    pub format: u32,
    /// What it leaves to the packs that extend it. After inheritance: what none of them defined.
    pub required: Vec<Requirement>,
    /// The driver's power levels at which counters run. None is the parent's, and an empty list allows any.
    pub power_levels: Option<Vec<String>>,
    pub instructions: Vec<InstructionClass>,
    pub kernel_names: Vec<KernelClass>,
}

impl Pack {
    /// The power level to set, if counters may not run at `level`.
    pub fn power_level_in_place_of(&self, level: &str) -> Option<&str> {
        let levels = self.power_levels.as_deref().unwrap_or_default();
        levels.first().map(String::as_str).filter(|_| levels.iter().all(|right| right != level))
    }
}

/// A `let`, a metric or a counter that a base leaves to the packs that extend it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Requirement {
    pub name: String,
    pub about: String,
    /// The default that this limit had when earlier formats were current. Packs of those formats still get it.
    pub formerly: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NamedUnit {
    pub name: String,
    pub unit: Unit,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Formula {
    pub text: String,
    /// Where it was written, for error messages.
    pub file: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct NamedFormula {
    pub name: String,
    pub formula: Formula,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum FactKind {
    Text,
    Count,
    Frequency,
    Number,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FactDeclaration {
    pub name: String,
    pub title: String,
    pub kind: FactKind,
    pub unit: Option<String>,
    pub example: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FactPattern {
    pub fact: String,
    pub regex: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FactRule {
    pub fact: String,
    pub patterns: Vec<FactPattern>,
    pub when: Option<Formula>,
    pub value: Formula,
    pub repair: bool,
    pub why: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dimension {
    pub name: String,
    pub label: String,
    pub size: Formula,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CounterBlock {
    pub name: String,
    pub slots: Option<u32>,
    pub counters: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Accumulator {
    pub name: String,
    pub source: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CounterEvent {
    pub counter: String,
    pub event: u32,
}

#[derive(Debug, Clone, PartialEq, Default, Serialize)]
pub struct CounterCatalog {
    pub cycle_counter: Option<String>,
    pub blocks: Vec<CounterBlock>,
    pub accumulators: Vec<Accumulator>,
    pub events: Vec<CounterEvent>,
    pub recorded_only: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum MetricSource {
    Formula(Formula),
    Unavailable(String),
}

/// A field that is none is the parent's.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Metric {
    pub name: String,
    pub title: Option<String>,
    pub about: Option<String>,
    pub source: Option<MetricSource>,
    pub unit: Option<String>,
    pub normalized: Option<bool>,
    pub peak: Option<Formula>,
    pub better: Option<Direction>,
    pub excess: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Panel {
    pub id: u32,
    pub title: String,
    pub alias: Option<String>,
    pub optional: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ColumnLayout {
    pub title: String,
    pub statistic: Statistic,
    /// In a table with a row for each index: the metric of this column.
    pub metric: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Label {
    pub column: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct RowLayout {
    pub metric: String,
    pub name: Option<String>,
    pub labels: Vec<Label>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum RowPosition {
    AtEnd,
    Before(String),
    After(String),
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AddedRow {
    pub row: RowLayout,
    pub position: RowPosition,
}

/// A field that is none is the parent's.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TableLayout {
    pub id: String,
    pub title: Option<String>,
    pub columns: Option<Vec<ColumnLayout>>,
    /// A dimension: the table has a row for each of its indices.
    pub each: Option<String>,
    pub metric: Option<String>,
    pub rows: Option<Vec<RowLayout>>,
    pub remove: Vec<String>,
    pub add: Vec<AddedRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MetricSet {
    pub name: String,
    pub about: String,
    pub metrics: Vec<String>,
}

/// Whether the metric only carries a rule's `likely` or a cause's `time`, and so belongs in no list of metrics.
pub fn carries_an_estimate(metric: &str) -> bool {
    advice::bound_of_likely(metric).is_some() || drift::Cause::is_time_metric(metric)
}
