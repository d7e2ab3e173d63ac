//! Names the hottest wait with its cause, says how busy the SIMDs were, and what to change first.

use rpc_plugin_api::Workload;
use rpc_plugin_api::text::{counted, shell_word};
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Evidence, Finding, FindingKind};
use rpc_sampled_code::Sources;

use crate::NAME;
use crate::causes::before_barrier;
use crate::exposure::HeldUp;
use crate::profile::Profile;
use crate::trace::{Role, Step, Totals};
use crate::wording::{Alike, location, percent};

pub const NO_LINES: &str = "The code has no source lines. Compile it with -g or -gline-tables-only. For a kernel that is \
                            compiled as it runs, also empty its cache.";
const CAUSES_NAMED: usize = 2;
/// With less idle time than this, the work itself matters more than the waits.
const BUSY_BELOW_PERCENT_IDLE: f64 = 15.0;
/// The same holds if the matrix cores are busy for more than this.
const BUSY_ABOVE_PERCENT_MATRIX: f64 = 75.0;
/// A barrier whose late waves were seen for less of its time than this has no known cause.
const LEAST_EXPLAINED: f64 = 0.25;

type Found = (String, Finding);

/// The findings have no kernel, since a trace was asked for even if its kernel has little of the GPU's time.
pub fn findings(workload: &Workload, profile: &Profile, sources: &Sources, is_first: bool) -> Vec<Found> {
    let author = Author { profile, sources };
    let mut found = Vec::from_iter(author.hottest_wait());
    if is_first || found.is_empty() {
        found.extend(author.use_of_simds());
        found.extend(author.first_to_change());
    }
    let words: Vec<_> = workload.arguments(true).iter().map(|word| shell_word(word)).collect();
    let kernel = profile.trace.kernel.as_ref().map_or(String::new(), |kernel| format!(" -k {}", kernel.rank));
    if let Some((_, finding)) = found.first_mut() {
        finding.command = Some(format!("rpc analyze {}{kernel} --plugin {NAME}", words.join(" ")));
    }
    found.extend(author.doubts());
    found
}

/// What a wait for memory or a barrier waits for, in words that follow "waits for".
pub fn cause_of(profile: &Profile, wait: usize, sources: &Sources) -> String {
    let (trace, causes) = (&profile.trace, &profile.causes[wait]);
    let others = || causes.iter().copied().filter(|&(cause, _)| cause != wait);
    let listed =
        |groups: Vec<Alike>| Some(Alike::listed(&groups, CAUSES_NAMED, trace, sources)).filter(|it| !it.is_empty());
    if trace.steps[wait].role == Role::Wait {
        return listed(Alike::among(trace, others())).unwrap_or_else(|| "no operation that was traced".into());
    }
    if others().map(|(_, fraction)| fraction).sum::<f64>() >= LEAST_EXPLAINED {
        return format!(
            "the last wave, which is held up by {}",
            listed(Alike::among(trace, others())).unwrap_or_default()
        );
    }
    let is_unseen = profile.exposure.is_err();
    match is_unseen.then(|| listed(Alike::among(trace, before_barrier(trace, &profile.causes, wait)))).flatten() {
        Some(names) => format!("other waves, which on their way lose the most cycles to {names}"),
        None => "waves that arrive at about the same time, or that were not traced".into(),
    }
}

struct Author<'a> {
    profile: &'a Profile,
    sources: &'a Sources<'a>,
}

fn in_percent(label: impl Into<String>, cell: Cell) -> Evidence {
    Evidence::new(label, cell, Some(Unit::percent()))
}

