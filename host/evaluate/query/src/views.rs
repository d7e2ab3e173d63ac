//! Results in a neutral form, so that any writer can show any analysis.

use rpc_model::pack::memory::Flow;
use rpc_model::values::{Cell, Direction, Unit};

#[derive(Debug, Clone, PartialEq)]
pub struct View {
    /// `panel.table`, as in `17.1`, or a word for a view outside the panels.
    pub id: String,
    pub title: String,
    /// The title of the panel or section that it stands in.
    pub section: String,
    /// It belongs to the summary, which ends a report on a terminal and opens one on a page.
    pub summary: bool,
    /// Sentences that qualify it.
    pub notes: Vec<String>,
    pub body: Body,
    /// The analysis that made it; none for the host's own tables.
    pub analysis: Option<String>,
    /// Only of a table.
    pub picture: Option<Picture>,
    /// Only of a finding.
    pub wall_gain: Option<WallGain>,
    /// Only of a finding with a gain: what it is likely to save, in percent of all GPU time.
    pub likely_gain: Option<f64>,
}

/// A picture of a table.
#[derive(Debug, Clone, PartialEq)]
pub enum Picture {
    StackedBars(StackedBars),
}

/// Each row is a bar, and its values in these columns are the bar's parts.
#[derive(Debug, Clone, PartialEq)]
pub struct StackedBars {
    pub columns: Vec<u32>,
}

