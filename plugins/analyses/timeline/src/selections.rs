//! The dispatches of a step or of a family, by the names that `--select timeline:NAME` takes.
//!
//! `step=3` is one step, `step=3-5` several, and `step=steady` those of a phase. `family=gemm` is one family. `step=*`
//! and `family=*` give every single step or family, each under its own name.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::Result;
use rpc_plugin_api::analyses::NamedSelection;

use crate::recording::Event;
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
    let periods = || run.gpus.iter().filter(|gpu| gpu.source.is_some()).flat_map(|gpu| run.periods_of(gpu));
    let numbers = || periods().filter_map(|(period, _)| period.step);
    let Some((first, last)) = numbers().min().zip(numbers().max()) else {
        return Err("it has no steps. Name the range or kernel that begins each with -O timeline.step=TEXT.".into());
    };
    if wanted == EVERY {
        let mut all = BTreeMap::<Option<u64>, Vec<u64>>::new();
        for (period, events) in periods() {
            all.entry(period.step).or_default().extend(events.iter().filter_map(Event::dispatch));
        }
        let name = |step: Option<u64>| step.map_or(BEFORE.to_owned(), |number| number.to_string());
        return Ok(all.into_iter().map(|(step, dispatches)| selection("step", &name(step), dispatches)).collect());
    }
    let (from, to) = wanted.split_once('-').unwrap_or((wanted, wanted));
    let range = from.parse::<u64>().ok().zip(to.parse().ok());
    let is_wanted = |period: &Period| match range {
        Some((from, to)) => period.step.is_some_and(|step| (from..=to).contains(&step)),
        None => period.phase.name() == wanted || wanted == BEFORE && period.step.is_none(),
    };
    if !periods().any(|(period, _)| is_wanted(period)) {
        let steady = Phase::Steady.name();
        return Err(format!(
            "it has no step `{wanted}`. Its steps are {first} to {last}, and `{steady}` names the usual ones."
        ));
    }
    let events = periods().filter(|(period, _)| is_wanted(period)).flat_map(|(_, events)| events);
    Ok(vec![selection("step", wanted, events.filter_map(Event::dispatch).collect())])
}

fn families(run: &Run, wanted: &str) -> Result<Vec<NamedSelection>> {
    let mut all = BTreeMap::<&str, Vec<u64>>::new();
    for event in &run.recording.events {
        let family = run.recording.label(event).family.as_str();
        if let Some(dispatch) = event.dispatch().filter(|_| wanted == EVERY || family == wanted) {
            all.entry(family).or_default().push(dispatch);
        }
    }
    if all.is_empty() {
        let kernels = run.recording.labels.all.iter().filter(|label| label.is_kernel);
        let known = Vec::from_iter(BTreeSet::from_iter(kernels.map(|label| label.family.as_str()))).join(", ");
        return Err(format!("it has no kernel of the family `{wanted}`. Its families are: {known}."));
    }
    Ok(all.into_iter().map(|(family, dispatches)| selection("family", family, dispatches)).collect())
}
