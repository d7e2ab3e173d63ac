//! The evaluator against a naive one, and against cases worked by hand.

mod naive;
mod ways;

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rpc_metrics::formula::{self, Binary, Expr, Property, Unary};
use rpc_metrics::{
    Bound, Definitions, Detail, EXACT_QUARTILES_UP_TO, Evaluator, Facts, Population, Quantity, SKETCH_ERROR, Summary,
};
use rpc_model::values::MissingKind;
use rpc_model::{
    CounterColumn, CounterName, CounterTable, Dispatch, DispatchId, Dispatches, KernelId, KernelNames, Launch, Machine,
    Nanoseconds, Pass, PassId, Workload,
};

use naive::Row;

const PACK: &str = "
name: test
facts: {clock: {title: Clock, kind: frequency}, lanes: {title: Lanes, kind: count}}
fact_rules: [{fact: lanes, value: 3, why: It has three.}]
dimensions: {lane: {label: Lane, size: $lanes}}
counters: {blocks: {X: {slots: 4, counters: [A, B, C]}}}";
const KERNELS: u32 = 4;
const EVERYTHING: Detail = Detail { extremes: true, deviation: true, quartiles: true };

fn definitions(more: &str) -> Result<Definitions, rpc_model::InputError> {
    Definitions::new(rpc_pack::flatten([rpc_pack::parse_files(&[("test.yaml", PACK), ("more.yaml", more)])?.pack])?)
}

/// `columns` are counters with their passes and values.
fn workload(rows: &[Row], columns: Vec<(&str, u32, Vec<f64>)>) -> Workload {
    let (mut names, mut dispatches) = (KernelNames::default(), Dispatches::default());
    (0..KERNELS).for_each(|kernel| _ = names.intern(&kernel.to_string()));
    for (id, row) in rows.iter().enumerate() {
        dispatches.push(Dispatch {
            id: DispatchId(id as u64),
            launch: Launch { kernel: KernelId(row.kernel), ..Launch::default() },
            start_ns: None,
            duration: row.duration.map(Nanoseconds),
            counted: row.is_counted(),
        });
    }
    let mut table = CounterTable::new(rows.len());
    for (name, pass, values) in columns {
        table.push(CounterColumn { counter: CounterName::parse(name), pass: PassId(pass) }, values);
    }
    let passes = vec![Pass { name: "only".into(), durations_ns: Vec::new() }];
    Workload { counters: Box::new(table), passes, ..Workload::new("test", "test", names, dispatches) }
}

fn workload_of(rows: &[Row]) -> Workload {
    let column =
        |(at, name)| (name, 0, rows.iter().map(|row: &Row| Option::unwrap_or(row.counters[at], f64::NAN)).collect());
    workload(rows, naive::COUNTERS.into_iter().enumerate().map(column).collect())
}

/// The population has a stratum for each kernel.
fn bind(workload: Workload, formula: &Expr) -> (Evaluator, Population, Bound) {
    let members = (0..workload.dispatches.len()).map(|row| (row, workload.dispatches.launch(row).kernel.0));
    let population = Population::new(&workload, KERNELS as usize, members);
    let definitions = Arc::new(definitions("").unwrap());
    let facts = Facts::resolve(&definitions, &Machine::default(), &Machine::default()).unwrap();
    let mut evaluator = Evaluator::new(workload.into(), definitions, facts);
    let bound = evaluator.bind(Quantity { formula, index: None });
    (evaluator, population, bound)
}

fn summarize(workload: Workload, formula: &Expr, groups: &[Vec<u32>]) -> Vec<Summary> {
    let (evaluator, mut population, bound) = bind(workload, formula);
    evaluator.summarize(&mut population, groups, &[(&bound, EVERYTHING)]).unwrap().concat()
}

fn summarize_rows(rows: &[Row], formula: &Expr, groups: &[Vec<u32>]) -> Vec<Summary> {
    summarize(workload_of(rows), formula, groups)
}

