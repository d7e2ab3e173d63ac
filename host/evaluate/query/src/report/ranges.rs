//! Answers to the questions that plugins ask through `wit/ranges.wit`. Its ranges are the marked slices of the
//! timelines.

use rpc_model::Timeline;
use rpc_model::timeline::{Category, Place, SliceId, TextId};

use super::batches::LONGEST_BATCH;
use super::timeline::{TimelineQuery, fitting};
use crate::Report;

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
#[derive(Debug, Clone, Default, PartialEq)]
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

impl<'a> TimelineQuery<'a> {
    fn ranges(self) -> &'a [SliceId] {
        let is_marked = |id: &SliceId| self.timeline.category(*id).is_marked();
        self.index.marked.get_or_init(|| self.timeline.ids().filter(is_marked).collect())
    }
}

impl Report {
    fn marked_timeline(&self, pass: u32) -> Option<TimelineQuery<'_>> {
        self.timelines().find(|it| it.timeline.pass.0 == pass && it.timeline.is_marked())
    }

    pub fn marked_passes(&self) -> Vec<MarkedPass> {
        let marked = self.timelines().filter(|it| it.timeline.is_marked());
        marked
            .map(|it| MarkedPass {
                number: it.timeline.pass.0,
                name: it.pass_name(),
                range_count: it.ranges().len() as u32,
            })
            .collect()
    }

    pub fn marked_processes(&self) -> Vec<MarkedProcess> {
        self.workload.processes.iter().map(|it| MarkedProcess { label: it.label.clone(), rank: it.rank }).collect()
    }

    /// The timelines' texts are numbered one after another, and a text has its number in the first that holds it.
    fn message_number(&self, own: &Timeline, id: TextId) -> u32 {
        let mut before = 0;
        for timeline in &self.workload.timelines {
            match if std::ptr::eq(timeline, own) { Some(id) } else { timeline.dictionary.find(own.dictionary.text(id)) }
            {
                Some(id) => return before + id.0,
                None => before += timeline.dictionary.text_count(),
            }
        }
        before
    }

    fn message(&self, mut number: u32) -> &str {
        for timeline in &self.workload.timelines {
            match number.checked_sub(timeline.dictionary.text_count()) {
                Some(beyond) => number = beyond,
                None => return timeline.dictionary.text(TextId(number)),
            }
        }
        ""
    }

    pub fn range_batch(&self, pass: u32, offset: u32, limit: u32) -> RangeBatch {
        let mut batch = RangeBatch::default();
        let Some(query) = self.marked_timeline(pass) else { return batch };
        for &id in query.ranges().iter().skip(offset as usize).take(limit.min(LONGEST_BATCH) as usize) {
            let (range, track) = (query.timeline.get(id), query.timeline.track_of(id));
            batch.message.push(self.message_number(query.timeline, range.name));
            batch.process.push(track.process.0);
            batch.thread.push(if let Place::Thread(thread) = track.place { thread } else { 0 });
            batch.free.push(range.category == Category::FreeRange);
            batch.start_ns.push(range.start);
            batch.end_ns.push(range.end);
        }
        batch
    }

    pub fn range_messages(&self, numbers: &[u32]) -> Vec<&str> {
        fitting(numbers.iter().map(|&number| self.message(number)), |text| text.len())
    }

    pub fn innermost_ranges(&self, pass: u32, offset: u64, limit: u32) -> Vec<Option<u32>> {
        let query = self.marked_timeline(pass);
        let innermost = |row: usize| {
            let mut around = query?.parents().upwards(query?.timeline.kernel_launcher(row as u32)?);
            around.find_map(|id| Some(query?.ranges().binary_search(&id).ok()? as u32))
        };
        self.window(offset, limit).into_iter().map(innermost).collect()
    }
}
