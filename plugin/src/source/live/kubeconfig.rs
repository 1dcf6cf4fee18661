//! Reads and merges kubeconfig files by kubectl's rules.
//!
//! An entry is looked into only when it is used, so a fault in another one does no harm. No error quotes a value.

use crate::source::files;
use anyhow::{Context as _, Result, anyhow, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use kube::config::{AuthInfo, Cluster};
use noderoles_engine::suggest;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::env;
use std::path::{self, Path, PathBuf};

#[derive(Default)]
pub struct Kubeconfig {
    pub(super) current_context: Option<String>,
    /// In the order of the files. The first of a name counts.
    entries: Vec<Entry>,
}

#[derive(Default, Deserialize)]
pub(super) struct Context {
    pub cluster: Option<String>,
    pub user: Option<String>,
    pub namespace: Option<String>,
}

struct Entry {
    /// One of `SECTIONS`.
    section: &'static str,
    name: String,
    fields: Map<String, Value>,
    file: PathBuf,
}

const SECTIONS: [&str; 3] = ["context", "cluster", "user"];

/// How the name of a field in base64 ends.
const ENCODED: &str = "-data";

impl Kubeconfig {
    /// Reads the one file that is named, or else those of the usual files that exist.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let paths = match named {
            Some(path) => vec![path.into()],
            None => usual_paths().filter(|path| path.exists()).collect(),
        };
        let mut merged = Self::default();
        for path in paths {
            merged.add_file(&path)?;
        }
        Ok(merged)
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let text = files::read_stored_text(path).context("cannot use the kubeconfig")?;
        let mut reader = noderoles_yaml::Reader::new(&text, 1);
        let invalid = "this is not a valid kubeconfig";
        let file = path.display().to_string();
        while let Some(document) = reader
            .next_document(None)
            .map_err(|error| anyhow!("{}; {invalid}", error.in_file(&file)))?
        {
            self.add_document(&document.json, path)
                .with_context(|| format!("{file}:{}: {invalid}", document.line))?;
        }
        Ok(())
    }

    fn add_document(&mut self, json: &str, file: &Path) -> Result<()> {
        let document = serde_json::from_str(json).ok().and_then(fields_of);
        let mut document = document.context("it is no mapping")?;
        match document.remove("current-context") {
            Some(Value::String(name)) => {
                self.current_context.get_or_insert(name);
            }
            Some(_) => bail!("`current-context` is not text"),
            None => {}
        }
        for section in SECTIONS {
            let items = match document.remove(&format!("{section}s")) {
                Some(Value::Array(items)) => items,
                Some(_) => bail!("`{section}s` is not a list"),
                None => Vec::new(),
            };
            for item in items {
                let entry = Entry::new(section, item, file);
                let entry = entry.with_context(|| {
                    format!("an item of `{section}s` is not a `name` with a `{section}`")
                })?;
                self.entries.push(entry);
            }
        }
        Ok(())
    }

    pub fn context_names(&self) -> impl Iterator<Item = &String> {
        self.names("context")
    }

    pub(super) fn has_user(&self, name: &str) -> bool {
        self.names("user").any(|other| other == name)
    }

    fn names(&self, section: &str) -> impl Iterator<Item = &String> {
        let entries = self.entries.iter();
        entries.filter_map(move |entry| (entry.section == section).then_some(&entry.name))
    }

    pub(super) fn context(&self, name: &str) -> Result<Context> {
        self.find("context", name)?.parse()
    }

    pub(super) fn cluster(&self, name: &str) -> Result<Cluster> {
        let entry = self.find("cluster", name)?;
        let mut cluster: Cluster = entry.parse()?;
        entry.locate(&mut cluster.certificate_authority);
        Ok(cluster)
    }

    pub(super) fn user(&self, name: &str) -> Result<AuthInfo> {
        let entry = self.find("user", name)?;
        let mut user: AuthInfo = entry.parse()?;
        entry.locate(&mut user.client_certificate);
        entry.locate(&mut user.client_key);
        entry.locate(&mut user.token_file);
        // A bare name is looked for on PATH.
        let is_path = |command: &String| command.contains(path::is_separator);
        if let Some(exec) = &mut user.exec
            && exec.command.as_ref().is_some_and(is_path)
        {
            entry.locate(&mut exec.command);
        }
        Ok(user)
    }

    fn find(&self, section: &str, name: &str) -> Result<&Entry> {
        let is_wanted = |entry: &&Entry| entry.section == section && entry.name == name;
        self.entries.iter().find(is_wanted).with_context(|| {
            let suggestion = suggest(name, self.names(section));
            format!("the kubeconfig has no {section} named `{name}`{suggestion}")
        })
    }
}

