//! What `-b` selects: panels, tables and rows, by number, alias or stable name.

use std::collections::BTreeSet;

use rpc_model::{InputError, closest, listed, printable};
use rustc_hash::FxHashMap;

use super::{BlockId, Definitions, Metric, Table, TableRows};

/// What `-b` calls the table of raw counters.
pub const RAW_COUNTERS: &str = "counters";

/// A panel that the host or an analysis makes, not the pack.
#[derive(Debug, Clone, PartialEq)]
pub struct ExtraPanel {
    pub id: u32,
    pub alias: Option<String>,
}

/// The default selects everything but the optional panels.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Blocks {
    pub ids: Vec<BlockId>,
    /// Metrics that were named but stand in no table.
    pub loose_metrics: Vec<String>,
    /// They are what was profiled, and not what `-b` chose now.
    pub as_profiled: bool,
}

impl Blocks {
    pub fn is_everything(&self) -> bool {
        self.ids.is_empty() && self.loose_metrics.is_empty()
    }

    /// All or part of `id` is selected.
    pub fn touches(&self, id: &BlockId) -> bool {
        self.is_everything() || self.ids.iter().any(|selected| selected.overlaps(id))
    }
}

impl Definitions {
    pub fn select(&self, words: &[String], extra_panels: &[ExtraPanel]) -> Result<Blocks, InputError> {
        let of_pack = self.pack.panels.iter().map(|panel| ExtraPanel { id: panel.id, alias: panel.alias.clone() });
        let mut panels: Vec<_> = of_pack.chain(extra_panels.iter().cloned()).collect();
        panels.sort_by_key(|panel| panel.id);
        panels.dedup();
        let mut blocks = Blocks::default();
        for word in words {
            let aliased = panels.iter().find(|panel| panel.alias.as_deref() == Some(word));
            if let Some(id) = BlockId::parse(word).or(aliased.map(|panel| BlockId::of_panel(panel.id))) {
                if !extra_panels.iter().any(|panel| panel.id == id.panel()) {
                    self.check_exists(&id, &panels)?;
                }
                blocks.ids.push(id);
            } else if let Some(&position) = self.metric_positions.get(word) {
                match self.homes().swap_remove(position) {
                    Some(id) => blocks.ids.push(id),
                    None => blocks.loose_metrics.push(word.clone()),
                }
            } else if word == RAW_COUNTERS {
                blocks.ids.push(BlockId::of_raw_counters());
            } else if let Some(hint) = self.hint_for_hardware_block(word, &panels) {
                return Err(self.nothing_named(word, &hint));
            } else {
                let aliases = panels.iter().filter_map(|panel| panel.alias.as_deref()).chain([RAW_COUNTERS]);
                let hint = match closest(word, aliases.chain(self.metrics.iter().map(|metric| metric.name.as_str()))) {
                    Some(closest) => format!("Did you mean `{closest}`?"),
                    None => format!("The panels are {}.", list_panels(&panels)),
                };
                return Err(self.nothing_named(word, &hint));
            }
        }
        Ok(blocks)
    }

    /// Before release 3.3, rocprof-compute's `-b` took the prefixes of counters.
    fn hint_for_hardware_block(&self, word: &str, panels: &[ExtraPanel]) -> Option<String> {
        let prefix = format!("{word}_");
        let reads = |metric: &&&Metric| self.counters_of(metric).iter().any(|counter| counter.starts_with(&prefix));
        let mostly_reads = |panel: &&ExtraPanel| {
            let metrics =
                self.selected_metrics(&Blocks { ids: vec![BlockId::of_panel(panel.id)], ..Blocks::default() });
            4 * metrics.iter().filter(reads).count() > metrics.len()
        };
        let readers: Vec<_> = panels.iter().filter(mostly_reads).cloned().collect();
        (!readers.is_empty()).then(|| format!("That is a hardware block. Pass its panels: {}.", list_panels(&readers)))
    }

