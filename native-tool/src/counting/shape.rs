//! Holds the hardware instances that the SDK has read to those that the GPU has.
//!
//! ROCm 7.0's aqlprofile builds its commands for the first GPU that it meets, and uses them on all. Behind a GPU in CPX
//! mode, it reads one XCC of the eight of a GPU in SPX mode, and every sum is eight times too low.

use crate::sdk::{self, CounterId, Sdk};
use std::collections::BTreeSet;

/// How many XCCs the records of one counter come from.
///
/// The SDK lists a counter's dimensions by the first GPU too, and may leave the XCC out. So this counts how often the
/// other coordinates repeat.
pub fn xccs_read(sdk: &Sdk, counter: CounterId, record_ids: &[u64]) -> Result<usize, sdk::Error> {
    let mut within_xcc = sdk.dimensions_of(counter)?;
    within_xcc.retain(|dimension| dimension.name != "XCC");
    let coordinates = |&id: &u64| within_xcc.iter().map(|dimension| sdk.position_of_record(id, dimension)).collect();
    let distinct: BTreeSet<Vec<u32>> = record_ids.iter().map(coordinates).collect::<Result<_, _>>()?;
    Ok(record_ids.len().checked_div(distinct.len()).unwrap_or(0))
}
