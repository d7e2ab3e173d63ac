//! A workload under the command's filters.
//!
//! Each module below adds to [`Report`] the answers to one kind of question.

mod batches;
pub mod classes;
pub mod code;
mod compact;
mod counters;
pub(crate) mod explain;
pub(crate) mod extent;
mod failed_checks;
pub mod gpu_work;
mod loads;
pub(crate) mod overview;
pub mod query;
mod range_names;
pub mod ranges;
pub(crate) mod reduced;
mod samples;
mod shapes;
mod summed_instances;
pub mod survey;
pub mod timeline;
mod waves;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use regex::Regex;
use rpc_metrics::{Blocks, Definitions, EXACT_QUARTILES_UP_TO, Evaluator, Facts, Population};
use rpc_model::pack::drift::{Rename, Threshold};
use rpc_model::values::Statistic;
use rpc_model::{InputError, Machine, Note, PackFault, Workload};
use rustc_hash::FxHashMap;

use self::classes::{InstructionSet, KernelClasses};
use crate::answers::{GpuLoad, Kernel, MetricInfo, WorkloadInfo};
use crate::cells::{self, Cells, Prepared};
use crate::filled::{FilledTable, Forms};
use crate::packed::Remark;
use crate::ranking::Ranking;
use crate::stored::StoredIndex;
use crate::tables::{self, Sheet};
use crate::views::View;
use crate::{Filter, Presentation};

/// Kernels' tables are evaluated in one scan for as many kernels as fit in this much memory.
pub(crate) const WINDOW_BYTES: usize = 96 << 20;
pub(crate) const BYTES_FOR_EACH_METRIC: usize = 600;

/// The command line's words for a report, so that a finding can give the command for the next step.
#[derive(Default)]
pub struct Arguments {
    pub opening: Vec<String>,
    /// Those that decide the kernels' places.
    pub filters: Vec<String>,
}

pub struct Report {
    pub arguments: Arguments,
    /// What the reader must know of the filters.
    pub remark: Option<Note>,
    pub(crate) workload: Arc<Workload>,
    pub(crate) definitions: Arc<Definitions>,
    pub(crate) facts: Facts,
    pub(crate) corrections: Machine,
    pub(crate) presentation: Presentation,
    pub(crate) ranking: Ranking,
    /// The places of the selected kernels, ascending.
    pub(crate) places: Vec<u32>,
    /// The selected dispatches, ascending.
    pub(crate) rows: Vec<u32>,
    pub(crate) metric_infos: OnceLock<Vec<MetricInfo>>,
    /// Its kernels that the user paired with the baseline's. They can be looked up only once both reports exist.
    pub renames: OnceLock<Vec<Rename>>,
    /// What `rpc check` holds others to, if this is its baseline.
    pub thresholds: OnceLock<Vec<Threshold>>,
    pub(crate) stored: StoredIndex,
    /// The notes that take a pass over all kernels. Plugins ask for the notes once for each kernel.
    notes_on_kernels: OnceLock<Vec<Note>>,
    /// Those of [`crate::Extent`].
    pub(crate) name_bytes: OnceLock<(u64, u64)>,
    pub(crate) tallies: OnceLock<self::samples::Tallies>,
    pub(crate) instruction_set: OnceLock<Result<InstructionSet, PackFault>>,
    pub(crate) kernel_classes: OnceLock<Result<KernelClasses, PackFault>>,
    pub(crate) members_of_functions: OnceLock<Vec<Vec<rpc_model::InstructionId>>>,
    pub(crate) timeline_indices: Vec<self::timeline::TimelineIndex>,
    work_index: OnceLock<self::gpu_work::WorkIndex>,
    /// Where PCs were sampled by two methods: the same selection, with the samples of the second.
    pub second_sampling: Option<Arc<Report>>,
    pub(crate) shows_other_samples: bool,
    pub(crate) counter_summaries: Mutex<self::counters::CounterSummaries>,
    /// Set where the workload is the merge of parts, and so has no dispatches to add up.
    pub(crate) loads_of_parts: Option<Vec<GpuLoad>>,
    state: Mutex<State>,
}

