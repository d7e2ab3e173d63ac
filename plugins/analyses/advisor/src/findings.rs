//! Puts a kernel's review into words, with its evidence and the command for the next step.

use rpc_plugin_api::Workload;
use rpc_plugin_api::advice::{Premise, Rule};
use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::surveys::CounterRange;
use rpc_plugin_api::text::shell_word;
use rpc_plugin_api::values::{Cell, UnitKind};
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, Gain, View};

use crate::readings::{Readings, distinct};
use crate::review::{Applied, Review, Verdict};
use crate::{NAME, placeholders, timing};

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

pub struct Author {
    readings: Readings,
    /// In the order of the readings' metrics.
    metrics: Vec<Option<MetricInfo>>,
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
    pub fn new(workload: &Workload, readings: Readings, depth: Depth) -> Self {
        let metrics = workload.metrics_named(&readings.metrics);
        Self {
            readings,
            metrics,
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

    fn evidence(&self, rank: u32, metric: &str) -> Option<Evidence> {
        let info = self.metrics.get(self.readings.position(metric)?)?.as_ref()?;
        let mut cell = self.readings.cell(rank, metric)?.clone();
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

    fn fill(&self, rank: u32, text: &str) -> String {
        placeholders::fill(text, |metric| {
            let info = self.readings.position(metric).and_then(|at| self.metrics.get(at)?.as_ref());
            Some((self.readings.number(rank, metric)?, info.map(|info| &info.unit)))
        })
    }

    fn of_rule(&self, kernel: &Kernel, rule: &Rule, kind: FindingKind) -> (String, Finding) {
        let fill = |text: &String| self.fill(kernel.rank, text);
        let finding = Finding {
            kernel: Some(kernel.link()),
            evidence: rule.evidence.iter().filter_map(|metric| self.evidence(kernel.rank, metric)).collect(),
            advice: rule.remedy.as_ref().map(fill),
            command: self.command_for(kernel, &rule.blocks),
            sources: rule.sources.clone(),
            ..Finding::new(rule.stable_name(), kind, fill(&rule.detail))
        };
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
            Verdict::Bound(rule) => self.of_rule(review.kernel, rule, FindingKind::Verdict),
            _ if is_hindered && is_top && review.kernel.counted == 0 => none("it has no counters"),
            _ if is_hindered && is_top => none("no rules are known"),
            _ if is_hindered => return None,
            Verdict::Withheld(premise) => none(in_words(*premise).0),
            Verdict::Unknown { reason, .. } => none(reason),
        };
        if matches!(review.verdict, Verdict::Unknown { lacks_counters: true, .. }) && self.depth != Depth::Overview {
            finding.command = Some(format!("rpc profile --name NAME --plugin {NAME} -- APPLICATION"));
        }
        let mut remark = |text: &str| finding.detail = format!("{} {text}", finding.detail).trim_start().to_owned();
        if review.broken.iter().any(|premise| matches!(premise, Premise::Grid | Premise::Resources)) {
            remark("Its launches differ in shape, so rules about the shape are left out; --dispatch selects one.");
        }
        if let Some(owner) = &review.owner {
            remark(&format!("It is {owner}'s, so there is no advice on its code."));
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
                finding.evidence.push(withheld);
            }
            warnings.push(view(title, Finding { kernel: Some(review.kernel.link()), ..finding }));
        };
        if let Some(wild) = review.wild_launch {
            add(timing::wild_warning(wild, self), &[Premise::Durations]);
        }
        for Applied { rule, counter, .. } in &review.failed_checks {
            let (title, mut finding) = self.of_rule(review.kernel, rule, FindingKind::DataWarning);
            if let Some(CounterRange { counter, range }) = counter {
                let passes = [&range.low, &range.high];
                let count = |mean: f64| Cell::count(mean.round() as u64);
                finding
                    .evidence
                    .extend(passes.map(|it| Evidence::new(format!("{counter} in {}", it.pass), count(it.mean), None)));
            }
            add((title, finding), &rule.weakens);
        }
        if let Some(range) = review.uneven_passes {
            add(timing::uneven_warning(range), &[Premise::Cycles]);
        }
        warnings
    }

    pub fn advice(&self, review: &Review) -> Vec<View> {
        let kernel = review.kernel;
        let advise = |Applied { rule, weight, .. }: &Applied| {
            let (title, finding) = self.of_rule(kernel, rule, FindingKind::Advice);
            let trusted = !review.broken.iter().any(|it| matches!(it, Premise::Counters | Premise::Durations));
            let gain = weight.zip(kernel.percent).filter(|_| trusted).map(|(of_kernel, percent)| Gain {
                percent_of_gpu_time: percent * of_kernel.clamp(0.0, 100.0) / 100.0,
                model: self.fill(kernel.rank, &rule.model),
            });
            view(title, Finding { gain, ..finding })
        };
        review.advice.iter().map(advise).collect()
    }
}
