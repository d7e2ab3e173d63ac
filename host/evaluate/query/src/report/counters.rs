//! The tables of raw counters, which need no pack: over all selected kernels, and by kernel.

use std::collections::BTreeMap;
use std::sync::Arc;

use rpc_metrics::{BlockId, Blocks, Detail, Input, Summary};
use rpc_model::values::{Cell, Value};
use rpc_model::{ColumnId, InputError};
use rustc_hash::FxHashSet;

use super::overview::{PAGE_ROWS, TOP_STATS, table, value_column};
use crate::Report;
use crate::answers::Kernel;
use crate::views::{Column, ColumnRole, Row, View};

/// A recording of no more counters than this lists them, since few metrics can be had from it.
const FEW_COUNTERS: usize = 16;
/// One scan summarises counters for as many kernels as give this many rows.
const ROWS_IN_A_SCAN: usize = 1 << 17;

/// A summary of each shown column.
type Summaries = Arc<Vec<Summary>>;

/// What was summarised so far. Each writer asks again, and exports ask for one kernel after another.
#[derive(Default)]
pub(crate) struct CounterSummaries {
    columns: Vec<ColumnId>,
    whole: Option<Summaries>,
    by_kernel: BTreeMap<u32, Summaries>,
}

fn by_kernel_id() -> BlockId {
    BlockId::of_panel(0).child(4)
}

/// The parts of `-b` that name these tables. Panel 0 alone does not: every report has it.
fn asking_ids(blocks: &Blocks) -> impl Iterator<Item = &BlockId> {
    let is_ours = |id: &&BlockId| id.overlaps(&BlockId::of_raw_counters()) || id.overlaps(&by_kernel_id());
    blocks.ids.iter().filter(|id| id.parts().len() > 1).filter(is_ours)
}

fn statistic_columns() -> [Column; 3] {
    ["Avg", "Min", "Max"].map(|title| value_column(title, None))
}

fn cells(summary: &Summary) -> Vec<Cell> {
    match (&summary.average, summary.spread) {
        (Ok(average), Some(spread)) => [average.value, spread.min, spread.max].map(Cell::number).into(),
        (average, _) => vec![average.clone().err().map_or(Value::Blank, Value::Missing).into(); 3],
    }
}

impl Report {
    /// The columns that the tables of raw counters show.
    pub(crate) fn shown_counters(&self, blocks: &Blocks) -> Vec<ColumnId> {
        let columns = self.workload.counters.columns();
        let is_default = blocks.is_everything() || blocks.as_profiled;
        let lists_all = self.definitions.is_empty() || blocks.is_everything() && columns.len() <= FEW_COUNTERS;
        if asking_ids(blocks).next().is_none() && !lists_all && self.workload.named_counters.is_empty() {
            return Vec::new();
        }
        let named: FxHashSet<_> = self.workload.named_counters.iter().map(|name| name.to_ascii_uppercase()).collect();
        let is_shown = |&position: &usize| {
            let row = BlockId::of_raw_counters().child(position);
            asking_ids(blocks).any(|id| id.overlaps(&row) || id.overlaps(&by_kernel_id()))
                || is_default && (lists_all || named.contains(&columns[position].counter.base.to_ascii_uppercase()))
        };
        (0..columns.len()).filter(is_shown).map(|position| ColumnId(position as u32)).collect()
    }

    /// The tables of raw counters of the whole selection, or the one of a single kernel.
    pub fn counter_tables(&self, blocks: &Blocks, kernel: Option<u32>) -> Result<Vec<View>, InputError> {
        let columns = self.shown_counters(blocks);
        let of_rows = |rows| {
            let body = table("Counter", statistic_columns().into(), rows, false);
            View::new(BlockId::of_raw_counters().to_string(), "Recorded Counters", TOP_STATS, body)
        };
        if columns.is_empty() {
            let is_owed = kernel.is_none() && self.workload.counters.columns().is_empty();
            let notes = vec!["It has no rows, because the input holds no raw counters.".to_owned()];
            let empty = asking_ids(blocks).next().filter(|_| is_owed).map(|_| View { notes, ..of_rows(Vec::new()) });
            return Ok(empty.into_iter().collect());
        }
        let (names, summaries) = (self.counter_names(&columns), self.counter_summaries(&columns, kernel)?);
        let row = |((column, name), summary): ((&ColumnId, &String), &Summary)| {
            Row::new(BlockId::of_raw_counters().child(column.0 as usize).to_string(), name, cells(summary))
        };
        let mut views = vec![of_rows(columns.iter().zip(&names).zip(summaries.iter()).map(row).collect())];
        let is_asked_for = asking_ids(blocks).any(|id| id.overlaps(&by_kernel_id()));
        if kernel.is_none() && (self.places.len() > 1 || is_asked_for) {
            views.extend(self.counters_by_kernel(&columns, &names)?);
        }
        Ok(views)
    }

