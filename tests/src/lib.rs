//! What the end-to-end tests and the benchmark share: a user with a shell, real servers, and objects for them.

pub mod api_server;
pub mod daemon;
pub mod generate;
pub mod objects;
pub mod proxy;
pub mod registry;
pub mod user;

pub use api_server::ApiServer;
pub use user::{Run, User};

use std::path::{Path, PathBuf};

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where `tests/setup.sh` has put the plugin, a warm cache and the extra modules.
pub fn assets() -> PathBuf {
    std::env::var_os("NODEROLES_E2E")
        .expect("start this with tests/run or tests/bench")
        .into()
}

/// The folder of a release from `packaging/release`, if that is what is tested and not the checkout's own build.
pub fn release() -> Option<PathBuf> {
    let folder = std::env::var_os("NODEROLES_RELEASE")?;
    (!folder.is_empty()).then(|| folder.into())
}
