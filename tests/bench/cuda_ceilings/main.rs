//! Runs a pack's portable benchmarks on an NVIDIA GPU, and prints them as CSV. `tests/bench/ceilings.py` drives it.
//!
//! Usage: `cuda_ceilings PACK_FOLDER CEILING...`, for a pack that extends the `amdgpu` beside it.

#[allow(unsafe_code, reason = "the libraries of CUDA are C")]
mod cuda;

use std::path::PathBuf;

use rpc_ceilings::{Gpu, Reuse, Suite};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = PathBuf::from(arguments.next().ok_or("usage: cuda_ceilings PACK_FOLDER CEILING...")?);
    let names: Vec<String> = arguments.collect();
    let base = folder.with_file_name("amdgpu");
    let line = [rpc_pack::parse_folder(&base, &base)?.pack, rpc_pack::parse_folder(&folder, &folder)?.pack];
    let mut pack = rpc_pack::flatten(line)?;
    pack.benchmarks.retain(|benchmark| names.contains(&benchmark.name));

    let mut gpu = cuda::open_cuda(&["/usr/local/cuda/lib64".into()])?;
    eprintln!("{:?}", gpu.device());
    let suite = Suite {
        benchmarks: &pack.benchmarks,
        sources: &pack.kernel_sources,
        settings: &[],
        cache_folder: None,
        lock_folder: &std::env::temp_dir(),
        reuse: Reuse::Nothing,
    };
    println!("name,best,slowest,launches,stable");
    for outcome in suite.run(&mut gpu, |_| {}) {
        let rates = outcome.result.map_err(|error| format!("{}: {error}", outcome.name))?;
        println!("{},{},{},{},{}", outcome.name, rates.best, rates.slowest, rates.launches, rates.stable);
    }
    Ok(())
}
