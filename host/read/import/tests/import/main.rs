//! The importers, on small recordings that the tests write.

mod archives;
mod damage;
mod event_inputs;
mod events;
mod folders;
mod formats;
mod impossible;
mod joins;
mod markers;
mod pytorch;
mod reading;
mod recording;
mod refusals;
mod rpd;
mod saved;
mod thread_traces;
mod traced_waves;
mod traces;
