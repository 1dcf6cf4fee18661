//! `policy build`: cargo, and then the step that makes a component of a core module.

use crate::home;
use crate::policy::{Code, Form, load};
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, ensure};
use noderoles_engine::policy::Provenance;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use wit_component::ComponentEncoder;

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the path of the component.
pub fn build(project: &Path, out: Option<&Path>, target: &str) -> Result<PathBuf> {
    ensure!(
        project.join("Cargo.toml").is_file(),
        "{} holds no Cargo.toml; `policy new NAME` makes a project, and a policy in YAML needs no build",
        project.display()
    );
    require_target(project, target)?;
    let mut bytes = std::fs::read(compile(project, target)?)?;
    // For the other target, the compiler itself makes a component.
    if target == TARGET {
        let mut encoder = ComponentEncoder::default().validate(true).module(&bytes)?;
        bytes = encoder.encode()?;
    }

    let provenance = Provenance::Given(format!("the library in {}", project.display()));
    let code = Code::of(Form::Module, bytes);
    let policy = load::open(&Sandbox::new(None)?, &code, provenance)??;
    let path = match out {
        Some(path) => path.to_owned(),
        None => project.join(policy.name()).with_extension("wasm"),
    };
    home::write_through_links(&path, &code.bytes()?)?;
    Ok(path.strip_prefix(".").unwrap_or(&path).into())
}

fn require_target(project: &Path, target: &str) -> Result<()> {
    let answer = Command::new("rustc")
        .current_dir(project)
        .args(["--print", "target-libdir", "--target", target])
        .output()
        .context("building a policy needs Rust; see https://rustup.rs")?;
    let libraries = String::from_utf8_lossy(&answer.stdout);
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        "Rust lacks the target {target}. Run: rustup target add {target}"
    );
    Ok(())
}

/// Returns the path of the module that cargo made.
fn compile(project: &Path, target: &str) -> Result<PathBuf> {
    let cargo = Command::new("cargo")
        .current_dir(project)
        .args(["build", "--lib", "--release", "--target", target])
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(cargo.status.success(), "the policy does not compile");

    let messages = serde_json::Deserializer::from_slice(&cargo.stdout).into_iter::<CargoMessage>();
    let files = messages
        .map_while(Result::ok)
        .flat_map(|message| message.filenames);
    let module = files.filter(|file| file.ends_with(".wasm")).last();
    let module = module.context(
        "cargo made no module: Cargo.toml needs `crate-type = [\"cdylib\"]` under [lib]",
    )?;
    Ok(module.into())
}

#[derive(Deserialize)]
struct CargoMessage {
    #[serde(default)]
    filenames: Vec<String>,
}
