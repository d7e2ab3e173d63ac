//! The planner against the slot rules, and against the arithmetic lower bound.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rpc_model::pack::{Accumulator, CounterBlock};

use super::*;

/// Blocks `B0`, `B1`… with counters `B0_0`, `B0_1`…, each of which has an accumulator `B0_0_ACCUM`.
fn catalog(blocks: &[(u32, usize)], cycle_counter: Option<&str>) -> CounterCatalog {
    let blocks: Vec<_> = (0..)
        .zip(blocks)
        .map(|(block, &(slots, counters))| CounterBlock {
            name: format!("B{block}"),
            slots: Some(slots),
            counters: (0..counters).map(|counter| format!("B{block}_{counter}")).collect(),
        })
        .collect();
    let accumulator = |source: &String| Accumulator { name: format!("{source}_ACCUM"), source: source.clone() };
    CounterCatalog {
        cycle_counter: cycle_counter.map(str::to_owned),
        accumulators: blocks.iter().flat_map(|block| &block.counters).map(accumulator).collect(),
        blocks,
        events: Vec::new(),
        recorded_only: Vec::new(),
    }
}

fn plan<S: AsRef<str>>(catalog: &CounterCatalog, metrics: &[Vec<S>]) -> Vec<BTreeSet<String>> {
    let mut wanted = Wanted::default();
    for metric in metrics {
        wanted.add_metric(metric.iter().map(|name| Counter { name: name.as_ref().to_owned(), per_instance: false }));
    }
    let passes = Plan::new(catalog, &wanted).unwrap().passes;
    passes.into_iter().map(|pass| pass.counters.into_iter().map(|counter| counter.name).collect()).collect()
}

fn slots_used(names: &BTreeSet<String>, block: &CounterBlock) -> u32 {
    let own = names.iter().filter(|name| name.starts_with(&format!("{}_", block.name)));
    own.map(|name| if name.ends_with("_ACCUM") { 2 } else { 1 }).sum()
}

fn has_clash(names: &BTreeSet<String>) -> bool {
    names.iter().any(|name| names.contains(&format!("{name}_ACCUM")))
}

fn is_legal(catalog: &CounterCatalog, pass: &BTreeSet<String>) -> bool {
    !has_clash(pass) && catalog.blocks.iter().all(|block| slots_used(pass, block) <= block.slots.unwrap())
}

fn lower_bound(catalog: &CounterCatalog, names: &BTreeSet<String>) -> u32 {
    let accumulators: BTreeSet<String> = names.iter().filter(|name| name.ends_with("_ACCUM")).cloned().collect();
    let of_block = |block: &CounterBlock| {
        let slots = block.slots.unwrap();
        slots_used(names, block).div_ceil(slots).max((slots_used(&accumulators, block) / 2).div_ceil(slots / 2))
    };
    catalog.blocks.iter().map(of_block).max().unwrap().max(if has_clash(names) { 2 } else { 0 })
}

fn problems() -> impl Strategy<Value = (CounterCatalog, Vec<Vec<String>>)> {
    let blocks = prop::collection::vec((2..=8u32, 1..14usize), 1..4);
    let counter = (any::<prop::sample::Index>(), prop::bool::weighted(0.25));
    (blocks, prop::collection::vec(prop::collection::vec(counter, 1..4), 1..25)).prop_map(|(blocks, metrics)| {
        let catalog = catalog(&blocks, Some("B0_0"));
        let names: Vec<&String> = catalog.blocks.iter().flat_map(|block| &block.counters).collect();
        let name = |(index, accumulated): (prop::sample::Index, bool)| {
            format!("{}{}", index.get(&names), if accumulated { "_ACCUM" } else { "" })
        };
        let metrics = metrics.into_iter().map(|metric| metric.into_iter().map(name).collect()).collect();
        (catalog, metrics)
    })
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_plan_is_legal_complete_and_as_short_as_the_lower_bound((catalog, metrics) in problems()) {
        let passes = plan(&catalog, &metrics);
        let wanted: BTreeSet<String> = metrics.iter().flatten().cloned().collect();
        prop_assert!(passes.iter().all(|pass| is_legal(&catalog, pass)));
        prop_assert!(wanted.iter().all(|name| passes.iter().any(|pass| pass.contains(name))));
        prop_assert_eq!(passes.len() as u32, lower_bound(&catalog, &wanted));
    }

    #[test]
    fn no_free_slot_could_hold_the_cycle_counter_or_complete_a_split_ratio((catalog, metrics) in problems()) {
        let passes = plan(&catalog, &metrics);
        let could_take = |pass: &BTreeSet<String>, more: &[String]| {
            is_legal(&catalog, &pass.iter().chain(more).cloned().collect())
        };
        for pass in &passes {
            prop_assert!(pass.contains("B0_0") || !could_take(pass, &["B0_0".to_owned()]));
        }
        for metric in &metrics {
            let is_whole = passes.iter().any(|pass| metric.iter().all(|name| pass.contains(name)));
            prop_assert!(is_whole || !passes.iter().any(|pass| could_take(pass, metric)), "{metric:?}");
        }
    }
}

