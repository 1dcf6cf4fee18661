//! `oc noderoles`: reads a cluster, runs policies on it, and reports, forecasts or repairs.
//!
//! This is the front end of `noderoles_engine`: flags, sources, the sandbox, writes and reports.

mod authoring;
mod cli;
mod commands;
mod config;
mod digest;
mod embedded;
mod home;
mod invocation;
mod oc;
mod policy;
mod repair;
mod report;
mod retry;
mod runtime;
mod sandbox;
mod script;
mod secrets;
mod short_names;
mod source;
mod terminal;
mod tls;

use commands::Exit;
use std::process::ExitCode;

/// With musl's own allocator, threads wait for each other.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The version of every JSON output and stored format.
const API_VERSION: &str = "noderoles/v1";

const USER_AGENT: &str = concat!("oc-noderoles/", env!("CARGO_PKG_VERSION"));

/// Runs the command line. This is all that the library offers.
pub fn main() -> ExitCode {
    let exit = cli::run().unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        Exit::Trouble
    });
    ExitCode::from(exit as u8)
}
