//! Runs a pack's own tests, through the evaluator that serves `rpc analyze`.

use std::sync::Arc;

use rpc_metrics::formula::Expr;
use rpc_metrics::{Definitions, Facts, parse_formula, require_counter};
use rpc_model::values::{Cell, Value};
use rpc_model::{
    CounterColumn, CounterName, CounterTable, Dispatch, DispatchId, Dispatches, KernelNames, Launch, Machine,
    Nanoseconds, PackFault, PackFaults, Pass, PassId, Workload, printable,
};
use rpc_pack::{Counts, Expectation, GivenCounter, TestCase};
use rpc_query::{Filter, Presentation, Report, Term};

use crate::names::require_fact;

const NOT_AVAILABLE: &str = "N/A";

/// A number, or why there is none.
type Found = Result<f64, String>;

/// Returns how many of `cases` are for these architectures.
pub fn run(cases: &[TestCase], definitions: Definitions, architectures: &[String], faults: &mut PackFaults) -> usize {
    let definitions = Arc::new(definitions);
    let of_base = [definitions.pack().name.clone()];
    let architectures = if architectures.is_empty() { &of_base[..] } else { architectures };
    let mut count = 0;
    for case in cases {
        let mut meant =
            architectures.iter().filter(|arch| case.arch.as_ref().is_none_or(|own| own == *arch)).peekable();
        count += usize::from(meant.peek().is_some());
        for arch in meant {
            let Some((report, facts)) = faults.check(&["tests", &case.name], || report_of(case, &definitions, arch))
            else {
                continue;
            };
            for expectation in &case.expectations {
                let keys = ["tests", &case.name, "expect", &expectation.subject];
                faults.check(&keys, || verify(expectation, case.tolerance, &report, &facts));
            }
        }
    }
    count
}

fn report_of(case: &TestCase, definitions: &Arc<Definitions>, arch: &str) -> Result<(Report, Facts), PackFault> {
    let mut kernels = KernelNames::default();
    let launch = Launch { kernel: kernels.intern(&case.name), shape: case.shape, ..Launch::default() };
    let mut dispatches = Dispatches::default();
    let duration = case.duration_ns.map(Nanoseconds);
    dispatches.push(Dispatch { id: DispatchId(0), launch, start_ns: Some(0), duration, counted: true });
    let mut workload = Workload::new(&case.name, "a pack's test", kernels, dispatches);
    workload.simulated = true;
    workload.passes = vec![Pass::default()];
    workload.counters = Box::new(counters_of(case, definitions).map_err(|fault| fault.under(&["counters"]))?);
    workload.machine.set(Machine::ARCH, arch);
    for fact in &case.facts {
        require_fact(definitions.pack(), &fact.name).map_err(|fault| fault.under(&["facts"]))?;
        workload.machine.set(&fact.name, &fact.text);
    }
    let mut presentation = Presentation::default();
    if let Some(name) = &case.normalization {
        let known = definitions.pack().normalizers.iter().map(|it| it.name.as_str()).chain([rpc_metrics::PER_KERNEL]);
        PackFault::require("normalization", name, known, "Name one of `normalizers`.")
            .map_err(|fault| fault.under(&["normalization"]))?;
        presentation.normalization.clone_from(name);
    }
    let (corrections, filter) = (Machine::default(), Filter::default());
    let facts = Facts::resolve(definitions, &workload.machine, &corrections)?;
    Ok((Report::new(workload.into(), definitions.clone(), &corrections, &filter, &[], presentation)?, facts))
}

