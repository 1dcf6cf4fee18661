//! How policies become native code. Code that was compiled ahead of time loads only under the same settings.

use wasmtime::Config;

pub fn config() -> Config {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false);
    config
}
