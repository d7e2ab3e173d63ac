//! Answers to the questions that plugins ask through `wit/ranges.wit`.

use rpc_model::{MessageId, PassId, RangeId, RangeKind};

use crate::Report;
use crate::queries::LONGEST_BATCH;

/// A run of the application that recorded ranges.
#[derive(Debug, Clone, PartialEq)]
pub struct MarkedPass {
    /// The dispatches' start times are those of pass 0.
    pub number: u32,
    pub name: String,
    pub range_count: u32,
}

/// As in `dispatch-batch`.
#[derive(Debug, Clone, PartialEq)]
pub struct MarkedProcess {
    pub label: String,
    pub rank: Option<u32>,
}

/// Consecutive ranges of one pass, as columns of one length. Of two with the same times, the outer comes first.
#[derive(Debug, Clone, PartialEq)]
pub struct RangeBatch {
    /// What `messages` takes. Equal texts have one number, in all passes.
    pub message: Vec<u32>,
    /// Positions in `processes`.
    pub process: Vec<u32>,
    /// The operating system's id of the thread that began it.
    pub thread: Vec<u64>,
    /// It was started and stopped by id, not pushed and popped, so it need not nest.
    pub free: Vec<bool>,
    pub start_ns: Vec<u64>,
    /// None if it was never closed.
    pub end_ns: Vec<Option<u64>>,
}

const MOST_MESSAGE_BYTES: usize = 16 << 20;

impl Report {
    pub fn marked_passes(&self) -> Vec<MarkedPass> {
        let marked = |(number, pass): (u32, &rpc_model::Pass)| {
            let range_count = self.workload.ranges.of_pass(PassId(number)).len() as u32;
            (range_count > 0).then(|| MarkedPass { number, name: pass.name.clone(), range_count })
        };
        (0..).zip(&self.workload.passes).filter_map(marked).collect()
    }

    pub fn marked_processes(&self) -> Vec<MarkedProcess> {
        self.workload.processes.iter().map(|it| MarkedProcess { label: it.label.clone(), rank: it.rank }).collect()
    }

    pub fn range_batch(&self, pass: u32, offset: u32, limit: u32) -> RangeBatch {
        let all = &self.workload.ranges;
        let ids = all.of_pass(PassId(pass)).skip(offset as usize).take(limit.min(LONGEST_BATCH) as usize);
        let ranges: Vec<_> = ids.map(|id| all.get(RangeId(id))).collect();
        RangeBatch {
            message: ranges.iter().map(|range| range.message.0).collect(),
            process: ranges.iter().map(|range| range.lane.process.0).collect(),
            thread: ranges.iter().map(|range| range.lane.thread).collect(),
            free: ranges.iter().map(|range| range.lane.kind == RangeKind::Free).collect(),
            start_ns: ranges.iter().map(|range| range.start_ns).collect(),
            end_ns: ranges.iter().map(|range| range.end_ns).collect(),
        }
    }

    pub fn range_messages(&self, numbers: &[u32]) -> Vec<&str> {
        let (messages, mut bytes) = (&self.workload.ranges.messages, 0);
        let text =
            |&number: &u32| if (number as usize) < messages.len() { messages.get(MessageId(number)) } else { "" };
        let fits = |text: &&str| {
            let is_first = bytes == 0;
            bytes += text.len() + size_of::<String>();
            is_first || bytes <= MOST_MESSAGE_BYTES
        };
        numbers.iter().map(text).take_while(fits).collect()
    }

    pub fn innermost_ranges(&self, pass: u32, offset: u64, limit: u32) -> Vec<Option<u32>> {
        let all = &self.workload.ranges;
        let (first, launches) = (all.of_pass(PassId(pass)).start, all.launches_of_pass(PassId(pass)));
        let innermost = |row: usize| {
            let found = launches.binary_search_by_key(&(row as u32), |launch| launch.row).ok()?;
            Some(launches[found].range.0 - first)
        };
        self.window(offset, limit).into_iter().map(innermost).collect()
    }
}