pub(crate) struct State {
    pub evaluator: Evaluator,
    /// The selected dispatches, with a stratum for each place. Made on first use: a plain trace needs none.
    pub population: Option<Population>,
    /// Also made on first use.
    shapes: Option<self::shapes::Shapes>,
    pub sheets: Vec<Sheet>,
    /// What `--compact` took out of the sheets.
    left_out: Option<Note>,
    /// The metrics that queries named, by that name. An analysis asks for the same ones for each kernel.
    pub queried: FxHashMap<String, Arc<Prepared>>,
    /// The sheets, ready to be filled in.
    forms: Forms,
    /// Metrics whose counters the next scan also totals.
    expected: Vec<Arc<Prepared>>,
    whole: Option<Vec<Cells>>,
    by_kernel: BTreeMap<u32, Vec<Cells>>,
}

impl Report {
    /// `corrections` replace facts of the machine. `aliases` name the kernels that their expressions match.
    pub fn new(
        workload: Arc<Workload>,
        definitions: Arc<Definitions>,
        corrections: &Machine,
        filter: &Filter,
        aliases: &[(String, Regex)],
        presentation: Presentation,
    ) -> Result<Self, InputError> {
        definitions.normalizer(&presentation.normalization)?;
        let facts = Facts::resolve(&definitions, &workload.machine, corrections)?;
        let mut rows = filter.rows(&workload).map_err(|error| error.in_file(&workload.path))?;
        let ranking = Ranking::new(&workload, &rows, aliases);
        let passes = filter.kernels(&ranking.kernels).map_err(|error| error.in_file(&workload.path))?;
        if passes.contains(&false) {
            rows.retain(|&row| passes[ranking.place_of_row(&workload, row) as usize]);
        }
        let places = (0..passes.len() as u32).filter(|&place| passes[place as usize]).collect();
        let state = Mutex::new(State {
            evaluator: Evaluator::new(workload.clone(), definitions.clone(), facts.clone()),
            population: None,
            shapes: None,
            sheets: Vec::new(),
            left_out: None,
            queried: FxHashMap::default(),
            forms: Forms::default(),
            expected: Vec::new(),
            whole: None,
            by_kernel: BTreeMap::new(),
        });
        Ok(Self {
            arguments: Arguments::default(),
            remark: None,
            timeline_indices: workload.timelines.iter().map(self::timeline::TimelineIndex::new).collect(),
            work_index: OnceLock::new(),
            members_of_functions: OnceLock::new(),
            stored: StoredIndex::new(&workload, &definitions, &ranking),
            workload,
            definitions,
            facts,
            corrections: corrections.clone(),
            presentation,
            ranking,
            places,
            rows,
            renames: OnceLock::new(),
            thresholds: OnceLock::new(),
            metric_infos: OnceLock::new(),
            notes_on_kernels: OnceLock::new(),
            name_bytes: OnceLock::new(),
            tallies: OnceLock::new(),
            instruction_set: OnceLock::new(),
            kernel_classes: OnceLock::new(),
            second_sampling: None,
            shows_other_samples: false,
            counter_summaries: Mutex::default(),
            loads_of_parts: None,
            state,
        })
    }

    pub fn workload(&self) -> &Workload {
        &self.workload
    }

    pub fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    pub fn has_counters(&self) -> bool {
        self.workload.has_counters()
    }

    /// The selected kernels, by total time.
    pub fn kernels(&self) -> impl ExactSizeIterator<Item = &Kernel> + Clone {
        self.places.iter().map(|&place| &self.ranking.kernels[place as usize])
    }

    /// The kernel of this place, if it is selected.
    pub fn kernel(&self, place: u32) -> Option<&Kernel> {
        self.places.binary_search(&place).ok().map(|_| &self.ranking.kernels[place as usize])
    }

