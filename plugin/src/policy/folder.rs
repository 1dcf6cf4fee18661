//! The policies in a folder.

use super::Form;
use super::code::YAML_EXTENSIONS;
use crate::source::files;
use crate::{API_VERSION, config, home, terminal};
use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::path::{Path, PathBuf};

const GROUP: &str = "noderoles/v";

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

/// One with mistakes counts, so that they are reported. Any other YAML may lie beside the policies.
fn is_meant_as_policy(path: &Path) -> Result<bool> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Outline {
        api_version: Option<String>,
        kind: Option<String>,
        rules: Option<IgnoredAny>,
        columns: Option<IgnoredAny>,
    }
    let text = files::read_stored_text(path)?;
    let Ok(outline) = config::parse_yaml::<Outline>(&text, path) else {
        let is_top_level = |line: &&str| !line.starts_with([' ', '#']);
        return Ok(text
            .lines()
            .filter(is_top_level)
            .any(|line| line.contains(GROUP)));
    };
    let says_policy = outline.kind.as_deref() == Some("Policy");
    let has_content = outline.rules.is_some() || outline.columns.is_some();
    if outline
        .api_version
        .is_some_and(|version| version.starts_with(GROUP))
    {
        return Ok(says_policy || has_content);
    }
    if says_policy || (has_content && outline.kind.is_none()) {
        let file = path.display();
        terminal::warn(format_args!(
            "{file} is passed over, as it does not say `apiVersion: {API_VERSION}`"
        ));
    }
    Ok(false)
}
