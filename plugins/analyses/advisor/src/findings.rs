//! Puts a kernel's review into words, with its evidence and the command for the next step.

use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::advice::{Premise, Rule, RuleKind};
use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::surveys::CounterRange;
use rpc_plugin_api::text::shell_word;
use rpc_plugin_api::values::{Cell, UnitKind};
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, Gain, View};

use crate::languages::advice_for;
use crate::launches::Launches;
use crate::placeholders::brief;
use crate::review::{Applied, Review, Verdict};
use crate::{NAME, placeholders, timing};

const MOST_OTHER_VERDICTS: usize = 2;

pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut distinct: Vec<String> = Vec::new();
    for name in names {
        if !distinct.iter().any(|known| known == name) {
            distinct.push(name.to_owned());
        }
    }
    distinct
}

pub fn view(title: String, finding: Finding) -> View {
    View { summary: true, ..View::new(NAME, title, "Summary", Body::Finding(finding)) }
}

/// What keeps most rules from being checked for any kernel.
pub fn obstacle(has_counters: bool, has_rules: bool) -> Option<View> {
    let (rule, title, detail, command) = match (has_counters, has_rules) {
        (true, true) => return None,
        (true, false) => (
            "no-rules",
            "No rules are known for this GPU, so only times are checked",
            "Its pack has none, or its architecture was not recorded: then pass --specs-correction gpu_arch:ARCH.",
            None,
        ),
        (false, _) => (
            "no-counters",
            "This recording has no counters, so most rules cannot be checked",
            "A verdict, and most advice, need hardware counters.",
            Some("rpc profile --name NAME --top 3 -- APPLICATION".to_owned()),
        ),
    };
    Some(view(title.into(), Finding { command, ..Finding::new(rule, FindingKind::Verdict, detail) }))
}

/// What is wrong when a premise is broken, and the conclusions that this weakens.
fn in_words(premise: Premise) -> (&'static str, &'static str) {
    match premise {
        Premise::Counters => ("its counters cannot be trusted", "every metric of its counters"),
        Premise::Cycles => ("its cycle counts cannot be trusted", "utilizations, occupancy and all else per cycle"),
        Premise::CacheCounts => ("its cache counts disagree", "hit rates and cache traffic"),
        Premise::Accumulators => ("its accumulators are wrong", "latencies and achieved occupancy"),
        Premise::Durations => ("one launch distorts its averages", "its averages, rates and share of GPU time"),
        Premise::Grid => ("its launches have different grids", "what follows from its grid"),
        Premise::Resources => ("its launches have different shapes", "what follows from its registers and LDS"),
    }
}

fn remark(finding: &mut Finding, text: &str) {
    finding.detail = format!("{} {text}", finding.detail).trim_start().to_owned();
}

/// None where the rule was tested on the whole kernel.
fn shapes_in_words(review: &Review, applied: &Applied) -> Option<String> {
    let (main, all) = (applied.main(), review.shape_count);
    let shape = main.shape()?;
    let sizes = [
        shape.grid_size.map(|size| format!("a grid of {size}")),
        shape.workgroup_size.map(|size| format!("workgroups of {size}")),
        shape.lds_bytes.filter(|bytes| *bytes > 0).map(|bytes| format!("{bytes} bytes of LDS")),
    ];
    let sizes: Vec<_> = sizes.into_iter().flatten().collect();
    let sizes = if sizes.is_empty() { "an unknown shape".to_owned() } else { sizes.join(" and ") };
    let extent = match applied.launches.len() {
        count if count == all => format!("all {all} of its launch shapes"),
        count => format!("{count} of its {all} launch shapes, with {}% of its time", brief(100.0 * applied.share())),
    };
    Some(format!("This holds for {extent}. The figures are of {} of its launches, with {sizes}.", main.count()))
}

pub struct Author {
    metrics: BTreeMap<String, MetricInfo>,
    /// The first evidence of each verdict that rests on counters: what is shown where none applies.
    loads: Vec<String>,
    opening: Vec<String>,
    opening_with_filters: Vec<String>,
    depth: Depth,
}

/// How closely the command already looks, so that the next one is never the same.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Overview,
    OneKernel,
    OneKernelWithTables,
}

