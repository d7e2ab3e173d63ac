//! Sets source lines beside their instructions, with the values that an analysis has for each.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::samples::{Function, Instruction};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Column, LineLink, Listing, ListingLine, ListingPane};

use crate::{Line, Sources, own_line};

pub const UNKNOWN_INSTRUCTION: &str = "(not disassembled)";

/// Of a longer kernel, only so many of the hottest instructions are listed, with their neighbours and what they wait for.
const SHOWN_WHOLE: usize = 2000;
const MOST_HOT: usize = 400;
const CONTEXT: usize = 2;
const WAITS_IN_WORDS: usize = 4;

/// An instruction, by its function's position and its own.
pub type Place = (usize, usize);

/// What an analysis knows of the code.
pub trait Annotations {
    /// How hot an instruction is, in any unit. A line has the sum of those that were written on it.
    fn weight(&self, place: Place) -> Option<f64>;
    /// The positions in the same function of the operations that it waits for.
    fn waits_for(&self, place: Place) -> BTreeSet<usize>;
    fn instruction_columns(&self) -> Vec<Column>;
    fn instruction_cells(&self, place: Place) -> Vec<Cell>;
    fn line_columns(&self) -> Vec<Column>;
    fn line_cells(&self, line: Line) -> Vec<Cell>;
}

pub struct AnnotatedCode {
    pub listing: Listing,
    /// The source lines that it shows instructions of.
    pub lines: BTreeSet<Line>,
    /// How many instructions it shows.
    pub shown: usize,
}

struct Lister<'a> {
    functions: &'a [Function],
    sources: &'a Sources<'a>,
    annotations: &'a dyn Annotations,
    weights: BTreeMap<Place, f64>,
}

pub fn annotated(functions: &[Function], sources: &Sources, annotations: &dyn Annotations) -> AnnotatedCode {
    let places =
        functions.iter().enumerate().flat_map(|(number, it)| (0..it.instructions.len()).map(move |at| (number, at)));
    let places: Vec<Place> = places.collect();
    let weights = places.iter().filter_map(|&place| Some((place, annotations.weight(place)?))).collect();
    let lister = Lister { functions, sources, annotations, weights };
    let shown = lister.shown_instructions(places);
    let lines: BTreeSet<Line> = shown.keys().flat_map(|&place| &lister.at(place).frames).filter_map(Line::of).collect();
    let (source, source_positions) = lister.source_pane(&lines);
    let isa = lister.isa_pane(&shown, &source_positions);
    let panes = if lines.is_empty() { vec![isa] } else { vec![source, isa] };
    AnnotatedCode { listing: Listing { panes }, lines, shown: shown.len() }
}

/// A line that is not code: a heading, or the mark of a gap.
fn remark(pane: &mut ListingPane, location: &str, text: String) {
    let cells = vec![Cell::blank(); pane.columns.len()];
    pane.lines.push(ListingLine { location: location.into(), text, heat: None, cells, links: Vec::new() });
}

fn location(instruction: &Instruction) -> String {
    instruction.offset.map_or("?".into(), |offset| format!("{offset:#x}"))
}

fn heat(weight: Option<&f64>, hottest: f64) -> Option<f64> {
    weight.filter(|_| hottest > 0.0).map(|weight| weight / hottest)
}

