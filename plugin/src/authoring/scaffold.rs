//! `policy new`: the template under its new name, with the SDK and the interface written out beside it.

use crate::invocation;
use crate::policy::manifest;
use crate::repair::commands::quote;
use crate::{embedded, terminal};
use anyhow::{Context, Result, ensure};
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

pub fn scaffold(name: &str, folder: &Path) -> Result<()> {
    ensure!(
        manifest::is_name(name) && name.starts_with(|c: char| c.is_ascii_lowercase()),
        "`{name}` cannot name a policy: use lower-case letters, digits and dashes, and start with a letter"
    );
    ensure!(
        !folder.exists()
            || folder
                .read_dir()
                .is_ok_and(|mut entries| entries.next().is_none()),
        "{} already exists",
        folder.display()
    );
    let write = |path: &str, text: &str| {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text));
        written.with_context(|| format!("cannot write {}", path.display()))
    };
    for (path, text) in embedded::TEMPLATE {
        let text = text.replace(TEMPLATE_NAME, name);
        match *path {
            "Cargo.toml" => write(
                path,
                &(text.replace("\"../sdk\"", "\"vendor/policies/sdk\"") + STANDALONE),
            )?,
            _ => write(path, &text)?,
        }
    }
    embedded::SDK
        .iter()
        .try_for_each(|(path, text)| write(&format!("vendor/{path}"), text))?;
    write(".gitignore", "/target\n/*.wasm\n")?;
    let (folder, plugin) = (quote(&folder.to_string_lossy()), invocation::name());
    terminal::print(&format!(
        "Made {folder}. Its rule is in src/lib.rs, and its cases are in tests/. Next:\n  cd {folder}\n  {plugin} policy test\n  {plugin} check --demo --policy {name}.wasm\n"
    ))
}
