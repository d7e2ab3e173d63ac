//! The check, on a small parent and children with one kind of fault each.

use rpc_authoring::{Line, check};
use rpc_model::{Focus, PackFault};
use rpc_pack::read_files;

const PARENT: &str = r#"name: parent
units:
  percent: {label: Percent, kind: percent}
  requests: {label: Requests, kind: count}
  gb_per_s: {label: GB/s, kind: bandwidth}
  other: {label: "", kind: ratio}
facts:
  clock: {title: Clock, kind: frequency}
  lanes: {title: Lanes, kind: count}
  model: {title: Model, kind: text}
fact_rules: [{fact: lanes, value: 2, why: It has two.}]
dimensions: {lane: {label: Lane, size: $lanes}}
counters:
  blocks: {L2: {slots: 2, counters: [HIT, MISS, READ]}, ONE: {slots: 1, counters: [LEVEL]}}
  recorded_only: [OLD]
let: {lookups: HIT + MISS}
normalizers: {per_read: READ}
metrics:
  l2.hits: {title: Hits, about: A., unit: requests, value: HIT, normalized: true}
  l2.hit_rate: {title: Hit Rate, about: A., unit: percent, value: 100 * l2.hits / lookups}
  l2.bandwidth: {title: BW, about: A., unit: gb_per_s, value: 64 * READ / dispatch.duration_ns, peak: 64 * $clock / 1000}
  lane.hits: {title: Hits, about: A., unit: requests, value: "HIT[lane]"}
panels: {2: {title: L2, alias: l2}}
tables: {2.1: {title: L2, columns: [avg], rows: [l2.hits, l2.hit_rate]}}
memory_chart: {blocks: {cu: {title: CU, column: 0}, l2: {title: L2, column: 1}}}
"#;
const HEADER: &str = "name: child\nextends: parent\narchitectures: [gfx1]";

fn faults_of(parent: &str, text: &str) -> Vec<PackFault> {
    let sources = (read_files(&[("parent.yaml", parent)]), read_files(&[("pack.yaml", HEADER), ("child.yaml", text)]));
    let (parent, child) = match sources {
        (Ok(parent), Ok(child)) => (parent, child),
        (Err(faults), _) | (_, Err(faults)) => return faults.into_iter().collect(),
    };
    // As a built-in parent does, it comes without its text.
    let layers = vec![rpc_pack::Layer { files: &[], ..parent.layer() }, child.layer()];
    check(&child, &[Line { architectures: &child.architectures, layers }], &[]).err().unwrap_or_default()
}

/// `marked` has a `^` before the character that each fault must point to, and `phrases` has words of each.
#[track_caller]
fn finds(marked: &str, phrases: &[&str]) {
    let places = marked.match_indices('^').map(|(at, _)| {
        let before = marked[..at].replace('^', "");
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1)
    });
    let faults = faults_of(PARENT, &marked.replace('^', ""));
    let place = |fault: &PackFault| match &fault.focus {
        Focus::Found(at) if fault.file.as_deref() == Some("child.yaml".as_ref()) => (at.line, at.column),
        _ => panic!("{marked}\nhas a fault with no place: {fault:?}"),
    };
    assert_eq!(faults.iter().map(place).collect::<Vec<_>>(), places.collect::<Vec<_>>(), "{marked}\n{faults:#?}");
    assert_eq!(faults.len(), phrases.len());
    for (fault, phrase) in faults.iter().zip(phrases) {
        assert!(format!("{}. {}", fault.cause, fault.remedy).contains(phrase), "{marked}\n{fault:#?}");
    }
}

#[test]
fn every_unknown_name_is_found_in_one_run_with_what_was_meant() {
    finds(
        "without: [^l2.hts]
let:
  a: HIT + ^MISSES_sum  # not MISSES_sum
  b: >-
    1 +
    ^lookup
  c: 2 * ^$clok
  d: 2 * ^clock
  e: sum_over(^lanes, HIT[lane])
metrics:
  l2.hit_rate: {unit: ^percnt}
  ^l2.bandwith: {value: 1}
tables:
  2.1:
    add: [^l2.bandwdth, {metric: l2.bandwidth, after: ^l2.hitrate}]
sets: {s: {about: S, metrics: [l2.hits, ^l2.hit]}}
advice:
  slow: {when: 1, title: 'At {^l2.hit_rat}'}
fact_rules:
  - {fact: lanes, value: 1, why: One.}
  - {fact: ^lane, where: {^modl: X}, value: 1, why: One.}",
        &[
            "`l2.hits`?",
            "`MISS`?",
            "`lookups`?",
            "`clock`?",
            "`$clock`?",
            "`lane`?",
            "`percent`?",
            "change `l2.bandwidth`?",
            "unknown metric `l2.bandwdth`",
            "`l2.hit_rate`?",
            "`l2.hits`?",
            "`l2.hit_rate`?",
            "`lanes`?",
            "`model`?",
        ],
    );
    finds("advice: {slow: {when: 1, title: T, blocks: [2.1, ^2.7]}}", &["Its tables are 2.1"]);
    finds("data_checks: {odd: {across_passes: {counters: [^HITS], ratio: 2}, title: T}}", &["`HIT`?"]);
    finds("fact_rules: [{fact: lanes, where: {^model: '(MI'}, value: 1, why: One.}]", &["unclosed group"]);
}

