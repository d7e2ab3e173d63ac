//! The typical step, on which all conclusions rest. It comes from a run, or from the tables that were kept of one.

use rpc_plugin_api::views::MetricLink;

use crate::breakdown::{Breakdown, Part};

#[derive(Clone, Copy)]
pub struct Typical {
    /// The mean over the GPUs of each one's mean steady step. Without steps, it is of the run after its start-up.
    pub time: Breakdown,
    /// How many GPUs it is the mean of.
    pub gpus: u64,
    /// None without steps.
    pub steps: Option<SteadySteps>,
}

#[derive(Clone, Copy)]
pub struct SteadySteps {
    /// How many one GPU has. GPUs that run in step are not independent samples, so they do not add up.
    pub count: u64,
    /// The standard deviation of each of [`MEASURES`] between the steps of a GPU. None with only one.
    pub deviations: Option<[f64; 5]>,
}

/// The rows of the typical step's table. None is the total.
pub const MEASURES: [Option<Part>; 5] =
    [None, Some(Part::Computation), Some(Part::ExposedCommunication), Some(Part::ExposedCopy), Some(Part::Idle)];

impl Typical {
    pub fn has_steps(&self) -> bool {
        self.steps.is_some()
    }

    pub fn percent(&self, part: Part) -> f64 {
        self.time.percent(self.time.of(part))
    }

    /// As it stands in a sentence.
    pub fn noun(&self) -> &'static str {
        if self.has_steps() { "a step" } else { "the run" }
    }

    pub fn table_id(&self) -> &'static str {
        if self.has_steps() { "step" } else { "run" }
    }
}

/// The stable name and the definition of one of [`MEASURES`], as `plugin.yaml` declares them.
pub fn metric(measure: Option<Part>) -> MetricLink {
    let (name, about) = match measure {
        None => ("step.duration", "The time from the GPU's first work in a step to its first work in the next."),
        Some(Part::Computation) => {
            ("step.computation", "The time in which a kernel or a memset runs, other than a collective or a copy.")
        }
        Some(Part::ExposedCommunication) => {
            ("step.exposed_communication", "The time in which a collective runs, and no computation does.")
        }
        Some(Part::ExposedCopy) => ("step.exposed_copy", "The time in which a copy runs, and nothing else does."),
        Some(Part::Idle) => ("step.idle", "The time in which the GPU runs nothing."),
    };
    MetricLink { name: name.into(), about: about.into(), better: None }
}
