//! The verdict on the typical step, and what to do about each part of it that is not computation.

use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::classes::KernelTraits;
use rpc_plugin_api::rich_views::RichView;
use rpc_plugin_api::text::{counted, shell_word};
use rpc_plugin_api::timeline::Category;
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, View};

use crate::NAME;
use crate::breakdown::Part;
use crate::collectives::Collectives;
use crate::families::{self, Share};
use crate::gaps::{Cause, Gaps, Idleness, SHORT_NS};
use crate::launches::{Launches, Lost};
use crate::run::Run;
use crate::steps::Phase;
use crate::tables::{SECTION, basis};
use crate::wording::{listed, time, time_evidence};

/// A smaller part of the step gets no advice.
const LEAST_PERCENT: f64 = 10.0;
/// A smaller part is not named in the verdict.
const LEAST_NAMED_PERCENT: f64 = 1.0;
/// Steps are said to vary if the longest takes this many times the shortest.
const VARIED: f64 = 2.0;
/// A call that copies rarely needs longer than this to prepare.
const LONGEST_STAGING_NS: f64 = 50e6;
const FAMILIES_NAMED: usize = 3;
const COUNT_TOP_KERNELS: &str = "rpc profile --name NAME --top 3 -- APPLICATION";
const RECORD_TRACE: &str = "rpc profile --name NAME --trace-only -- APPLICATION";

pub struct Findings<'a> {
    pub workload: &'a Workload,
    pub run: &'a Run,
    pub gaps: &'a Gaps,
    pub launches: &'a Launches,
    pub collectives: &'a Collectives,
    /// The user asked for this analysis, so its findings are the report, and not its summary.
    pub in_full: bool,
}

pub fn no_timeline(reason: &str) -> RichView {
    let detail = "A timeline needs a trace of one run without counters.";
    let found =
        Finding { command: Some(RECORD_TRACE.into()), ..Finding::new("no-timeline", FindingKind::Note, detail) };
    View::new(NAME, format!("This recording has no timeline: {reason}"), SECTION, Body::Finding(found)).into()
}

fn percent_evidence(label: &str, percent: f64) -> Evidence {
    Evidence::new(label, Cell::number(percent), Some(Unit::percent()))
}

fn remedy(cause: Cause, place: Option<&str>) -> &'static str {
    match (cause, place) {
        (Cause::HostLate, Some(call)) if call.contains("Malloc") || call.contains("Free") => {
            "Keep memory allocated from step to step. In PyTorch, do not call empty_cache(), and check whether the \
             allocator runs out of memory and has to free its cache."
        }
        (Cause::HostLate, Some(call)) if call.contains("Launch") || call.contains("ModuleLoad") => {
            "A launch this slow usually loads its kernel's code. Warm up before you record."
        }
        (Cause::HostLate, _) => {
            "Do that work ahead or on another thread, such as with more workers to load data, or take it out of the step."
        }
        (Cause::Synchronisation, _) => {
            "Wait for the GPU less often, and launch the next work before you wait. In PyTorch, .item() and printing a \
             tensor wait too."
        }
        (Cause::Copy, _) => {
            "Copy asynchronously from pinned memory (pin_memory and non_blocking in PyTorch), and read results back \
             less often."
        }
        (Cause::LaunchRate | Cause::UnknownShort, _) => {
            "Launch less often: replay the step as a HIP graph, fuse kernels (torch.compile), or use a larger batch."
        }
        (Cause::Queued, _) => {
            "Fuse small kernels, since each boundary costs some microseconds. If the gaps are long, look for an event \
             that the stream waits for, or for another process on the GPU."
        }
        (Cause::UnknownLong, _) => {
            "Record the host's calls too (rocprofv3 --hip-trace, or PyTorch's profiler), to see what the host does then."
        }
    }
}

