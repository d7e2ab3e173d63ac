//! The test kit and the real host are asked the same questions about one recording, and must answer alike.

mod recording;

use std::collections::BTreeSet;
use std::fmt::Debug;

use rpc_plugin_api::Workload;
use rpc_plugin_api::analyses::NamedSelection;
use rpc_plugin_api::data::Selection;
use rpc_plugin_api::queries::{Key, Query, RefusalKind};
use rpc_plugin_api::values::Statistic;
use rpc_query::{Filter, Report, query as host};

use recording::{METRICS, for_the_host, for_the_kit, rows};

/// The two sides' types have the same cases and fields, so they print alike but for these names.
const TYPE_NAMES: [&str; 4] = ["KeyValue::", "Value::", "MissingKind::", "RefusalKind::"];

macro_rules! all_statistics {
    ($type:ty) => {{
        use $type as It;
        vec![It::Avg, It::Min, It::Q1, It::Median, It::Q3, It::Max, It::StdDev, It::Peak, It::PercentOfPeak]
    }};
}

/// As words, with numbers rounded to where the order of a sum does not show.
fn words(value: impl Debug) -> Vec<String> {
    let text = TYPE_NAMES.iter().fold(format!("{value:?}"), |text, name| text.replace(name, ""));
    // The contract calls a kernel's place its rank.
    let text = text.replace("{ place:", "{ rank:");
    let word = |word: &str| word.parse::<f64>().map_or(word.replace('-', "_"), |it| format!("{:.7}", it + 1.234e-9));
    text.split(['(', ')', '[', ']', ',', ' ']).filter(|word| !word.is_empty()).map(word).collect()
}

#[track_caller]
fn assert_alike(of_kit: impl Debug, of_host: impl Debug, about: impl Debug) {
    assert!(words(&of_kit) == words(&of_host), "{about:?}\nthe kit:  {of_kit:?}\nthe host: {of_host:?}");
}

fn both(count: u32, filter: &Filter) -> (Workload, Report) {
    (for_the_kit(&rows(count), filter), for_the_host(&rows(count), filter))
}

fn filters() -> [Filter; 4] {
    let filter =
        |gpus: &[u32], ranks: &[u32]| Filter { gpus: gpus.into(), kernel_places: ranks.into(), ..Filter::default() };
    [filter(&[], &[]), filter(&[], &[1, 2, 4]), filter(&[1], &[]), filter(&[0], &[0, 2])]
}

fn named(groups: &[(&str, &[u64])]) -> Key {
    Key::Named(groups.iter().map(|&(name, at)| NamedSelection { name: name.into(), dispatches: at.into() }).collect())
}

fn for_host(query: &Query) -> host::Query {
    let group = |it: &NamedSelection| host::NamedGroup { name: it.name.clone(), dispatches: it.dispatches.clone() };
    let key = |key: &Key| match key {
        Key::Kernel => host::Key::Kernel,
        Key::Shape => host::Key::Shape,
        Key::Gpu => host::Key::Gpu,
        Key::Process => host::Key::Process,
        Key::Rank => host::Key::Rank,
        Key::Dispatch => host::Key::Dispatch,
        Key::Named(groups) => host::Key::Named(groups.iter().map(group).collect()),
    };
    host::Query {
        metrics: query.metrics.clone(),
        statistics: all_statistics!(rpc_model::values::Statistic),
        selection: match query.selection.clone() {
            Selection::All => host::Selection::All,
            Selection::Kernels(ranks) => host::Selection::Kernels(ranks),
            Selection::Dispatches(positions) => host::Selection::Dispatches(positions),
        },
        group_by: query.group_by.iter().map(key).collect(),
    }
}

fn of_everything() -> Query {
    Query::of(METRICS).with_statistics(all_statistics!(Statistic))
}

#[test]
fn kernels_are_ranked_and_filtered_alike() {
    for filter in filters() {
        let (kit, host) = both(96, &filter);
        assert_alike(kit.kernels(), host.kernels().collect::<Vec<_>>(), &filter);
        assert_eq!(kit.info().dispatch_count, host.info().dispatch_count);
        assert_alike(kit.gpu_loads(), host.gpu_loads(), &filter);
    }
}

