//! The YAML form of the advisor's rules. Their formulas become metrics, so that `rpc explain` can show them.

use rpc_model::pack::advice::{LIKELY_SUFFIX, PassComparison, Premise, Rule, RuleKind, RuleTest};
use rpc_model::pack::{Formula, Metric, MetricSource, NamedUnit, Pack};
use rpc_model::values::{Unit, UnitKind};
use rpc_model::{PackFault, PackFaults, rules_section};
use serde::Deserialize;

use super::{Entries, Origin};
use crate::inherit::rules::INHERITED_GAIN;

const RULE_HELP: &str = "See docs/extending/packs.md for the format.";
pub const UNIT: &str = "rule_result";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    when: Option<String>,
    across_passes: Option<ComparisonEntry>,
    gain: Option<String>,
    likely: Option<String>,
    weight: Option<String>,
    least_gain: Option<f64>,
    #[serde(default)]
    title: String,
    #[serde(default)]
    detail: String,
    model: Option<String>,
    advice: Option<String>,
    #[serde(default)]
    evidence: Vec<String>,
    #[serde(default)]
    rests_on: Vec<PremiseEntry>,
    #[serde(default)]
    weakens: Vec<PremiseEntry>,
    #[serde(default)]
    blocks: Vec<String>,
    #[serde(default)]
    sources: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ComparisonEntry {
    counters: Vec<String>,
    ratio: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum PremiseEntry {
    Counters,
    Cycles,
    CacheCounts,
    Accumulators,
    Durations,
    Grid,
    Resources,
}

fn premises(entries: Vec<PremiseEntry>) -> Vec<Premise> {
    let premise = |entry| match entry {
        PremiseEntry::Counters => Premise::Counters,
        PremiseEntry::Cycles => Premise::Cycles,
        PremiseEntry::CacheCounts => Premise::CacheCounts,
        PremiseEntry::Accumulators => Premise::Accumulators,
        PremiseEntry::Durations => Premise::Durations,
        PremiseEntry::Grid => Premise::Grid,
        PremiseEntry::Resources => Premise::Resources,
    };
    entries.into_iter().map(premise).collect()
}

pub fn declare_unit(pack: &mut Pack) {
    if pack.units.iter().all(|unit| unit.name != UNIT) {
        pack.units.push(NamedUnit { name: UNIT.to_owned(), unit: Unit::new(UnitKind::Ratio, "") });
    }
}

/// A metric that only carries a formula of a rule or a cause.
pub fn carrier(name: String, title: String, about: &str, formula: Formula) -> Metric {
    Metric {
        name,
        title: Some(title),
        about: Some(about.to_owned()),
        source: Some(MetricSource::Formula(formula)),
        unit: Some(UNIT.to_owned()),
        normalized: None,
        peak: None,
        better: None,
        excess: None,
    }
}

pub fn add(pack: &mut Pack, kind: RuleKind, entries: Entries<RuleEntry>, origin: &Origin, faults: &mut PackFaults) {
    for (rule, metrics) in entries.checked(rules_section(kind), faults, |name, entry| rule(name, kind, entry, origin)) {
        declare_unit(pack);
        pack.rules.push(rule);
        pack.metrics.extend(metrics);
    }
}

fn rule(name: String, kind: RuleKind, entry: RuleEntry, origin: &Origin) -> Result<(Rule, Vec<Metric>), PackFault> {
    let refuse = |cause| Err(PackFault::new(cause, RULE_HELP));
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "-/".contains(letter);
    if !name.starts_with(|letter: char| letter.is_ascii_lowercase()) || !name.chars().all(is_plain) {
        return refuse("a rule's name is made of lower-case letters, digits, `-` and `/`");
    }
    let weight = match (kind, entry.gain, entry.weight) {
        (RuleKind::Advice, formula, None) | (RuleKind::Verdict, None, formula) => formula,
        (RuleKind::DataCheck, None, None) => None,
        _ => return refuse("only advice has a `gain`, and only a verdict a `weight`"),
    };
    if entry.likely.is_some() && (kind != RuleKind::Advice || weight.is_none()) {
        return refuse("`likely` needs a `gain` beside it");
    }
    if entry.least_gain.is_some_and(|least| !(0.0..=100.0).contains(&least)) {
        return refuse("`least_gain` is no percentage");
    }
    let test_metric = format!("rule.{}", name.replace(['-', '/'], "_"));
    let mut metrics = Vec::new();
    let mut define = |suffix: &str, about: &str, formula: String| {
        let metric = format!("{test_metric}{suffix}");
        metrics.push(carrier(metric.clone(), format!("Rule {name}"), about, origin.formula(formula)));
        metric
    };
    let test = match (entry.when, entry.across_passes) {
        (Some(when), None) => RuleTest::Metric(define("", "1 where the rule applies, else 0.", when)),
        (None, Some(ComparisonEntry { counters, ratio })) if ratio > 1.0 => {
            RuleTest::AcrossPasses(PassComparison { counters, ratio })
        }
        (None, None) => RuleTest::Metric(test_metric.clone()),
        _ => return refuse("a rule needs either `when`, or `across_passes` with a ratio above 1"),
    };
    let weight = weight.map(|formula| match kind {
        RuleKind::Advice => define("_gain", "The most that it can save, in percent of the kernel's time.", formula),
        _ => define("_weight", "Of the verdicts that apply, the one with the greatest weight stands.", formula),
    });
    if let Some(formula) = entry.likely {
        define(
            &format!("_gain{LIKELY_SUFFIX}"),
            "What it is likely to save, in percent of the kernel's time.",
            formula,
        );
    }
    let rule = Rule {
        name,
        kind,
        test,
        weight,
        least_gain: entry.least_gain.unwrap_or(INHERITED_GAIN),
        title: entry.title,
        detail: entry.detail,
        model: entry.model.unwrap_or_default(),
        remedy: entry.advice,
        evidence: entry.evidence,
        rests_on: premises(entry.rests_on),
        weakens: premises(entry.weakens),
        blocks: entry.blocks,
        sources: entry.sources,
    };
    Ok((rule, metrics))
}
