//! The checks as findings: the verdict on all of them, then failures, warnings and passes.

use std::collections::{BTreeMap, BTreeSet};

use rpc_changes::{Change, Display, Pair, Run, explain, finding};
use rpc_plugin_api::data::{Kernel, MetricInfo, Settings};
use rpc_plugin_api::drift::Limit;
use rpc_plugin_api::text::counted;
use rpc_plugin_api::views::{Body, Finding, FindingKind, View};
use rpc_plugin_api::{KERNEL_DURATION, Result};

use crate::judge::{Checked, Verdict};
use crate::step::Step;
use crate::totals::{KERNEL_LAUNCHES, Total};

const NAMES_LISTED: usize = 5;
const CODE: &str = "code";
/// A metric, and the finding of `code` that has the source lines behind it.
const LINES_OF_METRICS: [(&str, &str); 3] = [
    ("launch.scratch_bytes", "scratch-lines"),
    ("code.vgpr_spills", "register-lines"),
    ("code.waves_per_simd", "register-lines"),
];

pub struct Results<'a> {
    pub old: &'a Run<'a>,
    pub new: &'a Run<'a>,
    pub checks: Vec<Checked<'a>>,
    /// All GPU time, then all launches.
    pub totals: [Total<'a>; 2],
    pub step: Option<Step>,
    /// Guarded kernels that the new run lacks.
    pub vanished: Vec<&'a Kernel>,
    pub appeared: &'a [&'a Kernel],
    /// Metrics that the baseline lacks for some kernel, each with a reason.
    pub unguarded: BTreeMap<&'a str, String>,
}

fn view(title: String, found: Finding) -> View {
    let rank = found.kernel.as_ref().map_or(String::new(), |kernel| format!(".{}", kernel.rank));
    View::new(format!("check{rank}.{}", found.rule), title, "Drift Check", Body::Finding(found))
}

fn moved(change: Change) -> String {
    let verb = if change.absolute() > 0.0 { "rose" } else { "fell" };
    match change.percent() {
        Some(0.0) => "is the same".into(),
        Some(percent) => format!("{verb} by {:.1}%", percent.abs()),
        None => format!("{verb} from 0"),
    }
}

