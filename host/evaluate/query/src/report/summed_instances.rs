//! Finds out whether a counter's recorded instances are each the sum of several.
//!
//! A profiler that takes a GPU of eight dies for one with a single die stores 16 L2 channels where there are 128, and
//! adds the same channel of every die into each. The sign of this is that the few instances add up to the whole.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rpc_metrics::formula::{Expr, Index};
use rpc_metrics::{Detail, Quantity};
use rpc_model::{InputError, Note};

use super::{Report, State};

/// The instances and the total may be from different passes. The instances of one die of two would give 0.5.
const AGREEMENT: RangeInclusive<f64> = 0.8..=1.25;

impl Report {
    /// Leaves such tables only their recorded rows, and has them say what a row is.
    pub(crate) fn mark_summed_instances(&self, state: &mut State) -> Result<(), InputError> {
        let mut recorded: BTreeMap<&str, u32> = BTreeMap::new();
        for column in self.workload.counters.columns() {
            if let Some(instance) = column.counter.instance {
                let count = recorded.entry(&column.counter.base).or_default();
                *count = (*count).max(instance.saturating_add(1));
            }
        }
        let mut counters_by_size: BTreeMap<u32, Vec<(&str, u32)>> = BTreeMap::new();
        for sheet in &state.sheets {
            let Some(size) = sheet.index_count(&self.definitions, &self.facts) else { continue };
            let counters = sheet.counters(&self.definitions);
            let own = recorded.iter().filter(|(name, _)| counters.contains(**name));
            counters_by_size.entry(size).or_default().extend(own.map(|(name, count)| (*name, *count)));
        }
        for (size, counters) in counters_by_size {
            let Some(count) = counters.iter().map(|(_, count)| *count).max() else { continue };
            let names = counters.iter().filter(|(_, own)| *own == count).map(|(name, _)| *name);
            if count < size && size.is_multiple_of(count) && self.add_up_to_their_totals(state, names, count)? {
                let sheets = state.sheets.iter_mut();
                let alike = sheets.filter(|sheet| sheet.index_count(&self.definitions, &self.facts) == Some(size));
                alike.for_each(|sheet| sheet.keep_sums(count, size));
            }
        }
        Ok(())
    }

    pub(crate) fn notes_on_summed_instances(&self) -> Vec<Note> {
        let texts: BTreeSet<String> = self.state().sheets.iter().filter_map(|sheet| sheet.note_with_panel()).collect();
        texts.into_iter().map(Note::info).collect()
    }

    /// Whether they do, over those of the counters that also have a recorded total.
    fn add_up_to_their_totals<'a>(
        &self,
        state: &mut State,
        counters: impl Iterator<Item = &'a str>,
        count: u32,
    ) -> Result<bool, InputError> {
        let columns = self.workload.counters.columns();
        let has_total =
            |name: &&str| columns.iter().any(|it| it.counter.base == *name && it.counter.instance.is_none());
        let indices = || std::iter::once(None).chain((0..count).map(|index| Some(Index::Fixed(index))));
        let parts = counters.filter(has_total).flat_map(|name| indices().map(move |index| (name, index)));
        let mut bind = |(name, index): (&str, _)| {
            state.evaluator.bind(Quantity { formula: &Expr::Counter { name: name.to_owned(), index }, index: None })
        };
        let bounds: Vec<_> = parts.map(&mut bind).collect();
        let wanted: Vec<_> = bounds.iter().map(|bound| (bound, Detail::default())).collect();
        let population = self.population(&mut state.population);
        let summaries = state.evaluator.summarize(population, std::slice::from_ref(&self.places), &wanted)?;
        let means = summaries.into_iter().flatten().map(|summary| summary.average.ok().map(|it| it.value));
        let (mut whole, mut of_instances) = (0.0, 0.0);
        for means in means.collect::<Vec<_>>().chunks(count as usize + 1) {
            if let (Some(total), Some(sum)) = (means[0], means[1..].iter().copied().sum::<Option<f64>>()) {
                whole += total;
                of_instances += sum;
            }
        }
        Ok(AGREEMENT.contains(&(of_instances / whole)))
    }
}
