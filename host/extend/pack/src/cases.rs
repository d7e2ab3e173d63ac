//! A pack's own test cases. They stay in its YAML, and no component carries them.

use rpc_model::Shape;

/// One dispatch, and what the pack must make of it. Every number is text, since it may be arithmetic.
#[derive(Debug, Clone)]
pub struct TestCase {
    pub name: String,
    /// None: it holds for each architecture that the pack has a part in.
    pub arch: Option<String>,
    pub facts: Vec<GivenFact>,
    pub duration_ns: Option<f64>,
    pub shape: Shape,
    pub counters: Vec<GivenCounter>,
    pub normalization: Option<String>,
    /// In percent of the expected value.
    pub tolerance: f64,
    pub expectations: Vec<Expectation>,
}

#[derive(Debug, Clone)]
pub struct GivenFact {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct GivenCounter {
    pub name: String,
    pub counts: Counts,
}

#[derive(Debug, Clone)]
pub enum Counts {
    Total(String),
    ByInstance(Vec<String>),
}

#[derive(Debug, Clone)]
pub struct Expectation {
    /// A metric, `metric[index]` or `$fact`.
    pub subject: String,
    pub value: Option<String>,
    pub peak: Option<String>,
    pub percent_of_peak: Option<String>,
}
