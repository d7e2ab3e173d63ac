//! Checks a pack's formulas: every name is known, none depends on itself, and none expands without bound.

use rpc_model::pack::{CounterCatalog, FactKind, Formula, MetricSource};
use rpc_model::{CounterName, PackFault, PackFaults, printable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definitions, key_of_fact_rule, keys_of_formula};
use crate::formula::{self, Expr, Index};

/// Limits on a formula with all its names expanded. They keep a hostile pack from exhausting stack or time.
const DEEPEST: usize = 200;
const LARGEST: u64 = 100_000;
/// What a combination along a dimension counts for in that size.
const TYPICAL_DIMENSION: u64 = 512;

#[derive(Clone, Copy, Default)]
struct Traits<'a> {
    size: u64,
    depth: usize,
    dimension: Option<&'a str>,
    reads_dispatch: bool,
    /// A part has a fault that is already noted, so the other traits prove nothing.
    is_broken: bool,
}

impl Traits<'_> {
    const BROKEN: Self = Self { size: 0, depth: 0, dimension: None, reads_dispatch: false, is_broken: true };
}

struct Checker<'a> {
    definitions: &'a Definitions,
    counters: FxHashSet<&'a str>,
    checked: FxHashMap<&'a str, Traits<'a>>,
    /// The names being expanded, outermost first.
    path: Vec<&'a str>,
    faults: &'a mut PackFaults,
}

fn declared(catalog: &CounterCatalog) -> impl Iterator<Item = &str> + Clone {
    (catalog.blocks.iter().flat_map(|block| &block.counters))
        .chain(catalog.accumulators.iter().map(|accumulator| &accumulator.name))
        .chain(&catalog.recorded_only)
        .map(String::as_str)
}

/// Refuses a counter that the pack does not declare. `name` may have `_sum` or an index.
pub fn require_counter(catalog: &CounterCatalog, name: &str) -> Result<(), PackFault> {
    let base = CounterName::parse(name).base;
    let found = PackFault::require("counter", &base, declared(catalog), "List it in a block under `counters`.");
    found.map_err(|fault| PackFault {
        cause: format!("unknown counter `{}`", printable(name)),
        ..fault.on_unknown(name)
    })
}

/// Returns the dimension that each metric varies along.
pub fn formulas(definitions: &Definitions, faults: &mut PackFaults) -> Vec<Option<String>> {
    let pack = &definitions.pack;
    let counters = declared(&pack.counters).collect();
    let mut checker = Checker { definitions, counters, checked: FxHashMap::default(), path: Vec::new(), faults };

    for named in &pack.lets {
        if named.name.contains('.') || formula::parse(&named.name) != Ok(Expr::Name(named.name.clone())) {
            let remedy = "Use letters, digits and `_`, from a lower-case letter.";
            let fault = PackFault::new(format!("no formula could name `{}`", printable(&named.name)), remedy);
            checker.faults.push(fault.in_file(&named.formula.file).under(&["let", &named.name]));
        } else {
            checker.named(&named.name, 0);
        }
    }
    for (named, (_, divisor)) in pack.normalizers.iter().zip(&definitions.normalizers) {
        checker.whole(divisor, &named.formula, &["normalizers", &named.name]);
    }
    for dimension in &pack.dimensions {
        let size = &definitions.dimension_sizes[&dimension.name];
        checker.of_facts_alone(size, &dimension.size, &["dimensions", &dimension.name, "size"]);
    }
    for (position, rule) in definitions.fact_rules.iter().enumerate() {
        let (key, written) = (key_of_fact_rule(pack, position), &rule.source.value);
        checker.faults.check(&["fact_rules", &key, "fact"], || {
            require_fact(definitions, &rule.source.fact)
                .map_err(|fault| fault.on_unknown(&rule.source.fact).in_file(&written.file))
        });
        rule.when.iter().for_each(|when| checker.of_facts_alone(when, written, &["fact_rules", &key, "when"]));
        checker.of_facts_alone(&rule.value, written, &["fact_rules", &key, "value"]);
    }
    let mut dimensions = Vec::new();
    for (metric, source) in definitions.metrics.iter().zip(&pack.metrics) {
        dimensions.push(checker.named(&metric.name, 0).dimension.map(str::to_owned));
        if let (Some(peak), Some(written)) = (&metric.peak, &source.peak) {
            checker.whole(peak, written, &["metrics", &metric.name, "peak"]);
        }
    }
    dimensions
}

fn too_large() -> PackFault {
    let cause = format!("with its names expanded, the formula is over {LARGEST} terms long or {DEEPEST} deep");
    PackFault::new(cause, "Simplify it.")
}

fn require_fact(definitions: &Definitions, name: &str) -> Result<(), PackFault> {
    let known = definitions.pack.facts.iter().filter(|fact| fact.kind != FactKind::Text).map(|fact| fact.name.as_str());
    PackFault::require("fact", name, known, "Declare it under `facts`, as a number.").map_err(|fault| PackFault {
        cause: format!("unknown numeric fact `${}`", printable(name)),
        ..fault.on_unknown(&format!("${name}"))
    })
}

