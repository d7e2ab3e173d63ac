//! Clocks and timers of CPU time. They stand still while the process is stopped, or waits for a core or a disk.
#![allow(unsafe_code)]

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use libc::c_int;

use crate::signals;

/// The signal with which [`end_after_cpu_time`] ends the process.
pub const OUT_OF_CPU_TIME: c_int = libc::SIGPROF;

static ON_TICK: OnceLock<fn()> = OnceLock::new();
static TICKERS: AtomicUsize = AtomicUsize::new(0);

fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to the struct.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// This thread's CPU time, and that of the average worker. More cores therefore do not make the same work cost more.
pub fn cpu_time() -> Duration {
    let own = read(libc::CLOCK_THREAD_CPUTIME_ID);
    own + read(libc::CLOCK_PROCESS_CPUTIME_ID).saturating_sub(own) / crate::thread_count() as u32
}

/// A period of zero stops the timer.
fn set_timer(which: c_int, period: Duration) {
    let period = libc::timeval { tv_sec: period.as_secs() as _, tv_usec: period.subsec_micros().into() };
    // SAFETY: it only reads the struct.
    unsafe { libc::setitimer(which, &libc::itimerval { it_interval: period, it_value: period }, std::ptr::null_mut()) };
}

/// Has the kernel end the process once its threads have together used this much more.
pub fn end_after_cpu_time(time: Duration) {
    signals::make_fatal(OUT_OF_CPU_TIME);
    set_timer(libc::ITIMER_PROF, time.max(Duration::from_micros(1)));
}

extern "C" fn on_tick(_: c_int) {
    ON_TICK.get().inspect(|tick| tick());
}

/// While any exists, a function is called at intervals of CPU time. It needs no thread, which `ulimit -u` might refuse.
pub struct Ticker(());

impl Ticker {
    /// A process has one `tick`. It runs in a signal's handler, so it may neither allocate nor take a lock.
    pub fn start(period: Duration, tick: fn()) -> Self {
        if TICKERS.fetch_add(1, Ordering::Relaxed) == 0 {
            ON_TICK.get_or_init(|| {
                signals::catch(libc::SIGVTALRM, on_tick);
                tick
            });
            set_timer(libc::ITIMER_VIRTUAL, period);
        }
        Self(())
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        if TICKERS.fetch_sub(1, Ordering::Relaxed) == 1 {
            set_timer(libc::ITIMER_VIRTUAL, Duration::ZERO);
        }
    }
}
