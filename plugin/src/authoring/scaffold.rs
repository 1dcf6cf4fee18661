//! `policy new`: a template under its new name, with what its language needs written out beside it.

use crate::invocation;
use crate::policy::Form;
use crate::terminal::quote;
use crate::{embedded, terminal};
use anyhow::{Context, Result, ensure};
use noderoles_engine::policy::is_name;
use std::fs;
use std::path::Path;

const TEMPLATE_NAME: &str = "my-policy";

/// What the template gets from this repository's workspace, and a project on its own has to say for itself.
const STANDALONE: &str = r#"
[workspace]

[profile.release]
codegen-units = 1
lto = true
opt-level = "s"
strip = true
"#;

pub fn scaffold(name: &str, form: Form, folder: &Path) -> Result<()> {
    ensure!(
        is_name(name) && name.starts_with(|c: char| c.is_ascii_lowercase()),
        "`{name}` cannot name a policy: use lower-case letters, digits and dashes, and start with a letter"
    );
    ensure!(
        !folder.exists() || is_empty(folder),
        "{} already exists",
        folder.display()
    );
    let source = match form {
        Form::Module => write_rust_project(name, folder)?,
        Form::Definition => write_yaml_project(name, folder)?,
    };

    let folder = quote(&folder.to_string_lossy());
    let plugin = invocation::name();
    let extension = form.extension();
    terminal::print(&format!(
        "Made {folder}. Its rule is in {source}, and its cases are in tests/. Next:\n  \
         cd {folder}\n  \
         {plugin} policy test\n  \
         {plugin} check --demo --policy {name}.{extension}\n"
    ))
}

/// Returns the file that holds the rule.
fn write_rust_project(name: &str, folder: &Path) -> Result<String> {
    for (path, text) in embedded::RUST_TEMPLATE {
        let mut text = text.replace(TEMPLATE_NAME, name);
        if *path == "Cargo.toml" {
            text = text.replace("\"../sdk\"", "\"vendor/policies/sdk\"") + STANDALONE;
        }
        write(folder, path, &text)?;
    }
    for (path, text) in embedded::SDK {
        write(&folder.join("vendor"), path, text)?;
    }
    write(folder, ".gitignore", "/target\n/*.wasm\n")?;
    Ok("src/lib.rs".into())
}

/// Returns the file that holds the rule.
fn write_yaml_project(name: &str, folder: &Path) -> Result<String> {
    for (path, text) in embedded::YAML_TEMPLATE.iter().chain(embedded::SCHEMA) {
        let path = path.replace(TEMPLATE_NAME, name);
        write(folder, &path, &text.replace(TEMPLATE_NAME, name))?;
    }
    Ok(format!("{name}.yaml"))
}

fn is_empty(folder: &Path) -> bool {
    folder
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_none())
}

fn write(folder: &Path, file: &str, text: &str) -> Result<()> {
    let path = folder.join(file);
    let failure = || format!("cannot write {}", path.display());
    fs::create_dir_all(path.parent().unwrap_or(folder)).with_context(failure)?;
    fs::write(&path, text).with_context(failure)
}
