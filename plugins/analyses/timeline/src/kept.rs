//! What is still known of a run whose dispatches are gone: the tables of a saved result, or of each shard, added up.

use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::kept_tables::{KeptRow, KeptTable};
use rpc_plugin_api::text::counted;

use crate::NAME;
use crate::breakdown::Breakdown;
use crate::families::Share;
use crate::launches::Lost;
use crate::typical::{SteadySteps, Typical};

pub struct Kept {
    pub typical: Typical,
    /// Each GPU's name with its whole run, and with its typical step.
    pub wholes: Vec<(String, Breakdown)>,
    pub steps: Vec<(String, Breakdown)>,
    pub families: Vec<Share>,
    pub lost: Option<Lost>,
    /// All that a verdict needs was kept. A result that was saved with a filter on kernels has only the typical step.
    pub is_complete: bool,
    /// Says what the typical step is the mean of.
    pub basis: String,
}

fn table<'a>(tables: &'a [KeptTable], id: &str) -> Option<&'a KeptTable> {
    tables.iter().find(|table| table.id == format!("{NAME}.{id}"))
}

/// A file may have been edited, and no time or count is negative.
fn number(table: &KeptTable, row: &KeptRow, column: &str) -> Option<f64> {
    table.number(row, column).filter(|number| (0.0..1e20).contains(number))
}

fn typical_in(tables: &[KeptTable]) -> Option<Typical> {
    let table = table(tables, "step").or_else(|| table(tables, "run"))?;
    let rows: &[KeptRow; 5] = table.rows.first_chunk()?;
    let column = |key: &str| -> Option<[f64; 5]> {
        rows.iter().map(|row| number(table, row, key)).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    let [_, computation, exposed_communication, exposed_copy, idle] = column("time")?;
    let hidden = |at: usize| number(table, &rows[at], "hidden").unwrap_or(0.0);
    let (communication, copy) = (exposed_communication + hidden(2), exposed_copy + hidden(3));
    let time = Breakdown { computation, communication, exposed_communication, copy, exposed_copy, idle };
    let count = |key: &str| number(table, &rows[0], key).map(|count| u64::from(count as u32).max(1));
    let steps = count("steps").map(|count| SteadySteps { count, deviations: column("std_dev") });
    (time.total() > 0.0).then_some(Typical { time, gpus: count("gpus").unwrap_or(1), steps })
}

fn breakdowns_in(tables: &[KeptTable], id: &str) -> Vec<(String, Breakdown)> {
    let Some(table) = table(tables, id) else { return Vec::new() };
    let read = |row: &KeptRow| {
        let time = |key: &str| number(table, row, key);
        let time = Breakdown {
            computation: time("computation")?,
            communication: time("communication")?,
            exposed_communication: time("exposed_communication")?,
            copy: time("copy")?,
            exposed_copy: time("exposed_copy")?,
            idle: time("idle")?,
        };
        Some((row.name.clone(), time))
    };
    table.rows.iter().filter_map(read).collect()
}

fn lost_in(tables: &[KeptTable]) -> Option<Lost> {
    let table = table(tables, "missing")?;
    let row = table.rows.first()?;
    let count = |key: &str| Some(number(table, row, key)? as u64);
    Some(Lost { are_graphs: row.name == Lost::GRAPHS, count: count("without_kernels")?, of: count("launches")? })
}

/// Each counts by its GPUs.
fn mean(all: &[Typical]) -> Typical {
    let gpus: u64 = all.iter().map(|it| it.gpus).sum();
    let time = all.iter().map(|it| it.time * (it.gpus as f64 / gpus as f64)).sum();
    let (mut squares, mut freedom) = ([0.0; 5], 0.0);
    for (gpus, SteadySteps { count, deviations }) in all.iter().filter_map(|it| Some((it.gpus, it.steps?))) {
        let Some(deviations) = deviations else { continue };
        let own = gpus as f64 * (count - 1) as f64;
        squares.iter_mut().zip(deviations).for_each(|(sum, deviation)| *sum += own * deviation * deviation);
        freedom += own;
    }
    let deviations = (freedom > 0.0).then(|| squares.map(|sum: f64| (sum / freedom).sqrt()));
    let count = all.iter().filter_map(|it| Some(it.steps?.count)).min();
    Typical { time, gpus, steps: count.map(|count| SteadySteps { count, deviations }) }
}

fn families_of(counted: &[(&[KeptTable], Typical)], gpus: u64) -> Vec<Share> {
    let mut all = BTreeMap::<&str, Share>::new();
    for (tables, own) in counted {
        let (Some(table), weight) = (table(tables, "families"), own.gpus as f64 / gpus as f64) else { continue };
        for row in &table.rows {
            let Some((time, launches)) = number(table, row, "time").zip(number(table, row, "launches")) else {
                continue;
            };
            let share = all.entry(&row.name).or_insert_with(|| Share { name: row.name.clone(), ..Share::default() });
            (share.nanoseconds, share.launches) =
                (share.nanoseconds + weight * time, share.launches + weight * launches);
        }
    }
    let mut families: Vec<Share> = all.into_values().filter(|family| family.nanoseconds > 0.0).collect();
    families.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds));
    families
}

impl Kept {
    /// None if the workload has no such tables.
    pub fn read(workload: &Workload) -> Option<Self> {
        let all = workload.kept_tables();
        let mut used: Vec<_> = all.iter().filter_map(|tables| Some((tables.as_slice(), typical_in(tables)?))).collect();
        let has_steps = used.iter().any(|(_, own)| own.has_steps());
        used.retain(|(_, own)| own.has_steps() == has_steps);
        if used.is_empty() {
            return None;
        }
        let typical = mean(&used.iter().map(|(_, own)| *own).collect::<Vec<_>>());
        let mut steps = Vec::new();
        for (tables, own) in used.iter().filter(|_| has_steps) {
            match breakdowns_in(tables, "gpus").as_slice() {
                [(name, _)] => steps.push((name.clone(), own.time)),
                _ => steps.extend(breakdowns_in(tables, "typical")),
            }
        }
        let add =
            |a: Lost, b: Lost| Lost { count: a.count.saturating_add(b.count), of: a.of.saturating_add(b.of), ..a };
        // The first release with a timeline saved neither the hidden times nor the missing kernels.
        let is_complete = |tables: &Vec<KeptTable>| {
            table(tables, "gpus").is_some() && tables.iter().any(|it| it.columns.iter().any(|key| key == "hidden"))
        };
        let mut basis = match typical.steps {
            Some(steps) => format!("This is the mean of {}", counted(steps.count, "steady step")),
            None => "No steps were found. This is the run".to_owned(),
        };
        basis += &match (all.len(), used.len(), typical.gpus) {
            (1, _, 1) => ", as it was measured before the dispatches were dropped.".to_owned(),
            (all, used, gpus) if used < all => format!(", averaged over the {gpus} GPUs of {used} of {all} shards."),
            (_, _, gpus) => format!(", averaged over {gpus} GPUs before the dispatches were dropped."),
        };
        Some(Self {
            typical,
            wholes: all.iter().flat_map(|tables| breakdowns_in(tables, "gpus")).collect(),
            steps,
            families: families_of(&used, typical.gpus),
            lost: all.iter().filter_map(|tables| lost_in(tables)).reduce(add),
            is_complete: all.iter().all(is_complete),
            basis,
        })
    }
}
