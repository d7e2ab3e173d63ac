//! What an `rpc` plugin depends on.
//!
//! Implement [`Writer`] or [`Analysis`], and call [`export_writer!`] or [`export_analysis!`] beside a `plugin.yaml`.
//! Built for WebAssembly, [`Session`], [`Workload`] and [`Output`] are handles to the host. Built natively they are
//! the in-memory stand-ins of [`testing`], so `cargo test` runs a plugin without a host.
//!
//! The types of `wit/` never gain a field or a case, so a `match` on one stays complete. The stand-ins do gain fields:
//! make them with `..Default::default()` or `..Session::of(…)`. A method that a trait gains will have a default.

mod classified;
mod constructors;
mod explained;
mod export;
mod fallback;
mod grouped;
mod instructions;
mod kernel_tables;
mod logging;
mod marked;
mod options;
mod rich;
mod rules;
mod sampled;
mod slices;
mod streams;
#[cfg(not(target_arch = "wasm32"))]
pub mod testing;
pub mod text;
mod trees;
mod unit_factor;
mod versions;
mod well_formed;
mod work;

#[doc(hidden)]
#[allow(unsafe_code, clippy::all, clippy::undocumented_unsafe_blocks, reason = "generated")]
pub mod bindings;

pub use bindings::rpc::plugin::{
    advice, analyses, classes, code, data, drift, explanations, gpu_work, kept_tables, memory, packs, queries, ranges,
    rich_views, rooflines, samples, sinks, surveys, tables, timeline, values, views,
};
#[cfg(target_arch = "wasm32")]
pub use bindings::rpc::plugin::{
    data::{Session, Views, Workload},
    sinks::{ByteSink, Database, Output, ParquetTable},
};
pub use grouped::{Group, Groups};
pub use kernel_tables::{KernelTables, PackTable};
pub use logging::{log, log_panics};
pub use options::Options;
pub use slices::Slice;
pub use streams::{TextSink, dispatch_batches};
#[cfg(not(target_arch = "wasm32"))]
pub use testing::{ByteSink, Database, Output, ParquetTable, Session, Views, Workload};
pub use well_formed::{check_rich_view, check_view};

/// The stable name of a dispatch's duration, which a workload has even without a pack.
pub const KERNEL_DURATION: &str = "kernel.duration";
/// The fact of a multiplexed workload that says how many sets of counters took turns.
pub const COUNTER_SETS: &str = "counter_sets";
/// The fact that only a build has: compiled code that was not run. It names the target.
pub const COMPILED_FOR: &str = "compiled_for";

/// A failure, in words for the user.
pub type Result<T> = std::result::Result<T, String>;

/// Turns views into an output format.
pub trait Writer {
    /// What `rpc profile --plugin NAME` collects for it. The workload has a pack and no dispatches yet.
    fn needs_collected(_: &Session, _: &Options) -> Result<analyses::Needs> {
        Ok(analyses::Needs::of_metrics(Vec::new()))
    }

    fn write(session: &Session, output: &Output, options: &Options) -> Result<()>;
}

/// Turns measurements into views.
pub trait Analysis {
    /// What has to be collected for it. Under `rpc profile` the workload has a pack and no dispatches yet.
    fn needs(session: &Session, options: &Options) -> Result<analyses::Needs>;

    fn analyze(session: &Session, scope: analyses::Scope, options: &Options) -> Result<analyses::Outcome>;
}

/// Implement this in place of [`Analysis`] to make pictures of tables, or findings that can save wall time.
pub trait RichAnalysis {
    /// As [`Analysis::needs`].
    fn needs_collected(session: &Session, options: &Options) -> Result<analyses::Needs>;

    fn rich_outcome(session: &Session, scope: analyses::Scope, options: &Options) -> Result<rich_views::RichOutcome>;
}

impl<T: Analysis> RichAnalysis for T {
    fn needs_collected(session: &Session, options: &Options) -> Result<analyses::Needs> {
        T::needs(session, options)
    }

    fn rich_outcome(session: &Session, scope: analyses::Scope, options: &Options) -> Result<rich_views::RichOutcome> {
        T::analyze(session, scope, options).map(Into::into)
    }
}
