//! Names the accumulator, which older releases record under one name whichever level counter it sums.

use rpc_model::CounterName;

use crate::passes::Run;

const UNNAMED: &str = "SQ_ACCUM_PREV_HIRES";

/// A pass's own file is named for the level counter. In a joined file, that counter is the column beside it.
pub fn name(run: &mut Run) {
    let file = run.name.to_ascii_uppercase();
    let stem =
        file.split('.').next().unwrap_or_default().trim_start_matches("RESULTS_").trim_start_matches("PMC_PERF_");
    let is_level = |name: &&str| name.starts_with("SQ") && name.contains("LEVEL") && !name.ends_with("_ACCUM");
    let of_file = Some(stem.trim_end_matches("_ACCUM")).filter(is_level);
    let base = |index: usize| run.columns.get(index).map(|column| column.counter.base.as_str());
    let levels: Vec<&str> = (0..run.columns.len()).filter_map(base).filter(is_level).collect();
    let only = levels.first().copied().filter(|_| levels.len() == 1);
    let unnamed = (0..run.columns.len()).filter(|&index| base(index) == Some(UNNAMED));
    let names: Vec<_> = unnamed
        .map(|index| {
            let beside = [index.wrapping_sub(1), index + 1].into_iter().filter_map(base).find(is_level);
            (index, of_file.or(only).or(beside).map(|level| CounterName::parse(&format!("{level}_ACCUM"))))
        })
        .collect();
    for (index, name) in names.into_iter().rev() {
        match name.filter(|name| run.columns.iter().all(|column| column.counter != *name)) {
            Some(name) => run.columns[index].counter = name,
            None => drop(run.columns.remove(index)),
        }
    }
}

/// Drops the joined file's copies of the accumulators. Only their own files say which counters shared their pass.
pub fn drop_joined_copies(runs: &mut [Run]) {
    let Some((first, others)) = runs.split_first_mut() else { return };
    let columns = others.iter().flat_map(|run| &run.columns).map(|column| &column.counter);
    let own: Vec<_> = columns.filter(|counter| counter.base.ends_with("_ACCUM")).collect();
    let repeated = first.columns.iter().filter(|column| own.contains(&&column.counter));
    let copies: Vec<u32> = repeated.filter_map(|column| column.copy).collect();
    first
        .columns
        .retain(|column| !own.contains(&&column.counter) && column.copy.is_none_or(|copy| !copies.contains(&copy)));
}
