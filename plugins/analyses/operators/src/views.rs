//! The call tree, and the table of operators by name.

use rpc_plugin_api::Workload;
use rpc_plugin_api::data::{Kernel, Settings};
use rpc_plugin_api::values::{Cell, MissingKind, Unit};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, State, Table, Tree, TreeNode, View};
use rustc_hash::FxHashMap;

use crate::labels::Kind;
use crate::paths::{PathId, Paths, ROOT, Step};
use crate::tally::{Named, Tally, Work};
use crate::{HOW_TO_RECORD, SECTION};

const TREE: (&str, &str) = ("22.1", "Call Tree");
const NAME_TITLE: &str = "Operator";

fn table(columns: Vec<Column>, rows: Vec<Row>) -> Body {
    Body::Table(Table::new(NAME_TITLE, columns, rows))
}

pub fn no_ranges() -> View {
    let notes = vec![format!("This workload has no marker ranges. {HOW_TO_RECORD}")];
    View { notes, ..View::new(TREE.0, TREE.1, SECTION, table(Vec::new(), Vec::new())) }
}

fn share_column(title: &str) -> Column {
    Column::new(title, ColumnRole::Share, Some(Unit::percent()))
}

fn untimed() -> Cell {
    Cell::missing(MissingKind::DurationUnknown, "the dispatches' durations are unknown")
}

/// `value` is made from the time of `work`.
fn of_time(work: Work, value: f64) -> Cell {
    match work.dispatches - work.timed {
        0 => Cell::number(value),
        _ if work.timed == 0 => untimed(),
        _ => Cell { flag: Some("leaves out dispatches whose duration is unknown".into()), ..Cell::number(value) },
    }
}

pub struct Views<'a> {
    settings: Settings,
    kernels: Vec<Kernel>,
    paths: &'a Paths,
    tally: &'a Tally,
    kind: Kind,
}

impl<'a> Views<'a> {
    pub fn new(workload: &Workload, settings: Settings, paths: &'a Paths, tally: &'a Tally, kind: Kind) -> Self {
        Self { settings, kernels: workload.kernels(), paths, tally, kind }
    }

    fn time_column(&self, title: &str) -> Column {
        Column::new(title, ColumnRole::Value, Some(self.settings.time_unit.clone()))
    }

    fn time(&self, work: Work) -> Cell {
        of_time(work, work.nanoseconds / self.settings.nanoseconds_per_time_unit)
    }

    fn share(&self, work: Work) -> Cell {
        of_time(work, 100.0 * work.nanoseconds / self.tally.whole().nanoseconds)
    }

    fn row(&self, path: PathId) -> Row {
        let (calls, label) = (self.tally.calls[path], self.paths.label(path));
        let cells = vec![
            self.share(calls.work),
            self.time(calls.work),
            label.map_or_else(Cell::blank, |_| Cell::count(calls.count)),
            Cell::count(calls.work.dispatches),
            label.and_then(|label| label.location.as_ref()).map_or_else(Cell::blank, Cell::text),
        ];
        match (self.paths.all[path].step, label) {
            (Step::Kernel(rank), _) => {
                let kernel = &self.kernels[self.kernels.partition_point(|kernel| kernel.rank < rank)];
                Row { kernel: Some(kernel.link()), ..Row::new(rank.to_string(), &kernel.name, cells) }
            }
            (_, Some(label)) => Row::new("", label.title(), cells),
            (_, None) => Row::new("", format!("(outside any {})", self.kind.noun()), cells),
        }
    }

