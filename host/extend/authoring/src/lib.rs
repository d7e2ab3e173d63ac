//! What `rpc pack` and `rpc plugins new` do for authors.
//!
//! Loading a pack refuses only what cannot be evaluated. [`check`] also finds what would evaluate to something wrong or
//! could not be collected or drawn, and runs the pack's own tests. [`Start`] writes a new pack, [`build`] stores one as
//! a component, and [`reference`] describes the metrics of any. [`Starter`] writes a new analysis or writer.

mod cases;
mod check;
mod classes;
mod files;
mod layout;
mod names;
mod reference;
mod slots;
mod starter;
mod units;

pub use check::{Checked, Line, check};
pub use files::{Start, build};
pub use reference::reference;
pub use starter::{Starter, Template};
