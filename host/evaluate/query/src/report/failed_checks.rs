//! Warnings about times, counters and limits that cannot be relied on.

use rpc_metrics::FailedCheck;
use rpc_model::{InputError, Machine, Note, printable};

use crate::Report;

impl Report {
    /// One for each of the pack's checks that a selected dispatch fails.
    pub fn warnings_about_dispatches(&self) -> Vec<Note> {
        let warning = |FailedCheck { title, detail, rows, voids_counters }: &FailedCheck| {
            let mut selected = self.rows.iter().peekable();
            let is_selected = |row: &u32| {
                while selected.next_if(|earlier| *earlier < row).is_some() {}
                selected.peek() == Some(&row)
            };
            let rows: Vec<u32> = rows.iter().copied().filter(is_selected).collect();
            let subject = match rows.len() {
                0 => return None,
                all if all == self.workload.dispatches.len() && all > 1 => format!("All {all} dispatches"),
                _ => self.workload.rows_in_words(&rows),
            };
            let effect = if *voids_counters { " Metrics leave these counters out." } else { "" };
            Some(Note::warning(format!("{subject}: {title}.{effect} {detail}")))
        };
        self.state().evaluator.failed_checks().iter().filter_map(warning).collect()
    }

    pub(crate) fn warning_about_power_level(&self) -> Option<Note> {
        let level = self.facts.machine().get(Machine::POWER_LEVEL).filter(|_| self.has_counters())?;
        let needed = self.definitions.pack().power_level_in_place_of(level)?;
        Some(Note::warning(format!(
            "This was recorded at power level `{}`, at which counters can read 0. Profile again at `{needed}`: \
             `rpc doctor` gives the command.",
            printable(level)
        )))
    }

    pub(crate) fn warning_about_assumed_limits(&self) -> Option<Note> {
        let pack = self.definitions.pack();
        let assumed = pack.required.iter().filter_map(|it| Some(format!("{} {}", it.name, it.formerly?)));
        let assumed = Some(assumed.collect::<Vec<_>>().join(", ")).filter(|assumed| !assumed.is_empty())?;
        Some(Note::warning(format!(
            "Pack {}: these limits are another GPU's, because it does not define them under `let`: {assumed}.",
            pack.name
        )))
    }

    pub(crate) fn warning_about_durations(&self) -> Option<Note> {
        let all: u64 = self.kernels().map(|kernel| kernel.count).sum();
        let timed: u64 = self.kernels().filter_map(|kernel| Some(kernel.durations?.timed)).sum();
        let traces = self.workload.timelines.iter().filter(|timeline| timeline.thread_trace.is_some()).count();
        let cause = match timed {
            _ if timed == all || self.workload.is_build() => return None,
            // A thread trace counts cycles, and needs no kernel trace beside it.
            0 if traces > 0 && traces == self.workload.dispatches.len() => return None,
            0 => "no dispatch has usable timestamps, so times and rates are N/A".to_owned(),
            _ => format!("{} of {all} dispatches have no usable timestamps, so times leave them out", all - timed),
        };
        let is_untimed = |row: &u32| self.workload.dispatches.duration(*row as usize).is_none();
        let untimed: Vec<u32> = self.rows.iter().copied().filter(|row| timed > 0 && is_untimed(row)).collect();
        let which =
            if untimed.is_empty() { String::new() } else { format!("{}. ", self.workload.rows_in_words(&untimed)) };
        let remedy = format!(
            "{which}They were not recorded, cannot be true, or a spreadsheet rounded them: use the original files, or \
             profile again."
        );
        Some(Note::warning(InputError::new(cause, remedy).in_file(&self.workload.path).to_string()))
    }
}
