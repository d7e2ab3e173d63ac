//! The tables: resources, peaks, the lines that hold registers or use scratch, and hot loops.

use std::collections::BTreeSet;

use rpc_plugin_api::Workload;
use rpc_plugin_api::data::{Kernel, MetricInfo};
use rpc_plugin_api::values::{Cell, Unit, UnitKind};
use rpc_plugin_api::views::{Body, Column, MetricLink, Row, Table, View};
use rpc_sampled_code::{Line, Sources};

use crate::hot_loops::is_measured;
use crate::program::Memory;
use crate::resources::{OCCUPANCY, Resources, WAVE_SLOTS, shown_metrics};
use crate::study::Study;
use crate::{NAME, SECTION};

/// Where the tables are of several kernels, each has at most so many lines in them.
const LINES_OF_ONE_AMONG_MANY: usize = 4;
const NO_LINE: &str = "(no source line)";

pub fn kernel_row(kernel: &Kernel, cells: Vec<Cell>) -> Row {
    Row { kernel: Some(kernel.link()), ..Row::new(kernel.rank.to_string(), &kernel.name, cells) }
}

/// A label that no row has gets no column. None without rows.
pub fn table(id: &str, title: &str, mut columns: Vec<Column>, mut rows: Vec<Row>) -> Option<View> {
    rows.first()?;
    for at in (0..columns.len()).rev() {
        if rows.iter().all(|row| row.cells[at] == Cell::blank()) {
            columns.remove(at);
            rows.iter_mut().for_each(|row| _ = row.cells.remove(at));
        }
    }
    Some(View::new(format!("{NAME}.{id}"), title, SECTION, Body::Table(Table::new("Kernel", columns, rows))))
}

fn with_note(view: Option<View>, note: impl Into<String>) -> Option<View> {
    view.map(|view| View { notes: vec![note.into()], ..view })
}

pub fn of_resources(workload: &Workload, kernels: &[Resources]) -> Option<View> {
    let metrics = shown_metrics(workload);
    let column = |(title, MetricInfo { name, about, better, unit, .. }): &(&str, MetricInfo)| Column {
        metric: Some(MetricLink { name: name.clone(), about: about.clone(), better: *better }),
        // A count is never scaled. In KiB, a spill of one register would read as 0.00.
        unit: (unit.kind == UnitKind::Bytes).then(|| Unit::new(UnitKind::Count, "Bytes")),
        ..Column::value(*title)
    };
    let columns = metrics.iter().map(column).chain([Column::label("Limited By")]).collect();
    let row = |it: &Resources| {
        let cells = metrics.iter().map(|(_, metric)| it.cell(&metric.name));
        kernel_row(&it.kernel, cells.chain([Cell::text_or_blank(Some(it.limits().join(" and ")))]).collect())
    };
    let slots = kernels.iter().find_map(|it| it.count(OCCUPANCY).and(it.count(WAVE_SLOTS)));
    let note = format!(
        "LDS is for each workgroup, and scratch for each work-item. Occupancy is the wavefronts on a SIMD{} that the \
         registers and the LDS allow.",
        slots.map_or(String::new(), |slots| format!(", of at most {slots},"))
    );
    with_note(table("resources", "Registers, Memory and Occupancy", columns, kernels.iter().map(row).collect()), note)
}

pub struct Tables<'a> {
    pub studies: &'a [Study<'a>],
    pub sources: &'a Sources<'a>,
}

