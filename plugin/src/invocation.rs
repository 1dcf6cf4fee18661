//! How the plugin was called, and the client that called it.

use anyhow::{Context, Result, bail};
use std::env;
use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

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

/// Runs the client that called the plugin, or else the other one.
pub fn run_client(arguments: &[impl AsRef<OsStr>]) -> Result<Output> {
    for client in [client(), "oc", "kubectl"] {
        let mut command = Command::new(client);
        match command.args(arguments).stdin(Stdio::null()).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            output => return output.with_context(|| format!("cannot run {client}")),
        }
    }
    bail!("that needs `oc` or `kubectl` on PATH")
}
