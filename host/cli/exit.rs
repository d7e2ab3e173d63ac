//! The exit codes.

/// How a command ended. Scripts rely on these numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Exit {
    Success = 0,
    /// A check failed.
    Drift = 1,
    BadInput = 2,
    /// A plugin or an output failed, and the others finished; or the process reached a limit of the system.
    Incomplete = 3,
}