#[test]
fn pairs_stay_together_even_when_every_slot_is_taken() {
    let pairs: Vec<_> = (0..6).map(|pair| vec![format!("B0_{pair}"), format!("B0_{}", 11 - pair)]).collect();
    let passes = plan(&catalog(&[(4, 12)], None), &pairs);
    assert_eq!(passes.len(), 3);
    assert!(pairs.iter().all(|pair| passes.iter().any(|pass| pair.iter().all(|name| pass.contains(name)))));
}

#[test]
fn a_shared_denominator_is_counted_again_where_a_slot_is_spare() {
    let passes = plan(&catalog(&[(2, 3)], None), &[vec!["B0_0", "B0_1"], vec!["B0_0", "B0_2"]]);
    assert_eq!(passes.len(), 2);
    assert!(passes.iter().all(|pass| pass.contains("B0_0") && pass.len() == 2));
}

#[test]
fn an_accumulator_and_its_source_take_two_passes_though_one_has_the_slots() {
    assert_eq!(plan(&catalog(&[(8, 1)], None), &[vec!["B0_0", "B0_0_ACCUM"]]).len(), 2);
}

#[test]
fn two_passes_suffice_where_only_an_uneven_spread_of_accumulators_fits() {
    let mut metrics: Vec<_> = (0..5).map(|counter| vec![format!("B0_{counter}_ACCUM")]).collect();
    metrics.extend([vec!["B0_0".to_owned()], vec!["B0_1".to_owned()]]);
    assert_eq!(plan(&catalog(&[(6, 5)], None), &metrics).len(), 2);
}

#[test]
fn the_cycle_counter_never_costs_a_pass() {
    let passes = plan(&catalog(&[(2, 3)], Some("B0_0")), &[vec!["B0_1"], vec!["B0_2"]]);
    assert_eq!(passes, [BTreeSet::from(["B0_1".to_owned(), "B0_2".to_owned()])]);
}

#[test]
fn a_counter_of_no_block_is_an_error_that_names_it() {
    let mut wanted = Wanted::default();
    wanted.add_metric([Counter { name: "STRAY".to_owned(), per_instance: false }]);
    assert!(Plan::new(&catalog(&[(2, 1)], None), &wanted).unwrap_err().cause.contains("STRAY"));
}

#[test]
fn swaps_between_full_passes_complete_the_ratios_that_came_too_late() {
    let ratios = [["B0_0", "B0_1"], ["B0_2", "B0_3"], ["B0_0", "B0_4"], ["B0_1", "B0_4"]];
    let mut metrics = ratios.map(Vec::from).to_vec();
    metrics.extend([vec!["B0_5"], vec!["B0_6"], vec!["B0_7"]]);
    let passes = plan(&catalog(&[(4, 8)], None), &metrics);
    let is_whole = |ratio: [&str; 2]| passes.iter().any(|pass| ratio.iter().all(|name| pass.contains(*name)));
    assert_eq!((passes.len(), ratios.map(is_whole)), (2, [true; 4]));
}

#[test]
fn accumulators_get_a_pass_each_where_there_are_enough() {
    let mut metrics = vec![vec!["B0_0_ACCUM", "B0_2"], vec!["B0_1_ACCUM", "B0_3"]];
    metrics.extend([vec!["B1_0"], vec!["B1_1"]]);
    for pass in plan(&catalog(&[(8, 4), (1, 2)], None), &metrics) {
        assert_eq!(pass.iter().filter(|name| name.ends_with("_ACCUM")).count(), 1, "{pass:?}");
    }
}

#[test]
fn instances_are_kept_if_any_metric_reads_them_and_the_fullest_block_is_named_first() {
    let counter = |name: &str, per_instance| Counter { name: name.to_owned(), per_instance };
    let mut wanted = Wanted::default();
    assert!(wanted.is_empty());
    wanted.add_metric([counter("B0_0", true), counter("B1_0", false), counter("B1_1_ACCUM", false)]);
    wanted.add_metric([counter("B0_0", false), counter("B2_0", false)]);
    assert_eq!(wanted.keep(|name| name != "B2_0"), ["B2_0"]);
    assert!(!wanted.is_empty());

    let Plan { passes, loads } = Plan::new(&catalog(&[(4, 2), (2, 2), (2, 1)], Some("B0_1")), &wanted).unwrap();
    let by_instance = passes.iter().flat_map(|pass| &pass.counters).filter(|counter| counter.per_instance);
    assert_eq!(by_instance.map(|counter| counter.name.as_str()).collect::<BTreeSet<_>>(), BTreeSet::from(["B0_0"]));
    let loads: Vec<_> = loads.iter().map(|it| (it.block.as_str(), it.slots_needed, it.slots_per_pass)).collect();
    assert_eq!(loads, [("B1", 3, 2), ("B0", 1, 4)]);
}
