//! Packaging that may hold or make a needed object, and that only another tool can render.

use super::fields::{Fields, Located};
use super::{kinds_named_in, recognise};
use crate::source::paths;
use crate::terminal::quote;
use noderoles_engine::snapshot::{Demand, ObjectRef};

pub const CHART_FILE: &str = "Chart.yaml";

/// Why a known sort of packaging is not examined, and how to render it.
pub fn packaging(id: Option<&ObjectRef>, fields: &Fields, file: &str) -> Option<String> {
    let folder = || quote(paths::shown(paths::parent(file)));
    let Some(id) = id else {
        let is_chart = paths::file_name(file) == CHART_FILE && fields.has(&["name"]);
        return is_chart.then(|| {
            let folder = folder();
            format!("it is a Helm chart. Render it with `helm template {folder}`, and pipe that into `-f -`")
        });
    };
    match (id.group(), id.kind.as_str()) {
        ("policy.open-cluster-management.io", "PolicyGenerator")
        | ("ran.openshift.io", "PolicyGenTemplate" | "SiteConfig") => Some(format!(
            "a kustomize plugin makes objects of it. Render it with `kustomize build \
             --enable-alpha-plugins {}`, and pipe that into `-f -`",
            folder()
        )),
        ("hypershift.openshift.io", "HostedCluster" | "NodePool")
        | ("hive.openshift.io", "MachinePool")
        | ("siteconfig.open-cluster-management.io", "ClusterInstance") => Some(format!(
            "a controller renders this {} into another cluster. Check that cluster, with its kubeconfig",
            id.kind
        )),
        _ => None,
    }
}

/// The same for anything else that has a needed object inside, as a field or as text.
pub fn embedding(fields: &Fields, demand: &Demand) -> Option<String> {
    // Annotations hold examples, and copies of the object itself.
    let mut values = fields.0.iter().filter(|field| field.key != "metadata");
    let kind = values.find_map(|field| embedded_kind(&field.json, demand))?;
    Some(format!(
        "it holds a {kind} in a form that is not opened. Put that in a file of its own, and give it to `-f`"
    ))
}

fn embedded_kind(json: &str, demand: &Demand) -> Option<String> {
    // A mere reference to an object has no metadata.
    let is_in_text = |key: &&str| json.contains(key);
    if !["apiVersion", "kind", "metadata"].iter().all(is_in_text) {
        return None;
    }
    if let Ok(text) = serde_json::from_str::<String>(json) {
        return kinds_named_in(&text, demand).pop();
    }
    let value = Located { json, line: 1 };
    let fields = value.fields();
    if let (Some(api_version), Some(kind)) = (fields.text("apiVersion"), fields.text("kind"))
        && fields.has(&["metadata"])
        // With a status it is a test's expectation.
        && !fields.has(&["status"])
        && demand
            .kind(Some(recognise::group_of(&api_version)), &kind)
            .is_some()
        && kinds_named_in(json, demand).contains(&kind.to_string())
    {
        return Some(kind.into());
    }
    let items = value.items();
    let of_items = items.iter().map(|item| item.json);
    let of_fields = fields.0.iter().map(|field| field.json.as_ref());
    of_items
        .chain(of_fields)
        .find_map(|child| embedded_kind(child, demand))
}
