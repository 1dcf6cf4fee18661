//! `policy build`: cargo, and then the step that makes a component of a core module.

use crate::home;
use crate::policy::{Code, Provenance, load};
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the path of the component.
pub fn build(project: &Path, out: Option<&Path>, target: &str) -> Result<PathBuf> {
    ensure!(
        project.join("Cargo.toml").is_file(),
        "{} holds no Cargo.toml; `policy new NAME` makes a project",
        project.display()
    );
    let libraries = Command::new("rustc")
        .current_dir(project)
        .args(["--print", "target-libdir", "--target", target])
        .output();
    let libraries = libraries.context("building a policy needs Rust; see https://rustup.rs")?;
    ensure!(
        Path::new(String::from_utf8_lossy(&libraries.stdout).trim()).is_dir(),
        "Rust lacks the target {target}. Run: rustup target add {target}"
    );

    let cargo = Command::new("cargo")
        .current_dir(project)
        .args([
            "build",
            "--lib",
            "--release",
            "--message-format=json-render-diagnostics",
            "--target",
            target,
        ])
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(cargo.status.success(), "the policy does not compile");
    let messages = serde_json::Deserializer::from_slice(&cargo.stdout)
        .into_iter::<Value>()
        .map_while(Result::ok);
    let files =
        messages.flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default());
    let module = files
        .filter_map(|file| {
            file.as_str()
                .filter(|file| file.ends_with(".wasm"))
                .map(PathBuf::from)
        })
        .last();
    let mut bytes = std::fs::read(module.context(
        "cargo made no module: Cargo.toml needs `crate-type = [\"cdylib\"]` under [lib]",
    )?)?;
    if target == TARGET {
        bytes = wit_component::ComponentEncoder::default()
            .validate(true)
            .module(&bytes)?
            .encode()?;
    }

    let provenance = Provenance::Given(format!("the library in {}", project.display()));
    let code = Code::of(bytes);
    let policy = load::open(&Sandbox::new(None)?, &code, provenance)??;
    let path = out.map_or_else(
        || project.join(policy.name()).with_extension("wasm"),
        Path::to_owned,
    );
    home::write_atomically(&path, &code.bytes()?)?;
    Ok(path.strip_prefix(".").unwrap_or(&path).into())
}
