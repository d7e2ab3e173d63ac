//! Decides which rules apply to a kernel, and which must be withheld because the data cannot bear them.
//!
//! Checks of the data look at the whole kernel. Verdicts and advice are tested on each of its launch shapes, and weigh
//! as much as the shapes to which they apply.

use rpc_plugin_api::advice::{Premise, Rule, RuleKind, RuleTest};
use rpc_plugin_api::classes::KernelTraits;
use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::surveys::{CounterRange, PassRange, SlowestLaunch, Survey};
use rpc_plugin_api::values::{Missing, MissingKind, Value};

use crate::launches::{Launches, Readings};
use crate::timing;

/// A rule whose test holds.
pub struct Applied<'a> {
    pub rule: &'a Rule,
    /// Those for which it holds, the greatest share first. Never empty.
    pub launches: Vec<Launches<'a>>,
    /// The counter that made a comparison of passes apply.
    pub counter: Option<&'a CounterRange>,
}

pub enum Verdict<'a> {
    Bound(Applied<'a>),
    /// The one that applies rests on a broken premise.
    Withheld(Premise),
    Unknown {
        reason: String,
        /// Another profile would give what is missing.
        lacks_counters: bool,
    },
}

/// What a kernel's name tells of its code.
pub struct Origin {
    /// Whose code it is, if it is not the application's to tune.
    pub owner: Option<String>,
    /// The library that tunes it, unless the user has asked about this kernel alone.
    pub library: Option<String>,
    pub language: Option<String>,
    /// It waits for other GPUs, which neither its grid nor its counters show.
    pub is_collective: bool,
}

pub struct Review<'a> {
    pub kernel: &'a Kernel,
    pub origin: Origin,
    pub whole: Launches<'a>,
    /// 0 where it was judged as a whole.
    pub shape_count: usize,
    pub verdict: Verdict<'a>,
    /// The verdicts of its other shapes, the greatest share first.
    pub other_verdicts: Vec<Applied<'a>>,
    /// A verdict could not be tested for lack of counters.
    pub is_partly_counted: bool,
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

impl Origin {
    pub fn new(traits: KernelTraits, is_alone: bool) -> Self {
        let property = |name| traits.properties.iter().find(|it| it.name == name).map(|it| it.value.clone());
        let (library, language) = (property("library").filter(|_| !is_alone), property("language"));
        let is_collective = traits.is_of(KernelTraits::COMMUNICATION);
        Self { owner: traits.owner, library, language, is_collective }
    }
}

impl<'a> Applied<'a> {
    /// The launches whose figures are shown.
    pub fn main(&self) -> Launches<'a> {
        self.launches[0]
    }

    pub fn share(&self) -> f64 {
        self.launches.iter().map(|launches| launches.share).sum()
    }

    /// The bound, in percent of the whole kernel's time.
    pub fn gain(&self) -> Option<f64> {
        self.launches.iter().map(|it| Some(it.share * weight(self.rule, it)?.clamp(0.0, 100.0))).sum()
    }

    pub fn likely_gain(&self) -> Option<f64> {
        let metric = self.rule.likely_metric()?;
        let likely = |it: &Launches| Some(it.number(&metric)?.min(weight(self.rule, it)?).clamp(0.0, 100.0));
        self.launches.iter().map(|it| Some(it.share * likely(it)?)).sum()
    }
}

fn weight(rule: &Rule, launches: &Launches) -> Option<f64> {
    launches.number(rule.weight.as_ref()?)
}

fn broken_premise(rule: &Rule, broken: &[Premise]) -> Option<Premise> {
    rule.rests_on.iter().copied().find(|premise| broken.contains(premise))
}

fn apply<'a>(rule: &'a Rule, parts: &[Launches<'a>], survey: Option<&'a Survey>) -> Option<Applied<'a>> {
    let (launches, counter): (Vec<_>, _) = match &rule.test {
        RuleTest::Metric(test) => {
            let holds = |launches: &&Launches| launches.number(test).is_some_and(|holds| holds != 0.0);
            (parts.iter().filter(holds).copied().collect(), None)
        }
        RuleTest::AcrossPasses(comparison) => {
            let differs = |CounterRange { counter, range }: &&CounterRange| {
                comparison.counters.contains(counter) && range.high.mean > comparison.ratio * range.low.mean
            };
            (parts.to_vec(), Some(survey?.counters.iter().find(differs)?))
        }
    };
    (!launches.is_empty()).then_some(Applied { rule, launches, counter })
}

fn why_untested(rule: &Rule, launches: &Launches) -> Option<Missing> {
    let RuleTest::Metric(test) = &rule.test else { return None };
    match launches.cell(test)?.value {
        Value::Missing(missing) => Some(missing),
        _ => None,
    }
}

