//! The flags that change the units of values.

use clap::Args;
use rpc_metrics::PER_KERNEL;
use rpc_query::{Presentation, TimeUnit};

#[derive(Args)]
#[command(next_help_heading = "Units")]
pub struct UnitFlags {
    /// What counts are divided by: per_kernel, per_wave, per_cycle or per_second
    #[arg(short, long, value_name = "UNIT", default_value = PER_KERNEL)]
    normal_unit: String,

    /// The unit of times: s, ms, us or ns [default: ns, or on a terminal what suits each value]
    #[arg(short, long, value_name = "UNIT")]
    pub time_unit: Option<TimeUnit>,
}

impl UnitFlags {
    pub fn presentation(&self) -> Presentation {
        Presentation {
            normalization: self.normal_unit.clone(),
            time_unit: self.time_unit.unwrap_or_default(),
            ..Presentation::default()
        }
    }
}
