//! The averages of some metrics for the top kernels, and texts with those values filled in.

use rpc_plugin_api::data::{Group, GroupBy, Query, Selection};
use rpc_plugin_api::values::{Cell, Statistic};
use rpc_plugin_api::{Result, Workload};

pub struct Readings {
    pub metrics: Vec<String>,
    kernels: Vec<Group>,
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
        let query = Query {
            metrics: distinct(metrics),
            statistics: vec![Statistic::Avg],
            selection: Selection::Kernels(ranks.to_vec()),
            group_by: GroupBy::Kernel,
        };
        let kernels = if query.metrics.is_empty() { Vec::new() } else { workload.evaluate(&query)? };
        Ok(Self { metrics: query.metrics, kernels })
    }

    pub fn position(&self, metric: &str) -> Option<usize> {
        self.metrics.iter().position(|known| known == metric)
    }

    pub fn cell(&self, rank: u32, metric: &str) -> Option<&Cell> {
        self.kernels.iter().find(|group| group.key == rank)?.cells.get(self.position(metric)?)?.first()
    }

    pub fn number(&self, rank: u32, metric: &str) -> Option<f64> {
        self.cell(rank, metric)?.as_number()
    }

    /// Replaces each `{metric}` by its value.
    pub fn fill(&self, rank: u32, text: &str) -> String {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}') {
                Some((metric, rest)) => {
                    filled += &self.number(rank, metric).map_or("N/A".to_owned(), brief);
                    filled += rest;
                }
                None => filled.extend(["{", piece]),
            }
        }
        filled
    }
}
