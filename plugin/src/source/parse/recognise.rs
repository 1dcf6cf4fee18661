//! Tells what an object is, also when it does not say.

use super::fields::Fields;
use crate::snapshot::{Demand, ObjectRef, Resource};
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

/// An object's own word counts first, then its list's. Raw API answers and Insights archives leave both out.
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
        && let Some(kind) = list
            .text("kind")
            .as_deref()
            .and_then(|kind| kind.strip_suffix("List"))
            .filter(|kind| !kind.is_empty())
    {
        return Some(Type {
            api_version: list.text("apiVersion"),
            kind: kind.to_owned().into(),
        });
    }
    metadata.json("name")?;
    let by_shape = || Some(&demand.kind(None, kind_by_shape(fields)?)?.resource);
    let resource = match metadata.text("selfLink") {
        Some(link) => by_self_link(&link, demand),
        None => by_shape().or_else(|| by_path(file?, demand)),
    };
    resource.map(Type::of)
}

/// The needed kind that this one differs from only in case or punctuation. A cluster would refuse the object.
pub fn misspelt<'a>(id: &ObjectRef, demand: &'a Demand) -> Option<&'a str> {
    let bare = id.kind.trim_matches(|c: char| !c.is_alphanumeric());
    let resources = demand.kinds().iter().map(|kind| &kind.resource);
    let mut alike = resources
        .filter(|it| it.kind.eq_ignore_ascii_case(bare) && it.api_version() == id.api_version);
    alike.next().map(|resource| resource.kind.as_str())
}

fn by_self_link<'a>(link: &str, demand: &'a Demand) -> Option<&'a Resource> {
    let parts: Vec<&str> = link.split('/').collect();
    let (group, plural) = match parts[..] {
        ["", "api", .., plural, _] => ("", plural),
        ["", "apis", group, .., plural, _] => (group, plural),
        _ => return None,
    };
    demand
        .kinds()
        .iter()
        .map(|kind| &kind.resource)
        .find(|resource| resource.group == group && resource.plural == plural)
}

fn kind_by_shape(fields: &Fields) -> Option<&'static str> {
    let marks = [
        ("status", "nodeInfo", "Node"),
        ("status", "infrastructureName", "Infrastructure"),
        ("spec", "clusterID", "ClusterVersion"),
        ("spec", "machineConfigSelector", "MachineConfigPool"),
        ("spec", "providerSpec", "Machine"),
        ("spec", "mastersSchedulable", "Scheduler"),
    ];
    marks
        .into_iter()
        .find(|(parent, key, _)| fields.child(parent).json(key).is_some())
        .map(|(.., kind)| kind)
}

/// `config/node/NAME.json`, `machines/NAMESPACE/NAME.json` or `Nodes.json`: the nearest name of a kind wins.
fn by_path<'a>(file: &str, demand: &'a Demand) -> Option<&'a Resource> {
    let named = |name: &str| {
        let mut resources = demand.kinds().iter().map(|kind| &kind.resource);
        resources.find(|resource| {
            name.eq_ignore_ascii_case(&resource.plural) || name.eq_ignore_ascii_case(&resource.kind)
        })
    };
    let mut parts = file.rsplit('/');
    let stem = parts.next()?.split('.').next()?;
    let (parent, grandparent) = (parts.next().and_then(named), parts.next().and_then(named));
    parent
        .or(grandparent.filter(|resource| resource.namespaced))
        .or_else(|| named(stem))
}
