//! `cargo bench --bench pc_samples [-- SAMPLES]`: the analysis of PC samples in each format.
//!
//! This takes those of `rpc`'s own format from the stand-in SDK. `pc_samples.py` does the rest.

use std::process::Command;

use rpc_stand_in::StandIn;

const RPC: &str = env!("CARGO_BIN_EXE_rpc");
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bench/pc_samples.py");
/// What the stand-in gives for one launch with `work=500`.
const SAMPLES_IN_A_LAUNCH: u64 = 10_000;

fn main() {
    let samples = std::env::args().skip(1).find_map(|word| word.parse().ok()).unwrap_or(10_000_000_u64);
    let (rocm, folder) = (StandIn::new(), tempfile::tempdir().unwrap());
    let workload = folder.path().join("rpc-workload");
    let mut profile = rocm.command(RPC);
    profile.args(["profile", "-q", "--pc-sampling", "-d"]).arg(&workload).arg("--").arg(rocm.app());
    let done = profile.arg(format!("saxpy:{},work=500", samples / SAMPLES_IN_A_LAUNCH)).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));

    let mut script = Command::new("python3");
    script.args(["-B", SCRIPT, RPC, "--samples", &samples.to_string(), "--workload"]).arg(&workload);
    assert!(script.status().unwrap().success());
}
