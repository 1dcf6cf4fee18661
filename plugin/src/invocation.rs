//! How the plugin was called, and the client that called it.

use anyhow::{Context, Result, bail};
use std::env;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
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

/// Where the plugin will still be after an upgrade. krew and Homebrew keep each version in a folder of its own, and
/// only their link to it stays.
pub fn lasting_path() -> Result<PathBuf> {
    let executable = env::current_exe()?;
    let real_path = executable.canonicalize()?;
    let called = PathBuf::from(env::args_os().next().unwrap_or_default());
    let search_path = env::var_os("PATH").unwrap_or_default();
    // Joining leaves an absolute path as it is, and that is how `oc` and `kubectl` call a plugin.
    let mut places = env::split_paths(&search_path).map(|folder| folder.join(&called));
    let is_this_program = |place: &PathBuf| {
        place.is_absolute() && place.canonicalize().is_ok_and(|target| target == real_path)
    };
    Ok(places.find(is_this_program).unwrap_or(executable))
}

/// What the shell ran. `oc` and `kubectl` leave this as it was. The shells of Windows do not set it.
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
