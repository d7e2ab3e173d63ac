//! Reads from `profiling_config.yaml` what was profiled, and how.

use std::path::Path;

use rpc_model::{InputError, Workload};
use serde::Deserialize;
use serde_yaml::Value;

use crate::files::text::Text;
use crate::limits;

#[derive(Default, Deserialize)]
struct Config {
    #[serde(default)]
    filter_blocks: Value,
    #[serde(default)]
    iteration_multiplexing: Value,
    #[serde(default)]
    pc_sampling_interval: Value,
}

#[derive(Deserialize)]
struct BlockList {
    filter_blocks: Vec<String>,
}

pub fn read(path: &Path, into: &mut Workload) -> Result<(), InputError> {
    let refuse = |cause: String| InputError::new(cause, "Mend the file or remove it.").in_file(path);
    let mut bytes = Vec::new();
    if !Text::open(path)?.fill(&mut bytes, limits::SETTINGS_BYTES)? {
        return Err(refuse(format!("it is larger than {} MiB, which is the limit", limits::SETTINGS_BYTES >> 20)));
    }
    into.notes.extend((!rpc_text::is_valid(&bytes)).then(|| crate::notes::invalid_text(path)));
    let text = rpc_text::decode(&bytes).replace('\u{a0}', " ").replace("```yaml", "").replace("```", "");
    rpc_text::check_yaml_nesting(&text).map_err(|error| refuse(error.to_string()))?;
    let config: Option<Config> = serde_yaml::from_str(&text).map_err(|error| refuse(error.to_string()))?;
    let config = config.unwrap_or_default();
    into.multiplexed_by_shape = config.iteration_multiplexing == "kernel_launch_params";
    if let Some(samples) = &mut into.samples {
        samples.interval = config.pc_sampling_interval.as_u64();
    }
    into.profiled_blocks = match config.filter_blocks {
        // Read again as text, since the table 18.10 is not the number 18.1.
        Value::Sequence(_) => {
            serde_yaml::from_str::<BlockList>(&text).map_err(|error| refuse(error.to_string()))?.filter_blocks
        }
        // Release 3.2 maps each block to its kind. A hardware block is not one of the report's.
        Value::Mapping(blocks) if blocks.values().all(|kind| kind != "hardware_block") => {
            blocks.keys().filter_map(Value::as_str).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    };
    Ok(())
}
