//! The YAML form of panels, tables and sets.

use rpc_model::PackFault;
use rpc_model::pack::{AddedRow, ColumnLayout, Label, MetricSet, Panel, RowLayout, RowPosition, TableLayout};
use rpc_model::values::Statistic;
use serde::Deserialize;

use super::entries::{Entries, WordOr};

#[derive(Deserialize, Default, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum ColumnWord {
    #[default]
    Avg,
    Value,
    Min,
    Q1,
    Median,
    Q3,
    Max,
    StdDev,
    Peak,
    PercentOfPeak,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PanelEntry {
    title: String,
    alias: Option<String>,
    #[serde(default)]
    optional: bool,
}

pub fn panel(id: String, entry: PanelEntry) -> Result<Panel, PackFault> {
    let number = id.parse().ok().filter(|number: &u32| number.to_string() == id);
    let id = number.ok_or_else(|| PackFault::new("a panel's id is not a plain whole number", "Use one such as 17."))?;
    Ok(Panel { id, title: entry.title, alias: entry.alias, optional: entry.optional })
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct TableEntry {
    title: Option<String>,
    columns: Option<Vec<WordOr<ColumnEntry, ColumnWord>>>,
    each: Option<String>,
    metric: Option<String>,
    rows: Option<Vec<WordOr<RowEntry>>>,
    remove: Vec<String>,
    add: Vec<WordOr<RowEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ColumnEntry {
    title: String,
    #[serde(default)]
    statistic: ColumnWord,
    metric: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RowEntry {
    metric: String,
    title: Option<String>,
    #[serde(default)]
    labels: Entries<String>,
    before: Option<String>,
    after: Option<String>,
}

pub fn table(id: String, entry: TableEntry) -> Result<TableLayout, PackFault> {
    let listed_row = |entry| match row(entry)? {
        AddedRow { row, position: RowPosition::AtEnd } => Ok(row),
        _ => Err(PackFault::new("a row under `rows` has `before` or `after`", "Move it under `add`.")),
    };
    Ok(TableLayout {
        id,
        title: entry.title,
        columns: entry.columns.map(|columns| columns.into_iter().map(column).collect()),
        each: entry.each,
        metric: entry.metric,
        rows: entry.rows.map(|rows| rows.into_iter().map(listed_row).collect()).transpose()?,
        remove: entry.remove,
        add: entry.add.into_iter().map(row).collect::<Result<_, _>>()?,
    })
}

fn column(entry: WordOr<ColumnEntry, ColumnWord>) -> ColumnLayout {
    let (word, title, metric) = match entry {
        WordOr::Word(word) => (word, None, None),
        WordOr::Mapping(entry) => (entry.statistic, Some(entry.title), entry.metric),
    };
    let (own_title, statistic) = match word {
        ColumnWord::Avg => ("Avg", Statistic::Avg),
        ColumnWord::Value => ("Value", Statistic::Avg),
        ColumnWord::Min => ("Min", Statistic::Min),
        ColumnWord::Q1 => ("Q1", Statistic::Q1),
        ColumnWord::Median => ("Median", Statistic::Median),
        ColumnWord::Q3 => ("Q3", Statistic::Q3),
        ColumnWord::Max => ("Max", Statistic::Max),
        ColumnWord::StdDev => ("Std Dev", Statistic::StdDev),
        ColumnWord::Peak => ("Peak", Statistic::Peak),
        ColumnWord::PercentOfPeak => ("Percent of Peak", Statistic::PercentOfPeak),
    };
    ColumnLayout { title: title.unwrap_or(own_title.into()), statistic, metric }
}

fn row(entry: WordOr<RowEntry>) -> Result<AddedRow, PackFault> {
    let entry = match entry {
        WordOr::Word(metric) => RowEntry { metric, title: None, labels: Entries::default(), before: None, after: None },
        WordOr::Mapping(entry) => entry,
    };
    let position = match (entry.before, entry.after) {
        (Some(_), Some(_)) => return Err(PackFault::new("a row has both `before` and `after`", "Keep one of them.")),
        (Some(metric), None) => RowPosition::Before(metric),
        (None, Some(metric)) => RowPosition::After(metric),
        (None, None) => RowPosition::AtEnd,
    };
    let labels = entry.labels.map(|column, text| Label { column, text });
    Ok(AddedRow { row: RowLayout { metric: entry.metric, name: entry.title, labels }, position })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetEntry {
    about: String,
    metrics: Vec<String>,
}

pub fn set(name: String, entry: SetEntry) -> MetricSet {
    MetricSet { name, about: entry.about, metrics: entry.metrics }
}
