//! The caps on one call of a plugin.

use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use rpc_os::cpu_time;

use super::work::Work;

const BASE_TIME: Duration = Duration::from_secs(30);
const TIME_FOR_A_UNIT_OF_WORK: Duration = Duration::from_millis(1);
const BASE_OUTPUT_BYTES: u64 = 4 << 30;
const OUTPUT_BYTES_FOR_A_UNIT_OF_WORK: u64 = 64 << 10;
const BASE_MEMORY_MIB: u32 = 1024;
const TABLE_ELEMENT_BYTES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// If it is not set, it grows with the workloads.
    pub memory_mib: Option<u32>,
    /// If it is not set, it grows with the workloads.
    pub time: Option<Duration>,
    /// If it is not set, it grows with the workloads.
    pub output_mib: Option<u32>,
    pub compile_time: Duration,
}

impl Limits {
    pub(super) fn memory_mib(&self, work: Work) -> u32 {
        self.memory_mib.unwrap_or(BASE_MEMORY_MIB.saturating_add((work.memory_bytes / f64::from(1 << 20)) as u32))
    }

    pub(super) fn memory_budget(&self, work: Work) -> MemoryBudget {
        MemoryBudget { mib: self.memory_mib(work), used: 0 }
    }

    pub(super) fn deadline(&self, work: Work, uncharged: &UnchargedTime) -> Deadline {
        let allowed = self.time.unwrap_or(BASE_TIME + TIME_FOR_A_UNIT_OF_WORK.mul_f64(work.units));
        let spent_before = cpu_time().saturating_sub(uncharged.total());
        Deadline { allowed, started: Instant::now(), spent_before, uncharged: uncharged.clone() }
    }

    pub(super) fn allowance(&self, work: Work) -> Allowance {
        let grown = (BASE_OUTPUT_BYTES as f64 + OUTPUT_BYTES_FOR_A_UNIT_OF_WORK as f64 * work.units) as u64;
        Allowance {
            output_bytes: self.output_mib.map_or(grown, |mib| u64::from(mib) << 20),
            memory_bytes: u64::from(self.memory_mib(work)) << 20,
        }
    }
}

/// What a writer's sinks may use.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub output_bytes: u64,
    /// Of the host's memory.
    pub memory_bytes: u64,
}

#[derive(Debug)]
pub enum Exceeded {
    Memory { mib: u32 },
    SystemMemory { used_mib: usize },
    Time(Duration),
}

impl Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory { mib } => {
                write!(f, "it needed more than its {mib} MiB of memory (--plugin-memory raises that)")
            }
            Self::SystemMemory { used_mib } => {
                write!(f, "the system refused it {used_mib} MiB of memory (see ulimit -v and ulimit -d)")
            }
            Self::Time(time) => {
                write!(f, "it ran past its time limit of {time:.1?} of CPU time (--plugin-timeout raises that)")
            }
        }
    }
}

impl std::error::Error for Exceeded {}

/// A running total of the CPU time that counts against no plugin's deadline.
#[derive(Clone, Default)]
pub struct UnchargedTime(Arc<AtomicU64>);

impl UnchargedTime {
    pub fn add(&self, time: Duration) {
        self.0.fetch_add(time.as_nanos() as u64, Ordering::Relaxed);
    }

    fn total(&self) -> Duration {
        Duration::from_nanos(self.0.load(Ordering::Relaxed))
    }
}

/// A limit on CPU time, so that a stopped process or a pager that does not read costs a plugin nothing.
#[derive(Clone)]
pub struct Deadline {
    allowed: Duration,
    started: Instant,
    spent_before: Duration,
    uncharged: UnchargedTime,
}

impl Deadline {
    pub fn check(&self) -> wasmtime::Result<()> {
        let used = || cpu_time().saturating_sub(self.uncharged.total() + self.spent_before);
        // The wall clock is far cheaper to read, so it is asked first.
        let is_over = self.started.elapsed() > self.allowed && used() > self.allowed;
        if is_over { Err(Exceeded::Time(self.allowed).into()) } else { Ok(()) }
    }
}

/// One budget for all of a component's memories and tables.
pub struct MemoryBudget {
    mib: u32,
    used: usize,
}

impl MemoryBudget {
    fn spend(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(bytes);
        if self.used > (self.mib as usize) << 20 { Err(Exceeded::Memory { mib: self.mib }.into()) } else { Ok(true) }
    }
}

impl wasmtime::ResourceLimiter for MemoryBudget {
    fn memory_growing(&mut self, current: usize, desired: usize, most: Option<usize>) -> wasmtime::Result<bool> {
        self.spend(desired - current).map(|_| most.is_none_or(|most| desired <= most))
    }

    /// Reports the system's refusal. Left alone, the plugin would crash and the cause would be lost.
    fn memory_grow_failed(&mut self, _: wasmtime::Error) -> wasmtime::Result<()> {
        Err(Exceeded::SystemMemory { used_mib: self.used.div_ceil(1 << 20) }.into())
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.spend((desired - current).saturating_mul(TABLE_ELEMENT_BYTES))
    }

    /// Each reserves address space, however small it is.
    fn memories(&self) -> usize {
        16
    }
}

/// The host spends far more on each item of a question than the plugin does.
const LONGEST_QUESTION: usize = 1 << 16;

pub(super) fn check_length(items: usize) -> wasmtime::Result<()> {
    wasmtime::ensure!(items <= LONGEST_QUESTION, "it asked about {items} things at once, over {LONGEST_QUESTION}");
    Ok(())
}
