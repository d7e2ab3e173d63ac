//! A flattened pack, with its formulas parsed and checked.

mod block_id;
mod blocks;
mod check;
mod tables;

use std::collections::BTreeSet;

use rpc_model::pack::advice::{Rule, RuleKind, bound_of_likely};
use rpc_model::pack::drift::Cause;
use rpc_model::pack::{self, Formula, MetricSource, Pack};
use rpc_model::values::{Direction, Unit, UnitKind};
use rpc_model::{
    CheckFormula, CounterName, Focus, InputError, PackFault, PackFaults, closest, listed, printable, rules_section,
};
use rustc_hash::FxHashMap;

use crate::formula::{self, Expr};
pub use block_id::BlockId;
pub use blocks::{Blocks, ExtraPanel, RAW_COUNTERS};
pub use check::require_counter;
pub use tables::{Table, TableRows};

/// The normalisation that divides by nothing.
pub const PER_KERNEL: &str = "per_kernel";

#[derive(Debug, Clone)]
pub struct Metric {
    pub name: String,
    pub title: String,
    pub about: String,
    pub unit: Unit,
    pub normalized: bool,
    pub better: Option<Direction>,
    pub excess: Option<String>,
    /// The formula, or why there is none.
    pub value: Result<Expr, String>,
    pub peak: Option<Expr>,
    /// The dimension that its value varies along.
    pub dimension: Option<String>,
}

pub(crate) struct FactRule {
    pub source: pack::FactRule,
    pub when: Option<Expr>,
    pub value: Expr,
}

pub struct Definitions {
    pack: Pack,
    lets: FxHashMap<String, Expr>,
    /// What a base requires and the pack does not define, each with the words that say so.
    undefined: FxHashMap<String, String>,
    normalizers: Vec<(String, Expr)>,
    dimension_sizes: FxHashMap<String, Expr>,
    pub(crate) fact_rules: Vec<FactRule>,
    metrics: Vec<Metric>,
    metric_positions: FxHashMap<String, usize>,
    tables: Vec<Table>,
}

/// Stands for a formula that could not be read, so that the others can still be checked. No text parses to it.
const UNREAD: Expr = Expr::Number(f64::NAN);

/// Parses a formula, and points to the character at fault.
pub fn parse_formula(text: &str) -> Result<Expr, PackFault> {
    formula::parse(text).map_err(|error| {
        let visible = |count| text.chars().take(count).filter(|character| !character.is_whitespace()).count();
        let focus = Focus::Character(visible(error.position - 1).min(visible(usize::MAX).saturating_sub(1)));
        PackFault { focus, ..PackFault::new(error.cause, "See docs/extending/packs.md for the formula language.") }
    })
}

fn parse(formula: &Formula, keys: &[&str], faults: &mut PackFaults) -> Expr {
    faults.check(keys, || parse_formula(&formula.text).map_err(|fault| fault.in_file(&formula.file))).unwrap_or(UNREAD)
}

/// The keys under which the YAML has the formula of a `let` or a metric. Some metrics are written as parts of rules.
pub fn keys_of_formula<'a>(pack: &'a Pack, name: &'a str) -> Vec<&'a str> {
    if let Some((formula, check)) = CheckFormula::carried_by(name) {
        return vec!["dispatch_checks", check, formula.key];
    }
    if let Some(rule) =
        bound_of_likely(name).and_then(|bound| pack.rules.iter().find(|it| it.weight.as_deref() == Some(bound)))
    {
        return vec![rules_section(rule.kind), &rule.name, "likely"];
    }
    if let Some(cause) = pack.causes.iter().find(|cause| Cause::time_metric(&cause.metric) == name) {
        return vec!["causes", &cause.metric, "time"];
    }
    match pack.rules.iter().find(|rule| rule.deciding_metrics().any(|metric| metric == name)) {
        Some(rule) if rule.weight.as_deref() != Some(name) => vec![rules_section(rule.kind), &rule.name, "when"],
        Some(rule) if rule.kind == RuleKind::Advice => vec![rules_section(rule.kind), &rule.name, "gain"],
        Some(rule) => vec![rules_section(rule.kind), &rule.name, "weight"],
        None if name.contains('.') => vec!["metrics", name, "value"],
        None => vec!["let", name],
    }
}

/// The key of one of the pack's `fact_rules`: its index in the file that has it.
pub fn key_of_fact_rule(pack: &Pack, position: usize) -> String {
    let file = &pack.fact_rules[position].value.file;
    pack.fact_rules[..position].iter().filter(|rule| rule.value.file == *file).count().to_string()
}

impl Definitions {
    pub fn new(pack: Pack) -> Result<Self, InputError> {
        Self::checked(pack).map_err(PackFaults::into_error)
    }