impl Tables<'_> {
    pub fn all(&self) -> impl Iterator<Item = View> {
        [self.of_peaks(), self.of_holders(), self.of_scratch(), self.of_loops()].into_iter().flatten()
    }

    fn place(&self, line: Option<Line>) -> Cell {
        Cell::text_or_blank(line.map(|line| self.sources.label(line)))
    }

    fn own_place(&self, line: Option<Line>) -> Cell {
        line.map_or_else(|| Cell::text(NO_LINE), |line| Cell::text(self.sources.label(line)))
    }

    fn text(&self, line: Option<Line>) -> Cell {
        Cell::text_or_blank(line.and_then(|line| self.sources.text(line)).map(|text| text.trim().to_owned()))
    }

    /// `rows_of` gives the cells of each row of one kernel, the most important row first.
    fn rows(&self, rows_of: &dyn Fn(&Study) -> Vec<Vec<Cell>>) -> Vec<Row> {
        let most = if self.studies.len() > 1 { LINES_OF_ONE_AMONG_MANY } else { usize::MAX };
        let mut rows = Vec::new();
        for study in self.studies {
            rows.extend(rows_of(study).into_iter().take(most).map(|cells| kernel_row(&study.resources.kernel, cells)));
        }
        rows
    }

    fn cut_short(&self) -> String {
        match self.studies.len() {
            1 => String::new(),
            _ => format!(" A kernel has at most {LINES_OF_ONE_AMONG_MANY} rows here. -k selects one, and shows all."),
        }
    }

    fn of_peaks(&self) -> Option<View> {
        let rows = self.rows(&|study| {
            let at = study.liveness.peak;
            let instruction = &study.program.instructions[at];
            vec![vec![
                study.cell(study.liveness.most()),
                study.resources.registers().map_or_else(|| study.resources.cell(crate::resources::VGPRS), Cell::count),
                self.place(instruction.line),
                Cell::text_or_blank(instruction.offset.map(|offset| format!("{offset:#x}"))),
                Cell::count(study.program.loops.depth_at(at).into()),
            ]]
        });
        let columns = [
            Column::value("Peak"),
            Column::value("Used"),
            Column::label("Line"),
            Column::label("Offset"),
            Column::value("Loop Depth"),
        ];
        let mut note = "Both counts are of VGPRs and AGPRs together. Used is the compiler's count.".to_owned();
        if !self.studies.iter().all(|study| study.program.has_lines()) {
            note += " For source lines, compile with -g or -gline-tables-only.";
        }
        with_note(table("peaks", "Peak of Live Registers", columns.into(), rows), note)
    }

    fn of_holders(&self) -> Option<View> {
        let rows = self.rows(&|study| {
            let holders = study.holders.iter().filter(|_| study.program.has_lines());
            let cells = holders.map(|it| {
                let (count, next_read) = (study.cell(it.registers), self.place(it.next_read));
                vec![self.own_place(it.line), count, next_read, self.place(it.inlined_at), self.text(it.line)]
            });
            cells.collect()
        });
        let mut columns = vec![Column::label("Line"), Column::value("Registers")];
        columns.extend(["Next Read At", "Inlined At", "Source"].map(Column::label));
        let note = format!("Each line computed or loaded the values that these registers hold.{}", self.cut_short());
        with_note(table("holders", "Lines That Hold Registers at the Peak", columns, rows), note)
    }

    fn of_scratch(&self) -> Option<View> {
        let rows = self.rows(&|study| {
            let cells = study.scratch.iter().map(|site| {
                let counts = [site.stores, site.loads, site.depth as usize].map(|count| Cell::count(count as u64));
                let ending = [self.place(site.inlined_at), self.text(site.line)];
                [self.own_place(site.line)].into_iter().chain(counts).chain(ending).collect()
            });
            cells.collect()
        });
        let mut columns = vec![Column::label("Line")];
        columns.extend(["Stores", "Loads", "Loop Depth"].map(Column::value));
        columns.extend(["Inlined At", "Source"].map(Column::label));
        let note = format!("These count instructions. At loop depth 0, each runs at most once.{}", self.cut_short());
        with_note(table("scratch", "Lines That Spill or Use Scratch", columns, rows), note)
    }

    fn of_loops(&self) -> Option<View> {
        let mut kinds = BTreeSet::new();
        for Study { hot_loops, program, .. } in self.studies {
            kinds.extend(hot_loops.iter().flat_map(|hot| hot.instructions(program)).map(|it| it.kind.as_deref()));
        }
        let rows = self.rows(&|Study { hot_loops, program, .. }| {
            let cells = hot_loops.iter().map(|hot| {
                let offset = program.instructions[hot.head].offset.map(|offset| format!("{offset:#x}"));
                let mut cells = vec![self.place(hot.line), Cell::text_or_blank(offset), Cell::count(hot.depth.into())];
                cells.push(Cell::count(hot.own.len() as u64));
                let of_kind = |kind| hot.instructions(program).filter(|it| it.kind.as_deref() == kind).count();
                cells.extend(kinds.iter().map(|&kind| Cell::count(of_kind(kind) as u64)));
                cells.extend(
                    [Memory::Global, Memory::Lds]
                        .map(|memory| Cell::text_or_blank(Some(hot.load_widths(program, memory)))),
                );
                cells
            });
            cells.collect()
        });
        let mut columns = vec![Column::label("Line"), Column::label("Offset")];
        columns.extend(["Depth", "Instructions"].map(Column::value));
        columns.extend(kinds.iter().map(|kind| Column::value(kind.unwrap_or("Unknown"))));
        columns.extend(["Global Loads", "LDS Loads"].map(Column::label));
        let order = if self.studies.iter().all(|study| is_measured(&study.program)) {
            "The loops are ranked by what was measured in them."
        } else {
            "Without PC samples or a thread trace, the deepest and longest loops are taken to be the hot ones."
        };
        let note = format!("The counts are of one round, without inner loops. Widths are for each lane. {order}");
        with_note(table("loops", "Hot Loops", columns, rows), note)
    }
}
