//! What a policy may read and patch.

use crate::model::{Manifest, Need};
use crate::snapshot::{FieldPath, FieldSelector, Mask, Query};
use crate::suggest;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::LazyLock;

/// Permission for the names and labels of some objects, and for the listed fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grant {
    /// As `oc` spells it: `machines.machine.openshift.io`.
    pub resource: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default)]
    pub read: Vec<FieldPath>,
    /// Fields that it may compare by their digests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub digest: Vec<FieldPath>,
    #[serde(default)]
    pub patch: Vec<FieldPath>,
}

static DEFAULT: LazyLock<Vec<Grant>> = LazyLock::new(|| {
    let json = noderoles_yaml::to_json(include_str!("default-grants.yaml"));
    let json = json.expect("the default grants are YAML");
    serde_json::from_str(&json).expect("the default grants are valid")
});

impl Grant {
    fn is_for(&self, query: &Query) -> bool {
        self.resource == query.resource.to_string()
            && (self.namespace.is_none() || self.namespace == query.namespace)
            && (self.name.is_none() || self.name == query.name)
    }
}

/// As a line of the configuration file.
impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{{ resource: {}", self.resource)?;
        if let Some(namespace) = &self.namespace {
            write!(f, ", namespace: {namespace}")?;
        }
        if let Some(name) = &self.name {
            write!(f, ", name: {name}")?;
        }
        for (verb, fields) in [
            ("read", &self.read),
            ("digest", &self.digest),
            ("patch", &self.patch),
        ] {
            if !fields.is_empty() {
                write!(f, ", {verb}: {}", serde_json::json!(fields))?;
            }
        }
        f.write_str(" }")
    }
}

/// The grants that hold for one query.
struct Rights<'a>(Vec<&'a Grant>);

impl<'a> Rights<'a> {
    fn of(query: &Query, given: &'a [Grant]) -> Self {
        let grants = DEFAULT.iter().chain(given);
        Self(grants.filter(|grant| grant.is_for(query)).collect())
    }

    fn may_patch(&self, field: &FieldPath) -> bool {
        self.0.iter().any(|grant| any_allows(&grant.patch, field))
    }

    fn may_read(&self, field: &FieldPath) -> bool {
        static ALWAYS_READ: LazyLock<Mask> = LazyLock::new(|| Mask::with_identity([]));
        ALWAYS_READ.covers(field)
            || self.may_patch(field)
            || self.0.iter().any(|grant| any_allows(&grant.read, field))
    }

    /// Goes by the first key at which a field leaves all that may be read.
    fn suggest_for(&self, field: &FieldPath) -> String {
        let identity = Mask::IDENTITY.map(|keys| FieldPath::of(keys.iter().copied()));
        let granted = self.0.iter().flat_map(|grant| &grant.read);
        let mut readable: Vec<Vec<&str>> = granted
            .chain(&identity)
            .map(|path| path.named_keys().collect())
            .collect();
        for (depth, key) in field.named_keys().enumerate() {
            let known: Vec<&str> = readable
                .iter()
                .filter_map(|keys| keys.get(depth).copied())
                .collect();
            if !known.contains(&key) {
                return suggest(key, known.iter().filter(|key| !key.ends_with('*')));
            }
            readable.retain(|keys| keys.get(depth) == Some(&key));
        }
        "; name only the fields below it that are needed, in the expression or under `fields`"
            .into()
    }

    fn may_digest(&self, field: &FieldPath) -> bool {
        self.may_read(field) || self.0.iter().any(|grant| any_allows(&grant.digest, field))
    }
}

fn any_allows(granted: &[FieldPath], wanted: &FieldPath) -> bool {
    granted.iter().any(|granted| allows(granted, wanted))
}

/// A key that ends in `*` stands for every key with that prefix.
fn allows(granted: &FieldPath, wanted: &FieldPath) -> bool {
    let fits = |granted: &str, wanted: &str| match granted.strip_suffix('*') {
        Some(prefix) => wanted.starts_with(prefix),
        None => wanted == granted,
    };
    let mut wanted_keys = wanted.named_keys();
    granted
        .named_keys()
        .all(|key| wanted_keys.next().is_some_and(|wanted| fits(key, wanted)))
}

/// What the manifest asks for beyond the default grants and `given`.
pub fn missing(manifest: &Manifest, given: &[Grant]) -> Vec<Grant> {
    manifest
        .needs
        .iter()
        .filter_map(|need| missing_for(need, given))
        .collect()
}

/// For the author of a definition: the line and a sentence for each thing that is not granted.
pub fn lines_beyond(manifest: &Manifest, given: &[Grant]) -> Vec<(u32, String)> {
    let mut lines = Vec::new();
    for need in &manifest.needs {
        let Some(lacking) = missing_for(need, given) else {
            continue;
        };
        let rights = Rights::of(&need.query, given);
        let query = &need.query;
        let mut add = |field, sentence| lines.extend(need.line_of(field).zip(Some(sentence)));
        if rights.0.is_empty() {
            add(None, format!("no grant covers {query}"));
            continue;
        }
        for field in &lacking.read {
            let suggestion = rights.suggest_for(field);
            let sentence = format!("no grant covers {field} of {query}{suggestion}");
            add(Some(field), sentence);
        }
        for field in &lacking.patch {
            let sentence = format!("no grant lets a fix write {field} of {query}");
            add(Some(field), sentence);
        }
    }
    lines.sort();
    lines
}

fn missing_for(need: &Need, given: &[Grant]) -> Option<Grant> {
    let rights = Rights::of(&need.query, given);
    // A selector reveals the field that it selects by.
    let selected_by = need
        .query
        .field_selector
        .iter()
        .flat_map(FieldSelector::fields);
    let read = need.fields.iter().chain(selected_by);
    let digested = need.digests.iter().map(|digest| &digest.field);
    let lacking = Grant {
        resource: need.query.resource.to_string(),
        namespace: need.query.namespace.clone(),
        name: need.query.name.clone(),
        read: read
            .filter(|field| !rights.may_read(field))
            .cloned()
            .collect(),
        digest: digested
            .filter(|field| !rights.may_digest(field))
            .cloned()
            .collect(),
        patch: need
            .patches
            .iter()
            .filter(|field| !rights.may_patch(field))
            .cloned()
            .collect(),
    };
    let has_every_field =
        lacking.read.is_empty() && lacking.digest.is_empty() && lacking.patch.is_empty();
    let has_the_kind = !rights.0.is_empty();
    if has_the_kind && has_every_field {
        None
    } else {
        Some(lacking)
    }
}

pub fn is_default_write(query: &Query, field: &FieldPath) -> bool {
    Rights::of(query, &[]).may_patch(field)
}
