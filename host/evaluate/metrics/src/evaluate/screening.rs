//! Holds each dispatch against the pack's `dispatch_checks`, so that counters that cannot be true decide nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rpc_model::{CHECK_OUTLIER, CHECK_REASON, CHECK_UNLESS, CHECK_WHEN, CheckFormula, InputError, PassId, Workload};
use rustc_hash::FxHashMap;

use super::bind::OwnPass;
use super::columnwise::{CHUNK, Program, Runner};
use super::{Bound, Evaluator, Input, Quantity};
use crate::formula::{Expr, Property};
use crate::{Definitions, Metric};

/// An outlier has this many times the median of the launches with its kernel and shape.
const OUTLIER_RATIO: f32 = 5.0;

pub struct FailedCheck {
    pub title: String,
    pub detail: String,
    /// Ascending.
    pub rows: Vec<u32>,
    /// The check reads counters, so metrics do without those of its rows.
    pub voids_counters: bool,
}

#[derive(Default)]
pub struct Screening {
    pub failed: Vec<FailedCheck>,
    /// For each row, whether its counters cannot be true. Empty if all can.
    pub voided: Vec<bool>,
    /// Why those rows have no values, if the checks say, and it is the same for all of them.
    pub reason: Option<String>,
}

/// A check as it reads one pass.
struct Test {
    check: usize,
    when: Bound,
    unless: Bound,
    outlier: Option<Bound>,
}

impl Test {
    fn inputs(&self) -> impl Iterator<Item = Input> {
        [&self.when, &self.unless].into_iter().chain(&self.outlier).flat_map(Bound::inputs).copied()
    }

    fn reads_counters(&self) -> bool {
        self.inputs().any(|input| matches!(input, Input::Column(_)))
    }

    fn is_of_shape_alone(&self) -> bool {
        self.outlier.is_none() && self.inputs().all(|it| matches!(it, Input::Property(it) if it != Property::Duration))
    }
}

/// What the dispatches gave for one check.
#[derive(Default, Clone)]
struct Tally {
    failing: Vec<u32>,
    any_passes: bool,
    is_excused: bool,
}

impl Tally {
    fn merge(&mut self, other: Self) {
        self.failing.extend(other.failing);
        self.any_passes |= other.any_passes;
        self.is_excused |= other.is_excused;
    }
}

fn holds(value: f64) -> bool {
    value.abs() > 0.0
}

/// The checks of a pack, while the batches of a workload are held against them.
pub struct Screen {
    evaluator: Evaluator,
    of_shapes: Vec<Test>,
    scanned: Vec<Test>,
    program: Program,
    groups: AlikeLaunches,
    /// For each of `scanned`.
    extremes: Vec<Vec<Extremes>>,
    /// The first rows of the batches that were tested, and what they gave for each check.
    tested: Mutex<(BTreeSet<usize>, Vec<Tally>)>,
}

/// The metric of each check's `when`, and the check's name.
fn checks_of(definitions: &Definitions) -> Vec<(&Metric, &str)> {
    let of_checks = definitions.metrics().iter().filter_map(|it| Some((it, CheckFormula::carried_by(&it.name)?)));
    of_checks.filter(|(_, (formula, _))| *formula == CHECK_WHEN).map(|(it, (_, name))| (it, name)).collect()
}

impl Screen {
    pub fn new(mut evaluator: Evaluator) -> Self {
        let definitions = evaluator.definitions.clone();
        let checks = checks_of(&definitions);
        let tests = checks.iter().enumerate().flat_map(|(check, (_, name))| evaluator.tests_of(check, name));
        let (of_shapes, scanned): (Vec<_>, Vec<_>) = tests.partition(Test::is_of_shape_alone);
        let formulas = scanned.iter().flat_map(|it| [&it.when, &it.unless, it.outlier.as_ref().unwrap_or(&it.when)]);
        let program = Program::new(&evaluator.graph, &formulas.map(|bound| bound.node).collect::<Vec<_>>(), &[]);
        let groups = AlikeLaunches::new(evaluator.workload.clone());
        let extremes_of = |test: &Test| (0..test.outlier.as_ref().map_or(0, |_| groups.count)).map(|_| Extremes::new());
        let extremes = scanned.iter().map(|test| extremes_of(test).collect()).collect();
        let tested = Mutex::new((BTreeSet::new(), vec![Tally::default(); checks.len()]));
        Self { evaluator, of_shapes, scanned, program, groups, extremes, tested }
    }

