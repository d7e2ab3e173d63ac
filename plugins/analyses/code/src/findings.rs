//! What a kernel's code shows, in words.
//!
//! The advisor and `rpc check` quote these findings. So each detail stands on its own, and where a finding names a
//! line, that is its first evidence.

use rpc_plugin_api::text::counted;
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Evidence, Finding, FindingKind};
use rpc_sampled_code::{Line, Sources};

use crate::accesses::{NARROW_BYTES, Site};
use crate::resources::{ALLOCATED, NEXT_VGPRS, OCCUPANCY, Resources, SCRATCH, VGPR_SPILLS, WAVE_SLOTS};
use crate::study::Study;

const MOST_LINES: usize = 3;
/// Fewer could not make up one wide load.
const FEWEST_NARROW_LOADS: usize = 4;

/// A title, and a finding that is advice if it is worth acting on before any run.
pub type Found = (String, Finding);

pub struct Author<'a> {
    pub resources: &'a Resources,
    /// None if the kernel was not disassembled.
    pub study: Option<&'a Study<'a>>,
    pub sources: &'a Sources<'a>,
}

impl Author<'_> {
    pub fn all(&self) -> impl Iterator<Item = Found> + use<> {
        [self.on_scratch(), self.on_registers(), self.on_narrow_loads()].into_iter().flatten()
    }

    fn finding(
        &self,
        rule: &str,
        is_advice: bool,
        detail: String,
        advice: &str,
        line: Option<(&str, Line)>,
    ) -> Finding {
        let kind = if is_advice { FindingKind::Advice } else { FindingKind::Note };
        let evidence = line.map(|(label, line)| Evidence::new(label, Cell::text(self.sources.label(line)), None));
        Finding {
            kernel: Some(self.resources.kernel.link()),
            evidence: Vec::from_iter(evidence),
            advice: Some(advice.to_owned()),
            ..Finding::new(rule, kind, detail)
        }
    }

    /// `a.hip:7 (4 in a loop), a.hip:9 (2 outside loops)`.
    fn in_words(&self, sites: &[Site]) -> Option<String> {
        let words = sites.iter().filter_map(|site| {
            let place = if site.depth > 0 { " in a loop" } else { " outside loops" };
            Some(format!("{} ({}{place})", self.sources.label(site.line?), site.stores + site.loads))
        });
        Some(words.take(MOST_LINES).collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    }

    fn on_scratch(&self) -> Option<Found> {
        let bytes = self.resources.count(SCRATCH).filter(|bytes| *bytes > 0)?;
        let spills = self.resources.count(VGPR_SPILLS).filter(|spills| *spills > 0);
        let (mut title, advice) = match spills {
            Some(spills) => (
                format!("{} spill to {bytes} bytes of scratch", counted(spills, "VGPR")),
                "Keep fewer values alive at once, or allow more registers. HIP: give __launch_bounds__ the real \
                 workgroup size, since the default of 1024 limits them. Triton: smaller BLOCK sizes, or more num_warps.",
            ),
            None => (
                format!("Each work-item keeps {bytes} bytes in scratch"),
                "Index local arrays with constants, so that they can stay in registers, and let calls be inlined.",
            ),
        };
        let sites = self.study.map_or(&[][..], |study| &study.scratch);
        let count = |least_depth| -> usize {
            sites.iter().filter(|site| site.depth >= least_depth).map(|site| site.stores + site.loads).sum()
        };
        let mut detail = String::new();
        if !sites.is_empty() {
            title += if count(1) > 0 { ", used in a loop" } else { ", not used in any loop" };
            detail = format!("Of {} that access scratch, {} lie in loops.", counted(count(0), "instruction"), count(1));
            detail.extend(self.in_words(sites).map(|lines| format!(" They are at {lines}.")));
        }
        let line = sites.iter().find_map(|site| site.line);
        title.extend(line.map(|line| format!(": see {}", self.sources.label(line))));
        Some((title, self.finding("scratch-lines", true, detail, advice, line.map(|line| ("Accessed most at", line)))))
    }

    fn on_registers(&self) -> Option<Found> {
        let count = |metric| self.resources.count(metric);
        let limit = || Some((count(ALLOCATED)?, count(OCCUPANCY)?, count(WAVE_SLOTS)?, count(NEXT_VGPRS)?));
        let limit = limit().filter(|_| self.resources.is_limited_by_vgprs());
        let mut title = match limit {
            Some((taken, waves, slots, next)) => {
                format!("{taken} registers allow {waves} of {slots} wavefronts a SIMD, and {next} would allow one more")
            }
            None => format!("At most {} are alive at once", counted(self.study?.liveness.most(), "vector register")),
        };
        let holders = self.study.iter().flat_map(|study| &study.holders);
        let named: Vec<_> = holders.filter_map(|it| Some((it.line?, it.registers))).take(MOST_LINES).collect();
        title.extend(named.first().map(|(line, count)| format!(": {} holds {count}", self.sources.label(*line))));
        let mut detail = String::new();
        if let Some(study) = self.study {
            let at = study.program.instructions[study.liveness.peak].line;
            let at = at.map_or(String::new(), |line| format!(", at {}", self.sources.label(line)));
            detail = format!("The peak is {}{at}.", counted(study.liveness.most(), "live register"));
            let words = named.iter().map(|(line, count)| format!("{} ({count})", self.sources.label(*line)));
            let words = words.collect::<Vec<_>>().join(", ");
            detail.extend(named.first().map(|_| format!(" The values come from {words}.")));
            detail.extend(study.doubt().map(|doubt| format!(" This is {doubt}.")));
        }
        // A kernel that spills has no registers to give, and one with few wavefronts for another reason gains nothing.
        let is_advice = limit.is_some_and(|(_, waves, slots, _)| 2 * waves <= slots)
            && self.resources.limits().len() == 1
            && count(SCRATCH) == Some(0);
        let advice = "If a profile shows that the kernel waits, keep fewer values alive at once: load them later, compute \
                      them again, or use a smaller tile. Stop if it then spills.";
        let line = named.first().map(|(line, _)| ("Most are held by", *line));
        Some((title, self.finding("register-lines", is_advice, detail, advice, line)))
    }

    fn on_narrow_loads(&self) -> Option<Found> {
        let study = self.study?;
        let sites = study.narrow_loads();
        let count = Some(sites.iter().map(|site| site.loads).sum::<usize>()).filter(|it| *it >= FEWEST_NARROW_LOADS)?;
        let place = if study.hot_loops.is_empty() { "" } else { " in the hot loops" };
        let title = format!("{count} global loads{place} move at most {NARROW_BYTES} bytes a lane");
        let detail = self.in_words(&sites).map_or(String::new(), |lines| format!("The narrow loads are at {lines}."));
        let advice = "If a profile shows that the vector L1 is busy, let each lane load 16 contiguous, aligned bytes.";
        let line = sites.iter().find_map(|site| site.line).map(|line| ("Most are at", line));
        Some((title, self.finding("narrow-load-lines", false, detail, advice, line)))
    }
}
