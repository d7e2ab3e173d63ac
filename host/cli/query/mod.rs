//! `rpc query`: a row for each group of dispatches, and a column for each metric.

mod columns;
mod keys;

use std::sync::Arc;

use clap::{Args, ValueEnum, value_parser};
use rpc_metrics::Blocks;
use rpc_model::values::{Statistic, Value};
use rpc_model::{InputError, listed, printable};
use rpc_query::query::{Query as Question, Selection};
use rpc_query::views::{Body, Row, Table, View};
use rpc_query::{Presentation, Report};
use rpc_runtime::{Host, OptionSetting, OutputName, OutputRegistry, Request, Session, Subject};

use crate::Exit;
use crate::built_ins::{DEFAULT_WRITER, FLAT_WRITER};
use crate::output::{OutputFlags, log_notes};
use crate::workloads::WorkloadFlags;
use columns::Filled;
use keys::GroupKey;

const ROWS_ON_A_PAGE: usize = 4096;
const MOST_REMARKS: usize = 8;

#[derive(Args)]
#[command(after_help = "Example: rpc query -p workloads/app kernel.duration l2.hit_rate --group-by shape --limit 5")]
pub struct Query {
    /// Stable names, as --list-metrics gives them. total.duration is the sum of a group's durations [default:
    /// total.duration kernel.duration]
    #[arg(value_name = "METRIC")]
    metrics: Vec<String>,

    /// What the dispatches of a row have in common. A shape is a kernel with one grid, workgroup and LDS size
    #[arg(long, value_name = "KEY", num_args = 1.., value_delimiter = ',', default_value = "kernel")]
    group_by: Vec<GroupKey>,

    /// What is reported of each metric over a row's dispatches
    #[arg(long, value_name = "STATISTIC", default_value = "avg")]
    statistic: StatisticWord,

    /// Sort by this column, with the greatest value first [default: by total time, or in order for steps, GPUs, ranks
    /// and dispatches]
    #[arg(long, value_name = "COLUMN")]
    sort: Option<String>,

    /// Put the least value first
    #[arg(long, requires = "sort")]
    ascending: bool,

    /// Show only the first N rows
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    limit: Option<u32>,

    /// Print flat records in this format, instead of a table to read
    #[arg(long, value_name = "FORMAT", value_parser = ["csv", "json", "markdown"])]
    output_format: Option<String>,

    #[command(flatten)]
    pub workloads: WorkloadFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum StatisticWord {
    Avg,
    Min,
    Median,
    Max,
    StdDev,
    Peak,
    PercentOfPeak,
}

impl From<StatisticWord> for Statistic {
    fn from(word: StatisticWord) -> Self {
        match word {
            StatisticWord::Avg => Self::Avg,
            StatisticWord::Min => Self::Min,
            StatisticWord::Median => Self::Median,
            StatisticWord::Max => Self::Max,
            StatisticWord::StdDev => Self::StdDev,
            StatisticWord::Peak => Self::Peak,
            StatisticWord::PercentOfPeak => Self::PercentOfPeak,
        }
    }
}

impl Query {
    pub fn plugin_options(&self) -> Vec<OptionSetting> {
        Vec::from_iter(self.output_format.as_ref().map(|format| OptionSetting::new(FLAT_WRITER, "format", format)))
    }

    pub fn run(mut self, host: &Arc<Host>) -> Result<Exit, InputError> {
        if self.workloads.paths().len() > 1 {
            return Err(InputError::new("one workload is queried at a time", "Pass -p once."));
        }
        if self.metrics.is_empty() {
            self.metrics = columns::DEFAULT_METRICS.map(str::to_owned).into();
        }
        let report = self.workloads.open(host, &Presentation::default())?.swap_remove(0);
        let table = self.table(host, &report).map_err(|error| error.in_file(&report.workload().path))?;
        log_notes([&report]);
        if self.output_format.is_some() {
            log_remarks(&table);
        }

        let writer = if self.output_format.is_some() { FLAT_WRITER } else { DEFAULT_WRITER };
        let outputs = OutputRegistry::new(&host.catalog, &[writer.to_owned()], &OutputName::Stdout, |_| Ok(()))?;
        let settings = OutputFlags::default().settings(&Presentation::default());
        let request = Request { settings, analyses: Vec::new(), default_analyses: false, summary_only: true };
        let subject = Subject { report, blocks: Blocks::default() };
        let session = Session::showing(host.clone(), subject, request, pages(table))?;
        outputs.write(&session);
        Ok(crate::output::exit_of(&session))
    }

