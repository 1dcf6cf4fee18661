//! Tells what an object is, also when it does not say.

use super::fields::Fields;
use noderoles_engine::snapshot::{Demand, ObjectRef, Resource};
use std::borrow::Cow;

pub struct Type<'a> {
    pub api_version: Option<Cow<'a, str>>,
    pub kind: Cow<'a, str>,
}

impl<'a> Type<'a> {
    pub fn of(resource: &'a Resource) -> Self {
        Self {
            api_version: Some(resource.api_version().into()),
            kind: resource.kind.as_str().into(),
        }
    }
}

pub fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

/// The installer goes by these keys, in any case, and not by a kind.
pub fn is_install_config(fields: &Fields) -> bool {
    let has = |key: &str| {
        fields
            .0
            .iter()
            .any(|field| field.key.eq_ignore_ascii_case(key))
    };
    has("baseDomain") && has("platform")
}

/// Takes the object's own `kind`, else its list's. Raw API answers and Insights archives have neither, so the type is
/// then inferred from the object's link, its fields or its file's path.
pub fn type_of<'a>(
    fields: &'a Fields,
    metadata: &Fields,
    list: Option<&'a Fields>,
    file: Option<&str>,
    demand: &'a Demand,
) -> Option<Type<'a>> {
    if let Some(kind) = fields.text("kind") {
        return Some(Type {
            api_version: fields.text("apiVersion"),
            kind,
        });
    }
    if let Some(list) = list
        && let Some(list_kind) = list.text("kind")
        && let Some(kind) = list_kind.strip_suffix("List")
        && !kind.is_empty()
    {
        return Some(Type {
            api_version: list.text("apiVersion"),
            kind: kind.to_owned().into(),
        });
    }
    // Without a name it is no Kubernetes object.
    metadata.json("name")?;
    let resource = match metadata.text("selfLink") {
        Some(link) => by_self_link(&link, demand),
        None => by_shape(fields, demand).or_else(|| by_path(file?, demand)),
    };
    resource.map(Type::of)
}

/// The needed kind that this one differs from only in case or punctuation. A cluster would refuse the object.
pub fn misspelt<'a>(id: &ObjectRef, demand: &'a Demand) -> Option<&'a str> {
    let bare = id.kind.trim_matches(|c: char| !c.is_alphanumeric());
    let resource = needed_resources(demand).find(|resource| {
        resource.kind.eq_ignore_ascii_case(bare) && resource.api_version() == id.api_version
    })?;
    Some(&resource.kind)
}

fn needed_resources(demand: &Demand) -> impl Iterator<Item = &Resource> {
    demand.kinds().iter().map(|kind| &kind.resource)
}

fn by_self_link<'a>(link: &str, demand: &'a Demand) -> Option<&'a Resource> {
    let parts: Vec<&str> = link.split('/').collect();
    let (group, plural) = match parts[..] {
        ["", "api", .., plural, _] => ("", plural),
        ["", "apis", group, .., plural, _] => (group, plural),
        _ => return None,
    };
    needed_resources(demand).find(|resource| resource.group == group && resource.plural == plural)
}

/// Goes by a field that only one kind has.
fn by_shape<'a>(fields: &Fields, demand: &'a Demand) -> Option<&'a Resource> {
    let marks = [
        ("status", "nodeInfo", "Node"),
        ("status", "infrastructureName", "Infrastructure"),
        ("spec", "clusterID", "ClusterVersion"),
        ("spec", "machineConfigSelector", "MachineConfigPool"),
        ("spec", "providerSpec", "Machine"),
        ("spec", "mastersSchedulable", "Scheduler"),
    ];
    let (_, _, kind) = marks
        .into_iter()
        .find(|(parent, key, _)| fields.child(parent).json(key).is_some())?;
    let wanted = demand.kind(None, kind)?;
    Some(&wanted.resource)
}

/// `config/node/NAME.json`, `machines/NAMESPACE/NAME.json` or `Nodes.json`: the nearest name of a kind wins.
fn by_path<'a>(file: &str, demand: &'a Demand) -> Option<&'a Resource> {
    let named = |name: &str| {
        needed_resources(demand).find(|resource| {
            name.eq_ignore_ascii_case(&resource.plural) || name.eq_ignore_ascii_case(&resource.kind)
        })
    };
    let mut parts = file.rsplit('/');
    let stem = parts.next()?.split('.').next()?;
    let parent = parts.next().and_then(named);
    let grandparent = parts.next().and_then(named);
    let above_namespace = grandparent.filter(|resource| resource.namespaced);
    parent.or(above_namespace).or_else(|| named(stem))
}
