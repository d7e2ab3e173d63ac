//! One trace's source lines beside its instructions.

use std::collections::{BTreeMap, BTreeSet};

use rpc_plugin_api::values::Cell;
use rpc_plugin_api::views::{Body, Column, View};
use rpc_sampled_code::{AnnotatedCode, Annotations, Line, Place, Sources, annotated};

use crate::profile::Profile;
use crate::tables::percentage;
use crate::trace::Role;
use crate::{NAME, SECTION};

struct Traced<'a> {
    profile: &'a Profile,
    lines: BTreeMap<Option<Line>, Vec<usize>>,
}

/// `selected` counts the traces, of which this is the first.
pub fn view(profile: &Profile, sources: &Sources, selected: usize) -> View {
    let trace = &profile.trace;
    let traced = Traced { profile, lines: trace.grouped(|step| step.line) };
    let AnnotatedCode { listing, lines, shown } = annotated(&trace.functions, sources, &traced);
    let title = format!("Listing of {}, {}", trace.short_name(), trace.name);
    let mut view = View::new(format!("{NAME}.listing"), title, SECTION, Body::Listing(listing));
    if lines.is_empty() {
        view.notes.push(crate::findings::NO_LINES.into());
    } else if lines.iter().all(|line| sources.text(*line).is_none()) {
        view.notes.push("No copy of the source was saved with the trace, so its lines have no text.".into());
    }
    if trace.paths.iter().any(|paths| !paths.flow.lost_branches.is_empty()) {
        view.notes.push("The targets of some branches are not known, so loops may be missing.".into());
    }
    if shown < trace.steps.len() {
        view.notes.push(format!("These are the hottest {shown} of {} instructions.", trace.steps.len()));
    }
    if selected > 1 {
        view.notes.push("Select another trace with -k or --dispatch for its listing.".into());
    }
    view
}

impl Traced<'_> {
    /// None if it never ran.
    fn step(&self, (function, at): Place) -> Option<usize> {
        let trace = &self.profile.trace;
        Some(trace.paths[function].first + at).filter(|&step| trace.steps[step].totals.hits > 0)
    }

    fn cells(&self, steps: &[usize]) -> Vec<Cell> {
        let (profile, totals) = (self.profile, self.profile.trace.totals_of(steps));
        let mut cells = vec![Cell::count(totals.hits), Cell::count(totals.latency)];
        cells.extend(profile.exposure.is_ok().then(|| profile.exposed(steps)));
        cells.push(Cell::number(profile.blame_of(steps)));
        if steps.is_empty() { vec![Cell::blank(); cells.len()] } else { cells }
    }
}

impl Annotations for Traced<'_> {
    /// A wait and its causes are both warm.
    fn weight(&self, place: Place) -> Option<f64> {
        self.step(place).map(|at| self.profile.cost[at].max(self.profile.blame[at]))
    }

    fn waits_for(&self, place: Place) -> BTreeSet<usize> {
        let steps = &self.profile.trace.steps;
        let wait = self.step(place).filter(|&at| steps[at].role == Role::Wait);
        let causes = wait.iter().flat_map(|&at| &self.profile.causes[at]).map(|&(cause, _)| steps[cause].place);
        causes.filter(|cause| cause.0 == place.0 && *cause != place).map(|(_, at)| at).collect()
    }

    fn instruction_columns(&self) -> Vec<Column> {
        let exposed = self.profile.exposure.is_ok().then(|| percentage("Exposed"));
        [Column::value("Hits"), Column::value("Latency")]
            .into_iter()
            .chain(exposed)
            .chain([percentage("Blame")])
            .collect()
    }

    fn instruction_cells(&self, place: Place) -> Vec<Cell> {
        self.cells(self.step(place).as_slice())
    }

    fn line_columns(&self) -> Vec<Column> {
        self.instruction_columns()
    }

    fn line_cells(&self, line: Line) -> Vec<Cell> {
        self.cells(self.lines.get(&Some(line)).map_or(&[], Vec::as_slice))
    }
}