impl Results<'_> {
    pub fn views(&self, settings: &Settings) -> Result<Vec<View>> {
        let slowed = self.checks.iter().filter_map(|check| match check.verdict {
            Verdict::Drift(change) | Verdict::MedianDrift(change) if check.metric.name == KERNEL_DURATION => {
                Some((check.pair, change))
            }
            _ => None,
        });
        let slowed: Vec<_> = slowed.collect();
        let ranks = slowed.iter().map(|(pair, _)| pair.old.rank);
        let explanations: BTreeMap<_, _> = ranks.zip(explain(self.old, self.new, &slowed)?).collect();

        let mut views = vec![View { summary: true, ..self.overall() }];
        let display = Display(settings);
        views.extend(self.step.iter().map(|step| the_step(step, &display)));
        views.extend(self.totals.iter().filter_map(|total| one_total(total, &display)));
        views.extend(self.vanished.iter().map(|kernel| {
            let detail = format!("The baseline launched it {}.", counted(kernel.count, "time"));
            let advice =
                Some("If it was renamed, pass --pair OLD=NEW. If it is gone for good, renew the baseline.".into());
            let found = Finding { advice, ..finding("missing-kernel", FindingKind::FailedCheck, Some(kernel), detail) };
            view(format!("{} is missing", kernel.short_name), found)
        }));
        views.extend(self.other_counts());
        let (failed, passed): (Vec<_>, Vec<_>) = self.checks.iter().partition(|check| check.verdict.fails());
        for check in failed.into_iter().chain(passed) {
            let (title, mut found) =
                one_check(check.metric, check.limit, &check.verdict, Some(check.pair.new), &display);
            let title = format!("{}: {title}", check.pair.label());
            if let Some(explanation) = explanations.get(&check.pair.old.rank).filter(|_| found.rule == KERNEL_DURATION)
            {
                found.detail += &format!(" {}", explanation.sentence());
                let causes = explanation.causes.iter();
                found.evidence.extend(causes.flat_map(|cause| display.before_and_after(&cause.metric, cause.change)));
            }
            if check.verdict.fails() {
                found.detail.extend(self.lines_behind(check).map(|lines| format!(" {lines}")));
            }
            if let Verdict::Noisy(_) = check.verdict {
                let advice = "Launch it more often, leave warm-up out with --dispatch, or set `allow_noise: false`.";
                let (rule, advice) = (format!("noisy.{}", found.rule), Some(advice.to_owned()));
                views.push(view(
                    title.clone(),
                    Finding { rule, kind: FindingKind::DataWarning, advice, ..found.clone() },
                ));
            }
            views.push(view(title, found));
        }
        Ok(views)
    }

    /// What the analysis of the new kernel's code says of a metric, if the kernel was disassembled.
    fn lines_behind(&self, check: &Checked) -> Option<String> {
        let (_, rule) = LINES_OF_METRICS.iter().find(|(metric, _)| *metric == check.metric.name)?;
        let workload = Some(self.new.workload).filter(|workload| workload.code_counts().functions > 0)?;
        workload.results(CODE, Some(check.pair.new.rank)).ok()?.into_iter().find_map(|view| match view.body {
            Body::Finding(found) if found.rule == *rule && !found.detail.is_empty() => Some(found.detail),
            _ => None,
        })
    }

    fn other_counts(&self) -> Vec<View> {
        let pairs: BTreeMap<_, _> = self.checks.iter().map(|check| (check.pair.old.rank, check.pair)).collect();
        let counted_checks = self.checks.iter().filter(|check| check.metric.name == KERNEL_LAUNCHES);
        let guarded: BTreeSet<_> = counted_checks.map(|check| check.pair.old.rank).collect();
        let warn = |pair: Pair| {
            let detail = match self.totals[0].limit {
                Some(_) => "Its limits are on the mean dispatch, so only the limit on all GPU time guards the rest.",
                None => "Its limits are on the mean dispatch, so its total time is not guarded.",
            };
            let (now, was) = (counted(pair.new.count, "time"), pair.old.count);
            let title = format!("{} was launched {now}, and in the baseline {was}", pair.label());
            view(title, finding("launch-count", FindingKind::DataWarning, Some(pair.new), detail.to_owned()))
        };
        pairs
            .into_values()
            .filter(|pair| pair.new.count > pair.old.count && !guarded.contains(&pair.old.rank))
            .map(warn)
            .collect()
    }

    fn overall(&self) -> View {
        let of_totals: Vec<_> = self.totals.iter().filter_map(Total::verdict).collect();
        let of_step = self.step.as_ref().map(|step| &step.verdict);
        let verdicts = || self.checks.iter().map(|check| &check.verdict).chain(&of_totals).chain(of_step);
        let total = verdicts().count() + self.vanished.len();
        let failed = verdicts().filter(|verdict| verdict.fails()).count() + self.vanished.len();
        let noisy = self.checks.iter().filter(|check| matches!(check.verdict, Verdict::Noisy(_))).count();
        let (kind, mut title) = match (total, failed) {
            (0, _) => (FindingKind::FailedCheck, "Nothing could be compared, which is no pass".to_owned()),
            (_, 0) => (FindingKind::PassedCheck, format!("Within bounds: {} passed", counted(total, "check"))),
            _ => (FindingKind::FailedCheck, format!("Drift: {failed} of {} failed", counted(total, "check"))),
        };
        let mut detail = format!("{} was held against the baseline {}.", self.new.info.path, self.old.info.path);
        if noisy > 0 {
            detail += &format!(" {} passed only because of noise.", counted(noisy, "check"));
        }
        let (gpu_time, mut found) = (&self.totals[0], finding("drift", kind, None, detail));
        if let Some(percent) = gpu_time.unguarded_growth() {
            title += &format!(
                ", {} total GPU time grew by {percent:.1}% and is not guarded",
                if failed == 0 { "but" } else { "and" }
            );
            found.advice = Some("Pass --total PERCENT to guard it.".into());
        }
        let mut overall = view(title, found);
        if let Some((first, reason)) = self.unguarded.first_key_value() {
            let names = self.unguarded.keys().copied().collect::<Vec<_>>().join(", ");
            overall.notes.push(format!("Not guarded where the baseline has no value: {names} ({first}: {reason})."));
        }
        if !self.appeared.is_empty() {
            let names: Vec<_> = self.appeared.iter().take(NAMES_LISTED).map(|it| it.short_name.as_str()).collect();
            let (count, more) =
                (counted(self.appeared.len(), "kernel"), if self.appeared.len() > names.len() { ", …" } else { "" });
            let standing = if of_totals.is_empty() { "Not guarded" } else { "Without limits of their own" };
            overall.notes.push(format!(
                "{standing}, as the selected baseline lacks them: {count} ({}{more}).",
                names.join(", ")
            ));
        }
        overall
    }
}