impl Author {
    pub fn new(workload: &Workload, rules: &[Rule], depth: Depth) -> Self {
        let shown = workload.metrics_named(&distinct(rules.iter().flat_map(Rule::shown_metrics)));
        let verdicts =
            rules.iter().filter(|it| it.kind == RuleKind::Verdict && it.rests_on.contains(&Premise::Counters));
        Self {
            metrics: shown.into_iter().flatten().map(|metric| (metric.name.clone(), metric)).collect(),
            loads: distinct(verdicts.filter_map(|rule| Some(rule.evidence.first()?.as_str()))),
            opening: workload.arguments(false),
            opening_with_filters: workload.arguments(true),
            depth,
        }
    }

    pub fn command(&self, with_filters: bool, arguments: &[&str]) -> String {
        let opening = if with_filters { &self.opening_with_filters } else { &self.opening };
        let words = opening.iter().map(String::as_str).chain(arguments.iter().copied());
        words.fold("rpc analyze".to_owned(), |command, word| command + " " + &shell_word(word))
    }

    fn command_for(&self, kernel: &Kernel, blocks: &[String]) -> Option<String> {
        if self.depth == Depth::OneKernelWithTables || self.depth == Depth::OneKernel && blocks.is_empty() {
            return None;
        }
        let (rank, blocks) = (kernel.rank.to_string(), blocks.join(","));
        let arguments = ["-k", &rank, "--plugin", NAME, "-b", &blocks];
        Some(self.command(true, &arguments[..if blocks.is_empty() { 4 } else { 6 }]))
    }

    fn fill(&self, launches: Launches, text: &str) -> String {
        let unit = |metric: &str| self.metrics.get(metric).map(|info| &info.unit);
        placeholders::fill(text, |metric| Some((launches.number(metric)?, unit(metric))))
    }

    fn evidence(&self, launches: Launches, metric: &str) -> Option<Evidence> {
        let (info, mut cell) = (self.metrics.get(metric)?, launches.cell(metric)?);
        let number = cell.as_number()?;
        if matches!(info.unit.kind, UnitKind::Count | UnitKind::Bytes | UnitKind::Cycles)
            && number >= 0.0
            && (number.fract() == 0.0 || number >= 1000.0)
        {
            cell.value = Cell::count(number.round() as u64).value;
        }
        let mut evidence = Evidence::new(info.title.clone(), cell, Some(info.unit.clone()));
        (evidence.row, evidence.reading.metric) = (info.row.clone(), Some(info.name.clone()));
        Some(evidence)
    }

    fn of_rule(&self, review: &Review, applied: &Applied, kind: FindingKind) -> (String, Finding) {
        let (rule, launches) = (applied.rule, applied.main());
        let fill = |text: &str| self.fill(launches, text);
        let mut finding = Finding {
            kernel: Some(review.kernel.link()),
            evidence: rule.evidence.iter().filter_map(|metric| self.evidence(launches, metric)).collect(),
            advice: rule.remedy.as_ref().map(|remedy| fill(&advice_for(remedy, review.origin.language.as_deref()))),
            command: self.command_for(review.kernel, &rule.blocks),
            sources: rule.sources.clone(),
            ..Finding::new(rule.stable_name(), kind, fill(&rule.detail))
        };
        if let Some(shapes) = shapes_in_words(review, applied) {
            remark(&mut finding, &shapes);
        }
        (fill(&rule.title), finding)
    }