impl Author<'_> {
    fn subject(&self) -> String {
        format!("{}, {}", self.profile.trace.short_name(), self.profile.trace.name)
    }

    fn hottest_wait(&self) -> Option<Found> {
        let (profile, trace) = (self.profile, &self.profile.trace);
        let at = *profile.waits().first()?;
        let step = &trace.steps[at];
        let title = format!(
            "Thread trace of {}: the hottest wait is {} at {}, with {} of {}. It waits for {}",
            self.subject(),
            step.text,
            location(step, self.sources),
            percent(profile.cost[at]),
            profile.whole(),
            cause_of(profile, at, self.sources)
        );
        let mut detail = match &profile.exposure {
            Ok(_) => "That share counts only the cycles in which no other wave kept the SIMD busy.".to_owned(),
            Err(reason) => format!("Other waves may have hidden some of it. That is not known, because {reason}."),
        };
        if !trace.has_lines() {
            detail = format!("{detail} {NO_LINES}");
        }
        let Totals { hits, latency, .. } = step.totals;
        let mut finding = Finding::new("hottest-wait", FindingKind::Verdict, detail);
        let each_time = Evidence::new("Cycles Each Time", Cell::number(latency as f64 / hits as f64), None);
        finding.cite(each_time, format!("{latency} cycles of latency / {}", counted(hits, "hit")));
        if let Some(exposure) = profile.exposure.as_ref().ok().filter(|it| it.steps[at].cycles > 0.0) {
            let HeldUp { cycles, hidden, exposed } = exposure.steps[at];
            let of_wait = format!("100 × {hidden:.0} cycles with a busy SIMD / {cycles:.0} cycles of waiting");
            finding.cite(in_percent("Hidden", profile.hidden(&[at])), of_wait);
            let of_simds = format!("100 × {exposed:.0} idle cycles / {:.0} cycles of the SIMDs", exposure.simd_cycles);
            finding.cite(in_percent("Exposed", profile.exposed(&[at])), of_simds);
        }
        Some((title, finding))
    }

    fn use_of_simds(&self) -> Option<Found> {
        let (profile, trace) = (self.profile, &self.profile.trace);
        let (idle, matrix) = (profile.idle_percent().as_number(), profile.matrix_use());
        let mut parts =
            Vec::from_iter(idle.map(|idle| format!("the SIMDs are idle for {} of their time", percent(idle))));
        if let Some(busy) = matrix.as_number() {
            let code = profile.hot_loop.map_or("the kernel, which has no hot loop".to_owned(), |it| {
                let last = trace.loops[it].members[trace.loops[it].members.len() - 1];
                format!("the hot loop at {}", location(&trace.steps[last], self.sources))
            });
            let about = if matrix.flag.is_some() { "about " } else { "" };
            parts.push(format!("the matrix cores are busy for {about}{} of {code}", percent(busy)));
        }
        let waves = trace.waves_per_simd().filter(|_| !parts.is_empty())?;
        let waves = counted((waves * 10.0).round() / 10.0, "wave");
        let title = format!("With {waves} on a SIMD, {}", parts.join(", and "));
        let detail = format!("This is of the {} traced in {}.", counted(trace.wave_count(), "wave"), self.subject());
        Some((title, Finding::new("simd-use", FindingKind::Verdict, detail)))
    }

    fn first_to_change(&self) -> Option<Found> {
        let (profile, trace) = (self.profile, &self.profile.trace);
        let is_busy = profile.idle_percent().as_number().is_some_and(|idle| idle < BUSY_BELOW_PERCENT_IDLE)
            || profile.matrix_use().as_number().is_some_and(|busy| busy > BUSY_ABOVE_PERCENT_MATRIX);
        let work = |step: &Step| match step.matrix_cycles {
            Some(cycles) => step.totals.hits as f64 * f64::from(cycles),
            None if step.role == Role::Work => step.totals.latency.saturating_sub(step.totals.stall) as f64,
            None => 0.0,
        };
        let all_work = trace.steps.iter().map(work).sum::<f64>().max(1.0);
        let weight = |at: usize| if is_busy { 100.0 * work(&trace.steps[at]) / all_work } else { profile.blame[at] };
        // A barrier is never the cause, even where its late waves were not seen. Nor is a matrix core with time to
        // spare.
        let is_cause = |step: &Step| step.role != Role::Barrier && (is_busy || !step.is_matrix());
        let candidates = trace.executed().filter(|&at| is_cause(&trace.steps[at]));
        let groups = Alike::among(trace, candidates.map(|at| (at, weight(at))));
        let top = groups.first()?;
        let (name, share) = (top.name(trace, self.sources), percent(top.weight));
        let (rule, title, detail, advice) = if is_busy {
            let advice = "More waves will not help. Do less work here, or use cheaper or wider instructions.";
            let detail = "The SIMDs are seldom idle, so the waits cost little.";
            ("busiest-code", format!("{name}: {share} of the SIMDs' work"), detail, advice)
        } else {
            let (manner, advice) = self.remedy(top);
            let detail = "This includes its share of the waits and barriers that it holds up.";
            ("costliest-code", format!("{name}: {share} of {}, {manner}", profile.whole()), detail, advice)
        };
        let for_lines = if trace.has_lines() { "" } else { " Compile with -g to see source lines." };
        let advice = Some(format!("{advice}{for_lines}"));
        let mut finding = Finding { advice, ..Finding::new(rule, FindingKind::Advice, detail) };
        for group in groups.iter().take(3) {
            let own: f64 = group.steps.iter().map(|&at| profile.cost[at]).sum();
            let derivation = match is_busy {
                true => format!("100 × {:.0} cycles of work / {all_work:.0}", group.weight * all_work / 100.0),
                false => format!("{own:.2}% of its own + {:.2}% from waits and barriers", group.weight - own),
            };
            finding.cite(in_percent(group.name(trace, self.sources), Cell::number(group.weight)), derivation);
        }
        Some((title, finding))
    }

    /// How some instructions lose their cycles, and what to try.
    fn remedy(&self, group: &Alike) -> (&'static str, &'static str) {
        let (profile, trace) = (self.profile, &self.profile.trace);
        let (step, totals) = (&trace.steps[group.steps[0]], trace.totals_of(&group.steps));
        let sum = |values: &[f64]| group.steps.iter().map(|&at| values[at]).sum::<f64>();
        let idle_part = totals.idle as f64 / totals.idle.saturating_add(totals.stall).max(1) as f64;
        let is_awaited = sum(&profile.awaited) > sum(&profile.cost) * idle_part.max(1.0 - idle_part);
        match step.traits.kind.as_deref() {
            Some("LDS") if is_awaited => (
                "chiefly in waits for its data",
                "Read the LDS a step ahead of its use, with wider reads, and check for bank conflicts (-b lds).",
            ),
            _ if is_awaited => (
                "chiefly in waits for memory",
                "Start these accesses earlier, or put independent work before their first use. More waves hide the wait \
                 too, unless the memory's bandwidth is the limit.",
            ),
            _ if trace.executed().next() == group.steps.first().copied() && idle_part > 0.5 => (
                "before a wave's first instruction",
                "The waves are short, so their start matters. Give each wave more work.",
            ),
            _ if step.ends_wave() => (
                "as waves end",
                "A wave stays until its stores have ended. Store earlier or less, or give each wave more work.",
            ),
            _ if idle_part > 0.5 => (
                "chiefly idle before the attempt to issue",
                "It waits for an earlier result, or for its code to be fetched. Interleave independent work, or give \
                 the SIMD more waves.",
            ),
            Some("FLAT" | "TEX") => (
                "chiefly in waiting to issue",
                "The memory pipeline is full. Make fewer and wider accesses, spread them among the arithmetic, or reuse \
                 their data.",
            ),
            Some("LDS") => (
                "chiefly in waiting to issue",
                "The LDS is busy. Make fewer and wider accesses, and check for bank conflicts (-b lds).",
            ),
            _ => ("in its own cycles", "Do less work here, or break a chain of dependent operations."),
        }
    }

    fn doubts(&self) -> Vec<Found> {
        let (trace, census, subject) = (&self.profile.trace, &self.profile.census, self.subject());
        let warning = |rule, title: String, detail: &str, advice: &str| {
            (title, Finding { advice: Some(advice.into()), ..Finding::new(rule, FindingKind::DataWarning, detail) })
        };
        let (waves, ended, mut found) = (trace.wave_count(), trace.ended_waves(), Vec::new());
        if ended < waves && trace.steps.iter().any(Step::ends_wave) {
            found.push(warning(
                "trace-cut-off",
                format!("The trace of {subject} lacks the end of {} of its {}", waves - ended, counted(waves, "wave")),
                "Its buffer was probably full. The start of the kernel then has too large a share of the cycles.",
                "Trace again with a larger buffer, or with fewer shader engines.",
            ));
        }
        if census.unmatched > 0 {
            found.push(warning(
                "unmatched-instructions",
                format!("In {subject}, {} matched no code", counted(census.unmatched, "executed instruction")),
                "Their cycles are in no table.",
                "Trace again, and read what rocprofv3 says as it decodes.",
            ));
        }
        if census.disagrees {
            found.push(warning(
                "waves-disagree",
                format!("The waves of {subject} do not add up to its totals"),
                "Some wave files are missing, or are of another trace. Hits and latency are the totals' own.",
                "Copy the whole folder again from its source.",
            ));
        }
        found
    }
}
