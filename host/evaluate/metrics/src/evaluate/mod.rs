//! Evaluates formulas on a workload. `docs/reference/numbers.md` states what the results mean.

mod bind;
mod columnwise;
mod graph;
mod population;
mod quantiles;
mod reducing;
mod reduction;
mod scan;
mod screening;
mod spread;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rpc_model::values::{Missing, MissingKind};
use rpc_model::{InputError, Workload};

use crate::formula::{Expr, Property};
use crate::{Definitions, Facts};
pub(crate) use bind::constant;
use bind::{Binder, ColumnIndex, OwnPass};
use columnwise::{CHUNK, Program, Runner};
use graph::{Graph, Node, NodeId};
pub use graph::{Input, Outcome};
use population::OUTSIDE;
pub use population::Population;
pub use quantiles::{EXACT_QUARTILES_UP_TO, Quartiles, SKETCH_ERROR, quantile};
pub use reduction::Reduction;
pub use screening::FailedCheck;
use screening::{Screen, Screening};
pub use spread::{Detail, Spread, SpreadAccumulator};

/// Up to this many rows are cheaper to read one by one than with all the rows between them.
const FEW_ROWS: usize = 256;

/// A formula to bind, at one index of its dimension if it has one.
#[derive(Debug, Clone, Copy)]
pub struct Quantity<'a> {
    pub formula: &'a Expr,
    pub index: Option<u32>,
}

/// A formula that is bound to the workload's columns.
#[derive(Debug, Clone)]
pub struct Bound {
    node: NodeId,
    inputs: Vec<Input>,
    /// A branch of it is a metric that is unavailable.
    may_be_unavailable: bool,
}

impl Bound {
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }
}

/// A formula over a group of dispatches.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub average: Result<Outcome, Missing>,
    /// None if no detail was wanted, or no dispatch has a value.
    pub spread: Option<Spread>,
}

pub struct Evaluator {
    workload: Arc<Workload>,
    definitions: Arc<Definitions>,
    facts: Facts,
    columns: ColumnIndex,
    graph: Graph,
    unknown_facts: BTreeSet<String>,
    /// Made on first use: listing the kernels reads no counter.
    screening: OnceLock<Result<Screening, InputError>>,
}

impl Evaluator {
    pub fn new(workload: Arc<Workload>, definitions: Arc<Definitions>, facts: Facts) -> Self {
        let columns = ColumnIndex::new(&workload);
        let (graph, unknown_facts, screening) = Default::default();
        Self { workload, definitions, facts, columns, graph, unknown_facts, screening }
    }

    fn screen(&self) -> Screen {
        // An evaluator of its own keeps the checks' unknown facts out of this one's.
        Screen::new(Self::new(self.workload.clone(), self.definitions.clone(), self.facts.clone()))
    }

    fn screening(&self) -> Result<&Screening, InputError> {
        self.screening.get_or_init(|| self.screen().finish()).as_ref().map_err(Clone::clone)
    }

    /// The pack's checks that some dispatches fail. None while no formula is bound, since no result depends on them.
    pub fn failed_checks(&self) -> &[FailedCheck] {
        let screening = (!self.graph.is_empty()).then(|| self.screening().ok()).flatten();
        screening.map_or(&[], |screening| &screening.failed)
    }

    /// The unknown facts that have cost a bound formula its value.
    pub fn unknown_facts(&self) -> impl Iterator<Item = &str> {
        self.unknown_facts.iter().map(String::as_str)
    }

    pub fn bind(&mut self, quantity: Quantity) -> Bound {
        self.bind_within(quantity, None, None)
    }

    /// Binds a part of a formula to the passes that the whole reads.
    pub fn bind_part(&mut self, whole: Quantity, part: &Expr) -> Bound {
        self.bind_within(whole, Some(part), None)
    }

