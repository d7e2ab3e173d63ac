//! Decides which rules apply to a kernel, and which must be withheld because the data cannot bear them.

use rpc_plugin_api::advice::{Premise, Rule, RuleKind, RuleTest};
use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::surveys::{CounterRange, PassRange, SlowestLaunch, Survey};
use rpc_plugin_api::values::{Missing, MissingKind, Value};

use crate::readings::Readings;
use crate::timing;

/// A rule whose test holds.
pub struct Applied<'a> {
    pub rule: &'a Rule,
    pub weight: Option<f64>,
    /// The counter that made a comparison of passes apply.
    pub counter: Option<&'a CounterRange>,
}

pub enum Verdict<'a> {
    Bound(&'a Rule),
    /// The one that applies rests on a broken premise.
    Withheld(Premise),
    Unknown {
        reason: String,
        /// Another profile would give what is missing.
        lacks_counters: bool,
    },
}

pub struct Review<'a> {
    pub kernel: &'a Kernel,
    /// Whose code it is, if it is not the application's to tune.
    pub owner: Option<String>,
    pub verdict: Verdict<'a>,
    pub failed_checks: Vec<Applied<'a>>,
    pub wild_launch: Option<&'a SlowestLaunch>,
    pub uneven_passes: Option<&'a PassRange>,
    pub advice: Vec<Applied<'a>>,
    /// Verdicts and advice that apply, but rest on a broken premise.
    pub withheld: Vec<&'a Rule>,
    pub broken: Vec<Premise>,
    /// Advice whose test has no value, with the reason.
    pub unchecked: Vec<(&'a Rule, String)>,
}

fn broken_premise(rule: &Rule, broken: &[Premise]) -> Option<Premise> {
    rule.rests_on.iter().copied().find(|premise| broken.contains(premise))
}

fn apply<'a>(rule: &'a Rule, rank: u32, survey: Option<&'a Survey>, readings: &Readings) -> Option<Applied<'a>> {
    let counter = match &rule.test {
        RuleTest::Metric(test) => readings.number(rank, test).filter(|holds| *holds != 0.0).map(|_| None)?,
        RuleTest::AcrossPasses(comparison) => {
            Some(survey?.counters.iter().find(|CounterRange { counter, range }| {
                comparison.counters.contains(counter) && range.high.mean > comparison.ratio * range.low.mean
            })?)
        }
    };
    Some(Applied { rule, weight: rule.weight.as_ref().and_then(|weight| readings.number(rank, weight)), counter })
}

fn why_untested<'r>(rule: &Rule, rank: u32, readings: &'r Readings) -> Option<&'r Missing> {
    let RuleTest::Metric(test) = &rule.test else { return None };
    match &readings.cell(rank, test)?.value {
        Value::Missing(missing) => Some(missing),
        _ => None,
    }
}

fn unknown<'a>(rules: &[Rule], rank: u32, readings: &Readings) -> Verdict<'a> {
    let mut verdicts = rules.iter().filter(|rule| rule.kind == RuleKind::Verdict);
    let missing = verdicts.find_map(|rule| why_untested(rule, rank, readings));
    Verdict::Unknown {
        reason: missing.map_or("none of the pack's applies", |missing| &missing.reason).to_owned(),
        lacks_counters: missing.is_some_and(|missing| missing.kind == MissingKind::NotCollected),
    }
}

impl<'a> Review<'a> {
    pub fn new(
        kernel: &'a Kernel,
        owner: Option<String>,
        survey: Option<&'a Survey>,
        rules: &'a [Rule],
        readings: &Readings,
    ) -> Self {
        let applying = |kind| {
            let of_kind = rules.iter().filter(move |rule| rule.kind == kind);
            of_kind.filter_map(move |rule| apply(rule, kernel.rank, survey, readings))
        };
        let wild_launch = survey.and_then(|survey| timing::wild_launch(kernel, survey));
        let uneven_passes = survey.and_then(timing::uneven_passes);
        let observed = [
            (Premise::Grid, survey.is_some_and(|survey| survey.grids_differ)),
            (Premise::Resources, survey.is_some_and(|survey| survey.resources_differ)),
            (Premise::Durations, wild_launch.is_some()),
            (Premise::Cycles, uneven_passes.is_some()),
        ];
        let mut broken: Vec<Premise> = observed.iter().filter(|(_, is)| *is).map(|(premise, _)| *premise).collect();
        let mut failed_checks = Vec::new();
        for check in applying(RuleKind::DataCheck) {
            if broken_premise(check.rule, &broken).is_none() {
                broken.extend(&check.rule.weakens);
                failed_checks.push(check);
            }
        }

        let (mut advice, mut withheld) = (Vec::new(), Vec::new());
        for applied in applying(RuleKind::Advice).filter(|_| owner.is_none()) {
            match broken_premise(applied.rule, &broken) {
                Some(_) => withheld.push(applied.rule),
                None if applied.weight.is_some_and(|gain| gain < applied.rule.least_gain) => {}
                None => advice.push(applied),
            }
        }
        let (mut best, mut doubt) = (None::<Applied>, None);
        for applied in applying(RuleKind::Verdict) {
            match broken_premise(applied.rule, &broken) {
                Some(premise) => {
                    doubt = doubt.or(Some(premise));
                    withheld.push(applied.rule);
                }
                None if best.as_ref().is_none_or(|best| applied.weight > best.weight) => best = Some(applied),
                None => {}
            }
        }
        let verdict = match (best, doubt) {
            (Some(best), _) => Verdict::Bound(best.rule),
            (None, Some(premise)) => Verdict::Withheld(premise),
            (None, None) => unknown(rules, kernel.rank, readings),
        };
        let all_advice = rules.iter().filter(|rule| rule.kind == RuleKind::Advice);
        let unchecked = all_advice
            .filter_map(|rule| Some((rule, why_untested(rule, kernel.rank, readings)?.reason.clone())))
            .collect();
        Self { kernel, owner, verdict, failed_checks, wild_launch, uneven_passes, advice, withheld, broken, unchecked }
    }

    /// The rules whose texts and evidence will be shown.
    pub fn reported(&self) -> impl Iterator<Item = &'a Rule> {
        let verdict = if let Verdict::Bound(rule) = self.verdict { Some(rule) } else { None };
        self.failed_checks.iter().chain(&self.advice).map(|applied| applied.rule).chain(verdict)
    }
}
