//! The policies that `policy add` has stored: a record and a module each.

use super::Code;
use crate::API_VERSION;
use crate::config;
use crate::home;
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
    /// Of the module. The grants hold for these bytes only.
    pub digest: String,
    pub grants: Vec<Grant>,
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

    fn module_path(&self) -> Result<PathBuf> {
        let hex: String = self
            .digest
            .trim_start_matches("sha256:")
            .chars()
            .filter(char::is_ascii_hexdigit)
            .collect();
        Ok(folder()?.join(format!("{hex}.wasm")))
    }

    pub fn module(&self) -> Result<Code> {
        let path = self.module_path()?;
        let code = Code::in_file(&path)?;
        ensure!(
            code.digest == self.digest,
            "{} no longer has the digest that was pinned. Add it again",
            path.display()
        );
        Ok(code)
    }
}

pub fn add(name: &str, source: &str, code: &Code, grants: Vec<Grant>) -> Result<()> {
    let record = Record {
        api_version: API_VERSION.into(),
        kind: "InstalledPolicy".into(),
        name: name.into(),
        source: source.into(),
        digest: code.digest.clone(),
        grants,
    };
    let path = folder()?.join(format!("{name}.json"));
    let replaced = Record::read(&path);
    home::create_private(&folder()?)?;
    // The record comes last, so that an interruption leaves the old policy whole.
    home::write_atomically(&record.module_path()?, &code.bytes()?)?;
    home::write_atomically(&path, &serde_json::to_vec_pretty(&record)?)?;
    if let Ok(old) = replaced
        && old.digest != record.digest
    {
        remove_module(&old)?;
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
    // A damaged record can be removed too, though it does not tell which module is its own.
    if let Ok(record) = record {
        remove_module(&record)?;
    }
    Ok(())
}

fn remove_module(record: &Record) -> Result<()> {
    let path = record.module_path()?;
    if path.exists() {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    } else {
        Ok(())
    }
}