impl Findings<'_> {
    pub fn all(&self, families: &[Share]) -> Vec<RichView> {
        let mut views = vec![self.verdict(families)];
        views.extend(self.launches.lost.as_ref().map(|lost| self.lost_kernels(lost)));
        let advice =
            [self.communication(), self.late_rank(), self.idleness(), self.copies(), self.slow_steps()].into_iter();
        let mut advice: Vec<RichView> = advice.flatten().collect();
        let at_stake = |view: &RichView| view.wall_gain.as_ref().map_or(0.0, |gain| gain.percent_of_wall_time);
        advice.sort_by(|a, b| at_stake(b).total_cmp(&at_stake(a)));
        views.extend(advice);
        views
    }

    fn view(&self, title: String, finding: Finding) -> View {
        let section = if self.in_full { SECTION } else { "Summary" };
        View { summary: !self.in_full, ..View::new(NAME, title, section, Body::Finding(finding)) }
    }

    fn whole(&self) -> &'static str {
        if self.run.has_steps() { "a step" } else { "the run" }
    }

    fn percent(&self, part: Part) -> f64 {
        self.run.typical.percent(self.run.typical.of(part))
    }

    fn details_command(&self) -> Option<String> {
        let words = self.workload.arguments(true).iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ");
        (!self.in_full).then(|| format!("rpc analyze {words} --plugin {NAME} -t ms"))
    }

    fn advice(&self, rule: &str, title: String, detail: String, evidence: Vec<Evidence>, advice: &str) -> View {
        let (advice, command) = (Some(advice.to_owned()), self.details_command());
        self.view(title, Finding { evidence, advice, command, ..Finding::new(rule, FindingKind::Advice, detail) })
    }

    fn with_gain(&self, view: View, nanoseconds: f64, condition: &str) -> RichView {
        let (typical, whole) = (&self.run.typical, self.whole());
        let model = format!("{condition}, {whole} would take {}.", time((typical.total() - nanoseconds).max(0.0)));
        view.with_wall_gain(typical.percent(nanoseconds).min(100.0), model)
    }

    fn verdict(&self, families: &[Share]) -> RichView {
        let (run, typical) = (self.run, &self.run.typical);
        let mut parts = Part::ALL;
        parts.sort_by(|a, b| typical.of(*b).total_cmp(&typical.of(*a)));
        let (rule, lead) = match parts[0] {
            _ if self.launches.lost.is_some() => ("incomplete-timeline", "Kernels are missing from this trace"),
            Part::Computation => ("bound-by-kernels", "Bound by kernels"),
            Part::ExposedCommunication => ("bound-by-communication", "Bound by communication"),
            Part::ExposedCopy => ("bound-by-copies", "Bound by copies"),
            Part::Idle => ("bound-by-idle-time", "The GPU mostly waits"),
        };
        let named = parts.into_iter().filter(|&part| self.percent(part) >= LEAST_NAMED_PERCENT);
        let split = listed(named.map(|part| format!("{} of {}", time(typical.of(part)), part.noun())));
        let start_up = run.in_phase(Phase::StartUp).0.total();
        let whole = match (run.has_steps(), run.steady_count()) {
            (false, _) if start_up > 0.0 => "after its start-up, the run",
            (true, 1) => "the only usable step",
            _ => self.whole(),
        };
        let title = format!("{lead}: {whole} takes {}, with {split}", time(typical.total()));

        let mut detail = basis(run);
        if start_up > 0.0 {
            detail += &format!(" It leaves out the first {}.", time(start_up));
        }
        let totals = || run.counted().flat_map(|gpu| gpu.steady()).map(|period| period.time.total());
        let (shortest, longest) = (totals().fold(f64::MAX, f64::min), totals().fold(0.0, f64::max));
        if run.has_steps() && longest >= VARIED * shortest {
            detail += &format!(" The steps vary from {} to {}.", time(shortest), time(longest));
        }
        let mut command = self.details_command();
        if rule == "bound-by-kernels" {
            let computing = || families.iter().filter(|it| ![KernelTraits::COMMUNICATION, "copy"].contains(&&*it.name));
            let all: f64 = computing().map(|family| family.nanoseconds).sum();
            let share = |family: &Share| format!("{} ({:.0}%)", family.name, 100.0 * family.nanoseconds / all);
            detail += &format!(" The largest families are {}.", listed(computing().take(FAMILIES_NAMED).map(share)));
            command = self.workload.counter_columns().is_empty().then(|| COUNT_TOP_KERNELS.to_owned());
        } else if self.launches.lost.is_none() {
            detail += &format!(" Faster kernels can save at most {:.0}% of it.", self.percent(Part::Computation));
        }
        let mut evidence = vec![time_evidence(if run.has_steps() { "Step" } else { "Run" }, typical.total())];
        evidence.extend(Part::ALL.map(|part| percent_evidence(part.title(), self.percent(part))));
        self.view(title, Finding { evidence, command, ..Finding::new(rule, FindingKind::Verdict, detail) }).into()
    }

    fn lost_kernels(&self, Lost { are_graphs, count, of }: &Lost) -> RichView {
        let (noun, advice) = if *are_graphs {
            ("graph launch", "Record with a newer ROCm, or run the application without graphs while you record it.")
        } else {
            ("kernel launch", "Record again without a filter on kernels, and let the application end normally.")
        };
        let detail = "Their time counts as idle here, and is in no kernel's total. Do not trust the idle time, or the \
                      ranking of kernels.";
        let finding = Finding {
            evidence: vec![Evidence::new("Launches Without Kernels", Cell::count(*count as u64), None)],
            advice: Some(advice.into()),
            ..Finding::new("launches-without-kernels", FindingKind::DataWarning, detail)
        };
        self.view(format!("No kernel was recorded for {count} of {}", counted(of, noun)), finding).into()
    }

    fn communication(&self) -> Option<RichView> {
        let typical = &self.run.typical;
        let exposed = typical.exposed_communication;
        if self.percent(Part::ExposedCommunication) < LEAST_PERCENT {
            return None;
        }
        let (hidden, idle_computation) =
            (typical.communication - exposed, typical.computation - (typical.communication - exposed));
        let mut detail =
            format!("Computation hides {:.0}% of the communication.", 100.0 * hidden / typical.communication);
        let mut advice = String::new();
        if self.collectives.waiting.is_empty() {
            detail += " A collective's time includes waiting for the other ranks, which this recording cannot show.";
            advice += "Analyze all ranks together, to see whether one is late. ";
        }
        advice += if idle_computation < exposed / 2.0 {
            "There is too little computation to hide it, so communicate less: use a larger batch, accumulate \
             gradients, or send a smaller type."
        } else {
            "Overlap it with computation: start each collective early, on a stream of its own."
        };
        let evidence = vec![
            time_evidence("Exposed", exposed),
            time_evidence("All Communication", typical.communication),
            time_evidence("Computation", typical.computation),
        ];
        let title = format!("Nothing hides {} of communication in {}", time(exposed), self.whole());
        let view = self.advice("exposed-communication", title, detail, evidence, &advice);
        Some(self.with_gain(view, exposed, "If all of it were hidden or gone"))
    }

    fn late_rank(&self) -> Option<RichView> {
        let (run, waiting) = (self.run, &self.collectives.waiting);
        let mut caused = BTreeMap::<usize, f64>::new();
        for (&gpu, own) in waiting {
            for (&late, nanoseconds) in &own.waited_for {
                *caused.entry(late).or_default() += nanoseconds * run.gpus[gpu].weight;
            }
        }
        let all: f64 = caused.values().sum();
        let (late, wait) = caused.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        // Ranks that take turns at being late have no straggler among them.
        let is_mostly_one = wait >= 0.75 * all;
        // Waiting behind computation costs nothing.
        let at_stake = wait.min(run.typical.exposed_communication);
        if !is_mostly_one || run.typical.percent(at_stake) < LEAST_PERCENT / 2.0 {
            return None;
        }
        let (name, own) = (run.name_of(&run.gpus[late]), waiting.get(&late)?);
        let detail =
            format!("It was the last to arrive at {} of {}.", own.last, counted(own.collectives, "collective"));
        let advice = "Compare its steps with another rank's. More computation means uneven work or a slower GPU, and \
                      more idle time a slower host.";
        let title = format!("The other ranks wait for {name}");
        let view = self.advice("late-rank", title, detail, vec![time_evidence("Mean Wait", wait)], advice);
        Some(self.with_gain(view, at_stake, "If its extra work were shared by all ranks"))
    }

    fn idle_cause(&self, Idleness { cause, nanoseconds, gaps, place }: &Idleness) -> String {
        let place = place.as_ref().filter(|(_, own)| *own >= nanoseconds / 2.0);
        let within = place.map_or(String::new(), |(place, _)| format!(" in {place}"));
        match cause {
            Cause::HostLate => format!("because the host is late{within}"),
            Cause::Synchronisation => format!("because the host synchronises{within}"),
            Cause::Copy => format!("because the host waits for a copy{within}"),
            Cause::LaunchRate => "because the host cannot launch kernels fast enough".into(),
            Cause::Queued => "because queued work starts late".into(),
            Cause::UnknownShort => {
                format!("in {} under {}", counted(gaps.round().max(1.0), "gap"), time(SHORT_NS as f64))
            }
            Cause::UnknownLong => format!("in {}", counted(gaps.round().max(1.0), "long gap")),
        }
    }

    fn idleness(&self) -> Option<RichView> {
        let (idle, main) = (self.run.typical.idle, self.gaps.causes.first()?);
        if self.percent(Part::Idle) < LEAST_PERCENT || self.launches.lost.is_some() {
            return None;
        }
        let extent = if main.nanoseconds >= idle / 2.0 { "mostly" } else { "partly" };
        let title =
            format!("The GPU is idle for {} of {}, {extent} {}", time(idle), self.whole(), self.idle_cause(main));
        let mut detail = String::from("Tracing slows the host, so the GPU may be less idle without it.");
        if self.run.recording.has(Category::PythonFrame) {
            detail += " Recording Python's frames slows it most.";
        }
        let place = main.place.as_ref().filter(|(_, own)| *own >= main.nanoseconds / 2.0);
        let mut advice = remedy(main.cause, place.map(|(place, _)| place.as_str())).to_owned();
        if main.cause == Cause::UnknownLong && self.run.recording.has(Category::RuntimeCall) {
            advice = "The trace has the host's calls, but not those that end these gaps. Record again without filters."
                .into();
        }
        if main.cause == Cause::Copy && main.nanoseconds / main.gaps > LONGEST_STAGING_NS {
            advice += " The GPU copies nothing in that time, so the call may instead wait for something that happens \
                       once, or that the trace lacks.";
        }
        if !self.run.has_steps() && matches!(main.cause, Cause::HostLate | Cause::UnknownLong) {
            advice += " If this is start-up, record more iterations, or name the kernel or range that begins each with \
                       -O timeline.step=TEXT.";
        }
        let notable = self.gaps.causes.iter().filter(|it| it.nanoseconds >= idle / 20.0);
        let evidence = notable.map(|it| time_evidence(it.cause.title(), it.nanoseconds)).collect();
        Some(self.with_gain(self.advice("gpu-idle", title, detail, evidence, &advice), idle, "If the GPU never waited"))
    }

    fn copies(&self) -> Option<RichView> {
        if self.percent(Part::ExposedCopy) < LEAST_PERCENT {
            return None;
        }
        let (exposed, directions) = (self.run.typical.exposed_copy, families::by_direction(self.run));
        let advice = match directions.first() {
            Some(most) if most.name.contains("host") => {
                "Keep the data on the GPU, or copy it from pinned memory on another stream while kernels run."
            }
            _ => "Work in place or on views instead of copying, or copy on another stream while kernels run.",
        };
        let evidence =
            directions.iter().take(FAMILIES_NAMED).map(|it| time_evidence(&it.name, it.nanoseconds)).collect();
        let title = format!("Nothing hides {} of copies in {}", time(exposed), self.whole());
        let view = self.advice("exposed-copies", title, "No kernel runs during them.".into(), evidence, advice);
        Some(self.with_gain(view, exposed, "If all of them were hidden or gone"))
    }

    fn slow_steps(&self) -> Option<RichView> {
        let (run, typical) = (self.run, &self.run.typical);
        let ((slow, count), (steady, _)) = (run.in_phase(Phase::Slow), run.in_phase(Phase::Steady));
        let excess = |part: &Part| slow.of(*part) - count * typical.of(*part);
        let lost: f64 = Part::ALL.iter().map(excess).sum();
        let percent = 100.0 * lost / (slow.total() + steady.total());
        if percent < LEAST_PERCENT / 2.0 {
            return None;
        }
        let part = Part::ALL.into_iter().max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
        let periods = run.counted().flat_map(|gpu| &gpu.periods).filter(|period| period.phase == Phase::Slow);
        let slowest = periods.max_by(|a, b| a.time.total().total_cmp(&b.time.total()))?;
        let title = format!("{} cost {} extra, mostly {}", counted(count.ceil(), "slow step"), time(lost), part.noun());
        let evidence = vec![
            time_evidence(format!("Step {}", slowest.step?), slowest.time.total()),
            time_evidence("Typical Step", typical.total()),
        ];
        let advice =
            "Look for what happens only then, such as logging, a checkpoint, garbage collection or a recompilation.";
        let view = self.advice("slow-steps", title, "They are not part of the typical step.".into(), evidence, advice);
        Some(view.with_wall_gain(percent.min(100.0), "If they took as long as the typical step. Start-up is left out."))
    }
}
