//! The tool inside the test application, loaded by the stand-in SDK. Expected values follow from `docs/internals/stand-in.md`.

mod attach;
mod calls;
mod counters;
mod failures;
mod life_cycle;
mod ranges;
mod run;
mod selection;
mod survey;
mod tracing;