    pub fn info(&self) -> WorkloadInfo {
        let pack = self.definitions.pack();
        let mut notes = [self.remark.as_slice(), &self.workload.notes, &self.facts.notes].concat();
        notes.extend(pack.caveat.iter().map(|caveat| Note::warning(format!("Pack {}: {caveat}", pack.name))));
        notes.extend(self.warning_about_assumed_limits());
        notes.extend(self.warning_about_power_level());
        let chart_fault = pack.memory_chart.iter().filter_map(|chart| chart.fault.as_ref());
        notes.extend(chart_fault.map(|fault| {
            Note::warning(format!(
                "Pack {}: the memory chart is left out, because its layout is broken: {fault}.",
                pack.name
            ))
        }));
        // Without counters every metric is N/A anyway, so unknown facts need no warning.
        notes.extend(self.facts.warning_about(self.state().evaluator.unknown_facts()).filter(|_| self.has_counters()));
        // These grow as counters are read, so they are not kept.
        notes.extend(self.warnings_about_dispatches());
        notes.extend(self.timeline_indices.iter().filter_map(|index| index.waves.warning()));
        notes.extend_from_slice(self.notes_on_kernels.get_or_init(|| {
            let mut notes = Vec::from_iter(self.warning_about_durations());
            notes.extend(self.note_about_uncounted());
            notes.extend(self.stored.notes(&self.workload));
            notes
        }));
        notes.extend(self.notes_on_summed_instances());
        notes.extend(self.state().left_out.clone());
        WorkloadInfo {
            path: self.workload.path.display().to_string(),
            format: self.workload.format.clone(),
            arch: self.facts.machine().arch().map(str::to_owned),
            pack: (!self.definitions.is_empty()).then(|| pack.name.clone()),
            simulated: self.workload.simulated,
            dispatch_count: if self.workload.is_build() {
                0
            } else if self.loads_of_parts.is_some() {
                self.kernels().map(|it| it.count).sum()
            } else {
                self.rows.len() as u64
            },
            notes,
        }
    }

