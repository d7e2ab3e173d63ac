//! Each kind of view as the page reads it.

use rpc_plugin_api::rich_views::{Picture, RichView, WallGain};
use rpc_plugin_api::views::*;
use serde_json::{Value as Json, json};

use crate::cells::{coordinate, digits, direction, unit};
use crate::pool::{Pool, text};

pub struct Encoder {
    pub pool: Pool,
    pub decimals: usize,
}

fn list<T>(items: &[T], encode: impl FnMut(&T) -> Json) -> Json {
    items.iter().map(encode).collect()
}

fn position(at: &Position) -> Json {
    json!([coordinate(at.x), coordinate(at.y)])
}

fn axis(axis: &Axis) -> Json {
    json!({"title": text(&axis.title), "unit": unit(&axis.unit), "logarithmic": axis.logarithmic})
}

fn state(state: State) -> &'static str {
    match state {
        State::Neutral => "neutral",
        State::Active => "active",
        State::Inactive => "inactive",
        State::Unknown => "unknown",
    }
}

fn metric(link: &Option<MetricLink>) -> Json {
    let Some(link) = link else { return Json::Null };
    json!({"name": text(&link.name), "about": text(&link.about), "better": direction(link.better)})
}

impl Encoder {
    pub fn view(&mut self, view: &RichView) -> Json {
        let (kind, mut encoded) = match &view.body {
            Body::Table(table) => ("table", self.table(table)),
            Body::Tree(tree) => ("tree", self.tree(tree)),
            Body::Diagram(diagram) => ("diagram", self.diagram(diagram)),
            Body::Scatter(scatter) => ("scatter", self.scatter(scatter)),
            Body::Series(series) => ("series", self.series(series)),
            Body::HeatMap(map) => ("heat-map", self.heat_map(map)),
            Body::Listing(listing) => ("listing", self.listing(listing)),
            Body::Finding(finding) => ("finding", self.finding(finding, &view.wall_gain, view.likely_gain)),
        };
        if let Some(Picture::StackedBars(bars)) = &view.picture {
            encoded["bars"] = json!(bars.columns);
        }
        let notes = self.pool.texts(&view.notes);
        let mut heading = self.pool.share(json!({
            "kind": kind,
            "id": text(&view.id),
            "title": text(&view.title),
            "section": text(&view.section),
            "summary": view.summary,
            "notes": notes,
        }));
        encoded["$"] = heading["$"].take();
        encoded
    }

    fn kernel(&mut self, link: &Option<KernelLink>) -> Json {
        let Some(link) = link else { return Json::Null };
        let short_name = self.pool.text(&link.short_name);
        self.pool.share(json!({"rank": link.rank, "shortName": short_name}))
    }

    fn columns(&mut self, columns: &[Column]) -> Json {
        self.pool.share(list(columns, |column| {
            let role = match column.role {
                ColumnRole::Value => "value",
                ColumnRole::Share => "share",
                ColumnRole::Label => "label",
            };
            json!({"title": text(&column.title), "role": role, "unit": unit(&column.unit), "metric": metric(&column.metric)})
        }))
    }

