//! What passes between the plugin and a policy, in the form of the newest interface.
//!
//! `wit/` explains each field. Every version of the interface has a module beside this one that converts to these types.

use crate::snapshot::{Coverage, FieldPath, Mask, ObjectRef, Patch, Query};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

/// Declares an enum whose variants read the same in JSON, YAML and text.
macro_rules! words {
    ($name:ident { $($variant:ident = $word:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $word)] $variant),*
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(match self { $(Self::$variant => $word),* })
            }
        }
    };
}

// Each runs from the mildest to the gravest.
words!(Severity { Note = "note", Warning = "warning", Error = "error" });
words!(Grade { Safe = "safe", Disruptive = "disruptive", Manual = "manual" });
words!(Disruption { No = "no", Unknown = "unknown", Yes = "yes" });

words!(SettingType { Boolean = "boolean", Integer = "integer", Text = "text", TextList = "text-list", Object = "object" });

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
    pub has_effects: bool,
}

#[derive(Clone, Serialize)]
pub struct Rule {
    /// `POLICY/RULE`.
    pub id: String,
    pub severity: Severity,
    pub summary: String,
    pub documentation: String,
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
    #[serde(skip)]
    pub for_rules: Option<Vec<String>>,
    #[serde(skip)]
    pub mask: Mask,
}

impl Need {
    pub fn serves(&self, rules: &[String]) -> bool {
        rules.iter().any(|rule| {
            self.for_rules
                .as_ref()
                .is_none_or(|served| served.contains(rule))
        })
    }
}

#[derive(Clone, Serialize)]
pub struct FactKey {
    pub key: String,
    pub summary: String,
    pub wide: bool,
}

pub struct Input {
    pub collections: Vec<(Coverage, String)>,
    pub object_count: usize,
    pub settings: String,
    pub time: i64,
    pub rules: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: String,
    pub severity: Severity,
    pub object: ObjectRef,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<FieldPath>,
    pub message: String,
    pub help: String,
    pub related: Vec<ObjectRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    pub fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    pub grade: Grade,
    pub summary: String,
    pub patches: Vec<Patch>,
    /// The same patches as `oc` commands; filled in for reports.
    pub commands: Vec<String>,
    #[serde(skip)]
    pub premises: Vec<(ObjectRef, FieldPath)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct NotRun {
    pub rule: String,
    pub code: String,
    pub reason: String,
}

#[derive(Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub not_run: Vec<NotRun>,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub object: ObjectRef,
    pub key: String,
    pub value: Option<String>,
    pub reason: String,
}

pub enum Reaction {
    Patch(Patch),
    Delete(ObjectRef),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Effect {
    pub object: ObjectRef,
    pub disruptive: Disruption,
    pub message: String,
    pub causes: Vec<ObjectRef>,
}

#[derive(Default)]
pub struct Consequences {
    pub reactions: Vec<Reaction>,
    pub effects: Vec<Effect>,
}

/// Stable from run to run and release to release: baselines store it.
pub fn fingerprint(rule: &str, object: &ObjectRef, discriminator: &str) -> String {
    let namespace = object.namespace.as_deref().unwrap_or_default();
    let identity = [
        rule,
        object.group(),
        &object.kind,
        namespace,
        &object.name,
        discriminator,
    ]
    .join("\0");
    crate::digest::sha256(identity.as_bytes())[..32].to_owned()
}
