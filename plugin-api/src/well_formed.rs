//! The rules that a view must keep, so that writers can rely on them.

use super::rich_views::{Picture, RichView};
use super::values::{Cell, Value};
use super::views::{Body, Column, Row, View};

/// The host refuses an analysis whose view has a row of the wrong length, a link to nothing, or a number that is not finite.
pub fn check_view(view: &View) -> Result<(), String> {
    let finite = |cell: &Cell| !matches!(cell.value, Value::Number(number) if !number.is_finite());
    let fits = |row: &Row, columns: &[Column]| row.cells.len() == columns.len() && row.cells.iter().all(finite);
    let well_formed = match &view.body {
        Body::Table(table) => table.rows.iter().all(|row| fits(row, &table.columns)),
        Body::Tree(tree) => (tree.nodes.iter().enumerate()).all(|(at, node)| {
            fits(&node.row, &tree.columns) && node.parent.is_none_or(|parent| (parent as usize) < at)
        }),
        Body::Diagram(diagram) => {
            diagram.edges.iter().all(|edge| (edge.source.max(edge.target) as usize) < diagram.nodes.len())
        }
        Body::Scatter(scatter) => (scatter.points.iter().map(|point| &point.at))
            .chain(scatter.lines.iter().flat_map(|line| &line.through))
            .all(|at| at.x.is_finite() && at.y.is_finite()),
        Body::Series(series) => (series.curves.iter()).all(|curve| {
            curve.x.len() == curve.y.len() && curve.x.iter().chain(&curve.y).all(|value| value.is_finite())
        }),
        Body::HeatMap(map) => (map.rows.iter()).all(|row| {
            row.values.len() == map.columns.len() && row.values.iter().flatten().all(|value| value.is_finite())
        }),
        Body::Listing(listing) => {
            listing.panes.iter().flat_map(|pane| &pane.lines).flat_map(|line| &line.links).all(|link| {
                listing.panes.get(link.pane as usize).is_some_and(|pane| (link.line as usize) < pane.lines.len())
            })
        }
        Body::Finding(finding) => finding.evidence.iter().all(|evidence| finite(&evidence.reading.cell)),
    };
    if well_formed {
        return Ok(());
    }
    Err(format!(
        "its view `{}` has a row of the wrong length, a link to nothing, or a number that is not finite",
        view.id
    ))
}

/// [`check_view`], and that a picture has a table with its columns, and a gain of wall time a finding.
pub fn check_rich_view(rich: &RichView) -> Result<(), String> {
    check_view(&rich.view)?;
    let bound = if let Body::Finding(finding) = &rich.view.body { finding.gain.as_ref() } else { None };
    let is_bounded = |likely| bound.is_some_and(|bound| (0.0..=bound.percent_of_gpu_time).contains(&likely));
    if !rich.likely_gain.is_none_or(is_bounded) {
        return Err(format!("its view `{}` has a likely gain that is not between 0 and its gain", rich.view.id));
    }
    let fault = match (&rich.view.body, &rich.picture, &rich.wall_gain) {
        (_, None, None) => return Ok(()),
        (Body::Table(table), Some(Picture::StackedBars(bars)), None) => {
            if bars.columns.iter().all(|&column| (column as usize) < table.columns.len()) {
                return Ok(());
            }
            "draws a column that its table lacks"
        }
        (Body::Finding(_), None, Some(gain)) if (0.0..=100.0).contains(&gain.percent_of_wall_time) => return Ok(()),
        (Body::Finding(_), None, Some(_)) => "has a gain of wall time that is not between 0 and 100%",
        _ => "has a picture and is no table, or a gain of wall time and is no finding",
    };
    Err(format!("its view `{}` {fault}", rich.view.id))
}
