//! Answers to the questions that plugins ask through `wit/data.wit`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::answers::{CounterColumn, DimensionInfo, DispatchBatch, Fact, Group, GroupBy, MetricInfo, Query, Selection};
use rpc_metrics::{Input, Metric, Population, Quantity};
use rpc_model::pack::FactKind;
use rpc_model::values::{Cell, Missing, MissingKind, Statistic, Value};
use rpc_model::{ColumnId, CounterName, InputError, printable};

use crate::cells::{self, Prepared, Wanted};
use crate::{Presentation, Report};

pub(crate) const LONGEST_BATCH: u32 = 1 << 16;
/// The most values in one answer. The host builds it in its own memory, which a plugin's cap does not cover.
const LARGEST_ANSWER: usize = 8 << 20;
const MORE_FOR_EACH_KERNEL: usize = 1024;

type Columns = Vec<Vec<Option<f64>>>;

impl Report {
    fn check_size(&self, values: usize) -> Result<(), InputError> {
        let most = LARGEST_ANSWER + MORE_FOR_EACH_KERNEL * self.ranks.len();
        if values > most {
            return Err(InputError::new(
                format!("the answer would hold {values} values, over {most}"),
                "Ask in parts.",
            ));
        }
        Ok(())
    }

    pub fn machine_facts(&self) -> Vec<Fact> {
        let value = |name: &str, text: Option<&str>| match (self.facts.declaration(name).map(|fact| fact.kind), text) {
            (None | Some(FactKind::Text), Some(text)) => Value::Text(text.to_owned()),
            (None | Some(FactKind::Text), None) => {
                Value::Missing(Missing { kind: MissingKind::FactUnknown, reason: "not recorded".into() })
            }
            _ => match self.facts.number(name) {
                Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => Value::Integer(number as i64),
                Ok(number) => Value::Number(number),
                Err(missing) => Value::Missing(missing),
            },
        };
        let mut facts: Vec<_> = self.facts.machine().iter().collect();
        facts.sort_by_key(|(name, _)| (self.facts.position(name).unwrap_or(usize::MAX), *name));
        facts.into_iter().map(|(name, text)| Fact { name: name.to_owned(), value: value(name, text) }).collect()
    }

    pub(crate) fn window(&self, offset: u64, limit: u32) -> Vec<usize> {
        let rows = self.rows.get(usize::try_from(offset).unwrap_or(usize::MAX)..).unwrap_or_default();
        rows.iter().take(limit.min(LONGEST_BATCH) as usize).map(|&row| row as usize).collect()
    }

    pub fn dispatches(&self, offset: u64, limit: u32) -> DispatchBatch {
        let (rows, workload) = (self.window(offset, limit), &self.workload);
        let dispatches = || rows.iter().map(|&row| workload.dispatches.get(row));
        let processes = || dispatches().map(|dispatch| &workload.processes[dispatch.launch.process.0 as usize]);
        DispatchBatch {
            id: rows.iter().map(|&row| workload.dispatch_label(row)).collect(),
            kernel: rows.iter().map(|&row| self.ranking.rank_of_row(workload, row as u32)).collect(),
            process: processes().map(|process| process.label.clone()).collect(),
            rank: processes().map(|process| process.rank).collect(),
            gpu: dispatches().map(|dispatch| dispatch.launch.gpu).collect(),
            queue: dispatches().map(|dispatch| dispatch.launch.queue).collect(),
            start_ns: dispatches().map(|dispatch| dispatch.start_ns).collect(),
            duration_ns: dispatches().map(|dispatch| Some(dispatch.duration?.0)).collect(),
            grid_size: dispatches().map(|dispatch| dispatch.launch.shape.grid_size).collect(),
            workgroup_size: dispatches().map(|dispatch| dispatch.launch.shape.workgroup_size.map(u64::from)).collect(),
        }
    }

    pub fn counter_columns(&self) -> Vec<CounterColumn> {
        let pass = |column: &rpc_model::CounterColumn| {
            self.workload.passes.get(column.pass.0 as usize).map(|pass| pass.name.clone())
        };
        let columns = self.workload.counters.columns().iter();
        columns
            .map(|column| CounterColumn { counter: column.counter.to_string(), pass: pass(column).unwrap_or_default() })
            .collect()
    }