impl Entry {
    fn new(section: &'static str, item: Value, file: &Path) -> Option<Self> {
        let mut item = fields_of(item)?;
        let name = item.get("name").map_or(Some(""), Value::as_str)?.to_owned();
        let mut fields = fields_of(item.remove(section).unwrap_or_default())?;
        for (key, value) in &mut fields {
            // Go's base64 passes over line breaks.
            if let Value::String(text) = value
                && key.ends_with(ENCODED)
            {
                text.retain(|c| !matches!(c, '\n' | '\r'));
            }
        }
        Some(Self {
            section,
            name,
            fields,
            file: file.into(),
        })
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.check_base64()?;
        if let Ok(parsed) = T::deserialize(&self.fields) {
            return Ok(parsed);
        }
        // serde's own message would quote the value, so the field is found by trying each alone.
        let is_invalid = |(key, value): &(&String, &Value)| {
            let alone = Map::from_iter([(key.to_string(), (*value).clone())]);
            T::deserialize(alone).is_err()
        };
        let field = self.fields.iter().find(is_invalid);
        let field = field.map_or("a field", |(key, _)| key);
        bail!("{} is not valid", self.place_of(field))
    }

    /// kube decodes these later, when it no longer knows the file.
    fn check_base64(&self) -> Result<()> {
        for (key, value) in &self.fields {
            if let Value::String(text) = value
                && key.ends_with(ENCODED)
                && BASE64.decode(text).is_err()
            {
                bail!("{} is not base64", self.place_of(key));
            }
        }
        Ok(())
    }

    fn place_of(&self, field: &str) -> String {
        let file = self.file.display();
        format!("{file}: `{field}` of the {} `{}`", self.section, self.name)
    }

    /// A relative path starts at the folder of the file that holds it.
    fn locate(&self, path: &mut Option<String>) {
        if let Some(path) = path
            && let Some(folder) = self.file.parent()
        {
            *path = folder.join(&path).to_string_lossy().into_owned();
        }
    }
}

/// The fields of a mapping that say something. None if the value is no mapping.
fn fields_of(mut value: Value) -> Option<Map<String, Value>> {
    drop_empty_fields(&mut value);
    match value {
        Value::Object(fields) => Some(fields),
        Value::Null => Some(Map::new()),
        _ => None,
    }
}

/// To kubectl, an empty value is the same as none.
fn drop_empty_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.retain(|key, value| {
            // What an extension holds belongs to another program.
            if key == "extension" {
                return true;
            }
            drop_empty_fields(value);
            !is_empty(value)
        }),
        Value::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        _ => {}
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// The files that KUBECONFIG lists, or else the one in the home directory.
fn usual_paths() -> impl Iterator<Item = PathBuf> {
    let paths = match env::var_os("KUBECONFIG") {
        Some(list) if !list.is_empty() => env::split_paths(&list).collect(),
        _ => Vec::from_iter(path_at_home()),
    };
    paths.into_iter()
}

/// On Windows kubectl knows three homes, and takes the first that has the file.
fn path_at_home() -> Option<PathBuf> {
    let mut homes = Vec::new();
    if cfg!(windows) {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        homes.extend(variable("HOME").map(PathBuf::from));
        if let (Some(mut drive), Some(path)) = (variable("HOMEDRIVE"), variable("HOMEPATH")) {
            drive.push(path);
            homes.push(drive.into());
        }
    }
    homes.extend(env::home_dir());
    let mut paths = homes.iter().map(|home| home.join(".kube").join("config"));
    let existing = paths.clone().find(|path| path.exists());
    existing.or_else(|| paths.next_back())
}
