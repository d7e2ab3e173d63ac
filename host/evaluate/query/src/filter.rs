//! Which dispatches the user asked for.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use rpc_model::{InputError, Workload, listed, printable};
use rustc_hash::FxHashMap;

use crate::answers::Kernel;
use crate::name_pattern::NamePattern;
use crate::window::TimeWindow;

/// An empty list lets everything through.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    /// The ranks of a parallel job.
    pub ranks: Vec<u32>,
    pub gpus: Vec<u32>,
    pub dispatches: Vec<DispatchPattern>,
    /// How many of each kernel's first launches are left out, in each process.
    pub skipped_launches: u32,
    pub window: Option<TimeWindow>,
    pub selectors: Vec<Selector>,
    /// For each row, whether all selectors chose it. The caller sets it, since this crate cannot run analyses.
    pub within: Option<Vec<bool>>,
    /// Places by total time, among the dispatches that the filters above leave.
    pub kernel_places: Vec<u32>,
    pub kernel_names: Vec<NamePattern>,
    pub excluded_names: Vec<NamePattern>,
}

/// The dispatches that are in any of an analysis's named selections.
#[derive(Debug, Clone)]
pub struct Selector {
    pub analysis: String,
    pub names: Vec<String>,
    /// As the command line gave it.
    pub words: Vec<String>,
}

/// `7`, `3-9` or `> 5`, in any process, or after `process:` in one.
#[derive(Debug, Clone, PartialEq)]
pub struct DispatchPattern {
    written: String,
    process: Option<String>,
    ids: RangeInclusive<u64>,
}

impl FromStr for DispatchPattern {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (process, ids) =
            text.rsplit_once(':').map_or((None, text), |(process, ids)| (Some(process.to_owned()), ids));
        let id = |text: &str| text.trim().parse::<u64>().map_err(|_| "use an id such as 7, 3-9, '> 5' or PROCESS:7");
        let ids = match (ids.trim().strip_prefix('>'), ids.split_once('-')) {
            (Some(last_skipped), _) => id(last_skipped)?.saturating_add(1)..=u64::MAX,
            (None, Some((first, last))) => id(first)?..=id(last)?,
            (None, None) => id(ids)?..=id(ids)?,
        };
        Ok(Self { written: text.to_owned(), process, ids })
    }
}

impl Display for DispatchPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.written))
    }
}

impl DispatchPattern {
    fn matches(&self, workload: &Workload, row: usize) -> bool {
        let label = || &workload.processes[workload.dispatches.launch(row).process.0 as usize].label;
        self.ids.contains(&workload.dispatches.id(row).0)
            && self.process.as_ref().is_none_or(|process| process == label())
    }
}

/// For each row, whether its kernel has been launched `skipped` times before in its process.
fn warm_rows(workload: &Workload, skipped: u32) -> Vec<bool> {
    let mut launches = FxHashMap::<_, u32>::default();
    let is_warm = |row| {
        let launch = workload.dispatches.launch(row);
        let count = launches.entry((launch.process, launch.kernel)).or_default();
        *count += 1;
        *count > skipped
    };
    (0..workload.dispatches.len()).map(is_warm).collect()
}

