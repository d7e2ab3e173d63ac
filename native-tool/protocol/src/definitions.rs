//! Counters that the SDK's stock definitions may lack.

use serde::{Deserialize, Serialize};

/// The SDK takes definitions only before it is asked anything, so the tool cannot know which it has. Each is therefore
/// defined under a name with this prefix, which is used only where the stock name is missing.
pub const PRIVATE_PREFIX: &str = "RPC_";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub architecture: String,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A hardware event, by its block (`TCC`) and number.
    Event { block: String, event: u32 },
    /// The sum over all cycles of the named level counter.
    Accumulator { of: String },
}
