//! Writes one small recording in each format, to a folder for each under the given one.

#[path = "../../host/read/import/tests/import/event_inputs.rs"]
mod event_inputs;
#[allow(dead_code)]
#[path = "../../host/read/import/tests/import/recording.rs"]
mod recording;
#[allow(dead_code)]
#[path = "../../host/read/import/tests/import/traced_waves.rs"]
mod traced_waves;

#[allow(dead_code)]
#[path = "../../host/read/code/tests/reading/compiled.rs"]
mod compiled;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let (root, recording) = (PathBuf::from(env::args_os().nth(1).expect("a folder")), recording::Recording::of(3));
    let mut formats = recording.in_every_format();
    formats.push(("trace", vec![("1_kernel_trace.csv".into(), recording.trace().into())]));
    formats.push(("trace of rocpd", vec![("1_results.db".into(), recording.rocpd(None))]));
    let pytorch = include_str!("../../host/read/import/tests/import/pytorch_trace.json");
    formats.push(("trace of PyTorch", vec![("trace.json".into(), pytorch.into())]));
    let kernel_trace = ("host/1_kernel_trace.csv".to_owned(), recording.trace().into());
    formats.push(("thread trace", [traced_waves::output(3), vec![kernel_trace]].concat()));
    formats.push(("thread trace statistics", vec![("stats.csv".into(), traced_waves::STATISTICS.into())]));
    let kernels = [compiled::Kernel::new("_Z4gemmPf", 130).with(".agpr_count", 6), compiled::Kernel::new("copy", 8)];
    let (object, bundle) = (compiled::code_object(None, &kernels), compiled::bundle(&[("gfx942", &kernels)]));
    let bundles = [compiled::compressed(&bundle, 3, 1), compiled::compressed(&bundle, 2, 0), bundle];
    formats.push(("HIP program", vec![("app.co".into(), compiled::program(".hip_fatbin", &bundles))]));
    let settings = br#"{"shared": 8192, "num_warps": 4}"#.into();
    formats.push(("cache of Triton", vec![("A/gemm.hsaco".into(), object), ("A/gemm.json".into(), settings)]));
    formats.push(("rpd", vec![("trace.rpd".into(), event_inputs::rpd(""))]));
    let tables = event_inputs::tables().into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes()));
    formats.push(("calls and copies", tables.collect()));
    formats.push(("calls and copies in JSON", vec![("7_results.json".into(), event_inputs::json().into())]));
    formats.push(("calls and copies in rocpd", vec![("7_results.db".into(), event_inputs::rocpd(true))]));
    for (format, files) in formats {
        for (name, mut content) in files {
            // A mutation of compressed bytes seldom gets past the checksum.
            let plain = name.strip_suffix(".gz").filter(|_| format != "gzipped");
            if plain.is_some() {
                content = io::read_to_string(flate2::read::GzDecoder::new(&content[..]))?.into();
            }
            let path = root.join(format.replace(' ', "-")).join(plain.unwrap_or(&name));
            fs::create_dir_all(path.parent().expect("it is in a folder"))?;
            fs::write(path, content)?;
        }
    }
    Ok(())
}
