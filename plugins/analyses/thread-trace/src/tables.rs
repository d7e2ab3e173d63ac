//! Cycles by trace, wait, source line, instruction, loop and kind.

use rpc_plugin_api::values::{Cell, MissingKind, Unit, Value};
use rpc_plugin_api::views::{Body, Column, ColumnRole, Row, Table, View};
use rpc_sampled_code::Sources;

use crate::findings::cause_of;
use crate::profile::Profile;
use crate::wording::kind;
use crate::{NAME, SECTION};

pub const NO_LINE: &str = "(no source line)";

pub fn percentage(title: &str) -> Column {
    Column::new(title, ColumnRole::Value, Some(Unit::percent()))
}

fn share(title: &str) -> Column {
    Column::new(title, ColumnRole::Share, Some(Unit::percent()))
}

fn cycle_columns() -> Vec<Column> {
    let shares = [percentage("Hidden"), percentage("Exposed"), share("Blame")];
    ["Hits", "Latency", "Stall", "Idle"].map(Column::value).into_iter().chain(shares).collect()
}

/// For [`cycle_columns`].
fn cycle_cells(profile: &Profile, steps: &[usize]) -> Vec<Cell> {
    let totals = profile.trace.totals_of(steps);
    let newer = |cycles| match profile.trace.has_stalls {
        true => Cell::count(cycles),
        false => Cell::missing(MissingKind::Unavailable, "this version of rocprofv3 recorded only hits and latency"),
    };
    let counts = [Cell::count(totals.hits), Cell::count(totals.latency), newer(totals.stall), newer(totals.idle)];
    let shares = [profile.hidden(steps), profile.exposed(steps), Cell::number(profile.blame_of(steps))];
    counts.into_iter().chain(shares).collect()
}

pub struct Tables<'a> {
    pub profiles: &'a [Profile],
    pub sources: &'a Sources<'a>,
    /// For each trace.
    pub rows: usize,
}

