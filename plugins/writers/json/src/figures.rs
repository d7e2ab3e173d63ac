//! The fields of each kind of view other than a table.

use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::views::{self, Body, Flow};
use rpc_tidy::json::Number;
use serde::Serialize;

use crate::form::{Form, Text};
use crate::tables::{Cells, Column, Row, keys};
use crate::values::{NamedLink, Reading, state, unit};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Figure<'a> {
    Tree { name_title: &'a str, columns: Vec<Column<'a>>, nodes: Vec<TreeNode<'a>> },
    Diagram { nodes: Vec<DiagramNode<'a>>, edges: Vec<Edge<'a>> },
    Scatter { x: Axis<'a>, y: Axis<'a>, facets: Vec<Facet<'a>>, points: Vec<Point<'a>>, lines: Vec<Line<'a>> },
    Series { x: Axis<'a>, y: Axis<'a>, curves: Vec<Curve<'a>> },
    HeatMap { column_title: &'a str, columns: &'a [String], rows: Vec<HeatRow<'a>> },
    Listing { panes: Vec<Pane<'a>> },
    Finding(Finding<'a>),
}

/// The keys of each list of columns in a view, which [`Figure::new`] borrows.
pub fn key_lists(body: &Body) -> Vec<Vec<String>> {
    match body {
        Body::Tree(tree) => vec![keys(&tree.columns)],
        Body::Listing(listing) => listing.panes.iter().map(|pane| keys(&pane.columns)).collect(),
        _ => Vec::new(),
    }
}

impl<'a> Figure<'a> {
    pub fn new(view: &'a RichView, keys: &'a [Vec<String>], form: Form<'a>) -> Self {
        match &view.body {
            Body::Table(_) => unreachable!("tables are streamed"),
            Body::Tree(tree) => Self::Tree {
                name_title: &tree.name_title,
                columns: Column::all(&tree.columns, &keys[0], form),
                nodes: tree.nodes.iter().map(|node| TreeNode::new(node, &keys[0], form)).collect(),
            },
            Body::Diagram(diagram) => Self::Diagram {
                nodes: diagram.nodes.iter().map(|node| DiagramNode::new(node, form)).collect(),
                edges: diagram.edges.iter().filter_map(|edge| Edge::of(edge, form)).collect(),
            },
            Body::Scatter(scatter) => Self::Scatter {
                x: Axis::new(&scatter.x),
                y: Axis::new(&scatter.y),
                facets: scatter.facets.iter().map(Facet::new).collect(),
                points: scatter.points.iter().map(|point| Point::new(point, form)).collect(),
                lines: scatter.lines.iter().map(|line| Line::new(line, form)).collect(),
            },
            Body::Series(series) => Self::Series {
                x: Axis::new(&series.x),
                y: Axis::new(&series.y),
                curves: series.curves.iter().map(|curve| Curve::new(curve, form)).collect(),
            },
            Body::HeatMap(map) => Self::HeatMap {
                column_title: &map.column_title,
                columns: &map.columns,
                rows: map.rows.iter().map(HeatRow::new).collect(),
            },
            Body::Listing(listing) => Self::Listing {
                panes: listing.panes.iter().zip(keys).map(|(pane, keys)| Pane::new(pane, keys, form)).collect(),
            },
            Body::Finding(finding) => Self::Finding(Finding::new(finding, view, form)),
        }
    }
}

#[derive(Serialize)]
pub struct TreeNode<'a> {
    parent: Option<u32>,
    state: &'static str,
    #[serde(flatten)]
    row: Row<'a>,
}

impl<'a> TreeNode<'a> {
    fn new(node: &'a views::TreeNode, keys: &'a [String], form: Form<'a>) -> Self {
        Self { parent: node.parent, state: state(node.state), row: Row::new(&node.row, keys, form) }
    }
}

#[derive(Serialize)]
pub struct DiagramNode<'a> {
    title: &'a str,
    column: u32,
    first_row: u32,
    row_count: u32,
    state: &'static str,
    remarks: &'a [String],
    readings: Vec<Reading<'a>>,
}

impl<'a> DiagramNode<'a> {
    fn new(node: &'a views::DiagramNode, form: Form<'a>) -> Self {
        Self {
            title: &node.title,
            column: node.column,
            first_row: node.first_row,
            row_count: node.row_count,
            state: state(node.state),
            remarks: &node.remarks,
            readings: Reading::all(&node.readings, form),
        }
    }
}

#[derive(Serialize)]
pub struct Edge<'a> {
    source: u32,
    target: u32,
    flow: &'static str,
    #[serde(flatten)]
    reading: Reading<'a>,
}

impl<'a> Edge<'a> {
    fn of(edge: &'a views::DiagramEdge, form: Form<'a>) -> Option<Self> {
        let flow = match edge.flow {
            Flow::Forward => "forward",
            Flow::Backward => "backward",
            Flow::Both => "both",
        };
        Some(Self { source: edge.source, target: edge.target, flow, reading: Reading::of(&edge.reading, form)? })
    }
}

#[derive(Serialize)]
pub struct Axis<'a> {
    title: &'a str,
    unit: Option<&'a str>,
    logarithmic: bool,
}

impl<'a> Axis<'a> {
    fn new(axis: &'a views::Axis) -> Self {
        Self { title: &axis.title, unit: unit(&axis.unit), logarithmic: axis.logarithmic }
    }
}

#[derive(Serialize)]
struct Position {
    x: Number,
    y: Number,
}

impl Position {
    fn new(position: views::Position) -> Self {
        Self { x: Number(position.x), y: Number(position.y) }
    }
}

#[derive(Serialize)]
pub struct Facet<'a> {
    title: &'a str,
    tags: &'a [String],
    initially_on: &'a [String],
}

