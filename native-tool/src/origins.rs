//! Remembers who launched each packet that is still waiting in a queue.
//!
//! When the GPU's queue is full, the runtime shows a packet to the SDK later, and mostly on a thread of its own. By then
//! the launching thread is in another range. So a launch's origin is noted when its thread takes the packet's slot.

use crate::hsa::Queue;
use crate::lock;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

/// Threads take slots before there is room for their packets, so more can be taken than the queue has.
const MOST_WAITING_THREADS: usize = 1024;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    /// 0 if it is unknown.
    pub thread_id: u64,
    pub launched_ns: Option<u64>,
    pub range: Option<u64>,
    /// The correlation id of the traced call that its thread was in.
    pub call: u64,
    /// False in a pause, and outside the selected ranges.
    pub is_recorded: bool,
}

struct Reservations {
    /// In the order of their slots.
    waiting: VecDeque<(Range<u64>, Origin)>,
    limit: usize,
}

#[derive(Default)]
pub struct Origins(Mutex<FxHashMap<Queue, Reservations>>);

impl Origins {
    pub fn add_queue(&self, queue: Queue, slots: u32) {
        // Reserved now, so that a launch never allocates. The room costs no memory until it is used.
        let limit = slots as usize + MOST_WAITING_THREADS;
        lock(&self.0).insert(queue, Reservations { waiting: VecDeque::with_capacity(limit), limit });
    }

    pub fn remove_queue(&self, queue: Queue) {
        lock(&self.0).remove(&queue);
    }

    pub fn note(&self, queue: Queue, slots: Range<u64>, origin: Origin) {
        let mut queues = lock(&self.0);
        let Some(Reservations { waiting, limit }) = queues.get_mut(&queue).filter(|_| !slots.is_empty()) else {
            return;
        };
        // Nobody asks for the origin of a barrier, so a queue with no kernels would grow for ever.
        if waiting.len() == *limit {
            waiting.pop_front();
        }
        let place = waiting.iter().rposition(|(earlier, _)| earlier.start < slots.start).map_or(0, |it| it + 1);
        waiting.insert(place, (slots, origin));
    }

    /// A queue's packets are intercepted in order, so this forgets all before the slot.
    pub fn take(&self, queue: Queue, slot: u64) -> Option<Origin> {
        let mut queues = lock(&self.0);
        let waiting = &mut queues.get_mut(&queue)?.waiting;
        while waiting.pop_front_if(|(slots, _)| slots.end <= slot).is_some() {}
        let origin = waiting.front().filter(|(slots, _)| slots.contains(&slot)).map(|(_, origin)| *origin);
        if waiting.len() == 1 && waiting[0].0.end == slot + 1 {
            // This goes back to the start of the buffer, so that the rest of it stays untouched.
            waiting.clear();
        }
        origin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUEUE: Queue = Queue(64);

    fn of_thread(thread_id: u64) -> Origin {
        Origin { thread_id, ..Origin::default() }
    }

    #[test]
    fn a_slot_has_the_origin_of_its_reservation_in_whatever_order_threads_report_them() {
        let origins = Origins::default();
        origins.add_queue(QUEUE, 16);
        origins.note(QUEUE, 5..6, of_thread(3));
        origins.note(QUEUE, 0..1, of_thread(1));
        origins.note(QUEUE, 1..4, of_thread(2));
        let threads = [0, 2, 3, 4, 5, 6].map(|slot| origins.take(QUEUE, slot).map(|origin| origin.thread_id));
        assert_eq!(threads, [Some(1), Some(2), Some(2), None, Some(3), None]);
    }

    #[test]
    fn a_queue_of_barriers_is_remembered_only_as_far_back_as_it_is_long() {
        let origins = Origins::default();
        origins.add_queue(QUEUE, 16);
        (0..5000).for_each(|slot| origins.note(QUEUE, slot..slot + 1, of_thread(slot)));
        assert_eq!(lock(&origins.0)[&QUEUE].waiting.len(), 16 + MOST_WAITING_THREADS);
        assert_eq!(origins.take(QUEUE, 5000 - 16), Some(of_thread(5000 - 16)));
    }
}
