//! Explains the known ways in which a thread trace goes wrong, each with its remedy.

use rpc_model::text::counted;
use rpc_model::{InputError, listed, printable};
use rpc_tool_protocol::{Ending, Process};

use super::aim::Aim;
use super::capture::{Capture, SelectedLaunch};
use crate::hotspots::nothing_selected;

/// The warnings in whole sentences, and the error if no selected launch has a trace with waves.
pub(super) fn of(
    capture: &Capture,
    aim: &Aim,
    processes: &[Process],
    ending: Ending,
) -> (Vec<String>, Option<InputError>) {
    let those = |applies: fn(&SelectedLaunch) -> bool| {
        let name = |it: &SelectedLaunch| format!("launch {} of {}", it.number, printable(&it.kernel));
        let names: Vec<_> = capture.launches.iter().filter(|launch| applies(launch)).map(name).collect();
        (!names.is_empty()).then(|| listed(names, 3))
    };
    let missed = those(|it| !it.was_traced()).map(|launches| {
        InputError::new(
            format!("rocprofv3 did not trace {launches}"),
            "Check its own messages above, and that it supports this GPU. It numbers a kernel's launches afresh on \
             each GPU and at each load, so an application that launches in another order each time can escape it.",
        )
    });
    let undecoded = those(SelectedLaunch::is_undecoded).map(|launches| {
        InputError::new(
            format!("the trace of {launches} was not decoded"),
            "The decoder must match ROCm's aqlprofile. Pass the right one's folder to --att-library-path.",
        )
    });
    let empty = those(SelectedLaunch::is_empty).map(|launches| {
        let most = capture.launches.iter().filter(|it| it.is_empty()).map(|it| it.workgroups).max().unwrap_or(0);
        InputError::new(
            format!(
                "the trace of {launches} is empty: its grid of {} put no wave on compute unit {} of a traced engine",
                counted(most, "workgroup"),
                aim.compute_unit
            ),
            "Launch a larger grid, choose another unit with --att-target-cu, or keep the waves on few units with \
             HSA_CU_MASK.",
        )
    });
    let full = those(|it| it.has_waves() && it.full_engine.is_some()).map(|launches| {
        let fewer = if aim.engines() > 1 { " Tracing fewer shader engines gives each a larger share." } else { "" };
        format!(
            "The trace of {launches} filled its buffer of {} MiB, so it lacks the end of the kernel. Launch a smaller \
             problem, or pass a larger --att-buffer-size.{fewer}",
            aim.buffer_bytes >> 20
        )
    });
    let without_lines = those(|it| it.has_waves() && it.lacks_lines()).map(|launches| {
        format!(
            "The trace of {launches} has no source lines, because its code has no line tables. Compile with \
             -gline-tables-only. For a kernel that is compiled at run time, also clear the compiler's cache."
        )
    });
    let mut errors = [undecoded, empty, missed].into_iter().flatten();
    let has_trace = capture.launches.iter().any(SelectedLaunch::has_waves);
    let first = match ending.exit_code() {
        0 if !has_trace => errors.next(),
        // A failed decoder aborts the application. That ending is then the error, and this must still be said.
        _ => None,
    };
    let none_is_selected = || capture.launches.is_empty().then(|| nothing_selected(processes));
    let no_trace = || InputError::new("no selected launch has a thread trace", "The warnings above say why.");
    let failure = (!has_trace).then(|| first.or_else(none_is_selected).unwrap_or_else(no_trace));
    (errors.map(|error| in_sentences(&error)).chain(full).chain(without_lines).collect(), failure)
}

fn in_sentences(error: &InputError) -> String {
    let cause = error.cause.strip_prefix("the ").map_or_else(|| error.cause.clone(), |rest| format!("The {rest}"));
    format!("{cause}. {}", error.remedy)
}