fn counters_of(case: &TestCase, definitions: &Definitions) -> Result<CounterTable, PackFault> {
    let mut given: Vec<(CounterName, f64)> = Vec::new();
    for GivenCounter { name, counts } in &case.counters {
        require_counter(&definitions.pack().counters, name)?;
        let count = |text: &String| arithmetic(text).map_err(|fault| fault.under(&[name]));
        let (counter, earlier) = (CounterName::parse(name), given.len());
        match counts {
            Counts::Total(text) => given.push((counter, count(text)?)),
            Counts::ByInstance(texts) => {
                let counts = texts.iter().map(count).collect::<Result<Vec<_>, _>>()?;
                let instance = |index| CounterName { instance: index, ..counter.clone() };
                given.push((instance(None), counts.iter().sum()));
                given.extend((0..).zip(counts).map(|(index, count)| (instance(Some(index)), count)));
            }
        }
        if given[earlier..].iter().any(|(new, _)| given[..earlier].iter().any(|(known, _)| known == new)) {
            return Err(PackFault::new(format!("{name} is given twice"), "Remove one of the two.").under(&[name]));
        }
    }
    let mut table = CounterTable::new(1);
    given.into_iter().for_each(|(counter, count)| table.push(CounterColumn { counter, pass: PassId(0) }, vec![count]));
    Ok(table)
}

/// The value of a formula without names. A test that could name the pack's own formulas would prove nothing.
fn arithmetic(text: &str) -> Result<f64, PackFault> {
    fn value(expr: &Expr) -> f64 {
        match expr {
            Expr::Number(number) => *number,
            Expr::Unary(function, operand) => function.apply(value(operand)),
            Expr::Binary(operator, left, right) => operator.apply(value(left), value(right)),
            _ => f64::NAN,
        }
    }
    Some(value(&parse_formula(text)?)).filter(|value| value.is_finite()).ok_or_else(|| {
        PackFault::new(format!("`{}` gives no number", printable(text)), "Write a number, or arithmetic on numbers.")
    })
}

fn found_in(cell: &Cell) -> Found {
    match &cell.value {
        Value::Missing(missing) => Err(missing.reason.clone()),
        _ => cell.as_number().ok_or_else(|| "it has no peak".to_owned()),
    }
}

fn verify(expectation: &Expectation, tolerance: f64, report: &Report, facts: &Facts) -> Result<(), PackFault> {
    let (subject, definitions) = (&expectation.subject, report.definitions());
    let (results, working) = if let Some(fact) = subject.strip_prefix('$') {
        require_fact(definitions.pack(), fact)?;
        let no_peak = || Err("a fact has no peak".to_owned());
        ([facts.number(fact).map_err(|missing| missing.reason), no_peak(), no_peak()], None)
    } else {
        let indexed = CounterName::parse(subject);
        let name = if indexed.instance.is_some() { &indexed.base } else { subject };
        let known = definitions.metrics().iter().map(|metric| metric.name.as_str());
        let unknown = || PackFault::unknown("metric", name, known, "Name a metric, or a fact with its `$`.");
        let explanation = report.explain(definitions.metric(name).ok_or_else(unknown)?, indexed.instance)?;
        let cells = explanation.results.ok_or_else(|| PackFault::new("it was not evaluated", "Give it counters."))?;
        (cells.each_ref().map(found_in), explanation.with_numbers)
    };
    let [value, peak, percent_of_peak] = results;
    for (what, expected, found, working) in [
        (subject.clone(), &expectation.value, value, working),
        (format!("the peak of {subject}"), &expectation.peak, peak, None),
        (format!("the percent of peak of {subject}"), &expectation.percent_of_peak, percent_of_peak, None),
    ] {
        let Some(text) = expected else { continue };
        let expected = if text.trim() == NOT_AVAILABLE { None } else { Some(arithmetic(text)?) };
        let shown = match (found, expected) {
            (Err(_), None) => continue,
            (Ok(found), Some(expected)) if (found - expected).abs() <= expected.abs() * tolerance / 100.0 => continue,
            (Ok(found), _) => Term::show(found) + &working.map(|working| format!(" ({working})")).unwrap_or_default(),
            (Err(reason), _) => format!("{NOT_AVAILABLE} ({reason})"),
        };
        let cause =
            format!("a test fails: {what} is {shown}, not {}", expected.map_or(NOT_AVAILABLE.to_owned(), Term::show));
        return Err(PackFault::new(cause, "Correct the pack, or the test."));
    }
    Ok(())
}
