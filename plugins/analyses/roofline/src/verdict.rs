//! Holds a kernel against the roofs.
//!
//! Each memory level and each pipe needs some least time for its part of the work: the amounts over their ceilings. The
//! one that needs longest is the limit, and that time over the kernel's is how near the kernel is to its roof.

use rpc_plugin_api::data::Kernel;
use rpc_plugin_api::values::{Cell, MissingKind, Value};

use crate::activity::Activity;
use crate::ceilings::{Ceiling, Ceilings};
use crate::usage::{Numbers, RoofUsage, Usage, arithmetic};

/// Below this share of its roof, a kernel is held back by something that a roofline does not show.
pub const NEAR_ROOF: f64 = 0.5;

/// The work under one roof.
#[derive(Clone, Copy)]
pub struct RoofWork<'a> {
    /// The roof's position.
    pub index: usize,
    pub ceiling: &'a Ceiling<'a>,
    /// The least time that it takes.
    pub nanoseconds: f64,
    /// That over the kernel's time.
    pub share: Option<f64>,
}

/// A memory level, or a pipe with all the types that it works on.
pub struct Load<'a> {
    pipe: Option<&'a str>,
    /// The longest first. Never empty.
    pub parts: Vec<RoofWork<'a>>,
}

impl<'a> Load<'a> {
    pub fn is_memory(&self) -> bool {
        self.pipe.is_none()
    }

    pub fn main(&self) -> RoofWork<'a> {
        self.parts[0]
    }

    pub fn nanoseconds(&self) -> f64 {
        self.parts.iter().map(|part| part.nanoseconds).sum()
    }

    pub fn share(&self) -> Option<f64> {
        self.parts.iter().map(|part| part.share).sum()
    }

    pub fn name(&self) -> &'a str {
        &self.main().ceiling.roof.name
    }
}

pub struct Judged<'a> {
    pub kernel: Kernel,
    pub usage: Usage,
    pub activity: Activity,
    /// Those with any work, the longest first.
    pub loads: Vec<Load<'a>>,
    /// The roofs whose work or ceiling is unknown, each with the reason.
    pub unknown: Vec<(&'a Ceiling<'a>, Cell)>,
    /// What its point in the chart counts. None: it has no arithmetic beyond indexing, or none that is known.
    pub numbers: Option<Numbers>,
}

impl<'a> Judged<'a> {
    pub fn new(usage: Usage, activity: Activity, kernel: Kernel, ceilings: &'a Ceilings<'a>) -> Self {
        let (mut loads, mut unknown) = (Vec::<Load>::new(), Vec::new());
        for (index, ceiling) in ceilings.with_metrics() {
            let RoofUsage { amount, rate, .. } = &usage.roofs[index];
            let (amount, limit) = match (amount.as_number(), ceiling.counted) {
                (Some(amount), _) if amount <= 0.0 => continue,
                (Some(amount), Some(limit)) => (amount, limit.rate),
                (known, _) => {
                    unknown.push((ceiling, if known.is_some() { ceiling.counted_cell() } else { amount.clone() }));
                    continue;
                }
            };
            let part =
                RoofWork { index, ceiling, nanoseconds: amount / limit, share: rate.as_number().map(|it| it / limit) };
            let pipe = arithmetic(ceiling.roof).map(|arithmetic| arithmetic.pipe.as_str());
            match loads.iter_mut().find(|load| pipe.is_some() && load.pipe == pipe) {
                Some(load) => load.parts.push(part),
                None => loads.push(Load { pipe, parts: vec![part] }),
            }
        }
        loads.iter_mut().for_each(|load| load.parts.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds)));
        loads.sort_by(|a, b| b.nanoseconds().total_cmp(&a.nanoseconds()));
        let numbers = numbers(ceilings, &usage, loads.first());
        Self { kernel, usage, activity, loads, unknown, numbers }
    }

    /// The limit, or why there is no verdict.
    pub fn limit(&self) -> Result<&Load<'a>, Cell> {
        let unknown_level = self.unknown.iter().find(|(ceiling, _)| arithmetic(ceiling.roof).is_none());
        let near_roof = |load: &Load| load.share().is_some_and(|share| share >= NEAR_ROOF);
        match (self.loads.first(), unknown_level.or(self.unknown.first())) {
            // With a level unknown, a roof that is far away proves nothing.
            (Some(load), _) if unknown_level.is_none() || near_roof(load) => Ok(load),
            (_, Some((_, reason @ Cell { value: Value::Missing(_), .. }))) => Err(reason.clone()),
            (_, Some((ceiling, _))) => {
                Err(Cell::missing(MissingKind::Unavailable, format!("the {} roof is unknown", ceiling.roof.name)))
            }
            (_, None) => Err(Cell::missing(MissingKind::DivisionByZero, "it moved no data and did no arithmetic")),
        }
    }

    /// Whether the kernel may be called bound by its limit: that roof is near, and the pack's verdict names no other.
    pub fn is_bound_by(&self, load: &Load) -> bool {
        load.share().is_none_or(|share| share >= NEAR_ROOF) && !self.activity.points_elsewhere(load.main().ceiling.roof)
    }

    /// How near it is to its roof.
    pub fn percent_of_roof(&self) -> Cell {
        match self.limit().map(|load| (load.share(), load)) {
            Ok((Some(share), _)) => percent(share),
            Ok((None, load)) => self.usage.roofs[load.main().index].rate.clone(),
            Err(reason) => reason,
        }
    }

    /// How many times faster it could run, with the same traffic and operations.
    pub fn headroom(&self) -> Cell {
        let percent = self.percent_of_roof();
        match percent.as_number() {
            Some(number) if number > 100.0 => Cell::missing(MissingKind::Unavailable, "it is above its roof"),
            Some(number) => Cell::number(100.0 / number),
            None => percent,
        }
    }
}

pub fn percent(share: f64) -> Cell {
    Cell { flag: (share > 1.0).then(|| "above its roof".to_owned()), ..Cell::number(100.0 * share) }
}

/// Nearly every kernel indexes with integers, so these stand for it only where they are its work.
fn numbers(ceilings: &Ceilings, usage: &Usage, limit: Option<&Load>) -> Option<Numbers> {
    let (mut float, mut never_indexing, mut beyond_indexing) = (0.0, 0.0, 0.0);
    for (roof, usage) in ceilings.roofs.iter().zip(&usage.roofs) {
        let (Some(arithmetic), Some(amount)) = (arithmetic(roof), usage.amount.as_number()) else { continue };
        match (arithmetic.integer, &arithmetic.indexing) {
            (false, _) => float += amount,
            (true, None) => never_indexing += amount,
            (true, Some(_)) => beyond_indexing += (amount - usage.indexing.as_number().unwrap_or(0.0)).max(0.0),
        }
    }
    let limited_by_integers = limit.is_some_and(|load| Numbers::of(load.main().ceiling.roof) == Some(Numbers::Integer));
    if limited_by_integers || never_indexing > float || (float == 0.0 && beyond_indexing > 0.0) {
        Some(Numbers::Integer)
    } else {
        (float > 0.0).then_some(Numbers::Float)
    }
}
