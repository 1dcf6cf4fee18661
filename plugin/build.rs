//! Compiles the built-in policies and the interpreter to components, and lists the files that the binary embeds.

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";

/// In the order of their columns in `map`.
const BUILT_IN: [&str; 6] = [
    "compute-label",
    "pool-exclusivity",
    "zone-validity",
    "machine-backing",
    "placement",
    "availability",
];

/// Runs the policies that are written in YAML.
const INTERPRETER: &str = "interpreter";

/// Names the program of `plugin/codegen`. A release sets it, to embed native code beside each component.
const PRECOMPILER: &str = "NODEROLES_PRECOMPILER";

/// What `policy new` writes beside a project. The SDK's `Fixture` runs the engine.
const SDK: [&str; 10] = [
    "plugin/engine/Cargo.toml",
    "plugin/engine/src",
    "plugin/suggest/Cargo.toml",
    "plugin/suggest/src",
    "plugin/yaml/Cargo.toml",
    "plugin/yaml/src",
    "policies/sdk/Cargo.toml",
    "policies/sdk/src",
    "wit/v1.0",
    "wit/v1.1",
];

fn main() -> ExitCode {
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            println!("cargo::error={error:#}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .context("the plugin has no workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in components() {
        // Not the whole folder: a change to a policy's tests must not rebuild the plugin.
        let policy = root.join("policies").join(name);
        watch(&policy.join("Cargo.toml"));
        watch(&policy.join("src"));
    }
    watch(&root.join("Cargo.toml"));
    watch(&root.join("Cargo.lock"));
    println!("cargo::rerun-if-env-changed={PRECOMPILER}");

    require_wasm_target()?;
    let modules = compile_policies(root, &out)?;
    let mut code = String::from("pub static POLICIES: &[Component] = &[\n");
    for name in BUILT_IN {
        writeln!(code, "{},", embed_component(name, &modules, &out)?)?;
    }
    writeln!(code, "];\npub const POLICY_NAMES: &[&str] = &{BUILT_IN:?};")?;
    let interpreter = embed_component(INTERPRETER, &modules, &out)?;
    writeln!(code, "pub static INTERPRETER: Component = {interpreter};")?;
    code += &embed_files("DEMO", &root.join("policies"), &["demo"])?;
    code += &embed_files("RUST_TEMPLATE", &root.join("policies/template"), &[""])?;
    code += &embed_files("YAML_TEMPLATE", &root.join("policies/yaml-template"), &[""])?;
    code += &embed_files("SCHEMA", &root.join("docs"), &["policy.schema.json"])?;
    code += &embed_files("SDK", root, &SDK)?;
    Ok(fs::write(out.join("embedded.rs"), code)?)
}

fn components() -> impl Iterator<Item = &'static str> {
    BUILT_IN.into_iter().chain([INTERPRETER])
}

/// Makes a component of a core module, and returns an expression for it.
fn embed_component(name: &str, modules: &Path, out: &Path) -> Result<String> {
    let module = fs::read(modules.join(name.replace('-', "_")).with_extension("wasm"))?;
    let component = wit_component::ComponentEncoder::default()
        .validate(true)
        .module(&module)?
        .encode()?;
    let path = out.join(name).with_extension("wasm");
    fs::write(&path, &component)?;
    let digest: String = Sha256::digest(&component)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let native = match precompile(&path)? {
        Some(native) => format!("Some(include_bytes!({native:?}))"),
        None => "None".into(),
    };
    Ok(format!(
        "Component {{ digest: \"sha256:{digest}\", wasm: include_bytes!({path:?}), native: {native} }}"
    ))
}

/// Returns the file of native code, if a release asked for it.
fn precompile(component: &Path) -> Result<Option<PathBuf>> {
    let Some(precompiler) = env::var_os(PRECOMPILER) else {
        return Ok(None);
    };
    watch(Path::new(&precompiler));
    let native = component.with_extension("cwasm");
    let status = Command::new(precompiler)
        .arg(env::var("TARGET")?)
        .args([component, &native])
        .status()
        .with_context(|| format!("cannot run the program that {PRECOMPILER} names"))?;
    ensure!(status.success(), "{} did not compile", component.display());
    Ok(Some(native))
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn require_wasm_target() -> Result<()> {
    let answer = Command::new(env::var("RUSTC")?)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()?;
    if !Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_dir() {
        bail!("the built-in policies need Rust's {TARGET} target. Run: rustup target add {TARGET}");
    }
    Ok(())
}

/// The outer build holds the lock on its own target directory. One inside it serves every profile and system, and clippy.
fn policies_target_dir(out: &Path) -> Result<PathBuf> {
    // `out` lies below TARGET_DIR/[SYSTEM/]PROFILE/build.
    let build = out.ancestors().find(|folder| folder.ends_with("build"));
    let above_profile = build.and_then(|build| build.ancestors().nth(2));
    let mut folder = above_profile.unwrap_or(out).to_owned();
    if folder.ends_with(env::var("TARGET")?) {
        folder.pop();
    }
    Ok(folder.join("policies"))
}

/// Returns the folder that holds the core modules.
fn compile_policies(root: &Path, out: &Path) -> Result<PathBuf> {
    let target_dir = policies_target_dir(out)?;
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .current_dir(root)
        .args([
            "build",
            "--profile",
            "policy",
            "--target",
            TARGET,
            "--target-dir",
        ])
        .arg(&target_dir);
    for name in components() {
        cargo.args(["--package", name]);
    }
    // These describe the native build.
    for variable in [
        "CARGO_ENCODED_RUSTFLAGS",
        "RUSTFLAGS",
        "RUSTC_WORKSPACE_WRAPPER",
        "CLIPPY_ARGS",
    ] {
        cargo.env_remove(variable);
    }
    ensure!(
        cargo.status()?.success(),
        "the built-in policies do not compile"
    );
    Ok(target_dir.join(TARGET).join("policy"))
}

/// A constant that lists each text file below `paths` by its path from `base`. They are watched.
fn embed_files(constant: &str, base: &Path, paths: &[&str]) -> Result<String> {
    let mut pending: Vec<PathBuf> = paths.iter().map(|path| base.join(path)).collect();
    for path in &pending {
        watch(path);
    }
    let mut entries = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in fs::read_dir(&path)? {
                pending.push(entry?.path());
            }
        } else {
            let name = path
                .strip_prefix(base)?
                .to_string_lossy()
                .replace('\\', "/");
            entries.push(format!("({name:?}, include_str!({path:?})),\n"));
        }
    }
    entries.sort();
    Ok(format!(
        "pub const {constant}: &[(&str, &str)] = &[\n{}];\n",
        entries.concat()
    ))
}
