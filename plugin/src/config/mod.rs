//! The user's configuration file.

mod baseline;
mod waiver;
mod waiver_index;

pub use baseline::{baseline, require_replaceable_baseline};
pub use waiver::{Waiver, Waivers};

use crate::source::files;
use crate::{API_VERSION, home, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use noderoles_engine::model::Severity;
use noderoles_engine::policy::Grant;
use noderoles_engine::unknown_key;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Config {
    api_version: String,
    kind: Option<String>,
    /// Paths, from the file's own folder, or `oci://` references.
    pub policies: Vec<String>,
    pub builtin: Option<bool>,
    pub select: Vec<String>,
    pub ignore: Vec<String>,
    pub require: Vec<String>,
    pub settings: BTreeMap<String, BTreeMap<String, Value>>,
    pub severities: BTreeMap<String, Severity>,
    pub grants: BTreeMap<String, Vec<Grant>>,
    /// Files of public keys. An empty list trusts nobody, and no list everybody.
    #[serde(deserialize_with = "present")]
    pub trusted_keys: Option<Vec<PathBuf>>,
    pub waivers: Vec<Waiver>,
    pub baseline: Option<PathBuf>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    text: String,
}

impl Config {
    /// The named file, else the user's own if there is one. The working directory is never searched: a file that
    /// happens to lie there must not load modules or grant them anything.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        if let Some(path) = named {
            return Self::read(path);
        }
        if let Ok(folder) = home::config() {
            let path = folder.join("config.yaml");
            if path.exists() {
                return Self::read(&path);
            }
        }
        Ok(Self::default())
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned {
            api_version: Option<String>,
        }
        let file = path.display();
        let text = files::read_stored_text(path)?;
        // The version is checked first, as a newer file may have keys that are unknown here.
        if let Some(version) = parse_yaml::<Versioned>(&text, path)?.api_version {
            require_version(&version).with_context(|| file.to_string())?;
        }
        let mut config: Self = parse_yaml(&text, path)?;
        warn_of_repeated_keys(&text, path);
        ensure!(
            !config.api_version.is_empty(),
            "{file}: the file must say `apiVersion: {API_VERSION}`"
        );
        ensure!(
            config.kind.as_deref().is_none_or(|kind| kind == "Config"),
            "{file}: the kind must be `Config`"
        );

        let folder = path.parent().unwrap_or(Path::new(""));
        for policy in &mut config.policies {
            if !policy.starts_with("oci://") {
                *policy = folder.join(&policy).display().to_string();
            }
        }
        for key in config.trusted_keys.iter_mut().flatten() {
            *key = folder.join(&key);
        }
        config.baseline = config.baseline.map(|baseline| folder.join(baseline));
        for waiver in &mut config.waivers {
            waiver.locate_and_validate(path)?;
        }
        Ok(Self {
            path: path.into(),
            text,
            ..config
        })
    }

    /// Nothing but one policy's settings, which were read from another kind of file.
    pub fn of_settings(
        path: &Path,
        policy: &str,
        settings: BTreeMap<String, Value>,
    ) -> Result<Self> {
        let text = if settings.is_empty() {
            String::new()
        } else {
            files::read_stored_text(path)?
        };
        Ok(Self {
            settings: BTreeMap::from([(policy.into(), settings)]),
            path: path.into(),
            text,
            ..Self::default()
        })
    }

    /// `file:line` of the first mention of a name, for an error about it.
    pub fn place_of(&self, name: &str) -> String {
        let is_part_of_name = |c: char| c.is_alphanumeric() || "-_/".contains(c);
        let mentions = |line: &str| {
            let before_comment = line.split('#').next().unwrap_or_default();
            before_comment
                .split(|c| !is_part_of_name(c))
                .any(|word| word == name)
        };
        let file = self.path.display();
        match self.text.lines().position(mentions) {
            Some(index) => format!("{file}:{}", index + 1),
            None => file.to_string(),
        }
    }
}

/// A key with nothing after it is an empty list. Taking its last item away must not switch it off.
fn present<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<PathBuf>>, D::Error> {
    let list = Option::deserialize(value)?;
    Ok(Some(list.unwrap_or_default()))
}

/// Every stored format starts with its version.
pub fn require_version(version: &str) -> Result<()> {
    match version {
        API_VERSION => Ok(()),
        _ if version.starts_with("noderoles/v") => {
            bail!("it is {version}, and this plugin reads {API_VERSION}. Upgrade the plugin")
        }
        _ => bail!("its apiVersion must be {API_VERSION}"),
    }
}

/// Errors give the position and never a piece of the text.
pub fn parse_yaml<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    // A baseline of a large cluster has more nodes than the default allows.
    let budget = serde_saphyr::budget! { max_nodes: 20_000_000, max_events: 40_000_000 };
    let options = serde_saphyr::options! {
        with_snippet: false,
        budget: budget,
        strict_booleans: true,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let file = path.display();
        let cause = yaml_cause(&error);
        match error.location() {
            Some(location) => anyhow!("{file}:{}: {cause}", location.line()),
            None => anyhow!("{file}: {cause}"),
        }
    })
}

/// For text that [`parse_yaml`] has accepted.
pub fn warn_of_repeated_keys(text: &str, path: &Path) {
    let mut reader = noderoles_yaml::Reader::new(text, 1);
    while let Ok(Some(_)) = reader.next_document(None) {}
    for repeated in &reader.repeated_keys {
        terminal::warn(repeated.in_file(&path.display().to_string()));
    }
}

/// What is wrong, without its position.
fn yaml_cause(error: &serde_saphyr::Error) -> String {
    if let serde_saphyr::Error::SerdeUnknownField {
        field, expected, ..
    } = error
    {
        return unknown_key(field, expected);
    }
    let message = error.to_string();
    match message.rsplit_once(" at line ") {
        Some((cause, _)) => cause.to_owned(),
        None => message,
    }
}
