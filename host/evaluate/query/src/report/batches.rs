//! Answers to the questions that plugins ask through `wit/data.wit`.

use std::sync::LazyLock;

use rpc_metrics::formula::{Expr, Property};
use rpc_metrics::{Input, Metric, Quantity};
use rpc_model::pack::FactKind;
use rpc_model::values::{Direction, Missing, MissingKind, Unit, UnitKind, Value};
use rpc_model::{ColumnId, CounterName, InputError, KERNEL_DURATION};

use super::query::{Refusal, RefusalKind};
use crate::Report;
use crate::answers::{CounterColumn, DimensionInfo, DispatchBatch, Fact, MetricInfo};

pub(crate) const LONGEST_BATCH: u32 = 1 << 16;
/// The most values in one answer. The host builds it in its own memory, which a plugin's cap does not cover.
const LARGEST_ANSWER: usize = 8 << 20;
const MORE_FOR_EACH_KERNEL: usize = 1024;

type Columns = Vec<Vec<Option<f64>>>;

fn info_of(metric: &Metric) -> MetricInfo {
    MetricInfo {
        name: metric.name.clone(),
        title: metric.title.clone(),
        about: metric.about.clone(),
        unit: metric.unit.clone(),
        better: metric.better,
        row: None,
        dimension: None,
    }
}

static DURATION_INFO: LazyLock<MetricInfo> = LazyLock::new(|| info_of(&DURATION));

/// A plain trace has this metric even without a pack.
static DURATION: LazyLock<Metric> = LazyLock::new(|| Metric {
    name: KERNEL_DURATION.to_owned(),
    title: "Kernel Time".to_owned(),
    about: "Time from the start of the dispatch to its end.".to_owned(),
    unit: Unit::new(UnitKind::Time, "ns"),
    normalized: false,
    better: Some(Direction::Lower),
    excess: None,
    value: Ok(Expr::Dispatch(Property::Duration)),
    peak: None,
    dimension: None,
});

impl Report {
    pub(crate) fn check_size(&self, values: usize) -> Result<(), Refusal> {
        let most = LARGEST_ANSWER + MORE_FOR_EACH_KERNEL * self.places.len();
        if values > most {
            let cause = format!("the answer would hold {values} values, over {most}");
            return Err(RefusalKind::TooLarge.because(cause, "Ask in parts."));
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
            kernel: rows.iter().map(|&row| self.ranking.place_of_row(workload, row as u32)).collect(),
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
            row: home.map(|id| id.to_string()),
            dimension: metric.dimension.as_ref().and_then(dimension),
            ..info_of(metric)
        };
        self.metric_infos.get_or_init(|| definitions.metrics().iter().zip(definitions.homes()).map(info).collect())
    }

    pub fn metric_named(&self, name: &str) -> Option<&MetricInfo> {
        match self.definitions.position(name) {
            Some(position) => self.metrics().get(position),
            None => (name == KERNEL_DURATION).then(|| &*DURATION_INFO),
        }
    }

    /// Reads `l2.hit_rate` or `l2_channel.hit_rate[3]`.
    pub(crate) fn indexed_metric(&self, name: &str) -> Option<(&Metric, Option<u32>)> {
        let indexed = || {
            let CounterName { base, instance } = CounterName::parse(name);
            Some((self.definitions.metric(&base)?, Some(instance?)))
        };
        let plain = self.definitions.metric(name).or_else(|| (name == KERNEL_DURATION).then(|| &*DURATION));
        plain.map(|metric| (metric, None)).or_else(indexed)
    }

    /// The numbers of a query by dispatch, without the reasons, which take far longer to find.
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
}
