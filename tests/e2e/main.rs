//! End-to-end tests of the `rpc` binary.

mod advisor;
mod analysis;
mod analysis_db;
mod compare;
mod drift;
mod example;
mod explain;
mod exports;
mod flags;
mod formats;
mod former_flags;
mod harness;
mod impossible;
mod memory;
mod mishaps;
mod operators;
mod pack_flag;
mod pack_kit;
mod pack_values;
mod pc_sampling;
mod profile;
mod refusals;
mod released;
mod sandbox;
mod saved_results;
mod two_kernels;
