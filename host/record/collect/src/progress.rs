//! Tells the user which run is on, how long the rest will take, and when counting seems to have hung.

use std::time::{Duration, Instant};

use rpc_model::text::counted;
use rpc_tool_protocol::rows::Timing;
use rpc_tool_protocol::{CounterSet, Request, Run};

/// `seconds_so_far` holds the length of each finished run that counted; `left` includes this run.
pub(crate) fn heading(runs: &[Run], position: usize, seconds_so_far: &[f64], left: usize) -> String {
    let run = &runs[position];
    let work = match &run.sets[..] {
        [] => match run.sampling {
            Some(sampling) => format!("sampling PCs ({sampling})"),
            None if run.thread_trace => "taking a thread trace".to_owned(),
            None => "timing every kernel, with no counters".to_owned(),
        },
        [CounterSet { counters }] => counted(counters.len(), "counter"),
        sets => format!("{} sets of counters, in turns", sets.len()),
    };
    let estimate = match seconds_so_far {
        [] => String::new(),
        all => format!(", about {} left", duration(all.iter().sum::<f64>() / all.len() as f64 * left as f64)),
    };
    format!("pass {} of {}: {work}{estimate}", position + 1, runs.len())
}

fn duration(seconds: f64) -> String {
    match seconds.ceil() as u64 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// How many kernels a run has launched so far, and how many of them have finished.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    launched: u64,
    finished: u64,
}

impl Tally {
    pub fn of(request: &Request) -> Self {
        request.processes().iter().flatten().fold(Self::default(), |tally, process| Self {
            launched: tally.launched + process.status.dispatches,
            finished: tally.finished + process.rows::<Timing>().map_or(0, Iterator::count) as u64,
        })
    }
}

/// Notices that kernels are waiting, and that none has finished for a long time.
pub(crate) struct HangWatch {
    last_look: Instant,
    finished_when_waiting: Option<u64>,
    has_warned: bool,
}

impl HangWatch {
    const PATIENCE: Duration = Duration::from_secs(30);

    pub fn new(now: Instant) -> Self {
        Self { last_look: now, finished_when_waiting: None, has_warned: false }
    }

    /// The warning, once.
    pub fn look(&mut self, now: Instant, tally: impl FnOnce() -> Tally) -> Option<String> {
        if self.has_warned || now - self.last_look < Self::PATIENCE {
            return None;
        }
        let Tally { launched, finished } = tally();
        let waiting = (launched > finished).then_some(finished);
        self.has_warned = waiting.is_some() && waiting == self.finished_when_waiting;
        (self.last_look, self.finished_when_waiting) = (now, waiting);
        self.has_warned.then(|| {
            format!(
                "no kernel has finished for {} s. A kernel may just be that long. Otherwise the run has hung, either \
                 from a fault in ROCm's counter collection, or because kernels wait for each other: with counters on, \
                 a GPU runs one at a time. Press Ctrl-C, then try --resume, or --trace-only, which needs no counters.",
                Self::PATIENCE.as_secs()
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_the_mean_run_times_the_runs_left() {
        let runs = vec![
            Run {
                name: String::new(),
                sets: vec![CounterSet { counters: Vec::new() }],
                sampling: None,
                thread_trace: false
            };
            12
        ];
        assert_eq!(heading(&runs, 2, &[10.0, 15.0], 10), "pass 3 of 12: 0 counters, about 2 min 5 s left");
    }

    #[test]
    fn a_hang_is_reported_once_and_only_when_waiting_kernels_make_no_progress() {
        let start = Instant::now();
        let mut watch = HangWatch::new(start);
        let looks = [(5, 5), (5, 5), (9, 6), (9, 7), (9, 7), (9, 7)].into_iter().zip(1..).map(|(counts, step)| {
            watch
                .look(start + HangWatch::PATIENCE * step, || Tally { launched: counts.0, finished: counts.1 })
                .is_some()
        });
        assert_eq!(looks.collect::<Vec<_>>(), [false, false, false, false, true, false]);
    }
}