#[test]
fn dispatches_and_their_values_come_alike() {
    let metrics = METRICS.map(str::to_owned);
    for filter in filters() {
        let (kit, host) = both(96, &filter);
        for (offset, limit) in [(0, 1000), (5, 7), (95, 3), (u64::MAX, u32::MAX)] {
            assert_alike(kit.dispatches(offset, limit), host.dispatches(offset, limit), &filter);
            assert_eq!(kit.counters(&[2, 0], offset, limit).unwrap(), host.counters(&[2, 0], offset, limit).unwrap());
            let of_host = host.evaluate_dispatches(&metrics, offset, limit).unwrap();
            assert_alike(kit.evaluate_dispatches(&metrics, offset, limit).unwrap(), of_host, &filter);
        }
    }
}

#[test]
fn every_pair_of_keys_gives_the_same_groups_numbers_reasons_and_flags() {
    let steps = named(&[("first", &[0, 1, 2, 3, 4, 4]), ("empty", &[]), ("last", &[11, 9, 8])]);
    let keys = [Key::Kernel, Key::Shape, Key::Gpu, Key::Process, Key::Rank, Key::Dispatch, steps];
    let pairs = keys.iter().flat_map(|first| keys.iter().map(move |second| vec![first.clone(), second.clone()]));
    let key_lists: Vec<_> = [Vec::new()].into_iter().chain(keys.clone().map(|key| vec![key])).chain(pairs).collect();
    let selections = [Selection::All, Selection::Kernels(vec![2, 0, 2, 9]), Selection::Dispatches(vec![9, 1, 2, 2, 7])];
    let mut remarks = BTreeSet::new();
    for filter in filters() {
        let (kit, host) = both(96, &filter);
        for (group_by, selection) in key_lists.iter().flat_map(|keys| selections.iter().map(move |it| (keys, it))) {
            let query = Query { group_by: group_by.clone(), ..of_everything().over(selection.clone()) };
            let (groups, answer) = (kit.query(query.clone()).unwrap(), host.query(&for_host(&query)).unwrap());
            let (ours, about) = (&groups.answer, (&filter, group_by, selection));
            assert_alike(&ours.keys, &answer.keys, about);
            assert_eq!((&ours.dispatch_counts, &ours.timed_counts), (&answer.dispatch_counts, &answer.timed_counts));
            assert_eq!(ours.total_ns, answer.total_ns);
            for (position, group) in groups.iter().enumerate() {
                for (column, cell) in group.cells().enumerate() {
                    assert_alike(cell, answer.cell(column, position), (about, position, column));
                }
            }
            remarks.extend(answer.remarks.iter().map(|remark| format!("{remark:?}")));
        }
    }
    // The recording brings out each rule that the kit repeats.
    for rule in [
        "below 0",
        "above 100%",
        "above its peak",
        "division by zero",
        "the peak is 0",
        "a deviation needs two",
        "the duration is unknown",
        "ABSENT was not collected",
        "READ was not collected for these",
        "no counter shows it",
        "has no t.unknown",
    ] {
        assert!(remarks.iter().any(|remark| remark.contains(rule)), "no answer says `{rule}`");
    }
}

#[test]
fn a_bad_query_is_refused_in_the_same_words() {
    let (kit, host) = both(96, &Filter::default());
    for query in [
        of_everything().over(Selection::Dispatches(vec![96])),
        of_everything().by(named(&[("beyond", &[96])])),
        of_everything().by(named(&[("outer", &[1, 2]), ("inner", &[2])])),
        Query { group_by: vec![Key::Gpu; 17], ..of_everything() },
    ] {
        let (ours, theirs) = (kit.query(query.clone()).err().unwrap(), host.query(&for_host(&query)).unwrap_err());
        assert_alike((ours.kind, ours.message), (theirs.kind, theirs.error.to_string()), query);
    }
    assert_eq!(kit.counters(&[3], 0, 1).unwrap_err(), host.counters(&[3], 0, 1).unwrap_err().to_string());
}

#[test]
fn batches_and_answers_have_the_same_limits() {
    let (kit, host) = both(70_000, &Filter::default());
    assert_eq!([kit.dispatches(0, u32::MAX).id.len(), host.dispatches(0, u32::MAX).id.len()], [1 << 16; 2]);
    // 128 columns of 65,536 values are the 8 Mi that an answer may hold.
    let metrics = vec!["t.read".to_owned(); 129];
    let of_host = host.evaluate_dispatches(&metrics, 0, u32::MAX).unwrap_err();
    assert_eq!(kit.evaluate_dispatches(&metrics, 0, u32::MAX).unwrap_err(), of_host.to_string());

    let query = Query { metrics, ..of_everything().by(Key::Dispatch) };
    assert_eq!(host.query(&for_host(&query)).unwrap_err().kind, host::RefusalKind::TooLarge);
    assert_eq!(kit.query(query).err().unwrap().kind, RefusalKind::TooLarge);
}