/// More than a few batches of them.
fn many_rows(count: usize) -> Vec<Row> {
    let counters = |at: usize| [at * 7919 % 1000, at % 37, 0].map(|value| Some(value as f64));
    (0..count).map(|at| Row { kernel: 0, duration: None, counters: counters(at) }).collect()
}

/// The average of a formula over one dispatch.
fn average(text: &str, columns: &[(&str, u32, f64)]) -> Result<f64, MissingKind> {
    let rows = [Row { kernel: 0, duration: None, counters: [Some(0.0); 3] }];
    let columns = columns.iter().map(|&(name, pass, value)| (name, pass, vec![value])).collect();
    let summary = summarize(workload(&rows, columns), &formula::parse(text).unwrap(), &[vec![0]]).remove(0);
    summary.average.map(|outcome| outcome.value).map_err(|missing| missing.kind)
}

/// Formulas of continuous operators; with `steps`, of all operators.
fn formulas(steps: bool) -> impl Strategy<Value = Expr> {
    use Binary::*;
    let leaf = prop_oneof![
        1 => (0..9_u8).prop_map(|number| Expr::Number(number.into())),
        4 => prop::sample::select(&naive::COUNTERS[..]).prop_map(|name| Expr::Counter { name: name.into(), index: None }),
        1 => Just(Expr::Dispatch(Property::Duration)),
    ];
    let binary = [
        Add,
        Multiply,
        Divide,
        Min,
        Max,
        Subtract,
        Modulo,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
        And,
        Or,
    ];
    let unary = [Unary::Abs, Unary::NonNegative, Unary::Negate, Unary::Floor, Unary::Ceil, Unary::Round];
    let (binary, unary) =
        if steps { (binary.to_vec(), unary.to_vec()) } else { (binary[..5].to_vec(), unary[..2].to_vec()) };
    leaf.prop_recursive(4, 16, 3, move |inner| {
        let pair = (prop::sample::select(binary.clone()), inner.clone(), inner.clone());
        let pair = pair.prop_map(|(operator, a, b)| Expr::Binary(operator, a.into(), b.into()));
        let single = (prop::sample::select(unary.clone()), inner.clone())
            .prop_map(|(function, a)| Expr::Unary(function, a.into()));
        let choice = [inner.clone(), inner.clone(), inner].prop_map(|parts| Expr::If(parts.into()));
        if steps {
            prop_oneof![6 => pair, 2 => single, 1 => choice].boxed()
        } else {
            prop_oneof![6 => pair, 1 => single].boxed()
        }
    })
}

fn rows(most: usize) -> impl Strategy<Value = Vec<Row>> {
    let value = |from: u32| prop::option::weighted(0.7, (from..20).prop_map(f64::from));
    let row = (0..KERNELS, value(1), [value(0), value(0), value(0)]);
    prop::collection::vec(row.prop_map(|(kernel, duration, counters)| Row { kernel, duration, counters }), 1..most)
}

fn close(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() <= 1e-9 * a.abs().max(1.0))
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_printed_formula_parses_to_itself(expr in formulas(true)) {
        prop_assert_eq!(formula::parse(&formula::print(&expr, &mut |_| None)), Ok(expr));
    }

    #[test]
    fn no_text_makes_the_parser_panic(text in "[-+*/()\\[\\],<>=!$. 0-9eEaAé]{0,30}|(min|if|sum_over)\\([a-c,() 1]{0,12}") {
        if let Err(error) = formula::parse(&text) {
            prop_assert!((1..=text.chars().count() + 1).contains(&error.position));
        }
    }

    #[test]
    fn averages_agree_with_the_naive_evaluator(expr in formulas(false), rows in rows(40)) {
        let groups = [vec![0, 2, 3], vec![1]];
        for (group, summary) in groups.iter().zip(summarize_rows(&rows, &expr, &groups)) {
            let expected = naive::average(&expr, &naive::members(&rows, group));
            prop_assert!(close(summary.average.clone().ok().map(|outcome| outcome.value), expected), "{summary:?} is not {expected:?}");
        }
    }

    #[test]
    fn spreads_agree_with_the_naive_evaluator(expr in formulas(true), rows in rows(200)) {
        let groups = [vec![3, 1], vec![0]];
        for (group, summary) in groups.iter().zip(summarize_rows(&rows, &expr, &groups)) {
            let values = naive::sorted_values(&expr, &naive::members(&rows, group));
            let spread = summary.spread;
            let quartiles = spread.and_then(|spread| spread.quartiles);
            let got = [spread.map(|s| s.min), quartiles.map(|q| q.q1), quartiles.map(|q| q.median), quartiles.map(|q| q.q3), spread.map(|s| s.max)];
            for (got, fraction) in got.into_iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]) {
                prop_assert!(close(got, naive::quantile(&values, fraction)), "{spread:?} at {fraction} of {values:?}");
            }
            prop_assert!(close(spread.and_then(|spread| spread.std_dev), naive::deviation(&values)));
        }
    }
}