impl Filter {
    /// The rows that pass all filters but those on kernels.
    pub(crate) fn rows(&self, workload: &Workload) -> Result<Vec<u32>, InputError> {
        let dispatches = &workload.dispatches;
        let splits_kernels = !(self.ranks.is_empty() && self.gpus.is_empty() && self.dispatches.is_empty());
        let splits_in_time = self.skipped_launches > 0 || self.window.is_some();
        if (splits_kernels || splits_in_time || !self.selectors.is_empty()) && workload.is_of_whole_kernels() {
            let remedy = "Select with --kernel or --kernel-name, or pass the workload that it came from.";
            return Err(InputError::new("it holds the results of whole kernels, not of their dispatches", remedy));
        }
        let mut rows: Vec<u32> = (0..dispatches.len() as u32).collect();
        if !self.ranks.is_empty() {
            let present: BTreeSet<u32> = workload.processes.iter().filter_map(|process| process.rank).collect();
            if let Some(rank) = self.ranks.iter().find(|rank| !present.contains(rank)) {
                let remedy = format!("The ranks that ran kernels: {}.", listed(present, 32));
                return Err(InputError::new(format!("--rank {rank} matches no dispatch"), remedy));
            }
            let rank_of = |row: u32| workload.processes[dispatches.launch(row as usize).process.0 as usize].rank;
            rows.retain(|&row| rank_of(row).is_some_and(|rank| self.ranks.contains(&rank)));
        }
        if !self.gpus.is_empty() {
            let used: BTreeSet<u32> = dispatches.launches().iter().filter_map(|launch| launch.gpu).collect();
            if let Some(gpu) = self.gpus.iter().find(|gpu| !used.contains(gpu)) {
                let remedy = format!("The GPUs that ran kernels: {}.", listed(used, 32));
                return Err(InputError::new(format!("--gpu-id {gpu} matches no dispatch"), remedy));
            }
            rows.retain(|&row| dispatches.launch(row as usize).gpu.is_some_and(|gpu| self.gpus.contains(&gpu)));
        }
        if rows.is_empty() && !(self.ranks.is_empty() && self.gpus.is_empty()) {
            return Err(self.no_rank_on_gpu(workload));
        }
        if !self.dispatches.is_empty() {
            let selects = |pattern: &DispatchPattern, row: u32| pattern.matches(workload, row as usize);
            if let Some(pattern) = self.dispatches.iter().find(|pattern| !rows.iter().any(|&row| selects(pattern, row)))
            {
                let label = |row: &u32| workload.dispatch_label(*row as usize);
                let last = rows.last().filter(|_| rows.len() > 12).map(|row| format!(", up to {}", label(row)));
                let remedy =
                    format!("The dispatches: {}{}.", listed(rows.iter().map(label), 12), last.unwrap_or_default());
                return Err(InputError::new(format!("--dispatch {pattern} matches no dispatch"), remedy));
            }
            rows.retain(|&row| self.dispatches.iter().any(|pattern| selects(pattern, row)));
        }
        if self.skipped_launches > 0 {
            let is_warm = warm_rows(workload, self.skipped_launches);
            rows.retain(|&row| is_warm[row as usize]);
            if rows.is_empty() {
                let cause = format!("--skip-launches {} leaves no dispatch", self.skipped_launches);
                return Err(InputError::new(cause, "Skip fewer. Top Kernels says how often each kernel ran."));
            }
        }
        if let Some(window) = &self.window {
            window.narrow(workload, &mut rows)?;
        }
        if let Some(within) = &self.within {
            rows.retain(|&row| within[row as usize]);
            if rows.is_empty() {
                let cause = "none of the selected dispatches passes the other filters";
                return Err(InputError::new(cause, "Different flags narrow one another. Leave one out."));
            }
        }
        Ok(rows)
    }

    /// The error for ranks and GPUs that each exist, but have no dispatch in common.
    fn no_rank_on_gpu(&self, workload: &Workload) -> InputError {
        let flags = [("--rank", &self.ranks), ("--gpu-id", &self.gpus)];
        let given = flags.iter().filter(|(_, values)| !values.is_empty());
        let given: Vec<_> = given.map(|(flag, values)| format!("{flag} {}", listed(*values, 32))).collect();
        let launches = (0..workload.dispatches.len()).map(|row| workload.dispatches.launch(row));
        let used: BTreeSet<(u32, u32)> =
            launches.filter_map(|launch| workload.processes[launch.process.0 as usize].rank.zip(launch.gpu)).collect();
        let used = listed(used.iter().map(|(rank, gpu)| format!("rank {rank} on GPU {gpu}")), 16);
        InputError::new(format!("no dispatch passes {}", given.join(" together with ")), format!("What ran: {used}."))
    }

    /// For each of the ranked kernels, whether it passes.
    pub(crate) fn kernels(&self, ranked: &[Kernel]) -> Result<Vec<bool>, InputError> {
        let refuse = |filter: String| {
            let kernels =
                listed(ranked.iter().map(|kernel| format!("{} {}", kernel.place, printable(&kernel.short_name))), 10);
            Err(InputError::new(format!("{filter} matches no kernel"), format!("The kernels: {kernels}.")))
        };
        if let Some(place) = self.kernel_places.iter().find(|&&place| place as usize >= ranked.len()) {
            return refuse(format!("--kernel {place}"));
        }
        let passes = |kernel: &Kernel| {
            let named = |pattern: &NamePattern| pattern.matches(kernel);
            (self.kernel_places.is_empty() || self.kernel_places.contains(&kernel.place))
                && (self.kernel_names.is_empty() || self.kernel_names.iter().any(named))
                && !self.excluded_names.iter().any(named)
        };
        let passed: Vec<_> = ranked.iter().map(passes).collect();
        match self.kernel_names.first() {
            _ if !self.excluded_names.is_empty() && !passed.contains(&true) => {
                Err(InputError::new("--exclude-kernel leaves none of the selected kernels", "Exclude fewer."))
            }
            Some(pattern) if !passed.contains(&true) => {
                let beside = if self.kernel_places.is_empty() { "" } else { " together with --kernel" };
                refuse(format!("--kernel-name `{}`{beside}", printable(&pattern.to_string())))
            }
            _ => Ok(passed),
        }
    }
}
