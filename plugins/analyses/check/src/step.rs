//! The time of a trace's typical step, which idle time and communication raise though no kernel got slower.

use rpc_changes::{Sample, duration_info};
use rpc_plugin_api::data::{MetricInfo, Settings};
use rpc_plugin_api::drift::{Limit, Threshold};
use rpc_plugin_api::text::key;
use rpc_plugin_api::values::{Cell, MissingKind};
use rpc_plugin_api::views::{Body, Row};
use rpc_plugin_api::{Result, Workload};

use crate::judge::Verdict;

pub const STEP_DURATION: &str = "step.duration";
const TIMELINE: &str = "timeline";
/// Its first row is the whole step, and the others are its parts.
const TABLE: &str = "timeline.step";

pub struct Step {
    pub metric: MetricInfo,
    pub limit: Limit,
    pub verdict: Verdict,
    /// The nanoseconds that each part which grew added, the most first.
    pub increases: Vec<(String, f64)>,
}

/// The whole step, and the name and nanoseconds of each part.
struct Typical {
    whole: Sample,
    parts: Vec<(String, f64)>,
}

/// None if the workload has no steps.
fn typical(workload: &Workload, settings: &Settings) -> Result<Option<Typical>> {
    let view = workload.results(TIMELINE, None)?.into_iter().find(|view| view.id == TABLE);
    let Some(Body::Table(table)) = view.map(|view| view.body) else { return Ok(None) };
    let number =
        |row: &Row, column: &str| row.cells[table.columns.iter().position(|it| key(&it.title) == column)?].as_number();
    let time = |row: &Row, column: &str| Some(number(row, column)? * settings.nanoseconds_per_time_unit);
    let read = |(total, parts): (&Row, &[Row])| {
        let (cell, count) = (Cell::number(time(total, "time")?), number(total, "steps")? as u64);
        let parts = parts.iter().filter_map(|part| Some((part.name.clone(), time(part, "time")?))).collect();
        Some(Typical { whole: Sample { cell, deviation: time(total, "std_dev"), count }, parts })
    };
    Ok(table.rows.split_first().and_then(read))
}

impl Step {
    /// None if no threshold guards it. A new run without steps fails the check.
    pub fn guarded(
        old: &Workload,
        new: &Workload,
        thresholds: &[Threshold],
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let threshold = thresholds.iter().rfind(|it| it.metric.as_deref() == Some(STEP_DURATION));
        let Some(limit) = threshold.and_then(|it| it.limit) else { return Ok(None) };
        let metric = MetricInfo { name: STEP_DURATION.into(), title: "The step's time".into(), ..duration_info() };
        let was = typical(old, settings)?.ok_or(
            "no steps were found in the baseline. Name the range or kernel that begins each with -O timeline.step=TEXT.",
        )?;
        let now = typical(new, settings)?.unwrap_or_else(|| {
            let cell = Cell::missing(MissingKind::Other, "no steps were found in it");
            Typical { whole: Sample { cell, deviation: None, count: 0 }, parts: Vec::new() }
        });
        let added = now.parts.into_iter().zip(was.parts).map(|((name, now), (_, was))| (name, now - was));
        let mut increases: Vec<_> = added.filter(|(_, added)| *added > 0.0).collect();
        increases.sort_by(|a, b| b.1.total_cmp(&a.1));
        let verdict = Verdict::of(limit, &metric, &was.whole, &now.whole, None);
        Ok(Some(Self { metric, limit, verdict, increases }))
    }
}
