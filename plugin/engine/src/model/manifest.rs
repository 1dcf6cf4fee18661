//! What a policy says about itself.

use super::Severity;
use crate::snapshot::{FieldPath, Mask, ObjectRef, Query, Terms};
use serde::{Serialize, Serializer};
use serde_json::Value;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub name: String,
    pub version: String,
    pub summary: String,
    pub rules: Vec<Rule>,
    pub settings: Vec<Setting>,
    pub needs: Vec<Need>,
    pub fact_keys: Vec<FactKey>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub explained_keys: Vec<FactKey>,
    pub has_effects: bool,
    #[serde(skip)]
    pub builds_on: Vec<String>,
}

impl Manifest {
    pub fn rule_ids(&self) -> Vec<String> {
        self.rules.iter().map(|rule| rule.id.clone()).collect()
    }

    /// Whether any need covers objects of this kind, namespace and name.
    pub fn admits(&self, id: &ObjectRef) -> bool {
        self.needs.iter().any(|need| need.query.admits(id))
    }

    /// The queries of the needs at these positions.
    pub fn queries_at<'a>(&'a self, positions: &'a [usize]) -> impl Iterator<Item = Query> + 'a {
        let needs = positions.iter().map(|&position| &self.needs[position]);
        needs.map(|need| need.query.clone())
    }

    pub fn reads(&self, id: &ObjectRef, field: &FieldPath) -> bool {
        self.needs
            .iter()
            .any(|need| need.query.admits(id) && need.mask.covers(field))
    }
}

#[derive(Clone, Serialize)]
pub struct Rule {
    /// `POLICY/RULE`.
    pub id: String,
    pub severity: Severity,
    pub summary: String,
    pub documentation: String,
}

/// The id by which users know a policy's rule.
pub fn full_rule_id(policy: &str, rule: &str) -> String {
    format!("{policy}/{rule}")
}

/// The id by which the policy itself knows it.
pub fn short_rule_id(rule: &str) -> &str {
    rule.split_once('/').map_or(rule, |(_, short)| short)
}

word_enum! {
    SettingType {
        Boolean = "boolean",
        Integer = "integer",
        Text = "text",
        TextList = "text-list",
        Object = "object"
    }
}

#[derive(Serialize)]
pub struct Setting {
    pub key: String,
    #[serde(rename = "type")]
    pub value_type: SettingType,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    pub summary: String,
}

#[derive(Serialize)]
pub struct Need {
    #[serde(flatten)]
    pub query: Query,
    pub fields: Vec<FieldPath>,
    pub patches: Vec<FieldPath>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub digests: Vec<Digest>,
    #[serde(skip)]
    pub for_rules: ForRules,
    #[serde(skip)]
    pub on_demand: bool,
    #[serde(skip)]
    pub optional: bool,
    #[serde(skip)]
    pub supporting: bool,
    /// `fields`, and those that every policy gets.
    #[serde(skip)]
    pub mask: Mask,
    #[serde(skip)]
    pub mentions: Vec<Mention>,
}

/// The line of a definition that calls for a need, or for one field of it.
pub struct Mention {
    pub field: Option<FieldPath>,
    pub line: u32,
}

impl Need {
    /// The first line of the policy's definition that calls for a field, or else for the objects.
    pub fn line_of(&self, field: Option<&FieldPath>) -> Option<u32> {
        let mut mentions = self.mentions.iter();
        let of_field = mentions.find(|mention| mention.field.as_ref() == field);
        let mention = of_field.or(self.mentions.first())?;
        Some(mention.line)
    }

    pub fn terms(&self) -> Terms {
        Terms {
            on_demand: self.on_demand,
            optional: self.optional,
            supporting: self.supporting,
        }
    }

    /// Those that are read and those that are digested.
    pub fn every_field(&self) -> impl Iterator<Item = &FieldPath> {
        let digested = self.digests.iter().map(|digest| &digest.field);
        self.fields.iter().chain(digested)
    }

    /// Whether one of these rules is given the objects.
    pub fn serves(&self, rules: &[String]) -> bool {
        !self.on_demand && self.for_rules.includes_any(rules)
    }
}

pub struct Digest {
    pub field: FieldPath,
    pub for_rules: ForRules,
}

impl Serialize for Digest {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.field.serialize(serializer)
    }
}

/// The rules that something is read for.
pub enum ForRules {
    All,
    Only(Vec<String>),
}

impl ForRules {
    /// From the short ids in a policy's manifest.
    pub fn of(policy: &str, rules: Option<Vec<String>>) -> Self {
        match rules {
            Some(rules) => Self::Only(
                rules
                    .iter()
                    .map(|rule| full_rule_id(policy, rule))
                    .collect(),
            ),
            None => Self::All,
        }
    }

    pub fn includes_any(&self, rules: &[String]) -> bool {
        match self {
            Self::All => !rules.is_empty(),
            Self::Only(served) => rules.iter().any(|rule| served.contains(rule)),
        }
    }

    pub fn listed(&self) -> &[String] {
        match self {
            Self::All => &[],
            Self::Only(rules) => rules,
        }
    }
}

#[derive(Clone, Serialize)]
pub struct FactKey {
    pub key: String,
    pub summary: String,
    pub wide: bool,
}
