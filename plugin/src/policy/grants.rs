//! What a policy may read and patch.

use crate::sandbox::{Manifest, Need};
use crate::snapshot::{FieldPath, FieldSelector, Mask, Query};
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
    #[serde(default)]
    pub patch: Vec<FieldPath>,
}

static DEFAULT: LazyLock<Vec<Grant>> = LazyLock::new(|| {
    let list = crate::source::yaml_value(include_str!("default-grants.yaml"))
        .expect("the default grants are YAML");
    serde_json::from_value(list).expect("the default grants are grants")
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
        self.namespace
            .iter()
            .try_for_each(|namespace| write!(f, ", namespace: {namespace}"))?;
        self.name
            .iter()
            .try_for_each(|name| write!(f, ", name: {name}"))?;
        for (verb, fields) in [("read", &self.read), ("patch", &self.patch)]
            .into_iter()
            .filter(|(_, fields)| !fields.is_empty())
        {
            write!(f, ", {verb}: {}", serde_json::json!(fields))?;
        }
        f.write_str(" }")
    }
}

/// A last key that ends in `*` stands for every key with that prefix.
fn allows(granted: &FieldPath, wanted: &FieldPath) -> bool {
    let mut wanted = wanted.named_keys();
    granted.named_keys().all(|key| {
        wanted.next().is_some_and(|actual| {
            key.strip_suffix('*')
                .map_or(key == actual, |prefix| actual.starts_with(prefix))
        })
    })
}

/// What the manifest asks for beyond the default grants and `given`.
pub fn missing(manifest: &Manifest, given: &[Grant]) -> Vec<Grant> {
    let always_read = Mask::with_identity([]);
    let shortfall = |need: &Need| {
        let grants: Vec<&Grant> = DEFAULT
            .iter()
            .chain(given)
            .filter(|grant| grant.is_for(&need.query))
            .collect();
        let may_patch = |field: &FieldPath| {
            grants
                .iter()
                .flat_map(|grant| &grant.patch)
                .any(|granted| allows(granted, field))
        };
        let may_read = |field: &FieldPath| {
            always_read.covers(field)
                || may_patch(field)
                || grants
                    .iter()
                    .flat_map(|grant| &grant.read)
                    .any(|granted| allows(granted, field))
        };
        // A selector reveals the field that it selects by.
        let reads = need.fields.iter().chain(
            need.query
                .field_selector
                .iter()
                .flat_map(FieldSelector::fields),
        );
        let lacking = Grant {
            resource: need.query.resource.to_string(),
            namespace: need.query.namespace.clone(),
            name: need.query.name.clone(),
            read: reads.filter(|field| !may_read(field)).cloned().collect(),
            patch: need
                .patches
                .iter()
                .filter(|field| !may_patch(field))
                .cloned()
                .collect(),
        };
        (grants.is_empty() || !lacking.read.is_empty() || !lacking.patch.is_empty())
            .then_some(lacking)
    };
    manifest.needs.iter().filter_map(shortfall).collect()
}

pub fn is_default_write(query: &Query, field: &FieldPath) -> bool {
    DEFAULT
        .iter()
        .filter(|grant| grant.is_for(query))
        .flat_map(|grant| &grant.patch)
        .any(|granted| allows(granted, field))
}
