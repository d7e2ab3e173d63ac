//! How busy a kernel's units were. The pack's verdict goes by that, and a roof must not contradict it.

use std::collections::HashMap;

use rpc_plugin_api::advice::{Rule, RuleKind, RuleTest};
use rpc_plugin_api::data::Selection;
use rpc_plugin_api::queries::{Key, Query};
use rpc_plugin_api::rooflines::Roof;
use rpc_plugin_api::{Group, Result, Workload};

use crate::usage::arithmetic;

const BUSIEST: &str = "load.busiest";
const FLOP_RATE: &str = "ops.flop_rate";
const CLOCK: &str = "kernel.clock_share";

/// Each part is None where the recording does not tell it.
#[derive(Default)]
pub struct Activity {
    /// The full name of the rule, such as `bound-by-bandwidth/l2`.
    verdict: Option<String>,
    /// The share of the cycles in which the busiest unit worked.
    pub busiest: Option<f64>,
    /// The share of the peak clock.
    pub clock: Option<f64>,
    /// The pack's rate of all floating-point work, in which busy cycles stand in for a type that was not counted.
    pub flop_rate: Option<f64>,
}

impl Activity {
    /// A verdict's variant starts with its unit: a pipe, or a level with which the name of its ceiling starts.
    pub fn points_elsewhere(&self, roof: &Roof) -> bool {
        let name = arithmetic(roof).map_or(&roof.ceiling, |arithmetic| &arithmetic.pipe).to_lowercase();
        self.verdict.as_ref().is_some_and(|verdict| {
            let unit = verdict.split_once('/').and_then(|(_, variant)| variant.split('-').next());
            unit.is_none_or(|unit| !name.starts_with(unit))
        })
    }
}

pub fn verdict_rules(workload: &Workload) -> Vec<Rule> {
    workload.rules().into_iter().filter(|rule| rule.kind == RuleKind::Verdict).collect()
}

pub fn metrics(verdicts: &[Rule]) -> Vec<String> {
    let others = [BUSIEST, CLOCK, FLOP_RATE];
    verdicts.iter().flat_map(Rule::deciding_metrics).chain(others).map(str::to_owned).collect()
}

/// By rank.
pub fn read(workload: &Workload, ranks: Vec<u32>) -> Result<HashMap<u32, Activity>> {
    let query = |metrics| workload.query(Query::of(metrics).over(Selection::Kernels(ranks.clone())).by(Key::Kernel));
    let mut groups = query([BUSIEST, CLOCK, FLOP_RATE].map(str::to_owned).to_vec())?;
    // The rules are long, and this runs for each kernel. They count only where every unit's load is known.
    let mut verdicts = Vec::new();
    if groups.iter().any(|group| group.average(BUSIEST).as_number().is_some()) {
        verdicts = verdict_rules(workload);
        groups = query(metrics(&verdicts))?;
    }
    Ok(groups.iter().filter_map(|group| Some((group.kernel()?, of_kernel(group, &verdicts)))).collect())
}

fn of_kernel(group: Group, verdicts: &[Rule]) -> Activity {
    let number = |metric: &str| group.average(metric).as_number();
    let applies =
        |rule: &&Rule| matches!(&rule.test, RuleTest::Metric(test) if number(test).is_some_and(|it| it != 0.0));
    let weight = |rule: &Rule| rule.weight.as_deref().and_then(number).unwrap_or(f64::MIN);
    // Of equal weights the first stands.
    let verdict = verdicts.iter().rev().filter(applies).max_by(|a, b| weight(a).total_cmp(&weight(b)));
    let share = |metric| number(metric).map(|percent| percent / 100.0);
    let busiest = share(BUSIEST);
    // A verdict that saw only some of the units is no better than the roofs.
    Activity {
        verdict: busiest.and(verdict).map(|rule| rule.name.clone()),
        busiest,
        clock: share(CLOCK),
        flop_rate: number(FLOP_RATE),
    }
}
