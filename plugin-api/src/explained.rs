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
}
