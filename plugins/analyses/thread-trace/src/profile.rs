//! What a trace's instructions cost, once hidden cycles are set aside and waits are charged to their causes.

use rpc_plugin_api::values::{Cell, MissingKind};

use crate::causes::{Shares, Witness};
use crate::exposure::{Exposure, HeldUp};
use crate::trace::{Life, Role, Trace};
use crate::waves::Wave;

pub struct Profile {
    pub trace: Trace,
    /// Or why it is not known.
    pub exposure: Result<Exposure, String>,
    /// By step.
    pub causes: Vec<Shares>,
    /// By step, in percent: of the SIMDs' time if the exposure is known, and else of all latency.
    pub cost: Vec<f64>,
    /// The same, with each wait's moved to its causes.
    pub blame: Vec<f64>,
    /// The part of `blame` that came from waits for memory.
    pub awaited: Vec<f64>,
    pub hot_loop: Option<usize>,
    pub census: Census,
}

/// What the waves' files held.
#[derive(Default)]
pub struct Census {
    pub read_waves: u64,
    pub simds: usize,
    pub unmatched: u64,
    /// Every wave was read, and yet they do not add up to the totals.
    pub disagrees: bool,
}

impl Profile {
    /// `read` gives the waves of one engine, from their lives and the number of the first.
    pub fn new(trace: Trace, mut read: impl FnMut(&[Life], usize) -> Vec<Wave>) -> Self {
        let (steps, hot_loop) = (&trace.steps, trace.hot_loop());
        let mut is_hot = vec![hot_loop.is_none(); steps.len()];
        hot_loop.iter().flat_map(|&it| &trace.loops[it].members).for_each(|&at| is_hot[at] = true);

        let (mut exposure, mut witness) = (Exposure::new(steps.len()), Witness::new(steps));
        let (mut census, mut seen, mut first) = (Census::default(), vec![(0_u64, 0_u64); steps.len()], 0);
        for lives in trace.lives.chunk_by(|a, b| a.simd[0] == b.simd[0]) {
            let waves = read(lives, first);
            first += lives.len();
            for wave in waves.iter().filter(|wave| !wave.executions.is_empty()) {
                census.read_waves += 1;
                witness.add_waits(wave);
                for execution in &wave.executions {
                    match seen.get_mut(execution.step as usize) {
                        Some(sums) => *sums = (sums.0 + 1, sums.1 + u64::from(execution.end - execution.attempt)),
                        None => census.unmatched += 1,
                    }
                }
            }
            let mut waves = Vec::from_iter(&waves);
            waves.sort_by_key(|wave| wave.life.simd);
            waves.chunk_by(|a, b| a.life.simd[1] == b.life.simd[1]).for_each(|on_unit| witness.add_barriers(on_unit));
            for on_simd in waves.chunk_by(|a, b| a.life.simd == b.life.simd) {
                census.simds += 1;
                if on_simd.iter().all(|wave| !wave.executions.is_empty()) {
                    exposure.add_simd(on_simd, steps, &is_hot);
                }
            }
        }
        let listed = trace.lives.len() as u64;
        let has_all = listed > 0 && census.read_waves == listed;
        census.disagrees =
            has_all && steps.iter().zip(&seen).any(|(it, &seen)| (it.totals.hits, it.totals.latency) != seen);
        let exposure = match listed - census.read_waves {
            _ if listed == 0 => Err("it needs the files of the waves, and only the totals were read".to_owned()),
            0 if seen.iter().map(|(hits, _)| hits).sum::<u64>() + census.unmatched < trace.totals().hits => {
                Err("the totals count waves that have no file".to_owned())
            }
            lost if exposure.simd_cycles == 0.0 => Err(format!(
                "it needs all waves of a SIMD, and the files of {lost} of {listed} waves are missing or damaged"
            )),
            _ => Ok(exposure),
        };

        let all_latency = trace.totals().latency.max(1) as f64;
        let cost: Vec<f64> = match &exposure {
            Ok(exposure) => exposure.steps.iter().map(|it| 100.0 * it.exposed / exposure.simd_cycles).collect(),
            Err(_) => steps.iter().map(|step| 100.0 * step.totals.latency as f64 / all_latency).collect(),
        };
        let causes = witness.into_causes(&trace);
        let (mut blame, mut awaited) = (vec![0.0; steps.len()], vec![0.0; steps.len()]);
        for (at, shares) in causes.iter().enumerate() {
            blame[at] += if shares.is_empty() { cost[at] } else { 0.0 };
            for &(cause, fraction) in shares {
                blame[cause] += cost[at] * fraction;
                awaited[cause] += if steps[at].role == Role::Wait { cost[at] * fraction } else { 0.0 };
            }
        }
        Self { trace, exposure, causes, cost, blame, awaited, hot_loop, census }
    }

