//! Where the API server keeps a kind, a list and an object.

use noderoles_engine::snapshot::{ObjectRef, Resource};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub fn escape(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED).to_string()
}

pub fn group_path(resource: &Resource) -> String {
    let root = if resource.group.is_empty() {
        "api"
    } else {
        "apis"
    };
    format!("/{root}/{}", resource.api_version())
}

pub fn list_path(resource: &Resource, namespace: Option<&str>) -> String {
    let scope = namespace
        .map(|namespace| format!("/namespaces/{}", escape(namespace)))
        .unwrap_or_default();
    format!("{}{scope}/{}", group_path(resource), resource.plural)
}

pub fn object_path(resource: &Resource, id: &ObjectRef) -> String {
    format!(
        "{}/{}",
        list_path(resource, id.namespace.as_deref()),
        escape(&id.name)
    )
}

pub fn write_path(resource: &Resource, id: &ObjectRef) -> String {
    object_path(resource, id) + "?fieldManager=oc-noderoles"
}