impl<'a> Checker<'a> {
    fn whole(&mut self, expr: &'a Expr, written: &Formula, keys: &[&str]) -> Traits<'a> {
        self.or_noted(expr, 0, |fault| fault.in_file(&written.file).under(keys))
    }

    fn or_noted(&mut self, expr: &'a Expr, depth: usize, place: impl FnOnce(PackFault) -> PackFault) -> Traits<'a> {
        if self.faults.is_full() {
            return Traits::BROKEN;
        }
        self.expr(expr, depth).unwrap_or_else(|fault| {
            self.faults.push(place(fault));
            Traits::BROKEN
        })
    }

    fn of_facts_alone(&mut self, expr: &'a Expr, written: &Formula, keys: &[&str]) {
        if self.whole(expr, written, keys).reads_dispatch {
            let fault = PackFault::new("the formula reads a counter or a dispatch", "Use machine facts alone.");
            self.faults.push(fault.in_file(&written.file).under(keys));
        }
    }

    /// A name in a formula. A fault in what it stands for is noted there, and not here.
    fn name(&mut self, name: &'a str, depth: usize) -> Result<Traits<'a>, PackFault> {
        if let Some(start) = self.path.iter().position(|outer| *outer == name) {
            let cause = format!("formulas form a cycle: {} -> {name}", self.path[start..].join(" -> "));
            return Err(PackFault::new(cause, "Write one of them in terms of counters.").on(name));
        }
        if self.definitions.resolve(name).is_none() {
            let pack = &self.definitions.pack;
            let known = pack.lets.iter().map(|l| l.name.as_str()).chain(pack.metrics.iter().map(|m| m.name.as_str()));
            let fault = PackFault::unknown("name", name, known, "Define it under `let` or `metrics`.");
            let is_fact = pack.facts.iter().any(|fact| fact.name == name);
            return Err(if is_fact {
                PackFault { remedy: format!("Did you mean `${name}`?"), ..fault }
            } else {
                fault
            });
        }
        Ok(self.named(name, depth))
    }

    fn named(&mut self, name: &'a str, depth: usize) -> Traits<'a> {
        if let Some(traits) = self.checked.get(name) {
            return *traits;
        }
        let definitions = self.definitions;
        let Some(Ok(expr)) = definitions.resolve(name) else { return Traits::default() };
        self.path.push(name);
        let traits = self.or_noted(expr, depth, |fault| {
            let pack = &definitions.pack;
            let written = match definitions.metric_positions.get(name).map(|&position| &pack.metrics[position].source) {
                Some(Some(MetricSource::Formula(formula))) => Some(formula),
                _ => pack.lets.iter().find(|named| named.name == name).map(|named| &named.formula),
            };
            PackFault { file: written.map(|it| it.file.as_str().into()), ..fault }.under(&keys_of_formula(pack, name))
        });
        self.path.pop();
        self.checked.insert(name, traits);
        traits
    }

    fn expr(&mut self, expr: &'a Expr, depth: usize) -> Result<Traits<'a>, PackFault> {
        if depth > DEEPEST {
            return Err(too_large());
        }
        let mut traits = match expr {
            Expr::Name(name) => self.name(name, depth + 1)?,
            Expr::Number(number) if number.is_nan() => Traits::BROKEN,
            _ => Traits::default(),
        };
        for child in expr.children() {
            let child = self.expr(child, depth + 1)?;
            if let (Some(a), Some(b)) = (traits.dimension, child.dimension)
                && a != b
            {
                return Err(PackFault::new(format!("the formula varies along both {a} and {b}"), "Combine along one."));
            }
            traits.size += child.size;
            traits.depth = traits.depth.max(child.depth);
            traits.dimension = traits.dimension.or(child.dimension);
            traits.reads_dispatch |= child.reads_dispatch;
            traits.is_broken |= child.is_broken;
        }
        match expr {
            Expr::Counter { name, index } => {
                self.counter(name)?;
                traits.reads_dispatch = true;
                if let Some(Index::Along(dimension)) = index {
                    traits.dimension = Some(self.dimension(dimension)?);
                }
            }
            Expr::Dispatch(_) => traits.reads_dispatch = true,
            Expr::Fact(name) => require_fact(self.definitions, name)?,
            Expr::Over { dimension, .. } => {
                if traits.dimension.take() != Some(self.dimension(dimension)?) && !traits.is_broken {
                    let cause = format!("what is combined does not vary along {dimension}");
                    return Err(PackFault::new(cause, format!("Index a counter with [{dimension}].")));
                }
                traits.size *= TYPICAL_DIMENSION;
            }
            _ => {}
        }
        traits.size += 1;
        traits.depth += 1;
        if traits.size > LARGEST || traits.depth > DEEPEST { Err(too_large()) } else { Ok(traits) }
    }

    fn counter(&self, name: &str) -> Result<(), PackFault> {
        let is_known = self.counters.contains(CounterName::parse(name).base.as_str());
        if is_known { Ok(()) } else { require_counter(&self.definitions.pack.counters, name) }
    }

    fn dimension(&self, name: &'a str) -> Result<&'a str, PackFault> {
        let known = self.definitions.pack.dimensions.iter().map(|dimension| dimension.name.as_str());
        PackFault::require("dimension", name, known, "Declare it under `dimensions`.").map(|()| name)
    }
}
