//! The averages of some metrics for the top kernels.

use std::collections::BTreeMap;

use rpc_plugin_api::data::Selection;
use rpc_plugin_api::queries::{Key, Query};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::{Result, Workload};

pub struct Readings {
    pub metrics: Vec<String>,
    /// By rank, a cell for each metric.
    kernels: BTreeMap<u32, Vec<Cell>>,
}

pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut distinct: Vec<String> = Vec::new();
    for name in names {
        if !distinct.iter().any(|known| known == name) {
            distinct.push(name.to_owned());
        }
    }
    distinct
}

/// Whole from 10 on, and with at most two decimals below that.
pub fn brief(number: f64) -> String {
    let decimals = match number.abs() {
        ..1.0 => 100,
        ..10.0 => 10,
        _ => 1,
    };
    let scaled = (number.abs() * decimals as f64).round() as u64;
    let sign = if number < 0.0 && scaled > 0 { "-" } else { "" };
    let fraction = format!(".{:02}", scaled % decimals * (100 / decimals));
    format!("{sign}{}{}", scaled / decimals, fraction.trim_end_matches('0').trim_end_matches('.'))
}

impl Readings {
    /// One query, which costs no scan because `needs` named every metric.
    pub fn of<'a>(workload: &Workload, ranks: &[u32], metrics: impl Iterator<Item = &'a str>) -> Result<Self> {
        let groups =
            workload.query(Query::of(distinct(metrics)).over(Selection::Kernels(ranks.to_vec())).by(Key::Kernel))?;
        let kernels = groups.iter().filter_map(|group| Some((group.kernel()?, group.cells().collect()))).collect();
        Ok(Self { metrics: groups.query.metrics, kernels })
    }

    pub fn position(&self, metric: &str) -> Option<usize> {
        self.metrics.iter().position(|known| known == metric)
    }

    pub fn cell(&self, rank: u32, metric: &str) -> Option<&Cell> {
        self.kernels.get(&rank)?.get(self.position(metric)?)
    }

    pub fn number(&self, rank: u32, metric: &str) -> Option<f64> {
        self.cell(rank, metric)?.as_number()
    }
}
