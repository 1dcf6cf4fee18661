//! A policy as it is written. `docs/policy.schema.json` says the same to editors.

mod yaml;

use crate::mistake::{Mistake, Text};
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;
use std::collections::{BTreeMap, HashSet};

const API_VERSION: &str = "noderoles/v1";
const KIND: &str = "Policy";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Definition {
    #[serde(rename = "apiVersion")]
    _api_version: String,
    #[serde(rename = "kind")]
    _kind: String,
    pub name: Text,
    pub version: Option<String>,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default)]
    pub resources: BTreeMap<String, Resource>,
    #[serde(default)]
    pub rules: Vec<Rule>,
    #[serde(default)]
    pub columns: Vec<Column>,
}

pub type Settings = BTreeMap<String, Setting>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    #[serde(rename = "type")]
    pub value_type: Spanned<SettingType>,
    pub default: Option<Spanned<Value>>,
    #[serde(default)]
    pub summary: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SettingType {
    Boolean,
    Integer,
    Text,
    TextList,
    Object,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resource {
    pub version: String,
    pub kind: Text,
    pub namespaced: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Rule {
    pub id: Text,
    #[serde(default)]
    pub severity: Severity,
    pub summary: Option<String>,
    #[serde(default)]
    pub documentation: String,
    #[serde(rename = "for")]
    pub resource: Text,
    pub namespace: Option<Text>,
    pub name: Option<Text>,
    pub selector: Option<Text>,
    #[serde(default)]
    pub fields: Vec<Text>,
    #[serde(default)]
    pub with: Lookups,
    pub when: Option<Text>,
    pub expect: Option<Text>,
    pub expect_all: Option<Text>,
    pub message: Text,
    pub help: Option<Text>,
    pub fix: Option<Spanned<Fix>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    #[default]
    Warning,
    Note,
}

/// By the name of the variable that holds the objects.
pub type Lookups = BTreeMap<String, Lookup>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lookup {
    #[serde(rename = "for")]
    pub resource: Text,
    pub namespace: Option<Text>,
    pub name: Option<Text>,
    pub selector: Option<Text>,
    #[serde(default)]
    pub fields: Vec<Text>,
    pub by: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fix {
    pub label: Option<Text>,
    pub taint: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    pub name: Text,
    pub value: Text,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub wide: bool,
    #[serde(default)]
    pub fields: Vec<Text>,
    #[serde(default)]
    pub with: Lookups,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    api_version: Option<Text>,
    kind: Option<Text>,
}

impl Definition {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        yaml::refuse_traps(text)?;
        // First, as a newer file or one of another kind has keys that are unknown here.
        yaml::parse::<Header>(text)?.validate()?;
        let definition: Self = yaml::parse(text)?;
        require_names("policy", [&definition.name])?;
        require_names("rule", definition.rules.iter().map(|rule| &rule.id))?;
        require_names(
            "column",
            definition.columns.iter().map(|column| &column.name),
        )?;
        if definition.rules.is_empty() && definition.columns.is_empty() {
            return Err(Mistake::at(
                &definition.name,
                "it has no `rules` and no `columns`",
            ));
        }
        Ok(definition)
    }
}

impl Header {
    fn validate(&self) -> Result<(), Mistake> {
        if let Some(version) = &self.api_version
            && version.value != API_VERSION
            && version.value.starts_with("noderoles/v")
        {
            let newer = &version.value;
            let message =
                format!("it is {newer}, and this plugin reads {API_VERSION}. Upgrade the plugin");
            return Err(Mistake::at(version, message));
        }
        for (key, stated, wanted) in [
            ("apiVersion", &self.api_version, API_VERSION),
            ("kind", &self.kind, KIND),
        ] {
            let message = format!("a policy must say `{key}: {wanted}`");
            match stated {
                Some(stated) if stated.value == wanted => {}
                Some(stated) => return Err(Mistake::at(stated, message)),
                None => return Err(Mistake::on_line(1, message)),
            }
        }
        Ok(())
    }
}

fn require_names<'a>(what: &str, names: impl IntoIterator<Item = &'a Text>) -> Result<(), Mistake> {
    let mut seen = HashSet::new();
    for name in names {
        require_name(what, &name.value).map_err(|message| Mistake::at(name, message))?;
        if !seen.insert(&name.value) {
            let message = format!("there is a {what} `{}` already", name.value);
            return Err(Mistake::at(name, message));
        }
    }
    Ok(())
}

/// The plugin would refuse it too, but could not give the line.
pub fn require_name(what: &str, name: &str) -> Result<(), String> {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    if name.len() <= 63
        && name.starts_with(is_plain)
        && name.chars().all(|c| is_plain(c) || c == '-')
    {
        return Ok(());
    }
    Err(format!(
        "`{name}` cannot name a {what}: use up to 63 lower-case letters, digits and dashes"
    ))
}
