//! The values that a tally of samples gives.

use rpc_plugin_api::Workload;
use rpc_plugin_api::samples::{Sampling, SamplingMethod, Tally};
use rpc_plugin_api::values::{Cell, MissingKind, Value};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    Count,
    IssueCount,
    StallCount,
    WaveOccupancy,
    ActiveThreads,
}

impl Measure {
    pub const ALL: [Self; 5] =
        [Self::Count, Self::IssueCount, Self::StallCount, Self::WaveOccupancy, Self::ActiveThreads];

    /// Its [`key`](rpc_plugin_api::text::key) is its name in files.
    pub fn title(self) -> &'static str {
        match self {
            Self::Count => "Count",
            Self::IssueCount => "Issue Count",
            Self::StallCount => "Stall Count",
            Self::WaveOccupancy => "Wave Occupancy Percent",
            Self::ActiveThreads => "Active Thread Percent",
        }
    }
}

pub struct Measures {
    pub sampling: Sampling,
    /// Each with its name.
    wave_size: (&'static str, Option<f64>),
    most_waves: (&'static str, Option<f64>),
}

impl Measures {
    /// None if the workload was not sampled.
    pub fn of(workload: &Workload) -> Option<Self> {
        let (sampling, facts) = (workload.sampling()?, workload.facts());
        let fact = |name: &'static str| {
            let value = facts.iter().find(|fact| fact.name == name).map(|fact| &fact.value);
            // Without a pack, facts are text.
            let number = value.and_then(|value| match value {
                Value::Text(text) => text.parse().ok(),
                value => value.as_number(),
            });
            (name, number.filter(|number| *number > 0.0))
        };
        Some(Self { sampling, wave_size: fact("wave_size"), most_waves: fact("max_waves_per_cu") })
    }

    /// Whether samples say if a wave issued, and if not, why.
    pub fn has_stalls(&self) -> bool {
        self.sampling.method == SamplingMethod::Stochastic
    }

    pub fn cell(&self, measure: Measure, tally: &Tally) -> Cell {
        match measure {
            Measure::Count => Cell::count(tally.count),
            Measure::ActiveThreads if self.sampling.lanes_known => {
                mean_percent(tally.active_lanes, tally, self.wave_size)
            }
            Measure::ActiveThreads => Cell::missing(MissingKind::FactUnknown, "the execution masks were saved rounded"),
            _ if !self.has_stalls() => {
                Cell::missing(MissingKind::Unavailable, "host-trap samples tell nothing of issue, stalls or waves")
            }
            Measure::IssueCount => Cell::count(tally.issued),
            Measure::StallCount => Cell::count(tally.count - tally.issued),
            Measure::WaveOccupancy => mean_percent(tally.waves, tally, self.most_waves),
        }
    }

    /// Why some of its values are N/A or in doubt.
    pub fn remark(&self, tally: &Tally) -> Option<String> {
        let remark = |measure| match self.cell(measure, tally) {
            Cell { value: Value::Missing(missing), .. } => Some(missing.reason),
            cell => cell.flag,
        };
        let mut remarks: Vec<_> = Measure::ALL.into_iter().filter_map(remark).collect();
        remarks.dedup();
        (!remarks.is_empty()).then(|| remarks.join("; "))
    }

    /// The reasons that occur, the most frequent first.
    pub fn stalls(&self, tally: &Tally) -> Vec<(&str, u64)> {
        let all = self.sampling.stall_reasons.iter().map(String::as_str).zip(tally.stalls.iter().copied());
        let mut stalls: Vec<_> = all.filter(|(_, count)| *count > 0).collect();
        stalls.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        stalls
    }

    /// `WAITCNT 80, BARRIER_WAIT 3`.
    pub fn stalls_in_words(&self, tally: &Tally) -> String {
        let stalls = self.stalls(tally).into_iter().map(|(reason, count)| format!("{reason} {count}"));
        stalls.collect::<Vec<_>>().join(", ")
    }
}

fn mean_percent(sum: u64, tally: &Tally, (fact, whole): (&str, Option<f64>)) -> Cell {
    let Some(whole) = whole else { return Cell::missing(MissingKind::FactUnknown, format!("{fact} is not recorded")) };
    let percent = 100.0 * sum as f64 / (tally.count as f64 * whole);
    Cell { flag: (percent > 100.0).then(|| format!("above 100%: {fact} is too low")), ..Cell::number(percent) }
}