    fn note_about_uncounted(&self) -> Option<Note> {
        let uncounted = || self.kernels().filter(|kernel| kernel.counted == 0).map(|kernel| &kernel.short_name);
        (self.kernels().any(|kernel| kernel.counted > 0) && uncounted().next().is_some()).then(|| {
            Note::info(format!("The metrics leave out what has no counters: {}.", rpc_model::listed(uncounted(), 3)))
        })
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn population<'a>(&self, cached: &'a mut Option<Population>) -> &'a mut Population {
        cached.get_or_insert_with(|| {
            let members = self.rows.iter().map(|&row| (row as usize, self.ranking.place_of_row(&self.workload, row)));
            Population::new(&self.workload, self.ranking.kernels.len(), members)
        })
    }

    /// Evaluates over groups of the selected kernels.
    pub(crate) fn evaluate_kernels<'a>(
        &self,
        groups: &[Vec<u32>],
        prepared: impl Iterator<Item = &'a Prepared> + Clone,
    ) -> Result<Vec<Vec<Cells>>, InputError> {
        self.with_population(|evaluator, population| self.cells(evaluator, population, groups, prepared))
    }

    fn cells<'a>(
        &self,
        evaluator: &Evaluator,
        population: &mut Population,
        groups: &[Vec<u32>],
        prepared: impl Iterator<Item = &'a Prepared> + Clone,
    ) -> Result<Vec<Vec<Cells>>, InputError> {
        let mut evaluated = cells::evaluate(evaluator, population, groups, prepared.clone())?;
        self.stored.fill(&self.workload, groups, prepared, &mut evaluated);
        Ok(evaluated)
    }

    pub(crate) fn with_population<T>(&self, work: impl FnOnce(&mut Evaluator, &mut Population) -> T) -> T {
        let state = &mut *self.state();
        work(&mut state.evaluator, self.population(&mut state.population))
    }

    /// Chooses what [`Self::tables`] gives.
    pub fn show(&self, blocks: &Blocks) -> Result<(), InputError> {
        let state = &mut *self.state();
        state.sheets = tables::sheets(&self.definitions, &self.facts, blocks);
        self.mark_summed_instances(state)?;
        if self.is_compact() {
            state.left_out = self.compact(&mut state.sheets, blocks, &mut state.evaluator)?;
        }
        state.forms = if state.sheets.is_empty() {
            Forms::default()
        } else {
            let (shown, population) =
                ((&*self.definitions, &self.presentation), self.population(&mut state.population));
            Forms::new(&state.sheets, shown, (&mut state.evaluator, population), self.workload.stored.is_some())?
        };
        state.whole = None;
        state.by_kernel.clear();
        Ok(())
    }

    /// Says that these metrics will be asked for, so that the scan for the tables reads their counters too.
    pub fn expect(&self, metrics: &[String]) -> Result<(), InputError> {
        for metric in metrics.iter().filter_map(|name| self.definitions.metric(name)) {
            let size =
                metric.dimension.as_ref().and_then(|name| self.facts.dimension_size(&self.definitions, name).ok());
            let indexed = |size| (0..size).map(|index| format!("{}[{index}]", metric.name)).collect();
            for name in size.map_or_else(|| vec![metric.name.clone()], indexed) {
                let prepared = self.prepared(&name, &[Statistic::Avg])?;
                self.state().expected.extend(prepared);
            }
        }
        Ok(())
    }

    /// Evaluates what [`Self::tables`] will give, if that is not done yet.
    pub fn evaluate_tables(&self, kernel: Option<u32>) -> Result<(), InputError> {
        let state = &mut *self.state();
        match kernel {
            _ if state.sheets.is_empty() && state.expected.is_empty() => {}
            None if state.whole.is_none() => state.whole = self.scan(state, std::slice::from_ref(&self.places))?.pop(),
            Some(place) if !state.by_kernel.contains_key(&place) => {
                let window = self.window_from(place, state)?;
                state.by_kernel.clear();
                let cells = self.scan(state, &window.iter().map(|&place| vec![place]).collect::<Vec<_>>())?;
                state.by_kernel.extend(window.into_iter().zip(cells));
            }
            _ => {}
        }
        Ok(())
    }

    /// The pack's tables over all selected kernels, or over one.
    pub fn tables(&self, kernel: Option<u32>) -> Result<Vec<View>, InputError> {
        let (filled, state) = (self.filled_tables(kernel)?, self.state());
        Ok(filled.into_iter().map(|table| state.forms.view(table)).collect())
    }

    /// What [`Self::tables`] has in common for all kernels.
    pub fn table_layouts(&self) -> Vec<View> {
        self.state().forms.layouts().cloned().collect()
    }

    /// What [`Self::tables`] adds to the layouts.
    pub fn filled_tables(&self, kernel: Option<u32>) -> Result<Vec<FilledTable>, InputError> {
        self.evaluate_tables(kernel)?;
        let state = &mut *self.state();
        let cells = kernel.map_or(state.whole.as_ref(), |place| state.by_kernel.get(&place));
        Ok(cells.map(|cells| state.forms.fill(cells)).unwrap_or_default())
    }

    /// The remarks of the tables that were filled so far, but for the first `known`.
    pub fn table_remarks(&self, known: usize) -> Vec<Remark> {
        self.state().forms.remarks.list.get(known..).unwrap_or_default().to_vec()
    }

    fn scan(&self, state: &mut State, groups: &[Vec<u32>]) -> Result<Vec<Vec<Cells>>, InputError> {
        let expected = std::mem::take(&mut state.expected);
        let population = self.population(&mut state.population);
        self.cells(
            &state.evaluator,
            population,
            groups,
            state.forms.varying.iter().chain(expected.iter().map(|it| &**it)),
        )
    }

    /// The kernel and those after it that one scan can serve. Windows grow, because most writers want only the top few.
    fn window_from(&self, place: u32, state: &State) -> Result<Vec<u32>, InputError> {
        let start = self.places.binary_search(&place).map_err(|_| {
            InputError::new(format!("kernel {place} is not selected"), "Ask for a rank that `kernels` gives.")
        })?;
        let with_quartiles = state.forms.varying.iter().filter(|item| item.keeps_values()).count();
        let mut used = 0;
        let fits = |kernel: &&Kernel| {
            let was_within = used < WINDOW_BYTES;
            let kept_values = (kernel.count as usize).min(EXACT_QUARTILES_UP_TO) * with_quartiles;
            used += state.forms.varying.len() * BYTES_FOR_EACH_METRIC + kept_values * size_of::<f64>();
            was_within
        };
        Ok(self.kernels().skip(start).take(10 * (start + 1)).take_while(fits).map(|kernel| kernel.place).collect())
    }
}
