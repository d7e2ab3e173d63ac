//! The memory hierarchy: how to draw it, and how to find its stalls.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Flow {
    Forward,
    Backward,
    Both,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChartValue {
    pub label: String,
    pub metric: String,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChartBlock {
    pub name: String,
    pub title: String,
    /// From 0, at the compute units.
    pub column: u32,
    pub first_row: u32,
    pub row_count: u32,
    pub values: Vec<ChartValue>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChartArrow {
    pub flow: Flow,
    pub value: ChartValue,
}

/// The path between two blocks, by their names. It has no arrows where nothing is counted.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChartLink {
    pub name: String,
    pub source: String,
    pub target: String,
    pub arrows: Vec<ChartArrow>,
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ChartLayout {
    pub blocks: Vec<ChartBlock>,
    pub links: Vec<ChartLink>,
    /// Why it cannot be drawn. The host warns of it.
    pub fault: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Threshold {
    pub metric: String,
    pub percent: f64,
    /// A greater value cannot be true, and counts as none.
    pub limit: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum StallTest {
    /// A level of the hierarchy, by its chart block. It is active if one of its children is.
    Level(String),
    AtLeast(Threshold),
    AtMost(Threshold),
    /// Active if its parent is, and none of its siblings.
    Remainder,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StallNode {
    pub name: String,
    pub title: String,
    /// The name of a node that comes before it. Only a level has none.
    pub parent: Option<String>,
    pub test: StallTest,
    /// The chart block that is waited for. None: it is a circumstance, not a wait.
    pub waits_for: Option<String>,
    pub advice: Option<String>,
}
