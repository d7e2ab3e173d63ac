//! Samples by kernel, stall reason, source line and instruction.

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::samples::{KernelTally, SamplingMethod, Tally};
use rpc_plugin_api::values::{Cell, Unit};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, Table, View};
use rpc_sampled_code::{Line, Measure, Measures, UNKNOWN_INSTRUCTION, own_line};

use crate::hottest::{HotInstruction, HotLine, Hottest};
use crate::{SECTION, Subject};

/// The counts that the method can tell.
pub fn counts(measures: &Measures) -> &'static [Measure] {
    if measures.has_stalls() { &[Measure::Count, Measure::IssueCount, Measure::StallCount] } else { &[Measure::Count] }
}

fn share_column() -> Column {
    Column::new("Share", ColumnRole::Share, Some(Unit::percent()))
}

fn view(id: &str, title: &str, name_title: &str, columns: Vec<Column>, rows: Vec<Row>) -> View {
    View::new(id, title, SECTION, Body::Table(Table::new(name_title, columns, rows)))
}

pub struct Tables<'a> {
    pub subject: &'a Subject<'a>,
    /// By rank. Empty where the tables are of one kernel.
    pub kernels: &'a [Kernel],
    /// What shares are of.
    pub total: &'a Tally,
}

impl Tables<'_> {
    fn share(&self, count: u64) -> Cell {
        Cell::number(100.0 * count as f64 / self.total.count as f64)
    }

    fn kernel(&self, rank: u32) -> Option<&Kernel> {
        Some(&self.kernels[self.kernels.binary_search_by_key(&rank, |kernel| kernel.rank).ok()?])
    }

    pub fn of_kernels(&self, sampled: &[KernelTally]) -> View {
        let Subject { measures, rows, .. } = *self.subject;
        let row = |KernelTally { kernel, tally }: &KernelTally| {
            let kernel = self.kernel(*kernel)?;
            let cells = Measure::ALL.iter().map(|&measure| measures.cell(measure, tally));
            let cells = cells.chain([self.share(tally.count)]).collect();
            Some(Row { kernel: Some(kernel.link()), ..Row::new(kernel.rank.to_string(), &kernel.name, cells) })
        };
        let columns = Measure::ALL.iter().map(|it| Column::value(it.title())).chain([share_column()]).collect();
        let rows = sampled.iter().take(rows).filter_map(row).collect();
        View { notes: self.notes(sampled.len()), ..view("21.1", "Samples by Kernel", "Kernel", columns, rows) }
    }

    fn notes(&self, kernels: usize) -> Vec<String> {
        let (sampling, count) = (&self.subject.measures.sampling, self.total.count);
        let (method, unit) = match sampling.method {
            SamplingMethod::Stochastic => ("stochastic", "cycles"),
            SamplingMethod::HostTrap => ("host-trap", "µs"),
        };
        let interval = sampling.interval.map_or(String::new(), |interval| format!(", taken every {interval} {unit}"));
        let dropped = sampling.dropped.map_or("not recorded".into(), |dropped| dropped.to_string());
        let mut notes = vec![format!("Samples: {count}, {method}{interval}. Dropped: {dropped}.")];
        notes.extend(sampling.invalid.filter(|count| *count > 0).map(|count| format!("Marked as invalid: {count}.")));
        if sampling.unattributed > 0 {
            notes.push(format!("In no table, because their dispatch is not known: {}.", sampling.unattributed));
        }
        if count == 0 {
            notes.push("No sample fell in these dispatches. Run longer, or shorten --pc-sampling-interval.".into());
        } else if kernels > self.subject.rows {
            notes
                .push(format!("These are the top {} of {kernels}. --pc-sampling-rows 0 shows all.", self.subject.rows));
        }
        notes
    }

    pub fn of_code(&self, mut hottest: Hottest) -> Vec<View> {
        if self.total.count == 0 {
            return Vec::new();
        }
        hottest.sort(self.subject.by_offset);
        let has_lines = hottest.lines.iter().any(|hot| hot.line.is_some());
        let lines = has_lines.then(|| self.of_lines(&hottest.lines));
        self.of_stalls().into_iter().chain(lines).chain([self.of_instructions(&hottest.instructions)]).collect()
    }

    fn of_stalls(&self) -> Option<View> {
        let stalls = self.subject.measures.stalls(self.total);
        let row = |&(reason, count): &(&str, u64)| Row::new("", reason, vec![Cell::count(count), self.share(count)]);
        let columns = vec![Column::value(Measure::StallCount.title()), share_column()];
        let rows = stalls.iter().map(row).collect();
        (!stalls.is_empty()).then(|| view("21.2", "Stall Reasons", "Stall Reason", columns, rows))
    }

    fn of_lines(&self, lines: &[HotLine]) -> View {
        let sources = self.subject.sources;
        let place = |line: Option<Line>| line.map(|line| sources.label(line));
        let rows = lines.iter().map(|HotLine { kernel, line, tally }| {
            let text = line.and_then(|line| sources.text(line)).map(|text| text.trim().to_owned());
            let name = place(*line).unwrap_or_else(|| "(no source line)".into());
            let mut cells = vec![Cell::text_or_blank(text), Cell::text_or_blank(place(tally.inlined_at()))];
            cells.extend(self.cells(*kernel, &tally.own));
            Row::new("", name, cells)
        });
        self.table("21.3", "Hottest Source Lines", "Source", &["Source Line", "Inlined At"], rows.collect())
    }

    fn of_instructions(&self, instructions: &[HotInstruction]) -> View {
        let several_objects = instructions.iter().any(|hot| hot.code_object != instructions[0].code_object);
        let rows = instructions.iter().map(|HotInstruction { kernel, code_object_id, instruction, tally, .. }| {
            let mut cells = vec![
                Cell::text_or_blank(code_object_id.filter(|_| several_objects).map(|id| id.to_string())),
                Cell::text_or_blank(instruction.offset.map(|offset| format!("{offset:#x}"))),
                Cell::text_or_blank(own_line(instruction).map(|line| self.subject.sources.label(line))),
            ];
            cells.extend(self.cells(*kernel, tally));
            Row::new("", instruction.text.as_deref().unwrap_or(UNKNOWN_INSTRUCTION), cells)
        });
        self.table(
            "21.4",
            "Hottest Instructions",
            "Instruction",
            &["Code Object Id", "Offset", "Source"],
            rows.collect(),
        )
    }

    /// What follows the labels in a row of [`Self::table`].
    fn cells(&self, kernel: u32, tally: &Tally) -> Vec<Cell> {
        let measures = self.subject.measures;
        let kernel = self.kernel(kernel).filter(|_| self.kernels.len() > 1).map(|kernel| kernel.short_name.clone());
        let counts = counts(measures).iter().map(|&measure| measures.cell(measure, tally));
        let ending = [Cell::text_or_blank(Some(measures.stalls_in_words(tally))), self.share(tally.count)];
        [Cell::text_or_blank(kernel)].into_iter().chain(counts).chain(ending).collect()
    }

    /// A label that no row has gets no column.
    fn table(&self, id: &str, title: &str, name_title: &str, labels: &[&str], mut rows: Vec<Row>) -> View {
        let mut columns: Vec<_> = labels.iter().chain(&["Kernel"]).copied().map(Column::label).collect();
        columns.extend(counts(self.subject.measures).iter().map(|measure| Column::value(measure.title())));
        columns.extend([Column::label("Stall Reason"), share_column()]);
        for at in (0..columns.len()).rev() {
            if rows.iter().all(|row| row.cells[at] == Cell::blank()) {
                columns.remove(at);
                rows.iter_mut().for_each(|row| _ = row.cells.remove(at));
            }
        }
        view(id, title, name_title, columns, rows)
    }
}