    /// What a batch must hold to be tested.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.scanned.iter().flat_map(Test::inputs)
    }

    pub fn runner(&self) -> Runner<'_> {
        Runner::new(&self.program, &self.evaluator.workload, &[])
    }

    fn tested(&self) -> MutexGuard<'_, (BTreeSet<usize>, Vec<Tally>)> {
        self.tested.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `runner` is one of [`Self::runner`], and has loaded the batch.
    pub fn test(&self, runner: &mut Runner, batch: Range<usize>) {
        let mut tallies = vec![Tally::default(); self.scanned.len()];
        for rows in Vec::from_iter(batch.clone()).chunks(CHUNK) {
            runner.run(rows);
            for (number, (test, tally)) in self.scanned.iter().zip(&mut tallies).enumerate() {
                let [when, unless, outlier] = [0, 1, 2].map(|part| runner.result(3 * number + part));
                for (at, &row) in rows.iter().enumerate() {
                    tally.is_excused |= holds(unless[at]);
                    tally.any_passes |= when[at] == 0.0 || test.outlier.is_some();
                    if test.outlier.is_some() {
                        self.extremes[number][self.groups.of_row(row)].add(outlier[at] as f32, holds(when[at]));
                    } else if holds(when[at]) {
                        tally.failing.push(row as u32);
                    }
                }
            }
        }
        let (starts, of_checks) = &mut *self.tested();
        starts.insert(batch.start);
        self.scanned.iter().zip(tallies).for_each(|(test, tally)| of_checks[test.check].merge(tally));
    }

    /// Reads the batches that are still untested, in parallel. Only the kernels that have outliers are read again.
    fn tallies(&self) -> Result<Vec<Tally>, InputError> {
        let workload = &self.evaluator.workload;
        let mut batches = workload.counters.batches();
        batches.retain(|batch| !self.scanned.is_empty() && !self.tested().0.contains(&batch.start));
        if !batches.is_empty() {
            let done = workload.counters.progress();
            let read = |runner: &mut Runner, batch: Range<usize>| {
                done(batch.len());
                runner.load(batch.clone()).map(|()| self.test(runner, batch))
            };
            // In order, so that the first error is the same on every run.
            let results: Vec<_> = batches.into_par_iter().map_init(|| self.runner(), read).collect();
            results.into_iter().collect::<Result<(), _>>()?;
        }
        let mut tallies = std::mem::take(&mut self.tested().1);
        for (test, extremes) in self.scanned.iter().zip(&self.extremes) {
            if let Some(outlier) = test.outlier.as_ref().filter(|_| extremes.iter().any(Extremes::are_far_apart)) {
                let is_suspect = |&row: &usize| extremes[self.groups.of_row(row)].are_far_apart();
                let rows: Vec<_> = (0..workload.dispatches.len()).filter(is_suspect).collect();
                let outliers = self.evaluator.outliers([test.when.clone(), outlier.clone()], &rows, &self.groups)?;
                tallies[test.check].failing.extend(outliers);
            }
        }
        self.evaluator.test_shapes(&self.of_shapes, &mut tallies)?;
        Ok(tallies)
    }

    pub fn finish(self) -> Result<Screening, InputError> {
        let (tallies, Self { evaluator: Evaluator { definitions, workload, .. }, scanned, .. }) =
            (self.tallies()?, self);
        let (checks, dispatches) = (checks_of(&definitions), &workload.dispatches);
        let mut screening = Screening::default();
        let (mut reasons, mut reason_of_all) = (BTreeSet::new(), None);
        for (check, ((metric, name), tally)) in checks.iter().zip(tallies).enumerate() {
            let Tally { failing: mut rows, any_passes, is_excused } = tally;
            if rows.is_empty() || is_excused {
                continue;
            }
            rows.sort_unstable();
            rows.dedup();
            let voids_counters = scanned.iter().any(|test| test.check == check && test.reads_counters());
            if voids_counters {
                let reason = definitions.metric(&CHECK_REASON.metric(name)).and_then(|it| it.value.as_ref().err());
                reasons.insert(reason);
                // Under multiplexing, only some of the dispatches hold what shows a fault of the whole recording.
                if !any_passes {
                    reason_of_all = reason_of_all.or(reason);
                    rows = (0..dispatches.len() as u32).filter(|&row| dispatches.counted(row as usize)).collect();
                }
                screening.voided.resize(dispatches.len(), false);
                rows.iter().for_each(|&row| screening.voided[row as usize] = true);
            }
            let (title, detail) = (metric.title.clone(), metric.about.clone());
            screening.failed.push(FailedCheck { title, detail, rows, voids_counters });
        }
        screening.reason = reason_of_all.or(reasons.pop_first().flatten().filter(|_| reasons.is_empty())).cloned();
        Ok(screening)
    }
}

impl Evaluator {
    /// A test for each of the passes that hold most of the check's counters. None if it cannot be evaluated.
    fn tests_of(&mut self, check: usize, name: &str) -> Vec<Test> {
        let Some(anywhere) = self.test_in(check, name, None) else { return Vec::new() };
        let workload = self.workload.clone();
        let columns = workload.counters.columns();
        let counter = |input| if let Input::Column(id) = input { Some(&columns[id.0 as usize].counter) } else { None };
        let counters: BTreeSet<_> = anywhere.inputs().filter_map(counter).collect();
        let mut holdings = BTreeMap::<PassId, usize>::new();
        for column in columns.iter().filter(|column| counters.contains(&column.counter)) {
            *holdings.entry(column.pass).or_default() += 1;
        }
        let Some(most) = holdings.values().copied().max() else { return vec![anywhere] };
        let in_pass = |(pass, _): (PassId, usize)| {
            let has_durations = workload.passes.get(pass.0 as usize).is_some_and(|it| !it.durations_ns.is_empty());
            self.test_in(check, name, Some(OwnPass { pass, has_durations }))
        };
        holdings.into_iter().filter(|(_, held)| *held == most).filter_map(in_pass).collect()
    }

