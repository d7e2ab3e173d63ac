//! The dispatches of a step or of a family, by the names that `--select timeline:NAME` takes.
//!
//! `step=3` is one step, `step=3-5` several, and `step=steady` those of a phase. `family=gemm` is one family. `step=*`
//! and `family=*` give every single step or family, each under its own name.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::Result;
use rpc_plugin_api::analyses::NamedSelection;

use crate::run::Run;
use crate::steps::{Period, Phase};

const EVERY: &str = "*";
/// The name of what comes before the first step.
pub const BEFORE: &str = "before";

pub fn named(run: &Run, names: &[String]) -> Result<Vec<NamedSelection>> {
    let mut selections = Vec::new();
    for name in names {
        let found = match name.split_once('=') {
            Some(("step", wanted)) => steps(run, wanted)?,
            Some(("family", wanted)) => families(run, wanted)?,
            _ => return Err(format!("timeline has no selection `{name}`. Write step=NUMBER or family=NAME.")),
        };
        selections.extend(found);
    }
    Ok(selections)
}

fn selection(kind: &str, value: &str, mut dispatches: Vec<u64>) -> NamedSelection {
    dispatches.sort_unstable();
    NamedSelection { name: format!("{kind}={value}"), dispatches }
}

/// A kernel belongs to the step in which it starts.
fn steps(run: &Run, wanted: &str) -> Result<Vec<NamedSelection>> {
    let gpus = || run.gpus.iter().filter(|gpu| gpu.source.is_some());
    let periods = || gpus().flat_map(|gpu| &gpu.periods);
    let dispatches = gpus().flat_map(|gpu| {
        run.recording
            .dispatches(run.device_of(gpu))
            .map(move |(event, dispatch)| (gpu.period_at(event.start), dispatch))
    });
    let numbers = || periods().filter_map(|period| period.step);
    let Some((first, last)) = numbers().min().zip(numbers().max()) else {
        return Err("it has no steps. Name the range or kernel that begins each with -O timeline.step=TEXT.".into());
    };
    if wanted == EVERY {
        let mut all: BTreeMap<Option<u64>, Vec<u64>> = periods().map(|period| (period.step, Vec::new())).collect();
        dispatches.for_each(|(period, dispatch)| all.entry(period.step).or_default().push(dispatch));
        let name = |step: Option<u64>| step.map_or(BEFORE.to_owned(), |number| number.to_string());
        return Ok(all.into_iter().map(|(step, dispatches)| selection("step", &name(step), dispatches)).collect());
    }
    let (from, to) = wanted.split_once('-').unwrap_or((wanted, wanted));
    let range = from.parse::<u64>().ok().zip(to.parse().ok());
    let is_wanted = |period: &Period| match range {
        Some((from, to)) => period.step.is_some_and(|step| (from..=to).contains(&step)),
        None => period.phase.name() == wanted || wanted == BEFORE && period.step.is_none(),
    };
    if !periods().any(is_wanted) {
        let steady = Phase::Steady.name();
        return Err(format!(
            "it has no step `{wanted}`. Its steps are {first} to {last}, and `{steady}` names the usual ones."
        ));
    }
    let own = dispatches.filter(|(period, _)| is_wanted(period)).map(|(_, dispatch)| dispatch);
    Ok(vec![selection("step", wanted, own.collect())])
}

fn families(run: &Run, wanted: &str) -> Result<Vec<NamedSelection>> {
    let mut all = BTreeMap::<&str, Vec<u64>>::new();
    let mut known = BTreeSet::new();
    for (event, dispatch) in run.recording.devices.iter().flat_map(|device| run.recording.dispatches(device)) {
        let family = run.recording.label(&event).family.as_str();
        known.insert(family);
        if wanted == EVERY || family == wanted {
            all.entry(family).or_default().push(dispatch);
        }
    }
    if all.is_empty() {
        let known = Vec::from_iter(known).join(", ");
        return Err(format!("it has no kernel of the family `{wanted}`. Its families are: {known}."));
    }
    Ok(all.into_iter().map(|(family, dispatches)| selection("family", family, dispatches)).collect())
}
