//! `rpc profile` and `rpc doctor`, against the stand-in SDK. `docs/internals/stand-in.md` has the arithmetic that they expect.

mod attach;
mod calls;
mod damage;
mod definitions;
mod doctor;
mod folders;
mod hardware;
mod installations;
mod manual;
mod mishaps;
mod named_counters;
mod new_architecture;
mod pc_sampling;
mod planning;
mod processes;
mod radeon;
mod ranges;
mod real_code;
mod rocprofv3;
mod roofline;
pub mod scene;
mod selection;
mod shards;
mod skills;
mod thread_trace;
mod values;
mod wave32;
