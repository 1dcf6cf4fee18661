//! The user's configuration file.

mod waiver;

pub use waiver::{Waiver, Waivers, baseline};

use crate::policy::Grant;
use crate::sandbox::Severity;
use crate::source::files;
use crate::{API_VERSION, home, terminal};
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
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
        let own = || {
            home::config()
                .ok()
                .map(|folder| folder.join("config.yaml"))
                .filter(|path| path.exists())
        };
        named
            .map(Path::to_owned)
            .or_else(own)
            .map_or_else(|| Ok(Self::default()), |path| Self::read(&path))
    }

    pub fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Versioned {
            api_version: Option<String>,
        }
        let (file, text) = (path.display(), files::read_text(path)?);
        if let Some(version) = parse_yaml::<Versioned>(&text, path)?.api_version {
            require_version(&version).with_context(|| file.to_string())?;
        }
        let mut config: Self = parse_yaml(&text, path)?;
        ensure!(
            !config.api_version.is_empty(),
            "{file}: the file must say `apiVersion: {API_VERSION}`"
        );
        ensure!(
            config.kind.as_deref().is_none_or(|kind| kind == "Config"),
            "{file}: the kind must be `Config`"
        );

        let folder = path.parent().unwrap_or(Path::new(""));
        for policy in config
            .policies
            .iter_mut()
            .filter(|policy| !policy.starts_with("oci://"))
        {
            *policy = folder.join(&policy).display().to_string();
        }
        config.baseline = config.baseline.map(|baseline| folder.join(baseline));
        for waiver in &mut config.waivers {
            waiver.settle(path)?;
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
            files::read_text(path)?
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
            line.split('#')
                .next()
                .unwrap_or_default()
                .split(|c| !is_part_of_name(c))
                .any(|word| word == name)
        };
        let line = self
            .text
            .lines()
            .position(mentions)
            .map(|index| format!(":{}", index + 1));
        format!("{}{}", self.path.display(), line.unwrap_or_default())
    }
}

/// Refuses to let a new baseline overwrite anything but a baseline, or one that holds rules which are now turned off.
pub fn require_replaceable_baseline(path: &Path, turned_off: &[&str]) -> Result<()> {
    if path
        .metadata()
        .ok()
        .is_none_or(|metadata| metadata.len() == 0)
    {
        return Ok(());
    }
    let keys = files::read_text(path)
        .and_then(|text| parse_yaml::<BTreeMap<String, serde::de::IgnoredAny>>(&text, path));
    let has_only_waivers = keys.is_ok_and(|keys| keys.keys().eq(["apiVersion", "kind", "waivers"]));
    let waivers = Config::read(path)
        .ok()
        .filter(|_| has_only_waivers)
        .map(|config| config.waivers);
    let waivers = waivers.filter(|waivers| {
        waivers
            .iter()
            .all(|waiver| waiver.hand_written_rule().is_none())
    });
    let waivers = waivers.with_context(|| {
        format!(
            "{} is not a baseline, so it was not overwritten",
            path.display()
        )
    })?;
    match turned_off
        .iter()
        .find(|rule| waivers.iter().any(|waiver| waiver.is_for(rule)))
    {
        Some(rule) => {
            bail!(
                "{} was not overwritten: it waives {rule}, which is turned off in this run",
                path.display()
            )
        }
        None => Ok(()),
    }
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
    use serde_saphyr::Error;
    // A baseline of a large cluster has more nodes than the default allows.
    let budget = serde_saphyr::budget! { max_nodes: 20_000_000, max_events: 40_000_000 };
    let options =
        serde_saphyr::options! { with_snippet: false, budget: budget, strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let line = error
            .location()
            .map(|at| format!(":{}", at.line()))
            .unwrap_or_default();
        let cause = match &error {
            Error::SerdeUnknownField {
                field, expected, ..
            } => match terminal::suggest(field, expected) {
                none if none.is_empty() => format!(
                    "unknown key `{field}`; the keys here are {}",
                    expected.join(", ")
                ),
                suggestion => format!("unknown key `{field}`{suggestion}"),
            },
            other => {
                let message = other.to_string();
                message
                    .rsplit_once(" at line ")
                    .map_or(message.as_str(), |(cause, _)| cause)
                    .to_owned()
            }
        };
        anyhow!("{}{line}: {cause}", path.display())
    })
}