/// The most that a finding can save of the time from a run's start to its end.
#[derive(Debug, Clone, PartialEq)]
pub struct WallGain {
    pub percent_of_wall_time: f64,
    pub model: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Body {
    Table(Table),
    Tree(Tree),
    Diagram(Diagram),
    Scatter(Scatter),
    Series(Series),
    HeatMap(HeatMap),
    Listing(Listing),
    Finding(Finding),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ColumnRole {
    Value,
    /// A percentage of a whole or of a peak, which a writer may draw as a bar.
    Share,
    /// Text that says what the row is about.
    Label,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub title: String,
    pub role: ColumnRole,
    /// Set where the column has a unit of its own; otherwise its values have the row's.
    pub unit: Option<Unit>,
    /// The metric of the whole column, where it has one.
    pub metric: Option<MetricLink>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct MetricLink {
    /// The stable name.
    pub name: String,
    pub about: String,
    pub better: Option<Direction>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub id: String,
    pub name: String,
    pub metric: Option<MetricLink>,
    /// The row is about this kernel, and `name` is its full name.
    pub kernel: Option<KernelLink>,
    pub unit: Option<Unit>,
    /// One for each column.
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct KernelLink {
    /// Its place by total time, from 0, before the filters on kernels: what `-k` takes.
    pub place: u32,
    /// The user's alias, or a shortened name that no other kernel of the workload has.
    pub short_name: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// The heading over the rows' names.
    pub name_title: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// A long table comes in pages: this one goes on from the view before it.
    pub continued: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Neutral,
    Active,
    Inactive,
    Unknown,
}

/// WIT has no recursion: a node names its parent, which comes before it.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeNode {
    pub parent: Option<u32>,
    pub state: State,
    pub row: Row,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Tree {
    pub name_title: String,
    pub columns: Vec<Column>,
    pub nodes: Vec<TreeNode>,
}

/// A labelled value outside a table.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub label: String,
    /// The stable name of its metric.
    pub metric: Option<String>,
    pub cell: Cell,
    pub unit: Option<Unit>,
    /// Decimals that it always has, whatever `--decimal` says.
    pub decimals: Option<u8>,
}

/// Nodes stand in a grid. Columns run from the source of the flow to its end.
#[derive(Debug, Clone, PartialEq)]
pub struct DiagramNode {
    pub title: String,
    pub column: u32,
    pub first_row: u32,
    pub row_count: u32,
    pub state: State,
    pub readings: Vec<Reading>,
    pub remarks: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct DiagramEdge {
    pub source: u32,
    pub target: u32,
    pub flow: Flow,
    pub reading: Reading,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Diagram {
    pub nodes: Vec<DiagramNode>,
    pub edges: Vec<DiagramEdge>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    pub title: String,
    pub unit: Option<Unit>,
    pub logarithmic: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Position {
    pub x: f64,
    pub y: f64,
}

/// A set of switches, such as the memory levels. A mark is shown while all of its tags are on.
#[derive(Debug, Clone, PartialEq)]
pub struct Facet {
    pub title: String,
    pub tags: Vec<String>,
    pub initially_on: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    pub label: String,
    pub kernel: Option<KernelLink>,
    pub at: Position,
    /// Where it stood in the baseline.
    pub came_from: Option<Position>,
    /// Its importance, from 0 to 1.
    pub weight: f64,
    pub tags: Vec<String>,
    /// Of the points with one label, the one to show at first.
    pub primary: bool,
    pub readings: Vec<Reading>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub label: String,
    pub through: Vec<Position>,
    pub tags: Vec<String>,
    pub dashed: bool,
    pub readings: Vec<Reading>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scatter {
    pub x: Axis,
    pub y: Axis,
    pub facets: Vec<Facet>,
    pub points: Vec<Point>,
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    pub label: String,
    pub kernel: Option<KernelLink>,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Series {
    pub x: Axis,
    pub y: Axis,
    pub curves: Vec<Curve>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct HeatRow {
    pub label: String,
    pub unit: Option<Unit>,
    pub values: Vec<Option<f64>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct HeatMap {
    pub column_title: String,
    pub columns: Vec<String>,
    pub rows: Vec<HeatRow>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ListingLine {
    /// A line number or an offset.
    pub location: String,
    pub text: String,
    /// From 0 to 1.
    pub heat: Option<f64>,
    pub cells: Vec<Cell>,
    /// Lines that it refers to, such as its source line or the loads that it waits for.
    pub links: Vec<LineLink>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LineLink {
    pub pane: u32,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ListingPane {
    pub title: String,
    pub columns: Vec<Column>,
    pub lines: Vec<ListingLine>,
}

/// Texts that stand side by side, such as source and instructions.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    pub panes: Vec<ListingPane>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    /// What bounds a kernel.
    Verdict,
    /// A change that may save time.
    Advice,
    /// A fault in the data itself.
    DataWarning,
    /// A difference from the baseline.
    Change,
    /// `rpc check` then exits with 1.
    FailedCheck,
    PassedCheck,
    /// Worth knowing, and none of the above.
    Note,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Evidence {
    /// The id of the row that holds it, such as `17.1.2`.
    pub row: Option<String>,
    pub reading: Reading,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Gain {
    /// At most this percentage of all GPU time can be saved.
    pub percent_of_gpu_time: f64,
    /// The reasoning behind the bound.
    pub model: String,
}

/// The view's title is the finding in one line.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// A stable name, such as `scratch-spill`.
    pub rule: String,
    pub kind: FindingKind,
    pub kernel: Option<KernelLink>,
    pub detail: String,
    pub evidence: Vec<Evidence>,
    pub gain: Option<Gain>,
    pub advice: Option<String>,
    /// The command for the next step.
    pub command: Option<String>,
    pub sources: Vec<String>,
}

impl Column {
    pub fn new(title: impl Into<String>, role: ColumnRole, unit: Option<Unit>) -> Self {
        Self { title: title.into(), role, unit, metric: None }
    }
}

impl Row {
    pub fn new(id: impl Into<String>, name: impl Into<String>, cells: Vec<Cell>) -> Self {
        Self { id: id.into(), name: name.into(), metric: None, kernel: None, unit: None, cells }
    }
}

impl View {
    pub fn new(id: impl Into<String>, title: impl Into<String>, section: impl Into<String>, body: Body) -> Self {
        let (id, title, section) = (id.into(), title.into(), section.into());
        let (notes, analysis, picture, wall_gain, likely_gain) = Default::default();
        Self { id, title, section, summary: false, notes, body, analysis, picture, wall_gain, likely_gain }
    }
}

impl Table {
    pub fn new(name_title: impl Into<String>, columns: Vec<Column>, rows: Vec<Row>) -> Self {
        Self { name_title: name_title.into(), columns, rows, continued: false }
    }
}