    /// Depth first, and among siblings by time.
    pub fn tree(&self, most_rows: usize) -> View {
        let mut largest: Vec<PathId> = self.tally.in_tree().collect();
        // A parent has no less than its child, and wins a tie.
        largest.sort_by(|&a, &b| self.tally.calls[b].work.compare(&self.tally.calls[a].work));
        let mut children = FxHashMap::<PathId, Vec<PathId>>::default();
        for &path in largest.iter().take(most_rows).rev() {
            children.entry(self.paths.all[path].parent).or_default().push(path);
        }
        let mut below = |path, place| children.remove(&path).into_iter().flatten().map(move |child| (child, place));
        let (mut nodes, mut waiting) = (Vec::new(), below(ROOT, None).collect::<Vec<_>>());
        while let Some((path, parent)) = waiting.pop() {
            waiting.extend(below(path, Some(nodes.len() as u32)));
            nodes.push(TreeNode { parent, state: State::Neutral, row: self.row(path) });
        }
        let mut notes = vec![
            "Time is that of the kernels launched in a call and in those below it. A kernel's id is what -k takes."
                .into(),
        ];
        notes.extend(self.outside_note());
        if nodes.len() < largest.len() {
            let (kept, all) = (nodes.len(), largest.len());
            notes.push(format!("The tree is cut to its largest {kept} of {all} rows. -O operators.rows=N keeps more."));
        }
        let mut columns = vec![share_column("Share"), self.time_column("Time")];
        columns.extend([Column::value("Calls"), Column::value("Dispatches"), Column::label("Source")]);
        let tree = Tree { name_title: NAME_TITLE.into(), columns, nodes };
        View { notes, ..View::new(TREE.0, TREE.1, SECTION, Body::Tree(tree)) }
    }

    fn outside_note(&self) -> Option<String> {
        let (outside, all) = (self.tally.calls[self.tally.outside].work.dispatches, self.tally.whole().dispatches);
        let why = match self.kind {
            Kind::Any if outside == all => {
                " Before ROCm 7, rocprofv3 links a dispatch to its range only with --hip-trace."
            }
            Kind::Torch if outside == all => " --torch-trace records them; --plugin operators shows all ranges.",
            Kind::Triton if outside == all => " --triton-trace records them; --plugin operators shows all ranges.",
            Kind::Any | Kind::Torch => {
                " Graph replays, compiled code and libraries' own threads launch kernels that way."
            }
            Kind::Triton | Kind::User => "",
        };
        (outside > 0).then(|| format!("Launched outside any {}: {outside} of {all} dispatches.{why}", self.kind.noun()))
    }

    pub fn by_name(&self, summary: bool) -> View {
        let row = |(position, Named { label, own, calls }): (usize, &Named)| {
            let in_unit = |nanoseconds: f64| nanoseconds / self.settings.nanoseconds_per_time_unit;
            let mean = of_time(calls.work, in_unit(calls.work.nanoseconds) / calls.count as f64);
            let extremes = calls.extremes.map(|(least, most)| [least, most].map(|it| of_time(calls.work, in_unit(it))));
            let mut cells = vec![self.share(*own), self.time(*own), self.time(calls.work), Cell::count(calls.count)];
            cells.extend([Cell::count(calls.work.dispatches), mean]);
            cells.extend(extremes.unwrap_or_else(|| [untimed(), untimed()]));
            Row::new(position.to_string(), label.title(), cells)
        };
        let all = self.tally.by_name(self.paths, self.kind);
        let rows: Vec<_> = all.iter().take(self.settings.top_count as usize).enumerate().map(row).collect();
        let mut columns = vec![share_column("Own Share"), self.time_column("Own"), self.time_column("Total")];
        columns.extend(["Calls", "Dispatches"].map(Column::value));
        columns.extend(["Mean", "Min", "Max"].map(|title| self.time_column(title)));
        let mut notes =
            vec!["Own time leaves out the operators that it calls. Mean, Min and Max are of one call's total.".into()];
        if rows.len() < all.len() {
            notes.push(format!("These are the top {} of {}. --max-stat-num N shows more.", rows.len(), all.len()));
        }
        notes.extend(self.outside_note().filter(|_| summary));
        View { notes, summary, ..View::new("22.2", "Top Operators", SECTION, table(columns, rows)) }
    }
}
