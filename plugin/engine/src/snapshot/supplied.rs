//! The kinds that no API server serves, which the readers supply: `InstallConfig`, `SourceFile` and `MasterConfig`.

use crate::snapshot::{Demand, Object, ObjectRef, Origin, Query, Resource};
use serde_json::{Map, Value, json};

const GROUP: &str = "noderoles";
const RECORD_NAMESPACE: &str = "kube-system";
const RECORD_NAME: &str = "cluster-config-v1";

pub const SOURCE_FILE: &str = "SourceFile";
pub const INSTALL_CONFIG: &str = "InstallConfig";
const MASTER_CONFIG: &str = "MasterConfig";

/// All that is kept of an install-config, which is full of credentials. `*` is the name of a platform. The places
/// where `zones` has no effect are here so that a policy can point them out.
const ALLOWED: [&str; 16] = [
    "capabilities.additionalEnabledCapabilities",
    "capabilities.baselineCapabilitySet",
    "platform.*.defaultMachinePlatform.failureDomains",
    "platform.*.defaultMachinePlatform.rootVolume.zones",
    "platform.*.defaultMachinePlatform.zones",
    "platform.*.failureDomains.name",
    "platform.*.failureDomains.region",
    "platform.*.failureDomains.zone",
    "platform.*.networkProjectID",
    "platform.*.region",
    "platform.*.vpcRegion",
    "platform.*.zone",
    "platform.*.zones",
    "platform.zones",
    "zones",
    "metadata.name",
];
const POOLS: [&str; 3] = ["controlPlane", "arbiter", "compute"];
const ALLOWED_IN_POOLS: [&str; 8] = [
    "architecture",
    "name",
    "platform.*.failureDomains",
    "platform.*.rootVolume.zones",
    "platform.*.zones",
    "platform.zones",
    "replicas",
    "zones",
];

pub fn is_supplied(group: &str, kind: &str) -> bool {
    group == GROUP || (group.is_empty() && kind == MASTER_CONFIG)
}

/// What to ask a cluster for in order to answer a query; none if only files can answer it.
pub fn stored_as(query: &Query) -> Option<Query> {
    match (query.resource.group.as_str(), query.resource.kind.as_str()) {
        (GROUP, INSTALL_CONFIG) => Some(Query {
            namespace: Some(RECORD_NAMESPACE.into()),
            name: Some(RECORD_NAME.into()),
            ..Query::all(Resource::core("ConfigMap", "configmaps", true))
        }),
        (group, kind) => (!is_supplied(group, kind)).then(|| query.clone()),
    }
}

pub fn default_name(kind: &str) -> Option<&'static str> {
    (kind == MASTER_CONFIG).then_some("master-config")
}

pub fn holds_install_config(id: &ObjectRef) -> bool {
    id.kind == "ConfigMap"
        && id.name == RECORD_NAME
        && id
            .namespace
            .as_deref()
            .is_none_or(|name| name == RECORD_NAMESPACE)
}

/// Insights stores the ConfigMap's value as a file of its own.
pub fn is_record_path(file: &str) -> bool {
    file.rsplit('/').nth(1) == Some(RECORD_NAME)
}

/// An installer's folder may hold an install-config beside the record made from it. They differ, by the defaults that
/// were filled in, and the one to report on is the one that the user can edit.
pub fn is_outranked(object: &Object, by: &Object) -> bool {
    object.id.kind == INSTALL_CONFIG
        && object.value()["recorded"] == true
        && by.value()["recorded"] == false
}

pub fn install_config(config: &Value, recorded: bool, origin: Option<Origin>) -> Object {
    let mut allowed: Vec<Vec<&str>> = ALLOWED
        .iter()
        .map(|path| path.split('.').collect())
        .collect();
    for pool in POOLS {
        for path in ALLOWED_IN_POOLS {
            allowed.push([pool].into_iter().chain(path.split('.')).collect());
        }
    }
    let allowed: Vec<&[&str]> = allowed.iter().map(Vec::as_slice).collect();
    let mut kept = allow(config, &allowed);
    if !kept.is_object() {
        kept = json!({});
    }
    let name = kept["metadata"]["name"]
        .as_str()
        .unwrap_or("install-config")
        .to_owned();
    kept["recorded"] = recorded.into();
    supply(INSTALL_CONFIG, &name, kept, origin)
}

pub fn wants_source_files(demand: &Demand) -> bool {
    demand.kind(Some(GROUP), SOURCE_FILE).is_some()
}

pub fn source_file(file: &str, documents: &[ObjectRef]) -> Object {
    let origin = Origin::new(file.into(), 1);
    supply(
        SOURCE_FILE,
        file,
        json!({ "objects": documents }),
        Some(origin),
    )
}

fn supply(kind: &str, name: &str, mut body: Value, origin: Option<Origin>) -> Object {
    let id = ObjectRef {
        api_version: format!("{GROUP}/v1"),
        kind: kind.into(),
        namespace: None,
        name: name.into(),
    };
    body["apiVersion"] = id.api_version.as_str().into();
    body["kind"] = kind.into();
    body["metadata"] = json!({ "name": name });
    Object {
        id: id.into(),
        json: body.to_string().into(),
        origin,
    }
}

/// Keeps the scalars at the ends of `paths`. Keys match in any case, as they do for the installer.
fn allow(value: &Value, paths: &[&[&str]]) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| allow(item, paths)).collect(),
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (key, value) in fields {
                let Some(step) = step_for(key, paths) else {
                    continue;
                };
                let below: Vec<_> = paths
                    .iter()
                    .filter_map(|path| path.strip_prefix(&[step]))
                    .collect();
                let spelling = if step == "*" {
                    key.to_lowercase()
                } else {
                    step.into()
                };
                kept.insert(spelling, allow(value, &below));
            }
            kept.into()
        }
        scalar if paths.iter().any(|path| path.is_empty()) => scalar.clone(),
        _ => Value::Null,
    }
}

/// The first step of a path that this key takes: its own name if a path has it, else `*`.
fn step_for<'a>(key: &str, paths: &[&[&'a str]]) -> Option<&'a str> {
    let steps = || paths.iter().filter_map(|path| path.first().copied());
    let named = steps().find(|step| step.eq_ignore_ascii_case(key));
    named.or_else(|| steps().find(|step| *step == "*"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_respelled_and_credentials_left_out() {
        let config = json!({
            "pullSecret": "secret",
            "proxy": {"httpProxy": "secret"},
            "ControlPlane": {"Platform": {"AWS": {"Zones": ["a", 2]}}, "fencing": {"credentials": ["secret"]}},
            "platform": {"vsphere": {"password": "secret", "region": {"password": "secret"}}, "password": "secret"},
        });
        let object = install_config(&config, false, None);
        assert_eq!(
            object.value()["controlPlane"],
            json!({"platform": {"aws": {"zones": ["a", 2]}}})
        );
        assert!(!object.json.contains("secret"), "{}", object.json);
    }
}