    fn nothing_named(&self, word: &str, hint: &str) -> InputError {
        if self.is_empty() {
            let cause = format!("there is no block or metric `{}` without an architecture pack", printable(word));
            return InputError::new(cause, hint);
        }
        let arch = &self.pack.name;
        let remedy = format!("{hint} `rpc --list-metrics {arch}` lists them all.");
        InputError::new(format!("{arch} has no block or metric `{}`", printable(word)), remedy)
    }

    fn check_exists(&self, id: &BlockId, panels: &[ExtraPanel]) -> Result<(), InputError> {
        let of_panel: Vec<_> = self.tables.iter().filter(|table| table.id.panel() == id.panel()).collect();
        let hint = match (of_panel.iter().find(|table| table.id.overlaps(id)), id.parts().get(2)) {
            _ if of_panel.is_empty() => format!("The panels are {}.", list_panels(panels)),
            (None, _) => format!("Its tables are {}.", listed(of_panel.iter().map(|table| &table.id), 30)),
            (Some(Table { id: table, rows: TableRows::Listed(rows), .. }), Some(&row))
                if row as usize >= rows.len() =>
            {
                format!("The rows are {table}.0 to {table}.{}.", rows.len().saturating_sub(1))
            }
            _ => return Ok(()),
        };
        Err(self.nothing_named(&id.to_string(), &hint))
    }

    /// Every row's metric and id. In a table with a row for each index, each column's metric has the table's id.
    pub fn places(&self) -> impl Iterator<Item = (&str, BlockId)> {
        self.tables.iter().flat_map(|table| {
            table.metric_names().into_iter().enumerate().map(|(position, name)| match table.rows {
                TableRows::Listed(_) => (name, table.id.child(position)),
                TableRows::Each(_) => (name, table.id.clone()),
            })
        })
    }

    /// Where each metric's stable name leads: its first row in the panel that shows most of its family.
    pub fn homes(&self) -> Vec<Option<BlockId>> {
        let family = |name: &'_ str| name.split('.').next().unwrap_or_default().to_owned();
        let mut relatives: FxHashMap<_, usize> = FxHashMap::default();
        for (name, place) in self.places() {
            *relatives.entry((family(name), place.panel())).or_default() += 1;
        }
        let mut homes: Vec<Option<(usize, BlockId)>> = vec![None; self.metrics.len()];
        for (name, place) in self.places() {
            let (home, count) = (&mut homes[self.metric_positions[name]], relatives[&(family(name), place.panel())]);
            if home.as_ref().is_none_or(|(most, _)| count > *most) {
                *home = Some((count, place));
            }
        }
        homes.into_iter().map(|home| home.map(|(_, place)| place)).collect()
    }

    /// The metrics in the selected rows, each once.
    pub fn selected_metrics(&self, blocks: &Blocks) -> Vec<&Metric> {
        let mut names: Vec<&str> = Vec::new();
        for table in self.tables.iter().filter(|table| !(blocks.is_everything() && table.panel.optional)) {
            let selected = |position: usize| match table.rows {
                TableRows::Listed(_) => blocks.touches(&table.id.child(position)),
                TableRows::Each(_) => blocks.touches(&table.id),
            };
            names.extend(
                table.metric_names().into_iter().enumerate().filter(|(at, _)| selected(*at)).map(|(_, name)| name),
            );
        }
        let mut seen = BTreeSet::new();
        let names = names.into_iter().chain(blocks.loose_metrics.iter().map(String::as_str));
        names.filter(|name| seen.insert(*name)).filter_map(|name| self.metric(name)).collect()
    }
}

fn list_panels(panels: &[ExtraPanel]) -> String {
    let named = |panel: &ExtraPanel| match &panel.alias {
        Some(alias) => format!("{} ({alias})", panel.id),
        None => panel.id.to_string(),
    };
    listed(panels.iter().map(named), 40)
}
