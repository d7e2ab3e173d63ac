//! WASI 0.2 with nothing granted, for toolchains that import it whether or not it is used.

use std::sync::LazyLock;

use tokio::runtime::{Builder, EnterGuard, Runtime};
use wasmtime::component::{Linker, Resource};
use wasmtime_wasi::p2::DynPollable;
use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use super::Guest;

const MONOTONIC_CLOCK: &str = "wasi:clocks/monotonic-clock@0.2.12";
const LOG_BYTES: usize = 1 << 20;

/// No files, network, environment or arguments. Made when the plugin first calls WASI.
#[derive(Default)]
pub struct Nothing(Option<(WasiCtx, MemoryOutputPipe)>);

impl Nothing {
    /// All that went to standard output and standard error.
    pub fn printed(&self) -> String {
        self.0.as_ref().map_or_else(String::new, |(_, pipe)| String::from_utf8_lossy(&pipe.contents()).into_owned())
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let (ctx, _) = self.wasi.0.get_or_insert_with(|| {
            let log = MemoryOutputPipe::new(LOG_BYTES);
            let mut builder = WasiCtx::builder();
            builder
                .stdout(log.clone())
                .stderr(log.clone())
                .allow_tcp(false)
                .allow_udp(false)
                .allow_ip_name_lookup(false);
            (builder.build(), log)
        });
        WasiCtxView { ctx, table: &mut self.handles }
    }
}

/// Without a runtime, WASI would start one with a thread for each core, and panic if it cannot. Nothing that is granted
/// ever waits, so this one needs no thread.
pub fn enter_runtime() -> EnterGuard<'static> {
    static RUNTIME: LazyLock<Runtime> =
        LazyLock::new(|| Builder::new_current_thread().build().expect("it asks nothing of the system"));
    RUNTIME.enter()
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    wasmtime_wasi::p2::add_to_linker_sync(linker)?;
    // A sleeping plugin runs no code, so it would never meet its deadline.
    let mut clock = linker.allow_shadowing(true).instance(MONOTONIC_CLOCK)?;
    let started = std::time::Instant::now();
    clock.func_wrap("now", move |_, (): ()| Ok((started.elapsed().as_nanos() as u64,)))?;
    clock.func_wrap("resolution", |_, (): ()| Ok((1_u64,)))?;
    for timer in ["subscribe-duration", "subscribe-instant"] {
        clock.func_wrap(timer, |_, _: (u64,)| -> wasmtime::Result<(Resource<DynPollable>,)> {
            wasmtime::bail!("it tried to sleep, which plugins may not")
        })?;
    }
    Ok(())
}
