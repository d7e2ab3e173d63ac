//! Compiles the stand-in's C sources, and lays out one ROCm installation for each release that it imitates.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

const RELEASES: [&str; 7] = ["6.2.4", "6.3.3", "6.4.3", "7.0.2", "7.1.1", "7.2.0", "7.13.0"];

fn cc(folder: &Path, arguments: &[&str]) {
    let compiler = std::env::var_os("CC").unwrap_or("cc".into());
    let flags = ["-std=gnu11", "-D_GNU_SOURCE", "-O1", "-fPIC", "-pthread", "-Wall", "-Wextra"];
    let output = Command::new(compiler).current_dir(folder).args(flags).args(arguments).output().expect("cc runs");
    let messages = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{messages}");
    messages.lines().for_each(|line| println!("cargo::warning={line}"));
}

fn compile(source: &Path, built: &Path) {
    let path = |name: &str| source.join(name).to_str().expect("a UTF-8 path").to_owned();
    let sdk_files = fs::read_dir(source.join("sdk")).unwrap().map(|entry| entry.unwrap().path());
    let mut sdk_files: Vec<PathBuf> = sdk_files.filter(|file| file.extension().is_some_and(|it| it == "c")).collect();
    sdk_files.extend(
        ["csv_tool.c", "marker_trace.c", "call_trace.c", "thread_trace.c"]
            .map(|file| source.join("rocprofv3").join(file)),
    );
    let mut arguments = vec!["-r", "-o", "sdk.o"];
    arguments.extend(sdk_files.iter().map(|file| file.to_str().unwrap()));
    cc(built, &arguments);
    for (rocm, soname) in [(6, 0), (7, 1)] {
        let exports = path(&format!("sdk/exports-{rocm}.map"));
        let link =
            format!("-Wl,-Bsymbolic,-z,nodelete,-soname,librocprofiler-sdk.so.{soname},--version-script,{exports}");
        cc(built, &["-shared", "sdk.o", "-o", &format!("sdk-{rocm}.so"), &link, "-ldl"]);
    }
    let hip = ["hip/devices.c", "hip/memory.c", "hip/launches.c", "sdk/agents.c"];
    for (library, files) in [("hip.so", &hip[..]), ("hiprtc.so", &["hip/hiprtc.c"])] {
        let mut arguments = vec!["-shared".to_owned(), "-o".into(), library.into(), "-ldl".into()];
        arguments.push(format!("-Wl,-z,defs,--version-script,{}", path("hip/exports.map")));
        arguments.extend(files.iter().chain(&["sdk/installation.c"]).map(|file| path(file)));
        cc(built, &arguments.iter().map(String::as_str).collect::<Vec<_>>());
    }
    let register = "librocprofiler-register.so";
    cc(built, &["-shared", &path("runtime/register.c"), "-o", register, "-Wl,-rpath,$ORIGIN", "-ldl"]);
    for (file, library) in [("runtime/runtime.c", "libstand-in-runtime.so"), ("runtime/roctx.c", "roctx.so")] {
        cc(
            built,
            &["-shared", &path(file), "-o", library, "-L.", "-lrocprofiler-register", "-Wl,-rpath,$ORIGIN", "-ldl"],
        );
    }
    cc(built, &["-shared", &path("runtime/roctx.c"), "-DOLD_LIBRARY", "-o", "old-roctx.so"]);
    cc(
        built,
        &["-shared", &path("app/launcher.c"), "-o", "launcher.so", "-L.", "-lstand-in-runtime", "-Wl,-rpath,$ORIGIN"],
    );
    cc(built, &["-shared", &path("runtime/rocattach.c"), "-o", "rocattach.so"]);
    cc(built, &["-shared", &path("runtime/rocattach.c"), "-DOLD_NAMES", "-o", "old-attach.so"]);
    cc(built, &["-shared", &path("runtime/amd_smi.c"), "-o", "amd-smi.so"]);
    cc(built, &["-shared", &path("runtime/comgr.c"), "-o", "comgr.so"]);
    cc(built, &["-shared", &path("tools/sampling_tool.c"), "-o", "libsampling-tool.so"]);
    cc(built, &["-shared", &path("runtime/full_disk.c"), "-o", "libfull-disk.so"]);
    cc(built, &["-shared", &path("tools/scripted_tool.c"), "-o", "libscripted-tool.so"]);
    cc(
        built,
        &[&path("app/test_app.c"), "-o", "test-app", "-L.", "-lstand-in-runtime", "-Wl,-rpath,$ORIGIN/../lib", "-ldl"],
    );
    cc(built, &[&path("rocprofv3/launcher.c"), "-o", "rocprofv3", "-ldl"]);
}

fn install(source: &Path, built: &Path, release: &str) {
    let root = built.join(format!("rocm-{release}"));
    let place = |name: &str| {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    };
    // Links, not copies: a program that was just written cannot be run while any process still holds it open.
    let link = |from: &str, to: &str| fs::hard_link(built.join(from), place(to)).unwrap();
    let (sdk, soname) = if release.starts_with('6') { ("sdk-6.so", 0) } else { ("sdk-7.so", 1) };
    let versioned = format!("librocprofiler-sdk.so.{soname}");
    link(sdk, &format!("lib/{versioned}"));
    symlink(versioned, place("lib/librocprofiler-sdk.so")).unwrap();
    link("libstand-in-runtime.so", "lib/libstand-in-runtime.so");
    link("librocprofiler-register.so", "lib/librocprofiler-register.so");
    link("roctx.so", "lib/librocprofiler-sdk-roctx.so");
    link("old-roctx.so", "lib/libroctx64.so");
    link("launcher.so", "lib/libstand-in-launcher.so");
    // Only the numbered names, as without ROCm's development packages.
    link("hip.so", &format!("lib/libamdhip64.so.{}", &release[..1]));
    link("hiprtc.so", &format!("lib/libhiprtc.so.{}", &release[..1]));
    link("amd-smi.so", "lib/libamd_smi.so.26");
    link("comgr.so", "lib/libamd_comgr.so.3");
    link("test-app", "bin/test-app");
    link("rocprofv3", "bin/rocprofv3");
    match release {
        "7.1.1" => link("old-attach.so", "lib/rocprofiler-sdk/librocprofv3-attach.so"),
        "7.2.0" | "7.13.0" => link("rocattach.so", "lib/librocprofiler-sdk-rocattach.so"),
        _ => {}
    }
    if release == "7.13.0" {
        fs::write(place("lib/librocprof-trace-decoder.so"), "").unwrap();
    }
    fs::copy(source.join("sdk/counters.txt"), place("share/stand-in/counters.txt")).unwrap();
    fs::copy(source.join("sdk/simulated.hip"), place("share/stand-in/simulated.hip")).unwrap();
    fs::write(place(".info/version"), format!("{release}\n")).unwrap();
}

fn main() {
    for folder in ["app", "hip", "rocprofv3", "runtime", "sdk", "tools"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let source = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap());
    let built = PathBuf::from(std::env::var_os("OUT_DIR").unwrap()).join("built");
    if built.exists() {
        fs::remove_dir_all(&built).unwrap();
    }
    fs::create_dir(&built).unwrap();
    compile(&source, &built);
    RELEASES.iter().for_each(|release| install(&source, &built, release));
}
