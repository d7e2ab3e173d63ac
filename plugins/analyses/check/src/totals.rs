//! All GPU time and all launches of a run, which a new kernel or more launches raise though no kernel got slower.

use rpc_changes::{Change, Display, Pairing, Sample, duration_info};
use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::drift::{Limit, Threshold};
use rpc_plugin_api::text::counted;
use rpc_plugin_api::values::{Cell, MissingKind, Unit, UnitKind};
use rpc_plugin_api::views::Evidence;

use crate::judge::Verdict;
use crate::step::STEP_DURATION;

pub const TOTAL_DURATION: &str = "total.duration";
pub const TOTAL_LAUNCHES: &str = "total.launches";
pub const KERNEL_LAUNCHES: &str = "kernel.launches";

/// Two runs of the same program often differ by less.
const LEAST_GROWTH_PERCENT: f64 = 1.0;
const KERNELS_BLAMED: usize = 3;

pub fn is_total(metric: &str) -> bool {
    [TOTAL_DURATION, TOTAL_LAUNCHES, STEP_DURATION].contains(&metric)
}

pub fn launches_info() -> MetricInfo {
    MetricInfo {
        name: KERNEL_LAUNCHES.into(),
        title: "Launches".into(),
        about: "How often the kernel was launched.".into(),
        unit: Unit::new(UnitKind::Count, ""),
        ..duration_info()
    }
}

/// A count or a sum has no scatter, so its limit alone decides.
pub fn exact(cell: Cell) -> Sample {
    Sample { cell, deviation: None, count: 1 }
}

/// One kernel's part of a total. A run that lacks the kernel has 0 of it.
struct Share<'a> {
    old: Option<&'a Kernel>,
    new: Option<&'a Kernel>,
    was: f64,
    /// None: the new run launched it, and recorded no time.
    now: Option<f64>,
}

impl Share<'_> {
    fn name(&self) -> &str {
        self.new.or(self.old).map_or("", |kernel| &kernel.short_name)
    }
}

pub struct Total<'a> {
    pub metric: MetricInfo,
    pub limit: Option<Limit>,
    shares: Vec<Share<'a>>,
    /// Kernels without a time in the baseline.
    pub left_out: usize,
}

/// A launch without a time counts as its kernel's mean, so that losing timestamps is no speed-up.
fn gpu_time(kernel: &Kernel) -> Option<f64> {
    kernel.durations.map(|it| it.sum + it.mean * kernel.count.saturating_sub(it.timed) as f64)
}

impl<'a> Total<'a> {
    /// All GPU time, then all launches. `thresholds` are the baseline's. Where the user chose kernels, `newcomers` are
    /// the ranks of the new run that count though the baseline lacks them.
    pub fn both(pairing: &Pairing<'a>, thresholds: &[Threshold], newcomers: Option<&[u32]>) -> [Self; 2] {
        let counts = |kernel: &&&Kernel| newcomers.is_none_or(|ranks| ranks.binary_search(&kernel.rank).is_ok());
        let kernels: Vec<_> = (pairing.pairs.iter().map(|pair| (Some(pair.old), Some(pair.new))))
            .chain(pairing.vanished.iter().map(|&old| (Some(old), None)))
            .chain(pairing.appeared.iter().filter(counts).map(|&new| (None, Some(new))))
            .collect();
        let total = |name: &str, title: &str, like: MetricInfo, amount: fn(&Kernel) -> Option<f64>| {
            let of = |kernel: Option<&Kernel>| kernel.map_or(Some(0.0), amount);
            let share = |&(old, new): &(_, _)| Some(Share { old, new, was: of(old)?, now: of(new) });
            let shares: Vec<_> = kernels.iter().filter_map(share).collect();
            Total {
                metric: MetricInfo { name: name.into(), title: title.into(), ..like },
                limit: thresholds.iter().rfind(|it| it.metric.as_deref() == Some(name)).and_then(|it| it.limit),
                left_out: kernels.len() - shares.len(),
                shares,
            }
        };
        let all = if newcomers.is_some() { "The selected kernels'" } else { "All" };
        [
            total(TOTAL_DURATION, &format!("{all} GPU time"), duration_info(), gpu_time),
            total(TOTAL_LAUNCHES, &format!("{all} launches"), launches_info(), |kernel| Some(kernel.count as f64)),
        ]
    }

    /// Of the kernels that have a time.
    fn change(&self) -> Change {
        let old = self.shares.iter().map(|share| share.was).sum();
        Change { old, new: self.shares.iter().filter_map(|share| share.now).sum(), noise: None }
    }

    /// None if it is not guarded.
    pub fn verdict(&self) -> Option<Verdict> {
        let Change { old, new, .. } = self.change();
        let now = match self.shares.iter().find(|share| share.now.is_none()) {
            Some(share) => Cell::missing(MissingKind::DurationUnknown, format!("{} has no time", share.name())),
            None => Cell::number(new),
        };
        Some(Verdict::of(self.limit?, &self.metric, &exact(Cell::number(old)), &exact(now), None))
    }

    /// By how many percent it grew, if nothing guards it.
    pub fn unguarded_growth(&self) -> Option<f64> {
        self.change().percent().filter(|percent| self.limit.is_none() && *percent > LEAST_GROWTH_PERCENT)
    }

    /// What the kernels that added most each added.
    pub fn largest_increases(&self, display: &Display) -> Vec<Evidence> {
        let added = |share: &'_ Share| share.now.map_or(0.0, |now| now - share.was);
        let mut grown: Vec<_> = self.shares.iter().filter(|share| added(share) > 0.0).collect();
        grown.sort_by(|a, b| added(b).total_cmp(&added(a)));
        let evidence = |share: &Share| {
            let how = match share.old.zip(share.new) {
                None => " (new)".to_owned(),
                Some((old, new)) if old.count == new.count => String::new(),
                Some((old, new)) => format!(" (launched {} for {})", counted(new.count, "time"), old.count),
            };
            display.evidence(&self.metric, format!("{}{how} added", share.name()), added(share))
        };
        grown.into_iter().take(KERNELS_BLAMED).map(evidence).collect()
    }
}
