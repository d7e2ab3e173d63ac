//! Tells the cycles that a SIMD filled with other work from those in which it had nothing to do.
//!
//! A SIMD is busy while any of its waves issues an instruction that does work, and while its matrix core runs. Each
//! other cycle is shared equally among its waves, and charged to the instruction that each is held up at. So the
//! exposed cycles of all instructions add up to the SIMD's idle time, however many waves wait at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::trace::{Role, Step};
use crate::waves::Wave;

/// Of one instruction, over the SIMDs that were swept.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct HeldUp {
    /// From the end of a wave's previous instruction until this one issued.
    pub cycles: f64,
    /// Those of them in which the SIMD was busy.
    pub hidden: f64,
    /// Its share of the SIMD's idle cycles.
    pub exposed: f64,
}

#[derive(Debug, Default)]
pub struct Exposure {
    /// By step.
    pub steps: Vec<HeldUp>,
    pub simds: usize,
    /// In which a SIMD held a wave.
    pub simd_cycles: f64,
    pub idle_cycles: f64,
    /// In which a SIMD held a wave that was in the hot code.
    pub hot_cycles: f64,
    /// In which that code kept the matrix core busy.
    pub matrix_cycles: f64,
}

#[derive(Default, Clone, Copy)]
struct Progress {
    /// The execution that it is held up at. None before it begins.
    next: Option<usize>,
    /// When its last instruction ended.
    ready: u64,
    /// What [`Simd`] had counted at its last event.
    idle: f64,
    shared_idle: f64,
    is_hot: bool,
}

#[derive(Default)]
struct Simd {
    now: u64,
    busy_until: u64,
    waves: u32,
    hot_waves: u32,
    /// The idle cycles so far, and one wave's share of them.
    idle: f64,
    shared_idle: f64,
}

impl Exposure {
    pub fn new(steps: usize) -> Self {
        Self { steps: vec![HeldUp::default(); steps], ..Self::default() }
    }

    /// `waves` are all that ran on one SIMD, and each has executions. `is_hot` is by step.
    pub fn add_simd(&mut self, waves: &[&Wave], steps: &[Step], is_hot: &[bool]) {
        let (mut simd, mut progress) = (Simd::default(), vec![Progress::default(); waves.len()]);
        let mut events: BinaryHeap<_> = waves.iter().map(|wave| wave.life.begin).zip(0..).map(Reverse).collect();
        let works = |step: u32| steps.get(step as usize).is_none_or(|step| step.role == Role::Work);
        while let Some(Reverse((time, number))) = events.pop() {
            self.advance(&mut simd, time);
            let (wave, own): (&Wave, &mut Progress) = (waves[number], &mut progress[number]);
            match own.next {
                None => (simd.waves, own.ready) = (simd.waves + 1, simd.now),
                Some(at) => {
                    // The time after the last instruction counts for that one.
                    let step = wave.executions[at.min(wave.executions.len() - 1)].step as usize;
                    if let Some(held_up) = self.steps.get_mut(step) {
                        let cycles = simd.now.saturating_sub(own.ready) as f64;
                        held_up.cycles += cycles;
                        held_up.hidden += (cycles - (simd.idle - own.idle)).max(0.0);
                        held_up.exposed += simd.shared_idle - own.shared_idle;
                    }
                    own.ready = own.ready.max(simd.now);
                    if let Some(execution) = wave.executions.get(at).filter(|it| works(it.step)) {
                        let matrix_cycles = steps.get(step).and_then(|step| step.matrix_cycles).unwrap_or(0);
                        own.ready = own.ready.max(wave.time(execution.end));
                        let done = own.ready.max(simd.now.saturating_add(matrix_cycles.into()));
                        simd.busy_until = simd.busy_until.max(done);
                        self.matrix_cycles += if own.is_hot { matrix_cycles.into() } else { 0.0 };
                    }
                }
            }
            let next = own.next.map_or(0, |at| at + 1);
            let execution = wave.executions.get(next);
            let now_hot = execution.is_some_and(|it| is_hot.get(it.step as usize) == Some(&true));
            simd.hot_waves = simd.hot_waves + u32::from(now_hot) - u32::from(own.is_hot);
            *own =
                Progress { next: Some(next), idle: simd.idle, shared_idle: simd.shared_idle, is_hot: now_hot, ..*own };
            match execution {
                Some(it) => {
                    // A wave's last instruction can end a few cycles after the wave.
                    let time = wave.time(if works(it.step) { it.issue } else { it.end }).min(wave.life.end);
                    events.push(Reverse((time, number)));
                }
                None if next == wave.executions.len() => events.push(Reverse((wave.life.end, number))),
                None => simd.waves -= 1,
            }
        }
        self.simds += 1;
        self.idle_cycles += simd.idle;
    }

    fn advance(&mut self, simd: &mut Simd, time: u64) {
        if time > simd.now && simd.waves > 0 {
            let (passed, idle) = ((time - simd.now) as f64, time.saturating_sub(simd.busy_until.max(simd.now)) as f64);
            self.simd_cycles += passed;
            self.hot_cycles += if simd.hot_waves > 0 { passed } else { 0.0 };
            simd.idle += idle;
            simd.shared_idle += idle / f64::from(simd.waves);
        }
        simd.now = simd.now.max(time);
    }
}