    fn table(&self, host: &Arc<Host>, report: &Arc<Report>) -> Result<Table, InputError> {
        let keys = keys::distinct(&self.group_by);
        let question = Question {
            metrics: columns::of_the_pack(host, report, &self.metrics)?,
            statistics: vec![self.statistic.into()],
            selection: Selection::All,
            group_by: keys.iter().map(|key| key.resolve(host, report)).collect::<Result<_, _>>()?,
        };
        let answer = report.query(&question)?;
        let mut columns = keys::columns(&keys, &question, &answer, report);
        columns.push(columns::count(&answer));
        let measured = columns::Source { host, report, question: &question, answer: &answer };
        columns.extend(measured.columns(&self.metrics)?);

        let mut order: Vec<usize> = (0..answer.group_count()).collect();
        match &self.sort {
            Some(title) => sort(&mut order, find_column(&columns, title)?, self.ascending),
            None if keys[0].is_ranked_by_time() => sort(&mut order, &columns::total_time(&answer), false),
            None => {}
        }
        order.truncate(self.limit.map_or(usize::MAX, |limit| limit as usize));
        let name_of = |group: usize| match &columns[0].cells[group].value {
            Value::Text(text) => text.clone(),
            other => other.as_number().map_or(String::new(), |number| number.to_string()),
        };
        let row = |&group: &usize| {
            Row::new("", name_of(group), columns[1..].iter().map(|column| column.cells[group].clone()).collect())
        };
        let headings = columns[1..].iter().map(|column| column.heading.clone()).collect();
        Ok(Table::new(&columns[0].heading.title, headings, order.iter().map(row).collect()))
    }
}

fn find_column<'a>(columns: &'a [Filled], title: &str) -> Result<&'a Filled, InputError> {
    columns.iter().find(|column| column.heading.title == title).ok_or_else(|| {
        let titles = listed(columns.iter().map(|column| &column.heading.title), 20);
        InputError::new(format!("--sort `{}` is no column", printable(title)), format!("The columns are {titles}."))
    })
}

/// N/A comes last either way.
fn sort(order: &mut [usize], column: &Filled, ascending: bool) {
    order.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|group| &column.cells[group].value);
        let upwards = match (a, b, a.as_number(), b.as_number()) {
            (.., Some(a), Some(b)) => a.total_cmp(&b),
            (Value::Text(a), Value::Text(b), ..) => a.cmp(b),
            _ => return matches!(a, Value::Missing(_)).cmp(&matches!(b, Value::Missing(_))),
        };
        if ascending { upwards } else { upwards.reverse() }
    });
}

/// A flat record has no place for the reason of an N/A, or for a flag.
fn log_remarks(table: &Table) {
    let mut remarks: Vec<(String, usize)> = Vec::new();
    for (cell, column) in table.rows.iter().flat_map(|row| row.cells.iter().zip(&table.columns)) {
        let remark = match (&cell.value, &cell.flag) {
            (Value::Missing(missing), _) => format!("{} is N/A, because {}", column.title, missing.reason),
            (_, Some(flag)) => format!("{} is flagged: {flag}", column.title),
            _ => continue,
        };
        match remarks.iter_mut().take(MOST_REMARKS).find(|(known, _)| *known == remark) {
            Some((_, rows)) => *rows += 1,
            None => remarks.push((remark, 1)),
        }
    }
    for (remark, rows) in remarks.iter().take(MOST_REMARKS) {
        tracing::info!("note: in {rows} of {} rows, {}.", table.rows.len(), remark.trim_end_matches('.'));
    }
    if remarks.len() > MOST_REMARKS {
        tracing::info!("note: more values are N/A or flagged. Without --output-format, each has its reason.");
    }
}

fn pages(table: Table) -> Vec<View> {
    let page = |(number, rows): (usize, &[Row])| {
        let page =
            Table { continued: number > 0, ..Table::new(&table.name_title, table.columns.clone(), rows.to_vec()) };
        View::new("query", "", "", Body::Table(page))
    };
    table.rows.chunks(ROWS_ON_A_PAGE).enumerate().map(page).collect()
}