#[test]
fn over_many_batches_sums_stay_exact_and_quartiles_stay_within_the_stated_error() {
    let expr = formula::parse("(A - 300) * B").unwrap();
    for count in [EXACT_QUARTILES_UP_TO, EXACT_QUARTILES_UP_TO + 1, 30_000] {
        let rows = many_rows(count);
        let summary = summarize_rows(&rows, &expr, &[vec![0]]).remove(0);
        let values = naive::sorted_values(&expr, &rows);
        let (spread, quartiles) = summary.spread.map(|spread| (spread, spread.quartiles.unwrap())).unwrap();
        assert!(close(Some(summary.average.unwrap().value), naive::average(&expr, &rows)));
        assert!(close(spread.std_dev, naive::deviation(&values)));
        assert_eq!(
            (spread.min, spread.max, quartiles.exact),
            (values[0], values[count - 1], count == EXACT_QUARTILES_UP_TO)
        );
        for (got, fraction) in [(quartiles.q1, 0.25), (quartiles.median, 0.5), (quartiles.q3, 0.75)] {
            let exact = naive::quantile(&values, fraction).unwrap();
            assert!(
                (got - exact).abs() <= if quartiles.exact { 0.0 } else { SKETCH_ERROR * exact.abs() },
                "{got} for {exact}"
            );
        }
    }
}

#[test]
fn a_multiplexed_counter_is_averaged_by_kernel_and_weighted_by_launches() {
    let row = |kernel, a, b| Row { kernel, duration: None, counters: [a, b, None] };
    let rows =
        [row(0, Some(10.0), None), row(0, None, Some(1.0)), row(0, None, Some(1.0)), row(1, Some(50.0), Some(1.0))];
    let summary = summarize_rows(&rows, &formula::parse("A").unwrap(), &[vec![0, 1]]).remove(0);
    assert_eq!(summary.average.unwrap().value, (3.0 * 10.0 + 50.0) / 4.0);
}

#[test]
fn a_counter_of_several_passes_comes_from_the_pass_of_the_formulas_other_counters_or_else_the_first() {
    let columns = [("B", 1, 20.0), ("B", 0, 10.0), ("A", 1, 100.0), ("C", 2, 100.0)];
    assert_eq!(average("A / B", &columns), Ok(5.0));
    assert_eq!(average("C / B", &columns), Ok(10.0));
    assert_eq!(average("B", &columns), Ok(10.0));
}

#[test]
fn a_call_with_many_arguments_is_printed_as_one() {
    let text = format!("max({}min(1, 2, 3))", "A, ".repeat(60));
    assert_eq!(formula::print(&formula::parse(&text).unwrap(), &mut |_| None), text);
}

#[test]
fn operators_bind_as_in_arithmetic() {
    for (text, value) in
        [("1 + 2 * 3", 7.0), ("8 / 4 / 2", 1.0), ("7 - 2 - -1", 6.0), ("1 or 0 and 0", 1.0), ("2e-1 * 5 == 1", 1.0)]
    {
        assert_eq!(average(text, &[]), Ok(value), "{text}");
    }
}

