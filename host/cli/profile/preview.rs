//! The text of `--dry-run` and `--list-sets`.

use rpc_collect::{BlockLoad, Plan};
use rpc_metrics::Definitions;
use rpc_model::text::counted;
use rpc_tool_protocol::CounterSet;
use rpc_tool_protocol::sampling::Sampling;

use super::Profile;
use super::flags::PlanFormat;
use crate::console::aligned;

fn names(pass: &CounterSet) -> Vec<&str> {
    pass.counters.iter().map(|counter| counter.name.as_str()).collect()
}

pub fn plan(flags: &Profile, plan: &Plan, sampling: Option<Sampling>, arch: &str) -> String {
    let mut passes: Vec<Vec<&str>> = plan.passes.iter().map(names).collect();
    if flags.output_format == Some(PlanFormat::Json) {
        // Job scripts count the passes, so those that only time or sample are among them.
        let only_times = passes.is_empty() && sampling.is_none();
        if only_times || flags.top.is_some() {
            passes.insert(0, Vec::new());
        }
        passes.extend(sampling.map(|_| Vec::new()));
        return format!("{}\n", serde_json::json!({ "passes": passes }));
    } else if let Some(sampling) = sampling.filter(|_| passes.is_empty()) {
        return format!("{arch}: no counters are needed. One run samples PCs: {sampling}.\n");
    } else if passes.is_empty() {
        return format!("{arch}: no counters are needed, so the application runs once and is only timed.\n");
    }
    let mut all = passes.concat();
    all.sort_unstable();
    all.dedup();
    let runs = if flags.multiplexing().is_some() { 1 } else { passes.len() } + usize::from(flags.top.is_some());
    let runs = runs + usize::from(sampling.is_some());
    let mut text = format!(
        "{arch}: {} in {}, for {} of the application.\n\n",
        counted(all.len(), "counter"),
        counted(passes.len(), "pass"),
        counted(runs, "run"),
    );
    let row = |BlockLoad { block, slots_needed, slots_per_pass }: &BlockLoad| {
        let numbers = [*slots_needed, *slots_per_pass, slots_needed.div_ceil(*slots_per_pass)];
        [block.clone()].into_iter().chain(numbers.map(|number| number.to_string())).collect()
    };
    let header = ["Block", "Slots needed", "Slots per pass", "Passes"].map(str::to_owned).to_vec();
    text += &aligned(&[header].into_iter().chain(plan.loads.iter().map(row)).collect::<Vec<_>>());
    for (number, pass) in (1..).zip(&passes) {
        text += &format!("\nPass {number}\n");
        pass.chunks(3).for_each(|line| text += &format!("  {}\n", line.join(" ")));
    }
    if let Some(sampling) = sampling {
        text += &format!("\nPass {}\n  PC samples: {sampling}\n", passes.len() + 1);
    }
    text
}

pub fn sets(definitions: &Definitions) -> String {
    let mut text = String::new();
    for set in &definitions.pack().sets {
        let metrics = set.metrics.iter().filter_map(|name| definitions.metric(name));
        let rows: Vec<_> = metrics.map(|metric| vec![format!("  {}", metric.name), metric.title.clone()]).collect();
        text += &format!("{}: {}\n{}", set.name, set.about, aligned(&rows));
    }
    text
}
