//! Tells what an object is, also when it does not say.

use super::fields::Fields;
use noderoles_engine::snapshot::{Demand, KindDemand, ObjectRef, Resource, supplied};
use std::borrow::Cow;

/// A kind, or a folder, of this name is found in too many places to say anything by itself.
pub const COMMON_NAME: &str = "Config";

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

pub fn has_list_kind(fields: &Fields) -> bool {
    fields
        .text("kind")
        .is_some_and(|kind| kind.ends_with("List"))
}

/// The installer goes by these keys, in any case, and not by a kind.
pub fn is_install_config(fields: &Fields) -> bool {
    has_in_any_case(fields, "baseDomain") && has_in_any_case(fields, "platform")
}

pub fn has_in_any_case(fields: &Fields, key: &str) -> bool {
    let mut keys = fields.0.iter().map(|field| &field.key);
    keys.any(|present| present.eq_ignore_ascii_case(key))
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
        if is_row(fields) && supplied::default_name(&kind).is_none() {
            return None;
        }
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
        None => by_shape(fields, demand).or_else(|| by_path(file?, metadata, demand)),
    };
    resource.map(Type::of)
}

/// A row of some table may have a `kind` among its keys, and so has a reference to an object.
fn is_row(fields: &Fields) -> bool {
    let has = |key| fields.json(key).is_some();
    let says_more_than_its_kind = fields.0.iter().any(|field| field.key != "kind");
    let is_like_an_object = has("metadata") || has("spec") || (has("apiVersion") && !has("name"));
    says_more_than_its_kind && !is_like_an_object
}

/// Names an object. What the object leaves out is taken from its kind, if that is a needed one.
pub fn identify(
    object_type: Type,
    wanted: Option<&KindDemand>,
    fields: &Fields,
    metadata: &Fields,
) -> ObjectRef {
    let api_version = match (object_type.api_version, wanted) {
        (Some(api_version), _) => api_version.into_owned(),
        (None, Some(kind)) => kind.resource.api_version(),
        (None, None) => String::new(),
    };
    let stated_name = metadata
        .text("name")
        .or_else(|| fields.text("name"))
        .or_else(|| metadata.text("generateName"));
    let name = stated_name
        .as_deref()
        .or(supplied::default_name(&object_type.kind))
        .unwrap_or_default();
    let namespace = match wanted {
        Some(kind) if !kind.resource.namespaced => None,
        _ => metadata.text("namespace"),
    };
    ObjectRef {
        api_version,
        kind: object_type.kind.into_owned(),
        namespace: namespace.map(Into::into),
        name: name.into(),
    }
}

pub fn needed_resources(demand: &Demand) -> impl Iterator<Item = &Resource> {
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

/// `config/node/NAME.json`, `machines/NAMESPACE/NAME.json`, `GROUP/KIND/NAME.json` or `Nodes.json`.
fn by_path<'a>(file: &str, metadata: &Fields, demand: &'a Demand) -> Option<&'a Resource> {
    let named = |name: &str| {
        needed_resources(demand).find(|resource| {
            name.eq_ignore_ascii_case(&resource.plural) || name.eq_ignore_ascii_case(&resource.kind)
        })
    };
    let mut from_the_end = file.rsplit('/').peekable();
    let file_name = from_the_end.next()?;
    let namespace = metadata.text("namespace");
    let namespace_folder = from_the_end.next_if(|folder| Some(*folder) == namespace.as_deref());
    let folder = from_the_end.next().unwrap_or_default();
    let above = from_the_end.next().unwrap_or_default();

    let of_folder = named(folder).filter(|resource| {
        let is_below_group = above.ends_with(".io");
        above == resource.group || (!is_below_group && resource.kind != COMMON_NAME)
    });
    let above_namespace =
        named(above).filter(|resource| resource.namespaced && namespace_folder.is_none());
    // A file that is named after its object says nothing about the kind.
    let stem = file_name.split('.').next()?;
    let of_file = match (folder, stem) {
        ("config", "imageregistry") => named(COMMON_NAME),
        _ if metadata.text("name").as_deref() == Some(stem) => None,
        _ => named(stem).filter(|resource| resource.kind != COMMON_NAME),
    };
    of_folder.or(above_namespace).or(of_file)
}
