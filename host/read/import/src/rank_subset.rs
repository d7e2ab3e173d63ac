//! Some of a job's ranks, which one of several processes reads.

use rpc_model::Workload;

pub struct RankSubset {
    /// Tells this job from another, and from an earlier profile in the same place.
    pub job: String,
    /// How many ranks the job had, if its launcher said.
    pub job_size: Option<u32>,
    pub ranks: Vec<u32>,
    /// None if these ranks launched nothing.
    pub workload: Option<Workload>,
}