    fn bind_within(&mut self, whole: Quantity, part: Option<&Expr>, own_pass: Option<OwnPass>) -> Bound {
        let mut binder = Binder::new(&self.definitions, &self.facts, &self.columns, &mut self.graph);
        binder.own_pass = own_pass;
        let node = binder.bind(whole.formula, part, whole.index);
        let unknown_facts = binder.unknown_facts;
        let kind = self.graph.reason(node).map(|missing| missing.kind);
        if matches!(kind, Some(MissingKind::ClockUnknown | MissingKind::FactUnknown)) {
            self.unknown_facts.extend(unknown_facts);
        }
        let ids = self.graph.reachable([node]);
        let is_unavailable =
            |id: &NodeId| self.graph.reason(*id).is_some_and(|why| why.kind == MissingKind::Unavailable);
        let nodes = ids.iter().map(|&id| self.graph.node(id));
        Bound {
            node,
            may_be_unavailable: ids.iter().any(|id| *id != node && is_unavailable(id)),
            inputs: nodes.filter_map(|node| if let Node::Input(input) = node { Some(input) } else { None }).collect(),
        }
    }

    /// Why a formula has no value for any dispatch, where that is known without reading them.
    pub fn always_missing(&self, bound: &Bound) -> Option<&Missing> {
        self.graph.reason(bound.node)
    }

    /// For each group of strata, a summary of each formula. No stratum is in two groups.
    pub fn summarize(
        &self,
        population: &mut Population,
        groups: &[Vec<u32>],
        wanted: &[(&Bound, Detail)],
    ) -> Result<Vec<Vec<Summary>>, InputError> {
        if wanted.is_empty() {
            return Ok(vec![Vec::new(); groups.len()]);
        }
        // Most recordings pass the checks. So the first scan makes them too, and is repeated only if one voids counters.
        if self.screening.get().is_none() && population.reduced.is_none() {
            let screen = self.screen();
            let summaries = self.summarize_without(&[], Some(&screen), population, groups, wanted)?;
            if self.screening.get_or_init(|| screen.finish()).as_ref().is_ok_and(|it| it.voided.is_empty()) {
                return Ok(summaries);
            }
            population.totals.clear();
        }
        self.summarize_without(&self.screening()?.voided, None, population, groups, wanted)
    }

    fn summarize_without(
        &self,
        voided: &[bool],
        screen: Option<&Screen>,
        population: &mut Population,
        groups: &[Vec<u32>],
        wanted: &[(&Bound, Detail)],
    ) -> Result<Vec<Vec<Summary>>, InputError> {
        if !voided.is_empty() {
            population.leave_out(voided);
        }
        let groups: Vec<_> = groups.iter().map(|group| population.representatives(group)).collect();
        let detailed = |(bound, detail): &(&Bound, Detail)| detail.is_any() && self.always_missing(bound).is_none();
        let (formulas, details): (Vec<_>, Vec<_>) =
            wanted.iter().filter(|item| detailed(item)).map(|(bound, detail)| (bound.node, *detail)).unzip();
        let inputs = wanted.iter().flat_map(|(bound, _)| &bound.inputs).copied();
        let inputs = Vec::from_iter(BTreeSet::from_iter(inputs.filter(|input| !population.totals.contains_key(input))));

        let mut spreads = Vec::new().into_iter();
        if population.reduced.is_some() {
            spreads = self.recall(population, &inputs, (&formulas, &details), &groups)?.into_iter();
        } else if !(groups.is_empty() || inputs.is_empty() && formulas.is_empty()) {
            let mut group_of_stratum = vec![OUTSIDE; population.strata()];
            for (position, group) in groups.iter().enumerate() {
                group.iter().for_each(|&stratum| group_of_stratum[stratum as usize] = position as u32);
            }
            let read: Vec<_> = inputs.iter().copied().chain(screen.into_iter().flat_map(Screen::inputs)).collect();
            let scan = scan::Scan {
                workload: &self.workload,
                voided,
                population,
                program: &Program::new(&self.graph, &formulas, &read),
                inputs: &inputs,
                details: &details,
                group_of_stratum: &group_of_stratum,
                groups: groups.len(),
                screen,
            };
            let tally = scan.run()?;
            population.totals.extend(inputs.into_iter().zip(tally.totals()));
            spreads = tally.spreads.into_iter();
        }

        let mut summaries = vec![Vec::with_capacity(wanted.len()); groups.len()];
        for item @ (bound, detail) in wanted {
            for (group, summaries) in groups.iter().zip(&mut summaries) {
                let spread =
                    if detailed(item) { spreads.next().and_then(|spread| spread.finish(*detail)) } else { None };
                summaries.push(Summary { average: self.average(population, group, bound), spread });
            }
        }
        Ok(summaries)
    }

