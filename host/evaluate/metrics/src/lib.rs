//! The formula parser and evaluator.
//!
//! [`Definitions`] is a flattened pack whose formulas are parsed and checked. [`Facts`] are a machine's facts after the
//! pack's rules. An [`Evaluator`] binds formulas to one workload's columns in a graph with shared subexpressions, and
//! summarises them over a [`Population`] of dispatches in one parallel scan.

mod definitions;
mod evaluate;
mod fact_rules;
mod facts;
pub mod formula;

pub use definitions::{
    BlockId, Blocks, Definitions, ExtraPanel, Metric, PER_KERNEL, RAW_COUNTERS, Table, TableRows, key_of_fact_rule,
    keys_of_formula, parse_formula, require_counter,
};
pub use evaluate::{
    Bound, Detail, EXACT_QUARTILES_UP_TO, Evaluator, FailedCheck, Input, Outcome, Population, Quantity, Quartiles,
    Reduction, SKETCH_ERROR, Spread, SpreadAccumulator, Summary, quantile,
};
pub use fact_rules::{compile_pattern, regex_reason};
pub use facts::Facts;
