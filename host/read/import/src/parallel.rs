//! Works on the pieces of a stream with several threads, and takes the results in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rpc_model::InputError;

/// One thread for each 4 MiB of input, as far as cores and limits allow. Past 16, reading the input is what takes the time.
pub fn threads_for(bytes: u64) -> usize {
    match (bytes >> 22) as usize {
        0 => 1,
        wanted => rpc_os::thread_count().min(wanted + 1).min(16),
    }
}

/// A panic on one thread ends the whole scope, so the others need not mind it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `next` hands out jobs one at a time, `work` runs on all threads, and `take` sees the outputs in the jobs' order.
/// Each thread has a `State` of its own. The error is that of the earliest job that failed.
pub fn in_order<State: Default, Job, Output: Send>(
    threads: usize,
    next: impl FnMut(&mut State) -> Result<Option<Job>, InputError> + Send,
    work: impl Fn(&mut State, Job) -> Result<Output, InputError> + Sync,
    take: impl FnMut(Output) -> Result<(), InputError> + Send,
) -> Result<(), InputError> {
    let giver = Mutex::new((next, 0u64));
    let taker = Mutex::new((take, 0u64, BTreeMap::new(), Ok(())));
    let stopped = AtomicBool::new(false);
    let worker = || {
        let mut state = State::default();
        while !stopped.load(Ordering::Relaxed) {
            let (job, number) = {
                let (next, given) = &mut *locked(&giver);
                let Some(job) = next(&mut state).transpose() else { return };
                *given += 1;
                (job, *given - 1)
            };
            let output = job.and_then(|job| work(&mut state, job));
            stopped.fetch_or(output.is_err(), Ordering::Relaxed);
            let (take, taken, waiting, outcome) = &mut *locked(&taker);
            waiting.insert(number, output);
            while let Some(output) = waiting.remove(taken).filter(|_| outcome.is_ok()) {
                *taken += 1;
                *outcome = output.and_then(&mut *take);
                stopped.fetch_or(outcome.is_err(), Ordering::Relaxed);
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // Where a process may start no more threads, fewer do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    taker.into_inner().unwrap_or_else(PoisonError::into_inner).3
}
