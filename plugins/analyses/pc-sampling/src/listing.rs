//! One kernel's source lines beside its instructions.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::samples::{Function, Tally};
use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, View};
use rpc_sampled_code::{
    AnnotatedCode, Annotations, Line, LineTally, Measures, Place, Waits, annotated, by_line, instructions,
};

use crate::tables::counts;
use crate::{SECTION, Subject};

struct Sampled<'a> {
    functions: &'a [Function],
    measures: &'a Measures,
    waits: Vec<Option<Waits>>,
    lines: BTreeMap<Option<Line>, LineTally>,
    has_inlined: bool,
}

pub fn view(subject: &Subject, kernel: &str, functions: &[Function]) -> View {
    let waits = functions.iter().map(|function| Waits::of(subject.workload, function)).collect();
    let lines = by_line(functions);
    let has_inlined = lines.values().any(|tally| tally.with_inlined > tally.own.count);
    let sampled = Sampled { functions, measures: subject.measures, waits, lines, has_inlined };
    let AnnotatedCode { listing, lines, shown } = annotated(functions, subject.sources, &sampled);
    let mut view = View::new("21.5", format!("Listing of {kernel}"), SECTION, Body::Listing(listing));
    if sampled.waits.iter().all(Option::is_none) {
        view.notes.push("Only the sampled instructions were recorded, so what a wait waits for is not known.".into());
    }
    if lines.is_empty() {
        view.notes.push("The code has no source lines. Compile it with -g or -gline-tables-only.".into());
    } else if lines.iter().all(|line| subject.sources.text(*line).is_none()) {
        view.notes.push("No copy of the source was saved with the samples, so its lines have no text.".into());
    }
    let all = instructions(functions).count();
    if shown < all {
        view.notes.push(format!("These are {shown} of {all} instructions. --compact --output-format csv has all."));
    }
    view
}

impl Sampled<'_> {
    fn tally(&self, (function, at): Place) -> Option<&Tally> {
        self.functions[function].instructions[at].tally.as_ref()
    }

    fn cells(&self, tally: Option<&Tally>) -> Vec<Cell> {
        let measures = self.measures;
        let counts =
            counts(measures).iter().map(|&it| tally.map_or_else(Cell::blank, |tally| measures.cell(it, tally)));
        counts
            .chain(
                measures.has_stalls().then(|| Cell::text_or_blank(tally.map(|tally| measures.stalls_in_words(tally)))),
            )
            .collect()
    }
}

impl Annotations for Sampled<'_> {
    fn weight(&self, place: Place) -> Option<f64> {
        Some(self.tally(place)?.count as f64)
    }

    fn waits_for(&self, (function, at): Place) -> BTreeSet<usize> {
        self.waits[function].as_ref().map(|waits| waits.behind(at)).unwrap_or_default()
    }

    fn instruction_columns(&self) -> Vec<Column> {
        let counts = counts(self.measures).iter().map(|measure| Column::value(measure.title()));
        counts.chain(self.measures.has_stalls().then(|| Column::label("Stall Reason"))).collect()
    }

    fn instruction_cells(&self, place: Place) -> Vec<Cell> {
        self.cells(self.tally(place))
    }

    fn line_columns(&self) -> Vec<Column> {
        let mut columns = self.instruction_columns();
        columns.splice(1..1, self.has_inlined.then(|| Column::value("With Inlined")));
        columns
    }

    fn line_cells(&self, line: Line) -> Vec<Cell> {
        let tally = self.lines.get(&Some(line));
        let mut cells = self.cells(tally.map(|tally| &tally.own).filter(|own| own.count > 0));
        cells.splice(1..1, self.has_inlined.then(|| tally.map_or_else(Cell::blank, |it| Cell::count(it.with_inlined))));
        cells
    }
}