#[test]
fn bad_syntax_is_found_at_its_character_however_the_formula_is_written() {
    finds("let:\n  a: HIT + ^* 2", &["found `*`"]);
    finds("let:\n  a: 'µ'".replace('µ', "1 + ^µ").as_str(), &["found `µ`"]);
    finds("let:\n  a: >-\n    (HIT +\n    MISS) ^READ\n  b: 1", &["expected an operator"]);
    finds("let:\n  a: (HIT ^+\n  b: sum_over(lane, a)", &["the formula ends"]);
    finds("verdicts: {busy: {when: 1, weight: 2 * ^foo(1), title: T}}", &["unknown function `foo`"]);
}

#[test]
fn a_cycle_is_found_once_with_its_path() {
    finds("let:\n  a: b + 1\n  b: c\n  c: 2 * ^a\n  d: a", &["a -> b -> c -> a"]);
}

#[test]
fn what_a_pack_drops_and_its_parent_needs_is_found_where_it_is_dropped() {
    finds("without: [lane.hits, ^l2.hits]", &["metrics.l2.hit_rate.value needs it"]);
}

#[test]
fn ids_and_aliases_are_unique() {
    finds("tables:\n  2.2: {title: A}\n  ^2.2: {title: B}", &["already defined in child.yaml, line 2"]);
    finds("tables:\n  ^2.01: {title: A, columns: [avg]}", &["not `panel.table`"]);
    finds("panels: {3: {title: A, alias: ^l2}, ^1: {title: B}}", &["panel 2 already has the alias", "rpc's own"]);
    finds("tables: {2.1: {add: [^l2.hits]}}", &["twice"]);
    finds("let: {^l2.hits: 1}", &["no formula could name"]);
}

#[test]
fn units_that_cannot_agree_are_found() {
    finds("let: {a: l2.hits + ^l2.hit_rate}", &["`l2.hits` is of kind count, and `l2.hit_rate` is of kind percent"]);
    finds("advice: {slow: {when: l2.bandwidth < ^HIT, title: T}}", &["is neither a time nor per time"]);
    finds("metrics: {l2.bandwidth: {^value: 64 * READ}}", &["Divide it by a duration"]);
    finds("metrics: {l2.bandwidth: {^peak: l2.hits}}", &["but its peak is of kind count"]);
    finds("metrics: {l2.hit_rate: {^value: HIT / lookups}}", &["no factor 100"]);
    finds("metrics: {^l2.hit_rate: {unit: gb_per_s}}", &["is in GB/s"]);
}

#[test]
fn units_that_can_agree_pass() {
    finds(
        "let:
  slow: l2.bandwidth < 5 and l2.hit_rate < 50 and dispatch.duration_ns > 1e4
  long: dispatch.duration_ns > 20 * HIT
  idle: max(l2.hit_rate, 100 * 1500 / dispatch.duration_ns)
  cycles: max(dispatch.duration_ns * $clock / 1000, HIT)
metrics:
  my.limit: {title: T, about: A., unit: gb_per_s, value: 5300}
  my.share: {title: T, about: A., unit: percent, value: 100 * l2.bandwidth / my.limit}
  my.misses: {title: T, about: A., unit: percent, value: 100 - l2.hit_rate}
  my.odd: {title: T, about: A., unit: other, value: HIT * dispatch.duration_ns}",
        &[],
    );
}

#[test]
fn counters_that_fit_no_slot_are_found() {
    finds("counters: {blocks: {^NEW: {counters: [A]}}}", &["no slots, so A fits no pass"]);
    finds("counters: {accumulators: {^SUM: LEVEL}}", &["takes 2 slots, and block ONE has 1"]);
    finds("counters: {accumulators: {SUM: ^LEVL}, events: {^HITS: 3}}", &["`LEVEL`?", "`HIT`?"]);
    finds("counters: {blocks: {ONE: {counters: [^HIT, ^A_sum]}}}", &["in the blocks L2 and ONE", "without `_sum`"]);
    finds("metrics: {my.old: {title: T, about: A., unit: requests, value: 2 * ^OLD}}", &["`recorded_only`"]);
    finds("metrics: {l2.hits: {value: 'either(OLD, HIT)'}}", &[]);
    finds(
        "sets: {^all: {about: A., metrics: [l2.hit_rate, l2.bandwidth]}}",
        &["needs 3 slots of block L2, which has 2"],
    );
}

