//! How policies become native code. Code that was compiled ahead of time loads only under the same settings.

use wasmtime::Config;

pub fn config(is_for_windows: bool) -> Config {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false);
    // Only Windows needs it. A static build would spend most of a short run taking it back from the unwinder.
    config.native_unwind_info(is_for_windows);
    config
}
