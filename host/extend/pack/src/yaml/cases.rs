//! The YAML form of a pack's test cases.

use rpc_model::{PackFault, Shape};
use serde::Deserialize;

use super::entries::{Entries, WordOr};
use crate::{Counts, Expectation, GivenCounter, GivenFact, TestCase};

/// In percent: enough for rounding, and for a value written to seven digits.
const USUAL_TOLERANCE: f64 = 1e-4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseEntry {
    arch: Option<String>,
    #[serde(default)]
    facts: Entries<String>,
    #[serde(default)]
    dispatch: DispatchEntry,
    #[serde(default)]
    counters: Entries<CountsEntry>,
    normalization: Option<String>,
    tolerance: Option<super::drift::Percent>,
    expect: Entries<WordOr<ExpectedEntry>>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
struct DispatchEntry {
    duration_ns: Option<f64>,
    grid_size: Option<u64>,
    workgroup_size: Option<u32>,
    lds_bytes: Option<u32>,
    scratch_bytes: Option<u32>,
    arch_vgprs: Option<u32>,
    accum_vgprs: Option<u32>,
    sgprs: Option<u32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a counter takes a number, or a list with one for each instance")]
enum CountsEntry {
    Total(Count),
    ByInstance(Vec<Count>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Count {
    Number(f64),
    Arithmetic(String),
}

impl From<Count> for String {
    fn from(count: Count) -> Self {
        match count {
            Count::Number(number) => number.to_string(),
            Count::Arithmetic(text) => text,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExpectedEntry {
    value: Option<String>,
    peak: Option<String>,
    percent_of_peak: Option<String>,
}

fn expectation(subject: String, entry: WordOr<ExpectedEntry>) -> Expectation {
    match entry {
        WordOr::Word(value) => Expectation { subject, value: Some(value), peak: None, percent_of_peak: None },
        WordOr::Mapping(ExpectedEntry { value, peak, percent_of_peak }) => {
            Expectation { subject, value, peak, percent_of_peak }
        }
    }
}

fn counter(name: String, entry: CountsEntry) -> GivenCounter {
    let counts = match entry {
        CountsEntry::Total(count) => Counts::Total(count.into()),
        CountsEntry::ByInstance(counts) => Counts::ByInstance(counts.into_iter().map(String::from).collect()),
    };
    GivenCounter { name, counts }
}

pub fn case(name: String, entry: CaseEntry) -> Result<TestCase, PackFault> {
    let expectations = entry.expect.map(expectation);
    let is_empty = |it: &Expectation| it.value.is_none() && it.peak.is_none() && it.percent_of_peak.is_none();
    if expectations.is_empty() || expectations.iter().any(is_empty) {
        return Err(PackFault::new("the test expects no value", "Give each metric its value.").under(&["expect"]));
    }
    let tolerance = entry.tolerance.map_or(USUAL_TOLERANCE, |percent| percent.0);
    if !(0.0..100.0).contains(&tolerance) {
        return Err(PackFault::new("it is no percentage below 100", "Give one such as 0.5.").under(&["tolerance"]));
    }
    let DispatchEntry {
        duration_ns,
        grid_size,
        workgroup_size,
        lds_bytes,
        scratch_bytes,
        arch_vgprs,
        accum_vgprs,
        sgprs,
    } = entry.dispatch;
    Ok(TestCase {
        name,
        arch: entry.arch,
        facts: entry.facts.map(|name, text| GivenFact { name, text }),
        duration_ns: duration_ns.filter(|duration| duration.is_finite()),
        shape: Shape { grid_size, workgroup_size, lds_bytes, scratch_bytes, arch_vgprs, accum_vgprs, sgprs },
        counters: entry.counters.map(counter),
        normalization: entry.normalization,
        tolerance,
        expectations,
    })
}
