//! The metrics that carry a pack's `dispatch_checks`, for which the pack's component has no field of its own.

/// For each formula of a check, its key in the YAML and the family of its metric.
pub const CHECK_WHEN: CheckFormula = CheckFormula { key: "when", family: "dispatch_check" };
pub const CHECK_UNLESS: CheckFormula = CheckFormula { key: "unless_any", family: "dispatch_check_unless" };
pub const CHECK_OUTLIER: CheckFormula = CheckFormula { key: "outlier", family: "dispatch_check_outlier" };
/// Its metric is unavailable, for the reason that the values have which the check takes away.
pub const CHECK_REASON: CheckFormula = CheckFormula { key: "reason", family: "dispatch_check_reason" };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CheckFormula {
    pub key: &'static str,
    family: &'static str,
}

impl CheckFormula {
    pub fn metric(self, check: &str) -> String {
        format!("{}.{check}", self.family)
    }

    /// The formula that a metric carries, and the name of its check.
    pub fn carried_by(metric: &str) -> Option<(Self, &str)> {
        let (family, check) = metric.split_once('.')?;
        Some((
            [CHECK_WHEN, CHECK_UNLESS, CHECK_OUTLIER, CHECK_REASON].into_iter().find(|it| it.family == family)?,
            check,
        ))
    }
}
