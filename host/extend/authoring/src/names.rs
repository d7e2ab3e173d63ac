//! Finds the unknown names outside formulas, which would otherwise show only on some workload.

use rpc_metrics::{Definitions, ExtraPanel, key_of_fact_rule, require_counter};
use rpc_model::pack::Pack;
use rpc_model::pack::advice::RuleTest;
use rpc_model::{Machine, PackFault, PackFaults, listed, rules_section};

pub fn require_fact(pack: &Pack, name: &str) -> Result<(), PackFault> {
    let known = pack.facts.iter().map(|fact| fact.name.as_str()).chain([Machine::ARCH]);
    PackFault::require("fact", name, known, "Declare it under `facts`.")
}

fn check_regex(pattern: &str) -> Result<(), PackFault> {
    let fault = |reason| PackFault::new(format!("bad regular expression: {reason}"), "Correct it.");
    rpc_metrics::compile_pattern(pattern).map(drop).map_err(fault)
}

pub fn check_patterns(pack: &Pack, faults: &mut PackFaults) {
    for (position, rule) in pack.fact_rules.iter().enumerate() {
        for pattern in &rule.patterns {
            faults.check(&["fact_rules", &key_of_fact_rule(pack, position), "where"], || {
                let regex = || check_regex(&pattern.regex).map_err(|fault| fault.under(&[&pattern.fact]));
                require_fact(pack, &pattern.fact)
                    .and_then(|()| regex())
                    .map_err(|fault| fault.in_file(&rule.value.file))
            });
        }
    }
    for benchmark in &pack.benchmarks {
        faults.check(&["benchmarks", &benchmark.name, "instruction"], || check_regex(&benchmark.instruction));
    }
}

pub fn check_power_levels(pack: &Pack, faults: &mut PackFaults) {
    let known = rpc_collect::POWER_LEVELS.iter().map(|(of_driver, _)| *of_driver);
    let otherwise = format!("Use the driver's names: {}.", listed(known.clone(), 20));
    for level in pack.power_levels.iter().flatten() {
        faults.check(&["power_levels"], || PackFault::require("power level", level, known.clone(), &otherwise));
    }
}

/// `own` is the pack that is checked, before inheritance.
pub fn check_references(own: &Pack, definitions: &Definitions, extra_panels: &[ExtraPanel], faults: &mut PackFaults) {
    let pack = definitions.pack();
    for rule in &pack.rules {
        let keys = [rules_section(rule.kind), &rule.name];
        // A base cannot know its children's tables. Plugins never see a block that is not there.
        let is_own = own.rules.iter().any(|it| it.name == rule.name && it.blocks == rule.blocks);
        for block in rule.blocks.iter().filter(|_| is_own) {
            let selected = || definitions.select(std::slice::from_ref(block), extra_panels);
            faults.check(&keys, || {
                selected().map_err(|error| PackFault::from(error).on_unknown(block).under(&["blocks"]))
            });
        }
        if let RuleTest::AcrossPasses(comparison) = &rule.test {
            for counter in &comparison.counters {
                faults.check(&keys, || require_counter(&pack.counters, counter));
            }
        }
    }
    let Some(chart) = &pack.memory_chart else { return };
    let of_blocks = chart.blocks.iter().flat_map(|it| it.values.iter().map(move |value| ("blocks", &it.name, value)));
    let of_links =
        chart.links.iter().flat_map(|it| it.arrows.iter().map(move |arrow| ("links", &it.name, &arrow.value)));
    for (part, name, value) in of_blocks.chain(of_links) {
        if let Some(dimension) = definitions.metric(&value.metric).and_then(|metric| metric.dimension.as_ref()) {
            let cause = format!("`{}` varies along {dimension}, and the chart shows one value", value.metric);
            let fault = PackFault::new(cause, "Show a metric that combines it, as with `sum_over`.").on(&value.metric);
            faults.push(fault.under(&["memory_chart", part, name]));
        }
    }
}
