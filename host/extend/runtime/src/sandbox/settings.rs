//! The engine's settings that compiled code depends on. The build shares this file, to compile the built-in plugins.

pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    // A memory's image would be a file, which `ulimit -f` and `ulimit -n` count.
    config.epoch_interruption(true).memory_init_cow(false);
    config
}
