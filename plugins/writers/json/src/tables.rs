//! Columns and rows, as tables, trees and listings have them.

use rpc_plugin_api::text;
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{self, ColumnRole};
use rpc_tidy::json::{Object, Plain};
use serde::Serialize;

use crate::form::{Form, Text};
use crate::values::{Link, Metric, Missing, unit};

/// The key of each column in a row's `values`. A title that repeats another's key gets `_2`, `_3` and so on, so that no
/// value is lost.
pub fn keys(columns: &[views::Column]) -> Vec<String> {
    let mut keys = Vec::new();
    for column in columns {
        let plain = text::key(&column.title);
        let (mut key, mut repeat) = (plain.clone(), 1);
        while keys.contains(&key) {
            repeat += 1;
            key = format!("{plain}_{repeat}");
        }
        keys.push(key);
    }
    keys
}

#[derive(Serialize)]
pub struct Table<'a, C, R> {
    pub name_title: &'a str,
    pub columns: C,
    pub rows: R,
}

#[derive(Serialize)]
pub struct Column<'a> {
    key: &'a str,
    title: &'a str,
    role: &'static str,
    unit: Option<&'a str>,
    #[serde(flatten)]
    metric: Option<Metric<'a>>,
}

impl<'a> Column<'a> {
    pub fn all(columns: &'a [views::Column], keys: &'a [String], form: Form<'a>) -> Vec<Self> {
        let one = |(column, key): (&'a views::Column, &'a String)| Self {
            key,
            title: &column.title,
            role: match column.role {
                ColumnRole::Value => "value",
                ColumnRole::Share => "share",
                ColumnRole::Label => "label",
            },
            unit: unit(&column.unit),
            metric: Metric::of(&column.metric, form),
        };
        columns.iter().zip(keys).map(one).collect()
    }
}

#[derive(Serialize)]
pub struct Row<'a> {
    id: &'a str,
    name: &'a str,
    unit: Option<&'a str>,
    #[serde(flatten)]
    cells: Cells<'a>,
    #[serde(flatten)]
    link: Option<Link<'a>>,
    #[serde(flatten)]
    metric: Option<Metric<'a>>,
}

impl<'a> Row<'a> {
    pub fn new(row: &'a views::Row, keys: &'a [String], form: Form<'a>) -> Self {
        Self {
            id: &row.id,
            name: row.kernel.as_ref().filter(|_| form.texts.is_some()).map_or(&row.name, |link| &link.short_name),
            unit: unit(&row.unit),
            cells: Cells::new(&row.cells, keys, form),
            link: Link::of(&row.kernel),
            metric: Metric::of(&row.metric, form),
        }
    }
}

#[derive(Serialize)]
pub struct Cells<'a> {
    values: Object<'a, Plain<'a>>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    missing: Object<'a, Missing<'a>>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    flags: Object<'a, Text<'a>>,
}

impl<'a> Cells<'a> {
    pub fn new(cells: &'a [Cell], keys: &'a [String], form: Form<'a>) -> Self {
        let kept = || keys.iter().map(String::as_str).zip(cells).filter(|(_, cell)| form.keeps(cell));
        Self {
            values: kept().map(|(key, cell)| (key, Plain::from(&cell.value))).collect(),
            missing: kept().filter_map(|(key, cell)| Some((key, Missing::of(cell, form)?))).collect(),
            flags: kept().filter_map(|(key, cell)| Some((key, form.shared(cell.flag.as_deref()?)))).collect(),
        }
    }
}
