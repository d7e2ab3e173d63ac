//! The other ways to a result give that of one whole scan: by dispatch, in parts, and a little at a time.

use rpc_metrics::Reduction;

use super::*;

fn figures(summary: &Summary) -> [Option<f64>; 6] {
    let spread = summary.spread;
    [
        summary.average.as_ref().ok().map(|outcome| outcome.value),
        spread.map(|it| it.count as f64),
        spread.map(|it| it.min),
        spread.map(|it| it.max),
        spread.and_then(|it| it.std_dev),
        spread.and_then(|it| it.quartiles).map(|it| it.median),
    ]
}

fn merged_parts(parts: [&[Row]; 2], formula: &Expr, quartiles: [bool; 2]) -> Population {
    let mut whole = Reduction::default();
    for (part, quartiles) in parts.into_iter().zip(quartiles) {
        let (evaluator, mut population, bound) = bind(workload_of(part), formula);
        whole.merge(evaluator.reduce(&mut population, &[(&bound, quartiles)]).unwrap());
    }
    Arc::new(whole).population(KERNELS as usize, |name| name.parse().ok())
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn merged_parts_agree_with_one_scan(expr in formulas(false), first in rows(12), second in rows(12)) {
        let (groups, all) = ([vec![0, 2, 3], vec![1]], [first.clone(), second.clone()].concat());
        let (evaluator, _, bound) = bind(workload_of(&[]), &expr);
        let mut population = merged_parts([&first, &second], &expr, [true; 2]);
        let merged = evaluator.summarize(&mut population, &groups, &[(&bound, EVERYTHING)]).unwrap().concat();
        for (merged, scanned) in merged.iter().zip(summarize_rows(&all, &expr, &groups)) {
            prop_assert!(figures(merged).into_iter().zip(figures(&scanned)).all(|(a, b)| close(a, b)), "{merged:?} is not {scanned:?}");
        }
    }
}

#[test]
fn parts_do_not_answer_for_another_formula_or_for_quartiles_that_they_lack() {
    let rows = many_rows(3);
    for (asked, kept_quartiles) in [("A + 1", false), ("A + 2", true), ("B + 1", true), ("A - 1", true)] {
        let mut population = merged_parts([&rows, &rows], &formula::parse("A + 1").unwrap(), [true, kept_quartiles]);
        let (evaluator, _, bound) = bind(workload_of(&[]), &formula::parse(asked).unwrap());
        assert!(evaluator.summarize(&mut population, &[vec![0]], &[(&bound, EVERYTHING)]).is_err(), "{asked}");
    }
}

#[test]
fn chosen_dispatches_get_their_own_values_at_the_edges_of_batches() {
    let (rows, expr) = (many_rows(10_000), formula::parse("A / B").unwrap());
    let (evaluator, _, bound) = bind(workload_of(&rows), &expr);
    for chosen in [vec![0, 1, 37, 4095, 4096, 4097, 8192, 9999], (4000..4200).collect()] {
        let expected: Vec<_> = chosen.iter().map(|&row| naive::sorted_values(&expr, &rows[row..=row]).pop()).collect();
        assert_eq!(evaluator.per_dispatch(std::slice::from_ref(&bound), &chosen).unwrap(), [expected]);
    }
}

#[test]
fn an_average_alone_and_a_spread_after_it_are_those_of_one_call() {
    let mut rows = many_rows(10_000);
    rows.iter_mut().step_by(3).for_each(|row| row.counters[0] = None);
    let (expr, groups) = (formula::parse("A * B").unwrap(), [vec![0]]);
    let (evaluator, mut population, bound) = bind(workload_of(&rows), &expr);
    let mut ask =
        |detail| evaluator.summarize(&mut population, &groups, &[(&bound, detail)]).unwrap().concat().remove(0);
    let (alone, extremes) = (ask(Detail::default()), ask(Detail { extremes: true, ..Detail::default() }));
    assert!(close(figures(&alone)[0], naive::average(&expr, &rows)) && alone.spread.is_none());
    let whole = figures(&summarize_rows(&rows, &expr, &groups)[0]);
    assert_eq!((&figures(&extremes)[..4], &figures(&extremes)[4..]), (&whole[..4], &[None, None][..]));
}

#[test]
fn a_spread_stays_with_its_formula_beside_one_that_has_none() {
    let (rows, expr) = (many_rows(5), formula::parse("A").unwrap());
    let (mut evaluator, mut population, bound) = bind(workload_of(&rows), &expr);
    let missing = evaluator.bind(Quantity { formula: &formula::parse("B * $clock").unwrap(), index: None });
    let plain = evaluator.bind(Quantity { formula: &formula::parse("B").unwrap(), index: None });
    assert_eq!(evaluator.always_missing(&missing).map(|it| it.kind), Some(MissingKind::ClockUnknown));
    assert_eq!((evaluator.unknown_facts().collect::<Vec<_>>(), bound.inputs().len()), (vec!["clock"], 1));
    let wanted = [(&missing, EVERYTHING), (&plain, Detail::default()), (&bound, EVERYTHING)];
    let summaries = evaluator.summarize(&mut population, &[vec![0]], &wanted).unwrap().concat();
    assert_eq!(
        summaries.iter().map(|it| it.spread.map(|spread| spread.max)).collect::<Vec<_>>(),
        [None, None, Some(919.0)]
    );
}