    fn test_in(&mut self, check: usize, name: &str, own_pass: Option<OwnPass>) -> Option<Test> {
        let definitions = self.definitions.clone();
        let formula = |role: CheckFormula| definitions.metric(&role.metric(name))?.value.as_ref().ok();
        let mut bind = |formula: &Expr| self.bind_within(Quantity { formula, index: None }, None, own_pass);
        let test = Test {
            check,
            when: bind(formula(CHECK_WHEN)?),
            unless: bind(formula(CHECK_UNLESS).unwrap_or(&Expr::Number(0.0))),
            outlier: formula(CHECK_OUTLIER).map(&mut bind),
        };
        let is_known = [&test.when].into_iter().chain(&test.outlier).all(|it| self.always_missing(it).is_none());
        is_known.then_some(test)
    }

    /// Evaluates each distinct launch once, so that a trace costs next to nothing.
    fn test_shapes(&self, tests: &[Test], tallies: &mut [Tally]) -> Result<(), InputError> {
        if tests.is_empty() {
            return Ok(());
        }
        let dispatches = &self.workload.dispatches;
        let launch_of = |row: usize| dispatches.launch_id(row).0 as usize;
        let mut is_seen = vec![false; dispatches.launches().len()];
        let is_first = |&row: &usize| !std::mem::replace(&mut is_seen[launch_of(row)], true);
        let firsts: Vec<usize> = (0..dispatches.len()).filter(is_first).collect();
        for test in tests {
            let values = self.as_recorded(&[test.when.clone(), test.unless.clone()], &firsts)?;
            let (tally, mut fails) = (&mut tallies[test.check], vec![false; dispatches.launches().len()]);
            firsts.iter().zip(&values[0]).for_each(|(&row, when)| fails[launch_of(row)] = when.is_some_and(holds));
            tally.is_excused = values[1].iter().flatten().copied().any(holds);
            if fails.contains(&true) {
                tally.failing = (0..dispatches.len() as u32).filter(|&row| fails[launch_of(row as usize)]).collect();
            }
        }
        Ok(())
    }

    fn outliers(&self, formulas: [Bound; 2], rows: &[usize], groups: &AlikeLaunches) -> Result<Vec<u32>, InputError> {
        let values = self.as_recorded(&formulas, rows)?;
        let known = rows.iter().zip(&values[0]).zip(&values[1]).filter_map(|((&row, when), value)| {
            Some((groups.of_row(row), value.filter(|value| *value > 0.0)?, when.is_some_and(holds), row as u32))
        });
        let mut known: Vec<_> = known.collect();
        known.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let outliers = known.chunk_by(|a, b| a.0 == b.0).flat_map(|group| {
            let least = f64::from(OUTLIER_RATIO) * group[(group.len() - 1) / 2].1;
            group.iter().filter(move |(_, value, fails, _)| *fails && *value >= least).map(|&(.., row)| row)
        });
        Ok(outliers.collect())
    }
}

/// Numbers the launches that share their kernel and shape.
struct AlikeLaunches {
    workload: Arc<Workload>,
    of_launch: Vec<usize>,
    count: usize,
}

impl AlikeLaunches {
    fn new(workload: Arc<Workload>) -> Self {
        let mut numbers = FxHashMap::default();
        let number = |launch: &rpc_model::Launch| {
            let next = numbers.len();
            *numbers.entry((launch.kernel, launch.shape)).or_insert(next)
        };
        let of_launch = workload.dispatches.launches().iter().map(number).collect();
        Self { workload, of_launch, count: numbers.len() }
    }

    fn of_row(&self, row: usize) -> usize {
        self.of_launch[self.workload.dispatches.launch_id(row).0 as usize]
    }
}

/// The bits of positive numbers, which sort as the numbers do. All threads share them.
struct Extremes {
    least: AtomicU32,
    greatest_failing: AtomicU32,
}

impl Extremes {
    fn new() -> Self {
        Self { least: f32::INFINITY.to_bits().into(), greatest_failing: 0.into() }
    }

    fn add(&self, value: f32, fails: bool) {
        // Reading first leaves the cache line shared.
        if value > 0.0 && value.to_bits() < self.least.load(Relaxed) {
            self.least.fetch_min(value.to_bits(), Relaxed);
        }
        if fails && value > 0.0 && value.to_bits() > self.greatest_failing.load(Relaxed) {
            self.greatest_failing.fetch_max(value.to_bits(), Relaxed);
        }
    }

    fn are_far_apart(&self) -> bool {
        f32::from_bits(self.greatest_failing.load(Relaxed)) >= OUTLIER_RATIO * f32::from_bits(self.least.load(Relaxed))
    }
}
