//! What is wrong with the ranges, and which of them are at fault.

use rpc_plugin_api::Workload;
use rpc_plugin_api::views::{Body, Finding, FindingKind, View};

use crate::SECTION;
use crate::nesting::NEVER_CLOSED;
use crate::paths::{DEEPEST, Paths, ROOT};
use crate::placement::{Placement, marked_timelines};

const MOST_NAMED: usize = 3;
const LONGEST_NAME: usize = 300;

/// None if there are no `cases`.
fn warning<T>(rule: &str, title: &str, cases: &[T], describe: impl Fn(&T) -> String, advice: &str) -> Option<View> {
    let mut sentences: Vec<_> = cases.iter().take(MOST_NAMED).map(describe).collect();
    sentences.extend((cases.len() > MOST_NAMED).then(|| format!("There are {} more.", cases.len() - MOST_NAMED)));
    let finding =
        Finding { advice: Some(advice.into()), ..Finding::new(rule, FindingKind::DataWarning, sentences.join(" ")) };
    (!cases.is_empty()).then(|| View::new("22.3", title, SECTION, Body::Finding(finding)))
}

/// A path's end tells the most.
fn quoted(name: &str) -> String {
    match name.char_indices().nth_back(LONGEST_NAME) {
        Some((at, _)) => format!("`…{}`", &name[at..]),
        None => format!("`{name}`"),
    }
}

pub fn of_nesting(workload: &Workload, placement: &Placement, paths: &Paths) -> Vec<View> {
    let (processes, nesting) = (workload.processes(), &placement.nesting);
    let range = |position: u32| &placement.ranges[position as usize];
    let named = |position: u32| {
        let (range, label) = (range(position), paths.labels.get(range(position).meaning.label));
        let location = label.location.as_ref().map_or(String::new(), |location| format!("{location}, "));
        let end = if range.end_ns == NEVER_CLOSED { "on".into() } else { format!("to {}", range.end_ns) };
        format!("{} ({location}from {} ns {end})", quoted(&label.name), range.start_ns)
    };
    let place = |position: u32| {
        let process = processes.get(range(position).process as usize).filter(|_| processes.len() > 1);
        let process = process.map_or(String::new(), |process| format!(" of process {}", process.label));
        format!("On thread {}{process}, {}", range(position).thread, named(position))
    };
    let all_that =
        |test: &dyn Fn(u32) -> bool| nesting.order.iter().copied().filter(|&it| test(it)).collect::<Vec<_>>();
    let warnings = [
        warning(
            "overlapping-ranges",
            "Ranges overlap without nesting",
            &nesting.overlaps,
            |&(first, second)| format!("{} begins within {} and outlasts it.", place(second), named(first)),
            "What was launched in both counts under the later one. Pop ranges in the reverse order of their pushes. \
             A CSV file does not tell which ranges were started by id, and may overlap: pass the JSON or the database.",
        ),
        warning(
            "unclosed-ranges",
            "Ranges were never closed",
            &all_that(&|position| range(position).end_ns == NEVER_CLOSED),
            |&position| format!("{} was still open at the end.", place(position)),
            "All later work of the thread counts under them. Unless the run was cut short, give each push its pop.",
        ),
        warning(
            "stray-ranges",
            "Work of other threads has no caller",
            &nesting.strays,
            |&position| {
                let launcher = range(position).meaning.launcher.unwrap_or_default();
                format!("{} was launched by thread {launcher}, which had no range open around it.", place(position))
            },
            "It stands at the top of the tree. Record from before the backward pass begins until it ends.",
        ),
        warning(
            "deep-ranges",
            &format!("Ranges nest deeper than {DEEPEST} levels"),
            &all_that(&|position| placement.is_too_deep(position as usize)),
            |&position| format!("{} lies deeper.", place(position)),
            "They count as their ancestor at that level. Look for a push without a pop.",
        ),
    ];
    warnings.into_iter().flatten().collect()
}

struct Disagreement {
    pass: String,
    count: usize,
    /// The first dispatch, and its path in each of the two passes.
    position: u64,
    paths: [String; 2],
}

/// The host joins passes by kernel, shape and occurrence. The ranges tell whether that found the same launches.
pub fn of_other_passes(workload: &Workload, shown: &Placement, paths: &mut Paths) -> Option<View> {
    let compare = |timeline| {
        let other = Placement::of(workload, timeline, paths);
        let pairs = (0..).zip(shown.dispatch_paths().zip(other.dispatch_paths()));
        let mut differing = pairs.filter(|(_, (ours, theirs))| ours != theirs && *theirs != ROOT);
        let (position, (ours, theirs)) = differing.next()?;
        let text = |path| if path == ROOT { "no range".into() } else { quoted(&paths.text(path)) };
        let (pass, count) = (other.timeline.pass.clone(), 1 + differing.count());
        Some(Disagreement { pass, count, position, paths: [text(ours), text(theirs)] })
    };
    let others = marked_timelines(workload).filter(|other| other.number != shown.timeline.number);
    let describe = |Disagreement { pass, count, position, paths: [ours, theirs] }: &Disagreement| {
        let id = workload.dispatches(*position, 1).id.concat();
        format!("{pass} differs in {count} of the dispatches: it launched {id} in {theirs}, not in {ours}.")
    };
    let advice = format!(
        "The tree is that of {}. An operator may have counters of another's launch of the same kernel. Make the run \
         repeatable (seeds, autotuning, names of ranges), or profile in one pass.",
        shown.timeline.pass
    );
    let cases: Vec<_> = others.filter_map(compare).collect();
    warning("passes-differ", "The passes launched kernels in different ranges", &cases, describe, &advice)
}
