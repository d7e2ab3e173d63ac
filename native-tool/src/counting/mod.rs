//! Which dispatches are counted and with what, and what its records mean.

mod decoder;
pub mod definitions;
mod selector;
mod sets;
mod shape;

pub use selector::Selector;
pub use sets::GpuSets;
