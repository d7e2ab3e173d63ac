//! Asking how a metric comes about. `wit/explanations.wit` documents the answer.

use crate::explanations::Explanation;
use crate::{Result, Workload};

impl Workload {
    /// For one kernel, or for all that are selected. None if the pack has no formula of that name.
    pub fn explain(&self, metric: &str, kernel: Option<u32>) -> Result<Option<Explanation>> {
        #[cfg(target_arch = "wasm32")]
        return crate::explanations::explain(self, metric, kernel);
        #[cfg(not(target_arch = "wasm32"))]
        Ok(self.explanations.get(&(metric.to_owned(), kernel)).cloned())
    }

    /// For each launch shape of a kernel that has several, from the one with the most time on.
    pub fn explain_shapes(&self, metric: &str, kernel: u32) -> Result<Vec<Explanation>> {
        #[cfg(target_arch = "wasm32")]
        return crate::explanations::explain_shapes(self, metric, kernel);
        #[cfg(not(target_arch = "wasm32"))]
        Ok(self.explanations_of_shapes.get(&(metric.to_owned(), kernel)).cloned().unwrap_or_default())
    }
}