    pub fn counters(&self, columns: &[u32], offset: u64, limit: u32) -> Result<Columns, InputError> {
        if let Some(column) = columns.iter().find(|&&column| column as usize >= self.workload.counters.columns().len())
        {
            return Err(InputError::new(
                format!("there is no counter column {column}"),
                "Use a position in `counter-columns`.",
            ));
        }
        let rows = self.window(offset, limit);
        self.check_size(columns.len() * rows.len())?;
        let evaluator = &mut self.state().evaluator;
        let bounds: Vec<_> =
            columns.iter().map(|&column| evaluator.bind_input(Input::Column(ColumnId(column)))).collect();
        evaluator.as_recorded(&bounds, &rows)
    }

    pub fn metrics(&self) -> &[MetricInfo] {
        let definitions = &self.definitions;
        let dimension = |name: &String| {
            let label = definitions.pack().dimensions.iter().find(|dimension| dimension.name == *name)?.label.clone();
            Some(DimensionInfo { label, size: self.facts.dimension_size(definitions, name).unwrap_or(0) })
        };
        let info = |(metric, home): (&Metric, Option<rpc_metrics::BlockId>)| MetricInfo {
            name: metric.name.clone(),
            title: metric.title.clone(),
            about: metric.about.clone(),
            unit: metric.unit.clone(),
            better: metric.better,
            row: home.map(|id| id.to_string()),
            dimension: metric.dimension.as_ref().and_then(dimension),
        };
        self.metric_infos.get_or_init(|| definitions.metrics().iter().zip(definitions.homes()).map(info).collect())
    }

    pub fn metric_named(&self, name: &str) -> Option<&MetricInfo> {
        self.metrics().get(self.definitions.position(name)?)
    }

    /// Reads `l2.hit_rate` or `l2_channel.hit_rate[3]`.
    pub(crate) fn indexed_metric(&self, name: &str) -> Option<(&Metric, Option<u32>)> {
        let indexed = || {
            let CounterName { base, instance } = CounterName::parse(name);
            Some((self.definitions.metric(&base)?, Some(instance?)))
        };
        self.definitions.metric(name).map(|metric| (metric, None)).or_else(indexed)
    }

    pub fn evaluate_dispatches(&self, metrics: &[String], offset: u64, limit: u32) -> Result<Columns, InputError> {
        let rows = self.window(offset, limit);
        self.check_size(metrics.len() * rows.len())?;
        let evaluator = &mut self.state().evaluator;
        let mut bind = |name: &String| {
            let (metric, index) = self.indexed_metric(name)?;
            Some(evaluator.bind(Quantity { formula: metric.value.as_ref().ok()?, index }))
        };
        let bounds: Vec<_> = metrics.iter().map(&mut bind).collect();
        let mut values =
            evaluator.per_dispatch(&bounds.iter().flatten().cloned().collect::<Vec<_>>(), &rows)?.into_iter();
        Ok(bounds
            .iter()
            .map(|bound| bound.as_ref().and_then(|_| values.next()).unwrap_or_else(|| vec![None; rows.len()]))
            .collect())
    }

    pub fn evaluate(&self, query: &Query) -> Result<Vec<Group>, InputError> {
        let known: Vec<_> = query.metrics.iter().map(|name| self.indexed_metric(name)).collect();
        let prepared = known.iter().flatten().map(|&(metric, index)| self.prepared(metric, index, &query.statistics));
        let prepared = prepared.collect::<Result<Vec<_>, _>>()?;

        let Grouping { population, groups } = self.grouping(query)?;
        self.check_size(groups.len() * query.metrics.len() * query.statistics.len().max(1))?;
        let strata: Vec<_> = groups.values().map(|group| group.strata.clone()).collect();
        let evaluated = match population {
            Some(mut own) => cells::evaluate(&self.state().evaluator, &mut own, &strata, prepared.iter())?,
            None => self.evaluate_kernels(&strata, &prepared)?,
        };
        let answer = |((key, group), evaluated): ((u32, Members), Vec<cells::Cells>)| {
            let mut evaluated = evaluated.into_iter();
            let cells_of = |(name, known): (&String, &Option<_>)| match known.and_then(|_| evaluated.next()) {
                Some(found) => found.cells,
                None => vec![Cell::missing(MissingKind::Unavailable, self.why_unknown(name)); query.statistics.len()],
            };
            Group {
                key,
                dispatch_count: group.dispatches,
                cells: query.metrics.iter().zip(&known).map(cells_of).collect(),
            }
        };
        Ok(groups.into_iter().zip(evaluated).map(answer).collect())
    }

