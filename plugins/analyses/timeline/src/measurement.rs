//! The one pass over a GPU's work that measures its periods, its labels and its gaps.

use crate::breakdown::Sweep;
use crate::gaps::GapLog;
use crate::labels::Activity;
use crate::recording::{Device, Recording};
use crate::steps::{Period, Phase};

/// The work with one label that starts in the steady state.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub nanoseconds: u64,
    pub launches: u64,
}

pub struct Measurement {
    pub periods: Vec<Period>,
    /// By the label's number, for those that have any.
    pub work: Vec<(usize, Work)>,
    pub gaps: GapLog,
}

impl Measurement {
    /// Fills in the time of each period. It keeps the `top_count` largest gaps.
    pub fn of(recording: &Recording, device: &Device, mut periods: Vec<Period>, top_count: usize) -> Self {
        let mut labels: Vec<(Activity, Work)> =
            recording.labels.all.iter().map(|label| (label.activity, Work::default())).collect();
        let (mut sweep, mut gaps) = (Sweep::starting_at(periods[0].start), GapLog::keeping(top_count));
        gaps.make_room((device.count as usize).min(recording.launches.len()));
        let end_of = |periods: &[Period], at: usize| periods.get(at + 1).map(|next| next.start);
        let (mut at, mut end, mut phase) = (0, end_of(&periods, 0), periods[0].phase);
        let mut reached = periods[0].start;
        for batch in recording.batches(device) {
            for position in batch.positions() {
                let event = &batch.event(position);
                // A step begins with work, so the gap before that work is the previous step's.
                if event.start > reached && phase != Phase::StartUp {
                    gaps.add(reached, event, recording.launch(event), phase == Phase::Steady);
                }
                reached = reached.max(event.end);
                while end.is_some_and(|end| end <= event.start) {
                    periods[at].time = sweep.cut(end);
                    at += 1;
                    (end, phase) = (end_of(&periods, at), periods[at].phase);
                }
                let (activity, work) = &mut labels[event.label_number()];
                sweep.add(*activity, event.start, event.end);
                if phase == Phase::Steady {
                    work.nanoseconds = work.nanoseconds.saturating_add(event.end - event.start);
                    work.launches += 1;
                }
            }
        }
        periods[at].time = sweep.cut(None);
        let work = labels.into_iter().map(|(_, work)| work).enumerate().filter(|(_, work)| work.launches > 0);
        Self { periods, work: work.collect(), gaps }
    }
}
