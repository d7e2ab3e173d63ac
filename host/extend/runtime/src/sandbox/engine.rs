//! The WebAssembly engine: its settings, and the clock that makes running code check its deadline.

use std::sync::OnceLock;
use std::time::Duration;

use rpc_os::Ticker;
use wasmtime::Engine;

/// How often running code checks its deadline.
const TICK: Duration = Duration::from_millis(50);
/// Code needs no checks of bounds if each memory reserves 4 GiB. This is room for that, for plugins that call plugins.
const AMPLE_ADDRESS_SPACE: u64 = 64 << 30;
/// With less, a memory reserves this much more than it has, and moves when it outgrows that.
const ROOM_TO_GROW: u64 = 64 << 20;
const GUARD_BYTES: u64 = 64 << 10;

/// Started on first use, so that listing and help cost nothing.
static SHARED: OnceLock<Result<Engine, String>> = OnceLock::new();

pub fn new_engine() -> wasmtime::Result<Engine> {
    let mut config = super::settings::config();
    if rpc_os::address_space_limit().is_some_and(|bytes| bytes < AMPLE_ADDRESS_SPACE) {
        config.memory_reservation(0).memory_reservation_for_growth(ROOM_TO_GROW).memory_guard_size(GUARD_BYTES);
    }
    Engine::new(&config)
}

/// The engine that runs all plugins.
pub fn shared() -> Result<&'static Engine, String> {
    let start = || new_engine().map_err(|error| format!("the WebAssembly engine did not start: {error:#}"));
    SHARED.get_or_init(start).as_ref().map_err(String::clone)
}

/// Running code is interrupted for as long as this lives.
pub fn ticker() -> Ticker {
    Ticker::start(TICK, || {
        if let Some(Ok(engine)) = SHARED.get() {
            engine.increment_epoch();
        }
    })
}
