//! Each kind of view as Markdown. What would be a picture becomes a table of its values.

use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::values::{Cell, Unit, UnitKind};
use rpc_plugin_api::views::{
    Axis, Body, Column, ColumnRole, Diagram, Finding, FindingKind, Flow, HeatMap, Listing, Reading, Row, Scatter,
    Series, State, Tree,
};

use crate::page::{Page, escape};

pub fn write(page: &mut Page, view: &RichView) {
    match &view.body {
        Body::Finding(_) => {}
        Body::Table(table) if table.continued => {}
        _ if view.id.starts_with(|first: char| first.is_ascii_digit()) => {
            page.heading(4, &format!("{} {}", view.id, view.title));
        }
        _ => page.heading(4, &view.title),
    }
    match &view.body {
        Body::Table(table) => {
            let rows: Vec<_> = table.rows.iter().map(|row| (name_of(row).to_owned(), row)).collect();
            write_rows(page, (!table.continued).then_some(&table.name_title), &table.columns, &rows);
        }
        Body::Tree(tree) => write_tree(page, tree),
        Body::Diagram(diagram) => write_diagram(page, diagram),
        Body::Scatter(scatter) => write_scatter(page, scatter),
        Body::Series(series) => write_series(page, series),
        Body::HeatMap(map) => write_heat_map(page, map),
        Body::Listing(listing) => write_listing(page, listing),
        Body::Finding(finding) => write_finding(page, view, finding),
    }
    view.notes.iter().for_each(|note| page.text(note));
}

fn name_of(row: &Row) -> &str {
    row.kernel.as_ref().map_or(&row.name, |kernel| &kernel.short_name)
}

fn words(title: &str) -> (String, bool) {
    (title.to_owned(), false)
}

fn titled(title: &str, unit: Option<&Unit>) -> String {
    match unit.filter(|unit| !unit.label.is_empty()) {
        Some(unit) => format!("{title} ({})", if unit.kind == UnitKind::Percent { "%" } else { &unit.label }),
        None => title.to_owned(),
    }
}

fn column_title(column: &Column) -> (String, bool) {
    (titled(&column.title, column.unit.as_ref()), column.role != ColumnRole::Label)
}

fn axis_title(axis: &Axis, prefix: &str) -> (String, bool) {
    (titled(&format!("{prefix}{}", axis.title), axis.unit.as_ref()), true)
}

/// Without `name_title` the rows go on from the page before.
fn write_rows(page: &mut Page, name_title: Option<&String>, columns: &[Column], rows: &[(String, &Row)]) {
    let has_units = rows.iter().any(|(_, row)| row.unit.is_some());
    let described = page.settings.show_descriptions && rows.iter().any(|(_, row)| row.metric.is_some());
    if let Some(name_title) = name_title {
        let titles = [words("ID"), words(name_title)].into_iter().chain(columns.iter().map(column_title));
        let titles = titles.chain(has_units.then(|| words("Unit"))).chain(described.then(|| words("Description")));
        page.table(&titles.collect::<Vec<_>>());
    }
    for (name, row) in rows {
        let mut texts = vec![row.id.clone(), name.clone()];
        texts.extend(row.cells.iter().map(|cell| page.cell(cell)));
        texts.extend(has_units.then(|| row.unit.as_ref().map(|unit| unit.label.clone()).unwrap_or_default()));
        texts.extend(described.then(|| row.metric.as_ref().map(|metric| metric.about.clone()).unwrap_or_default()));
        page.row(texts);
    }
}

fn with_state(title: &str, state: State) -> String {
    match state {
        State::Active => format!("{title} (active)"),
        State::Unknown => format!("{title} (unknown)"),
        State::Neutral | State::Inactive => title.to_owned(),
    }
}

fn write_tree(page: &mut Page, tree: &Tree) {
    let mut depths = Vec::new();
    let rows = tree.nodes.iter().map(|node| {
        let depth = node.parent.map_or(0, |parent| depths[parent as usize] + 1);
        depths.push(depth);
        ("· ".repeat(depth) + &with_state(name_of(&node.row), node.state), &node.row)
    });
    write_rows(page, Some(&tree.name_title), &tree.columns, &rows.collect::<Vec<_>>());
}

fn readings<'a>(page: &mut Page, readings: impl IntoIterator<Item = &'a Reading>) -> String {
    let text = |it: &Reading| format!("{} {}", it.label, page.quantity(&it.cell, it.unit.as_ref()));
    readings.into_iter().map(text).collect::<Vec<_>>().join("; ")
}

fn write_diagram(page: &mut Page, diagram: &Diagram) {
    page.table(&[words("Part"), words("Values")]);
    for (node, position) in diagram.nodes.iter().zip(0..) {
        let values = [readings(page, &node.readings)].into_iter().chain(node.remarks.iter().cloned());
        page.row([
            with_state(&node.title, node.state),
            values.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; "),
        ]);
        for edge in diagram.edges.iter().filter(|edge| edge.source == position) {
            let arrow = match edge.flow {
                Flow::Forward => '→',
                Flow::Backward => '←',
                Flow::Both => '↔',
            };
            let value = readings(page, [&edge.reading]);
            page.row([format!("{} {arrow} {}", node.title, diagram.nodes[edge.target as usize].title), value]);
        }
    }
}

