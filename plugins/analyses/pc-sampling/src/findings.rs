//! Names the hottest lines of the top kernels, and says what the samples leave in doubt.

use rpc_plugin_api::Workload;
use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::samples::{Function, Instruction, Tally};
use rpc_plugin_api::text::shell_word;
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Body, Evidence, Finding, FindingKind, View};
use rpc_sampled_code::{
    ANALYSIS, Measures, Sources, Waits, by_line, hottest_kernels, instructions, own_line, samples_of,
};

const KERNELS: usize = 3;
const PLACES: usize = 3;
/// Beside the first kernel, one with less of the samples is not worth a finding.
const LEAST_KERNEL_PERCENT: f64 = 5.0;
/// With fewer, a share may be off by ten points.
const ENOUGH_SAMPLES: u64 = 100;

/// For the summary.
pub fn findings(workload: &Workload) -> Vec<View> {
    let Some(measures) = Measures::of(workload) else { return Vec::new() };
    let (kernels, sources) = (hottest_kernels(workload), Sources::of(workload));
    let total: u64 = kernels.iter().map(|kernel| kernel.tally.count).sum();
    let mut found = Vec::from_iter(dropped(&measures));
    for (position, sampled) in kernels.iter().enumerate().take(KERNELS) {
        let matters = position == 0 || percent(sampled.tally.count, total) >= LEAST_KERNEL_PERCENT;
        let Some(kernel) = workload.kernel(sampled.kernel).filter(|_| matters) else { continue };
        let functions = workload.sampled_code(kernel.rank);
        let code = Code { functions: &functions, measures: &measures, sources: &sources, workload };
        found.extend(code.hottest(sampled.tally.count).map(|(title, finding)| {
            (title, Finding { kernel: Some(kernel.link()), command: Some(command(workload, &kernel)), ..finding })
        }));
    }
    let view =
        |(title, finding)| View { summary: true, ..View::new(ANALYSIS, title, "Summary", Body::Finding(finding)) };
    found.into_iter().map(view).collect()
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole as f64
}

fn finding(rule: &str, kind: FindingKind, detail: String, advice: &str) -> Finding {
    Finding { advice: Some(advice.into()), ..Finding::new(rule, kind, detail) }
}

fn command(workload: &Workload, kernel: &Kernel) -> String {
    let words: Vec<_> = workload.arguments(true).iter().map(|word| shell_word(word)).collect();
    format!("rpc analyze {} -k {} -b 21", words.join(" "), kernel.rank)
}

fn dropped(measures: &Measures) -> Option<(String, Finding)> {
    let dropped = measures.sampling.dropped.filter(|dropped| *dropped > 0)?;
    let detail = "They are lost when samples come fastest, so the busiest code may have too low a share.".to_owned();
    let advice = "Profile again with a longer --pc-sampling-interval.";
    let title = format!("{dropped} PC samples were dropped, because a buffer was full");
    let mut found = finding("samples-dropped", FindingKind::DataWarning, detail, advice);
    found.cite(Evidence::new("Dropped Samples", Cell::count(dropped), None), "as the profiler counted them");
    Some((title, found))
}

/// What a reason means, and what to try.
fn meaning(reason: Option<&str>) -> (&'static str, &'static str) {
    match reason {
        Some("WAITCNT") => (
            "waiting for memory",
            "Start these accesses earlier, or several before the first is used; or reuse their data from registers or \
             LDS. More waves hide the wait too.",
        ),
        Some("BARRIER_WAIT") => (
            "waiting at a barrier",
            "Even out the work of the waves before the barrier, or do more between two barriers.",
        ),
        Some("ALU_DEPENDENCY") => (
            "waiting for the result of an earlier instruction",
            "Break the chain of dependent operations: unroll, with several accumulators.",
        ),
        Some("NO_INSTRUCTION_AVAILABLE") => (
            "waiting for instructions to be fetched",
            "Branch less here, or unroll and inline less if the loop outgrows the instruction cache.",
        ),
        Some("ARBITER_NOT_WIN" | "ARBITER_WIN_EX_STALL") => {
            ("waiting for a unit that is busy", "More waves will not help. Give that unit fewer or wider instructions.")
        }
        Some(_) => ("stalled", "Read the instructions before it in the listing."),
        None => ("issuing", "It is busy, not stalled: do less work here, or use cheaper instructions."),
    }
}

/// The sampled code of one kernel.
struct Code<'a> {
    functions: &'a [Function],
    measures: &'a Measures,
    sources: &'a Sources<'a>,
    workload: &'a Workload,
}

/// A source line, or an instruction that has none.
struct Spot<'a> {
    label: String,
    tally: Tally,
    inlined_at: Option<String>,
    hottest: &'a Instruction,
}

