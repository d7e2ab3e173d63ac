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
use crate::kept::Kept;
use crate::launches::Lost;
use crate::run::Run;
use crate::steps::Phase;
use crate::tables::{SECTION, Tables, basis, row_id};
use crate::typical::{self, MEASURES, Typical};
use crate::wording::{listed, time, time_evidence};

/// A smaller part of the step gets no advice.
const LEAST_PERCENT: f64 = 10.0;
/// A smaller part is not named in the verdict.
const LEAST_NAMED_PERCENT: f64 = 1.0;
/// A run without steps that is idle for this long is often mostly start-up.
const MOSTLY_PERCENT: f64 = 50.0;
/// Steps are said to vary if the longest takes this many times the shortest.
const VARIED: f64 = 2.0;
/// A call that copies rarely needs longer than this to prepare.
const LONGEST_STAGING_NS: f64 = 50e6;
const FAMILIES_NAMED: usize = 3;
const COUNT_TOP_KERNELS: &str = "rpc profile --name NAME --top 3 -- APPLICATION";
const RECORD_TRACE: &str = "rpc profile --name NAME --trace-only -- APPLICATION";

pub struct Findings<'a> {
    pub workload: &'a Workload,
    pub tables: &'a Tables,
    pub typical: &'a Typical,
    pub lost: Option<Lost>,
    /// The user asked for this analysis, so its findings are the report, and not its summary.
    pub in_full: bool,
}

pub fn no_timeline(reason: &str) -> RichView {
    let detail = "A timeline needs a trace of one run without counters.";
    let found =
        Finding { command: Some(RECORD_TRACE.into()), ..Finding::new("no-timeline", FindingKind::Note, detail) };
    View::new(NAME, format!("This recording has no timeline: {reason}"), SECTION, Body::Finding(found)).into()
}

fn in_row(table: &str, row: usize, evidence: Evidence) -> Evidence {
    Evidence { row: row_id(table, row), ..evidence }
}

