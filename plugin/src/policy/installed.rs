//! The policies that `policy add` has stored: a record and a module or a definition each.

use super::trust::Trust;
use super::{Code, Form, registry};
use crate::API_VERSION;
use crate::config::{self, Config};
use crate::{home, terminal};
use anyhow::{Context, Result, bail, ensure};
use noderoles_engine::policy::Grant;
use noderoles_engine::suggest;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    api_version: String,
    kind: String,
    pub name: String,
    /// The reference or file that it was added from.
    pub source: String,
    #[serde(default)]
    pub form: Form,
    /// Of the module or the definition. The grants hold for these bytes only.
    pub digest: String,
    pub grants: Vec<Grant>,
    /// The fingerprints of the keys whose signatures were verified when it was pulled.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    signed_by: Vec<String>,
}

fn folder() -> Result<PathBuf> {
    Ok(home::data()?.join("policies"))
}

pub fn record_paths() -> Result<Vec<PathBuf>> {
    // Without a home directory, nothing can have been added.
    let Ok(folder) = folder() else {
        return Ok(Vec::new());
    };
    home::files_in(&folder, "json")
}

impl Record {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let record: serde_json::Value = serde_json::from_slice(&fs::read(path)?)?;
            config::require_version(record["apiVersion"].as_str().unwrap_or_default())?;
            Ok(serde_json::from_value(record)?)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn code_path(&self) -> Result<PathBuf> {
        let hex: String = self
            .digest
            .trim_start_matches("sha256:")
            .chars()
            .filter(char::is_ascii_hexdigit)
            .collect();
        Ok(folder()?.join(hex).with_extension(self.form.extension()))
    }

    /// A key that is taken off the list ends the trust in what was added under it.
    pub fn trusted_code(&self, config: &Config) -> Result<Code> {
        if self.source.starts_with(registry::SCHEME)
            && let Some(keys) = Trust::of_config(config)?.unmet_by(&self.signed_by)
        {
            bail!(
                "{} was not added with a signature by {keys}. Add it again, or remove it",
                self.source
            );
        }
        let path = self.code_path()?;
        let code = Code::in_file(&path)?;
        ensure!(
            code.digest == self.digest,
            "{} no longer has the digest that was pinned. Add it again",
            path.display()
        );
        Ok(code)
    }
}

pub fn add(
    name: &str,
    source: &str,
    code: &Code,
    grants: Vec<Grant>,
    signed_by: Vec<String>,
) -> Result<()> {
    let record = Record {
        api_version: API_VERSION.into(),
        kind: "InstalledPolicy".into(),
        name: name.into(),
        source: source.into(),
        form: code.form,
        digest: code.digest.clone(),
        grants,
        signed_by,
    };
    let path = folder()?.join(format!("{name}.json"));
    let replaced = Record::read(&path);
    home::create_private(&folder()?)?;
    // The record comes last, so that an interruption leaves the old policy whole.
    home::write_atomically(&record.code_path()?, &code.bytes()?)?;
    home::write_atomically(&path, &serde_json::to_vec_pretty(&record)?)?;
    if let Ok(old) = replaced
        && old.digest != record.digest
    {
        remove_code(&old)?;
        if !old.signed_by.is_empty() && record.signed_by.is_empty() {
            terminal::warn(format_args!(
                "this replaces a version of {name} whose signature was verified, and its own was not"
            ));
        }
    }
    Ok(())
}

pub fn remove(name: &str) -> Result<()> {
    let paths = record_paths()?;
    let stem = |path: &PathBuf| {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let Some(path) = paths.iter().find(|path| stem(path) == name) else {
        let suggestion = suggest(name, paths.iter().map(stem));
        bail!("no policy named `{name}` was added{suggestion}");
    };
    let record = Record::read(path);
    fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    // A damaged record can be removed too, though it does not tell which file is its own.
    if let Ok(record) = record {
        remove_code(&record)?;
    }
    Ok(())
}

fn remove_code(record: &Record) -> Result<()> {
    let path = record.code_path()?;
    if path.exists() {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    } else {
        Ok(())
    }
}