/// Gives each of `parts` to the heaviest of the verdicts that apply to it. The greatest share comes first.
fn standing<'a>(mut applying: Vec<Applied<'a>>, parts: &[Launches<'a>]) -> Vec<Applied<'a>> {
    let winner = |part: &Launches| {
        let rivals = applying.iter().filter(|it| it.launches.iter().any(|launches| launches.shape() == part.shape()));
        rivals.map(|it| it.rule).reduce(|best, rule| if weight(rule, part) > weight(best, part) { rule } else { best })
    };
    let winners: Vec<_> = parts.iter().map(|part| (*part, winner(part))).collect();
    for applied in &mut applying {
        let won = winners.iter().filter(|(_, winner)| winner.is_some_and(|rule| rule.name == applied.rule.name));
        applied.launches = won.map(|(part, _)| *part).collect();
    }
    applying.retain(|applied| !applied.launches.is_empty());
    applying.sort_by(|a, b| b.share().total_cmp(&a.share()));
    applying
}

/// Launches of one shape can still differ in their registers, if several kernels have the same name.
fn shapes_explain_resources(shapes: &[Launches]) -> bool {
    let resources = |launches: &Launches| launches.shape().map(|shape| (shape.workgroup_size, shape.lds_bytes));
    shapes.iter().any(|shape| resources(shape) != resources(&shapes[0]))
}

impl<'a> Review<'a> {
    pub fn new(
        kernel: &'a Kernel,
        origin: Origin,
        survey: Option<&'a Survey>,
        rules: &'a [Rule],
        readings: &'a Readings,
    ) -> Self {
        let (whole, shapes) = (readings.whole(kernel), readings.shapes(kernel));
        let parts = if shapes.is_empty() { vec![whole] } else { shapes.clone() };
        let of_kind = |kind| rules.iter().filter(move |rule| rule.kind == kind);
        let wild_launch = survey.and_then(|survey| timing::wild_launch(kernel, survey));
        let uneven_passes = survey.and_then(timing::uneven_passes);
        let observed = [
            (Premise::Grid, survey.is_some_and(|survey| survey.grids_differ)),
            (Premise::Resources, survey.is_some_and(|survey| survey.resources_differ)),
            (Premise::Durations, wild_launch.is_some()),
            (Premise::Cycles, uneven_passes.is_some()),
        ];
        let mut broken: Vec<Premise> = observed.iter().filter(|(_, is)| *is).map(|(premise, _)| *premise).collect();
        let (mut failed_checks, mut weakened) = (Vec::new(), Vec::new());
        for check in of_kind(RuleKind::DataCheck).filter_map(|rule| apply(rule, &[whole], survey)) {
            if broken_premise(check.rule, &broken).or(broken_premise(check.rule, &weakened)).is_none() {
                weakened.extend(&check.rule.weakens);
                failed_checks.push(check);
            }
        }
        broken.retain(|premise| match premise {
            Premise::Grid => shapes.is_empty(),
            Premise::Resources => !shapes_explain_resources(&shapes),
            _ => true,
        });
        broken.extend(weakened);

        let applying = |kind| of_kind(kind).filter_map(|rule| apply(rule, &parts, survey));
        let is_borne = |applied: &Applied| broken_premise(applied.rule, &broken).is_none();
        let is_tunable = origin.owner.is_none() && origin.library.is_none();
        let (mut advice, unborne): (Vec<_>, Vec<_>) =
            applying(RuleKind::Advice).filter(|_| is_tunable).partition(is_borne);
        advice.retain(|applied| applied.gain().is_none_or(|gain| gain >= applied.rule.least_gain));
        let (verdicts, doubted): (Vec<_>, Vec<_>) =
            applying(RuleKind::Verdict).filter(|_| !origin.is_collective).partition(is_borne);
        let withheld = unborne.iter().chain(&doubted).map(|applied| applied.rule).collect();

        let mut other_verdicts = standing(verdicts, &parts);
        let unjudged = 1.0 - other_verdicts.iter().map(Applied::share).sum::<f64>();
        let missing = of_kind(RuleKind::Verdict).find_map(|rule| why_untested(rule, &parts[0]));
        let is_partly_counted = missing.as_ref().is_some_and(|missing| missing.kind == MissingKind::NotCollected);
        let verdict = match doubted.iter().find_map(|applied| broken_premise(applied.rule, &broken)) {
            _ if other_verdicts.first().is_some_and(|first| first.share() >= unjudged) => {
                Verdict::Bound(other_verdicts.remove(0))
            }
            _ if origin.is_collective => {
                Verdict::Unknown { reason: "its time includes waiting for other GPUs".into(), lacks_counters: false }
            }
            Some(premise) => Verdict::Withheld(premise),
            None => Verdict::Unknown {
                reason: missing.map_or("none of the pack's applies".into(), |missing| missing.reason),
                lacks_counters: is_partly_counted,
            },
        };
        let unchecked =
            of_kind(RuleKind::Advice).filter_map(|rule| Some((rule, why_untested(rule, &parts[0])?.reason)));
        Self {
            kernel,
            origin,
            whole,
            shape_count: shapes.len(),
            verdict,
            other_verdicts,
            is_partly_counted,
            failed_checks,
            wild_launch,
            uneven_passes,
            advice,
            withheld,
            broken,
            unchecked: unchecked.collect(),
        }
    }
}