fn remedy(cause: Cause, place: Option<&str>) -> &'static str {
    match (cause, place) {
        (Cause::HostLate, Some(call)) if call.contains("Malloc") || call.contains("Free") => {
            "Keep memory allocated from step to step. In PyTorch, do not call empty_cache() or turn the allocator's \
             cache off, and check whether it runs out of memory and has to free that cache."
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
    /// The findings, and the tables that only they cite.
    pub fn of_run(&self, run: &Run, families: &[Share], gaps: &Gaps, collectives: &Collectives) -> Vec<RichView> {
        let start_up = run.in_phase(Phase::StartUp).0.total();
        let mut detail = basis(run);
        if start_up > 0.0 {
            detail += &format!(" It leaves out the first {}.", time(start_up));
        }
        let totals = || run.counted().flat_map(|gpu| gpu.steady()).map(|period| period.time.total());
        let (shortest, longest) = (totals().fold(f64::MAX, f64::min), totals().fold(0.0, f64::max));
        if run.has_steps() && longest >= VARIED * shortest {
            detail += &format!(" The steps vary from {} to {}.", time(shortest), time(longest));
        }
        let whole = match self.typical.steps {
            None if start_up > 0.0 => "after its start-up, the run",
            None if self.percent(Part::Idle) >= MOSTLY_PERCENT => "the run, start-up included,",
            Some(steps) if steps.count == 1 => "the only usable step",
            _ => self.whole(),
        };
        let mut views = Vec::new();
        let advice = [
            self.communication(!collectives.waiting.is_empty()),
            self.late_rank(run, collectives),
            self.idleness(run, gaps),
            self.copies(run, &mut views),
            self.slow_steps(run, &mut views),
        ];
        let mut advice: Vec<RichView> = advice.into_iter().flatten().collect();
        let at_stake = |view: &RichView| view.wall_gain.as_ref().map_or(0.0, |gain| gain.percent_of_wall_time);
        advice.sort_by(|a, b| at_stake(b).total_cmp(&at_stake(a)));
        views.extend(self.verdict_and_doubts(whole, detail, families).into_iter().chain(advice));
        views
    }

    pub fn of_kept(&self, kept: &Kept) -> Vec<RichView> {
        let mut views = self.verdict_and_doubts(self.whole(), kept.basis.clone(), &kept.families);
        views.extend(self.communication(false));
        views
    }

    fn verdict_and_doubts(&self, whole: &str, basis: String, families: &[Share]) -> Vec<RichView> {
        let lost = self.lost.iter();
        let mut views: Vec<RichView> = lost.clone().map(|lost| self.tables.missing(lost)).collect();
        views.push(self.verdict(whole, basis, families));
        views.extend(lost.map(|lost| self.lost_kernels(lost)));
        views
    }

    /// Points to the row of the typical step that holds it.
    fn of_part(&self, measure: Option<Part>, evidence: Evidence) -> Evidence {
        in_row(self.typical.table_id(), MEASURES.iter().position(|it| *it == measure).unwrap_or(0), evidence)
    }

    fn time_of_part(&self, label: &str, measure: Option<Part>) -> Evidence {
        let mut evidence = self.of_part(measure, time_evidence(label, self.typical.time.measure(measure)));
        evidence.reading.metric = Some(typical::metric(measure).name);
        evidence
    }

    fn view(&self, title: String, finding: Finding) -> View {
        let section = if self.in_full { SECTION } else { "Summary" };
        View { summary: !self.in_full, ..View::new(NAME, title, section, Body::Finding(finding)) }
    }

    fn whole(&self) -> &'static str {
        self.typical.noun()
    }

    fn percent(&self, part: Part) -> f64 {
        self.typical.percent(part)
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
        let (typical, whole) = (&self.typical.time, self.whole());
        let model = format!("{condition}, {whole} would take {}.", time((typical.total() - nanoseconds).max(0.0)));
        view.with_wall_gain(typical.percent(nanoseconds).min(100.0), model)
    }

    fn verdict(&self, whole: &str, mut detail: String, families: &[Share]) -> RichView {
        let typical = &self.typical.time;
        let mut parts = Part::ALL;
        parts.sort_by(|a, b| typical.of(*b).total_cmp(&typical.of(*a)));
        let (rule, lead) = match parts[0] {
            _ if self.lost.is_some() => ("incomplete-timeline", "Kernels are missing from this trace"),
            Part::Computation => ("bound-by-kernels", "Bound by kernels"),
            Part::ExposedCommunication => ("bound-by-communication", "Bound by communication"),
            Part::ExposedCopy => ("bound-by-copies", "Bound by copies"),
            Part::Idle => ("bound-by-idle-time", "The GPU mostly waits"),
        };
        let named =
            parts.into_iter().filter(|&part| part == Part::Computation || self.percent(part) >= LEAST_NAMED_PERCENT);
        let split = listed(named.map(|part| format!("{} of {}", time(typical.of(part)), part.noun())));
        let title = format!("{lead}: {whole} takes {}, with {split}", time(typical.total()));

        let mut command = self.details_command();
        if rule == "bound-by-kernels" {
            let computing = || families.iter().filter(|it| ![KernelTraits::COMMUNICATION, "copy"].contains(&&*it.name));
            let all: f64 = computing().map(|family| family.nanoseconds).sum();
            let share = |family: &Share| format!("{} ({:.0}%)", family.name, 100.0 * family.nanoseconds / all);
            if all > 0.0 {
                detail +=
                    &format!(" The largest families are {}.", listed(computing().take(FAMILIES_NAMED).map(share)));
            }
            if self.workload.is_of_other_vendor() {
                detail += " To see why they take their time, use the kernel profiler of this GPU's vendor.";
            } else {
                command = self.workload.counter_columns().is_empty().then(|| COUNT_TOP_KERNELS.to_owned());
            }
        } else if self.lost.is_none() {
            detail += &format!(" Faster kernels can save at most {}% of it.", self.percent(Part::Computation).ceil());
        }
        let mut evidence = vec![self.time_of_part(if self.typical.has_steps() { "Step" } else { "Run" }, None)];
        let share = |part: Part| Evidence::new(part.title(), Cell::number(self.percent(part)), Some(Unit::percent()));
        evidence.extend(Part::ALL.map(|part| self.of_part(Some(part), share(part))));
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
            evidence: vec![in_row("missing", 0, Evidence::new("Launches Without Kernels", Cell::count(*count), None))],
            advice: Some(advice.into()),
            ..Finding::new("launches-without-kernels", FindingKind::DataWarning, detail)
        };
        self.view(format!("No kernel was recorded for {count} of {}", counted(of, noun)), finding).into()
    }

    fn communication(&self, are_waits_known: bool) -> Option<RichView> {
        let typical = &self.typical.time;
        let exposed = typical.exposed_communication;
        if self.percent(Part::ExposedCommunication) < LEAST_PERCENT {
            return None;
        }
        let (hidden, idle_computation) =
            (typical.communication - exposed, typical.computation - (typical.communication - exposed));
        let mut detail =
            format!("Computation hides {:.0}% of the communication.", 100.0 * hidden / typical.communication);
        let mut advice = String::new();
        if !are_waits_known {
            detail += " A collective's time includes waiting for the other ranks, which this recording cannot show.";
            advice += "Analyze the traces of all ranks together, to see whether one is late. ";
        }
        advice += if idle_computation < exposed / 2.0 {
            "There is too little computation to hide it, so communicate less: use a larger batch, accumulate \
             gradients, or send a smaller type."
        } else {
            "Overlap it with computation: start each collective early, on a stream of its own."
        };
        let evidence = vec![
            self.time_of_part("Exposed", Some(Part::ExposedCommunication)),
            self.of_part(Some(Part::ExposedCommunication), time_evidence("All Communication", typical.communication)),
            self.time_of_part("Computation", Some(Part::Computation)),
        ];
        let title = format!("Nothing hides {} of communication in {}", time(exposed), self.whole());
        let view = self.advice("exposed-communication", title, detail, evidence, &advice);
        Some(self.with_gain(view, exposed, "If all of it were hidden or gone"))
    }

    fn late_rank(&self, run: &Run, Collectives { waiting, .. }: &Collectives) -> Option<RichView> {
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
        let at_stake = wait.min(run.typical.time.exposed_communication);
        if !is_mostly_one || run.typical.time.percent(at_stake) < LEAST_PERCENT / 2.0 {
            return None;
        }
        let (name, own) = (run.name_of(&run.gpus[late]), waiting.get(&late)?);
        let detail = format!(
            "It was the last to arrive at {} of {}. The mean wait is the time that a GPU waits for it in {}, averaged \
 over all GPUs.",
            own.last,
            counted(own.collectives, "collective"),
            self.whole()
        );
        let advice = "Compare its steps with another rank's. More computation means uneven work or a slower GPU, and \
                      more idle time a slower host.";
        let title = format!("The other ranks wait for {name}");
        let evidence = vec![Evidence { row: Some(format!("{NAME}.waits")), ..time_evidence("Mean Wait", wait) }];
        let view = self.advice("late-rank", title, detail, evidence, advice);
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

    fn idleness(&self, run: &Run, gaps: &Gaps) -> Option<RichView> {
        let (idle, main) = (self.typical.time.idle, gaps.causes.first()?);
        if self.percent(Part::Idle) < LEAST_PERCENT || self.lost.is_some() {
            return None;
        }
        let extent = if main.nanoseconds >= idle / 2.0 { "mostly" } else { "partly" };
        let title =
            format!("The GPU is idle for {} of {}, {extent} {}", time(idle), self.whole(), self.idle_cause(main));
        let mut detail = String::from("Tracing slows the host, so the GPU may be less idle without it.");
        if run.recording.has(Category::PythonFrame) {
            detail += " Recording Python's frames slows it most.";
        }
        let place = main.place.as_ref().filter(|(_, own)| *own >= main.nanoseconds / 2.0);
        let mut advice = remedy(main.cause, place.map(|(place, _)| place.as_str())).to_owned();
        if main.cause == Cause::UnknownLong && run.recording.has(Category::RuntimeCall) {
            advice = "The trace has the host's calls, but not those that end these gaps. Record again without filters."
                .into();
        }
        if main.cause == Cause::Copy && main.nanoseconds / main.gaps > LONGEST_STAGING_NS {
            advice += " The GPU copies nothing in that time, so the call may instead wait for something that happens \
                       once, or that the trace lacks.";
        }
        if !run.has_steps() && matches!(main.cause, Cause::HostLate | Cause::UnknownLong) {
            let first = "No steps were found, so this may be start-up. If so, record more iterations, or name the \
                         kernel or range that begins each with -O timeline.step=TEXT.";
            advice = format!("{first} If not, {}{}", advice[..1].to_lowercase(), &advice[1..]);
        }
        let notable = gaps.causes.iter().enumerate().filter(|(_, it)| it.nanoseconds >= idle / 20.0);
        let evidence =
            notable.map(|(at, it)| in_row("idle", at, time_evidence(it.cause.title(), it.nanoseconds))).collect();
        Some(self.with_gain(self.advice("gpu-idle", title, detail, evidence, &advice), idle, "If the GPU never waited"))
    }

    fn copies(&self, run: &Run, tables: &mut Vec<RichView>) -> Option<RichView> {
        // A long start-up can dwarf copies that still outweigh all kernels.
        let outweighs = self.typical.time.exposed_copy > self.typical.time.computation;
        if self.percent(Part::ExposedCopy) < if outweighs { LEAST_NAMED_PERCENT } else { LEAST_PERCENT } {
            return None;
        }
        let (exposed, directions) = (self.typical.time.exposed_copy, families::by_direction(run));
        tables.push(self.tables.copies(self.typical, &directions));
        let advice = match directions.first() {
            Some(most) if most.name.contains("host") => {
                "Keep the data on the GPU, or copy it from pinned memory on another stream while kernels run."
            }
            _ => "Work in place or on views instead of copying, or copy on another stream while kernels run.",
        };
        let largest = directions.iter().take(FAMILIES_NAMED).enumerate();
        let evidence = largest.map(|(at, it)| in_row("copies", at, time_evidence(&it.name, it.nanoseconds))).collect();
        let title = format!("Nothing hides {} of copies in {}", time(exposed), self.whole());
        let view = self.advice("exposed-copies", title, "No kernel runs during them.".into(), evidence, advice);
        Some(self.with_gain(view, exposed, "If all of them were hidden or gone"))
    }

    fn slow_steps(&self, run: &Run, tables: &mut Vec<RichView>) -> Option<RichView> {
        let typical = &self.typical.time;
        let ((slow, count), (steady, _)) = (run.in_phase(Phase::Slow), run.in_phase(Phase::Steady));
        let excess = |part: &Part| slow.of(*part) - count * typical.of(*part);
        let lost: f64 = Part::ALL.iter().map(excess).sum();
        let percent = 100.0 * lost / (slow.total() + steady.total());
        if percent < LEAST_PERCENT / 2.0 {
            return None;
        }
        let part = Part::ALL.into_iter().max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
        let periods = run.counted().flat_map(|gpu| gpu.periods.iter().map(move |period| (gpu, period)));
        let mut periods: Vec<_> = periods.filter(|(_, period)| period.phase == Phase::Slow).collect();
        periods.sort_by(|a, b| b.1.time.total().total_cmp(&a.1.time.total()));
        let (slowest, step) = periods.first().and_then(|(_, period)| Some((period.time.total(), period.step?)))?;
        tables.push(self.tables.slowest_steps(run, &periods));
        let title = format!("{} cost {} extra, mostly {}", counted(count.ceil(), "slow step"), time(lost), part.noun());
        let evidence = vec![
            in_row("slow", 0, time_evidence(format!("Step {step}"), slowest)),
            self.time_of_part("Typical Step", None),
        ];
        let rare_work = "such as logging, a checkpoint, garbage collection or a recompilation";
        let advice = &match part {
            Part::Computation => {
                format!("They compute more, or more slowly. --step {step} shows the slowest one's kernels.")
            }
            Part::ExposedCommunication => {
                format!("Another rank may be late in them. Look for what it does only then, {rare_work}.")
            }
            _ => format!("Look for what happens only then, {rare_work}."),
        };
        let view = self.advice("slow-steps", title, "They are not part of the typical step.".into(), evidence, advice);
        Some(view.with_wall_gain(percent.min(100.0), "If they took as long as the typical step. Start-up is left out."))
    }
}