    /// [`Self::new`], with every fault that was found.
    pub fn checked(pack: Pack) -> Result<Self, PackFaults> {
        let mut found = PackFaults::default();
        let faults = &mut found;
        let mut definitions = Self {
            lets: (pack.lets.iter())
                .map(|it| (it.name.clone(), parse(&it.formula, &["let", &it.name], faults)))
                .collect(),
            undefined: pack.required.iter().map(|it| (it.name.clone(), not_defined(&pack, &it.name))).collect(),
            normalizers: (pack.normalizers.iter())
                .map(|it| (it.name.clone(), parse(&it.formula, &["normalizers", &it.name], faults)))
                .collect(),
            dimension_sizes: (pack.dimensions.iter())
                .map(|it| (it.name.clone(), parse(&it.size, &["dimensions", &it.name, "size"], faults)))
                .collect(),
            fact_rules: (0..pack.fact_rules.len()).map(|position| fact_rule(&pack, position, faults)).collect(),
            metrics: pack.metrics.iter().map(|metric| complete_metric(&pack, metric, faults)).collect(),
            metric_positions: pack.metrics.iter().enumerate().map(|(at, metric)| (metric.name.clone(), at)).collect(),
            tables: Vec::new(),
            pack,
        };
        let dimensions = check::formulas(&definitions, faults);
        for (metric, dimension) in definitions.metrics.iter_mut().zip(dimensions) {
            metric.dimension = dimension;
        }
        definitions.tables = tables::checked(&definitions, faults);
        found.or(definitions)
    }

    /// True for a workload whose architecture is not known.
    pub fn is_empty(&self) -> bool {
        self.metrics.is_empty()
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// Takes the classes of instructions and of kernels from `common`, where the pack has none of its own.
    pub fn with_classes_of(mut self, common: Pack) -> Self {
        if self.pack.instructions.is_empty() {
            self.pack.instructions = common.instructions;
        }
        if self.pack.kernel_names.is_empty() {
            self.pack.kernel_names = common.kernel_names;
        }
        self
    }

    pub fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    pub fn metric(&self, name: &str) -> Option<&Metric> {
        self.metric_positions.get(name).map(|&position| &self.metrics[position])
    }

    /// A metric's place in [`Self::metrics`].
    pub fn position(&self, name: &str) -> Option<usize> {
        self.metric_positions.get(name).copied()
    }

    /// The metrics that only analyses read, without the formulas of rules and checks.
    pub fn in_no_table(&self) -> impl Iterator<Item = &Metric> {
        let of_rules: BTreeSet<&str> = self.pack.rules.iter().flat_map(Rule::deciding_metrics).collect();
        let homeless = self.metrics.iter().zip(self.homes()).filter(|(_, home)| home.is_none());
        let is_own = move |name: &str| {
            !of_rules.contains(name) && !pack::carries_an_estimate(name) && CheckFormula::carried_by(name).is_none()
        };
        homeless.map(|(metric, _)| metric).filter(move |metric| is_own(&metric.name))
    }

    /// In the order of their ids.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// What an [`Expr::Name`] stands for, or why it has no formula.
    pub fn resolve(&self, name: &str) -> Option<Result<&Expr, &str>> {
        let metric = || self.metric(name).map(|metric| metric.value.as_ref().map_err(String::as_str));
        let undefined = || self.undefined.get(name).map(|reason| Err(reason.as_str()));
        self.lets.get(name).map(Ok).or_else(metric).or_else(undefined)
    }

    /// The divisor of a normalisation; none for [`PER_KERNEL`].
    pub fn normalizer(&self, name: &str) -> Result<Option<&Expr>, InputError> {
        match self.normalizers.iter().find(|(known, _)| known == name) {
            Some((_, divisor)) => Ok(Some(divisor)),
            None if name == PER_KERNEL || self.is_empty() => Ok(None),
            None => {
                let known = [PER_KERNEL].into_iter().chain(self.normalizers.iter().map(|(name, _)| name.as_str()));
                let remedy = format!("Pass -n one of {}.", listed(known, 20));
                Err(InputError::new(format!("unknown normalisation `{}`", printable(name)), remedy))
            }
        }
    }

    pub(crate) fn dimension_size(&self, name: &str) -> Option<&Expr> {
        self.dimension_sizes.get(name)
    }

    /// The counters to collect for a metric's value and peak, without `_sum` or an index.
    pub fn counters_of(&self, metric: &Metric) -> BTreeSet<String> {
        metric.value.iter().chain(&metric.peak).flat_map(|formula| self.counters_in(formula)).collect()
    }

    /// The counters to collect for a formula: of each `either`, the first alternative that can be collected.
    pub fn counters_in(&self, formula: &Expr) -> BTreeSet<String> {
        match formula {
            Expr::Counter { name, .. } => {
                Some(CounterName::parse(name).base).filter(|it| !self.undefined.contains_key(it)).into_iter().collect()
            }
            Expr::Name(name) => {
                self.resolve(name).and_then(Result::ok).map(|named| self.counters_in(named)).unwrap_or_default()
            }
            Expr::Either(alternatives) => {
                self.collectable(alternatives).map(|(_, counters)| counters).unwrap_or_default()
            }
            _ => formula.children().into_iter().flat_map(|child| self.counters_in(child)).collect(),
        }
    }

    /// The first of an `either`'s alternatives that a profile can collect, with its counters.
    pub(crate) fn collectable<'a>(&self, alternatives: &'a [Expr]) -> Option<(&'a Expr, BTreeSet<String>)> {
        let recorded_only = &self.pack.counters.recorded_only;
        let mut needs = alternatives.iter().map(|alternative| (alternative, self.counters_in(alternative)));
        needs.find(|(_, counters)| !counters.iter().any(|name| recorded_only.contains(name)))
    }
}

