//! The keys of `--group-by`, and their columns.

use std::sync::Arc;

use clap::ValueEnum;
use rpc_model::InputError;
use rpc_model::values::{Cell, MissingKind};
use rpc_query::query::{Answer, Key, KeyValue, Query};
use rpc_query::views::{Column, ColumnRole};
use rpc_query::{Presentation, Report};
use rpc_runtime::Host;

use super::columns::Filled;
use crate::built_ins::{OPERATORS, TIMELINE};
use crate::output::OutputFlags;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GroupKey {
    Kernel,
    Shape,
    Family,
    Operator,
    Step,
    Gpu,
    Rank,
    Dispatch,
}

/// Each key once. A shape names its kernel already.
pub fn distinct(keys: &[GroupKey]) -> Vec<GroupKey> {
    let mut kept = Vec::new();
    for &key in keys {
        let key = if key == GroupKey::Kernel && keys.contains(&GroupKey::Shape) { GroupKey::Shape } else { key };
        if !kept.contains(&key) {
            kept.push(key);
        }
    }
    kept
}

impl GroupKey {
    fn word(self) -> String {
        self.to_possible_value().expect("none is hidden").get_name().to_owned()
    }

    pub fn is_ranked_by_time(self) -> bool {
        matches!(self, Self::Kernel | Self::Shape | Self::Family | Self::Operator)
    }

    pub fn resolve(self, host: &Arc<Host>, report: &Arc<Report>) -> Result<Key, InputError> {
        let named_by = |analysis| {
            let settings = OutputFlags::default().settings(&Presentation::default());
            host.groups(report.clone(), settings, analysis, &self.word()).map(Key::Named)
        };
        match self {
            Self::Kernel => Ok(Key::Kernel),
            Self::Shape => Ok(Key::Shape),
            Self::Gpu => Ok(Key::Gpu),
            Self::Rank => Ok(Key::Rank),
            Self::Dispatch => Ok(Key::Dispatch),
            Self::Family | Self::Step => named_by(TIMELINE),
            Self::Operator => named_by(OPERATORS),
        }
    }
}

fn recorded(number: Option<impl Into<u64>>) -> Cell {
    number.map_or_else(|| Cell::missing(MissingKind::FactUnknown, "it was not recorded"), |it| Cell::count(it.into()))
}

fn cells_of(value: &KeyValue, key: &Key, report: &Report) -> Vec<Cell> {
    let kernel = |place| Cell::text(report.kernel(place).map_or("", |kernel| &kernel.short_name));
    match (value, key) {
        (KeyValue::Kernel(place), _) => vec![kernel(*place)],
        (KeyValue::Shape(it), _) => {
            vec![kernel(it.kernel), recorded(it.grid_size), recorded(it.workgroup_size), recorded(it.lds_bytes)]
        }
        (KeyValue::Gpu(number) | KeyValue::Rank(number), _) => vec![recorded(*number)],
        (KeyValue::Process(process), _) => vec![Cell::text(&process.label)],
        (KeyValue::Dispatch(position), _) => vec![Cell::text(report.dispatches(*position, 1).id.concat())],
        (KeyValue::Named(Some(position)), Key::Named(groups)) => vec![Cell::text(&groups[*position as usize].name)],
        (KeyValue::Named(_), _) => vec![Cell::text("(none)")],
    }
}

pub fn columns(keys: &[GroupKey], question: &Query, answer: &Answer, report: &Report) -> Vec<Filled> {
    let mut columns = Vec::new();
    for ((word, key), values) in keys.iter().zip(&question.group_by).zip(&answer.keys) {
        let titles = match word {
            GroupKey::Shape => ["kernel", "grid_size", "workgroup_size", "lds_bytes"].map(str::to_owned).into(),
            other => vec![other.word()],
        };
        let empty = |title| Filled { heading: Column::new(title, ColumnRole::Label, None), cells: Vec::new() };
        let mut own: Vec<Filled> = titles.into_iter().map(empty).collect();
        for value in values {
            own.iter_mut().zip(cells_of(value, key, report)).for_each(|(column, cell)| column.cells.push(cell));
        }
        columns.extend(own);
    }
    columns
}