#[test]
fn a_missing_value_has_its_reason() {
    let columns = [("A", 0, 1.0), ("B", 0, 0.0)];
    assert_eq!(average("A / B", &columns), Err(MissingKind::DivisionByZero));
    assert_eq!(average("0 * C", &columns), Err(MissingKind::NotCollected));
    assert_eq!(average("A / $clock", &columns), Err(MissingKind::ClockUnknown));
    assert_eq!(average("$clock * C", &columns), Err(MissingKind::NotCollected));
    assert_eq!(average("A / dispatch.duration_ns", &columns), Err(MissingKind::DurationUnknown));
}

#[test]
fn a_choice_takes_its_branch_on_counters_and_on_constants() {
    let columns = [("A", 0, 1.0), ("B", 0, 0.0)];
    for (text, value) in [("if(A, 2, 3)", 2.0), ("if(B, 2, 3)", 3.0), ("if(1, A, C)", 1.0), ("if(1 - 1, C, B)", 0.0)] {
        assert_eq!(average(text, &columns), Ok(value), "{text}");
    }
    assert_eq!(average("either(if(C, 1, 2), abs(C), -B)", &columns).map(f64::to_bits), Ok(0));
    assert_eq!(average("C * $clock", &columns), Err(MissingKind::NotCollected));
    assert_eq!(average("C * A[lane]", &columns), Err(MissingKind::Unavailable));
}

#[test]
fn a_sketch_is_within_four_in_a_thousand_and_keeps_zeros_exact() {
    let median = |text| {
        let summary = summarize_rows(&many_rows(5000), &formula::parse(text).unwrap(), &[vec![0]]).remove(0);
        summary.spread.unwrap().quartiles.unwrap().median
    };
    assert_eq!(median("if(B < 30, 0, A - 500)"), 0.0);
    assert!((median("A") / 499.5 - 1.0).abs() < 0.004 && (0.0039..0.004).contains(&SKETCH_ERROR));
}

#[test]
fn either_takes_the_first_alternative_that_was_recorded() {
    assert_eq!(average("either(C, A * $clock, A_sum + 1, 9)", &[("A", 0, 1.0)]), Ok(2.0));
}

#[test]
fn a_dimension_is_combined_only_if_every_instance_was_recorded() {
    let lanes = [("A[0]", 0, 1.0), ("A[1]", 0, 5.0), ("A[2]", 0, 3.0)];
    assert_eq!(average("sum_over(lane, A[lane]) + 100 * max_over(lane, A[lane])", &lanes), Ok(509.0));
    assert_eq!(average("sum_over(lane, A[lane])", &lanes[..2]), Err(MissingKind::NotCollected));
}

#[test]
fn a_floor_that_acts_is_reported() {
    let rows = [Row { kernel: 0, duration: None, counters: [Some(1.0), Some(2.0), None] }];
    for (text, floored) in [
        ("non_negative(A - B)", true),
        ("non_negative(B - A)", false),
        ("non_negative(A - A)", false),
        ("A + non_negative(-1)", true),
    ] {
        assert_eq!(
            summarize_rows(&rows, &formula::parse(text).unwrap(), &[vec![0]])[0].average.as_ref().unwrap().floored,
            floored
        );
    }
}

#[test]
fn formulas_that_would_exhaust_stack_or_time_are_refused() {
    assert!(formula::parse(&"(".repeat(3000)).unwrap_err().cause.contains("nests"));
    assert!(formula::parse(&"1+".repeat(50_000)).unwrap_err().cause.contains("longer"));
    let doubling: String = (0..60).map(|n| format!("  x{n}: x{0} + x{0}\n", n + 1)).collect();
    let chain: String = (0..5000).map(|n| format!("  x{n}: x{}\n", n + 1)).collect();
    for lets in [doubling + "  x60: A", chain + "  x5000: A"] {
        assert!(definitions(&format!("let:\n{lets}")).err().unwrap().cause.contains("terms long or"));
    }
}