    /// What `cost` and `blame` are a share of.
    pub fn whole(&self) -> &'static str {
        if self.exposure.is_ok() { "SIMD time" } else { "all latency" }
    }

    pub fn blame_of(&self, steps: &[usize]) -> f64 {
        steps.iter().map(|&at| self.blame[at]).sum()
    }

    /// The waits for memory and the barriers that ran, the costliest first.
    pub fn waits(&self) -> Vec<usize> {
        let is_wait = |at: &usize| matches!(self.trace.steps[*at].role, Role::Wait | Role::Barrier);
        self.by_cost(self.trace.executed().filter(is_wait).collect())
    }

    pub fn by_cost(&self, mut steps: Vec<usize>) -> Vec<usize> {
        let latency = |at: &usize| self.trace.steps[*at].totals.latency;
        steps.sort_by(|a, b| self.cost[*b].total_cmp(&self.cost[*a]).then(latency(b).cmp(&latency(a))));
        steps
    }

    fn of_exposure(&self, cell: impl FnOnce(&Exposure) -> Cell) -> Cell {
        self.exposure.as_ref().map_or_else(|reason| Cell::missing(MissingKind::Unavailable, reason), cell)
    }

    fn held_up(exposure: &Exposure, steps: &[usize], part: fn(&HeldUp) -> f64) -> f64 {
        steps.iter().map(|&at| part(&exposure.steps[at])).sum()
    }

    /// In percent of the cycles for which they held waves up. Blank if they never did.
    pub fn hidden(&self, steps: &[usize]) -> Cell {
        self.of_exposure(|exposure| match Self::held_up(exposure, steps, |it| it.cycles) {
            0.0 => Cell::blank(),
            cycles => Cell::number(100.0 * Self::held_up(exposure, steps, |it| it.hidden) / cycles),
        })
    }

    /// In percent of the SIMDs' time.
    pub fn exposed(&self, steps: &[usize]) -> Cell {
        self.of_exposure(|it| Cell::number(100.0 * Self::held_up(it, steps, |it| it.exposed) / it.simd_cycles))
    }

    pub fn idle_percent(&self) -> Cell {
        self.of_exposure(|exposure| Cell::number(100.0 * exposure.idle_cycles / exposure.simd_cycles))
    }

    /// In percent of the time in the hot loop, or in the kernel if it has none. Blank without matrix instructions.
    pub fn matrix_use(&self) -> Cell {
        let trace = &self.trace;
        let hot = self.hot_loop.map_or_else(|| trace.executed().collect(), |it| trace.loops[it].members.clone());
        let steps = || hot.iter().map(|&at| &trace.steps[at]).filter(|step| step.is_matrix() && step.totals.hits > 0);
        if steps().next().is_none() {
            return Cell::blank();
        } else if let Some(unknown) = steps().find(|step| step.matrix_cycles.is_none()) {
            let reason = format!("the pack does not know how long {} takes", unknown.mnemonic());
            return Cell::missing(MissingKind::FactUnknown, reason);
        }
        let (percent, doubt) = match (&self.exposure, trace.simd_cycles()) {
            (Ok(exposure), _) => (100.0 * exposure.matrix_cycles / exposure.hot_cycles, None),
            (Err(_), Some(simd_cycles)) if !self.census.disagrees => {
                let busy = steps().map(|it| it.totals.hits as f64 * f64::from(it.matrix_cycles.unwrap_or(0)));
                let share = trace.totals_of(&hot).latency as f64 / trace.totals().latency as f64;
                (100.0 * busy.sum::<f64>() / (share * simd_cycles), Some("estimated from the totals"))
            }
            (Err(reason), _) => return Cell::missing(MissingKind::Unavailable, reason),
        };
        let doubt = (percent > 100.0).then_some("above 100%: the pack's cycles do not fit this GPU").or(doubt);
        Cell { flag: doubt.map(str::to_owned), ..Cell::number(percent) }
    }
}
