//! The importers, on small recordings that the tests write.

mod archives;
mod damage;
mod folders;
mod formats;
mod impossible;
mod joins;
mod markers;
mod reading;
mod recording;
mod refusals;
mod saved;
mod traces;