    /// Where an [`obstacle`] hinders all kernels, only the top few are named for it.
    pub fn verdict(&self, review: &Review, is_hindered: bool, is_top: bool) -> Option<View> {
        let none = |reason: &str| {
            let (kernel, command) = (Some(review.kernel.link()), self.command_for(review.kernel, &[]));
            let finding = Finding { kernel, command, ..Finding::new("no-verdict", FindingKind::Verdict, "") };
            (format!("No verdict: {reason}"), finding)
        };
        let (title, mut finding) = match &review.verdict {
            Verdict::Bound(applied) => self.of_rule(review, applied, FindingKind::Verdict),
            Verdict::Unknown { reason, .. } if review.origin.is_collective => none(reason),
            _ if is_hindered && is_top && review.kernel.counted == 0 => none("it has no counters"),
            _ if is_hindered && is_top => none("no rules are known"),
            _ if is_hindered => return None,
            Verdict::Withheld(premise) => none(in_words(*premise).0),
            Verdict::Unknown { reason, lacks_counters: true } => {
                let (title, finding) = none("too few counters were collected");
                let evidence = self.loads.iter().filter_map(|load| self.evidence(review.whole, load)).collect();
                (title, Finding { detail: format!("For one, {reason}."), evidence, ..finding })
            }
            Verdict::Unknown { reason, .. } => none(reason),
        };
        if matches!(review.verdict, Verdict::Unknown { lacks_counters: true, .. }) && self.depth != Depth::Overview {
            finding.command = Some(format!("rpc profile --name NAME --plugin {NAME} -- APPLICATION"));
        }
        let mut remark = |text: &str| remark(&mut finding, text);
        for other in review.other_verdicts.iter().take(MOST_OTHER_VERDICTS) {
            let (share, title) = (brief(100.0 * other.share()), self.fill(other.main(), &other.rule.title));
            remark(&format!("Other shapes, with {share}% of its time, differ. {title}."));
        }
        let rests_on_counters =
            matches!(&review.verdict, Verdict::Bound(it) if it.rule.rests_on.contains(&Premise::Counters));
        if rests_on_counters && review.is_partly_counted {
            remark("Not every unit was counted, so another may be busier.");
        }
        if review.broken.iter().any(|premise| matches!(premise, Premise::Grid | Premise::Resources)) {
            remark("Its launches differ in shape, so rules about the shape are left out; --dispatch selects one.");
        }
        if let Some(owner) = &review.origin.owner {
            remark(&format!("It is {owner}'s, so there is no advice on its code."));
        }
        if let Some(library) = &review.origin.library {
            remark(&format!("It is {library}'s, so advice on its code is given only if -k selects it alone."));
        }
        let Kernel { counted, count, .. } = *review.kernel;
        if counted > 0 && counted < count {
            remark(&format!("Only {counted} of its {count} launches have counters, and the figures are theirs."));
        }
        let mut view = view(title, finding);
        if let Some((_, reason)) = review.unchecked.first() {
            let names = distinct(review.unchecked.iter().map(|(rule, _)| rule.stable_name())).join(", ");
            view.notes.push(format!("Not checked: {names}. For the first, {}.", reason.trim_end_matches('.')));
        }
        Some(view)
    }

    pub fn warnings(&self, review: &Review) -> Vec<View> {
        let mut warnings = Vec::new();
        let mut add = |(title, mut finding): (String, Finding), weakens: &[Premise]| {
            for premise in weakens {
                finding.detail += &format!(" This weakens {}.", in_words(*premise).1);
            }
            let silenced = review.withheld.iter().filter(|rule| rule.rests_on.iter().any(|it| weakens.contains(it)));
            let silenced = distinct(silenced.map(|rule| rule.stable_name()));
            if !silenced.is_empty() {
                finding.detail += " Findings that rest on that are withheld.";
                let withheld = Evidence::new("Withheld findings", Cell::count(silenced.len() as u64), None);
                finding.cite(withheld, format!("the rules {}", silenced.join(", ")));
            }
            warnings.push(view(title, Finding { kernel: Some(review.kernel.link()), ..finding }));
        };
        if let Some(wild) = review.wild_launch {
            add(timing::wild_warning(wild, self), &[Premise::Durations]);
        }
        for check @ Applied { rule, counter, .. } in &review.failed_checks {
            let (title, mut finding) = self.of_rule(review, check, FindingKind::DataWarning);
            if let Some(CounterRange { counter, range }) = counter {
                for it in [&range.low, &range.high] {
                    let seen =
                        Evidence::new(format!("{counter} in {}", it.pass), Cell::count(it.mean.round() as u64), None);
                    finding.cite(seen, "its mean over the kernel's dispatches in that pass");
                }
            }
            add((title, finding), &rule.weakens);
        }
        if let Some(range) = review.uneven_passes {
            add(timing::uneven_warning(range), &[Premise::Cycles]);
        }
        warnings
    }

    pub fn advice(&self, review: &Review) -> Vec<RichView> {
        let is_trusted = !review.broken.iter().any(|it| matches!(it, Premise::Counters | Premise::Durations));
        let of_gpu_time =
            |of_kernel: Option<f64>| Some(review.kernel.percent.filter(|_| is_trusted)? * of_kernel? / 100.0);
        let advise = |applied: &Applied| {
            let (title, finding) = self.of_rule(review, applied, FindingKind::Advice);
            let model = self.fill(applied.main(), &applied.rule.model);
            let gain = of_gpu_time(applied.gain()).map(|percent_of_gpu_time| Gain { percent_of_gpu_time, model });
            RichView {
                likely_gain: of_gpu_time(applied.likely_gain()),
                ..view(title, Finding { gain, ..finding }).into()
            }
        };
        review.advice.iter().map(advise).collect()
    }
}