fn fact_rule(pack: &Pack, position: usize, faults: &mut PackFaults) -> FactRule {
    let (source, key) = (pack.fact_rules[position].clone(), key_of_fact_rule(pack, position));
    let when = source.when.as_ref().map(|when| parse(when, &["fact_rules", &key, "when"], faults));
    FactRule { when, value: parse(&source.value, &["fact_rules", &key, "value"], faults), source }
}

fn not_defined(pack: &Pack, name: &str) -> String {
    format!("the pack {} does not define {name}", pack.name)
}

fn is_required(pack: &Pack, name: &str) -> bool {
    pack.required.iter().any(|requirement| requirement.name == name)
}

/// A missing field is added to the `faults`, and gets a stand-in so that checking can go on.
fn complete_metric(pack: &Pack, metric: &pack::Metric, faults: &mut PackFaults) -> Metric {
    let name = &metric.name;
    let unit = faults.check(&["metrics", name], || check_fields(pack, metric).and_then(|()| unit_of(pack, metric)));
    let value = match &metric.source {
        Some(MetricSource::Formula(formula)) => Ok(parse_formula(&formula.text).unwrap_or_else(|fault| {
            faults.push(fault.in_file(&formula.file).under(&keys_of_formula(pack, name)));
            UNREAD
        })),
        Some(MetricSource::Unavailable(reason)) => Err(reason.clone()),
        None if is_required(pack, name) => Err(not_defined(pack, name)),
        None => Ok(UNREAD),
    };
    Metric {
        name: name.clone(),
        title: metric.title.clone().unwrap_or_default(),
        about: metric.about.clone().unwrap_or_default(),
        unit: unit.unwrap_or_else(|| Unit::new(UnitKind::Ratio, "")),
        normalized: metric.normalized.unwrap_or(false),
        better: metric.better,
        excess: metric.excess.clone(),
        value,
        peak: metric.peak.as_ref().map(|peak| parse(peak, &["metrics", name, "peak"], faults)),
        dimension: None,
    }
}

fn check_fields(pack: &Pack, metric: &pack::Metric) -> Result<(), PackFault> {
    let name = &metric.name;
    if !name.contains('.') || formula::parse(name) != Ok(Expr::Name(name.clone())) {
        let cause = format!("the name `{}` is not `family.quantity`", printable(name));
        return Err(PackFault::new(cause, "Use one such as l2.hit_rate."));
    }
    let fields = [
        ("`title`", metric.title.is_some()),
        ("`about`", metric.about.is_some()),
        ("`value`", metric.source.is_some() || is_required(pack, name)),
        ("`unit`", metric.unit.is_some()),
    ];
    let lacking: Vec<_> = fields.into_iter().filter(|(_, is_given)| !is_given).map(|(field, _)| field).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let others = pack.metrics.iter().map(|other| other.name.as_str()).filter(|other| *other != name.as_str());
    let remedy = match closest(name, others).filter(|_| lacking.len() > 1) {
        Some(other) => format!("Add what is missing, or did you mean to change `{other}`?"),
        None => "Add what is missing.".to_owned(),
    };
    Err(PackFault::new(format!("the metric {name} has no {}", lacking.join(", no ")), remedy))
}

fn unit_of(pack: &Pack, metric: &pack::Metric) -> Result<Unit, PackFault> {
    let name = metric.unit.as_deref().unwrap_or_default();
    let known = pack.units.iter().map(|unit| unit.name.as_str());
    let unknown = || {
        let otherwise = format!("Declare it under `units`, or use one of {}.", listed(known.clone(), 40));
        PackFault::unknown("unit", name, known.clone(), &otherwise).under(&["unit"])
    };
    pack.units.iter().find(|unit| unit.name == name).map(|named| named.unit.clone()).ok_or_else(unknown)
}
