//! Cut, drop or repeat any part of any input: the result is unchanged, or warned of, or refused.
//!
//! No reader can see two kinds of damage to a file without checksums: whole records that are gone without a sign, and
//! an edit within a value that leaves a well-formed file. After the first, what is left must still be right.
//! The edits are seeded. `PROPTEST_CASES` sets how many each input gets.

mod edits;
mod inputs;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rayon::prelude::*;
use rpc_model::timeline::Execution;
use rpc_model::{ColumnId, CounterBatch, InstructionId, Measured, NoteLevel, Workload};

use self::edits::{Edit, Visibility};
use self::inputs::Input;
use crate::reading::{folder, rows};
use crate::recording::PASSES;

/// All that was read, by what it is.
type Contents = BTreeMap<String, String>;

const MEASURED: &str = "measured";

fn contents(workload: &Workload) -> Contents {
    let mut all = Contents::new();
    let mut add = |what: String, value: &dyn std::fmt::Debug| *all.entry(what).or_default() += &format!("{value:?};");
    for (number, row) in rows(workload).iter().enumerate() {
        let timing = workload.dispatches.timing(number);
        add(format!("dispatch {}", row.id), &(&row.kernel, row.gpu, row.shape, timing));
        // Ids can be made up, and so can move.
        let Some(start) = timing.start_ns else { continue };
        row.duration.iter().for_each(|duration| add(format!("{MEASURED} duration at {start}"), duration));
        for (name, value) in &row.counters {
            // Later passes are joined by the order of launches, which lost records can shift.
            let kind = if PASSES[0].contains(&name.as_str()) { MEASURED } else { "joined" };
            add(format!("{kind} {name} at {start}"), value);
        }
    }
    for totals in &workload.kernel_totals {
        let name = workload.kernels.name(totals.kernel);
        add(format!("{MEASURED} totals of {name}"), &(totals.count, totals.sum, totals.min, totals.max));
    }
    workload.machine.iter().for_each(|(name, text)| add(format!("fact {name}"), &text));
    workload.ceilings.iter().for_each(|it| add(format!("ceiling {} of {}", it.name, it.device), it));
    for timeline in &workload.timelines {
        let place = |id| (timeline.pass, timeline.get(id).start, timeline.track_of(id), timeline.category(id));
        for id in timeline.ids() {
            let slice = timeline.get(id);
            add(format!("slice at {:?}", place(id)), &(timeline.dictionary.text(slice.name), slice.end));
        }
        for row in 0..workload.dispatches.len() as u32 {
            if let Some(launcher) = timeline.kernel_launcher(row) {
                add(format!("launcher of row {row} in {:?}", timeline.pass), &place(launcher));
            }
        }
    }
    for (id, instruction) in (0..).map(InstructionId).zip(workload.code.instructions()) {
        for measure in workload.code.measures(Measured::Instruction(id)) {
            add(format!("totals at {:?}", instruction.offset), &measure);
        }
    }
    executions(workload).into_iter().flatten().for_each(|wave| add("executions".into(), &wave));
    workload.samples.iter().for_each(|it| add("samples".into(), &(it.len(), it.dropped)));
    for row in workload.stored.iter().flat_map(|stored| &stored.rows) {
        let kernel = row.kernel.map(|it| workload.kernels.name(it));
        for (statistic, cell) in &row.cells {
            all.entry(format!("{statistic:?} of {:?} of {kernel:?}", row.metric))
                .or_insert_with(|| format!("{cell:?}"));
        }
    }
    all
}

/// Of each wave that has a file. None if one cannot be read.
fn executions(workload: &Workload) -> Option<Vec<Vec<Execution>>> {
    let traces = workload.timelines.iter().filter_map(|timeline| timeline.thread_trace.as_ref());
    let waves = traces.flat_map(|trace| {
        let with_files = trace.sizes.iter().enumerate().filter(|(_, size)| size.executions > 0);
        with_files.map(|(wave, _)| trace.source.executions(wave).ok())
    });
    waves.collect()
}

/// None if the input is refused or warned of.
fn read_in_silence(input: &Input, files: &[(String, Vec<u8>)]) -> Option<Contents> {
    let folder = folder(&files.iter().map(|(name, bytes)| (name.as_str(), bytes)).collect::<Vec<_>>());
    let workload = rpc_import::open(&folder.path().join(input.opened)).ok()?;
    let columns: Vec<_> = (0..workload.counters.columns().len() as u32).map(ColumnId).collect();
    for batch in workload.counters.batches() {
        workload.counters.read(batch, &columns, &mut CounterBatch::default()).ok()?;
    }
    executions(&workload)?;
    workload.notes.iter().all(|note| note.level != NoteLevel::Warning).then(|| contents(&workload))
}

fn first_difference(whole: &Contents, damaged: &Contents, visibility: Visibility) -> Option<String> {
    let matters = |what: &&String| match visibility {
        Visibility::Shows => true,
        Visibility::WholeRecordsLost => {
            what.starts_with(MEASURED) && whole.contains_key(*what) && damaged.contains_key(*what)
        }
        Visibility::AnotherValidFile => false,
    };
    let what =
        whole.keys().chain(damaged.keys()).filter(matters).find(|what| whole.get(*what) != damaged.get(*what))?;
    Some(format!("{what} was {:?}, and is {:?}", whole.get(what), damaged.get(what)))
}

fn silent_changes(input: &Input) -> Vec<String> {
    let whole = read_in_silence(input, &input.files).unwrap_or_else(|| panic!("{} is not read cleanly", input.name));
    let mut runner = TestRunner::new_with_rng(Config::default(), TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let (mut changes, mut judged) = (Vec::new(), 0);
    for _ in 0..Config::default().cases {
        let mut draw = |count: usize| (0..count).new_tree(&mut runner).unwrap().current();
        let mut files = input.files.clone();
        let Edit { description, visibility } = edits::damage(&mut files, input.states_its_sizes, &mut draw);
        judged += u32::from(visibility == Visibility::Shows);
        let change = read_in_silence(input, &files).and_then(|read| first_difference(&whole, &read, visibility));
        changes.extend(change.map(|change| format!("{}: after {description}, {change}", input.name)));
    }
    assert!(4 * judged > Config::default().cases, "{}: only {judged} edits could be seen at all", input.name);
    changes
}

#[test]
fn damage_to_any_input_changes_nothing_or_is_warned_of_or_refused() {
    let changes: Vec<String> = inputs::all().par_iter().flat_map_iter(silent_changes).collect();
    assert!(changes.is_empty(), "{} silent changes:\n{}", changes.len(), changes.join("\n"));
}
