//! Reading a pack's rules and causes.

use crate::advice::{Rule, RuleKind, RuleTest};
use crate::drift::Cause;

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

    /// The metric of what advice is likely to save. A pack need not define it.
    pub fn likely_metric(&self) -> Option<String> {
        self.weight.as_ref().filter(|_| self.kind == RuleKind::Advice).map(|bound| format!("{bound}_likely"))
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

impl Cause {
    /// The metric of the nanoseconds that it can account for. A pack need not define it.
    pub fn time_metric(&self) -> String {
        format!("cause.{}", self.metric.replace('.', "_"))
    }
}
