//! The policies in a folder.

use super::Form;
use super::code::YAML_EXTENSIONS;
use crate::source::files;
use crate::{API_VERSION, config, home, terminal};
use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};

/// Its modules, and those of its YAML files that are meant as policies.
pub fn policies_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = home::files_in(folder, Form::Module.extension())?;
    for extension in YAML_EXTENSIONS {
        for path in home::files_in(folder, extension)? {
            if path.is_file() && is_meant_as_policy(&path)? {
                paths.push(path);
            }
        }
    }
    paths.sort();
    Ok(paths)
}

/// One with mistakes counts, so that they are reported.
fn is_meant_as_policy(path: &Path) -> Result<bool> {
    #[derive(Deserialize)]
    struct Outline {
        kind: Option<String>,
        rules: Option<IgnoredAny>,
        columns: Option<IgnoredAny>,
    }
    let text = files::read_stored_text(path)?;
    if !text.contains("noderoles/v") {
        let file = path.display();
        terminal::warn(format_args!(
            "{file} is passed over, as it does not say `apiVersion: {API_VERSION}`"
        ));
        return Ok(false);
    }
    let Ok(outline) = config::parse_yaml::<Outline>(&text, path) else {
        return Ok(true);
    };
    Ok(outline.kind.as_deref() == Some("Policy")
        || outline.rules.is_some()
        || outline.columns.is_some())
}