    /// A row for each counter of each of the top kernels, in pages.
    fn counters_by_kernel(&self, columns: &[ColumnId], names: &[String]) -> Result<Vec<View>, InputError> {
        let counted: Vec<&Kernel> = self.kernels().filter(|kernel| kernel.counted > 0).collect();
        let shown = self.presentation.top_count.map_or(counted.len(), |top| top.min(counted.len()));
        let mut rows = Vec::new();
        for kernel in &counted[..shown] {
            let summaries = self.counter_summaries(columns, Some(kernel.place))?;
            rows.extend(names.iter().zip(summaries.iter()).map(|(name, summary)| {
                let cells = [Cell::text(name)].into_iter().chain(cells(summary)).collect();
                Row { kernel: Some(kernel.link()), ..Row::new(kernel.place.to_string(), &kernel.name, cells) }
            }));
        }
        let page = |(number, rows): (usize, &[Row])| {
            let columns = [Column::new("Counter", ColumnRole::Label, None)].into_iter().chain(statistic_columns());
            let body = table("Kernel", columns.collect(), rows.to_vec(), number > 0);
            View::new(by_kernel_id().to_string(), "Counters by Kernel", TOP_STATS, body)
        };
        let mut pages: Vec<View> = rows.chunks(PAGE_ROWS).enumerate().map(page).collect();
        if let Some(last) = pages.last_mut().filter(|_| shown < counted.len()) {
            let all = counted.len();
            last.notes.push(format!("The first {shown} of {all} kernels with counters. --max-stat-num N shows more."));
        }
        Ok(pages)
    }

    /// Where several passes recorded a counter, the later ones are named with it.
    fn counter_names(&self, shown: &[ColumnId]) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let name = |column: &rpc_model::CounterColumn| match self.workload.passes.get(column.pass.0 as usize) {
            Some(pass) if !seen.insert(column.counter.clone()) => format!("{} ({})", column.counter, pass.name),
            _ => column.counter.to_string(),
        };
        let mut names: Vec<String> = self.workload.counters.columns().iter().map(name).collect();
        shown.iter().map(|column| std::mem::take(&mut names[column.0 as usize])).collect()
    }

    fn counter_summaries(&self, columns: &[ColumnId], kernel: Option<u32>) -> Result<Summaries, InputError> {
        let known = &mut *self.counter_summaries.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if known.columns != columns {
            *known = CounterSummaries { columns: columns.to_vec(), ..CounterSummaries::default() };
        }
        if let Some(found) = kernel.map_or(known.whole.as_ref(), |place| known.by_kernel.get(&place)) {
            return Ok(found.clone());
        }
        let Some(place) = kernel else {
            known.whole = self.summarize_counters(columns, std::slice::from_ref(&self.places))?.pop();
            return Ok(known.whole.clone().unwrap_or_default());
        };
        let window = self.places.iter().copied().filter(|&later| later >= place);
        let window: Vec<u32> = window.take(ROWS_IN_A_SCAN.div_ceil(columns.len())).collect();
        let groups: Vec<_> = window.iter().map(|&place| vec![place]).collect();
        known.by_kernel = window.into_iter().zip(self.summarize_counters(columns, &groups)?).collect();
        Ok(known.by_kernel.get(&place).cloned().unwrap_or_default())
    }

    fn summarize_counters(&self, columns: &[ColumnId], groups: &[Vec<u32>]) -> Result<Vec<Summaries>, InputError> {
        self.with_population(|evaluator, population| {
            let bounds: Vec<_> = columns.iter().map(|&column| evaluator.bind_input(Input::Column(column))).collect();
            let extremes = Detail { extremes: true, ..Detail::default() };
            let wanted: Vec<_> = bounds.iter().map(|bound| (bound, extremes)).collect();
            Ok(evaluator.summarize(population, groups, &wanted)?.into_iter().map(Arc::new).collect())
        })
    }
}
