//! Takes a metric apart: its formula, the names in it and, with a workload, their values.

use rpc_metrics::formula::{self, Expr};
use rpc_metrics::{Definitions, Detail, Evaluator, Input, Metric, Population, Quantity};
use rpc_model::InputError;
use rpc_model::values::{Cell, Missing, Statistic, Unit};

use super::shapes::Shapes;
use crate::cells::{self, Cells, Wanted};
use crate::{Presentation, Report};

/// A name in a formula: a counter, a fact, a property of the dispatch, a `let` or another metric.
#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub name: String,
    /// What a `let` or a metric stands for.
    pub formula: Option<String>,
    /// Its mean, where there is a workload and the term has one value.
    pub value: Option<Result<f64, Missing>>,
    /// The pass that a counter was read from.
    pub pass: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    pub unit: Unit,
    /// Or why the hardware cannot measure it.
    pub formula: Result<String, String>,
    pub peak: Option<String>,
    /// In order of first use.
    pub terms: Vec<Term>,
    /// With a workload: the formula with its terms' values put in.
    pub with_numbers: Option<String>,
    /// With a workload: each alternative of an `either` that was used in place of its first, and why.
    pub fallbacks: Vec<String>,
    /// With a workload: the average, the peak and the percent of peak.
    pub results: Option<[Cell; 3]>,
}

fn text(expr: &Expr) -> String {
    formula::print(expr, &mut |_| None)
}

fn is_term(expr: &Expr) -> bool {
    matches!(expr, Expr::Counter { .. } | Expr::Fact(_) | Expr::Dispatch(_) | Expr::Name(_) | Expr::Over { .. })
}

/// A combination along a dimension counts as one term, since what is inside it has many values.
fn collect_terms<'a>(definitions: &'a Definitions, expr: &'a Expr, terms: &mut Vec<&'a Expr>) {
    if is_term(expr) {
        if terms.contains(&expr) {
            return;
        }
        terms.push(expr);
    }
    let named = if let Expr::Name(name) = expr { definitions.resolve(name).and_then(Result::ok) } else { None };
    expr.children().into_iter().chain(named).for_each(|part| collect_terms(definitions, part, terms));
}

fn terms_of<'a>(definitions: &'a Definitions, formulas: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    let mut terms = Vec::new();
    formulas.into_iter().for_each(|formula| collect_terms(definitions, formula, &mut terms));
    terms
}

/// Follows only the alternatives that `whole` reads.
fn collect_fallbacks(
    definitions: &Definitions,
    evaluator: &mut Evaluator,
    whole: Quantity,
    expr: &Expr,
    found: &mut Vec<String>,
) {
    let mut parts = expr.children();
    if let Expr::Either(alternatives) = expr {
        let mut reasons = alternatives.iter().map(|alternative| {
            let bound = evaluator.bind_part(whole, alternative);
            (alternative, evaluator.always_missing(&bound).map(|missing| missing.reason.clone()))
        });
        parts = match reasons.next() {
            Some((_, Some(reason))) => {
                let used = reasons.find(|(_, reason)| reason.is_none()).map(|(alternative, _)| alternative);
                let said = used.map(|used| format!("{}, because {reason}", text(used)));
                found.extend(said.filter(|said| !found.contains(said)));
                Vec::from_iter(used)
            }
            first => Vec::from_iter(first.map(|(alternative, _)| alternative)),
        };
    }
    if let Expr::Name(name) = expr {
        parts.extend(definitions.resolve(name).and_then(Result::ok));
    }
    parts.into_iter().for_each(|part| collect_fallbacks(definitions, evaluator, whole, part, found));
}

impl Explanation {
    /// What can be said without a workload.
    pub fn of(definitions: &Definitions, metric: &Metric, presentation: &Presentation) -> Result<Self, InputError> {
        let divisor = definitions.normalizer(&presentation.normalization)?;
        let value = metric.value.as_ref().map(|value| cells::shown_formula(metric, value, divisor));
        let term = |expr: &Expr| {
            let named = if let Expr::Name(name) = expr { definitions.resolve(name).and_then(Result::ok) } else { None };
            Term { name: text(expr), formula: named.map(text), value: None, pass: None }
        };
        Ok(Self {
            unit: presentation.unit_of(metric),
            terms: terms_of(definitions, value.as_deref().ok().into_iter().chain(&metric.peak))
                .into_iter()
                .map(term)
                .collect(),
            formula: value.as_deref().map(text).map_err(|reason| (*reason).clone()),
            peak: metric.peak.as_ref().map(text),
            with_numbers: None,
            fallbacks: Vec::new(),
            results: None,
        })
    }
}

impl Report {
    /// The explanation with this workload's numbers.
    pub fn explain(&self, metric: &Metric, index: Option<u32>) -> Result<Explanation, InputError> {
        self.explain_over(self.places.clone(), metric, index, &self.presentation)
    }

