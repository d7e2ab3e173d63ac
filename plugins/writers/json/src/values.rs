//! Reasons, readings and links, which every kind of view holds.

use rpc_plugin_api::values::{Cell, Direction, MissingKind, Unit, Value};
use rpc_plugin_api::views::{self, KernelLink, MetricLink, State};
use rpc_tidy::json::Plain;
use serde::Serialize;

use crate::form::{Form, Text};

pub fn unit(unit: &Option<Unit>) -> Option<&str> {
    unit.as_ref().map(|unit| unit.label.as_str())
}

pub fn state(state: State) -> &'static str {
    match state {
        State::Neutral => "neutral",
        State::Active => "active",
        State::Inactive => "inactive",
        State::Unknown => "unknown",
    }
}

#[derive(Serialize)]
pub struct Missing<'a> {
    kind: &'static str,
    reason: Text<'a>,
}

impl<'a> Missing<'a> {
    pub fn of(cell: &'a Cell, form: Form<'a>) -> Option<Self> {
        let Value::Missing(missing) = &cell.value else { return None };
        let kind = match missing.kind {
            MissingKind::NotCollected => "not-collected",
            MissingKind::DivisionByZero => "division-by-zero",
            MissingKind::ClockUnknown => "clock-unknown",
            MissingKind::DurationUnknown => "duration-unknown",
            MissingKind::FactUnknown => "fact-unknown",
            MissingKind::Unavailable => "unavailable",
            MissingKind::Other => "other",
        };
        Some(Self { kind, reason: form.shared(&missing.reason) })
    }
}

#[derive(Serialize)]
pub struct Metric<'a> {
    metric: &'a str,
    description: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    better: Option<&'static str>,
}

impl<'a> Metric<'a> {
    pub fn of(link: &'a Option<MetricLink>, form: Form<'a>) -> Option<Self> {
        link.as_ref().map(|link| Self {
            metric: &link.name,
            description: form.shared(&link.about),
            better: link.better.map(|better| if better == Direction::Higher { "higher" } else { "lower" }),
        })
    }
}

#[derive(Serialize)]
pub struct Reading<'a> {
    label: &'a str,
    metric: Option<&'a str>,
    value: Plain<'a>,
    unit: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    missing: Option<Missing<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flag: Option<Text<'a>>,
}

impl<'a> Reading<'a> {
    /// None if it is left out.
    pub fn of(reading: &'a views::Reading, form: Form<'a>) -> Option<Self> {
        form.keeps(&reading.cell).then(|| Self {
            label: &reading.label,
            metric: reading.metric.as_deref(),
            value: Plain::from(&reading.cell.value),
            unit: unit(&reading.unit),
            missing: Missing::of(&reading.cell, form),
            flag: reading.cell.flag.as_deref().map(|flag| form.shared(flag)),
        })
    }

    pub fn all(readings: &'a [views::Reading], form: Form<'a>) -> Vec<Self> {
        readings.iter().filter_map(|reading| Self::of(reading, form)).collect()
    }
}

#[derive(Serialize)]
pub struct Link<'a> {
    kernel_rank: u32,
    short_name: &'a str,
}

impl<'a> Link<'a> {
    pub fn of(link: &'a Option<KernelLink>) -> Option<Self> {
        link.as_ref().map(|link| Self { kernel_rank: link.rank, short_name: &link.short_name })
    }
}

#[derive(Serialize)]
pub struct NamedLink<'a> {
    kernel: Option<&'a str>,
    #[serde(flatten)]
    link: Option<Link<'a>>,
}

impl<'a> NamedLink<'a> {
    pub fn of(link: &'a Option<KernelLink>, form: Form<'a>) -> Self {
        Self { kernel: link.as_ref().map(|link| form.kernel_name(link)), link: Link::of(link) }
    }
}