    /// The formula of the inputs' means, over the strata that hold all of them.
    fn average(&self, population: &Population, group: &[u32], bound: &Bound) -> Result<Outcome, Missing> {
        let (mut strata, of_timed) = (group.to_vec(), bound.inputs.contains(&Input::Property(Property::Duration)));
        for &input in &bound.inputs {
            population.keep_holders(&mut strata, input, of_timed);
            if strata.is_empty() {
                return Err(self.absence_of(input, group.iter().any(|&stratum| population.is_voided(stratum))));
            }
        }
        let over = |strata: &[u32]| self.graph.evaluate(bound.node, &|input| population.mean(strata, input, of_timed));
        if !bound.may_be_unavailable {
            return over(&strata);
        }
        // Each stratum is tested alone, since the means of all could pass a test that some of them fail.
        let is_unavailable = |stratum: &u32| over(&[*stratum]).is_err_and(|why| why.kind == MissingKind::Unavailable);
        let (lacking, holding): (Vec<_>, Vec<_>) = strata.into_iter().partition(is_unavailable);
        over(if holding.is_empty() { &lacking[..lacking.len().min(1)] } else { &holding })
    }

    fn absence_of(&self, input: Input, is_voided: bool) -> Missing {
        let (kind, reason) = match input {
            Input::Column(_) if is_voided => {
                let reason = self.screening().ok().and_then(|screening| screening.reason.as_deref());
                (MissingKind::Other, reason.unwrap_or("the recorded counters cannot be true").to_owned())
            }
            Input::Column(column) => {
                let counter = &self.workload.counters.columns()[column.0 as usize].counter;
                (MissingKind::NotCollected, format!("{} was not collected for these dispatches", counter.base))
            }
            Input::Property(Property::Duration) | Input::PassDuration(_) => {
                (MissingKind::DurationUnknown, "the duration is unknown".to_owned())
            }
            Input::Property(property) => (MissingKind::FactUnknown, format!("{} was not recorded", property.name())),
        };
        Missing { kind, reason }
    }

    /// For each formula, its value for each of `rows`, which ascend.
    pub fn per_dispatch(&self, formulas: &[Bound], rows: &[usize]) -> Result<Vec<Vec<Option<f64>>>, InputError> {
        self.values_of(formulas, rows, &self.screening()?.voided)
    }

    /// [`Self::per_dispatch`], with the counters that cannot be true as well.
    pub fn as_recorded(&self, formulas: &[Bound], rows: &[usize]) -> Result<Vec<Vec<Option<f64>>>, InputError> {
        self.values_of(formulas, rows, &[])
    }

    fn values_of(
        &self,
        formulas: &[Bound],
        rows: &[usize],
        voided: &[bool],
    ) -> Result<Vec<Vec<Option<f64>>>, InputError> {
        let program = Program::new(&self.graph, &formulas.iter().map(|bound| bound.node).collect::<Vec<_>>(), &[]);
        let mut runner = Runner::new(&program, &self.workload, voided);
        let mut values = vec![Vec::with_capacity(rows.len()); formulas.len()];
        for batch in self.workload.counters.batches() {
            let within =
                &rows[rows.partition_point(|&row| row < batch.start)..rows.partition_point(|&row| row < batch.end)];
            for stretch in within.chunk_by(|row, next| rows.len() > FEW_ROWS || row + 1 == *next) {
                runner.load(stretch[0]..stretch[stretch.len() - 1] + 1)?;
                for chunk in stretch.chunks(CHUNK) {
                    runner.run(chunk);
                    for (formula, values) in values.iter_mut().enumerate() {
                        let results = &runner.result(formula)[..chunk.len()];
                        values.extend(results.iter().map(|value| Some(value + 0.0).filter(|value| !value.is_nan())));
                    }
                }
            }
        }
        Ok(values)
    }

    /// Binds a bare column, for those who want a counter as one pass recorded it.
    pub fn bind_input(&mut self, input: Input) -> Bound {
        Bound { node: self.graph.intern(Node::Input(input)), inputs: vec![input], may_be_unavailable: false }
    }
}
