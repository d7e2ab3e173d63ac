//! Starts as many worker threads as the limits leave room for.

use std::num::NonZero;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use rayon::{ThreadBuilder, ThreadPoolBuilder};

use crate::limits::memory_limit;

/// A thread's stack and its buffers take a small part of this, so that most of a limit on memory is left for the data.
const MEMORY_FOR_EACH_THREAD: u64 = 256 << 20;
/// What must still be able to start afterwards: a plugin's compiler, or the application and its helpers.
const SPARE: usize = 4;

fn wanted() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    let cores = asked.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let fitting = memory_limit().map_or(usize::MAX, |bytes| (bytes / MEMORY_FOR_EACH_THREAD) as usize);
    cores.min(fitting).min(rayon::max_num_threads())
}

/// A thread that waits to be made a worker, and ends if it is not.
fn candidate() -> Option<(Sender<ThreadBuilder>, JoinHandle<()>)> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().spawn(move || receiver.recv().map_or((), ThreadBuilder::run));
    Some((sender, thread.ok()?))
}

/// Sets up rayon's pool, which by itself panics unless it gets a thread for each core. Call it once, before any work.
pub fn start_threads(at_most: usize) {
    // `ulimit -u` and a cgroup count other processes too, so only trying tells how many threads are left.
    let asked = match wanted().min(at_most) {
        0 | 1 => 0,
        wanted => wanted + SPARE,
    };
    let mut candidates: Vec<_> = (0..asked).map_while(|_| candidate()).collect();
    let spared = if candidates.len() == asked { SPARE } else { SPARE.max(candidates.len() / 2) };
    for (sender, thread) in candidates.split_off(candidates.len().saturating_sub(spared)) {
        drop(sender);
        _ = thread.join();
    }
    let pool = match candidates.len() {
        0 => ThreadPoolBuilder::new().num_threads(1).use_current_thread(),
        count => ThreadPoolBuilder::new().num_threads(count),
    };
    let hand_over = |worker: ThreadBuilder| {
        candidates[worker.index()].0.send(worker).expect("the thread is waiting");
        Ok(())
    };
    pool.spawn_handler(hand_over).build_global().expect("nothing has used the pool yet");
}

pub fn thread_count() -> usize {
    rayon::current_num_threads()
}