    /// The cells stand apart from the rows' names and explanations, which are the same for every kernel.
    fn grid<'a>(&mut self, name_title: &str, columns: &[Column], rows: impl Iterator<Item = &'a Row> + Clone) -> Json {
        let head = |row: &Row| {
            let (name, kernel) = (self.pool.text(&row.name), self.kernel(&row.kernel));
            json!({"id": text(&row.id), "name": name, "metric": metric(&row.metric), "kernel": kernel, "unit": unit(&row.unit)})
        };
        let heads = rows.clone().map(head).collect();
        json!({
            "nameTitle": text(name_title),
            "columns": self.columns(columns),
            "rows": self.pool.share(heads),
            "cells": rows.map(|row| self.cells(&row.cells)).collect::<Json>(),
        })
    }

    fn table(&mut self, table: &Table) -> Json {
        let mut encoded = self.grid(&table.name_title, &table.columns, table.rows.iter());
        if table.continued {
            encoded["continued"] = true.into();
        }
        encoded
    }

    fn tree(&mut self, tree: &Tree) -> Json {
        let mut encoded = self.grid(&tree.name_title, &tree.columns, tree.nodes.iter().map(|node| &node.row));
        let nodes = list(&tree.nodes, |node| json!({"parent": node.parent, "state": state(node.state)}));
        encoded["nodes"] = self.pool.share(nodes);
        if let Some(shares) = tree.shares().filter(|shares| shares.iter().any(|share| *share > 0.0)) {
            encoded["shares"] = list(&shares, |share| coordinate(*share));
        }
        encoded
    }

    fn diagram(&mut self, diagram: &Diagram) -> Json {
        let nodes = list(&diagram.nodes, |node| {
            json!({
                "title": text(&node.title),
                "column": node.column,
                "firstRow": node.first_row,
                "rowCount": node.row_count.max(1),
                "state": state(node.state),
                "readings": self.readings(&node.readings),
                "remarks": self.pool.texts(&node.remarks),
            })
        });
        let edges = list(&diagram.edges, |edge| {
            let flow = match edge.flow {
                Flow::Forward => "forward",
                Flow::Backward => "backward",
                Flow::Both => "both",
            };
            let mut encoded = self.pool.share(json!({"source": edge.source, "target": edge.target, "flow": flow}));
            encoded["reading"] = self.reading(&edge.reading);
            encoded
        });
        json!({"nodes": nodes, "edges": edges})
    }

    fn scatter(&mut self, scatter: &Scatter) -> Json {
        let facets = list(&scatter.facets, |facet| {
            let (tags, on) = (self.pool.texts(&facet.tags), self.pool.texts(&facet.initially_on));
            json!({"title": text(&facet.title), "tags": tags, "initiallyOn": on})
        });
        let points = list(&scatter.points, |point| {
            let (label, kernel) = (self.pool.text(&point.label), self.kernel(&point.kernel));
            let mut encoded =
                self.pool.share(json!({"label": label, "kernel": kernel, "weight": coordinate(point.weight)}));
            encoded["at"] = position(&point.at);
            encoded["tags"] = self.pool.texts(&point.tags);
            encoded["readings"] = self.readings(&point.readings);
            if point.primary {
                encoded["primary"] = true.into();
            }
            if let Some(from) = &point.came_from {
                encoded["cameFrom"] = position(from);
            }
            encoded
        });
        let lines = list(&scatter.lines, |line| {
            json!({
                "label": text(&line.label),
                "through": list(&line.through, position),
                "tags": self.pool.texts(&line.tags),
                "dashed": line.dashed,
                "readings": self.readings(&line.readings),
            })
        });
        json!({"x": axis(&scatter.x), "y": axis(&scatter.y), "facets": facets, "points": points, "lines": lines})
    }

    fn series(&mut self, series: &Series) -> Json {
        let curves = list(&series.curves, |curve| {
            let y = list(&curve.y, |y| coordinate(*y));
            json!({"label": self.pool.text(&curve.label), "kernel": self.kernel(&curve.kernel), "x": curve.x, "y": y})
        });
        json!({"x": axis(&series.x), "y": axis(&series.y), "curves": curves})
    }

    fn heat_map(&mut self, map: &HeatMap) -> Json {
        let rows = list(&map.rows, |row| {
            let cells = list(&row.values, |value| match value {
                Some(value) => digits(*value, self.decimals).into(),
                None => self.pool.share(json!({"missing": "there is no value"})),
            });
            json!({"label": self.pool.text(&row.label), "unit": unit(&row.unit), "cells": cells})
        });
        let columns = self.pool.share(list(&map.columns, |column| text(column)));
        json!({"columnTitle": text(&map.column_title), "columns": columns, "rows": rows})
    }

    fn listing(&mut self, listing: &Listing) -> Json {
        let panes = list(&listing.panes, |pane| {
            let lines = list(&pane.lines, |line| {
                json!({
                    "location": text(&line.location),
                    "text": self.pool.text(&line.text.replace('\t', "    ")),
                    "heat": line.heat.map(coordinate),
                    "cells": self.cells(&line.cells),
                    "links": list(&line.links, |link| json!([link.pane, link.line])),
                })
            });
            json!({"title": text(&pane.title), "columns": self.columns(&pane.columns), "lines": lines})
        });
        json!({"panes": panes})
    }

    fn finding(&mut self, finding: &Finding, wall_gain: &Option<WallGain>, likely_gain: Option<f64>) -> Json {
        let category = finding.kind.name();
        let evidence = list(&finding.evidence, |evidence| {
            let mut encoded = self.reading(&evidence.reading);
            encoded["row"] = evidence.row.as_deref().map(text).into();
            encoded
        });
        let of_wall = wall_gain.as_ref().map(|gain| (gain.percent_of_wall_time, "wall time", &gain.model));
        let of_gpu = finding.gain.as_ref().map(|gain| (gain.percent_of_gpu_time, "GPU time", &gain.model));
        let gain = of_wall.or(of_gpu).map(|(percent, whole, model)| {
            let likely = likely_gain.filter(|_| wall_gain.is_none()).map(|likely| digits(likely, 1));
            json!({"percent": digits(percent, 1), "likely": likely, "whole": whole, "model": self.pool.text(model)})
        });
        json!({
            "rule": text(&finding.rule),
            "category": category,
            "kernel": self.kernel(&finding.kernel),
            "detail": self.pool.text(&finding.detail),
            "evidence": evidence,
            "gain": gain,
            "advice": finding.advice.as_deref().map(|advice| self.pool.text(advice)),
            "command": finding.command.as_deref().map(text),
            "sources": self.pool.texts(&finding.sources),
        })
    }
}
