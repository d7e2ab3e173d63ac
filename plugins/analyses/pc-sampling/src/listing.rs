//! One kernel's source lines beside its instructions.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::samples::{Function, Instruction, Tally};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, LineLink, Listing, ListingLine, ListingPane, View};
use rpc_sampled_code::{Line, Measures, Sources, Waits, by_line, instructions, samples_of};

use crate::tables::{UNKNOWN_INSTRUCTION, counts, label, label_column, value_column};
use crate::{SECTION, Subject};

/// Of a longer kernel, only so many of the hottest instructions are listed, with their neighbours and what they wait for.
const SHOWN_WHOLE: usize = 2000;
const MOST_HOT: usize = 400;
const CONTEXT: usize = 2;
const WAITS_IN_WORDS: usize = 4;

/// An instruction, by its function's position and its own.
type Place = (usize, usize);

pub fn view(subject: &Subject, kernel: &str, functions: &[Function]) -> View {
    let waits: Vec<_> = functions.iter().map(|function| Waits::of(subject.workload, function)).collect();
    let shown = shown_instructions(functions, &waits);
    let frames = shown.keys().flat_map(|&(function, at)| &functions[function].instructions[at].frames);
    let lines: BTreeSet<Line> = frames.filter_map(Line::of).collect();

    let (source, source_positions) = source_pane(subject, functions, &lines);
    let isa = isa_pane(subject.measures, functions, &shown, &source_positions);
    let panes = if lines.is_empty() { vec![isa] } else { vec![source, isa] };
    let mut view = View::new("21.5", format!("Listing of {kernel}"), SECTION, Body::Listing(Listing { panes }));
    if waits.iter().all(Option::is_none) {
        view.notes.push("Only the sampled instructions were recorded, so what a wait waits for is not known.".into());
    }
    if lines.is_empty() {
        view.notes.push("The code has no source lines. Compile it with -g or -gline-tables-only.".into());
    } else if lines.iter().all(|line| subject.sources.text(*line).is_none()) {
        view.notes.push("No copy of the source was saved with the samples, so its lines have no text.".into());
    }
    let all = instructions(functions).count();
    if shown.len() < all {
        view.notes
            .push(format!("These are {} of {all} instructions. --compact --output-format csv has all.", shown.len()));
    }
    view
}

/// Each with the operations that it waits for.
fn shown_instructions(functions: &[Function], waits: &[Option<Waits>]) -> BTreeMap<Place, BTreeSet<usize>> {
    let length = |function: usize| functions[function].instructions.len();
    let mut places: Vec<Place> = (0..functions.len()).flat_map(|it| (0..length(it)).map(move |at| (it, at))).collect();
    if places.len() > SHOWN_WHOLE {
        places.retain(|&(function, at)| functions[function].instructions[at].tally.is_some());
        places.sort_by_key(|&(function, at)| std::cmp::Reverse(samples_of(&functions[function].instructions[at])));
        let near = |&(function, at): &Place| {
            (at.saturating_sub(CONTEXT)..length(function).min(at + CONTEXT + 1)).map(move |at| (function, at))
        };
        places = places.iter().take(MOST_HOT).flat_map(near).collect();
    }
    let mut shown: BTreeMap<Place, BTreeSet<usize>> = BTreeMap::new();
    for (function, at) in BTreeSet::from_iter(places) {
        let behind = waits[function].as_ref().map(|waits| waits.behind(at)).unwrap_or_default();
        behind.iter().for_each(|&operation| _ = shown.entry((function, operation)).or_default());
        shown.insert((function, at), behind);
    }
    shown
}

fn columns(measures: &Measures) -> Vec<Column> {
    let counts = counts(measures).iter().map(|measure| value_column(measure.title()));
    counts.chain(measures.has_stalls().then(|| label_column("Stall Reason"))).collect()
}

fn cells(measures: &Measures, tally: Option<&Tally>) -> Vec<Cell> {
    let counts = counts(measures).iter().map(|&it| tally.map_or_else(Cell::blank, |tally| measures.cell(it, tally)));
    counts.chain(measures.has_stalls().then(|| label(tally.map(|tally| measures.stalls_in_words(tally))))).collect()
}

/// A line that is not code: a heading, or the mark of a gap.
fn remark(pane: &mut ListingPane, location: &str, text: String) {
    let cells = vec![Cell::blank(); pane.columns.len()];
    pane.lines.push(ListingLine { location: location.into(), text, heat: None, cells, links: Vec::new() });
}

/// The lines, and those around them that have a text.
fn with_context(sources: &Sources, lines: &BTreeSet<Line>) -> BTreeSet<Line> {
    let near = |&Line { source, number }: &Line| {
        let numbers = number.saturating_sub(CONTEXT as u32)..=number.saturating_add(CONTEXT as u32);
        numbers.map(move |number| Line { source, number })
    };
    lines.iter().flat_map(near).filter(|line| lines.contains(line) || sources.text(*line).is_some()).collect()
}

