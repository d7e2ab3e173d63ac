//! Reads only some of a job's ranks, in whichever format has one workload or trace for each.

use std::ops::Range;
use std::path::Path;

use rpc_model::InputError;

use super::{pytorch, rpc_workload};
use crate::rank_subset::RankSubset;

/// `choose` picks among the job's folders or traces, given how many there are.
pub fn open_rank_subset(path: &Path, choose: impl Fn(usize) -> Range<usize>) -> Result<RankSubset, InputError> {
    if let Some(subset) = rpc_workload::rank_subset::open(path, &choose)? {
        return Ok(subset);
    }
    pytorch::open_rank_subset(path, &choose)?.ok_or_else(|| {
        let remedy = "Pass the folder that holds a folder for each rank, as `rpc profile` writes under a launcher, or a \
                      PyTorch trace for each rank.";
        InputError::new("it holds no rank's workload", remedy).in_file(path)
    })
}