    /// For one kernel or for all, in the units that queries answer in. None if there is no such metric or kernel.
    pub fn explain_average(&self, name: &str, kernel: Option<u32>) -> Result<Option<Explanation>, InputError> {
        let places = kernel.map_or_else(|| Some(self.places.clone()), |place| self.kernel(place).map(|_| vec![place]));
        let (Some(metric), Some(places)) = (self.definitions.metric(name), places) else { return Ok(None) };
        self.explain_over(places, metric, None, &Presentation::default()).map(Some)
    }

    /// The same for each launch shape of a kernel that has several, from the one with the most time on.
    pub fn explain_shapes(&self, name: &str, kernel: u32) -> Result<Vec<Explanation>, InputError> {
        let Some(metric) = self.definitions.metric(name).filter(|_| !self.workload.is_of_whole_kernels()) else {
            return Ok(Vec::new());
        };
        let state = &mut *self.state();
        let Shapes { population, groups } = state.shapes.get_or_insert_with(|| Shapes::of(self));
        let Some(groups) = groups.get(&kernel) else { return Ok(Vec::new()) };
        self.explain_groups((&mut state.evaluator, population), groups, metric, None, &Presentation::default())
    }

    fn explain_over(
        &self,
        places: Vec<u32>,
        metric: &Metric,
        index: Option<u32>,
        presentation: &Presentation,
    ) -> Result<Explanation, InputError> {
        self.with_population(|evaluator, population| {
            Ok(self.explain_groups((evaluator, population), &[places], metric, index, presentation)?.remove(0))
        })
    }

    /// One for each group of the population's strata.
    fn explain_groups(
        &self,
        (evaluator, population): (&mut Evaluator, &mut Population),
        groups: &[Vec<u32>],
        metric: &Metric,
        index: Option<u32>,
        presentation: &Presentation,
    ) -> Result<Vec<Explanation>, InputError> {
        let general = Explanation::of(&self.definitions, metric, presentation)?;
        let wanted = Wanted { metric, index, statistics: &[Statistic::Avg, Statistic::Peak, Statistic::PercentOfPeak] };
        let prepared = cells::prepare(evaluator, &self.definitions, presentation, [wanted])?;
        let with_results = |cells: Vec<Cells>| {
            let results = cells.into_iter().next().and_then(|cells| cells.cells.try_into().ok());
            Explanation { results, ..general.clone() }
        };
        let evaluated = self.cells(evaluator, population, groups, prepared.iter())?;
        let mut explanations: Vec<_> = evaluated.into_iter().map(with_results).collect();

        let Ok(value) = &metric.value else { return Ok(explanations) };
        let value = cells::shown_formula(metric, value, self.definitions.normalizer(&presentation.normalization)?);
        let mut fallbacks = Vec::new();
        collect_fallbacks(&self.definitions, evaluator, Quantity { formula: &value, index }, &value, &mut fallbacks);
        let of_value = terms_of(&self.definitions, [&*value]).len();
        let terms = terms_of(&self.definitions, [&*value].into_iter().chain(&metric.peak));
        let whole = |position| metric.peak.as_ref().filter(|_| position >= of_value).unwrap_or(&value);
        let bind =
            |(position, term): (usize, &&Expr)| evaluator.bind_part(Quantity { formula: whole(position), index }, term);
        let bounds: Vec<_> = terms.iter().enumerate().map(bind).collect();
        let wanted: Vec<_> = bounds.iter().map(|bound| (bound, Detail::default())).collect();
        for (explanation, summaries) in explanations.iter_mut().zip(evaluator.summarize(population, groups, &wanted)?) {
            for (position, (term, summary)) in explanation.terms.iter_mut().zip(summaries).enumerate() {
                term.value = Some(summary.average.map(|outcome| outcome.value));
                if let (Expr::Counter { .. }, [Input::Column(column)]) = (terms[position], bounds[position].inputs()) {
                    let pass = self.workload.counters.columns()[column.0 as usize].pass;
                    term.pass = self.workload.passes.get(pass.0 as usize).map(|pass| pass.name.clone());
                }
            }
            let mut number = |expr: &Expr| {
                let mean = explanation.terms[terms.iter().position(|term| *term == expr)?].value.as_ref()?;
                Some(mean.as_ref().map_or("N/A".to_owned(), |mean| Term::show(*mean)))
            };
            explanation.with_numbers = Some(formula::print(&value, &mut number));
            explanation.fallbacks.clone_from(&fallbacks);
        }
        Ok(explanations)
    }
}

impl Term {
    /// A number with enough digits to redo the arithmetic by hand.
    pub fn show(value: f64) -> String {
        let decimals = if value == 0.0 { 0.0 } else { (6.0 - value.abs().log10().floor()).clamp(0.0, 30.0) };
        let text = format!("{value:.*}", decimals as usize);
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
    }
}