fn the_step(step: &Step, display: &Display) -> View {
    let (title, mut found) = one_check(&step.metric, step.limit, &step.verdict, None, display);
    found.sources.push(format!("{} = the duration of the typical step", step.metric.title));
    if step.verdict.fails() {
        for (part, time) in &step.increases {
            let added = display.evidence(&step.metric, format!("{part} added"), *time);
            found.cite(added, "its time in the new run's typical step, less that in the baseline's");
        }
    }
    view(title, found)
}

/// None if it is not guarded.
fn one_total(total: &Total, display: &Display) -> Option<View> {
    let verdict = total.verdict()?;
    let (title, mut found) = one_check(&total.metric, total.limit?, &verdict, None, display);
    found.sources.push(format!("{} = the sum over the kernels", total.metric.title));
    if matches!(verdict, Verdict::Drift(change) if change.absolute() > 0.0) {
        for added in total.largest_increases(display) {
            found.cite(added, "its part of the new run's total, less its part of the baseline's");
        }
    }
    if total.left_out > 0 {
        found.detail += &format!(" It leaves out {} without times in the baseline.", counted(total.left_out, "kernel"));
    }
    Some(view(title, found))
}

fn one_check(
    metric: &MetricInfo,
    limit: Limit,
    verdict: &Verdict,
    kernel: Option<&Kernel>,
    display: &Display,
) -> (String, Finding) {
    let kind = if verdict.fails() { FindingKind::FailedCheck } else { FindingKind::PassedCheck };
    let (change, standing) = match verdict {
        Verdict::Missing(reason) => {
            let detail = format!("The baseline has it, and the new run does not: {reason}.");
            return (format!("{} is missing", metric.title), finding(&metric.name, kind, kernel, detail));
        }
        Verdict::Within(change) => (*change, "within its limit"),
        Verdict::Noisy(change) => (*change, "over its limit but within the noise"),
        Verdict::Drift(change) | Verdict::MedianDrift(change) => (*change, "over its limit"),
    };
    let title = if let Verdict::MedianDrift(_) = verdict { "Median time".into() } else { metric.title.clone() };
    let metric = &MetricInfo { title, ..metric.clone() };
    let bounds = [
        limit.relative.map(|percent| format!("{percent}%")),
        limit.absolute.map(|amount| format!("{amount} {}", metric.unit.label).trim_end().to_owned()),
    ];
    let detail =
        format!("The limit is a change of {}.", bounds.into_iter().flatten().collect::<Vec<_>>().join(" and "));
    let mut found = finding(&metric.name, kind, kernel, detail);
    found.evidence.extend(display.before_and_after(metric, change));
    if let Some(noise) = change.noise {
        let derivation = "Student's t for 99% × the standard error of the difference between the two means";
        found.cite(display.evidence(metric, "noise".into(), noise), derivation);
    }
    (format!("{} {}, {standing}", metric.title, moved(change)), found)
}
