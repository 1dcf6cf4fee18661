//! The one async runtime. Network calls and policy deadlines need it; everything else is plain threads.

use std::sync::LazyLock;
use tokio::runtime::{Builder, Runtime};

pub fn get() -> &'static Runtime {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()
            .expect("threads can be started")
    });
    &RUNTIME
}
