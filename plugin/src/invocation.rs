//! How the plugin was called.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

fn stem(path: impl AsRef<OsStr>) -> String {
    Path::new(&path)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The name of the file that was run.
pub fn program() -> String {
    env::args_os().next().map(stem).unwrap_or_default()
}

/// What the shell ran. `oc` and `kubectl` replace themselves with the plugin, and leave this as it was.
fn typed() -> String {
    env::var_os("_").map(stem).unwrap_or_default()
}

pub fn client() -> &'static str {
    if typed() != "oc" && program().starts_with("kubectl") {
        "kubectl"
    } else {
        "oc"
    }
}

pub fn name() -> String {
    if typed() == program() {
        program()
    } else {
        format!("{} noderoles", client())
    }
}
