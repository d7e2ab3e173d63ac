//! When a check of compiled code would guard less than the user thinks.

use rpc_model::{InputError, Machine, Workload, printable};

pub fn refuse_unlike(baseline: &Workload, new: &Workload, names_architecture: bool) -> Result<(), InputError> {
    if baseline.is_build() != new.is_build() {
        let error =
            InputError::new("one is compiled code and the other a recording", "Pass two builds, or two recordings.");
        return Err(error.at("--baseline and --path"));
    } else if !new.is_build() {
        return Ok(());
    }
    let arch = |build: &Workload| printable(build.machine.arch().unwrap_or_default());
    for build in [baseline, new].into_iter().filter(|_| !names_architecture) {
        if let Some(others) = build.machine.get(Machine::ALSO_COMPILED_FOR) {
            let cause = format!("it has code for several architectures: {} {}", arch(build), printable(others));
            return Err(
                InputError::new(cause, "Check each of them in turn, with --offload-arch ARCH.").in_file(&build.path)
            );
        }
    }
    if arch(baseline) != arch(new) {
        let cause = format!("it is compiled for {}, and the baseline for {}", arch(new), arch(baseline));
        return Err(InputError::new(cause, "Compile both for the same architecture.").in_file(&new.path));
    }
    Ok(())
}
