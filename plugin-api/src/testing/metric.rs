//! A metric that a test defines in place of a pack.

use std::sync::Arc;

use crate::KERNEL_DURATION;
use crate::data::MetricInfo;
use crate::values::{Direction, Unit, UnitKind};

type Formula = Arc<dyn Fn(&[f64]) -> f64 + Send + Sync>;

/// A metric, as a pack would define it.
#[derive(Clone)]
pub struct Metric {
    pub(super) info: MetricInfo,
    pub(super) inputs: Vec<String>,
    /// Or why the hardware cannot measure it.
    pub(super) formula: Result<Formula, String>,
    pub(super) peak: Option<f64>,
}

impl Metric {
    /// Until it has a formula, its value is what [`super::Dispatch::with`] sets under its name.
    pub fn new(name: impl Into<String>, unit: Unit) -> Self {
        let name = name.into();
        let (title, about) = (name.clone(), String::new());
        let info = MetricInfo { name: name.clone(), title, about, unit, better: None, row: None, dimension: None };
        Self { info, inputs: vec![name], formula: Ok(Arc::new(|values| values[0])), peak: None }
    }

    /// Each input is a counter or [`KERNEL_DURATION`]. An average is the formula of the inputs' means, so a rate over
    /// several dispatches is not the mean of their rates.
    pub fn with_formula<const N: usize>(
        self,
        inputs: [&str; N],
        formula: impl Fn([f64; N]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        let formula: Formula = Arc::new(move |values| formula(std::array::from_fn(|input| values[input])));
        Self { inputs: inputs.map(str::to_owned).into(), formula: Ok(formula), ..self }
    }

    pub fn with_peak(self, peak: f64) -> Self {
        Self { peak: Some(peak), ..self }
    }

    pub fn better(mut self, direction: Direction) -> Self {
        self.info.better = Some(direction);
        self
    }

    /// The hardware cannot measure it.
    pub fn unavailable(self, reason: impl Into<String>) -> Self {
        Self { inputs: Vec::new(), formula: Err(reason.into()), ..self }
    }

    pub(super) fn of_duration() -> Self {
        Self::new(KERNEL_DURATION, Unit::new(UnitKind::Time, "ns"))
    }
}