fn write_scatter(page: &mut Page, scatter: &Scatter) {
    let primary: Vec<_> = scatter.points.iter().filter(|point| point.primary).collect();
    let shown = &primary[..primary.len().min(page.settings.top_count as usize)];
    let prefixes: &[&str] = if shown.iter().any(|it| it.came_from.is_some()) { &["Baseline: ", ""] } else { &[""] };
    let mut titles = vec![words("Point"), words("At")];
    titles.extend([&scatter.x, &scatter.y].iter().flat_map(|axis| prefixes.iter().map(|it| axis_title(axis, it))));
    page.table(&titles);
    for point in shown {
        let mut texts =
            vec![point.kernel.as_ref().map_or(&point.label, |it| &it.short_name).clone(), point.tags.join(", ")];
        for values in
            [[point.came_from.map(|it| it.x), Some(point.at.x)], [point.came_from.map(|it| it.y), Some(point.at.y)]]
        {
            texts
                .extend(values[2 - prefixes.len()..].iter().map(|it| it.map(|it| page.number(it)).unwrap_or_default()));
        }
        page.row(texts);
    }
    if shown.len() < primary.len() {
        page.text(&format!("The first {} of {} points.", shown.len(), primary.len()));
    }
}

fn write_series(page: &mut Page, series: &Series) {
    let ends = ["First: ", "Last: ", "Least: ", "Greatest: "].map(|prefix| axis_title(&series.y, prefix));
    page.table(&[words("Curve"), ("Points".to_owned(), true)].into_iter().chain(ends).collect::<Vec<_>>());
    for curve in &series.curves {
        let values = || curve.y.iter().copied();
        let ends = [values().next(), values().next_back(), values().reduce(f64::min), values().reduce(f64::max)];
        let ends = ends.map(|value| value.map(|value| page.number(value)).unwrap_or_default());
        let name = curve.kernel.as_ref().map_or(&curve.label, |kernel| &kernel.short_name);
        page.row([name.clone(), curve.y.len().to_string()].into_iter().chain(ends));
    }
}

/// Turned on its side: a map has many columns, and a page is narrow.
fn write_heat_map(page: &mut Page, map: &HeatMap) {
    let titles = map.rows.iter().map(|row| (titled(&row.label, row.unit.as_ref()), true));
    page.table(&[words(&map.column_title)].into_iter().chain(titles).collect::<Vec<_>>());
    for (position, name) in map.columns.iter().enumerate() {
        let values = map.rows.iter().map(|row| row.values[position].map_or("N/A".into(), |it| page.number(it)));
        page.row([name.clone()].into_iter().chain(values).collect::<Vec<_>>());
    }
}

fn write_listing(page: &mut Page, listing: &Listing) {
    for pane in &listing.panes {
        let titles = [words("At"), words(&pane.title)].into_iter().chain(pane.columns.iter().map(column_title));
        page.table(&titles.collect::<Vec<_>>());
        for line in &pane.lines {
            let cells: Vec<_> = line.cells.iter().map(|cell| page.cell(cell)).collect();
            page.row([line.location.clone(), line.text.clone()].into_iter().chain(cells));
        }
    }
}

fn write_finding(page: &mut Page, view: &RichView, finding: &Finding) {
    let sign = match finding.kind {
        FindingKind::Verdict => "■",
        FindingKind::Advice => "▲",
        FindingKind::DataWarning => "⚠️",
        FindingKind::Change => "Δ",
        FindingKind::FailedCheck => "❌",
        FindingKind::PassedCheck => "✅",
        FindingKind::Note => "•",
    };
    let kernel = finding.kernel.as_ref().filter(|kernel| !view.title.contains(&kernel.short_name));
    let title = kernel.map_or(String::new(), |kernel| format!("{}: ", kernel.short_name)) + &view.title;
    page.block(&format!("{sign} **{}**", escape(title.trim())));
    let of_wall = view.wall_gain.as_ref().map(|gain| (gain.percent_of_wall_time, "wall time"));
    let gain = of_wall.or(finding.gain.as_ref().map(|gain| (gain.percent_of_gpu_time, "GPU time")));
    let gain = gain.map(|(percent, whole)| {
        let mut shown = |percent| page.quantity(&Cell::number(percent), Some(&Unit::percent()));
        let likely = view.likely_gain.filter(|_| of_wall.is_none());
        let likely = likely.map_or(String::new(), |likely| format!(", and likely {}", shown(likely)));
        format!("at most {} of {whole}{likely}", shown(percent))
    });
    let seen = readings(page, finding.evidence.iter().map(|evidence| &evidence.reading));
    let items = [
        ("Detail", Some(finding.detail.clone())),
        ("Seen", Some(seen)),
        ("Gain", gain),
        ("Fix", finding.advice.clone()),
    ];
    for (label, text) in items {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            page.line(&format!("- {label}: {}", escape(&text)));
        }
    }
    if let Some(command) = &finding.command {
        page.code(command);
    }
}
