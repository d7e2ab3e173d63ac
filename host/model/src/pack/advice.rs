//! Rules that find faults in kernels and in their data.

use serde::Serialize;

/// Something that conclusions take for granted, and that a recording can fail to give.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Premise {
    /// The counters counted this kernel's work, and the same work in every pass.
    Counters,
    /// The counted cycles are those of the kernel.
    Cycles,
    CacheCounts,
    Accumulators,
    /// The mean duration stands for the kernel's launches.
    Durations,
    /// All launches have one grid size.
    Grid,
    /// All launches have one workgroup size, and the same registers and LDS.
    Resources,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum RuleKind {
    DataCheck,
    Verdict,
    Advice,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PassComparison {
    pub counters: Vec<String>,
    pub ratio: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum RuleTest {
    /// A metric that is not 0 where the rule applies.
    Metric(String),
    /// One of these counters is so many times greater in one pass than in another.
    AcrossPasses(PassComparison),
}

/// In the texts, `{name}` stands for the value of that metric.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rule {
    /// The stable name, then perhaps `/` and a word that tells its variants apart.
    pub name: String,
    pub kind: RuleKind,
    pub test: RuleTest,
    /// A metric. Of advice, the most that it can save, in percent of the kernel's time. Of the verdicts that apply,
    /// the one with the greatest stands.
    pub weight: Option<String>,
    /// Advice that is known to save less is not given.
    pub least_gain: f64,
    pub title: String,
    pub detail: String,
    /// The reasoning behind the gain.
    pub model: String,
    pub remedy: Option<String>,
    pub evidence: Vec<String>,
    pub rests_on: Vec<Premise>,
    pub weakens: Vec<Premise>,
    /// The tables to read next, as `-b` takes them.
    pub blocks: Vec<String>,
    pub sources: Vec<String>,
}

/// After the name of a gain's metric, this names the metric of the likely gain. The frozen rule has no field for it.
pub const LIKELY_SUFFIX: &str = "_likely";

/// The metric of the bound, if this is the metric of a likely gain.
pub fn bound_of_likely(metric: &str) -> Option<&str> {
    metric.strip_suffix(LIKELY_SUFFIX).filter(|bound| bound.starts_with("rule."))
}

impl Rule {
    /// The name without its variant.
    pub fn stable_name(&self) -> &str {
        self.name.split_once('/').map_or(&self.name, |(name, _)| name)
    }

    /// The metrics that decide whether it applies, and how much it matters.
    pub fn deciding_metrics(&self) -> impl Iterator<Item = &str> {
        let test = if let RuleTest::Metric(metric) = &self.test { Some(metric.as_str()) } else { None };
        test.into_iter().chain(self.weight.as_deref())
    }

    /// The metrics of its evidence, and those that its texts name in braces.
    pub fn shown_metrics(&self) -> impl Iterator<Item = &str> {
        let texts = [&self.title, &self.detail, &self.model].into_iter().chain(&self.remedy);
        let named = texts.flat_map(|text| text.split('{').skip(1)).filter_map(|rest| Some(rest.split_once('}')?.0));
        self.evidence.iter().map(String::as_str).chain(named)
    }

    pub fn metrics(&self) -> impl Iterator<Item = &str> {
        self.deciding_metrics().chain(self.shown_metrics())
    }
}