impl Tables<'_> {
    /// `selected` counts the traces, with those that were not read.
    pub fn all(&self, selected: usize) -> Vec<View> {
        let mut traces = self.of_traces();
        if let Some(view) = traces.as_mut().filter(|_| selected > self.profiles.len()) {
            view.notes
                .push(format!("These are {} of {selected} traces. --max-stat-num shows more.", self.profiles.len()));
        }
        let others = [self.of_waits(), self.of_lines(), self.of_instructions(), self.of_loops(), self.of_kinds()];
        traces.into_iter().chain(others.into_iter().flatten()).collect()
    }

    /// None without rows. A column that is blank in every row is left out.
    fn table(
        &self,
        [id, title, name_title]: [&str; 3],
        mut columns: Vec<Column>,
        most: usize,
        rows_of: &dyn Fn(&Profile) -> Vec<Row>,
    ) -> Option<View> {
        let (mut rows, mut all, several) = (Vec::new(), 0, self.profiles.len() > 1);
        columns.insert(0, Column::label("Trace"));
        for profile in self.profiles {
            let own = rows_of(profile);
            all += own.len();
            rows.extend(own.into_iter().take(most).map(|mut row| {
                row.cells.insert(0, Cell::text_or_blank((several || id == "traces").then_some(&profile.trace.name)));
                row
            }));
        }
        for at in (0..columns.len()).rev() {
            if rows.iter().all(|row| row.cells[at].value == Value::Blank) {
                columns.remove(at);
                rows.iter_mut().for_each(|row| _ = row.cells.remove(at));
            }
        }
        let notes = Vec::from_iter(
            (rows.len() < all)
                .then(|| format!("These are the top {} of {all}. --max-stat-num shows more.", rows.len())),
        );
        let body = Body::Table(Table::new(name_title, columns, rows));
        (all > 0).then(|| View { notes, ..View::new(format!("{NAME}.{id}"), title, SECTION, body) })
    }

    fn of_traces(&self) -> Option<View> {
        let counts = ["Waves", "Waves per SIMD", "Hits", "Latency", "SIMD Cycles"].map(Column::value);
        let columns = counts.into_iter().chain(["SIMD Idle", "Matrix Use"].map(percentage)).collect();
        let row = |profile: &Profile| {
            let (trace, totals) = (&profile.trace, profile.trace.totals());
            let unknown = || Cell::missing(MissingKind::Unavailable, "not every wave is listed");
            let cells = vec![
                Some(trace.wave_count()).filter(|waves| *waves > 0).map_or_else(unknown, Cell::count),
                trace.waves_per_simd().map_or_else(unknown, Cell::number),
                Cell::count(totals.hits),
                Cell::count(totals.latency),
                trace.simd_cycles().map_or_else(unknown, |cycles| Cell::count(cycles as u64)),
                profile.idle_percent(),
                profile.matrix_use(),
            ];
            vec![Row { kernel: trace.kernel.clone(), ..Row::new("", &trace.kernel_name, cells) }]
        };
        let mut view = self.table(["traces", "Traced Dispatches", "Kernel"], columns, 1, &row)?;
        view.notes.push(
            "Latency, Stall and Idle count cycles, summed over the waves. Hidden is the part of a wave's delay in which \
             its SIMD had other work. Exposed is the part of the SIMDs' time in which they had none."
                .into(),
        );
        view.notes.extend(self.profiles.iter().filter_map(|profile| {
            let (swept, all) = (profile.exposure.as_ref().ok()?.simds, profile.census.simds);
            let name = &profile.trace.name;
            (swept < all)
                .then(|| format!("In {name}, they are of the {swept} of {all} SIMDs whose waves all have files."))
        }));
        let wholes = std::collections::BTreeSet::from_iter(self.profiles.iter().map(Profile::whole));
        view.notes.extend(wholes.into_iter().map(|whole| match whole {
            "SIMD time" => "Blame is Exposed, with each wait's share moved to what it waited for.".to_owned(),
            _ => "Where Exposed is N/A, Blame is the share of all latency, with each wait's moved to what it waited for. \
                  That overstates waits which other waves hid."
                .to_owned(),
        }));
        Some(view)
    }

    fn of_waits(&self) -> Option<View> {
        let cycles = [Column::value("Hits"), Column::value("Latency"), percentage("Hidden"), percentage("Exposed")];
        let columns = [Column::label("Source")].into_iter().chain(cycles).chain([Column::label("Waits For")]).collect();
        self.table(["waits", "Costliest Waits", "Instruction"], columns, self.rows, &|profile| {
            let row = |(place, at): (usize, usize)| {
                let step = &profile.trace.steps[at];
                let cells = vec![
                    Cell::text_or_blank(step.line.map(|line| self.sources.label(line))),
                    Cell::count(step.totals.hits),
                    Cell::count(step.totals.latency),
                    profile.hidden(&[at]),
                    profile.exposed(&[at]),
                    Cell::text_or_blank((place < self.rows).then(|| cause_of(profile, at, self.sources))),
                ];
                Row::new(format!("{:#x}", step.address), &step.text, cells)
            };
            profile.waits().into_iter().enumerate().map(row).collect()
        })
    }

    fn by_blame<K>(profile: &Profile, groups: impl IntoIterator<Item = (K, Vec<usize>)>) -> Vec<(K, Vec<usize>)> {
        let mut groups = Vec::from_iter(groups);
        groups.sort_by(|(_, a), (_, b)| profile.blame_of(b).total_cmp(&profile.blame_of(a)));
        groups
    }

    fn of_lines(&self) -> Option<View> {
        let columns = [vec![Column::label("Source Line")], cycle_columns()].concat();
        self.table(["lines", "Cycles by Source Line", "Source"], columns, self.rows, &|profile| {
            let lines = profile.trace.grouped(|step| step.line).into_iter().filter(|_| profile.trace.has_lines());
            let rows = Self::by_blame(profile, lines).into_iter().map(|(line, steps)| {
                let code = Cell::text_or_blank(line.and_then(|line| self.sources.text(line)).map(str::trim));
                let name = line.map_or_else(|| NO_LINE.to_owned(), |line| self.sources.label(line));
                Row::new("", name, [vec![code], cycle_cells(profile, &steps)].concat())
            });
            rows.collect()
        })
    }

    fn of_instructions(&self) -> Option<View> {
        let columns =
            [vec![Column::label("Code Object Id"), Column::label("Source"), Column::value("Address")], cycle_columns()]
                .concat();
        self.table(["instructions", "Cycles by Instruction", "Instruction"], columns, self.rows, &|profile| {
            let functions = &profile.trace.functions;
            let several_objects = functions.iter().any(|it| it.code_object != functions[0].code_object);
            let row = |at: usize| {
                let step = &profile.trace.steps[at];
                let object = functions[step.place.0].code_object_id.filter(|_| several_objects);
                let line = step.line.map(|line| self.sources.label(line));
                let place = vec![
                    Cell::text_or_blank(object.map(|id| id.to_string())),
                    Cell::text_or_blank(line),
                    Cell::count(step.address),
                ];
                Row::new(format!("{:#x}", step.address), &step.text, [place, cycle_cells(profile, &[at])].concat())
            };
            profile.by_cost(profile.trace.executed().collect()).into_iter().map(row).collect()
        })
    }

    fn of_loops(&self) -> Option<View> {
        let counts = ["Depth", "Instructions", "Rounds", "Latency", "Latency per Round"].map(Column::value);
        let shares = [percentage("Exposed"), percentage("Matrix Use"), share("Share of Latency")];
        let columns = [Column::label("Source")].into_iter().chain(counts).chain(shares).collect();
        self.table(["loops", "Cycles by Loop", "Loop"], columns, self.rows, &|profile| {
            let trace = &profile.trace;
            let latency = |number: usize| trace.totals_of(&trace.loops[number].members).latency;
            let (mut order, all) = (Vec::from_iter(0..trace.loops.len()), trace.totals().latency);
            order.sort_by_cached_key(|&number| std::cmp::Reverse(latency(number)));
            let row = |number: usize| {
                let (it, latency) = (&trace.loops[number], latency(number));
                let (first, last) = (&trace.steps[it.members[0]], &trace.steps[it.members[it.members.len() - 1]]);
                let rounds = trace.steps[it.head].totals.hits;
                // The branch that closes a loop has the line of the loop's statement.
                let cells = vec![
                    Cell::text_or_blank(last.line.map(|line| self.sources.label(line))),
                    Cell::count(it.depth.into()),
                    Cell::count(it.members.len() as u64),
                    Cell::count(rounds),
                    Cell::count(latency),
                    Cell::number(latency as f64 / rounds as f64),
                    profile.exposed(&it.members),
                    if profile.hot_loop == Some(number) { profile.matrix_use() } else { Cell::blank() },
                    Cell::number(100.0 * latency as f64 / all as f64),
                ];
                Row::new("", format!("{:#x} to {:#x}", first.address, last.address), cells)
            };
            order.into_iter().map(row).collect()
        })
    }

    fn of_kinds(&self) -> Option<View> {
        self.table(["kinds", "Cycles by Kind of Instruction", "Kind"], cycle_columns(), usize::MAX, &|profile| {
            let kinds = Self::by_blame(profile, profile.trace.grouped(kind)).into_iter();
            kinds.map(|(kind, steps)| Row::new("", kind, cycle_cells(profile, &steps))).collect()
        })
    }
}