impl Lister<'_> {
    fn at(&self, (function, at): Place) -> &Instruction {
        &self.functions[function].instructions[at]
    }

    /// Each with the operations that it waits for.
    fn shown_instructions(&self, mut places: Vec<Place>) -> BTreeMap<Place, BTreeSet<usize>> {
        if places.len() > SHOWN_WHOLE {
            let mut hottest = Vec::from_iter(&self.weights);
            hottest.sort_by(|a, b| b.1.total_cmp(a.1));
            let near = |(&(function, at), _): (&Place, _)| {
                let end = self.functions[function].instructions.len().min(at + CONTEXT + 1);
                (at.saturating_sub(CONTEXT)..end).map(move |at| (function, at))
            };
            places = hottest.into_iter().take(MOST_HOT).flat_map(near).collect();
        }
        let mut shown: BTreeMap<Place, BTreeSet<usize>> = BTreeMap::new();
        for place in BTreeSet::from_iter(places) {
            let behind = self.annotations.waits_for(place);
            behind.iter().for_each(|&operation| _ = shown.entry((place.0, operation)).or_default());
            shown.insert(place, behind);
        }
        shown
    }

    /// The lines, and those around them that have a text.
    fn with_context(&self, lines: &BTreeSet<Line>) -> BTreeSet<Line> {
        let near = |&Line { source, number }: &Line| {
            let numbers = number.saturating_sub(CONTEXT as u32)..=number.saturating_add(CONTEXT as u32);
            numbers.map(move |number| Line { source, number })
        };
        lines.iter().flat_map(near).filter(|line| lines.contains(line) || self.sources.text(*line).is_some()).collect()
    }

    /// The pane, and where each line stands in it. The hottest file comes first, counting what was inlined into it.
    fn source_pane(&self, lines: &BTreeSet<Line>) -> (ListingPane, BTreeMap<Line, u32>) {
        let (mut of_lines, mut of_files) = (BTreeMap::<Line, f64>::new(), BTreeMap::<u32, f64>::new());
        for (&place, weight) in &self.weights {
            own_line(self.at(place)).into_iter().for_each(|line| *of_lines.entry(line).or_default() += weight);
            for line in BTreeSet::from_iter(self.at(place).frames.iter().filter_map(Line::of)) {
                *of_files.entry(line.source).or_default() += weight;
            }
        }
        let hottest = of_lines.values().copied().fold(0.0, f64::max);
        let of_file = |line: &Line| of_files.get(&line.source).copied().unwrap_or(0.0);
        let mut lines = Vec::from_iter(self.with_context(lines));
        lines.sort_by(|a, b| of_file(b).total_cmp(&of_file(a)));

        let (sources, columns) = (self.sources, self.annotations.line_columns());
        let mut pane = ListingPane { title: "Source".into(), columns, lines: Vec::new() };
        let (mut positions, mut previous) = (BTreeMap::new(), None::<Line>);
        for line in lines {
            match previous.replace(line).filter(|previous| previous.source == line.source) {
                None => remark(&mut pane, "", sources.path(line.source).to_owned()),
                Some(previous) if previous.number + 1 < line.number && sources.text(line).is_some() => {
                    remark(&mut pane, "⋮", String::new());
                }
                Some(_) => {}
            }
            positions.insert(line, pane.lines.len() as u32);
            pane.lines.push(ListingLine {
                location: sources.label(line),
                text: sources.text(line).unwrap_or_default().to_owned(),
                heat: heat(of_lines.get(&line), hottest),
                cells: self.annotations.line_cells(line),
                links: Vec::new(),
            });
        }
        (pane, positions)
    }

    fn isa_pane(
        &self,
        shown: &BTreeMap<Place, BTreeSet<usize>>,
        source_positions: &BTreeMap<Line, u32>,
    ) -> ListingPane {
        let (hottest, own_pane) = (self.weights.values().copied().fold(0.0, f64::max), !source_positions.is_empty());
        let has_waits = shown.values().any(|behind| !behind.is_empty());
        let columns = self.annotations.instruction_columns();
        let mut pane = ListingPane { title: "Instruction".into(), columns, lines: Vec::new() };
        pane.columns.extend(has_waits.then(|| Column::label("Waits For")));
        let (mut positions, mut previous) = (BTreeMap::new(), None::<Place>);
        for (&place, behind) in shown {
            let (position, at) = place;
            let function = &self.functions[position];
            let last = previous.replace(place).filter(|(last, _)| *last == position).map(|(_, at)| at);
            if last.is_none() && self.functions.len() > 1 {
                let object = function.code_object_id.map_or(String::new(), |id| format!("code object {id}: "));
                remark(&mut pane, "", object + function.name.as_deref().unwrap_or("outside any known function"));
            }
            if at > last.map_or(0, |last| last + 1) {
                remark(&mut pane, "⋮", String::new());
            }
            let (instruction, mut cells) = (self.at(place), self.annotations.instruction_cells(place));
            let mut words: Vec<_> =
                behind.iter().take(WAITS_IN_WORDS).map(|&at| location(&function.instructions[at])).collect();
            words.extend((behind.len() > WAITS_IN_WORDS).then(|| format!("+{}", behind.len() - WAITS_IN_WORDS)));
            cells.extend(has_waits.then(|| if words.is_empty() { Cell::blank() } else { Cell::text(words.join(" ")) }));
            let lines = instruction.frames.iter().filter_map(Line::of);
            positions.insert(place, pane.lines.len() as u32);
            pane.lines.push(ListingLine {
                location: location(instruction),
                text: instruction.text.as_deref().unwrap_or(UNKNOWN_INSTRUCTION).to_owned(),
                heat: heat(self.weights.get(&place), hottest),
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
}