impl<'a> Code<'a> {
    fn name(instruction: &Instruction) -> String {
        let text = instruction.text.as_ref().map_or("an unknown instruction".into(), |text| format!("`{text}`"));
        instruction.offset.map_or_else(|| text.clone(), |offset| format!("{text} at {offset:#x}"))
    }

    fn spots(&self) -> Vec<Spot<'a>> {
        let mut sampled: Vec<_> = instructions(self.functions).filter(|it| it.tally.is_some()).collect();
        sampled.sort_by_key(|instruction| std::cmp::Reverse(samples_of(instruction)));
        let mut lines: Vec<_> = by_line(self.functions).into_iter().filter(|(line, _)| line.is_some()).collect();
        lines.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.own.count));
        let of_lines = lines.into_iter().take(PLACES).filter_map(|(line, tally)| {
            let hottest = *sampled.iter().find(|instruction| own_line(instruction) == line)?;
            let inlined_at = tally.inlined_at().map(|line| self.sources.label(line));
            Some(Spot { label: self.sources.label(line?), tally: tally.own, inlined_at, hottest })
        });
        let lineless = sampled.iter().filter(|instruction| own_line(instruction).is_none()).take(PLACES);
        let lineless = lineless.filter_map(|&hottest| {
            Some(Spot { label: Self::name(hottest), tally: hottest.tally.clone()?, inlined_at: None, hottest })
        });
        let mut spots: Vec<_> = of_lines.chain(lineless).collect();
        spots.sort_by_key(|spot| std::cmp::Reverse(spot.tally.count));
        spots.truncate(PLACES);
        spots
    }

    /// Where the operations stand that an instruction waits for.
    fn waited_for(&self, wait: &Instruction) -> Option<String> {
        let position = |function: &Function| function.instructions.iter().position(|it| std::ptr::eq(it, wait));
        let (function, at) = self.functions.iter().find_map(|function| Some((function, position(function)?)))?;
        let mut names: Vec<String> = Vec::new();
        for operation in Waits::of(self.workload, function)?.behind(at).into_iter().map(|at| &function.instructions[at])
        {
            let mnemonic = operation.text.as_deref()?.split_whitespace().next()?;
            let place = own_line(operation).map(|line| self.sources.label(line));
            let name = format!("`{mnemonic}` at {}", place.or(operation.offset.map(|offset| format!("{offset:#x}")))?);
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let more = if names.len() > PLACES { format!(" and {} more", names.len() - PLACES) } else { String::new() };
        names.truncate(PLACES);
        (!names.is_empty()).then(|| names.join(", ") + &more)
    }

    fn hottest(&self, samples: u64) -> Option<(String, Finding)> {
        let spots = self.spots();
        let top = spots.first()?;
        let (state, advice) = match self.measures.stalls(&top.tally).first() {
            _ if !self.measures.has_stalls() => {
                (String::new(), "Start here. --pc-sampling-method stochastic tells whether it is busy or stalled.")
            }
            first => {
                let stall = first.filter(|(_, count)| *count > top.tally.issued);
                let (words, advice) = meaning(stall.map(|(reason, _)| *reason));
                let share = percent(stall.map_or(top.tally.issued, |(_, count)| *count), top.tally.count);
                (format!(", {} {words}", if share > 50.0 { "mostly" } else { "most often" }), advice)
            }
        };
        let mut detail = Vec::from_iter(top.inlined_at.as_ref().map(|line| format!("It is inlined at {line}.")));
        detail.push(match own_line(top.hottest) {
            Some(_) => format!("Its hottest instruction is {}.", Self::name(top.hottest)),
            None => "It has no source line: compile with -g or -gline-tables-only to get lines.".into(),
        });
        detail.extend(self.waited_for(top.hottest).map(|operations| format!("That waits for {operations}.")));
        if samples < ENOUGH_SAMPLES {
            detail.push(format!("With only {samples} samples, the shares are rough."));
        }
        let share = |spot: &Spot| percent(spot.tally.count, samples);
        let mut found = finding("hottest-lines", FindingKind::Advice, detail.join(" "), advice);
        for spot in &spots {
            let seen = Evidence::new(spot.label.replace('`', ""), Cell::number(share(spot)), Some(Unit::percent()));
            found.cite(seen, format!("100 × {} samples there / {samples} of the kernel", spot.tally.count));
        }
        found.cite(Evidence::new("Samples", Cell::count(samples), None), "all that fell in the kernel's dispatches");
        let title = format!("{} has {:.0}% of its PC samples{state}", top.label.replace('`', ""), share(top));
        Some((title, found))
    }
}
