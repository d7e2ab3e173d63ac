//! Compiles plugins: a third party's in a process of its own, as the compiler cannot be interrupted, but a process can end.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{self, Command, ExitCode, Stdio};
use std::time::Duration;

use wasmtime::Engine;
use wasmtime::component::Component;

use super::engine::new_engine;
use super::{Compiled, Limits};

/// The first argument with which the binary must call [`serve_compiler`].
pub const COMPILE_COMMAND: &str = "compile-plugin";
/// Unlike its path, this is the same build even after an upgrade.
const THIS_BINARY: &str = "/proc/self/exe";
const REFUSED: u8 = 1;
/// The compiler's memory, as a multiple of what the plugin may use when it runs.
const MEMORY_FACTOR: u64 = 4;
/// Their stacks count as memory.
const MOST_THREADS: usize = 8;

/// An engine keeps its compiler's buffers for as long as it lives, so each component gets an engine of its own.
#[allow(unsafe_code)]
pub fn compile_here(engine: &Engine, component: &[u8]) -> wasmtime::Result<Component> {
    let code = new_engine()?.precompile_component(component)?;
    // SAFETY: the compiler just wrote it, with the same settings.
    unsafe { Component::deserialize(engine, &code) }
}

#[allow(unsafe_code)]
pub fn compile_apart(engine: &Engine, component: &[u8], limits: &Limits) -> Compiled {
    let (time, mib) = (limits.compile_time, u64::from(limits.memory_mib(Default::default())) * MEMORY_FACTOR);
    let run = || {
        let threads = rpc_os::thread_count().min(MOST_THREADS);
        let mut child = Command::new(THIS_BINARY)
            .args([COMPILE_COMMAND, &(time.as_micros() as u64).to_string(), &(mib << 20).to_string()])
            .env("RAYON_NUM_THREADS", threads.to_string())
            // Printing a backtrace takes a lock and allocates, so a child that is out of memory could wait for ever.
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // If the child ends before it has read everything, its status says why.
        child.stdin.take().map(|mut input| input.write_all(component));
        child.wait_with_output()
    };
    let output = run().map_err(|error| format!("the compiler did not start: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    match output.status.code().map(|code| code as u8) {
        // SAFETY: this is what our own binary's compiler just wrote, with the same settings.
        Some(0) => unsafe { Component::deserialize(engine, &output.stdout) }.map_err(|error| format!("{error:#}")),
        Some(REFUSED) => Err(format!("it does not compile: {}", log.trim())),
        None if output.status.signal() == Some(rpc_os::OUT_OF_CPU_TIME) => {
            Err(format!("compiling it took more than {time:.1?} (--plugin-compile-timeout raises that)"))
        }
        _ => {
            tracing::debug!("{log}");
            Err(format!(
                "the compiler ended with {}, as it does at a limit of ulimit or at its cap of {mib} MiB \
                 (--plugin-memory raises that)",
                output.status
            ))
        }
    }
}

/// The child's side: from a component on standard input to its code on standard output. The arguments are its caps, in
/// microseconds of each thread's CPU time, and bytes. It keeps them itself, so that it ends even if its parent is killed.
pub fn serve_compiler(arguments: &[OsString]) -> ExitCode {
    let compile = || {
        let caps: Option<Vec<u64>> = arguments.iter().map(|text| text.to_str()?.parse().ok()).collect();
        let Some(&[microseconds, bytes]) = caps.as_deref() else { wasmtime::bail!("rpc runs this command itself") };
        rpc_os::end_after_cpu_time(Duration::from_micros(microseconds) * rpc_os::thread_count() as u32);
        // After a panic in one thread, the others would wait for it.
        std::panic::set_hook(Box::new(|_| process::abort()));
        cap_memory(bytes);
        let mut component = Vec::new();
        io::stdin().read_to_end(&mut component)?;
        let (code, mut output) = (new_engine()?.precompile_component(&component)?, io::stdout().lock());
        Ok(output.write_all(&code).and_then(|()| output.flush())?)
    };
    compile().map_or_else(
        |error: wasmtime::Error| {
            eprintln!("{error:#}");
            REFUSED.into()
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Running out aborts, which must leave no core file. A cap that is lower already stays.
#[allow(unsafe_code)]
fn cap_memory(bytes: u64) {
    for (resource, limit) in [(libc::RLIMIT_CORE, 0), (libc::RLIMIT_DATA, bytes)] {
        // SAFETY: the call only reads the struct.
        unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) };
    }
}
