//! What no output may replace: an input of the same command, or a profiler's recording.

use std::path::{Path, PathBuf};

use rpc_model::InputError;
use rpc_os::is_same_file;

/// Refuses an output that would destroy something. `flag` is how the user names another.
pub fn check(output: &Path, inputs: &[PathBuf], flag: &str) -> Result<(), InputError> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    let is_or_holds = |input: &&PathBuf| {
        input.canonicalize().is_ok_and(|input| input.ancestors().any(|above| is_same_file(above, &existing)))
    };
    let cause = match inputs.iter().find(is_or_holds) {
        Some(input) => format!("the output would replace the input {}", input.display()),
        None if rpc_import::is_recording(&existing) => "the output would replace a profiler's recording".to_owned(),
        None => return Ok(()),
    };
    Err(InputError::new(cause, format!("Pass another {flag}.")).in_file(output))
}
