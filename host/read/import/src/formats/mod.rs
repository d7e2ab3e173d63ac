//! A module for each format. Each registers its [`crate::Importer`], so a new one needs only its line here.

mod analysis_db;
mod archive;
pub mod build;
pub mod job;
mod lone_database;
mod pytorch;
pub mod rocpd;
mod rocprof_compute;
pub mod rocprof_csv;
mod rocprof_folder;
pub mod rocprofv3_json;
pub mod rpc_workload;
mod rpd;
mod saved_json;
mod stored_rows;
pub mod thread_trace;