impl<'a> Facet<'a> {
    fn new(views::Facet { title, tags, initially_on }: &'a views::Facet) -> Self {
        Self { title, tags, initially_on }
    }
}

#[derive(Serialize)]
pub struct Point<'a> {
    label: &'a str,
    #[serde(flatten)]
    kernel: NamedLink<'a>,
    at: Position,
    came_from: Option<Position>,
    weight: Number,
    tags: &'a [String],
    primary: bool,
    readings: Vec<Reading<'a>>,
}

impl<'a> Point<'a> {
    fn new(point: &'a views::Point, form: Form<'a>) -> Self {
        Self {
            label: form.label(&point.label, &point.kernel),
            kernel: NamedLink::of(&point.kernel, form),
            at: Position::new(point.at),
            came_from: point.came_from.map(Position::new),
            weight: Number(point.weight),
            tags: &point.tags,
            primary: point.primary,
            readings: Reading::all(&point.readings, form),
        }
    }
}

#[derive(Serialize)]
pub struct Line<'a> {
    label: &'a str,
    through: Vec<Position>,
    tags: &'a [String],
    dashed: bool,
    readings: Vec<Reading<'a>>,
}

impl<'a> Line<'a> {
    fn new(views::Line { label, through, tags, dashed, readings }: &'a views::Line, form: Form<'a>) -> Self {
        let through = through.iter().copied().map(Position::new).collect();
        Self { label, through, tags, dashed: *dashed, readings: Reading::all(readings, form) }
    }
}

#[derive(Serialize)]
pub struct Curve<'a> {
    label: &'a str,
    #[serde(flatten)]
    kernel: NamedLink<'a>,
    x: Vec<Number>,
    y: Vec<Number>,
}

impl<'a> Curve<'a> {
    fn new(curve: &'a views::Curve, form: Form<'a>) -> Self {
        let [x, y] = [&curve.x, &curve.y].map(|values| values.iter().copied().map(Number).collect());
        Self { label: form.label(&curve.label, &curve.kernel), kernel: NamedLink::of(&curve.kernel, form), x, y }
    }
}

#[derive(Serialize)]
pub struct HeatRow<'a> {
    label: &'a str,
    unit: Option<&'a str>,
    values: Vec<Option<Number>>,
}

impl<'a> HeatRow<'a> {
    fn new(row: &'a views::HeatRow) -> Self {
        let values = row.values.iter().map(|value| value.map(Number)).collect();
        Self { label: &row.label, unit: unit(&row.unit), values }
    }
}

#[derive(Serialize)]
pub struct Pane<'a> {
    title: &'a str,
    columns: Vec<Column<'a>>,
    lines: Vec<ListingLine<'a>>,
}

#[derive(Serialize)]
struct ListingLine<'a> {
    location: &'a str,
    text: &'a str,
    heat: Option<Number>,
    #[serde(flatten)]
    cells: Cells<'a>,
    links: Vec<LineLink>,
}

#[derive(Serialize)]
struct LineLink {
    pane: u32,
    line: u32,
}

impl<'a> Pane<'a> {
    fn new(pane: &'a views::ListingPane, keys: &'a [String], form: Form<'a>) -> Self {
        let line = |line: &'a views::ListingLine| ListingLine {
            location: &line.location,
            text: &line.text,
            heat: line.heat.map(Number),
            cells: Cells::new(&line.cells, keys, form),
            links: line.links.iter().map(|&views::LineLink { pane, line }| LineLink { pane, line }).collect(),
        };
        let columns = Column::all(&pane.columns, keys, form);
        Self { title: &pane.title, columns, lines: pane.lines.iter().map(line).collect() }
    }
}

#[derive(Serialize)]
pub struct Finding<'a> {
    rule: &'a str,
    kind: &'static str,
    #[serde(flatten)]
    kernel: NamedLink<'a>,
    detail: &'a str,
    gain: Option<Gain<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wall_gain: Option<WallGain<'a>>,
    advice: Option<Text<'a>>,
    command: Option<&'a str>,
    sources: &'a [String],
    evidence: Vec<Evidence<'a>>,
}

#[derive(Serialize)]
struct Gain<'a> {
    percent_of_gpu_time: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    likely_percent_of_gpu_time: Option<Number>,
    model: &'a str,
}

#[derive(Serialize)]
struct WallGain<'a> {
    percent_of_wall_time: Number,
    model: &'a str,
}

#[derive(Serialize)]
struct Evidence<'a> {
    row: Option<&'a str>,
    #[serde(flatten)]
    reading: Reading<'a>,
}

impl<'a> Finding<'a> {
    fn new(finding: &'a views::Finding, view: &'a RichView, form: Form<'a>) -> Self {
        let gain = |gain: &'a views::Gain| Gain {
            percent_of_gpu_time: Number(gain.percent_of_gpu_time),
            likely_percent_of_gpu_time: view.likely_gain.map(Number),
            model: &gain.model,
        };
        let evidence = |it: &'a views::Evidence| {
            Some(Evidence { row: it.row.as_deref(), reading: Reading::of(&it.reading, form)? })
        };
        Self {
            rule: &finding.rule,
            kind: finding.kind.name(),
            kernel: NamedLink::of(&finding.kernel, form),
            detail: &finding.detail,
            gain: finding.gain.as_ref().map(gain),
            wall_gain: (view.wall_gain.as_ref())
                .map(|it| WallGain { percent_of_wall_time: Number(it.percent_of_wall_time), model: &it.model }),
            advice: finding.advice.as_deref().map(|advice| form.shared_by_kernels(advice)),
            command: finding.command.as_deref(),
            sources: &finding.sources,
            evidence: finding.evidence.iter().filter_map(evidence).collect(),
        }
    }
}