#[test]
fn layout_faults_are_found() {
    finds(
        "memory_chart:
  blocks:
    ^l3: {title: L3, column: 1, values: {Hits: ^l2.hitz}}
    hbm: {title: HBM, column: 3, values: {Hits: ^lane.hits}}
  links:
    a: {from: cu, to: ^hmb}
    ^b: {from: l2, to: hbm}
stall_tree:
  top: {title: T, block: ^l4}",
        &[
            "same name or place",
            "`l2.hits`?",
            "varies along lane",
            "unknown block",
            "next column",
            "unknown block `l4`",
        ],
    );
    finds("memory_chart: {blocks: {x: {title: X, ^colum: 2}}}", &["`column`?"]);
    finds("tables: {2.1: {add: [^lane.hits]}, ^7.1: {title: T, columns: [avg]}}", &["`each: lane`", "panel 7"]);
    finds("tables: {^2.1: {each: lane, metric: lane.hits}}", &["both `each` and rows"]);
}

const CASE: &str = "tests:
  three of four hit:
    facts: {clock: 1000}
    dispatch: {duration_ns: 20}
    counters: {HIT: [1, 2], MISS_sum: 1, READ: 2 * 5}
";

#[test]
fn a_test_passes_on_the_values_that_arithmetic_gives() {
    let expected =
        "l2.hit_rate: 100 * 3 / 4, l2.bandwidth: {value: 32, peak: 64, percent_of_peak: 50}, 'lane.hits[1]': 2";
    finds(&format!("{CASE}    expect: {{{expected}, $lanes: 2, l2.hits: 3}}"), &[]);
    finds(&format!("{CASE}    normalization: per_read\n    tolerance: 4%\n    expect: {{l2.hits: 0.31}}"), &[]);
    finds("tests: {idle: {counters: {HIT: 0, MISS: 0}, expect: {l2.hit_rate: N/A, $clock: N/A}}}", &[]);
}

#[test]
fn a_test_that_fails_shows_the_arithmetic() {
    finds(
        &format!(
            "{CASE}    expect:\n      ^l2.hit_rate: 75.001\n      ^l2.bandwidth: {{peak: 1}}\n      ^l2.hits: N/A"
        ),
        &["l2.hit_rate is 75 (100 * 3 / 4), not 75.001", "the peak of l2.bandwidth is 64, not 1", "not N/A"],
    );
    finds("tests: {t: {counters: {HIT: 1}, expect: {^l2.hit_rate: 0}}}", &["N/A (MISS was not collected), not 0"]);
}

#[test]
fn a_test_that_could_not_fail_is_refused() {
    finds("tests: {t: {^expect: {}}}", &["expects no value"]);
    finds("tests: {t: {arch: ^gfx2, expect: {l2.hits: 1}}}", &["unknown architecture"]);
    finds("tests: {t: {counters: {^HITS: 1}, expect: {l2.hits: N/A}}}", &["`HIT`?"]);
    finds("tests: {t: {counters: {HIT: 1}, expect: {^l2.hits: HIT}}}", &["gives no number"]);
    finds("tests: {t: {counters: {HIT: 1, ^HIT_sum: 2}, expect: {l2.hits: 1}}}", &["given twice"]);
}

#[test]
fn no_cut_or_swap_in_a_pack_makes_the_check_panic() {
    let text = format!("{PARENT}{CASE}    expect: {{l2.hits: 3}}").replace("name: parent\n", "");
    let mut faulty = 0;
    for at in (0..text.len() - 9).step_by(7) {
        let insert = ["", "é", "\n", "*a ", "[", "{", "'", ": ", "-", "#", "0"][at % 11];
        let mutant = format!("{}{insert}{}", &text[..at], &text[at + at % 5..]);
        faulty += usize::from(!faults_of("name: parent", &mutant).is_empty());
    }
    assert!(faulty > 100 && faults_of("name: parent", &text).is_empty(), "{faulty}");
}

#[test]
fn a_class_that_could_not_work_and_an_unknown_power_level_are_found() {
    finds(
        "instructions:
  load: {match: load, raises: [loads]}
  wait: {match: 'wait (.*)', waits: [^laods]}
  branch: {^match: branch, target: {bits: 16, unit_bytes: 4, from_bytes: 4}}
kernel_names: {mine: {^match: 'a(', family: mine}}
power_levels: [^stable_std]",
        &["Did you mean `loads`?", "first group", "unclosed group", "unknown power level"],
    );
    finds("instructions: {^wait: {match: (a), waits: [{counter: a, shift: 30, bits: 6}]}}", &["32 bits"]);
    finds("metrics: {^l2.hits: {value: 1, required: true}}", &["is `required`"]);
}
