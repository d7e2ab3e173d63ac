//! What the GPU can do under each roof: measured where it was, and theoretical elsewhere.

use rpc_plugin_api::Result;
use rpc_plugin_api::data::MeasuredCeiling;
use rpc_plugin_api::rooflines::Roof;
use rpc_plugin_api::values::{Cell, Unit, UnitKind};

use crate::usage::{Numbers, RoofUsage, Usage, arithmetic};

/// An arithmetic rate this far above the hardware's peak is a benchmark whose work the compiler dropped.
const CREDIBLE_EXCESS: f64 = 1.1;

/// A rate that is above 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limit {
    pub rate: f64,
    pub measured: bool,
}

pub struct Ceiling<'a> {
    pub roof: &'a Roof,
    pub measured: Option<MeasuredCeiling>,
    pub theoretical: Cell,
    /// What the hardware can do.
    pub hardware: Option<Limit>,
    /// What the counters can show of that. Kernels are held against this.
    pub counted: Option<Limit>,
}

pub struct Ceilings<'a> {
    pub roofs: &'a [Roof],
    /// In the order of the roofs.
    pub each: Vec<Ceiling<'a>>,
    /// The device of the measurements, where there was a choice.
    chosen_device: Option<u32>,
}

fn theoretical(peak: &Cell) -> Option<Limit> {
    peak.as_number().filter(|rate| *rate > 0.0).map(|rate| Limit { rate, measured: false })
}

impl<'a> Ceiling<'a> {
    fn new(roof: &'a Roof, usage: &RoofUsage, measurements: &[MeasuredCeiling]) -> Self {
        let find = |name: &String| measurements.iter().find(|it| it.name.eq_ignore_ascii_case(name) && it.best > 0.0);
        let limit = |measurement: &MeasuredCeiling| Limit { rate: measurement.best, measured: true };
        let (measured, peak) = (find(&roof.ceiling), theoretical(&usage.peak));
        // Only these peaks are exact: the others rest on memory clocks and partitions, or on how a counter counts.
        let exact_peak = peak.filter(|_| arithmetic(roof).is_some() && roof.counted.is_none());
        let credible = |it: &Limit| exact_peak.is_none_or(|peak| it.rate <= peak.rate * CREDIBLE_EXCESS);
        let hardware = measured.map(limit).filter(credible).or(peak);
        let counted = roof.counted.as_ref().map_or(hardware, |counted| {
            let scaled = measured.map(|it| Limit { rate: it.best * counted.scale, measured: true });
            let estimate = scaled.into_iter().chain(theoretical(&usage.counted_peak));
            let own = counted.ceiling.as_ref().and_then(find).map(limit);
            own.or(estimate.min_by(|a, b| a.rate.total_cmp(&b.rate)))
        });
        Self { roof, measured: measured.cloned(), theoretical: usage.peak.clone(), hardware, counted }
    }

    pub fn is_incredible(&self) -> bool {
        self.measured.is_some() && self.hardware.is_some_and(|limit| !limit.measured)
    }

    pub fn rate_unit(&self) -> Unit {
        Numbers::of(self.roof).map_or(Unit::new(UnitKind::Bandwidth, "GB/s"), Numbers::rate_unit)
    }

    /// The rate that kernels are held against, or why none is known.
    pub fn counted_cell(&self) -> Cell {
        self.counted.map_or_else(|| self.theoretical.clone(), |limit| Cell::number(limit.rate))
    }
}

impl Numbers {
    pub fn rate_unit(self) -> Unit {
        Unit::new(UnitKind::Rate, if self == Self::Float { "GFLOP/s" } else { "GIOP/s" })
    }

    pub fn intensity_unit(self) -> Unit {
        Unit::new(UnitKind::Ratio, if self == Self::Float { "FLOPs/Byte" } else { "IOPs/Byte" })
    }
}

impl<'a> Ceilings<'a> {
    pub fn new(
        roofs: &'a [Roof],
        usage: &Usage,
        mut measured: Vec<MeasuredCeiling>,
        device: Option<i64>,
    ) -> Result<Self> {
        let mut devices: Vec<u32> = measured.iter().map(|measurement| measurement.device).collect();
        devices.dedup();
        let chosen = devices.iter().copied().find(|&known| device.is_none_or(|wanted| wanted == i64::from(known)));
        if let (Some(wanted), None, [_, ..]) = (device, chosen, devices.as_slice()) {
            return Err(format!("roofline.csv has no device {wanted}; it has {devices:?}"));
        }
        measured.retain(|measurement| Some(measurement.device) == chosen);
        let each = roofs.iter().zip(&usage.roofs).map(|(roof, usage)| Ceiling::new(roof, usage, &measured)).collect();
        Ok(Self { roofs, each, chosen_device: chosen.filter(|_| devices.len() > 1) })
    }

    /// The roofs that kernels can be held against, each with its position.
    pub fn with_metrics(&self) -> impl Iterator<Item = (usize, &Ceiling<'a>)> {
        self.each.iter().enumerate().filter(|(_, ceiling)| ceiling.roof.metrics.is_some())
    }

    /// Those of them that are memory levels.
    pub fn levels(&self) -> impl Iterator<Item = (usize, &Ceiling<'a>)> {
        self.with_metrics().filter(|(_, ceiling)| arithmetic(ceiling.roof).is_none())
    }

    /// Where the ceilings come from, and what to beware of.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let unmeasured = self.with_metrics().filter(|(_, it)| it.counted.is_some_and(|limit| !limit.measured));
        let unmeasured: Vec<&str> = unmeasured.map(|(_, ceiling)| ceiling.roof.name.as_str()).collect();
        if self.each.iter().all(|ceiling| ceiling.measured.is_none()) {
            notes.push(
                "The ceilings are theoretical, so real ones are lower. `rpc profile --bench-only -d WORKLOAD` adds them."
                    .into(),
            );
        } else if !unmeasured.is_empty() {
            notes.push(format!("These roofs are theoretical: {}.", unmeasured.join(", ")));
        }
        notes.extend(self.chosen_device.map(|device| format!("The measured ceilings are those of device {device}.")));
        notes.extend(self.each.iter().filter(|ceiling| ceiling.is_incredible()).map(|ceiling| {
            format!("The measured {} ceiling is more than the hardware can do, and is not used.", ceiling.roof.name)
        }));
        notes.extend(self.roofs.iter().filter_map(|roof| roof.caveat.clone()));
        notes
    }
}