    pub(crate) fn prepared(
        &self,
        metric: &Metric,
        index: Option<u32>,
        statistics: &[Statistic],
    ) -> Result<Prepared, InputError> {
        let state = &mut *self.state();
        if let Some(known) = state.queried.get(&metric.name).filter(|known| known.index == index) {
            let mut prepared = known.clone();
            statistics.clone_into(&mut prepared.statistics);
            return Ok(prepared);
        }
        let wanted = [Wanted { metric, index, statistics }];
        let prepared =
            cells::prepare(&mut state.evaluator, &self.definitions, &Presentation::default(), wanted)?.remove(0);
        state.queried.insert(metric.name.clone(), prepared.clone());
        Ok(prepared)
    }

    fn why_unknown(&self, metric: &str) -> String {
        match self.facts.machine().arch() {
            Some(_) => format!("this architecture has no {}", printable(metric)),
            None => "the architecture is not recorded; pass --specs-correction gpu_arch:ARCH".to_owned(),
        }
    }

    fn grouping(&self, query: &Query) -> Result<Grouping, InputError> {
        // A query about one kernel must not cost more where there are many.
        let chosen: Cow<[u32]> = match &query.selection {
            Selection::Kernels(ranks) => BTreeSet::from_iter(ranks.iter().copied()).into_iter().collect(),
            _ => Cow::Borrowed(&self.ranks),
        };
        let mut groups: BTreeMap<u32, Members> = BTreeMap::new();
        let of_whole_kernels = matches!(query.group_by, GroupBy::Nothing | GroupBy::Kernel);
        let mut rows = match &query.selection {
            Selection::Dispatches(positions) => {
                let row = |&position: &u64| self.rows.get(position as usize).copied();
                let beyond =
                    || InputError::new("a selected dispatch does not exist", "Use positions below `dispatch-count`.");
                positions.iter().map(row).collect::<Option<Vec<_>>>().ok_or_else(beyond)?
            }
            _ if of_whole_kernels => {
                for kernel in chosen.iter().filter_map(|&rank| self.kernel(rank)) {
                    let group =
                        groups.entry(if query.group_by == GroupBy::Kernel { kernel.rank } else { 0 }).or_default();
                    group.strata.push(kernel.rank);
                    group.dispatches += kernel.count;
                }
                return Ok(Grouping { population: None, groups });
            }
            _ => self.rows.clone(),
        };
        rows.sort_unstable();
        rows.dedup();

        let mut strata = rustc_hash::FxHashMap::default();
        let mut members = Vec::with_capacity(rows.len());
        for row in rows {
            let (launch, rank) =
                (self.workload.dispatches.launch(row as usize), self.ranking.rank_of_row(&self.workload, row));
            let key = match query.group_by {
                GroupBy::Nothing => Some(0),
                GroupBy::Kernel => Some(rank),
                GroupBy::Gpu => launch.gpu,
                GroupBy::Process => Some(launch.process.0),
            };
            let Some(key) = key.filter(|_| chosen.binary_search(&rank).is_ok()) else { continue };
            let (group, next) = (groups.entry(key).or_default(), strata.len() as u32);
            let stratum = *strata.entry((key, rank)).or_insert_with(|| {
                group.strata.push(next);
                next
            });
            group.dispatches += 1;
            members.push((row as usize, stratum));
        }
        Ok(Grouping {
            population: Some(Population::new(&self.workload, strata.len(), members.iter().copied())),
            groups,
        })
    }
}

struct Grouping {
    /// None where groups are whole kernels, whose totals the report keeps.
    population: Option<Population>,
    groups: BTreeMap<u32, Members>,
}

#[derive(Default)]
struct Members {
    strata: Vec<u32>,
    dispatches: u64,
}