/// The pane, and where each line stands in it. The file with the most samples comes first.
fn source_pane(
    subject: &Subject,
    functions: &[Function],
    lines: &BTreeSet<Line>,
) -> (ListingPane, BTreeMap<Line, u32>) {
    let Subject { measures, sources, .. } = *subject;
    let tallies = by_line(functions);
    let hottest = tallies.iter().filter(|(line, _)| line.is_some()).map(|(_, it)| it.own.count).max().unwrap_or(0);
    let has_inlined = tallies.values().any(|tally| tally.with_inlined > tally.own.count);
    let mut of_files: BTreeMap<u32, u64> = BTreeMap::new();
    for (line, tally) in tallies.iter().filter_map(|(line, tally)| Some(((*line)?, tally))) {
        *of_files.entry(line.source).or_default() += tally.with_inlined;
    }
    let mut lines = Vec::from_iter(with_context(sources, lines));
    lines.sort_by_key(|line| std::cmp::Reverse(of_files.get(&line.source).copied()));

    let mut pane = ListingPane { title: "Source".into(), columns: columns(measures), lines: Vec::new() };
    pane.columns.splice(1..1, has_inlined.then(|| value_column("With Inlined")));
    let (mut positions, mut previous) = (BTreeMap::new(), None::<Line>);
    for line in lines {
        match previous.replace(line).filter(|previous| previous.source == line.source) {
            None => remark(&mut pane, "", sources.path(line.source).to_owned()),
            Some(previous) if previous.number + 1 < line.number && sources.text(line).is_some() => {
                remark(&mut pane, "⋮", String::new());
            }
            Some(_) => {}
        }
        let tally = tallies.get(&Some(line));
        let own = tally.map(|tally| &tally.own).filter(|own| own.count > 0);
        let mut cells = cells(measures, own);
        cells.splice(1..1, has_inlined.then(|| tally.map_or_else(Cell::blank, |it| Cell::count(it.with_inlined))));
        positions.insert(line, pane.lines.len() as u32);
        pane.lines.push(ListingLine {
            location: sources.label(line),
            text: sources.text(line).unwrap_or_default().to_owned(),
            heat: own.map(|own| own.count as f64 / hottest as f64),
            cells,
            links: Vec::new(),
        });
    }
    (pane, positions)
}

fn location(instruction: &Instruction) -> String {
    instruction.offset.map_or("?".into(), |offset| format!("{offset:#x}"))
}

fn isa_pane(
    measures: &Measures,
    functions: &[Function],
    shown: &BTreeMap<Place, BTreeSet<usize>>,
    source_positions: &BTreeMap<Line, u32>,
) -> ListingPane {
    let (hottest, own_pane) =
        (instructions(functions).map(samples_of).max().unwrap_or(0), !source_positions.is_empty());
    let has_waits = shown.values().any(|behind| !behind.is_empty());
    let mut pane = ListingPane { title: "Instruction".into(), columns: columns(measures), lines: Vec::new() };
    pane.columns.extend(has_waits.then(|| label_column("Waits For")));
    let (mut positions, mut previous) = (BTreeMap::new(), None::<Place>);
    for (&(position, at), behind) in shown {
        let function = &functions[position];
        let last = previous.replace((position, at)).filter(|(last, _)| *last == position).map(|(_, at)| at);
        if last.is_none() && functions.len() > 1 {
            let object = function.code_object_id.map_or(String::new(), |id| format!("code object {id}: "));
            remark(&mut pane, "", object + function.name.as_deref().unwrap_or("outside any known function"));
        }
        if at > last.map_or(0, |last| last + 1) {
            remark(&mut pane, "⋮", String::new());
        }
        let instruction = &function.instructions[at];
        let mut cells = cells(measures, instruction.tally.as_ref());
        let mut words: Vec<_> =
            behind.iter().take(WAITS_IN_WORDS).map(|&at| location(&function.instructions[at])).collect();
        words.extend((behind.len() > WAITS_IN_WORDS).then(|| format!("+{}", behind.len() - WAITS_IN_WORDS)));
        cells.extend(has_waits.then(|| label(Some(words.join(" ")))));
        let lines = instruction.frames.iter().filter_map(Line::of);
        positions.insert((position, at), pane.lines.len() as u32);
        pane.lines.push(ListingLine {
            location: location(instruction),
            text: instruction.text.as_deref().unwrap_or(UNKNOWN_INSTRUCTION).to_owned(),
            heat: instruction.tally.as_ref().map(|tally| tally.count as f64 / hottest as f64),
            cells,
            links: lines.map(|line| LineLink { pane: 0, line: source_positions[&line] }).collect(),
        });
    }
    for (&(function, at), behind) in shown {
        let link = |&operation: &usize| LineLink { pane: own_pane.into(), line: positions[&(function, operation)] };
        pane.lines[positions[&(function, at)] as usize].links.extend(behind.iter().map(link));
    }
    pane
}
